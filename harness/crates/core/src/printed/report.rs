//! Parses the output of `perf report`: a table for each event or group, or the counts of `--stats`.

use super::fields::*;
use super::{Parse, Row, decimal, hex, page_size, pattern, percent, seconds, text};
use perfspec_records::abi::fields::{FieldInfo, UNKNOWN_SYMBOL};
use perfspec_records::value::{Fields, Value};
use regex::Regex;
use std::sync::LazyLock;

/// Without a separator, the columns cannot be told apart once a name has a space in it.
pub const OPTIONS: [&str; 2] = ["--stdio", "--field-separator=;"];
const SEPARATOR: char = ';';

/// The columns that have a number for each event of a group.
const AMOUNTS: &[(&str, FieldInfo, Parse)] = &[
    ("Overhead", OVERHEAD, percent),
    ("Self", OVERHEAD, percent),
    ("Children", CHILDREN, percent),
    ("sys", OVERHEAD_SYS, percent),
    ("usr", OVERHEAD_US, percent),
    ("Samples", SAMPLES, decimal),
    ("Period", PERIOD, decimal),
];
const KEYS: &[(&str, FieldInfo, Parse)] = &[
    ("Command", COMM, text),
    ("Shared Object", DSO, text),
    ("CPU", CPU, decimal),
    ("Time", TIME, seconds),
    ("Parent symbol", PARENT, text),
    ("Cgroup", CGROUP, text),
    ("Data Object", ADDR_FILE, text),
    ("Data Page Size", DATA_PAGE_SIZE, page_size),
    ("Code Page Size", CODE_PAGE_SIZE, page_size),
];

static EVENTS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^# Samples: .* of events? '(?:.*? \{ )?(.*?)(?: \})?'"));
static FOLDED_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:(?<samples>[0-9]+)|(?<overhead>[0-9.]+%)) ([^ ].*)$"));
static STATS_LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^ *(?<type>[A-Z0-9_]+) events: +(?<records>[0-9]+)"));

/// What the comments above a table say.
#[derive(Default)]
struct Heading<'a> {
    lost: Option<Value>,
    events: Vec<&'a str>,
    total: Option<Value>,
    columns: Vec<&'a str>,
}

pub fn rows(output: &str) -> Vec<Fields> {
    let (mut rows, mut heading, mut entry) = (Vec::new(), Heading::default(), None::<Row>);
    for line in output.lines().filter(|line| !line.trim().is_empty()) {
        if line.starts_with('#') {
            heading.take(line);
        } else if let Some(owner) = line.strip_suffix(" stats:") {
            heading.events = Vec::from_iter(Some(owner).filter(|owner| *owner != "Aggregated"));
        } else if let Some(found) = STATS_LINE.captures(line) {
            let mut row = Row::new(line);
            row.set(EVENT, heading.events.first().and_then(|event| text(event)));
            row.take(&found, &[(TYPE, text), (RECORDS, decimal)]);
            rows.push(row.0);
        } else if let Some(row) = entry.as_ref().and_then(|entry| folded(line, entry)) {
            rows.push(row.0);
        } else if let Some(own) = heading.entry(line) {
            entry = own.first().cloned();
            rows.extend(own.into_iter().map(|row| row.0));
        } else {
            rows.push(Row::unreadable(line));
        }
    }
    rows
}

impl<'a> Heading<'a> {
    fn take(&mut self, line: &'a str) {
        if let Some(lost) = line.strip_prefix("# Total Lost Samples:") {
            self.lost = decimal(lost);
        } else if let Some(total) = line.strip_prefix("# Event count (approx.):") {
            self.total = decimal(total);
        } else if let Some(names) = EVENTS.captures(line).and_then(|found| found.get(1)) {
            (self.events, self.columns) = (names.as_str().split(", ").collect(), Vec::new());
        } else if self.columns.is_empty() && !self.events.is_empty() && !line.contains(": ") && line.trim() != "#" {
            self.columns = line[1..].split(SEPARATOR).map(str::trim).collect();
        }
    }

    /// Returns a row for each event that the line has numbers for.
    fn entry(&self, line: &str) -> Option<Vec<Row>> {
        let cells: Vec<&str> = line.split(SEPARATOR).map(str::trim).collect();
        (cells.len() == self.columns.len()).then_some(())?;
        let row = |(index, event): (usize, &&str)| {
            let mut row = Row::new(line);
            row.set(EVENT, text(event));
            // The heading of a group gives one total for all of its events.
            row.set(TOTAL, self.total.clone().filter(|_| self.events.len() == 1));
            row.set(LOST, self.lost.clone().filter(|lost| lost.number() != Some(0)));
            row.set(FOLDED, Some(Value::Bool(false)));
            self.columns.iter().zip(&cells).try_for_each(|(column, cell)| take_cell(&mut row, column, cell, index))?;
            Some(row)
        };
        self.events.iter().enumerate().map(row).collect()
    }
}

/// Returns `None` if the cell does not fit its column. An unknown column is left to the row's `line`.
fn take_cell(row: &mut Row, column: &str, cell: &str, event: usize) -> Option<()> {
    let among = |table: &[(&str, FieldInfo, Parse)]| {
        table.iter().find(|(name, ..)| *name == column).map(|&(_, field, parse)| (field, parse))
    };
    if let Some((field, parse)) = among(AMOUNTS) {
        row.set(field, Some(parse(cell.split_whitespace().nth(event)?)?));
    } else if let Some((field, parse)) = among(KEYS) {
        row.set(field, Some(parse(cell)?));
    } else if let Some(field) =
        [("Pid:Command", TID), ("Tgid:Command", PID)].into_iter().find(|(name, _)| *name == column)
    {
        // The sort key `pid` has thread ids. Its name is the thread's last, and not that at the time of a sample.
        row.set(field.1, Some(decimal(cell.split_once(':')?.0)?));
    } else if column == "Symbol" {
        let (mode, name) = symbol(cell)?;
        row.set(CPUMODE, mode.and_then(text));
        row.set(SYMBOL, text(if is_address(name) { UNKNOWN_SYMBOL } else { name }));
    } else if column == "Data Symbol" {
        let (_, name) = symbol(cell)?;
        row.set(ADDR, hex(name).filter(|_| is_address(name)));
        row.set(ADDR_SYMBOL, text(if is_address(name) { UNKNOWN_SYMBOL } else { name.split("+0x").next()? }));
    }
    Some(())
}

/// Splits `[.] name` into the CPU mode and the name. With `-v`, an address and a letter come first.
fn symbol(cell: &str) -> Option<(Option<&'static str>, &str)> {
    let (mode, name) = cell.split_once('[')?.1.split_once("] ")?;
    Some(([(".", "user"), ("k", "kernel")].into_iter().find(|(letter, _)| *letter == mode).map(|(_, word)| word), name))
}

/// Whether this is the address that perf prints in place of an unknown symbol.
fn is_address(name: &str) -> bool {
    name.starts_with('0') && hex(name).is_some()
}

/// Parses a line of `-g folded`, which belongs to the entry above it.
fn folded(line: &str, entry: &Row) -> Option<Row> {
    let found = FOLDED_LINE.captures(line)?;
    let mut row = Row::new(line);
    let is_key = |name: &str| AMOUNTS.iter().all(|(_, field, _)| field.name != name) && name != LINE.name;
    row.0.extend(entry.0.iter().filter(|(name, _)| is_key(name)).cloned());
    row.set(FOLDED, Some(Value::Bool(true)));
    row.take(&found, &[(SAMPLES, decimal), (OVERHEAD, percent)]);
    let frames = found[3].split(SEPARATOR).map(|name| text(if is_address(name) { UNKNOWN_SYMBOL } else { name }));
    row.set(CALLCHAIN_SYMBOLS, frames.collect::<Option<_>>().map(Value::List));
    Some(row)
}
