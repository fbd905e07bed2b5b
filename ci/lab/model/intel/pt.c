// SPDX-License-Identifier: GPL-2.0
/* Processor Trace (PT) writes status packets, timing packets and PEBS records, but no branches. */
#include "intel.h"

#include <linux/io.h>
#include <linux/sizes.h>

#define TRACE_ENABLE	BIT_ULL(0)
#define TRACE_KERNEL	BIT_ULL(2)
#define TRACE_USER	BIT_ULL(3)
#define TRACE_TOPA	BIT_ULL(8)
#define TRACE_MTC	BIT_ULL(9)
#define TRACE_TSC	BIT_ULL(10)
#define PSB_PERIOD(ctl)	(SZ_2K << ((ctl) >> 24 & 15))

#define TRACE_TRIGGERED		BIT_ULL(2)
#define TRACE_ERROR		BIT_ULL(4)
#define TRACE_STOPPED		BIT_ULL(5)
#define TRACE_BYTE_COUNT	GENMASK_ULL(48, 32)

/* A table of physical addresses (ToPA) lists the regions of the output. */
#define TOPA_END	BIT_ULL(0)
#define TOPA_INT	BIT_ULL(2)
#define TOPA_STOP	BIT_ULL(4)
#define TOPA_ADDRESS	GENMASK_ULL(51, 12)
#define TOPA_SIZE(entry) (SZ_4K << ((entry) >> 6 & 15))

/* The high half of the pointers is an offset. The low half is a mask or a table index. */
#define OFFSET_SHIFT	32
#define INDEX_SHIFT	7

/* The first bytes of each packet, in little-endian order. */
#define PACKET_PAD	0x00
#define PACKET_BIP	0x04
#define PACKET_TSC	0x19
#define PACKET_FUP_48	0x7d
#define PACKET_CBR	0x0302
#define PACKET_PSBEND	0x2302
#define PACKET_BEP	0x3302
#define PACKET_BBP	0x6302
#define PACKET_TMA	0x7302
#define PACKET_BEP_IP	0xb302
#define PACKET_HALF_PSB	0x8202820282028202

enum {
	REG_TRACE_BASE		= 0x560,
	REG_TRACE_POINTERS	= 0x561,
	REG_TRACE_CONTROL	= 0x570,
	REG_TRACE_STATUS	= 0x571,
	REG_TRACE_CR3		= 0x572,
	REG_TRACE_RANGE		= 0x580,
};

static bool is_tracing(struct trace_unit *pt)
{
	return pt->ctl & TRACE_ENABLE && !(pt->status & (TRACE_ERROR | TRACE_STOPPED));
}

static u64 output_offset(struct trace_unit *pt)
{
	return pt->pointers >> OFFSET_SHIFT;
}

static u64 topa_entry(struct trace_unit *pt)
{
	u64 *table = phys_to_virt(pt->base);

	return table[(u32)pt->pointers >> INDEX_SHIFT];
}

static void topa_follow_end(struct trace_unit *pt)
{
	if (topa_entry(pt) & TOPA_END) {
		pt->base = topa_entry(pt) & TOPA_ADDRESS;
		pt->pointers = BIT(INDEX_SHIFT) - 1;
	}
}

static void put_in_single_range(struct trace_unit *pt, u8 byte)
{
	u64 offset = output_offset(pt);
	u32 mask = pt->pointers;

	*(u8 *)phys_to_virt(pt->base + (offset & mask)) = byte;
	pt->pointers = ((offset + 1) & mask) << OFFSET_SHIFT | mask;
}

static void put_in_topa(struct intel_core *c, u8 byte)
{
	struct trace_unit *pt = &c->pt;
	u64 entry = topa_entry(pt), offset = output_offset(pt);
	u64 region = entry & TOPA_ADDRESS;

	if (entry & TOPA_END || offset >= TOPA_SIZE(entry) || region % TOPA_SIZE(entry)) {
		pt->status |= TRACE_ERROR;
		return;
	}
	*(u8 *)phys_to_virt(region + offset) = byte;
	pt->pointers += BIT_ULL(OFFSET_SHIFT);
	if (offset + 1 < TOPA_SIZE(entry))
		return;

	if (entry & TOPA_INT) {
		c->status |= STATUS_TOPA;
		c->core.pmi = true;
	}
	if (entry & TOPA_STOP) {
		pt->status |= TRACE_STOPPED;
	} else {
		pt->pointers = (u32)pt->pointers + BIT(INDEX_SHIFT);
		topa_follow_end(pt);
	}
}

/* Append @len little-endian bytes. If tracing stops, the packet is truncated. */
static void put(struct intel_core *c, u64 value, int len)
{
	struct trace_unit *pt = &c->pt;

	for (; len && is_tracing(pt); len--, value >>= 8) {
		if (pt->ctl & TRACE_TOPA)
			put_in_topa(c, value);
		else
			put_in_single_range(pt, value);
		pt->status = (pt->status & ~TRACE_BYTE_COUNT) |
			     ((pt->status + BIT_ULL(32)) & TRACE_BYTE_COUNT);
	}
}

static void put_time(struct intel_core *c, u64 tsc)
{
	if (!(c->pt.ctl & TRACE_TSC))
		return;
	put(c, PACKET_TSC | tsc << 8, 8);
	if (c->pt.ctl & TRACE_MTC) {
		put(c, PACKET_TMA, 2);
		put(c, (u16)(tsc >> CTC_SHIFT), 3);
		put(c, tsc % BIT(CTC_SHIFT), 2);
	}
}

static bool psb_is_due(struct trace_unit *pt)
{
	u64 bytes = (pt->status & TRACE_BYTE_COUNT) >> 32;

	return !bytes || bytes >= PSB_PERIOD(pt->ctl);
}

/* Write the timing packets, between PSB and PSBEND if a PSB is due. */
static void put_status(struct intel_core *c, u64 tsc)
{
	bool psb = psb_is_due(&c->pt);

	if (psb && is_tracing(&c->pt)) {
		c->pt.status &= ~TRACE_BYTE_COUNT;
		put(c, PACKET_HALF_PSB, 8);
		put(c, PACKET_HALF_PSB, 8);
	}
	put_time(c, tsc);
	put(c, PACKET_CBR | bus_ratio() << 16, 4);
	if (psb)
		put(c, PACKET_PSBEND, 2);
}

void model_pt_begin_record(struct intel_core *c, u64 tsc)
{
	if (psb_is_due(&c->pt))
		put_status(c, tsc);
	else
		put_time(c, tsc);
}

void model_pt_put_block(struct intel_core *c, int type, const u64 *items, int count)
{
	put(c, PACKET_BBP | type << 16, 3);
	for (int id = 0; id < count; id++) {
		put(c, PACKET_BIP | id << 3, 1);
		put(c, items[id], 8);
	}
}

/* The next instruction's address follows only if its mode is traced. */
void model_pt_end_record(struct intel_core *c, struct pt_regs *regs)
{
	if (c->pt.ctl & (user_mode(regs) ? TRACE_USER : TRACE_KERNEL)) {
		put(c, PACKET_BEP_IP, 2);
		put(c, PACKET_FUP_48 | regs->ip << 8, 7);
	} else {
		put(c, PACKET_BEP, 2);
	}
}

struct cell model_pt_register(struct trace_unit *pt, u32 msr)
{
	if (!chip_has(HAS_PT))
		return (struct cell){};

	switch (msr) {
	case REG_TRACE_BASE:
		return (struct cell){ &pt->base, GENMASK_ULL(51, 7) };
	case REG_TRACE_POINTERS:
		return (struct cell){ &pt->pointers, ~0ULL };
	case REG_TRACE_CONTROL:
		return (struct cell){ &pt->ctl, 0xff0f7bffbfULL };
	case REG_TRACE_STATUS:
		return (struct cell){ &pt->status, TRACE_BYTE_COUNT | 0x37 };
	case REG_TRACE_CR3:
		return (struct cell){ &pt->cr3, ~0x1fULL };
	case REG_TRACE_RANGE ... REG_TRACE_RANGE + 3:
		return (struct cell){ &pt->range[msr - REG_TRACE_RANGE], ~0ULL };
	}
	return (struct cell){};
}

u64 model_pt_status(struct trace_unit *pt)
{
	return pt->status | (is_tracing(pt) ? TRACE_TRIGGERED : 0);
}

static bool set_control(struct intel_core *c, u64 ctl)
{
	struct trace_unit *pt = &c->pt;

	if (pt->ctl & ctl & TRACE_ENABLE)
		return pt->ctl == ctl;

	while (is_tracing(pt) && output_offset(pt) % 16)
		put(c, PACKET_PAD, 1);
	pt->ctl = ctl;
	if (is_tracing(pt)) {
		if (ctl & TRACE_TOPA)
			topa_follow_end(pt);
		put_status(c, rdtsc());
	}
	return true;
}

/* Return false for a fault. An enabled trace can be switched off, but not changed. */
bool model_pt_write(struct intel_core *c, u64 *reg, u64 value)
{
	if (reg == &c->pt.ctl)
		return set_control(c, value);
	if (c->pt.ctl & TRACE_ENABLE)
		return false;
	if (reg == &c->pt.status)
		value &= TRACE_BYTE_COUNT | TRACE_ERROR | TRACE_STOPPED;
	*reg = value;
	return true;
}
