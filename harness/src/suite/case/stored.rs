//! Judges a perf.data file in place of a live recording.

use super::{Case, Context};
use perfspec_core::journal::{self, Journal};
use perfspec_core::judge::{Outcome, judge};
use perfspec_records::capture::{Capture, Origin};
use perfspec_records::perfdata;
use perfspec_records::stream::Stored;
use perfspec_records::symbols::Reach;
use std::path::{Path, PathBuf};

/// A perf.data file to judge.
pub struct StoredCapture {
    path: PathBuf,
    /// The capture, if perfspec recorded the file. Another tool's file gives `None`, and is streamed when it is judged.
    own: Result<Option<Capture>, String>,
}

impl StoredCapture {
    pub fn read(path: &Path) -> StoredCapture {
        StoredCapture { path: path.to_owned(), own: perfdata::read_capture(path).map_err(|error| error.to_string()) }
    }

    /// Describes the machine that the capture came from, if perfspec recorded it.
    pub fn origin(&self) -> Option<&Origin> {
        Some(&self.own.as_ref().ok()?.as_ref()?.origin)
    }

    /// Returns the version of the `perf` tool that the recorded case used.
    pub fn perf_version(&self) -> Option<String> {
        journal::perf_version(self.own.as_ref().ok()?.as_ref()?)
    }
}

impl Case {
    pub fn judge_file(&self, stored: &StoredCapture, context: &Context) -> Outcome {
        let judged = match &stored.own {
            Ok(Some(capture)) => self.judge_own(capture, context),
            Ok(None) => self.judge_foreign(&stored.path, context),
            Err(message) => Err(message.clone()),
        };
        judged.unwrap_or_else(|why| Outcome::error(format!("{}: {why}", stored.path.display())))
    }

    fn judge_own(&self, capture: &Capture, context: &Context) -> Result<Outcome, String> {
        let Origin { arch, pages, .. } = &capture.origin;
        if self.spec.capture.is_none() && capture.origin.target() != Some(self.spec.target) {
            let recorded = format!("{arch} with pages of {}K", pages.page() >> 10);
            return Err(format!("the capture was recorded on {recorded}, and the spec is for {}", self.spec.target));
        }
        let (capture, journal) = journal::open(capture, &self.spec)?;
        Ok(self.judge(&capture, &journal, context))
    }

    fn judge_foreign(&self, path: &Path, context: &Context) -> Result<Outcome, String> {
        if self.spec.capture.is_none() {
            let remedy = "check it with a spec that has `capture` in place of events and steps";
            return Err(format!("another tool recorded this file, so it has no ledger; {remedy}"));
        }
        let replay = self.replay(Stored::File(path), Reach::Disk);
        judge(&self.spec, &replay, &Journal::new(), &context.recorded_on("", "")).map_err(|error| error.to_string())
    }
}
