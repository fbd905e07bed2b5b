//! Parses the text of a snapshot into rows, so that `diff` can compare a run with its snapshot field by field.

use super::rows::{Line, Members, NOTHING, RowRun, Share, Written};
use crate::number::{Scale, Unit, parse_size};
use perfspec_arch::PageSizes;

/// Real members nest only a few levels deep. The limit keeps a damaged file from overflowing the stack.
const DEEPEST: usize = 8;

/// Parses any text. A line that is not a valid row becomes a row with no fields.
pub fn read(text: &str) -> Vec<RowRun> {
    let mut lines = text.lines().map(str::trim_end).filter(|line| !["", NOTHING].contains(line)).peekable();
    let mut runs = Vec::new();
    while let Some(first) = lines.next() {
        let indented = std::iter::from_fn(|| lines.next_if(|line| line.starts_with(' '))).map(str::trim_start);
        let turns = first.strip_prefix("in turn, x").and_then(|rest| rest.strip_suffix(':')?.parse().ok());
        let repeats = first.rsplit_once("  x").and_then(|(line, times)| Some((line, times.parse().ok()?)));
        runs.push(match (turns, repeats.unwrap_or((first, 1))) {
            (Some(times), _) => RowRun { lines: indented.map(line).collect(), times },
            (None, (own, times)) => {
                RowRun { lines: vec![Line { shares: indented.map(share).collect(), ..line(own) }], times }
            }
        });
    }
    runs
}

fn line(text: &str) -> Line {
    let (head, body) = text.split_once("  ").unwrap_or((text, ""));
    let (kind, event) = head.rsplit_once(' ').map_or((head, None), |(kind, event)| (kind, Some(event.to_owned())));
    Line { kind: kind.to_owned(), event, fields: members(body, 0), shares: Vec::new() }
}

fn share(text: &str) -> Share {
    let (share, body) = text.trim_start_matches("in ").split_once(':').unwrap_or((text, ""));
    Share { share: share.to_owned(), fields: members(body, 0) }
}

fn members(text: &str, depth: usize) -> Members {
    let (mut words, mut members) = (split_outside_brackets(text, ' ').peekable(), Members::new());
    while let Some(word) = words.next() {
        let Some((name, own)) = word.split_once('=') else {
            members.push((word.to_owned(), Written::Flag(true)));
            continue;
        };
        // A value can contain spaces, as in `0..2 pages step 1 page` and `first + 1`.
        let mut whole = own.to_owned();
        let is_joint = |word: &str| ["step", "+", "-", "*", "/", "|"].contains(&word);
        let is_unit = |word: &str| word.split(['+', '.', '|', '~']).next().and_then(Unit::named).is_some();
        while let Some(next) = words.next_if(|word| is_joint(word) || is_unit(word)) {
            whole = format!("{whole} {next}");
            if is_joint(next) {
                whole = format!("{whole} {}", words.next().unwrap_or_default());
            }
        }
        members.push((name.to_owned(), value(&whole, depth)));
    }
    members
}

fn value(text: &str, depth: usize) -> Written {
    let inside = |open, close| text.strip_prefix(open)?.strip_suffix(close).filter(|_| depth < DEEPEST);
    match (inside('{', '}'), inside('[', ']')) {
        (Some(inner), _) => Written::Members { members: members(inner, depth + 1) },
        (_, Some(items)) => {
            Written::List(split_outside_brackets(items, ',').map(|item| value(item, depth + 1)).collect())
        }
        _ => moving_number(text).unwrap_or_else(|| Written::Word(text.to_owned())),
    }
}

/// Parses `FIRST..LAST step STEP`, with an optional `REGION+` in front.
fn moving_number(text: &str) -> Option<Written> {
    let (range, step) = text.rsplit_once(" step ")?;
    let (start, last) = range.rsplit_once("..")?;
    // The text does not say how large a page was. With the largest size, every number is written again as it is here.
    let pages = PageSizes::new(64 << 10, 512 << 20);
    let in_region = |(at, _)| Some((Some(start[..at].to_owned()), parse_size(&start[at + 1..], pages)?));
    let (offset_in, first) =
        start.match_indices('+').find_map(in_region).or(parse_size(start, pages).map(|first| (None, first)))?;
    let unit = [start, last, step].into_iter().filter_map(Unit::used_in).max();
    let scale = unit.map(|unit| Scale { unit, pages });
    Some(Written::Number { first, step: parse_size(step, pages)?, offset_in, scale })
}

fn split_outside_brackets(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut depth, mut is_quoted) = (0i32, false);
    let splits = move |symbol: char| {
        match symbol {
            '"' => is_quoted = !is_quoted,
            '{' | '[' | '(' if !is_quoted => depth += 1,
            '}' | ']' | ')' if !is_quoted => depth -= 1,
            _ => {}
        }
        symbol == separator && depth == 0 && !is_quoted
    };
    text.split(splits).map(str::trim).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::super::rows::{WrittenRow, unfold};

    fn rows(text: &str) -> Vec<WrittenRow> {
        unfold(&super::read(text))
    }

    fn values(transcript: &str, field: &str) -> Vec<String> {
        let fields = rows(transcript).into_iter().flat_map(|row| row.fields);
        fields.filter(|(name, _)| name == field).map(|(_, value)| value).collect()
    }

    #[test]
    fn folded_lines_are_unfolded() {
        let text = "SAMPLE faults  addr=heap+0..8K step 4K read={ value=5..1 step -2 }  x3\n";
        assert_eq!(values(text, "addr"), ["heap+0", "heap+4K", "heap+8K"]);
        assert_eq!(values(text, "read.value"), ["5", "3", "1"]);
        let turns = "in turn, x3:\n  SWITCH all  out\n  SWITCH all\ncounter all  value=0\n";
        assert_eq!(rows(turns).len(), 7);
        assert_eq!(values(turns, "out").len(), 3);
    }

    #[test]
    fn sizes_in_pages_stay_whole() {
        let text = "MMAP2 side  addr=heap+1 page+8..3 pages+8 step 1 page len=1 huge - 1 page prot=r  x3\n";
        assert_eq!(values(text, "addr"), ["heap+1 page+8", "heap+2 pages+8", "heap+3 pages+8"]);
        assert_eq!(values(text, "len")[0], "1 huge - 1 page");
        assert_eq!(values(text, "prot")[0], "r");
    }

    #[test]
    fn members_lists_and_quoted_text_stay_whole() {
        let text = "COMM all  comm=\"a } b\" callchain=[USER, touch] values=[{ value=1 }, { value=2 }]\n";
        assert_eq!(values(text, "comm"), ["\"a } b\""]);
        assert_eq!(values(text, "callchain"), ["[USER, touch]"]);
        assert_eq!(values(text, "values.value"), ["1", "2"]);
    }

    #[test]
    fn a_long_run_keeps_its_count() {
        let rows = rows("SAMPLE faults  ip=touch  x99999999999\n");
        assert_eq!(rows.iter().map(|row| row.times).sum::<usize>(), 99_999_999_999);
    }
}
