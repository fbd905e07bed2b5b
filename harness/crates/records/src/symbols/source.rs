//! Finds the source line of an address, and the functions that were inlined there, in a file's debug information.

use super::elf::{ElfError, ElfFile};
use crate::capture::SourceFrame;
use crate::demangle::{demangled, short_name};
use addr2line::Context;
use gimli::{Dwarf, EndianRcSlice, LittleEndian, SectionId};

/// Damaged debug information can nest functions without end.
const MOST_INLINED: usize = 256;

pub struct DebugInfo(Context<EndianRcSlice<LittleEndian>>);

impl DebugInfo {
    /// Returns `None` if the file has no debug information. `shared` is the file in which `dwz` has put what several
    /// files have in common.
    pub fn read(file: &ElfFile, shared: Option<&ElfFile>) -> Result<Option<DebugInfo>, String> {
        let mut dwarf = Dwarf::load(|id| section(file, id)).map_err(|error| error.to_string())?;
        if dwarf.units().next().is_ok_and(|first| first.is_none()) {
            return Ok(None);
        }
        if let Some(shared) = shared {
            dwarf.load_sup(|id| section(shared, id)).map_err(|error| error.to_string())?;
        }
        Context::from_dwarf(dwarf).map(|context| Some(DebugInfo(context))).map_err(damaged)
    }

    pub fn at(&self, address: u64) -> Result<Vec<SourceFrame>, String> {
        let (mut found, mut frames) = (self.0.find_frames(address).skip_all_loads().map_err(damaged)?, Vec::new());
        while let Some(frame) = found.next().map_err(damaged)?.filter(|_| frames.len() < MOST_INLINED) {
            let name = frame.function.as_ref().and_then(|function| function.raw_name().ok());
            frames.push(SourceFrame {
                function: name.map(|name| short_name(&demangled(&name)).to_owned()),
                position: frame.location.and_then(|place| Some((place.file?.to_owned(), place.line?))),
            });
        }
        Ok(frames)
    }
}

fn section(file: &ElfFile, id: SectionId) -> Result<EndianRcSlice<LittleEndian>, ElfError> {
    use SectionId::*;
    // These describe variables, types and macros.
    let is_needed = !matches!(id, DebugLoc | DebugLocLists | DebugTypes | DebugMacinfo | DebugMacro);
    let bytes = if is_needed { file.section(id.name())?.bytes } else { Vec::new() };
    Ok(EndianRcSlice::new(bytes.into(), LittleEndian))
}

fn damaged(error: gimli::Error) -> String {
    format!("its debug information is damaged: {error}")
}
