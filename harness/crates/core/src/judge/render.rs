//! Lays out failures for a person: the spec's lines, the rows that show it, and the facts around them.

use super::evidence::naming::size;
use super::evidence::{Evidence, Row};
use super::findings::Finding;
use crate::spec::expect::{Path, Subject};
use crate::spec::results;
use crate::spec::syntax::Source;
use perfspec_records::abi::fields::{self, FieldInfo};
use perfspec_records::abi::record_type;
use perfspec_records::text::{counted, indented};
use perfspec_records::value::Value;

const MOST_FAILURES: usize = 20;
/// A longer list shows this many at each end.
const ROWS_AT_EACH_END: usize = 4;
/// These are shown beside the fields that failed, where the rows have them.
const CONTEXT: [FieldInfo; 9] = [
    fields::TYPE,
    fields::EVENT,
    results::NAME,
    results::AT,
    fields::TIME,
    fields::TASK,
    fields::CPU,
    fields::IP,
    fields::ADDR,
];

/// Writes what follows the first failure's headline. `machine` is such as `Linux 6.12.9 x86_64`.
pub fn render(findings: &[Finding<'_>], evidence: &Evidence, source: &Source, machine: &str) -> String {
    let mut text = String::new();
    for (index, finding) in findings.iter().take(MOST_FAILURES).enumerate() {
        if index > 0 {
            text += &format!("  and: {}\n", finding.failure.message);
        }
        if let Some(quote) = &finding.quote {
            text += &source.excerpt(quote.at, quote.from, &quote.label);
        }
        if !finding.rows.is_empty() {
            text += &format!("\n{}", indented(&table(finding, evidence), "  "));
        }
        if let Some(help) = finding.help {
            text += &format!("  help:    {help}\n");
        }
        text.push('\n');
    }
    if let Some(more @ 1..) = findings.len().checked_sub(MOST_FAILURES) {
        text += &format!("  and {more} more\n\n");
    }
    text + &facts(findings, evidence, machine)
}

fn table(finding: &Finding<'_>, evidence: &Evidence) -> String {
    let rows = &finding.rows;
    let gap = (rows.len() > 2 * ROWS_AT_EACH_END + 1).then(|| ROWS_AT_EACH_END..rows.len() - ROWS_AT_EACH_END);
    let shown: Vec<_> = (0..rows.len())
        .filter(|index| gap.as_ref().is_none_or(|gap| !gap.contains(index)))
        .map(|index| rows[index])
        .collect();
    let has = |path: &Path| shown.iter().any(|(_, row)| row.value(path).is_some());
    let context =
        CONTEXT.into_iter().filter(|&field| field != fields::TYPE || finding.subject != Subject::Samples).map(Path::of);
    let mut columns: Vec<Path> = context.filter(|path| !finding.fields.contains(path)).collect();
    columns.extend(finding.fields.iter().cloned());
    columns.retain(has);

    let start = evidence.records.iter().find_map(|row| row.number(fields::TIME));
    let cell = |row: &Row, path: &Path| match (row.value(path).as_deref(), start) {
        (Some(&Value::Unsigned(time)), Some(start)) if path.is(fields::TIME) && !finding.fields.contains(path) => {
            format!("{:+.3} ms", (i128::from(time) - start) as f64 / 1e6)
        }
        _ => evidence.show_in(row, path).unwrap_or_else(|| "-".to_owned()),
    };
    let heading = [finding.subject.noun().to_owned()].into_iter().chain(columns.iter().map(Path::to_string)).collect();
    let line = |(index, row): &(usize, &Row)| {
        [format!("{} of {}", index + 1, finding.total)]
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

fn facts(findings: &[Finding<'_>], evidence: &Evidence, machine: &str) -> String {
    let addresses: Vec<u64> = findings
        .iter()
        .flat_map(|finding| &finding.rows)
        .filter_map(|(_, row)| u64::try_from(row.number(fields::ADDR)?).ok())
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
    let is_loss = |row: &&Row| row.is_record(record_type::LOST) || row.is_record(record_type::LOST_SAMPLES);
    let lost: i128 = evidence.records.iter().filter(is_loss).filter_map(|row| row.number(fields::LOST)).sum();
    let samples = evidence.rows(Subject::Samples).len();
    let others = counted(evidence.records.len() - samples, "other record");
    let late = if evidence.late > 0 { format!(", {} late", evidence.late) } else { String::new() };
    lines.concat() + &format!("  seen:    {}, {others}, {lost} lost{late}{machine}\n", counted(samples, "sample"))
}
