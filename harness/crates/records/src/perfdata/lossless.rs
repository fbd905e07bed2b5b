//! The whole capture is stored at the end of the file, behind everything that the header tells `perf` about.
//!
//! The section has a prelude, the capture as JSON without the bytes of its rings and traces, and a table of where those
//! bytes lie in the file. Most rings and traces are in the data section unchanged. The others follow the table. The
//! file ends with a footer, which is the section's offset and the magic.

use super::format::{Bytes, FILE_HEADER_SIZE, SECTION_SIZE, Section};
use super::input::Sections;
use super::{Error, Input, migration};
use crate::capture::{Capture, SpooledBytes};
use crate::decode::{Cursor, Endian, Malformed};
use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

/// The magic also follows the header that perfspec writes, so that a file which has lost its end is still recognised.
pub(super) const MAGIC: &[u8] = b"PERFSPEC";
const FOOTER_SIZE: u64 = 16;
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
    parts.push(Cow::Owned(Bytes::default().u64(offset).raw(MAGIC).take().into()));
    Ok(parts)
}

/// Finds the section through the footer. Returns `None` for a file that perfspec did not write.
pub(super) fn find(file: &File, size: u64) -> Option<Result<Section, Error>> {
    let word = |offset: u64| {
        let mut bytes = [0; 8];
        file.read_exact_at(&mut bytes, offset).ok().map(|()| bytes)
    };
    let footer = size.checked_sub(FOOTER_SIZE)?;
    if word(footer + 8)? == MAGIC {
        let offset = u64::from_le_bytes(word(footer)?).min(footer);
        return Some(Ok(Section { offset, size: footer - offset }));
    }
    (word(FILE_HEADER_SIZE)? == MAGIC).then(|| Err(Error::damaged(size, "stored capture: the file has lost its end")))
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
    for bytes in capture.spooled_bytes_mut() {
        *bytes = file.spooled_bytes(Section::read(&mut table, "table").map_err(|e| damaged(&e))?, "records")?;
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
