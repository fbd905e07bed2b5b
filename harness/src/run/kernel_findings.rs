//! The pseudo-case `(kernel log)`, which holds what the kernel did wrong outside any one case.

use super::settle::{excuse, known_failures};
use crate::host::machine::kernel_log;
use crate::results::{CaseResult, KERNEL_LOG, RunHeader};
use crate::suite::{Profile, TranscriptId};
use perfspec_core::judge::{Failure, FailureKey, Outcome, Verdict};

#[derive(Default)]
pub struct KernelFindings {
    failures: Vec<Failure>,
    details: String,
    /// The headline of each warning.
    warnings: Vec<String>,
    /// How many of the failures come from earlier attempts. A resumed run may find those again.
    restored: usize,
}

impl KernelFindings {
    /// Starts from the result that an earlier attempt stored.
    pub fn restored(stored: &CaseResult) -> KernelFindings {
        // `excuse` wrote such a line, and will write it again if it still applies.
        let details = stored.details.split_inclusive('\n').filter(|line| !line.starts_with("  known: ")).collect();
        let failures = stored.failures.clone();
        KernelFindings { restored: failures.len(), failures, details, warnings: stored.notes.clone() }
    }

    /// Adds a warning that was seen after the case `after`, or before the first case.
    pub fn add_warning(&mut self, text: &str, after: Option<&str>) {
        let key = FailureKey::KernelWarning(kernel_log::function_in(text).map(str::to_owned));
        let when = after.map_or("before the first case".into(), |name| format!("by the end of {name}"));
        let details = format!("  warning {} was logged {when}\n", self.warnings.len() + 1);
        if self.add(Failure::new(key, format!("the kernel warned: {text}")), &details) {
            self.warnings.push(text.to_owned());
        }
    }

    /// Returns whether the failure is new.
    pub fn add(&mut self, failure: Failure, details: &str) -> bool {
        let is_new = self.failures[..self.restored].iter().all(|own| own.message != failure.message);
        if is_new {
            self.failures.push(failure);
            self.details += details;
        }
        is_new
    }

    pub fn result(&self, profile: Option<&Profile>, header: &RunHeader) -> Option<CaseResult> {
        let reason = Some(self.failures.first()?.message.clone());
        let (failures, details) = (self.failures.clone(), self.details.clone());
        let mut result =
            CaseResult::new(KERNEL_LOG, Outcome { failures, details, ..Outcome::new(Verdict::Fail, reason) });
        excuse(&known_failures(profile, header), &mut result, &TranscriptId::Absent);
        Some(CaseResult { notes: self.warnings.clone(), ..result })
    }
}
