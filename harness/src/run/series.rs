//! Merges the runs of one case under `--repeat` into one result. Each run is checked against the snapshot and the
//! profile separately, so a known failure in one run cannot hide a failure in another.

use crate::results::CaseResult;
use crate::results::worse::merge_failures;
use crate::suite::snapshot::same_text;
use crate::util::terminal::line_diff;
use perfspec_core::judge::{Failure, FailureKey, Measurement, Outcome, Verdict};
use perfspec_records::text::indented;
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Default)]
pub struct Series {
    /// The first run with the worst verdict. The failures and notes of later runs with that verdict are added to it.
    worst: Option<CaseResult>,
    /// The number of runs with each verdict.
    verdicts: BTreeMap<Verdict, u32>,
    /// The worst verdict of any run's expectations.
    expectations: Option<Verdict>,
    /// The transcript of the first run whose expectations held.
    transcript: Option<String>,
    measures: Vec<Measurement>,
    took: Duration,
}

/// Ranks a verdict. A failure ranks highest, so one failed run fails the case even if another run had an error.
fn severity(verdict: Verdict) -> (bool, Verdict) {
    (verdict == Verdict::Fail, verdict)
}

/// Adds the new transcripts, failures and notes of another run with the same verdict.
fn gather(worst: &mut CaseResult, run: CaseResult) {
    /// Without a limit, an unstable case could store a million different transcripts.
    const MOST_TRANSCRIPTS: usize = 16;
    for transcript in run.transcripts() {
        if !worst.has_transcript(transcript) && worst.transcripts().count() < MOST_TRANSCRIPTS {
            worst.other_transcripts.push(transcript.to_owned());
        }
    }
    let added = merge_failures(&mut worst.failures, &run.failures);
    let mut notes = run.notes;
    if run.verdict == Verdict::Fail {
        notes.extend(added.iter().map(|failure| format!("in another run, {}", failure.message)));
    }
    notes.retain(|note| !worst.notes.contains(note));
    worst.notes.append(&mut notes);
}

impl Series {
    /// Fails a run whose expectations held, if its transcript differs from that of the first such run.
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

    /// Adds a run, and returns whether it is now the one to report.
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

    /// Returns the worst run so far, if it failed or had an error.
    pub fn bad_run(&self) -> Option<&CaseResult> {
        self.worst.as_ref().filter(|worst| worst.is_bad())
    }

    pub fn is_bad(&self) -> bool {
        self.bad_run().is_some()
    }

    /// Returns the case's result, or `None` if the case never ran.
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

    /// Merges runs whose failures are given as a group and a count that should have been 5.
    fn merged_groups(runs: [&[(&str, usize)]; 2]) -> Vec<(String, i128)> {
        let failure = |&(group, seen): &(&str, usize)| Failure {
            group: Some(group.to_owned()),
            ..Failure::new("samples.count".to_owned().into(), group).comparing(5usize, seen)
        };
        let results = runs.map(|groups| {
            CaseResult::new("x", Outcome { failures: groups.iter().map(failure).collect(), ..Outcome::new(Fail, None) })
        });
        let mut series = Series::default();
        results.iter().for_each(|run| _ = series.add(run.clone(), Duration::ZERO));
        let merged = series.merged().unwrap();
        assert!(results.iter().all(|run| crate::results::worse::worse_failures(&merged, run).is_empty()), "{runs:?}");
        merged.failures.into_iter().map(|one| (one.group.unwrap(), one.seen.unwrap().number.unwrap())).collect()
    }

    #[test]
    fn a_later_run_adds_what_diff_would_call_worse() {
        let check = |first: &[(&str, usize)], later: &[(&str, usize)], expected: &[(&str, i128)]| {
            let expected = Vec::from_iter(expected.iter().map(|&(group, seen)| (group.to_owned(), seen)));
            assert_eq!(merged_groups([first, later]), expected);
        };
        check(&[("main", 7)], &[("main", 8)], &[("main", 7)]);
        check(&[("main", 7)], &[("main", 50)], &[("main", 50)]);
        check(&[("main", 7)], &[("child", 7)], &[("main", 7), ("child", 7)]);
        check(&[("main", 50)], &[("main", 7), ("child", 7)], &[("child", 7), ("main", 50)]);
        check(&[], &[("0", 7), ("1", 7)], &[("0", 7), ("1", 7)]);
        // A group with a number for its name, such as a CPU, counts only by how many there are.
        check(&[("0", 7)], &[("1", 7)], &[("0", 7)]);
        check(&[("0", 7)], &[("1", 7), ("2", 7)], &[("1", 7), ("2", 7)]);
        check(&[("1", 7), ("2", 7)], &[("0", 7)], &[("1", 7), ("2", 7)]);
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
