//! Steps that close, duplicate, send and poll an event's file descriptors.

use super::NAME;
use super::control::{ANY_EVENT, EVENT};
use super::kind::{CONFINED, CallRole, Completes, Explore, StepKind, Yields};
use crate::spec::results;
use crate::spec::syntax::Choice::{Number, Omit};
use crate::spec::syntax::{Draw, Key, Shape, Table, key, scalar};
use perfspec_workloads::script::{Action, Keep};

const KEEP: &[(&str, Keep)] = &[("nothing", Keep::Nothing), ("mapping", Keep::Mapping), ("event", Keep::Event)];
const MASK: Key = key("mask", Shape::Number, "The poll events to ask for, as a bit mask. Default: 1, which is POLLIN.");

pub(super) const STEPS: &[StepKind] = &[CLOSE, DUP, SEND, RECEIVE, WATCH, POLL];

pub(crate) const CLOSE: StepKind = StepKind {
    name: "close",
    about: "Closes an event. The harness first drains the ring buffer and reads the counter one last time.",
    keys: &[
        EVENT,
        key(
            "keep",
            Shape::Words(|| scalar::names(KEEP)),
            "What stays open. With `mapping`, the ring buffer stays mapped and is drained at the end. With `event`, only this task's file descriptor is closed, and the harness keeps its own. Default: `nothing`.",
        ),
    ],
    parse: |parser, table| {
        let keep = table.get("keep", |node| scalar::word(node, "value of `keep`", "", KEEP)).unwrap_or(Keep::Nothing);
        Some(Action::Close { event: parser.event(table)?, keep })
    },
    explore: Explore::InAnyTask,
    completes: Completes::AtContextSwitch,
    ..CONFINED
};

pub(crate) const DUP: StepKind = StepKind {
    name: "dup",
    about: "Duplicates an event's file descriptor and closes the original. Later steps use the duplicate.",
    keys: &[ANY_EVENT],
    parse: |parser, table| Some(Action::Duplicate { event: parser.event(table)? }),
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const SEND: StepKind = StepKind {
    name: "send",
    about: "Sends an event's file descriptor over a Unix socket, to the task that has a `receive` step for the event.",
    keys: &[EVENT],
    parse: |parser, table| Some(Action::Pass { event: parser.event(table)?, sends: true }),
    ..CONFINED
};

pub(crate) const RECEIVE: StepKind = StepKind {
    name: "receive",
    about: "Waits for the file descriptor from a `send` step. This task's later steps use the received descriptor.",
    keys: &[EVENT],
    parse: |parser, table| Some(Action::Pass { event: parser.event(table)?, sends: false }),
    may_block: true,
    ..CONFINED
};

pub(crate) const WATCH: StepKind = StepKind {
    name: "watch",
    about: "Adds an event to a new epoll set. The kernel polls the event once when it is added.",
    call: CallRole::UnderTest,
    keys: &[
        EVENT,
        MASK.drawn(Draw::Weighted(&[(2, Omit), (1, Number(64))])),
        key("edge", Shape::Flag, "Makes the watch edge-triggered, with EPOLLET."),
    ],
    parse: |parser, table| {
        let event = parser.event(table)?;
        parser.watched.push(event);
        let edge = if table.flag("edge") { libc::EPOLLET as u32 } else { 0 };
        Some(Action::Watch { event, mask: u32::from(mask(table)) | edge })
    },
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const POLL: StepKind = StepKind {
    name: "poll",
    about: "Polls an event. Polling clears the event's pending wakeup.",
    call: CallRole::UnderTest,
    yields: Yields::Result(&results::POLL),
    keys: &[
        EVENT,
        NAME,
        key("timeout", Shape::Text, "How long to wait for a wakeup, such as 10ms. Default: no wait."),
        MASK.drawn(Draw::Weighted(&[(3, Omit), (1, Number(64)), (1, Number(65)), (1, Number(4))])),
        key(
            "via",
            Shape::Words(|| vec!["poll", "epoll"]),
            "The system call to use. `epoll` waits on the set that an earlier `watch` step created. Default: `poll`.",
        )
        .drawn(Draw::NEVER),
    ],
    parse: |parser, table| {
        let (event, timeout) = (parser.event(table)?, table.get("timeout", scalar::duration).unwrap_or_default());
        if table.get("via", |node| scalar::word(node, "call", "", &[("poll", false), ("epoll", true)])) != Some(true) {
            return Some(Action::Poll { event, timeout, mask: Some(mask(table)) });
        }
        if !parser.watched.contains(&event) || table.value("mask").is_some() {
            table.refuse(
                "via",
                "`via: epoll` needs an earlier `watch` of this event, and any `mask` belongs on that `watch`",
            );
        }
        Some(Action::Poll { event, timeout, mask: None })
    },
    explore: Explore::InAnyTask,
    ..CONFINED
};

fn mask(table: &Table<'_>) -> u16 {
    table.get("mask", scalar::within(0..=u16::MAX.into())).map_or(libc::POLLIN as u16, |mask| mask as u16)
}
