//! What must hold in every case, whatever its spec expects. Loss has a file of its own.

use super::Failure;
use super::evidence::{Evidence, Row, RowKind};
use super::findings::{Finding, Selected};
use perfspec_records::abi::{fields, record_type};
use perfspec_records::text::counted;
use std::collections::{BTreeMap, BTreeSet};

pub(super) fn check<'a>(evidence: &'a Evidence, selected: &[Selected<'a>]) -> Vec<Finding<'a>> {
    [unread_bytes(evidence, selected), impossible_times(evidence)].into_iter().flatten().collect()
}

fn unread_bytes<'a>(evidence: &'a Evidence, selected: &[Selected<'a>]) -> Option<Finding<'a>> {
    // A spec for a field that this release does not know accounts for those bytes itself, in that event's records.
    let accounting = selected
        .iter()
        .filter(|selected| selected.expectation.paths().any(|path| path.first_name() == Some(fields::UNKNOWN.name)));
    let rows = accounting.flat_map(|selected| &selected.rows).filter(|row| row.get(fields::UNKNOWN).is_some());
    let accounted: BTreeSet<_> = rows.map(|row| row.event).collect();
    let unread = |row: &Row| match row.kind {
        RowKind::Record { record_type: kind, unread: bytes @ 1.., .. } if !accounted.contains(&row.event) => {
            Some((record_type::name(kind)?, bytes))
        }
        _ => None,
    };
    let rows: Vec<_> = evidence.records.iter().filter(|row| unread(row).is_some()).collect();
    let (kind, bytes) = unread(rows.first()?)?;
    let headline = format!(
        "{} had bytes that no field explains, the first a {kind} with {bytes}; expect them as `unknown` if they are new",
        counted(rows.len(), "record"),
    );
    Finding::showing(Failure::new("invariant.unknown_bytes", headline).comparing(0, bytes), rows, fields::UNKNOWN)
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
    Finding::showing(failure, vec![earliest.1, latest.1], fields::TYPE)
}
