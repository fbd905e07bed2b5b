// SPDX-License-Identifier: GPL-2.0
/*
 * A timer ticks when a counter is due. The model then single-steps the program
 * to an instruction of the kind that is counted, and logs the branches it passes.
 */
#include "model.h"

#include <linux/notifier.h>
#include <linux/sched/task_stack.h>

#include <asm/debugreg.h>
#include <asm/irq_regs.h>

#define MAX_STEPS	200	/* One tick takes at most this many steps. */
#define MAX_FOLLOWED	2000	/* The steps to take after LBR is switched on. */

/* Linux 6.1 has only one kind of worker that shares a program's memory. */
#ifndef PF_USER_WORKER
#define PF_USER_WORKER	PF_IO_WORKER
#endif

/*
 * TIF_FORCED_TF without TIF_SINGLESTEP marks the trap as ours. It stays set,
 * because a signal frame can bring the trap flag back much later.
 */
static void set_trap_flag(struct pt_regs *regs)
{
	set_thread_flag(TIF_FORCED_TF);
	regs->flags |= X86_EFLAGS_TF;
}

/* Step over the next instruction, if a counter or the branch stack waits for one. */
static bool step(struct core *c, struct pt_regs *regs)
{
	struct instruction last = c->stepped;
	bool follows = c->stepping == current && last.next_ip == regs->ip;

	c->stepping = NULL;
	if (c->follow_left > 0 && model_vendor->branch_depth(c))
		c->follow_left--;
	else if (c->steps_left > 0 && model_due(c, ~0, true))
		c->steps_left--;
	else
		return false;

	if (!model_decode(regs, &c->stepped))
		return false;
	if (follows && last.compares)
		c->stepped.fusable_ip = last.ip;
	c->stepping = current;
	set_trap_flag(regs);
	return true;
}

/* Log every branch of the current task for a while, as the task may end before the next tick. */
void model_follow_branches(struct core *c)
{
	if (in_nmi() || !model_vendor->branch_depth(c) || current->ptrace ||
	    current->flags & (PF_KTHREAD | PF_USER_WORKER | PF_IDLE))
		return;
	c->follow_left = MAX_FOLLOWED;
	c->steps_left = c->branches_wanted = 0;
	set_trap_flag(task_pt_regs(current));
}

/* Overflow the counters in @mask at @regs, with no instruction known. */
static void overflow_here(struct core *c, unsigned long mask, struct pt_regs *regs)
{
	struct pt_regs clean = *regs;

	clean.flags &= ~X86_EFLAGS_TF;
	model_overflow(c, mask, &(struct instruction){ .ip = regs->ip }, &clean);
	model_interrupt(c, &clean);
}

static void look_for_instruction(struct core *c)
{
	c->steps_left = MAX_STEPS;
	/* QEMU's ticks land just after a branch. Skip ahead, so that samples vary. */
	c->skip = random_below(c, model_vendor->spread);
}

/* The instruction that was stepped over has retired. */
static void retire(struct core *c, struct pt_regs *regs)
{
	struct instruction *insn = &c->stepped;
	bool jumped = regs->ip != insn->next_ip;
	unsigned long mask;

	if (insn->branch == NO_BRANCH) {
		/* A repeated string instruction, a system call or a signal intervened. */
		if (jumped)
			return;
	} else if (jumped || insn->branch != COND_JUMP) {
		model_vendor->log_branch(c, insn, regs->ip);
	}

	mask = model_due(c, insn->kinds, true);
	if (!mask || c->skip-- > 0 || (c->branches_wanted > 0 && c->steps_left > MAX_STEPS / 4))
		return;
	model_overflow(c, mask, insn, regs);
	model_interrupt(c, regs);
	if (model_catch_up(c, mask))
		look_for_instruction(c);
}

int model_debug_trap(struct pt_regs *regs, unsigned long *dr6)
{
	struct core *c = this_core();

	if (!(*dr6 & DR_STEP) || !test_thread_flag(TIF_FORCED_TF) ||
	    test_thread_flag(TIF_SINGLESTEP))
		return NOTIFY_DONE;

	regs->flags &= ~X86_EFLAGS_TF;
	/* The model's own time is not counted. */
	c->counted_to = rdtsc();
	if (c->stepping == current)
		retire(c, regs);
	if (!step(c, regs))
		model_arm_timer(c, true);
	c->counted_to = rdtsc();

	/* Hide the step, but let a breakpoint hit on the same trap through. */
	*dr6 &= ~DR_STEP;
	current->thread.virtual_dr6 &= ~DR_STEP;
	return *dr6 & DR_TRAP_BITS ? NOTIFY_DONE : NOTIFY_STOP;
}

enum hrtimer_restart model_tick(struct hrtimer *timer)
{
	struct core *c = this_core();
	struct pt_regs *regs = get_irq_regs();

	if (!regs)
		goto out;
	model_tick_counters(c, regs);

	if (!user_mode(regs) || current->ptrace) {
		overflow_here(c, model_due(c, KIND_ANY | KIND_BRANCH, user_mode(regs)), regs);
	} else if (!(regs->flags & X86_EFLAGS_TF)) {
		c->branches_wanted = model_vendor->branch_depth(c);
		if (!c->branches_wanted)
			overflow_here(c, model_due(c, 0, true), regs);

		look_for_instruction(c);
		step(c, regs);
	}
	c->counted_to = rdtsc();
out:
	model_arm_timer(c, true);
	return HRTIMER_NORESTART;
}
