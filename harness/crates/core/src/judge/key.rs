//! Identifies what failed. Reports show a key's printed form, result folders store it, and runner profiles match it.

use crate::spec::expect::{Expectation, Path};
use serde::{Deserialize, Serialize};
use std::fmt;

/// A key holds no line number and nothing that was seen, so it stays the same from run to run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum FailureKey {
    Expectation(ExpectationKey),
    /// A step's call ended wrongly. `name` is the step's name, or else its event's name.
    Step {
        step: String,
        name: Option<String>,
    },
    /// The workload crashed, hung or ended early.
    Workload,
    /// The recorder or reader with this name crashed, hung, ended wrongly or did not do its job.
    Command(String),
    /// The invariant with this name is broken.
    Invariant(String),
    Law {
        law: String,
        event: String,
    },
    /// The measure with this name has no value.
    Measure(String),
    Snapshot,
    SnapshotMissing,
    SnapshotUnstable,
    /// The case skipped because this capability is missing, and the profile forbids that.
    Skip(String),
    /// The kernel logged a warning, in this function if the warning names one.
    KernelWarning(Option<String>),
    /// A guest died or hung, or the machine restarted.
    KernelLost,
    /// perfspec was ended during the case, and the machine stayed up.
    RunKilled,
    /// The failure comes from a result folder that stored only its message.
    Unrecorded,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExpectationKey {
    /// The selection, as in `samples[faults,addr=big]`.
    pub selection: String,
    /// The assertion, such as `all`. There is none if the selection was empty.
    pub assertion: Option<String>,
    pub field: Option<String>,
    /// How many earlier expectations of the spec assert the same thing of the same selection.
    pub earlier: usize,
}

impl ExpectationKey {
    /// The word that replaces the assertion in the key of a condition that cannot be decided.
    pub const INCOMPARABLE: &str = "incomparable";

    /// Whether an expectation could fail with this key, in which case a later expectation's key needs a number. The key
    /// of an empty selection is never numbered, because that is one fact however many expectations find it.
    pub(super) fn may_be_of(&self, expectation: &Expectation) -> bool {
        let field = self.field.as_deref();
        let has_assertion = match self.assertion.as_deref() {
            None => false,
            Some(ExpectationKey::INCOMPARABLE) => {
                field.is_none_or(|field| expectation.paths().map(Path::to_string).any(|path| path == field))
            }
            Some(assertion) => expectation.claims().any(|claim| claim.key() == (assertion, field)),
        };
        has_assertion && expectation.selection.key() == self.selection
    }

    /// Lists the indexes of the expectations that failed with this key. Only an empty selection can fail several.
    pub fn places_among(&self, all: &[Expectation]) -> Vec<usize> {
        let alike = (0..all.len()).filter(|&index| all[index].selection.key() == self.selection);
        match self.assertion {
            None => alike.collect(),
            Some(_) => Vec::from_iter(alike.filter(|&index| self.may_be_of(&all[index])).nth(self.earlier)),
        }
    }
}

impl FailureKey {
    /// Whether a step or an expectation failed, and not one of the checks that every case gets.
    pub fn is_of_spec(&self) -> bool {
        matches!(self, FailureKey::Expectation(_) | FailureKey::Step { .. } | FailureKey::Workload)
    }

    pub fn invariant(name: &str) -> FailureKey {
        FailureKey::Invariant(name.to_owned())
    }

    pub fn law(law: &str, event: &str) -> FailureKey {
        FailureKey::Law { law: law.to_owned(), event: event.to_owned() }
    }
}

impl fmt::Display for FailureKey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bracketed = |name: &Option<String>| name.as_ref().map(|name| format!("[{name}]")).unwrap_or_default();
        match self {
            FailureKey::Expectation(ExpectationKey { selection, assertion, field, earlier }) => {
                out.write_str(selection)?;
                assertion.iter().chain(field).try_for_each(|part| write!(out, ".{part}"))?;
                if *earlier > 0 { write!(out, "#{}", earlier + 1) } else { Ok(()) }
            }
            FailureKey::Step { step, name } => write!(out, "step.{step}{}.errno", bracketed(name)),
            FailureKey::Workload => out.write_str("workload"),
            FailureKey::Command(name) => write!(out, "command.{name}"),
            FailureKey::Invariant(name) => write!(out, "invariant.{name}"),
            FailureKey::Law { law, event } => write!(out, "law.{law}[{event}]"),
            FailureKey::Measure(name) => write!(out, "measure[{name}]"),
            FailureKey::Snapshot => out.write_str("snapshot"),
            FailureKey::SnapshotMissing => out.write_str("snapshot.missing"),
            FailureKey::SnapshotUnstable => out.write_str("snapshot.unstable"),
            FailureKey::Skip(capability) => write!(out, "skip[{capability}]"),
            FailureKey::KernelWarning(function) => write!(out, "kernel.warning{}", bracketed(function)),
            FailureKey::KernelLost => out.write_str("kernel.lost"),
            FailureKey::RunKilled => out.write_str("run.killed"),
            FailureKey::Unrecorded => out.write_str("unrecorded"),
        }
    }
}

impl From<FailureKey> for String {
    fn from(key: FailureKey) -> String {
        key.to_string()
    }
}

/// Reads a stored key.
impl From<String> for FailureKey {
    fn from(text: String) -> FailureKey {
        use FailureKey::*;
        // The part in brackets is the user's text and may hold any character, so it is cut out first.
        let (head, name, tail) =
            match text.split_once('[').and_then(|(head, rest)| Some((head, rest.rsplit_once(']')?))) {
                Some((head, (name, tail))) => (head, Some(name.to_owned()), tail),
                None => (&*text, None, ""),
            };
        let plain = [head, tail].concat();
        let words: Vec<&str> = plain.splitn(3, '.').collect();
        match (&words[..], name) {
            (["step", step, "errno"], name) => Step { step: (*step).to_owned(), name },
            (["workload"], None) => Workload,
            (["command", name], None) => Command((*name).to_owned()),
            (["invariant", name], None) => FailureKey::invariant(name),
            (["law", law], Some(event)) => FailureKey::law(law, &event),
            (["measure"], Some(name)) => Measure(name),
            (["snapshot"], None) => Snapshot,
            (["snapshot", "missing"], None) => SnapshotMissing,
            (["snapshot", "unstable"], None) => SnapshotUnstable,
            (["skip"], Some(capability)) => Skip(capability),
            (["kernel", "warning"], function) => KernelWarning(function),
            (["kernel", "lost"], None) => KernelLost,
            (["run", "killed"], None) => RunKilled,
            (["unrecorded"], None) => Unrecorded,
            (_, name) => {
                let numbered = |(rest, number): (_, &str)| Some((rest, number.parse::<usize>().ok()?.checked_sub(1)?));
                let (plain, earlier) = plain.rsplit_once('#').and_then(numbered).unwrap_or((&plain, 0));
                let mut words = plain.splitn(3, '.').map(str::to_owned);
                let selection =
                    words.next().unwrap_or_default() + &name.map(|name| format!("[{name}]")).unwrap_or_default();
                Expectation(ExpectationKey { selection, assertion: words.next(), field: words.next(), earlier })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{ExpectationKey, FailureKey::*, *};

    #[test]
    fn a_stored_key_comes_back_as_it_was() {
        let expectation = |selection: &str, parts: &[&str], earlier| {
            let [assertion, field] = [0, 1].map(|index| parts.get(index).map(|&part| part.to_owned()));
            Expectation(ExpectationKey { selection: selection.to_owned(), assertion, field, earlier })
        };
        for (key, text) in [
            (expectation("samples", &[], 0), "samples"),
            (expectation("samples", &["all", "regs_user.bx"], 1), "samples.all.regs_user.bx#2"),
            (expectation("records[[a, b],comm=x.y]#3]", &["count"], 0), "records[[a, b],comm=x.y]#3].count"),
            (Step { step: "open".into(), name: Some("faults".into()) }, "step.open[faults].errno"),
            (Step { step: "unmap".into(), name: None }, "step.unmap.errno"),
            (Workload, "workload"),
            (FailureKey::invariant("loss"), "invariant.loss"),
            (FailureKey::law("twins", "a"), "law.twins[a]"),
            (Measure("cost".into()), "measure[cost]"),
            (Snapshot, "snapshot"),
            (SnapshotMissing, "snapshot.missing"),
            (SnapshotUnstable, "snapshot.unstable"),
            (Skip("event:a.b".into()), "skip[event:a.b]"),
            (KernelWarning(Some("perf_a.cold".into())), "kernel.warning[perf_a.cold]"),
            (KernelWarning(None), "kernel.warning"),
            (KernelLost, "kernel.lost"),
            (RunKilled, "run.killed"),
            (Unrecorded, "unrecorded"),
        ] {
            assert_eq!((key.to_string().as_str(), FailureKey::from(text.to_owned())), (text, key));
        }
    }
}
