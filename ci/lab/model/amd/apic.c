// SPDX-License-Identifier: GPL-2.0
/* Counters interrupt through the local APIC's usual entry, and IBS through an extended one. */
#include "amd.h"

#include <asm/apic.h>

/* hook.h puts this in place of the kernel's function, which writes an entry in the real APIC. */
int pmu_model_setup_eilvt(u8 offset, u8 vector, u8 type, u8 masked)
{
	if (model_vendor != &model_amd)
		return setup_APIC_eilvt(offset, vector, type, masked);
	if (offset >= NR_EXTENDED_LVT)
		return -EINVAL;
	as_amd(this_core())->extended_lvt[offset] = (masked ? APIC_LVT_MASKED : 0) | type << 8 | vector;
	return 0;
}

/* AMD's local APIC leaves an entry unmasked after it has delivered an interrupt. */
bool model_amd_raise_pmi(struct core *core)
{
	struct amd_core *c = as_amd(core);
	bool nmi = (c->counter_pmi && model_is_nmi_entry(apic_read(APIC_LVTPC))) ||
		   (c->ibs_pmi && model_is_nmi_entry(c->extended_lvt[IBS_LVT]));

	if (c->counter_pmi)
		model_lbr_v2_freeze(c);
	c->counter_pmi = c->ibs_pmi = false;
	return nmi;
}
