// SPDX-License-Identifier: GPL-2.0
/* Simulates the counters, by converting elapsed time into counts at an invented rate for each event. */
#include "model.h"

#include <linux/moduleparam.h>

/* The program runs for at least this long between two ticks. */
static unsigned int min_tick_ns = 40000;
module_param(min_tick_ns, uint, 0644);

static unsigned int max_tick_ns = 250000;
module_param(max_tick_ns, uint, 0644);

/* A rate is the number of events in this many TSC cycles. */
#define RATE_CYCLES	1024

/* Return a counter's settings in the layout of an event select register. */
u64 model_selection(struct core *c, int counter)
{
	static const u16 fixed_events[MAX_FIXED] = { 0x00c0, 0x003c, 0x013c, 0x01a4 };
	int n = counter - FIXED(0);
	u64 bits;

	if (n < 0)
		return c->select[counter];
	bits = c->fixed_ctrl >> 4 * n;
	return fixed_events[n] | (bits & 3 ? SELECT_ENABLE : 0) |
	       (bits & 1 ? SELECT_KERNEL : 0) | (bits & 2 ? SELECT_USER : 0) |
	       (bits & 8 ? SELECT_INTERRUPT : 0) | (bits & BIT_ULL(32) ? SELECT_ADAPTIVE : 0);
}

static unsigned long running_counters(struct core *c)
{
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

static u32 event_rate(struct core *c, u64 select)
{
	/* An inverted event counts cycles with fewer than N events. Assume N is never reached. */
	if (select & SELECT_INVERT)
		return RATE_CYCLES;
	if (model_is_load_latency(select))
		return max(256 / (1 + (u32)c->latency_threshold / 4), 1U);
	if (model_kind_counted(select) & KIND_MEMORY)
		return 256;

	switch ((u8)select) {
	case 0x3c:		/* cycles */
		return RATE_CYCLES;
	case 0xc0: case 0xc2:	/* instructions, micro-operations */
		return 1280;
	case 0xa4:		/* slots */
		return 4096;
	case 0xc4:		/* branches */
		return 224;
	case 0xc5:		/* mispredicted branches */
		return 4;
	}
	return 16;
}

/* Data addresses are known in user mode only, so memory events count there only. */
static bool counts_in(u64 select, bool user)
{
	if (user)
		return select & SELECT_USER;
	return select & SELECT_KERNEL && !(model_kind_counted(select) & KIND_MEMORY) &&
	       !is_idle_task(current);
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
	unsigned long mask = running_counters(c);
	int i;

	c->counted_to = now;
	for_each_counter(i, mask) {
		u64 select = model_selection(c, i);
		u64 events = elapsed * event_rate(c, select) / RATE_CYCLES;

		if (regs)
			events *= counts_in(select, user_mode(regs));
		else if (in_nmi() || is_idle_task(current))
			events *= counts_in(select, false);
		else
			events = events * (counts_in(select, true) + counts_in(select, false)) / 2;

		if (events > COUNTER_MAX - c->value[i])
			c->due |= BIT(i);
		c->value[i] = min(c->value[i] + events, COUNTER_MAX);
	}
}

/* Set the timer for the next overflow, within the tick limits, if any counter is running. */
void model_arm_timer(struct core *c, bool postpone)
{
	unsigned long mask = running_counters(c);
	u64 ns = max_tick_ns;
	ktime_t when;
	int i;

	if (!mask || !c->timer_ready)
		return;
	mask &= ~c->due;
	for_each_counter(i, mask) {
		u64 events = min_t(u64, COUNTER_MAX - c->value[i], U32_MAX) + 1;
		u64 cycles = events * RATE_CYCLES / event_rate(c, model_selection(c, i));

		ns = min(ns, cycles * NSEC_PER_MSEC / tsc_khz);
	}
	/* Jitter keeps the ticks from synchronising with a loop in the program. */
	when = ktime_add_ns(ktime_get(), max_t(u64, ns, min_tick_ns) + random_below(c, 256));
	if (postpone || !hrtimer_is_queued(&c->timer) || when < hrtimer_get_expires(&c->timer))
		hrtimer_start(&c->timer, when, HRTIMER_MODE_ABS_PINNED_HARD);
}

/* Return the counters that an instruction of @kinds would make overflow. */
unsigned long model_due(struct core *c, int kinds, bool user)
{
	unsigned long mask = c->due & running_counters(c);
	int i;

	for_each_counter(i, mask) {
		u64 select = model_selection(c, i);
		bool precise = model_pebs_enabled(c) & BIT(i);

		if (!counts_in(select, user) || (precise && !(model_kind_counted(select) & kinds)))
			mask &= ~BIT(i);
	}
	return mask;
}

/* Overflow the counters in @mask at @insn. @regs is the state after that instruction. */
void model_overflow(struct core *c, unsigned long mask, const struct instruction *insn,
		    struct pt_regs *regs)
{
	unsigned long precise = mask & model_pebs_enabled(c);
	int i;

	c->due &= ~mask;
	c->status |= mask & ~precise;
	for_each_counter(i, mask) {
		c->value[i] = 0;
		if (model_selection(c, i) & SELECT_INTERRUPT)
			c->pmi = true;
	}
	model_pebs_record(c, precise, insn, regs);
}
