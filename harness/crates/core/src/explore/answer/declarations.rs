//! Checks that a smaller spec keeps the events and the top-level keys that its assertions depend on.

use super::Doubt;
use super::interest::{Interest, Watch, samples_each_hit};
use super::traits::{TRACKED, has_tight_ring, ioctls, is_software, may_write};
use crate::printed::fields::BY;
use crate::spec::events::{Cpus, EventSpec, Output};
use crate::spec::expect::{Assertion, Selection, Subject};
use crate::spec::tool::READERS;
use crate::spec::{DEFAULT_TIMEOUT, Spec};
use crate::yaml::{Kind, Node};
use perfspec_records::abi::bits::{read, sample};
use perfspec_records::abi::{attr, fields, record_type};
use perfspec_workloads::ioctl;

/// The keys of an event that choose what its rows hold. Their effect is compared in the attr.
const KEYS_OF_FIELDS: [&str; 8] =
    ["sample", "sample_type", "read", "read_format", "track", "sample_id_all", "sample_regs_user", "sample_regs_intr"];

/// The keys of an event that change only one field, each with that field.
const KEYS_OF_ONE_FIELD: [(&str, &str); 5] = [
    ("sample_stack_user", "stack_user"),
    ("sample_max_stack", "callchain"),
    ("exclude_callchain_kernel", "callchain"),
    ("exclude_callchain_user", "callchain"),
    ("clockid", "time"),
];

pub(super) fn compare(before: &Spec, after: &Spec, interest: &Interest) -> Result<(), Doubt> {
    if !entries(&before.document).iter().all(|(key, value)| keeps_setting(before, after, interest, key, value)) {
        return Err(Doubt::Setting);
    }
    for (&index, watch) in &interest.events {
        let old = &before.events[index];
        let new = after.events.iter().find(|new| new.name == old.name).ok_or(Doubt::Event)?;
        let [old_node, new_node] = [before, after].map(|spec| value(value(Some(&spec.document), "events"), &old.name));
        let is_kept = match old_node.zip(new_node) {
            Some(nodes) if old_node != new_node => {
                may_change(before, index, watch) && Change { before, after, interest, index, new }.is_harmless(nodes)
            }
            _ => true,
        };
        // An event's CPUs also depend on the other members of its group.
        if !is_kept || old.cpus != new.cpus {
            return Err(Doubt::Event);
        }
    }
    Ok(())
}

fn keeps_setting(before: &Spec, after: &Spec, interest: &Interest, key: &Node, old: &Node) -> bool {
    let key = key.as_str().unwrap_or_default();
    let new = value(Some(&after.document), key);
    new == Some(old)
        || match key {
            "about" | "links" | "tags" | "snapshot" | "events" | "setup" | "workload" | "expect" => true,
            "measure" => new.is_none(),
            "timeout" => new.is_none() && before.timeout <= DEFAULT_TIMEOUT && !interest.stops,
            // Without the laws, the check for lost records applies.
            "laws" => !(0..after.events.len()).any(|event| has_tight_ring(after, event)),
            "keep_contexts" => !after.events.iter().any(|event| event.attr.known.has(attr::INHERIT)),
            "probes" => {
                !after.events.iter().flat_map(|event| &event.attr.syntax).any(|(syntax, _)| syntax.is_tracepoint())
                    && after.tool.is_none()
            }
            "sysctl" => !interest.has_assertions,
            // A reader may use the files that an earlier one wrote.
            READERS => {
                let names_reader = |selection: &Selection| {
                    !matches!(selection.subject, Subject::Printed | Subject::Messages) || selection.words(BY).is_some()
                };
                entries(old).starts_with(new.map_or(&[], entries)) && after.selections().all(names_reader)
            }
            _ => false,
        }
}

/// On a PMU, the sample fields also decide how samples are taken. A `modify` step passes the whole declaration again.
fn may_change(spec: &Spec, event: usize, watch: &Watch) -> bool {
    !watch.is_fixed
        && is_software(&spec.events[event])
        && ioctls(spec, event, ioctl::MODIFY_ATTRIBUTES).next().is_none()
}

/// A change in the declaration of a watched event.
struct Change<'a> {
    before: &'a Spec,
    after: &'a Spec,
    interest: &'a Interest,
    index: usize,
    new: &'a EventSpec,
}

impl Change<'_> {
    fn is_harmless(&self, (old_node, new_node): (&Node, &Node)) -> bool {
        let (old, watch) = (&self.before.events[self.index], &self.interest.events[&self.index]);
        let (was, is) = (&old.attr.known, &self.new.attr.known);
        let is_output_unused = watch.records.is_empty() && !has_tight_ring(self.before, self.index);
        let is_free = |key: &str| {
            KEYS_OF_FIELDS.contains(&key)
                || KEYS_OF_ONE_FIELD.iter().any(|(own, field)| *own == key && !self.mentions(field))
                // A count does not depend on the period, unless the samples do something.
                || key == "period" && is_output_unused && !self.is_controlled() && !old.attr.is_statistical()
        };
        let [old_rest, new_rest] = [old_node, new_node]
            .map(|node| Vec::from_iter(entries(node).iter().filter(|(key, _)| !key.as_str().is_some_and(is_free))));
        let lost = |field| was.get(field) & !is.get(field);
        let masks = [attr::SAMPLE_TYPE, attr::READ_FORMAT, attr::SAMPLE_REGS_USER, attr::SAMPLE_REGS_INTR];
        let loses_time = lost(attr::SAMPLE_TYPE) & sample::TIME != 0
            || lost(attr::SAMPLE_ID_ALL) != 0
            || lost(attr::USE_CLOCKID) != 0;
        let loses_records =
            |(bit, kinds): &(_, &[u32])| lost(*bit) != 0 && kinds.iter().any(|kind| watch.records.has(kind));
        old_rest == new_rest
            && (is_output_unused || matches!((old.output, self.new.output), (Output::Ring(_), Output::Ring(_))))
            && masks.into_iter().all(|mask| is.get(mask) & !was.get(mask) == 0)
            && lost(attr::READ_FORMAT) & read::GROUP == 0
            // With the field `period`, a software event takes a sample at every hit.
            && (lost(attr::SAMPLE_TYPE) & sample::PERIOD == 0
                || watch.records.is_empty()
                || samples_each_hit(self.before, self.index))
            && !(loses_time && self.needs_timestamps())
            && !TRACKED.iter().any(loses_records)
            && !self.loses_field()
    }

    fn mentions(&self, field: &str) -> bool {
        self.interest.fields.iter().any(|path| path.split('.').any(|name| name == field))
    }

    fn is_controlled(&self) -> bool {
        let mut requests = [ioctl::REFRESH, ioctl::PERIOD].into_iter();
        requests.any(|request| ioctls(self.before, self.index, request).next().is_some()) || self.new.sends_signals()
    }

    /// Whether an expectation depends on the order of records that lie in several rings.
    fn needs_timestamps(&self) -> bool {
        let writers = self.interest.events.iter().filter(|(_, watch)| !watch.records.is_empty());
        let writers = Vec::from_iter(writers.map(|(&event, _)| &self.before.events[event]));
        let is_one_ring = matches!(writers[..], [only] if only.cpus == Cpus::Any && only.copies == 1);
        let ignores_order = |assertion: &Assertion| {
            use Assertion::*;
            matches!(
                assertion,
                Count(_) | Groups(_) | Is(_) | All(_) | Any(_) | None(_) | Distinct(_) | Same(_) | Sum(_)
            )
        };
        let mut recorded = self.after.expect.iter().filter(|expectation| expectation.selection.subject.is_recorded());
        !is_one_ring
            && recorded.any(|expectation| {
                expectation.name.is_some()
                    || !expectation.assertions.iter().all(|asserted| ignores_order(&asserted.assertion))
            })
    }

    /// Whether one of the event's rows lacks a field that it had, and that an expectation reads.
    fn loses_field(&self) -> bool {
        let (old, watch) = (&self.before.events[self.index], &self.interest.events[&self.index]);
        let kinds = record_type::ALL.iter().map(|&(_, kind)| kind);
        let kinds = kinds.filter(|kind| watch.records.has(kind) && may_write(old, *kind));
        let is_read = |lost: &String| {
            let is_inside =
                |inner: &str, outer: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('.'));
            // A tracepoint's fields are known only on a machine, and come from `raw`.
            lost == fields::RAW.name && self.mentions(fields::TRACE.name)
                || self
                    .interest
                    .fields
                    .iter()
                    .any(|path| path == lost || is_inside(lost, path) || is_inside(path, lost))
        };
        let mut rows = kinds.map(|kind| (Subject::Records, kind)).chain([(Subject::Counter, 0)]);
        rows.any(|(subject, kind)| {
            let [was, is] =
                [old, self.new].map(|event| subject.paths(&[kind], &event.attr.known, &perfspec_arch::Arch::RECORDED));
            was.iter().filter(|path| !is.contains(path)).any(is_read)
        })
    }
}

fn entries(node: &Node) -> &[(Node, Node)] {
    if let Kind::Map(entries) = &node.kind { entries } else { &[] }
}

fn value<'a>(mapping: Option<&'a Node>, key: &str) -> Option<&'a Node> {
    mapping?.entry(key).map(|(_, value)| value)
}
