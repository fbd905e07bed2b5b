//! A sample's command and files come from other records. If those records are missing, the fields are unknown and not
//! absent, because the task still had a name and the address still lay in a mapping.

use super::unnamed::file_at;
use super::{Evidence, Row};
use crate::spec::expect::Path;
use perfspec_records::abi::attr;
use perfspec_records::abi::fields::{self, Role};
use perfspec_records::decode::FieldSet;
use perfspec_records::value::{Value, field};
use std::fmt;

const COMM: &str = "comm";
pub(super) const DSO: &str = "dso";
const ADDR_FILE: &str = "addr_file";
/// The kernel gives this id for a task that is exiting and has already lost its pid.
const NO_TASK: i128 = u32::MAX as i128;

/// The reason why a sample has no command, file or symbol.
#[derive(Clone, Copy)]
pub enum Unresolved {
    Name {
        tid: i128,
    },
    Code,
    CodeLost,
    CodeUnlisted {
        pid: i128,
    },
    Data,
    /// This file should have debug information, and has none.
    Source {
        file: &'static str,
    },
}

impl fmt::Display for Unresolved {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Unresolved::Name { tid } => {
                write!(out, "no record gives the name of task {tid}; that needs an event with `track: [comm]`")
            }
            Unresolved::Code => {
                write!(out, "no record gives the mapping at a sample's `ip`; that needs an event with `track: [mmap]`")
            }
            Unresolved::CodeLost => write!(out, "the record of the mapping at a sample's `ip` was lost or overwritten"),
            Unresolved::CodeUnlisted { pid } => write!(
                out,
                "perf ran out of time while it listed the mappings of process {pid}, so some of its samples have no file"
            ),
            Unresolved::Source { file } => write!(
                out,
                "an address lies in {file}, whose debug information was not read; build it with `-g`, or narrow the selection by `dso`"
            ),
            Unresolved::Data => write!(
                out,
                "no record gives the mapping at a sample's `addr`; that needs an event with `track: [mmap_data]`"
            ),
        }
    }
}

/// Whether a path names a field that comes from the records of tasks and mappings.
pub(super) fn is_resolved(path: &Path) -> bool {
    match path.first_name() {
        Some(COMM | DSO | ADDR_FILE) => true,
        _ => {
            matches!(path.field().role, Role::Symbol | Role::SymbolOffset)
                || is_of_callchain(path)
                || path.starts_with_any(&fields::SOURCE)
        }
    }
}

fn is_of_callchain(path: &Path) -> bool {
    path.starts_with_any(&[fields::CALLCHAIN_SYMBOLS, fields::SOURCE_FRAMES])
}

/// Adds the fields that show whether the needed ones could be resolved.
pub(super) fn with_prerequisites(needed: FieldSet, has_symbols: bool) -> FieldSet {
    let prerequisites =
        [fields::PID.name, fields::TID.name, fields::CPUMODE.name, fields::IP.name, fields::ADDR.name, DSO];
    let of_source = fields::SOURCE.map(|field| field.name);
    if [COMM, DSO, ADDR_FILE].into_iter().chain(of_source).any(|name| needed.has(name)) {
        needed.and(FieldSet::of(prerequisites))
    } else {
        // The decoder adds the others to a sample that lacks this one.
        needed.and(FieldSet::of(has_symbols.then_some(DSO)))
    }
}

impl Evidence<'_> {
    /// Says why a sample lacks the path's field, if the cause is a missing record.
    pub(super) fn unresolved(&self, path: &Path, row: &Row, watches_others: bool) -> Option<Unresolved> {
        let lacks = |name: &str| field(&row.fields, name).is_none();
        let tid = row.number(fields::TID);
        let why = match path.first_name()? {
            COMM => Unresolved::Name { tid: tid.filter(|_| lacks(COMM))? },
            ADDR_FILE if !lacks(ADDR_FILE) => return None,
            ADDR_FILE if !self.events.iter().any(|event| event.attr.has(attr::MMAP_DATA)) => {
                row.number(fields::ADDR).filter(|&addr| self.is_of_user(addr)).map(|_| Unresolved::Data)?
            }
            _ if lacks(DSO) && is_resolved(path) && (is_of_callchain(path) || row.value(path).is_none()) => {
                self.unmapped(row)?
            }
            _ if !row.symbols.sourceless.is_empty() && path.starts_with_any(&fields::SOURCE) => {
                let of_ip = || file_at(&row.symbols.sourceless, row.number(fields::IP)?);
                Unresolved::Source { file: if is_of_callchain(path) { row.symbols.sourceless[0].1 } else { of_ip()? } }
            }
            _ => return None,
        };
        // A live case knows nothing of the machine's other tasks, and its spec is not about them.
        let is_other_task = |tid| tid == NO_TASK || (watches_others && self.task(tid).is_none());
        (!tid.is_some_and(is_other_task)).then_some(why)
    }

    /// Says why a user-mode sample has no file. In a complete recording from another tool, a sample outside all of its
    /// process's mappings rightly has none.
    #[cold]
    fn unmapped(&self, row: &Row) -> Option<Unresolved> {
        let is_in_user_mode = row.get(fields::CPUMODE).and_then(Value::as_str) == Some("user");
        row.number(fields::IP).filter(|&ip| is_in_user_mode && self.is_of_user(ip))?;
        let (census, pid) = (self.census(), row.number(fields::PID));
        let overwrites_mappings =
            self.events.iter().any(|event| event.attr.has(attr::WRITE_BACKWARD) && event.attr.has(attr::MMAP));
        let has_loss = census.rings.iter().any(|ring| !ring.losses.is_empty()) || !census.closing_losses.is_empty();
        match pid {
            Some(pid) if census.partly_mapped.contains(&pid) => Some(Unresolved::CodeUnlisted { pid }),
            _ if has_loss || overwrites_mappings => Some(Unresolved::CodeLost),
            Some(pid) if census.mapped.contains(&pid) && (!self.has_ledger() || self.journal.tool.is_some()) => None,
            _ => Some(Unresolved::Code),
        }
    }

    fn is_of_user(&self, address: i128) -> bool {
        (1..self.kernel().start.into()).contains(&address)
    }
}
