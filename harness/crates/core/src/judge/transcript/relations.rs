//! Builds the rows for `snapshot: relations`. Rows that depend on the scheduler or a timer are left out. A time or a
//! count that varies between runs is replaced by a word that relates it to the previous one, such as `more`.

use super::line::MASK;
use super::masks::Masks;
use crate::judge::evidence::{Evidence, OTHER_TASK, Row, RowKind};
use crate::spec::events::TYPES;
use crate::spec::expect::Subject;
use crate::spec::{Spec, results};
use perfspec_records::abi::callchain::USER_DEFERRED;
use perfspec_records::abi::{attr, fields, record_type};
use perfspec_records::decode::FieldSet;
use perfspec_records::value::{Fields, Value, field};
use perfspec_workloads::ioctl;
use perfspec_workloads::script::Action;
use std::cmp::Ordering;
use std::collections::HashMap;

const ENABLED: &str = "time_enabled";
const RUNNING: &str = "time_running";

/// The record types whose number the steps do not decide.
const UNDECIDED_RECORDS: [u32; 11] = [
    record_type::SWITCH,
    record_type::SWITCH_CPU_WIDE,
    record_type::THROTTLE,
    record_type::UNTHROTTLE,
    record_type::KSYMBOL,
    record_type::BPF_EVENT,
    record_type::TEXT_POKE,
    record_type::AUX,
    record_type::ITRACE_START,
    record_type::AUX_OUTPUT_HW_ID,
    record_type::LOST_SAMPLES,
];

/// The ring and the task within which a sample is compared with the previous one. All reads share the series `None`.
type Series = Option<(usize, Option<i128>)>;

pub struct Relations<'a> {
    spec: &'a Spec,
    evidence: &'a Evidence<'a>,
    masks: &'a Masks,
    has_reset: bool,
    /// Whether a sibling may lose its leader. Until that happens, the sibling's group reads give the leader's times.
    may_split_groups: bool,
    /// The last number of each event and field in each series.
    last: HashMap<(usize, String, Series), i128>,
}

impl<'a> Relations<'a> {
    pub fn new(spec: &'a Spec, evidence: &'a Evidence<'a>, masks: &'a Masks) -> Relations<'a> {
        let (mut has_reset, mut may_split_groups) = (false, false);
        spec.script.walk(&mut |step, _| {
            has_reset |= matches!(step.action, Action::Ioctl { request: ioctl::RESET, .. });
            may_split_groups |= matches!(step.action, Action::Close { .. } | Action::Exec { .. });
        });
        Relations { spec, evidence, masks, has_reset, may_split_groups, last: HashMap::new() }
    }

    /// Returns each event's records ring by ring, then the steps' observations, and then the signals.
    pub fn sections(&mut self) -> Vec<Vec<Row>> {
        let mut rows = Vec::new();
        let mut keep = |row: &Row| rows.extend(self.is_decided(row).then(|| row.clone()));
        self.evidence.each(Subject::Records, FieldSet::ALL, &mut keep);
        self.evidence.all_results().for_each(keep);
        rows.iter_mut().for_each(|row| self.relate(row));
        // Signals get their own sections, because a signal can overtake the steps of another task.
        let section = |row: &Row| match row.subject() {
            Subject::Records => (0, row.event, None),
            Subject::Signals | Subject::Pending => {
                (2, row.event, row.get(fields::TASK).and_then(Value::as_str).map(str::to_owned))
            }
            _ => (1, None, None),
        };
        rows.sort_by_cached_key(|row| (section(row), row.arrival));
        rows.chunk_by(|one, next| section(one) == section(next)).map(<[_]>::to_vec).collect()
    }

    fn is_decided(&self, row: &Row) -> bool {
        let Some(event) = row.event.filter(|&event| event < self.spec.events.len()) else {
            return row.event.is_none() && (row.get(results::FAILS).is_some() || row.subject() == Subject::Signals);
        };
        let is_own = row.get(fields::TASK).and_then(Value::as_str).is_some_and(|task| task != OTHER_TASK);
        let is_cpu_wide = self.spec.events[event].is_on_every_task();
        match (row.subject(), row.record_type()) {
            (_, Some(record_type::LOST)) => self.has_decided_ring(event),
            (_, Some(record_type::SAMPLE)) => self.masks.has_decided_samples(event) && (is_own || !is_cpu_wide),
            (_, Some(record_type::MMAP | record_type::MMAP2)) if self.spec.script.effects().runs_other_code => false,
            (_, Some(kind)) => !UNDECIDED_RECORDS.contains(&kind) && (is_own || !is_cpu_wide),
            (Subject::Polls | Subject::Signals | Subject::Pending, _) => self.has_decided_ring(event),
            (Subject::Attr, _) => row.get(results::FAILS).is_some(),
            (Subject::Page, _) => false,
            _ => true,
        }
    }

    /// Whether the steps decide all that is written to the event's ring.
    fn has_decided_ring(&self, event: usize) -> bool {
        let events = &self.spec.events;
        let owner = |event| self.spec.ring_owner(event);
        (0..events.len()).filter(|&other| owner(other) == owner(event)).all(|other| {
            let known = &events[other].attr.known;
            (self.masks.has_decided_samples(other) || !known.has(attr::SAMPLE_PERIOD))
                && !known.has(attr::CONTEXT_SWITCH)
                && !events[other].is_on_every_task()
        })
    }

    fn relate(&mut self, row: &mut Row) {
        // Only the first PMU types have fixed numbers. The kernel assigns the others dynamically.
        if row.number(results::PERF_TYPE).is_some_and(|kind| kind >= TYPES.len() as i128) {
            row.fields.retain(|(name, _)| name != results::PERF_TYPE.name);
        }
        let Some(event) = row.event else { return };
        if row.is_record(record_type::SAMPLE) {
            // A probe's raw data contains a pid, and there is no format to say where, so it cannot be masked.
            if self.spec.events[event]
                .attr
                .syntax
                .as_ref()
                .is_some_and(|(syntax, _)| syntax.is_uprobe() || syntax.kernel_symbol().is_some())
            {
                row.fields.retain(|(name, _)| name != fields::RAW.name);
            }
            for (_, value) in &mut row.fields {
                // A cookie follows the marker of a deferred callchain.
                if let Value::List(chain) = value
                    && chain.iter().rev().nth(1).and_then(Value::number) == Some(USER_DEFERRED.into())
                {
                    chain.pop();
                }
            }
            let RowKind::Record { ring, .. } = row.kind else { return };
            let series = Some((ring, row.number(fields::TID)));
            if let Some((_, Value::Map(read))) = row.fields.iter_mut().find(|(name, _)| name == fields::READ.name) {
                self.relate_read(event, series, read);
            }
        } else if row.number(fields::ADDR).is_some_and(|address| self.evidence.place(address as u64).is_none())
            && (row.is_record(record_type::MMAP) || row.is_record(record_type::MMAP2))
        {
            // The kernel chose this mapping's address, and an anonymous mapping repeats the address as its offset.
            row.fields.retain(|(name, _)| name != fields::ADDR.name && name != "pgoff");
        } else if matches!(row.subject(), Subject::Reads | Subject::Counter) {
            self.relate_read(event, None, &mut row.fields);
        }
    }

    fn relate_read(&mut self, event: usize, series: Series, read: &mut Fields) {
        let enabled = field(read, ENABLED).and_then(Value::number);
        let is_on_pmu = self.spec.events[event].attr.is_statistical() && !self.evidence.is_timer(event);
        let group = self.evidence.group(event);
        let may_jump = self.may_split_groups && group[0] != event && field(read, fields::NR.name).is_some();
        for (name, value) in read {
            let related = match (name.as_ref(), &mut *value) {
                (_, Value::List(members)) if members.len() == group.len() => {
                    for (&member, value) in group.iter().zip(members) {
                        if let Value::Map(read) = value {
                            self.relate_read(member, series, read);
                        }
                    }
                    continue;
                }
                // Whether a counter is free depends on who else uses the PMU.
                (RUNNING, _) if is_on_pmu => Some(MASK),
                (RUNNING, value) if value.number() == enabled && enabled != Some(0) => {
                    self.change(event, name, series, value);
                    Some("enabled")
                }
                (ENABLED | RUNNING, value) => {
                    self.change(event, name, series, value).map(|word| unless_restarted(may_jump, word))
                }
                ("value", value) if self.has_related_count(event) => {
                    self.change(event, name, series, value).map(|word| unless_restarted(self.has_reset, word))
                }
                _ => None,
            };
            if let Some(word) = related {
                *value = Value::text(word);
            }
        }
    }

    fn change(&mut self, event: usize, name: &str, series: Series, value: &Value) -> Option<&'static str> {
        let number = value.number()?;
        let last = self.last.insert((event, name.to_owned(), series), number).unwrap_or(0);
        Some(match number.cmp(&last) {
            _ if number == 0 => "0",
            Ordering::Greater => "more",
            Ordering::Equal => "same",
            Ordering::Less => "less",
        })
    }

    /// Whether the steps decide that the event's count rises, though not by how much.
    fn has_related_count(&self, event: usize) -> bool {
        let Some(declared) = self.spec.events.get(event) else { return false };
        self.evidence.is_timer(event)
            || (declared.attr.counts_faults() && !declared.is_on_every_task() && !self.masks.is_exact(Some(event)))
    }
}

/// Replaces the relation of a number that may have restarted from zero. All that is known then is whether it is zero.
fn unless_restarted(may_start_over: bool, word: &'static str) -> &'static str {
    if may_start_over && word != "0" { "some" } else { word }
}
