//! Compares the facts of runs, such as the machine and the kernel's build: between the two sides, and between the runners
//! that show a cause and those that do not.

use super::overview::some_of;
use super::{Cause, Comparison, RunnerPair};
use crate::results::RunHeader;
use perfspec_core::judge::Verdict;
use perfspec_core::needs::KernelVersion;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// `vm` measures this boot parameter anew for each guest.
const MEASURED_AT_BOOT: &str = "tsc_early_khz=";

const OPTION: &str = "CONFIG_";

pub struct FactChange {
    pub name: String,
    pub old: String,
    pub new: String,
    pub on: Vec<usize>,
}

pub fn changes(pairs: &[RunnerPair]) -> Vec<FactChange> {
    let mut changes = BTreeMap::<_, Vec<usize>>::new();
    for (index, pair) in pairs.iter().enumerate() {
        let Some(old) = &pair.old else { continue };
        // When a whole fleet shares one baseline, a different host name is expected.
        let is_shared = pairs.len() > 1 && old.label != pair.new.label;
        let has_options = [&old.header, &pair.new.header].iter().all(|own| !own.machine.identity.options.is_empty());
        let (old, new) = (facts(&old.header), facts(&pair.new.header));
        for name in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
            let [was, is] = [&old, &new].map(|facts| facts.get(name).cloned().unwrap_or(Some("(none)".into())));
            if let (Some(was), Some(is)) = (was, is)
                && was != is
                && !(is_shared && name == "host")
                && (has_options || !name.starts_with(OPTION))
            {
                changes.entry((name.clone(), was, is)).or_default().push(index);
            }
        }
    }
    changes.into_iter().map(|((name, old, new), on)| FactChange { name, old, new, on }).collect()
}

/// Warns if the two sides differ in more than the kernel, or do not differ in the kernel at all.
pub fn warnings(comparison: &Comparison) -> Vec<String> {
    let warning = |text: &str, applies: fn(&RunHeader, &RunHeader) -> bool| {
        let is_on = |pair: &RunnerPair| pair.old.as_ref().is_some_and(|old| applies(&old.header, &pair.new.header));
        let on: Vec<usize> = (0..comparison.pairs.len()).filter(|&index| is_on(&comparison.pairs[index])).collect();
        let spread = comparison.spread(&on).map(|spread| format!(" ({spread})")).unwrap_or_default();
        (!on.is_empty()).then(|| format!("{text}{spread}"))
    };
    let suites = warning("the suites differ, so a change may come from a spec and not from the kernel", suites_differ);
    let same = warning("both sides ran the same build of the kernel", is_same_build);
    let swapped = warning("the new side has the older kernel; check the order of the two folders", is_downgrade);
    let archs = warning("the two sides have different architectures", super::across::archs_differ);
    let pages = warning("the two sides have different page sizes", |old, new| {
        old.machine.larger_page() != new.machine.larger_page()
    });
    [archs, pages, suites, same, swapped].into_iter().flatten().collect()
}

fn is_downgrade(old: &RunHeader, new: &RunHeader) -> bool {
    let series = |header: &RunHeader| KernelVersion::of_release(header.release()).series();
    series(new) < series(old)
}

fn suites_differ(old: &RunHeader, new: &RunHeader) -> bool {
    old.suite_hash.as_ref().zip(new.suite_hash.as_ref()).is_some_and(|(old, new)| old != new)
}

fn is_same_build(old: &RunHeader, new: &RunHeader) -> bool {
    let build = |header: &RunHeader| {
        let identity = header.machine.identity.clone();
        Some((header.machine.kernel.clone(), identity.version?, identity.build_id, header.machine.perf.clone()))
    };
    build(old).is_some() && build(old) == build(new)
}

/// The facts of a fleet's new runs. Each word of the kernel's command line is a fact of its own.
pub struct OfRunners(Vec<Facts>);

impl OfRunners {
    pub fn new(pairs: &[RunnerPair]) -> OfRunners {
        let of_runner = |pair: &RunnerPair| {
            let mut facts = facts(&pair.new.header);
            let line = facts.remove("command_line").flatten().unwrap_or_default();
            for word in line.split_whitespace() {
                let (name, value) = word.split_once('=').unwrap_or((word, "set"));
                let values = facts.entry(format!("boot option {name}")).or_default().get_or_insert_default();
                *values += &format!("{}{value}", if values.is_empty() { "" } else { " " });
            }
            facts.remove("host");
            facts.insert("old kernel".into(), pair.old.as_ref().map(|old| old.header.machine.kernel.clone()));
            facts
        };
        OfRunners(pairs.iter().map(of_runner).collect())
    }

    /// Describes the facts whose values on the runners that show a cause are on no other runner that ran its cases.
    pub fn setting_apart(&self, cause: &Cause, cases: &BTreeMap<String, usize>, pairs: &[RunnerPair]) -> Vec<String> {
        const MOST_FACTS: usize = 4;
        /// These follow from other facts, which say more.
        const DERIVED: [&str; 3] = ["config_sha256", "build_id", "version"];
        let (on, own) =
            (cause.on(), Vec::from_iter(cause.cases().into_iter().filter_map(|name| cases.get(name).copied())));
        let is_skip = cause.smallest().new.as_ref().is_none_or(|new| new.verdict == Verdict::Skip);
        let ran = |index: &usize| {
            // A runner whose log has no warning has no result for it.
            let verdicts = || own.iter().filter_map(|&case| pairs[*index].new.verdict(case));
            is_skip || verdicts().next().is_none() || verdicts().any(|verdict| verdict != Verdict::Skip)
        };
        let off = Vec::from_iter((0..pairs.len()).filter(|index| !on.contains(index)).filter(ran));
        if !cause.effect.is_difference() || on.is_empty() || off.is_empty() {
            return Vec::new();
        }
        let mut found = Vec::new();
        for name in BTreeSet::from_iter(self.0.iter().flat_map(Facts::keys)) {
            let value = |&index: &usize| self.0[index].get(name).map_or(Some("not set"), Option::as_deref);
            let values = |runners: &[usize]| runners.iter().map(value).collect::<Option<BTreeSet<&str>>>();
            let Some((theirs, others)) = values(&on).zip(values(&off)) else { continue };
            // A value that nearly every runner has to itself, such as a disk's id, would set any of them apart.
            let (kinds, runners) = (theirs.len() + others.len(), on.len() + off.len());
            if theirs.is_disjoint(&others) && (kinds == 2 || 2 * kinds <= runners) {
                let [theirs, others] = [theirs, others].map(|values| some_of(&Vec::from_iter(values)));
                found.push((
                    DERIVED.contains(&&**name),
                    kinds,
                    format!("`{name}` is {theirs} there, and {others} on the others"),
                ));
            }
        }
        found.sort();
        let has_plain = found.first().is_some_and(|(is_derived, ..)| !is_derived);
        found.retain(|(is_derived, ..)| !(has_plain && *is_derived));
        let more = (found.len() > MOST_FACTS).then(|| format!("{} more facts differ too", found.len() - MOST_FACTS));
        found.into_iter().take(MOST_FACTS).map(|(.., text)| text).chain(more).collect()
    }
}

/// A fact that could not be read is `None`, and is left out of the comparison.
type Facts = BTreeMap<String, Option<String>>;

fn facts(header: &RunHeader) -> Facts {
    let mut machine = header.machine.clone();
    if let Some(line) = &mut machine.identity.command_line {
        *line = Vec::from_iter(line.split_whitespace().filter(|word| !word.starts_with(MEASURED_AT_BOOT))).join(" ");
    }
    let mut facts = Facts::new();
    flatten("", &serde_json::to_value(machine).unwrap_or_default(), &mut facts);
    let log = if header.kernel_log_unchecked.is_some() { "unchecked" } else { "checked" };
    let others = [
        ("runner class", header.runner.clone()),
        ("upstream kernel", header.upstream_kernel.clone()),
        ("kernel log", Some(log.into())),
        ("perfspec", Some(header.perfspec.clone())),
    ];
    facts.extend(others.into_iter().filter(|(_, value)| value.is_some()).map(|(name, value)| (name.into(), value)));
    facts.insert("suite_hash".into(), header.suite_hash.clone());
    facts
}

fn flatten(name: &str, value: &Value, facts: &mut Facts) {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let value = match value {
        Value::Object(members) => return members.iter().for_each(|(name, value)| flatten(name, value, facts)),
        Value::Array(items) => Some(items.iter().map(text).collect::<Vec<_>>().join(" ")),
        Value::Null => None,
        value => Some(text(value)),
    };
    facts.insert(name.into(), value);
}
