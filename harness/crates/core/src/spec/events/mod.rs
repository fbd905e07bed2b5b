//! Parses a spec's `events`: what to open, what each event monitors, and where its records go.

mod attr;
mod keys;
#[cfg(test)]
mod tests;

pub use attr::{Amount, AttrSpec, CLOCKS, SIDEBAND, can_share_ring};
pub use keys::keys;

use super::fit::Fit;
use super::names::{Names, find};
use super::steps::{CPU_LIMIT, Modification, caught_signal, cgroup_path};
use super::syntax::{Kind, Node, Parsed, Problem, Problems, Table, entries, items, scalar};
use perfspec_records::abi::attr::{self as field, Attr};
use perfspec_records::abi::bits::open_flag;
use perfspec_workloads::OneOf;
use perfspec_workloads::config::{Followed, Signalled};

pub const RING_PAGE_LIMIT: u64 = 1 << 16;
/// The names of the fixed values of `type`, in order.
pub const TYPES: [&str; 6] = ["hardware", "software", "tracepoint", "hw_cache", "raw", "breakpoint"];
const COPY_LIMIT: u64 = 4096;

#[derive(Clone, Debug)]
pub struct EventSpec {
    pub name: String,
    pub attr: AttrSpec,
    pub leader: Option<usize>,
    pub raw_group: Option<i32>,
    pub copies: u64,
    /// Opening more copies stops at the first open that fails with one of these errnos.
    pub until: Option<OneOf>,
    pub subject: Followed,
    pub cpus: Cpus,
    pub output: Output,
    pub aux: Option<Aux>,
    /// Whether the event is enabled automatically before the first step of `workload`.
    pub enable: bool,
    pub signal: Option<Signalled>,
    pub filter: Option<String>,
    pub flags: u64,
    pub fails: Option<OneOf>,
    /// Whether the spec allows the event to lose records.
    pub may_lose: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cpus {
    Any,
    Each,
    /// Indexes into the CPUs that the run may use.
    These(Vec<usize>),
    /// A number to pass unchanged as the `cpu` argument.
    Raw(i32),
    /// One past the last CPU that the machine could have.
    Absent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    None,
    Ring(RingSpec),
    With(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RingSpec {
    /// The number of data pages, or `None` to let the harness choose.
    pub pages: Option<u64>,
    pub read_only: bool,
    pub manual: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Aux {
    pub pages: u64,
    pub snapshot: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Start {
    Auto,
    Disabled,
    Open,
}

const STARTS: &[(&str, Start)] = &[("auto", Start::Auto), ("disabled", Start::Disabled), ("open", Start::Open)];

impl EventSpec {
    /// Whether the event also sees tasks outside the workload. An event on a cgroup does not.
    pub fn is_on_every_task(&self) -> bool {
        self.subject == Followed::Pid(-1)
    }

    pub fn sends_signals(&self) -> bool {
        self.signal.is_some() || self.attr.known.has(perfspec_records::abi::attr::SIGTRAP)
    }

    pub fn is_cpu_wide(&self) -> bool {
        matches!(self.subject, Followed::Pid(-1) | Followed::Cgroup(_))
    }
}

/// Parses the events, and the attrs that `modify` steps pass to the kernel.
pub fn parse(
    list: &Node,
    modifications: &[Modification],
    names: &Names,
    fit: &Fit,
    problems: &Problems,
) -> (Vec<EventSpec>, Vec<AttrSpec>) {
    let written = entries(list).unwrap_or_default();
    let mut events = Vec::with_capacity(written.len());
    for (name, _, node) in &written {
        let event = event(name, node, &events, &[], names, fit, problems);
        events.push(event);
    }
    spread_groups_over_cpus(&mut events);
    let modified = modifications.iter().map(|Modification { event: index, changes }| {
        let (name, _, original) = &written[*index];
        let mut node = overlaid(original, changes);
        if let Kind::Map(entries) = &mut node.kind {
            entries.retain(|(key, _)| scalar::text(key).is_ok_and(|name| name != "start"));
        }
        let changed: Vec<String> = entries(changes).unwrap_or_default().into_iter().map(|(name, ..)| name).collect();
        let overriding = if changes.entry("event").is_some() { &[] } else { &changed[..] };
        let mut attr = event(name, &node, &events[..*index], overriding, names, fit, problems).attr;
        if !changed.iter().any(|name| name == "disabled") {
            attr.set(field::DISABLED, 0);
        }
        attr
    });
    let modified = modified.collect();
    (events, modified)
}

/// Returns the most copies that an event may have. An invalid value is reported later, when the event is parsed.
pub fn most_copies(event: &Node) -> u64 {
    let Some((_, copies)) = event.entry("copies") else { return 1 };
    let most = copies.entry("most").map_or(copies, |(_, most)| most);
    scalar::within(1..=COPY_LIMIT)(most).unwrap_or(COPY_LIMIT)
}

/// Opens a whole group on each CPU if one of its members is opened that way.
///
/// The kernel requires all members of a group, and all writers of a ring buffer, to be on the same CPU.
fn spread_groups_over_cpus(events: &mut [EventSpec]) {
    let spread = events.iter().filter(|event| event.cpus == Cpus::Each && event.fails.is_none());
    let leaders: Vec<usize> = spread.filter_map(|event| event.leader).collect();
    for index in 0..events.len() {
        let event = &events[index];
        let ring_owner = if let Output::With(owner) = event.output { Some(owner) } else { None };
        let follows = event.leader.into_iter().chain(ring_owner).any(|other| events[other].cpus == Cpus::Each);
        if event.cpus == Cpus::Any && event.fails.is_none() && (follows || leaders.contains(&index)) {
            events[index].cpus = Cpus::Each;
        }
    }
}

fn overlaid(original: &Node, changes: &Node) -> Node {
    let long_form = |node: &Node| match &node.kind {
        Kind::Map(entries) => entries.clone(),
        _ => vec![(node.with_text("event"), node.clone())],
    };
    let (mut all, changed) = (long_form(original), long_form(changes));
    all.retain(|(key, _)| changed.iter().all(|(new, _)| new.kind != key.kind));
    all.extend(changed);
    changes.with(Kind::Map(all))
}

fn event(
    name: &str,
    value: &Node,
    earlier: &[EventSpec],
    overriding: &[String],
    names: &Names,
    fit: &Fit,
    problems: &Problems,
) -> EventSpec {
    let table = Table::short(value, keys(), format!("event \"{name}\""), problems);
    let ring = table.inner("ring", keys::RING);
    let aux = table.inner("aux", keys::AUX);
    let mut attr = AttrSpec::parse(&table, &ring, &aux, names, fit, overriding);
    let aux = table.value("aux").map(|_| aux_area(&aux, &mut attr, fit.target.page()));

    let earlier_event = |node: &Node| match names.event(node)? {
        index if index < earlier.len() => Ok(index),
        _ => {
            Err(Problem::new(node, "this event must be listed earlier in `events`, because it has to be opened first"))
        }
    };
    let leader = table.get("group", earlier_event);
    let start = match (table.get("start", |node| scalar::word(node, "start", "", STARTS)), table.value("disabled")) {
        (Some(start), None) => start,
        (None, None) => Start::Auto,
        (None, Some(_)) if attr.known.has(field::DISABLED) => Start::Disabled,
        (None, Some(_)) => Start::Open,
        (Some(start), Some(_)) => {
            table.refuse("disabled", "give either `start` or `disabled`");
            start
        }
    };
    let enable = start == Start::Auto && leader.is_none();
    attr.set(field::DISABLED, (enable || start == Start::Disabled).into());

    let fails = table.get("fails", scalar::errnos);
    let shared_with = ring
        .get("with", earlier_event)
        .or(leader.filter(|_| attr.known.has(field::AUX_OUTPUT) && table.value("ring").is_none()));
    let output = match shared_with {
        Some(other) => shared_output(other, &attr.known, earlier, &ring),
        None => own_output(&table, &ring, &attr),
    };
    let (subject, mut cpus) = match (table.value("target"), leader) {
        (None, Some(leader)) => (earlier[leader].subject.clone(), earlier[leader].cpus.clone()),
        _ => target(&table.inner("target", keys::TARGET), names),
    };
    let per_cpu = ring.get("per", |node| scalar::word(node, "kind of ring", "", &[("task", false), ("cpu", true)]));
    if cpus == Cpus::Any {
        // The kernel maps an inherited event's ring buffer only if the event is bound to one CPU.
        let must = attr.known.has(field::INHERIT) && output != Output::None && fails.is_none();
        if let Some(Cpus::Each) = shared_with.map(|other| &earlier[other].cpus) {
            cpus = Cpus::Each;
        } else if per_cpu.unwrap_or(must) {
            cpus = Cpus::Each;
        }
    }
    if leader.is_some() && table.value("raw_group").is_some() {
        table.refuse("raw_group", "give either `group` or `raw_group`");
    }
    let copies = table.inner("copies", keys::COPIES);
    copies.get("most", scalar::within(1..=COPY_LIMIT));
    EventSpec {
        name: name.to_owned(),
        leader,
        raw_group: table.get("raw_group", raw),
        copies: most_copies(value),
        until: copies.get("until", scalar::errnos),
        subject,
        cpus,
        output,
        aux,
        enable: enable && fails.is_none(),
        signal: table.value("signal").and_then(|_| signalled(&table.inner("signal", keys::SIGNAL), names)),
        filter: table.get("filter", scalar::text),
        flags: table.get("flags", |node| scalar::mask(node, "open flag", &open_flag::SET)).unwrap_or(0),
        fails,
        may_lose: table.flag("may_lose"),
        attr,
    }
}

fn signalled(table: &Table<'_>, names: &Names) -> Option<Signalled> {
    let task = table.get("to", |node| find(&names.tasks, "task", node));
    Some(Signalled { signal: table.need("name", caught_signal)?, task, process: table.flag("process") })
}

fn raw(node: &Node) -> Parsed<i32> {
    i32::try_from(scalar::integer(node)?).map_err(|_| scalar::expected(node, "a 32-bit number"))
}

/// Parses `aux`. The watermark defaults to a quarter of the area.
///
/// With the kernel's default of one half, the driver decides where to stop next before any reader can have made room. A
/// trace that is longer than the area would then always be truncated.
fn aux_area(table: &Table<'_>, attr: &mut AttrSpec, page: u64) -> Aux {
    let aux = Aux { pages: table.get("pages", pages).unwrap_or(64), snapshot: table.flag("snapshot") };
    if !aux.snapshot && attr.settings.iter().all(|(set, _)| *set != field::AUX_WATERMARK) {
        attr.set(field::AUX_WATERMARK, aux.pages * page / 4);
    }
    aux
}

fn pages(node: &Node) -> Parsed<u64> {
    power_of_two(node, scalar::pages_within(0..=RING_PAGE_LIMIT)(node)?)
}

fn ring_pages(ring: &Table<'_>) -> Option<u64> {
    if ring.value("pages").is_some() && ring.value("size").is_some() {
        ring.refuse("size", "give either `pages` or `size`");
    }
    let of_size = ring.get("size", |node| power_of_two(node, scalar::size_in_pages(0..=RING_PAGE_LIMIT)(node)?));
    ring.get("pages", pages).or(of_size)
}

fn power_of_two(node: &Node, pages: u64) -> Parsed<u64> {
    match pages {
        pages if pages == 0 || pages.is_power_of_two() => Ok(pages),
        _ => Err(scalar::expected(node, "a power of two").help("a `map_ring` step can try other sizes")),
    }
}

fn own_output(table: &Table<'_>, ring: &Table<'_>, attr_spec: &AttrSpec) -> Output {
    let attr = &attr_spec.known;
    let says_none = matches!(ring.value("pages"), Some(Node { kind: Kind::Text(word), .. }) if word == "none");
    let only_counts = table.value("ring").is_none() && !attr_spec.writes_records();
    if says_none || (only_counts && (attr.has(field::INHERIT) || table.value("copies").is_some())) {
        return Output::None;
    }
    let read_only = ring.get("read_only", scalar::flag).unwrap_or(ring.flag("overwrite") || table.flag("overwrite"));
    let manual = ring.get("drain", |node| scalar::word(node, "way to drain", "", &[("auto", false), ("manual", true)]));
    let needs_manual = read_only || attr.has(field::WRITE_BACKWARD);
    if needs_manual && manual == Some(false) {
        ring.refuse("drain", "an overwritten or backward ring is drained only by `drain` steps and at the end");
    }
    Output::Ring(RingSpec { pages: ring_pages(ring), read_only, manual: manual.unwrap_or(needs_manual) })
}

fn shared_output(other: usize, attr: &Attr, earlier: &[EventSpec], ring: &Table<'_>) -> Output {
    if let Some(key) = ["pages", "size", "drain", "read_only"].into_iter().find(|key| ring.value(key).is_some()) {
        ring.refuse(key, format!("`{key}` can be set only in the event that owns the ring buffer"));
    }
    let owner = match earlier[other].output {
        Output::With(owner) => owner,
        Output::Ring(_) => other,
        Output::None => {
            ring.refuse("with", format!("event \"{}\" has no ring", earlier[other].name));
            other
        }
    };
    if !attr::can_share_ring(attr, &earlier[owner].attr.known) {
        ring.refuse(
            "with",
            "the samples in this ring buffer would not show which event they belong to; sample `identifier` in both events",
        );
    }
    Output::With(owner)
}

fn target(table: &Table<'_>, names: &Names) -> (Followed, Cpus) {
    let cpus = table.get("cpus", |node| match &node.kind {
        Kind::Text(word) if word == "all" => Ok(Cpus::Each),
        _ if items(node).is_empty() => Err(scalar::expected(node, "`all`, or at least one CPU")),
        _ => items(node)
            .iter()
            .map(|cpu| Ok(scalar::within(0..=CPU_LIMIT)(cpu)? as usize))
            .collect::<Parsed<_>>()
            .map(Cpus::These),
    });
    if cpus.is_some() && table.value("raw_cpu").is_some() {
        table.refuse("raw_cpu", "give either `cpus` or `raw_cpu`");
    }
    let cpus = cpus.or(table.get("raw_cpu", |node| match &node.kind {
        Kind::Text(word) if word == "absent" => Ok(Cpus::Absent),
        _ => raw(node).map(Cpus::Raw),
    }));
    let mut subjects = [
        table.get("task", |node| find(&names.tasks, "task", node)).map(Followed::Task),
        table.get("cgroup", |node| cgroup_path(&names.cgroups, node)).map(Followed::Cgroup),
        table.get("raw_pid", raw).map(Followed::Pid),
    ]
    .into_iter()
    .flatten();
    let subject = subjects.next();
    if subjects.next().is_some() {
        table.refuse("", "give only one of `task`, `cgroup` and `raw_pid`");
    }
    match (subject, cpus) {
        (Some(Followed::Cgroup(name)), cpus) => (Followed::Cgroup(name), cpus.unwrap_or(Cpus::Each)),
        (Some(subject), cpus) => (subject, cpus.unwrap_or(Cpus::Any)),
        (None, Some(cpus)) => (Followed::Pid(-1), cpus),
        (None, None) => (Followed::Opener, Cpus::Any),
    }
}
