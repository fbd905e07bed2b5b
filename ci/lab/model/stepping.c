// SPDX-License-Identifier: GPL-2.0
/*
 * A timer ticks when a counter is due. The model then single-steps the program
 * to an instruction of the kind that is counted, and logs the branches it passes.
 */
#include "model.h"

#include <linux/notifier.h>
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>

#include <asm/debugreg.h>
#include <asm/insn.h>
#include <asm/insn-eval.h>
#include <asm/irq_regs.h>

#define MAX_STEPS	200	/* One tick takes at most this many steps. */
#define MAX_FOLLOWED	2000	/* The steps to take after LBR is switched on. */

#define TWO_BYTE_OPCODE	0x100

/* Linux 6.1 has only one kind of worker that shares a program's memory. */
#ifndef PF_USER_WORKER
#define PF_USER_WORKER	PF_IO_WORKER
#endif

/* Return how a common integer or SSE instruction uses its ModRM memory operand. */
static int access_kinds(struct insn *insn, int opcode, int ext)
{
	if (!insn->modrm.nbytes || X86_MODRM_MOD(insn->modrm.value) == 3)
		return 0;

	switch (opcode) {
	case 0x00 ... 0x0b: case 0x10 ... 0x3b:		/* add..xor, cmp */
		return opcode & 2 || opcode >= 0x38 ? KIND_LOAD : KIND_MEMORY;
	case 0x80 ... 0x83:				/* the same, immediate */
		return ext == 7 ? KIND_LOAD : KIND_MEMORY;
	case 0xf6: case 0xf7:				/* not, neg; test, mul, div */
		return ext == 2 || ext == 3 ? KIND_MEMORY : KIND_LOAD;
	case 0xfe: case 0xff:				/* inc, dec */
		return ext < 2 ? KIND_MEMORY : 0;
	case 0x86: case 0x87: case 0xc0: case 0xc1: case 0xd0 ... 0xd3:
	case 0x1b0: case 0x1b1: case 0x1c0: case 0x1c1:	/* exchanges, shifts */
		return KIND_MEMORY;
	case 0x63: case 0x69: case 0x6b: case 0x84: case 0x85: case 0x8a: case 0x8b:
	case 0x110: case 0x112: case 0x116: case 0x128: case 0x12e: case 0x12f:
	case 0x140 ... 0x176: case 0x1af: case 0x1b6: case 0x1b7: case 0x1be: case 0x1bf:
		return KIND_LOAD;
	case 0x88: case 0x89: case 0xc6: case 0xc7:
	case 0x111: case 0x113: case 0x117: case 0x129: case 0x12b: case 0x17f:
	case 0x1c3: case 0x1d6: case 0x1e7:
		return KIND_STORE;
	}
	return 0;
}

static enum branch branch_type(int opcode, int ext)
{
	switch (opcode) {
	case 0x70 ... 0x7f: case 0xe0 ... 0xe3: case 0x180 ... 0x18f:
		return COND_JUMP;
	case 0xe9: case 0xeb:
		return REL_JUMP;
	case 0xe8:
		return REL_CALL;
	case 0xc2: case 0xc3:
		return NEAR_RETURN;
	case 0xff:
		return ext == 2 ? IND_CALL : ext == 4 ? IND_JUMP : NO_BRANCH;
	}
	return NO_BRANCH;
}

/* Return false if the instruction at @regs cannot be read or must not be stepped over. */
static bool decode(struct pt_regs *regs, struct instruction *out)
{
	unsigned char text[MAX_INSN_SIZE];
	int len, opcode, ext;
	struct insn insn;

	pagefault_disable();
	len = insn_fetch_from_user_inatomic(regs, text);
	pagefault_enable();
	if (len <= 0 || !insn_decode_from_regs(&insn, regs, text, len))
		return false;

	*out = (struct instruction){ regs->ip, regs->ip + insn.length, 0, KIND_ANY, NO_BRANCH };
	if (insn.vex_prefix.nbytes)
		return true;
	opcode = insn.opcode.bytes[0];
	if (opcode == 0x0f)
		opcode = TWO_BYTE_OPCODE | insn.opcode.bytes[1];
	ext = X86_MODRM_REG(insn.modrm.value);

	/* These instructions would show the trap flag to the program or carry it into the kernel. */
	switch (opcode) {
	case 0x8e: case 0x9c: case 0x9d: case 0xcc ... 0xcf: case 0xf1:
	case 0x133: case 0x134:
		return false;	/* mov ss, pushf, popf, int, iret, rdpmc, sysenter */
	}

	out->branch = branch_type(opcode, ext);
	if (out->branch != NO_BRANCH) {
		out->kinds |= KIND_BRANCH;
	} else if (access_kinds(&insn, opcode, ext)) {
		out->addr = (unsigned long __force)insn_get_addr_ref(&insn, regs);
		if (out->addr != -1UL)
			out->kinds |= access_kinds(&insn, opcode, ext);
	}
	return true;
}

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
	c->stepping = NULL;
	if (c->follow_left > 0 && model_lbr_records_user(c))
		c->follow_left--;
	else if (c->steps_left > 0 && model_due(c, ~0, true))
		c->steps_left--;
	else
		return false;

	if (!decode(regs, &c->stepped))
		return false;
	c->stepping = current;
	set_trap_flag(regs);
	return true;
}

/* Log every branch of the current task for a while, as the task may end before the next tick. */
void model_follow_branches(struct core *c)
{
	if (in_nmi() || !model_lbr_records_user(c) || current->ptrace ||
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
		model_lbr_log(c, insn, regs->ip);
	}

	mask = model_due(c, insn->kinds, true);
	if (!mask || c->skip-- > 0 || (c->branches_wanted > 0 && c->steps_left > MAX_STEPS / 4))
		return;
	model_overflow(c, mask, insn, regs);
	model_interrupt(c, regs);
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
	model_advance(c, regs);

	if (!user_mode(regs) || current->ptrace) {
		overflow_here(c, model_due(c, KIND_ANY | KIND_BRANCH, user_mode(regs)), regs);
	} else if (!(regs->flags & X86_EFLAGS_TF)) {
		c->branches_wanted = model_lbr_records_user(c) ? model_chip->lbr_depth : 0;
		if (!c->branches_wanted)
			overflow_here(c, model_due(c, 0, true), regs);

		c->steps_left = MAX_STEPS;
		/* QEMU's ticks land just after a branch. Skip ahead, so that samples vary. */
		c->skip = random_below(c, 3);
		step(c, regs);
	}
	c->counted_to = rdtsc();
out:
	model_arm_timer(c, true);
	return HRTIMER_NORESTART;
}
