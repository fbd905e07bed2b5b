//! Checks the names in an expectation on a recorder's calls or output. A misspelt name would just select nothing.

use super::evidence::{Evidence, Matching};
use crate::printed::STAT_TIMES;
use crate::printed::fields::{ADDR_SYMBOL, CALLCHAIN_SYMBOLS, SYMBOL};
use crate::spec::Spec;
use crate::spec::expect::{Expectation, Subject};
use crate::suggest::closest;
use perfspec_records::abi::fields::{self, Role};
use perfspec_records::decode::FieldSet;
use perfspec_records::text::matches_pattern;
use perfspec_records::value::Value;
use perfspec_workloads::code;
use std::collections::BTreeSet;

/// Marks a condition as undecidable if it names an event that nothing has, or a symbol that is close to a known one.
pub(super) fn check(spec: &Spec, expectation: &Expectation, matching: &Matching<'_>) {
    let (evidence, subject) = (matching.evidence, expectation.selection.subject);
    for condition in expectation.conditions() {
        let (noun, known) = match condition.role {
            Role::EventName => ("event", events(evidence, subject)),
            Role::Symbol => ("symbol", symbols(evidence)),
            _ => continue,
        };
        let is_known = |name: &str| {
            known.iter().any(|own| matches_pattern(name, own))
                || spec.names.has_symbol(name)
                || (condition.role == Role::Symbol && evidence.has_symbol(name))
                || is_written(spec, name)
        };
        for name in condition.matcher.texts().into_iter().filter(|name| !is_known(name)) {
            let hint =
                closest(name, known.iter().map(String::as_str)).map(|meant| format!("; did you mean `{meant}`?"));
            // A capture does not list every symbol, so one that is far from all those it has may still be right.
            if hint.is_some() || (condition.role == Role::EventName && !known.is_empty()) {
                let message = || format!("nothing in this run has the {noun} `{name}`{}", hint.unwrap_or_default());
                matching.note_undecidable(condition.at, &condition.path.to_string(), message);
            }
        }
    }
}

fn events(evidence: &Evidence<'_>, subject: Subject) -> BTreeSet<String> {
    let mut names = BTreeSet::from_iter(evidence.events.iter().map(|event| event.name.clone()));
    names.extend(STAT_TIMES.into_iter().filter(|_| subject == Subject::Printed).map(str::to_owned));
    evidence.each(subject, FieldSet::ALL, |row| {
        names.extend(row.get(fields::EVENT).and_then(|name| name.as_str()).map(str::to_owned))
    });
    names
}

/// Lists the built-in functions, and every symbol that a reader has printed.
fn symbols(evidence: &Evidence<'_>) -> BTreeSet<String> {
    let mut names = BTreeSet::from_iter(code::NAMES.into_iter().chain([fields::UNKNOWN_SYMBOL]).map(str::to_owned));
    evidence.each(Subject::Printed, FieldSet::ALL, |row| {
        for value in [SYMBOL, ADDR_SYMBOL, CALLCHAIN_SYMBOLS].into_iter().filter_map(|field| row.get(field)) {
            let all = if let Value::List(all) = value { &all[..] } else { std::slice::from_ref(value) };
            names.extend(all.iter().filter_map(Value::as_str).map(str::to_owned));
        }
    });
    names
}

/// Whether a command has this name as a whole word, so that the tool may rightly have left it out of its output.
fn is_written(spec: &Spec, name: &str) -> bool {
    let mut arguments =
        spec.tool.iter().flat_map(|tool| tool.commands()).flat_map(|command| &command.program.arguments);
    let is_of_name = |symbol: char| symbol.is_alphanumeric() || "-_".contains(symbol);
    let has_it = |word: &String| {
        let mut places = word.match_indices(name).map(|(at, _)| (&word[..at], &word[at + name.len()..]));
        matches_pattern(name, word)
            || places.any(|(before, after)| !before.ends_with(is_of_name) && !after.starts_with(is_of_name))
    };
    arguments.any(has_it)
}
