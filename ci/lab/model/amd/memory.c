// SPDX-License-Identifier: GPL-2.0
/* Describes an access for IBS. The page tables are real, and the caches and TLBs are made up. */
#include "amd.h"

#include <linux/mm.h>

static void translate(unsigned long addr, struct access *access)
{
	unsigned int level;
	pte_t *pte;

	/* A CPU's page tables also map the kernel, and cannot be freed while interrupts are off. */
	pte = lookup_address_in_pgd(pgd_offset(current->active_mm, addr), addr, &level);
	if (!pte || !(pte_flags(*pte) & _PAGE_PRESENT))
		return;
	access->physical = (pte_val(*pte) & PTE_PFN_MASK & page_level_mask(level)) |
			   (addr & ~page_level_mask(level));
	access->page_level = level - PG_LEVEL_4K;
}

/* Half of all accesses hit in L1, and the rest are spread evenly over the other levels. */
static enum level invent_level(struct core *core, bool misses_l3)
{
	enum level nearest = misses_l3 ? IN_NEAR_CACHE : IN_L2;
	enum level end = ibs_has(IBS_ZEN4) ? NR_LEVELS : IN_EXTENSION_MEMORY;

	if (!misses_l3 && one_in(core, 2))
		return IN_L1;
	return nearest + random_below(core, end - nearest);
}

/* The last two arguments are the filters that the access is known to have passed. */
struct access model_invent_access(struct core *core, unsigned long addr, bool misses_l3,
				  u16 latency_above)
{
	static const u16 latencies[NR_LEVELS] = { 0, 8, 20, 40, 100, 200, 300, 400, 600 };
	struct access access = { .level = invent_level(core, misses_l3 || latency_above) };
	u16 least = latency_above ? latency_above + 1 : latencies[access.level];

	translate(addr, &access);
	access.latency = least + random_below(core, least);
	access.l1_tlb_miss = one_in(core, 3);
	access.l2_tlb_miss = access.l1_tlb_miss && one_in(core, 2);
	if (access.l1_tlb_miss)
		access.refill_latency = 7 + access.l2_tlb_miss * random_below(core, 200);
	return access;
}
