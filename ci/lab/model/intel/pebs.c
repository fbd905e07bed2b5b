// SPDX-License-Identifier: GPL-2.0
/* Precise sampling (PEBS) writes a record to memory or to the trace, and reloads the counter. */
#include "intel.h"

#include <linux/moduleparam.h>
#include <linux/uaccess.h>

/* One in this many simultaneous overflows shares a record. 0 means never. */
static unsigned int collide_one_in = 8;
module_param(collide_one_in, uint, 0644);

#define ENABLE_LATENCY(i)	BIT_ULL(32 + (i))	/* Adaptive PEBS has no such bits. */
#define ENABLE_PMI_EACH		BIT_ULL(60)
#define ENABLE_TO_TRACE		BIT_ULL(61)

#define GROUP_MEMORY		BIT_ULL(0)
#define GROUP_REGS		BIT_ULL(1)
#define GROUP_XMM		BIT_ULL(2)
#define GROUP_LBR		BIT_ULL(3)
#define GROUP_OLDEST_LBR(groups) ((u8)((groups) >> 24))

enum { BLOCK_REGS = 1, BLOCK_BASIC = 4, BLOCK_MEMORY = 5, BLOCK_XMM = 16 };

enum {
	REG_PEBS_ENABLE		= 0x3f1,
	REG_PEBS_DATA_CFG	= 0x3f2,
	REG_LATENCY_THRESHOLD	= 0x3f6,
	REG_FRONTEND		= 0x3f7,
	REG_DS_AREA		= 0x600,
};

struct ds_area {
	u64 bts[4];
	u64 base, index, maximum, threshold;
	u64 reset[];
};

static u64 capable_counters(void)
{
	return has_adaptive_pebs() ? present_counters() : 0xf;
}

unsigned long model_pebs_enabled(struct intel_core *c)
{
	if (has_arch_pebs())
		return model_arch_pebs_enabled(&c->arch_pebs);
	return c->pebs_enable & capable_counters();
}

/* The memory hierarchy is made up. Each level is four times rarer than the last. */
static void invent_access(struct intel_core *c, int counter, struct record *r)
{
	static const struct { u8 source; u16 latency; } levels[] = {
		{ 0x1, 5 }, { 0x3, 20 }, { 0x4, 65 }, { 0xa, 240 },
	};
	u64 select = model_selection(c, counter), latency;
	u64 tlb_miss = has_arch_pebs() ? BIT(6) : is_atom_core() ? BIT(5) : BIT(4);
	bool load = model_is_load_latency(select) &&
		    (intel_chip->pebs_format >= 4 || c->pebs_enable & ENABLE_LATENCY(counter));
	u32 threshold = load ? c->latency_threshold : 0;
	int level = 0;

	while (level < ARRAY_SIZE(levels) - 1 &&
	       (levels[level].latency <= threshold || one_in(&c->core, 4)))
		level++;

	if (!load && !model_is_store_latency(select)) {
		/* A plain store reports only whether it hit in L1. */
		r->memory[MEMORY_SOURCE] = model_kind_counted(select) == KIND_STORE && !level;
		return;
	}
	latency = max_t(u32, levels[level].latency, threshold + 1);
	latency += random_below(&c->core, latency / 2 + 1);
	latency = min_t(u64, latency, 0xfff0);
	r->memory[MEMORY_SOURCE] = levels[level].source;
	if (level >= 2 && one_in(&c->core, 4))
		r->memory[MEMORY_SOURCE] |= tlb_miss;

	/* With two latencies, the instruction's is in the low half and the cache's in the high. */
	if (chip_has(HAS_TWO_LATENCIES))
		latency = latency << 32 | (latency + 3);
	r->memory[MEMORY_LATENCY] = latency;
}

u64 *model_append_words(u64 *at, const u64 *words, size_t count)
{
	memcpy(at, words, count * sizeof(*words));
	return at + count;
}

u64 *model_append_regs(u64 *at, const struct pt_regs *g)
{
	return append(at, g->flags, g->ip, g->ax, g->cx, g->dx, g->bx, g->sp, g->bp, g->si, g->di,
		      g->r8, g->r9, g->r10, g->r11, g->r12, g->r13, g->r14, g->r15);
}

const u64 *model_read_xmm(struct intel_core *c)
{
	asm volatile("fxsaveq %0" : "=m" (c->fx));
	return (const u64 *)c->fx.xmm_space;
}

u64 *model_append_branches(u64 *at, struct branch_stack *lbr, int oldest)
{
	for (int age = 0; age <= oldest && age < MAX_LBR; age++) {
		int slot = model_lbr_slot(lbr, age);

		at = append(at, lbr->from[slot], lbr->to[slot], lbr->info[slot]);
	}
	return at;
}

/* Lay out format 2 or 3. Format 2 includes every status bit, not only this record's. */
static u64 *lay_out_fixed(struct intel_core *c, const struct record *r, u64 *at)
{
	bool format_2 = intel_chip->pebs_format == 2;
	const struct pt_regs *g = r->regs;

	at = append(at, g->flags, g->ip, g->ax, g->bx, g->cx, g->dx, g->si, g->di, g->bp, g->sp,
		    g->r8, g->r9, g->r10, g->r11, g->r12, g->r13, g->r14, g->r15);
	at = append(at, r->counters | (format_2 ? c->status : 0), r->memory[MEMORY_ADDRESS],
		    r->memory[MEMORY_SOURCE], r->memory[MEMORY_LATENCY], r->ip,
		    r->memory[MEMORY_TRANSACTION]);
	return format_2 ? at : append(at, r->tsc);
}

static u64 *lay_out_adaptive(struct intel_core *c, const struct record *r, u64 *start)
{
	u64 *at = append(start, r->groups | (u64)r->retire_latency << 32, r->ip, r->counters,
			 r->tsc);

	if (r->groups & GROUP_MEMORY)
		at = model_append_words(at, r->memory, MEMORY_WORDS);
	if (r->groups & GROUP_REGS)
		at = model_append_regs(at, r->regs);
	if (r->groups & GROUP_XMM)
		at = model_append_words(at, model_read_xmm(c), XMM_WORDS);
	if (r->groups & GROUP_LBR)
		at = model_append_branches(at, &c->lbr, GROUP_OLDEST_LBR(r->groups));

	/* The first word ends with the record's size in bytes. */
	*start |= (at - start) * sizeof(*at) << 48;
	return at;
}

static void ask_for_drain(struct intel_core *c)
{
	c->status |= STATUS_BUFFER;
	c->core.pmi = true;
}

static void write_to_trace(struct intel_core *c, const struct record *r)
{
	const u64 basic[] = { r->ip, r->counters, r->tsc };
	int i;

	model_pt_begin_record(c, r->tsc);
	model_pt_put_block(c, BLOCK_BASIC, basic, ARRAY_SIZE(basic));
	if (r->groups & GROUP_MEMORY)
		model_pt_put_block(c, BLOCK_MEMORY, r->memory, MEMORY_WORDS);
	if (r->groups & GROUP_REGS) {
		model_append_regs(c->words, r->regs);
		model_pt_put_block(c, BLOCK_REGS, c->words, REGS_WORDS);
	}
	if (r->groups & GROUP_XMM)
		model_pt_put_block(c, BLOCK_XMM, model_read_xmm(c), XMM_WORDS);
	model_pt_end_record(c, r->regs);

	for_each_counter(i, r->counters)
		c->core.value[i] = c->reload[i] & COUNTER_MAX;
	if (c->pebs_enable & ENABLE_PMI_EACH)
		ask_for_drain(c);
}

/* Before format 5, the fixed counters' reset values follow those of eight general ones. */
static int reset_slot(int counter)
{
	if (counter >= FIXED(0) && intel_chip->pebs_format < 5)
		return MAX_GENERAL + counter - FIXED(0);
	return counter;
}

static void write_to_memory(struct intel_core *c, const struct record *r)
{
	struct ds_area *ds = (struct ds_area *)c->ds_area;
	u64 *end = has_adaptive_pebs() ? lay_out_adaptive(c, r, c->words) :
					 lay_out_fixed(c, r, c->words);
	size_t size = (end - c->words) * sizeof(*end);
	int i;

	if (WARN_ONCE(!ds, "PEBS is enabled without a DS area\n"))
		return;

	/* Without room there is no record and no reload: the counters just overflow. */
	if (ds->index + size > ds->maximum) {
		c->status |= r->counters;
		return;
	}
	if (WARN_ONCE(copy_to_kernel_nofault((void *)ds->index, c->words, size),
		      "the PEBS buffer is not mapped\n"))
		return;
	ds->index += size;

	for_each_counter(i, r->counters)
		c->core.value[i] = ds->reset[reset_slot(i)] & COUNTER_MAX;
	if (ds->index >= ds->threshold)
		ask_for_drain(c);
}

static void write_one_record(struct intel_core *c, unsigned long mask,
			     const struct instruction *insn, struct pt_regs *regs)
{
	struct record r = { .regs = regs, .ip = insn->ip, .counters = mask, .tsc = rdtsc() };
	int i;

	for_each_counter(i, mask) {
		u64 select = model_selection(c, i);

		if (select & SELECT_ADAPTIVE)
			r.groups = c->data_cfg;
		if (model_kind_counted(select) & KIND_MEMORY) {
			r.memory[MEMORY_ADDRESS] = insn->addr;
			invent_access(c, i, &r);
		}
	}
	if (chip_has(HAS_RETIRE_LATENCY))
		r.retire_latency = 1 + random_below(&c->core, 8);
	if (has_arch_pebs())
		model_arch_pebs_write(c, &r);
	else if (c->pebs_enable & ENABLE_TO_TRACE)
		write_to_trace(c, &r);
	else
		write_to_memory(c, &r);
}

/* A tick merges overflows that were really far apart, so each usually gets its own record. */
void model_pebs_record(struct intel_core *c, unsigned long mask,
		       const struct instruction *insn, struct pt_regs *regs)
{
	int i;

	if (hweight_long(mask) > 1 && !has_arch_pebs() && collide_one_in &&
	    one_in(&c->core, collide_one_in)) {
		write_one_record(c, mask, insn, regs);
		return;
	}
	for_each_counter(i, mask)
		write_one_record(c, BIT(i), insn, regs);
}

static u64 enable_bits(void)
{
	u64 bits = capable_counters();

	if (!has_adaptive_pebs())
		bits |= capable_counters() * ENABLE_LATENCY(0);
	if (chip_has(HAS_PEBS_VIA_PT))
		bits |= ENABLE_PMI_EACH | ENABLE_TO_TRACE;
	return bits;
}

struct cell model_pebs_register(struct intel_core *c, u32 msr)
{
	switch (msr) {
	case REG_PEBS_ENABLE:
		return (struct cell){ &c->pebs_enable, has_arch_pebs() ? 0 : enable_bits() };
	case REG_PEBS_DATA_CFG:
		return (struct cell){ has_adaptive_pebs() ? &c->data_cfg : NULL, 0xff00000f };
	case REG_LATENCY_THRESHOLD:
		return (struct cell){ &c->latency_threshold, 0xffff };
	case REG_FRONTEND:
		return (struct cell){ &c->frontend, ~0ULL };
	case REG_DS_AREA:
		return (struct cell){ &c->ds_area, ~0ULL };
	}
	return model_arch_pebs_register(&c->arch_pebs, msr);
}
