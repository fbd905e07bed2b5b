/* SPDX-License-Identifier: GPL-2.0 */
/*
 * add-model forces this header into each object that talks to the PMU.
 *
 * An assembler macro takes precedence over the instruction of the same name.
 * So each of these four becomes a call to instructions.c, whichever C wrapper
 * emitted it and whatever this kernel calls that wrapper.
 */
#ifndef CONFIG_X86_64
#error "The PMU model needs CONFIG_64BIT."
#endif
#ifdef CONFIG_PARAVIRT_XXL
#error "The PMU model cannot hook paravirtual MSR accesses. Switch CONFIG_XEN_PV off."
#endif

asm(".irp insn, rdmsr, wrmsr, rdpmc, cpuid\n"
    ".macro \\insn\n"
    "	call pmu_model_\\insn\n"
    ".endm\n"
    ".endr\n");

/* Emulated interrupts are slow, and the kernel must not lower its sample rate because of that. */
#define perf_sample_event_took pmu_model_sample_took

/* QEMU's local APIC lacks AMD's extended vector table, through which IBS interrupts. */
#define setup_APIC_eilvt pmu_model_setup_eilvt
