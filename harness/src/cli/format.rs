//! The formats of a report, which `run` and `report` share.

use crate::results::Run;
use crate::results::formats::{json, junit, kcidb, ktap, pretty, tmt};
use anyhow::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Pretty,
    Json,
    Junit,
    Ktap,
    /// A submission to KernelCI's database
    Kcidb,
    /// The results.json of a tmt test
    Tmt,
}

#[derive(clap::Args)]
pub struct FormatArgs {
    /// The format of the report
    #[arg(long, value_enum, default_value_t = Format::Pretty)]
    pub format: Format,
    /// With --format kcidb: the name of your CI system in KernelCI
    #[arg(long, value_name = "NAME", env = "PERFSPEC_KCIDB_ORIGIN", default_value = "perfspec", value_parser = origin)]
    kcidb_origin: String,
    /// With --format kcidb: the id of a build that was already submitted [default: describe the kernel that ran the cases]
    #[arg(long, value_name = "ORIGIN:ID", value_parser = build)]
    kcidb_build: Option<String>,
}

fn origin(name: &str) -> Result<String, &'static str> {
    kcidb::is_origin(name).then(|| name.to_owned()).ok_or("expected lower-case letters, digits and `_`")
}

fn build(id: &str) -> Result<String, &'static str> {
    origin(id.split_once(':').ok_or("expected ORIGIN:ID")?.0).map(|_| id.to_owned())
}

impl FormatArgs {
    /// Returns the report. For `Pretty` that is only the summary, because its cases are printed one by one.
    pub fn render(&self, runs: &[Run]) -> Result<String> {
        let submitter = kcidb::Submitter { origin: &self.kcidb_origin, build: self.kcidb_build.as_deref() };
        match self.format {
            Format::Pretty => Ok(pretty::summary(runs)),
            Format::Json => json::render(runs),
            Format::Junit => junit::render(runs),
            Format::Ktap => Ok(ktap::render(runs)),
            Format::Kcidb => Ok(kcidb::render(runs, &submitter)),
            Format::Tmt => Ok(tmt::render(runs)),
        }
    }
}
