//! Drafts a spec from what a program does with perf events, or from a capture, with expectations that hold now.

mod attr_keys;
mod controls;
mod counts;
mod events;
mod invocation;
mod naming;
mod opens;
mod outline;
mod profiled;
mod proposals;
mod shell;
#[cfg(test)]
mod tests;
mod value;
mod watch;
mod workload;

use crate::host::machine::Machine;
use crate::results::{CaseResult, formats};
use crate::suite::case::{Case, Context, StoredCapture};
use crate::util::interrupt;
use anyhow::{Context as _, Result, anyhow, bail, ensure};
pub use invocation::Invocation;
use outline::Outline;
use perfspec_core::judge::{Outcome, Verdict};
use perfspec_core::spec::DEFAULT_TIMEOUT;
use perfspec_core::spec::events::EventSpec;
use perfspec_core::spec::tool::DATA_FILE;
use perfspec_records::perfdata::Input;
use perfspec_records::stream::{self, Totals};
use perfspec_records::symbols::Reach;
use perfspec_records::text::{counted, one_line};
use proposals::Tally;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

/// A command is run this many times, to find out which values are stable.
const RUNS: usize = 5;

/// A spec needs an expectation in order to load, and this one says nothing about what was recorded.
const PLACEHOLDER: &str = "  - { records: {}, count: \">= 0\" }\n";

pub struct Draft {
    pub text: String,
    pub notes: Vec<String>,
}

/// Watches a command, and drafts a spec that uses perf events as it did. `timeout` is the user's, if there is one.
pub fn from_program(
    invocation: &Invocation,
    timeout: Option<Duration>,
    machine: Machine,
    path: &Path,
) -> Result<Draft> {
    let data_file = || Path::new(DATA_FILE).metadata().and_then(|found| found.modified()).ok();
    let before = data_file();
    let observed = watch::watch(invocation, timeout.unwrap_or(DEFAULT_TIMEOUT))?;
    let mut outline = Outline::of(invocation, &observed, &machine)?;
    outline.timeout = timeout.filter(|&timeout| timeout > DEFAULT_TIMEOUT);
    let mut drafter = Drafter::new(outline.to_string(), path, machine);
    let mut notes = Vec::from_iter(outline.remarks.iter().map(|remark| as_note(remark)));
    let mut case = drafter.load(PLACEHOLDER)?;
    // A program that runs `perf record` itself has moved the user's file to perf.data.old, where one more run would destroy it.
    if data_file() != before {
        notes.push(format!(
            "the measured program writes {DATA_FILE}, so it was not run again, and the spec expects very little"
        ));
        return Ok(Draft { text: drafter.text(&unmeasured(&case).concat()), notes });
    }
    let (mut recordings, mut tallies) = (Vec::new(), Vec::new());
    while recordings.len() < RUNS {
        let (outcome, recording) = case.record_unjudged(&drafter.context);
        interrupt::halt_if_arrived();
        let recording = match (outcome.verdict, recording) {
            (Verdict::Pass, Some(recording)) => recording,
            (Verdict::Skip, _) => {
                let why = outcome.reason.unwrap_or_default();
                notes.push(format!("the spec cannot run here, so it expects very little of each event. It {why}"));
                return Ok(Draft { text: drafter.text(&unmeasured(&case).concat()), notes });
            }
            _ => bail!("the drafted spec cannot be recorded:\n{}", report(outcome)),
        };
        let mut tally = Tally::new(Reach::Kept);
        stream::read_capture(&recording.capture, &mut tally, &mut Totals::default())?;
        let journal = &recording.journal;
        if !outline.may_lose && (tally.lost > 0 || !journal.full_rings.is_empty() || !journal.lapped.is_empty()) {
            outline.may_lose = true;
            drafter.head = outline.to_string();
            (case, recordings, tallies) = (drafter.load(PLACEHOLDER)?, Vec::new(), Vec::new());
            continue;
        }
        tallies.push(tally);
        recordings.push(recording);
    }
    let sources: Vec<_> = case.spec.events.iter().map(proposals::Source::of_spec).collect();
    let mut proposals = [proposals::propose(&sources, &tallies), counts::propose(&case.spec, &recordings)].concat();
    if proposals.is_empty() {
        proposals.extend(case.spec.events.iter().filter(|event| event.fails.is_none()).map(counts::is_readable));
    }
    if proposals.is_empty() {
        return Ok(Draft { text: drafter.text(""), notes });
    }
    let judge = |case: &Case| {
        let outcomes = recordings.iter().map(|run| case.judge(&run.capture, &run.journal, &drafter.context));
        outcomes.into_iter().find(|outcome| outcome.verdict != Verdict::Pass)
    };
    notes.push(format!("the spec's expectations held in each of {RUNS} runs"));
    Ok(Draft { text: drafter.with_those_that_hold(proposals, judge)?, notes })
}

/// Turns a comment's sentence into the clause that follows `note:`.
fn as_note(remark: &str) -> String {
    let (first, rest) = remark.split_at(remark.ceil_char_boundary(1));
    first.to_lowercase() + rest.trim_end_matches('.')
}

/// Returns the expectations for a case that could not be run.
fn unmeasured(case: &Case) -> Vec<String> {
    let expectation = |event: &EventSpec| match counts::has_samples(event) && !opens::is_dummy(&event.attr.known) {
        true => format!("  - {{ samples: {}, count: \">= 1\" }}\n", quoted(&event.name)),
        false => counts::is_readable(event),
    };
    case.spec.events.iter().filter(|event| event.fails.is_none()).map(expectation).collect()
}

pub fn from_capture(capture: &Path, path: &Path) -> Result<Draft> {
    let stored = StoredCapture::read(capture);
    // perfspec's own capture is judged by the symbols that it keeps, which may be none.
    let reach = if stored.origin().is_some() { Reach::Kept } else { Reach::Disk };
    let (mut tally, mut totals) = (Tally::new(reach), Totals::default());
    let read =
        |tally: &mut Tally, totals: &mut Totals| Ok(stream::read_file(Input::open(capture)?, tally, |_| {}, totals)?);
    let outcome: Result<()> = read(&mut tally, &mut totals);
    outcome.with_context(|| capture.display().to_string())?;
    let loss = (tally.lost > 0).then(|| {
        format!(
            "the file reports {} lost, so its counts fall short of what happened",
            counted(tally.lost as usize, "record")
        )
    });
    let name = relative(capture, path)?;
    let name = name.to_str().context("the capture's path is not UTF-8, which a spec must be")?;
    let drafter = Drafter::new(format!("{}\ncapture: {}\n", about(name), quoted(name)), path, Machine::new(false));
    let sources: Vec<_> = totals.events.iter().map(|event| proposals::Source::stored(&event.name)).collect();
    let judge = |case: &Case| {
        Some(case.judge_file(&stored, &drafter.context)).filter(|outcome| outcome.verdict != Verdict::Pass)
    };
    let text = drafter.with_those_that_hold(proposals::propose(&sources, &[tally]), judge)?;
    let command = totals
        .facts
        .iter()
        .find(|(label, _)| *label == "command")
        .filter(|(_, line)| line.contains(" record "))
        .map(|(_, command)| command);
    let again = command.map(|command| {
        format!(
            "the spec judges only this file. To record on each run, pass this command to --from-perf, with its quotes \
             put back: {command}"
        )
    });
    Ok(Draft { text, notes: loss.into_iter().chain(again).collect() })
}

fn about(source: &str) -> String {
    format!(
        "# Say in one sentence what the kernel promises here.\nabout: {}\n",
        quoted(&one_line(&format!("What {source} shows.")))
    )
}

/// Formats a string as a YAML value, with quotes only if it needs them.
fn quoted(text: &str) -> String {
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.chars().all(|symbol| symbol.is_ascii_alphanumeric() || "_-".contains(symbol))
        && !["true", "false", "null"].contains(&text.to_lowercase().as_str());
    if is_plain { text.to_owned() } else { perfspec_core::yaml::quoted(text) }
}

fn report(outcome: Outcome) -> String {
    formats::case_report(&CaseResult::new("draft", outcome))
}

/// Returns the capture's path from the folder that the spec will be in.
fn relative(capture: &Path, spec: &Path) -> Result<PathBuf> {
    let capture = capture.canonicalize()?;
    let Ok(inside) = capture.strip_prefix(Path::new(".").canonicalize()?) else { return Ok(capture) };
    Ok(spec.components().skip(1).map(|_| Component::ParentDir).collect::<PathBuf>().join(inside))
}

struct Drafter<'a> {
    /// The spec up to its expectations.
    head: String,
    path: &'a Path,
    context: Context,
}

impl Drafter<'_> {
    fn new(head: String, path: &Path, machine: Machine) -> Drafter<'_> {
        Drafter { head, path, context: Context { machine, runner: None, hazardous: false } }
    }

    fn text(&self, expectations: &str) -> String {
        if expectations.is_empty() {
            return format!("{}\nsnapshot: none\n", self.head);
        }
        let advice = "# Keep the expectations that the kernel must always meet, and delete the rest.";
        format!("{}\n{advice}\nexpect:\n{expectations}\nsnapshot: none\n", self.head)
    }

    fn load(&self, expectations: &str) -> Result<Case> {
        let read = |path: &Path| std::fs::read(path);
        let cases = Case::load("draft", self.path, self.text(expectations).as_bytes(), &read, &self.context.machine);
        let cases = cases.map_err(|report| anyhow!("the draft is not a valid spec:\n{}", report.trim_end()))?;
        cases.into_iter().next().context("the draft has no case")
    }

    /// Returns the spec with the proposals that hold. Each is tested, because a symbol's name can mean something else
    /// in a spec. `judge` returns the outcome if it is not a pass.
    fn with_those_that_hold(
        &self,
        mut proposals: Vec<String>,
        judge: impl Fn(&Case) -> Option<Outcome>,
    ) -> Result<String> {
        let holds = |expectations: &str| self.load(expectations).is_ok_and(|case| judge(&case).is_none());
        if !holds(&proposals.concat()) {
            if let Some(outcome) = judge(&self.load(PLACEHOLDER)?) {
                bail!("what was recorded fails a check that every case has:\n{}", report(outcome));
            }
            proposals.retain(|proposal| holds(proposal));
        }
        ensure!(!proposals.is_empty(), "nothing was recorded that an expectation could be about");
        Ok(self.text(&proposals.concat()))
    }
}
