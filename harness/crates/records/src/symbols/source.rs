//! Finds the source line of an address, and the functions that were inlined there, in a file's debug information.

use super::elf::{ElfError, ElfFile};
use crate::capture::SourceFrame;
use crate::demangle::{demangled, last_identifier};
use addr2line::{Context, LookupResult};
use gimli::{Dwarf, EndianRcSlice, LittleEndian, Section, SectionId};

/// Damaged debug information can nest functions without end.
const MOST_INLINED: usize = 256;

type Bytes = EndianRcSlice<LittleEndian>;

pub struct DebugInfo {
    context: Context<Bytes>,
    /// The sections that have the names of functions.
    names: Vec<Bytes>,
}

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
        let own_and_shared = [Some(&dwarf), dwarf.sup()].into_iter().flatten();
        let names = own_and_shared
            .flat_map(|part| [part.debug_str.reader().clone(), part.debug_info.reader().clone()])
            .collect();
        Ok(Some(DebugInfo { context: Context::from_dwarf(dwarf).map_err(damaged)?, names }))
    }

    /// Whether anything in the source is called as the pattern's last identifier says. That is enough to tell a
    /// misspelt function.
    pub fn mentions(&self, pattern: &str) -> bool {
        let ending: &[u8] = if pattern.contains('*') { b"" } else { b"\0" };
        let name = [last_identifier(pattern).as_bytes(), ending].concat();
        self.names.iter().any(|section| memchr::memmem::find(section, &name).is_some())
    }

    pub fn at(&self, address: u64) -> Result<Vec<SourceFrame>, String> {
        let LookupResult::Output(found) = self.context.find_frames(address) else {
            return Err("it was built with -gsplit-dwarf, and .dwo files are not read".to_owned());
        };
        let (mut found, mut frames) = (found.map_err(damaged)?, Vec::new());
        while let Some(frame) = found.next().map_err(damaged)?.filter(|_| frames.len() < MOST_INLINED) {
            let name = frame.function.as_ref().and_then(|function| function.raw_name().ok());
            frames.push(SourceFrame {
                function: name.map(|name| demangled(&name).into_owned()),
                position: frame.location.and_then(|place| Some((place.file?.to_owned(), place.line?))),
            });
        }
        Ok(frames)
    }
}

fn section(file: &ElfFile, id: SectionId) -> Result<Bytes, ElfError> {
    use SectionId::*;
    // These describe variables, types and macros.
    let is_needed = !matches!(id, DebugLoc | DebugLocLists | DebugTypes | DebugMacinfo | DebugMacro);
    let bytes = if is_needed { file.section(id.name())?.bytes } else { Vec::new() };
    Ok(EndianRcSlice::new(bytes.into(), LittleEndian))
}

fn damaged(error: gimli::Error) -> String {
    format!("its debug information is damaged: {error}")
}
