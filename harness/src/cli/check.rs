//! `perfspec check`.

use super::Status;
use super::specs::Specs;
use crate::host::machine::Machine;
use crate::suite::{self, CaseFilter};
use perfspec_records::text::counted;
use std::io::Write;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  perfspec check specs/ring specs/mine.yaml")]
pub struct Args {
    #[command(flatten)]
    specs: Specs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let specs = args.specs.find()?;
    let machine = Machine::new(false);
    let cases = suite::load_all(&specs, &CaseFilter::default(), &machine)?;
    anyhow::ensure!(!cases.is_empty(), "no specs found");
    suite::warn_of_strays(&specs, None, &machine);
    // A file of shared values or defaults has no case, and is no spec.
    let with_cases = cases.chunk_by(|one, other| one.spec == other.spec).count();
    writeln!(std::io::stdout(), "ok: {} with {}", counted(with_cases, "spec"), counted(cases.len(), "case"))?;
    Ok(Status::Success)
}
