//! `perfspec check`.

use super::Status;
use super::specs::Specs;
use crate::host::machine::Machine;
use crate::results::diff::some_of;
use crate::suite::{self, CaseFilter};
use crate::util::terminal;
use perfspec_arch::Target;
use perfspec_core::needs::Capability;
use perfspec_records::text::counted;
use std::collections::BTreeMap;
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
    if let Some(target) = args.target {
        let mut unfit = BTreeMap::<&Capability, Vec<&str>>::new();
        for case in cases.iter().map(|entry| &entry.case) {
            let lack = case.spec.requires.iter().chain(&case.spec.implied).filter(|needed| !needed.fits(target)).min();
            lack.into_iter().for_each(|lack| unfit.entry(lack).or_default().push(&case.name));
        }
        for (lack, names) in unfit {
            let (count, names) = (counted(names.len(), "case"), some_of(&names));
            terminal::tell(format_args!("note: {count} would skip on {target} for lack of `{lack}`: {names}"));
        }
    }
    // A file of shared values or defaults has no case, and is no spec.
    let with_cases = cases.chunk_by(|one, other| one.spec == other.spec).count();
    writeln!(std::io::stdout(), "ok: {} with {}", counted(with_cases, "spec"), counted(cases.len(), "case"))?;
    Ok(Status::Success)
}
