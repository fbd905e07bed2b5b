//! What is shown while a run lasts: a progress line on a terminal, and each case as it ends.

use super::{Format, pretty};
use crate::results::CaseResult;
use crate::terminal::one_line;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, Write};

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

    pub fn planned(&self, runs: u64) {
        self.progress.set_length(runs);
    }

    pub fn started(&self, name: &str) {
        self.progress.set_message(one_line(name).into_owned());
    }

    pub fn advance(&self) {
        self.progress.inc(1);
    }

    pub fn settled(&self, result: &CaseResult) -> io::Result<()> {
        if self.format != Format::Pretty {
            return Ok(());
        }
        let text = pretty::case(result, self.show_transcripts);
        self.progress.suspend(|| anstream::stdout().write_all(text.as_bytes()))
    }
}
