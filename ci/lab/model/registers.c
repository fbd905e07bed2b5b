// SPDX-License-Identifier: GPL-2.0
/* The driver sees the model as model-specific registers and CPUID leaves. */
#include "model.h"

/* lbr.c, pebs.c and pt.c define the numbers of their own registers. */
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
};

enum {
	LEAF_PERFMON	= 0x0a,
	LEAF_TRACE	= 0x14,
	LEAF_CRYSTAL	= 0x15,
	LEAF_CORE_TYPE	= 0x1a,
	LEAF_ARCH_LBR	= 0x1c,
};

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
	u64 bits = GENMASK_ULL(4 * hweight32(present_counters() >> FIXED(0)) - 1, 0);

	return bits | (has_adaptive_pebs() ? (bits & 0x1111) << 32 : 0);
}

static struct cell find_register(struct core *c, u32 msr)
{
	u64 select_bits = GENMASK_ULL(33, 0) | (has_adaptive_pebs() ? SELECT_ADAPTIVE : 0);
	u64 reload_bits = chip_has(HAS_PEBS_VIA_PT) ? COUNTER_MAX : 0;
	struct cell cell;

	switch (msr) {
	case REG_SHORT_COUNTER ... REG_SHORT_COUNTER + MAX_GENERAL - 1:
		return counter_cell(c->value, msr - REG_SHORT_COUNTER, ~0ULL);
	case REG_COUNTER ... REG_COUNTER + MAX_GENERAL - 1:
		return counter_cell(c->value, msr - REG_COUNTER, COUNTER_MAX);
	case REG_FIXED_COUNTER ... REG_FIXED_COUNTER + MAX_FIXED - 1:
		return counter_cell(c->value, FIXED(msr - REG_FIXED_COUNTER), COUNTER_MAX);
	case REG_RELOAD ... REG_RELOAD + MAX_GENERAL - 1:
		return counter_cell(c->reload, msr - REG_RELOAD, reload_bits);
	case REG_FIXED_RELOAD ... REG_FIXED_RELOAD + MAX_FIXED - 1:
		return counter_cell(c->reload, FIXED(msr - REG_FIXED_RELOAD), reload_bits);
	case REG_SELECT ... REG_SELECT + MAX_GENERAL - 1:
		return counter_cell(c->select, msr - REG_SELECT, select_bits);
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

static bool is_counter(struct core *c, const u64 *reg)
{
	return reg >= c->value && reg < c->value + NR_SLOTS;
}

static bool affects_counting(struct core *c, const u64 *reg)
{
	return is_counter(c, reg) || reg == &c->global_ctrl || reg == &c->fixed_ctrl ||
	       (reg >= c->select && reg < c->select + MAX_GENERAL);
}

/* The cores of a hybrid chip differ here: only the big ones report metrics. */
static u64 capabilities(void)
{
	return model_chip->lbr_format | model_chip->pebs_format << 8 |
	       CAN_TRAP_PEBS | CAN_SAVE_REGS | CAN_WRITE_FULL_WIDTH |
	       (has_adaptive_pebs() ? CAN_ADAPT_PEBS : 0) |
	       (has_metrics() ? CAN_MEASURE_METRICS : 0) |
	       (chip_has(HAS_PEBS_VIA_PT) ? CAN_TRACE_PEBS : 0) |
	       (chip_has(HAS_RETIRE_LATENCY) ? CAN_TIME_RETIREMENT : 0);
}

enum outcome model_read_register(struct core *c, u32 msr, u64 *value)
{
	u64 *reg = find_register(c, msr).at;

	if (is_counter(c, reg))
		model_advance(c, NULL);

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
		*value = model_chip->lbr_depth;
	else
		return ACCESS_NOT_MINE;
	return ACCESS_DONE;
}

/* The time so far is counted under the old settings. */
static void change_counting(struct core *c, u64 *reg, u64 value)
{
	model_advance(c, NULL);
	if (is_counter(c, reg))
		c->due &= ~BIT(reg - c->value);
	*reg = value;

	/* In an NMI, the code that raised it arms the timer afterwards. */
	if (!in_nmi())
		model_arm_timer(c, false);
	if (reg == &c->global_ctrl && value)
		model_follow_branches(c);
}

enum outcome model_write_register(struct core *c, u32 msr, u64 value)
{
	struct cell cell = find_register(c, msr);

	if (msr == REG_STATUS_RESET) {
		c->status &= ~value;
		return ACCESS_DONE;
	}
	if (msr == REG_ARCH_LBR_DEPTH && has_arch_lbr()) {
		if (value != model_chip->lbr_depth)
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
		change_counting(c, cell.at, value);
	else
		*cell.at = value;
	return ACCESS_DONE;
}

enum outcome model_read_counter(struct core *c, u32 index, u64 *value)
{
	bool fixed = index & RDPMC_FIXED;
	u32 n = index & ~RDPMC_FIXED, msr;

	if (index == RDPMC_METRICS)
		msr = REG_METRICS;
	else if (n < (fixed ? MAX_FIXED : MAX_GENERAL))
		msr = (fixed ? REG_FIXED_COUNTER : REG_COUNTER) + n;
	else
		return ACCESS_FAULT;
	return model_read_register(c, msr, value) == ACCESS_DONE ? ACCESS_DONE : ACCESS_FAULT;
}

/* Return false for a CPUID leaf that the model leaves to QEMU. */
bool model_identify(u32 leaf, u32 subleaf, u32 out[4])
{
	const struct chip *chip = model_chip;
	u32 ax = 0, bx = 0, cx = 0, dx = 0;

	if (leaf == LEAF_PERFMON) {
		/* All seven architectural events exist. */
		ax = chip->version | chip->general << 8 | COUNTER_BITS << 16 | 7 << 24;
		dx = chip->fixed | COUNTER_BITS << 5;
		if (chip->version >= 5) {
			cx = BIT(chip->fixed) - 1;
			dx |= BIT(15);		/* AnyThread is deprecated. */
		}
	} else if (leaf == LEAF_TRACE && chip_has(HAS_PT) && !subleaf) {
		ax = 1;				/* There is one more subleaf. */
		bx = 0xf;			/* CR3 and IP filters, PSB periods and MTC. */
		cx = 0x7;			/* Output to ToPA or to a single range. */
		if (chip_has(IS_ATOM))
			cx |= BIT(31);		/* Addresses include the segment's base. */
	} else if (leaf == LEAF_TRACE && chip_has(HAS_PT)) {
		ax = 0x249 << 16 | 2;		/* Four MTC periods and two address ranges. */
		bx = 0x3f << 16 | 0x3fff;	/* PSB periods and cycle thresholds. */
	} else if (leaf == LEAF_CRYSTAL && chip_has(HAS_PT)) {
		ax = 1;
		bx = BIT(CTC_SHIFT);
	} else if (leaf == LEAF_CORE_TYPE && chip_has(IS_HYBRID)) {
		ax = is_big_core() ? 0x40000001 : 0x20000001;
	} else if (leaf == LEAF_ARCH_LBR && has_arch_lbr()) {
		ax = BIT(chip->lbr_depth / 8 - 1);
		bx = 0x7;			/* CPL and branch filters, and call-stack mode. */
		cx = 0x7;			/* Entries have a prediction, cycles and a type. */
	} else {
		return false;
	}
	out[0] = ax;
	out[1] = bx;
	out[2] = cx;
	out[3] = dx;
	return true;
}
