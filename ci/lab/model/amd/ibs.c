// SPDX-License-Identifier: GPL-2.0
/*
 * Instruction-based sampling (IBS) has one unit for fetches and one for ops. A unit
 * counts up to a maximum, describes one instruction in its registers, and then
 * stands still until the driver clears its valid bit.
 */
#include "amd.h"

#include <asm/desc.h>

enum {
	REG_FETCH_CONTROL = 0xc0011030, REG_FETCH_LINEAR, REG_FETCH_PHYSICAL,
	REG_OP_CONTROL, REG_OP_RIP, REG_OP_DATA, REG_OP_DATA2, REG_OP_DATA3,
	REG_OP_LINEAR, REG_OP_PHYSICAL, REG_IBS_CONTROL, REG_OP_TARGET, REG_FETCH_EXTENDED,
};

#define CONTROL_LVT_VALID	BIT_ULL(8)

/* The registers leave out the four lowest bits of a maximum, and of the count of fetches. */
#define GRANULE			16

#define FETCH_MAX		GENMASK_ULL(15, 0)
#define FETCH_COUNT		GENMASK_ULL(31, 16)
#define FETCH_LATENCY		GENMASK_ULL(47, 32)
#define FETCH_ENABLE		BIT_ULL(48)
#define FETCH_VALID		BIT_ULL(49)
#define FETCH_COMPLETE		BIT_ULL(50)
#define FETCH_L1_MISS		BIT_ULL(51)
#define FETCH_PHYSICAL_VALID	BIT_ULL(52)
#define FETCH_PAGE_SIZE		GENMASK_ULL(54, 53)
#define FETCH_L1_TLB_MISS	BIT_ULL(55)
#define FETCH_L2_TLB_MISS	BIT_ULL(56)
#define FETCH_RANDOM		BIT_ULL(57)
#define FETCH_L2_MISS		BIT_ULL(58)
#define FETCH_L3_MISS_ONLY	BIT_ULL(59)
#define FETCH_OP_CACHE_MISS	BIT_ULL(60)
#define FETCH_L3_MISS		BIT_ULL(61)
#define FETCH_SETTINGS		(FETCH_MAX | FETCH_ENABLE | FETCH_RANDOM | FETCH_L3_MISS_ONLY)

#define OP_MAX_LOW		GENMASK_ULL(15, 0)
#define OP_L3_MISS_ONLY		BIT_ULL(16)
#define OP_ENABLE		BIT_ULL(17)
#define OP_VALID		BIT_ULL(18)
#define OP_COUNTS_OPS		BIT_ULL(19)
#define OP_MAX_HIGH		GENMASK_ULL(26, 20)
#define OP_COUNT		GENMASK_ULL(58, 32)
#define OP_THRESHOLD		GENMASK_ULL(62, 59)
#define OP_LATENCY_FILTER	BIT_ULL(63)
#define OP_RANDOM_COUNTS	128	/* A sample restarts the count somewhere below this. */
#define THRESHOLD_STEP		128

#define DATA_COMPLETION		GENMASK_ULL(15, 0)
#define DATA_TAG_TO_RETIRE	GENMASK_ULL(31, 16)
#define DATA_RETURN		BIT_ULL(34)
#define DATA_TAKEN		BIT_ULL(35)
#define DATA_MISPREDICTED	BIT_ULL(36)
#define DATA_BRANCH		BIT_ULL(37)
#define DATA_RIP_INVALID	BIT_ULL(38)
#define DATA_MICROCODE		BIT_ULL(40)

#define DATA2_SOURCE_LOW	GENMASK_ULL(2, 0)
#define DATA2_REMOTE_NODE	BIT_ULL(4)
#define DATA2_OWNED		BIT_ULL(5)
#define DATA2_SOURCE_HIGH	GENMASK_ULL(7, 6)

#define DATA3_LOAD		BIT_ULL(0)
#define DATA3_STORE		BIT_ULL(1)
#define DATA3_L1_TLB_MISS	BIT_ULL(2)
#define DATA3_L2_TLB_MISS	BIT_ULL(3)
#define DATA3_PAGE_SIZE		GENMASK_ULL(5, 4)
#define DATA3_L2_TLB_HIT_2M	BIT_ULL(6)
#define DATA3_L1_MISS		BIT_ULL(7)
#define DATA3_MISALIGNED	BIT_ULL(8)
#define DATA3_LOCKED		BIT_ULL(15)
#define DATA3_MISS_BUFFER_HIT	BIT_ULL(16)
#define DATA3_LINEAR_VALID	BIT_ULL(17)
#define DATA3_PHYSICAL_VALID	BIT_ULL(18)
#define DATA3_L2_TLB_HIT_1G	BIT_ULL(19)
#define DATA3_L2_MISS		BIT_ULL(20)
#define DATA3_WIDTH		GENMASK_ULL(25, 22)
#define DATA3_LATENCY		GENMASK_ULL(47, 32)
#define DATA3_REFILL_LATENCY	GENMASK_ULL(63, 48)

#define CACHE_LINE		64

/* This is where the kernel's handler of local timer interrupts starts. */
extern const char asm_sysvec_apic_timer_interrupt[];

static u64 bits_if(bool condition, u64 bits)
{
	return condition ? bits : 0;
}

static u64 maximum(struct ibs *ibs, int unit)
{
	if (unit == IBS_FETCH)
		return (ibs->fetch_ctl & FETCH_MAX) * GRANULE;
	return (ibs->op_ctl & OP_MAX_LOW) * GRANULE | (ibs->op_ctl & OP_MAX_HIGH);
}

/* A unit's counter wraps when its count reaches the maximum. */
static u64 count_of(struct amd_core *c, int unit)
{
	return (c->core.value[unit] + maximum(&c->ibs, unit)) & COUNTER_MAX;
}

static u64 counter_at(struct ibs *ibs, int unit, u64 count)
{
	return (count - maximum(ibs, unit)) & COUNTER_MAX;
}

bool model_ibs_is_running(struct ibs *ibs, int unit)
{
	if (!maximum(ibs, unit))
		return false;
	if (unit == IBS_FETCH)
		return (ibs->fetch_ctl & (FETCH_ENABLE | FETCH_VALID)) == FETCH_ENABLE;
	return (ibs->op_ctl & (OP_ENABLE | OP_VALID)) == OP_ENABLE;
}

/*
 * A real unit throws away the samples that a filter rejects, and counts anew. The
 * model instead waits for an instruction that can pass, and invents that it did.
 */
struct counting model_ibs_counting(struct ibs *ibs, int unit)
{
	struct counting counting = {
		RATE_CYCLES, KIND_ANY, .user = true, .kernel = true, .precise = true, .catches_up = true,
	};

	if (unit == IBS_FETCH) {
		counting.rate = RATE_BRANCHES;
		return counting;
	}
	if (ibs->op_ctl & OP_COUNTS_OPS)
		counting.rate = RATE_INSTRUCTIONS;
	if (ibs->op_ctl & OP_LATENCY_FILTER)
		counting.kinds = KIND_LOAD;
	else if (ibs->op_ctl & OP_L3_MISS_ONLY)
		counting.kinds = KIND_MEMORY;
	return counting;
}

static void sample_fetch(struct amd_core *c, unsigned long ip)
{
	struct ibs *ibs = &c->ibs;
	struct access a = model_invent_access(&c->core, ip, ibs->fetch_ctl & FETCH_L3_MISS_ONLY, 0);

	ibs->fetch_ctl = (ibs->fetch_ctl & FETCH_SETTINGS) | FETCH_VALID | FETCH_COMPLETE |
			 FIELD_PREP(FETCH_LATENCY, 4 + a.latency + a.refill_latency) |
			 bits_if(a.level > IN_L1, FETCH_L1_MISS) |
			 bits_if(a.level > IN_L2, FETCH_L2_MISS) |
			 bits_if(a.l1_tlb_miss, FETCH_L1_TLB_MISS) |
			 bits_if(a.l2_tlb_miss, FETCH_L2_TLB_MISS) |
			 bits_if(a.physical, FETCH_PHYSICAL_VALID) |
			 FIELD_PREP(FETCH_PAGE_SIZE, a.page_level);
	if (ibs_has(IBS_ZEN4))
		ibs->fetch_ctl |= bits_if(a.level > IN_L1, FETCH_OP_CACHE_MISS) |
				  bits_if(a.level > IN_L3, FETCH_L3_MISS);
	ibs->fetch_linear = ip;
	ibs->fetch_physical = a.physical;
	ibs->fetch_extended = a.refill_latency;
}

/* Zen 4 renumbered the sources. Before it, one number stands for any cache of the node. */
static u64 data_source(struct amd_core *c, enum level level)
{
	static const u8 sources[NR_LEVELS][2] = {
		[IN_L3] = { 2, 1 }, [IN_NEAR_CACHE] = { 2, 2 }, [IN_DRAM] = { 3, 3 },
		[IN_FAR_CACHE] = { 4, 5 }, [IN_REMOTE_DRAM] = { 3, 3 },
		[IN_EXTENSION_MEMORY] = { 0, 8 },
	};
	u8 source = sources[level][ibs_has(IBS_ZEN4)];
	bool in_cache = level == IN_L3 || level == IN_NEAR_CACHE || level == IN_FAR_CACHE;

	return FIELD_PREP(DATA2_SOURCE_LOW, source & 7) | FIELD_PREP(DATA2_SOURCE_HIGH, source >> 3) |
	       bits_if(level == IN_FAR_CACHE || level == IN_REMOTE_DRAM, DATA2_REMOTE_NODE) |
	       bits_if(in_cache && one_in(&c->core, 2), DATA2_OWNED);
}

/* Before Zen 5, the page size shows only in the bits for a hit in one of the two TLBs. */
static u64 page_size_bits(const struct access *a)
{
	if (ibs_has(IBS_PAGE_SIZE_FIELD) || !a->l1_tlb_miss)
		return FIELD_PREP(DATA3_PAGE_SIZE, a->page_level);
	return bits_if(!a->l2_tlb_miss && a->page_level == 1, DATA3_L2_TLB_HIT_2M) |
	       bits_if(!a->l2_tlb_miss && a->page_level == 2, DATA3_L2_TLB_HIT_1G);
}

/* Only a load has a source and a latency. */
static void describe_access(struct amd_core *c, const struct instruction *insn)
{
	struct ibs *ibs = &c->ibs;
	u16 threshold = (FIELD_GET(OP_THRESHOLD, ibs->op_ctl) + 1) * THRESHOLD_STEP;
	struct access a = model_invent_access(&c->core, insn->addr, ibs->op_ctl & OP_L3_MISS_ONLY,
					      ibs->op_ctl & OP_LATENCY_FILTER ? threshold : 0);
	bool load = insn->kinds & KIND_LOAD;

	/* From Zen 5 on, the bits for the TLBs mean nothing unless the physical address is valid. */
	if (ibs_has(IBS_PAGE_SIZE_FIELD) && one_in(&c->core, 32))
		a.physical = 0;
	ibs->op_data += FIELD_PREP(DATA_TAG_TO_RETIRE, load * a.latency + a.refill_latency);
	ibs->op_data2 = bits_if(load, data_source(c, a.level));
	ibs->op_data3 = DATA3_LINEAR_VALID | page_size_bits(&a) |
			bits_if(load, DATA3_LOAD | FIELD_PREP(DATA3_LATENCY, a.latency)) |
			bits_if(insn->kinds & KIND_STORE, DATA3_STORE) |
			bits_if(a.l1_tlb_miss, DATA3_L1_TLB_MISS) |
			bits_if(a.l2_tlb_miss, DATA3_L2_TLB_MISS) |
			bits_if(a.level > IN_L1, DATA3_L1_MISS) |
			bits_if(a.level > IN_L2, DATA3_L2_MISS) |
			bits_if(a.level == IN_MISS_BUFFER, DATA3_MISS_BUFFER_HIT) |
			bits_if(insn->addr % CACHE_LINE + insn->width > CACHE_LINE, DATA3_MISALIGNED) |
			bits_if(insn->locked, DATA3_LOCKED) |
			bits_if(a.physical, DATA3_PHYSICAL_VALID) |
			FIELD_PREP(DATA3_WIDTH, fls(insn->width)) |
			FIELD_PREP(DATA3_REFILL_LATENCY, a.refill_latency);
	ibs->op_linear = insn->addr;
	ibs->op_physical = a.physical;
}

static void describe_branch(struct amd_core *c, const struct instruction *insn, unsigned long to)
{
	c->ibs.op_data |= DATA_BRANCH | bits_if(insn->branch == NEAR_RETURN, DATA_RETURN) |
			  bits_if(insn->branch != COND_JUMP || to != insn->next_ip, DATA_TAKEN) |
			  bits_if(one_in(&c->core, 64), DATA_MISPREDICTED);
	c->ibs.op_target = to;
}

/*
 * The microcode that takes an interrupt runs under the address of a user instruction,
 * but reads the kernel's memory and then branches into the kernel, where the NMI arrives.
 */
static void describe_interrupt_entry(struct amd_core *c)
{
	struct instruction op = { .kinds = KIND_LOAD, .width = 8, .branch = IND_JUMP };
	struct desc_ptr idt;

	c->ibs.op_data |= DATA_MICROCODE;
	c->core.pmi_skids = true;
	store_idt(&idt);
	op.addr = idt.address;
	if (one_in(&c->core, 2))
		describe_access(c, &op);
	else
		describe_branch(c, &op, (unsigned long)asm_sysvec_apic_timer_interrupt);
}

/* The registers for addresses keep their old values if the op has none. */
static void sample_op(struct amd_core *c, const struct instruction *insn, struct pt_regs *regs)
{
	struct ibs *ibs = &c->ibs;
	bool filtered = ibs->op_ctl & (OP_LATENCY_FILTER | OP_L3_MISS_ONLY);
	u16 completion = 1 + random_below(&c->core, 8);

	ibs->op_ctl |= OP_VALID;
	c->core.value[IBS_OP] = counter_at(ibs, IBS_OP, random_below(&c->core, OP_RANDOM_COUNTS));
	ibs->op_rip = insn->ip;
	ibs->op_data = FIELD_PREP(DATA_COMPLETION, completion) |
		       FIELD_PREP(DATA_TAG_TO_RETIRE, completion + 5);
	ibs->op_data2 = ibs->op_data3 = 0;

	if (!filtered && one_in(&c->core, 64)) {
		ibs->op_data |= DATA_RIP_INVALID | DATA_MICROCODE;
		ibs->op_rip = 0;
	} else if (!filtered && user_mode(regs) && one_in(&c->core, 32)) {
		describe_interrupt_entry(c);
	} else if (insn->kinds & KIND_MEMORY) {
		describe_access(c, insn);
	} else if (insn->kinds & KIND_BRANCH) {
		describe_branch(c, insn, regs->ip);
	}
}

void model_ibs_sample(struct amd_core *c, int unit, const struct instruction *insn,
		      struct pt_regs *regs)
{
	if (unit == IBS_FETCH)
		sample_fetch(c, insn->ip);
	else
		sample_op(c, insn, regs);
}

static u64 *data_register(struct ibs *ibs, u32 msr)
{
	switch (msr) {
	case REG_FETCH_LINEAR:		return &ibs->fetch_linear;
	case REG_FETCH_PHYSICAL:	return &ibs->fetch_physical;
	case REG_FETCH_EXTENDED:	return &ibs->fetch_extended;
	case REG_OP_RIP:		return &ibs->op_rip;
	case REG_OP_DATA:		return &ibs->op_data;
	case REG_OP_DATA2:		return &ibs->op_data2;
	case REG_OP_DATA3:		return &ibs->op_data3;
	case REG_OP_LINEAR:		return &ibs->op_linear;
	case REG_OP_PHYSICAL:		return &ibs->op_physical;
	case REG_OP_TARGET:		return &ibs->op_target;
	}
	return NULL;
}

enum outcome model_ibs_read(struct amd_core *c, u32 msr, u64 *value)
{
	u64 *reg = data_register(&c->ibs, msr);

	if (msr == REG_FETCH_CONTROL || msr == REG_OP_CONTROL)
		model_advance(&c->core, NULL);

	if (reg)
		*value = *reg;
	else if (msr == REG_FETCH_CONTROL)
		*value = c->ibs.fetch_ctl | FIELD_PREP(FETCH_COUNT, count_of(c, IBS_FETCH) / GRANULE);
	else if (msr == REG_OP_CONTROL)
		*value = c->ibs.op_ctl | FIELD_PREP(OP_COUNT, count_of(c, IBS_OP));
	else if (msr == REG_IBS_CONTROL)
		*value = CONTROL_LVT_VALID | IBS_LVT;
	else
		return ACCESS_NOT_MINE;
	return ACCESS_DONE;
}

/* A unit whose count is already at the maximum takes its sample at once. */
static void restart(struct amd_core *c, int unit, u64 *control, u64 value, u64 count)
{
	model_advance(&c->core, NULL);
	*control = value;
	if (maximum(&c->ibs, unit))
		count = min(count, maximum(&c->ibs, unit) - 1);
	model_change_counting(&c->core, &c->core.value[unit], counter_at(&c->ibs, unit, count));
}

static enum outcome write_fetch_control(struct amd_core *c, u64 value)
{
	u64 count = FIELD_GET(FETCH_COUNT, value) * GRANULE;

	if (value & ~GENMASK_ULL(ibs_has(IBS_ZEN4) ? 61 : 58, 0))
		return ACCESS_FAULT;
	if (chip_has(KEEPS_FETCH_COUNT) && c->ibs.fetch_ctl & FETCH_ENABLE)
		count = count_of(c, IBS_FETCH);
	restart(c, IBS_FETCH, &c->ibs.fetch_ctl, value & ~FETCH_COUNT, count);
	return ACCESS_DONE;
}

static enum outcome write_op_control(struct amd_core *c, u64 value)
{
	u64 writable = OP_MAX_LOW | OP_ENABLE | OP_VALID | OP_COUNTS_OPS | OP_MAX_HIGH | OP_COUNT |
		       bits_if(ibs_has(IBS_ZEN4), OP_L3_MISS_ONLY) |
		       bits_if(ibs_has(IBS_LATENCY_FILTER), OP_THRESHOLD | OP_LATENCY_FILTER);

	if (value & ~writable)
		return ACCESS_FAULT;
	restart(c, IBS_OP, &c->ibs.op_ctl, value & ~OP_COUNT, FIELD_GET(OP_COUNT, value));
	return ACCESS_DONE;
}

enum outcome model_ibs_write(struct amd_core *c, u32 msr, u64 value)
{
	if (msr == REG_FETCH_CONTROL)
		return write_fetch_control(c, value);
	if (msr == REG_OP_CONTROL)
		return write_op_control(c, value);
	return ACCESS_NOT_MINE;
}
