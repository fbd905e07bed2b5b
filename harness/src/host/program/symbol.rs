//! Finds the symbol that a breakpoint or a uprobe names, before its program has started.

use super::at_first_instruction;
use crate::host::NotRun;
use perfspec_core::event::syntax::NamedAddress;
use perfspec_core::needs::{Capability, Missing};
use perfspec_core::spec::syntax::{Location, Problem};
use perfspec_records::capture::FileLayout;
use perfspec_records::symbols::{ElfError, ElfFile};
use perfspec_workloads::config::Command;
use std::path::PathBuf;

/// A place in a program.
pub struct Site {
    pub program: PathBuf,
    /// The index of the command that runs the program.
    pub command: usize,
    /// The link-time address.
    pub address: u64,
    pub layout: FileLayout,
    pub is_movable: bool,
}

/// Searches the commands' programs in order, and returns the first match.
pub fn find_symbol(place: &NamedAddress, commands: &[Command]) -> Result<Site, Problem> {
    let (name, problem) = (&place.name, |message: String| Problem::at(Location::default(), message));
    let mut known = Vec::new();
    for (command, Command { path, .. }) in commands.iter().enumerate() {
        let (headers, table) = match ElfFile::open(path).and_then(|file| Ok((file.headers()?, file.symbols(None)?))) {
            Ok(read) => read,
            Err(ElfError::NotElf) => continue,
            Err(error) => return Err(problem(format!("cannot read symbols from {}: {error}", path.display()))),
        };
        match table.named(name)[..] {
            [] => known.extend(table.list().map(|(.., name)| name)),
            [(_, size)] if place.offset >= size => {
                return Err(problem(format!("offset {} is outside `{name}`, which has {size} bytes", place.offset)));
            }
            [(start, _)] => {
                let (layout, is_movable) = (headers.layout, headers.is_movable);
                return Ok(Site {
                    program: path.clone(),
                    command,
                    address: start.wrapping_add(place.offset),
                    layout,
                    is_movable,
                });
            }
            ref several => {
                let message = format!("{} has {} symbols named `{name}`", path.display(), several.len());
                return Err(problem(message).help("rename one, or give the mangled name of an overloaded function"));
            }
        }
    }
    let unknown = problem(format!("no command's program has the symbol `{name}`"));
    let meant = perfspec_core::suggest::closest(name, known.iter().map(String::as_str));
    Err(unknown
        .label(meant.map(|meant| format!("did you mean `{meant}`?")).unwrap_or_default())
        .help("write the command as a list, as in `command: [./program]`; if it is one string, its program is `sh`"))
}

impl Site {
    /// Returns the site's offset in the file, which is what a uprobe takes.
    pub fn code_offset(&self) -> Result<u64, Problem> {
        let no_code = || Problem::at(Location::default(), "a uprobe needs a function, but this symbol is a variable");
        self.layout.code_offset(self.address).ok_or_else(no_code)
    }

    /// Returns the site's address in the running program. Workloads run without address randomisation, so starting the
    /// program once shows where it will be loaded.
    pub fn loaded_address(&self) -> Result<u64, NotRun> {
        if !self.is_movable {
            return Ok(self.address);
        }
        let unknown_address = |why: String| {
            let why = format!("cannot find out where {} will be loaded: {why}", self.program.display());
            Missing::new(Capability::Privilege, why, "link it with -no-pie, or allow `personality` and `ptrace`")
        };
        let status = at_first_instruction(&self.program, |pid| std::fs::read_to_string(format!("/proc/{pid}/stat")));
        let status = status.map_err(|error| unknown_address(error.to_string()))?;
        const START_CODE: usize = 23;
        let start = status.rsplit_once(") ").and_then(|(_, rest)| rest.split(' ').nth(START_CODE)?.parse::<u64>().ok());
        let linked = self.layout.segments.iter().filter(|segment| segment.is_code).map(|segment| segment.address).min();
        let (start, linked) = start
            .filter(|&start| start > 1)
            .zip(linked)
            .ok_or_else(|| unknown_address("/proc does not show the address".to_owned()))?;
        Ok(self.address.wrapping_add(start.wrapping_sub(linked)))
    }
}
