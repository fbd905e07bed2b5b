//! The areas in which kernels tend to break. Each case has a few topics, which make certain event keys and steps more
//! likely. Keys and steps that no topic lists still come up occasionally.

use super::dice::Dice;
use super::events::Source::{self, *};
use super::nodes::{OMIT, list, map};
use crate::spec::steps::StepKind;
use crate::spec::steps::code::SPIN;
use crate::spec::steps::control::{
    DISABLE, DRAIN, ENABLE, FILTER, IOCTL, MAP_RING, PAUSE, PERIOD, PRCTL, READ, REDIRECT, REFRESH, RESET, RESUME,
};
use crate::spec::steps::descriptors::{CLOSE, DUP, POLL};
use crate::spec::steps::signals::{BLOCK, UNBLOCK};
use crate::spec::steps::tasks::{MIGRATE, RENAME, SLEEP};
use crate::yaml::Node;
use Move::*;
use std::sync::LazyLock;

/// A placeholder in `group` and `ring.with`, which is later replaced by a suitable earlier event.
pub const EARLIER: &str = "earlier";
pub const FIRST_CHILD: &str = "child1";
/// The cgroups that `setup` creates for a case that uses cgroups.
pub const CGROUPS: [&str; 3] = ["box", "box/inner", "other"];

pub struct Topic {
    weight: u32,
    /// What the topic's events count. If the list is empty, they may count anything.
    pub sources: &'static [Source],
    /// Event keys, each with the values to choose from. Most events of the case get each of these keys.
    pub keys: Vec<(&'static str, Vec<Node>)>,
    pub moves: Vec<Move>,
}

/// Something that the explorer can add to a task: a single step, or a scene that `steps.rs` writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    Step(&'static StepKind),
    /// Makes one of the events occur a few times.
    Hit,
    /// Makes one of the events occur often enough to fill a small ring buffer.
    Flood,
    /// Maps a region, and may then change or unmap it.
    Mapping,
    HugePage,
    Exec,
    Cgroup,
    /// Starts a child, lets one take a turn, or ends one.
    Child,
    /// Lets time pass between two reads.
    Gap,
    /// Makes another task take the CPU away from the main task.
    Preemption,
    Epoll,
    Handler,
    Modify,
    PidNamespace,
    Hotplug,
}

/// Lists values of any type. A value that is listed twice is twice as likely.
macro_rules! choices {
    ($($value:expr),*) => { vec![$(Node::from($value)),*] };
}

fn topic(weight: u32, sources: &'static [Source]) -> Topic {
    Topic { weight, sources, keys: Vec::new(), moves: Vec::new() }
}

impl Topic {
    fn key(self, key: &'static str, value: impl Into<Node>) -> Topic {
        self.one_of(key, vec![value.into()])
    }

    fn one_of(mut self, key: &'static str, values: Vec<Node>) -> Topic {
        self.keys.push((key, values));
        self
    }

    fn sampling(self) -> Topic {
        self.one_of("period", choices![1, 1, 1, 2, 3])
    }

    fn times(self) -> Topic {
        self.key("read", "time_enabled").key("read", "time_running")
    }

    fn moves(self, moves: impl Into<Vec<Move>>) -> Topic {
        Topic { moves: moves.into(), ..self }
    }
}

fn on_task(task: &str, cpus: Node) -> Node {
    map! { "task": task, "cpus": cpus }
}

fn on_cpu(cpu: u32) -> Node {
    map! { "cpus": list([cpu]) }
}

pub fn on_cgroup(cgroup: &str) -> Node {
    map! { "cgroup": cgroup, "cpus": "all" }
}

/// The sources whose counts depend only on the steps.
const EXACT: &[Source] = &[MinorFaults, MinorFaults, Faults, Store, Entry];

pub static TOPICS: LazyLock<Vec<Topic>> = LazyLock::new(|| {
    vec![
        // Samples and their fields.
        topic(5, EXACT).sampling().key("sample", "period").key("sample", "ip").key("sample", "addr"),
        topic(3, EXACT)
            .sampling()
            .key("sample", "callchain")
            .one_of("sample_max_stack", choices![1, 2, 3, 5])
            .moves([Hit]),
        topic(3, EXACT)
            .sampling()
            .key("sample", "cpu")
            .key("sample", "tid")
            .key("track", "comm")
            .key("sample_id_all", true)
            .moves([Step(&MIGRATE), Step(&RENAME)]),
        topic(2, &[MinorFaults])
            .key("period", 1)
            .key("sample", "addr")
            .key("sample", "data_page_size")
            .key("sample", "code_page_size")
            .moves([HugePage]),
        topic(4, EXACT)
            .sampling()
            .key("sample", "read")
            .key("sample", "tid")
            .times()
            .one_of("read", choices!["id", "lost", "group"])
            .moves([Step(&SLEEP), Child]),
        topic(3, &[])
            .sampling()
            .key("sample", "time")
            .one_of("clockid", choices!["monotonic", "monotonic_raw", "realtime", "boottime", "tai"])
            .one_of("track", choices!["task", "comm"])
            .key("sample_id_all", true)
            .moves([Step(&RENAME), Child]),
        // Rings.
        topic(4, EXACT)
            .key("period", 1)
            .one_of("ring.pages", choices![1, 1, 2])
            .key("sample", "ip")
            .key("sample", "addr")
            .key("sample", "tid")
            .key("sample", "id")
            .key("read", "lost")
            .moves([Flood, Step(&DRAIN)]),
        topic(4, EXACT)
            .key("period", 1)
            .key("overwrite", true)
            .one_of("ring.pages", choices![1, 2, 8])
            .key("sample", "addr")
            .key("sample", "tid")
            .moves([Flood, Step(&DRAIN), Step(&PAUSE), Step(&RESUME)]),
        topic(4, EXACT).sampling().key("read", "lost").moves([Step(&PAUSE), Step(&RESUME), Step(&READ)]),
        topic(5, EXACT)
            .key("period", 1)
            .key("ring.drain", "manual")
            .one_of("wakeup_events", choices![1, 1, 2, 3])
            .moves([Step(&POLL), Step(&POLL), Epoll]),
        topic(2, EXACT)
            .key("period", 1)
            .key("ring.drain", "manual")
            .one_of("ring.watermark", choices![8, 40, 100, 5000])
            .key("track", "comm")
            .moves([Step(&POLL), Epoll, Step(&RENAME)]),
        topic(5, EXACT)
            .sampling()
            .key("ring.with", EARLIER)
            .key("ring.drain", "manual")
            .one_of("wakeup_events", choices![1, 2])
            .moves([Step(&POLL), Epoll, Step(&REDIRECT), Step(&CLOSE)]),
        topic(1, &[]).one_of("ring.pages", choices![0, 1, "none"]).moves([
            Step(&MAP_RING),
            Step(&REDIRECT),
            Step(&CLOSE),
            Step(&DUP),
        ]),
        // Sideband.
        topic(5, &[Dummy, Dummy, MinorFaults])
            .key("track", "mmap")
            .key("track", "mmap_data")
            .one_of("track", choices!["mmap2", "mmap2", "comm", "build_id"])
            .moves([Mapping, Mapping]),
        topic(5, &[Dummy, Entry])
            .key("track", "task")
            .key("track", "comm")
            .one_of("track", choices!["comm_exec", "namespaces"])
            .key("sample_id_all", true)
            .key("sample", "tid")
            .key("sample", "id")
            .key("sample", "stream_id")
            .key("inherit", true)
            .moves([Child, Step(&RENAME), Exec]),
        topic(2, &[Dummy])
            .key("track", "context_switch")
            .key("sample_id_all", true)
            .key("sample", "tid")
            .moves([Preemption, Step(&SLEEP)]),
        topic(1, EXACT)
            .key("period", 1)
            .key("sample", "tid")
            .one_of("track", choices!["task", "comm"])
            .key("inherit", true)
            .moves([PidNamespace]),
        // Groups, inheritance and lifetimes.
        topic(9, &[])
            .key("group", EARLIER)
            .key("read", "group")
            .one_of("read", choices!["id", "lost", "time_enabled"])
            .moves([Step(&ENABLE), Step(&DISABLE), Step(&RESET), Step(&READ), Step(&CLOSE)]),
        topic(3, EXACT)
            .key("group", EARLIER)
            .key("read", "group")
            .key("read", "lost")
            .sampling()
            .key("ring.pages", 1)
            .moves([Flood, Step(&PAUSE), Step(&READ)]),
        topic(9, &[])
            .key("inherit", true)
            .one_of("inherit_stat", choices![true, OMIT, OMIT, OMIT])
            .one_of("inherit_thread", choices![true, OMIT, OMIT, OMIT, OMIT])
            .moves([Child, Child, Step(&READ), Step(&ENABLE), Step(&DISABLE)]),
        topic(5, &[Entry, Entry, Dummy, TaskClock])
            .key("inherit", true)
            .key("enable_on_exec", true)
            .key("start", "disabled")
            .moves([Child, Child, Exec, Step(&RENAME), Step(&READ)]),
        topic(2, &[Entry, Dummy, Faults]).key("remove_on_exec", true).key("inherit", true).moves([
            Child,
            Exec,
            Step(&READ),
        ]),
        topic(6, &[])
            .key("target", on_task(FIRST_CHILD, OMIT))
            .one_of("group", choices![EARLIER, OMIT])
            .one_of("read", choices!["group", "time_enabled"])
            .one_of("ring.drain", choices!["manual", OMIT])
            .moves([Child, Child, Step(&READ), Step(&POLL)]),
        // Control calls and signals.
        topic(5, EXACT)
            .one_of("period", choices![1, 2, 5, 1000])
            .one_of("start", choices!["disabled", "auto"])
            .moves([Step(&REFRESH), Step(&PERIOD), Step(&ENABLE), Step(&DISABLE), Step(&RESET)]),
        topic(2, &[]).one_of("start", choices!["disabled", "open", "auto"]).moves([
            Step(&PRCTL),
            Step(&ENABLE),
            Step(&DISABLE),
            Step(&READ),
            Step(&IOCTL),
        ]),
        topic(3, &[Store, Entry])
            .one_of("inherit", choices![true, OMIT])
            .one_of("period", choices![1, OMIT])
            .moves([Modify, Child]),
        topic(5, EXACT).sampling().key("signal", "SIGRT").one_of("inherit", choices![true, OMIT, OMIT]).moves([
            Child,
            Step(&REFRESH),
            Handler,
            Step(&BLOCK),
            Step(&UNBLOCK),
        ]),
        topic(3, EXACT)
            .sampling()
            .key("sigtrap", true)
            .one_of("sig_data", choices![7, "cell"])
            .one_of("inherit", choices![true, OMIT])
            .moves([Child, Step(&BLOCK), Step(&UNBLOCK)]),
        // Time.
        topic(6, &[])
            .times()
            .one_of("target", choices![OMIT, OMIT, on_task("main", list([0])), on_task("main", list([1]))])
            .moves([Gap, Step(&READ), Step(&MIGRATE), Step(&ENABLE), Step(&DISABLE)]),
        topic(4, &[Dummy, CpuClock, Entry])
            .times()
            .one_of("target", choices![on_cpu(0), on_cpu(0), on_cpu(1), OMIT])
            .moves([Gap, Gap, Child, Step(&DISABLE), Step(&ENABLE)]),
        topic(3, &[CpuClock, TaskClock])
            .one_of("period", choices![500_000, OMIT])
            .one_of("freq", choices![2000, 1000])
            .key("sample", "period")
            .moves([Step(&SPIN), Step(&READ), Step(&DISABLE), Step(&ENABLE)]),
        topic(1, &[Dummy, CpuClock]).times().key("target", on_cpu(1)).moves([Hotplug]),
        // Cgroups.
        topic(4, &[MinorFaults, Entry, CpuClock])
            .one_of("target", choices![on_cgroup(CGROUPS[0]), on_cgroup(CGROUPS[1])])
            .times()
            .moves([Cgroup, Cgroup, Step(&READ), Child]),
        topic(1, &[Dummy, MinorFaults]).key("track", "cgroup").key("period", 1).key("sample", "cgroup").moves([Cgroup]),
        // Tracing.
        topic(4, &[Tracepoint])
            .sampling()
            .one_of("sample", choices!["raw", "id", "tid"])
            .one_of("sample", choices!["id", "time", "period"])
            .one_of("filter", choices!["mask > 1", "mask == 2", OMIT])
            .one_of("inherit", choices![true, OMIT])
            .moves([Child, Step(&FILTER)]),
        topic(1, &[Uprobe]).sampling().key("sample", "ip").one_of("inherit", choices![true, OMIT]).moves([Child]),
        topic(1, &[Sites]).one_of("period", choices![1, OMIT]).one_of("sample", choices!["ip", "raw"]).moves([Child]),
        // Values at a limit and past it.
        topic(2, &[]).one_of("size", choices![0, 63, 64, 72, 96, 128, "1 page", "1 page + 1"]),
        topic(2, &[MinorFaults, CpuClock])
            .one_of("freq", choices![1, "sysctl.perf_event_max_sample_rate", "sysctl.perf_event_max_sample_rate + 1"])
            .moves([Step(&PERIOD)]),
        topic(1, EXACT)
            .one_of("period", choices![(1u64 << 63) - 1, 1u64 << 63, 1])
            .key("sample", "callchain")
            .one_of("sample_max_stack", choices!["sysctl.perf_event_max_stack", "sysctl.perf_event_max_stack + 1"])
            .moves([Step(&PERIOD)]),
        topic(4, &[Hardware])
            .one_of("period", choices![100_003, OMIT])
            .one_of("precise_ip", choices![1, 2, OMIT, OMIT, OMIT])
            .key("sample", "ip")
            .one_of("group", choices![EARLIER, OMIT])
            .key("read", "time_enabled")
            .moves([Step(&SPIN), Step(&READ), Step(&ENABLE), Step(&DISABLE)]),
    ]
});

pub fn choose(dice: &mut Dice) -> Vec<&'static Topic> {
    let (count, _) = *dice.weighted(&[(1, 3), (2, 5), (3, 2)], |&(_, weight)| weight);
    (0..count).map(|_| dice.weighted(&TOPICS, |topic| topic.weight)).collect()
}

/// Whether any of the topics favours this move.
pub fn favour(topics: &[&Topic], favoured: Move) -> bool {
    topics.iter().any(|topic| topic.moves.contains(&favoured))
}
