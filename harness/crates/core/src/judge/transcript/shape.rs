//! Builds the rows for `snapshot: shape`, which suits statistical sampling: only facts that hold in every run, and no
//! counts.

use super::line::{MASK, Writer};
use super::masks::Cell;
use super::rows::{Line, Members, RowRun, Share, Written};
use crate::judge::evidence::{Matching, Row};
use crate::spec::Spec;
use crate::spec::expect::{Assertion, Condition, Expectation, Matcher, Path, Selection, Subject};
use perfspec_records::abi::fields::{self, FieldInfo, Role};
use perfspec_records::decode::FieldSet;
use perfspec_records::value::{Value, field};

/// Writes a line for each expectation that is sure to select records, with their fields and the values that they all
/// share.
pub fn shape(spec: &Spec, writer: &Writer<'_>) -> Vec<RowRun> {
    let matching = Matching::new(writer.evidence);
    let mut lines = Vec::new();
    for expectation in &spec.expect {
        if expectation.selection.subject.is_recorded() && !may_select_nothing(expectation, &matching) {
            lines.extend(line(spec, expectation, &Common::of(&expectation.selection, &matching, writer), writer));
        }
    }
    lines.dedup();
    lines.into_iter().map(|line| RowRun { lines: vec![line], times: 1 }).collect()
}

/// What the selected rows have in common.
#[derive(Default)]
struct Common {
    first: Option<Row>,
    /// The fields that every row has, each with whether its value is shown the same way in all rows.
    fields: Vec<(String, FieldInfo, bool)>,
}

impl Common {
    fn of<'a>(selection: &'a Selection, matching: &Matching<'a>, writer: &Writer<'_>) -> Common {
        let mut common = Common::default();
        matching.each_selected(selection, FieldSet::ALL, |row| {
            let first = common.first.get_or_insert_with(|| {
                common.fields =
                    writer.listed(row).into_iter().map(|(name, info, _)| (name.to_owned(), info, true)).collect();
                row.clone()
            });
            common.fields.retain_mut(|(name, info, is_same)| {
                let Some((own, firsts)) = field(&row.fields, name).zip(field(&first.fields, name)) else {
                    return false;
                };
                *is_same = *is_same
                    && (own == firsts || writer.evidence.show(*info, own) == writer.evidence.show(*info, firsts));
                true
            });
        });
        common
    }
}

/// Whether the expectation's `count` allows 0. A count that depends on the run is assumed to allow 0.
fn may_select_nothing(expectation: &Expectation, matching: &Matching<'_>) -> bool {
    expectation.assertions.iter().any(|asserted| {
        let Assertion::Count(count) = &asserted.assertion else { return false };
        let terms = count.matcher.terms();
        terms.len() > 2 || terms.iter().any(|term| term.is_measured()) || matching.holds_for(count, 0)
    })
}

fn line(spec: &Spec, expectation: &Expectation, rows: &Common, writer: &Writer<'_>) -> Option<Line> {
    let (first, selection) = (rows.first.as_ref()?, &expectation.selection);
    let narrows_to_one = |field| selection.words(field).is_some_and(|words| words.len() == 1);
    let is_one_layout = (narrows_to_one(fields::EVENT) || writer.evidence.events.len() == 1)
        && (narrows_to_one(fields::TYPE) || selection.subject == Subject::Samples);
    let is_in_head = |path: &Path| is_one_layout && (path.is(fields::EVENT) || path.is(fields::TYPE));
    let mut stated: Vec<&Condition> =
        selection.conditions.iter().filter(|condition| !is_in_head(&condition.path)).collect();
    let mut shares = Vec::new();
    for asserted in &expectation.assertions {
        match &asserted.assertion {
            Assertion::All(conditions) => stated.extend(conditions),
            Assertion::Share { of, percent } => shares.push((of, percent)),
            _ => {}
        }
    }
    let of_any_layout = || Line { kind: format!("{}s", selection.subject.noun()), ..Line::default() };
    let mut line = if is_one_layout { writer.head(first) } else { of_any_layout() };
    line.fields.extend(stated.iter().copied().map(words));
    if is_one_layout {
        let mentioned: Vec<&Condition> = stated.iter().copied().chain(shares.iter().flat_map(|(of, _)| *of)).collect();
        line.fields.extend(other_fields(spec, first, rows, &mentioned, writer));
    }
    for (of, percent) in shares {
        line.shares.push(Share { share: percent.written.clone(), fields: of.iter().map(words).collect() });
    }
    Some(line)
}

/// Lists the fields that every row has and no condition mentions.
fn other_fields(spec: &Spec, first: &Row, rows: &Common, mentioned: &[&Condition], writer: &Writer<'_>) -> Members {
    let is_one_task = spec.script.tasks == 1
        && spec.names.commands.is_empty()
        && spec.events.iter().all(|event| !event.is_cpu_wide());
    let names_task = |info: FieldInfo| [fields::TASK.name, fields::PID.name, fields::TID.name].contains(&info.name);
    let mut others = Members::new();
    for (name, info, seen) in writer.listed(first) {
        let is_mentioned = mentioned.iter().any(|condition| condition.path.first_name() == Some(name));
        let is_in_all = rows.fields.iter().any(|(own, ..)| own == name);
        if is_mentioned
            || !is_in_all
            || matches!(seen, Value::Bool(_))
            || info.is_occasional
            || (names_task(info) && !is_one_task)
        {
            continue;
        }
        // The spec decides the task and the event's ids, though it may not assert them.
        let is_decided = is_one_task && (matches!(info.role, Role::TaskName | Role::Id) || name == fields::ID.name);
        let value = if !is_decided {
            Written::Word(MASK.to_owned())
        } else if rows.fields.iter().any(|(own, _, is_same)| own == name && *is_same) {
            writer.value(Cell::new(first, name, info), seen)
        } else {
            Written::Word("varies".to_owned())
        };
        others.push((name.to_owned(), value));
    }
    others
}

fn words(Condition { path, matcher, written, .. }: &Condition) -> (String, Written) {
    let word = if matches!(matcher, Matcher::Is { .. }) { written.clone() } else { format!("({written})") };
    (path.to_string(), Written::Word(word))
}
