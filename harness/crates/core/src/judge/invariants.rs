//! What must hold in every case, whatever its spec expects.

use super::Failure;
use super::evidence::{Evidence, Row, RowKind};
use super::findings::Finding;
use crate::spec::expect::{Condition, Expectation, Path, Subject};
use crate::spec::results;
use perfspec_records::abi::fields::{self, FieldInfo};
use perfspec_records::abi::{attr, record_type};
use perfspec_records::text::counted;
use perfspec_records::value::Value;
use std::collections::{BTreeMap, BTreeSet};

pub(super) fn check<'a>(expectations: &[Expectation], evidence: &'a Evidence) -> Vec<Finding<'a>> {
    let mentions = Mentions(expectations);
    let mut findings = Vec::new();
    // A spec for a field that this release does not know accounts for those bytes itself.
    if !mentions.field(fields::UNKNOWN) {
        findings.extend(unread_bytes(evidence));
    }
    findings.extend(impossible_times(evidence));
    if !mentions.kind(record_type::LOST) && !mentions.lost_count() {
        let reported = reported_loss(evidence, record_type::LOST);
        findings.extend(reported.or_else(|| counted_loss(evidence)).or_else(|| silent_loss(evidence)));
    }
    if !mentions.kind(record_type::LOST_SAMPLES) {
        findings.extend(reported_loss(evidence, record_type::LOST_SAMPLES));
    }
    let selects_errors = expectations.iter().any(|expectation| expectation.selection.subject == Subject::TraceErrors);
    if !mentions.field(fields::TRUNCATED) && !selects_errors {
        findings.extend(truncation(evidence).or_else(|| trace_errors(evidence)));
    }
    findings
}

struct Mentions<'a>(&'a [Expectation]);

impl Mentions<'_> {
    fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.0.iter().flat_map(Expectation::conditions)
    }

    fn field(&self, field: FieldInfo) -> bool {
        self.conditions().any(|condition| condition.path.last_name() == Some(field.name))
    }

    fn kind(&self, kind: u32) -> bool {
        let types = self.conditions().filter(|condition| condition.path.is(fields::TYPE));
        types
            .filter_map(|condition| condition.matcher.words())
            .flatten()
            .any(|word| Some(word) == record_type::name(kind))
    }

    /// Whether the spec uses a counter's `lost`. A counter's `lost` is the kernel's other account of what LOST reports.
    fn lost_count(&self) -> bool {
        let is_lost = |path: &Path| path.last_name() == Some(fields::LOST.name);
        let counts = self.0.iter().filter(|expectation| !expectation.selection.subject.is_recorded());
        let mut terms = self.conditions().flat_map(|condition| condition.matcher.terms());
        counts.flat_map(Expectation::conditions).any(|condition| is_lost(&condition.path))
            || terms.any(|term| term.path().is_some_and(is_lost))
    }
}

/// Makes a finding. The report shows `field` in these rows. There is no finding without one.
fn showing<'a>(failure: Failure, rows: Vec<&'a Row>, field: FieldInfo) -> Option<Finding<'a>> {
    let (subject, total, fields) = (rows.first()?.subject(), rows.len(), vec![Path::of(field)]);
    Some(Finding { rows: rows.into_iter().enumerate().collect(), total, subject, fields, ..Finding::plain(failure) })
}

fn unread_bytes(evidence: &Evidence) -> Option<Finding<'_>> {
    let unread = |row: &Row| match row.kind {
        RowKind::Record { record_type: kind, unread: bytes @ 1.., .. } => Some((record_type::name(kind)?, bytes)),
        _ => None,
    };
    let rows: Vec<_> = evidence.records.iter().filter(|row| unread(row).is_some()).collect();
    let (kind, bytes) = unread(rows.first()?)?;
    let headline = format!(
        "{} had bytes that no field explains, the first a {kind} with {bytes}; expect them as `unknown` if they are new",
        counted(rows.len(), "record"),
    );
    showing(Failure::new("invariant.unknown_bytes", headline).comparing(0, bytes), rows, fields::UNKNOWN)
}

/// Finds timestamps that are too far apart. Whatever a clock's zero is, its readings in one run lie no further apart
/// than the run was long.
fn impossible_times(evidence: &Evidence) -> Option<Finding<'_>> {
    const SLACK: u64 = 1_000_000_000;
    let elapsed = Some(evidence.ledger().elapsed).filter(|&elapsed| elapsed > 0)?;
    let mut extremes = BTreeMap::<Option<i32>, [(i128, &Row); 2]>::new();
    for row in &evidence.records {
        let (clock, Some(time)) = (evidence.clock(row), row.number(fields::TIME)) else { continue };
        // The real-time clocks can be set, so nothing bounds them.
        if matches!(clock, Some(libc::CLOCK_REALTIME | libc::CLOCK_TAI)) {
            continue;
        }
        let [earliest, latest] = extremes.entry(clock).or_insert([(time, row); 2]);
        *earliest = std::cmp::min_by_key(*earliest, (time, row), |&(time, _)| time);
        *latest = std::cmp::max_by_key(*latest, (time, row), |&(time, _)| time);
    }
    let longest = elapsed.saturating_mul(2).saturating_add(SLACK);
    let [earliest, latest] =
        extremes.into_values().find(|[earliest, latest]| latest.0 - earliest.0 > longest.into())?;
    let headline = format!("timestamps run from {} to {}, in a run that took {elapsed} ns", earliest.0, latest.0);
    let failure =
        Failure::new("invariant.time_span", headline).comparing(format!("<= {longest}"), latest.0 - earliest.0);
    showing(failure, vec![earliest.1, latest.1], fields::TYPE)
}

const LOSS_REMEDY: &str = "and the spec does not mention loss";
const LOSS_KEY: &str = "invariant.loss";

fn reported_loss(evidence: &Evidence, kind: u32) -> Option<Finding<'_>> {
    let rows: Vec<_> = evidence.records.iter().filter(|row| row.is_record(kind)).collect();
    let lost: i128 = rows.iter().filter_map(|row| row.number(fields::LOST)).sum();
    let key = if kind == record_type::LOST { LOSS_KEY } else { "invariant.lost_samples" };
    let headline = format!("{} reports {lost} lost, {LOSS_REMEDY}", record_type::label(kind));
    showing(Failure::new(key, headline).comparing(0, lost), rows, fields::LOST)
}

fn counted_loss(evidence: &Evidence) -> Option<Finding<'_>> {
    let of_members = Path::of(fields::VALUES).join(fields::LOST.name);
    let lost = |row: &Row| match row.value(&of_members).as_deref() {
        Some(Value::List(members)) => members.iter().filter_map(Value::number).max(),
        _ => row.number(fields::LOST),
    };
    let rows: Vec<_> = evidence.rows(Subject::Counter).into_iter().filter(|row| lost(row) > Some(0)).collect();
    let lost = lost(rows.first()?)?;
    let failure = Failure::new(LOSS_KEY, format!("a counter reports {lost} lost, {LOSS_REMEDY}"));
    showing(failure.comparing(0, lost), rows, fields::LOST)
}

/// Finds a ring that ended full. The kernel writes LOST only ahead of a later record, so a ring that stays full never
/// says so.
fn silent_loss(evidence: &Evidence) -> Option<Finding<'_>> {
    let is_in_full_ring =
        |row: &&Row| matches!(row.kind, RowKind::Record { ring, .. } if evidence.journal.full_rings.contains(&ring));
    let events: BTreeSet<usize> = evidence.records.iter().filter(is_in_full_ring).filter_map(|row| row.event).collect();
    events.into_iter().find_map(|index| {
        let name = &evidence.events.get(index)?.name;
        let samples = evidence.rows(Subject::Samples).iter().filter(|row| row.event == Some(index)).count() as i128;
        let failure = match samples_due(evidence, index) {
            // Only a count that the samples account for clears a full ring.
            Some(due) if due <= samples => return None,
            Some(due) => {
                let headline =
                    format!("the ring of event \"{name}\" ended full with {samples} of {due} samples, {LOSS_REMEDY}");
                Failure::new(LOSS_KEY, headline).comparing(0, due - samples)
            }
            None => Failure::new(
                LOSS_KEY,
                format!("the ring of event \"{name}\" ended full, so records may be lost, {LOSS_REMEDY}"),
            ),
        };
        Some(Finding::plain(failure))
    })
}

/// Works out how many samples an event's count calls for, if it has a fixed period.
fn samples_due(evidence: &Evidence, event: usize) -> Option<i128> {
    let attr = &evidence.events.get(event)?.attr;
    let period = Some(attr.get(attr::SAMPLE_PERIOD)).filter(|&period| period > 0 && !attr.has(attr::FREQ))?;
    let counter = evidence.rows(Subject::Counter).into_iter().rfind(|row| row.event == Some(event))?;
    Some(counter.number(fields::VALUE)? / i128::from(period))
}

fn truncation(evidence: &Evidence) -> Option<Finding<'_>> {
    let rows = evidence.records.iter().filter(|row| row.number(fields::TRUNCATED) == Some(1)).collect();
    let failure = Failure::new("invariant.truncated", format!("the AUX area was truncated, {LOSS_REMEDY}"));
    showing(failure, rows, fields::AUX_OFFSET)
}

fn trace_errors(evidence: &Evidence) -> Option<Finding<'_>> {
    let errors = evidence.rows(Subject::TraceErrors);
    let headline =
        format!("the trace has {}, and the spec does not mention `trace_errors`", counted(errors.len(), "error"));
    showing(Failure::new("invariant.trace_errors", headline).comparing(0, errors.len()), errors, results::MESSAGE)
}
