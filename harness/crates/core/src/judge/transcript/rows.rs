//! A transcript as data, and the text that it prints as. Result folders store both.

use crate::judge::wide;
use crate::number::{Scale, size};
use serde::{Deserialize, Serialize};
use std::fmt::Write;

/// The text of a transcript with no rows.
pub(super) const NOTHING: &str = "nothing";
/// The most rows that one folded line unfolds to. The last row's `times` then counts the rest.
const MOST_UNFOLDED: usize = 2000;

/// Lines that repeated `times` times in turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowRun {
    pub lines: Vec<Line>,
    pub times: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// A record type such as `MMAP2`, or a noun such as `counter`.
    pub kind: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event: Option<String>,
    #[serde(with = "in_order")]
    pub fields: Members,
    /// In a `shape` snapshot, the fields that only a share of the rows have.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shares: Vec<Share>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    /// The share as the spec wrote it, such as `>= 95%`.
    pub share: String,
    #[serde(with = "in_order")]
    pub fields: Members,
}

pub type Members = Vec<(String, Written)>;

/// A field's value, with nothing in it that differs between healthy runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Written {
    /// A flag that is set, which prints as its name alone.
    Flag(bool),
    Word(String),
    List(Vec<Written>),
    /// A number that moves by `step` from one turn of its run to the next. With `offset_in`, the number is an offset in
    /// that region or symbol.
    Number {
        #[serde(with = "wide")]
        first: i128,
        #[serde(default, with = "wide", skip_serializing_if = "is_zero")]
        step: i128,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        offset_in: Option<String>,
        /// The units of that offset, unless they are bytes.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        scale: Option<Scale>,
    },
    Members {
        #[serde(with = "in_order")]
        members: Members,
    },
}

fn is_zero(number: &i128) -> bool {
    *number == 0
}

impl Written {
    /// Appends how far each number moves from this value to `next`, and returns whether nothing else differs.
    fn add_steps(&self, next: &Written, steps: &mut Vec<i128>) -> bool {
        match (self, next) {
            (Written::Number { first, offset_in, .. }, Written::Number { first: to, offset_in: theirs, .. }) => {
                steps.push(to - first);
                offset_in == theirs
            }
            (Written::List(ours), Written::List(theirs)) => {
                ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(one, next)| one.add_steps(next, steps))
            }
            (Written::Members { members }, Written::Members { members: theirs }) => add_steps(members, theirs, steps),
            _ => self == next,
        }
    }

    /// Whether each offset moves to the one in `next` by a step that every target writes in the same words.
    fn has_plain_steps(&self, next: &Written) -> bool {
        match (self, next) {
            (Written::Number { first, scale: Some(scale), .. }, Written::Number { first: to, .. }) => {
                scale.has_plain_distance(*first, *to)
            }
            (Written::List(ours), Written::List(theirs)) => {
                ours.iter().zip(theirs).all(|(one, next)| one.has_plain_steps(next))
            }
            (Written::Members { members }, Written::Members { members: theirs }) => have_plain_steps(members, theirs),
            _ => true,
        }
    }

    /// Calls `change` with each number and its step, in order.
    fn change_numbers(&mut self, change: &mut impl FnMut(&mut i128, &mut i128)) {
        match self {
            Written::Number { first, step, .. } => change(first, step),
            Written::List(items) => items.iter_mut().for_each(|item| item.change_numbers(change)),
            Written::Members { members } => members.iter_mut().for_each(|(_, value)| value.change_numbers(change)),
            Written::Flag(_) | Written::Word(_) => {}
        }
    }

    /// Prints the value as it appears in a run of `times` turns.
    fn print(&self, times: usize, out: &mut String) {
        match self {
            Written::Flag(flag) => _ = write!(out, "{flag}"),
            Written::Word(word) => out.push_str(word),
            Written::List(items) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    out.push_str(if index > 0 { ", " } else { "" });
                    item.print(times, out);
                }
                out.push(']');
            }
            Written::Members { members } => {
                out.push('{');
                print_members(members, times, out);
                out.push_str(" }");
            }
            &Written::Number { first, step, ref offset_in, scale } => {
                let show = |number: i128| match (scale, offset_in) {
                    (Some(scale), _) => scale.write(number),
                    (None, Some(_)) => size(number),
                    (None, None) => number.to_string(),
                };
                if let Some(region) = offset_in {
                    out.extend([region, "+"]);
                }
                out.push_str(&show(first));
                if step != 0 && times > 1 {
                    _ = write!(out, "..{} step {}", show(moved(first, step, times - 1)), show(step));
                }
            }
        }
    }

    /// Appends the value's dotted path and text, or those of its members.
    fn flatten(&self, path: &str, flat: &mut Vec<(String, String)>) {
        match self {
            Written::Members { members } => {
                members.iter().for_each(|(name, value)| value.flatten(&format!("{path}.{name}"), flat));
            }
            Written::List(items) if matches!(items.first(), Some(Written::Members { .. })) => {
                items.iter().for_each(|item| item.flatten(path, flat));
            }
            _ => flat.push((path.to_owned(), self.text())),
        }
    }

    pub(super) fn text(&self) -> String {
        let mut text = String::new();
        self.print(1, &mut text);
        text
    }
}

/// The numbers may come from a damaged file, so the arithmetic must not overflow.
fn moved(first: i128, step: i128, turns: usize) -> i128 {
    first.saturating_add(step.saturating_mul(turns as i128))
}

fn add_steps(ours: &Members, theirs: &Members, steps: &mut Vec<i128>) -> bool {
    ours.len() == theirs.len()
        && ours.iter().zip(theirs).all(|((name, one), (other, next))| name == other && one.add_steps(next, steps))
}

fn have_plain_steps(ours: &Members, theirs: &Members) -> bool {
    ours.iter().zip(theirs).all(|((_, one), (_, next))| one.has_plain_steps(next))
}

fn print_members(members: &Members, times: usize, out: &mut String) {
    for (name, value) in members {
        out.push(' ');
        out.push_str(name);
        if !matches!(value, Written::Flag(_)) {
            out.push('=');
            value.print(times, out);
        }
    }
}

impl Line {
    /// Returns how far each number moves from here to `next`, if nothing else differs.
    pub(super) fn steps_to(&self, next: &Line) -> Option<Vec<i128>> {
        let mut steps = Vec::new();
        let is_alike = self.kind == next.kind && self.event == next.event;
        (is_alike && add_steps(&self.fields, &next.fields, &mut steps)).then_some(steps)
    }

    /// Whether a run may start with this line and `next`. It may not if its step would depend on the page size.
    pub(super) fn can_start_run(&self, next: &Line) -> bool {
        have_plain_steps(&self.fields, &next.fields)
    }

    pub(super) fn with_steps(self, steps: &[i128]) -> Line {
        let mut steps = steps.iter();
        self.with_numbers(|_, step| *step = steps.next().copied().unwrap_or(0))
    }

    /// Returns this folded line as it is in one turn of its run, counted from 0.
    pub(super) fn at(&self, turn: usize) -> Line {
        self.clone().with_numbers(|first, step| *first = moved(*first, std::mem::take(step), turn))
    }

    fn with_numbers(mut self, mut change: impl FnMut(&mut i128, &mut i128)) -> Line {
        self.fields.iter_mut().for_each(|(_, value)| value.change_numbers(&mut change));
        self
    }

    fn print(&self, times: usize, out: &mut String) {
        let trim = |out: &mut String| out.truncate(out.trim_end().len());
        out.extend([&self.kind, " "]);
        if let Some(event) = &self.event {
            out.extend([event, " "]);
        }
        print_members(&self.fields, times, out);
        trim(out);
        for Share { share, fields } in &self.shares {
            _ = write!(out, "\n  in {share}:");
            print_members(fields, 1, out);
            trim(out);
        }
    }
}

pub fn print(runs: &[RowRun]) -> String {
    let mut out = if runs.is_empty() { format!("{NOTHING}\n") } else { String::new() };
    for &RowRun { ref lines, times } in runs {
        if let [line] = &lines[..] {
            line.print(times, &mut out);
            _ = if times == 1 { writeln!(out) } else { writeln!(out, "  x{times}") };
        } else {
            _ = writeln!(out, "in turn, x{times}:");
            for line in lines {
                out.push_str("  ");
                line.print(times, &mut out);
                out.push('\n');
            }
        }
    }
    out
}

/// One row of a transcript, in the form in which two are compared field by field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenRow {
    pub kind: String,
    pub event: String,
    /// Each field's dotted path and its value. A flag has the value `true`.
    pub fields: Vec<(String, String)>,
    /// How many rows this one represents.
    pub times: usize,
}

/// Returns the rows in order, with folded lines unfolded.
pub fn unfold(runs: &[RowRun]) -> Vec<WrittenRow> {
    let mut rows = Vec::new();
    for RowRun { lines, times } in runs {
        let unfolded = MOST_UNFOLDED.min(*times);
        for (turn, line) in (0..unfolded).flat_map(|turn| lines.iter().map(move |line| (turn, line.at(turn)))) {
            let mut fields = Vec::new();
            let all = line.fields.iter().chain(line.shares.iter().flat_map(|share| &share.fields));
            all.for_each(|(name, value)| value.flatten(name, &mut fields));
            let times = if turn + 1 == unfolded { times - turn } else { 1 };
            rows.push(WrittenRow { kind: line.kind, event: line.event.unwrap_or_default(), fields, times });
        }
    }
    rows
}

/// Stores named values as a JSON object, and keeps their order.
mod in_order {
    use super::Members;
    use serde::de::{MapAccess, Visitor};
    use serde::{Deserializer, Serializer};

    pub fn serialize<S: Serializer>(members: &Members, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(members.iter().map(|(name, value)| (name, value)))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Members, D::Error> {
        struct Entries;
        impl<'de> Visitor<'de> for Entries {
            type Value = Members;

            fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str("fields by name")
            }

            fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Members, M::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect()
            }
        }
        input.deserialize_map(Entries)
    }
}
