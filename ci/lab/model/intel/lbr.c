// SPDX-License-Identifier: GPL-2.0
/* The last branch records (LBR) hold the user branches that stepping.c sees. */
#include "intel.h"

#define DEBUGCTL_LBR		BIT_ULL(0)
#define DEBUGCTL_FREEZE_LBR	BIT_ULL(11)

#define LEGACY_SUPPRESS_USER	BIT_ULL(1)
#define LEGACY_CALL_STACK	BIT_ULL(9)

#define CONTROL_ENABLE		BIT_ULL(0)
#define CONTROL_USER		BIT_ULL(2)
#define CONTROL_CALL_STACK	BIT_ULL(3)

#define INFO_ONE_CYCLE		1
#define INFO_TYPE_SHIFT		56
#define INFO_CYCLES_VALID	BIT_ULL(60)

enum {
	REG_LBR_SELECT		= 0x1c8,
	REG_LBR_TOS		= 0x1c9,
	REG_DEBUGCTL		= 0x1d9,
	REG_LBR_FROM		= 0x680,
	REG_LBR_TO		= 0x6c0,
	REG_LBR_INFO		= 0xdc0,
	REG_ARCH_LBR_INFO	= 0x1200,
	REG_ARCH_LBR_CONTROL	= 0x14ce,
	REG_ARCH_LBR_FROM	= 0x1500,
	REG_ARCH_LBR_TO		= 0x1600,
};

static bool records_user(struct intel_core *c)
{
	if (c->status & STATUS_LBR_FROZEN)
		return false;
	if (has_arch_lbr())
		return c->lbr.ctl & CONTROL_ENABLE && c->lbr.ctl & CONTROL_USER;
	return c->lbr.debugctl & DEBUGCTL_LBR && !(c->lbr.select & LEGACY_SUPPRESS_USER);
}

int model_lbr_depth(struct core *core)
{
	return records_user(as_intel(core)) ? intel_chip->lbr_depth : 0;
}

/* Return the slot of the entry that is @age branches old. */
int model_lbr_slot(struct branch_stack *lbr, int age)
{
	return (lbr->tos - age) & (intel_chip->lbr_depth - 1);
}

/* An architectural filter bit enables a type of branch, and a legacy one suppresses it. */
static bool passes_filter(struct branch_stack *lbr, enum branch branch)
{
	static const struct { u8 enable, suppress; } bits[] = {
		[COND_JUMP]	= { 16, 2 },
		[IND_JUMP]	= { 18, 6 },
		[REL_JUMP]	= { 17, 7 },
		[IND_CALL]	= { 20, 4 },
		[REL_CALL]	= { 19, 3 },
		[NEAR_RETURN]	= { 21, 5 },
	};

	if (has_arch_lbr())
		return lbr->ctl & BIT(bits[branch].enable);
	return !(lbr->select & BIT(bits[branch].suppress));
}

static bool is_call_stack(struct branch_stack *lbr)
{
	return has_arch_lbr() ? lbr->ctl & CONTROL_CALL_STACK : lbr->select & LEGACY_CALL_STACK;
}

static void clear_slot(struct branch_stack *lbr, int slot)
{
	lbr->from[slot] = 0;
	lbr->to[slot] = 0;
	lbr->info[slot] = 0;
}

void model_lbr_log(struct core *core, const struct instruction *insn, unsigned long to)
{
	struct intel_core *c = as_intel(core);
	struct branch_stack *lbr = &c->lbr;

	if (!records_user(c) || !passes_filter(lbr, insn->branch))
		return;

	/* In call-stack mode a return removes its call. */
	if (insn->branch == NEAR_RETURN && is_call_stack(lbr)) {
		clear_slot(lbr, lbr->tos);
		lbr->tos = model_lbr_slot(lbr, 1);
		return;
	}
	lbr->tos = model_lbr_slot(lbr, -1);
	lbr->from[lbr->tos] = insn->ip;
	lbr->to[lbr->tos] = to;
	lbr->info[lbr->tos] = INFO_ONE_CYCLE;
	if (has_arch_lbr())
		lbr->info[lbr->tos] |= INFO_CYCLES_VALID | (u64)insn->branch << INFO_TYPE_SHIFT;
	core->branches_wanted--;
}

/* From version 4 on, a PMI freezes the stack with a status bit and leaves it enabled. */
void model_lbr_freeze(struct intel_core *c)
{
	if (!(c->lbr.debugctl & DEBUGCTL_FREEZE_LBR))
		return;
	if (intel_chip->version >= 4)
		c->status |= STATUS_LBR_FROZEN;
	else
		c->lbr.debugctl &= ~DEBUGCTL_LBR;
}

void model_lbr_clear(struct branch_stack *lbr)
{
	for (int slot = 0; slot < MAX_LBR; slot++)
		clear_slot(lbr, slot);
}

struct cell model_lbr_register(struct branch_stack *lbr, u32 msr)
{
	int n = msr & (MAX_LBR - 1), slot;
	bool arch = has_arch_lbr();

	if (msr == REG_DEBUGCTL)
		return (struct cell){ &lbr->debugctl, arch ? 0xffc7 : 0xffc3 };
	if (msr == REG_ARCH_LBR_CONTROL && arch)
		return (struct cell){ &lbr->ctl, 0x7f000f };
	if (msr == REG_LBR_SELECT && !arch)
		return (struct cell){ &lbr->select, 0x3ff };
	if (msr == REG_LBR_TOS && !arch)
		return (struct cell){ &lbr->tos, intel_chip->lbr_depth - 1 };
	if (n >= intel_chip->lbr_depth)
		return (struct cell){};

	/* Architectural entries are numbered by age, the others by slot. */
	slot = arch ? model_lbr_slot(lbr, n) : n;
	if (msr - n == (arch ? REG_ARCH_LBR_FROM : REG_LBR_FROM))
		return (struct cell){ &lbr->from[slot], ~0ULL };
	if (msr - n == (arch ? REG_ARCH_LBR_TO : REG_LBR_TO))
		return (struct cell){ &lbr->to[slot], ~0ULL };
	if (msr - n == (arch ? REG_ARCH_LBR_INFO : REG_LBR_INFO))
		return (struct cell){ &lbr->info[slot], ~0ULL };
	return (struct cell){};
}
