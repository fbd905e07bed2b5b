// SPDX-License-Identifier: GPL-2.0
/*
 * Handles the four hooked instructions. An access that the model does not
 * implement is passed to the CPU. If the model is off, every access is.
 */
#include "model.h"

#include <linux/notifier.h>
#include <linux/uaccess.h>

#include <asm/extable.h>
#include <asm/trapnr.h>

#define CALL_SIZE	5
#define RDPMC_OPCODE	0x330f

/*
 * Define the function that hook.h calls in place of an instruction. The stub
 * saves the registers in a pt_regs, with ip set to the call's address, and passes
 * that to the body that follows the macro. The stub then restores the registers
 * and returns to whatever ip the body has left in the pt_regs.
 */
#define DEFINE_INSTRUCTION(name)						\
	void pmu_model_do_##name(struct pt_regs *regs);				\
	asm(".pushsection .text, \"ax\"\n"					\
	    ".globl pmu_model_" #name "\n"					\
	    ".type pmu_model_" #name ", @function\n"				\
	    "pmu_model_" #name ":\n"						\
	    "	pushq $" __stringify(__KERNEL_DS) "\n"				\
	    "	pushq $0\n"							\
	    "	pushq $0\n"							\
	    "	pushq $" __stringify(__KERNEL_CS) "\n"				\
	    "	pushq 32(%rsp)\n"						\
	    "	subq $" __stringify(CALL_SIZE) ", (%rsp)\n"			\
	    "	pushq $-1\n"							\
	    "	.irp reg, di, si, dx, cx, ax, 8, 9, 10, 11, bx, bp, 12, 13, 14, 15\n" \
	    "	pushq %r\\reg\n"						\
	    "	.endr\n"							\
	    "	movq %rsp, %rdi\n"						\
	    "	call pmu_model_do_" #name "\n"					\
	    "	movq 16*8(%rsp), %rax\n"					\
	    "	movq %rax, 21*8(%rsp)\n"					\
	    "	.irp reg, 15, 14, 13, 12, bp, bx, 11, 10, 9, 8, ax, cx, dx, si, di\n" \
	    "	popq %r\\reg\n"							\
	    "	.endr\n"							\
	    "	addq $6*8, %rsp\n"						\
	    ASM_RET								\
	    ".size pmu_model_" #name ", . - pmu_model_" #name "\n"		\
	    ".popsection\n");							\
	__visible void pmu_model_do_##name(struct pt_regs *regs)

/*
 * Run the real instruction, and return whether the CPU accepted it. The kernel's
 * wrappers are not used, because they would fire their tracepoints a second time.
 */
#define pass_to_cpu(instruction, regs) ({					\
	bool __accepted = false;						\
										\
	asm volatile("1:	" instruction "\n"				\
		     "	movb $1, %[accepted]\n"					\
		     "2:\n"							\
		     _ASM_EXTABLE(1b, 2b)					\
		     : [accepted] "+q" (__accepted), "+a" ((regs)->ax), "+d" ((regs)->dx) \
		     : "c" ((regs)->cx)						\
		     : "memory");						\
	__accepted;								\
})

/* A refused access is handled as a general protection fault. */
static void finish(struct pt_regs *regs, bool accepted)
{
	/* The kernel's report of the fault traces the caller's stack from here. */
	regs->sp = (unsigned long)(regs + 1) + sizeof(long);
	if (accepted)
		regs->ip += CALL_SIZE;
	else if (!fixup_exception(regs, X86_TRAP_GP, 0, 0))
		panic("pmu_model: general protection fault at %pS\n", (void *)regs->ip);
}

enum source { FROM_REGISTER, FROM_COUNTER };

/* Read the register or counter that cx names into dx:ax. */
static enum outcome read_into(struct pt_regs *regs, enum source source)
{
	enum outcome outcome;
	unsigned long flags;
	u64 value;

	if (!model_vendor)
		return ACCESS_NOT_MINE;

	local_irq_save(flags);
	if (source == FROM_COUNTER)
		outcome = model_vendor->read_counter(this_core(), regs->cx, &value);
	else
		outcome = model_vendor->read_register(this_core(), regs->cx, &value);
	local_irq_restore(flags);
	if (outcome == ACCESS_DONE) {
		regs->ax = lower_32_bits(value);
		regs->dx = upper_32_bits(value);
	}
	return outcome;
}

/* Write dx:ax to the register that cx names. */
static enum outcome write_from(struct pt_regs *regs)
{
	enum outcome outcome;
	unsigned long flags;

	if (!model_vendor)
		return ACCESS_NOT_MINE;

	local_irq_save(flags);
	outcome = model_vendor->write_register(this_core(), regs->cx,
					       regs->dx << 32 | (u32)regs->ax);
	model_interrupt(this_core(), NULL);
	local_irq_restore(flags);
	return outcome;
}

DEFINE_INSTRUCTION(rdmsr)
{
	enum outcome outcome = read_into(regs, FROM_REGISTER);

	finish(regs, outcome == ACCESS_NOT_MINE ? pass_to_cpu("rdmsr", regs) :
						  outcome == ACCESS_DONE);
}

DEFINE_INSTRUCTION(wrmsr)
{
	enum outcome outcome = write_from(regs);

	finish(regs, outcome == ACCESS_NOT_MINE ? pass_to_cpu("wrmsr", regs) :
						  outcome == ACCESS_DONE);
}

DEFINE_INSTRUCTION(rdpmc)
{
	enum outcome outcome = read_into(regs, FROM_COUNTER);

	finish(regs, outcome == ACCESS_NOT_MINE ? pass_to_cpu("rdpmc", regs) :
						  outcome == ACCESS_DONE);
}

DEFINE_INSTRUCTION(cpuid)
{
	u32 out[4];

	if (model_vendor && model_vendor->identify(regs->ax, regs->cx, out)) {
		regs->ax = out[0];
		regs->bx = out[1];
		regs->cx = out[2];
		regs->dx = out[3];
	} else {
		asm volatile("cpuid"
			     : "+a" (regs->ax), "=b" (regs->bx), "+c" (regs->cx), "=d" (regs->dx)
			     : : "memory");
	}
	finish(regs, true);
}

/* Emulate a user-mode rdpmc. If CR4 allows the instruction, QEMU raises an invalid opcode fault. */
int model_invalid_opcode(struct pt_regs *regs)
{
	u16 opcode;

	if (copy_from_user_nofault(&opcode, (void __user *)regs->ip, sizeof(opcode)) ||
	    opcode != RDPMC_OPCODE || read_into(regs, FROM_COUNTER) != ACCESS_DONE)
		return NOTIFY_DONE;
	regs->ip += sizeof(opcode);
	return NOTIFY_STOP;
}
