//! One case, from its spec to its outcome.

use crate::host::NotRun;
use crate::host::lookup::{self, pattern};
use crate::host::machine::Machine;
use crate::host::plan::{self, Plan};
use crate::host::recorder::{self, Attempt, Recording};
use perfspec_core::journal::Journal;
use perfspec_core::judge::{Mutated, Outcome, RecordedOn, Verdict, coverage, judge, mutate};
use perfspec_core::needs::Missing;
use perfspec_core::spec::{self, ReadFile, Spec};
use perfspec_records::capture::{Capture, Origin, SpooledBytes};
use perfspec_records::perfdata;
use perfspec_records::stream::{Stored, StoredReplay};
use perfspec_records::symbols::{Reach, Symbolizer};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

/// How often a case is recorded while evidence from outside perf shows that the machine disturbed it.
const MOST_RECORDINGS: u64 = 40;

/// Finding the symbols of a larger capture would cost more than recording it.
const MOST_WITH_UNASKED_SYMBOLS: usize = 16 << 20;

/// What a run gives every case.
pub struct Context {
    pub machine: Machine,
    /// The runner profile's class.
    pub runner: Option<String>,
    /// Whether specs tagged `hazardous` may run.
    pub hazardous: bool,
}

impl Context {
    fn recorded_on<'a>(&'a self, kernel: &'a str, arch: &'a str) -> RecordedOn<'a> {
        RecordedOn { kernel, upstream: self.machine.upstream_kernel.as_deref(), arch, runner: self.runner.as_deref() }
    }
}

/// The label of a core type has no `=`, so that no matrix can give the same label.
const CORE_LABEL: &str = "core:";

/// Gives a case's name as it is on a CPU with one core type.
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
    /// The name is `folder::file`, then `[key=value,...]` for a matrix, with `core:PMU` last on a hybrid CPU.
    pub name: String,
    pub spec: Spec,
    /// On a hybrid CPU, the core type that its hardware events count on.
    pub core_pmu: Option<String>,
}

impl Case {
    /// Gives the cases of one spec file, or all of its errors, rendered.
    pub fn load(
        name: &str,
        path: &Path,
        bytes: &[u8],
        read: ReadFile<'_>,
        machine: &Machine,
    ) -> Result<Vec<Case>, String> {
        let mut cases = Vec::new();
        let specs = spec::load(path, bytes, read).map_err(|error| error.to_string())?;
        for spec in specs.into_iter().flat_map(|spec| for_each_in_sysfs(spec, machine)) {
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

    pub fn plan(&self, context: &Context) -> Result<Plan, NotRun> {
        if !context.hazardous {
            plan::harmless(&self.spec, &context.machine)?;
        }
        plan::plan(&self.spec, &context.machine, self.core_pmu.as_deref())
    }

    /// Gives a skip that can be told without running the case.
    pub fn foreseen_skip(&self, context: &Context) -> Option<Missing> {
        match self.spec.capture.is_none().then(|| self.plan(context))? {
            Err(NotRun::Skip(missing)) => Some(missing),
            _ => None,
        }
    }

    /// Records and judges. There is no recording if the case never started.
    pub fn run(&self, context: &Context) -> (Outcome, Option<Recording>) {
        if let Some(file) = &self.spec.capture {
            return (self.judge_file(&StoredCapture::read(file), context), None);
        }
        match self.record(context) {
            Ok(recording) => (self.judge(&recording.capture, &recording.journal, context), Some(recording)),
            Err(not_run) => {
                (Outcome { covered: coverage::asserted(&self.spec, None), ..self.outcome_of(not_run) }, None)
            }
        }
    }

    /// Records, and checks only that the workload reached its end. Judging a long capture costs far more.
    pub fn record_unjudged(&self, context: &Context) -> (Outcome, Option<Recording>) {
        if let Some(file) = &self.spec.capture {
            return (Outcome::error(format!("it judges {}, and has nothing to record", file.display())), None);
        }
        let outcome = |Recording { capture, journal, .. }: &Recording| match journal.stop {
            None => Outcome { notes: journal.notes.clone(), ..Outcome::new(Verdict::Pass, None) },
            Some(_) => self.judge(capture, journal, context),
        };
        match self.record(context) {
            Ok(mut recording) => {
                // Expectations may come to name symbols later. With no names yet, none can be hidden.
                let size: usize = recording.capture.spooled_bytes().map(SpooledBytes::len).sum();
                if self.spec.symbols.is_none() && size <= MOST_WITH_UNASKED_SYMBOLS {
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

    fn record(&self, context: &Context) -> Result<Recording, NotRun> {
        let (mut notes, mut recordings) = (Vec::new(), 0);
        loop {
            recordings += 1;
            let missing = match recorder::record(&self.spec, self.plan(context)?, &context.machine, notes)? {
                Attempt::Recorded(mut recording) => {
                    for (index, event) in recording.capture.events.iter_mut().enumerate() {
                        event.period_changes = self.spec.changes_period(index);
                    }
                    return Ok(*recording);
                }
                Attempt::Disturbed(missing) => missing,
            };
            if recordings == MOST_RECORDINGS {
                let why = format!("{}, in each of {MOST_RECORDINGS} runs", missing.why);
                return Err(NotRun::Skip(Missing { why, ..missing }));
            }
            notes = vec![format!("recorded {} times, because {}", recordings + 1, missing.why)];
            // Compaction and load come in bursts, so each wait is longer than the last.
            std::thread::sleep(Duration::from_millis(2 * (recordings - 1)));
        }
    }

    pub fn judge(&self, capture: &Capture, journal: &Journal, context: &Context) -> Outcome {
        let Origin { kernel_release, arch, .. } = &capture.origin;
        let recorded_on = context.recorded_on(kernel_release, arch);
        if self.spec.symbols.is_some() && capture.symbols.is_none() {
            return Outcome::error("the spec uses symbols, and this capture keeps none; record it again");
        }
        let outcome = judge(&self.spec, &self.replay(Stored::Capture(capture), Reach::Kept), journal, &recorded_on);
        outcome.unwrap_or_else(|error| Outcome::error(format!("the capture cannot be read: {error}")))
    }

    fn replay<'a>(&self, stored: Stored<'a>, reach: Reach) -> StoredReplay<'a> {
        StoredReplay { stored, symbolizer: self.spec.symbols.as_ref().map(|_| Rc::new(Symbolizer::new(reach))) }
    }

    /// Finds out which assertions could have failed, in a run that passed.
    pub fn mutate(&self, recording: &Recording) -> Option<Mutated> {
        mutate(&self.spec, &self.replay(Stored::Capture(&recording.capture), Reach::Kept), &recording.journal)
    }

    /// Judges a perf.data file in place of a live recording.
    pub fn judge_file(&self, stored: &StoredCapture, context: &Context) -> Outcome {
        let judged = match &stored.own {
            Ok(Some(capture)) => self.judge_own(capture, context),
            Ok(None) => self.judge_foreign(&stored.path, context),
            Err(message) => Err(message.clone()),
        };
        judged.unwrap_or_else(|why| Outcome::error(format!("{}: {why}", stored.path.display())))
    }

    fn judge_own(&self, capture: &Capture, context: &Context) -> Result<Outcome, String> {
        let journal = match Journal::from_json(&capture.journal) {
            Ok(journal) => journal,
            Err(message) => return Ok(Outcome::error(message)),
        };
        match spec::difference(&self.spec, &capture.events, journal.identity.as_ref()) {
            Some(difference) => Err(format!("{difference}; record this case again, or judge it with its own spec")),
            None => Ok(self.judge(capture, &journal, context)),
        }
    }

    fn judge_foreign(&self, path: &Path, context: &Context) -> Result<Outcome, String> {
        if self.spec.capture.is_none() {
            let remedy = "judge it with a spec that has `capture` in place of events and steps";
            return Err(format!("another tool made it, so it has no ledger; {remedy}"));
        }
        let replay = self.replay(Stored::File(path), Reach::Disk);
        judge(&self.spec, &replay, &Journal::new(), &context.recorded_on("", "")).map_err(|error| error.to_string())
    }
}

/// Gives a spec for each PMU or alias that its first pattern matches. With no match it stays as it is, and skips.
fn for_each_in_sysfs(spec: Spec, machine: &Machine) -> Vec<Spec> {
    let mut syntaxes = spec.events.iter().filter_map(|event| event.attr.syntax.as_ref());
    let first = syntaxes.find(|(syntax, _)| pattern::pattern_of(syntax).is_some());
    let matches = first.map(|(syntax, _)| pattern::matches(syntax, machine)).unwrap_or_default();
    let filled = |found: &pattern::Match| {
        let mut spec = spec.clone();
        spec.events
            .iter_mut()
            .filter_map(|event| event.attr.syntax.as_mut())
            .for_each(|(syntax, _)| found.fill(syntax));
        spec.labels.push(found.label());
        spec
    };
    if matches.is_empty() { vec![spec] } else { matches.iter().map(filled).collect() }
}

/// A perf.data file to judge.
pub struct StoredCapture {
    path: PathBuf,
    /// Its contents if perfspec recorded it, or why it cannot be read. Another tool's file is streamed later.
    own: Result<Option<Capture>, String>,
}

impl StoredCapture {
    pub fn read(path: &Path) -> StoredCapture {
        StoredCapture { path: path.to_owned(), own: perfdata::read_capture(path).map_err(|error| error.to_string()) }
    }

    /// Describes the machine that it came from, if perfspec recorded it.
    pub fn origin(&self) -> Option<&Origin> {
        Some(&self.own.as_ref().ok()?.as_ref()?.origin)
    }
}
