//! Formats the comparison as JSON, for programs.

use super::measures::MeasureChange;
use super::{Cause, Change, Comparison, Effect, FactChange};
use crate::results::statistics::Sample;
use serde_json::{Value, json};
use std::collections::BTreeSet;

pub fn render(comparison: &Comparison) -> String {
    let change = |change: &Change| {
        json!({
            "name": change.name,
            "change": change.what,
            "old": change.old.as_ref().map(|case| case.verdict),
            "new": change.new.as_ref().map(|case| case.verdict),
            "reason": change.reason(),
            "new_failures": change.new_failures(),
            "transcripts": change.transcripts().map(|(old, new)| json!({ "old": old, "new": new })),
            "runners": comparison.labels(&change.on),
        })
    };
    let fact = |fact: &FactChange| json!({ "name": fact.name, "old": fact.old, "new": fact.new, "runners": comparison.labels(&fact.on) });
    let cause = |cause: &Cause| {
        let advice = comparison.advice(cause);
        let advised = |name| advice.iter().find(|(label, _)| *label == name).map(|(_, value)| value);
        json!({
            "id": cause.id,
            "summary": cause.summary,
            "cases": comparison.changes_of(cause).map(|change| &change.name).collect::<BTreeSet<_>>(),
            "smallest": comparison.smallest(cause).name,
            "runners": comparison.labels(&cause.on),
            "in_common": cause.in_common,
            "rerun": advised("rerun"),
            "bisect": advised("bisect"),
            "shrink": advised("shrink"),
        })
    };
    let side = |sample: &Sample| json!({ "median": sample.median(), "interval": sample.interval(), "runs": sample.values().len() });
    let measure = |measure: &MeasureChange| {
        json!({
            "case": measure.case,
            "name": measure.name,
            "old": side(&measure.old),
            "new": side(&measure.new),
            "tolerance": measure.tolerance,
            "finding": measure.finding,
            "runners": comparison.labels(&[measure.on]),
        })
    };
    let others = comparison.causes.iter().filter(|cause| cause.effect != Effect::Regression);
    let list = |effect| comparison.with(effect).map(change).collect::<Value>();
    let report = json!({
        "format": 1,
        "causes": comparison.regression_causes().map(cause).collect::<Value>(),
        "other_causes": others.map(cause).collect::<Value>(),
        "measures": comparison.measures.iter().map(measure).collect::<Value>(),
        "regressions": list(Effect::Regression),
        "undecided": list(Effect::Undecided),
        "fixes": list(Effect::Fix),
        "still_failing": list(Effect::StillFailing),
        "other_changes": list(Effect::Other),
        "facts": comparison.facts.iter().map(fact).collect::<Value>(),
        "warnings": comparison.warnings,
        "missing_runners": comparison.missing_runners,
    });
    format!("{report:#}\n")
}
