//! Steps that handle, block and send signals.

use super::StepParser;
use super::kind::{CONFINED, CallRole, Changes, DEFAULT, Explore, Reach, StepKind};
use super::tasks::OWN_STEPS;
use crate::spec::syntax::Choice::Text;
use crate::spec::syntax::{Draw, Key, Node, Parsed, Problem, Shape, Table, items, key, scalar};
use perfspec_workloads::OneOf;
use perfspec_workloads::script::{Action, EVENT_SIGNALS};

/// Signals that a spec can send but not handle. The workload either does not catch them or reports them as a crash.
const OTHER_SIGNALS: [(&str, i32); 8] = [
    ("SIGKILL", libc::SIGKILL),
    ("SIGTERM", libc::SIGTERM),
    ("SIGSTOP", libc::SIGSTOP),
    ("SIGCONT", libc::SIGCONT),
    ("SIGSEGV", libc::SIGSEGV),
    ("SIGBUS", libc::SIGBUS),
    ("SIGILL", libc::SIGILL),
    ("SIGABRT", libc::SIGABRT),
];

const SIGNAL: &[Key] = &[key("signal", Shape::Words(|| scalar::names(&EVENT_SIGNALS)), "The name of the signal.")
    .drawn(Draw::OneOf(&[Text("SIGRT"), Text("SIGTRAP")]))];
const ANY_SIGNAL: Key = key("signal", Shape::Words(|| scalar::names(&all_signals())), "The name of the signal.");

pub(super) const STEPS: &[StepKind] = &[ON_SIGNAL, KILL, BLOCK, UNBLOCK];

pub(crate) const ON_SIGNAL: StepKind = StepKind {
    name: "on_signal",
    about: "Installs a signal handler that runs `steps` in whichever task gets the signal. With `action`, sets this process's disposition of the signal instead.",
    keys: &[
        ANY_SIGNAL,
        OWN_STEPS,
        key(
            "action",
            Shape::Words(|| vec!["default", "ignore"]),
            "The disposition to set instead of a handler: `default` is SIG_DFL, which for most signals kills the process, and `ignore` is SIG_IGN.",
        ),
    ],
    parse: on_signal,
    changes: Changes::ProgramContext,
    runs_in_handler: false,
    ..CONFINED
};

pub(crate) const KILL: StepKind = StepKind {
    name: "kill",
    about: "Sends a signal to a task.",
    call: CallRole::UnderTest,
    keys: &[
        key("task", Shape::Text, "The name of the task to send the signal to."),
        key("signal", ANY_SIGNAL.shape, "The signal to send. Default: SIGKILL."),
        key(
            "process",
            Shape::Flag,
            "Sends the signal to the task's whole process, so that any of its threads may handle it.",
        ),
    ],
    parse: |parser, table| {
        let signal = table.get("signal", any_signal).unwrap_or(libc::SIGKILL);
        Some(Action::Kill { task: parser.named_task(table)?, signal, process: table.flag("process") })
    },
    may_block: false,
    reach: Reach::Named,
    runs_in_handler: true,
    ..DEFAULT
};

pub(crate) const BLOCK: StepKind = StepKind {
    name: "block",
    about: "Blocks a signal in this task.",
    keys: SIGNAL,
    parse: |_, table| Some(Action::Mask { signal: table.need("signal", caught_signal)?, block: true }),
    changes: Changes::ProgramContext,
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const UNBLOCK: StepKind = StepKind {
    name: "unblock",
    about: "Unblocks a signal in this task.",
    keys: SIGNAL,
    parse: |_, table| Some(Action::Mask { signal: table.need("signal", caught_signal)?, block: false }),
    explore: Explore::InAnyTask,
    ..CONFINED
};

fn all_signals() -> Vec<(&'static str, i32)> {
    [&EVENT_SIGNALS[..], &OTHER_SIGNALS].concat()
}

pub(super) fn any_signal(node: &Node) -> Parsed<i32> {
    scalar::word(node, "signal", "", &all_signals())
}

pub fn caught_signal(node: &Node) -> Parsed<i32> {
    scalar::word(node, "signal", "", &EVENT_SIGNALS)
}

/// Parses the ways in which a process may end into wait statuses. A name is a signal, and a number is an exit status.
pub fn endings(node: &Node) -> Parsed<OneOf> {
    let status = |item| match scalar::integer(item) {
        Ok(_) => scalar::within(0..=255)(item).map(|code| (code as i32) << 8),
        Err(_) => any_signal(item),
    };
    let statuses = items(node).iter().map(status).collect::<Parsed<Vec<_>>>()?;
    OneOf::new(&statuses).ok_or_else(|| {
        Problem::wrong_value(node, format!("give between one and {} signals or exit statuses", OneOf::MOST))
    })
}

/// Formats wait statuses, as in `status 0 or SIGKILL`.
pub fn ending_names(endings: OneOf) -> String {
    let name = |status: i32| match all_signals().into_iter().find(|&(_, signal)| signal == status) {
        Some((name, _)) => name.to_owned(),
        None => format!("status {}", status >> 8),
    };
    endings.numbers().map(name).collect::<Vec<_>>().join(" or ")
}

fn on_signal(parser: &mut StepParser<'_>, table: &Table<'_>) -> Option<Action> {
    if table.value("action").is_some() {
        if table.value("steps").is_some() {
            table.refuse("action", "give either `steps` or `action`");
        }
        let ignored =
            table.get("action", |node| scalar::word(node, "action", "", &[("default", false), ("ignore", true)]));
        return Some(Action::Disposition { signal: table.need("signal", any_signal)?, ignored: ignored? });
    }
    let (signal, list) = (table.need("signal", caught_signal), table.need("steps", Ok));
    let was_in_handler = std::mem::replace(&mut parser.in_handler, true);
    let steps = parser.steps(list);
    parser.in_handler = was_in_handler;
    Some(Action::Handle { signal: signal?, steps })
}
