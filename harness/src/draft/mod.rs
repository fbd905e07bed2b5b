//! Drafts a spec from a `perf record` command or from a capture, with expectations that hold now.

mod perf_line;
mod proposals;
mod shell;

use crate::host::machine::Machine;
use crate::results::{CaseResult, formats};
use crate::suite::case::{Case, Context, StoredCapture};
use anyhow::{Context as _, Result, anyhow, bail, ensure};
pub use perf_line::BRANCH_WORDS;
use perfspec_core::judge::{Outcome, Verdict};
use perfspec_records::perfdata::Input;
use perfspec_records::stream::{self, Totals};
use perfspec_records::symbols::Reach;
use perfspec_records::text::{counted, one_line};
use proposals::Tally;
use std::path::{Component, Path, PathBuf};

/// A command is run this many times, to find out which values are stable.
const RUNS: usize = 5;

/// A spec needs an expectation in order to load, and this one says nothing about what was recorded.
const PLACEHOLDER: &str = "  - { records: {}, count: \">= 0\" }\n";

pub struct Draft {
    pub text: String,
    pub notes: Vec<String>,
}

pub fn from_perf(line: &str, path: &Path) -> Result<Draft> {
    let perf = perf_line::parse(line)?;
    let head = format!("{}\n{}", about(&format!("`{}`", perf.command_line())), perf.to_yaml());
    let (drafter, mut notes) = (Drafter::new(head, path), Vec::new());
    let case = drafter.load(PLACEHOLDER)?;
    let (mut recordings, mut tallies) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        let (outcome, recording) = case.record_unjudged(&drafter.context);
        match (outcome.verdict, recording) {
            (Verdict::Pass, Some(recording)) => {
                let mut tally = Tally::new(Reach::Kept);
                stream::read_capture(&recording.capture, &mut tally, &mut Totals::default())?;
                tallies.push(tally);
                recordings.push(recording);
            }
            (Verdict::Skip, _) => {
                let why = outcome.reason.unwrap_or_default();
                notes
                    .push(format!("the spec cannot run here, so it only expects some samples of each event. It {why}"));
                let any = |name: &str| format!("  - {{ samples: {name}, count: \">= 1\" }}\n");
                return Ok(Draft { text: drafter.text(&perf.names().map(any).collect::<String>()), notes });
            }
            _ => bail!("the command cannot be recorded:\n{}", report(outcome)),
        }
    }
    let steadiness: Vec<_> = case.spec.events.iter().map(proposals::Source::of_spec).collect();
    let judge = |case: &Case| {
        let outcomes = recordings.iter().map(|run| case.judge(&run.capture, &run.journal, &drafter.context));
        outcomes.into_iter().find(|outcome| outcome.verdict != Verdict::Pass)
    };
    notes.push(format!("the spec's expectations held in each of {RUNS} runs"));
    Ok(Draft { text: drafter.with_those_that_hold(proposals::propose(&steadiness, &tallies), judge)?, notes })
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
    let drafter = Drafter::new(format!("{}\ncapture: {}\n", about(name), quoted(name)), path);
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
    fn new(head: String, path: &Path) -> Drafter<'_> {
        Drafter { head, path, context: Context { machine: Machine::new(false), runner: None, hazardous: false } }
    }

    fn text(&self, expectations: &str) -> String {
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
