//! Formats results for a terminal. The text has colour codes, which the caller strips where they are unwanted.

use crate::results::invocation::{only, spelled};
use crate::results::statistics::Sample;
use crate::results::{self, CaseResult, Run, RunHeader};
use crate::util::terminal::shell_line;
use anstyle::AnsiColor;
use perfspec_core::judge::{FailureKey, Verdict};
use perfspec_records::text::{counted, indented, one_line, printable, unwrapped};
use std::collections::BTreeMap;

fn label(verdict: Verdict) -> String {
    let colour = match verdict {
        Verdict::Pass => AnsiColor::Green,
        Verdict::Skip | Verdict::Xfail => AnsiColor::Yellow,
        Verdict::Fail | Verdict::Error => AnsiColor::Red,
    };
    let style = colour.on_default().bold();
    format!("{style}{}{style:#}", results::word(verdict).to_uppercase())
}

pub fn case(result: &CaseResult, show_transcript: bool) -> String {
    let mut text = format!("{} {}", label(result.verdict), one_line(&result.name));
    if let Some(reason) = &result.reason {
        text += &format!(": {}", one_line(reason));
    }
    text += "\n";
    text += &if result.is_bad() { evidence(result) } else { labelled_lines(result) };
    // The evidence for a missing snapshot is the transcript.
    let is_shown = result.is_bad() && result.failures.iter().any(|failure| failure.key == FailureKey::SnapshotMissing);
    if let Some(transcript) = result.full_transcript().filter(|_| show_transcript && !is_shown) {
        text += &format!("  transcript:\n{}", indented(&printable(transcript), "    "));
    }
    if result.is_bad() { text + "\n" } else { text }
}

/// Returns one case without colour.
pub fn case_report(result: &CaseResult) -> String {
    anstream::adapter::strip_str(case(result, false).trim_end()).to_string()
}

/// Returns the part of a case's report below its first line: the details, notes and commands.
pub fn evidence(result: &CaseResult) -> String {
    let details = indented(&printable(result.details.trim_end()), "");
    let lines = labelled_lines(result);
    let gap = if details.is_empty() || lines.is_empty() { "" } else { "\n" };
    let promise = result.about.as_ref().filter(|_| result.expectations == Verdict::Fail);
    let promise = promise.map(|about| format!("  promise: {}\n", one_line(&unwrapped(about)))).unwrap_or_default();
    format!("{promise}{details}{gap}{lines}")
}

fn labelled_lines(result: &CaseResult) -> String {
    let notes = result.notes.iter().map(|note| ("note:", note.clone()));
    let capture = result.capture.iter().map(|path| ("capture:", path.display().to_string()));
    let rerun = result.rerun.iter().filter(|_| result.is_bad()).map(|line| ("rerun:", line.clone()));
    let measures = result
        .measures
        .iter()
        .map(|measure| ("measure:", format!("{} is {}", measure.name, Sample::new(&measure.values))));
    measures
        .chain(notes)
        .chain(capture)
        .chain(rerun)
        .chain(export_command(result).map(|line| ("in C:", line)))
        .map(|(label, text)| format!("  {label:<9}{}\n", one_line(&text)))
        .collect()
}

/// Returns the `export` command for a failed expectation. It exports no other failure, and no other program.
fn export_command(result: &CaseResult) -> Option<String> {
    let is_failed = result.verdict == Verdict::Fail && result.expectations == Verdict::Fail;
    let invocation = result.invocation.as_ref().filter(|_| is_failed && !result.runs_program)?;
    let spec = invocation.specs.first()?;
    Some(format!(
        "{} export {}{} -o case.c",
        invocation.before_subcommand(),
        shell_line([spec.as_str()]),
        spelled(&only(&result.name))
    ))
}

/// Describes the machine, as in `Linux 6.12.9 x86_64`, with the runner's class if it has one.
fn machine_line(header: &RunHeader) -> String {
    let class = header.runner.as_ref().map_or_else(String::new, |class| format!(", runner class {class}"));
    let upstream = header.upstream_kernel.as_ref().map_or_else(String::new, |release| format!(" (as {release})"));
    format!("Linux {}{upstream} {}{class}", header.machine.kernel, header.machine.arch)
}

pub fn summary(runs: &[Run]) -> String {
    runs.iter().map(run_summary).collect()
}

fn run_summary(run: &Run) -> String {
    let prefix = if run.label.is_empty() { String::new() } else { format!("{}: ", one_line(&run.label)) };
    if run.header.plan.is_empty() {
        let why: String =
            run.cases.iter().flat_map(|case| &case.reason).map(|why| format!(": {}", one_line(why))).collect();
        return format!("{prefix}no case ran{why}\n");
    }
    let unrun = run.unrun().len();
    let unrun = if unrun > 0 { format!(", {unrun} not run") } else { String::new() };
    let (cases, machine) = (counted(run.header.plan.len(), "case"), machine_line(&run.header));
    let mut text = format!("{prefix}{cases} on {}: {}{unrun}\n", one_line(&machine), run.tally());
    // The failed cases are listed again, because in a long run their reports have scrolled away.
    for case in run.cases.iter().filter(|case| case.is_bad() && run.cases.len() > 1) {
        let why =
            case.reason.iter().filter(|_| case.name == results::WHOLE_RUN).map(|why| format!(": {}", one_line(why)));
        text += &format!("  {} {}{}\n", label(case.verdict), one_line(&case.name), why.collect::<String>());
    }
    for case in run.cases.iter().filter(|_| run.cases.len() > 1) {
        if let Some(known) = &case.unexpected_pass {
            text += &format!("  {} {}, in spite of its {}\n", label(case.verdict), one_line(&case.name), known.noun());
        }
    }
    text + &known_bugs(run)
}

/// Lists the known bugs that showed, with the worst first.
pub fn known_bugs(run: &Run) -> String {
    let mut bugs = BTreeMap::new();
    for (case, bug) in run.cases.iter().filter_map(|case| Some((case, case.bug()?))) {
        let meaning = || bug.meaning().unwrap_or_else(|| format!("The bug that {} shows", case.name));
        bugs.entry((bug.consequence.is_none(), bug.consequence, bug.name())).or_insert_with(meaning);
    }
    let lines: String =
        bugs.iter().map(|((.., name), meaning)| format!("  {} ({})\n", one_line(meaning), one_line(name))).collect();
    if bugs.is_empty() { lines } else { format!("{} showed:\n{lines}", counted(bugs.len(), "known bug")) }
}
