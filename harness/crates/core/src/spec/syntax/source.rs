//! A spec's text, and excerpts of it for reports.

use super::{Node, NodeId, Problem};
use crate::yaml::tree::{self, SyntaxError};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use std::ops::Range;
use std::path::{Path, PathBuf};

pub const SIZE_LIMIT: usize = 256 << 10;
/// Finding each place takes a pass over the text.
const MOST_PROBLEMS: usize = 50;

#[derive(Debug)]
pub struct Source {
    pub path: PathBuf,
    text: String,
}

impl Source {
    /// Takes UTF-8 and UTF-16, with or without a byte-order mark, and any kind of line end.
    pub fn new(path: &Path, bytes: &[u8]) -> Result<Source, String> {
        let refuse = |why: String| format!("error: {why}\n --> {}\n", path.display());
        if bytes.len() > SIZE_LIMIT {
            return Err(refuse(format!("this spec is larger than the limit of {} KiB", SIZE_LIMIT >> 10)));
        }
        let text = decode(bytes).map_err(|before| {
            let line = before.matches('\n').count() + 1;
            refuse(format!("line {line} is neither UTF-8 nor UTF-16; save the file as UTF-8"))
        })?;
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Ok(Source { path: path.to_owned(), text })
    }

    pub fn parse(&self) -> Result<Node, String> {
        tree::parse(&self.text).map_err(|error| self.syntax_report(error))
    }

    fn syntax_report(&self, SyntaxError { message, position }: SyntaxError) -> String {
        let forbidden = || self.text.find(|symbol: char| symbol.is_control() && !"\n\t".contains(symbol));
        let start = match position {
            _ if message.contains("control characters") => forbidden().unwrap_or(0),
            Some(position) => self.offset(position),
            None => 0,
        };
        let line = self.text[self.line_start(start)..].lines().next().unwrap_or("");
        let indentation = &line[..line.len() - line.trim_start().len()];
        let (message, help) = if indentation.contains('\t') {
            ("this line is indented with a tab".to_owned(), "YAML takes only spaces for indentation")
        } else if line.contains('\u{a0}') {
            ("this line has a no-break space".to_owned(), "YAML takes it for a letter; type a plain space")
        } else if line.starts_with("```") {
            ("this is a Markdown fence, not YAML".to_owned(), "remove the lines that start with ```")
        } else if line.contains(": >") || line.contains(": *") || line.contains("${") {
            (message, "a value that starts with `>` or `*`, or holds `${...}`, needs quotes, as in count: \">= 10\"")
        } else {
            (message, "")
        };
        format!("error: {message}\n{}", self.render(start..start, 0, "", help))
    }

    pub fn report(&self, problems: &[Problem]) -> String {
        let each = problems
            .iter()
            .take(MOST_PROBLEMS)
            .map(|problem| format!("error: {}\n{}", problem.message, self.explain(problem)));
        let rest = problems.len().checked_sub(MOST_PROBLEMS + 1).map(|more| format!("error: and {} more\n", more + 1));
        each.chain(rest).collect::<Vec<_>>().join("\n")
    }

    /// What follows a problem's message.
    pub fn explain(&self, problem: &Problem) -> String {
        self.render(self.span(problem.node), 2, &problem.label, &problem.help)
    }

    /// The node's line with the node marked, after the lines from `from` on.
    pub fn excerpt(&self, node: NodeId, from: NodeId, label: &str) -> String {
        let (span, from) = (self.span(node), self.span(from).start);
        let lines_between = self.text.get(from..span.start).map_or(0, |between| between.matches('\n').count());
        self.render(span, lines_between.min(6), label, "")
    }

    pub fn line(&self, node: NodeId) -> usize {
        tree::locate(&self.text, node).map_or(1, |(line, _)| line)
    }

    fn render(&self, span: Range<usize>, lines_before: usize, label: &str, help: &str) -> String {
        let first = (0..lines_before).fold(self.line_start(span.start), |at, _| self.line_start(at.saturating_sub(1)));
        let end = self.text[span.end..].find('\n').map_or(self.text.len(), |length| span.end + length);
        let mark = AnnotationKind::Primary.span(span.start - first..span.end - first);
        let snippet = Snippet::source(&self.text[first..end])
            .line_start(self.text[..first].matches('\n').count() + 1)
            .path(self.path.to_string_lossy())
            .fold(false)
            .annotation(mark.label((!label.is_empty()).then_some(label)));
        let mut group = Level::ERROR.primary_title("").element(snippet);
        if !help.is_empty() {
            group = group.element(Level::HELP.no_name().message(help));
        }
        let rendered = Renderer::plain().render(&[group]);
        format!("{}\n", rendered.split_once('\n').map_or("", |(_title, rest)| rest))
    }

    fn line_start(&self, offset: usize) -> usize {
        self.text.as_bytes()[..offset].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1)
    }

    fn offset(&self, (line, column): (usize, usize)) -> usize {
        let start: usize = self.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        start + self.text[start..].chars().take(column.saturating_sub(1)).map(char::len_utf8).sum::<usize>()
    }

    /// From the node's start to the end of its key, scalar or brackets, within its line.
    fn span(&self, node: NodeId) -> Range<usize> {
        let start = tree::locate(&self.text, node).map_or(0, |position| self.offset(position));
        let rest = self.text[start..].lines().next().unwrap_or("");
        let in_flow = self.text[self.line_start(start)..start].contains(['[', '{']);
        let (mut depth, mut quote) = (0, None);
        let end = rest.char_indices().find(|&(at, symbol)| {
            let before_space = rest[at + symbol.len_utf8()..].chars().next().is_none_or(char::is_whitespace);
            match symbol {
                _ if quote == Some(symbol) => quote = None,
                _ if quote.is_some() => {}
                '"' | '\'' if at == 0 || depth > 0 => quote = Some(symbol),
                '[' | '{' => depth += 1,
                ']' | '}' if depth > 0 => depth -= 1,
                ']' | '}' | ',' => return depth == 0 && in_flow,
                ':' => return depth == 0 && before_space,
                '#' => return rest[..at].ends_with(' '),
                _ => {}
            }
            false
        });
        start..start + rest[..end.map_or(rest.len(), |(at, _)| at)].trim_end().len()
    }
}

/// On failure, gives the text before the bad byte.
fn decode(bytes: &[u8]) -> Result<String, String> {
    let unit: fn([u8; 2]) -> u16 = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => u16::from_be_bytes,
        _ => {
            let before = |valid| String::from_utf8_lossy(&bytes[..valid]).into_owned();
            return str::from_utf8(bytes).map(str::to_owned).map_err(|error| before(error.valid_up_to()));
        }
    };
    let (units, odd_byte) = bytes.as_chunks();
    let mut text = String::new();
    for symbol in char::decode_utf16(units.iter().copied().map(unit)) {
        let Ok(symbol) = symbol else { return Err(text) };
        text.push(symbol);
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(text) }
}
