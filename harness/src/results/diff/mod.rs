//! A comparison shows what changed between two sets of results, for someone deciding on a kernel upgrade.

mod across;
mod advice;
mod causes;
mod change;
mod classify;
mod facts;
mod fleet;
pub mod html;
pub mod json;
pub mod markdown;
pub(super) mod measures;
mod overview;
pub mod text;
mod usage;
mod waive;

pub use advice::LINK_PLACEHOLDER;
pub use causes::{Cause, Symptom};
pub use change::Change;
pub use overview::some_of;
pub use usage::Usage;

use super::waivers::Waivers;
use super::{CaseResult, Run, RunHeader, spec_of};
use crate::results;
use crate::suite::CaseFilter;
use anyhow::Result;
use change::{Effect, Subject};
use facts::FactChange;
use measures::MeasureChange;
use perfspec_core::judge::{Verdict, read_transcript};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// What a comparison covers, and what it is held against.
#[derive(Default)]
pub struct Options<'a> {
    /// Only the cases that this filter matches are shown. Causes are still worked out from all cases.
    pub filter: CaseFilter,
    pub waivers: Option<&'a Waivers>,
    pub programs: &'a [Usage],
}

#[derive(Default)]
pub struct Comparison {
    /// The old and the new folder, as they were given.
    folders: Option<[PathBuf; 2]>,
    filter: CaseFilter,
    /// The file of waivers, if the user named one.
    waiver_file: Option<PathBuf>,
    /// The name of each case that is shown, with its index in the verdicts of a [`Side`].
    cases: BTreeMap<String, usize>,
    pairs: Vec<RunnerPair>,
    /// The causes, in the order of a report.
    causes: Vec<Cause>,
    measures: Vec<MeasureChange>,
    facts: Vec<FactChange>,
    warnings: Vec<String>,
    /// What was not tested, apart from the cases that skipped.
    left_out: Vec<String>,
    /// The names of the programs that causes are marked for.
    programs: Vec<String>,
    /// The runners that have old results and no new ones.
    missing_runners: Vec<String>,
    /// An error message for each runner whose results could not be used, or whose run did not reach its end.
    pub unusable: Vec<String>,
}

/// One runner before and after the upgrade.
struct RunnerPair {
    old: Option<Rc<Side>>,
    new: Side,
}

/// What is kept of a run once its cases have been compared.
struct Side {
    label: String,
    /// The header, without its plan.
    header: RunHeader,
    verdicts: Vec<Option<Verdict>>,
}

impl Side {
    fn verdict(&self, case: usize) -> Option<Verdict> {
        *self.verdicts.get(case)?
    }
}

/// Returns the folder of a case's spec, or `(top)` for a spec that is in no folder.
fn folder_of(case: &str) -> &str {
    spec_of(case).rsplit_once("::").map_or("(top)", |(folder, _)| folder)
}

impl Comparison {
    pub fn of(old: &Path, new: &Path, options: &Options<'_>) -> Result<Comparison> {
        let comparison = fleet::compare(&results::find(old)?, &results::find(new)?, options)?;
        Ok(Comparison { folders: Some([old.to_owned(), new.to_owned()]), ..comparison })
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
        let baseline = |run: &Run| Run { cases: run.cases.iter().filter_map(as_passing).collect(), ..run.clone() };
        let old = Vec::from_iter(runs.iter().map(baseline).map(Into::into));
        fleet::compare(&old, &Vec::from_iter(runs.iter().cloned().map(Into::into)), &Options::default())
    }

    /// Returns the causes that fail the review.
    pub fn open_causes(&self) -> impl Iterator<Item = &Cause> {
        self.causes.iter().filter(|cause| cause.effect.needs_decision())
    }

    pub fn old_headers(&self) -> impl Iterator<Item = &RunHeader> {
        self.pairs.iter().filter_map(|pair| Some(&pair.old.as_ref()?.header))
    }

    /// Describes the new runs that show a cause. A missing runner has none, so all the others stand in for it.
    pub fn headers_of(&self, cause: &Cause) -> Vec<&RunHeader> {
        let on = cause.on();
        let runners = self.pairs.iter().enumerate().filter(|(index, _)| on.is_empty() || on.contains(index));
        runners.map(|(_, pair)| &pair.new.header).collect()
    }

    /// Returns the labels of the new runs that show a change.
    pub fn runners_of<'a>(&'a self, change: &'a Change) -> impl Iterator<Item = &'a str> {
        change.on.iter().map(|&index| self.pairs[index].new.label.as_str())
    }

    /// Whether there is a regression other than an `error`, which says nothing about the kernel.
    pub fn blames_the_kernel(&self) -> bool {
        let changes = self.causes.iter().filter(|cause| cause.effect.is_regression()).flat_map(|cause| &cause.changes);
        changes.flat_map(|change| &change.new).any(|new| new.verdict != Verdict::Error)
    }

    /// Lists the changes of the causes that have this effect, by name.
    fn with(&self, effect: impl Fn(Effect) -> bool) -> Vec<&Change> {
        let causes = self.causes.iter().filter(|cause| effect(cause.effect));
        let mut changes = Vec::from_iter(causes.flat_map(|cause| &cause.changes));
        changes.sort_by_key(|change| (&change.name, change.on.first()));
        changes
    }

    fn labels(&self, on: &[usize]) -> Vec<&str> {
        on.iter().map(|&index| self.pairs[index].new.label.as_str()).filter(|label| !label.is_empty()).collect()
    }
}
