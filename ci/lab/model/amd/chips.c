// SPDX-License-Identifier: GPL-2.0
/* The AMD CPUs that the model simulates, and how each describes itself in CPUID. */
#include "amd.h"

#include <asm/cpufeature.h>

#define LEAF_IBS	0x8000001b
#define LEAF_PERFMON	0x80000022

/* Family, model, name, the capabilities of IBS, flags. Only some Zen 4 chips can freeze the LBR. */
static const struct amd_chip chips[] = {
	{ 0x17, 0x31, "Zen 2", IBS_BASIC, KEEPS_FETCH_COUNT },
	{ 0x19, 0x11, "Zen 4", IBS_BASIC | IBS_ZEN4,
	  HAS_GLOBAL_CONTROL | HAS_LBR | LOGS_FALSE_BRANCHES },
	{ 0x1a, 0x02, "Zen 5", IBS_BASIC | IBS_ZEN4 | IBS_LATENCY_FILTER | IBS_PAGE_SIZE_FIELD,
	  HAS_GLOBAL_CONTROL | HAS_LBR | HAS_LBR_FREEZE },
};

const struct amd_chip *amd_chip __ro_after_init;
static DEFINE_PER_CPU_ALIGNED(struct amd_core, amd_cores);

static const char *choose_chip(void)
{
	for (int i = 0; i < ARRAY_SIZE(chips); i++)
		if (chips[i].family == boot_cpu_data.x86 && chips[i].model == boot_cpu_data.x86_model)
			amd_chip = &chips[i];
	if (!amd_chip)
		return NULL;

	setup_force_cpu_cap(X86_FEATURE_PERFCTR_CORE);
	setup_force_cpu_cap(X86_FEATURE_IBS);
	if (chip_has(HAS_GLOBAL_CONTROL))
		setup_force_cpu_cap(X86_FEATURE_PERFMON_V2);
	if (chip_has(HAS_LBR))
		setup_force_cpu_cap(X86_FEATURE_AMD_LBR_V2);
#ifdef X86_FEATURE_AMD_LBR_PMC_FREEZE
	if (chip_has(HAS_LBR_FREEZE))
		setup_force_cpu_cap(X86_FEATURE_AMD_LBR_PMC_FREEZE);
#endif
	return amd_chip->name;
}

static struct core *core_of(int cpu)
{
	return &per_cpu(amd_cores, cpu).core;
}

static bool identify(u32 leaf, u32 subleaf, u32 out[4])
{
	memset(out, 0, 4 * sizeof(*out));
	if (leaf == LEAF_IBS) {
		out[0] = amd_chip->ibs;
	} else if (leaf == LEAF_PERFMON && chip_has(HAS_GLOBAL_CONTROL)) {
		out[0] = 1 | chip_has(HAS_LBR) << 1 | chip_has(HAS_LBR_FREEZE) << 2;
		out[1] = NR_GENERAL | chip_has(HAS_LBR) * LBR_DEPTH << 4;
	} else {
		return false;
	}
	return true;
}

const struct vendor model_amd = {
	.choose_chip		= choose_chip,
	.core			= core_of,
	.read_register		= model_amd_read,
	.write_register		= model_amd_write,
	.read_counter		= model_amd_read_counter,
	.identify		= identify,
	.running_counters	= model_amd_running,
	.counting		= model_amd_counting,
	.overflow		= model_amd_overflow,
	.raise_pmi		= model_amd_raise_pmi,
	/* IBS tags any kind of instruction, so it must reach every one of a short loop. */
	.spread			= 12,
	.branch_depth		= model_lbr_v2_depth,
	.log_branch		= model_lbr_v2_log,
};
