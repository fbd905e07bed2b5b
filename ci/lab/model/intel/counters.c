// SPDX-License-Identifier: GPL-2.0
/* Says what Intel's general and fixed counters count, and what their overflows do. */
#include "intel.h"

#include <asm/apic.h>

/* Return a counter's settings in the layout of an event select register. */
u64 model_selection(struct intel_core *c, int counter)
{
	static const u16 fixed_events[MAX_FIXED] = {
		0x00c0, 0x003c, 0x013c, 0x01a4, 0x0073, 0x019c, 0x02c2,
	};
	int n = counter - FIXED(0);
	u64 bits;

	if (n < 0)
		return c->select[counter];
	bits = c->fixed_ctrl >> 4 * n;
	return fixed_events[n] | (bits & 3 ? SELECT_ENABLE : 0) |
	       (bits & 1 ? SELECT_KERNEL : 0) | (bits & 2 ? SELECT_USER : 0) |
	       (bits & 8 ? SELECT_INTERRUPT : 0) | (bits & BIT_ULL(32) ? SELECT_ADAPTIVE : 0);
}

unsigned long model_intel_running(struct core *core)
{
	struct intel_core *c = as_intel(core);
	unsigned long mask = c->global_ctrl & present_counters();
	int i;

	for_each_counter(i, mask)
		if (!(model_selection(c, i) & SELECT_ENABLE))
			mask &= ~BIT(i);
	return mask;
}

bool model_is_load_latency(u64 select)
{
	return (u16)select == (is_atom_core() ? 0x05d0 : 0x01cd);
}

bool model_is_store_latency(u64 select)
{
	return chip_has(HAS_TWO_LATENCIES) && (u16)select == (is_atom_core() ? 0x06d0 : 0x02cd);
}

int model_kind_counted(u64 select)
{
	if (model_is_load_latency(select) || (u16)select == 0x81d0)
		return KIND_LOAD;
	if (model_is_store_latency(select) || (u16)select == 0x82d0)
		return KIND_STORE;
	return (u8)select == 0xc4 || (u8)select == 0xc5 ? KIND_BRANCH : KIND_ANY;
}

static u32 event_rate(struct intel_core *c, u64 select)
{
	/* An inverted event counts cycles with fewer than N events. Assume N is never reached. */
	if (select & SELECT_INVERT)
		return RATE_CYCLES;
	if (model_is_load_latency(select))
		return max(RATE_ACCESSES / (1 + (u32)c->latency_threshold / 4), 1U);
	if (model_kind_counted(select) & KIND_MEMORY)
		return RATE_ACCESSES;

	switch ((u8)select) {
	case 0x3c:		/* cycles */
		return RATE_CYCLES;
	case 0xc0: case 0xc2:	/* instructions, micro-operations */
		return RATE_INSTRUCTIONS;
	case 0xa4:		/* slots */
		return 4 * RATE_CYCLES;
	case 0xc4:		/* branches */
		return RATE_BRANCHES;
	case 0xc5:		/* mispredicted branches */
		return RATE_MISPREDICTIONS;
	}
	return RATE_OTHER;
}

struct counting model_intel_counting(struct core *core, int counter)
{
	struct intel_core *c = as_intel(core);
	u64 select = model_selection(c, counter);

	return (struct counting){
		.rate = event_rate(c, select),
		.kinds = model_kind_counted(select),
		.user = select & SELECT_USER,
		.kernel = select & SELECT_KERNEL,
		.precise = model_pebs_enabled(c) & BIT(counter),
	};
}

void model_intel_overflow(struct core *core, unsigned long mask, const struct instruction *insn,
			  struct pt_regs *regs)
{
	struct intel_core *c = as_intel(core);
	unsigned long precise = mask & model_pebs_enabled(c);
	int i;

	c->status |= mask & ~precise;
	for_each_counter(i, mask)
		if (model_selection(c, i) & SELECT_INTERRUPT)
			core->pmi = true;
	model_pebs_record(c, precise, insn, regs);
}

/* Intel's local APIC masks the PMI's entry whenever it delivers one. */
bool model_intel_raise_pmi(struct core *core)
{
	u32 entry = apic_read(APIC_LVTPC);

	model_lbr_freeze(as_intel(core));
	if (!model_is_nmi_entry(entry))
		return false;
	apic_write(APIC_LVTPC, entry | APIC_LVT_MASKED);
	return true;
}
