// SPDX-License-Identifier: GPL-2.0
/* Classifies a program's instructions as loads, stores and branches. */
#include "model.h"

#include <linux/uaccess.h>

#include <asm/insn.h>
#include <asm/insn-eval.h>

#define TWO_BYTE_OPCODE	0x100
#define LOCK_BYTE	0xf0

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

/* Return the size of the memory operand. Every SSE access is taken to be a whole register. */
static u8 access_width(struct insn *insn, int opcode)
{
	switch (opcode) {
	case 0x1b6: case 0x1be:
		return 1;
	case 0x1b7: case 0x1bf:
		return 2;
	case 0x63:
		return 4;
	case 0x110 ... 0x12f: case 0x150 ... 0x17f: case 0x1d6: case 0x1e7:
		return 16;
	case 0x140 ... 0x14f:
		return insn->opnd_bytes;
	}
	return opcode & 1 ? insn->opnd_bytes : 1;
}

static bool is_locked(struct insn *insn, int opcode)
{
	return opcode == 0x86 || opcode == 0x87 ||
	       memchr(insn->prefixes.bytes, LOCK_BYTE, sizeof(insn->prefixes.bytes));
}

/* Whether this is a cmp, test, sub or dec. */
static bool compares(int opcode, int ext)
{
	switch (opcode) {
	case 0x28 ... 0x2d: case 0x38 ... 0x3d: case 0x84: case 0x85: case 0xa8: case 0xa9:
		return true;
	case 0x80 ... 0x83:
		return ext == 5 || ext == 7;
	case 0xfe: case 0xff:
		return ext == 1;
	}
	return false;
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
bool model_decode(struct pt_regs *regs, struct instruction *out)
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

	out->compares = compares(opcode, ext);
	out->branch = branch_type(opcode, ext);
	if (out->branch != NO_BRANCH) {
		out->kinds |= KIND_BRANCH;
	} else if (access_kinds(&insn, opcode, ext)) {
		out->addr = (unsigned long __force)insn_get_addr_ref(&insn, regs);
		if (out->addr != -1UL)
			out->kinds |= access_kinds(&insn, opcode, ext);
		out->width = access_width(&insn, opcode);
		out->locked = is_locked(&insn, opcode);
	}
	return true;
}
