//! One case, from its spec to its outcome.

use crate::host::lookup;
use crate::host::machine::Machine;
use crate::host::plan::{self, NoPlan, Plan};
use crate::host::recorder::{self, Abort};
use perfspec_core::journal::Journal;
use perfspec_core::judge::{Outcome, RecordedOn, Verdict, coverage, judge};
use perfspec_core::needs::Missing;
use perfspec_core::spec::{self, Spec};
use perfspec_records::capture::Capture;
use perfspec_records::{perfdata, stream};
use std::path::Path;

/// How often a case is recorded while evidence from outside perf shows that the machine disturbed it.
const MOST_RECORDINGS: usize = 40;

/// What a run gives every case.
pub struct Context {
    pub machine: Machine,
    /// The runner profile's class.
    pub runner: Option<String>,
    /// Whether specs tagged `hazardous` may run.
    pub hazardous: bool,
}

/// Has no `=`, so that no matrix can give the same label.
const CORE_LABEL: &str = "core:";

/// A case's name as it is on a CPU with one core type.
pub fn without_core_type(name: &str) -> String {
    let label = name.strip_suffix(']').and_then(|name| name.rsplit_once(CORE_LABEL));
    match label.filter(|(_, pmu)| !pmu.contains(['=', ',', '['])) {
        Some((rest, _)) if rest.ends_with(',') => format!("{}]", &rest[..rest.len() - 1]),
        Some((rest, _)) if rest.ends_with('[') => rest[..rest.len() - 1].to_owned(),
        _ => name.to_owned(),
    }
}

/// One combination of a spec's matrix, on one core type.
pub struct Case {
    /// `folder::file`, then `[key=value,...]` for a matrix, with `core:PMU` last on a hybrid CPU.
    pub name: String,
    pub spec: Spec,
    /// On a hybrid CPU, the core type that its hardware events count on.
    core_pmu: Option<String>,
}

impl Case {
    /// The cases of one spec file, or all of its errors, rendered.
    pub fn load(name: &str, path: &Path, bytes: &[u8], machine: &Machine) -> Result<Vec<Case>, String> {
        let mut cases = Vec::new();
        for spec in spec::load(path, bytes)? {
            let case = |spec: Spec, core_pmu: Option<String>| {
                let labels: Vec<String> = spec
                    .labels
                    .iter()
                    .cloned()
                    .chain(core_pmu.iter().map(|pmu| format!("{CORE_LABEL}{pmu}")))
                    .collect();
                let name = if labels.is_empty() { name.to_owned() } else { format!("{name}[{}]", labels.join(",")) };
                Case { name, spec, core_pmu }
            };
            let syntaxes = spec.events.iter().filter_map(|event| event.attr.syntax.as_ref());
            match syntaxes.map(|(syntax, _)| lookup::core_types(syntax, machine)).find(|types| !types.is_empty()) {
                Some(types) => cases.extend(types.into_iter().map(|pmu| case(spec.clone(), Some(pmu)))),
                None => cases.push(case(spec, None)),
            }
        }
        Ok(cases)
    }

    pub fn plan(&self, context: &Context) -> Result<Plan, NoPlan> {
        if self.spec.tags.iter().any(|tag| tag == "hazardous") && !context.hazardous {
            return Err(Missing::new(
                "hazardous",
                "it is known to hang some kernels",
                "pass --hazardous, best under `perfspec vm`",
            )
            .into());
        }
        plan::plan(&self.spec, &context.machine, self.core_pmu.as_deref())
    }

    /// A skip that can be told without running the case.
    pub fn foreseen_skip(&self, context: &Context) -> Option<Missing> {
        match self.spec.capture.is_none().then(|| self.plan(context))? {
            Err(NoPlan::Missing(missing)) => Some(missing),
            _ => None,
        }
    }

    /// Records and judges. The capture is absent if the case never started.
    pub fn run(&self, context: &Context) -> (Outcome, Option<Capture>) {
        if let Some(file) = &self.spec.capture {
            return (self.judge_file(file, context), None);
        }
        match self.record(context) {
            Ok(capture) => (self.judge(&capture, context), Some(capture)),
            Err(outcome) => (Outcome { covered: coverage::asserted(&self.spec, None), ..*outcome }, None),
        }
    }

    /// Records, and checks only that the workload reached its end. Judging a long capture costs far more.
    pub fn record_unjudged(&self, context: &Context) -> (Outcome, Option<Capture>) {
        if let Some(file) = &self.spec.capture {
            return (Outcome::error(format!("it judges {}, and has nothing to record", file.display())), None);
        }
        let outcome = |capture: &Capture| match Journal::from_json(&capture.journal) {
            Ok(Journal { stop: None, notes, .. }) => Outcome { notes, ..Outcome::new(Verdict::Pass, None) },
            _ => self.judge(capture, context),
        };
        match self.record(context) {
            Ok(capture) => (outcome(&capture), Some(capture)),
            Err(outcome) => (*outcome, None),
        }
    }

    fn record(&self, context: &Context) -> Result<Capture, Box<Outcome>> {
        let mut disturbances: Vec<Missing> = Vec::new();
        loop {
            let plan = self.plan(context).map_err(|no_plan| match no_plan {
                NoPlan::Missing(missing) => Outcome::skip(missing),
                NoPlan::Invalid(problem) => {
                    Outcome { details: self.spec.source.explain(&problem), ..Outcome::error(problem.message) }
                }
            })?;
            let note = disturbances
                .last()
                .map(|last| format!("recorded {} times, because {}", disturbances.len() + 1, last.why));
            return match recorder::record(&self.spec, &plan, &context.machine, note.into_iter().collect()) {
                Ok(capture) => Ok(capture),
                Err(Abort::Disturbed(missing)) if disturbances.len() + 1 < MOST_RECORDINGS => {
                    // Compaction and load come in bursts, so each wait is longer than the last.
                    std::thread::sleep(std::time::Duration::from_millis(2 * disturbances.len() as u64));
                    disturbances.push(missing);
                    continue;
                }
                Err(Abort::Disturbed(missing)) => Err(Outcome::skip(Missing {
                    why: format!("{}, in each of {MOST_RECORDINGS} runs", missing.why),
                    ..missing
                })
                .into()),
                Err(Abort::Missing(missing)) => Err(Outcome::skip(missing).into()),
                Err(Abort::Error(message)) => Err(Outcome::error(message).into()),
            };
        }
    }

    fn judge(&self, capture: &Capture, context: &Context) -> Outcome {
        let origin = RecordedOn {
            kernel: &capture.origin.kernel_release,
            arch: &capture.origin.arch,
            runner: context.runner.as_deref(),
        };
        match (Journal::from_json(&capture.journal), stream::replay(capture)) {
            (_, Err(error @ stream::Error::TooLarge { .. })) => {
                Outcome::error(format!("the capture is too large: {error}"))
            }
            (Ok(journal), replay) => judge(&self.spec, replay.map_err(|error| error.to_string()), journal, &origin),
            (Err(message), _) => Outcome::error(message),
        }
    }

    /// Judges a perf.data file in place of a live recording.
    pub fn judge_file(&self, path: &Path, context: &Context) -> Outcome {
        let refuse = |why: String| Outcome::error(format!("{}: {why}", path.display()));
        let wanted = &self.spec.names.events;
        match perfdata::read_capture(path) {
            Err(error) => refuse(error.to_string()),
            Ok(Some(capture)) if capture.events.iter().map(|event| &event.name).take(wanted.len()).eq(wanted) => self.judge(&capture, context),
            Ok(Some(_)) => refuse(format!("it was not recorded with this spec's events, {}", wanted.join(", "))),
            Ok(None) if self.spec.capture.is_none() => {
                refuse("another tool made it, so it has no ledger; judge it with a spec that has `capture` in place of events and steps".to_owned())
            }
            Ok(None) => match stream::replay_file(path) {
                Ok(replay) => judge(&self.spec, Ok(replay), Journal::new(), &RecordedOn { kernel: "", arch: "", runner: context.runner.as_deref() }),
                Err(error) => refuse(error.to_string()),
            },
        }
    }
}
