//! Steps that control events, read them, and note a moment.

use super::memory::{PROT, prot};
use super::{CallRole, Modification, NAME, StepKind, StepParser, Yields};
use crate::spec::results;
use crate::spec::syntax::{Key, Kind, Shape, Table, key, scalar};
use perfspec_workloads::ioctl;
use perfspec_workloads::script::{Action, Argument, BASE_PAGE};

/// The kernel caps a group's read at 16K.
const READ_LIMIT: u64 = 64 << 10;

pub(super) const EVENT: Key = key("event", Shape::Text, "The name of the event.");
const GROUPED: &[Key] =
    &[EVENT, key("group", Shape::Flag, "Applies the ioctl to the event's whole group, with PERF_IOC_FLAG_GROUP.")];
const EACH_DESCRIPTOR: Key = key(
    "each_descriptor",
    Shape::Flag,
    "Gives a separate result, with a `cpu` field, for each of the event's file descriptors.",
);

/// An event that no step opens is opened by a step of this kind before the workload.
pub const OPEN: StepKind = StepKind {
    name: "open",
    about: "Opens events at this point, instead of before the first step of `workload`. Those with `start: auto` are then enabled.",
    call: CallRole::UnderTest,
    yields: Yields::Events,
    needs: &[],
    keys: &[key(
        "events",
        Shape::List(&Shape::Text),
        "The events to open. List each group leader before its siblings.",
    )],
    parse: |parser, table| {
        table.need("events", Ok)?;
        Some(Action::Open(table.list("events", |node| parser.names.event(node))))
    },
};

pub(super) const STEPS: &[StepKind] = &[
    OPEN,
    StepKind {
        name: "enable",
        about: "Enables an event, with PERF_EVENT_IOC_ENABLE.",
        call: CallRole::UnderTest,
        yields: Yields::Nothing,
        needs: &[],
        keys: GROUPED,
        parse: |parser, table| grouped(parser, table, ioctl::ENABLE),
    },
    StepKind {
        name: "disable",
        about: "Disables an event, with PERF_EVENT_IOC_DISABLE.",
        call: CallRole::UnderTest,
        yields: Yields::Nothing,
        needs: &[],
        keys: GROUPED,
        parse: |parser, table| grouped(parser, table, ioctl::DISABLE),
    },
    StepKind {
        name: "reset",
        about: "Sets an event's count to zero, with PERF_EVENT_IOC_RESET.",
        call: CallRole::UnderTest,
        yields: Yields::Nothing,
        needs: &[],
        keys: GROUPED,
        parse: |parser, table| grouped(parser, table, ioctl::RESET),
    },
    StepKind {
        name: "refresh",
        about: "Enables an event for a limited number of overflows, with PERF_EVENT_IOC_REFRESH.",
        call: CallRole::UnderTest,
        yields: Yields::Nothing,
        needs: &[],
        keys: &[EVENT, key("count", Shape::Number, "The number of further overflows to allow. Default: 1.")],
        parse: |parser, table| {
            let count = table.get("count", scalar::bits).unwrap_or(1);
            parser.ioctl(table, ioctl::REFRESH, Some(Argument::Number(count)))
        },
    },
    StepKind {
        name: "period",
        about: "Changes an event's sample period, with PERF_EVENT_IOC_PERIOD.",
        call: CallRole::UnderTest,
        yields: Yields::Nothing,
        needs: &[],
        keys: &[
            EVENT,
            key("value", Shape::Number, "The new period, or the new frequency if the event samples by frequency."),
        ],
        parse: |parser, table| {
            let value =
                table.need("value", scalar::bits).map(|value| Argument::Data(value.to_ne_bytes().to_vec(), Vec::new()));
            parser.ioctl(table, ioctl::PERIOD, value)
        },
    },
    StepKind {
        name: "pause",
        about: "Pauses output to an event's ring buffer, with PERF_EVENT_IOC_PAUSE_OUTPUT.",
        call: CallRole::UnderTest,
        yields: Yields::Nothing,
        needs: &[],
        keys: &[EVENT],
        parse: |parser, table| parser.ioctl(table, ioctl::PAUSE_OUTPUT, Some(Argument::Number(1))),
    },
    StepKind {
        name: "resume",
        about: "Resumes output to an event's ring buffer, with PERF_EVENT_IOC_PAUSE_OUTPUT.",
        call: CallRole::UnderTest,
        yields: Yields::Nothing,
        needs: &[],
        keys: &[EVENT],
        parse: |parser, table| parser.ioctl(table, ioctl::PAUSE_OUTPUT, Some(Argument::Number(0))),
    },
    StepKind {
        name: "redirect",
        about: "Sends an event's records to another event's ring buffer, with PERF_EVENT_IOC_SET_OUTPUT. The kernel allows this only for an event with `ring: none`.",
        call: CallRole::UnderTest,
        yields: Yields::Nothing,
        needs: &[],
        keys: &[
            EVENT,
            key(
                "to",
                Shape::Text,
                "The event whose ring buffer gets the records from now on, or `none` to end the redirection.",
            ),
        ],
        parse: |parser, table| {
            let to = table.need("to", |node| match &node.kind {
                Kind::Text(name) if name == "none" => Ok(Argument::Number(u64::MAX)),
                _ => parser.names.event(node).map(Argument::Event),
            });
            parser.ioctl(table, ioctl::SET_OUTPUT, to)
        },
    },
    StepKind {
        name: "filter",
        about: "Sets an event's tracepoint filter or address filter, with PERF_EVENT_IOC_SET_FILTER.",
        call: CallRole::UnderTest,
        yields: Yields::Nothing,
        needs: &[],
        keys: &[EVENT, key("text", Shape::Text, "The filter, in the kernel's syntax.")],
        parse: |parser, table| {
            let text = table.need("text", scalar::text).map(|text| Argument::Text([text.as_bytes(), &[0]].concat()));
            parser.ioctl(table, ioctl::SET_FILTER, text)
        },
    },
    StepKind {
        name: "modify",
        about: "Changes the attr of an open event, with PERF_EVENT_IOC_MODIFY_ATTRIBUTES.",
        call: CallRole::UnderTest,
        yields: Yields::Nothing,
        needs: &[],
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
    },
    StepKind {
        name: "ioctl",
        about: "Makes any ioctl on an event. If the event has several file descriptors, the result is that of the first.",
        call: CallRole::UnderTest,
        yields: Yields::Result(&results::CALL),
        needs: &[],
        keys: &[
            EVENT,
            key("request", Shape::Words(|| scalar::names(&ioctl::ALL)), "The ioctl request, by name or by number."),
            key("arg", Shape::Any, "The argument of the ioctl, in any form that `syscall` takes. Default: 0."),
            NAME,
            EACH_DESCRIPTOR,
        ],
        parse: |parser, table| {
            let argument = table.get("arg", |node| parser.argument(node)).unwrap_or(Argument::Number(0));
            let request =
                table.need("request", |node| scalar::word_or_number(node, "ioctl", "perf_event_ioc_", &ioctl::ALL));
            parser.ioctl(table, request.unwrap_or_default(), Some(argument))
        },
    },
    StepKind {
        name: "prctl",
        about: "Enables or disables every event that this task opened, with prctl.",
        call: CallRole::UnderTest,
        yields: Yields::Nothing,
        needs: &[],
        keys: &[key(
            "events",
            Shape::Words(|| vec!["enable", "disable"]),
            "Whether to enable or to disable the events.",
        )],
        parse: |_, table| {
            let choices = [("enable", true), ("disable", false)];
            let enable = table.need("events", |node| scalar::word(node, "prctl", "pr_task_perf_events_", &choices))?;
            Some(Action::Prctl { enable })
        },
    },
    StepKind {
        name: "read",
        about: "Reads an event's counter with read(2).",
        call: CallRole::UnderTest,
        yields: Yields::Result(&results::READ),
        needs: &[],
        keys: &[
            EVENT,
            NAME,
            key("size", Shape::Number, "The size of the read buffer in bytes. Default: enough for any read format."),
            EACH_DESCRIPTOR,
        ],
        parse: |parser, table| {
            let enough = 32 + 32 * (parser.names.copies + 1);
            let size = table.get("size", scalar::within(0..=READ_LIMIT)).unwrap_or(enough.min(READ_LIMIT)) as usize;
            Some(Action::Read { event: parser.event(table)?, size })
        },
    },
    StepKind {
        name: "read_page",
        about: "Reads a counter without a system call, from the event's control page (`perf_event_mmap_page`). The read follows the page's sequence lock, and uses rdpmc if the page's `index` is not 0.",
        call: CallRole::None,
        yields: Yields::Result(&results::PAGE_READ),
        needs: &[],
        keys: &[key("region", Shape::Text, "A region that a `map` step mapped with `event`."), NAME],
        parse: |parser, table| {
            let region = &parser.names.regions[table.need("region", |node| parser.names.place(node))?.region];
            if region.event.is_none() {
                table.refuse("region", "this region is no control page; map one with `event`");
            }
            let address = region.span.start;
            parser.names.sites.last_mut()?.event = region.event;
            Some(Action::ReadPage(address))
        },
    },
    StepKind {
        name: "clock",
        about: "Reads CLOCK_MONOTONIC_RAW, the task's CPU time and the time-stamp counter. Unlike `mark`, this step causes no context switch.",
        call: CallRole::None,
        yields: Yields::Result(&results::CLOCK),
        needs: &[],
        keys: &[NAME],
        parse: |_, table| table.need("name", Ok).map(|_| Action::ReadClocks),
    },
    StepKind {
        name: "map_ring",
        about: "Maps an event's ring buffer in the workload and unmaps it again, to test whether the kernel allows the mapping.",
        call: CallRole::UnderTest,
        yields: Yields::Nothing,
        needs: &[],
        keys: &[
            EVENT,
            key("pages", Shape::Number, "The length of the mapping in pages, including the control page."),
            key("offset", Shape::Number, "The offset to pass to mmap, in bytes. Default: 0."),
            PROT,
            key("shared", Shape::Flag, "With `false`, maps with MAP_PRIVATE instead of MAP_SHARED. Default: `true`."),
            key(
                "unmap",
                Shape::Number,
                "Unmaps this many pages before unmapping the whole. `fails` then applies to this partial munmap.",
            ),
        ],
        parse: |parser, table| {
            let pages = || scalar::within(0..=1 << 30);
            let (event, len) = (parser.event(table), table.need("pages", pages()));
            Some(Action::TryRing {
                offset: table.get("offset", scalar::unsigned).unwrap_or(0),
                prot: table.get("prot", prot).unwrap_or(libc::PROT_READ | libc::PROT_WRITE),
                flags: if table.get("shared", scalar::flag).unwrap_or(true) {
                    libc::MAP_SHARED
                } else {
                    libc::MAP_PRIVATE
                },
                unmap: table.get("unmap", pages()).unwrap_or(0) * BASE_PAGE,
                event: event?,
                len: len? * BASE_PAGE,
            })
        },
    },
    StepKind {
        name: "drain",
        about: "Makes the harness read everything from an event's ring buffer and AUX area. A ring with `overwrite` is paused while it is read.",
        call: CallRole::None,
        yields: Yields::Nothing,
        needs: &[],
        keys: &[EVENT],
        parse: |parser, table| Some(Action::Drain { event: parser.event(table)? }),
    },
    StepKind {
        name: "mark",
        about: "Names this moment, and records the clocks and each ring buffer's position and control page. The marks `start` and `end` always exist.",
        call: CallRole::None,
        yields: Yields::Moment,
        needs: &[],
        keys: &[key("name", Shape::Text, "The name by which expectations refer to the mark.")],
        parse: |parser, table| {
            if parser.runs > 1 {
                table.refuse("name", "a mark names one moment, so it cannot be in a `repeat`");
            }
            if table.need("name", scalar::text).is_some_and(|name| name == "start" || name == "end") {
                table.refuse("name", "`start` and `end` already mark the two ends of the workload");
            }
            Some(Action::Mark)
        },
    },
];

fn grouped(parser: &mut StepParser<'_>, table: &Table<'_>, request: u64) -> Option<Action> {
    parser.ioctl(table, request, Some(Argument::Number(if table.flag("group") { ioctl::FLAG_GROUP } else { 0 })))
}

impl StepParser<'_> {
    /// Reads the `event` key, and notes that event as the current step's.
    pub(super) fn event(&mut self, table: &Table<'_>) -> Option<usize> {
        let event = table.need("event", |node| self.names.event(node));
        self.names.sites.last_mut()?.event = event;
        event
    }

    pub(super) fn ioctl(&mut self, table: &Table<'_>, request: u64, argument: Option<Argument>) -> Option<Action> {
        Some(Action::Ioctl { event: self.event(table)?, request, argument: argument? })
    }
}
