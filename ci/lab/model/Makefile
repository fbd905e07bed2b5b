# SPDX-License-Identifier: GPL-2.0
# The combined object's name is the prefix of the model's boot parameters.
obj-y += pmu_model.o
pmu_model-y := counters.o instructions.o interrupt.o lbr.o pebs.o pt.o
pmu_model-y += registers.o startup.o stepping.o
