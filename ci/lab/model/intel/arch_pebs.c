// SPDX-License-Identifier: GPL-2.0
/*
 * Architectural PEBS writes records to a physical buffer. Each counter chooses its
 * own groups of fields, and a record can hold a snapshot of other counters.
 */
#include "intel.h"

#include <linux/bitfield.h>
#include <linux/io.h>
#include <linux/sizes.h>

/* A counter's configuration and a record's header use the same bits for these groups. */
#define GROUP_GENERAL		BIT_ULL(36)
#define GROUP_FIXED		BIT_ULL(37)
#define GROUP_LBR		GENMASK_ULL(41, 40)
#define GROUP_XMM		BIT_ULL(49)
#define GROUP_REGS		BIT_ULL(61)
#define GROUP_MEMORY		BIT_ULL(62)

#define SETUP_RELOAD_VALUE	GENMASK_ULL(31, 0)
#define SETUP_IN_SNAPSHOTS	BIT_ULL(35)
#define SETUP_ENABLE		BIT_ULL(63)

#define HEADER_LONG_MODE	BIT_ULL(30)
#define HEADER_CONTINUED	BIT_ULL(31)
#define HEADER_BASIC		BIT_ULL(63)
#define HEADER_WORDS		2

#define RETIRE_VALID		BIT_ULL(16)
#define XSTATE_SSE		BIT_ULL(1)

#define BASE_ORDER		GENMASK_ULL(3, 0)
#define BASE_ADDRESS		GENMASK_ULL(51, 12)

/* Offsets in the buffer count units of 16 bytes. */
#define UNIT			16
#define INDEX_OFFSET		GENMASK_ULL(26, 4)
#define INDEX_FULL		BIT_ULL(31)
#define INDEX_INTERRUPT		BIT_ULL(32)
#define INDEX_THRESHOLD		GENMASK_ULL(58, 36)

enum { REG_PEBS_BASE = 0x3f4, REG_PEBS_INDEX = 0x3f5 };

u64 model_arch_pebs_groups(void)
{
	return SETUP_IN_SNAPSHOTS | GROUP_GENERAL | GROUP_FIXED | GROUP_LBR | GROUP_XMM |
	       GROUP_REGS | GROUP_MEMORY;
}

static unsigned long counters_with(struct arch_pebs *pebs, u64 bit)
{
	unsigned long mask = present_counters();
	int i;

	for_each_counter(i, mask)
		if (!(pebs->config[i] & bit))
			mask &= ~BIT(i);
	return mask;
}

unsigned long model_arch_pebs_enabled(struct arch_pebs *pebs)
{
	return counters_with(pebs, SETUP_ENABLE);
}

/* The counter that caused the record appears as it was before its reload. */
static u64 *append_snapshot(struct intel_core *c, u64 groups, u64 *at)
{
	unsigned long mask = counters_with(&c->arch_pebs, SETUP_IN_SNAPSHOTS);
	int i;

	if (!(groups & GROUP_GENERAL))
		mask &= GENMASK_ULL(63, FIXED(0));
	if (!(groups & GROUP_FIXED))
		mask &= GENMASK_ULL(FIXED(0) - 1, 0);
	at = append(at, mask, 0);
	for_each_counter(i, mask)
		at = append(at, c->core.value[i]);
	return at;
}

/* Fill in the header of the fragment at @start, and return its padded end. */
static u64 *close_fragment(u64 *start, u64 *at, u64 format)
{
	if ((at - start) * sizeof(*at) % UNIT)
		at = append(at, 0);
	append(start, format | (at - start) * sizeof(*at), 0);
	return at;
}

/* The hardware may put a null record before a record, and may split one into fragments. */
static u64 *lay_out(struct intel_core *c, const struct record *r, u64 groups, u64 *start)
{
	u64 format = HEADER_LONG_MODE | HEADER_BASIC, *at;

	if (one_in(&c->core, 16))
		start = close_fragment(start, start + HEADER_WORDS, 0);
	at = append(start + HEADER_WORDS, r->ip, r->counters, r->tsc,
		    r->retire_latency | RETIRE_VALID, 0, 0);
	if (groups & GROUP_MEMORY)
		at = append(at, r->memory[MEMORY_ADDRESS], 0, 0, 0, 0, r->memory[MEMORY_SOURCE],
			    r->memory[MEMORY_LATENCY], r->memory[MEMORY_TRANSACTION]);
	if (groups & GROUP_REGS)
		at = append(model_append_regs(at, r->regs), 0, 0);
	format |= groups & (GROUP_MEMORY | GROUP_REGS);
	groups &= ~(GROUP_MEMORY | GROUP_REGS);

	if (groups && one_in(&c->core, 4)) {
		start = close_fragment(start, at, format | HEADER_CONTINUED);
		at = start + HEADER_WORDS;
		format = HEADER_LONG_MODE;
	}
	if (groups & GROUP_XMM)
		at = model_append_words(append(at, XSTATE_SSE, 0), model_read_xmm(c), XMM_WORDS);
	if (groups & GROUP_LBR) {
		at = append(at, 0, c->lbr.ctl, intel_chip->lbr_depth, 0, 0, 0);
		at = model_append_branches(at, &c->lbr, intel_chip->lbr_depth - 1);
	}
	if (groups & (GROUP_GENERAL | GROUP_FIXED))
		at = append_snapshot(c, groups, at);
	return close_fragment(start, at, format | groups);
}

void model_arch_pebs_write(struct intel_core *c, const struct record *r)
{
	struct arch_pebs *pebs = &c->arch_pebs;
	int counter = __ffs(r->counters);
	u64 config = pebs->config[counter];
	u64 groups = config & model_arch_pebs_groups() & ~SETUP_IN_SNAPSHOTS;
	size_t size = (lay_out(c, r, groups, c->words) - c->words) * sizeof(u64);
	size_t offset = FIELD_GET(INDEX_OFFSET, pebs->index) * UNIT;

	if (WARN_ONCE(!pebs->base, "PEBS is enabled without a buffer\n"))
		return;

	/* Without room there is no record and no reload: the counter just overflows. */
	if (offset + size > SZ_4K << FIELD_GET(BASE_ORDER, pebs->base)) {
		pebs->index |= INDEX_FULL;
		c->status |= r->counters;
		return;
	}
	memcpy(phys_to_virt((pebs->base & BASE_ADDRESS) + offset), c->words, size);
	pebs->index += FIELD_PREP(INDEX_OFFSET, size / UNIT);

	/* A reload value is the low half of a negative number. */
	if (config & SETUP_RELOAD_VALUE)
		c->core.value[counter] = (config | ~SETUP_RELOAD_VALUE) & COUNTER_MAX;
	if (pebs->index & INDEX_INTERRUPT &&
	    FIELD_GET(INDEX_OFFSET, pebs->index) >= FIELD_GET(INDEX_THRESHOLD, pebs->index)) {
		c->status |= STATUS_ARCH_BUFFER;
		c->core.pmi = true;
	}
}

struct cell model_arch_pebs_config(struct arch_pebs *pebs, int counter)
{
	return (struct cell){ &pebs->config[counter],
			      SETUP_RELOAD_VALUE | SETUP_ENABLE | model_arch_pebs_groups() };
}

/* The driver leaves the reserved bits of the index uninitialised, so they are not checked. */
struct cell model_arch_pebs_register(struct arch_pebs *pebs, u32 msr)
{
	if (has_arch_pebs() && msr == REG_PEBS_BASE)
		return (struct cell){ &pebs->base, BASE_ADDRESS | BASE_ORDER };
	if (has_arch_pebs() && msr == REG_PEBS_INDEX)
		return (struct cell){ &pebs->index, ~0ULL };
	return (struct cell){};
}
