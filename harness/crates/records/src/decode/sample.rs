//! The body of a SAMPLE, in the order of the kernel's `perf_output_sample`.
//!
//! The fields are written out one by one, because a decoder that walked the table of fields would be much slower. A test
//! checks that the two agree.

use super::record::{addresses, cpu, hex, task, unsigned};
use super::{
    Cursor, Endian, Layout, Malformed, Nest, Record, SAMPLE_HEAD, Source, StackCopy, Visitor, call_stack, symbols,
};
use crate::abi::bits::sample::*;
use crate::abi::bits::{branch, read, regs_abi};
use crate::abi::{data_src, ibs};

const _: () = assert!(SET.bits.len() == 25, "decode the new bit below, where the kernel writes it, and count it here");

/// Says whether the place of the next field is known. A flag of a newer kernel may announce data of any size, and then
/// the rest of the sample stays unread.
#[derive(PartialEq)]
enum Next {
    Known,
    Unknown,
}

#[inline(always)]
pub fn describe<V: Visitor>(record: &Record, body: &mut Cursor, out: &mut V) -> Result<(), Malformed> {
    let layout = record.layout;
    describe_head(layout, body, out)?;
    let has_more = layout.samples(!SAMPLE_HEAD.iter().sum::<u64>());
    let has_lists = layout.samples(READ | CALLCHAIN | RAW | BRANCH_STACK | REGS_USER | STACK_USER);
    if has_more && (!has_lists || describe_lists(record, body, out)? == Next::Known) {
        describe_tail(layout, body, out)?;
    }

    if let Some(comm) = record.resolved.comm {
        out.key("comm").name(comm);
    }
    if let Some(dso) = record.resolved.dso {
        out.key("dso").name(dso);
    }
    if let Some(file) = record.resolved.addr_file {
        out.key("addr_file").name(file);
    }
    if let Some(symbols) = record.resolved.symbols {
        symbols::of_sample(record, symbols, out);
    }
    if record.source == Source::Trace {
        out.flag("synthesized", true);
    }
    Ok(())
}

#[inline(always)]
fn describe_head<V: Visitor>(layout: &Layout, body: &mut Cursor, out: &mut V) -> Result<(), Malformed> {
    if layout.samples(IDENTIFIER) {
        unsigned("identifier", body, out)?;
    }
    if layout.samples(IP) {
        hex("ip", body, out)?;
    }
    if layout.samples(TID) {
        task(body, out)?;
    }
    if layout.samples(TIME) {
        let time = body.u64("time")?;
        if !V::TERSE {
            out.key("time").unsigned(time);
        }
    }
    if layout.samples(ADDR) {
        hex("addr", body, out)?;
    }
    if layout.samples(ID) {
        unsigned("id", body, out)?;
    }
    if layout.samples(STREAM_ID) {
        unsigned("stream_id", body, out)?;
    }
    if layout.samples(CPU) {
        cpu(body, out)?;
    }
    if layout.samples(PERIOD) {
        unsigned("period", body, out)?;
    } else if let Some(period) = layout.fixed_period {
        out.key("period").unsigned(period);
    }
    Ok(())
}

fn describe_lists(record: &Record, body: &mut Cursor, out: &mut impl Visitor) -> Result<Next, Malformed> {
    let layout = record.layout;
    if layout.samples(READ) {
        let is_known = layout.read_format & const { read::SET.unknown(u64::MAX) } == 0;
        // In a group, an unknown value would lie between the members' values, so none of them can be read.
        if is_known || layout.read_format & read::GROUP == 0 {
            read_map(layout.read_format, body, out)?;
        }
        if !is_known {
            return Ok(Next::Unknown);
        }
    }
    let mut chain = Cursor::new(&[], layout.endian);
    if layout.samples(CALLCHAIN) {
        chain = addresses("callchain", body, out)?;
        if !layout.unwinds && (record.resolved.symbols.is_some() || layout.defers_callchain) {
            call_stack::describe(record, chain, None, out);
        }
    }
    if layout.samples(RAW) {
        let size = body.u32("raw")?;
        let raw = body.take(size.into(), "raw")?;
        out.key("raw").bytes(raw);
        if let Some(format) = record.event.and_then(|event| event.format.as_ref()) {
            if out.wants("trace") {
                format.describe(raw, layout.endian, out.key("trace"));
            }
        } else if let Some(format) = record.event.and_then(|event| event.ibs) {
            ibs_registers(format, raw, out);
        }
    }
    if layout.samples(BRANCH_STACK) {
        branches(record, body, out)?;
    }
    let mut sampled = *body;
    if layout.samples(REGS_USER) && registers("regs_user", layout.regs_user, layout, body, out)? == Next::Unknown {
        return Ok(Next::Unknown);
    }
    if layout.samples(STACK_USER) {
        let bytes = stack(body, out)?;
        if layout.unwinds && record.resolved.symbols.is_some() {
            // Without `regs_user`, the task is taken for a 64-bit one whose registers are all missing.
            let (abi, mask) = if layout.samples(REGS_USER) {
                (sampled.u64("regs_user")?, layout.regs_user)
            } else {
                (regs_abi::BITS_64, 0)
            };
            let copy = StackCopy { arch: layout.arch, abi, mask, registers: sampled, bytes };
            call_stack::describe(record, chain, Some(copy), out);
        }
    }
    Ok(Next::Known)
}

#[inline(never)]
fn describe_tail(layout: &Layout, body: &mut Cursor, out: &mut impl Visitor) -> Result<(), Malformed> {
    if layout.samples(WEIGHT_STRUCT) {
        let weight = body.u64("weight")?;
        out.key("weight").unsigned(weight & 0xffff_ffff);
        out.key("var2_w").unsigned(weight >> 32 & 0xffff);
        out.key("var3_w").unsigned(weight >> 48);
    } else if layout.samples(WEIGHT) {
        unsigned("weight", body, out)?;
    }
    if layout.samples(DATA_SRC) {
        let source = body.u64("data_src")?;
        out.key("data_src").hex(source);
        if !data_src::says_nothing(source) {
            memory_access(source, out);
        }
    }
    if layout.samples(TRANSACTION) {
        hex("transaction", body, out)?;
    }
    if layout.samples(REGS_INTR) && registers("regs_intr", layout.regs_intr, layout, body, out)? == Next::Unknown {
        return Ok(());
    }
    if layout.samples(PHYS_ADDR) {
        hex("phys_addr", body, out)?;
    }
    if layout.samples(CGROUP) {
        unsigned("cgroup", body, out)?;
    }
    if layout.samples(DATA_PAGE_SIZE) {
        unsigned("data_page_size", body, out)?;
    }
    if layout.samples(CODE_PAGE_SIZE) {
        unsigned("code_page_size", body, out)?;
    }
    if layout.samples(AUX) {
        let size = body.u64("aux")?;
        let aux = body.take(size, "aux")?;
        out.key("aux").bytes(aux);
    }
    Ok(())
}

pub fn read_map(format: u64, body: &mut Cursor, out: &mut impl Visitor) -> Result<(), Malformed> {
    out.key("read").open(Nest::Map);
    read_values(format, body, out)?;
    out.close(Nest::Map);
    Ok(())
}

/// Reads a `struct read_format`.
pub fn read_values(format: u64, body: &mut Cursor, out: &mut impl Visitor) -> Result<(), Malformed> {
    const TIMES: [(u64, &str); 2] =
        [(read::TOTAL_TIME_ENABLED, "time_enabled"), (read::TOTAL_TIME_RUNNING, "time_running")];
    const EXTRAS: [(u64, &str); 2] = [(read::ID, "id"), (read::LOST, "lost")];
    let asked = |members: [(u64, &'static str); 2]| {
        members.into_iter().filter(move |(bit, _)| format & bit != 0).map(|(_, name)| name)
    };

    if format & read::GROUP == 0 {
        unsigned("value", body, out)?;
        return asked(TIMES).chain(asked(EXTRAS)).try_for_each(|name| unsigned(name, body, out));
    }
    let count = body.u64("nr")?;
    out.key("nr").unsigned(count);
    asked(TIMES).try_for_each(|name| unsigned(name, body, out))?;
    out.key("values").open(Nest::List);
    for _ in 0..count {
        out.open(Nest::Map);
        unsigned("value", body, out)?;
        asked(EXTRAS).try_for_each(|name| unsigned(name, body, out))?;
        out.close(Nest::Map);
    }
    out.close(Nest::List);
    Ok(())
}

#[inline(never)]
fn ibs_registers(format: ibs::Format, raw: &[u8], out: &mut impl Visitor) {
    out.key(if format.unit == ibs::Unit::Op { ibs::OP_PMU } else { ibs::FETCH_PMU }).open(Nest::Map);
    for (name, reading) in format.read(raw) {
        match reading {
            ibs::Reading::Flag(set) => out.flag(name, set),
            ibs::Reading::Number(number) => out.key(name).unsigned(number),
            ibs::Reading::Hex(bits) => out.key(name).hex(bits),
            ibs::Reading::Word(word) => out.key(name).word(word),
        }
    }
    out.close(Nest::Map);
}

fn branches(record: &Record, body: &mut Cursor, out: &mut impl Visitor) -> Result<(), Malformed> {
    let layout = record.layout;
    let count = body.u64("branches")?;
    // A sample with no branch stack has the count but no `hw_idx`. Only the record's size shows that.
    if layout.branch_sample_type & branch::HW_INDEX != 0 && (count > 0 || !body.rest().is_empty()) {
        let index = body.u64("hw_idx")?;
        out.key("hw_idx").signed(index.cast_signed());
    }
    let mut entries = body.array(count, 24, "branches")?;
    let has_counters = layout.branch_sample_type & branch::COUNTERS != 0;
    let mut counters = body.array(if has_counters { count } else { 0 }, 8, "counters")?;
    out.key("branches").open(Nest::List);
    for _ in 0..count {
        out.open(Nest::Map);
        let entry = entries;
        hex("from", &mut entries, out)?;
        hex("to", &mut entries, out)?;
        if let Some(symbols) = record.resolved.symbols {
            symbols::of_branch(entry, symbols, out);
        }
        branch_flags(entries.u64("branches")?, layout.endian, out);
        if has_counters {
            hex("counters", &mut counters, out)?;
        }
        out.close(Nest::Map);
    }
    out.close(Nest::List);
    Ok(())
}

fn branch_flags(word: u64, endian: Endian, out: &mut impl Visitor) {
    let mut position = 0;
    let mut next = |width: u32| {
        // A big-endian compiler fills a bit field from the top.
        let shift = if endian == Endian::Big { 64 - position - width } else { position };
        position += width;
        word >> shift & ((1 << width) - 1)
    };
    for name in ["mispred", "predicted", "in_tx", "abort"] {
        out.flag(name, next(1) == 1);
    }
    for (name, width) in [("cycles", 16), ("type", 4), ("spec", 2), ("new_type", 4), ("priv", 3)] {
        out.key(name).unsigned(next(width));
    }
    let reserved = next(31);
    if reserved != 0 {
        out.key("reserved").hex(reserved);
    }
}

fn registers(
    name: &'static str,
    mask: u64,
    layout: &Layout,
    body: &mut Cursor,
    out: &mut impl Visitor,
) -> Result<Next, Malformed> {
    let abi = body.u64(name)?;
    // With no ABI, as in a kernel thread, no registers follow.
    let mut left = if abi == 0 { 0 } else { mask };
    let values = body.array(left.count_ones().into(), 8, name)?;
    let values = values.words().take(if out.wants(name) { usize::MAX } else { 0 });
    out.key(name).open(Nest::Map);
    out.key("abi").unsigned(abi);
    for value in values {
        let bit = left.trailing_zeros();
        left &= left - 1;
        match layout.reg_names.get(bit as usize) {
            Some(register) => out.key(register).hex(value),
            None => out.custom_key(&format!("reg{bit}")).hex(value),
        }
    }
    let is_known = abi & const { regs_abi::SET.unknown(u64::MAX) } == 0;
    if is_known && abi & regs_abi::SIMD != 0 {
        simd(body, out)?;
    }
    out.close(Nest::Map);
    Ok(if is_known { Next::Known } else { Next::Unknown })
}

#[cold]
fn simd(body: &mut Cursor, out: &mut impl Visitor) -> Result<(), Malformed> {
    out.key("simd").open(Nest::Map);
    let mut next = |name| body.u64(name).inspect(|&value| out.key(name).unsigned(value));
    let vectors = next("nr_vectors")?.saturating_mul(next("vector_qwords")?);
    let predicates = next("nr_pred")?.saturating_mul(next("pred_qwords")?);
    for (name, count) in [("vectors", vectors), ("predicates", predicates)] {
        let qwords = body.array(count, 8, name)?;
        out.key(name).open(Nest::List);
        qwords.words().for_each(|qword| out.hex(qword));
        out.close(Nest::List);
    }
    out.close(Nest::Map);
    Ok(())
}

/// Returns the bytes that the kernel has copied.
fn stack<'a>(body: &mut Cursor<'a>, out: &mut impl Visitor) -> Result<&'a [u8], Malformed> {
    let (size, mut data) = (body.u64("stack_user")?, &[][..]);
    out.key("stack_user").open(Nest::Map);
    out.key("size").unsigned(size);
    if size != 0 {
        let mut space = body.array(size, 1, "stack_user")?;
        let filled = body.u64("dyn_size")?;
        // The kernel skips the rest of the space, which holds whatever the ring held before.
        data = space.take(filled, "dyn_size").map_err(|_| Malformed::TooLarge("dyn_size"))?;
        out.key("dyn_size").unsigned(filled);
        out.key("data").bytes(data);
    }
    out.close(Nest::Map);
    Ok(data)
}

fn memory_access(source: u64, out: &mut impl Visitor) {
    out.key("mem").open(Nest::Map);
    for aspect in data_src::ASPECTS {
        let words = aspect.words(source);
        if words.clone().next().is_some() {
            out.key(aspect.name).words(words);
        }
    }
    out.close(Nest::Map);
}
