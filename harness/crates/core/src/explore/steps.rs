//! Writes the steps of a case: plain ones from the table, and scenes of several that only work together.
//!
//! One task runs at a time. Only the main task steers the events, and only once the others have settled.

use super::dice::Dice;
use super::events::{Event, Source};
use super::options::{self, StepTargets};
use super::topics::{self, Topic};
use crate::spec::steps::StepKind;

const MAIN: usize = 0;
const HEAP_PAGES: u32 = 256;
/// A step reaches no further than this from its place.
const MOST_PAGES: u32 = 100;
/// Every case does these, besides what its topics do.
const USUAL: [&str; 4] = ["hit", "hit", "hit", "read"];
/// These come once, at the end, since little can follow them.
const ENDINGS: [&str; 2] = ["pid namespace", "hotplug"];

const SWITCH: &str = "sleep: 100us";
/// These can start an event.
const STARTING: [&str; 6] = ["enable", "refresh", "prctl", "modify", "ioctl", "open"];

enum Item {
    Step(String),
    Task(usize),
}

struct Task {
    name: String,
    is_thread: bool,
    items: Vec<Item>,
    /// The region that it takes faults in.
    heap: String,
    has_cell: bool,
    /// The gate that it waits at, if it is alive.
    waits_at: Option<String>,
}

struct Writer<'a> {
    dice: &'a mut Dice,
    topics: &'a [&'a Topic],
    events: Vec<&'a Event>,
    plain: Vec<&'static StepKind>,
    tasks: Vec<Task>,
    next_page: u32,
    names: u32,
    cgroups: Vec<String>,
}

/// Gives the steps of `setup`, and the lines of `workload`.
pub fn write(dice: &mut Dice, topics: &[&Topic], events: &[Event]) -> (Vec<String>, String) {
    let main = Task {
        name: "main".into(),
        is_thread: false,
        items: Vec::new(),
        heap: "heap".into(),
        has_cell: true,
        waits_at: None,
    };
    let steered = events.iter().filter(|event| !["on_box", "on_inner", "inside"].contains(&event.name)).collect();
    let (plain, tasks) = (options::plain_steps().collect(), vec![main]);
    let mut writer =
        Writer { dice, topics, events: steered, plain, tasks, next_page: 0, names: 0, cgroups: Vec::new() };
    let mut setup = vec!["migrate: 0".to_owned(), "map: { name: heap, size: 1M }".to_owned()];
    if events.iter().any(|event| event.source == Source::Store || event.get("sig_data") == "cell") {
        setup.push("map: { name: cell, size: 4K, populate: true }".to_owned());
    }
    if topics::has_step(topics, "cgroup") {
        writer.cgroups = ["box", "box/inner", "other"].map(str::to_owned).into();
        setup.extend(writer.cgroups.iter().map(|name| format!("cgroup: {{ create: {name} }}")));
    }
    writer.workload();
    (setup, writer.lines(MAIN, "  "))
}

impl Writer<'_> {
    fn workload(&mut self) {
        let late: Vec<&str> = self.events.iter().filter(|event| event.is_late).map(|event| event.name).collect();
        if self.has_mixed_group() {
            self.add(MAIN, SWITCH);
        }
        let length = self.dice.between(5, 16);
        let opens_at = self.dice.between(0, 2);
        if self.events.iter().any(|event| event.get("target").contains("child")) {
            self.start_child();
        }
        for index in 0..length {
            if index == opens_at && !late.is_empty() {
                self.add(MAIN, format!("open: {{ events: [{}] }}", late.join(", ")));
            }
            // The first child must live until the events on it are open.
            self.any_step(MAIN, index >= opens_at);
        }
        self.hit(MAIN);
        self.end_children();
        if topics::has_step(self.topics, "hotplug") {
            self.add(MAIN, "migrate: 0");
            self.read_all();
            self.add(MAIN, "[sleep: 1ms, hotplug: { offline: 1 }]");
        }
        if topics::has_step(self.topics, "pid namespace") {
            let inside = "[open: inside, rename: first, thread: { name: second, steps: [rename: next] }]";
            self.add(MAIN, format!("[unshare: {{ namespaces: [pid] }}, fork: {{ name: init, steps: {inside} }}]"));
        }
    }

    fn add(&mut self, task: usize, step: impl Into<String>) {
        let step: String = step.into();
        let is_one_of = |names: &[&str]| step.split(':').next().is_some_and(|name| names.contains(&name));
        // A context switch starts a new period, the siblings of a closed leader, and on some kernels a sibling of another
        // PMU. So one is made certain.
        let needs_switch = is_one_of(&["period", "close"]) || (is_one_of(&STARTING) && self.has_mixed_group());
        self.tasks[task].items.push(Item::Step(if needs_switch { format!("[{step}, {SWITCH}]") } else { step }));
    }

    fn has_mixed_group(&self) -> bool {
        let leads = |leader: &Event, other: &Event| {
            other.get("group") == leader.name && !leader.source.shares_pmu(other.source)
        };
        self.events.iter().any(|leader| self.events.iter().any(|other| leads(leader, other)))
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    /// Gives a place with this many pages after it that are likely to be fresh.
    fn place(&mut self, task: usize, pages: u32) -> String {
        let page = self.next_page;
        self.next_page = (page + pages) % (HEAP_PAGES - MOST_PAGES);
        format!("{}+{}K", self.tasks[task].heap, 4 * page)
    }

    fn any_step(&mut self, task: usize, has_children: bool) {
        let favoured =
            self.topics.iter().flat_map(|topic| topic.steps).chain(&USUAL).filter(|name| !ENDINGS.contains(name));
        let name = match self.dice.chance(88) {
            true => self.dice.pick(&Vec::from_iter(favoured)).map_or("", |name| name),
            false => self.dice.pick(&self.plain).map_or("", |kind| kind.name),
        };
        match (name, task) {
            ("hit", _) => self.hit(task),
            ("flood", _) => {
                let times = self.dice.between(30, MOST_PAGES);
                self.cause(task, times);
            }
            ("mapping", _) => self.mapping(task),
            ("huge page", MAIN) => self.huge_page(),
            ("exec", _) => self.exec(task),
            ("cgroup", _) => self.cgroup(task),
            ("child", MAIN) if has_children => self.child(),
            ("child", MAIN) => {}
            ("child", _) => self.grandchild(task),
            ("gap", MAIN) => self.gap(),
            ("crowd", MAIN) => self.crowd(),
            ("epoll", MAIN) => self.epoll(),
            ("handler", MAIN) => self.handler(),
            ("modify", MAIN) => self.modify(),
            _ => self.plain_step(task, name),
        }
    }

    fn plain_step(&mut self, task: usize, name: &str) {
        let Some(&kind) = self.plain.iter().find(|kind| kind.name == name) else { return self.hit(task) };
        if task != MAIN && ["prctl", "mark"].contains(&name) {
            return;
        }
        let (place, fresh) = (self.place(task, 1), self.name(name));
        let targets = StepTargets { events: if task == MAIN { &self.events } else { &[] }, place, name: fresh };
        match options::write(kind, &targets, self.dice) {
            Some(step) => self.add(task, step),
            None => self.hit(task),
        }
    }

    fn hit(&mut self, task: usize) {
        let times = self.dice.between(1, 5);
        self.cause(task, times);
    }

    /// Makes one of the events happen so many times.
    fn cause(&mut self, task: usize, times: u32) {
        let Some(&event) = self.dice.pick(&self.events) else { return };
        let depth = self.dice.one_of("||, depth: 2|, depth: 5");
        let step = match event.source {
            Source::MinorFaults | Source::Faults => {
                format!("touch: {{ region: {}, size: {}K{depth} }}", self.place(task, times), 4 * times)
            }
            Source::Store if self.tasks[task].has_cell => {
                format!(
                    "{}: {{ region: {}, times: {times}{depth} }}",
                    self.dice.one_of("store|store|load"),
                    self.dice.one_of("cell|cell|cell+8")
                )
            }
            Source::Entry => {
                format!("call: {{ function: {}, times: {times}{depth} }}", self.dice.one_of("alpha|alpha|alpha|beta"))
            }
            Source::Uprobe => format!("call: {{ function: gamma, times: {times}{depth} }}"),
            Source::Sites => {
                format!("call: {{ function: {}, regs: {{ bx: {times} }} }}", self.dice.one_of("gamma|delta"))
            }
            Source::Tracepoint => format!("syscall: {{ call: umask, args: [{}] }}", self.dice.between(1, 3)),
            Source::CpuClock | Source::TaskClock | Source::Hardware if event.samples() => "spin: 1ms".to_owned(),
            _ if event.has("mmap") || event.has("mmap_data") => return self.mapping(task),
            _ => format!("rename: {}", self.name("name")),
        };
        self.add(task, step);
    }

    fn mapping(&mut self, task: usize) {
        let name = self.name("area");
        let file = format!(", file: {name}_file, offset: {}", self.dice.one_of("0|8K"));
        let backing = if self.dice.chance(30) { &file } else { "" };
        let (prot, kind) = (self.dice.one_of("rw|rw|r|rx|none"), self.dice.one_of("|||, shared: true|, locked: true"));
        self.add(task, format!("map: {{ name: {name}, size: 16K, prot: {prot}{kind}{backing} }}"));
        let step = match self.dice.between(0, 4) {
            0 | 1 => format!("protect: {{ region: {name}+4K, size: 8K, prot: {} }}", self.dice.one_of("r|rx|rw")),
            2 => format!("remap: {{ region: {name}, to: {name}_moved }}"),
            3 => format!("unmap: {name}"),
            _ => return,
        };
        self.add(task, step);
    }

    /// Whether a fork shares or splits a huge page is the kernel's choice, so the page is gone again at once.
    fn huge_page(&mut self) {
        let name = self.name("huge");
        self.add(MAIN, format!("[map: {{ name: {name}, size: 2M, pages: thp }}, store: {name}+8K, unmap: {name}]"));
    }

    fn exec(&mut self, task: usize) {
        let has_threads = self.tasks.iter().any(|other| other.waits_at.is_some()) && task == MAIN;
        if self.tasks[task].is_thread || has_threads || (task == MAIN && self.dice.chance(70)) {
            return self.hit(task);
        }
        let (image, heap) = (self.name("image"), self.name("heap"));
        self.add(task, format!("[exec: {image}, map: {{ name: {heap}, size: 1M }}]"));
        (self.tasks[task].heap, self.tasks[task].has_cell) = (heap, false);
        if task != MAIN && self.dice.chance(50) {
            self.grandchild(task);
        }
    }

    fn cgroup(&mut self, task: usize) {
        let Some(name) = self.dice.pick(&self.cgroups).cloned() else { return };
        if task == MAIN && self.dice.chance(25) {
            let made = format!("{name}/{}", self.name("below"));
            self.add(MAIN, format!("cgroup: {{ create: {made} }}"));
        } else {
            self.add(task, format!("cgroup: {{ enter: {name} }}"));
        }
    }

    fn read_all(&mut self) {
        let reads: Vec<String> = self.events.iter().map(|event| format!("read: {}", event.name)).collect();
        reads.into_iter().for_each(|read| self.add(MAIN, read));
    }

    /// Lets time pass between two reads.
    fn gap(&mut self) {
        self.read_all();
        let step = self.dice.one_of("sleep: 2ms|sleep: 2ms|spin: 1ms");
        self.add(MAIN, step);
        self.read_all();
    }

    /// Has another task take the CPU away from this one.
    fn crowd(&mut self) {
        let (name, gate) = (self.name("rival"), self.name("stop"));
        let rival = format!("thread: {{ name: {name}, steps: [await: {{ gate: {gate}, busy: true }}] }}");
        self.add(MAIN, format!("[{rival}, repeat: {{ times: 4, steps: [yield] }}, post: {gate}, wait: {name}]"));
    }

    fn epoll(&mut self) {
        let Some(event) = self.dice.pick(&self.events).filter(|event| !event.is_noisy()).map(|event| event.name) else {
            return;
        };
        let edge = self.dice.one_of("|, edge: true|, mask: 64");
        self.add(MAIN, format!("watch: {{ event: {event}{edge} }}"));
        for _ in 0..2 {
            self.hit(MAIN);
            self.add(MAIN, format!("poll: {{ event: {event}, via: epoll }}"));
        }
    }

    /// A handler runs at a known place only if the main task alone causes its signal.
    fn handler(&mut self) {
        let senders: Vec<_> = self.events.iter().filter(|event| event.has("signal")).collect();
        if let [sender] = senders[..]
            && !["inherit", "target"].iter().any(|key| sender.has(key))
            && !self.has_mixed_group()
        {
            let (name, step) = (sender.name, self.dice.one_of("refresh|disable|read|reset"));
            self.add(MAIN, format!("on_signal: {{ signal: SIGRT, steps: [{step}: {name}] }}"));
        }
    }

    fn modify(&mut self) {
        let Some(&event) = self.dice.pick(&self.events) else { return };
        let to = match event.source {
            Source::Entry => self.dice.one_of("mem:beta:x:u|mem:alpha:x:u"),
            Source::Store => self.dice.one_of("mem:cell+8/8:w:u|mem:cell/4:rw:u|mem:cell+1/8:w:u"),
            _ => event.get("event"),
        };
        let state = self.dice.one_of("|||, disabled: true");
        self.add(MAIN, format!("modify: {{ event: {}, to: {{ event: \"{to}\"{state} }} }}", event.name));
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

    fn some_steps(&mut self, task: usize) {
        for _ in 0..self.dice.between(1, 4) {
            self.any_step(task, true);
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
                self.some_steps(task);
                self.add(MAIN, format!("wait: {}", self.tasks[task].name));
            }
        }
    }

    fn start_child(&mut self) {
        let task = self.new_task(MAIN);
        self.turn(task);
    }

    /// Lets a child run some steps while the main task waits.
    fn turn(&mut self, task: usize) {
        let go = self.tasks[task].waits_at.take().map(|gate| format!("post: {gate}, ")).unwrap_or_default();
        self.some_steps(task);
        let (back, again) = (self.name("back"), self.name("go"));
        self.add(task, format!("[post: {back}, await: {again}]"));
        self.add(MAIN, format!("[{go}await: {back}, settle: {}]", self.tasks[task].name));
        self.tasks[task].waits_at = Some(again);
    }

    fn end(&mut self, task: usize) {
        let Some(gate) = self.tasks[task].waits_at.take() else { return };
        self.some_steps(task);
        self.add(MAIN, format!("[post: {gate}, wait: {}]", self.tasks[task].name));
    }

    fn end_children(&mut self) {
        (0..self.tasks.len()).for_each(|task| self.end(task));
    }

    /// A child and its own child swap their events at a context switch, so neither may keep anything in them.
    fn grandchild(&mut self, parent: usize) {
        // A new copy takes the period that the event has by then, and an older copy keeps its own.
        let sets_period =
            |item: &Item| matches!(item, Item::Step(step) if step.contains("period: {") || step.contains("PERIOD"));
        let has_new_period = self.tasks[MAIN].items.iter().any(sets_period);
        let keeps_state = |event: &&Event| {
            let has_remainder = has_new_period || !["", "1"].contains(&event.get("period"));
            let has_own_count = event.has("inherit_stat") || event.lists("sample", "read");
            // A probe's event knows its task, and one that was opened on the child has an id of its own.
            let knows_task =
                matches!(event.source, Source::Uprobe | Source::Sites) || event.get("target").contains("child");
            event.has("inherit") && (has_remainder || has_own_count || knows_task)
        };
        if self.tasks.len() > 4 || self.events.iter().any(keeps_state) {
            return self.hit(parent);
        }
        let task = self.new_task(parent);
        self.hit(task);
        self.add(parent, format!("wait: {}", self.tasks[task].name));
    }

    fn lines(&self, task: usize, indent: &str) -> String {
        let line = |item: &Item| match *item {
            Item::Step(ref step) => format!("{indent}- {step}\n"),
            Item::Task(child) => {
                let Task { name, is_thread, .. } = &self.tasks[child];
                let (kind, steps) =
                    (if *is_thread { "thread" } else { "fork" }, self.lines(child, &format!("{indent}      ")));
                format!("{indent}- {kind}:\n{indent}    name: {name}\n{indent}    steps:\n{steps}")
            }
        };
        self.tasks[task].items.iter().map(line).collect()
    }
}
