//! The "tracing data" holds the tracepoints' formats, and has a byte order of its own.

use super::format::{Bytes, until_nul};
use crate::capture::{Event, Tracepoint};
use crate::decode::{Cursor, Endian, Malformed};
use std::collections::{BTreeMap, BTreeSet};

const MAGIC: &[u8] = b"\x17\x08\x44tracing";
/// The pages of ftrace's own buffer do not matter to perf events, but `perf` takes the size of a long from `commit`.
const PAGE_HEADER: &str = "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;
\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;
\tfield: char data;\toffset:16;\tsize:4080;\tsigned:0;
";

pub fn read(bytes: &[u8]) -> Result<Vec<Tracepoint>, Malformed> {
    let mut from = Cursor::new(bytes.strip_prefix(MAGIC).ok_or(Malformed::Short("magic"))?, Endian::Little);
    from.c_string("version")?;
    if from.take(2, "byte order")?[0] == 1 {
        from.endian = Endian::Big;
    }
    from.u32("page size")?;
    for header in ["header_page", "header_event"] {
        from.c_string(header)?;
        file(&mut from, header)?;
    }
    let mut tracepoints = Vec::new();
    read_system("ftrace", &mut from, &mut tracepoints)?;
    for _ in 0..from.u32("systems")? {
        let system = from.c_string("system")?;
        // Each format keeps a copy of the name.
        let system = system.get(..256).map_or(Ok(system), |_| Err(Malformed::TooLarge("system")))?;
        read_system(&until_nul(system), &mut from, &mut tracepoints)?;
    }
    Ok(tracepoints)
}

fn read_system(system: &str, from: &mut Cursor, tracepoints: &mut Vec<Tracepoint>) -> Result<(), Malformed> {
    for _ in 0..from.u32("formats")? {
        tracepoints.push(Tracepoint { system: system.to_owned(), format: until_nul(file(from, "format")?) });
    }
    Ok(())
}

fn file<'a>(from: &mut Cursor<'a>, name: &'static str) -> Result<&'a [u8], Malformed> {
    let size = from.u64(name)?;
    from.take(size, name)
}

/// Returns the tracing data, or `None` if no event is a tracepoint.
pub fn write(events: &[Event]) -> Option<Vec<u8>> {
    let mut systems: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for tracepoint in events.iter().filter_map(|event| event.tracepoint.as_ref()) {
        systems.entry(&tracepoint.system).or_default().insert(&tracepoint.format);
    }
    let mut out = Bytes::default();
    // The data is little-endian, with 8-byte longs.
    out.raw(MAGIC).raw(b"0.6\0").raw(&[0, 8]).u32(4096);
    out.raw(b"header_page\0").u64(PAGE_HEADER.len() as u64).raw(PAGE_HEADER.as_bytes()).raw(b"header_event\0").u64(0);
    out.u32(0).u32(systems.len() as u32);
    for (system, formats) in &systems {
        out.raw(system.as_bytes()).raw(&[0]).u32(formats.len() as u32);
        for format in formats {
            out.u64(format.len() as u64).raw(format.as_bytes());
        }
    }
    // There are no kernel symbols, printk formats or saved commands.
    out.u32(0).u32(0).u64(0);
    (!systems.is_empty()).then(|| out.take())
}
