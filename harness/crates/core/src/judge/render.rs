//! Formats failures for a person: the spec's lines, the rows that failed, and facts about the recording.

use super::evidence::{Evidence, Row, Witness};
use super::findings::Finding;
use crate::number::size;
use crate::printed::fields::LINE;
use crate::spec::expect::{Path, Subject};
use crate::spec::results;
use crate::spec::syntax::Source;
use perfspec_records::abi::fields::{self, FieldInfo};
use perfspec_records::text::{counted, indented, one_line, unwrapped};
use perfspec_records::value::Value;
use std::collections::{BTreeSet, HashMap};

const MOST_FAILURES: usize = 20;
/// The most characters of a printed line that a table shows.
const LONGEST_LINE: usize = 200;
/// The fields that are shown beside those that failed, if the rows have them.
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

/// Formats what follows the first failure's headline. `machine` ends the last line, as in `; Linux 6.12.9 x86_64`.
pub fn render(findings: &[Finding<'_>], evidence: &Evidence<'_>, source: &Source, machine: &str) -> String {
    let (mut text, records) = (String::new(), fetch(findings, evidence));
    let mut addresses = Vec::new();
    for (index, finding) in findings.iter().take(MOST_FAILURES).enumerate() {
        if index > 0 {
            text += &format!("  and: {}\n", finding.failure.message);
        }
        if let Some(quote) = &finding.quote {
            text += &source.excerpt(quote.at, quote.from, &quote.label);
        }
        if finding.rows.count > 0 {
            let results = if finding.subject.is_recorded() { Vec::new() } else { evidence.results_of(finding.subject) };
            let row_of = |witness: Witness| {
                let result = results.iter().copied().find(|row| row.sequence == witness.sequence);
                Some((witness.index, result.or(records.get(&witness.sequence))?))
            };
            let rows: Vec<_> = finding.rows.shown().into_iter().map(|witness| row_of(witness?)).collect();
            addresses
                .extend(rows.iter().flatten().filter_map(|(_, row)| u64::try_from(row.number(fields::ADDR)?).ok()));
            text += &format!("\n{}", indented(&table(finding, &rows, evidence), "  "));
        }
        if let Some(help) = finding.help {
            text += &format!("  help:    {help}\n");
        }
        text.push('\n');
    }
    if let Some(more @ 1..) = findings.len().checked_sub(MOST_FAILURES) {
        text += &format!("  and {more} more\n\n");
    }
    text + &facts(&addresses, evidence, machine)
}

/// Reads the records that the report shows, keyed by their sequence numbers.
fn fetch(findings: &[Finding<'_>], evidence: &Evidence<'_>) -> HashMap<usize, Row> {
    let shown = findings.iter().take(MOST_FAILURES).filter(|finding| finding.subject.is_recorded());
    let sequences: BTreeSet<usize> =
        shown.flat_map(|finding| finding.rows.shown()).flatten().map(|witness| witness.sequence).collect();
    evidence.records_at(sequences).into_iter().map(|row| (row.sequence, row)).collect()
}

/// Formats rows as a table. Each row comes with its index, and `None` marks where rows are left out.
fn table(finding: &Finding<'_>, rows: &[Option<(usize, &Row)>], evidence: &Evidence<'_>) -> String {
    let has = |path: &Path| rows.iter().flatten().any(|(_, row)| row.value(path).is_some());
    let is_useful = |&field: &FieldInfo| match field {
        fields::TYPE => finding.subject == Subject::Records,
        fields::TIME => !finding.subject.is_tool_call(),
        _ => true,
    };
    let context =
        CONTEXT.into_iter().chain([results::tool::REQUEST, results::tool::ERRNO, LINE]).filter(is_useful).map(Path::of);
    let mut columns: Vec<Path> = context.filter(|path| !finding.fields.contains(path)).collect();
    columns.extend(finding.fields.iter().cloned());
    columns.retain(has);
    if finding.subject == Subject::Printed {
        // The line has every field, as the reader wrote it.
        columns.retain(|path| {
            finding.fields.contains(path) && !path.is(LINE)
                || [fields::TASK, fields::IP].into_iter().any(|field| path.is(field))
        });
        columns.push(Path::of(LINE));
    }

    let start = evidence.census().first_time;
    let cell = |row: &Row, path: &Path| match (row.value(path).as_deref(), start) {
        (Some(&Value::Unsigned(time)), Some(start)) if path.is(fields::TIME) && !finding.fields.contains(path) => {
            format!("{:+.3} ms", (i128::from(time) - start) as f64 / 1e6)
        }
        (Some(Value::Text(line)), _) if path.is(LINE) => {
            let squeezed = one_line(&unwrapped(line)).into_owned();
            squeezed.chars().take(LONGEST_LINE).collect()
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
    let lines = rows.iter().map(|row| row.as_ref().map_or_else(|| vec!["...".to_owned()], line));
    aligned(&[heading].into_iter().chain(lines).collect::<Vec<_>>())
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

fn facts(addresses: &[u64], evidence: &Evidence<'_>, machine: &str) -> String {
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
    let (census, late) = (evidence.census(), evidence.ending().late);
    let (samples, lost, others) =
        (census.samples, census.lost, counted(census.records - census.samples, "other record"));
    let late = if late > 0 { format!(", {late} late") } else { String::new() };
    lines.concat() + &format!("  seen:    {}, {others}, {lost} lost{late}{machine}\n", counted(samples, "sample"))
}
