//! `perfspec accept`.

use super::Status;
use super::filter::NameArgs;
use crate::results::accept::{self, RunnerResult};
use crate::results::diff::{Cause, Comparison};
use crate::results::{self, KERNEL_LOG, Run, draft};
use crate::suite::case::without_core_type;
use crate::suite::snapshot::SnapshotFolders;
use crate::suite::{self, CaseFilter, Profile, SpecFile};
use crate::util::files::{Kind, Output};
use anyhow::{Context, Result, bail, ensure};
use perfspec_core::needs::{KernelRange, MachineFilter};
use perfspec_records::text::{counted, one_line};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  perfspec accept results/6.12                       update the snapshots that apply there
  perfspec accept results --known-failures rhel9     add the failures to ci/runners/rhel9.yaml
  perfspec accept results/6.12 --cause pgoff         take only the cases of one of `diff`'s causes
  perfspec accept results/6.12 --on-kernel '>=6.12'  write variants for 6.12 and later only")]
pub struct Args {
    /// Result folders from `run --out`, or folders that contain them
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    names: NameArgs,
    /// Accept only the cases of the cause that `diff` gave this id; may be repeated
    #[arg(long, value_name = "ID")]
    cause: Vec<String>,
    /// The old results that `diff` was given [default: work out the causes by comparing with the snapshots]
    #[arg(long, value_name = "DIR", requires = "cause")]
    old: Option<PathBuf>,
    /// Add the failures to this runner profile as known failures, and write no snapshot
    #[arg(long, value_name = "PROFILE")]
    known_failures: Option<String>,
    /// The link to store with those known failures, such as a bug report
    #[arg(long, value_name = "URL", requires = "known_failures", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    link: Option<String>,
    /// Write variants for these kernels, such as '>=6.1, <6.13'
    #[arg(long, value_name = "RANGE", value_parser = |text: &str| KernelRange::try_from(text.to_owned()))]
    on_kernel: Option<KernelRange>,
    /// Write variants for this architecture
    #[arg(long, value_name = "ARCH")]
    on_arch: Option<String>,
    /// Write variants for this runner class
    #[arg(long, value_name = "CLASS")]
    on_runner: Option<String>,
    /// Write variants for these versions of the `perf` tool, such as '>=6.12'
    #[arg(long, value_name = "RANGE", value_parser = |text: &str| KernelRange::try_from(text.to_owned()))]
    on_perf: Option<KernelRange>,
    /// Where to find the specs, if they have moved since the run
    #[arg(long, value_name = "PATH")]
    specs: Vec<PathBuf>,
    /// Say what would be written, and write nothing
    #[arg(long)]
    dry_run: bool,
}

/// The results of each case, by its name.
type Cases<'a> = [(String, Vec<RunnerResult<'a>>)];

/// What was done, as lines to print.
struct Done {
    lines: Vec<String>,
    total: String,
    refusals: Vec<String>,
}

/// Says where accepted results are written.
#[derive(Default)]
pub struct Target {
    /// The machines to write snapshot variants for. By default, each result goes to the snapshot that applies to it.
    pub scope: MachineFilter,
    /// The profile to add the failures to. If it is set, no snapshot is written.
    pub known_failures: Option<String>,
    pub link: Option<String>,
    pub specs: Vec<PathBuf>,
    pub dry_run: bool,
}

/// A set of results, and which of them to accept.
pub struct Chosen {
    /// Each run is labelled with its folder.
    runs: Vec<Run>,
    filter: CaseFilter,
    /// The results of the chosen causes, keyed by run label and case name, each with its old transcript. `None` chooses
    /// all results.
    shown: Option<BTreeMap<(String, String), Option<String>>>,
}

pub fn run(args: Args) -> Result<Status> {
    crate::util::interrupt::watch()?;
    let chosen = args.chosen()?;
    let Args { known_failures, link, on_kernel, on_arch, on_runner, on_perf, specs, dry_run, .. } = args;
    let scope = MachineFilter { kernel: on_kernel, arch: on_arch, runner: on_runner, perf: on_perf };
    Target { scope, known_failures, link, specs, dry_run }.apply(&chosen)
}

impl Chosen {
    /// Chooses exactly the results that the comparison shows for these causes. `folder` is put in front of each run's
    /// label.
    pub fn of_causes(comparison: &Comparison, causes: &[&Cause], folder: &Path) -> Result<Chosen> {
        let mut shown = BTreeMap::new();
        for cause in causes {
            let mut changes = comparison.changes_of(cause).filter(|change| change.can_be_accepted()).peekable();
            ensure!(
                changes.peek().is_some(),
                "this cause cannot be accepted as a snapshot or as a known failure: {}",
                cause.summary
            );
            for change in changes {
                let results = comparison.runs_of(change).map(|run| (label_in(folder, &run.label), change.name.clone()));
                shown.extend(results.map(|result| (result, change.old_transcript().map(str::to_owned))));
            }
        }
        let runs = comparison.new_runs().map(|run| Run { label: label_in(folder, &run.label), ..run.clone() });
        Ok(Chosen { runs: runs.collect(), filter: CaseFilter::default(), shown: Some(shown) })
    }
}

impl Args {
    fn chosen(&self) -> Result<Chosen> {
        let filter = self.names.to_filter();
        match (&self.old, &self.folders[..]) {
            _ if self.cause.is_empty() => Ok(Chosen { runs: runs_in(&self.folders)?, filter, shown: None }),
            (Some(old), [new]) => {
                let chosen = |comparison: Comparison| {
                    ensure!(comparison.unusable.is_empty(), comparison.unusable.join("\nerror: "));
                    Chosen::of_causes(&comparison, &self.causes(&comparison)?, new)
                };
                // The id may come from a `diff` with the same filters. If not, the filters narrow a cause of the
                // unfiltered comparison.
                let narrowed = |_| Ok(Chosen { filter: filter.clone(), ..chosen(Comparison::of(old, new)?)? });
                Comparison::of_some(old, new, &filter).and_then(chosen).or_else(narrowed)
            }
            (Some(_), _) => bail!("--old needs exactly one folder of new results, as `diff` does"),
            (None, folders) => {
                let comparison = Comparison::with_snapshots(&runs_in(folders)?)?;
                Ok(Chosen { filter, ..Chosen::of_causes(&comparison, &self.causes(&comparison)?, Path::new(""))? })
            }
        }
    }

    fn causes<'a>(&self, comparison: &'a Comparison) -> Result<Vec<&'a Cause>> {
        let cause = |id: &String| {
            comparison.regression_causes().find(|cause| cause.id == *id).with_context(|| {
                let known = Vec::from_iter(comparison.regression_causes().map(|cause| cause.id.as_str()));
                let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                let hint =
                    if self.old.is_none() { "; to use an id from `diff`, give its old folder as --old" } else { "" };
                format!("no cause has the id `{id}`; these results have {known}{hint}")
            })
        };
        self.cause.iter().map(cause).collect()
    }
}

impl Target {
    pub fn apply(&self, chosen: &Chosen) -> Result<Status> {
        let mut runs = Vec::from_iter(chosen.runs.iter().filter(|run| run.header.is_within(&self.scope)));
        ensure!(!runs.is_empty(), "none of these results is from {}", suite::snapshot::describe(Some(&self.scope)));
        let profile =
            self.known_failures.as_deref().map(|name| anyhow::Ok((Profile::locate(name)?, Profile::load(name)?)));
        let profile = profile.transpose()?;
        if let Some((_, Profile { class, .. })) = &profile {
            runs.retain(|run| run.header.runner.as_ref().is_none_or(|own| own == class));
            ensure!(!runs.is_empty(), "none of these results is from the runner class `{class}`");
        }
        let mut cases = BTreeMap::<String, Vec<RunnerResult<'_>>>::new();
        for run in runs {
            for result in &run.cases {
                // The core types of a hybrid CPU share a snapshot, so they too must agree.
                let name = if profile.is_some() { result.name.clone() } else { without_core_type(&result.name) };
                let shown = chosen.shown.as_ref().map(|shown| shown.get(&(run.label.clone(), result.name.clone())));
                cases.entry(name).or_default().push(RunnerResult {
                    run,
                    result,
                    is_chosen: shown.is_none_or(|old| old.is_some()),
                    shown_against: shown.flatten().and_then(Option::as_deref),
                    text: result.transcript.as_deref().unwrap_or_default(),
                });
            }
        }
        if chosen.shown.is_some() {
            cases.retain(|_, results| results.iter().any(|one| one.is_chosen));
            ensure!(!cases.is_empty(), "none of these results has a case of that cause");
        }
        let cases = chosen.filter.apply(Vec::from_iter(cases), |(name, _)| (name, &[]))?;
        let Done { lines, total, refusals } = match &profile {
            Some((path, profile)) => as_known_failures(self, &cases, path, profile)?,
            None => as_snapshots(self, &cases, Some(&self.scope).filter(|&scope| *scope != MachineFilter::default()))?,
        };
        let total = format!("{total}, refused {}", counted(refusals.len(), "case"));
        let lines = lines.iter().chain(&refusals).chain([&total]);
        super::print_verdict(&lines.map(|line| format!("{}\n", one_line(line))).collect::<String>())?;
        Ok(if refusals.is_empty() { Status::Success } else { Status::Failure })
    }
}

fn as_known_failures(target: &Target, cases: &Cases<'_>, path: &Path, profile: &Profile) -> Result<Done> {
    let (mut entries, mut refusals) = (Vec::new(), Vec::new());
    for (name, results) in cases {
        match draft::known_failures(name, results, profile, target.link.as_deref().unwrap_or("unreported")) {
            Ok(own) => entries.extend(own),
            Err(refusal) => refusals.push(format!("refused {name}: {refusal:#}")),
        }
    }
    if !target.dry_run && !entries.is_empty() {
        Output::new(path, Kind::Amended).write(Profile::with_known_failures(path, &entries)?)?;
    }
    let verb = if target.dry_run { "would add" } else { "added" };
    let lines = entries.iter().map(|entry| format!("{verb} {}: {}", entry.cases, entry.keys.join(", "))).collect();
    let total = format!("{verb} {} to {}", counted(entries.len(), "known failure"), path.display());
    Ok(Done { lines, total, refusals })
}

fn as_snapshots(target: &Target, cases: &Cases<'_>, scope: Option<&MachineFilter>) -> Result<Done> {
    let given = suite::discover(&target.specs)?;
    // The snapshots of built-in cases go beside those of the run's other specs.
    let own = cases.iter().filter_map(|(_, results)| on_disk(results[0]));
    let places = Vec::from_iter(target.specs.iter().cloned().chain(own.take(1)));
    let shipped = suite::builtin_specs(&suite::snapshot_root(&places));

    // Everything is decided first, so that an error leaves every snapshot as it was.
    let (mut writes, mut refusals) = (Vec::new(), Vec::new());
    let folders = SnapshotFolders::default();
    for (name, candidates) in cases {
        let decision = match accept::with_transcripts(candidates) {
            Ok(candidates) if candidates.is_empty() => continue,
            Ok(candidates) => folders
                .variants(&spec_of(candidates[0], &given, &shipped)?, name)
                .and_then(|variants| accept::decide(&variants, &candidates, scope))
                .and_then(|files| files.iter().try_for_each(|(file, _)| file.refuse_if_foreign()).map(|()| files)),
            Err(_) if *name == KERNEL_LOG => Err(anyhow::anyhow!("a kernel warning cannot be accepted")),
            Err(refusal) => Err(refusal),
        };
        match decision {
            Ok(files) => writes.extend(files),
            Err(refusal) => refusals.push(format!("refused {name}: {refusal:#}")),
        }
    }
    let verb = if target.dry_run { "would write" } else { "wrote" };
    let mut lines = Vec::new();
    for (file, transcript) in &writes {
        if !target.dry_run {
            file.write(transcript)?;
        }
        lines.push(format!("{verb} {}", file.path.display()));
    }
    Ok(Done { lines, total: format!("{verb} {}", counted(writes.len(), "snapshot")), refusals })
}

fn label_in(folder: &Path, label: &str) -> String {
    folder.join(label).components().as_path().display().to_string()
}

/// Returns the runs in these folders, each labelled with its own.
fn runs_in(folders: &[PathBuf]) -> Result<Vec<Run>> {
    let mut runs = Vec::new();
    for folder in folders {
        for stored in results::find(folder)? {
            runs.push(Run { label: label_in(folder, &stored.label), ..stored.run? });
        }
    }
    Ok(runs)
}

/// Finds a result's spec file: from here, or from the folder that the run was in.
fn on_disk(candidate: RunnerResult<'_>) -> Option<PathBuf> {
    let recorded = candidate.result.spec.as_ref()?;
    [recorded.clone(), Path::new(&candidate.run.header.directory).join(recorded)]
        .into_iter()
        .find(|path| path.is_file())
}

/// Finds a result's spec. Snapshots are written only for a spec that exists here, so a result folder cannot direct a
/// write anywhere else.
fn spec_of(candidate: RunnerResult<'_>, given: &[SpecFile], shipped: &[SpecFile]) -> Result<SpecFile> {
    let case = &candidate.result.name;
    let name = candidate.result.spec_name.as_ref().with_context(|| format!("the result of {case} names no spec"))?;
    let recorded = candidate.result.spec.clone().unwrap_or_default();
    let shipped = shipped.iter().find(|spec| spec.name == *name && spec.path == recorded);
    if !given.is_empty() {
        let found = given.iter().find(|spec| spec.name == *name).or(shipped);
        return found.cloned().with_context(|| format!("--specs has no spec named {name}"));
    }
    match on_disk(candidate) {
        Some(path) => Ok(SpecFile { name: name.clone(), ..suite::discover(&[path])?.remove(0) }),
        None => shipped.cloned().with_context(|| {
            let recorded = recorded.display();
            format!("cannot find {recorded}, the spec of {case}; accept in its project's folder, or pass --specs")
        }),
    }
}
