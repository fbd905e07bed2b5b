//! The table of every field that a record can have.
//!
//! The decoder does not read this table, for speed, so a test checks that the two agree. The loader, the judge,
//! transcripts and the manual all use the table.

mod info;
mod sample;
mod sideband;
#[cfg(test)]
mod tests;

pub use info::*;
pub use sample::*;
pub use sideband::*;

use super::attr::{self, Attr};
use super::bits::sample as bit;
use super::{Arch, misc, record_type};

pub const TYPE: FieldInfo = text("type").means(Role::RecordType).listed(Listing::Never);
pub const EVENT: FieldInfo = text("event").means(Role::EventName).listed(Listing::Never);
pub const CPUMODE: FieldInfo = text("cpumode").means(Role::CpuMode);
/// The bytes that no other field explains.
pub const UNKNOWN: FieldInfo = bytes("unknown");
/// The spec's name for the row's task, which the judge adds from the ledger.
pub const TASK: FieldInfo = text("task").means(Role::TaskName).listed(Listing::IfTaskKnown);

/// Lists the fields of a type of record, for any attr. A name may come twice, if there are two ways to get it.
pub fn of_record(kind: u32) -> impl Iterator<Item = FieldInfo> {
    let is_sample = kind == record_type::SAMPLE;
    let sampled = if is_sample { SAMPLE_BITS } else { &[] };
    let trailer = if is_sample { &[] } else { TRAILER };
    header(kind)
        .chain(sampled.iter().flat_map(|row| row.fields.iter().map(|field| field.sampled_by(row.bit))))
        .chain(body(kind).iter().copied())
        .chain(trailer.iter().map(|field| field.only(When::Trailer)))
        .chain((!is_sample).then_some([SAMPLE_ID, FROM_PERF]).into_iter().flatten())
        .chain([UNKNOWN])
}

/// Lists the fields that come from a record's header.
pub fn header(kind: u32) -> impl Iterator<Item = FieldInfo> {
    let named_bits = misc::flags(kind).iter().fold(misc::CPUMODE_MASK, |all, (_, bit)| all | bit);
    let misc = number("misc").listed(Listing::IfBeyond(named_bits.into())).occasional();
    let flags = misc::flags(kind).iter().chain(misc::tool_flags(kind)).map(|&(name, _)| flag(name));
    [TYPE, EVENT, misc, CPUMODE].into_iter().chain(flags)
}

/// Finds a field by its name. A field that is not listed counts as a plain number.
pub fn find(fields: impl IntoIterator<Item = FieldInfo>, name: &str) -> FieldInfo {
    fields.into_iter().find(|field| field.name == name).unwrap_or(number(""))
}

/// Lists the dotted path of every field that this type of record can have for this event, on any of these
/// architectures.
pub fn paths(kind: u32, event: &Attr, archs: &[Arch]) -> Vec<String> {
    let mut paths = Vec::new();
    of_record(kind).for_each(|field| field.add_paths("", event, archs, &mut paths));
    let mut seen = rustc_hash::FxHashSet::default();
    paths.retain(|path| seen.insert(path.clone()));
    paths
}

/// A sample from Intel PT has some fields although its event did not ask for them.
fn sample_type(event: &Attr) -> u64 {
    const FROM_TRACE: u64 = bit::IP | bit::TID | bit::ID | bit::STREAM_ID | bit::CPU;
    event.get(attr::SAMPLE_TYPE) | if event.has(attr::AUX_OUTPUT) { FROM_TRACE } else { 0 }
}
