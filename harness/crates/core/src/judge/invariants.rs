//! What must hold in every case, whatever its spec expects.

use super::evidence::{Evidence, Row, number, value};
use super::failures::Failure;
use crate::spec::expect::{Expectation, Path, Subject};
use perfspec_records::abi::{attr, record_type};
use perfspec_records::text::counted;
use perfspec_records::value::Value;
use std::collections::BTreeMap;

pub(super) fn check<'a>(expectations: &[Expectation], evidence: &'a Evidence) -> Vec<Failure<'a>> {
    let mentions = Mentions(expectations);
    let mut failures = Vec::new();
    failures.extend(unread_bytes(evidence, &mentions));
    failures.extend(impossible_times(evidence));
    if !mentions.loss(record_type::LOST) {
        failures.extend(
            reported_loss(evidence, record_type::LOST)
                .or_else(|| counted_loss(evidence))
                .or_else(|| silent_loss(evidence)),
        );
    }
    if !mentions.loss(record_type::LOST_SAMPLES) {
        failures.extend(reported_loss(evidence, record_type::LOST_SAMPLES));
    }
    if !mentions.field("truncated")
        && !expectations.iter().any(|expectation| expectation.selection.subject == Subject::TraceErrors)
    {
        failures.extend(trace_loss(evidence));
    }
    failures
}

struct Mentions<'a>(&'a [Expectation]);

impl Mentions<'_> {
    fn field(&self, name: &str) -> bool {
        self.0
            .iter()
            .flat_map(Expectation::conditions)
            .any(|condition| condition.path.declared().rsplit('.').next() == Some(name))
    }

    fn kind(&self, kind: u32) -> bool {
        let types =
            self.0.iter().flat_map(Expectation::conditions).filter(|condition| condition.path == Path::new("type"));
        types
            .filter_map(|condition| condition.matcher.words())
            .flatten()
            .any(|word| Some(word) == record_type::name(kind))
    }

    /// A counter's `lost` is the kernel's other account of what LOST reports.
    fn loss(&self, kind: u32) -> bool {
        let counts = self.0.iter().filter(|expectation| !expectation.selection.subject.is_recorded());
        let in_counter =
            counts.flat_map(Expectation::conditions).any(|condition| condition.path.declared().ends_with("lost"));
        let in_value =
            self.0.iter().flat_map(Expectation::conditions).any(|condition| condition.written.contains(".lost"));
        self.kind(kind) || (kind == record_type::LOST && (in_counter || in_value))
    }
}

fn showing<'a>(headline: String, rows: Vec<&'a Row>, noun: &'static str, field: &str) -> Option<Failure<'a>> {
    let (total, fields) = (rows.len(), vec![Path::new(field)]);
    (total > 0).then(|| Failure {
        rows: rows.into_iter().enumerate().collect(),
        total,
        noun,
        fields,
        ..Failure::plain(headline, None)
    })
}

/// A spec for a field that this release does not know accounts for those bytes itself.
fn unread_bytes<'a>(evidence: &'a Evidence, mentions: &Mentions<'_>) -> Option<Failure<'a>> {
    let is_known = |row: &&Row| record_type::name(row.kind).is_some();
    let rows: Vec<_> =
        evidence.records.iter().filter(is_known).filter(|row| row.unread > 0 && !mentions.field("unknown")).collect();
    let first = rows.first()?;
    let headline = format!(
        "{} had bytes that no field explains, the first a {} with {}; expect them as `unknown` if they are new",
        counted(rows.len(), "record"),
        record_type::label(first.kind),
        first.unread
    );
    showing(headline, rows, "record", "unknown")
}

/// Whatever a clock's zero is, its readings in one run lie no further apart than the run was long.
fn impossible_times(evidence: &Evidence) -> Option<Failure<'_>> {
    const SLACK: u64 = 1_000_000_000;
    let elapsed = Some(evidence.ledger().elapsed).filter(|&elapsed| elapsed > 0)?;
    let mut extremes = BTreeMap::<Option<i32>, [(i128, &Row); 2]>::new();
    // The real-time clocks can be set, so nothing bounds them.
    for row in evidence
        .records
        .iter()
        .filter(|row| !matches!(evidence.clock(row), Some(libc::CLOCK_REALTIME | libc::CLOCK_TAI)))
    {
        let Some(time) = number(row, "time") else { continue };
        let [earliest, latest] = extremes.entry(evidence.clock(row)).or_insert([(time, row); 2]);
        *earliest = std::cmp::min_by_key(*earliest, (time, row), |&(time, _)| time);
        *latest = std::cmp::max_by_key(*latest, (time, row), |&(time, _)| time);
    }
    let [earliest, latest] = extremes
        .into_values()
        .find(|[earliest, latest]| latest.0 - earliest.0 > elapsed.saturating_mul(2).saturating_add(SLACK).into())?;
    let headline = format!("timestamps run from {} to {}, in a run that took {elapsed} ns", earliest.0, latest.0);
    showing(headline, vec![earliest.1, latest.1], "record", "type")
}

const LOSS_REMEDY: &str = "and the spec does not mention loss";

fn reported_loss(evidence: &Evidence, kind: u32) -> Option<Failure<'_>> {
    let rows: Vec<_> = evidence.records.iter().filter(|row| row.kind == kind).collect();
    let lost: i128 = rows.iter().filter_map(|row| number(row, "lost")).sum();
    showing(format!("{} reports {lost} lost, {LOSS_REMEDY}", record_type::label(kind)), rows, "record", "lost")
}

fn counted_loss(evidence: &Evidence) -> Option<Failure<'_>> {
    let lost = |row: &Row| match value(row, &Path::new("values.lost")).as_deref() {
        Some(Value::List(members)) => members.iter().filter_map(Value::number).max(),
        _ => number(row, "lost"),
    };
    let rows: Vec<_> = evidence.rows(Subject::Counter).into_iter().filter(|row| lost(row) > Some(0)).collect();
    showing(format!("a counter reports {} lost, {LOSS_REMEDY}", lost(rows.first()?)?), rows, "counter", "lost")
}

/// The kernel writes LOST only ahead of a later record, so a ring that stays full never says so.
fn silent_loss(evidence: &Evidence) -> Option<Failure<'_>> {
    let in_full_rings = evidence.records.iter().filter(|row| evidence.journal.full_rings.contains(&row.ring));
    let events: std::collections::BTreeSet<usize> = in_full_rings.filter_map(|row| row.event).collect();
    events.into_iter().find_map(|index| {
        let event = evidence.events.get(index)?;
        let samples = evidence.rows(Subject::Samples).iter().filter(|row| row.event == Some(index)).count() as i128;
        let counter = evidence.rows(Subject::Counter).into_iter().rfind(|row| row.event == Some(index));
        let period =
            Some(event.attr.get(attr::SAMPLE_PERIOD)).filter(|&period| period > 0 && !event.attr.has(attr::FREQ));
        // Only a count that the samples account for clears a full ring.
        let due = counter
            .and_then(|counter| number(counter, "value"))
            .zip(period)
            .map(|(count, period)| count / i128::from(period));
        let headline = match due {
            Some(due) if due <= samples => return None,
            Some(due) => format!(
                "the ring of event \"{}\" ended full with {samples} of {due} samples, {LOSS_REMEDY}",
                event.name
            ),
            None => format!("the ring of event \"{}\" ended full, so records may be lost, {LOSS_REMEDY}", event.name),
        };
        Some(Failure::plain(headline, None))
    })
}

fn trace_loss(evidence: &Evidence) -> Option<Failure<'_>> {
    let truncated =
        evidence.records.iter().filter(|row| row.kind == record_type::AUX && number(row, "truncated") == Some(1));
    showing(format!("the AUX area was truncated, {LOSS_REMEDY}"), truncated.collect(), "record", "aux_offset").or_else(
        || {
            let errors = evidence.rows(Subject::TraceErrors);
            showing(
                format!(
                    "the trace has {}, and the spec does not mention `trace_errors`",
                    counted(errors.len(), "error")
                ),
                errors,
                "error",
                "message",
            )
        },
    )
}
