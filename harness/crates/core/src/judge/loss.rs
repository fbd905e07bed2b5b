//! Loss fails a case, unless the spec allows it for the event that lost.
//!
//! An event may lose if it says `may_lose`, or if an expectation accounts for that loss. Such an expectation admits
//! records that report it, uses the event's `lost`, or pins the number of rows that reach up to it.

use super::Failure;
use super::evidence::{Evidence, Matching, Row, RowKind};
use super::findings::{Finding, Selected};
use crate::spec::Spec;
use crate::spec::events::Output;
use crate::spec::expect::{Assertion, Expectation, Matcher, Path, Subject, Term};
use crate::spec::results;
use perfspec_records::abi::{attr, fields, record_type};
use perfspec_records::text::counted;
use perfspec_records::value::Value;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};

const KEY: &str = "invariant.loss";
const REMEDY: &str = "and the spec does not mention loss";
const HELP: &str = "`may_lose: true` in an event allows its loss";

pub(super) fn check<'a>(spec: &Spec, evidence: &'a Evidence, selected: &[Selected<'a>]) -> Vec<Finding<'a>> {
    let (matching, rings) = (Matching::new(evidence), rings(evidence));
    let loss = Loss { spec, evidence, selected, matching, rings, pinned: OnceCell::new() };
    let of_rings = loss.reported().or_else(|| loss.counted()).or_else(|| loss.silent());
    let mut findings: Vec<_> = [of_rings, loss.dropped_samples(), loss.cut_trace()].into_iter().flatten().collect();
    for finding in findings.iter_mut().filter(|_| spec.capture.is_none()) {
        finding.help = Some(HELP);
    }
    findings
}

/// Lists the records of each ring, as they were written.
fn rings(evidence: &Evidence) -> BTreeMap<usize, Vec<&Row>> {
    let mut rings = BTreeMap::<usize, Vec<&Row>>::new();
    for row in &evidence.records {
        if let RowKind::Record { ring, .. } = row.kind {
            rings.entry(ring).or_default().push(row);
        }
    }
    rings.values_mut().for_each(|rows| rows.sort_by_key(|row| row.arrival));
    rings
}

struct Loss<'j, 'a> {
    spec: &'j Spec,
    evidence: &'a Evidence,
    selected: &'j [Selected<'a>],
    matching: Matching<'a>,
    rings: BTreeMap<usize, Vec<&'a Row>>,
    /// The sequences of the pinned records. Most runs lose nothing, and never need them.
    pinned: OnceCell<HashSet<usize>>,
}

impl<'a> Loss<'_, 'a> {
    fn reported(&self) -> Option<Finding<'a>> {
        let mut rows = Vec::new();
        for ring in self.rings.values().filter(|ring| ring.iter().any(|row| row.is_record(record_type::LOST))) {
            if self.is_allowed(&self.writers(ring)) {
                continue;
            }
            let mut last = None;
            for &row in ring {
                if !row.is_record(record_type::LOST) {
                    last = Some(row);
                } else if !last.is_some_and(|last| self.is_pinned(last)) && !self.is_pinned_whole(row.event) {
                    rows.push(row);
                }
            }
        }
        rows.sort_by_key(|row| row.sequence);
        report(KEY, rows)
    }

    fn counted(&self) -> Option<Finding<'a>> {
        let is_allowed = |event: usize| {
            let has_event = |ring: &&Vec<&Row>| ring.iter().any(|row| row.event == Some(event));
            let own: Vec<_> = self.rings.values().filter(has_event).collect();
            let mut writers: BTreeSet<usize> = own.iter().flat_map(|ring| self.writers(ring)).collect();
            writers.extend(self.sharing(event));
            let ends_pinned = |ring: &&Vec<&Row>| ring.last().is_some_and(|row| self.is_pinned(row));
            self.may_lose(event)
                || self.uses_lost(event)
                || self.admits(record_type::LOST, &writers)
                || self.is_pinned_whole(Some(event))
                || (!own.is_empty() && own.iter().all(ends_pinned))
        };
        self.evidence.rows(Subject::Counter).into_iter().find_map(|row| {
            let (_, lost) = self.losers(row, None).into_iter().find(|&(event, _)| !is_allowed(event))?;
            let failure = Failure::new(KEY, format!("a counter reports {lost} lost, {REMEDY}"));
            Finding::showing(failure.comparing(0, lost), vec![row], fields::LOST)
        })
    }

    /// Finds a ring that ended full. The kernel writes LOST only ahead of a later record, so that never says so.
    fn silent(&self) -> Option<Finding<'a>> {
        let mut events = BTreeSet::new();
        for ring in self.evidence.journal.full_rings.iter().filter_map(|ring| self.rings.get(ring)) {
            if !self.is_allowed(&self.writers(ring)) && !ring.last().is_some_and(|row| self.is_pinned(row)) {
                events.extend(ring.iter().filter_map(|row| row.event));
            }
        }
        events.into_iter().find_map(|event| {
            let name = &self.evidence.events.get(event)?.name;
            let failure = match samples_and_due(self.spec, self.evidence, event) {
                // Only a count that the samples account for clears a full ring.
                Some((samples, due)) if due <= samples => return None,
                Some((samples, due)) => {
                    let message =
                        format!("the ring of event \"{name}\" ended full with {samples} of {due} samples, {REMEDY}");
                    Failure::new(KEY, message).comparing(0, due - samples)
                }
                None => Failure::new(
                    KEY,
                    format!("the ring of event \"{name}\" ended full, so records may be lost, {REMEDY}"),
                ),
            };
            Some(Finding::plain(failure))
        })
    }

    fn dropped_samples(&self) -> Option<Finding<'a>> {
        let rows: Vec<_> =
            self.evidence.records.iter().filter(|row| row.is_record(record_type::LOST_SAMPLES)).collect();
        let mut events: BTreeSet<_> = rows.iter().map(|row| row.event).collect();
        events.retain(|&event| {
            !event.is_some_and(|event| self.may_lose(event))
                && !self.admits(record_type::LOST_SAMPLES, &event.into_iter().collect())
        });
        report("invariant.lost_samples", rows.into_iter().filter(|row| events.contains(&row.event)).collect())
    }

    fn cut_trace(&self) -> Option<Finding<'a>> {
        let selects_errors = |selected: &Selected<'_>| {
            selected.expectation.selection.subject == Subject::TraceErrors && self.admits_rows(selected.expectation)
        };
        if self.selected.iter().any(selects_errors) {
            return None;
        }
        let is_cut = |row: &Row| row.number(fields::TRUNCATED) == Some(1);
        let mut allowed = BTreeSet::new();
        for Selected { expectation, rows, .. } in self.selected {
            for condition in expectation.conditions().filter(|condition| condition.path.is(fields::TRUNCATED)) {
                allowed.extend(
                    rows.iter().filter(|row| is_cut(row) && self.matching.holds(condition, row)).map(|row| row.event),
                );
            }
        }
        let is_allowed =
            |event: Option<usize>| allowed.contains(&event) || event.is_some_and(|event| self.may_lose(event));
        let (excused, cut): (Vec<_>, Vec<_>) =
            self.evidence.records.iter().filter(|row| is_cut(row)).partition(|row| is_allowed(row.event));
        if !cut.is_empty() {
            let failure = Failure::new("invariant.truncated", format!("the AUX area was truncated, {REMEDY}"));
            return Finding::showing(failure, cut, fields::AUX_OFFSET);
        }
        // A cut leaves errors in the trace, and an error does not say whose trace it is in.
        if !excused.is_empty() || self.spec.events.iter().any(|event| event.may_lose && event.aux.is_some()) {
            return None;
        }
        let errors = self.evidence.rows(Subject::TraceErrors);
        let message =
            format!("the trace has {}, and the spec does not mention `trace_errors`", counted(errors.len(), "error"));
        Finding::showing(
            Failure::new("invariant.trace_errors", message).comparing(0, errors.len()),
            errors,
            results::MESSAGE,
        )
    }

    /// Whether a ring of these events may lose. Nothing says whose record a ring dropped, so one of them is enough.
    fn is_allowed(&self, writers: &BTreeSet<usize>) -> bool {
        self.admits(record_type::LOST, writers)
            || writers.iter().any(|&event| self.may_lose(event) || self.uses_lost(event))
    }

    fn may_lose(&self, event: usize) -> bool {
        self.spec.events.get(event).is_some_and(|event| event.may_lose)
    }

    fn writers(&self, ring: &[&Row]) -> BTreeSet<usize> {
        let seen: BTreeSet<usize> = ring.iter().filter_map(|row| row.event).collect();
        seen.into_iter().flat_map(|event| self.sharing(event)).collect()
    }

    /// Lists the event, and those that the spec puts in its ring.
    fn sharing(&self, event: usize) -> impl Iterator<Item = usize> {
        let owner = |event: usize| match self.spec.events.get(event).map(|event| event.output) {
            Some(Output::With(owner)) => owner,
            _ => event,
        };
        (0..self.evidence.events.len()).filter(move |&other| owner(other) == owner(event))
    }

    /// Whether an expectation admits records of this type from one of these events.
    fn admits(&self, kind: u32, events: &BTreeSet<usize>) -> bool {
        let is_theirs = |row: &&Row| row.is_record(kind) && row.event.is_none_or(|event| events.contains(&event));
        let only_they_write =
            || self.evidence.records.iter().all(|row| row.event.is_none_or(|event| events.contains(&event)));
        self.selected.iter().any(|Selected { expectation, rows, .. }| {
            let names_kind = |words: Vec<&str>| words.iter().any(|&word| Some(word) == record_type::name(kind));
            let types = expectation.conditions().filter(|condition| condition.path.is(fields::TYPE));
            if types.filter_map(|condition| condition.matcher.words()).any(names_kind) && rows.iter().any(is_theirs) {
                return true;
            }
            let selection = &expectation.selection;
            let names_one = |names: Vec<&str>| {
                events.iter().any(|&event| names.contains(&self.evidence.events[event].name.as_str()))
            };
            selection.words(fields::TYPE).is_some_and(names_kind)
                && selection.between.is_none()
                && self.admits_rows(expectation)
                && selection.words(fields::EVENT).map_or_else(only_they_write, names_one)
        })
    }

    /// Whether its `count`, if it has one, could be more than 0.
    fn admits_rows(&self, expectation: &Expectation) -> bool {
        expectation.assertions.iter().all(|asserted| match &asserted.assertion {
            Assertion::Count(count) if count.matcher.terms().iter().any(|term| term.is_measured()) => true,
            Assertion::Count(count) => !self.matching.holds_for(count, 0) || self.matching.holds_for(count, 1),
            _ => true,
        })
    }

    /// Whether an expectation is about a `lost` of this event that is not 0, or compares something with it.
    fn uses_lost(&self, event: usize) -> bool {
        let is_lost = |path: &&Path| path.last_name() == Some(fields::LOST.name);
        let shows_loss = |row: &Row, path: &Path| self.losers(row, Some(path)).iter().any(|&(loser, _)| loser == event);
        let is_used_by = |term: &Term| {
            let Some(path) = term.path().filter(is_lost) else { return false };
            let any_shows = |subject, test: &dyn Fn(&Row) -> bool| {
                self.evidence.rows(subject).into_iter().any(|row| test(row) && shows_loss(row, path))
            };
            match term {
                Term::Counter(counter, _) => any_shows(Subject::Counter, &|row| row.event == Some(*counter)),
                Term::Result(subject, name, _) => {
                    any_shows(*subject, &|row| row.get(results::NAME).and_then(Value::as_str) == Some(name))
                }
                _ => false,
            }
        };
        self.selected.iter().any(|Selected { expectation, rows, .. }| {
            let mut terms = expectation.conditions().flat_map(|condition| condition.matcher.terms());
            expectation.paths().filter(is_lost).any(|path| rows.iter().any(|row| shows_loss(row, path)))
                || terms.any(is_used_by)
                || self.misses_lost(expectation, rows, event)
        })
    }

    /// Whether the expectation fails for a `lost` of this event. That is reported, or else a known bug replaces it.
    fn misses_lost(&self, expectation: &Expectation, rows: &[&Row], event: usize) -> bool {
        let reads_it = |row: &&&Row| row.event.is_some_and(|own| self.evidence.group(own).contains(&event));
        expectation.assertions.iter().any(|asserted| match &asserted.assertion {
            Assertion::Is(conditions) | Assertion::All(conditions) => conditions
                .iter()
                .filter(|condition| condition.path.last_name() == Some(fields::LOST.name))
                .any(|condition| rows.iter().filter(reads_it).any(|row| !self.matching.holds(condition, row))),
            _ => false,
        })
    }

    /// Lists the events that a read says have lost records, and how many. `path` may pick one member of a group.
    fn losers(&self, row: &Row, path: Option<&Path>) -> Vec<(usize, i128)> {
        let Some(event) = row.event else { return Vec::new() };
        let read = |member: &str| {
            row.value(&Path::new(&if row.subject().is_recorded() {
                format!("read.{member}")
            } else {
                member.to_owned()
            }))
        };
        let mut counts = match read("values.lost").as_deref() {
            Some(Value::List(members)) => {
                // Once a member has left the group, nothing says whose count each one is.
                let group = Some(self.evidence.group(event)).filter(|group| group.len() == members.len());
                let group = group.unwrap_or_else(|| vec![event; members.len()]);
                let mut counts: Vec<_> = group.into_iter().zip(members.iter().filter_map(Value::number)).collect();
                if let Some(picked) = path.and_then(|path| path.index_among(counts.len())) {
                    counts = counts.get(picked).copied().into_iter().collect();
                }
                counts
            }
            _ => read(fields::LOST.name).and_then(|lost| Some((event, lost.number()?))).into_iter().collect(),
        };
        counts.retain(|&(_, lost)| lost > 0);
        counts
    }

    /// Lists the expectations that hold and pin the exact number of their records.
    fn pinning(&self) -> impl Iterator<Item = &Selected<'a>> {
        self.selected.iter().filter(|selected| selected.holds && pins(selected.expectation))
    }

    fn is_pinned(&self, row: &Row) -> bool {
        let all = || self.pinning().flat_map(|selected| &selected.rows).map(|row| row.sequence).collect();
        self.pinned.get_or_init(all).contains(&row.sequence)
    }

    /// Whether an expectation pins the exact number of all the event's samples, even if that is 0.
    fn is_pinned_whole(&self, event: Option<usize>) -> bool {
        let name = event.and_then(|event| self.evidence.events.get(event)).map(|event| event.name.as_str());
        self.pinning().any(|selected| {
            let selection = &selected.expectation.selection;
            let names_it =
                selection.words(fields::EVENT).is_some_and(|names| name.is_some_and(|name| names.contains(&name)));
            let takes_all = selection.conditions.len() == usize::from(names_it) && selection.between.is_none();
            takes_all
                && (selection.subject == Subject::Records
                    || event.is_some_and(|event| self.evidence.events[event].attr.has(attr::SAMPLE_PERIOD)))
        })
    }
}

/// Whether an expectation pins the exact number of its records.
fn pins(expectation: &Expectation) -> bool {
    let is_exact = |assertion: &Assertion| match assertion {
        Assertion::Count(count) => matches!(count.matcher, Matcher::Is { .. }),
        Assertion::Is(_) | Assertion::Sequence { cycles: false, .. } => true,
        _ => false,
    };
    expectation.selection.subject.is_recorded()
        && expectation.assertions.iter().any(|asserted| is_exact(&asserted.assertion))
}

fn report<'a>(key: &str, rows: Vec<&'a Row>) -> Option<Finding<'a>> {
    let lost: i128 = rows.iter().filter_map(|row| row.number(fields::LOST)).sum();
    let message = format!("{} reports {lost} lost, {REMEDY}", record_type::label(rows.first()?.record_type()?));
    Finding::showing(Failure::new(key, message).comparing(0, lost), rows, fields::LOST)
}

/// Gives the number of an event's samples, and the number that its count calls for, if it has one fixed period.
pub(super) fn samples_and_due(spec: &Spec, evidence: &Evidence, event: usize) -> Option<(i128, i128)> {
    let attr = &evidence.events.get(event)?.attr;
    let period = Some(attr.get(attr::SAMPLE_PERIOD))
        .filter(|&period| period > 0 && !attr.has(attr::FREQ) && !spec.changes_period(event))?;
    let counter = evidence.rows(Subject::Counter).into_iter().rfind(|row| row.event == Some(event))?;
    let samples = evidence.rows(Subject::Samples).iter().filter(|row| row.event == Some(event)).count();
    Some((samples as i128, counter.number(fields::VALUE)? / i128::from(period)))
}
