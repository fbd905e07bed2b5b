// SPDX-License-Identifier: GPL-2.0
/* The driver sees the model as model-specific registers. */
#include "amd.h"

/* ibs.c and lbr.c define the numbers of their own registers. */
#define REG_GLOBAL_STATUS	0xc0000300
#define REG_GLOBAL_CONTROL	0xc0000301
#define REG_STATUS_CLEAR	0xc0000302
#define REG_PAIRS		0xc0010200	/* Each counter follows its event select. */

#define SELECT_BITS	(GENMASK_ULL(41, 40) | GENMASK_ULL(35, 22) | BIT_ULL(20) | GENMASK_ULL(18, 0))

static struct cell find_register(struct amd_core *c, u32 msr)
{
	u32 offset = msr - REG_PAIRS;

	if (offset < 2 * NR_GENERAL && offset % 2)
		return (struct cell){ &c->core.value[offset / 2], ~0ULL };
	if (offset < 2 * NR_GENERAL)
		return (struct cell){ &c->select[offset / 2], SELECT_BITS };
	if (msr == REG_GLOBAL_STATUS && chip_has(HAS_GLOBAL_CONTROL))
		return (struct cell){ &c->status, 0 };
	if (msr == REG_GLOBAL_CONTROL && chip_has(HAS_GLOBAL_CONTROL))
		return (struct cell){ &c->global_ctrl, GENERAL_MASK };
	return model_lbr_v2_register(&c->lbr, msr);
}

static bool is_select(struct amd_core *c, const u64 *reg)
{
	return reg >= c->select && reg < c->select + NR_GENERAL;
}

/*
 * Without global control, the driver switches the counters on or off one by one.
 * That takes no time on a real CPU, so the time between two such writes is not counted.
 */
static void switch_counter(struct amd_core *c, u64 *select, u64 value)
{
	if (c->switched && c->switched < select && c->core.counted_to == c->switched_at &&
	    !((*c->switched ^ value) & SELECT_ENABLE))
		c->core.counted_to = rdtsc();
	model_change_counting(&c->core, select, value);
	c->switched = select;
	c->switched_at = c->core.counted_to;
}

enum outcome model_amd_read(struct core *core, u32 msr, u64 *value)
{
	u64 *reg = find_register(as_amd(core), msr).at;

	if (!reg)
		return model_ibs_read(as_amd(core), msr, value);
	if (is_counter(core, reg))
		model_advance(core, NULL);
	*value = *reg;
	return ACCESS_DONE;
}

enum outcome model_amd_write(struct core *core, u32 msr, u64 value)
{
	struct amd_core *c = as_amd(core);
	struct cell cell = find_register(c, msr);

	if (msr == REG_STATUS_CLEAR && chip_has(HAS_GLOBAL_CONTROL)) {
		c->status &= ~value;
		return ACCESS_DONE;
	}
	if (!cell.at)
		return model_ibs_write(c, msr, value);
	if (!cell.writable || value & ~cell.writable)
		return ACCESS_FAULT;

	if (is_counter(core, cell.at))
		model_change_counting(core, cell.at, value & COUNTER_MAX);
	else if (is_select(c, cell.at) && !chip_has(HAS_GLOBAL_CONTROL))
		switch_counter(c, cell.at, value);
	else if (is_select(c, cell.at) || cell.at == &c->global_ctrl)
		model_change_counting(core, cell.at, value);
	else
		*cell.at = value;
	if (cell.at == &c->global_ctrl && value)
		model_follow_branches(core);
	return ACCESS_DONE;
}

enum outcome model_amd_read_counter(struct core *core, u32 index, u64 *value)
{
	if (index >= NR_GENERAL)
		return ACCESS_FAULT;
	return model_amd_read(core, REG_PAIRS + 2 * index + 1, value);
}
