//! Judges a capture against a spec. The judge never looks at the machine, so a live run and a stored file get the same
//! verdict.
//!
//! Each of these layers uses only the ones before it: `failure`; `evidence`; `findings` and `transcript`; the checks
//! (`assertions`, `laws`, `loss`); `expectations` and `invariants`, which run the checks; and this file.

mod assertions;
pub mod coverage;
mod evidence;
mod expectations;
mod failure;
mod findings;
mod ibs;
mod invariants;
mod key;
mod known_bug;
mod laws;
mod likeness;
mod loss;
mod measures;
mod misspelt;
mod mutate;
mod outcome;
mod render;
mod stored;
mod symbols;
#[cfg(test)]
mod tests;
mod tool;
mod transcript;
mod wide;

pub use failure::{Compared, Failure};
pub use key::{ExpectationKey, FailureKey};
pub use measures::Measurement;
pub use mutate::Mutated;
pub use outcome::{Known, Outcome, Verdict};
pub use transcript::{RowRun, WrittenRow, in_bytes_and_names, print_transcript, read_transcript, unfold};

use crate::journal::{Journal, Stop};
use crate::needs::{Cover, MachineTraits};
use crate::spec::expect::Subject;
use crate::spec::names::StepSite;
use crate::spec::syntax::scalar::{errno_name, errno_names};
use crate::spec::{KnownBug, Spec, results};
use evidence::Evidence;
use expectations::Checked;
use findings::Finding;
use perfspec_records::capture::Event;
use perfspec_records::stream::{self, Replay};
use perfspec_records::symbols::Symbolizer;
use perfspec_records::text::{counted, indented};

/// What a `known_bug` and a report need to know about the machine that made a capture.
pub struct RecordedOn<'a> {
    pub kernel: &'a str,
    /// The upstream release whose perf core the kernel has, if a profile names one.
    pub upstream: Option<&'a str>,
    pub arch: &'a str,
    pub runner: Option<&'a str>,
    /// The version of `perf`, if the case used it.
    pub perf: Option<&'a str>,
}

impl RecordedOn<'_> {
    fn is_listed_for(&self, bug: &KnownBug) -> Cover {
        let RecordedOn { kernel, upstream, arch, runner, perf } = *self;
        bug.facts.on.covers(MachineTraits { release: upstream.unwrap_or(kernel), arch, runner, perf })
    }
}

/// Judges one recording. Returns an error if the records cannot be read. If the kernel under test wrote records that
/// cannot be decoded, the outcome is a failure instead.
pub fn judge(
    spec: &Spec,
    replay: &dyn Replay,
    journal: &Journal,
    origin: &RecordedOn<'_>,
) -> Result<Outcome, stream::Error> {
    let bug = spec.known_bug.as_ref().filter(|bug| origin.is_listed_for(bug).perhaps);
    let mut outcome = match &journal.stop {
        Some(stop) => stopped(spec, stop.clone(), bug),
        None => match replay.events().and_then(|events| ended(spec, replay, events, journal, bug, origin)) {
            Err(error) if spec.tool.is_some() && !matches!(error, stream::Error::Scratch(_)) => Outcome::failed(
                Failure::new(FailureKey::invariant("decodes"), format!("what was recorded cannot be read: {error}")),
            ),
            outcome => outcome?,
        },
    };
    outcome.needs_arch = spec.requires.iter().any(|needed| needed.arch().is_some());
    outcome.runs_program = spec.tool.is_some() || !spec.names.commands.is_empty();
    outcome.notes.splice(0..0, journal.notes.clone());
    if outcome.verdict == Verdict::Fail {
        outcome.details += &quoted_output(&journal.output);
        if let Some(run) = &journal.tool {
            outcome.details += &tool::commands(spec, run, journal.stop.as_ref(), &outcome.failures);
        }
    }
    Ok(outcome)
}

fn ended(
    spec: &Spec,
    replay: &dyn Replay,
    events: Vec<Event>,
    journal: &Journal,
    bug: Option<&KnownBug>,
    origin: &RecordedOn<'_>,
) -> Result<Outcome, stream::Error> {
    let undecodable = |damage: String| Ok(Outcome::failed(Failure::new(FailureKey::invariant("decodes"), damage)));
    let mut evidence = match Evidence::new(spec, replay, events, journal) {
        Ok(evidence) => evidence,
        Err(damage) => return undecodable(damage),
    };
    evidence.hold(evidence::MOST_HELD);
    let mut outcome = finished(spec, &evidence, bug, origin);
    match evidence.take_error() {
        Some(damage @ (stream::Error::Record { .. } | stream::Error::Framing { .. }))
            if evidence.has_ledger() && spec.tool.is_none() =>
        {
            return undecodable(damage.to_string());
        }
        Some(error) => return Err(error),
        None => {}
    }
    // A perf.data stream in pipe mode can describe or rename an event after its first record, so judge again.
    let ending = evidence.ending();
    if ending.events.len() >= evidence.events.len() && ending.events != evidence.events {
        return ended(spec, replay, ending.events.clone(), journal, bug, origin);
    }
    if ending.misplaced > 0
        && let Some(ordered) = replay.waiting_for_all()
    {
        return ended(spec, &*ordered, ending.events.clone(), journal, bug, origin);
    }
    if let Some(problem) = replay.symbolizer().and_then(|symbolizer| symbols::unknown(spec, symbolizer)) {
        return Ok(Outcome { details: spec.source.explain(&problem), ..Outcome::error(problem.message) });
    }
    // Another recorder also sees files that have nothing to do with the case, and its readers find their own symbols.
    let symbolizer = replay.symbolizer().filter(|_| spec.tool.is_none() || outcome.verdict == Verdict::Fail);
    let problems = symbolizer.map(Symbolizer::problems).unwrap_or_default();
    outcome.notes.splice(0..0, problems.into_iter().chain(ending.warnings.clone()));
    Ok(outcome)
}

fn quoted_output(output: &str) -> String {
    if output.is_empty() { String::new() } else { format!("  its output ends:\n{}\n", indented(output, "    ")) }
}

/// Mutates the evidence of a passing run in many ways, to find the assertions that cannot fail.
pub fn mutate(spec: &Spec, replay: &dyn Replay, journal: &Journal) -> Option<Mutated> {
    let mut evidence = Evidence::new(spec, replay, replay.events().ok()?, journal).ok()?;
    evidence.hold(u64::MAX);
    evidence.take_error().is_none().then(|| mutate::mutate(spec, &mut evidence))
}

/// Returns the outline of a run that reached its end, which stands in for a transcript if the spec has no snapshot.
pub fn outline(spec: &Spec, replay: &dyn Replay, journal: &Journal) -> Option<String> {
    let mut evidence = Evidence::new(spec, replay, replay.events().ok()?, journal).ok()?;
    evidence.hold(evidence::MOST_HELD);
    let outline = transcript::outline(spec, &evidence);
    evidence.take_error().is_none().then_some(outline)
}

fn expected_failure(failures: Vec<Failure>, bug: &KnownBug) -> Outcome {
    let known = Known::Bug(Box::new(bug.facts.clone()));
    let reason = known.reason(&failures[0].message);
    Outcome { failures, known: Some(known), ..Outcome::new(Verdict::Xfail, Some(reason)) }
}

fn stopped(spec: &Spec, stop: Stop, bug: Option<&KnownBug>) -> Outcome {
    let site = stop.step.and_then(|step| spec.names.sites.get(step as usize));
    let failure = stop_failure(spec, &stop, site);
    if let Some(bug) = bug.filter(|bug| {
        let of_command = || stop.command.as_ref().and_then(|command| command.status);
        let status = if spec.tool.is_some() { of_command() } else { stop.status.filter(|_| !stop.is_error) };
        (bug.errno.is_some() && bug.errno == stop.errno && stop.step.is_none_or(|step| bug.steps.contains(&step)))
            || bug.ends.zip(status).is_some_and(|(ends, status)| ends.contains(status))
    }) {
        return expected_failure(vec![failure], bug);
    }
    let at = site.map(|site| site.at).or_else(|| tool::failed_command(spec, &stop).map(|command| command.program.at));
    let excerpt = at.map(|at| spec.source.excerpt(at, at, "") + "\n").unwrap_or_default();
    let details = excerpt + &quoted_output(&stop.output);
    Outcome { details, ..if stop.is_error { Outcome::error(stop.reason) } else { Outcome::failed(failure) } }
}

fn stop_failure(spec: &Spec, stop: &Stop, site: Option<&StepSite>) -> Failure {
    if let Some(command) = tool::failed_command(spec, stop) {
        return Failure::new(FailureKey::Command(command.name.clone()), &stop.reason)
            .at(&spec.source, command.program.at);
    }
    let Some(site) = site else { return Failure::new(FailureKey::Workload, &stop.reason) };
    let Some(errno) = stop.errno else {
        return Failure::new(FailureKey::Workload, &stop.reason).at(&spec.source, site.at);
    };
    let name = site.name.as_ref().or(site.event.map(|event| &spec.events[event].name));
    let key = FailureKey::Step { step: site.step.name.to_owned(), name: name.cloned() };
    let word = |errno| if errno == 0 { "success".to_owned() } else { errno_name(errno) };
    let wanted = spec.wanted_errno(site).map_or_else(|| word(0), errno_names);
    let failure = Failure::new(key, &stop.reason).comparing(wanted, word(errno)).at(&spec.source, site.at);
    Failure { rows: Some(site.step.name.to_owned()), fields: vec![results::FAILS.name.to_owned()], ..failure }
}

/// The findings of a run, split by whether the spec's known bug excuses them.
struct Sorted<'a> {
    /// Whether the run has the bug's wrong result.
    bug_showed: bool,
    excused: Vec<Finding<'a>>,
    left: Vec<Finding<'a>>,
}

/// Checks the invariants, and splits their findings and those of the expectations. A known bug excuses nothing unless
/// its own expectations hold.
fn sort_findings<'a>(
    spec: &'a Spec,
    evidence: &'a Evidence<'a>,
    checked: &mut Checked<'a>,
    bug: Option<&'a KnownBug>,
) -> Sorted<'a> {
    let mut broken = invariants::check(spec, evidence, &checked.selected);
    let own = std::mem::take(&mut checked.findings);
    let wrong =
        bug.filter(|bug| !bug.expect.is_empty()).map(|bug| (bug, expectations::check(spec, &bug.expect, evidence)));
    let Some((bug, wrong)) = wrong.filter(|(_, wrong)| wrong.findings.is_empty()) else {
        broken.extend(own);
        return Sorted { bug_showed: false, excused: Vec::new(), left: broken };
    };
    // The bug's expectations can account for loss and for unknown bytes, as the spec's own can.
    let mut left = invariants::check(spec, evidence, &[wrong.selected, checked.selected.clone()].concat());
    broken.retain(|finding| left.iter().all(|still| still.failure.key != finding.failure.key));
    let mut excused = broken;
    for finding in own {
        if known_bug::excuses(bug, spec, &finding) { excused.push(finding) } else { left.push(finding) }
    }
    Sorted { bug_showed: true, excused, left }
}

fn finished<'a>(
    spec: &'a Spec,
    evidence: &'a Evidence<'a>,
    bug: Option<&'a KnownBug>,
    origin: &RecordedOn<'_>,
) -> Outcome {
    let mut checked = expectations::check(spec, &spec.expect, evidence);
    let selected: Vec<usize> = checked.selected.iter().map(|selected| selected.count).collect();
    let Sorted { bug_showed, excused, mut left } = sort_findings(spec, evidence, &mut checked, bug);
    let (measures, unmeasured) = measures::take(spec, &checked.matching);
    left.extend(unmeasured);
    let mut outcome = match (left.first(), bug) {
        (None, Some(bug)) if !excused.is_empty() => expected_failure(findings::failures(&excused, &spec.source), bug),
        (None, _) => Outcome::new(Verdict::Pass, None),
        (Some(first), _) => {
            let machine = if origin.kernel.is_empty() {
                String::new()
            } else {
                format!("; Linux {} {}", origin.kernel, origin.arch)
            };
            Outcome {
                details: render::render(&left, evidence, &spec.source, &machine),
                failures: findings::failures(&left, &spec.source),
                ..Outcome::new(Verdict::Fail, Some(first.failure.message.clone()))
            }
        }
    };
    match (bug, outcome.verdict) {
        (Some(bug), Verdict::Pass) if origin.is_listed_for(bug).surely => {
            let known = outcome.unexpected_pass.insert(Known::Bug(Box::new(bug.facts.clone())));
            outcome.notes.push(known.unexpected_pass());
        }
        (Some(bug), Verdict::Fail) if bug_showed => outcome.notes.push(format!(
            "the known bug {} showed too, and does not explain this; if it should, add this wrong result to its \
             `expect`, or give the expectation a `name` and list that under `replaces`",
            bug.facts.name()
        )),
        (Some(bug), Verdict::Fail) => {
            outcome.notes.push(format!("this is not the wrong result of the known bug {}", bug.facts.name()));
        }
        _ => {}
    }
    let pending = evidence.count(Subject::Pending);
    if pending > 0 && spec.selections().all(|selection| selection.subject != Subject::Pending) {
        outcome.notes.push(format!("{} still blocked at the end; `pending` selects them", counted(pending, "signal")));
    }
    outcome.selected = selected;
    outcome.measures = measures;
    if let Some(rows) = transcript::rows(spec, evidence) {
        (outcome.transcript, outcome.rows) = (Some(print_transcript(&rows)), rows);
    }
    outcome
}
