//! Compares what ran on the two sides: the machine, the kernel's build and the suite.

use super::{Comparison, FactChange, RunnerPair};
use crate::results::RunHeader;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// `vm` measures this boot parameter anew for each guest.
const MEASURED_AT_BOOT: &str = "tsc_early_khz=";

pub fn changes(pairs: &[RunnerPair]) -> Vec<FactChange> {
    let mut changes = BTreeMap::<_, Vec<usize>>::new();
    for (index, pair) in pairs.iter().enumerate() {
        let Some(old) = &pair.old else { continue };
        // When a whole fleet shares one baseline, a different host name is expected.
        let is_shared = pairs.len() > 1 && old.label != pair.new.label;
        let (old, new) = (facts(&old.header), facts(&pair.new.header));
        for name in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
            let [was, is] = [&old, &new].map(|facts| facts.get(name).cloned().unwrap_or(Some("(none)".into())));
            if let (Some(was), Some(is)) = (was, is)
                && was != is
                && !(is_shared && name == "host")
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
    suites.into_iter().chain(warning("both sides ran the same build of the kernel", is_same_build)).collect()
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
