//! One case, from its spec to its outcome. Each stage on the way has a file of its own.

mod judge;
mod load;
mod record;
mod stored;

pub use load::without_core_type;
pub use stored::StoredCapture;

use crate::host::NotRun;
use crate::host::machine::Machine;
use crate::host::plan::{self, Plan};
use crate::host::recorder::Recording;
use perfspec_core::judge::{Outcome, Verdict};
use perfspec_core::needs::Missing;
use perfspec_core::spec::Spec;

/// The machine and the settings that all cases of a run share.
pub struct Context {
    pub machine: Machine,
    /// The runner profile's class.
    pub runner: Option<String>,
    /// Whether specs tagged `hazardous` may run.
    pub hazardous: bool,
}

/// One combination of a spec's matrix, on one core type.
pub struct Case {
    /// The name is `folder::file`, then `[key=value,...]` for a matrix, with `core:PMU` last on a hybrid CPU.
    pub name: String,
    pub spec: Spec,
    /// On a hybrid CPU, the core type that the case's hardware events count on.
    pub core_pmu: Option<String>,
}

impl Case {
    pub fn plan(&self, context: &Context) -> Result<Plan, NotRun> {
        if !context.hazardous {
            plan::harmless(&self.spec, &context.machine)?;
        }
        plan::plan(&self.spec, &context.machine, self.core_pmu.as_deref())
    }

    /// Returns the missing capability, if planning alone shows that the case would skip.
    pub fn foreseen_skip(&self, context: &Context) -> Option<Missing> {
        match self.spec.capture.is_none().then(|| self.plan(context))? {
            Err(NotRun::Skip(missing)) => Some(missing),
            _ => None,
        }
    }

    /// Records the case and judges the recording. There is no recording if the case never started.
    pub fn run(&self, context: &Context) -> (Outcome, Option<Recording>) {
        if let Some(file) = &self.spec.capture {
            return (self.judge_file(&StoredCapture::read(file), context), None);
        }
        match self.record(context) {
            Ok(recording) => (self.judge(&recording.capture, &recording.journal, context), Some(recording)),
            Err(not_run) => (self.outcome_of(not_run), None),
        }
    }

    /// Records the case, and checks only that its workload reached the end, since judging a long capture is slow.
    pub fn record_unjudged(&self, context: &Context) -> (Outcome, Option<Recording>) {
        if let Some(file) = &self.spec.capture {
            return (
                Outcome::error(format!("the spec checks the file {}, so it has nothing to record", file.display())),
                None,
            );
        }
        let outcome = |Recording { capture, journal, .. }: &Recording| match journal.stop {
            None => Outcome { notes: journal.notes.clone(), ..Outcome::new(Verdict::Pass, None) },
            Some(_) => self.judge(capture, journal, context),
        };
        match self.record(context) {
            Ok(mut recording) => {
                if recording.capture.symbols.is_none() {
                    // The user may add a symbol to the spec later, and judge this capture again. The call cannot fail,
                    // because the spec names no symbol yet.
                    _ = recording.keep_symbols(&self.spec);
                }
                (outcome(&recording), Some(recording))
            }
            Err(not_run) => (self.outcome_of(not_run), None),
        }
    }

    fn outcome_of(&self, not_run: NotRun) -> Outcome {
        match not_run {
            NotRun::Skip(missing) => Outcome::skip(missing),
            NotRun::Invalid(problem) => {
                Outcome { details: self.spec.source.explain(&problem), ..Outcome::error(problem.message) }
            }
            NotRun::Fault(message) => Outcome::error(message),
        }
    }
}
