//! Turns what `perf script`, `perf report` and `perf stat` print into rows of typed fields.

pub mod fields;
mod report;
mod script;
mod stat;
#[cfg(test)]
mod tests;

use perfspec_records::abi::fields::FieldInfo;
use perfspec_records::value::{Fields, Value};
use regex::{Captures, Regex};

/// The events of the rows for the times that `perf stat` prints below its counts.
pub const STAT_TIMES: [&str; 3] = ["time elapsed", "user", "sys"];

/// How a command's output is laid out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Format {
    /// The output has no structure that perfspec knows.
    Lines,
    Script(script::Columns),
    Report,
    /// The text is the separator that `-x` gives, if there is one.
    Stat(Option<String>),
}

/// What a command printed.
#[derive(Debug, Default)]
pub struct Printed {
    pub rows: Vec<Fields>,
    /// The lines of standard error that are not rows.
    pub messages: Vec<String>,
}

impl Format {
    /// Finds the format of a `perf` command from the words after `perf`. The output does not label its own columns.
    pub fn of_perf(arguments: &[String]) -> Format {
        let own = || arguments.iter().map(String::as_str).take_while(|word| *word != "--");
        match own().find(|word| !word.starts_with('-')) {
            Some("script") => {
                script::Columns::of(&values(own(), "-F", "--fields")).map_or(Format::Lines, Format::Script)
            }
            Some("report") => Format::Report,
            Some("stat") => {
                Format::Stat(values(own(), "-x", "--field-separator").pop().map(|text| text.replace("\\t", "\t")))
            }
            _ => Format::Lines,
        }
    }

    /// Lists the options that the command needs in order to print this format.
    pub fn options(&self) -> &'static [&'static str] {
        if *self == Format::Report { &report::OPTIONS } else { &[] }
    }

    /// Whether the rows stand for samples, one by one or added up.
    pub fn shows_samples(&self) -> bool {
        matches!(self, Format::Script(_) | Format::Report)
    }

    pub fn parse(&self, stdout: &str, stderr: &str) -> Printed {
        let lines =
            |text: &str| text.lines().filter(|line| !line.trim().is_empty()).map(str::to_owned).collect::<Vec<_>>();
        let rows = match self {
            Format::Lines => lines(stdout).iter().map(|line| Row::new(line).0).collect(),
            Format::Script(columns) => script::rows(stdout, columns),
            Format::Report => report::rows(stdout),
            Format::Stat(separator) => return stat::printed(stdout, stderr, separator.as_deref()),
        };
        Printed { rows, messages: lines(stderr) }
    }
}

/// Lists the values of an option, in any of the forms `-F X`, `-FX`, `--fields X` and `--fields=X`.
fn values<'a>(mut words: impl Iterator<Item = &'a str>, short: &str, long: &str) -> Vec<&'a str> {
    let mut found = Vec::new();
    while let Some(word) = words.next() {
        let joined = || word.strip_prefix(short).or_else(|| word.strip_prefix(long)?.strip_prefix('='));
        found.extend(if word == short || word == long { words.next() } else { joined() });
    }
    found
}

/// A row that is being built. A value of `None` adds no field.
#[derive(Clone)]
struct Row(Fields);

impl Row {
    fn new(line: &str) -> Row {
        Row(vec![(fields::LINE.name.into(), Value::text(line.trim()))])
    }

    fn unreadable(line: &str) -> Fields {
        let mut row = Row::new(line);
        row.set(fields::UNREADABLE, Some(Value::Bool(true)));
        row.0
    }

    fn set(&mut self, field: FieldInfo, value: Option<Value>) {
        if let Some(value) = value {
            self.0.retain(|(name, _)| name != field.name);
            self.0.push((field.name.into(), value));
        }
    }

    /// Sets each field to the group of the same name, if the pattern has such a group and it took part in the match.
    fn take(&mut self, found: &Captures<'_>, fields: &[(FieldInfo, Parse)]) {
        for (field, parse) in fields {
            self.set(*field, found.name(field.name).and_then(|text| parse(text.as_str())));
        }
    }
}

type Parse = fn(&str) -> Option<Value>;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are fixed, and tested")
}

fn text(text: &str) -> Option<Value> {
    Some(Value::text(text.trim()))
}

fn nonempty(own: &str) -> Option<Value> {
    text(own).filter(|_| !own.trim().is_empty())
}

fn decimal(text: &str) -> Option<Value> {
    let text = text.trim();
    text.parse().map(Value::Unsigned).or_else(|_| text.parse().map(Value::Signed)).ok()
}

fn hex(text: &str) -> Option<Value> {
    u64::from_str_radix(text.trim().trim_start_matches("0x"), 16).ok().map(Value::Hex)
}

/// Parses a number with a decimal point, and moves the point right by this many digits. The rest is rounded.
fn scaled(text: &str, digits: usize) -> Option<Value> {
    let (whole, fraction) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
    let fraction = format!("{fraction:0<width$}", width = digits + 1);
    let tenfold: u128 = format!("{whole}{}", fraction.get(..=digits)?).parse().ok().filter(|_| !whole.is_empty())?;
    u64::try_from(tenfold.saturating_add(5) / 10).ok().map(Value::Unsigned)
}

fn seconds(text: &str) -> Option<Value> {
    scaled(text, 9)
}

/// Parses a percentage into hundredths of a percent.
fn percent(text: &str) -> Option<Value> {
    scaled(text.trim().trim_end_matches('%'), 2)
}

/// Parses a page size such as `4K`. perf prints `N/A` for 0.
fn page_size(text: &str) -> Option<Value> {
    let text = text.trim();
    if text == "N/A" {
        return Some(Value::Unsigned(0));
    }
    let (number, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    number.parse::<u64>().ok()?.checked_mul(1 << (10 * "BKMGT".find(unit)?)).map(Value::Unsigned)
}
