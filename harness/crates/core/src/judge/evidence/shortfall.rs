//! Works out, from an event's attr and its spec, which fields of its samples may be incomplete.

use crate::spec::Spec;
use crate::spec::expect::Path;
use perfspec_records::abi::bits::{branch, sample};
use perfspec_records::abi::callchain::{self, UserFrames};
use perfspec_records::abi::{attr, fields};
use perfspec_records::capture::Event;
use perfspec_records::decode::SAMPLE_HEAD;

/// What an event's samples may lack.
#[derive(Clone, Copy)]
pub(super) struct Shortfall {
    pub period: bool,
    pub frames: Option<UserFrames>,
    pub unwinds: bool,
    /// Whether the samples have a callchain, or a copy of the stack to unwind.
    pub has_stack: bool,
    /// A callchain with this many frames may be truncated. Only another recorder's event has such a limit, because a
    /// spec with its own events chose the limit itself.
    pub most_frames: Option<usize>,
    pub unknown_bits: Option<UnknownBits>,
    /// Whether the event of a live case also samples tasks that are not the workload's.
    pub watches_others: bool,
}

/// A bit mask in the attr that has bits which perfspec does not know.
#[derive(Clone, Copy)]
pub struct UnknownBits {
    pub mask: attr::Field,
    /// The bits of `sample_type` whose fields come before any data that the unknown bits add.
    ahead: u64,
}

impl UnknownBits {
    fn of(event: &Event) -> Option<UnknownBits> {
        let (sampled, head): (u64, u64) = (event.attr.get(attr::SAMPLE_TYPE), SAMPLE_HEAD.iter().sum());
        if sample::SET.unknown(sampled) != 0 {
            return Some(UnknownBits { mask: attr::SAMPLE_TYPE, ahead: head });
        }
        let mask = attr::BRANCH_SAMPLE_TYPE;
        let is_unknown = sampled & sample::BRANCH_STACK != 0 && branch::SET.unknown(event.attr.get(mask)) != 0;
        is_unknown.then_some(UnknownBits { mask, ahead: head | sample::READ | sample::CALLCHAIN | sample::RAW })
    }

    pub fn may_shift(self, path: &Path) -> bool {
        let behind = fields::SAMPLE_BITS.iter().filter(|row| row.bit & self.ahead == 0);
        behind.flat_map(|row| row.fields).any(|field| path.first_name() == Some(field.name))
    }
}

impl Shortfall {
    pub fn of(event: &Event, index: usize, spec: &Spec) -> Shortfall {
        let period = event.period_changes && event.attr.get(attr::SAMPLE_TYPE) & sample::PERIOD == 0;
        let has_foreign_chains =
            spec.has_foreign_events() && event.attr.get(attr::SAMPLE_TYPE) & sample::CALLCHAIN != 0;
        let is_excluded = has_foreign_chains && event.attr.has(attr::EXCLUDE_CALLCHAIN_USER);
        Shortfall {
            period,
            frames: event.user_frames().or(is_excluded.then_some(UserFrames::Excluded)),
            unwinds: callchain::needs_unwinding(&event.attr),
            has_stack: event.attr.get(attr::SAMPLE_TYPE) & (sample::CALLCHAIN | sample::STACK_USER) != 0,
            most_frames: has_foreign_chains.then(|| callchain::most_frames(&event.attr).into()),
            unknown_bits: UnknownBits::of(event),
            watches_others: spec.tool.is_some() || spec.events.get(index).is_some_and(|event| event.is_cpu_wide()),
        }
    }
}
