//! Checks that each assertion can fail, by mutating the rows that it tests in a passing run.

mod values;

use super::evidence::{Evidence, Matching, Row};
use super::expectations;
use super::findings::Finding;
use crate::spec::Spec;
use crate::spec::expect::{Asserted, Assertion, Condition, Expectation, Path, Term};
use crate::spec::syntax::Location;
use perfspec_records::abi::fields;
use perfspec_records::value::Value;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// The result of mutating one case's evidence.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mutated {
    /// The number of assertions, where each field of an `all`, `is`, `first` or `last` counts as one.
    pub assertions: usize,
    /// The assertions that survived every mutation, each as its line and its key.
    pub survivors: Vec<String>,
}

/// A change to the rows that an expectation selected.
#[derive(Clone, Copy)]
enum Mutation<'s> {
    RemoveAll,
    RemoveFirst,
    /// Removes the rows that have the first row's value in this field.
    RemoveGroup(&'s Path),
    /// Adds this many made-up rows.
    Add(usize),
    /// Repeats the last row this many times.
    Repeat(usize),
    /// Moves the selected rows before all others, or after them.
    MoveTo {
        front: bool,
    },
    /// Sets the condition's field to the wrong value with index `candidate`, in the first and the last row or in all.
    Change {
        condition: &'s Condition,
        candidate: usize,
        all: bool,
    },
    /// Makes every row meet the conditions. If no row is selected, adds one that meets them.
    Meet(&'s [Condition]),
    /// Adds this amount to a number in the last row.
    Shift(&'s Path, i64),
}

pub(super) fn mutate(spec: &Spec, evidence: &mut Evidence<'_>) -> Mutated {
    let mut mutated = Mutated::default();
    for (index, expectation) in spec.expect.iter().enumerate() {
        let mut targets: Vec<_> =
            expectation.assertions.iter().flat_map(|asserted| targets(expectation, asserted)).collect();
        if targets.is_empty() {
            targets.push((expectation.selection.at, String::new(), vec![Mutation::RemoveAll]));
        }
        for (at, key, mutations) in targets {
            mutated.assertions += 1;
            if !mutations.into_iter().any(|mutation| fails_after(mutation, spec, index, at, evidence)) {
                let line = spec.source.position(at).map_or(0, |position| position.line);
                mutated.survivors.push(format!("line {line}: {}{key}", expectation.selection.key()));
            }
        }
    }
    mutated
}

/// Lists the parts of an assertion that must each be able to fail, with their locations, keys and mutations.
fn targets<'s>(expectation: &'s Expectation, asserted: &'s Asserted) -> Vec<(Location, String, Vec<Mutation<'s>>)> {
    let changes = |condition| {
        (0..values::MOST_CANDIDATES)
            .flat_map(move |candidate| [false, true].map(|all| Mutation::Change { condition, candidate, all }))
    };
    let shifts = |path| [1, -1, 1 << 40, -(1 << 40)].map(|by| Mutation::Shift(path, by));
    let numbers = [
        Mutation::RemoveFirst,
        Mutation::Repeat(1),
        Mutation::Add(1),
        Mutation::RemoveAll,
        Mutation::Repeat(10_000),
        Mutation::Add(10_000),
    ];
    let key = format!(".{}", asserted.key);
    let mutations: Vec<_> = match &asserted.assertion {
        Assertion::Is(all) | Assertion::All(all) | Assertion::First(all) | Assertion::Last(all) => {
            let target = |condition: &'s Condition| {
                (condition.at, format!("{key}.{}", condition.path), changes(condition).collect())
            };
            return all.iter().map(target).collect();
        }
        Assertion::Count(_) | Assertion::Sequence { .. } => numbers.into(),
        Assertion::Groups(_) => expectation
            .each
            .iter()
            .flat_map(|path| shifts(path).into_iter().chain([Mutation::RemoveGroup(path)]))
            .collect(),
        Assertion::Following(all) => all.iter().flat_map(|condition| shifts(&condition.path)).collect(),
        Assertion::Any(all) => all.iter().flat_map(changes).collect(),
        Assertion::None(all) => vec![Mutation::Meet(all)],
        Assertion::Share { of, .. } => of.iter().flat_map(changes).chain([Mutation::Meet(of)]).collect(),
        Assertion::Increasing(path) | Assertion::Same(path) => shifts(path).into(),
        Assertion::Distinct(_) => vec![Mutation::Repeat(1)],
        Assertion::Stride(condition) | Assertion::Sum(condition) => {
            let mutations = shifts(&condition.path).into_iter().chain([Mutation::RemoveFirst]).collect();
            return vec![(condition.at, format!("{key}.{}", condition.path), mutations)];
        }
        Assertion::Agrees(_) => vec![Mutation::RemoveFirst, Mutation::Repeat(1), Mutation::Add(1)],
        Assertion::Order { before, .. } => vec![Mutation::MoveTo { front: !before }],
    };
    vec![(asserted.at, key, mutations)]
}

/// Whether the assertion at this location fails on the mutated evidence. The evidence is restored afterwards.
fn fails_after(mutation: Mutation<'_>, spec: &Spec, index: usize, at: Location, evidence: &mut Evidence<'_>) -> bool {
    let subject = spec.expect[index].selection.subject;
    let Some(rows) = mutated_rows(mutation, spec, index, evidence) else { return false };
    let replace = |evidence: &mut Evidence<'_>, rows| {
        std::mem::replace(evidence.rows_mut(subject).expect("mutation holds all rows"), rows)
    };
    let original = replace(evidence, rows);
    let checked = expectations::check(spec, &spec.expect, evidence);
    let is_own = |finding: &Finding<'_>| {
        finding.expectation == Some(index)
            && (finding.asserted.is_some_and(|asserted| asserted.at == at)
                || finding.quote.as_ref().is_some_and(|quote| quote.at == at))
    };
    // A `count` may exist only to let a named selection be empty. An expectation that uses the name must then fail.
    let own = &spec.expect[index];
    let only_names =
        own.name.is_some() && matches!(own.assertions[..], [Asserted { assertion: Assertion::Count(_), .. }]);
    let uses_name = |finding: &Finding<'_>| {
        let terms = finding.expectation.into_iter().flat_map(|user| spec.expect[user].conditions());
        let mut terms = terms.flat_map(|condition| condition.matcher.terms());
        terms.any(|term| matches!(term, Term::Selected(name, _) if Some(name) == own.name.as_ref()))
    };
    let fails = checked.findings.iter().any(|finding| is_own(finding) || (only_names && uses_name(finding)));
    drop(checked);
    replace(evidence, original);
    fails
}

/// Returns all the records, or all the observations, with the selected ones mutated.
fn mutated_rows(mutation: Mutation<'_>, spec: &Spec, index: usize, evidence: &Evidence<'_>) -> Option<Vec<Row>> {
    let checked = expectations::check(spec, &spec.expect[..=index], evidence);
    let (selection, selected, matching) =
        (&spec.expect[index].selection, &checked.selected[index].rows(), &checked.matching);
    let mut rows = evidence.held(selection.subject)?.to_vec();
    let place = |row: &Row| rows.binary_search_by_key(&row.sequence, |row| row.sequence).ok();
    let places: Vec<usize> = selected.iter().filter_map(place).collect();
    match mutation {
        Mutation::RemoveAll => remove(&mut rows, selected.iter()),
        Mutation::RemoveGroup(path) => {
            let value = selected.first()?.value(path);
            remove(&mut rows, selected.iter().filter(|row| row.value(path) == value));
        }
        Mutation::Add(times) => {
            let mut row = made_up_row(&spec.expect[index], &[], matching);
            // A loss record needs a `lost` count.
            row.set(&Path::of(fields::LOST), Some(Value::Unsigned(1)));
            rows.extend(vec![row; times]);
        }
        Mutation::RemoveFirst => drop(rows.remove(*places.first()?)),
        Mutation::Repeat(times) => {
            let last = *places.last()?;
            let copies = vec![rows[last].clone(); times];
            rows.splice(last..last, copies);
        }
        Mutation::MoveTo { front } => {
            for row in &mut rows {
                (row.sequence, row.arrival) = (row.sequence + 1, row.arrival.saturating_add(1));
            }
            for &place in &places {
                (rows[place].sequence, rows[place].arrival) = if front { (0, 0) } else { (usize::MAX, u64::MAX) };
            }
        }
        Mutation::Change { condition, candidate, all } => {
            let ends = [*places.first()?, *places.last()?];
            for &place in if all { &places[..] } else { &ends } {
                let value = values::failing(condition, selection, &rows[place], matching).nth(candidate)?;
                rows[place].set(&condition.path, value);
            }
        }
        Mutation::Meet(conditions) => {
            if places.is_empty() {
                rows.push(made_up_row(&spec.expect[index], conditions, matching));
            }
            for &place in &places {
                values::meet(conditions, &mut rows[place], matching);
            }
        }
        Mutation::Shift(path, by) => {
            let row = &mut rows[*places.last()?];
            let value = values::shifted(&*row.value(path)?, by);
            row.set(path, Some(value));
        }
    }
    Some(rows)
}

fn remove<'r>(rows: &mut Vec<Row>, gone: impl Iterator<Item = &'r Row>) {
    let gone: HashSet<usize> = gone.map(|row| row.sequence).collect();
    rows.retain(|row| !gone.contains(&row.sequence));
}

/// Makes a row that the expectation selects, and that meets these conditions too.
fn made_up_row(expectation: &Expectation, conditions: &[Condition], matching: &Matching<'_>) -> Row {
    let selection = &expectation.selection;
    let mut row = Row::blank(selection.subject);
    // The event decides the clock that a time is made up in.
    let is_selected = |name: &str| selection.words(fields::EVENT).is_none_or(|names| names.contains(&name));
    row.event = matching.evidence.events.iter().position(|event| is_selected(&event.name));
    values::meet(&selection.conditions, &mut row, matching);
    values::meet(conditions, &mut row, matching);
    row
}
