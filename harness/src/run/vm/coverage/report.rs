//! Writes the coverage as text and in lcov's format.

use super::code::{Function, PerfCode, short_name};
use crate::util::files::Kind;
use std::collections::{BTreeMap, BTreeSet};

/// The addresses of the instructions that ran.
type Executed = BTreeSet<u64>;

pub type Render = fn(&PerfCode, &Executed) -> String;

/// For each report: its file name, the check that recognises an earlier report so that it may be overwritten, and the
/// function that renders it.
pub const FILES: [(&str, Kind, Render); 3] = [
    ("summary.txt", Kind::Format(|_, bytes| has_lines(bytes, |first| first == heading(), is_share)), summary),
    (
        "functions.txt",
        Kind::Format(|_, bytes| has_lines(bytes, is_unit, |line| is_unit(line) || is_share(line))),
        functions,
    ),
    ("lcov.info", Kind::Format(|_, bytes| has_lines(bytes, |first| first == LCOV_START, is_lcov)), lcov),
];

const LCOV_START: &str = "TN:perfspec";

fn has_lines(bytes: &[u8], is_first: fn(&str) -> bool, is_later: fn(&str) -> bool) -> bool {
    let parts = str::from_utf8(bytes).ok().and_then(|text| text.split_once('\n'));
    parts.is_some_and(|(first, rest)| is_first(first) && !rest.is_empty() && rest.lines().all(is_later))
}

fn is_share(line: &str) -> bool {
    let is_number = |word: &str| word.trim_end_matches('%').parse::<usize>().is_ok();
    let words = Vec::from_iter(line.split_whitespace());
    matches!(words[..], [share, ran, "of", all, ..] if [share, ran, all].into_iter().all(is_number))
}

fn is_unit(line: &str) -> bool {
    line.contains('/') && !line.contains(' ')
}

fn is_lcov(line: &str) -> bool {
    [LCOV_START, "SF:", "FN:", "FNDA:", "DA:", "LF:", "LH:", "end_of_record"]
        .iter()
        .any(|start| line.starts_with(start))
}

fn heading() -> String {
    format!("{:21}{:21}file", "instructions", "functions")
}

/// Returns how many of a function's instructions ran, and how many it has.
fn tally(code: &PerfCode, function: &Function, executed: &Executed) -> (usize, usize) {
    (executed.range(function.range.clone()).count(), code.instructions_in(&function.range).len())
}

fn by_unit(code: &PerfCode) -> BTreeMap<&str, Vec<&Function>> {
    let mut units = BTreeMap::<_, Vec<_>>::new();
    for function in &code.functions {
        units.entry(short_name(&code.files[function.unit]).unwrap_or_default()).or_default().push(function);
    }
    units
}

/// Maps each file and line of these functions to whether any of its instructions ran.
fn lines<'a>(
    code: &PerfCode,
    functions: impl IntoIterator<Item = &'a Function>,
    executed: &Executed,
) -> BTreeMap<(usize, u64), bool> {
    let mut lines = BTreeMap::new();
    for instruction in functions.into_iter().flat_map(|function| code.instructions_in(&function.range)) {
        if let Some(line) = instruction.line {
            *lines.entry(line).or_default() |= executed.contains(&instruction.address);
        }
    }
    lines
}

fn share(ran: usize, all: usize) -> String {
    format!("{:3}% {ran:5} of {all:<5}", (100 * ran).checked_div(all).unwrap_or(0))
}

pub fn summary(code: &PerfCode, executed: &Executed) -> String {
    let mut text = heading() + "\n";
    for (unit, functions) in by_unit(code) {
        let tallies: Vec<_> = functions.iter().map(|function| tally(code, function, executed)).collect();
        let (ran, all) = tallies.iter().fold((0, 0), |(ran, all), tally| (ran + tally.0, all + tally.1));
        let entered = tallies.iter().filter(|&&(ran, _)| ran > 0).count();
        text += &format!("{}  {}  {unit}\n", share(ran, all), share(entered, functions.len()));
    }
    text
}

/// Lists each file's functions with the lines that never ran. Functions with the most unexecuted instructions come
/// first.
fn functions(code: &PerfCode, executed: &Executed) -> String {
    let (mut text, everywhere) = (String::new(), lines(code, &code.functions, executed));
    for (unit, mut functions) in by_unit(code) {
        text += &format!("{unit}\n");
        functions.sort_by_cached_key(|function| {
            let (ran, all) = tally(code, function, executed);
            std::cmp::Reverse(all - ran)
        });
        for function in functions {
            let (ran, all) = tally(code, function, executed);
            let own = lines(code, [function], executed).into_keys().filter(|&(file, _)| file == function.unit);
            let own: Vec<(u64, bool)> = own.map(|line| (line.1, everywhere[&line])).collect();
            let runs = own.chunk_by(|one, next| one.1 == next.1 && next.0 - one.0 < 10).filter(|run| !run[0].1);
            let span = |run: &[(u64, bool)]| match run {
                [first, .., last] => format!(" {}-{}", first.0, last.0),
                _ => format!(" {}", run[0].0),
            };
            let missed: String = runs.map(span).collect();
            let label = if missed.is_empty() { "" } else { "  not lines" };
            text += &format!("  {} {}{label}{missed}\n", share(ran, all), function.name);
        }
    }
    text
}

/// The log does not say how often code ran, so every count is 0 or 1.
fn lcov(code: &PerfCode, executed: &Executed) -> String {
    let (mut text, lines) = (String::new(), lines(code, &code.functions, executed));
    for (index, path) in code.files.iter().enumerate() {
        let own: Vec<_> = lines.range((index, 0)..(index + 1, 0)).collect();
        if own.is_empty() {
            continue;
        }
        text += &format!("{LCOV_START}\nSF:{path}\n");
        for function in code.functions.iter().filter(|function| function.unit == index) {
            let mut starts = code.instructions_in(&function.range).iter().filter_map(|instruction| instruction.line);
            if let Some((_, line)) = starts.find(|&(file, _)| file == index) {
                let ran = u8::from(tally(code, function, executed).0 > 0);
                text += &format!("FN:{line},{name}\nFNDA:{ran},{name}\n", name = function.name);
            }
        }
        text.extend(own.iter().map(|&(&(_, line), &ran)| format!("DA:{line},{}\n", u8::from(ran))));
        text += &format!("LF:{}\nLH:{}\nend_of_record\n", own.len(), own.iter().filter(|(_, ran)| **ran).count());
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_earlier_report_is_told_from_a_persons_text() {
        let reports = [
            format!("{}\n{}  {}  kernel/events/core.c\n", heading(), share(1, 3), share(1, 1)),
            format!("kernel/events/core.c\n  {} perf_read  not lines 3-5\n", share(1, 3)),
            format!("{LCOV_START}\nSF:/a b/core.c\nFN:1,f\nFNDA:1,f\nDA:1,1\nLF:1\nLH:1\nend_of_record\n"),
        ];
        for ((name, kind, _), report) in FILES.into_iter().zip(reports) {
            let Kind::Format(recognises) = kind else { panic!("{name}") };
            let is_own = |text: &str| recognises(name.as_ref(), text.as_bytes());
            assert!(is_own(&report), "{name}");
            assert!(!is_own(&(report + "my note\n")) && !is_own("my notes\n") && !is_own("TN:\nSF:a.c\n"), "{name}");
        }
    }
}
