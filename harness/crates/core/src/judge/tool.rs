//! The parts of a verdict that only a case with another recorder has.

use super::evidence::Evidence;
use super::findings::{Finding, Listed, Selected};
use super::{Failure, FailureKey};
use crate::journal::{CommandRun, Stop, ToolRun};
use crate::printed::fields::{BY, LINE, UNREADABLE};
use crate::spec::Spec;
use crate::spec::expect::Subject;
use crate::spec::tool::ToolCommand;
use perfspec_records::decode::FieldSet;
use perfspec_records::text::{counted, one_line, tail};
use std::collections::BTreeSet;

/// Finds printed lines that do not fit their format. An expectation on `unreadable` accounts for the lines that it selects.
pub(super) fn unreadable_lines<'a>(evidence: &'a Evidence<'a>, selected: &[Selected<'a>]) -> Option<Finding<'a>> {
    let mut accounted = BTreeSet::new();
    for own in selected.iter().filter(|own| own.expectation.paths().any(|path| path.is(UNREADABLE))) {
        accounted.extend(own.rows().iter().map(|row| row.sequence));
    }
    let mut rows = Listed::default();
    evidence.each(Subject::Printed, FieldSet::ALL, |row| {
        if row.get(UNREADABLE).is_some() && !accounted.contains(&row.sequence) {
            rows.push(row);
        }
    });
    let by = rows.first.as_ref()?.get(BY)?.as_str()?;
    let headline = format!("\"{by}\" printed {} that perfspec cannot read", counted(rows.rows.count, "line"));
    let help =
        Some("with callchains, `perf report` needs `-g none` or `-g folded`, and it cannot have `-q` or `--hierarchy`");
    let is_report = evidence
        .journal
        .tool
        .iter()
        .flat_map(|run| &run.commands)
        .any(|ran| ran.name == by && ran.words.iter().any(|word| word == "report"));
    let finding = Finding::showing(Failure::new(FailureKey::invariant("readable"), headline), rows, LINE)?;
    Some(Finding { help: help.filter(|_| is_report), ..finding })
}

pub(super) fn failed_command<'s>(spec: &'s Spec, stop: &Stop) -> Option<&'s ToolCommand> {
    let name = &stop.command.as_ref()?.name;
    spec.tool.as_ref()?.commands().find(|command| command.name == *name)
}

/// Lists the commands that the failures concern, each with the end of its output.
pub(super) fn commands(spec: &Spec, run: &ToolRun, stop: Option<&Stop>, failures: &[Failure]) -> String {
    const MOST_SHOWN: usize = 1024;
    let is_reader = |name: &str| spec.tool.iter().flat_map(|tool| &tool.readers).any(|reader| reader.name == name);
    let failed = stop.and_then(|stop| failed_command(spec, stop)).map(|command| command.name.as_str());
    let selects = |name: &str, failure: &Failure| match &failure.key {
        FailureKey::Expectation(key) => key.selection.split(['[', ']', ',', ' ']).skip(1).any(|word| word == name),
        _ => failure.message.starts_with(&format!("\"{name}\"")),
    };
    let version = run.version.as_deref().or(spec.uses_perf().then_some("`perf --version` gave no version, or hung"));
    let mut text = version.map(|version| format!("  perf:    {}\n", one_line(version))).unwrap_or_default();
    for CommandRun { name, words, stdout, stderr } in &run.commands {
        if is_reader(name) && failed != Some(name) && !failures.iter().any(|failure| selects(name, failure)) {
            continue;
        }
        let line = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
        text += &format!("  {name}: {}\n", one_line(&line));
        // The report shows the rows that matter, so a long output is repeated only for a command that failed.
        let stdout = if failed == Some(name) || stdout.len() < MOST_SHOWN / 2 { stdout } else { "" };
        let lines = [stdout, stderr].into_iter().flat_map(|output| tail(output, MOST_SHOWN).lines());
        text.extend(
            lines.filter(|line| !line.trim().is_empty()).map(|line| format!("    | {}\n", one_line(line.trim_end()))),
        );
    }
    text
}
