//! What `perfspec run` prints: progress while it lasts, and a report in the chosen format.

use crate::results::formats::{json, junit, ktap, pretty};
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
}

impl Format {
    /// Returns what is printed once every run has ended. `Pretty` has shown its cases by then, through [`Live`].
    pub fn render(self, runs: &[Run]) -> Result<String> {
        match self {
            Format::Pretty => Ok(pretty::summary(runs)),
            Format::Json => json::render(runs),
            Format::Junit => junit::render(runs),
            Format::Ktap => Ok(ktap::render(runs)),
        }
    }
}

/// Shows a progress line on a terminal, and each case as it ends.
pub struct Live {
    /// Draws on standard error, and only if that is a terminal.
    progress: ProgressBar,
    format: Format,
    show_transcripts: bool,
}

impl Live {
    pub fn new(format: Format, show_transcripts: bool) -> Live {
        let style = ProgressStyle::with_template("[{pos}/{len}] {elapsed} {wide_msg}").expect("the template is valid");
        let progress = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
        Live { progress, format, show_transcripts }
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
        if self.format != Format::Pretty {
            return Ok(());
        }
        let text = pretty::case(result, self.show_transcripts);
        self.progress.suspend(|| anstream::stdout().write_all(text.as_bytes()))
    }
}
