//! `perfspec list`.

use super::Status;
use super::filter::FilterArgs;
use super::specs::Specs;
use crate::host::machine::Machine;
use crate::suite::snapshot::SnapshotFolders;
use crate::suite::{self, SuiteCase};
use perfspec_records::text::one_line;
use serde_json::json;
use std::io::{BufWriter, Write};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  perfspec list --builtin --filter ring:: --format long")]
pub struct Args {
    #[command(flatten)]
    specs: Specs,
    #[command(flatten)]
    filter: FilterArgs,
    #[arg(long, value_enum, default_value_t = Format::Names)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// One name on each line
    Names,
    /// Each name with its spec's `about` line
    Long,
    /// One object whose `cases` have `name`, `about`, `tags`, `spec` and `snapshots`
    Json,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let specs = args.specs.find()?;
    let entries = suite::load(&specs, &args.filter.to_filter(), &Machine::new(false))?;
    let mut out = BufWriter::new(std::io::stdout().lock());
    let (mut cases, folders) = (Vec::new(), SnapshotFolders::default());
    for SuiteCase { spec, case } in &entries {
        match args.format {
            Format::Names => writeln!(out, "{}", one_line(&case.name))?,
            Format::Long => writeln!(out, "{}\n    {}", one_line(&case.name), one_line(case.spec.about.trim()))?,
            Format::Json => {
                let variants = folders.variants(&specs[*spec], &case.name)?;
                let snapshots: Vec<_> = variants.files().iter().map(|file| file.path.to_string_lossy()).collect();
                let (name, about, tags, spec) = (&case.name, &case.spec.about, &case.spec.tags, &specs[*spec].path);
                cases.push(json!({ "name": name, "about": about, "tags": tags, "spec": spec, "snapshots": snapshots }));
            }
        }
    }
    if let Format::Json = args.format {
        writeln!(out, "{:#}", json!({ "cases": cases }))?;
    }
    out.flush()?;
    Ok(Status::Success)
}
