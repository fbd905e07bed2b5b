/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A model of Intel's PMU hardware, for a test kernel under QEMU's software
 * emulation. The kernel's own driver accesses the model through rdmsr, wrmsr,
 * rdpmc and cpuid, and the model interrupts the driver with an NMI.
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
#define MAX_GENERAL	8
#define MAX_FIXED	4
#define FIXED(n)	(32 + (n))
#define NR_SLOTS	FIXED(MAX_FIXED)
#define COUNTER_BITS	48
#define COUNTER_MAX	GENMASK_ULL(COUNTER_BITS - 1, 0)

#define for_each_counter(i, mask) for_each_set_bit(i, &(mask), NR_SLOTS)

#define SELECT_USER		BIT_ULL(16)
#define SELECT_KERNEL		BIT_ULL(17)
#define SELECT_INTERRUPT	BIT_ULL(20)
#define SELECT_ENABLE		BIT_ULL(22)
#define SELECT_INVERT		BIT_ULL(23)
#define SELECT_ADAPTIVE		BIT_ULL(34)

#define STATUS_TOPA		BIT_ULL(55)
#define STATUS_LBR_FROZEN	BIT_ULL(58)
#define STATUS_BUFFER		BIT_ULL(62)

#define ARCH_LBR	0x3f	/* The lbr_format of a chip with architectural LBR. */
#define MAX_LBR		32

#define CTC_SHIFT	6	/* The crystal clock runs at a 64th of the TSC. */

#define HAS_PT			BIT(0)
#define HAS_PEBS_VIA_PT		BIT(1)
#define HAS_METRICS		BIT(2)
#define HAS_TWO_LATENCIES	BIT(3)
#define HAS_RETIRE_LATENCY	BIT(4)
#define IS_ATOM			BIT(5)
#define IS_HYBRID		BIT(6)

/* A hybrid chip is described by its small core. */
struct chip {
	u8 model;
	const char *name;
	u8 version, general, fixed, pebs_format, lbr_format, lbr_depth;
	unsigned int flags;
};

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
};

struct branch_stack {
	u64 debugctl, select, ctl, tos;
	u64 from[MAX_LBR], to[MAX_LBR], info[MAX_LBR];
};

struct trace_unit {
	u64 ctl, status, base, pointers, cr3, range[4];
};

/* An adaptive PEBS record has groups of these sizes. */
#define BASIC_WORDS	4
#define MEMORY_WORDS	4
#define REGS_WORDS	18
#define XMM_WORDS	32
#define LBR_WORDS	(3 * MAX_LBR)

struct core {
	u64 value[NR_SLOTS], reload[NR_SLOTS], select[MAX_GENERAL];
	u64 fixed_ctrl, global_ctrl, status, metrics, offcore[2], frontend;
	u64 ds_area, pebs_enable, data_cfg, latency_threshold;
	struct branch_stack lbr;
	struct trace_unit pt;

	u64 counted_to;			/* Time up to this TSC value has been counted. */
	unsigned long due;		/* Counters that are waiting to overflow. */
	struct hrtimer timer;
	bool timer_ready;
	struct rnd_state random;

	struct task_struct *stepping;	/* Only compared, never dereferenced. */
	struct instruction stepped;
	int steps_left, follow_left, skip, branches_wanted;

	bool pmi;			/* A PMI is pending until the state is consistent. */
	struct pt_regs *pmi_regs, nmi_regs;
	bool regs_swapped;

	/* These two are scratch space, too large for the stack of an NMI. */
	u64 words[BASIC_WORDS + MEMORY_WORDS + REGS_WORDS + XMM_WORDS + LBR_WORDS];
	struct fxregs_state fx;
};

/* The storage of one register. Setting a bit outside @writable causes a fault. */
struct cell {
	u64 *at;
	u64 writable;
};

enum outcome { ACCESS_DONE, ACCESS_FAULT, ACCESS_NOT_MINE };

/* startup.c */
extern const struct chip *model_chip;	/* NULL unless the model is on. */
DECLARE_PER_CPU_ALIGNED(struct core, model_cores);

/* counters.c */
u64 model_selection(struct core *c, int counter);
bool model_is_load_latency(u64 select);
bool model_is_store_latency(u64 select);
int model_kind_counted(u64 select);
void model_advance(struct core *c, struct pt_regs *regs);
void model_arm_timer(struct core *c, bool postpone);
unsigned long model_due(struct core *c, int kinds, bool user);
void model_overflow(struct core *c, unsigned long mask, const struct instruction *insn,
		    struct pt_regs *regs);

/* interrupt.c */
void model_interrupt(struct core *c, struct pt_regs *regs);
int model_enclose_nmi_handlers(void);
void pmu_model_sample_took(u64 ns);

/* lbr.c */
bool model_lbr_records_user(struct core *c);
int model_lbr_slot(struct branch_stack *lbr, int age);
void model_lbr_log(struct core *c, const struct instruction *insn, unsigned long to);
void model_lbr_freeze(struct core *c);
void model_lbr_clear(struct branch_stack *lbr);
struct cell model_lbr_register(struct branch_stack *lbr, u32 msr);

/* pt.c */
void model_pt_begin_record(struct core *c, u64 tsc);
void model_pt_put_block(struct core *c, int type, const u64 *items, int count);
void model_pt_end_record(struct core *c, struct pt_regs *regs);
struct cell model_pt_register(struct trace_unit *pt, u32 msr);
u64 model_pt_status(struct trace_unit *pt);
bool model_pt_write(struct core *c, u64 *reg, u64 value);

/* pebs.c */
unsigned long model_pebs_enabled(struct core *c);
void model_pebs_record(struct core *c, unsigned long mask, const struct instruction *insn,
		       struct pt_regs *regs);
struct cell model_pebs_register(struct core *c, u32 msr);

/* stepping.c */
void model_follow_branches(struct core *c);
int model_debug_trap(struct pt_regs *regs, unsigned long *dr6);
enum hrtimer_restart model_tick(struct hrtimer *timer);

/* registers.c */
enum outcome model_read_register(struct core *c, u32 msr, u64 *value);
enum outcome model_write_register(struct core *c, u32 msr, u64 value);
enum outcome model_read_counter(struct core *c, u32 index, u64 *value);
bool model_identify(u32 leaf, u32 subleaf, u32 out[4]);

/* instructions.c */
int model_invalid_opcode(struct pt_regs *regs);

static inline struct core *this_core(void)
{
	return this_cpu_ptr(&model_cores);
}

static inline bool chip_has(unsigned int flag)
{
	return model_chip->flags & flag;
}

/* On a hybrid chip, CPUs 0 and 1 are the big cores. */
static inline bool is_big_core(void)
{
	return chip_has(IS_HYBRID) && raw_smp_processor_id() < 2;
}

static inline bool is_atom_core(void)
{
	return chip_has(IS_ATOM) && !is_big_core();
}

static inline bool has_metrics(void)
{
	return chip_has(HAS_METRICS) || is_big_core();
}

static inline bool has_arch_lbr(void)
{
	return model_chip->lbr_format == ARCH_LBR;
}

static inline bool has_adaptive_pebs(void)
{
	return model_chip->pebs_format >= 4;
}

/* A big core has two more general counters and one more fixed counter. */
static inline u64 present_counters(void)
{
	return GENMASK_ULL(model_chip->general + 2 * is_big_core() - 1, 0) |
	       GENMASK_ULL(FIXED(model_chip->fixed + is_big_core()) - 1, FIXED(0));
}

/* The bus clock runs at 100 MHz. */
static inline u8 bus_ratio(void)
{
	return tsc_khz / 100000;
}

static inline u32 random_below(struct core *c, u32 limit)
{
	return prandom_u32_state(&c->random) % max(limit, 1U);
}

#endif
