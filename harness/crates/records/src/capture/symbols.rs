//! The symbols that a capture keeps, so that it can be judged without the files that it mapped.

use super::Unwinding;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KeptSymbols {
    pub files: Vec<KeptFile>,
    /// The names that were searched for in the whole of each file.
    pub sought: Vec<String>,
    /// One line for each file whose symbols could not be read, with the reason.
    pub problems: Vec<String>,
    /// If the source of each sampled address was looked up, the functions that were searched for there and found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub functions: Option<Vec<String>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KeptFile {
    pub file: MappedFile,
    pub layout: FileLayout,
    /// The start, the size and the name of each symbol. Of those with one start, all but the first are aliases.
    pub symbols: Vec<(u64, u64, String)>,
    /// Whether `symbols` is the file's whole table, and not just the symbols that were sampled or searched for.
    pub is_whole: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_stripped: bool,
    /// Each rule that unwinding has used, and the addresses that have it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<(Unwinding, Vec<u64>)>,
    /// The source of each sampled address, if the file has debug information.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<(u64, Vec<SourceFrame>)>,
}

/// A function that is running at an address, and may have been inlined there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceFrame {
    pub function: Option<String>,
    /// The source file and the line.
    pub position: Option<(String, u32)>,
}

/// A file as a mapping describes it. A field that the mapping does not give is 0 or empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MappedFile {
    pub path: String,
    pub inode: u64,
    pub build_id: Vec<u8>,
}

/// The loadable segments of an ELF file, at the addresses that the file was linked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileLayout {
    pub segments: Vec<Segment>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Segment {
    pub address: u64,
    pub offset: u64,
    pub file_size: u64,
    pub memory_size: u64,
    pub is_code: bool,
}

impl Segment {
    /// Returns the load bias, given that the file's `offset` is mapped at `start`.
    pub fn bias(&self, start: u64, offset: u64) -> u64 {
        start.wrapping_sub(offset).wrapping_add(self.offset).wrapping_sub(self.address)
    }
}

impl FileLayout {
    /// Returns the first segment that a mapping holds a part of. Segments may share a page, so those that are
    /// executable exactly if the mapping is come first.
    pub fn segment_in(&self, offset: u64, len: u64, is_code: bool) -> Option<&Segment> {
        let overlaps = |segment: &&Segment| {
            segment.offset < offset.saturating_add(len) && offset < segment.offset.saturating_add(segment.file_size)
        };
        self.segments.iter().filter(overlaps).min_by_key(|segment| segment.is_code != is_code)
    }

    pub fn has_data(&self) -> bool {
        self.segments.iter().any(|segment| !segment.is_code) || self.has_bss()
    }

    pub fn has_bss(&self) -> bool {
        self.end() > self.end_of_contents()
    }

    pub fn start(&self) -> u64 {
        self.segments.iter().map(|segment| segment.address).min().unwrap_or(0)
    }

    pub fn end(&self) -> u64 {
        self.segments.iter().map(|segment| segment.address.saturating_add(segment.memory_size)).max().unwrap_or(0)
    }

    /// Returns the start of `.bss`, which is mapped as anonymous memory.
    pub fn end_of_contents(&self) -> u64 {
        self.segments.iter().map(|segment| segment.address.saturating_add(segment.file_size)).max().unwrap_or(0)
    }

    /// Returns the file offset of an address in the file's code.
    pub fn code_offset(&self, address: u64) -> Option<u64> {
        self.segments.iter().filter(|segment| segment.is_code).find_map(|segment| {
            address
                .checked_sub(segment.address)
                .filter(|&inside| inside < segment.file_size)?
                .checked_add(segment.offset)
        })
    }
}
