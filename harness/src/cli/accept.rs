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
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  perfspec accept results/6.12                       update the snapshots that apply there
  perfspec accept results --known-failures rhel9     list the failures in ci/runners/rhel9.yaml
  perfspec accept results/6.12 --cause pgoff         take only the cases of one of `diff`'s causes
  perfspec accept results/6.12 --on-kernel '>=6.12'  keep them, and add variants for newer kernels")]
pub struct Args {
    /// Folders from `run --out`, or folders of such
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    names: NameArgs,
    /// Only the cases of the cause that `diff` gave this id; repeat it to take more
    #[arg(long, value_name = "ID")]
    cause: Vec<String>,
    /// The old results of that `diff` [default: the causes are worked out from the snapshots that the cases failed]
    #[arg(long, value_name = "DIR", requires = "cause")]
    old: Option<PathBuf>,
    /// Write no snapshot, and list each failure as known in this runner profile
    #[arg(long, value_name = "PROFILE")]
    known_failures: Option<String>,
    /// Where those failures are tracked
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
    /// Where the specs are, if not at the paths that the run had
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

/// What results are to become.
#[derive(Default)]
pub struct Target {
    /// The machines that snapshots are written for. The default is each snapshot's own.
    pub scope: MachineFilter,
    /// The profile that takes their failures, in place of any snapshot.
    pub known_failures: Option<String>,
    pub link: Option<String>,
    pub specs: Vec<PathBuf>,
    pub dry_run: bool,
}

/// Which cases to take.
#[derive(Default)]
pub struct Chosen {
    filter: CaseFilter,
    of_causes: Option<BTreeSet<String>>,
}

pub fn run(args: Args) -> Result<Status> {
    crate::util::interrupt::watch()?;
    let chosen = Chosen { filter: args.names.to_filter(), of_causes: args.cases_of_causes()? };
    let Args { folders, known_failures, link, on_kernel, on_arch, on_runner, specs, dry_run, .. } = args;
    let scope = MachineFilter { kernel: on_kernel, arch: on_arch, runner: on_runner };
    Target { scope, known_failures, link, specs, dry_run }.apply(&folders, &chosen)
}

pub fn cases_of(comparison: &Comparison, cause: &Cause) -> Result<Chosen> {
    let acceptable = comparison.changes_of(cause).filter(|change| change.can_be_accepted());
    let names: BTreeSet<String> = acceptable.map(|change| change.name.clone()).collect();
    ensure!(!names.is_empty(), "no snapshot or known failure can stand for this cause: {}", cause.summary);
    Ok(Chosen { of_causes: Some(names), ..Chosen::default() })
}

impl Args {
    fn cases_of_causes(&self) -> Result<Option<BTreeSet<String>>> {
        let comparison = match (&self.old, &self.folders[..]) {
            _ if self.cause.is_empty() => return Ok(None),
            (Some(old), [new]) => Comparison::of(old, new)?,
            (Some(_), _) => bail!("--old goes with one folder of new results, as `diff` had"),
            (None, folders) => Comparison::with_snapshots(&runs_in(folders, &MachineFilter::default())?)?,
        };
        let mut names = BTreeSet::new();
        for id in &self.cause {
            let cause = comparison.regression_causes().find(|cause| cause.id == *id).with_context(|| {
                let known = Vec::from_iter(comparison.regression_causes().map(|cause| cause.id.as_str()));
                let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                let hint =
                    if self.old.is_none() { "; for those of a `diff`, give its old folder as --old" } else { "" };
                format!("no cause has the id `{id}`; these results have {known}{hint}")
            })?;
            names.extend(cases_of(&comparison, cause)?.of_causes.unwrap_or_default());
        }
        Ok(Some(names))
    }
}

impl Target {
    pub fn apply(&self, folders: &[PathBuf], chosen: &Chosen) -> Result<Status> {
        let mut runs = runs_in(folders, &self.scope)?;
        let profile =
            self.known_failures.as_deref().map(|name| anyhow::Ok((Profile::locate(name)?, Profile::load(name)?)));
        let profile = profile.transpose()?;
        if let Some((_, Profile { class, .. })) = &profile {
            runs.retain(|run| run.header.runner.as_ref().is_none_or(|own| own == class));
            ensure!(!runs.is_empty(), "none of these results is from the runner class `{class}`");
        }
        let mut cases = BTreeMap::<String, Vec<RunnerResult<'_>>>::new();
        for run in &runs {
            for result in &run.cases {
                // The core types of a hybrid CPU share a snapshot, so they too must agree.
                let name = if profile.is_some() { result.name.clone() } else { without_core_type(&result.name) };
                cases.entry(name).or_default().push(RunnerResult { run, result });
            }
        }
        if let Some(names) = &chosen.of_causes {
            cases.retain(|_, results| results.iter().any(|one| names.contains(&one.result.name)));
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
        match draft::known_failure(name, results, profile, target.link.as_deref().unwrap_or("unreported")) {
            Ok(entry) => entries.extend(entry),
            Err(refusal) => refusals.push(format!("refused {name}: {refusal:#}")),
        }
    }
    if !target.dry_run && !entries.is_empty() {
        Output::new(path, Kind::Amended).write(Profile::with_known_failures(path, &entries)?)?;
    }
    let verb = if target.dry_run { "would list" } else { "listed" };
    let lines = entries.iter().map(|entry| format!("{verb} {}: {}", entry.cases, entry.keys.join(", "))).collect();
    let total = format!("{verb} {} in {}", counted(entries.len(), "known failure"), path.display());
    Ok(Done { lines, total, refusals })
}

fn as_snapshots(target: &Target, cases: &Cases<'_>, scope: Option<&MachineFilter>) -> Result<Done> {
    let given = suite::discover(&target.specs)?;
    // The snapshots of shipped cases go beside those of the run's other specs.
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
                .and_then(|variants| accept::decide(&variants, &candidates, scope)),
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

/// Returns the runs that the scope covers, each labelled with its folder.
fn runs_in(folders: &[PathBuf], scope: &MachineFilter) -> Result<Vec<Run>> {
    let mut runs = Vec::new();
    for folder in folders {
        for stored in results::find(folder)? {
            let label = folder.join(&stored.label).components().as_path().display().to_string();
            runs.push(Run { label, ..stored.run? });
        }
    }
    runs.retain(|run| run.header.is_within(scope));
    ensure!(!runs.is_empty(), "none of these results is from {}", crate::suite::snapshot::describe(Some(scope)));
    Ok(runs)
}

/// Finds a result's spec file: from here, or from the folder that the run was in.
fn on_disk(candidate: RunnerResult<'_>) -> Option<PathBuf> {
    let recorded = candidate.result.spec.as_ref()?;
    [recorded.clone(), Path::new(&candidate.run.header.directory).join(recorded)]
        .into_iter()
        .find(|path| path.is_file())
}

/// Snapshots are written only for a spec that exists here, so a result folder cannot aim them anywhere else.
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
