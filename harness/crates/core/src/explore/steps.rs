//! Writes the steps of a case: single steps from the table, and scenes of several steps that only work together.
//!
//! Only one task runs at a time. Only the main task controls the events, and only while the other tasks are asleep.

use super::dice::Dice;
use super::events::{Event, INSIDE, Source};
use super::nodes::{NOWHERE, OMIT, list, map, step};
use super::options::{self, StepTargets};
use super::topics::{self, CGROUPS, Move, Topic};
use crate::spec::steps::code::{CALL, LOAD, SPIN, STORE, SYSCALL, TOUCH};
use crate::spec::steps::control::{DISABLE, IOCTL, MODIFY, OPEN, PERIOD, READ, REFRESH, RESET};
use crate::spec::steps::descriptors::{POLL, WATCH};
use crate::spec::steps::memory::{MAP, PROTECT, REMAP, UNMAP};
use crate::spec::steps::signals::ON_SIGNAL;
use crate::spec::steps::tasks::{
    AWAIT, CGROUP, EXEC, FORK, HOTPLUG, MIGRATE, POST, RENAME, REPEAT, SETTLE, SLEEP, THREAD, UNSHARE, WAIT, YIELD,
};
use crate::spec::steps::{Completes, Explore, StepKind};
use crate::spec::syntax::items;
use crate::yaml::{Kind, Location, Node, Range};

const MAIN: usize = 0;
const HEAP_PAGES: u32 = 256;
/// The most pages that one step touches, counted from its address.
const MOST_PAGES: u32 = 100;
/// The moves that every case favours, besides those of its topics.
const USUAL: [Move; 4] = [Move::Hit, Move::Hit, Move::Hit, Move::Step(&READ)];
/// The moves that come only once, at the end, because few steps can follow them.
const ENDINGS: [Move; 2] = [Move::PidNamespace, Move::Hotplug];

enum Item {
    /// A step, or a list of steps that must be kept or dropped together.
    Steps(Node),
    /// The start of the task with this index.
    Task(usize),
}

struct Task {
    name: String,
    is_thread: bool,
    items: Vec<Item>,
    /// The region in which the task causes page faults.
    heap: String,
    /// Whether the region `cell`, which data breakpoints watch, is still mapped.
    has_cell: bool,
    /// The gate that the task is waiting at. Every live child waits at one between its turns.
    waits_at: Option<String>,
}

struct Writer<'a> {
    dice: &'a mut Dice,
    topics: &'a [&'a Topic],
    events: Vec<&'a Event>,
    single_steps: Vec<&'static StepKind>,
    tasks: Vec<Task>,
    next_page: u32,
    name_count: u32,
    item_count: u32,
    cgroups: &'static [&'static str],
}

/// Returns the lists of steps for `setup` and for `workload`.
///
/// Each item of `workload` or of a child's steps has a location of its own, so that a problem can be traced to it.
pub fn write(dice: &mut Dice, topics: &[&Topic], events: &[Event]) -> (Node, Node) {
    let main = Task {
        name: "main".into(),
        is_thread: false,
        items: Vec::new(),
        heap: "heap".into(),
        has_cell: true,
        waits_at: None,
    };
    let mut writer = Writer {
        dice,
        topics,
        events: events.iter().filter(|event| !event.is_companion).collect(),
        single_steps: options::single_steps().collect(),
        tasks: vec![main],
        next_page: 0,
        name_count: 0,
        item_count: 0,
        cgroups: if topics::favour(topics, Move::Cgroup) { &CGROUPS } else { &[] },
    };
    let mut setup = vec![step(&MIGRATE, 0), map_heap("heap")];
    if events.iter().any(|event| event.source == Source::Store || event.text("sig_data") == "cell") {
        setup.push(step(&MAP, map! { "name": "cell", "size": "1 page", "populate": true }));
    }
    setup.extend(writer.cgroups.iter().map(|&name| step(&CGROUP, map! { "create": name })));
    writer.workload();
    (list(setup), writer.steps_of(MAIN))
}

fn map_heap(name: &str) -> Node {
    step(&MAP, map! { "name": name, "size": "256 pages" })
}

fn context_switch() -> Node {
    step(&SLEEP, "100us")
}

fn locate(node: &mut Node, at: Location) {
    node.at = at;
    match &mut node.kind {
        Kind::List(items) => items.iter_mut().for_each(|item| locate(item, at)),
        Kind::Map(entries) => {
            entries.iter_mut().flat_map(|(key, value)| [key, value]).for_each(|part| locate(part, at))
        }
        _ => {}
    }
}

fn sets_period(step: &Node) -> bool {
    let is_period = |options: &Node| options.entry("request").is_some_and(|(_, name)| name.as_str() == Some("PERIOD"));
    StepKind::of(step)
        .is_some_and(|(kind, options)| *kind == PERIOD || (*kind == IOCTL && options.is_some_and(is_period)))
}

impl Writer<'_> {
    fn workload(&mut self) {
        let late: Vec<&str> = self.events.iter().filter(|event| event.is_late).map(|event| event.name).collect();
        if self.has_mixed_group() {
            self.add(MAIN, context_switch());
        }
        let length = self.dice.between(5, 16);
        let opens_at = self.dice.between(0, 2);
        if self.events.iter().any(|event| event.is_on_child()) {
            self.start_child();
        }
        for index in 0..length {
            if index == opens_at && !late.is_empty() {
                self.add(MAIN, step(&OPEN, map! { "events": list(late.iter().copied()) }));
            }
            // The first child must stay alive until the events that monitor it are open.
            self.any_move(MAIN, index >= opens_at);
        }
        self.hit(MAIN);
        self.end_children();
        if topics::favour(self.topics, Move::Hotplug) {
            self.add(MAIN, step(&MIGRATE, 0));
            self.read_all();
            self.add(MAIN, list([step(&SLEEP, "1ms"), step(&HOTPLUG, map! { "offline": 1 })]));
        }
        if topics::favour(self.topics, Move::PidNamespace) {
            let thread = step(&THREAD, map! { "name": "second", "steps": list([step(&RENAME, "next")]) });
            let inside = list([step(&OPEN, INSIDE), step(&RENAME, "first"), thread]);
            let unshare = step(&UNSHARE, map! { "namespaces": list(["pid"]) });
            self.add(MAIN, list([unshare, step(&FORK, map! { "name": "init", "steps": inside })]));
        }
    }

    /// Adds a step or a list of steps to a task. A step that completes only at a context switch is followed by one.
    fn add(&mut self, task: usize, steps: Node) {
        let needs_switch = StepKind::of(&steps).is_some_and(|(kind, _)| match kind.completes {
            Completes::AtOnce => false,
            Completes::AtContextSwitch => true,
            Completes::AtContextSwitchInMixedGroup => self.has_mixed_group(),
        });
        let mut steps = if needs_switch { list([steps, context_switch()]) } else { steps };
        self.item_count += 1;
        locate(&mut steps, Location { range: Range { start: self.item_count, end: self.item_count }, ..NOWHERE });
        self.tasks[task].items.push(Item::Steps(steps));
    }

    /// Whether some group has a leader and a sibling that belong to different PMUs.
    fn has_mixed_group(&self) -> bool {
        let leads = |leader: &Event, other: &Event| {
            other.text("group") == leader.name && !leader.source.shares_pmu(other.source)
        };
        self.events.iter().any(|leader| self.events.iter().any(|other| leads(leader, other)))
    }

    fn new_name(&mut self, stem: &str) -> String {
        self.name_count += 1;
        format!("{stem}{}", self.name_count)
    }

    /// Returns an address in the task's heap, at the start of `pages` pages that probably have not been touched yet.
    fn fresh_address(&mut self, task: usize, pages: u32) -> String {
        let page = self.next_page;
        self.next_page = (page + pages) % (HEAP_PAGES - MOST_PAGES);
        format!("{}+{}K", self.tasks[task].heap, 4 * page)
    }

    fn any_move(&mut self, task: usize, may_run_children: bool) {
        let favoured = self.topics.iter().flat_map(|topic| &topic.moves).chain(&USUAL);
        let chosen = match self.dice.chance(88) {
            true => *self.dice.one_of(&Vec::from_iter(favoured.filter(|one| !ENDINGS.contains(one)))),
            false => Move::Step(self.dice.one_of(&self.single_steps)),
        };
        match (chosen, task) {
            (Move::Step(kind), _) => self.single_step(task, kind),
            (Move::Flood, _) => {
                let times = self.dice.between(30, MOST_PAGES);
                self.cause(task, times);
            }
            (Move::Mapping, _) => self.mapping(task),
            (Move::HugePage, MAIN) => self.huge_page(),
            (Move::Exec, _) => self.exec(task),
            (Move::Cgroup, _) => self.cgroup(task),
            (Move::Child, MAIN) if may_run_children => self.child(),
            (Move::Child, MAIN) => {}
            (Move::Child, _) => self.grandchild(task),
            (Move::Gap, MAIN) => self.gap(),
            (Move::Preemption, MAIN) => self.preemption(),
            (Move::Epoll, MAIN) => self.epoll(),
            (Move::Handler, MAIN) => self.handler(),
            (Move::Modify, MAIN) => self.modify(),
            _ => self.hit(task),
        }
    }

    fn single_step(&mut self, task: usize, kind: &StepKind) {
        if task != MAIN && kind.explore == Explore::InMainTask {
            return;
        }
        let (address, new_name) = (self.fresh_address(task, 1), self.new_name(kind.name));
        let targets = StepTargets { events: if task == MAIN { &self.events } else { &[] }, address, new_name };
        match options::write(kind, &targets, self.dice) {
            Some(step) => self.add(task, step),
            None => self.hit(task),
        }
    }

    fn hit(&mut self, task: usize) {
        let times = self.dice.between(1, 5);
        self.cause(task, times);
    }

    /// Adds a step that makes one of the events occur, `times` times if the step can do that.
    fn cause(&mut self, task: usize, times: u32) {
        let Some(&event) = self.dice.pick(&self.events) else { return };
        let depth = self.dice.one_of(&[None, None, Some(2), Some(5)]);
        let call = |function: &str| step(&CALL, map! { "function": function, "times": times, "depth": depth });
        let cause = match event.source {
            Source::MinorFaults | Source::Faults => {
                let (region, size) = (self.fresh_address(task, times), format!("{}K", 4 * times));
                step(&TOUCH, map! { "region": region, "size": size, "depth": depth })
            }
            Source::Store if self.tasks[task].has_cell => {
                let access = self.dice.one_of(&[&STORE, &STORE, &LOAD]);
                let region = self.dice.one_of(&["cell", "cell", "cell+8"]);
                step(access, map! { "region": region, "times": times, "depth": depth })
            }
            Source::Entry => call(self.dice.one_of(&["alpha", "alpha", "alpha", "beta"])),
            Source::Uprobe => call("gamma"),
            Source::Sites => {
                let function = self.dice.one_of(&["gamma", "delta"]);
                step(&CALL, map! { "function": function, "regs": map! { "val0": times } })
            }
            Source::Tracepoint => step(&SYSCALL, map! { "call": "umask", "args": list([self.dice.between(1, 3)]) }),
            Source::CpuClock | Source::TaskClock | Source::Hardware if event.samples() => step(&SPIN, "1ms"),
            _ if event.has("mmap") || event.has("mmap_data") => return self.mapping(task),
            _ => step(&RENAME, self.new_name("name")),
        };
        self.add(task, cause);
    }

    fn mapping(&mut self, task: usize) {
        let name = self.new_name("area");
        let offset = self.dice.one_of(&[Node::from(0), "2 pages".into()]);
        let (file, offset) = self.dice.chance(30).then(|| (format!("{name}_file"), offset)).unzip();
        let prot = self.dice.one_of(&["rw", "rw", "r", "rx", "none"]);
        let (shared, locked) =
            self.dice.weighted(&[(3, (false, false)), (1, (true, false)), (1, (false, true))], |it| it.0).1;
        let options = map! {
            "name": &name, "size": "4 pages", "prot": prot, "shared": shared, "locked": locked, "file": file, "offset": offset,
        };
        self.add(task, step(&MAP, options));
        let change = match self.dice.between(0, 4) {
            0 | 1 => {
                let prot = self.dice.one_of(&["r", "rx", "rw"]);
                step(&PROTECT, map! { "region": format!("{name}+1 page"), "size": "2 pages", "prot": prot })
            }
            2 => step(&REMAP, map! { "region": &name, "to": format!("{name}_moved") }),
            3 => step(&UNMAP, name),
            _ => return,
        };
        self.add(task, change);
    }

    /// Unmaps the huge page again at once, because the kernel is free to either share or split it at a fork.
    fn huge_page(&mut self) {
        let name = self.new_name("huge");
        let mapping = step(&MAP, map! { "name": &name, "size": "1 huge", "pages": "thp" });
        self.add(MAIN, list([mapping, step(&STORE, format!("{name}+2 pages")), step(&UNMAP, name)]));
    }

    fn exec(&mut self, task: usize) {
        let has_children = self.tasks.iter().any(|other| other.waits_at.is_some()) && task == MAIN;
        if self.tasks[task].is_thread || has_children || (task == MAIN && self.dice.chance(70)) {
            return self.hit(task);
        }
        let (image, heap) = (self.new_name("image"), self.new_name("heap"));
        self.add(task, list([step(&EXEC, image), map_heap(&heap)]));
        (self.tasks[task].heap, self.tasks[task].has_cell) = (heap, false);
        if task != MAIN && self.dice.chance(50) {
            self.grandchild(task);
        }
    }

    fn cgroup(&mut self, task: usize) {
        let Some(&name) = self.dice.pick(self.cgroups) else { return };
        let options = match task == MAIN && self.dice.chance(25) {
            true => map! { "create": format!("{name}/{}", self.new_name("below")) },
            false => map! { "enter": name },
        };
        self.add(task, step(&CGROUP, options));
    }

    fn read_all(&mut self) {
        let reads = Vec::from_iter(self.events.iter().map(|event| step(&READ, event.name)));
        reads.into_iter().for_each(|read| self.add(MAIN, read));
    }

    fn gap(&mut self) {
        self.read_all();
        let (kind, time) = self.dice.one_of(&[(&SLEEP, "2ms"), (&SLEEP, "2ms"), (&SPIN, "1ms")]);
        self.add(MAIN, step(kind, time));
        self.read_all();
    }

    fn preemption(&mut self) {
        let (name, gate) = (self.new_name("rival"), self.new_name("stop"));
        let spins = list([step(&AWAIT, map! { "gate": &gate, "busy": true })]);
        let rival = step(&THREAD, map! { "name": &name, "steps": spins });
        let yields = step(&REPEAT, map! { "times": 4, "steps": list([step(&YIELD, OMIT)]) });
        self.add(MAIN, list([rival, yields, step(&POST, gate), step(&WAIT, name)]));
    }

    fn epoll(&mut self) {
        let Some(event) = self.dice.pick(&self.events).filter(|event| !event.is_noisy()).map(|event| event.name) else {
            return;
        };
        let (edge, mask) = self.dice.one_of(&[(false, None), (true, None), (false, Some(64))]);
        self.add(MAIN, step(&WATCH, map! { "event": event, "edge": edge, "mask": mask }));
        for _ in 0..2 {
            self.hit(MAIN);
            self.add(MAIN, step(&POLL, map! { "event": event, "via": "epoll" }));
        }
    }

    /// Adds a handler only if the main task alone causes its signal. Otherwise it would run at an unpredictable point.
    fn handler(&mut self) {
        let senders: Vec<_> = self.events.iter().filter(|event| event.has("signal")).collect();
        if let [sender] = senders[..]
            && !["inherit", "target"].iter().any(|key| sender.has(key))
            && !self.has_mixed_group()
        {
            let steps = list([step(self.dice.one_of(&[&REFRESH, &DISABLE, &READ, &RESET]), sender.name)]);
            self.add(MAIN, step(&ON_SIGNAL, map! { "signal": "SIGRT", "steps": steps }));
        }
    }

    fn modify(&mut self) {
        let Some(&event) = self.dice.pick(&self.events) else { return };
        let to = match event.source {
            Source::Entry => self.dice.one_of(&["mem:beta:x:u", "mem:alpha:x:u"]),
            Source::Store => self.dice.one_of(&["mem:cell+8/8:w:u", "mem:cell/4:rw:u", "mem:cell+1/8:w:u"]),
            _ => event.text("event"),
        };
        let to = map! { "event": to, "disabled": self.dice.one_of(&[false, false, false, true]) };
        self.add(MAIN, step(&MODIFY, map! { "event": event.name, "to": to }));
    }

    fn new_task(&mut self, parent: usize) -> usize {
        let (task, Task { heap, has_cell, .. }) = (self.tasks.len(), &self.tasks[parent]);
        let is_thread = self.dice.chance(40);
        let child = Task {
            name: format!("child{task}"),
            is_thread,
            items: Vec::new(),
            heap: heap.clone(),
            has_cell: *has_cell,
            waits_at: None,
        };
        self.tasks.push(child);
        self.tasks[parent].items.push(Item::Task(task));
        task
    }

    fn some_moves(&mut self, task: usize) {
        for _ in 0..self.dice.between(1, 4) {
            self.any_move(task, true);
        }
    }

    fn child(&mut self) {
        let alive: Vec<usize> = (0..self.tasks.len()).filter(|&task| self.tasks[task].waits_at.is_some()).collect();
        match self.dice.pick(&alive).copied().filter(|_| self.dice.chance(75) || self.tasks.len() > 3) {
            Some(task) if self.dice.chance(40) => self.end(task),
            Some(task) => self.turn(task),
            None if self.tasks.len() > 4 => {}
            None if self.dice.chance(50) => self.start_child(),
            None => {
                let task = self.new_task(MAIN);
                self.some_moves(task);
                self.add(MAIN, step(&WAIT, &self.tasks[task].name));
            }
        }
    }

    fn start_child(&mut self) {
        let task = self.new_task(MAIN);
        self.turn(task);
    }

    /// Lets a child run some steps while the main task waits.
    fn turn(&mut self, task: usize) {
        let go = self.tasks[task].waits_at.take().map(|gate| step(&POST, gate));
        self.some_moves(task);
        let (back, again) = (self.new_name("back"), self.new_name("go"));
        self.add(task, list([step(&POST, &back), step(&AWAIT, &again)]));
        self.add(MAIN, list(go.into_iter().chain([step(&AWAIT, back), step(&SETTLE, &self.tasks[task].name)])));
        self.tasks[task].waits_at = Some(again);
    }

    fn end(&mut self, task: usize) {
        let Some(gate) = self.tasks[task].waits_at.take() else { return };
        self.some_moves(task);
        self.add(MAIN, list([step(&POST, gate), step(&WAIT, &self.tasks[task].name)]));
    }

    fn end_children(&mut self) {
        (0..self.tasks.len()).for_each(|task| self.end(task));
    }

    /// Starts a child of a child. The kernel may swap the inherited events of those two tasks at a context switch, so
    /// this is done only if no inherited event has state that would reveal the swap.
    fn grandchild(&mut self, parent: usize) {
        // A new copy of an event inherits its current period, while an older copy keeps the old period.
        let changes_period = |item: &Item| matches!(item, Item::Steps(steps) if items(steps).iter().any(sets_period));
        let has_new_period = self.tasks[MAIN].items.iter().any(changes_period);
        let has_state = |event: &&Event| {
            let has_remainder = has_new_period || event.get("period").is_some_and(|period| *period != 1.into());
            let has_own_count = event.has("inherit_stat") || event.lists("sample", "read");
            // A probe's event is tied to its task, and an event that was opened on the child has an id of its own.
            let is_tied_to_task = matches!(event.source, Source::Uprobe | Source::Sites) || event.is_on_child();
            event.has("inherit") && (has_remainder || has_own_count || is_tied_to_task)
        };
        if self.tasks.len() > 4 || self.events.iter().any(has_state) {
            return self.hit(parent);
        }
        let task = self.new_task(parent);
        self.hit(task);
        self.add(parent, step(&WAIT, &self.tasks[task].name));
    }

    fn steps_of(&self, task: usize) -> Node {
        list(self.tasks[task].items.iter().map(|item| match *item {
            Item::Steps(ref steps) => steps.clone(),
            Item::Task(child) => {
                let Task { name, is_thread, .. } = &self.tasks[child];
                step(if *is_thread { &THREAD } else { &FORK }, map! { "name": name, "steps": self.steps_of(child) })
            }
        }))
    }
}
