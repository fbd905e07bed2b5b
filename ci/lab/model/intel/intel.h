/* SPDX-License-Identifier: GPL-2.0 */
/* Intel's counters, with precise sampling (PEBS), branch records (LBR) and Processor Trace. */
#ifndef PMU_MODEL_INTEL_H
#define PMU_MODEL_INTEL_H

#include "../model.h"

#define MAX_GENERAL	8
#define MAX_FIXED	7
#define FIXED(n)	(32 + (n))

#define SELECT_ADAPTIVE		BIT_ULL(34)

#define STATUS_ARCH_BUFFER	BIT_ULL(54)
#define STATUS_TOPA		BIT_ULL(55)
#define STATUS_LBR_FROZEN	BIT_ULL(58)
#define STATUS_BUFFER		BIT_ULL(62)

#define ARCH_LBR	0x3f	/* The lbr_format of a chip with architectural LBR. */
#define ARCH_PEBS	0xf	/* The pebs_format of a chip with architectural PEBS. */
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
struct intel_chip {
	u8 model;
	const char *name;
	u8 version, general;
	u8 fixed;	/* A mask, because the newest Atom cores skip a number. */
	u8 pebs_format, lbr_format, lbr_depth;
	unsigned int flags;
};

struct branch_stack {
	u64 debugctl, select, ctl, tos;
	u64 from[MAX_LBR], to[MAX_LBR], info[MAX_LBR];
};

struct trace_unit {
	u64 ctl, status, base, pointers, cr3, range[4];
};

/* An adaptive PEBS record has groups of these sizes. */
#define MEMORY_WORDS	4
#define REGS_WORDS	18
#define XMM_WORDS	32
#define MAX_WORDS	256	/* No record of any format is longer. */

enum { MEMORY_ADDRESS, MEMORY_SOURCE, MEMORY_LATENCY, MEMORY_TRANSACTION };

/* The contents of one PEBS record, independent of its layout. */
struct record {
	struct pt_regs *regs;	/* The state after the instruction. */
	u64 ip, tsc, groups;
	unsigned long counters;
	u64 memory[MEMORY_WORDS];
	u16 retire_latency;
};

/* Architectural PEBS has no DS area. These registers describe its buffer and its records. */
struct arch_pebs {
	u64 base, index, config[NR_SLOTS];
};

struct intel_core {
	struct core core;
	u64 reload[NR_SLOTS], select[MAX_GENERAL];
	u64 fixed_ctrl, global_ctrl, status, metrics, offcore[2], frontend;
	u64 ds_area, pebs_enable, data_cfg, latency_threshold;
	struct arch_pebs arch_pebs;
	struct branch_stack lbr;
	struct trace_unit pt;

	/* These two are scratch space, too large for the stack of an NMI. */
	u64 words[MAX_WORDS];
	struct fxregs_state fx;
};

/* chips.c */
extern const struct intel_chip *intel_chip;

/* counters.c */
u64 model_selection(struct intel_core *c, int counter);
bool model_is_load_latency(u64 select);
bool model_is_store_latency(u64 select);
int model_kind_counted(u64 select);
unsigned long model_intel_running(struct core *core);
struct counting model_intel_counting(struct core *core, int counter);
void model_intel_overflow(struct core *core, unsigned long mask, const struct instruction *insn,
			  struct pt_regs *regs);
bool model_intel_raise_pmi(struct core *core);

/* lbr.c */
int model_lbr_depth(struct core *core);
void model_lbr_log(struct core *core, const struct instruction *insn, unsigned long to);
int model_lbr_slot(struct branch_stack *lbr, int age);
void model_lbr_freeze(struct intel_core *c);
void model_lbr_clear(struct branch_stack *lbr);
struct cell model_lbr_register(struct branch_stack *lbr, u32 msr);

/* pt.c */
void model_pt_begin_record(struct intel_core *c, u64 tsc);
void model_pt_put_block(struct intel_core *c, int type, const u64 *items, int count);
void model_pt_end_record(struct intel_core *c, struct pt_regs *regs);
struct cell model_pt_register(struct trace_unit *pt, u32 msr);
u64 model_pt_status(struct trace_unit *pt);
bool model_pt_write(struct intel_core *c, u64 *reg, u64 value);

/* pebs.c */
unsigned long model_pebs_enabled(struct intel_core *c);
void model_pebs_record(struct intel_core *c, unsigned long mask,
		       const struct instruction *insn, struct pt_regs *regs);
struct cell model_pebs_register(struct intel_core *c, u32 msr);
u64 *model_append_words(u64 *at, const u64 *words, size_t count);
u64 *model_append_regs(u64 *at, const struct pt_regs *g);
u64 *model_append_branches(u64 *at, struct branch_stack *lbr, int oldest);
const u64 *model_read_xmm(struct intel_core *c);

#define append(at, ...) ({					\
	const u64 __words[] = { __VA_ARGS__ };			\
								\
	model_append_words(at, __words, ARRAY_SIZE(__words));	\
})

/* arch_pebs.c */
unsigned long model_arch_pebs_enabled(struct arch_pebs *pebs);
u64 model_arch_pebs_groups(void);
void model_arch_pebs_write(struct intel_core *c, const struct record *r);
struct cell model_arch_pebs_register(struct arch_pebs *pebs, u32 msr);
struct cell model_arch_pebs_config(struct arch_pebs *pebs, int counter);

/* registers.c */
enum outcome model_intel_read(struct core *core, u32 msr, u64 *value);
enum outcome model_intel_write(struct core *core, u32 msr, u64 value);
enum outcome model_intel_read_counter(struct core *core, u32 index, u64 *value);

static inline struct intel_core *as_intel(struct core *core)
{
	return container_of(core, struct intel_core, core);
}

static inline bool chip_has(unsigned int flag)
{
	return intel_chip->flags & flag;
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
	return intel_chip->lbr_format == ARCH_LBR;
}

static inline bool has_arch_pebs(void)
{
	return intel_chip->pebs_format == ARCH_PEBS;
}

static inline bool has_adaptive_pebs(void)
{
	return intel_chip->pebs_format >= 4 && !has_arch_pebs();
}

/* A big core has two more general counters and one more fixed counter. */
static inline u64 present_counters(void)
{
	return GENMASK_ULL(intel_chip->general + 2 * is_big_core() - 1, 0) |
	       (u64)(intel_chip->fixed | is_big_core() << 3) << FIXED(0);
}

/* The bus clock runs at 100 MHz. */
static inline u8 bus_ratio(void)
{
	return tsc_khz / 100000;
}

#endif
