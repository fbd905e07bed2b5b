//! Parses `recorder`, `inject` and `readers`: the commands that record and read a case in place of perfspec.

mod words;

pub use words::{Piece, Placeholder, Word};

use super::fit::Fit;
use super::names::{CommandSpec, Names};
use super::steps::{command, endings};
use super::syntax::{Key, Kind, Node, Parsed, Problem, Problems, Shape, Table, entries, items, key, scalar};
use crate::printed::Format;
use perfspec_workloads::OneOf;
use perfspec_workloads::script::MAIN_TASK;

/// As a command's first word, this name stands for the tool that `--perf` chooses.
pub const PERF: &str = "perf";
/// The name under which a command writes its data, unless it writes them to standard output.
pub const DATA_FILE: &str = "perf.data";
pub const RECORDER: &str = "recorder";
pub const INJECT: &str = "inject";
pub const READERS: &str = "readers";
const READER_LIMIT: usize = 64;

const RUN: Key = key(
    "run",
    Shape::List(&Shape::Text),
    "The program and its arguments, as one line or as a list. No shell reads the line. A program whose name ends in `.c` is compiled first.",
);
const ENDS: Key = key(
    "ends",
    Shape::List(&Shape::Text),
    "How the command must end: with an exit status, by a signal, or in any way from a list. Default: status 0.",
);
pub const COMMAND_KEYS: &[Key] = &[RUN, ENDS, command::ENV, command::CFLAGS];
pub const RECORDER_KEYS: &[Key] = &[
    RUN,
    ENDS,
    command::ENV,
    command::CFLAGS,
    key(
        "output",
        Shape::Text,
        "The file or folder that the recorder writes. `*` matches any text. Default: perf.data.",
    ),
    key(
        "nth",
        Shape::Number,
        "Which file to judge if several match `output`, counted from 1 in the order of their names.",
    ),
    key("may_lose", Shape::Flag, "Keeps lost records from failing the case."),
];

#[derive(Clone, Debug)]
pub struct ToolSpec {
    pub recorder: ToolCommand,
    pub inject: Option<ToolCommand>,
    pub readers: Vec<ToolCommand>,
    /// A pattern for the name of what the recorder writes.
    pub output: String,
    /// Which of the files that match `output` is meant, counted from 1.
    pub nth: Option<usize>,
    pub may_lose: bool,
}

#[derive(Clone, Debug)]
pub struct ToolCommand {
    /// `recorder`, `inject`, or the name of a reader.
    pub name: String,
    /// The command as it is written, with its placeholders.
    pub program: CommandSpec,
    /// The arguments that follow the program's name, including those that the format needs.
    pub arguments: Vec<Word>,
    pub ends: Option<OneOf>,
    pub format: Format,
}

/// What a `mark` step asks of the recorder.
#[derive(Clone, Debug)]
pub enum Prompt {
    Signal(i32),
    /// A line for the recorder's control FIFO.
    Control(String),
}

impl ToolSpec {
    /// Lists the commands in the order in which they run.
    pub fn commands(&self) -> impl Iterator<Item = &ToolCommand> {
        [&self.recorder].into_iter().chain(&self.inject).chain(&self.readers)
    }

    pub fn uses_perf(&self) -> bool {
        self.commands().any(|command| command.is_perf() || command.has(&Placeholder::Perf))
    }

    /// Whether the recorder starts the workload. Otherwise it attaches to one that is waiting.
    pub fn starts_workload(&self) -> bool {
        self.recorder.has(&Placeholder::Workload)
    }
}

impl ToolCommand {
    pub fn is_perf(&self) -> bool {
        self.program.arguments[0] == PERF
    }

    pub fn placeholders(&self) -> impl Iterator<Item = &Placeholder> {
        let pieces = self.arguments.iter().flat_map(|word| &word.0);
        pieces.filter_map(|piece| if let Piece::Placeholder(placeholder) = piece { Some(placeholder) } else { None })
    }

    pub fn has(&self, placeholder: &Placeholder) -> bool {
        self.placeholders().any(|own| own == placeholder)
    }

    /// Whether the command, as a reader, is known to need the recorder's data.
    pub fn reads_data(&self) -> bool {
        self.format.shows_samples() || self.has(&Placeholder::Input)
    }

    /// Names the command in a sentence.
    pub fn title(&self) -> String {
        match self.name.as_str() {
            RECORDER => "the recorder".to_owned(),
            INJECT => "the `inject` command".to_owned(),
            name => format!("the reader \"{name}\""),
        }
    }
}

pub(super) fn parse(top: &Table<'_>, names: &Names, fit: &Fit) -> Option<ToolSpec> {
    let problems = top.problems;
    let Some(node) = top.value(RECORDER) else {
        for key in [INJECT, READERS].into_iter().filter(|key| top.value(key).is_some()) {
            top.refuse(key, format!("`{key}` needs a `recorder` that writes the data"));
        }
        return None;
    };
    let table = Table::short(node, RECORDER_KEYS, "`recorder`", problems);
    let later = |name: &str, node: &Node| {
        tool_command(name, &Table::short(node, COMMAND_KEYS, format!("`{name}`"), problems), names, fit, problems)
    };
    let written = top.get(READERS, entries).unwrap_or_default();
    if written.len() > READER_LIMIT {
        problems.add(Problem::limit(
            written[READER_LIMIT].1,
            format!("the spec exceeds the limit of {READER_LIMIT} readers"),
        ));
    }
    let reader = |(name, key, value): &(String, &Node, &Node)| {
        problems.keep(scalar::name(key));
        if [RECORDER, INJECT].contains(&name.as_str()) {
            problems.add(Problem::conflict(key, format!("`{name}` already names a command; choose another name")));
        }
        later(name, value)
    };
    let (inject, readers) =
        (top.value(INJECT).and_then(|node| later(INJECT, node)), written.iter().map(reader).collect::<Vec<_>>());
    Some(ToolSpec {
        recorder: tool_command(RECORDER, &table, names, fit, problems)?,
        inject,
        readers: readers.into_iter().collect::<Option<_>>()?,
        output: table.get("output", scalar::text).unwrap_or_else(|| DATA_FILE.to_owned()),
        nth: table.get("nth", scalar::within(1..=1 << 16)).map(|nth| nth as usize),
        may_lose: table.flag("may_lose"),
    })
}

fn tool_command(name: &str, table: &Table<'_>, names: &Names, fit: &Fit, problems: &Problems) -> Option<ToolCommand> {
    let line = table.need("run", Ok)?;
    let written = problems.keep(written_words(line))?;
    let program = CommandSpec {
        at: line.at,
        task: MAIN_TASK,
        arguments: written,
        environment: table.get("env", command::environment).unwrap_or_default(),
        flags: table.list("cflags", command::word),
        built_in: None,
        reports: Vec::new(),
        threads: Vec::new(),
    };
    command::refuse_idle_flags(&program, table);
    let (first, rest) = program.arguments.split_first()?;
    let format = if first == PERF { Format::of_perf(rest) } else { Format::Lines };
    let all = rest.iter().map(String::as_str).chain(format.options().iter().copied());
    let arguments =
        all.filter_map(|text| problems.keep(Word::parse(text, line, names, fit, name == RECORDER))).collect();
    Some(ToolCommand { name: name.to_owned(), arguments, ends: table.get("ends", endings), format, program })
}

/// Splits a line at its spaces and quotes, or takes a list's items as they are.
fn written_words(line: &Node) -> Parsed<Vec<String>> {
    let words = match line.kind {
        Kind::List(_) => items(line).iter().map(command::word).collect::<Parsed<_>>()?,
        _ => {
            let words = shlex::split(&command::word(line)?);
            let words =
                words.ok_or_else(|| Problem::wrong_value(line, "this command has a quote that is not closed"))?;
            if let Some(word) =
                words.iter().find(|word| ["|", "||", "&&", "&", ">", ">>", "<", "2>", "2>&1"].contains(&word.as_str()))
            {
                let problem = Problem::wrong_value(
                    line,
                    format!("`{word}` is a shell's syntax, and no shell reads this command"),
                );
                return Err(problem.help("give a later command under `inject` or `readers`, or write `sh -c '...'` with `<perf>` for the tool"));
            }
            if let Some((name, _)) =
                words.first().and_then(|first| first.split_once('=')).filter(|(name, _)| !name.contains('/'))
            {
                let problem = Problem::wrong_value(
                    line,
                    format!("`{name}=` is a shell's syntax, and no shell reads this command"),
                );
                return Err(problem.help(format!("write the command as `{{ run: ..., env: {{ {name}: ... }} }}`")));
            }
            words
        }
    };
    if words.is_empty() { Err(scalar::expected(line, "a program to run")) } else { Ok(words) }
}
