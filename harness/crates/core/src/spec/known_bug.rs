//! Parses `known_bug`, which describes a wrong result that some kernels are known to give.

use super::bug::{Bug, Records};
use super::expect::{self, Claim, Expectation, Scope};
use super::keys;
use super::names::Names;
use super::syntax::matrix::Combination;
use super::syntax::{Kind, Node, Parsed, Problem, ProblemKind, Problems, Table, entries, items, scalar};

const KNOWN_BUG: &str = "known_bug";
const CASES: &str = "cases";

#[derive(Clone, Debug)]
pub struct KnownBug {
    pub facts: Bug,
    /// The expectations that describe the wrong result.
    pub expect: Vec<Expectation>,
    /// The errno that a step wrongly ends with, or 0 if it wrongly succeeds.
    pub errno: Option<i32>,
    /// The ids of the steps that may end with that errno.
    pub steps: Vec<u32>,
    /// The wait statuses that the main task wrongly ends with, or in a spec with a recorder, that a command does.
    pub ends: Option<perfspec_workloads::OneOf>,
    /// The names of the spec's expectations that the bug makes fail.
    pub replaces: Vec<String>,
}

impl KnownBug {
    /// Whether `replaces` names the expectation.
    pub fn replaces_whole(&self, expectation: &Expectation) -> bool {
        expectation.name.as_ref().is_some_and(|name| self.replaces.contains(name))
    }

    /// Whether the bug takes the place of a claim that the expectation with this index makes.
    pub fn replaces_claim(&self, all: &[Expectation], index: usize, claim: &Claim) -> bool {
        let is_twin = |other: &&Expectation| other.takes_same_rows(&all[index]) && other.makes(claim);
        // Several expectations may make the same claim about the same rows. The bug's first such expectation then
        // replaces the spec's first, its second the spec's second, and so on.
        let earlier = all[..index].iter().filter(is_twin).count();
        self.replaces_whole(&all[index]) || self.expect.iter().filter(is_twin).count() > earlier
    }
}

/// Removes `known_bug` from each matrix combination that its `cases` does not list, and removes `cases` from the rest.
pub(super) fn narrow_to_cases(combinations: &mut [Combination], problems: &Problems) {
    let mut labels: Vec<String> = combinations.iter().flat_map(|one| one.labels.iter().cloned()).collect();
    labels.sort();
    labels.dedup();
    for Combination { labels: own, document } in combinations {
        let Kind::Map(top) = &mut document.kind else { continue };
        top.retain_mut(|(key, bug)| match (key.as_str(), &mut bug.kind) {
            (Some(KNOWN_BUG), Kind::Null) => false,
            (Some(KNOWN_BUG), Kind::Map(keys)) => {
                let place = keys.iter().position(|(key, _)| key.as_str() == Some(CASES));
                place.is_none_or(|place| problems.keep(names_case(&keys.remove(place).1, own, &labels)) == Some(true))
            }
            _ => true,
        });
    }
}

/// Fills in the facts of each `known_bug` that names a bug. One whose bug cannot be read is removed.
pub(super) fn fill_in_facts(combinations: &mut [Combination], mut records: Records<'_>, problems: &Problems) {
    for Combination { document, .. } in combinations {
        let Kind::Map(top) = &mut document.kind else { continue };
        top.retain_mut(|(key, bug)| match (key.as_str(), &mut bug.kind) {
            (Some(KNOWN_BUG), Kind::Map(keys)) => problems.keep(records.fill_in(keys)).is_some(),
            _ => true,
        });
    }
}

/// Whether `cases` lists the combination with the labels `own`. A label looks like `size=4K`.
fn names_case(cases: &Node, own: &[String], all: &[String]) -> Parsed<bool> {
    let all = || all.iter().filter_map(|label| label.split_once('='));
    let mut is_named = true;
    for (name, key, values) in entries(cases)? {
        let labels = || all().filter(|(axis, _)| *axis == name).map(|(_, label)| label);
        if labels().next().is_none() {
            return Err(Problem::unknown(key, "matrix name", &name, all().map(|(axis, _)| axis)));
        }
        if items(values).is_empty() {
            return Err(Problem::wrong_value(key, "this list has no values, so the bug would apply to no case"));
        }
        let mut has_one = false;
        for value in items(values) {
            let label = scalar::text(value)?;
            if labels().all(|known| known != label) {
                return Err(Problem::unknown(value, "matrix value", &label, labels()));
            }
            has_one |= own.contains(&format!("{name}={label}"));
        }
        is_named &= has_one;
    }
    Ok(is_named)
}

pub(super) fn parse(node: &Node, replaceable: &[Expectation], scope: &Scope<'_>, problems: &Problems) -> KnownBug {
    let table = Table::new(node, keys::KNOWN_BUG, "`known_bug`", problems);
    let facts = Bug::parse(&table);
    if ["id", "link"].iter().all(|key| table.value(key).is_none()) && facts.link.is_none() {
        table.need("link", Ok);
    }
    if !scope.has_recorder {
        let perf = table.value("on").and_then(|on| on.entry("perf"));
        let only = "`perf` applies only to a spec that has a `recorder`";
        perf.into_iter().for_each(|(key, _)| problems.add(Problem::conflict(key, only)));
    }
    let errno = table.get("errno", |node| if scalar::integer(node) == Ok(0) { Ok(0) } else { scalar::errno(node) });
    let expect = table.value("expect").map(|list| expect::parse(list, scope, problems)).unwrap_or_default();
    if ["expect", "errno", "ends"].iter().all(|name| table.value(name).is_none_or(|node| items(node).is_empty())) {
        table.refuse_as(
            ProblemKind::MissingKey,
            "",
            "`known_bug` needs the wrong result, in `expect`, `errno` or `ends`, so that it cannot excuse other failures",
        );
    }
    let named = || replaceable.iter().filter_map(|expectation| expectation.name.as_deref());
    let replaces = table.list("replaces", |node| {
        let name = scalar::text(node)?;
        if named().any(|known| known == name) {
            Ok(name)
        } else {
            Err(Problem::unknown(node, "expectation", &name, named()))
        }
    });
    let steps = table
        .get("step", |node| steps_named(node, scope.names))
        .unwrap_or_else(|| (0..scope.names.sites.len() as u32).collect());
    KnownBug { facts, expect, errno, steps, ends: table.get("ends", super::steps::endings), replaces }
}

/// Finds the steps of the kind or with the name that `node` gives. An event's name stands for its open.
fn steps_named(node: &Node, names: &Names) -> Parsed<Vec<u32>> {
    let given = scalar::text(node)?;
    let words = |id: usize| {
        let site = &names.sites[id];
        [Some(site.step.name), site.name.as_deref(), names.events.get(id).map(String::as_str)].into_iter().flatten()
    };
    let ids: Vec<u32> =
        (0..names.sites.len()).filter(|&id| words(id).any(|word| word == given)).map(|id| id as u32).collect();
    if ids.is_empty() {
        Err(Problem::unknown(node, "step", &given, (0..names.sites.len()).flat_map(words)))
    } else {
        Ok(ids)
    }
}
