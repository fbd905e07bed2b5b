//! `perfspec record`.

use super::Status;
use super::filter::FilterArgs;
use super::site::Site;
use crate::results::{CaseResult, formats};
use crate::run::{EachRun, Fetch, Finished, Job, Mode};
use crate::suite;
use crate::util::files::{Kind, Output};
use crate::util::terminal;
use anyhow::{Result, ensure};
use perfspec_core::judge::Verdict;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  perfspec record specs/faults.yaml -o faults.data
  perf script -i faults.data
  perfspec run specs/faults.yaml --from faults.data")]
pub struct Args {
    /// The spec to record
    spec: PathBuf,
    /// The perf.data file to write. Only its owner can read it
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    permissions: super::permissions::Permissions,
}

pub fn run(args: Args, site: &Site) -> Result<Status> {
    crate::util::interrupt::watch()?;
    let job = Job {
        selection: args.filter.to_filter(),
        mode: Mode::Record,
        ..args.permissions.job(suite::discover(&[args.spec])?)?
    };
    let output = Output::claim(args.output, Kind::Capture, &job.inputs())?;
    let mut status = Status::Trouble;
    let write = |Finished { name, outcome, .. }, capture: Option<Fetch<'_>>| {
        let result = CaseResult::new(&name, outcome);
        if result.verdict == Verdict::Pass {
            result.notes.iter().for_each(|note| terminal::tell(format_args!("note: {note}")));
        } else {
            terminal::tell(formats::case_report(&result));
        }
        let Some(fetch) = capture else { return Ok(()) };
        if result.is_bad() && output.is_taken() {
            let (old, new) = (output.path().display(), job.keep_in_cache(&name, fetch)?);
            terminal::tell(format_args!("kept {old}, and wrote this run's capture to {}", new.display()));
        } else {
            output.write_with(fetch)?;
            terminal::tell(format_args!("wrote {}; `perfspec run --from` checks it", output.path().display()));
        }
        status = match result.verdict {
            Verdict::Pass | Verdict::Xfail => Status::Success,
            Verdict::Fail => Status::Failure,
            Verdict::Skip | Verdict::Error => Status::Trouble,
        };
        Ok(())
    };
    site.run(&job, &mut EachRun(write))?;
    ensure!(status != Status::Trouble, "the case was not recorded to its end");
    Ok(status)
}
