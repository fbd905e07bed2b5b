//! Reduces a spec's steps to the moments that its assertions depend on, and compares two specs by them.
//!
//! While one task runs simple steps one after another, the model follows which pages are present and which events are
//! enabled, and so knows each hit. From the first step that it cannot follow, every step that might matter is a moment.

mod hits;
mod relevance;

use super::Doubt;
use super::interest::{Interest, Watch, group};
use super::traits::Trigger;
use crate::explore::reach;
use crate::spec::Spec;
use crate::spec::names::RegionSpec;
use crate::spec::steps::Reach;
use crate::yaml::{Kind, Node};
use perfspec_records::abi::attr;
use perfspec_workloads::code::Function;
use perfspec_workloads::ioctl;
use perfspec_workloads::script::{Action, FunctionRun, Map, Pages, Span, Step};
use std::collections::{BTreeMap, BTreeSet};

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
            regions[..index].iter().any(|other| one.name == other.name || one.span.overlaps(other.span))
        };
        let mut files = BTreeSet::new();
        let shares_pages = before.script.steps().into_iter().any(|step| match &step.action {
            Action::Map(map) => map.file.is_some_and(|file| !files.insert(file)),
            action => matches!(action, Action::Remap { .. }),
        });
        let mut used = BTreeSet::from_iter(interest.names.iter().map(String::as_str));
        let mut is_concurrent = after.script.tasks > 1;
        for step in after.script.steps() {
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
        let all = self.spec.script.steps();
        let opens_later = |event| all.iter().any(|step| step.action.opens(event));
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

fn region_at(spec: &Spec, address: u64) -> Option<&RegionSpec> {
    spec.names.regions.iter().find(|region| region.span.holds(address))
}
