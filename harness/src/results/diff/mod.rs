//! A comparison shows what changed between two sets of results, for someone deciding on a kernel upgrade.

mod advice;
mod causes;
mod classify;
mod facts;
mod fleet;
pub mod html;
pub mod json;
pub mod markdown;
mod measures;
pub mod text;

pub use causes::{Cause, Symptom};

use super::{CaseResult, Run, RunHeader, worse};
use crate::results;
use crate::suite::CaseFilter;
use crate::suite::snapshot::same_text;
use anyhow::Result;
use measures::MeasureChange;
use perfspec_core::judge::{Failure, Verdict, read_transcript};
use perfspec_records::text::counted;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

#[derive(Default)]
pub struct Comparison {
    /// The old and the new folder, as they were given.
    folders: Option<[PathBuf; 2]>,
    /// The comparison covers only the cases that this filter matches.
    filter: CaseFilter,
    pairs: Vec<RunnerPair>,
    /// The changes are sorted by effect, then by name.
    changes: Vec<Change>,
    /// Each change has one cause. The causes are sorted by effect, and then by their number of cases, largest first.
    causes: Vec<Cause>,
    measures: Vec<MeasureChange>,
    facts: Vec<FactChange>,
    warnings: Vec<String>,
    /// The runners that have old results and no new ones.
    missing_runners: Vec<String>,
    /// An error message for each runner whose results could not be used.
    pub unusable: Vec<String>,
}

/// One runner's results before and after the upgrade.
struct RunnerPair {
    old: Option<Rc<Run>>,
    new: Rc<Run>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    Regression,
    /// The results do not show whether anything got worse.
    Undecided,
    Fix,
    StillFailing,
    /// The change is worth a look, but neither better nor worse: a case is new, or runs for the first time.
    Other,
}

/// One change to one case, seen on one or more runners. `old` and `new` are the results of the first such runner.
pub struct Change {
    pub name: String,
    effect: Effect,
    what: String,
    old: Option<CaseResult>,
    new: Option<CaseResult>,
    /// The index of the measure, if the change is in a measure.
    measure: Option<usize>,
    /// The indexes of the runner pairs that show the change.
    on: Vec<usize>,
}

struct FactChange {
    name: String,
    old: String,
    new: String,
    on: Vec<usize>,
}

/// Returns the folder of a case's spec, or `(top)` for a spec that is in no folder.
fn folder_of(case: &str) -> &str {
    case.split('[').next().and_then(|name| name.rsplit_once("::")).map_or("(top)", |(folder, _)| folder)
}

impl Change {
    /// Whether `accept` can settle the change, with a snapshot or a known failure.
    pub fn can_be_accepted(&self) -> bool {
        self.new.as_ref().is_some_and(|new| match new.verdict {
            _ if self.measure.is_some() => false,
            Verdict::Fail => true,
            Verdict::Pass => self.transcripts().is_some(),
            _ => false,
        })
    }

    /// Returns the transcript that the new one is shown against.
    pub fn old_transcript(&self) -> Option<&str> {
        self.old.as_ref()?.transcript.as_deref()
    }

    fn reason(&self) -> Option<&str> {
        self.new.as_ref()?.reason.as_deref()
    }

    /// Lists the new or worse failures of a case that was failing already.
    fn new_failures(&self) -> Vec<&Failure> {
        let both = self.old.as_ref().zip(self.new.as_ref()).filter(|(old, _)| !old.failures.is_empty());
        let both = both.filter(|_| self.effect == Effect::Regression && self.measure.is_none());
        both.map(|(old, new)| worse::worse_failures(old, new)).unwrap_or_default()
    }

    /// Returns the old and the new transcript, if there are two and they differ.
    fn transcripts(&self) -> Option<(&str, &str)> {
        let (old, new) = (self.old.as_ref()?, self.new.as_ref().filter(|_| self.effect != Effect::Other)?);
        let changed = new.transcripts().find(|is| !old.has_transcript(is))?;
        Some((old.transcript.as_deref()?, changed))
    }

    /// Returns the failure's details, unless they would only repeat the difference between the two transcripts. The
    /// details are kept if the old transcript differed from the snapshot too, because accepting the new one then
    /// changes more than that difference shows.
    fn details(&self) -> Option<&str> {
        let new = self.new.as_ref().filter(|new| new.is_bad() && self.effect == Effect::Regression)?;
        let is_snapshot = |old: &str| new.snapshot.as_deref().is_some_and(|snapshot| same_text(snapshot, old));
        let passed_before = self.old.as_ref().is_some_and(|old| old.verdict == Verdict::Pass && old.variant.is_some());
        let repeats_transcripts = new.expectations == Verdict::Pass
            && self.transcripts().is_some_and(|(old, _)| is_snapshot(old) || (passed_before && new.snapshot.is_none()));
        if repeats_transcripts || new.details.trim().is_empty() { None } else { Some(&new.details) }
    }
}

impl Comparison {
    pub fn of(old: &Path, new: &Path) -> Result<Comparison> {
        Comparison::of_some(old, new, &CaseFilter::default())
    }

    /// Compares only the cases that the filter names.
    pub fn of_some(old: &Path, new: &Path, filter: &CaseFilter) -> Result<Comparison> {
        let mut sides = [results::find(old)?, results::find(new)?];
        let (mut had_cases, mut has_cases) = (false, false);
        for run in sides.iter_mut().flatten().flat_map(|stored| &mut stored.run) {
            had_cases |= !run.cases.is_empty();
            run.cases.retain(|case| filter.matches(&case.name));
            run.header.plan.retain(|name| filter.matches(name));
            has_cases |= !run.cases.is_empty();
        }
        anyhow::ensure!(has_cases || !had_cases, "the filters leave no case of these results");
        let [was, is] = sides;
        let folders = Some([old.to_owned(), new.to_owned()]);
        Ok(Comparison { folders, filter: filter.clone(), ..fleet::compare(was, is)? })
    }

    /// Compares the runs with an imaginary baseline, in which each failed case passed and had its snapshot as its
    /// transcript.
    pub fn with_snapshots(runs: &[Run]) -> Result<Comparison> {
        let as_passing = |case: &CaseResult| match case.is_bad() {
            true if case.name == results::KERNEL_LOG => None,
            true => Some(CaseResult {
                verdict: Verdict::Pass,
                expectations: Verdict::Pass,
                transcript: case.snapshot.clone().or_else(|| case.transcript.clone()),
                rows: case.snapshot.as_deref().map_or_else(|| case.rows.clone(), read_transcript),
                failures: Vec::new(),
                ..case.clone()
            }),
            false => Some(case.clone()),
        };
        let stored = |run: Run| results::Stored { label: run.label.clone(), run: Ok(run) };
        let baseline = |run: &Run| Run { cases: run.cases.iter().filter_map(as_passing).collect(), ..run.clone() };
        fleet::compare(runs.iter().map(baseline).map(stored).collect(), runs.iter().cloned().map(stored).collect())
    }

    pub fn regression_causes(&self) -> impl Iterator<Item = &Cause> {
        self.causes.iter().filter(|cause| cause.effect == Effect::Regression)
    }

    /// Returns the changes of a cause, the smallest case first.
    pub fn changes_of<'a>(&'a self, cause: &'a Cause) -> impl Iterator<Item = &'a Change> {
        cause.changes.iter().map(|&index| &self.changes[index])
    }

    pub fn smallest(&self, cause: &Cause) -> &Change {
        &self.changes[cause.changes[0]]
    }

    pub fn old_headers(&self) -> impl Iterator<Item = &RunHeader> {
        self.pairs.iter().filter_map(|pair| Some(&pair.old.as_ref()?.header))
    }

    /// Describes the new runs that show a cause.
    pub fn headers_of<'a>(&'a self, cause: &'a Cause) -> impl Iterator<Item = &'a RunHeader> {
        cause.on.iter().map(|&index| &self.pairs[index].new.header)
    }

    pub fn new_runs(&self) -> impl Iterator<Item = &Run> {
        self.pairs.iter().map(|pair| &*pair.new)
    }

    /// Returns the new runs that show a change.
    pub fn runs_of<'a>(&'a self, change: &'a Change) -> impl Iterator<Item = &'a Run> {
        change.on.iter().map(|&index| &*self.pairs[index].new)
    }

    /// Whether some results are too incomplete to rule out a regression.
    pub fn has_undecided(&self) -> bool {
        self.with(Effect::Undecided).next().is_some()
    }

    /// Whether there is a regression other than an `error`, which says nothing about the kernel.
    pub fn blames_the_kernel(&self) -> bool {
        self.with(Effect::Regression).any(|change| change.new.as_ref().is_some_and(|new| new.verdict != Verdict::Error))
    }

    pub fn has_regressions(&self) -> bool {
        self.with(Effect::Regression).next().is_some()
    }

    fn with(&self, effect: Effect) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(move |change| change.effect == effect)
    }

    /// Returns the causes of each effect that has any.
    fn causes_by_effect(&self) -> impl Iterator<Item = (Effect, &[Cause])> {
        self.causes.chunk_by(|one, next| one.effect == next.effect).map(|causes| (causes[0].effect, causes))
    }

    /// Returns the headings that a report opens with, and their causes.
    fn overview(&self) -> impl Iterator<Item = (&'static str, &[Cause])> {
        self.causes_by_effect().map(|(effect, causes)| match effect {
            Effect::Regression => ("Causes of regressions", causes),
            Effect::Undecided => ("Causes of undecided results", causes),
            Effect::Fix => ("Causes of fixes", causes),
            Effect::StillFailing => ("Causes of failures on both sides", causes),
            Effect::Other => ("Causes of other changes", causes),
        })
    }

    /// Returns each heading that has changes under it, with their causes.
    fn sections(&self) -> impl Iterator<Item = (String, &[Cause])> {
        self.causes_by_effect().map(|(effect, causes)| {
            let title = match effect {
                Effect::Regression => "Regressions",
                Effect::Undecided => "Undecided",
                Effect::Fix => "Fixes",
                Effect::StillFailing => "Still failing",
                Effect::Other => "Other changes",
            };
            (format!("{title} ({})", self.with(effect).count()), causes)
        })
    }

    fn measure_line(&self, measure: &MeasureChange) -> String {
        let runner = self.labels(&[measure.on]).first().map(|label| format!(" on {label}")).unwrap_or_default();
        format!("{}{runner}: {}", measure.case, measure.line())
    }

    /// Returns a line such as `1 regression, 2 fixes`.
    fn headline(&self) -> String {
        let count = |effect| self.with(effect).count();
        let mut parts = vec![match count(Effect::Regression) {
            0 if self.changes.is_empty() && self.facts.is_empty() && self.measures.is_empty() => {
                "No differences".into()
            }
            0 if self.has_undecided() => "No regression shown".into(),
            0 => "No regressions".into(),
            regressions => counted(regressions, "regression"),
        }];
        if self.has_undecided() {
            parts.push(format!("{} undecided", count(Effect::Undecided)));
        }
        match count(Effect::Fix) {
            0 => {}
            1 => parts.push("1 fix".into()),
            fixes => parts.push(format!("{fixes} fixes")),
        }
        if count(Effect::StillFailing) > 0 {
            parts.push(format!("{} still failing", count(Effect::StillFailing)));
        }
        if count(Effect::Other) > 0 {
            parts.push(counted(count(Effect::Other), "other change"));
        }
        match self.measures.iter().filter(|measure| measure.finding == measures::Finding::TooFewRuns).count() {
            0 => {}
            measures => parts.push(format!("too few runs for {}", counted(measures, "measure"))),
        }
        parts.join(", ")
    }

    /// Describes `old` and `new`, each with its kernels and its verdicts.
    fn sides(&self) -> [(&'static str, String); 2] {
        let describe = |mut runs: Vec<&Run>| {
            runs.dedup_by_key(|run| &run.label);
            let kernels: BTreeSet<&str> = runs.iter().map(|run| run.header.machine.kernel.as_str()).collect();
            let runners = if runs.len() > 1 { format!(" on {} runners", runs.len()) } else { String::new() };
            let tally = results::tally(runs.iter().flat_map(|run| &run.cases).map(|case| case.verdict));
            match runs[..] {
                [] => "no results".into(),
                _ => format!("Linux {}{runners}: {tally}", Vec::from_iter(kernels).join(", ")),
            }
        };
        let old = self.pairs.iter().filter_map(|pair| pair.old.as_deref()).collect();
        [("old", describe(old)), ("new", describe(self.pairs.iter().map(|pair| &*pair.new).collect()))]
    }

    /// Returns the lines below a change's heading: where it happened, and why.
    fn remarks(&self, change: &Change) -> Vec<String> {
        let measure = change.measure.map(|index| self.measures[index].line());
        let news = change.new_failures().into_iter().map(|failure| format!("new: {}", failure.message));
        let lines = self.spread(&change.on).into_iter().chain(change.reason().map(str::to_owned));
        lines.chain(news).chain(measure).collect()
    }

    fn labels(&self, on: &[usize]) -> Vec<&str> {
        on.iter().map(|&index| self.pairs[index].new.label.as_str()).filter(|label| !label.is_empty()).collect()
    }

    /// Describes where a change was seen, as in `on 12 of 40 runners, all of class spr: ...`. Returns `None` if there
    /// is only one runner.
    fn spread(&self, on: &[usize]) -> Option<String> {
        const NAMED: usize = 6;
        let labels = self.labels(on);
        match (on.len(), self.pairs.len()) {
            (0, _) | (_, 1) => return None,
            (some, all) if some == all => return Some(format!("on all {all} runners")),
            _ => {}
        }
        let classes: BTreeSet<_> = on.iter().map(|&index| self.pairs[index].new.header.runner.as_deref()).collect();
        let class = match Vec::from_iter(classes)[..] {
            [Some(class)] => format!(", {}of class {class}", if on.len() > 1 { "all " } else { "" }),
            _ => String::new(),
        };
        let more = if labels.len() > NAMED { format!(" and {} more", labels.len() - NAMED) } else { String::new() };
        let named = labels[..labels.len().min(NAMED)].join(", ");
        Some(format!("on {} of {} runners{class}: {named}{more}", on.len(), self.pairs.len()))
    }
}
