// SPDX-License-Identifier: GPL-2.0
/* Says what AMD's counters count, and what their overflows do. */
#include "amd.h"

#include <linux/hash.h>

#define SELECT_EVENT_LOW	GENMASK_ULL(7, 0)
#define SELECT_UNIT_MASK	GENMASK_ULL(15, 8)
#define SELECT_EVENT_HIGH	GENMASK_ULL(35, 32)
#define SELECT_GUEST_ONLY	BIT_ULL(40)
#define SELECT_HOST_ONLY	BIT_ULL(41)

/* This event makes a counter the upper half of the one before it, for events with large steps. */
#define EVENT_MERGE		0xfff

static u32 event_of(u64 select)
{
	return FIELD_GET(SELECT_EVENT_HIGH, select) << 8 | FIELD_GET(SELECT_EVENT_LOW, select);
}

/* The CPU's virtualisation is off, so a counter that is limited to hosts or guests stands still. */
static bool is_running(u64 select)
{
	return select & SELECT_ENABLE && event_of(select) != EVENT_MERGE &&
	       hweight64(select & (SELECT_GUEST_ONLY | SELECT_HOST_ONLY)) != 1;
}

unsigned long model_amd_running(struct core *core)
{
	struct amd_core *c = as_amd(core);
	unsigned long mask = chip_has(HAS_GLOBAL_CONTROL) ? c->global_ctrl : GENERAL_MASK;
	int i;

	for_each_counter(i, mask)
		if (!is_running(c->select[i]))
			mask &= ~BIT(i);
	return mask | model_ibs_is_running(&c->ibs, IBS_FETCH) << IBS_FETCH |
	       model_ibs_is_running(&c->ibs, IBS_OP) << IBS_OP;
}

static u32 event_rate(u64 select)
{
	/* An inverted event counts cycles with fewer than N events. Assume N is never reached. */
	if (select & SELECT_INVERT)
		return RATE_CYCLES;

	switch (event_of(select)) {
	case 0x076: case 0x120:	/* cycles, reference cycles */
		return RATE_CYCLES;
	case 0x0c0: case 0x0c1:	/* instructions, micro-operations */
		return RATE_INSTRUCTIONS;
	case 0x029: case 0x040:	/* loads and stores */
		return RATE_ACCESSES;
	case 0x0c2: case 0x0c4:	/* branches, taken branches */
		return RATE_BRANCHES;
	case 0x0c3:		/* mispredicted branches */
		return RATE_MISPREDICTIONS;
	}
	/* The rates of other events differ, so that it shows if one is taken for another. */
	return RATE_OTHER + hash_32(event_of(select) << 8 | FIELD_GET(SELECT_UNIT_MASK, select), 7);
}

struct counting model_amd_counting(struct core *core, int counter)
{
	struct amd_core *c = as_amd(core);
	u64 select;

	if (counter >= NR_GENERAL)
		return model_ibs_counting(&c->ibs, counter);
	select = c->select[counter];
	return (struct counting){
		.rate = event_rate(select),
		.kinds = KIND_ANY,
		.user = select & SELECT_USER,
		.kernel = select & SELECT_KERNEL,
	};
}

/* Without global control, the counter's cleared top bit is the only sign of an overflow. */
void model_amd_overflow(struct core *core, unsigned long mask, const struct instruction *insn,
			struct pt_regs *regs)
{
	struct amd_core *c = as_amd(core);
	int i;

	if (chip_has(HAS_GLOBAL_CONTROL))
		c->status |= mask & GENERAL_MASK;
	for_each_counter(i, mask) {
		if (i >= NR_GENERAL) {
			model_ibs_sample(c, i, insn, regs);
			c->ibs_pmi = true;
		} else if (c->select[i] & SELECT_INTERRUPT) {
			c->counter_pmi = true;
		}
	}
	core->pmi = c->counter_pmi || c->ibs_pmi;
}
