//! `perfspec run`.

use super::Status;
use super::filter::FilterArgs;
use super::format::{Format, FormatArgs};
use super::live::Console;
use super::permissions::Permissions;
use super::site::Site;
use super::specs::Specs;
use crate::host::machine::Machine;
use crate::results::invocation::{Flag, Invocation};
use crate::results::{self, Folder, Run, formats};
use crate::run::{Collector, Job, Mode, Options, Snapshots};
use crate::suite::{self, Profile};
use crate::util::files::Inputs;
use crate::util::{environment, terminal};
use anyhow::{Context, Result, ensure};
use clap::value_parser;
use perfspec_core::judge::Verdict;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  perfspec run --builtin                           the built-in suite, on this kernel
  perfspec run --builtin specs --exclude pt::      with your own specs, and without some cases
  perfspec run specs/mine.yaml --show --update     print the transcript and make it the snapshot
  perfspec run specs --filter ring:: --repeat 100  look for a flaky case
  perfspec run --builtin --out results/6.12        keep results for `perfspec diff`
  perfspec run --builtin --out results --resume    go on after the machine crashed
  perfspec run specs/mine.yaml --from kept.data    check a capture from another machine")]
pub struct Args {
    #[command(flatten)]
    specs: Specs,
    #[command(flatten)]
    filter: FilterArgs,
    /// Start no more cases after the first that fails
    #[arg(long)]
    fail_fast: bool,
    /// Run each case N times; a case fails if any run fails, or if its transcripts differ
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=1_000_000))]
    repeat: u32,
    /// How many cases to run at once [default: one per CPU; 1 under `vm` or with --format ktap]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Check only the expectations, and ignore the snapshots
    #[arg(long)]
    no_snapshots: bool,
    /// Save each case's transcript as its snapshot, if its expectations hold
    #[arg(long, conflicts_with = "no_snapshots")]
    update: bool,
    /// Print each transcript
    #[arg(long)]
    show: bool,
    /// The runner profile, as a path or as a name in ci/runners. It lists the allowed skips and the known failures
    #[arg(long, value_name = "PROFILE", env = environment::RUNNER)]
    runner: Option<String>,
    /// Store machine facts, verdicts, transcripts and the captures of failures in this folder, replacing an earlier
    /// run's
    #[arg(long, value_name = "DIR", env = environment::OUT)]
    out: Option<PathBuf>,
    /// Go on with the run in --out if it died, and fail the case that it died in. If the folder has no run, start one
    /// [env: PERFSPEC_RESUME=1]
    #[arg(long)]
    resume: bool,
    /// Only check the options, the profile and the specs; run nothing and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Run nothing unless `uname -r` matches this pattern, in which `*` matches any text
    #[arg(long, value_name = "RELEASE", env = environment::EXPECT_KERNEL)]
    expect_kernel: Option<String>,
    /// Check this perf.data file instead of recording
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Use the exit statuses of `git bisect run`: 1 for a failure or a known bug, 125 for a skip or an error
    #[arg(long)]
    bisect: bool,
    #[command(flatten)]
    permissions: Permissions,
    #[command(flatten)]
    report: FormatArgs,
}

/// Runs the command. Errors, including one in `sites`, are printed here because `--bisect` changes their exit status.
pub fn run(args: &Args, sites: Result<Vec<Site>>) -> Status {
    let status = sites.and_then(|sites| run_everywhere(args, &sites)).unwrap_or_else(|error| {
        // A run that was cut short is never a success, even if the only cause was a closed pipe.
        if !super::is_closed_pipe(&error) {
            super::complain(&error);
        }
        Status::Trouble
    });
    // `git bisect run` would take a 2 for a bad commit.
    if args.bisect && status == Status::Trouble { Status::Untestable } else { status }
}

fn run_everywhere(args: &Args, sites: &[Site]) -> Result<Status> {
    crate::util::interrupt::watch()?;
    let (job, resumes) = (args.job()?, args.resume || environment::switch(environment::RESUME)?);
    ensure!(!resumes || args.out.is_some(), "resuming needs --out, which names the result folder of the run that died");
    if args.dry_run {
        check_usage(&job, sites)?;
        super::print_verdict("The options, the profile and the specs are valid. No case was run.\n")?;
        return Ok(Status::Success);
    }
    let console = Console::new(args.report.format).showing_transcripts(args.show);
    if args.out.as_ref().is_some_and(|out| sites.iter().any(|site| results::is_folder(&out.join(&site.label)))) {
        check_usage(&job, sites)?;
    }
    let mut runs = Vec::new();
    let mut every_site_ran = true;
    let mut folders = args
        .out
        .as_ref()
        .map(|out| claim_folders(out, sites, resumes, &job.inputs()))
        .transpose()?
        .unwrap_or_default()
        .into_iter();
    for (index, site) in sites.iter().enumerate() {
        // Later kernels are compared with what the first one wrote, and do not overwrite it.
        let snapshots = match (args.no_snapshots, args.update && index == 0) {
            (true, _) => Snapshots::Ignore,
            (_, true) => Snapshots::Update,
            _ => Snapshots::Compare,
        };
        match run_at(site, args, &job, snapshots, folders.next(), &console) {
            Ok(run) => runs.push(run),
            Err(error) if sites.len() == 1 || super::is_closed_pipe(&error) => {
                console.abort(&error);
                return Err(error);
            }
            Err(error) => {
                console.lose_site(&site.label, &error)?;
                super::complain(&error.context(site.label.clone()));
                every_site_ran = false;
            }
        }
        if args.fail_fast && runs.iter().any(|run| run.cases.iter().any(|case| case.is_bad())) {
            break;
        }
    }
    if job.selection.filters.is_empty() {
        suite::warn_of_strays(&job.specs, job.profile.as_ref(), &Machine::new(false));
    }
    super::print_verdict(&console.end_of_stream().map_or_else(|| args.report.render(&runs), Ok)?)?;
    let status = status(&runs, args.bisect);
    Ok(if every_site_ran { status } else { Status::Trouble })
}

/// Checks for a broken spec or an empty selection before the result folder is claimed, so that such a mistake leaves
/// earlier results alone.
fn check_usage(job: &Job, sites: &[Site]) -> Result<()> {
    // A guest has other PMUs, so its cases may have other names. Only the guest can apply the whole selection.
    let load = if sites.iter().any(|site| site.vm.is_some()) { suite::load_all } else { suite::load };
    load(&job.specs, &job.selection, &Machine::loading_for(sites[0].target())).map(drop)
}

/// Claims the result folder of each site. All are claimed at the start, so that old results cannot be mistaken for new
/// ones at a site that is never reached.
pub fn claim_folders(out: &Path, sites: &[Site], resumes: bool, inputs: &Inputs) -> Result<Vec<Folder>> {
    let is_free = sites.len() == 1 || !results::is_folder(out);
    ensure!(is_free, "{} holds one run's results; remove it or name another", out.display());
    let claim =
        |path: &Path| if resumes { Folder::claim_to_resume(path, inputs) } else { Folder::claim(path, None, inputs) };
    sites.iter().map(|site| claim(out.join(&site.label).components().as_path())).collect()
}

fn run_at(
    site: &Site,
    args: &Args,
    job: &Job,
    snapshots: Snapshots,
    out: Option<Folder>,
    console: &Console,
) -> Result<Run> {
    if args.report.format == Format::Pretty {
        site.announce()?;
    }
    let mut options = Vec::from_iter(args.no_snapshots.then(|| Flag::switch("no-snapshots")));
    options.extend(job.flags(args.runner.as_deref()));
    let (guest, specs) = (site.guest.clone(), args.specs.paths_to_snapshots());
    let invocation = Invocation { guest, cargo_test: None, specs, options };
    let live = Some(console.live(&site.label));
    let mut collector = Collector::new(job, Options { snapshots, fail_fast: args.fail_fast, out, live, invocation });
    // With one case at a time, KTAP is in order, and the last name on a console is the case that crashed.
    let mut job = Job { jobs: job.jobs.or((args.report.format == Format::Ktap).then_some(1)), ..job.clone() };
    collector.resume(&mut job)?;
    let run = site.run(&job, &mut collector).and_then(|()| collector.finish());
    let run = Run { label: site.label.clone(), ..run.inspect_err(|error| collector.give_up(error))? };
    drop(collector);
    console.end_of_run(&run)?;
    formats::warn_if_log_unchecked(&run);
    Ok(run)
}

impl Args {
    fn job(&self) -> Result<Job> {
        if let Some(file) = &self.from {
            file.metadata().with_context(|| format!("cannot read {}", file.display()))?;
        }
        Ok(Job {
            selection: self.filter.to_filter(),
            repeat: self.repeat,
            jobs: self.jobs.map(usize::from),
            mode: self.from.clone().map_or(Mode::Run, Mode::Judge),
            profile: self.runner.as_deref().filter(|name| !name.is_empty()).map(Profile::load).transpose()?,
            expected_kernel: self.expect_kernel.clone().filter(|release| !release.is_empty()),
            is_stored: self.out.is_some() || matches!(self.report.format, Format::Json | Format::Kcidb),
            ..self.permissions.job(self.specs.find()?)?
        })
    }
}

pub fn status(runs: &[Run], bisects: bool) -> Status {
    let any = |verdict| runs.iter().any(|run| run.count(verdict) > 0);
    // A skip does not show that a commit is bad, even if the profile turns it into a failure.
    let failed_cases = || runs.iter().flat_map(|run| &run.cases).filter(|case| !case.failures.is_empty());
    if bisects && failed_cases().any(|case| case.lacks.is_none()) {
        Status::Failure
    } else if bisects && failed_cases().next().is_some() {
        Status::Trouble
    } else if any(Verdict::Fail) {
        Status::Failure
    } else if let Some(why) = runs.iter().find_map(Run::why_nothing_ran) {
        terminal::tell(format_args!("error: {why}"));
        Status::Trouble
    } else if any(Verdict::Error) || (bisects && any(Verdict::Skip)) {
        Status::Trouble
    } else {
        Status::Success
    }
}
