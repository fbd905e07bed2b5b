// SPDX-License-Identifier: GPL-2.0
/* The Intel CPUs that the model simulates, and how each describes itself in CPUID. */
#include "intel.h"

#include <asm/cpufeature.h>

enum {
	LEAF_PERFMON	= 0x0a,
	LEAF_TRACE	= 0x14,
	LEAF_CRYSTAL	= 0x15,
	LEAF_CORE_TYPE	= 0x1a,
	LEAF_ARCH_LBR	= 0x1c,
	LEAF_EXTENDED	= 0x23,
};

/* These are subleaves of LEAF_EXTENDED, whose subleaf 0 lists them. */
enum { SUBLEAF_COUNTERS = 1, SUBLEAF_PEBS_GROUPS = 4, SUBLEAF_PEBS_COUNTERS = 5 };

/* Model, name, version, general and fixed counters, PEBS format, LBR format and depth, flags. */
static const struct intel_chip chips[] = {
	{  63, "Haswell",	  3, 4, 0x07, 2, 4, 16 },
	{  79, "Broadwell",	  3, 4, 0x07, 2, 4, 16 },
	{  85, "Skylake",	  4, 4, 0x07, 3, 5, 32, HAS_PT },
	{ 106, "Ice Lake",	  5, 8, 0x0f, 4, 5, 32, HAS_PT | HAS_METRICS },
	{ 143, "Sapphire Rapids", 5, 8, 0x0f, 4, ARCH_LBR, 32,
	  HAS_PT | HAS_METRICS | HAS_TWO_LATENCIES },
	{ 173, "Granite Rapids",  5, 8, 0x0f, 5, ARCH_LBR, 32,
	  HAS_PT | HAS_METRICS | HAS_TWO_LATENCIES | HAS_RETIRE_LATENCY },
	{ 134, "Snow Ridge",	  5, 4, 0x07, 4, 7, 32, HAS_PT | HAS_PEBS_VIA_PT | IS_ATOM },
	{ 190, "Alder Lake-N",	  5, 6, 0x07, 4, ARCH_LBR, 32,
	  HAS_PT | HAS_PEBS_VIA_PT | HAS_TWO_LATENCIES | IS_ATOM },
	{ 151, "Alder Lake",	  5, 6, 0x07, 4, ARCH_LBR, 32,
	  HAS_PT | HAS_TWO_LATENCIES | IS_ATOM | IS_HYBRID },
	{ 221, "Clearwater Forest", 6, 8, 0x77, ARCH_PEBS, ARCH_LBR, 32,
	  HAS_PT | HAS_TWO_LATENCIES | HAS_RETIRE_LATENCY | IS_ATOM },
};

const struct intel_chip *intel_chip __ro_after_init;
static DEFINE_PER_CPU_ALIGNED(struct intel_core, intel_cores);

static const struct intel_chip *find_chip(const struct cpuinfo_x86 *cpu)
{
	if (cpu->x86_vendor != X86_VENDOR_INTEL || cpu->x86 != 6)
		return NULL;
	for (int i = 0; i < ARRAY_SIZE(chips); i++)
		if (chips[i].model == cpu->x86_model)
			return &chips[i];
	return NULL;
}

static const char *choose_chip(void)
{
	intel_chip = find_chip(&boot_cpu_data);
	if (!intel_chip)
		return NULL;

	setup_force_cpu_cap(X86_FEATURE_ARCH_PERFMON);
	setup_force_cpu_cap(X86_FEATURE_PDCM);
	setup_force_cpu_cap(X86_FEATURE_DS);
	setup_force_cpu_cap(X86_FEATURE_DTES64);
	setup_clear_cpu_cap(X86_FEATURE_BTS);
	if (!has_arch_pebs())
		setup_force_cpu_cap(X86_FEATURE_PEBS);
#ifdef X86_FEATURE_ARCH_PERFMON_EXT
	if (intel_chip->version >= 6)
		setup_force_cpu_cap(X86_FEATURE_ARCH_PERFMON_EXT);
#endif
	if (chip_has(HAS_PT))
		setup_force_cpu_cap(X86_FEATURE_INTEL_PT);
	if (chip_has(IS_HYBRID))
		setup_force_cpu_cap(X86_FEATURE_HYBRID_CPU);
	if (has_arch_lbr())
		setup_force_cpu_cap(X86_FEATURE_ARCH_LBR);
	return intel_chip->name;
}

static struct core *core_of(int cpu)
{
	return &per_cpu(intel_cores, cpu).core;
}

static bool identify(u32 leaf, u32 subleaf, u32 out[4])
{
	const struct intel_chip *chip = intel_chip;
	u32 general = BIT(chip->general) - 1;
	u32 ax = 0, bx = 0, cx = 0, dx = 0;

	if (leaf == LEAF_PERFMON) {
		/* All seven architectural events exist. */
		ax = chip->version | chip->general << 8 | COUNTER_BITS << 16 | 7 << 24;
		/* Only the fixed counters before the first gap are numbered here. */
		dx = ffz(chip->fixed) | COUNTER_BITS << 5;
		if (chip->version >= 5) {
			cx = chip->fixed;
			dx |= BIT(15);		/* AnyThread is deprecated. */
		}
	} else if (leaf == LEAF_TRACE && chip_has(HAS_PT) && !subleaf) {
		ax = 1;				/* There is one more subleaf. */
		bx = 0xf;			/* CR3 and IP filters, PSB periods and MTC. */
		cx = 0x7;			/* Output to ToPA or to a single range. */
		if (chip_has(IS_ATOM))
			cx |= BIT(31);		/* Addresses include the segment's base. */
	} else if (leaf == LEAF_TRACE && chip_has(HAS_PT)) {
		ax = 0x249 << 16 | 2;		/* Four MTC periods and two address ranges. */
		bx = 0x3f << 16 | 0x3fff;	/* PSB periods and cycle thresholds. */
	} else if (leaf == LEAF_CRYSTAL && chip_has(HAS_PT)) {
		ax = 1;
		bx = BIT(CTC_SHIFT);
	} else if (leaf == LEAF_CORE_TYPE && chip_has(IS_HYBRID)) {
		ax = is_big_core() ? 0x40000001 : 0x20000001;
	} else if (leaf == LEAF_ARCH_LBR && has_arch_lbr()) {
		ax = BIT(chip->lbr_depth / 8 - 1);
		bx = 0x7;			/* CPL and branch filters, and call-stack mode. */
		cx = 0x7;			/* Entries have a prediction, cycles and a type. */
	} else if (leaf == LEAF_EXTENDED && chip->version >= 6) {
		if (!subleaf) {
			ax = BIT(0) | BIT(SUBLEAF_COUNTERS) | BIT(SUBLEAF_PEBS_GROUPS) |
			     BIT(SUBLEAF_PEBS_COUNTERS);
		} else if (subleaf == SUBLEAF_COUNTERS) {
			ax = general;
			bx = chip->fixed;
		} else if (subleaf == SUBLEAF_PEBS_GROUPS) {
			bx = model_arch_pebs_groups() >> 32;
		} else if (subleaf == SUBLEAF_PEBS_COUNTERS) {
			ax = general;
			cx = chip->fixed;
			bx = 0x3;		/* These have precise distribution. */
			dx = 0x1;
		}
	} else {
		return false;
	}
	out[0] = ax;
	out[1] = bx;
	out[2] = cx;
	out[3] = dx;
	return true;
}

const struct vendor model_intel = {
	.choose_chip		= choose_chip,
	.core			= core_of,
	.read_register		= model_intel_read,
	.write_register		= model_intel_write,
	.read_counter		= model_intel_read_counter,
	.identify		= identify,
	.running_counters	= model_intel_running,
	.counting		= model_intel_counting,
	.overflow		= model_intel_overflow,
	.raise_pmi		= model_intel_raise_pmi,
	.spread			= 3,
	.branch_depth		= model_lbr_depth,
	.log_branch		= model_lbr_log,
};
