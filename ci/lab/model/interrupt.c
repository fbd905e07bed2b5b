// SPDX-License-Identifier: GPL-2.0
/* The performance-monitoring interrupt (PMI) is an NMI that a CPU sends to itself. */
#include "model.h"

#include <linux/moduleparam.h>
#include <linux/perf_event.h>

#include <asm/apic.h>
#include <asm/nmi.h>

/* The longest PMI duration that is reported to the kernel. 0 reports the real duration. */
static unsigned int pmi_ns = 2000;
module_param(pmi_ns, uint, 0644);

/* Whether an entry of the local APIC's vector table lets an NMI through. */
bool model_is_nmi_entry(u32 entry)
{
	return (entry & (APIC_LVT_MASKED | APIC_MODE_MASK)) == APIC_DM_NMI;
}

/*
 * Raise a pending PMI. The NMI interrupts this function, so its handlers are
 * given @regs in place of the real interrupted registers, unless the PMI skids.
 */
void model_interrupt(struct core *c, struct pt_regs *regs)
{
	if (!c->pmi)
		return;
	c->pmi = false;
	if (!model_vendor->raise_pmi(c))
		return;

	WRITE_ONCE(c->pmi_regs, regs);
	apic->send_IPI(smp_processor_id(), NMI_VECTOR);
	while (regs && READ_ONCE(c->pmi_regs))
		barrier();
}

static int show_pmi_regs(unsigned int type, struct pt_regs *regs)
{
	struct core *c = this_core();

	if (c->pmi_regs) {
		c->nmi_regs = *regs;
		if (!c->pmi_skids)
			*regs = *c->pmi_regs;
		c->pmi_skids = false;
		c->regs_swapped = true;
	}
	return NMI_DONE;
}

static int restore_nmi_regs(unsigned int type, struct pt_regs *regs)
{
	struct core *c = this_core();

	if (c->regs_swapped) {
		*regs = c->nmi_regs;
		c->regs_swapped = false;
		WRITE_ONCE(c->pmi_regs, NULL);
	}
	return NMI_DONE;
}

/* The driver's handlers must be registered already, so that they run between these two. */
int __init model_enclose_nmi_handlers(void)
{
	return register_nmi_handler(NMI_LOCAL, show_pmi_regs, NMI_FLAG_FIRST, "pmu_model") ?:
	       register_nmi_handler(NMI_LOCAL, restore_nmi_regs, 0, "pmu_model");
}

/*
 * The kernel lowers perf_event_max_sample_rate if PMIs take long, and never
 * raises it again. Under emulation the rate would soon fall to one sample per tick.
 */
void pmu_model_sample_took(u64 ns)
{
	perf_sample_event_took(model_vendor && pmi_ns ? min_t(u64, ns, pmi_ns) : ns);
}
