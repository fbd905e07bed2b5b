//! The text of the files that a spec is read from, and excerpts of it for reports.

use super::{Location, Node, Problem, ProblemKind};
use crate::yaml::{self, Range, YamlError};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use std::path::{Path, PathBuf};

pub const SIZE_LIMIT: usize = 256 << 10;
const MOST_PROBLEMS: usize = 50;

/// The files that a spec was read from: its own file first, then the files of its shared values and defaults.
#[derive(Debug, Default)]
pub struct Source {
    files: Vec<SourceFile>,
}

#[derive(Debug)]
struct SourceFile {
    path: PathBuf,
    text: String,
}

/// A position for messages. Lines and columns count from 1.
pub struct Position<'a> {
    pub path: &'a Path,
    pub line: usize,
    pub column: usize,
}

impl Source {
    /// Decodes a file from UTF-8 or UTF-16, with or without a byte-order mark, and normalises its line ends.
    pub fn text(bytes: &[u8]) -> Result<String, String> {
        let text = decode(bytes).map_err(|before| {
            let line = before.matches('\n').count() + 1;
            format!("line {line} is neither UTF-8 nor UTF-16; save the file as UTF-8")
        })?;
        Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
    }

    /// Adds a file and parses it.
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<Node, Problem> {
        let file = self.files.len();
        self.files.push(SourceFile { path: path.to_owned(), text: String::new() });
        let whole = |message| Problem::at(Location { file, ..Location::default() }, message);
        if bytes.len() > SIZE_LIMIT {
            let message = format!("this file is larger than the limit of {} KiB", SIZE_LIMIT >> 10);
            return Err(whole(message).of_kind(ProblemKind::Limit));
        }
        self.files[file].text = Source::text(bytes).map_err(|message| whole(message).of_kind(ProblemKind::Syntax))?;
        yaml::parse(&self.files[file].text, file).map_err(|error| self.files[file].syntax_problem(file, error))
    }

    /// Lists the files, with the spec's own first. A spec that was built in code has none.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path.as_path())
    }

    /// Resolves a path that is relative to the spec's folder.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.paths().next().and_then(Path::parent).unwrap_or(Path::new("")).join(name)
    }

    pub fn report(&self, problems: &[Problem]) -> String {
        let mut each: Vec<String> = Vec::new();
        for problem in problems.iter().take(MOST_PROBLEMS) {
            each.push(format!("error: {}\n{}", problem.message, self.explain(problem)));
        }
        if problems.len() > MOST_PROBLEMS {
            each.push(format!("error: and {} more\n", problems.len() - MOST_PROBLEMS));
        }
        each.join("\n")
    }

    /// Renders the excerpt and the help that follow a problem's message.
    pub fn explain(&self, problem: &Problem) -> String {
        let lines_before = if problem.kind == ProblemKind::Syntax { 0 } else { 2 };
        self.render(problem.at, lines_before, &problem.label, &problem.help)
    }

    /// Quotes the lines from `from` to `at`, and underlines the value at `at`.
    pub fn excerpt(&self, at: Location, from: Location, label: &str) -> String {
        let file = self.files.get(at.file).filter(|_| at.file == from.file);
        let between = file.and_then(|file| file.text.get(from.range.start as usize..at.range.start as usize));
        self.render(at, between.map_or(0, |text| text.matches('\n').count()).min(6), label, "")
    }

    pub fn position(&self, at: Location) -> Option<Position<'_>> {
        let file = self.files.get(at.file)?;
        let before = file.text.get(..at.range.start as usize)?;
        let column = before[file.line_start(before.len())..].chars().count() + 1;
        Some(Position { path: &file.path, line: before.matches('\n').count() + 1, column })
    }

    /// Returns the text at a location, exactly as it is written.
    pub fn written(&self, at: Location) -> &str {
        let text = self.files.get(at.file).map_or("", |file| &file.text);
        text.get(at.range.start as usize..at.range.end as usize).unwrap_or_default()
    }

    /// Returns the whole line in which a location starts.
    pub fn line(&self, at: Location) -> &str {
        let file = self.files.get(at.file).filter(|file| at.range.start as usize <= file.text.len());
        file.and_then(|file| file.text[file.line_start(at.range.start as usize)..].lines().next()).unwrap_or_default()
    }

    fn render(&self, at: Location, lines_before: usize, label: &str, help: &str) -> String {
        let Some(file) = self.files.get(at.file) else { return String::new() };
        if file.text.is_empty() {
            return format!(" --> {}\n", file.path.display());
        }
        let mut group = Level::ERROR.primary_title("").element(file.snippet(
            at.range,
            lines_before,
            AnnotationKind::Primary,
            label,
        ));
        if let Some(reference) = at.used_at {
            group = group.element(self.files[0].snippet(reference, 0, AnnotationKind::Context, "it is used here"));
        }
        if !help.is_empty() {
            group = group.element(Level::HELP.no_name().message(help));
        }
        let rendered = Renderer::plain().render(&[group]);
        format!("{}\n", rendered.split_once('\n').map_or("", |(_title, rest)| rest))
    }
}

impl SourceFile {
    /// Converts a YAML error, and names the common causes that the parser's own message does not explain.
    fn syntax_problem(&self, file: usize, YamlError { message, offset }: YamlError) -> Problem {
        let line = self.text[self.line_start(offset as usize)..].lines().next().unwrap_or("");
        let indentation = &line[..line.len() - line.trim_start().len()];
        let (message, help) = if indentation.contains('\t') {
            ("this line is indented with a tab".to_owned(), "YAML allows only spaces for indentation")
        } else if line.contains('\u{a0}') {
            (
                "this line has a no-break space".to_owned(),
                "YAML treats a no-break space as a letter; type a plain space",
            )
        } else if line.starts_with("```") {
            ("this is a Markdown fence, not YAML".to_owned(), "remove the lines that start with ```")
        } else if line.contains(": >") || line.contains(": *") || line.contains("${") {
            (message, "a value that starts with `>` or `*`, or contains `${...}`, needs quotes, as in count: \">= 10\"")
        } else {
            (message, "")
        };
        let at = Location { file, range: Range { start: offset, end: offset }, used_at: None };
        Problem::at(at, message).of_kind(ProblemKind::Syntax).help(help)
    }

    /// Builds an excerpt that underlines the part of `range` on its first line.
    fn snippet<'a>(
        &'a self,
        range: Range,
        lines_before: usize,
        kind: AnnotationKind,
        label: &'a str,
    ) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
        let start = range.start as usize;
        let first = (0..lines_before).fold(self.line_start(start), |at, _| self.line_start(at.saturating_sub(1)));
        let line_end = self.text[start..].find('\n').map_or(self.text.len(), |length| start + length);
        let mark = kind.span(start - first..line_end.min(range.end as usize) - first);
        Snippet::source(&self.text[first..line_end])
            .line_start(self.text[..first].matches('\n').count() + 1)
            .path(self.path.to_string_lossy())
            .fold(false)
            .annotation(mark.label((!label.is_empty()).then_some(label)))
    }

    fn line_start(&self, offset: usize) -> usize {
        self.text.as_bytes()[..offset].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1)
    }
}

/// Decodes a file. The error holds the text before the first invalid byte.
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
