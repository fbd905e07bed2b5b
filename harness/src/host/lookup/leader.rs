//! The events that some CPUs demand ahead of another in its group.

use super::LookedUp;
use crate::host::machine::Pmu;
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
    /// Whether it must lead the whole group. Otherwise any place ahead of the event will do.
    pub leads: bool,
    /// How the kernel refuses the event without it.
    pub refusal: i32,
}

impl ForcedLeader {
    /// Whether this attr is the same event, however a spec spelt it.
    pub fn is(&self, other: &Attr) -> bool {
        code(&self.attr) == code(other)
    }
}

fn code(attr: &Attr) -> (u64, u64) {
    (attr.get(attr::TYPE), attr.get(attr::CONFIG) & EVENT_CODE)
}

/// Returns the event that must come first, if any. Sapphire Rapids and its kin give a load's data source only behind
/// `mem-loads-aux`. From Ice Lake on, the topdown metrics of a big core are shares of `slots`, which must lead them.
pub fn demanded(core: &Pmu, resolved: &LookedUp) -> Option<ForcedLeader> {
    let (kind, event) = code(&resolved.attr);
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
    for field in [attr::EXCLUDE_USER, attr::EXCLUDE_KERNEL, attr::EXCLUDE_HV] {
        attr.set(field, resolved.attr.get(field));
    }
    Some(ForcedLeader { name: name.to_owned(), attr, leads, refusal })
}
