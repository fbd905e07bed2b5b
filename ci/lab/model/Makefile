# SPDX-License-Identifier: GPL-2.0
# The combined object's name is the prefix of the model's boot parameters.
obj-y += pmu_model.o
pmu_model-y := counters.o decode.o instructions.o interrupt.o startup.o stepping.o
pmu_model-y += $(addprefix amd/, apic.o chips.o counters.o ibs.o lbr.o memory.o registers.o)
pmu_model-y += $(addprefix intel/, arch_pebs.o chips.o counters.o lbr.o pebs.o pt.o registers.o)
