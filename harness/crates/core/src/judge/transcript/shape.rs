//! The snapshot of statistical sampling: only facts that hold in every run, and no counts.

use super::line::{MASK, Writer};
use crate::judge::evidence::{Matching, Row, value};
use crate::spec::Spec;
use crate::spec::expect::{Assertion, Condition, Expectation, Matcher, Path};
use perfspec_records::value::field;

/// Fields whose values the spec decides, though it may not assert them.
const DECIDED: [&str; 4] = ["task", "id", "identifier", "stream_id"];
/// Fields that one CPU or one run has and another has not.
const OCCASIONAL: [&str; 5] = ["mem", "data_src", "exact_ip", "misc", "addr_file"];

/// A line for each expectation that is sure to select records: its fields, and the values that all share.
pub fn shape(spec: &Spec, writer: &Writer<'_>) -> String {
    let matching = Matching::new(writer.evidence);
    let may_be_empty = |expectation: &Expectation| {
        let allows_none = |count: &Condition| {
            count.matcher.terms().len() > 2 || count.written.contains('.') || matching.holds_for(count, 0)
        };
        expectation
            .assertions
            .iter()
            .any(|(_, assertion)| matches!(assertion, Assertion::Count(count) if allows_none(count)))
    };
    let sure = spec
        .expect
        .iter()
        .filter(|expectation| expectation.selection.subject.is_recorded() && !may_be_empty(expectation));
    let mut lines: Vec<String> = sure
        .filter_map(|expectation| line(spec, expectation, &matching.select(&expectation.selection), writer))
        .collect();
    lines.dedup();
    lines.concat()
}

fn line(spec: &Spec, expectation: &Expectation, rows: &[&Row], writer: &Writer<'_>) -> Option<String> {
    let (first, selection) = (rows.first()?, &expectation.selection);
    let narrows_to_one = |name| {
        selection.condition(name).and_then(|condition| condition.matcher.words()).is_some_and(|words| words.len() == 1)
    };
    let is_one_layout = (narrows_to_one("event") || writer.evidence.events.len() == 1)
        && (narrows_to_one("type") || selection.subject == crate::spec::expect::Subject::Samples);
    let held = expectation
        .assertions
        .iter()
        .filter_map(|(_, assertion)| if let Assertion::All(all) = assertion { Some(all) } else { None });
    let is_in_head =
        |condition: &&Condition| is_one_layout && [Path::new("event"), Path::new("type")].contains(&condition.path);
    let stated: Vec<&Condition> =
        selection.conditions.iter().filter(|condition| !is_in_head(condition)).chain(held.flatten()).collect();
    let mut text =
        if is_one_layout { writer.head(selection.subject, first) } else { format!("{}s ", selection.subject.noun()) };
    text.extend(stated.iter().copied().map(words));
    let shares: Vec<_> = (expectation.assertions.iter())
        .filter_map(
            |(_, assertion)| if let Assertion::Share { of, percent } = assertion { Some((of, percent)) } else { None },
        )
        .collect();
    let mentioned: Vec<String> = (stated.iter().copied().chain(shares.iter().flat_map(|(of, _)| *of)))
        .map(|condition| condition.path.declared())
        .collect();
    let one_task = spec.script.tasks == 1
        && spec.names.commands.is_empty()
        && spec.events.iter().all(|event| !event.is_cpu_wide());
    let others = writer.shown(selection.subject, first).into_iter().filter(|(name, seen)| {
        let is_stated = mentioned.iter().any(|path| path.split('.').next() == Some(name));
        let is_flag = matches!(seen, perfspec_records::value::Value::Bool(_));
        is_one_layout
            && !is_stated
            && !is_flag
            && !OCCASIONAL.contains(name)
            && rows.iter().all(|row| field(&row.fields, name).is_some())
    });
    for (name, seen) in others.filter(|(name, _)| one_task || !["task", "pid", "tid"].contains(name)) {
        let path = Path::new(name);
        let mut shown = super::fold::Line::default();
        match one_task && DECIDED.contains(&name) {
            true if rows.iter().all(|row| show(writer, row, &path) == show(writer, first, &path)) => {
                writer.value(name, seen, first, first.event, &mut shown)
            }
            true => shown.text("varies"),
            false => shown.text(MASK),
        }
        text += &format!(" {name}={}", super::fold::fold(&[shown]).trim_end());
    }
    for (of, percent) in shares {
        text = format!("{}\n  in {}:{}", text.trim_end(), percent.written, of.iter().map(words).collect::<String>());
    }
    Some(format!("{}\n", text.trim_end()))
}

fn words(Condition { path, matcher, written, .. }: &Condition) -> String {
    if matches!(matcher, Matcher::Is { .. }) { format!(" {path}={written}") } else { format!(" {path}=({written})") }
}

fn show(writer: &Writer<'_>, row: &Row, path: &Path) -> Option<String> {
    value(row, path).map(|value| writer.evidence.show(&path.declared(), crate::spec::expect::Role::of(path), &value))
}
