//! `perfspec explain`.

mod describe;
mod perf_command;

use super::Status;
use super::filter::FilterArgs;
use super::permissions::Changes;
use super::specs::Specs;
use crate::suite;
use crate::suite::case::Context;
use perfspec_records::text::{one_line, printable};
use std::io::Write;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  perfspec explain specs/faults.yaml
  perfspec explain --builtin --filter pebs_loads
  perfspec explain --builtin --filter paths::sample --spec")]
pub struct Args {
    #[command(flatten)]
    specs: Specs,
    #[command(flatten)]
    filter: FilterArgs,
    /// Print each case as a self-contained spec, with its matrix, shared values and defaults filled in
    #[arg(long)]
    spec: bool,
    #[command(flatten)]
    changes: Changes,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let context = Context { machine: args.changes.machine()?, runner: None, hazardous: true };
    let entries = suite::load(&args.specs.find()?, &args.filter.to_filter(), &context.machine)?;
    let mut status = Status::Success;
    for (index, entry) in entries.iter().enumerate() {
        if args.spec {
            let (name, yaml) = (one_line(&entry.case.name), entry.case.spec.to_yaml());
            write!(std::io::stdout(), "{}# {name}\n{yaml}", if index > 0 { "---\n" } else { "" })?;
            continue;
        }
        match describe::explain(&entry.case, &context) {
            Ok(text) => write!(std::io::stdout(), "{}{}", if index > 0 { "\n" } else { "" }, printable(&text))?,
            Err(report) => {
                crate::util::terminal::tell(report);
                status = Status::Trouble;
            }
        }
    }
    Ok(status)
}
