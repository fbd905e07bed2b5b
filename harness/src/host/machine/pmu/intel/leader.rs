//! Finds the extra event that some CPUs require before another event in its group.

use crate::host::machine::pmu::{MODES, Pmu};
use perfspec_records::abi::attr::{self, Attr};

/// The event select and unit mask of an Intel config.
const EVENT_CODE: u64 = 0xffff;
/// A topdown metric has event select 0, and a unit mask from 0x80 to 0x87.
const METRIC_CODE: u64 = 0x8000;
const METRIC_NUMBER: u64 = 0x0700;

#[derive(Clone, Debug, PartialEq)]
pub struct ForcedLeader {
    pub name: String,
    pub attr: Attr,
    /// Whether the extra event must lead the whole group. Otherwise it may be anywhere before the event that needs it.
    pub leads: bool,
    /// The errno that the kernel returns if the extra event is missing.
    pub refusal: i32,
}

impl ForcedLeader {
    /// Whether `other` is the same event, however the spec wrote it.
    pub fn is(&self, other: &Attr) -> bool {
        code(&self.attr) == code(other)
    }
}

fn code(attr: &Attr) -> (u64, u64) {
    (attr.get(attr::TYPE), attr.get(attr::CONFIG) & EVENT_CODE)
}

/// Returns the event that must come first in the group, if any. Sapphire Rapids and related cores report a load's data
/// source only if `mem-loads-aux` comes before it. From Ice Lake on, a big core's topdown metrics are fractions of
/// `slots`, which must lead them.
pub fn required(core: &Pmu, wanted: &Attr) -> Option<ForcedLeader> {
    let (kind, event) = code(wanted);
    let is_load = core.alias_event("mem-loads").is_some_and(|loads| code(&loads) == (kind, event));
    let is_metric = kind == core.number && event & !METRIC_NUMBER == METRIC_CODE;
    let (name, leads, refusal) = if is_load {
        ("mem-loads-aux", false, libc::ENODATA)
    } else if is_metric {
        ("slots", true, libc::EINVAL)
    } else {
        return None;
    };
    let mut attr = core.alias_event(name)?;
    for field in MODES {
        attr.set(field, wanted.get(field));
    }
    Some(ForcedLeader { name: name.to_owned(), attr, leads, refusal })
}
