//! An event that the hardware wants ahead of one of the spec's, in the same group.

use super::{Plan, Planned, sized};
use crate::abi::attr::{self, Attr};
use crate::capture;
use crate::spec::events::Output;
use perfspec_workloads::setting;

impl Plan {
    /// Once on, the forced event stays on, so that steps switch the spec's event as they would alone.
    pub(super) fn force_leader(&mut self, index: usize, name: String, mut attr: Attr) {
        let (forced, own) = (self.events.len(), self.setting.events[index].clone());
        // A group's members must agree on these.
        for field in [attr::INHERIT, attr::USE_CLOCKID, attr::CLOCKID] {
            attr.set(field, self.events[index].described.attr.get(field));
        }
        if own.leader.is_none() {
            self.hand_over_group(index, forced, &mut attr);
        }
        attr.set(attr::DISABLED, own.enable.into());
        let bytes = sized(&mut attr, false);
        let (leader, attr_index) = (own.leader, self.setting.attrs.len());
        self.setting.attrs.push(setting::Attr { bytes, pointers: Vec::new() });
        self.setting.events.push(setting::Event {
            attr: attr_index,
            output: None,
            filter: None,
            signal: None,
            overwrites: false,
            fails: None,
            ..own
        });
        self.setting.events[index].opens_first = Some(forced);

        let (pmu, cpu_wide) = (self.events[index].described.pmu.clone(), self.events[index].cpu_wide);
        let described = capture::Event { name, attr, leader, pmu, ..Default::default() };
        self.events.push(Planned {
            described,
            cpu_wide,
            output: Output::None,
            pages: 0,
            aux: None,
            guests: Vec::new(),
        });
    }

    /// The new leader gets the old one's siblings, and the bits that only a leader may have.
    fn hand_over_group(&mut self, old: usize, new: usize, new_attr: &mut Attr) {
        for (index, (planned, event)) in self.events.iter_mut().zip(&mut self.setting.events).enumerate() {
            if index == old || event.leader == Some(old) {
                (event.leader, planned.described.leader) = (Some(new), Some(new));
            }
        }
        let bytes = &mut self.setting.attrs[self.setting.events[old].attr].bytes;
        let (described, mut passed) = (&mut self.events[old].described.attr, Attr::from_bytes(bytes));
        for field in [attr::PINNED, attr::EXCLUSIVE] {
            new_attr.set(field, described.get(field));
            described.set(field, 0);
            passed.set(field, 0);
        }
        *bytes = passed.bytes().to_vec();
    }
}
