// SPDX-License-Identifier: GPL-2.0
/* The driver sees the model as model-specific registers. */
#include "intel.h"

/* The files for LBR, PEBS and the trace define the numbers of their own registers. */
enum {
	REG_SHORT_COUNTER	= 0xc1,
	REG_PLATFORM_INFO	= 0xce,
	REG_SELECT		= 0x186,
	REG_OFFCORE		= 0x1a6,
	REG_FIXED_COUNTER	= 0x309,
	REG_METRICS		= 0x329,
	REG_CAPABILITIES	= 0x345,
	REG_FIXED_CONTROL	= 0x38d,
	REG_GLOBAL_STATUS	= 0x38e,
	REG_GLOBAL_CONTROL	= 0x38f,
	REG_STATUS_RESET	= 0x390,
	REG_COUNTER		= 0x4c1,
	REG_FIXED_RELOAD	= 0x1309,
	REG_RELOAD		= 0x14c1,
	REG_ARCH_LBR_DEPTH	= 0x14cf,
	REG_GENERAL_BLOCKS	= 0x1900,
	REG_FIXED_BLOCKS	= 0x1980,
};

/* From version 6 on, each counter also has a block of these registers. */
enum { BLOCK_VALUE, BLOCK_SELECT, BLOCK_RELOAD_CAUSES, BLOCK_PEBS, BLOCK_SIZE_IN_MSRS };

#define CAN_TRAP_PEBS		BIT(6)
#define CAN_SAVE_REGS		BIT(7)
#define CAN_WRITE_FULL_WIDTH	BIT(13)
#define CAN_ADAPT_PEBS		BIT(14)
#define CAN_MEASURE_METRICS	BIT(15)
#define CAN_TRACE_PEBS		BIT(16)
#define CAN_TIME_RETIREMENT	BIT(17)

#define GLOBAL_METRICS	BIT_ULL(48)

#define RDPMC_METRICS	BIT(29)
#define RDPMC_FIXED	BIT(30)

/* Each byte is an invented topdown metric, as a fraction of 255. */
#define METRIC_SHARES	0x101010103f404040

static struct cell counter_cell(u64 *array, int counter, u64 writable)
{
	bool present = present_counters() & BIT_ULL(counter);

	return (struct cell){ present ? &array[counter] : NULL, writable };
}

/* Each fixed counter has four bits, and one more for adaptive PEBS. */
static u64 fixed_control_bits(void)
{
	u64 bits = 0;

	for (int n = 0; n < MAX_FIXED; n++)
		if (present_counters() & BIT_ULL(FIXED(n)))
			bits |= 0xfULL << 4 * n;
	return bits | (has_adaptive_pebs() ? (bits & 0x1111) << 32 : 0);
}

static u64 select_bits(void)
{
	return GENMASK_ULL(33, 0) | (has_adaptive_pebs() ? SELECT_ADAPTIVE : 0);
}

/* @offset counts from the first register in the block of counter @first. */
static struct cell block_cell(struct intel_core *c, int first, u32 offset)
{
	int counter = first + offset / BLOCK_SIZE_IN_MSRS;

	if (intel_chip->version < 6 || !(present_counters() & BIT_ULL(counter)))
		return (struct cell){};
	switch (offset % BLOCK_SIZE_IN_MSRS) {
	case BLOCK_VALUE:
		return (struct cell){ &c->core.value[counter], COUNTER_MAX };
	case BLOCK_SELECT:
		return (struct cell){ first ? NULL : &c->select[counter], select_bits() };
	case BLOCK_PEBS:
		return model_arch_pebs_config(&c->arch_pebs, counter);
	}
	return (struct cell){};
}

static struct cell find_register(struct intel_core *c, u32 msr)
{
	u64 reload_bits = chip_has(HAS_PEBS_VIA_PT) ? COUNTER_MAX : 0;
	struct cell cell;

	switch (msr) {
	case REG_SHORT_COUNTER ... REG_SHORT_COUNTER + MAX_GENERAL - 1:
		return counter_cell(c->core.value, msr - REG_SHORT_COUNTER, ~0ULL);
	case REG_COUNTER ... REG_COUNTER + MAX_GENERAL - 1:
		return counter_cell(c->core.value, msr - REG_COUNTER, COUNTER_MAX);
	case REG_FIXED_COUNTER ... REG_FIXED_COUNTER + MAX_FIXED - 1:
		return counter_cell(c->core.value, FIXED(msr - REG_FIXED_COUNTER), COUNTER_MAX);
	case REG_RELOAD ... REG_RELOAD + MAX_GENERAL - 1:
		return counter_cell(c->reload, msr - REG_RELOAD, reload_bits);
	case REG_FIXED_RELOAD ... REG_FIXED_RELOAD + MAX_FIXED - 1:
		return counter_cell(c->reload, FIXED(msr - REG_FIXED_RELOAD), reload_bits);
	case REG_SELECT ... REG_SELECT + MAX_GENERAL - 1:
		return counter_cell(c->select, msr - REG_SELECT, select_bits());
	case REG_GENERAL_BLOCKS ... REG_GENERAL_BLOCKS + MAX_GENERAL * BLOCK_SIZE_IN_MSRS - 1:
		return block_cell(c, 0, msr - REG_GENERAL_BLOCKS);
	case REG_FIXED_BLOCKS ... REG_FIXED_BLOCKS + MAX_FIXED * BLOCK_SIZE_IN_MSRS - 1:
		return block_cell(c, FIXED(0), msr - REG_FIXED_BLOCKS);
	case REG_FIXED_CONTROL:
		return (struct cell){ &c->fixed_ctrl, fixed_control_bits() };
	case REG_GLOBAL_STATUS:
		return (struct cell){ &c->status, 0 };
	case REG_GLOBAL_CONTROL:
		return (struct cell){ &c->global_ctrl,
				      present_counters() | (has_metrics() ? GLOBAL_METRICS : 0) };
	case REG_METRICS:
		return (struct cell){ has_metrics() ? &c->metrics : NULL, ~0ULL };
	case REG_OFFCORE ... REG_OFFCORE + 1:
		return (struct cell){ &c->offcore[msr - REG_OFFCORE], ~0ULL };
	}

	cell = model_pebs_register(c, msr);
	if (!cell.at)
		cell = model_lbr_register(&c->lbr, msr);
	if (!cell.at)
		cell = model_pt_register(&c->pt, msr);
	return cell;
}

static bool affects_counting(struct intel_core *c, const u64 *reg)
{
	return is_counter(&c->core, reg) || reg == &c->global_ctrl || reg == &c->fixed_ctrl ||
	       (reg >= c->select && reg < c->select + MAX_GENERAL);
}

/* The cores of a hybrid chip differ here: only the big ones report metrics. */
static u64 capabilities(void)
{
	return intel_chip->lbr_format | intel_chip->pebs_format << 8 |
	       CAN_TRAP_PEBS | CAN_SAVE_REGS | CAN_WRITE_FULL_WIDTH |
	       (has_adaptive_pebs() ? CAN_ADAPT_PEBS : 0) |
	       (has_metrics() ? CAN_MEASURE_METRICS : 0) |
	       (chip_has(HAS_PEBS_VIA_PT) ? CAN_TRACE_PEBS : 0) |
	       (chip_has(HAS_RETIRE_LATENCY) ? CAN_TIME_RETIREMENT : 0);
}

enum outcome model_intel_read(struct core *core, u32 msr, u64 *value)
{
	struct intel_core *c = as_intel(core);
	u64 *reg = find_register(c, msr).at;

	if (is_counter(core, reg))
		model_advance(core, NULL);

	if (reg == &c->metrics)
		*value = METRIC_SHARES;
	else if (reg == &c->pt.status)
		*value = model_pt_status(&c->pt);
	else if (reg)
		*value = *reg;
	else if (msr == REG_PLATFORM_INFO)
		*value = bus_ratio() << 8;
	else if (msr == REG_CAPABILITIES)
		*value = capabilities();
	else if (msr == REG_STATUS_RESET)
		*value = 0;
	else if (msr == REG_ARCH_LBR_DEPTH && has_arch_lbr())
		*value = intel_chip->lbr_depth;
	else
		return ACCESS_NOT_MINE;
	return ACCESS_DONE;
}

enum outcome model_intel_write(struct core *core, u32 msr, u64 value)
{
	struct intel_core *c = as_intel(core);
	struct cell cell = find_register(c, msr);

	if (msr == REG_STATUS_RESET) {
		c->status &= ~value;
		return ACCESS_DONE;
	}
	if (msr == REG_ARCH_LBR_DEPTH && has_arch_lbr()) {
		if (value != intel_chip->lbr_depth)
			return ACCESS_FAULT;
		model_lbr_clear(&c->lbr);
		return ACCESS_DONE;
	}
	if (!cell.at)
		return ACCESS_NOT_MINE;
	if (!cell.writable || value & ~cell.writable)
		return ACCESS_FAULT;
	if (model_pt_register(&c->pt, msr).at)
		return model_pt_write(c, cell.at, value) ? ACCESS_DONE : ACCESS_FAULT;

	/* A write to a counter's legacy MSR is sign-extended from 32 bits. */
	if (msr >= REG_SHORT_COUNTER && msr < REG_SHORT_COUNTER + MAX_GENERAL)
		value = (s32)value & COUNTER_MAX;

	if (affects_counting(c, cell.at))
		model_change_counting(core, cell.at, value);
	else
		*cell.at = value;
	if (cell.at == &c->global_ctrl && value)
		model_follow_branches(core);
	return ACCESS_DONE;
}

enum outcome model_intel_read_counter(struct core *core, u32 index, u64 *value)
{
	bool fixed = index & RDPMC_FIXED;
	u32 n = index & ~RDPMC_FIXED, msr;

	if (index == RDPMC_METRICS)
		msr = REG_METRICS;
	else if (n < (fixed ? MAX_FIXED : MAX_GENERAL))
		msr = (fixed ? REG_FIXED_COUNTER : REG_COUNTER) + n;
	else
		return ACCESS_FAULT;
	return model_intel_read(core, msr, value) == ACCESS_DONE ? ACCESS_DONE : ACCESS_FAULT;
}
