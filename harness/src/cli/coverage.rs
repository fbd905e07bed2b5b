//! `perfspec coverage`.

use super::Status;
use super::filter::FilterArgs;
use super::site::Site;
use super::specs::Specs;
use crate::run::{EachRun, Fetch, Finished, Job};
use perfspec_core::judge::coverage::{Coverage, Covered};
use perfspec_records::text::one_line;
use std::collections::BTreeMap;
use std::io::{BufWriter, Write};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  perfspec coverage --builtin
  perfspec vm --kernel bzImage -- coverage --builtin --format json")]
pub struct Args {
    #[command(flatten)]
    specs: Specs,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    permissions: super::permissions::Permissions,
    #[arg(long, value_enum, default_value_t = Format::Pretty)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Each item with its first cases, then the items that nothing covers
    Pretty,
    /// One object with `items`, `assertions` and `cannot_fail`. Each item has `name`, `needs_hardware`, `cases` and, if
    /// no case covers it, `reason`
    Json,
}

pub fn run(args: Args, site: &Site) -> anyhow::Result<Status> {
    crate::util::interrupt::watch()?;
    let job = Job { selection: args.filter.to_filter(), coverage: true, ..args.permissions.job(args.specs.find()?)? };
    let mut outcomes = BTreeMap::new();
    let keep = |Finished { name, outcome, .. }, _: Option<Fetch<'_>>| {
        outcomes.insert(name, outcome);
        Ok(())
    };
    site.run(&job, &mut EachRun(keep))?;
    let coverage = Coverage::of(&outcomes);
    let mut out = BufWriter::new(std::io::stdout().lock());
    match args.format {
        Format::Json => writeln!(out, "{}", serde_json::to_string_pretty(&coverage)?)?,
        Format::Pretty => pretty(&coverage, &mut out)?,
    }
    out.flush()?;
    Ok(Status::Success)
}

fn pretty(coverage: &Coverage, out: &mut impl Write) -> std::io::Result<()> {
    const CASES_SHOWN: usize = 2;
    let width = coverage.items.iter().map(|item| item.name.len()).max().unwrap_or(0);
    for Covered { name, cases, .. } in coverage.items.iter().filter(|item| item.reason.is_none()) {
        let (shown, more) = cases.split_at(cases.len().min(CASES_SHOWN));
        let more = if more.is_empty() { String::new() } else { format!(", and {} more", more.len()) };
        writeln!(out, "{name:width$}  {}{more}", one_line(&shown.join(", ")))?;
    }
    for (needs_hardware, kind) in [(true, "a hardware PMU"), (false, "no hardware")] {
        let (covered, all) = coverage.tally(needs_hardware);
        writeln!(out, "\n{covered} of the {all} items that need {kind} are covered ({}%)", 100 * covered / all)?;
        for Covered { name, reason, .. } in coverage.items.iter().filter(|item| item.needs_hardware == needs_hardware) {
            reason.iter().try_for_each(|reason| writeln!(out, "  {name:width$}  {}", one_line(reason)))?;
        }
    }
    let (all, empty) = (coverage.assertions, coverage.cannot_fail.len());
    writeln!(out, "\n{} of the {all} assertions that held fail when their evidence is mutated", all - empty)?;
    coverage.cannot_fail.iter().try_for_each(|place| writeln!(out, "  cannot fail: {}", one_line(place)))
}
