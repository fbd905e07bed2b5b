//! `perfspec check`.

use super::Status;
use super::specs::Specs;
use crate::machine::Machine;
use crate::suite::{self, Selection};
use crate::terminal::counted;
use std::io::Write;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  perfspec check specs/ring specs/mine.yaml")]
pub struct Args {
    #[command(flatten)]
    specs: Specs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let specs = args.specs.find()?;
    let cases = suite::load(&specs, &Selection::default(), &Machine::new(false))?;
    writeln!(std::io::stdout(), "ok: {} with {}", counted(specs.len(), "spec"), counted(cases.len(), "case"))?;
    Ok(Status::Success)
}
