//! `perfspec accept`.

use super::Status;
use super::filter::NameArgs;
use super::waive::{self, Terms, WaiverArgs};
use crate::results::accept::{self, RunnerResult};
use crate::results::diff::{Cause, Change, Comparison, Options};
use crate::results::waivers::Waivers;
use crate::results::{self, KERNEL_LOG, Run, draft};
use crate::suite::case::without_core_type;
use crate::suite::snapshot::SnapshotFolders;
use crate::suite::{self, CaseFilter, Profile, SpecFile};
use crate::util::files::{Kind, Output};
use anyhow::{Context, Result, bail, ensure};
use perfspec_core::needs::{KernelRange, MachineFilter};
use perfspec_records::text::{counted, one_line};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  perfspec accept results/6.12                       update the snapshots that apply there
  perfspec accept results --known-failures rhel9     add the failures to ci/runners/rhel9.yaml
  perfspec accept results/6.12 --cause pgoff         take only the cases of one of `diff`'s causes
  perfspec accept results/6.12 --on-kernel '>=6.12'  write variants for 6.12 and later only
  perfspec accept new --old old --cause pgoff --waive --link https://example.org/12 --expires 2027-06-30")]
#[command(group = clap::ArgGroup::new("tracked").args(["known_failures", "waive"]))]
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
    /// Add a waiver of each cause, so that `diff` no longer fails for it, and write no snapshot
    #[arg(long, requires_all = ["cause", "old", "link"], conflicts_with_all = ["on_arch", "on_runner", "on_perf"])]
    waive: bool,
    /// The last day on which the waiver holds, such as 2027-06-30
    #[arg(long, value_name = "DATE", requires = "waive", value_parser = waive::expiry)]
    expires: Option<chrono::NaiveDate>,
    #[command(flatten)]
    waivers: WaiverArgs,
    /// The link to store with a known failure or a waiver, such as a bug report
    #[arg(long, value_name = "URL", requires = "tracked", value_parser = waive::link)]
    link: Option<String>,
    /// Write variants, known failures or waivers for these kernels only, such as '>=6.1, <6.13'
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

/// The results of the chosen causes, keyed by run label and case name, each with its old transcript.
type Shown = BTreeMap<(String, String), Option<String>>;

/// A set of results, and which of them to accept.
pub struct Chosen {
    /// Each run is labelled with its folder.
    runs: Vec<Run>,
    filter: CaseFilter,
    /// `None` chooses all results.
    shown: Option<Shown>,
}

pub fn run(args: Args) -> Result<Status> {
    crate::util::interrupt::watch()?;
    if let Some((old, link)) = args.old.as_ref().zip(args.link.clone()).filter(|_| args.waive) {
        let mut waivers = Waivers::load(args.waivers.file.as_deref(), true)?;
        let comparison = args.compared_with(old, Some(&waivers))?;
        let terms = Terms { link, kernel: args.on_kernel.clone(), expires: args.expires, dry_run: args.dry_run };
        terms.waive(&comparison, &args.causes(&comparison)?, &mut waivers)?;
        return Ok(Status::Success);
    }
    let chosen = args.chosen()?;
    let Args { known_failures, link, on_kernel, on_arch, on_runner, on_perf, specs, dry_run, .. } = args;
    let scope = MachineFilter { kernel: on_kernel, arch: on_arch, runner: on_runner, perf: on_perf };
    Target { scope, known_failures, link, specs, dry_run }.apply(&chosen)
}

impl Chosen {
    /// Chooses exactly the results that the comparison shows for these causes. `folder` has the new results.
    pub fn of_causes(comparison: &Comparison, causes: &[&Cause], folder: &Path) -> Result<Chosen> {
        let shown = shown(comparison, causes, folder)?;
        let names = BTreeSet::from_iter(shown.keys().map(|(_, name)| without_core_type(name)));
        let runs = runs_in(&[folder.to_owned()], |case| names.contains(&without_core_type(case)))?;
        Ok(Chosen { runs, filter: CaseFilter::default(), shown: Some(shown) })
    }
}

/// Lists the results of these causes that a snapshot or a known failure can stand for. `folder` is put in front of each
/// run's label.
fn shown(comparison: &Comparison, causes: &[&Cause], folder: &Path) -> Result<Shown> {
    let mut shown = Shown::new();
    for cause in causes {
        let fits = |change: &&Change| change.is_failure() || change.fits_snapshot();
        ensure!(
            cause.changes.iter().any(|change| fits(&change)),
            "no snapshot or known failure can stand for `{}`; settle it with --waive --link URL",
            cause.id
        );
        for change in cause.changes.iter().filter(fits) {
            let results = comparison.runners_of(change).map(|runner| (label_in(folder, runner), change.name.clone()));
            shown.extend(results.map(|result| (result, change.old_transcript().map(str::to_owned))));
        }
    }
    Ok(shown)
}

impl Args {
    fn chosen(&self) -> Result<Chosen> {
        let filter = self.names.to_filter();
        if let Some(old) = &self.old {
            // A cause that has a waiver can still get a snapshot or a known failure.
            let comparison = self.compared_with(old, None)?;
            return Chosen::of_causes(&comparison, &self.causes(&comparison)?, &self.folders[0]);
        }
        let runs = runs_in(&self.folders, |_| true)?;
        if self.cause.is_empty() {
            return Ok(Chosen { runs, filter, shown: None });
        }
        let comparison = Comparison::with_snapshots(&runs)?;
        Ok(Chosen { shown: Some(shown(&comparison, &self.causes(&comparison)?, Path::new(""))?), runs, filter })
    }

    fn compared_with(&self, old: &Path, waivers: Option<&Waivers>) -> Result<Comparison> {
        let [new] = &self.folders[..] else { bail!("--old needs exactly one folder of new results, as `diff` does") };
        let comparison = Comparison::of(old, new, &Options { filter: self.names.to_filter(), waivers, programs: &[] })?;
        ensure!(comparison.unusable.is_empty(), comparison.unusable.join("\nerror: "));
        Ok(comparison)
    }

    fn causes<'a>(&self, comparison: &'a Comparison) -> Result<Vec<&'a Cause>> {
        let cause = |id: &String| {
            comparison.open_causes().find(|cause| cause.id == *id).with_context(|| {
                let known = Vec::from_iter(comparison.open_causes().map(|cause| cause.id.as_str()));
                let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                let hint =
                    if self.old.is_none() { "; to use an id from `diff`, give its old folder as --old" } else { "" };
                format!("no cause that needs a decision has the id `{id}`; these results have {known}{hint}")
            })
        };
        BTreeSet::from_iter(&self.cause).into_iter().map(cause).collect()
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
                    text: result.full_transcript().unwrap_or_default(),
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
        let link = target.link.as_deref().unwrap_or("unreported");
        match draft::known_failures(name, results, profile, link, target.scope.kernel.as_ref()) {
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

/// Returns the runs in these folders, each labelled with its own. Only the results of the wanted cases are kept.
fn runs_in(folders: &[PathBuf], is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Run>> {
    let mut runs = Vec::new();
    for folder in folders {
        for stored in results::find(folder)?.into_iter().filter(|stored| !stored.is_only_trouble()) {
            let mut run = Run { label: label_in(folder, &stored.label), ..stored.read_finished()? };
            run.cases.retain(|case| is_wanted(&case.name));
            run.cases.shrink_to_fit();
            runs.push(run);
        }
    }
    ensure!(!runs.is_empty(), "no runner has results, so there is nothing to accept");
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
