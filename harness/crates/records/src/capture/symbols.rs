//! The symbols that a capture keeps, so that it can be judged without the files that it mapped.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KeptSymbols {
    pub files: Vec<KeptFile>,
    /// The names that were searched for in the whole of each file.
    pub sought: Vec<String>,
    /// Why some files gave no symbols.
    pub problems: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KeptFile {
    pub file: MappedFile,
    pub layout: FileLayout,
    /// Each has a start, a size and a name.
    pub symbols: Vec<(u64, u64, String)>,
    /// Otherwise it has only the symbols that were sampled or sought.
    pub is_whole: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_stripped: bool,
}

/// A file as a mapping describes it. What the mapping does not say is 0 or empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MappedFile {
    pub path: String,
    pub inode: u64,
    pub build_id: Vec<u8>,
}

/// Where the parts of an ELF file go, in the addresses that it was linked for.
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

impl FileLayout {
    /// Gives how far the file was moved, if this mapping of it holds its code.
    pub fn bias(&self, start: u64, len: u64, offset: u64) -> Option<u64> {
        let overlaps = |segment: &&Segment| {
            segment.offset < offset.saturating_add(len) && offset < segment.offset.saturating_add(segment.file_size)
        };
        let code = self.segments.iter().filter(|segment| segment.is_code).find(overlaps)?;
        Some(start.wrapping_sub(offset).wrapping_add(code.offset).wrapping_sub(code.address))
    }

    pub fn start(&self) -> u64 {
        self.segments.iter().map(|segment| segment.address).min().unwrap_or(0)
    }

    pub fn end(&self) -> u64 {
        self.segments.iter().map(|segment| segment.address.saturating_add(segment.memory_size)).max().unwrap_or(0)
    }

    /// Gives where `.bss` begins, which is mapped as anonymous memory.
    pub fn end_of_contents(&self) -> u64 {
        self.segments.iter().map(|segment| segment.address.saturating_add(segment.file_size)).max().unwrap_or(0)
    }

    /// Gives the offset in the file of an address in its code.
    pub fn code_offset(&self, address: u64) -> Option<u64> {
        self.segments.iter().filter(|segment| segment.is_code).find_map(|segment| {
            address
                .checked_sub(segment.address)
                .filter(|&inside| inside < segment.file_size)?
                .checked_add(segment.offset)
        })
    }
}
