//! The results of a run. These types are the stored format, so a new field needs a default.

#[cfg(feature = "cli")]
pub mod accept;
mod attempt;
#[cfg(feature = "cli")]
pub mod diff;
#[cfg(feature = "cli")]
pub mod draft;
pub mod formats;
#[cfg(feature = "cli")]
pub mod history;
pub mod invocation;
mod leftovers;
mod migrate;
#[cfg(feature = "cli")]
mod page;
mod read;
#[cfg(feature = "cli")]
mod reportable;
pub mod statistics;
#[cfg(feature = "cli")]
pub mod waivers;
pub mod worse;
mod write;

pub use crate::suite::KERNEL_LOG;
pub use attempt::{Attempt, Death, DeathKind, RunRules};
pub use read::{Stored, Unfinished, find, is_folder};
pub use write::{Earlier, Folder, capture_name};

use crate::host::machine::Facts;
use crate::suite::snapshot::{SnapshotFile, Variants, same_text};
use crate::suite::{CaseFilter, Shard};
use invocation::Invocation;
use perfspec_core::judge::{Failure, Known, Measurement, Outcome, RowRun, Verdict, read_transcript};
use perfspec_core::needs::MachineFilter;
use perfspec_core::spec::Bug;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// The version of the result folder's layout.
const FORMAT: u32 = 1;
const RUN_FILE: &str = "run.json";
const CASES: &str = "cases";
const CAPTURES: &str = "captures";
/// A pipeline writes this file to say what went wrong with a runner outside the run, such as that it never booted.
const TROUBLE_FILE: &str = "trouble.txt";

/// The name of a change or a pseudo-case that concerns a whole run and not one case.
pub const WHOLE_RUN: &str = "(whole run)";

/// What is known before the first case starts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RunHeader {
    /// The version of perfspec that ran.
    pub perfspec: String,
    /// A hash of every spec that the run was given, whether or not a filter chose it.
    pub suite_hash: Option<String>,
    /// When the run began, in seconds since 1970.
    pub started: Option<u64>,
    pub machine: Facts,
    /// The upstream release that the runner profile names.
    pub upstream_kernel: Option<String>,
    /// The class that the runner profile names.
    pub runner: Option<String>,
    pub shard: Option<Shard>,
    /// The folder that relative paths start from.
    pub directory: String,
    /// The names of the cases to run.
    pub plan: Vec<String>,
    /// The top folders of the specs that the run was given, whether or not a filter chose from them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spec_folders: Vec<String>,
    /// Why the kernel log could not be read, if it could not.
    pub kernel_log_unchecked: Option<String>,
}

impl RunHeader {
    /// Returns the kernel release that decides which snapshot variants and known bugs apply.
    pub fn release(&self) -> &str {
        self.upstream_kernel.as_ref().unwrap_or(&self.machine.kernel)
    }

    pub fn is_within(&self, scope: &MachineFilter) -> bool {
        let (arch, runner, perf) = (&self.machine.arch, self.runner.as_deref(), self.machine.perf.as_deref());
        scope.applies(perfspec_core::needs::MachineTraits { release: self.release(), arch, runner, perf })
    }

    /// Returns the snapshot that applies to this run.
    pub fn snapshot_among(&self, variants: &Variants) -> anyhow::Result<SnapshotFile> {
        let mut file = variants.for_machine(|scope| self.is_within(scope))?;
        file.has_larger_pages = self.machine.larger_page().is_some();
        Ok(file)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    /// Whether a file in `cases` says that its case is still running.
    #[serde(default, rename = "state", skip_serializing)]
    pub(crate) stored_state: Option<State>,
    /// A hash of that file without its `seconds`, for as long as the result is what the file says.
    #[serde(skip)]
    pub(crate) stored_hash: Option<u64>,
    pub name: String,
    /// What the case's spec promises.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    pub verdict: Verdict,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The verdict of the expectations alone, before the snapshot and the runner profile were applied.
    pub expectations: Verdict,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub details: String,
    /// Every failure, if the verdict is fail or xfail.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<Failure>,
    /// The known bug or known failure that makes the verdict xfail.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known: Option<Known>,
    /// The known bug or known failure that should have shown, if the case passed instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unexpected_pass: Option<Known>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
    /// Whether the case has no snapshot, so that its transcripts are outlines.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_outline: bool,
    /// The transcripts of the other runs of `--repeat` with this verdict, where they differ.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_transcripts: Vec<String>,
    /// The number of `--repeat` runs with each verdict.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub runs: BTreeMap<Verdict, u32>,
    /// The snapshot's text, if it differs from the transcript.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub measures: Vec<Measurement>,
    /// Whether the case has a recorder or a `command` step.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub runs_program: bool,
    /// Whether the spec was loaded for one architecture, as a spec with `per_arch` is.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub needs_arch: bool,
    /// The missing capability that made the case skip.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lacks: Option<String>,
    /// The rows that the transcript was printed from. Only result folders store `rows`, `features` and `size`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<RowRun>,
    /// The kernel features that the case uses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<String>,
    /// The number of the case's events and steps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<usize>,
    /// The scope of the snapshot that applied, in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    /// Whether `--update` made the snapshot match.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub snapshot_updated: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spec: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spec_name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub capture: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
    /// What `rerun` was printed from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invocation: Option<Invocation>,
    pub seconds: f64,
}

impl CaseResult {
    pub fn new(name: &str, outcome: Outcome) -> CaseResult {
        let Outcome { verdict, reason, details, failures, notes, transcript, rows, measures, missing, .. } = outcome;
        CaseResult {
            stored_state: None,
            stored_hash: None,
            name: name.to_owned(),
            about: None,
            verdict,
            reason,
            expectations: verdict,
            details,
            failures,
            runs_program: outcome.runs_program,
            needs_arch: outcome.needs_arch,
            known: outcome.known,
            unexpected_pass: outcome.unexpected_pass,
            rows,
            notes,
            transcript,
            is_outline: false,
            other_transcripts: Vec::new(),
            runs: BTreeMap::new(),
            snapshot: None,
            measures,
            lacks: missing.map(|missing| missing.capability.to_string()),
            features: Vec::new(),
            size: None,
            variant: None,
            snapshot_updated: false,
            spec: None,
            spec_name: None,
            capture: None,
            rerun: None,
            invocation: None,
            seconds: 0.0,
        }
    }

    /// Fails a case for a reason other than its expectations, such as its snapshot.
    pub fn fail(&mut self, failure: Failure) {
        (self.verdict, self.reason) = (Verdict::Fail, Some(failure.message.clone()));
        self.unexpected_pass = None;
        self.failures.push(failure);
    }

    /// Records that the harness could not finish its work on the case.
    pub fn set_error(&mut self, error: &anyhow::Error) {
        (self.verdict, self.reason) = (Verdict::Error, Some(format!("{error:#}")));
    }

    /// Lists the different transcripts of the case's runs.
    pub fn transcripts(&self) -> impl Iterator<Item = &str> {
        self.transcript.iter().chain(&self.other_transcripts).map(String::as_str)
    }

    /// Returns the transcript, if it is one that a snapshot can hold.
    pub fn full_transcript(&self) -> Option<&str> {
        self.transcript.as_deref().filter(|_| !self.is_outline)
    }

    /// Returns the rows of the transcript. They are not stored for an outline, or by early releases.
    pub fn rows(&self) -> Cow<'_, [RowRun]> {
        match &self.transcript {
            Some(text) if self.rows.is_empty() => read_transcript(text).into(),
            _ => Cow::from(&self.rows),
        }
    }

    pub fn bug(&self) -> Option<&Bug> {
        self.known.as_ref()?.bug()
    }

    /// Whether both results have the same known bug.
    pub fn shares_bug_with(&self, other: &CaseResult) -> bool {
        self.bug().zip(other.bug()).is_some_and(|(own, other)| own.name() == other.name())
    }

    /// Whether one of the case's runs had this transcript.
    pub fn has_transcript(&self, text: &str) -> bool {
        self.transcripts().any(|own| same_text(own, text))
    }

    pub fn is_bad(&self) -> bool {
        is_bad(self.verdict)
    }
}

pub fn is_bad(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Fail | Verdict::Error)
}

/// Returns the verdict as JSON spells it.
pub fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "pass",
        Verdict::Skip => "skip",
        Verdict::Xfail => "xfail",
        Verdict::Fail => "fail",
        Verdict::Error => "error",
    }
}

/// One machine's results, in the order of the plan.
#[derive(Clone, Debug, Default)]
pub struct Run {
    /// Distinguishes this run from the other runs of one command or fleet. It is empty if there are no others.
    pub label: String,
    pub header: RunHeader,
    pub cases: Vec<CaseResult>,
    /// The missing shards, if the run was joined from several.
    pub missing_shards: Vec<Shard>,
    /// How far the run got, if it died or is still going on.
    pub unfinished: Option<Unfinished>,
}

impl Run {
    /// Lists the planned cases that have no result.
    pub fn unrun(&self) -> Vec<&str> {
        let done = BTreeSet::from_iter(self.cases.iter().map(|case| case.name.as_str()));
        self.header.plan.iter().map(String::as_str).filter(|name| !done.contains(name)).collect()
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.cases.iter().filter(|case| case.verdict == verdict).count()
    }

    /// Whether the filter matches some cases, and all of them skipped.
    pub fn only_skips(&self, filter: &CaseFilter) -> bool {
        let cases = || self.cases.iter().filter(|case| case.name != KERNEL_LOG && filter.matches(&case.name));
        cases().next().is_some() && cases().all(|case| case.verdict == Verdict::Skip)
    }

    /// Returns an error message if every case skipped.
    pub fn why_nothing_ran(&self) -> Option<String> {
        let skipped = self.cases.iter().filter(|case| case.name != KERNEL_LOG);
        self.only_skips(&CaseFilter::default())
            .then(|| formats::nothing_ran(skipped.filter_map(|case| case.reason.clone())))
    }

    /// Counts the verdicts, as in `40 pass, 2 skip`.
    pub fn tally(&self) -> String {
        tally(self.cases.iter().filter(|case| case.name != WHOLE_RUN).map(|case| case.verdict))
    }
}

pub fn tally(verdicts: impl Iterator<Item = Verdict>) -> String {
    let mut counts = BTreeMap::<Verdict, usize>::new();
    verdicts.for_each(|verdict| *counts.entry(verdict).or_default() += 1);
    counts.iter().map(|(&verdict, count)| format!("{count} {}", word(verdict))).collect::<Vec<_>>().join(", ")
}

/// The contents of `run.json`.
#[derive(Clone, Serialize, Deserialize)]
struct RunFile {
    format: u32,
    /// This id is shared by the processes of one nextest run, which fill one folder together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    shared_id: Option<String>,
    state: State,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    attempts: Vec<Attempt>,
    #[serde(flatten)]
    header: RunHeader,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum State {
    Running,
    Finished,
    /// `--fail-fast` stopped the run, so planned cases may lack a result.
    StoppedEarly,
    /// The run had ended when a later run claimed its folder, and that later run has not yet planned its cases.
    Superseded,
}

/// A file in `cases/`.
#[derive(Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
enum CaseFile {
    Running {
        name: String,
        /// Under `--repeat`, the worst of the runs so far, if it failed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        failed: Option<Box<CaseResult>>,
    },
    Finished(Box<CaseResult>),
}

impl CaseFile {
    fn parse(bytes: &[u8]) -> serde_json::Result<CaseFile> {
        // A tagged enum is several times slower to read than the result alone, and a fleet has a million files.
        match serde_json::from_slice::<CaseResult>(bytes) {
            Ok(result) if result.stored_state == Some(State::Finished) => Ok(CaseFile::Finished(Box::new(result))),
            _ => serde_json::from_slice(bytes),
        }
    }
}

/// Returns the name of a case's spec, which is the case's name without its matrix values.
fn spec_of(case: &str) -> &str {
    case.split('[').next().unwrap_or(case)
}

/// Returns the first folder in a case's or a spec's name, if it has one.
pub fn top_folder(name: &str) -> Option<&str> {
    Some(spec_of(name).split_once("::")?.0)
}

fn case_file_name(case: &str) -> String {
    format!("{}.json", file_stem(case))
}

/// Converts a case's name to a file name: `ring::wrap` becomes `ring.wrap`, and a dot in the name is escaped as `+.`.
fn file_stem(case: &str) -> String {
    crate::util::files::safe_name(&case.replace('+', "++").replace('.', "+.").replace("::", "."))
}
