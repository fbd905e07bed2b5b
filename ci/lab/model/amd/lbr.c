// SPDX-License-Identifier: GPL-2.0
/*
 * The last branch records (LBR v2) hold the user branches that stepping.c sees.
 * They also hold what a real CPU adds and the driver must mend or drop: fused
 * branches, returns from interrupts, and the false entries of an erratum.
 */
#include "amd.h"

#define REG_DEBUGCTL		0x1d9
#define REG_LBR_SELECT		0xc000010e
#define REG_DEBUG_CONFIG	0xc000010f
#define REG_LBR_PAIRS		0xc0010300

#define DEBUGCTL_BASIC		GENMASK_ULL(5, 0)
#define DEBUGCTL_FREEZE_LBR	BIT_ULL(11)
#define DEBUG_LBR_ENABLE	BIT_ULL(6)

/* A filter bit suppresses branches. The first two go by the mode in which a branch ends. */
#define SUPPRESS_USER		BIT_ULL(1)
#define SUPPRESS_FAR		BIT_ULL(8)
#define SELECT_BITS		GENMASK_ULL(8, 0)

#define FROM_ADDRESS		GENMASK_ULL(62, 0)
#define FROM_MISPREDICTED	BIT_ULL(63)
#define TO_ADDRESS		GENMASK_ULL(60, 0)
#define TO_FALSE		BIT_ULL(61)
#define TO_SPECULATIVE		BIT_ULL(62)
#define TO_VALID		BIT_ULL(63)

/* This is the kernel's iret instruction. */
extern const char native_irq_return_iret[];

int model_lbr_v2_depth(struct core *core)
{
	struct amd_core *c = as_amd(core);
	bool records = c->lbr.config & DEBUG_LBR_ENABLE && !(c->lbr.select & SUPPRESS_USER) &&
		       !(c->status & STATUS_LBR_FROZEN);

	return records ? LBR_DEPTH : 0;
}

static void push(struct amd_core *c, u64 from, u64 from_flags, u64 to, u64 to_flags)
{
	struct branch_records *lbr = &c->lbr;

	memmove(lbr->entry[1], lbr->entry[0], sizeof(lbr->entry) - sizeof(lbr->entry[0]));
	lbr->entry[0][0] = (from & FROM_ADDRESS) | from_flags;
	lbr->entry[0][1] = (to & TO_ADDRESS) | to_flags;
	c->core.branches_wanted--;
}

void model_lbr_v2_log(struct core *core, const struct instruction *insn, unsigned long to)
{
	static const u8 suppress_bit[] = {
		[COND_JUMP] = 2, [REL_CALL] = 3, [IND_CALL] = 4, [NEAR_RETURN] = 5,
		[IND_JUMP] = 6, [REL_JUMP] = 7,
	};
	struct amd_core *c = as_amd(core);
	u64 from = insn->ip;

	if (!model_lbr_v2_depth(core) || c->lbr.select & BIT(suppress_bit[insn->branch]))
		return;

	/* A fused pair is recorded under the address of its first instruction. */
	if (insn->branch == COND_JUMP && insn->fusable_ip && one_in(core, 2))
		from = insn->fusable_ip;
	push(c, from, one_in(core, 64) ? FROM_MISPREDICTED : 0,
	     to, TO_VALID | (one_in(core, 16) ? TO_SPECULATIVE : 0));

	if (!(c->lbr.select & SUPPRESS_FAR) && one_in(core, 256))
		push(c, (unsigned long)native_irq_return_iret, 0, to, TO_VALID);
	if (chip_has(LOGS_FALSE_BRANCHES) && one_in(core, 256))
		push(c, from, 0, from + 1, TO_VALID | TO_SPECULATIVE | TO_FALSE);
}

void model_lbr_v2_freeze(struct amd_core *c)
{
	if (c->lbr.debugctl & DEBUGCTL_FREEZE_LBR)
		c->status |= STATUS_LBR_FROZEN;
}

struct cell model_lbr_v2_register(struct branch_records *lbr, u32 msr)
{
	u64 freeze = chip_has(HAS_LBR_FREEZE) ? DEBUGCTL_FREEZE_LBR : 0;
	u32 offset = msr - REG_LBR_PAIRS;

	if (!chip_has(HAS_LBR))
		return (struct cell){};
	if (msr == REG_DEBUGCTL)
		return (struct cell){ &lbr->debugctl, DEBUGCTL_BASIC | freeze };
	if (msr == REG_LBR_SELECT)
		return (struct cell){ &lbr->select, SELECT_BITS };
	if (msr == REG_DEBUG_CONFIG)
		return (struct cell){ &lbr->config, DEBUG_LBR_ENABLE };
	if (offset < 2 * LBR_DEPTH)
		return (struct cell){ &lbr->entry[offset / 2][offset % 2], ~0ULL };
	return (struct cell){};
}
