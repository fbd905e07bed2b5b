//! `perfspec report`.

use super::Status;
use super::format::{Format, FormatArgs};
use crate::results::formats::pretty;
use crate::results::{self, Run};
use anyhow::{Result, ensure};
use perfspec_records::text::one_line;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is the one that the run had, or 2 if the results are incomplete or a pipeline noted
trouble with a runner.

Examples:
  perfspec report results --cases failed
  perfspec report results --format junit > junit.xml"
)]
pub struct Args {
    /// A result folder from `run --out`, or a folder that has one for each runner or shard
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    format: FormatArgs,
    /// With --format pretty: which cases to print before the summary
    #[arg(long, value_enum, default_value_t = Cases::All)]
    cases: Cases,
    /// With --format pretty: print each transcript
    #[arg(long)]
    show: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Cases {
    All,
    /// Those that failed or had an error
    Failed,
    None,
}

pub fn run(args: Args) -> Result<Status> {
    let is_pretty = args.format.format == Format::Pretty;
    ensure!(is_pretty || (args.cases == Cases::All && !args.show), "--cases and --show work only with --format pretty");
    let runs =
        results::find(&args.folder)?.iter().map(|stored| stored.read_for_report()).collect::<Result<Vec<_>>>()?;
    let cases: String = runs.iter().filter(|_| is_pretty).map(|run| args.cases_of(run)).collect();
    super::print_verdict(&(cases + &args.format.render(&runs)?))?;
    let is_whole = runs.iter().flat_map(|run| &run.cases).all(|case| case.name != results::WHOLE_RUN);
    Ok(if is_whole { super::run::status(&runs, false) } else { Status::Trouble })
}

impl Args {
    fn cases_of(&self, run: &Run) -> String {
        let shown =
            run.cases.iter().filter(|case| self.cases == Cases::All || (self.cases == Cases::Failed && case.is_bad()));
        let text: String = shown.map(|case| pretty::case(case, self.show)).collect();
        if text.is_empty() || run.label.is_empty() { text } else { format!("== {}\n{text}", one_line(&run.label)) }
    }
}
