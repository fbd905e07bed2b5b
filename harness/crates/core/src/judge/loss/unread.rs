//! Finds loss that no record reports. Another tool's file can lack records, or hold them in a form that perfspec does
//! not read.

use crate::judge::evidence::Evidence;
use crate::judge::findings::{Finding, Selected};
use crate::judge::{Failure, FailureKey};
use crate::spec::Spec;
use perfspec_records::abi::fields;
use perfspec_records::capture::Gap;

/// The record types of the kernel and of perf are below this number. Higher types hold only other tools' own tables.
const FIRST_FOREIGN_TYPE: u32 = 128;

pub(super) fn check<'a>(spec: &Spec, evidence: &Evidence<'_>, selected: &[Selected<'_>]) -> Vec<Finding<'a>> {
    // A trace that is not decoded matters only to an expectation about its samples.
    let gaps = evidence.ending().gaps.iter().filter(|gap| !matches!(gap, Gap::Trace { .. }));
    let incomplete =
        |gap| Failure::new(FailureKey::invariant("incomplete"), format!("the capture is not whole: {gap}"));
    let mut failures: Vec<Failure> = gaps.map(incomplete).collect();

    let is_selected = |kind: u32| {
        let mut types = selected.iter().filter_map(|own| own.expectation.selection.words(fields::TYPE)).flatten();
        types.any(|word| word.parse() == Ok(kind))
    };
    let unknown = evidence.census().unknown_types.range(..FIRST_FOREIGN_TYPE);
    for kind in unknown.filter(|&&kind| spec.has_foreign_events() && !is_selected(kind)) {
        let message = format!(
            "the capture has records of the unknown type {kind}, which may hold samples or report loss; \
             select them with `records: {{ type: {kind} }}` if they do not"
        );
        failures.push(Failure::new(FailureKey::invariant("unknown_type"), message));
    }
    failures.into_iter().map(Finding::plain).collect()
}
