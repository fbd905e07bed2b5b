/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A model of x86 PMU hardware, for a test kernel under QEMU's software
 * emulation. The kernel's own driver accesses the model through rdmsr, wrmsr,
 * rdpmc and cpuid, and the model interrupts the driver with an NMI. Each vendor's
 * registers and records are in that vendor's folder.
 *
 * The model never looks at a perf event and shares no record layout or register
 * number with the driver, so a mistake in one is not mirrored in the other.
 *
 * All state is per CPU and is only touched with interrupts off.
 */
#ifndef PMU_MODEL_H
#define PMU_MODEL_H

#define pr_fmt(fmt) "pmu_model: " fmt

#include <linux/bitops.h>
#include <linux/hrtimer.h>
#include <linux/kernel.h>
#include <linux/percpu.h>
#include <linux/prandom.h>
#include <linux/sched.h>
#include <linux/smp.h>

#include <asm/msr.h>
#include <asm/ptrace.h>
#include <asm/tsc.h>

/* Counters are numbered by their bit in the global registers. */
#define NR_SLOTS	40
#define COUNTER_BITS	48
#define COUNTER_MAX	GENMASK_ULL(COUNTER_BITS - 1, 0)

#define for_each_counter(i, mask) for_each_set_bit(i, &(mask), NR_SLOTS)

/* Both vendors have these bits in their event select registers. */
#define SELECT_USER		BIT_ULL(16)
#define SELECT_KERNEL		BIT_ULL(17)
#define SELECT_INTERRUPT	BIT_ULL(20)
#define SELECT_ENABLE		BIT_ULL(22)
#define SELECT_INVERT		BIT_ULL(23)

/* A rate is the number of events in this many TSC cycles. */
#define RATE_CYCLES		1024
#define RATE_INSTRUCTIONS	1280
#define RATE_ACCESSES		256
#define RATE_BRANCHES		224
#define RATE_MISPREDICTIONS	4
#define RATE_OTHER		16

/* An instruction has one or more kinds. A precise event overflows only on the kind it counts. */
#define KIND_ANY	BIT(0)
#define KIND_LOAD	BIT(1)
#define KIND_STORE	BIT(2)
#define KIND_BRANCH	BIT(3)
#define KIND_MEMORY	(KIND_LOAD | KIND_STORE)

/* The order is that of the type field of architectural LBR. */
enum branch { COND_JUMP, IND_JUMP, REL_JUMP, IND_CALL, REL_CALL, NEAR_RETURN, NO_BRANCH };

struct instruction {
	unsigned long ip, next_ip, addr;
	int kinds;
	enum branch branch;
	u8 width;			/* The bytes that a load or store accesses. */
	bool locked;
	bool compares;			/* A CPU can fuse it with a conditional jump. */
	unsigned long fusable_ip;	/* The instruction just before, if that one compares. */
};

/* What one counter counts, in terms that both vendors share. */
struct counting {
	u32 rate;
	int kinds;
	bool user, kernel;
	bool precise;			/* It overflows at an instruction, not at a tick. */
	bool catches_up;		/* After a late tick it overflows several times. */
};

/* A vendor's own state has this as a member. */
struct core {
	u64 value[NR_SLOTS];

	u64 counted_to;			/* Time up to this TSC value has been counted. */
	unsigned long due;		/* Counters that are waiting to overflow. */
	u64 missed[NR_SLOTS];		/* What the last tick could not add to a waiting counter. */
	int ticks_missed;
	struct hrtimer timer;
	bool timer_ready;
	struct rnd_state random;

	struct task_struct *stepping;	/* Only compared, never dereferenced. */
	struct instruction stepped;
	int steps_left, follow_left, skip, branches_wanted;

	bool pmi;			/* A PMI is pending until the state is consistent. */
	bool pmi_skids;			/* It arrives only once the CPU is in the kernel. */
	struct pt_regs *pmi_regs, nmi_regs;
	bool regs_swapped;
};

/* The storage of one register. Setting a bit outside @writable causes a fault. */
struct cell {
	u64 *at;
	u64 writable;
};

enum outcome { ACCESS_DONE, ACCESS_FAULT, ACCESS_NOT_MINE };

struct vendor {
	/* Give the boot CPU its chip's features. Return the chip's name, or NULL if it has no model. */
	const char *(*choose_chip)(void);
	struct core *(*core)(int cpu);

	enum outcome (*read_register)(struct core *c, u32 msr, u64 *value);
	enum outcome (*write_register)(struct core *c, u32 msr, u64 value);
	enum outcome (*read_counter)(struct core *c, u32 index, u64 *value);
	/* Return false for a CPUID leaf that the model leaves to QEMU. */
	bool (*identify)(u32 leaf, u32 subleaf, u32 out[4]);

	unsigned long (*running_counters)(struct core *c);
	struct counting (*counting)(struct core *c, int counter);
	/* The counters in @mask have wrapped to 0 at @insn. @regs is the state after it. */
	void (*overflow)(struct core *c, unsigned long mask, const struct instruction *insn,
			 struct pt_regs *regs);
	/* Raise the pending PMI, and return whether the local APIC turns it into an NMI. */
	bool (*raise_pmi)(struct core *c);
	/* A precise sample is of one of this many instructions after a tick. */
	int spread;

	/* Return the depth of the branch stack if it is recording user mode, and otherwise 0. */
	int (*branch_depth)(struct core *c);
	void (*log_branch)(struct core *c, const struct instruction *insn, unsigned long to);
};

extern const struct vendor model_intel, model_amd;

/* startup.c */
extern const struct vendor *model_vendor;	/* NULL unless the model is on. */

/* counters.c */
void model_advance(struct core *c, struct pt_regs *regs);
void model_arm_timer(struct core *c, bool postpone);
void model_change_counting(struct core *c, u64 *reg, u64 value);
void model_tick_counters(struct core *c, struct pt_regs *regs);
bool model_catch_up(struct core *c, unsigned long mask);
unsigned long model_due(struct core *c, int kinds, bool user);
void model_overflow(struct core *c, unsigned long mask, const struct instruction *insn,
		    struct pt_regs *regs);

/* interrupt.c */
bool model_is_nmi_entry(u32 entry);
void model_interrupt(struct core *c, struct pt_regs *regs);
int model_enclose_nmi_handlers(void);
void pmu_model_sample_took(u64 ns);

/* stepping.c */
void model_follow_branches(struct core *c);
int model_debug_trap(struct pt_regs *regs, unsigned long *dr6);
enum hrtimer_restart model_tick(struct hrtimer *timer);

/* decode.c */
bool model_decode(struct pt_regs *regs, struct instruction *out);

/* instructions.c */
int model_invalid_opcode(struct pt_regs *regs);

static inline struct core *this_core(void)
{
	return model_vendor->core(raw_smp_processor_id());
}

static inline bool is_counter(struct core *c, const u64 *reg)
{
	return reg >= c->value && reg < c->value + NR_SLOTS;
}

static inline u32 random_below(struct core *c, u32 limit)
{
	return prandom_u32_state(&c->random) % max(limit, 1U);
}

static inline bool one_in(struct core *c, u32 chances)
{
	return !random_below(c, chances);
}

#endif
