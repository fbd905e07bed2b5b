//! What a run prints while it lasts: a progress line on a terminal, and each case as it ends.

use super::format::Format;
use crate::results::formats::{ktap, pretty};
use crate::results::{CaseResult, Run, WHOLE_RUN};
use crate::run::Progress;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use nix::sys::stat::fstat;
use perfspec_core::judge::Outcome;
use perfspec_records::text::one_line;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::sync::{Arc, Mutex, PoisonError};

/// The output of one command, which may run its cases at several sites.
#[derive(Clone)]
pub struct Console {
    format: Format,
    shows_transcripts: bool,
    only_failures: bool,
    ktap: Arc<Mutex<ktap::Stream>>,
}

impl Console {
    pub fn new(format: Format) -> Console {
        Console { format, shows_transcripts: false, only_failures: false, ktap: Arc::default() }
    }

    pub fn showing_transcripts(self, shows_transcripts: bool) -> Console {
        Console { shows_transcripts, ..self }
    }

    pub fn only_failures(self) -> Console {
        Console { only_failures: true, ..self }
    }

    /// Returns the display for the run at the site with this label.
    pub fn live(&self, label: &str) -> Box<dyn Progress> {
        let style = ProgressStyle::with_template("[{pos}/{len}] {elapsed} {wide_msg}").expect("the template is valid");
        let progress = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
        Box::new(Live { console: self.clone(), label: label.to_owned(), progress })
    }

    pub fn end_of_run(&self, run: &Run) -> io::Result<()> {
        self.stream(|ktap| ktap.rest_of(run))
    }

    /// Says in the report that a run could not go on. The caller reports the error itself, so a failed write is ignored.
    pub fn abort(&self, error: &anyhow::Error) {
        let _ = self.stream(|ktap| ktap.bail_out(&format!("{error:#}")));
    }

    /// Says in the report that the run at one of several sites could not go on.
    pub fn lose_site(&self, label: &str, error: &anyhow::Error) -> io::Result<()> {
        let result = CaseResult::new(WHOLE_RUN, Outcome::error(format!("{error:#}")));
        self.stream(|ktap| ktap.begin(None) + &ktap.result(label, &result))
    }

    /// Returns the end of the report, if the rest was printed as it happened.
    pub fn end_of_stream(&self) -> Option<String> {
        (self.format == Format::Ktap).then(|| self.ktap.lock().unwrap_or_else(PoisonError::into_inner).end())
    }

    /// Prints some KTAP, if that is the format. A serial port buffers its output, and would lose the last lines in a
    /// crash, so this waits until they have been sent.
    fn stream(&self, lines: impl FnOnce(&mut ktap::Stream) -> String) -> io::Result<()> {
        if self.format == Format::Ktap {
            let mut out = io::stdout();
            out.write_all(lines(&mut self.ktap.lock().unwrap_or_else(PoisonError::into_inner)).as_bytes())?;
            out.flush()?;
            // This fails if the output is not a terminal.
            let _ = nix::sys::termios::tcdrain(&out);
        }
        Ok(())
    }
}

struct Live {
    console: Console,
    label: String,
    /// The bar is drawn on standard error, and only if that is a terminal.
    progress: ProgressBar,
}

impl Live {
    fn stream(&self, lines: impl FnOnce(&mut ktap::Stream) -> String) -> io::Result<()> {
        if self.console.format == Format::Ktap { self.progress.suspend(|| self.console.stream(lines)) } else { Ok(()) }
    }
}

impl Progress for Live {
    fn planned(&self, cases: usize, runs: u64) -> io::Result<()> {
        self.progress.set_length(runs);
        // The kernel's log is one more test. With several sites, only the last one's plan would give the total.
        self.stream(|ktap| ktap.begin(self.label.is_empty().then_some(cases + 1)))
    }

    fn started(&self, name: &str) -> io::Result<()> {
        self.progress.set_message(one_line(name).into_owned());
        self.stream(|_| ktap::starting(&self.label, name))
    }

    fn warned(&self, text: &str) -> io::Result<()> {
        self.stream(|_| ktap::warning(text))
    }

    fn advance(&self) {
        self.progress.inc(1);
    }

    fn settled(&self, result: &CaseResult) -> io::Result<()> {
        let Console { format, shows_transcripts, only_failures, .. } = self.console;
        if format == Format::Pretty && (result.is_bad() || !only_failures) {
            let text = pretty::case(result, shows_transcripts);
            self.progress.suspend(|| anstream::stdout().write_all(text.as_bytes()))?;
        } else if result.is_bad() && !is_same_file(io::stdout(), io::stderr()) {
            // The report goes to a file or a program, and the job's log must still say what failed.
            let _ = self.progress.suspend(|| anstream::stderr().write_all(pretty::case(result, false).as_bytes()));
        }
        self.stream(|ktap| ktap.result(&self.label, result))
    }
}

fn is_same_file(one: impl AsFd, other: impl AsFd) -> bool {
    fstat(one)
        .ok()
        .zip(fstat(other).ok())
        .is_some_and(|(one, other)| (one.st_dev, one.st_ino) == (other.st_dev, other.st_ino))
}
