//! Checks that an expectation on IBS's raw data is about an event that this unit of IBS sampled.
//!
//! The loader cannot tell, because the machine decides which events go to IBS.

use super::evidence::{Matching, Row};
use super::stored::is_of_its_events;
use crate::spec::expect::{Expectation, Matcher, Subject};
use perfspec_records::abi::fields::{IBS_FETCH, IBS_OP, RAW};

/// Marks a condition as undecidable if the selected events have raw data, but none of it is from the unit that it names.
pub(super) fn check(expectation: &Expectation, matching: &Matching<'_>) {
    let has_sample_with = |field| {
        let has_it = |row: &Row| row.get(field).is_some() && is_of_its_events(&expectation.selection, row, matching);
        matching.evidence.find_map(Subject::Samples, |row| has_it(row).then_some(())).is_some()
    };
    for unit in [IBS_OP, IBS_FETCH] {
        let mut conditions = expectation.conditions().filter(|condition| condition.matcher != Matcher::Absent);
        if let Some(condition) = conditions.find(|condition| condition.path.first_name() == Some(unit.name))
            && !has_sample_with(unit)
            && has_sample_with(RAW)
        {
            let message =
                || format!("the selected samples do not come from `{}`, so they have no such field", unit.name);
            matching.note_undecidable(condition.at, unit.name, message);
        }
    }
}
