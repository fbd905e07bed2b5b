//! The step that runs a user's program.

use super::kind::{DEFAULT, Reach, StepKind, Yields};
use super::{StepParser, endings, tasks};
use crate::spec::names::{CommandSpec, StepSite};
use crate::spec::results;
use crate::spec::syntax::{Key, Node, Parsed, Problem, Shape, Table, entries, items, key, scalar};
use perfspec_workloads::script::Action;

pub const ENV: Key =
    key("env", Shape::Named(&Shape::Any), "Variables to add to the environment that the program inherits.");
pub const CFLAGS: Key =
    key("cflags", Shape::List(&Shape::Text), "Extra arguments for `cc`, when the program is a C file.");

pub(super) const COMMAND: StepKind = StepKind {
    name: "command",
    about: "Executes any program in place of the task. Processes that the program leaves in its process group are killed when the case ends.",
    yields: Yields::ExitStatus,
    keys: &[
        key(
            "run",
            Shape::List(&Shape::Text),
            "The program and its arguments as a list, or one command line for `sh`. A program whose name ends in `.c` is compiled first.",
        ),
        ENV,
        key(
            "ends",
            Shape::List(&Shape::Text),
            "How the program must end: with an exit status, by a signal, or in any way from a list. Default: the task's `ends`, or status 0.",
        ),
        key("marks", Shape::List(&Shape::Text), "The names of the marks that the program sets through `perfspec.h`."),
        key(
            "notes",
            Shape::List(&Shape::Text),
            "The names of the values that the program reports through `perfspec.h`. Expectations refer to each as `NAME.value`.",
        ),
        key(
            "threads",
            Shape::List(&Shape::Text),
            "The names that the program gives its threads and processes through `perfspec.h`. Expectations use them as they use a task's name.",
        ),
        CFLAGS,
    ],
    parse: command,
    reach: Reach::Program,
    ..DEFAULT
};

/// These two rows describe the calls that a program makes through `perfspec.h`. A spec cannot write them as steps.
pub const PROGRAM_MARK: StepKind = StepKind { name: "perfspec_mark", yields: Yields::Moment, keys: &[], ..COMMAND };
pub const PROGRAM_NOTE: StepKind =
    StepKind { name: "perfspec_note", yields: Yields::Result(&results::NOTE), keys: &[], ..COMMAND };

fn command(parser: &mut StepParser<'_>, table: &Table<'_>) -> Option<Action> {
    tasks::refuse_in_thread(parser, table);
    let line = table.need("run", Ok)?;
    let arguments = match word(line) {
        Ok(file) if file.ends_with(".c") && !file.contains(char::is_whitespace) => vec![file],
        Ok(line) => vec!["sh".to_owned(), "-c".to_owned(), line],
        Err(_) => table.list("run", word),
    };
    if items(line).is_empty() {
        table.refuse("run", "expected a program to run");
    }
    let mut command = CommandSpec {
        at: line.at,
        task: parser.task.index,
        arguments,
        environment: table.get("env", environment).unwrap_or_default(),
        flags: table.list("cflags", word),
        built_in: None,
        reports: Vec::new(),
        threads: Vec::new(),
    };
    refuse_idle_flags(&command, table);
    for (key, step) in [("marks", &PROGRAM_MARK), ("notes", &PROGRAM_NOTE)] {
        for node in table.value(key).map_or(&[][..], items) {
            if matches!(node.as_str(), Some("start" | "end")) {
                parser
                    .problems
                    .add(Problem::conflict(node, "the marks `start` and `end` always exist; choose another name"));
            }
            let name = parser.result_name(node);
            command.reports.push(parser.names.sites.len() as u32);
            parser.names.sites.push(StepSite {
                at: node.at,
                step,
                name,
                event: None,
                fails: None,
                by_descriptor: false,
            });
        }
    }
    for node in table.value("threads").map_or(&[][..], items) {
        let Some(name) = parser.problems.keep(scalar::name(node)) else { continue };
        if name == "other" || command.threads.contains(&name) || parser.names.task_names().any(|own| own == name) {
            parser.problems.add(Problem::conflict(node, format!("there is already a task named `{name}`")));
        }
        command.threads.push(name);
    }
    parser.task.replaced_by_command = true;
    parser.task.command_ends = table.get("ends", endings);
    let reports = !command.reports.is_empty() || !command.threads.is_empty();
    parser.names.commands.push(command);
    Some(Action::Command { command: parser.names.commands.len() - 1, reports })
}

pub fn refuse_idle_flags(command: &CommandSpec, table: &Table<'_>) {
    if !command.is_source() && table.value("cflags").is_some() {
        table.refuse("cflags", "`cflags` applies only to a program whose name ends in `.c`");
    }
}

pub fn word(node: &Node) -> Parsed<String> {
    let text = scalar::text(node)?;
    if text.contains('\0') {
        Err(Problem::wrong_value(node, "a program's arguments and environment cannot contain a NUL character"))
    } else {
        Ok(text)
    }
}

pub fn environment(node: &Node) -> Parsed<Vec<(String, String)>> {
    let variable = |(name, key, value): (String, &Node, &Node)| {
        if name.is_empty() || name.contains(['=', '\0']) {
            return Err(Problem::wrong_value(key, "this is not a valid name for an environment variable")
                .help("write `env: { NAME: value }`"));
        }
        Ok((name, word(value)?))
    };
    entries(node)?.into_iter().map(variable).collect()
}
