//! From a capture to an outcome. Pure, so that a live run and a stored file get the same verdict.

mod assertions;
pub mod coverage;
mod evidence;
mod failures;
mod invariants;
mod outcome;
mod render;
#[cfg(test)]
mod tests;
mod transcript;

pub use outcome::{Outcome, Verdict};

use crate::journal::{Journal, Stop};
use crate::spec::{KnownBug, Spec};
use evidence::Evidence;
use failures::Checked;
use perfspec_records::stream::Replay;
use perfspec_records::text::indented;
use transcript::transcript;

/// The machine that made a capture, as far as a `known_bug` and a report need it.
pub struct RecordedOn<'a> {
    pub kernel: &'a str,
    pub arch: &'a str,
    pub runner: Option<&'a str>,
}

/// `replay` is an error if the kernel wrote something that cannot be decoded.
pub fn judge(spec: &Spec, replay: Result<Replay, String>, journal: Journal, origin: &RecordedOn<'_>) -> Outcome {
    let (notes, stop) = (journal.notes.clone(), journal.stop.clone());
    let bug = spec.known_bug.as_ref().filter(|bug| bug.on.applies(origin.kernel, origin.arch, origin.runner));
    let mut outcome = match (stop, replay.and_then(|replay| Evidence::new(replay, journal))) {
        (Some(stop), _) => stopped(spec, stop, bug),
        (None, Err(damage)) => Outcome::new(Verdict::Fail, Some(damage)),
        (None, Ok(evidence)) => finished(spec, &evidence, bug, origin),
    };
    outcome.notes.splice(0..0, notes);
    outcome
}

fn expected_failure(reason: &str, bug: &KnownBug) -> Outcome {
    Outcome::new(Verdict::Xfail, Some(format!("known bug {}: {reason}", bug.link)))
}

fn stopped(spec: &Spec, stop: Stop, bug: Option<&KnownBug>) -> Outcome {
    if let Some(bug) = bug.filter(|bug| bug.errno.is_some() && bug.errno == stop.errno) {
        return expected_failure(&stop.reason, bug);
    }
    let site = stop.step.and_then(|step| spec.names.sites.get(step as usize));
    let mut details = site.map(|site| spec.source.excerpt(site.node, site.node, "") + "\n").unwrap_or_default();
    if !stop.output.is_empty() {
        details += &format!("  its standard error ends:\n{}\n", indented(&stop.output, "    "));
    }
    Outcome { details, ..Outcome::new(if stop.is_error { Verdict::Error } else { Verdict::Fail }, Some(stop.reason)) }
}

fn finished(spec: &Spec, evidence: &Evidence, bug: Option<&KnownBug>, origin: &RecordedOn<'_>) -> Outcome {
    let Checked { failures, selected } = failures::check(&spec.expect, evidence);
    let mut outcome = match (failures.first(), bug) {
        (None, _) => Outcome::new(Verdict::Pass, None),
        (Some(first), Some(bug))
            if !bug.expect.is_empty() && failures::check(&bug.expect, evidence).failures.is_empty() =>
        {
            expected_failure(&first.headline, bug)
        }
        (Some(first), _) => {
            let machine = if origin.kernel.is_empty() {
                String::new()
            } else {
                format!("; Linux {} {}", origin.kernel, origin.arch)
            };
            let details = render::render(&failures, evidence, &spec.source, &machine);
            Outcome { details, ..Outcome::new(Verdict::Fail, Some(first.headline.clone())) }
        }
    };
    outcome.notes.extend(bug.and_then(|bug| match outcome.verdict {
        Verdict::Pass => Some(format!("unexpected pass: this kernel is listed for the known bug {}", bug.link)),
        Verdict::Fail => Some(format!("this is not the wrong result of the known bug {}", bug.link)),
        _ => None,
    }));
    outcome.covered = coverage::asserted(spec, (outcome.verdict == Verdict::Pass).then_some(&selected));
    outcome.transcript = transcript(spec, evidence);
    outcome
}
