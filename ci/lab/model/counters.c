// SPDX-License-Identifier: GPL-2.0
/* Simulates the counters, by converting elapsed time into counts at an invented rate for each event. */
#include "model.h"

#include <linux/moduleparam.h>

/* The program runs for at least this long between two ticks. */
static unsigned int min_tick_ns = 40000;
module_param(min_tick_ns, uint, 0644);

static unsigned int max_tick_ns = 250000;
module_param(max_tick_ns, uint, 0644);

#define MOST_TICKS_MISSED	32

/* Data addresses are known in user mode only, so memory events count there only. */
static bool counts_in(struct counting counting, bool user)
{
	if (user)
		return counting.user;
	return counting.kernel && !(counting.kinds & KIND_MEMORY) && !is_idle_task(current);
}

/*
 * Convert the time since the last call into counts. The time is charged to the
 * mode in which @regs was interrupted. Without @regs, it is split evenly between
 * user and kernel mode. A counter waits one short of overflow until the overflow
 * can be attributed to an instruction.
 */
void model_advance(struct core *c, struct pt_regs *regs)
{
	u64 now = rdtsc(), elapsed = now - c->counted_to;
	unsigned long mask = model_vendor->running_counters(c);
	int i;

	c->counted_to = now;
	for_each_counter(i, mask) {
		struct counting counting = model_vendor->counting(c, i);
		u64 events = elapsed * counting.rate / RATE_CYCLES;

		if (regs)
			events *= counts_in(counting, user_mode(regs));
		else if (in_nmi() || is_idle_task(current))
			events *= counts_in(counting, false);
		else
			events = events * (counts_in(counting, true) + counts_in(counting, false)) / 2;

		if (events > COUNTER_MAX - c->value[i])
			c->due |= BIT(i);
		if (regs)
			c->missed[i] = events - min(events, COUNTER_MAX - c->value[i]);
		c->value[i] = min(c->value[i] + events, COUNTER_MAX);
	}
}

/* Count the time up to a tick that interrupted @regs. On a busy host, QEMU's ticks come late. */
void model_tick_counters(struct core *c, struct pt_regs *regs)
{
	u64 tick_cycles = (u64)max_tick_ns * tsc_khz / NSEC_PER_MSEC;

	c->ticks_missed = min_t(u64, (rdtsc() - c->counted_to) / (tick_cycles + 1), MOST_TICKS_MISSED);
	model_advance(c, regs);
}

/*
 * Make up for one missed tick, now that the driver has restarted the counters in
 * @mask. Return whether one of them had missed so much that it is due again.
 */
bool model_catch_up(struct core *c, unsigned long mask)
{
	int i;

	if (c->ticks_missed-- <= 0)
		return false;
	mask &= model_vendor->running_counters(c);
	for_each_counter(i, mask) {
		u64 room = COUNTER_MAX - c->value[i];

		if (!model_vendor->counting(c, i).catches_up || c->missed[i] <= room)
			continue;
		c->missed[i] -= room + 1;
		c->value[i] = COUNTER_MAX;
		c->due |= BIT(i);
	}
	return c->due & mask;
}

/* Set the timer for the next overflow, within the tick limits, if any counter is running. */
void model_arm_timer(struct core *c, bool postpone)
{
	unsigned long mask = model_vendor->running_counters(c);
	u64 ns = max_tick_ns;
	ktime_t when;
	int i;

	if (!mask || !c->timer_ready)
		return;
	mask &= ~c->due;
	for_each_counter(i, mask) {
		u64 events = min_t(u64, COUNTER_MAX - c->value[i], U32_MAX) + 1;
		u64 cycles = events * RATE_CYCLES / model_vendor->counting(c, i).rate;

		ns = min(ns, cycles * NSEC_PER_MSEC / tsc_khz);
	}
	/* Jitter keeps the ticks from synchronising with a loop in the program. */
	when = ktime_add_ns(ktime_get(), max_t(u64, ns, min_tick_ns) + random_below(c, 256));
	if (postpone || !hrtimer_is_queued(&c->timer) || when < hrtimer_get_expires(&c->timer))
		hrtimer_start(&c->timer, when, HRTIMER_MODE_ABS_PINNED_HARD);
}

/* Write a register that affects counting. The time so far is counted under the old settings. */
void model_change_counting(struct core *c, u64 *reg, u64 value)
{
	model_advance(c, NULL);
	if (is_counter(c, reg))
		c->due &= ~BIT(reg - c->value);
	*reg = value;

	/* In an NMI, the code that raised it arms the timer afterwards. */
	if (!in_nmi())
		model_arm_timer(c, false);
}

/* Return the counters that an instruction of @kinds would make overflow. */
unsigned long model_due(struct core *c, int kinds, bool user)
{
	unsigned long mask = c->due & model_vendor->running_counters(c);
	int i;

	for_each_counter(i, mask) {
		struct counting counting = model_vendor->counting(c, i);

		if (!counts_in(counting, user) || (counting.precise && !(counting.kinds & kinds)))
			mask &= ~BIT(i);
	}
	return mask;
}

/* Overflow the counters in @mask at @insn. @regs is the state after that instruction. */
void model_overflow(struct core *c, unsigned long mask, const struct instruction *insn,
		    struct pt_regs *regs)
{
	int i;

	c->due &= ~mask;
	for_each_counter(i, mask)
		c->value[i] = 0;
	model_vendor->overflow(c, mask, insn, regs);
}
