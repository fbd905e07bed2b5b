//! The oracle of `shrink`, which decides whether a smaller spec still shows the same failure or difference.

use super::{Trial, TrialRunner};
use crate::host::machine::Facts;
use crate::results::CaseResult;
use crate::results::diff::Symptom;
use anyhow::{Context, Result, bail, ensure};
use perfspec_core::explore::answer::is_wrong_for_any_workload;
use perfspec_core::judge::{FailureKey, Verdict};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// A smaller spec is accepted only if it shows the symptom in this many runs in a row.
const RUNS: usize = 3;

/// One kernel, or an old and a new one, on which specs are tried.
pub struct Kernels<'a> {
    runners: Vec<Box<dyn TrialRunner + 'a>>,
    /// The path of the original spec.
    path: PathBuf,
    time_limit: Duration,
    /// The number of trials so far.
    pub runs: usize,
}

/// The result of one spec on each kernel, with the old kernel first.
pub struct TrialResults(pub Vec<(CaseResult, Facts)>);

/// The failure or difference that shrinking must preserve.
pub struct Oracle {
    original: TrialResults,
    pub symptom: Symptom,
    /// The failures of the original spec on the last kernel, in any of its runs.
    pub failures: Vec<FailureKey>,
    /// Whether a smaller spec must show the symptom with the same values.
    needs_values: bool,
}

impl<'a> Kernels<'a> {
    pub fn new(runners: Vec<Box<dyn TrialRunner + 'a>>, path: PathBuf) -> Kernels<'a> {
        Kernels { runners, path, time_limit: Duration::MAX, runs: 0 }
    }

    pub fn run(&mut self, spec: &str) -> Result<TrialResults> {
        let trial = Trial { text: spec.to_owned(), path: self.path.clone(), time_limit: self.time_limit };
        self.runs += 1;
        let result = |(outcome, facts)| (CaseResult::new("shrunk", outcome), facts);
        self.runners.iter_mut().map(|runner| runner.run(&trial).map(result)).collect::<Result<_>>().map(TrialResults)
    }
}

impl Oracle {
    /// Runs the original spec to find its symptom, and checks that the symptom shows every time.
    pub fn new(kernels: &mut Kernels<'_>, spec: &str) -> Result<Oracle> {
        let original = kernels.run(spec)?;
        let (symptom, started) = (original.symptom()?, Instant::now());
        let again = (0..RUNS).map(|_| kernels.run(spec)).collect::<Result<Vec<_>>>()?;
        let failures = again.iter().chain([&original]).flat_map(|results| &results.last().failures);
        let failures = Vec::from_iter(BTreeSet::from_iter(failures.map(|failure| failure.key.clone())));
        // A smaller spec with the same right answer should also get the same wrong one. That does not hold for values
        // that vary by themselves, or for a failure that any workload can show.
        let is_steady = again.iter().all(|results| results.symptoms().contains(&symptom));
        let is_general = original.last().failures.first().is_some_and(|first| is_wrong_for_any_workload(&first.key));
        let needs_values =
            original.old().is_none() && is_steady && !is_general && !symptom.checked().starts_with("time");
        let oracle = Oracle { original, symptom, failures, needs_values };
        ensure!(
            oracle.accepts_all(again.into_iter().map(Ok))?,
            "the spec does not give the same result in {RUNS} runs, so it cannot be shrunk"
        );
        // A spec that has lost a step may block for ever.
        kernels.time_limit = Duration::from_secs(2) + 2 * started.elapsed();
        Ok(oracle)
    }

    /// Whether the spec shows the symptom in every run, and has the same transcript on the old kernel each time.
    pub fn reproduces(&self, kernels: &mut Kernels<'_>, spec: &str) -> Result<bool> {
        self.accepts_all((0..RUNS).map(|_| kernels.run(spec)))
    }

    /// Whether one run of the spec has one of the original's failures, with any values.
    pub fn fails_alike(&self, kernels: &mut Kernels<'_>, spec: &str) -> Result<bool> {
        let results = kernels.run(spec)?;
        let is_empty = |key: &FailureKey| matches!(key, FailureKey::Expectation(key) if key.assertion.is_none());
        Ok(results.last().failures.iter().any(|failure| self.had(&failure.key) || is_empty(&failure.key)))
    }

    fn accepts_all(&self, runs: impl Iterator<Item = Result<TrialResults>>) -> Result<bool> {
        let mut transcripts = Vec::new();
        for results in runs {
            let results = results?;
            transcripts.extend(results.old().map(|old| old.transcript.clone()));
            transcripts.dedup();
            if !self.accepts(&results) || transcripts.len() > 1 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn accepts(&self, results: &TrialResults) -> bool {
        let Oracle { original, symptom, needs_values, .. } = self;
        let ran = results.0.iter().all(|(result, _)| matches!(result.verdict, Verdict::Pass | Verdict::Fail));
        let is_same = |own: &Symptom| own.signature() == symptom.signature() && (!needs_values || own == symptom);
        let is_valid = match results.old() {
            Some(old) => Some(old.is_bad()) == original.old().map(CaseResult::is_bad),
            // With no kernel to confirm it, a new failure may be the smaller spec's own fault.
            None => results.last().failures.iter().all(|failure| self.had(&failure.key)),
        };
        ran && is_valid && results.symptom().is_ok() && results.symptoms().iter().any(is_same)
    }

    /// Whether the original spec had this failure. The rest of an expectation's key changes when others are removed.
    fn had(&self, key: &FailureKey) -> bool {
        self.failures.iter().any(|own| match (own, key) {
            (FailureKey::Expectation(own), FailureKey::Expectation(key)) => {
                (&own.selection, &own.assertion) == (&key.selection, &key.assertion)
            }
            _ => own == key,
        })
    }
}

impl TrialResults {
    /// Returns the old kernel's result, if there are two kernels.
    pub fn old(&self) -> Option<&CaseResult> {
        if let [(old, _), _] = &self.0[..] { Some(old) } else { None }
    }

    pub fn last(&self) -> &CaseResult {
        &self.0[self.0.len() - 1].0
    }

    fn symptoms(&self) -> Vec<Symptom> {
        match self.old() {
            // The bug may be in the old kernel, and fixed in the new one.
            Some(old) if old.is_bad() && !self.last().is_bad() => Symptom::between(Some(self.last()), old),
            old => Symptom::between(old, self.last()),
        }
    }

    /// Returns the symptom to preserve. The error says why there is none.
    fn symptom(&self) -> Result<Symptom> {
        if let Some((result, facts)) =
            self.0.iter().find(|(result, _)| matches!(result.verdict, Verdict::Skip | Verdict::Error))
        {
            bail!("the spec cannot run on Linux {}: {}", facts.kernel, result.reason.as_deref().unwrap_or_default());
        }
        let differs = self
            .old()
            .is_none_or(|old| (old.verdict, &old.transcript) != (self.last().verdict, &self.last().transcript));
        self.symptoms().into_iter().next().filter(|_| differs).context(match self.old() {
            Some(_) => "the spec gives the same result on both kernels, so there is no difference to shrink",
            None => {
                "the spec passes here; to shrink a difference between two kernels, run `shrink` under `perfspec vm` \
                 with an old --kernel and a new one"
            }
        })
    }
}
