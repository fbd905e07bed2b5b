//! What `perfspec run` prints: progress while it lasts, and a report in the chosen format.

use crate::results::formats::{json, junit, kcidb, ktap, pretty};
use crate::results::{CaseResult, Run};
use crate::run::Progress;
use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use perfspec_records::text::one_line;
use std::io::{self, Write};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Pretty,
    Json,
    Junit,
    Ktap,
    /// A submission to KernelCI's database
    Kcidb,
}

#[derive(clap::Args)]
pub struct ReportArgs {
    #[arg(long, value_enum, default_value_t = Format::Pretty)]
    pub format: Format,
    /// With --format kcidb: the name of your CI system in KernelCI
    #[arg(long, value_name = "NAME", env = "PERFSPEC_KCIDB_ORIGIN", default_value = "perfspec", value_parser = origin)]
    kcidb_origin: String,
    /// With --format kcidb: the id of a build that was already submitted [default: describe the running kernel]
    #[arg(long, value_name = "ORIGIN:ID", value_parser = build)]
    kcidb_build: Option<String>,
}

fn origin(name: &str) -> Result<String, &'static str> {
    kcidb::is_origin(name).then(|| name.to_owned()).ok_or("expected lower-case letters, digits and `_`")
}

fn build(id: &str) -> Result<String, &'static str> {
    origin(id.split_once(':').ok_or("expected ORIGIN:ID")?.0).map(|_| id.to_owned())
}

impl ReportArgs {
    /// Returns what is printed once every run has ended. `Pretty` has shown its cases by then, through [`Live`].
    pub fn render(&self, runs: &[Run]) -> Result<String> {
        let submitter = kcidb::Submitter { origin: &self.kcidb_origin, build: self.kcidb_build.as_deref() };
        match self.format {
            Format::Pretty => Ok(pretty::summary(runs)),
            Format::Json => json::render(runs),
            Format::Junit => junit::render(runs),
            Format::Ktap => Ok(ktap::render(runs)),
            Format::Kcidb => Ok(kcidb::render(runs, &submitter)),
        }
    }
}

/// Shows a progress line on a terminal, and each case as it ends.
pub struct Live {
    /// The bar is drawn on standard error, and only if that is a terminal.
    progress: ProgressBar,
    format: Format,
    show_transcripts: bool,
    only_failures: bool,
}

impl Live {
    pub fn new(format: Format, show_transcripts: bool) -> Live {
        let style = ProgressStyle::with_template("[{pos}/{len}] {elapsed} {wide_msg}").expect("the template is valid");
        let progress = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
        Live { progress, format, show_transcripts, only_failures: false }
    }

    pub fn only_failures(self) -> Live {
        Live { only_failures: true, ..self }
    }
}

impl Progress for Live {
    fn planned(&self, runs: u64) {
        self.progress.set_length(runs);
    }

    fn started(&self, name: &str) {
        self.progress.set_message(one_line(name).into_owned());
    }

    fn advance(&self) {
        self.progress.inc(1);
    }

    fn settled(&self, result: &CaseResult) -> io::Result<()> {
        if self.format != Format::Pretty || (self.only_failures && !result.is_bad()) {
            return Ok(());
        }
        let text = pretty::case(result, self.show_transcripts);
        self.progress.suspend(|| anstream::stdout().write_all(text.as_bytes()))
    }
}
