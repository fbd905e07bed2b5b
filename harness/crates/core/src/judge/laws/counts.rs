//! The laws of counts.

use super::context::Laws;
use crate::judge::evidence::Row;
use crate::judge::findings::Finding;
use crate::judge::{Compared, Failure, FailureKey};
use crate::spec::events::{Cpus, EventSpec, Output};
use crate::spec::results;
use perfspec_records::abi::attr;
use perfspec_records::abi::bits::sample;
use perfspec_records::abi::fields::{self, FieldInfo};
use perfspec_records::value::{Value, field};
use perfspec_workloads::ioctl;
use perfspec_workloads::script::Action;

/// Two events count the same thing only if these attr fields agree, and if the events watch the same tasks.
const COUNTING_FIELDS: [attr::Field; 9] = [
    attr::DISABLED,
    attr::INHERIT,
    attr::INHERIT_THREAD,
    attr::ENABLE_ON_EXEC,
    attr::REMOVE_ON_EXEC,
    attr::EXCLUDE_USER,
    attr::EXCLUDE_KERNEL,
    attr::EXCLUDE_IDLE,
    attr::SIZE,
];

impl<'a> Laws<'_, 'a> {
    /// Returns the event's own `value` or `lost` from a read, which may be a read of its whole group.
    fn own(&self, row: &Row, event: usize, info: FieldInfo) -> Option<i128> {
        let Some(Value::List(members)) = row.get(fields::VALUES) else { return row.number(info) };
        let group = Some(self.evidence.group(event)).filter(|group| group.len() == members.len())?;
        match &members[group.iter().position(|&member| member == event)?] {
            Value::Map(member) => field(member, info.name)?.number(),
            _ => None,
        }
    }

    /// Whether the kernel refused a call for the event, such as the one that gives it a ring or a filter.
    fn has_refusal(&self, event: usize) -> bool {
        self.evidence.all_results().any(|row| row.event == Some(event) && row.get(results::FAILS).is_some())
    }

    /// Each overflow of the counter produces either a sample or a loss.
    pub(super) fn samples_add_up(&self, event: usize) -> Option<Finding<'a>> {
        let (declared, described) = (&self.spec.events[event], &self.evidence.events[event]);
        let owner = self.spec.ring_owner(event);
        let keeps_all =
            matches!(self.spec.events[owner].output, Output::Ring(ring) if !ring.read_only && ring.pages != Some(0));
        let changes = [ioctl::RESET, ioctl::PERIOD, ioctl::SET_OUTPUT, ioctl::MODIFY_ATTRIBUTES, ioctl::SET_BPF];
        let is_cut_short = self.has_step(|action| matches!(action, Action::Close { .. })) || self.has_refusal(event);
        let is_decided = self.masks.is_exact(Some(event)) && self.masks.has_decided_samples(event);
        if !is_decided || !keeps_all || is_cut_short || self.has_ioctl(&changes) {
            return None;
        }
        let is_weighted = described.attr.get(attr::SAMPLE_TYPE) & sample::PERIOD != 0;
        // Each CPU and each child task has its own remainder of the period.
        let is_split = described.ids.len() > 1 || described.attr.has(attr::INHERIT);
        let period = Some(described.attr.get(attr::SAMPLE_PERIOD))
            .filter(|&period| period == 1 || (period > 1 && !is_split && !is_weighted))?;
        let counter = self.evidence.counter(event)?;
        let due = self.own(counter, event, fields::VALUE)? / i128::from(period);
        let samples = self.evidence.census().events[event].samples as i128;
        let may_have_lost = self.has_ioctl(&[ioctl::PAUSE_OUTPUT])
            || !self.evidence.journal.full_rings.is_empty()
            || self.evidence.census().rings.iter().any(|ring| !ring.losses.is_empty());
        let lost = self.own(counter, event, fields::LOST);
        let holds = match lost {
            _ if !may_have_lost => samples == due && lost.unwrap_or(0) == 0,
            // The `lost` count also includes sideband records.
            Some(lost) if !declared.attr.tracks_sideband() => samples + lost == due,
            lost => samples <= due && lost.is_none_or(|lost| samples + lost >= due),
        };
        let (name, lost) = (&described.name, lost.unwrap_or(0));
        let message =
            format!("event \"{name}\" has {samples} samples and {lost} lost, but its count implies {due} in all");
        let failure = Failure::new(FailureKey::law("samples", name), message).comparing(due - lost, samples);
        (!holds).then(|| Finding::plain(Failure { rows: Some("SAMPLE".to_owned()), ..failure }))
    }

    /// At the end of the run, a group read gives the same numbers for each member as that member's own read.
    pub(super) fn group_agrees(&self, event: usize) -> Option<Finding<'a>> {
        let whole = self.evidence.counter(event).filter(|row| row.get(fields::VALUES).is_some())?;
        if self.has_step(|action| matches!(action, Action::Close { .. } | Action::Exec { .. })) {
            return None;
        }
        let differs = |(member, info): (usize, FieldInfo)| {
            let single = self.evidence.counter(member).filter(|row| row.get(fields::VALUES).is_none())?.number(info)?;
            let seen = self.own(whole, member, info).filter(|&seen| seen != single)?;
            self.broken("group", whole, info, Compared::spelt(format!("its own read's {single}"), Some(single)), seen)
        };
        self.evidence
            .group(event)
            .into_iter()
            .flat_map(|member| [(member, fields::VALUE), (member, fields::LOST)])
            .find_map(differs)
    }

    /// Two events that count the same thing have the same count, unless a step acts on one of them.
    pub(super) fn twins_agree(&self, event: usize) -> Option<Finding<'a>> {
        let is_untouched = |index: usize| {
            let names_it = |action: &Action| match action {
                Action::Ioctl { event, .. } | Action::Close { event, .. } => *event == index,
                Action::Open(events) => events.contains(&index),
                Action::Prctl { .. } => true,
                Action::Syscall { number, .. } => self.spec.call_name(*number) == "ioctl",
                _ => false,
            };
            self.masks.is_exact(Some(index))
                && self.evidence.group(index).len() == 1
                && !self.has_step(names_it)
                && !self.has_refusal(index)
        };
        let events = &self.spec.events;
        let twin = (0..event).find(|&other| are_twins(&events[event], &events[other]) && is_untouched(other));
        let twin = twin.filter(|_| is_untouched(event))?;
        let (row, theirs) =
            (self.evidence.counter(event)?, self.own(self.evidence.counter(twin)?, twin, fields::VALUE)?);
        let seen = self.own(row, event, fields::VALUE).filter(|&seen| seen != theirs)?;
        self.broken("twins", row, fields::VALUE, Compared::spelt(format!("its twin's {theirs}"), Some(theirs)), seen)
    }
}

fn are_twins(one: &EventSpec, other: &EventSpec) -> bool {
    let counted = |event: &EventSpec| {
        let cpus = if event.cpus == Cpus::Each { Cpus::Any } else { event.cpus.clone() };
        let source = event.attr.syntax.as_ref().map(|(syntax, _)| syntax.kind.clone());
        let fields = COUNTING_FIELDS.map(|field| event.attr.known.get(field));
        let numbers = [attr::TYPE, attr::CONFIG, attr::CONFIG1, attr::CONFIG2, attr::BP_TYPE]
            .map(|field| event.attr.known.get(field));
        (source, numbers, fields, event.subject.clone(), cpus, event.enable, event.filter.clone(), event.copies)
    };
    counted(one) == counted(other)
}
