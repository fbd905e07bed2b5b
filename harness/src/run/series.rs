//! The runs of one case under `--repeat`, merged into one result. Each run meets the snapshot and the profile by
//! itself, so what excuses one run hides nothing of another.

use crate::results::CaseResult;
use crate::suite::snapshot::same_text;
use crate::util::terminal::line_diff;
use perfspec_core::judge::{Failure, FailureKey, Measurement, Outcome, Verdict};
use perfspec_records::text::indented;
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Default)]
pub struct Series {
    /// The first of the worst runs. It also gathers the failures and the notes of later runs with its verdict.
    worst: Option<CaseResult>,
    /// How many runs came to each verdict.
    verdicts: BTreeMap<Verdict, u32>,
    /// The worst that any run's expectations came to.
    expectations: Option<Verdict>,
    /// The transcript of the first run whose expectations held.
    transcript: Option<String>,
    measures: Vec<Measurement>,
    took: Duration,
}

/// Ranks a verdict. One failure fails the case, whatever else happened to it.
fn severity(verdict: Verdict) -> (bool, Verdict) {
    (verdict == Verdict::Fail, verdict)
}

/// Adds what is different in another run with the same verdict.
fn gather(worst: &mut CaseResult, run: CaseResult) {
    /// A transcript that varies may be another in each of a million runs.
    const MOST_TRANSCRIPTS: usize = 16;
    for transcript in run.transcripts() {
        if !worst.has_transcript(transcript) && worst.transcripts().count() < MOST_TRANSCRIPTS {
            worst.other_transcripts.push(transcript.to_owned());
        }
    }
    let mut notes = run.notes;
    for failure in run.failures {
        if worst.failures.iter().filter(|known| known.is_like(&failure)).all(|known| failure.is_far_worse_than(known)) {
            notes.extend((run.verdict == Verdict::Fail).then(|| format!("in another run, {}", failure.message)));
            worst.failures.retain(|known| !known.is_like(&failure) || known.group != failure.group);
            worst.failures.push(failure);
        }
    }
    notes.retain(|note| !worst.notes.contains(note));
    worst.notes.append(&mut notes);
}

impl Series {
    /// Fails a run whose expectations held with another transcript than an earlier run's did.
    pub fn check_stability(&mut self, outcome: &mut Outcome) {
        let (Verdict::Pass, Some(transcript)) = (outcome.verdict, &outcome.transcript) else { return };
        let first = self.transcript.get_or_insert_with(|| transcript.clone());
        if !same_text(first, transcript) {
            let difference = indented(&line_diff(first, transcript), "  ");
            let failure = Failure::new(FailureKey::SnapshotUnstable, "the transcript differs between runs");
            outcome.details = format!("  - an earlier run\n  + run {}\n{difference}", self.runs() + 1);
            (outcome.verdict, outcome.reason) = (Verdict::Fail, Some(failure.message.clone()));
            outcome.failures = vec![failure];
        }
    }

    /// Returns whether this run is now the one to report.
    pub fn add(&mut self, mut run: CaseResult, took: Duration) -> bool {
        self.took += took;
        *self.verdicts.entry(run.verdict).or_default() += 1;
        self.expectations = self.expectations.into_iter().chain([run.expectations]).max_by_key(|&own| severity(own));
        for taken in run.measures.drain(..) {
            match self.measures.iter_mut().find(|known| known.name == taken.name) {
                Some(known) => known.values.extend(taken.values),
                None => self.measures.push(taken),
            }
        }
        let rank = |run: &CaseResult| (severity(run.verdict), severity(run.expectations));
        let Some(worst) = &mut self.worst else {
            self.worst = Some(run);
            return true;
        };
        let is_worse = rank(&run) > rank(worst);
        if is_worse {
            std::mem::swap(worst, &mut run);
        }
        if run.verdict == worst.verdict {
            gather(worst, run);
        }
        is_worse
    }

    pub fn runs(&self) -> u32 {
        self.verdicts.values().sum()
    }

    pub fn is_bad(&self) -> bool {
        self.worst.as_ref().is_some_and(CaseResult::is_bad)
    }

    /// Gives the case's result, if it has had a run.
    pub fn merged(self) -> Option<CaseResult> {
        let runs = self.runs();
        let mut worst = self.worst?;
        let tally = |(&verdict, count)| format!("{} in {count} of {runs} runs", crate::results::word(verdict));
        let others = self.verdicts.iter().rev().filter(|&(&verdict, _)| runs > 1 && verdict != Verdict::Pass);
        worst.notes.extend(others.map(tally));
        let (expectations, seconds) = (self.expectations?, self.took.as_secs_f64());
        let runs = if runs > 1 { self.verdicts } else { BTreeMap::new() };
        Some(CaseResult { expectations, runs, measures: self.measures, seconds, ..worst })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::*;

    fn merged(runs: &[(Verdict, &str)]) -> CaseResult {
        let mut series = Series::default();
        for &(verdict, text) in runs {
            let mut outcome = Outcome { transcript: Some(text.into()), ..Outcome::new(verdict, None) };
            series.check_stability(&mut outcome);
            series.add(CaseResult::new("x", outcome), Duration::ZERO);
        }
        series.merged().unwrap()
    }

    #[test]
    fn one_failure_fails_the_case() {
        let result = merged(&[(Pass, "a"), (Error, ""), (Fail, "b"), (Skip, ""), (Fail, "c"), (Pass, "a")]);
        assert_eq!((result.verdict, result.transcript.unwrap().as_str()), (Fail, "b"));
        assert_eq!(result.other_transcripts, ["c"]);
        assert_eq!(result.notes, ["error in 1 of 6 runs", "fail in 2 of 6 runs", "skip in 1 of 6 runs"]);
    }

    #[test]
    fn an_excused_run_hides_no_error() {
        assert_eq!(merged(&[(Xfail, "a"), (Error, ""), (Xfail, "a")]).verdict, Error);
    }

    #[test]
    fn passing_runs_must_agree() {
        assert_eq!(merged(&[(Pass, "a"), (Pass, "a")]).verdict, Pass);
        let result = merged(&[(Pass, "a"), (Pass, "a"), (Pass, "b")]);
        assert_eq!((result.verdict, result.expectations), (Fail, Fail));
        assert!(result.details.contains("run 3") && result.details.contains("+b"), "{}", result.details);
    }
}
