//! Chooses the events of a case from the tables of keys and fields, and removes whatever would make a run
//! unpredictable.

use super::dice::Dice;
use super::nodes::{OMIT, list, map, mapping};
use super::topics::{self, CGROUPS, EARLIER, FIRST_CHILD, Move, Topic};
use crate::spec::events::keys;
use crate::spec::steps::control::REDIRECT;
use crate::spec::syntax::Shape;
use crate::yaml::Node;
use perfspec_records::abi::attr;
use std::collections::{BTreeMap, BTreeSet};

/// What an event counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    MinorFaults,
    Faults,
    /// A data breakpoint on the region `cell`.
    Store,
    /// An execution breakpoint on a built-in function.
    Entry,
    Tracepoint,
    Uprobe,
    /// A dynamic probe with two sites.
    Sites,
    CpuClock,
    TaskClock,
    Dummy,
    Scheduler,
    Hardware,
}
use Source::*;

const ANY_SOURCE: &[Source] = &[
    MinorFaults,
    MinorFaults,
    MinorFaults,
    Faults,
    Faults,
    Store,
    Store,
    Entry,
    Entry,
    CpuClock,
    TaskClock,
    Dummy,
    Scheduler,
];
const NAMES: [&str; 4] = ["one", "two", "three", "four"];
/// The event that is opened inside a new pid namespace.
pub const INSIDE: &str = "inside";
const LISTS: [&str; 3] = ["sample", "read", "track"];
/// The keys that are never set at random, because they select the event or are set along with another key.
const NOT_BY_CHANCE: [&str; 14] = [
    "type",
    "config",
    "config1",
    "config2",
    "bp_type",
    "bp_addr",
    "bp_len",
    "sample_period",
    "sample_freq",
    "freq",
    "disabled",
    "sample_stack_user",
    "use_clockid",
    "watermark",
];
/// Tracking bits whose records depend on what the rest of the machine does.
const MACHINE_WIDE: [&str; 4] = ["context_switch", "ksymbol", "bpf_event", "text_poke"];
const MAPPINGS: [&str; 2] = ["mmap", "mmap_data"];

#[derive(Clone)]
pub struct Event {
    pub name: &'static str,
    pub source: Source,
    /// The event's keys. A member of `ring` has a dotted key, such as `ring.pages`.
    keys: BTreeMap<&'static str, Node>,
    lists: BTreeMap<&'static str, BTreeSet<String>>,
    /// Whether an `open` step opens the event.
    pub is_late: bool,
    /// Whether the event exists only for a scene, so that no other step may use it.
    pub is_companion: bool,
}

impl Source {
    fn syntax(self, dice: &mut Dice) -> &'static str {
        let choices: &[&str] = match self {
            MinorFaults => &["minor-faults:u"],
            Faults => &["page-faults:u"],
            Store => &["mem:cell/8:w:u", "mem:cell/1:rw:u"],
            Entry => &["mem:alpha:x:u"],
            Tracepoint => &["syscalls:sys_enter_umask"],
            Uprobe => &["uprobe:gamma", "uprobe:gamma", "uretprobe:gamma"],
            Sites => &["perfspec:sites"],
            CpuClock => &["cpu-clock"],
            TaskClock => &["task-clock"],
            Dummy => &["dummy:u"],
            Scheduler => &["context-switches", "cpu-migrations"],
            Hardware => &["cycles:u", "instructions:u", "branches:u"],
        };
        dice.one_of(choices)
    }

    fn is_fault(self) -> bool {
        matches!(self, MinorFaults | Faults)
    }

    /// Whether both sources belong to the same PMU.
    pub fn shares_pmu(self, other: Source) -> bool {
        let is_software = |source: Source| source.is_fault() || matches!(source, Dummy | Scheduler);
        self == other || (is_software(self) && is_software(other))
    }

    pub fn is_timer(self) -> bool {
        matches!(self, CpuClock | TaskClock)
    }
}

impl Event {
    fn new(name: &'static str, source: Source, dice: &mut Dice) -> Event {
        let keys = [("event", source.syntax(dice).into())].into();
        Event { name, source, keys, lists: BTreeMap::new(), is_late: false, is_companion: false }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.keys.get(key)
    }

    /// Returns the key's value if that is text, and otherwise an empty string.
    pub fn text(&self, key: &str) -> &str {
        self.get(key).and_then(Node::as_str).unwrap_or_default()
    }

    fn target(&self, member: &str) -> Option<&Node> {
        Some(&self.get("target")?.entry(member)?.1)
    }

    pub fn has(&self, key: &str) -> bool {
        self.keys.contains_key(key) || self.lists("track", key)
    }

    pub fn lists(&self, list: &str, item: &str) -> bool {
        self.lists.get(list).is_some_and(|items| items.contains(item))
    }

    /// Sets a key, or adds an item to it if it is one of [`LISTS`].
    fn set(&mut self, key: &'static str, value: impl Into<Node>) {
        match value.into() {
            value if value == OMIT => {}
            item if LISTS.contains(&key) => self.lists.entry(key).or_default().extend(item.as_str().map(str::to_owned)),
            value => _ = self.keys.insert(key, value),
        }
    }

    fn remove(&mut self, keys: &[&str]) {
        self.keys.retain(|key, _| !keys.contains(key));
        self.lists.entry("track").or_default().retain(|item| !keys.contains(&item.as_str()));
    }

    fn copy(&mut self, other: &Event, keys: &[&'static str]) {
        self.remove(keys);
        self.keys.extend(keys.iter().filter_map(|&key| Some((key, other.keys.get(key)?.clone()))));
    }

    pub fn samples(&self) -> bool {
        self.has("period") || self.has("freq")
    }

    pub fn is_on_child(&self) -> bool {
        self.target("task").and_then(Node::as_str) == Some(FIRST_CHILD)
    }

    fn is_cpu_wide(&self) -> bool {
        self.has("target") && self.target("task").is_none()
    }

    fn is_on_every_task(&self) -> bool {
        self.is_cpu_wide() && self.target("cgroup").is_none()
    }

    /// Whether the event's records depend on anything other than the steps.
    pub fn is_noisy(&self) -> bool {
        let is_statistical = self.source.is_timer() || matches!(self.source, Hardware | Scheduler) || self.has("freq");
        (self.samples() && is_statistical) || self.is_on_every_task() || MACHINE_WIDE.iter().any(|key| self.has(key))
    }

    /// Sets a few random keys from the table of all event keys, so that every key gets combined with the others.
    fn add_by_chance(&mut self, dice: &mut Dice) {
        for key in keys().iter().filter(|key| !NOT_BY_CHANCE.contains(&key.name)) {
            let field = attr::Field::named(key.name);
            match (&key.shape, field) {
                (Shape::Flag, _) if dice.chance(1) && key.name != "may_lose" => self.set(key.name, true),
                (Shape::Number, Some(field)) if dice.chance(1) && dice.chance(25) => {
                    let limits = [1, 8, field.max()].map(|number| number.min(field.max()));
                    self.set(key.name, dice.one_of(&limits));
                }
                (Shape::List(Shape::Words(words)), _) if LISTS.contains(&key.name) => {
                    let percent = if key.name == "sample" { 7 } else { 5 };
                    for word in words() {
                        // These two fields need hardware support, so most opens with them would fail.
                        if dice.chance(percent) && (!["aux", "branch_stack"].contains(&word) || dice.chance(10)) {
                            self.set(key.name, word.trim_start_matches("total_"));
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// Removes or changes the keys that would make this event's records differ from run to run.
    fn make_predictable(&mut self, has_exec: bool) {
        let is_private = matches!(self.source, Store | Entry | Uprobe | Sites | Tracepoint) || self.source.is_timer();
        // An exec causes page faults and mappings that the steps do not determine.
        let is_uncounted = self.source.is_fault() && has_exec;
        if matches!(self.source, Dummy | Scheduler) || is_uncounted || (self.is_on_every_task() && !is_private) {
            self.remove(&["period", "freq"]);
        }
        if self.has("period") {
            self.remove(&["freq"]);
            match self.source {
                CpuClock | TaskClock => self.set("period", 500_000),
                Hardware => self.set("period", 100_003),
                _ if self.is_on_every_task() => self.set("period", 1),
                _ => {}
            }
        }
        // A timer at the highest frequency leaves a slow machine no time for anything else.
        if self.text("freq").starts_with("sysctl") && self.source.is_timer() {
            self.set("start", "disabled");
            self.remove(&["enable_on_exec", "group"]);
            self.set("freq", "sysctl.perf_event_max_sample_rate + 1");
        }
        if has_exec || self.is_on_every_task() {
            self.remove(&MAPPINGS);
        }
        // With only `mmap2`, an event gets mapping records only while some other event on the machine asks for them.
        if !MAPPINGS.iter().any(|key| self.has(key)) {
            self.remove(&["mmap2"]);
        }
        if has_exec && self.lists.get("track").is_some_and(|bits| !bits.is_empty()) {
            self.remove(&["signal"]);
        }
        if self.is_on_every_task() {
            self.set("sample", "tid");
            self.set("sample_id_all", true);
        }
        if !self.samples() {
            self.remove(&["sigtrap", "sig_data", "sample_max_stack"]);
            let is_in_trailer = |field: &str| ["tid", "time", "id", "stream_id", "cpu", "identifier"].contains(&field);
            let has_trailer = self.has("sample_id_all");
            self.lists.entry("sample").or_default().retain(|field| has_trailer && is_in_trailer(field));
        }
        if self.is_noisy() {
            self.remove(&["signal", "sigtrap", "overwrite", "write_backward", "ring.pages", "ring.drain", "ring.with"]);
        }
        if self.source != Tracepoint {
            self.remove(&["filter"]);
        }
        self.add_what_keys_need();
    }

    fn add_what_keys_need(&mut self) {
        let needs = [
            (self.has("sigtrap"), "remove_on_exec", true.into()),
            (self.has("ring.pages") && self.text("ring.pages") != "none", "ring.drain", "manual".into()),
            (self.lists("sample", "regs_user"), "sample_regs_user", list(["val0", "val1", "pc"])),
            (self.lists("sample", "regs_intr"), "sample_regs_intr", list(["pc"])),
            (self.lists("sample", "stack_user"), "sample_stack_user", 8.into()),
            (self.lists("sample", "branch_stack"), "branch_sample_type", list(["any", "user"])),
            (self.has("enable_on_exec"), "start", "disabled".into()),
        ];
        needs.into_iter().filter(|&(is_needed, ..)| is_needed).for_each(|(_, key, value)| self.set(key, value));
        if self.has("ring.with") || self.text("ring.pages") == "none" {
            let kept = if self.has("ring.with") { "ring.with" } else { "ring.pages" };
            self.keys.retain(|key, _| *key == kept || !(key.starts_with("ring.") || *key == "overwrite"));
        }
    }

    /// Replaces each [`EARLIER`] with a compatible earlier event, or removes its key if there is none.
    fn join(&mut self, earlier: &mut [Event], dice: &mut Dice) {
        const ALIKE: [&str; 5] = ["target", "inherit", "inherit_thread", "clockid", "size"];
        // A throttled timer stops its whole group, and a group with a hardware event runs only when counters are free.
        let scheduling = |event: &Event| (event.source == Hardware, event.source.is_timer() && event.samples());
        // Some kernels start a sibling of another PMU only when its group is next scheduled in, which no step can force
        // for a CPU-wide event.
        let starts_at_once = |other: &Event| other.source.shares_pmu(self.source) || !other.is_cpu_wide();
        let can_lead = |other: &&Event| {
            !other.has("group") && scheduling(other) == scheduling(self) && !scheduling(self).1 && starts_at_once(other)
        };
        let leader = earlier.iter().find(can_lead).filter(|_| self.has("group"));
        self.remove(&["group"]);
        if let Some(leader) = leader {
            self.copy(leader, if dice.chance(95) { &ALIKE } else { &ALIKE[..1] });
            self.set("group", leader.name);
            self.is_late |= leader.is_late;
        }
        let shares_ring = self.has("ring.with") && !self.is_noisy();
        self.remove(&["ring.with"]);
        let can_own = |other: &&mut Event| {
            !other.is_noisy()
                && !other.has("ring.with")
                && other.text("ring.pages") != "none"
                && other.samples()
                && (!self.has("group") || ALIKE.iter().all(|key| other.get(key) == self.get(key)))
                && (other.source != self.source || !other.has("ring.pages"))
        };
        if let Some(owner) = earlier.iter_mut().find(can_own).filter(|_| shares_ring) {
            self.copy(owner, &ALIKE);
            self.copy(owner, &["write_backward"]);
            self.set("write_backward", owner.has("overwrite").then_some(true));
            self.set("ring.with", owner.name);
            self.is_late |= owner.is_late;
        }
    }
}

pub fn choose(dice: &mut Dice, topics: &[&Topic]) -> Vec<Event> {
    let has_exec = topics::favour(topics, Move::Exec);
    let mut events: Vec<Event> = Vec::new();
    let joins = topics.iter().flat_map(|topic| &topic.keys).any(|(_, choices)| *choices == [EARLIER.into()]);
    for name in &NAMES[..dice.between(1 + u32::from(joins), 3 + u32::from(joins)) as usize] {
        let source = source(dice, topics, &events);
        let mut event = Event::new(name, source, dice);
        event.add_by_chance(dice);
        for (key, choices) in topics.iter().flat_map(|topic| &topic.keys) {
            if dice.chance(85) {
                event.set(key, dice.one_of(choices));
            }
        }
        // Since Linux 6.3, two events that sample the same software counter get each other's sample fields.
        if source.is_fault() && events.iter().any(|other| other.source == source && other.samples()) {
            event.remove(&["period", "freq"]);
        }
        if events.iter().any(|other| other.has("sigtrap")) {
            event.remove(&["sigtrap"]);
        }
        event.is_late = dice.chance(6);
        event.join(&mut events, dice);
        event.is_late |= event.is_on_child();
        event.make_predictable(has_exec);
        events.push(event);
    }
    if events.iter().any(|event| event.has("ring.with")) || topics::favour(topics, Move::Step(&REDIRECT)) {
        for event in &mut events {
            event.set("sample", "identifier");
            event.set("sample_id_all", true);
        }
    }
    add_companions(&mut events, topics, dice);
    events
}

fn source(dice: &mut Dice, topics: &[&Topic], earlier: &[Event]) -> Source {
    let own = dice.pick(topics).map(|topic| topic.sources).filter(|sources| !sources.is_empty());
    let sources = own.filter(|_| dice.chance(90)).unwrap_or(ANY_SOURCE);
    let source = dice.pick(sources).copied().unwrap_or(Dummy);
    let is_probe = |source: Source| matches!(source, Uprobe | Sites);
    let clashes = |other: &Event| {
        // Emulators confuse two breakpoints of the same kind, and a uprobe causes page faults of its own.
        (source == other.source && matches!(source, Store | Entry))
            || (is_probe(source) && other.source.is_fault())
            || (source.is_fault() && is_probe(other.source))
    };
    let others = [source, MinorFaults, Entry].into_iter();
    let fits = |source: &Source| match *source {
        MinorFaults if earlier.iter().any(|other| is_probe(other.source)) => false,
        Entry if earlier.iter().any(|other| other.source == Entry) => false,
        _ => true,
    };
    others.skip(usize::from(earlier.iter().any(clashes))).find(fits).unwrap_or(Dummy)
}

/// Adds the events that only some scenes use.
fn add_companions(events: &mut Vec<Event>, topics: &[&Topic], dice: &mut Dice) {
    // Some kernels start a cgroup's clock late, unless it already had an event when its first task entered.
    for (name, target) in ["on_box", "on_inner"].into_iter().zip(CGROUPS.map(topics::on_cgroup)) {
        if events.iter().any(|event| event.get("target") == Some(&target)) {
            let mut keeper = Event { is_companion: true, ..Event::new(name, Dummy, dice) };
            keeper.set("target", target);
            events.insert(0, keeper);
        }
    }
    if topics::favour(topics, Move::PidNamespace) {
        let mut inside = Event { is_companion: true, ..Event::new(INSIDE, Dummy, dice) };
        for (key, item) in [("track", "comm"), ("track", "task"), ("sample", "tid")] {
            inside.set(key, item);
        }
        inside.set("sample_id_all", true);
        events.push(inside);
    }
}

/// Returns the top-level keys that a spec with these events needs.
pub fn top_level(events: &[Event]) -> [(&'static str, Node); 2] {
    let sites = map! { "at": list(["uprobe:gamma", "uprobe:delta"]), "args": map! { "mark": "%bx:u64" } };
    [
        ("keep_contexts", events.iter().any(|event| event.has("inherit")).into()),
        ("probes", events.iter().any(|event| event.source == Sites).then(|| map! { "sites": sites }).into()),
    ]
}

impl From<&Event> for Node {
    fn from(event: &Event) -> Node {
        let keys = || event.keys.iter().map(|(key, value)| (*key, value.clone()));
        let (syntax, others): (Vec<_>, Vec<_>) =
            keys().filter(|(key, _)| !key.contains('.')).partition(|&(key, _)| key == "event");
        let lists = event.lists.iter().filter(|(_, items)| !items.is_empty()).map(|(key, items)| (*key, list(items)));
        let ring = Vec::from_iter(keys().filter_map(|(key, value)| Some((key.strip_prefix("ring.")?, value))));
        let ring = (!ring.is_empty()).then(|| ("ring", mapping(ring)));
        mapping(syntax.into_iter().chain(others).chain(lists).chain(ring))
    }
}
