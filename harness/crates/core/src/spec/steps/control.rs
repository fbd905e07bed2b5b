//! Steps that open, control and read events, and steps that record the time.

use super::kind::{CONFINED, CallRole, Changes, Completes, Explore, Reach, StepKind, Yields};
use super::memory::{PROT, prot};
use super::{Modification, NAME, StepParser};
use crate::spec::results;
use crate::spec::syntax::Choice::{Number, Omit, Text};
use crate::spec::syntax::{Choice, Draw, Key, Kind, Shape, Table, key, scalar};
use crate::spec::tool::Prompt;
use perfspec_workloads::ioctl;
use perfspec_workloads::script::{Action, Argument};

/// The largest buffer that a `read` step may ask for. The kernel limits a group's read to 16K.
const READ_LIMIT: u64 = 64 << 10;

/// The periods that `explore` tries. The last three are zero, the largest valid period and the first invalid one.
const PERIODS: &[Choice] =
    &[Number(1), Number(2), Number(3), Number(5), Number(0), Number((1 << 63) - 1), Number(1 << 63)];
/// The ioctls that `explore` tries. The kernel does not know the last one.
const REQUESTS: &[Choice] = &[
    Text("ENABLE"),
    Text("DISABLE"),
    Text("RESET"),
    Text("ID"),
    Text("PERIOD"),
    Text("SET_OUTPUT"),
    Text("QUERY_BPF"),
    Text("PAUSE_OUTPUT"),
    Number(0x24ff),
];

pub(super) const EVENT: Key = key("event", Shape::Text, "The name of the event.").drawn(Draw::ExactEvent);
pub(super) const ANY_EVENT: Key = EVENT.drawn(Draw::AnyEvent);
const GROUPED: &[Key] =
    &[ANY_EVENT, key("group", Shape::Flag, "Applies the ioctl to the event's whole group, with PERF_IOC_FLAG_GROUP.")];
const EACH_DESCRIPTOR: Key = key(
    "each_descriptor",
    Shape::Flag,
    "Gives a separate result, with a `cpu` field, for each of the event's file descriptors.",
)
.drawn(Draw::NEVER);

/// The implicit open of an event before the workload is a step of this kind too.
pub const OPEN: StepKind = StepKind {
    name: "open",
    about: "Opens events at this point, instead of before the first step of `workload`. Those with `start: auto` are then enabled.",
    call: CallRole::UnderTest,
    yields: Yields::Events,
    keys: &[key(
        "events",
        Shape::List(&Shape::Text),
        "The events to open. List each group leader before its siblings.",
    )],
    parse: |parser, table| {
        table.need("events", Ok)?;
        Some(Action::Open(table.list("events", |node| parser.names.event(node))))
    },
    runs_in_handler: false,
    completes: Completes::AtContextSwitchInMixedGroup,
    ..CONFINED
};

pub(super) const STEPS: &[StepKind] = &[
    OPEN, ENABLE, DISABLE, RESET, REFRESH, PERIOD, PAUSE, RESUME, REDIRECT, FILTER, MODIFY, IOCTL, PRCTL, READ,
    READ_PAGE, CLOCK, MAP_RING, DRAIN, MARK,
];

pub(crate) const ENABLE: StepKind = StepKind {
    name: "enable",
    about: "Enables an event, with PERF_EVENT_IOC_ENABLE.",
    call: CallRole::UnderTest,
    keys: GROUPED,
    parse: |parser, table| grouped(parser, table, ioctl::ENABLE),
    explore: Explore::InAnyTask,
    completes: Completes::AtContextSwitchInMixedGroup,
    ..CONFINED
};

pub(crate) const DISABLE: StepKind = StepKind {
    name: "disable",
    about: "Disables an event, with PERF_EVENT_IOC_DISABLE.",
    call: CallRole::UnderTest,
    keys: GROUPED,
    parse: |parser, table| grouped(parser, table, ioctl::DISABLE),
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const RESET: StepKind = StepKind {
    name: "reset",
    about: "Sets an event's count to zero, with PERF_EVENT_IOC_RESET.",
    call: CallRole::UnderTest,
    keys: GROUPED,
    parse: |parser, table| grouped(parser, table, ioctl::RESET),
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const REFRESH: StepKind = StepKind {
    name: "refresh",
    about: "Enables an event for a limited number of overflows, with PERF_EVENT_IOC_REFRESH.",
    call: CallRole::UnderTest,
    keys: &[
        EVENT,
        key("count", Shape::Number, "The number of further overflows to allow. Default: 1.").drawn(Draw::OneOf(&[
            Omit,
            Number(1),
            Number(2),
            Number(3),
            Number(0),
        ])),
    ],
    parse: |parser, table| {
        let count = table.get("count", scalar::bits).unwrap_or(1);
        parser.ioctl(table, ioctl::REFRESH, Some(Argument::Number(count)))
    },
    explore: Explore::InAnyTask,
    completes: Completes::AtContextSwitchInMixedGroup,
    ..CONFINED
};

pub(crate) const PERIOD: StepKind = StepKind {
    name: "period",
    about: "Changes an event's sample period, with PERF_EVENT_IOC_PERIOD.",
    call: CallRole::UnderTest,
    keys: &[
        EVENT,
        key("value", Shape::Number, "The new period, or the new frequency if the event samples by frequency.")
            .drawn(Draw::OneOf(PERIODS)),
    ],
    parse: |parser, table| {
        let value =
            table.need("value", scalar::bits).map(|value| Argument::Data(value.to_ne_bytes().to_vec(), Vec::new()));
        parser.ioctl(table, ioctl::PERIOD, value)
    },
    explore: Explore::InAnyTask,
    completes: Completes::AtContextSwitch,
    ..CONFINED
};

pub(crate) const PAUSE: StepKind = StepKind {
    name: "pause",
    about: "Pauses output to an event's ring buffer, with PERF_EVENT_IOC_PAUSE_OUTPUT.",
    call: CallRole::UnderTest,
    keys: &[EVENT],
    parse: |parser, table| parser.ioctl(table, ioctl::PAUSE_OUTPUT, Some(Argument::Number(1))),
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const RESUME: StepKind = StepKind {
    name: "resume",
    about: "Resumes output to an event's ring buffer, with PERF_EVENT_IOC_PAUSE_OUTPUT.",
    call: CallRole::UnderTest,
    keys: &[EVENT],
    parse: |parser, table| parser.ioctl(table, ioctl::PAUSE_OUTPUT, Some(Argument::Number(0))),
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const REDIRECT: StepKind = StepKind {
    name: "redirect",
    about: "Sends an event's records to another event's ring buffer, with PERF_EVENT_IOC_SET_OUTPUT. The kernel allows this only for an event with `ring: none`.",
    call: CallRole::UnderTest,
    keys: &[
        EVENT,
        key(
            "to",
            Shape::Text,
            "The event whose ring buffer gets the records from now on, or `none` to end the redirection.",
        )
        .drawn(Draw::ExactEvent),
    ],
    parse: |parser, table| {
        let to = table.need("to", |node| match &node.kind {
            Kind::Text(name) if name == "none" => Ok(Argument::Number(u64::MAX)),
            _ => parser.names.event(node).map(Argument::Event),
        });
        parser.ioctl(table, ioctl::SET_OUTPUT, to)
    },
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const FILTER: StepKind = StepKind {
    name: "filter",
    about: "Sets an event's tracepoint filter or address filter, with PERF_EVENT_IOC_SET_FILTER.",
    call: CallRole::UnderTest,
    keys: &[
        EVENT,
        key("text", Shape::Text, "The filter, in the kernel's syntax.").drawn(Draw::OneOf(&[
            Text("mask > 2"),
            Text("mask != 1"),
            Text("mask &&"),
        ])),
    ],
    parse: |parser, table| {
        let text = table.need("text", scalar::text).map(|text| Argument::Text([text.as_bytes(), &[0]].concat()));
        parser.ioctl(table, ioctl::SET_FILTER, text)
    },
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const MODIFY: StepKind = StepKind {
    name: "modify",
    about: "Changes the attr of an open event, with PERF_EVENT_IOC_MODIFY_ATTRIBUTES.",
    call: CallRole::UnderTest,
    keys: &[
        EVENT,
        key(
            "to",
            Shape::Event,
            "The event keys to change. They apply to the event as `events` declares it, so an earlier `modify` does not carry over. The event ends up enabled unless they include `disabled: true`.",
        ),
    ],
    parse: |parser, table| {
        let (event, changes) = (parser.event(table), table.need("to", Ok));
        let attr = parser.names.events.len() + parser.modifications.len();
        parser.modifications.push(Modification { event: event?, changes: changes?.clone() });
        Some(Action::Ioctl { event: event?, request: ioctl::MODIFY_ATTRIBUTES, argument: Argument::Attr(attr) })
    },
    completes: Completes::AtContextSwitchInMixedGroup,
    ..CONFINED
};

pub(crate) const IOCTL: StepKind = StepKind {
    name: "ioctl",
    about: "Makes any ioctl on an event. If the event has several file descriptors, the result is that of the first.",
    call: CallRole::UnderTest,
    yields: Yields::Result(&results::CALL),
    keys: &[
        EVENT,
        key("request", Shape::Words(|| scalar::names(&ioctl::ALL)), "The ioctl request, by name or by number.")
            .drawn(Draw::OneOf(REQUESTS)),
        key("arg", Shape::Any, "The argument of the ioctl, in any form that `syscall` takes. Default: 0.")
            .drawn(Draw::OneOf(&[Omit, Number(1), Number(2), Number(-1)])),
        NAME,
        EACH_DESCRIPTOR,
    ],
    parse: |parser, table| {
        let argument = table.get("arg", |node| parser.argument(node)).unwrap_or(Argument::Number(0));
        let request =
            table.need("request", |node| scalar::word_or_number(node, "ioctl", "perf_event_ioc_", &ioctl::ALL));
        parser.ioctl(table, request.unwrap_or_default(), Some(argument))
    },
    reach: Reach::Named,
    explore: Explore::InAnyTask,
    completes: Completes::AtContextSwitchInMixedGroup,
    ..CONFINED
};

pub(crate) const PRCTL: StepKind = StepKind {
    name: "prctl",
    about: "Enables or disables every event that this task opened, with prctl.",
    call: CallRole::UnderTest,
    keys: &[key("events", Shape::Words(|| vec!["enable", "disable"]), "Whether to enable or to disable the events.")],
    parse: |_, table| {
        let choices = [("enable", true), ("disable", false)];
        let enable = table.need("events", |node| scalar::word(node, "prctl", "pr_task_perf_events_", &choices))?;
        Some(Action::Prctl { enable })
    },
    explore: Explore::InMainTask,
    completes: Completes::AtContextSwitchInMixedGroup,
    ..CONFINED
};

pub(crate) const READ: StepKind = StepKind {
    name: "read",
    about: "Reads an event's counter with read(2).",
    call: CallRole::UnderTest,
    yields: Yields::Result(&results::READ),
    keys: &[
        ANY_EVENT,
        NAME,
        key("size", Shape::Number, "The size of the read buffer in bytes. Default: enough for any read format.")
            .drawn(Draw::Weighted(&[(10, Omit), (1, Number(0)), (1, Number(8)), (1, Number(16))])),
        EACH_DESCRIPTOR,
    ],
    parse: |parser, table| {
        let enough = 32 + 32 * (parser.names.copies + 1);
        let size = table.get("size", scalar::within(0..=READ_LIMIT)).unwrap_or(enough.min(READ_LIMIT)) as usize;
        Some(Action::Read { event: parser.event(table)?, size })
    },
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const READ_PAGE: StepKind = StepKind {
    name: "read_page",
    about: "Reads a counter without a system call, from the event's control page (`perf_event_mmap_page`). The read follows the page's sequence lock, and uses rdpmc if the page's `index` is not 0.",
    yields: Yields::Result(&results::PAGE_READ),
    keys: &[key("region", Shape::Text, "A region that a `map` step mapped with `event`."), NAME],
    parse: |parser, table| {
        let region = &parser.names.regions[table.need("region", |node| parser.names.place(node))?.region];
        if region.event.is_none() {
            table.refuse(
                "region",
                "this region does not map an event's control page; map one with the `event` option of `map`",
            );
        }
        let address = region.span.start;
        parser.names.sites.last_mut()?.event = region.event;
        Some(Action::ReadPage(address))
    },
    ..CONFINED
};

pub(crate) const CLOCK: StepKind = StepKind {
    name: "clock",
    about: "Reads CLOCK_MONOTONIC_RAW, the task's CPU time and the time-stamp counter. Unlike `mark`, this step causes no context switch.",
    yields: Yields::Result(&results::CLOCK),
    keys: &[NAME.drawn(Draw::NewName)],
    parse: |_, table| table.need("name", Ok).map(|_| Action::ReadClocks),
    changes: Changes::Nothing,
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const MAP_RING: StepKind = StepKind {
    name: "map_ring",
    about: "Maps an event's ring buffer in the workload and unmaps it again, to test whether the kernel allows the mapping.",
    call: CallRole::UnderTest,
    keys: &[
        EVENT,
        key("pages", Shape::Number, "The length of the mapping in pages, including the control page.")
            .drawn(Draw::OneOf(&[Number(1), Number(2), Number(3), Number(4), Number(9)])),
        key("offset", Shape::Number, "The offset to pass to mmap, in bytes. Default: 0.")
            .drawn(Draw::Weighted(&[(3, Omit), (1, Text("1 page"))])),
        PROT,
        key("shared", Shape::Flag, "With `false`, maps with MAP_PRIVATE instead of MAP_SHARED. Default: `true`."),
        key(
            "unmap",
            Shape::Number,
            "First tries to unmap only this many pages at the start of the mapping. `fails` then applies to that munmap.",
        )
        .drawn(Draw::NEVER),
    ],
    parse: |parser, table| {
        let pages = || scalar::pages_within(0..=1 << 30);
        let page = parser.fit.target.page();
        let (event, len) = (parser.event(table), table.need("pages", pages()));
        Some(Action::TryRing {
            offset: table.get("offset", scalar::unsigned).unwrap_or(0),
            prot: table.get("prot", prot).unwrap_or(libc::PROT_READ | libc::PROT_WRITE),
            flags: if table.get("shared", scalar::flag).unwrap_or(true) { libc::MAP_SHARED } else { libc::MAP_PRIVATE },
            unmap: table.get("unmap", pages()).unwrap_or(0) * page,
            event: event?,
            len: len? * page,
        })
    },
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const DRAIN: StepKind = StepKind {
    name: "drain",
    about: "Makes the harness read everything from an event's ring buffer and AUX area. A ring with `overwrite` is paused while it is read.",
    keys: &[EVENT],
    parse: |parser, table| Some(Action::Drain { event: parser.event(table)? }),
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const MARK: StepKind = StepKind {
    name: "mark",
    about: "Names this moment, and records the clocks and each ring buffer's position and control page. The marks `start` and `end` always exist.",
    yields: Yields::Moment,
    keys: &[
        key("name", Shape::Text, "The name by which expectations refer to the mark.").drawn(Draw::NewName),
        key("signal", Shape::Text, "A signal to send to the spec's `recorder`, such as SIGUSR2.").drawn(Draw::NEVER),
        key(
            "control",
            Shape::Text,
            "A line to write to the FIFO `<control>` of the spec's `recorder`, such as `enable`.",
        )
        .drawn(Draw::NEVER),
    ],
    parse: |parser, table| {
        let signal = table.get("signal", super::signals::any_signal).map(Prompt::Signal);
        let control = table.get("control", scalar::text).map(Prompt::Control);
        let id = parser.names.sites.len() as u32 - 1;
        parser.names.prompts.extend(control.into_iter().chain(signal).map(|prompt| (id, prompt)));
        if parser.runs > 1 {
            table.refuse("name", "a mark names a single moment, so it cannot be inside a `repeat`");
        }
        if table.need("name", scalar::text).is_some_and(|name| name == "start" || name == "end") {
            table.refuse("name", "the marks `start` and `end` always exist; choose another name");
        }
        Some(Action::Mark)
    },
    changes: Changes::Nothing,
    runs_in_handler: false,
    explore: Explore::InMainTask,
    ..CONFINED
};

fn grouped(parser: &mut StepParser<'_>, table: &Table<'_>, request: u64) -> Option<Action> {
    parser.ioctl(table, request, Some(Argument::Number(if table.flag("group") { ioctl::FLAG_GROUP } else { 0 })))
}

impl StepParser<'_> {
    /// Parses the `event` option, and stores the event in the current step's site.
    pub(super) fn event(&mut self, table: &Table<'_>) -> Option<usize> {
        let event = table.need("event", |node| self.names.event(node));
        self.names.sites.last_mut()?.event = event;
        event
    }

    pub(super) fn ioctl(&mut self, table: &Table<'_>, request: u64, argument: Option<Argument>) -> Option<Action> {
        Some(Action::Ioctl { event: self.event(table)?, request, argument: argument? })
    }
}
