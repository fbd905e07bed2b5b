// SPDX-License-Identifier: GPL-2.0
/* The boot argument "pmu_model" switches the model on. QEMU's CPU model selects the chip. */
#include "model.h"

#include <linux/init.h>
#include <linux/kdebug.h>
#include <linux/version.h>

#include <asm/trapnr.h>

const struct vendor *model_vendor __ro_after_init;
static const char *chip_name __initdata;

static int __init choose_chip(char *unused)
{
	const struct vendor *vendor = boot_cpu_data.x86_vendor == X86_VENDOR_AMD ? &model_amd :
										   &model_intel;

	chip_name = vendor->choose_chip();
	if (chip_name)
		model_vendor = vendor;
	else
		pr_err("no model for this CPU\n");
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

/* The last driver to register its NMI handler is that of IBS, in a device initcall. */
static int __init start_model(void)
{
	static struct notifier_block traps = { .notifier_call = user_trap, .priority = INT_MAX };
	int cpu;

	if (!model_vendor)
		return 0;
	if (!tsc_khz) {
		pr_err("the TSC is not calibrated, so nothing will be counted\n");
		return -ENODEV;
	}

	for_each_possible_cpu(cpu)
		start_core(model_vendor->core(cpu), cpu);

	pr_info("%s; its numbers are made up\n", chip_name);
	return model_enclose_nmi_handlers() ?: register_die_notifier(&traps);
}
late_initcall(start_model);
