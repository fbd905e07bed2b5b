//! The whole capture is stored in a header section that `perf` ignores.
//!
//! The section has a prelude, the capture as JSON without the bytes of its rings and traces, and a table of where those
//! bytes lie in the file. Most rings and traces are in the data section unchanged. The others follow the table.

use super::format::{Bytes, SECTION_SIZE, Section};
use super::input::Sections;
use super::{Error, Input, migration};
use crate::capture::{Capture, SpooledBytes};
use crate::decode::{Cursor, Endian, Malformed};
use std::borrow::Cow;
use std::io;
use std::path::Path;

const MAGIC: &[u8] = b"PERFSPEC";
const VERSION: u32 = 1;
/// The prelude has the magic, the version, a CRC-32 of the JSON, rings and traces, and the size of the JSON.
const PRELUDE_SIZE: u64 = 24;

/// Reads a stored capture, or returns `None` for a perf.data file that `perfspec` did not write.
pub fn read_capture(path: &Path) -> Result<Option<Capture>, Error> {
    Input::open(path)?.capture()
}

fn checksum(json: &[u8], capture: &Capture) -> io::Result<u32> {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(json);
    let mut add = |bytes: &[u8]| {
        hasher.update(bytes);
        Ok(())
    };
    capture.spooled_bytes().try_for_each(|bytes| bytes.each_chunk(&mut add))?;
    Ok(hasher.finalize())
}

/// Returns the parts of a section that starts at `offset`. `places` has the offset of each ring and piece of trace that
/// is in the file already.
pub(super) fn write<'a>(
    capture: &'a Capture,
    offset: u64,
    places: &[Option<u64>],
) -> io::Result<Vec<Cow<'a, SpooledBytes>>> {
    let json = serde_json::to_vec(capture).expect("a capture is plain data");
    let mut head = Bytes::default();
    head.raw(MAGIC).u32(VERSION).u32(checksum(&json, capture)?).u64(json.len() as u64).raw(&json);
    let mut end = offset + head.0.len() as u64 + SECTION_SIZE * places.len() as u64;
    let mut parts = Vec::new();
    for (bytes, place) in capture.spooled_bytes().zip(places) {
        let size = bytes.len() as u64;
        head.section(Section { offset: place.unwrap_or(end), size });
        if place.is_none() {
            parts.push(Cow::Borrowed(bytes));
            end += size;
        }
    }
    parts.insert(0, Cow::Owned(head.take().into()));
    Ok(parts)
}

pub(super) fn read(file: &mut Sections, section: Section) -> Result<Option<Capture>, Error> {
    let damaged =
        |problem: &dyn std::fmt::Display| Error::damaged(section.offset, format!("stored capture: {problem}"));
    let prelude = file.read(Section { size: PRELUDE_SIZE, ..section }, "stored capture")?;
    let prelude = prelude.strip_prefix(MAGIC).ok_or_else(|| damaged(&"it does not start with `PERFSPEC`"))?;
    let (version, sum, json_size) = read_prelude(&mut Cursor::new(prelude, Endian::Little)).map_err(|e| damaged(&e))?;
    if version > VERSION {
        return Err(Error::TooNew { found: version, known: VERSION });
    }
    let json_section = Section { offset: section.offset + PRELUDE_SIZE, size: json_size };
    let json = file.read(json_section, "stored capture")?;
    let mut capture: Capture = serde_json::from_slice(&json).map_err(|error| damaged(&error))?;

    let table = Section { offset: json_section.end(), size: SECTION_SIZE * capture.spooled_bytes().count() as u64 };
    let table = file.read(table, "stored capture")?;
    let mut table = Cursor::new(&table, Endian::Little);
    for ring in &mut capture.rings {
        for bytes in [&mut ring.bytes].into_iter().chain(ring.aux.iter_mut().map(|chunk| &mut chunk.bytes)) {
            *bytes = file.spooled_bytes(Section::read(&mut table, "table").map_err(|e| damaged(&e))?, "records")?;
        }
    }
    if checksum(&json, &capture)? != sum {
        return Err(damaged(&"its checksum is wrong"));
    }
    migration::migrate(&mut capture);
    Ok(Some(capture))
}

fn read_prelude(from: &mut Cursor) -> Result<(u32, u32, u64), Malformed> {
    Ok((from.u32("version")?, from.u32("checksum")?, from.u64("size")?))
}
