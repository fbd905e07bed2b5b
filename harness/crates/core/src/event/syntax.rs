//! A parsed event string.

use perfspec_records::abi::attr::{self, Attr, Field};
use perfspec_records::abi::event_names::{self, Generic};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Syntax {
    pub text: String,
    pub kind: EventKind,
    /// The fields that the modifiers and perf's own terms set, plus `type` and `config` if they are the same on every
    /// machine.
    pub attr: Attr,
    /// Whether the string has the modifier `:P`.
    pub most_precise: bool,
    pub has_modifiers: bool,
    /// The attr fields that the string determines. The event's keys must not contradict them.
    pub stated: Vec<Stated>,
    /// The `config` fields that the event's keys set. The PMU's terms are later written over these values.
    pub configs: Vec<(Field, u64)>,
}

/// An attr field, and the part of an event string that determines it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stated {
    pub field: Field,
    /// The field's value, or `None` if that depends on the machine.
    pub value: Option<u64>,
    /// The part of the string, worded for a message, as in "the modifier `u`".
    pub by: String,
}

impl Stated {
    pub(super) fn new(field: Field, attr: &Attr, by: impl Into<String>) -> Stated {
        Stated { field, value: Some(attr.get(field)), by: by.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EventKind {
    Generic(Generic),
    Raw,
    /// An event written as `pmu/terms/`. A bare sysfs alias has no `pmu`, and the alias is its first term.
    Sysfs {
        pmu: Option<String>,
        terms: Vec<PmuTerm>,
    },
    Tracepoint {
        system: String,
        name: String,
    },
    /// A breakpoint. It holds `None` if its address is given as a number.
    Breakpoint(Option<NamedAddress>),
    Uprobe {
        place: NamedAddress,
        on_return: bool,
    },
    Usdt(UsdtName),
    Kprobe {
        symbol: String,
        on_return: bool,
    },
}

/// A term whose meaning is defined in the PMU's sysfs folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PmuTerm {
    pub name: String,
    pub value: Option<u64>,
}

/// A region or function of the workload, or a symbol of a command's program or of a library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedAddress {
    /// The path or the name of the file that has the symbol, if the string gives one.
    pub file: Option<String>,
    pub name: String,
    pub offset: u64,
}

/// A USDT probe of a command's program or of a library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UsdtName {
    /// The path or the name of the file that has the probe, if the string gives one.
    pub file: Option<String>,
    pub provider: String,
    pub name: String,
}

impl Syntax {
    /// Returns what a breakpoint or uprobe points at. The code that opens the event fills in `bp_addr`, or the path and
    /// file offset in `config1` and `config2`.
    pub fn place(&self) -> Option<NamedAddress> {
        match &self.kind {
            EventKind::Breakpoint(place) => place.clone(),
            EventKind::Uprobe { place, .. } => Some(place.clone()),
            _ => None,
        }
    }

    /// Returns the file that a breakpoint, a uprobe or a USDT probe names.
    pub fn file(&self) -> Option<&str> {
        match &self.kind {
            EventKind::Breakpoint(Some(place)) | EventKind::Uprobe { place, .. } => place.file.as_deref(),
            EventKind::Usdt(probe) => probe.file.as_deref(),
            _ => None,
        }
    }

    /// Returns a kprobe's symbol, which `config1` must point at.
    pub fn kernel_symbol(&self) -> Option<&str> {
        match &self.kind {
            EventKind::Kprobe { symbol, .. } => Some(symbol),
            _ => None,
        }
    }

    /// Whether hardware or a timer drives the event, so that the number of samples cannot be predicted.
    pub fn is_statistical(&self) -> bool {
        match &self.kind {
            EventKind::Generic(generic) => {
                generic.kind != event_names::TYPE_SOFTWARE || event_names::is_timer(generic.config)
            }
            EventKind::Sysfs { pmu: Some(pmu), terms } if pmu == "software" => {
                let named = terms.iter().find_map(|term| Generic::named(&term.name));
                event_names::is_timer(named.map_or(self.attr.get(attr::CONFIG), |generic| generic.config))
            }
            EventKind::Sysfs { pmu, .. } => pmu.as_deref().is_none_or(event_names::is_hardware_pmu),
            EventKind::Raw => true,
            _ => false,
        }
    }

    pub fn is_tracepoint(&self) -> bool {
        matches!(self.kind, EventKind::Tracepoint { .. })
    }

    /// Returns a tracepoint's folder under `events` in tracefs.
    pub fn tracepoint_folder(&self) -> Option<String> {
        if let EventKind::Tracepoint { system, name } = &self.kind { Some(format!("{system}/{name}")) } else { None }
    }

    pub fn is_breakpoint(&self) -> bool {
        matches!(self.kind, EventKind::Breakpoint(_))
    }

    /// Whether the event is one of the uprobe PMU, as a USDT probe is too.
    pub fn is_uprobe(&self) -> bool {
        matches!(self.kind, EventKind::Uprobe { .. } | EventKind::Usdt(_))
    }

    /// Returns the part of the attr that does not depend on the machine.
    pub fn base_attr(&self) -> Attr {
        self.attr.clone()
    }
}

impl fmt::Display for Syntax {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    pub message: String,
    /// A complete phrase, such as "did you mean `minor-faults`?".
    pub suggestion: Option<String>,
}

impl SyntaxError {
    pub(super) fn new(message: impl Into<String>) -> SyntaxError {
        SyntaxError { message: message.into(), suggestion: None }
    }

    pub(super) fn suggest(self, suggestion: impl Into<String>) -> SyntaxError {
        SyntaxError { suggestion: Some(suggestion.into()), ..self }
    }
}
