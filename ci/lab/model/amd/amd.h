/* SPDX-License-Identifier: GPL-2.0 */
/* AMD's counters, with instruction-based sampling (IBS) and branch records (LBR v2). */
#ifndef PMU_MODEL_AMD_H
#define PMU_MODEL_AMD_H

#include "../model.h"

#include <linux/bitfield.h>

/* The two units of IBS count like counters, in the slots after the general ones. */
#define NR_GENERAL	6
#define GENERAL_MASK	GENMASK_ULL(NR_GENERAL - 1, 0)
enum { IBS_FETCH = NR_GENERAL, IBS_OP };

#define STATUS_LBR_FROZEN	BIT_ULL(58)

#define LBR_DEPTH	16
#define NR_EXTENDED_LVT	4
#define IBS_LVT		0	/* The entry that the firmware chose for IBS. */

/* These are bits of the CPUID leaf for IBS. Every modelled chip also has the ten lowest. */
#define IBS_BASIC		GENMASK(9, 0)
#define IBS_ZEN4		BIT(11)
#define IBS_LATENCY_FILTER	BIT(12)
#define IBS_PAGE_SIZE_FIELD	BIT(19)

#define HAS_GLOBAL_CONTROL	BIT(0)
#define HAS_LBR			BIT(1)
#define HAS_LBR_FREEZE		BIT(2)
#define LOGS_FALSE_BRANCHES	BIT(3)	/* Erratum 1452. */
#define KEEPS_FETCH_COUNT	BIT(4)	/* Only enabling the unit anew loads its count. */

struct amd_chip {
	u8 family, model;
	const char *name;
	u32 ibs;
	unsigned int flags;
};

/* Entry 0 is the newest. */
struct branch_records {
	u64 debugctl, select, config;
	u64 entry[LBR_DEPTH][2];
};

/* A control register is stored without its current count, which is in the unit's counter. */
struct ibs {
	u64 fetch_ctl, fetch_linear, fetch_physical, fetch_extended;
	u64 op_ctl, op_rip, op_data, op_data2, op_data3, op_linear, op_physical, op_target;
};

struct amd_core {
	struct core core;
	u64 select[NR_GENERAL], global_ctrl, status;
	const u64 *switched;		/* The select that was last switched on or off. */
	u64 switched_at;
	struct branch_records lbr;
	struct ibs ibs;
	u32 extended_lvt[NR_EXTENDED_LVT];
	bool counter_pmi, ibs_pmi;	/* The sources of the pending PMI. */
};

/* Where an access found its data, from near to far. */
enum level {
	IN_L1, IN_L2, IN_MISS_BUFFER, IN_L3,
	IN_NEAR_CACHE, IN_DRAM, IN_FAR_CACHE, IN_REMOTE_DRAM, IN_EXTENSION_MEMORY, NR_LEVELS
};

/* The address and page size are real, and the rest is invented. */
struct access {
	u64 physical;		/* 0 if the page is not mapped. */
	int page_level;		/* 0, 1 and 2 stand for 4K, 2M and 1G. */
	enum level level;
	u16 latency;		/* 0 for a hit in L1. */
	bool l1_tlb_miss, l2_tlb_miss;
	u16 refill_latency;
};

/* chips.c */
extern const struct amd_chip *amd_chip;

/* apic.c */
int pmu_model_setup_eilvt(u8 offset, u8 vector, u8 type, u8 masked);
bool model_amd_raise_pmi(struct core *core);

/* counters.c */
unsigned long model_amd_running(struct core *core);
struct counting model_amd_counting(struct core *core, int counter);
void model_amd_overflow(struct core *core, unsigned long mask, const struct instruction *insn,
			struct pt_regs *regs);

/* ibs.c */
bool model_ibs_is_running(struct ibs *ibs, int unit);
struct counting model_ibs_counting(struct ibs *ibs, int unit);
void model_ibs_sample(struct amd_core *c, int unit, const struct instruction *insn,
		      struct pt_regs *regs);
enum outcome model_ibs_read(struct amd_core *c, u32 msr, u64 *value);
enum outcome model_ibs_write(struct amd_core *c, u32 msr, u64 value);

/* lbr.c */
int model_lbr_v2_depth(struct core *core);
void model_lbr_v2_log(struct core *core, const struct instruction *insn, unsigned long to);
void model_lbr_v2_freeze(struct amd_core *c);
struct cell model_lbr_v2_register(struct branch_records *lbr, u32 msr);

/* memory.c */
struct access model_invent_access(struct core *core, unsigned long addr, bool misses_l3,
				  u16 latency_above);

/* registers.c */
enum outcome model_amd_read(struct core *core, u32 msr, u64 *value);
enum outcome model_amd_write(struct core *core, u32 msr, u64 value);
enum outcome model_amd_read_counter(struct core *core, u32 index, u64 *value);

static inline struct amd_core *as_amd(struct core *core)
{
	return container_of(core, struct amd_core, core);
}

static inline bool chip_has(unsigned int flag)
{
	return amd_chip->flags & flag;
}

static inline bool ibs_has(u32 capability)
{
	return amd_chip->ibs & capability;
}

#endif
