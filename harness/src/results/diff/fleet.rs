//! Pairs each runner's old and new results, and merges the changes that runners share.

use super::classify::classify;
use super::{Change, Comparison, Effect, RunnerPair, causes, facts, measures};
use crate::results::{CaseResult, KERNEL_LOG, Run, Stored, migrate};
use anyhow::{Result, ensure};
use perfspec_core::judge::FailureKey;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The name of a change that concerns a whole run and not one case.
pub const WHOLE_RUN: &str = "(whole run)";

pub fn compare(old: Vec<Stored>, new: Vec<Stored>) -> Result<Comparison> {
    let mut comparison = Comparison::default();
    let stands_alone = |side: &[Stored]| side[0].label.is_empty();
    ensure!(
        !stands_alone(&new) || old.len() == 1,
        "the old folder holds {} runs and the new one a single run; name the one to compare it with",
        old.len()
    );
    // A single run is the baseline for every new one. Otherwise runners pair up by their folders' names.
    let one_baseline = stands_alone(&old) || stands_alone(&new);
    for gone in old.iter().filter(|old| !one_baseline && new.iter().all(|new| new.label != old.label)) {
        comparison.missing_runners.push(gone.label.clone());
        comparison.note_runner(&gone.label, Effect::Regression, "missing from the new results".into());
    }
    let (old, new) = (comparison.usable(old)?, comparison.usable(new)?);
    for mut new in new {
        let mut old = old.iter().find(|old| one_baseline || old.label == new.label).cloned();
        match &mut old {
            Some(old) => migrate::pair(old, &mut new),
            None => comparison.note_runner(&new.label, Effect::Other, "no old results to compare with".into()),
        }
        comparison.pairs.push(RunnerPair { old, new });
    }
    comparison.add_case_changes();
    comparison.causes = causes::find(&comparison);
    comparison.facts = facts::changes(&comparison.pairs);
    comparison.warnings = facts::warnings(&comparison);
    Ok(comparison)
}

impl Comparison {
    /// Returns the runs that could be read, and notes the others. One dead runner does not hold back the report on the
    /// rest of a fleet.
    fn usable(&mut self, side: Vec<Stored>) -> Result<Vec<Rc<Run>>> {
        let (alone, mut runs) = (side.len() == 1, Vec::new());
        for Stored { label, run } in side {
            match run {
                Ok(run) => runs.push(Rc::new(run)),
                Err(error) if alone => return Err(error),
                Err(error) => {
                    self.note_runner(&label, Effect::Regression, format!("{error:#}"));
                    self.unusable.push(format!("{error:#}"));
                }
            }
        }
        Ok(runs)
    }

    fn note_runner(&mut self, label: &str, effect: Effect, what: String) {
        let name = format!("(runner {label})");
        self.changes.push(Change { name, effect, what, old: None, new: None, measure: None, on: Vec::new() });
    }

    fn add_case_changes(&mut self) {
        let mut changes = BTreeMap::new();
        for (index, pair) in self.pairs.iter().enumerate() {
            for (name, [old, new]) in pair.cases() {
                let classified = pair.classify(name, old, new).map(|(effect, what)| (effect, what, None));
                let mut found = Vec::from_iter(
                    classified.filter(|&(effect, ..)| pair.old.is_some() || effect <= Effect::Undecided),
                );
                for measure in old.zip(new).map(|(old, new)| measures::compare(old, new, index)).unwrap_or_default() {
                    let what = format!("`{}` is {}", measure.name, measure.finding.words());
                    found.extend(measure.finding.effect().map(|effect| (effect, what, Some(self.measures.len()))));
                    self.measures.push(measure);
                }
                for (effect, what, measure) in found {
                    let key = (name, what.clone(), likeness(old, new));
                    let change = || {
                        let (old, new) = (old.cloned(), new.cloned());
                        Change { name: name.to_owned(), effect, what, old, new, measure, on: Vec::new() }
                    };
                    changes.entry(key).or_insert_with(change).on.push(index);
                }
            }
        }
        self.changes.extend(changes.into_values());
        for (index, pair) in self.pairs.iter().enumerate() {
            let change = |what| Change {
                name: WHOLE_RUN.to_owned(),
                effect: Effect::Undecided,
                what,
                old: None,
                new: None,
                measure: None,
                on: vec![index],
            };
            self.changes.extend(pair.gaps().into_iter().map(change));
        }
        self.changes.sort_by(|a, b| (a.effect, &a.name).cmp(&(b.effect, &b.name)));
    }
}

impl RunnerPair {
    /// Returns each case's old and new result.
    fn cases(&self) -> BTreeMap<&str, [Option<&CaseResult>; 2]> {
        let mut cases = BTreeMap::<&str, [Option<&CaseResult>; 2]>::new();
        for (side, run) in [self.old.as_ref(), Some(&self.new)].into_iter().enumerate() {
            for case in run.iter().flat_map(|run| &run.cases) {
                cases.entry(&case.name).or_default()[side] = Some(case);
            }
        }
        self.new.header.plan.iter().for_each(|name| _ = cases.entry(name).or_default());
        cases
    }

    /// Classifies a case's results. A result that is missing because the run stopped early, or because the kernel log
    /// was not checked, counts neither as a new case nor as a fix.
    fn classify(&self, name: &str, old: Option<&CaseResult>, new: Option<&CaseResult>) -> Option<(Effect, String)> {
        let was_planned = || self.old.as_ref().is_some_and(|old| old.header.plan.iter().any(|own| own == name));
        match (old, new) {
            (_, None) if name == KERNEL_LOG && self.new.header.kernel_log_unchecked.is_some() => None,
            (None, None) => Some((Effect::Undecided, "the new run stopped before the case".into())),
            (None, Some(new)) if !new.is_bad() && was_planned() => {
                Some((Effect::Undecided, "the old run stopped before the case".into()))
            }
            _ => classify(old, new),
        }
    }

    /// Lists the reasons why the two runs cannot be compared completely.
    fn gaps(&self) -> Vec<String> {
        let mut gaps = Vec::new();
        if self.new.why_nothing_ran().is_some() && self.old.as_ref().is_none_or(|old| old.why_nothing_ran().is_some()) {
            gaps.push("every case skipped, so nothing was compared".to_owned());
        }
        if let Some(why) = &self.new.header.kernel_log_unchecked
            && self.old.as_ref().is_some_and(|old| old.header.kernel_log_unchecked.is_none())
        {
            gaps.push(format!("only the old kernel's log was checked: {why}"));
        }
        for (side, run) in [("old", self.old.as_ref()), ("new", Some(&self.new))] {
            let missing = run.iter().flat_map(|run| &run.missing_shards);
            gaps.extend(missing.map(|shard| format!("the {side} results lack shard {shard}")));
        }
        gaps
    }
}

/// Returns what two runners' changes must share to be shown as one. The reason is used only if there is no transcript
/// and no failure key, because it holds counts and paths that differ between runners.
fn likeness<'a>(
    old: Option<&'a CaseResult>,
    new: Option<&'a CaseResult>,
) -> ([Option<&'a str>; 3], Vec<&'a FailureKey>) {
    let keys = Vec::from_iter(new.iter().flat_map(|new| &new.failures).map(|failure| &failure.key));
    let [was, is] = [old, new].map(|case| case.and_then(|case| case.transcript.as_deref()));
    ([was, is, new.filter(|_| is.is_none() && keys.is_empty()).and_then(|new| new.reason.as_deref())], keys)
}
