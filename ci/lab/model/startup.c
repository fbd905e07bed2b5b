// SPDX-License-Identifier: GPL-2.0
/* The boot argument "pmu_model" switches the model on. QEMU's CPU model selects the chip. */
#include "model.h"

#include <linux/init.h>
#include <linux/kdebug.h>
#include <linux/version.h>

#include <asm/cpufeature.h>
#include <asm/trapnr.h>

/* Model, name, version, general and fixed counters, PEBS format, LBR format and depth, flags. */
static const struct chip chips[] = {
	{  63, "Haswell",	  3, 4, 3, 2, 4, 16 },
	{  79, "Broadwell",	  3, 4, 3, 2, 4, 16 },
	{  85, "Skylake",	  4, 4, 3, 3, 5, 32, HAS_PT },
	{ 106, "Ice Lake",	  5, 8, 4, 4, 5, 32, HAS_PT | HAS_METRICS },
	{ 143, "Sapphire Rapids", 5, 8, 4, 4, ARCH_LBR, 32,
	  HAS_PT | HAS_METRICS | HAS_TWO_LATENCIES },
	{ 173, "Granite Rapids",  5, 8, 4, 5, ARCH_LBR, 32,
	  HAS_PT | HAS_METRICS | HAS_TWO_LATENCIES | HAS_RETIRE_LATENCY },
	{ 134, "Snow Ridge",	  5, 4, 3, 4, 7, 32, HAS_PT | HAS_PEBS_VIA_PT | IS_ATOM },
	{ 190, "Alder Lake-N",	  5, 6, 3, 4, ARCH_LBR, 32,
	  HAS_PT | HAS_PEBS_VIA_PT | HAS_TWO_LATENCIES | IS_ATOM },
	{ 151, "Alder Lake",	  5, 6, 3, 4, ARCH_LBR, 32,
	  HAS_PT | HAS_TWO_LATENCIES | IS_ATOM | IS_HYBRID },
};

const struct chip *model_chip __ro_after_init;
DEFINE_PER_CPU_ALIGNED(struct core, model_cores);

static const struct chip *__init find_chip(const struct cpuinfo_x86 *cpu)
{
	if (cpu->x86_vendor != X86_VENDOR_INTEL || cpu->x86 != 6)
		return NULL;
	for (int i = 0; i < ARRAY_SIZE(chips); i++)
		if (chips[i].model == cpu->x86_model)
			return &chips[i];
	return NULL;
}

static int __init choose_chip(char *unused)
{
	model_chip = find_chip(&boot_cpu_data);
	if (!model_chip) {
		pr_err("no model for this CPU\n");
		return 0;
	}

	setup_force_cpu_cap(X86_FEATURE_ARCH_PERFMON);
	setup_force_cpu_cap(X86_FEATURE_PDCM);
	setup_force_cpu_cap(X86_FEATURE_DS);
	setup_force_cpu_cap(X86_FEATURE_DTES64);
	setup_force_cpu_cap(X86_FEATURE_PEBS);
	setup_clear_cpu_cap(X86_FEATURE_BTS);
	if (chip_has(HAS_PT))
		setup_force_cpu_cap(X86_FEATURE_INTEL_PT);
	if (chip_has(IS_HYBRID))
		setup_force_cpu_cap(X86_FEATURE_HYBRID_CPU);
	if (has_arch_lbr())
		setup_force_cpu_cap(X86_FEATURE_ARCH_LBR);
	return 0;
}
early_param("pmu_model", choose_chip);

static int user_trap(struct notifier_block *block, unsigned long reason, void *data)
{
	struct die_args *args = data;

	if (!args->regs || !user_mode(args->regs))
		return NOTIFY_DONE;
	if (reason == DIE_DEBUG)
		return model_debug_trap(args->regs, (unsigned long *)args->err);
	if (reason == DIE_TRAP && args->trapnr == X86_TRAP_UD)
		return model_invalid_opcode(args->regs);
	return NOTIFY_DONE;
}

static void __init start_core(struct core *c, int cpu)
{
	prandom_seed_state(&c->random, cpu + 1);
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 13, 0)
	hrtimer_setup(&c->timer, model_tick, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED_HARD);
#else
	hrtimer_init(&c->timer, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED_HARD);
	c->timer.function = model_tick;
#endif
	c->timer_ready = true;
}

/* The driver starts in an early initcall, so it has its NMI handler by now. */
static int __init start_model(void)
{
	static struct notifier_block traps = { .notifier_call = user_trap, .priority = INT_MAX };
	int cpu;

	if (!model_chip)
		return 0;
	if (!tsc_khz) {
		pr_err("the TSC is not calibrated, so nothing will be counted\n");
		return -ENODEV;
	}

	for_each_possible_cpu(cpu)
		start_core(per_cpu_ptr(&model_cores, cpu), cpu);

	pr_info("%s; its numbers are made up\n", model_chip->name);
	return model_enclose_nmi_handlers() ?: register_die_notifier(&traps);
}
core_initcall(start_model);
