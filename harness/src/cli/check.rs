//! `perfspec check`.

use super::Status;
use super::specs::Specs;
use crate::host::machine::Machine;
use crate::suite::{self, CaseFilter};
use perfspec_arch::Target;
use perfspec_records::text::counted;
use std::io::Write;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  perfspec check specs/ring specs/mine.yaml")]
pub struct Args {
    #[command(flatten)]
    specs: Specs,
    /// Check the specs for this architecture and page size, such as aarch64-64K [default: this machine's]
    #[arg(long, value_name = "TARGET")]
    target: Option<Target>,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let specs = args.specs.find()?;
    let machine = Machine::loading_for(args.target.unwrap_or_else(Target::native));
    let cases = suite::load_all(&specs, &CaseFilter::default(), &machine)?;
    anyhow::ensure!(!cases.is_empty(), "no specs found");
    suite::warn_of_strays(&specs, None, &machine);
    // A file of shared values or defaults has no case, and is no spec.
    let with_cases = cases.chunk_by(|one, other| one.spec == other.spec).count();
    writeln!(std::io::stdout(), "ok: {} with {}", counted(with_cases, "spec"), counted(cases.len(), "case"))?;
    Ok(Status::Success)
}
