//! What must hold in every case, whatever its spec expects.

use super::evidence::{Evidence, Row, RowKind, Witness};
use super::findings::{Finding, Listed, Selected};
use super::{Compared, Failure, FailureKey, laws, loss, tool};
use crate::spec::Spec;
use crate::spec::expect::Subject;
use perfspec_records::abi::{fields, record_type};
use perfspec_records::decode::FieldSet;
use perfspec_records::text::counted;
use std::collections::{BTreeMap, BTreeSet};

/// Runs the checks that every case gets. An expectation in `selected` can account for loss or for unknown bytes.
pub(super) fn check<'a>(spec: &Spec, evidence: &'a Evidence<'a>, selected: &[Selected<'a>]) -> Vec<Finding<'a>> {
    let mut findings: Vec<_> = unread_bytes(evidence, selected).into_iter().collect();
    // Another recorder gives the records that it makes up the time 0.
    findings
        .extend((spec.tool.is_none() && evidence.journal.tool.is_none()).then(|| impossible_times(evidence)).flatten());
    findings.extend(spec.tool.as_ref().and_then(|_| tool::unreadable_lines(evidence, selected)));
    // The law `samples` accounts for loss, so the laws replace the loss check.
    findings.extend(if spec.laws { laws::check(spec, evidence) } else { loss::check(spec, evidence, selected) });
    findings
}

fn unread_bytes<'a>(evidence: &'a Evidence<'a>, selected: &[Selected<'a>]) -> Option<Finding<'a>> {
    if !evidence.census().has_unread_bytes {
        return None;
    }
    // A spec can test a field that perfspec does not know by using `unknown`. That accounts for the extra bytes in the
    // records of the selected events.
    let (needed, mut accounted) = (FieldSet::of([fields::UNKNOWN.name]), BTreeSet::new());
    for Selected { expectation, matching, .. } in selected {
        if expectation.paths().any(|path| path.first_name() == Some(fields::UNKNOWN.name)) {
            matching.each_selected(&expectation.selection, needed, |row| {
                accounted.extend(row.get(fields::UNKNOWN).map(|_| row.event))
            });
        }
    }
    let unread = |row: &Row| match row.kind {
        RowKind::Record { record_type: kind, unread: bytes @ 1.., .. } if !accounted.contains(&row.event) => {
            Some((record_type::name(kind)?, bytes))
        }
        _ => None,
    };
    let mut rows = Listed::default();
    evidence.each(Subject::Records, FieldSet::NONE, |row| unread(row).into_iter().for_each(|_| rows.push(row)));
    let (kind, bytes) = unread(rows.first.as_ref()?)?;
    let headline = format!(
        "{} had bytes that no field explains, the first a {kind} with {bytes}; expect them as `unknown` if they are new",
        counted(rows.rows.count, "record"),
    );
    Finding::showing(
        Failure::new(FailureKey::invariant("unknown_bytes"), headline).counting(bytes),
        rows,
        fields::UNKNOWN,
    )
}

/// Finds timestamps that are too far apart. Whatever a clock's origin is, its readings in one run cannot span much more
/// than the length of the run.
fn impossible_times<'a>(evidence: &Evidence<'_>) -> Option<Finding<'a>> {
    const SLACK: u64 = 1_000_000_000;
    let elapsed = Some(evidence.ledger().elapsed).filter(|&elapsed| elapsed > 0)?;
    let mut extremes = BTreeMap::<Option<i32>, [(i128, Witness); 2]>::new();
    for (event, census) in evidence.census().events.iter().enumerate() {
        let (clock, Some([first, last])) = (evidence.clock_of(event), census.extremes) else { continue };
        // The real-time clocks can be set, so nothing bounds them.
        if matches!(clock, Some(libc::CLOCK_REALTIME | libc::CLOCK_TAI)) {
            continue;
        }
        let [earliest, latest] = extremes.entry(clock).or_insert([first, last]);
        *earliest = std::cmp::min_by_key(*earliest, first, |&(time, _)| time);
        *latest = std::cmp::max_by_key(*latest, last, |&(time, _)| time);
    }
    let longest = elapsed.saturating_mul(2).saturating_add(SLACK);
    let [earliest, latest] =
        extremes.into_values().find(|[earliest, latest]| latest.0 - earliest.0 > longest.into())?;
    let headline = format!("timestamps run from {} to {}, in a run that took {elapsed} ns", earliest.0, latest.0);
    let failure = Failure::new(FailureKey::invariant("time_span"), headline)
        .comparing(Compared::bound("<=", longest.into()), latest.0 - earliest.0);
    let first = evidence.records_at([earliest.1.sequence].into()).pop();
    let rows = [earliest.1, Witness { index: 1, ..latest.1 }].into_iter().collect();
    Finding::showing(failure, Listed { first, rows }, fields::TYPE)
}
