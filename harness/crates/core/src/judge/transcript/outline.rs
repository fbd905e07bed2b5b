//! Builds the outline, which is the transcript of a case that has no snapshot. Nobody has tuned such a spec to give the
//! same rows in the same order, so the outline has one line for each kind of row of each event and task. It holds only
//! what the steps decide.

use super::line::{MASK, Writer};
use super::rows::{Line, Members, RowRun, Written};
use super::shape;
use super::steady::Steady;
use crate::judge::evidence::Row;
use crate::number::Scale;
use crate::printed;
use crate::spec::expect::Subject;
use crate::spec::{Spec, results};
use perfspec_records::abi::fields;
use perfspec_records::decode::FieldSet;
use perfspec_records::value::Value;
use std::collections::{BTreeMap, BTreeSet};

pub fn outline(spec: &Spec, writer: &Writer<'_>) -> Vec<RowRun> {
    let (steady, mut groups) = (Steady::new(spec, writer.evidence, &writer.masks), BTreeMap::<_, Group>::new());
    let mut add = |row: &Row| {
        let Some(part) = steady.part_of(row) else { return };
        let text = |field| row.get(field).and_then(Value::as_str).map(str::to_owned);
        let own = if spec.tool.is_some() {
            [text(printed::fields::BY), None]
        } else {
            [results::NAME, fields::TASK].map(text)
        };
        let key = (!row.subject().is_recorded(), row.event, row.kind_name(), own);
        groups.entry(key).or_default().add(writer.line(&part));
    };
    writer.evidence.each(Subject::Records, FieldSet::ALL, &mut add);
    writer.evidence.all_results().for_each(add);
    let has_records = groups.keys().any(|(is_result, ..)| !is_result);
    let promised = if has_records { Vec::new() } else { shape::shape(spec, writer) };
    // Another recorder also sees the workload start and end, and a measure has a tolerance for its numbers. In both
    // cases only the names of the fields are shown.
    let has_values = spec.tool.is_none() && spec.measures.is_empty();
    let finish = |group: Group| if has_values { group.finish(&steady.hidden) } else { group.names_only() };
    promised.into_iter().chain(groups.into_values().map(finish)).collect()
}

/// The rows of one kind, event and task.
#[derive(Default)]
struct Group {
    head: Line,
    rows: usize,
    /// The values of each field, by its dotted path, in the order in which the fields first came.
    fields: Vec<(String, Values)>,
}

impl Group {
    fn add(&mut self, mut line: Line) {
        self.add_members("", std::mem::take(&mut line.fields));
        self.head = line;
        self.rows += 1;
    }

    fn add_members(&mut self, prefix: &str, members: Members) {
        for (name, value) in members {
            let path = format!("{prefix}{name}");
            match value {
                Written::Members { members } => self.add_members(&format!("{path}."), members),
                Written::List(items) if matches!(items.first(), Some(Written::Members { .. })) => {
                    let numbered = items.into_iter().enumerate().map(|(index, item)| (index.to_string(), item));
                    self.add_members(&format!("{path}."), numbered.collect());
                }
                value => {
                    let place = self.fields.iter().position(|(own, _)| *own == path).unwrap_or_else(|| {
                        self.fields.push((path, Values::default()));
                        self.fields.len() - 1
                    });
                    self.fields[place].1.add(value);
                }
            }
        }
    }

    /// `hidden` has the names of the fields whose values vary in this case.
    fn finish(mut self, hidden: &[&str]) -> RowRun {
        // A field that only some rows have would otherwise take its place from the order of the rows.
        self.fields.sort_by_cached_key(|(path, values)| (values.rows < self.rows).then(|| path.clone()));
        let summary = |(path, values): (String, Values)| {
            let is_hidden = path.rsplit('.').next().is_some_and(|name| hidden.contains(&name));
            (path, if is_hidden { Written::Word(MASK.to_owned()) } else { values.summary(self.rows) })
        };
        RowRun {
            lines: vec![Line { fields: self.fields.into_iter().map(summary).collect(), ..self.head }],
            times: self.rows,
        }
    }

    /// Lists the fields that every row has, with no values and no count. A field that always varies may also be absent,
    /// as the count of an interval in which nothing ran is.
    fn names_only(self) -> RowRun {
        let in_all =
            self.fields.into_iter().filter(|(_, values)| values.rows >= self.rows && !values.words.contains(MASK));
        let names = BTreeSet::from_iter(in_all.filter_map(|(path, _)| Some(path.split('.').next()?.to_owned())));
        let fields = names.into_iter().map(|name| (name, Written::Word(MASK.to_owned()))).collect();
        RowRun { lines: vec![Line { fields, ..self.head }], times: 1 }
    }
}

/// The values that one field has in a group.
#[derive(Default)]
struct Values {
    rows: usize,
    /// The lowest and the highest number, for plain numbers and for each region.
    ranges: BTreeMap<Option<String>, (i128, i128, Option<Scale>)>,
    /// The other values. Only the first few in sorted order are kept.
    words: BTreeSet<String>,
}

impl Values {
    const MOST_WORDS: usize = 4;

    fn add(&mut self, value: Written) {
        self.rows += 1;
        if let Written::Number { first, offset_in, scale, .. } = value {
            let (low, high, _) = self.ranges.entry(offset_in).or_insert((first, first, scale));
            (*low, *high) = (first.min(*low), first.max(*high));
        } else if self.words.insert(value.text()) && self.words.len() > Values::MOST_WORDS + 1 {
            self.words.pop_last();
        }
    }

    fn summary(self, rows: usize) -> Written {
        let range = |(offset_in, (low, high, scale)): (Option<String>, _)| {
            let number = |first| Written::Number { first, step: 0, offset_in: offset_in.clone(), scale }.text();
            if low == high { number(low) } else { format!("{}~{}", number(low), number(high)) }
        };
        let mut all = Vec::from_iter(self.ranges.into_iter().map(range).chain(self.words));
        all.extend((self.rows < rows).then(|| "absent".to_owned()));
        match &all[..] {
            [only] if only == "true" => Written::Flag(true),
            _ if all.iter().any(|word| word == MASK) => Written::Word(MASK.to_owned()),
            _ if all.len() > Values::MOST_WORDS => Written::Word("many".to_owned()),
            _ => Written::Word(all.join("|")),
        }
    }
}
