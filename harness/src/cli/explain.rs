//! `perfspec explain`.

use super::Status;
use super::specs::Specs;
use crate::case::Context;
use crate::machine::Machine;
use crate::suite::{self, Selection};
use crate::terminal::printable;
use std::io::Write;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  perfspec explain specs/faults.yaml
  perfspec explain --builtin --filter pebs_loads")]
pub struct Args {
    #[command(flatten)]
    specs: Specs,
    #[command(flatten)]
    selection: Selection,
    /// Answer for a run that may change the host
    #[arg(long)]
    allow_host_changes: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let context = Context { machine: Machine::new(args.allow_host_changes), runner: None, hazardous: true };
    let entries = suite::load(&args.specs.find()?, &args.selection, &context.machine)?;
    let mut status = Status::Success;
    for (index, entry) in entries.iter().enumerate() {
        match crate::explain::explain(&entry.case, &context) {
            Ok(text) => write!(std::io::stdout(), "{}{}", if index > 0 { "\n" } else { "" }, printable(&text))?,
            Err(report) => {
                crate::terminal::tell(report);
                status = Status::Trouble;
            }
        }
    }
    Ok(status)
}
