//! Lays out failures for a person: the spec's lines, the rows that show it, and the facts around them.

use super::evidence::naming::size;
use super::evidence::{Evidence, Row, number, value};
use super::failures::Failure;
use crate::spec::expect::{Path, Role, Subject};
use crate::spec::syntax::Source;
use perfspec_records::abi::record_type;
use perfspec_records::text::{counted, indented};
use perfspec_records::value::Value;

const MOST_FAILURES: usize = 20;
/// A longer list shows this many at each end.
const ROWS_AT_EACH_END: usize = 4;
/// Shown beside the fields that failed, where the rows have them.
const CONTEXT: [&str; 9] = ["type", "event", "name", "at", "time", "task", "cpu", "ip", "addr"];

/// What follows the first failure's headline. `machine` is such as `Linux 6.12.9 x86_64`.
pub fn render(failures: &[Failure<'_>], evidence: &Evidence, source: &Source, machine: &str) -> String {
    let mut text = String::new();
    for (index, failure) in failures.iter().take(MOST_FAILURES).enumerate() {
        if index > 0 {
            text += &format!("  and: {}\n", failure.headline);
        }
        if let Some(place) = &failure.place {
            text += &source.excerpt(place.node, place.from, &place.label);
        }
        if !failure.rows.is_empty() {
            text += &format!("\n{}", indented(&table(failure, evidence), "  "));
        }
        text.push('\n');
    }
    if let Some(more @ 1..) = failures.len().checked_sub(MOST_FAILURES) {
        text += &format!("  and {more} more\n\n");
    }
    text + &facts(failures, evidence, machine)
}

fn table(failure: &Failure<'_>, evidence: &Evidence) -> String {
    let rows = &failure.rows;
    let gap = (rows.len() > 2 * ROWS_AT_EACH_END + 1).then(|| ROWS_AT_EACH_END..rows.len() - ROWS_AT_EACH_END);
    let shown: Vec<_> = (0..rows.len())
        .filter(|index| gap.as_ref().is_none_or(|gap| !gap.contains(index)))
        .map(|index| rows[index])
        .collect();
    let has = |path: &Path| shown.iter().any(|(_, row)| value(row, path).is_some());
    let context = CONTEXT.into_iter().filter(|&name| name != "type" || failure.noun != "sample").map(Path::new);
    let mut columns: Vec<Path> = context.filter(|path| !failure.fields.contains(path)).collect();
    columns.extend(failure.fields.iter().cloned());
    columns.retain(has);

    let start = evidence.records.iter().find_map(|row| number(row, "time"));
    let cell = |row: &Row, path: &Path| match (value(row, path).as_deref(), start) {
        (None, _) => "-".to_owned(),
        (Some(&Value::Unsigned(time)), Some(start))
            if Role::of(path) == Role::Time && !failure.fields.contains(path) =>
        {
            format!("{:+.3} ms", (i128::from(time) - start) as f64 / 1e6)
        }
        (Some(value), _) => evidence.show(&path.declared(), Role::of(path), value),
    };
    let heading = [failure.noun.to_owned()].into_iter().chain(columns.iter().map(Path::to_string)).collect();
    let line = |(index, row): &(usize, &Row)| {
        [format!("{} of {}", index + 1, failure.total)]
            .into_iter()
            .chain(columns.iter().map(|path| cell(row, path)))
            .collect()
    };
    let mut lines: Vec<Vec<String>> = [heading].into_iter().chain(shown.iter().map(line)).collect();
    if gap.is_some() {
        lines.insert(1 + ROWS_AT_EACH_END, vec!["...".to_owned()]);
    }
    aligned(&lines)
}

fn aligned(lines: &[Vec<String>]) -> String {
    let width = |column: usize| {
        lines.iter().filter_map(|line| line.get(column)).map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..lines[0].len()).map(width).collect();
    let padded = |line: &Vec<String>| {
        let cells = line
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width + 2 - cell.chars().count())));
        format!("{}\n", cells.collect::<String>().trim_end())
    };
    lines.iter().map(padded).collect()
}

fn facts(failures: &[Failure<'_>], evidence: &Evidence, machine: &str) -> String {
    let addresses: Vec<u64> = failures
        .iter()
        .flat_map(|failure| &failure.rows)
        .filter_map(|(_, row)| u64::try_from(number(row, "addr")?).ok())
        .collect();
    let mut lines: Vec<String> = Vec::new();
    for region in
        evidence.ledger().regions.iter().filter(|region| addresses.iter().any(|&address| region.span.contains(address)))
    {
        let (start, len) = (region.span.start, region.span.len);
        lines.push(format!(
            "  region:  {} = {start:#x}..{:#x} ({}, {} pages)\n",
            region.name,
            start.saturating_add(len),
            size(len.into()),
            region.pages
        ));
    }
    lines.dedup();
    lines.truncate(4);
    let is_loss = |row: &&Row| [record_type::LOST, record_type::LOST_SAMPLES].contains(&row.kind);
    let lost: i128 = evidence.records.iter().filter(is_loss).filter_map(|row| number(row, "lost")).sum();
    let samples = evidence.rows(Subject::Samples).len();
    let others = counted(evidence.records.len() - samples, "other record");
    let late = if evidence.late > 0 { format!(", {} late", evidence.late) } else { String::new() };
    lines.concat() + &format!("  seen:    {}, {others}, {lost} lost{late}{machine}\n", counted(samples, "sample"))
}
