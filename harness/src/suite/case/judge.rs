//! Passes a capture to the judge, with the symbols and the description of the machine that the judge needs.

use super::{Case, Context};
use crate::host::recorder::Recording;
use perfspec_core::journal::Journal;
use perfspec_core::judge::{Mutated, Outcome, RecordedOn, judge, mutate, outline};
use perfspec_core::spec::expect::SnapshotKind;
use perfspec_records::capture::{Capture, Origin};
use perfspec_records::stream::{Stored, StoredReplay};
use perfspec_records::symbols::{Reach, Symbolizer};
use std::rc::Rc;

impl Context {
    pub(super) fn recorded_on<'a>(&'a self, kernel: &'a str, arch: &'a str) -> RecordedOn<'a> {
        RecordedOn {
            kernel,
            upstream: self.machine.upstream_kernel.as_deref(),
            arch,
            runner: self.runner.as_deref(),
            perf: None,
        }
    }
}

impl Case {
    pub fn judge(&self, capture: &Capture, journal: &Journal, context: &Context) -> Outcome {
        let Origin { kernel_release, arch, .. } = &capture.origin;
        let perf = journal.tool.as_ref().and_then(|run| run.version.as_deref());
        let recorded_on = RecordedOn { perf, ..context.recorded_on(kernel_release, arch) };
        if self.spec.selects_tool_calls()
            && journal.stop.is_none()
            && journal.tool.as_ref().is_none_or(|run| run.calls.is_none())
        {
            return Outcome::error(
                "the spec selects the recorder's calls, and this capture keeps none; record it again",
            );
        }
        if self.spec.symbols.is_some() && capture.symbols.is_none() {
            return Outcome::error("the spec uses symbols, and this capture keeps none; record it again");
        }
        if self.spec.functions.is_some() && capture.symbols.as_ref().is_some_and(|kept| kept.functions.is_none()) {
            return Outcome::error("the spec uses source lines, and this capture keeps none; record it again");
        }
        let outcome = judge(&self.spec, &self.replay(Stored::Capture(capture), Reach::Kept), journal, &recorded_on);
        outcome.unwrap_or_else(|error| Outcome::error(format!("the capture cannot be read: {error}")))
    }

    pub(super) fn replay<'a>(&self, stored: Stored<'a>, reach: Reach) -> StoredReplay<'a> {
        let symbolizer =
            self.spec.symbols.as_ref().map(|_| Rc::new(Symbolizer::new(reach, self.spec.functions.is_some())));
        StoredReplay { stored, symbolizer }
    }

    /// Returns the outline of a run that reached its end, if the spec has no snapshot.
    pub fn outline(&self, Recording { capture, journal, .. }: &Recording) -> Option<String> {
        let is_wanted = self.spec.snapshot.kind == SnapshotKind::None && journal.stop.is_none();
        is_wanted.then(|| outline(&self.spec, &self.replay(Stored::Capture(capture), Reach::Kept), journal))?
    }

    /// Mutates the records of a run that passed, to find out which assertions are able to fail.
    pub fn mutate(&self, recording: &Recording) -> Option<Mutated> {
        mutate(&self.spec, &self.replay(Stored::Capture(&recording.capture), Reach::Kept), &recording.journal)
    }
}
