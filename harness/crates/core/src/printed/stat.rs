//! Parses the counts that `perf stat` prints: in columns, with the separator of `-x`, or as JSON.

use super::fields::*;
use super::{Parse, Printed, Row, decimal, nonempty, pattern, percent, scaled, seconds, text};
use perfspec_records::abi::fields::FieldInfo;
use perfspec_records::value::Value;
use regex::{Captures, Regex};
use std::sync::LazyLock;

const COUNT: &str = r"(?<count>[0-9]+(?:\.[0-9]+)?|<not counted>|<not supported>)";
const PARTS: &[(FieldInfo, Parse)] = &[
    (ELAPSED, seconds),
    (CPU, decimal),
    (AGGREGATE, text),
    (CPUS, decimal),
    (COMM, text),
    (TID, decimal),
    (EVENT, event),
    (CGROUP, nonempty),
    (TIME_RUNNING, decimal),
    (RUNNING, percent),
    (VARIANCE, percent),
    (METRIC, thousandths),
    (METRIC_UNIT, nonempty),
];

static IN_COLUMNS: LazyLock<Regex> = LazyLock::new(|| {
    let metric = r"(?:# *(?:(?<metric>[0-9.]+)(?<metric_unit>.*?)|.*?))?";
    let notes = r"(?:\( *\+- *(?<variance>[0-9.]+)% *\))? *(?:\((?<running>[0-9.]+)%\))?";
    let event = r"(?:(?<unit>msec|ns|Joules|MiB|Bytes|C) +)?(?<event>[^ #(]+)(?: \[[^ ]+\])? *(?<cgroup>[^ #(]*)";
    pattern(&format!("^ *{}{COUNT} +{event} *{metric} *{notes} *$", prefix(" +")))
});
/// The times below the counts get the events `time elapsed`, `user` and `sys`.
static FOOTER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^ *(?<value>[0-9.]+)(?: \+- [0-9.]+)? seconds (?<event>time elapsed|user|sys) *(?:\( *\+- *(?<variance>[0-9.]+)% *\))? *$",
    )
});

/// Drops the PMU that perf adds to a name, as in `task-clock [software]`, when it does not merge counts.
fn event(name: &str) -> Option<Value> {
    text(name.split(" [").next()?)
}

fn thousandths(text: &str) -> Option<Value> {
    scaled(text, 3)
}

/// Returns the pattern for what comes before a count: the end of an interval, and what was counted on.
fn prefix(gap: &str) -> String {
    let aggregate = format!("(?<aggregate>[SN]-?[0-9]+(?:-[A-Z]+[0-9]+)*){gap}(?<cpus>[0-9]+)");
    let interval = format!(r"(?:(?:(?<elapsed>[0-9]+\.[0-9]{{9}})|summary){gap})?");
    format!("{interval}(?:(?:CPU(?<cpu>[0-9]+)|{aggregate}|(?<comm>[^ ].*?)-(?<tid>[0-9]+)){gap})??")
}

fn separated(separator: &str) -> Regex {
    let gap = regex::escape(separator);
    // An event's terms may hold the separator, and a cgroup's name comes only with `-G`.
    let event = format!("(?<event>[^/]*?/[^/]*/[A-Za-z]*|.+?)(?:{gap}(?<cgroup>[^0-9].*?)?)??");
    let times = format!(r"(?:(?<variance>[0-9.]+)%{gap})?(?<time_running>[0-9]+){gap}(?<running>[0-9]+\.[0-9]+)");
    let metric = format!("(?:{gap}(?<metric>[0-9.]+){gap}(?<metric_unit>.*)|{gap}.*)?");
    pattern(&format!("^ *{}{COUNT}{gap}(?<unit>[A-Za-z/]*){gap}{event}{gap}{times}{metric}$", prefix(&gap)))
}

/// perf prints the counts and its messages to standard error, unless `--log-fd` sends the counts elsewhere.
pub fn printed(stdout: &str, stderr: &str, separator: Option<&str>) -> Printed {
    let (mut printed, separated) = (Printed::default(), separator.map(separated));
    let lines = stdout.lines().map(|line| (line, false)).chain(stderr.lines().map(|line| (line, true)));
    for (line, may_be_message) in lines {
        let start = line.trim_start();
        let is_metric = start.split_whitespace().nth(1) == Some("#")
            || separator.is_some_and(|gap| line.contains(&gap.repeat(4)) && !line.contains("<not"));
        match count(line, separated.as_ref()) {
            Some(row) => printed.rows.push(row.0),
            None if start.is_empty() || start.starts_with('#') || start.starts_with("Performance counter stats") => {}
            None if is_metric || (start.starts_with('{') && !line.contains("counter-value")) => {}
            None if may_be_message
                && !start.starts_with(|first: char| first.is_ascii_digit() || "{<".contains(first)) =>
            {
                printed.messages.push(line.to_owned())
            }
            None => printed.rows.push(Row::unreadable(line)),
        }
    }
    printed
}

fn count(line: &str, separated: Option<&Regex>) -> Option<Row> {
    let mut row = Row::new(line);
    if line.starts_with('{') {
        take_json(&mut row, &serde_json::from_str(line).ok()?)?;
    } else if let Some(found) = FOOTER.captures(line) {
        row.take(&found, &[(EVENT, text), (VALUE, seconds), (VARIANCE, percent)]);
    } else {
        let found: Captures<'_> = separated.unwrap_or(&IN_COLUMNS).captures(line)?;
        row.take(&found, PARTS);
        take_count(&mut row, &found["count"], found.name("unit").map_or("", |unit| unit.as_str()))?;
    }
    Some(row)
}

/// Sets the value, in nanoseconds if it is a time, or else the reason why there is none.
fn take_count(row: &mut Row, count: &str, unit: &str) -> Option<()> {
    row.set(UNIT, nonempty(unit));
    match count.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) {
        Some(status) => row.set(STATUS, text(status)),
        None => row.set(VALUE, Some(scaled(count, if unit == "msec" { 6 } else { 0 })?)),
    }
    Some(())
}

fn take_json(row: &mut Row, object: &serde_json::Map<String, serde_json::Value>) -> Option<()> {
    let member =
        |key: &str| object.get(key).map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    let members: [(&[&str], FieldInfo, Parse); 11] = [
        (&["interval"], ELAPSED, seconds),
        (&["cpu"], CPU, decimal),
        (&["core", "cache", "cluster", "die", "socket", "node"], AGGREGATE, text),
        (&["aggregate-number", "counters"], CPUS, decimal),
        (&["event"], EVENT, event),
        (&["cgroup"], CGROUP, text),
        (&["event-runtime"], TIME_RUNNING, decimal),
        (&["pcnt-running"], RUNNING, percent),
        (&["variance"], VARIANCE, percent),
        (&["metric-value"], METRIC, thousandths),
        (&["metric-unit"], METRIC_UNIT, nonempty),
    ];
    for (keys, field, parse) in members {
        row.set(field, keys.iter().find_map(|key| parse(&member(key)?)));
    }
    if let Some((comm, tid)) = member("thread").as_deref().and_then(|thread| thread.rsplit_once('-')) {
        row.set(COMM, Some(Value::text(comm)));
        row.set(TID, decimal(tid));
    }
    take_count(row, &member("counter-value")?, &member("unit").unwrap_or_default())
}
