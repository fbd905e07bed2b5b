//! Loss fails a case, unless the spec allows it for the event that lost records.
//!
//! An event may lose records if it says `may_lose`, or if an expectation accounts for the loss. An expectation does
//! that by allowing the records that report the loss, by using the event's `lost` field, or by pinning the exact number
//! of records up to the loss.

mod accounts;
mod unread;

use super::evidence::{Evidence, Matching, RingCensus, Row};
use super::findings::{Finding, Listed, Selected};
use super::{Failure, FailureKey};
use crate::spec::Spec;
use crate::spec::expect::{Assertion, Expectation, Path, Subject, Term};
use crate::spec::results;
use accounts::{Accounts, is_lost, losers};
use perfspec_records::abi::{attr, fields, record_type};
use perfspec_records::decode::FieldSet;
use perfspec_records::text::counted;
use perfspec_records::value::Value;
use std::cell::OnceCell;
use std::collections::BTreeSet;

const KEY: &str = "loss";
const REMEDY: &str = "and the spec does not mention loss";
const HELP: &str = "`may_lose: true` in an event allows its loss";
const TOOL_HELP: &str = "`may_lose: true` in the `recorder` allows loss";

pub(super) fn check<'a>(spec: &Spec, evidence: &'a Evidence<'a>, selected: &[Selected<'a>]) -> Vec<Finding<'a>> {
    let (matching, rings) = (Matching::new(evidence), &evidence.census().rings);
    let loss = Loss { spec, evidence, selected, matching, rings, accounts: OnceCell::new() };
    let of_rings = loss.reported().or_else(|| loss.closing()).or_else(|| loss.counted()).or_else(|| loss.silent());
    let of_rings = of_rings.or_else(|| loss.lapped());
    let mut findings: Vec<_> = [of_rings, loss.dropped_samples(), loss.cut_trace()].into_iter().flatten().collect();
    for finding in findings.iter_mut().filter(|_| spec.capture.is_none()) {
        finding.help = Some(if spec.tool.is_some() { TOOL_HELP } else { HELP });
    }
    findings.retain(|_| spec.tool.as_ref().is_none_or(|tool| !tool.may_lose));
    findings.extend(unread::check(spec, evidence, selected));
    findings
}

struct Loss<'j, 'a> {
    spec: &'j Spec,
    evidence: &'a Evidence<'a>,
    selected: &'j [Selected<'a>],
    matching: Matching<'a>,
    rings: &'a [RingCensus],
    accounts: OnceCell<Accounts>,
}

impl<'a> Loss<'_, 'a> {
    fn accounts(&self) -> &Accounts {
        self.accounts.get_or_init(|| Accounts::new(self.evidence, self.selected))
    }

    fn reported(&self) -> Option<Finding<'a>> {
        let must_not_lose: Vec<bool> =
            self.rings.iter().map(|ring| !ring.losses.is_empty() && !self.is_allowed(&self.writers(ring))).collect();
        let pinned = &must_not_lose.contains(&true).then(|| self.accounts())?.pinned_losses;
        self.report(KEY, |row| {
            row.is_record(record_type::LOST)
                && row.ring().is_some_and(|ring| {
                    must_not_lose.get(ring) == Some(&true) && !pinned.contains(&(ring, row.arrival))
                })
                && !self.is_pinned_whole(row.event)
        })
    }

    /// Finds losses that `perf record` counted at its end and that no LOST record reported. A ring that ends full never
    /// gets its last LOST record.
    fn closing(&self) -> Option<Finding<'a>> {
        let mut losses = self.evidence.census().closing_losses.clone();
        losses.retain(|&(event, ring)| {
            !self.is_allowed(&self.writers(&self.rings[ring]))
                && !self.admits(record_type::LOST_SAMPLES, &event.into_iter().collect())
                && !self.is_pinned_whole(event)
        });
        losses.first()?;
        self.report(KEY, |row| row.is_closing_loss() && losses.iter().any(|&(event, _)| event == row.event))
    }

    fn report(&self, key: &str, is_wrong: impl Fn(&Row) -> bool) -> Option<Finding<'a>> {
        let (mut rows, mut lost) = (Listed::default(), 0);
        self.evidence.each(Subject::Records, FieldSet::NONE, |row| {
            if is_wrong(row) {
                lost += row.number(fields::LOST).unwrap_or(0);
                rows.push(row);
            }
        });
        let message = format!("{} reports {lost} lost, {REMEDY}", rows.first.as_ref()?.kind_name());
        Finding::showing(Failure::new(FailureKey::invariant(key), message).counting(lost), rows, fields::LOST)
    }

    fn counted(&self) -> Option<Finding<'a>> {
        let is_allowed = |event: usize| {
            let own: Vec<usize> =
                (0..self.rings.len()).filter(|&ring| self.rings[ring].events.contains(&event)).collect();
            let mut writers: BTreeSet<usize> = own.iter().flat_map(|&ring| self.writers(&self.rings[ring])).collect();
            writers.extend(self.sharing(event));
            self.may_lose(event)
                || self.admits(record_type::LOST, &writers)
                || self.uses_lost(event)
                || self.is_pinned_whole(Some(event))
                || (!own.is_empty() && own.iter().all(|ring| self.accounts().pinned_ends.contains(ring)))
        };
        self.evidence.results_of(Subject::Counter).into_iter().find_map(|row| {
            let (_, lost) = losers(self.evidence, row, None).into_iter().find(|&(event, _)| !is_allowed(event))?;
            let failure = Failure::new(FailureKey::invariant(KEY), format!("a counter reports {lost} lost, {REMEDY}"));
            Finding::showing(failure.counting(lost), vec![row], fields::LOST)
        })
    }

    /// Finds a ring that ended full. The kernel writes LOST only ahead of a later record, so such a ring never reports
    /// its loss.
    fn silent(&self) -> Option<Finding<'a>> {
        let mut events = BTreeSet::new();
        for (index, ring) in
            self.evidence.journal.full_rings.iter().filter_map(|index| Some((index, self.rings.get(*index)?)))
        {
            if !self.is_allowed(&self.writers(ring)) && !self.accounts().pinned_ends.contains(index) {
                events.extend(ring.events.iter().copied());
            }
        }
        events.into_iter().find_map(|event| {
            let name = &self.evidence.events.get(event)?.name;
            let failure = match samples_and_due(self.spec, self.evidence, event) {
                // A full ring is acceptable only if it holds as many samples as the event's count implies.
                Some((samples, due)) if due <= samples => return None,
                Some((samples, due)) => {
                    let message =
                        format!("the ring of event \"{name}\" ended full with {samples} of {due} samples, {REMEDY}");
                    Failure::new(FailureKey::invariant(KEY), message).counting(due - samples)
                }
                None => Failure::new(
                    FailureKey::invariant(KEY),
                    format!("the ring of event \"{name}\" ended full, so records may be lost, {REMEDY}"),
                ),
            };
            Some(Finding::plain(failure))
        })
    }

    /// Finds a read-only forward ring that wrapped around. The kernel does not count overwritten records as lost.
    fn lapped(&self) -> Option<Finding<'a>> {
        let must_not_lose = |&&owner: &&usize| !self.sharing(owner).any(|event| self.may_lose(event));
        let name = &self.evidence.events.get(*self.evidence.journal.lapped.iter().find(must_not_lose)?)?.name;
        let message = format!("the read-only ring of event \"{name}\" was lapped, so its records are lost, {REMEDY}");
        Some(Finding::plain(Failure::new(FailureKey::invariant(KEY), message)))
    }

    fn dropped_samples(&self) -> Option<Finding<'a>> {
        let mut events = BTreeSet::from_iter(self.evidence.census().dropping.iter().copied());
        events.retain(|&event| {
            !event.is_some_and(|event| self.may_lose(event))
                && !self.admits(record_type::LOST_SAMPLES, &event.into_iter().collect())
        });
        events.first()?;
        self.report("lost_samples", |row| {
            row.is_record(record_type::LOST_SAMPLES) && !row.is_closing_loss() && events.contains(&row.event)
        })
    }

    fn cut_trace(&self) -> Option<Finding<'a>> {
        let selects_errors = |selected: &Selected<'_>| {
            selected.expectation.selection.subject == Subject::TraceErrors && self.admits_rows(selected.expectation)
        };
        if self.selected.iter().any(selects_errors) {
            return None;
        }
        let (has_cut, mut cut) = (self.evidence.census().has_cut_trace, Listed::default());
        if has_cut {
            let expected = &self.accounts().cut;

            self.evidence.each(Subject::Records, FieldSet::NONE, |row| {
                let is_expected = || row.trace_losses().any(|flag| expected.contains(&(row.event, flag.name)));
                if row.trace_losses().next().is_some()
                    && !is_expected()
                    && !row.event.is_some_and(|event| self.may_lose(event))
                {
                    cut.push(row);
                }
            });
        }
        if let Some(flag) = cut.first.as_ref().and_then(|row| row.trace_losses().next()) {
            let what = if flag == fields::TRUNCATED {
                "the AUX area was truncated".to_owned()
            } else {
                format!("an AUX record has the flag `{}`", flag.name)
            };
            let failure = Failure::new(FailureKey::invariant("truncated"), format!("{what}, {REMEDY}"));
            return Finding::showing(failure, cut, fields::AUX_OFFSET);
        }
        // A truncated trace causes decoding errors, and an error does not say which event's trace it is in.
        if has_cut || self.spec.events.iter().any(|event| event.may_lose && event.aux.is_some()) {
            return None;
        }
        let errors = self.evidence.results_of(Subject::TraceErrors);
        let message =
            format!("the trace has {}, and the spec does not mention `trace_errors`", counted(errors.len(), "error"));
        Finding::showing(
            Failure::new(FailureKey::invariant("trace_errors"), message).counting(errors.len()),
            errors,
            results::MESSAGE,
        )
    }

    /// Whether a ring that these events write to may lose records. The kernel does not say which event's record it
    /// dropped, so it is enough that one of the events may lose.
    fn is_allowed(&self, writers: &BTreeSet<usize>) -> bool {
        writers.iter().any(|&event| self.may_lose(event))
            || self.admits(record_type::LOST, writers)
            || writers.iter().any(|&event| self.uses_lost(event))
    }

    fn may_lose(&self, event: usize) -> bool {
        self.spec.events.get(event).is_some_and(|event| event.may_lose)
    }

    fn writers(&self, ring: &RingCensus) -> BTreeSet<usize> {
        ring.events.iter().flat_map(|&event| self.sharing(event)).collect()
    }

    /// Lists the event, and the other events that share its ring in the spec.
    fn sharing(&self, event: usize) -> impl Iterator<Item = usize> {
        let owner = |event| self.spec.ring_owner(event);
        (0..self.evidence.events.len()).filter(move |&other| owner(other) == owner(event))
    }

    /// Whether an expectation allows records of this type from one of these events.
    fn admits(&self, kind: u32, events: &BTreeSet<usize>) -> bool {
        let is_theirs =
            |&(own, event): &(u32, Option<usize>)| own == kind && event.is_none_or(|event| events.contains(&event));
        let only_they_write = || self.rings.iter().all(|ring| ring.events.is_subset(events));
        let in_words = self.selected.iter().any(|Selected { expectation, .. }| {
            let names_kind = |words: Vec<&str>| words.iter().any(|&word| Some(word) == record_type::name(kind));
            let selection = &expectation.selection;
            let names_one = |names: Vec<&str>| {
                events.iter().any(|&event| names.contains(&self.evidence.events[event].name.as_str()))
            };
            selection.words(fields::TYPE).is_some_and(names_kind)
                && selection.between.is_none()
                && self.admits_rows(expectation)
                && selection.words(fields::EVENT).map_or_else(only_they_write, names_one)
        });
        in_words || self.accounts().reports.iter().any(is_theirs)
    }

    /// Whether the expectation's `count`, if it has one, allows more than 0 rows.
    fn admits_rows(&self, expectation: &Expectation) -> bool {
        expectation.assertions.iter().all(|asserted| match &asserted.assertion {
            Assertion::Count(count) if count.matcher.terms().iter().any(|term| term.is_measured()) => true,
            Assertion::Count(count) => !self.matching.holds_for(count, 0) || self.matching.holds_for(count, 1),
            _ => true,
        })
    }

    /// Whether an expectation asserts a `lost` field of this event that is not 0, or compares something with that
    /// field.
    fn uses_lost(&self, event: usize) -> bool {
        let shows_loss =
            |row: &Row, path: &Path| losers(self.evidence, row, Some(path)).iter().any(|&(loser, _)| loser == event);
        let is_used_by = |term: &Term| {
            let Some(path) = term.path().filter(is_lost) else { return false };
            let any_shows = |subject, test: &dyn Fn(&Row) -> bool| {
                self.evidence.results_of(subject).into_iter().any(|row| test(row) && shows_loss(row, path))
            };
            match term {
                Term::Counter(counter, _) => any_shows(Subject::Counter, &|row| row.event == Some(*counter)),
                Term::Result(subject, name, _) => {
                    any_shows(*subject, &|row| row.get(results::NAME).and_then(Value::as_str) == Some(name))
                }
                _ => false,
            }
        };
        let conditions = self.selected.iter().flat_map(|selected| selected.expectation.conditions());
        conditions.flat_map(|condition| condition.matcher.terms()).any(is_used_by)
            || self.accounts().counted.contains(&event)
    }

    /// Lists the expectations that hold and pin the exact number of their records.
    fn pinning(&self) -> impl Iterator<Item = &Selected<'a>> {
        self.selected.iter().filter(|selected| selected.holds && selected.expectation.pins())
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

/// Returns the number of an event's samples and the number that its count implies, if the event has one fixed period.
fn samples_and_due(spec: &Spec, evidence: &Evidence<'_>, event: usize) -> Option<(i128, i128)> {
    let attr = &evidence.events.get(event)?.attr;
    let period = Some(attr.get(attr::SAMPLE_PERIOD))
        .filter(|&period| period > 0 && !attr.has(attr::FREQ) && !spec.changes_period(event))?;
    let counter = evidence.counter(event)?;
    let samples = evidence.census().events[event].samples;
    Some((samples as i128, counter.number(fields::VALUE)? / i128::from(period)))
}
