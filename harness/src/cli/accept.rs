//! `perfspec accept`.

use super::Status;
use crate::results::accept::{self, RunnerResult};
use crate::results::{self, KERNEL_LOG, Run};
use crate::suite::case::without_core_type;
use crate::suite::snapshot::SnapshotFolders;
use crate::suite::{self, CaseFilter, SpecFile};
use anyhow::{Context, Result, ensure};
use perfspec_core::needs::{KernelRange, MachineFilter};
use perfspec_records::text::{counted, one_line};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  perfspec accept results/6.12                     update the snapshots that apply there
  perfspec accept results/6.12 --on-kernel '>=6.12'  keep them, and add variants for newer kernels")]
pub struct Args {
    /// Folders from `run --out`, or folders of such
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Only cases whose name holds this text; repeat it to take more
    #[arg(long = "filter", value_name = "TEXT", allow_hyphen_values = true)]
    filters: Vec<String>,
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

pub fn run(args: Args) -> Result<Status> {
    crate::util::interrupt::watch()?;
    let scope =
        MachineFilter { kernel: args.on_kernel.clone(), arch: args.on_arch.clone(), runner: args.on_runner.clone() };
    let runs = runs_in(&args.folders, &scope)?;
    let scope = Some(&scope).filter(|&scope| *scope != MachineFilter::default());
    let mut cases = BTreeMap::<String, Vec<RunnerResult<'_>>>::new();
    for run in &runs {
        for result in &run.cases {
            // The core types of a hybrid CPU share a snapshot, so they too must agree.
            cases.entry(without_core_type(&result.name)).or_default().push(RunnerResult { run, result });
        }
    }
    let selection = CaseFilter { filters: args.filters.clone(), ..CaseFilter::default() };
    let cases = selection.apply(Vec::from_iter(cases), |(name, _)| name)?;
    let specs = suite::discover(&args.specs)?;

    // Everything is decided first, so that an error leaves every snapshot as it was.
    let (mut writes, mut refusals) = (Vec::new(), Vec::new());
    let folders = SnapshotFolders::default();
    for (name, candidates) in &cases {
        let decision = match accept::with_transcripts(candidates) {
            Ok(candidates) if candidates.is_empty() => continue,
            Ok(candidates) => folders
                .variants(&spec_of(candidates[0], &specs)?, name)
                .and_then(|variants| accept::decide(&variants, &candidates, scope)),
            Err(_) if *name == KERNEL_LOG => Err(anyhow::anyhow!("a kernel warning cannot be accepted")),
            Err(refusal) => Err(refusal),
        };
        match decision {
            Ok(files) => writes.extend(files),
            Err(refusal) => refusals.push(format!("refused {name}: {refusal:#}")),
        }
    }
    let verb = if args.dry_run { "would write" } else { "wrote" };
    let mut lines = Vec::new();
    for (file, transcript) in &writes {
        if !args.dry_run {
            file.write(transcript)?;
        }
        lines.push(format!("{verb} {}", file.path.display()));
    }
    let total = format!("{verb} {}, refused {}", counted(writes.len(), "snapshot"), counted(refusals.len(), "case"));
    let lines = lines.iter().chain(&refusals).chain([&total]);
    super::print_verdict(&lines.map(|line| format!("{}\n", one_line(line))).collect::<String>())?;
    Ok(if refusals.is_empty() { Status::Success } else { Status::Failure })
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
    runs.retain(|run| {
        scope.applies(&run.header.machine.kernel, &run.header.machine.arch, run.header.runner.as_deref())
    });
    ensure!(!runs.is_empty(), "none of these results is from {}", crate::suite::snapshot::describe(Some(scope)));
    Ok(runs)
}

/// Snapshots are written only for a spec that exists here, so a result folder cannot aim them anywhere else.
fn spec_of(candidate: RunnerResult<'_>, given: &[SpecFile]) -> Result<SpecFile> {
    let case = &candidate.result.name;
    let name = candidate.result.spec_name.as_ref().with_context(|| format!("the result of {case} names no spec"))?;
    if !given.is_empty() {
        let found = given.iter().find(|spec| spec.name == *name);
        return found.cloned().with_context(|| format!("--specs has no spec named {name}"));
    }
    let recorded = candidate.result.spec.clone().unwrap_or_default();
    let places = [recorded.clone(), Path::new(&candidate.run.header.directory).join(&recorded)];
    let path = places.into_iter().find(|path| path.is_file()).with_context(|| {
        format!(
            "cannot find {}, the spec of {case}; accept in its project's folder, or pass --specs",
            recorded.display()
        )
    })?;
    Ok(SpecFile { name: name.clone(), ..suite::discover(&[path])?.remove(0) })
}
