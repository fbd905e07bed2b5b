//! Reduces a spec's steps to the moments that its assertions depend on, and compares two specs by them.
//!
//! While one task runs simple steps one after another, the model follows which pages are present and which events are
//! enabled, and so knows each hit. From the first step that it cannot follow, every step that might matter is a moment.

use super::Doubt;
use super::interest::{Interest, Watch, group, samples_each_hit};
use super::traits::{Trigger, events_of, kind, may_write, steps};
use crate::event::syntax::EventKind;
use crate::explore::reach;
use crate::spec::Spec;
use crate::spec::events::{Cpus, EventSpec};
use crate::spec::names::RegionSpec;
use crate::spec::steps::Reach;
use crate::yaml::{Kind, Node};
use perf_event_open_sys::bindings as perf;
use perfspec_records::abi::{attr, record_type as record};
use perfspec_workloads::code::Function;
use perfspec_workloads::config::Followed;
use perfspec_workloads::ioctl;
use perfspec_workloads::script::{Action, Argument, BASE_PAGE, FunctionRun, Map, Pages, Span, Step, TaskKind, Until};
use std::collections::{BTreeMap, BTreeSet};

/// The model follows the faults of a step only if the step makes at most this many accesses to different addresses.
const MOST_FOLLOWED: u64 = 1 << 14;

pub(super) fn compare(before: &Spec, after: &Spec, interest: &Interest) -> Result<(), Doubt> {
    if !interest.has_assertions {
        return Ok(());
    }
    let scope = Scope::new(before, after, interest);
    let (old, new) = (Walk::through(before, &scope), Walk::through(after, &scope));
    let thins =
        interest.any_sample_will_do && new.iter().any(|moment| matches!(moment.what, What::Hits { sure: true, .. }));
    let mut left = new.iter().peekable();
    for (index, moment) in old.iter().enumerate() {
        // Nothing can change a result that a single task has already got.
        let is_over =
            || !interest.lasts_to_end && !scope.is_concurrent && old[index..].iter().all(|own| !own.is_looked_at);
        if left.next_if(|new| *new == moment || thins && new.is_part_of(moment)).is_some() {
            continue;
        } else if left.peek().is_none() && is_over() {
            break;
        } else if !(moment.does_nothing || thins && moment.is_hit()) {
            let hits = |all: &'_ [Moment]| all.iter().filter_map(Moment::sure_hits).sum::<u64>();
            let is_followed = |all: &[Moment]| !all.iter().any(|own| matches!(own.what, What::Unfollowed { .. }));
            let is_sure = is_followed(&old) && is_followed(&new) && hits(&old) != hits(&new);
            return Err(if is_sure { Doubt::OtherHits } else { Doubt::Step });
        }
    }
    left.peek().is_none().then_some(()).ok_or(Doubt::Step)
}

#[derive(Debug, PartialEq)]
struct Moment {
    what: What,
    /// The watched events that count at this moment, as long as the model follows them.
    enabled: Vec<String>,
    /// Whether an expectation looks at the step's result.
    is_looked_at: bool,
    /// Whether this is a call that fails on a correct kernel, so that a spec is as right without it.
    does_nothing: bool,
}

#[derive(Debug, PartialEq)]
enum What {
    /// The events are opened and enabled.
    Begin,
    /// The model stops following, with these pages present and these events switched on.
    Unfollowed {
        pages: BTreeMap<(String, u64), Page>,
        switched_on: BTreeSet<String>,
    },
    /// A function hits watched events this many times at each of these offsets in its region. If `sure` is false, the
    /// events may miss some of the hits.
    Hits {
        by: FunctionRun,
        region: Option<String>,
        offsets: Vec<u64>,
        times: u64,
        sure: bool,
    },
    /// A function runs, with its address given as an offset in its region.
    Run {
        run: FunctionRun,
        region: Option<String>,
    },
    Map {
        map: Map,
        region: Option<String>,
    },
    Open(Vec<String>),
    /// Any other step, without its nested steps. `extent` holds the numbers that its words leave to a region's size.
    Written {
        step: reach::Step,
        extent: Vec<u64>,
    },
    /// The nested steps of the last step that has any end here.
    End,
}

impl Moment {
    fn is_hit(&self) -> bool {
        matches!(self.what, What::Hits { .. })
    }

    fn sure_hits(&self) -> Option<u64> {
        let What::Hits { offsets, times, sure: true, .. } = &self.what else { return None };
        Some(times.saturating_mul(offsets.len() as u64))
    }

    fn is_part_of(&self, whole: &Moment) -> bool {
        match (&self.what, &whole.what) {
            (
                What::Hits { by, region, offsets, times, .. },
                What::Hits { by: same, region: there, offsets: all, times: most, .. },
            ) => {
                (by, region, &self.enabled) == (same, there, &whole.enabled)
                    && all.starts_with(offsets)
                    && times <= most
            }
            _ => false,
        }
    }
}

/// A private, anonymous page that is present.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Page {
    /// A load has mapped the zero page, so a store will fault again.
    Readable,
    Writable,
}

/// What both specs are reduced by.
struct Scope<'a> {
    before: &'a Spec,
    after: &'a Spec,
    interest: &'a Interest,
    /// The regions that the smaller spec accesses or that an expectation names.
    used: BTreeSet<&'a str>,
    /// Whether an address or a page can belong to more than one region.
    is_tangled: bool,
    /// Whether the smaller spec has a second task or a signal handler.
    is_concurrent: bool,
}

impl<'a> Scope<'a> {
    fn new(before: &'a Spec, after: &'a Spec, interest: &'a Interest) -> Scope<'a> {
        let regions = &before.names.regions;
        let clashes = |(index, one): (usize, &RegionSpec)| {
            regions[..index].iter().any(|other| one.name == other.name || overlap(one.span, other.span))
        };
        let mut files = BTreeSet::new();
        let shares_pages = steps(before).into_iter().any(|step| match &step.action {
            Action::Map(map) => map.file.is_some_and(|file| !files.insert(file)),
            action => matches!(action, Action::Remap { .. }),
        });
        let mut used = BTreeSet::from_iter(interest.names.iter().map(String::as_str));
        let mut is_concurrent = after.script.tasks > 1;
        for step in steps(after) {
            match &step.action {
                Action::Run(run) => {
                    let regions =
                        [Some(run.address), run.copy].into_iter().flatten().filter_map(|at| region_at(after, at));
                    used.extend(regions.map(|region| region.name.as_str()))
                }
                Action::Handle { .. } => is_concurrent = true,
                // Such a step can be given any address.
                _ if after.names.sites[step.id as usize].step.reach != Reach::Workload => {
                    used.extend(after.names.region_names())
                }
                _ => {}
            }
        }
        Scope {
            before,
            after,
            interest,
            used,
            is_tangled: shares_pages || regions.iter().enumerate().any(clashes),
            is_concurrent,
        }
    }
}

/// A watched event, as one of the two specs has it.
struct Watched<'a> {
    index: usize,
    watch: &'a Watch,
    triggers: Vec<Trigger>,
}

/// What the model knows while it follows the steps.
#[derive(Default)]
struct State {
    /// The regions whose faults are predictable.
    plain: BTreeSet<String>,
    pages: BTreeMap<(String, u64), Page>,
    switched_on: BTreeSet<usize>,
}

struct Walk<'a> {
    spec: &'a Spec,
    scope: &'a Scope<'a>,
    interest: &'a Interest,
    /// Each step's node, by the offset of its key in the text.
    nodes: BTreeMap<u32, &'a Node>,
    watched: Vec<Watched<'a>>,
    state: Option<State>,
    moments: Vec<Moment>,
}

impl<'a> Walk<'a> {
    fn through(spec: &'a Spec, scope: &'a Scope<'a>) -> Vec<Moment> {
        let interest = scope.interest;
        let watched = interest.events.iter().filter_map(|(&old, watch)| {
            let index = spec.names.events.iter().position(|name| *name == scope.before.events[old].name)?;
            let triggers = if watch.hits.is_empty() { Vec::new() } else { Trigger::all_of(spec, index) };
            Some(Watched { index, watch, triggers })
        });
        let can_follow = !(interest.every_step || interest.memory || scope.is_tangled);
        let (nodes, state) = (BTreeMap::new(), can_follow.then(State::default));
        let mut walk = Walk { spec, scope, interest, nodes, watched: watched.collect(), state, moments: Vec::new() };
        walk.note_nodes(&spec.document);
        if !can_follow {
            walk.push(What::Unfollowed { pages: BTreeMap::new(), switched_on: BTreeSet::new() });
        }
        spec.script.setup.iter().for_each(|step| walk.step(step));
        walk.begin();
        spec.script.workload.iter().for_each(|step| walk.step(step));
        walk.moments
    }

    fn note_nodes(&mut self, node: &'a Node) {
        match &node.kind {
            Kind::List(items) => items.iter().for_each(|item| self.note_nodes(item)),
            Kind::Map(entries) => {
                for (key, value) in entries {
                    self.nodes.insert(key.at.range.start, node);
                    self.note_nodes(value);
                }
            }
            _ => _ = self.nodes.insert(node.at.range.start, node),
        }
    }

    fn begin(&mut self) {
        let all = steps(self.spec);
        let opens_later =
            |event| all.iter().any(|step| matches!(&step.action, Action::Open(own) if own.contains(&event)));
        for Watched { index, .. } in &self.watched {
            let event = &self.spec.events[*index];
            let is_on = !opens_later(*index) && (event.enable || !event.attr.known.has(attr::DISABLED));
            self.state.iter_mut().filter(|_| is_on).for_each(|state| _ = state.switched_on.insert(*index));
        }
        self.push(What::Begin);
    }

    /// Whether an event may count now.
    fn may_count(&self, event: usize) -> bool {
        let is_on = |state: &State| [event, group(self.spec, event)].iter().all(|own| state.switched_on.contains(own));
        self.state.as_ref().is_none_or(is_on)
    }

    fn push(&mut self, what: What) -> &mut Moment {
        let enabled = self.watched.iter().filter(|own| self.state.is_some() && self.may_count(own.index));
        let enabled = enabled.map(|own| self.spec.events[own.index].name.clone()).collect();
        let last = self.moments.len();
        self.moments.push(Moment { what, enabled, is_looked_at: false, does_nothing: false });
        &mut self.moments[last]
    }

    fn stop_following(&mut self) {
        let Some(State { mut pages, switched_on, .. }) = self.state.take() else { return };
        let faults_in = |region: &String| {
            self.watched.iter().any(|own| own.triggers.contains(&Trigger::Fault) && own.watch.hits.has(region))
        };
        pages.retain(|(region, _), _| self.scope.used.contains(region.as_str()) && faults_in(region));
        let switched_on = switched_on.into_iter().map(|event| self.spec.events[event].name.clone()).collect();
        self.push(What::Unfollowed { pages, switched_on });
    }

    fn written(&self, step: &Step) -> Option<reach::Step> {
        let node = self.nodes.get(&self.spec.names.sites[step.id as usize].at.range.start)?;
        reach::flattened(node, 0).into_iter().next().map(reach::Step::alone)
    }

    fn step(&mut self, step: &Step) {
        if let Action::Run(run) = &step.action
            && self.follow_run(run)
        {
            return;
        }
        if self.follow_switch(step) {
            return;
        }
        if let (Action::Map(map), Some(state)) = (&step.action, &mut self.state)
            && let Some(region) = region_at(self.spec, map.span.start).filter(|_| is_plain(map) && step.fails.is_none())
        {
            state.plain.insert(region.name.clone());
        }
        if !self.matters(step) {
            return self.forget_pages(step);
        }
        let does_nothing = step.fails.is_some_and(|errnos| !errnos.contains(0)) && self.fails_quietly(step);
        if !does_nothing && !leaves_state_alone(&step.action) {
            self.stop_following();
        }
        let site = &self.spec.names.sites[step.id as usize];
        let is_looked_at = site.name.as_ref().is_some_and(|name| self.interest.names.contains(name))
            || matches!(step.action, Action::Read { .. } | Action::Poll { .. });
        let what = self.describe(step);
        let moment = self.push(what);
        (moment.is_looked_at, moment.does_nothing) = (is_looked_at, does_nothing && !is_looked_at);
        if matches!(
            step.action,
            Action::Spawn { .. } | Action::Repeat { .. } | Action::Timed(_) | Action::Handle { .. }
        ) {
            step.action.inner_steps().iter().for_each(|inner| self.step(inner));
            self.push(What::End);
        }
    }

    /// Stops predicting the faults in each region that a step, or one nested in it, may have changed.
    fn forget_pages(&mut self, step: &Step) {
        let address = match &step.action {
            Action::Protect { span, .. } | Action::Advise { span, .. } | Action::Unmap(span) => Some(span.start),
            Action::Run(run) => Some(run.address),
            _ => None,
        };
        if let (Some(region), Some(state)) = (address.and_then(|at| region_at(self.spec, at)), &mut self.state) {
            state.plain.remove(&region.name);
        }
        step.action.inner_steps().iter().for_each(|inner| self.forget_pages(inner));
    }

    /// Whether a call that fails leaves no trace in any watched event.
    fn fails_quietly(&self, step: &Step) -> bool {
        !self.interest.every_step && matches!(step.action, Action::Ioctl { .. } | Action::Read { .. })
    }

    fn describe(&self, step: &Step) -> What {
        let name = |address| region_at(self.spec, address).map(|region| self.label(region));
        let is_exact = self.interest.every_step || self.scope.is_tangled || self.interest.memory;
        match &step.action {
            Action::Run(run) if run.copy.is_none() && !self.scope.is_tangled => {
                let (run, region) = self.placed(run);
                What::Run { run, region }
            }
            // A larger region of ordinary pages changes nothing for the accesses that stay inside the smaller one.
            Action::Map(map) if is_plain(map) && step.fails.is_none() && !is_exact && !self.is_recorded(map.prot) => {
                What::Map { map: Map { span: Span { start: 0, len: 0 }, ..map.clone() }, region: name(map.span.start) }
            }
            Action::Open(events) if step.fails.is_none() && !self.interest.every_step => {
                let watched = events.iter().filter(|event| self.watches(**event));
                What::Open(watched.map(|&event| self.spec.events[event].name.clone()).collect())
            }
            action => {
                let extent = match action {
                    Action::Map(Map { span, .. }) if self.interest.addresses => vec![span.start],
                    Action::Protect { span, .. } | Action::Advise { span, .. } | Action::Unmap(span) => vec![span.len],
                    Action::Remap { from, to } => vec![from.len, to.len],
                    Action::Run(run) => vec![run.count, run.stride],
                    _ => Vec::new(),
                };
                let step = self.written(step).expect("each step is written in the spec's text");
                What::Written { step, extent }
            }
        }
    }

    fn label(&self, region: &RegionSpec) -> String {
        if self.interest.addresses { format!("{} at {}", region.name, region.span.start) } else { region.name.clone() }
    }

    /// Returns a run with an offset in place of its address, and without what no assertion can see.
    fn placed(&self, run: &FunctionRun) -> (FunctionRun, Option<String>) {
        let region = region_at(self.spec, run.address);
        let mut run =
            FunctionRun { address: run.address - region.map_or(0, |region| region.span.start), ..run.clone() };
        if !self.interest.manner && !self.interest.every_step {
            (run.depth, run.registers, run.stack) = Default::default();
        }
        (run, region.map(|region| self.label(region)))
    }

    fn watches(&self, event: usize) -> bool {
        self.watched.iter().any(|own| own.index == event)
    }

    /// Whether a watched event may now write a record of this type that matters.
    fn records(&self, kind: u32) -> bool {
        self.writers(kind).next().is_some()
    }

    fn writers(&self, kind: u32) -> impl Iterator<Item = &Watched<'a>> {
        // An event gets sideband records even while its leader is disabled.
        let is_on = |event| self.state.as_ref().is_none_or(|state| state.switched_on.contains(&event));
        self.watched.iter().filter(move |own| {
            own.watch.records.has(&kind) && may_write(&self.spec.events[own.index], kind) && is_on(own.index)
        })
    }

    /// Whether a mapping with this protection may cause a record that matters.
    fn is_recorded(&self, prot: i32) -> bool {
        let mut writers = self.writers(record::MMAP).chain(self.writers(record::MMAP2));
        writers.any(|own| prot & libc::PROT_EXEC != 0 || self.spec.events[own.index].attr.known.has(attr::MMAP_DATA))
    }

    /// Whether the state of the pages at this address may matter.
    fn pages_matter(&self, address: u64) -> bool {
        let has_mappings = |own: &Watched<'_>| {
            let event = &self.spec.events[own.index];
            [record::MMAP, record::MMAP2].into_iter().any(|kind| own.watch.records.has(&kind) && may_write(event, kind))
        };
        // The record of a later `protect` describes the mapping as the earlier steps left it.
        let is_changed_later = |region: &RegionSpec| {
            let changes =
                |step: &Step| matches!(step.action, Action::Protect { span, .. } if overlap(span, region.span));
            self.watched.iter().any(has_mappings) && steps(self.spec).into_iter().any(changes)
        };
        self.interest.memory
            || self.scope.is_tangled
            || region_at(self.spec, address)
                .is_none_or(|region| self.scope.used.contains(region.name.as_str()) || is_changed_later(region))
    }

    /// Whether a step may change what an assertion sees. The match has no default arm, so that each new action has to
    /// be decided.
    fn matters(&self, step: &Step) -> bool {
        use Action::*;
        let interest = self.interest;
        let site = &self.spec.names.sites[step.id as usize];
        let is_named = site.name.as_ref().is_some_and(|name| interest.names.contains(name));
        let on_watched = events_of(self.spec, step).into_iter().any(|event| self.watches(event));
        let waits = interest.waits || self.scope.is_concurrent;
        let has_raw_calls = self.watched.iter().any(|own| own.triggers.contains(&Trigger::RawCall));
        let inner_matter = || self.unfollowed().any_matters(step.action.inner_steps());
        if interest.every_step || is_named {
            return true;
        }
        match &step.action {
            Map(map) => {
                let prot = if map.code { map.prot | libc::PROT_EXEC } else { map.prot };
                on_watched || self.is_recorded(prot) || self.pages_matter(map.span.start)
            }
            Protect { span, prot } => self.is_recorded(*prot) || self.pages_matter(span.start),
            Advise { span, .. } | Unmap(span) => self.pages_matter(span.start),
            Remap { .. } => true,
            Run(run) => self.may_hit(run) || waits && is_slow(run),
            Syscall { .. } => {
                has_raw_calls || waits || step.fails.is_some() || self.written(step).is_none_or(|own| own.is_raw())
            }
            Spawn { task, kind, .. } => self.task_matters(*task, *kind) || inner_matter(),
            Wait { task, .. } | Settle { task } => {
                let spawns = |own: &&Step| matches!(own.action, Spawn { task: started, .. } if started == *task);
                waits || steps(self.spec).into_iter().find(spawns).is_none_or(|spawn| self.matters(spawn))
            }
            Repeat { until, .. } => until.is_some() || inner_matter(),
            Timed(_) => inner_matter(),
            Rename(_) => interest.resolves || self.records(record::COMM),
            Migrate { .. } => interest.cpus || waits || takes_cpu_offline(self.spec),
            Sleep(_) | Yield | Mark => waits,
            ReadClocks | ReadPage(_) => false,
            Read { event, .. } => {
                let is_selected = self.watched.iter().any(|own| own.index == *event && own.watch.reads);
                is_selected || on_watched && interest.asserts(self.spec, step)
            }
            // These steps wait for the harness, which is a context switch.
            Open(_) | Close { .. } => on_watched || interest.waits || self.moves_breakpoint(step),
            Drain { .. } => on_watched || interest.waits,
            Duplicate { .. } | Watch { .. } | Ioctl { .. } | TryRing { .. } => on_watched,
            Poll { .. } | Pass { .. } => on_watched || self.scope.is_concurrent,
            LoadBpf { .. } | UnloadBpf { .. } => on_watched || interest.asserts(self.spec, step),
            Exec { .. } | Command { .. } | Post { .. } | Await { .. } | Prctl { .. } => true,
            Unshare { .. } | MakeCgroup(_) | EnterCgroup(_) | DropPrivilege | Hotplug { .. } => true,
            Mask { .. } | Handle { .. } | Disposition { .. } | Kill { .. } | SetDebugRegisters { .. } => true,
        }
    }

    /// Whether a step takes or frees a debug register for an event that the smaller spec still has.
    fn moves_breakpoint(&self, step: &Step) -> bool {
        let mut events = events_of(self.spec, step).into_iter().map(|event| &self.spec.events[event]);
        events.any(|event| {
            matches!(kind(event), Some(EventKind::Breakpoint(_))) && self.scope.after.names.events.contains(&event.name)
        })
    }

    /// Returns a walk that knows nothing about the state, as is right for steps that run later or more than once.
    fn unfollowed(&self) -> Walk<'a> {
        let watched = self.watched.iter().map(|own| Watched { triggers: own.triggers.clone(), ..*own }).collect();
        Walk { nodes: self.nodes.clone(), watched, state: None, moments: Vec::new(), ..*self }
    }

    fn any_matters(&self, steps: &[Step]) -> bool {
        steps.iter().any(|step| self.matters(step))
    }

    /// Whether a task matters even if none of its steps does.
    fn task_matters(&self, task: usize, kind: TaskKind) -> bool {
        let sees_task = |own: &Watched<'_>| {
            let event = &self.spec.events[own.index];
            let is_told = [record::FORK, record::NAMESPACES]
                .iter()
                .any(|kind| own.watch.records.has(kind) && may_write(event, *kind));
            // After a fork, each store to a private page faults again.
            let copies_pages = kind != TaskKind::Thread && own.triggers.contains(&Trigger::Fault);
            is_told
                || copies_pages
                || event.attr.known.has(attr::INHERIT)
                || event.is_cpu_wide()
                || event.subject == Followed::Task(task)
        };
        self.interest.waits || self.interest.memory || self.watched.iter().any(sees_task)
    }

    fn may_hit(&self, run: &FunctionRun) -> bool {
        let region = region_at(self.spec, run.address);
        let has_memory = region.is_some() || run.copy.is_some();
        // A store to a mapped ring can move its tail.
        let is_ring = region.is_some_and(|region| region.event.is_some());
        is_ring
            || has_memory && (self.interest.memory || self.scope.is_tangled)
            || self.watched.iter().any(|own| {
                let is_selected = run.copy.is_some() || region.is_none_or(|region| own.watch.hits.has(&region.name));
                own.triggers.iter().any(|trigger| match *trigger {
                    Trigger::Nothing | Trigger::RawCall => false,
                    Trigger::Fault => has_memory && is_selected,
                    Trigger::Access { span, loads } => {
                        region.is_some() && overlap(span, reach_of(run)) && (loads || writes(run.function))
                    }
                    Trigger::Call(function) => function == run.function,
                    Trigger::Unknown => true,
                })
            })
    }

    /// Follows an `enable` or a `disable` of an event that is alone in its group. Returns whether it did.
    fn follow_switch(&mut self, step: &Step) -> bool {
        let Action::Ioctl { event, request, argument: Argument::Number(0) } = step.action else {
            return false;
        };
        let (before, own) = (self.scope.before, &self.spec.events[event]);
        let is_led = |other: &EventSpec| other.leader.is_some_and(|leader| before.events[leader].name == own.name);
        let is_simple = matches!(request, ioctl::ENABLE | ioctl::DISABLE) && own.leader.is_none()
            && !before.events.iter().any(is_led)
            // A longer period may start again when the event does.
            && own.attr.known.get(attr::SAMPLE_PERIOD) <= 1
            && self.watches(event)
            && !self.interest.asserts(self.spec, step)
            && !step.observed;
        let Some(state) = self.state.as_mut().filter(|_| is_simple) else { return false };
        _ = if request == ioctl::ENABLE { state.switched_on.insert(event) } else { state.switched_on.remove(&event) };
        true
    }

    /// Follows a function whose hits are known. Returns whether it did.
    fn follow_run(&mut self, run: &FunctionRun) -> bool {
        let (Some(state), Until::Calls(calls), None) = (&self.state, run.until, run.copy) else { return false };
        let region = region_at(self.spec, run.address);
        let is_access = [Function::TOUCH, Function::LOAD, Function::STORE].contains(&run.function);
        let places = if run.stride == 0 { run.count.min(1) } else { run.count };
        let is_known = match region {
            Some(region) => is_access && calls == 1 && places <= MOST_FOLLOWED && state.plain.contains(&region.name),
            None => !is_slow(run),
        };
        if !is_known {
            return false;
        }
        let (placed, label) = self.placed(run);
        let offsets = || (0..places).map(|index| placed.address + index * run.stride);
        let mut faults = Vec::new();
        if let (Some(region), Some(state)) = (region, &mut self.state) {
            let needed = if writes(run.function) { Page::Writable } else { Page::Readable };
            for offset in offsets() {
                for page in offset / BASE_PAGE..=(offset + run.width.max(1) - 1) / BASE_PAGE {
                    let key = (region.name.clone(), page);
                    if state.pages.get(&key).is_none_or(|&present| present < needed) {
                        state.pages.insert(key, needed);
                        faults.push(offset);
                    }
                }
            }
        }
        let start = region.map_or(0, |region| region.span.start);
        let mut all = Vec::new();
        for own in self.watched.iter().filter(|own| self.may_count(own.index)) {
            let is_selected = region.is_none_or(|region| own.watch.hits.has(&region.name));
            let (offsets, times) = match own.triggers.first().filter(|_| is_selected) {
                Some(Trigger::Fault) => (faults.clone(), 1),
                Some(&Trigger::Access { span, loads }) if region.is_some() && (loads || writes(run.function)) => {
                    let hits = |offset: &u64| overlap(span, Span { start: start + offset, len: run.width.max(1) });
                    (offsets().filter(hits).collect(), run.count / places.max(1))
                }
                Some(&Trigger::Call(function)) if function == run.function => (vec![0], calls),
                _ => continue,
            };
            if !offsets.is_empty() && times > 0 {
                all.push((offsets, times, self.sees_each_hit(own)));
            }
        }
        // The registers hold the step's numbers, and the hits of two events may alternate.
        let by = match all.len() {
            1 if !self.interest.fields.iter().any(|field| field.starts_with("regs_")) => {
                FunctionRun { address: 0, count: 0, stride: 0, until: Until::Calls(0), ..placed }
            }
            _ => placed,
        };
        for (offsets, times, sure) in all {
            self.push(What::Hits { by: by.clone(), region: label.clone(), offsets, times, sure });
        }
        true
    }

    /// Whether an enabled event surely counts each hit of the main task, and samples it if it takes samples.
    fn sees_each_hit(&self, own: &Watched<'_>) -> bool {
        let event = &self.spec.events[own.index];
        let known = &event.attr.known;
        let is_major =
            event.attr.counts_faults() && known.get(attr::CONFIG) == u64::from(perf::PERF_COUNT_SW_PAGE_FAULTS_MAJ);
        event.subject == Followed::Opener
            && matches!(event.cpus, Cpus::Any | Cpus::Each)
            && event.filter.is_none()
            && !known.has(attr::EXCLUDE_USER)
            && !is_major
            && (!self.interest.any_sample_will_do || samples_each_hit(self.spec, own.index) && self.only_hits_so_far())
    }

    /// Whether no step so far can have kept an event from writing its samples.
    fn only_hits_so_far(&self) -> bool {
        self.moments.iter().all(|moment| matches!(moment.what, What::Begin | What::Map { .. } | What::Hits { .. }))
    }
}

/// Whether the model's pages and switches are still right after a step.
fn leaves_state_alone(action: &Action) -> bool {
    use Action::*;
    match action {
        Map(_) | Rename(_) | Sleep(_) | Yield | Mark | Migrate { .. } => true,
        Read { .. } | Poll { .. } | Drain { .. } | Ioctl { request: ioctl::RESET, .. } => true,
        Run(run) => run.copy.is_none() && [Function::SPIN, Function::ZIGZAG].contains(&run.function),
        _ => false,
    }
}

/// Whether each page of a mapping faults at its first load and at its first store, and never else.
fn is_plain(map: &Map) -> bool {
    let has_backing = map.shared || map.file.is_some() || map.event.is_some();
    let is_filled = map.locked || map.populate || map.code;
    map.pages == Pages::Base && map.prot == libc::PROT_READ | libc::PROT_WRITE && !has_backing && !is_filled
}

fn is_slow(run: &FunctionRun) -> bool {
    [Function::SPIN, Function::CHASE, Function::ZIGZAG].contains(&run.function)
}

fn writes(function: Function) -> bool {
    function != Function::LOAD
}

/// Returns addresses that include all that a function accesses.
fn reach_of(run: &FunctionRun) -> Span {
    Span { start: run.address, len: run.count.saturating_mul(run.stride).saturating_add(run.width.max(1)) }
}

fn overlap(one: Span, other: Span) -> bool {
    one.start < other.start.saturating_add(other.len.max(1)) && other.start < one.start.saturating_add(one.len.max(1))
}

fn region_at(spec: &Spec, address: u64) -> Option<&RegionSpec> {
    spec.names.regions.iter().find(|region| overlap(region.span, Span { start: address, len: 1 }))
}

fn takes_cpu_offline(spec: &Spec) -> bool {
    steps(spec).into_iter().any(|step| matches!(step.action, Action::Hotplug { .. }))
}
