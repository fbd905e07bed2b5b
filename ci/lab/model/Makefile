# SPDX-License-Identifier: GPL-2.0
# The name of the whole is the prefix of its knobs.
obj-y += pmu_model.o
pmu_model-y := counters.o instructions.o interrupt.o lbr.o pebs.o pt.o
pmu_model-y += registers.o startup.o stepping.o
