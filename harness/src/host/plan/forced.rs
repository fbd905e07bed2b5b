//! Adds the extra event that the hardware requires before one of the spec's events, in the same group.

use super::{Plan, Planned, sized};
use crate::host::lookup::ForcedLeader;
use perfspec_core::spec::events::Output;
use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::capture;
use perfspec_workloads::config;

impl Plan {
    /// Adds the leader, unless the group already has it or the spec expects the error that its absence causes.
    pub(super) fn force_leader(&mut self, index: usize, leader: ForcedLeader) {
        let head = self.config.events[index].leader.unwrap_or(index);
        let is_there = head != index && leader.is(&self.events[head].described.attr);
        if is_there || self.config.events[index].fails.is_some_and(|errnos| errnos.contains(leader.refusal)) {
            return;
        }
        let described = &self.events[index].described;
        self.notes.push(format!(
            "event \"{}\": `{}/{}/` was added as the group's leader, because this CPU requires it",
            described.name,
            described.pmu.as_deref().unwrap_or_default(),
            leader.name
        ));
        let pmu = described.pmu.clone();
        self.open_ahead_of(if leader.leads { head } else { index }, leader.name, leader.attr, pmu);
    }

    /// Adds the forced event. Once enabled it stays enabled, so that steps control the spec's event as if it were
    /// alone.
    fn open_ahead_of(&mut self, index: usize, name: String, mut attr: Attr, pmu: Option<String>) {
        let (forced, own) = (self.events.len(), self.config.events[index].clone());
        // All members of a group must have the same values in these fields.
        for field in [attr::INHERIT, attr::USE_CLOCKID, attr::CLOCKID] {
            attr.set(field, self.events[index].described.attr.get(field));
        }
        if own.leader.is_none() {
            self.hand_over_group(index, forced, &mut attr);
        }
        attr.set(attr::DISABLED, own.enable.into());
        let bytes = sized(&mut attr, false);
        let (leader, attr_index) = (own.leader, self.config.attrs.len());
        self.config.attrs.push(config::AttrBuffer { bytes, pointers: Vec::new() });
        self.config.events.push(config::EventConfig {
            attr: attr_index,
            has_rings: false,
            output: None,
            filter: None,
            signal: None,
            overwrites: false,
            fails: None,
            ..own
        });
        self.config.events[index].opens_first = Some(forced);

        let cpu_wide = self.events[index].cpu_wide;
        let described = capture::Event { name, attr, leader, pmu, ..Default::default() };
        self.events.push(Planned {
            described,
            cpu_wide,
            output: Output::None,
            pages: 0,
            largest_record: 0,
            aux: None,
            redirected: Vec::new(),
        });
    }

    /// Moves a group to a new leader. The new leader gets the old one's siblings, and the bits that only a leader may
    /// have.
    fn hand_over_group(&mut self, old: usize, new: usize, new_attr: &mut Attr) {
        for (index, (planned, event)) in self.events.iter_mut().zip(&mut self.config.events).enumerate() {
            if index == old || event.leader == Some(old) {
                (event.leader, planned.described.leader) = (Some(new), Some(new));
            }
        }
        let bytes = &mut self.config.attrs[self.config.events[old].attr].bytes;
        let (described, mut passed) = (&mut self.events[old].described.attr, Attr::from_bytes(bytes));
        for field in [attr::PINNED, attr::EXCLUSIVE] {
            new_attr.set(field, described.get(field));
            described.set(field, 0);
            passed.set(field, 0);
        }
        *bytes = passed.bytes().to_vec();
    }
}
