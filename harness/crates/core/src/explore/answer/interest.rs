//! Works out what the assertions of a smaller spec depend on. An assertion is an expectation, a call that must fail,
//! or the call that went wrong on the kernel with the bug.
//!
//! Events are numbered as in the larger spec, since an event that the smaller spec lacks may matter too.

use super::claims::{self, excludes_zero, may_allow_loss};
use super::is_wrong_for_any_workload;
use super::traits::{self, Trigger, events_of, has_tight_ring, ioctls, is_software, may_write};
use crate::event::syntax::EventKind;
use crate::judge::FailureKey;
use crate::spec::events::{Cpus, EventSpec, Output};
use crate::spec::expect::{Assertion, Expectation, Matcher, Path, Selection, Subject, Term};
use crate::spec::steps::Completes;
use crate::spec::{Spec, results};
use perfspec_records::abi::bits::read;
use perfspec_records::abi::fields::{self, Role};
use perfspec_records::abi::{attr, record_type as record};
use perfspec_workloads::script::{Action, Argument, Goal, Step};
use perfspec_workloads::{OneOf, ioctl};
use std::collections::{BTreeMap, BTreeSet};

/// The errnos that a call returns for its own arguments and its own group, whatever other events are open.
const ERRNOS_OF_ARGUMENTS: [i32; 10] = {
    use libc::*;
    [EINVAL, E2BIG, EOVERFLOW, EFAULT, EOPNOTSUPP, ENOENT, ENOTTY, ENODEV, ESRCH, EACCES]
};

/// The fields that say which event, task, address or call a row is about.
const PLAIN_FIELDS: &str = "type event name task pid tid ppid ptid id identifier stream_id period addr ip cpumode len \
    pgoff filename prot flags maj min ino ino_generation build_id mmap_data comm_exec path in hup err revents signal \
    code band perf_data perf_type perf_flags copies nr";
/// The fields that add up what happened before their row.
const COUNT_FIELDS: &str = "value values lost";
/// The fields that show how a step called its function.
const MANNER_FIELDS: &str = "callchain regs_user regs_intr stack_user raw trace";
/// The fields that show the state of a page.
const PAGE_FIELDS: &str = "data_page_size code_page_size phys_addr";

/// Some values, or all that there are.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Among<T> {
    These(BTreeSet<T>),
    All,
}

impl<T> Default for Among<T> {
    fn default() -> Among<T> {
        Among::These(BTreeSet::new())
    }
}

impl<T: Ord> Among<T> {
    /// Adds these values, or all if there is no list.
    fn add(&mut self, more: Option<impl IntoIterator<Item = T>>) {
        match (&mut *self, more) {
            (Among::These(own), Some(more)) => own.extend(more),
            _ => *self = Among::All,
        }
    }

    pub fn has(&self, value: &T) -> bool {
        if let Among::These(own) = self { own.contains(value) } else { true }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Among::These(own) if own.is_empty())
    }
}

/// What matters about an event, besides its declaration and the steps that control it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Watch {
    /// The regions in which the event's hits matter. A hit with no address matters unless there are none.
    pub hits: Among<String>,
    pub records: Among<u32>,
    /// Whether the declaration must stay exactly as it is.
    pub is_fixed: bool,
    /// Whether every `read` step on the event matters.
    pub reads: bool,
}

impl Watch {
    fn widen(&mut self) {
        (self.hits, self.records, self.is_fixed) = (Among::All, Among::All, true);
    }
}

#[derive(Debug, Default)]
pub(super) struct Interest {
    pub events: BTreeMap<usize, Watch>,
    /// The marks and results that expectations name.
    pub names: BTreeSet<String>,
    /// The fields that expectations read, as the table of fields lists them.
    pub fields: BTreeSet<String>,
    /// Whether the spec asserts anything that depends on its steps.
    pub has_assertions: bool,
    /// Whether something is looked at that is complete only when the workload ends.
    pub lasts_to_end: bool,
    /// Whether the run stops at its failure, so that the kernel with the bug says nothing about the rest of the spec.
    pub stops: bool,
    pub every_step: bool,
    /// Whether every mapping and every access matters.
    pub memory: bool,
    /// Whether it matters with which registers and stack a function runs.
    pub manner: bool,
    /// Whether a region's address matters, and not just its name.
    pub addresses: bool,
    pub cpus: bool,
    /// Whether samples are given a file, a symbol or a command name.
    pub resolves: bool,
    /// Whether the number and the sizes of all records matter.
    pub sizes: bool,
    pub wakeups: bool,
    /// Whether it matters when the task waits or is switched out.
    pub waits: bool,
    /// Whether the only assertions hold for each sample by itself, so that any one sample is enough.
    pub any_sample_will_do: bool,
    /// The steps that failed wrongly, as their kind and the name in their failure key.
    wrong_steps: Vec<(String, Option<String>)>,
}

impl Interest {
    pub fn new(before: &Spec, after: &Spec, failures: &[FailureKey]) -> Interest {
        let mut interest = Interest::default();
        failures.iter().for_each(|failure| interest.add_failure(before, after, failure));
        after.expect.iter().for_each(|expectation| interest.add_expectation(before, after, expectation));
        if !after.measures.is_empty() || after.tool.is_some() {
            interest.add_everything(before);
        }
        interest.add_calls(before, after);
        interest.add_tight_rings(before, after);
        interest.has_assertions |= !interest.events.is_empty();
        loop {
            let earlier = (interest.events.clone(), interest.every_step, interest.sizes);
            earlier.0.keys().for_each(|&event| interest.add_related(before, after, event));
            if interest.has_assertions {
                interest.add_side_effects(before);
            }
            if earlier == (interest.events.clone(), interest.every_step, interest.sizes) {
                break;
            }
        }
        interest.any_sample_will_do = interest.needs_one_sample(after) && !interest.stops;
        interest
    }

    /// Whether the result of a step's call is an assertion.
    pub fn asserts(&self, spec: &Spec, step: &Step) -> bool {
        step.fails.is_some() || self.went_wrong(spec, step.id as usize)
    }

    fn went_wrong(&self, spec: &Spec, site: usize) -> bool {
        let site = &spec.names.sites[site];
        let name = site.name.as_ref().or(site.event.map(|event| &spec.events[event].name));
        self.wrong_steps.iter().any(|(kind, own)| kind == site.step.name && own.as_ref() == name)
    }

    fn watch(&mut self, event: usize) -> &mut Watch {
        self.events.entry(event).or_default()
    }

    fn add_everything(&mut self, spec: &Spec) {
        (self.has_assertions, self.lasts_to_end, self.every_step) = (true, true, true);
        (0..spec.events.len()).for_each(|event| self.watch(event).widen());
    }

    fn add_failure(&mut self, before: &Spec, after: &Spec, failure: &FailureKey) {
        match failure {
            FailureKey::Expectation(_) | FailureKey::Measure(_) => {}
            _ if is_wrong_for_any_workload(failure) => {}
            FailureKey::Step { step, name } => {
                (self.has_assertions, self.stops) = (true, true);
                self.wrong_steps.push((step.clone(), name.clone()));
                remaining(before, after).for_each(|event| self.watch(event).is_fixed = true);
            }
            FailureKey::Invariant(_) => {
                self.lasts_to_end = true;
                let writes = |event: &usize| may_write(&before.events[*event], record::LOST);
                remaining(before, after).filter(writes).for_each(|event| self.watch(event).widen());
            }
            _ => {
                self.stops = true;
                self.add_everything(before);
            }
        }
    }

    fn add_expectation(&mut self, before: &Spec, after: &Spec, expectation: &Expectation) {
        self.has_assertions = true;
        let paths = Vec::from_iter(claims::paths(expectation));
        let counts = paths.iter().any(|path| is_among(COUNT_FIELDS, path.last_name()));
        let mut has_samples = false;
        for selection in claims::selections(expectation) {
            has_samples |= self.add_selection(before, selection, counts);
        }
        if expectation.selection.subject != Subject::Attr {
            paths.into_iter().for_each(|path| self.add_path(path, has_samples));
        }
        expectation.terms(true).into_iter().for_each(|term| self.add_term(before, after, term));
        self.addresses |= expectation.assertions.iter().any(|asserted| match &asserted.assertion {
            Assertion::Stride(own) | Assertion::Sum(own) => own.path.field().role == Role::Address,
            _ => false,
        });
    }

    /// Returns whether the selection can hold samples. `counts` says whether its rows' counts are looked at.
    fn add_selection(&mut self, spec: &Spec, selection: &Selection, counts: bool) -> bool {
        self.names.extend(selection.between.iter().flat_map(|(from, to)| [from.clone(), to.clone()]));
        let named = selection.words(fields::EVENT);
        let is_named = |event: &usize| {
            let is_known = |name: &&str| spec.names.events.iter().any(|known| known == name);
            let names = named.as_ref().filter(|names| names.iter().all(is_known));
            names.is_none_or(|names| names.contains(&spec.events[*event].name.as_str()))
        };
        let events = Vec::from_iter((0..spec.events.len()).filter(is_named));
        let mut has_samples = false;
        match selection.subject {
            Subject::Samples | Subject::Records => {
                self.lasts_to_end = true;
                let kinds = traits::record_types(selection);
                let kinds = kinds.filter(|kinds| kinds.iter().copied().all(traits::is_requested));
                let kinds_or_any = kinds.clone().unwrap_or(vec![record::LOST, record::SAMPLE]);
                for index in events {
                    let event = &spec.events[index];
                    if named.is_none() && !kinds_or_any.iter().any(|&kind| may_write(event, kind)) {
                        continue;
                    }
                    let watch = self.watch(index);
                    watch.records.add(kinds.clone());
                    if kinds_or_any.contains(&record::SAMPLE) && may_write(event, record::SAMPLE) || counts {
                        // With a longer period, the hits in other regions decide which hits become samples.
                        let is_each = !counts && samples_each_hit(spec, index);
                        watch.hits.add(only_region(selection).filter(|_| is_each).map(|region| [region]));
                        has_samples = true;
                    }
                }
            }
            Subject::Counter => {
                self.lasts_to_end = true;
                events.into_iter().for_each(|event| self.watch(event).hits = Among::All);
            }
            Subject::Reads | Subject::Polls => match selection.words(results::NAME) {
                Some(names) => names.into_iter().for_each(|name| self.add_result(spec, name)),
                None => {
                    self.wakeups |= selection.subject == Subject::Polls;
                    let has_step = |event: &usize| {
                        spec.names.sites[spec.events.len()..].iter().any(|site| site.event == Some(*event))
                    };
                    for event in events.into_iter().filter(has_step) {
                        (self.watch(event).hits, self.watch(event).reads) = (Among::All, true);
                    }
                    // A `read_page` step finds its event through a region.
                    if spec.script.steps().iter().any(|step| matches!(step.action, Action::ReadPage(_))) {
                        self.add_everything(spec);
                    }
                }
            },
            Subject::Signals | Subject::Pending => {
                (self.lasts_to_end, self.wakeups) = (true, true);
                // A signal that no event sent can come from any step.
                self.every_step |= named.is_none();
                let signalling =
                    events.into_iter().filter(|&event| named.is_some() || spec.events[event].sends_signals());
                signalling.for_each(|event| self.watch(event).widen());
            }
            Subject::Attr => events.into_iter().for_each(|event| self.watch(event).is_fixed = true),
            Subject::Calls => match selection.words(results::NAME) {
                Some(names) => names.into_iter().for_each(|name| self.add_result(spec, name)),
                None => self.add_everything(spec),
            },
            Subject::Page | Subject::TraceErrors => {
                (self.lasts_to_end, self.every_step) = (true, true);
                events.into_iter().for_each(|event| self.watch(event).widen());
            }
            Subject::Opens | Subject::Mmaps | Subject::Ioctls | Subject::Printed | Subject::Messages => {
                self.add_everything(spec)
            }
        }
        has_samples
    }

    fn add_result(&mut self, spec: &Spec, name: &str) {
        self.names.insert(name.to_owned());
        let is_named = |step: &&Step| spec.names.sites[step.id as usize].name.as_deref() == Some(name);
        match spec.script.steps().into_iter().find(is_named).map(|step| &step.action) {
            Some(Action::Read { event, .. }) => self.watch(*event).hits = Among::All,
            Some(Action::Poll { event, .. }) => (self.wakeups, self.watch(*event).hits) = (true, Among::All),
            Some(Action::Ioctl { event, .. }) => self.watch(*event).is_fixed = true,
            Some(Action::ReadClocks | Action::Timed(_)) => self.every_step = true,
            _ => self.add_everything(spec),
        }
    }

    fn add_path(&mut self, path: &Path, has_samples: bool) {
        self.fields.insert(path.declared());
        let is_wrapper = [fields::SAMPLE_ID.name, fields::READ.name].map(Some).contains(&path.first_name());
        let name = if is_wrapper { path.last_name() } else { path.first_name() };
        let is_resolved = matches!(path.field().role, Role::Symbol | Role::SymbolOffset)
            || is_among("dso addr_file", name)
            || has_samples && name == Some("comm");
        match name {
            _ if is_resolved => (self.resolves, self.memory, self.manner) = (true, true, true),
            // A path with no name reads the record's own bytes or its length, which may be any of its fields.
            None => (self.sizes, self.manner, self.every_step) = (true, true, self.every_step || path.reads_bytes()),
            Some("bytes") => self.sizes = true,
            Some("cpu") => self.cpus = true,
            Some("comm") => {}
            _ if is_among(PLAIN_FIELDS, name) || is_among(COUNT_FIELDS, name) => {}
            _ if is_among(MANNER_FIELDS, name) => self.manner = true,
            _ if is_among(PAGE_FIELDS, name) => self.memory = true,
            Some(other) => (self.every_step, self.sizes) = (true, self.sizes || other == fields::UNKNOWN.name),
        }
    }

    fn add_term(&mut self, before: &Spec, after: &Spec, term: &Term) {
        match term {
            Term::Number(number) => {
                self.addresses |= (i128::from(before.target.facts().arena.start)..1 << 47).contains(number)
            }
            Term::Counter(event, path) => {
                self.lasts_to_end = true;
                self.add_path(path, false);
                let name = &after.events[*event].name;
                let event = before.names.events.iter().position(|known| known == name);
                event.into_iter().for_each(|event| self.watch(event).hits = Among::All);
            }
            Term::Result(_, name, _) => self.add_result(before, name),
            Term::Symbol(_) => (self.resolves, self.memory, self.manner) = (true, true, true),
            Term::Mark(_) | Term::Elapsed(_) | Term::Usage(_) => (self.lasts_to_end, self.every_step) = (true, true),
            Term::Region(name) => _ = self.names.insert(name.clone()),
            Term::Percent(_)
            | Term::Function(_)
            | Term::Instruction(..)
            | Term::Kernel
            | Term::Stack
            | Term::Workload
            | Term::File(..) => {}
            Term::Pid(_) | Term::Tid(_) | Term::EventId(_) | Term::Cgroup(_) => {}
            Term::Own(_) | Term::Previous(_) | Term::Selected(..) => {}
        }
    }

    /// Adds the calls whose result is an assertion. One counts as long as the smaller spec has a call like it, since
    /// that call may be the same one without its `fails`.
    fn add_calls(&mut self, before: &Spec, after: &Spec) {
        for index in remaining(before, after) {
            let event = &before.events[index];
            if event.fails.or(event.until).is_some() || self.went_wrong(before, index) {
                self.add_call(before, &[index], event.fails.or(event.until));
            }
            // A literal file descriptor means another event once an earlier one is gone.
            if event.raw_group.is_some() {
                (0..index).for_each(|earlier| self.watch(earlier).is_fixed = true);
            }
        }
        let likeness = |spec: &Spec, step: &Step| {
            let site = &spec.names.sites[step.id as usize];
            (site.step, site.event.map(|event| spec.events[event].name.clone()))
        };
        let left = Vec::from_iter(after.script.steps().into_iter().map(|step| likeness(after, step)));
        for step in before.script.steps() {
            if !self.asserts(before, step) || !left.contains(&likeness(before, step)) {
                continue;
            }
            let events = events_of(before, step);
            self.has_assertions = true;
            match step.action {
                Action::Syscall { .. } if !self.went_wrong(before, step.id as usize) => {}
                Action::Syscall { .. } => self.add_everything(before),
                _ if events.is_empty() => self.memory = true,
                _ => self.add_call(before, &events, step.fails),
            }
        }
    }

    fn add_call(&mut self, spec: &Spec, events: &[usize], errnos: Option<OneOf>) {
        let needs_others = errnos.iter().flat_map(OneOf::numbers).any(|errno| !ERRNOS_OF_ARGUMENTS.contains(&errno));
        self.memory |= needs_others;
        for other in 0..spec.events.len() {
            let competes = |&event: &usize| !is_software(&spec.events[event]) && !is_software(&spec.events[other]);
            let is_near = |&event: &usize| group(spec, event) == group(spec, other);
            if needs_others || events.iter().any(is_near) || events.iter().any(competes) {
                self.watch(other).is_fixed = true;
            }
        }
    }

    /// Adds the events that could break the invariant about loss, which every spec without `laws` asserts.
    fn add_tight_rings(&mut self, before: &Spec, after: &Spec) {
        for event in remaining(before, after).filter(|&event| !after.laws && has_tight_ring(before, event)) {
            let is_free = |own: &EventSpec| own.name == before.events[event].name && own.may_lose;
            if !after.events.iter().any(is_free) && may_write(&before.events[event], record::LOST) {
                self.lasts_to_end = true;
                self.watch(event).hits = Among::All;
            }
        }
    }

    /// Adds the events and the kinds of step that can change what one watched event does.
    fn add_related(&mut self, spec: &Spec, after: &Spec, index: usize) {
        let (event, watch) = (&spec.events[index], self.events[&index].clone());
        let (known, all) = (&event.attr.known, 0..spec.events.len());
        let has_hits = !watch.hits.is_empty();
        let has_output = has_hits || !watch.records.is_empty();
        let writes = |kinds: &[u32]| kinds.iter().any(|kind| watch.records.has(kind) && may_write(event, *kind));

        let could_lose = has_tight_ring(spec, index)
            && (event.may_lose
                || spec.laws
                || matches!(spec.events[spec.ring_owner(index)].output, Output::Ring(ring) if ring.read_only)
                || spec.expect.iter().any(|expectation| may_allow_loss(spec, expectation, index)));
        self.sizes |= has_output && could_lose || self.wakeups;
        if self.sizes && has_output {
            self.watch(index).widen();
            self.manner |= has_hits;
        }
        // By default a reader wakes when the ring is half full, and the harness sizes the ring by the steps.
        let has_own_size = matches!(event.output, Output::Ring(ring) if ring.pages.is_none());
        self.every_step |= self.wakeups && has_own_size && !known.has(attr::WAKEUP_EVENTS) && !event.sends_signals();

        let triggers = if has_hits { Trigger::all_of(spec, index) } else { Vec::new() };
        let sees_kernel = writes(&[record::KSYMBOL, record::TEXT_POKE]);
        self.every_step |= triggers.contains(&Trigger::Unknown)
            || sees_kernel
            || writes(&[record::SWITCH, record::BPF_EVENT])
            || has_output && !is_software(event);
        if sees_kernel || has_hits && traits::sees_other_events(event) {
            all.clone().for_each(|other| self.watch(other).is_fixed = true);
        }
        // A uprobe maps a page for the instruction that it replaces, and faults on it.
        if spec.has_uprobe() && (triggers.contains(&Trigger::Fault) || writes(&[record::MMAP])) {
            self.add_everything(spec);
        }
        self.cpus |= matches!(event.cpus, Cpus::These(_) | Cpus::Raw(_)) || event.cpus == Cpus::Each && has_output;
        // A return probe reports the caller's address, which depends on the call's depth.
        self.manner |= has_hits && matches!(traits::kind(event), Some(EventKind::Uprobe { on_return: true, .. }));
        // The flags of the open can take an event out of the group that it names.
        self.every_step |= has_output && (event.leader.is_some() && event.flags != 0 || event.raw_group.is_some());
        self.waits |= self.sizes || has_tight_ring(spec, index);

        let has_tasks = after.script.tasks > 1;
        for (other, theirs) in spec.events.iter().enumerate().filter(|(other, _)| *other != index) {
            let controls_group = || {
                let mut requests = [ioctl::ENABLE, ioctl::DISABLE, ioctl::RESET].into_iter();
                requests.any(|request| ioctls(spec, other, request).any(|flags| !matches!(flags, Argument::Number(0))))
            };
            let redirects = |from, to| {
                ioctls(spec, from, ioctl::SET_OUTPUT).any(|target| matches!(target, Argument::Event(own) if *own == to))
            };
            let in_group = group(spec, index) == group(spec, other);
            if in_group && has_hits && known.get(attr::READ_FORMAT) & read::GROUP != 0 {
                self.watch(other).hits = Among::All;
            }
            let shares_ring = spec.ring_owner(index) == spec.ring_owner(other)
                || in_group && (event.flags | theirs.flags) != 0
                || redirects(index, other)
                || redirects(other, index);
            if shares_ring || self.resolves && theirs.attr.tracks_sideband() {
                self.watch(index).widen();
                self.watch(other).widen();
            }
            // An event that is not inherited keeps the kernel from swapping the events of a parent and its child.
            let anchors = has_tasks
                && known.has(attr::INHERIT)
                && !theirs.attr.known.has(attr::INHERIT)
                && spec.document.entry("keep_contexts").is_none();
            // `mmap2` alone gets records only while some other event asks for mappings.
            let lends_mappings = writes(&[record::MMAP2])
                && !(known.has(attr::MMAP) || known.has(attr::MMAP_DATA))
                && may_write(theirs, record::MMAP);
            let competes = !is_software(theirs) && (in_group || !is_software(event));
            if lends_mappings || competes {
                self.watch(other).is_fixed = true;
            } else if event.leader == Some(other) || in_group && controls_group() || anchors {
                self.watch(other);
            }
        }
        // After `refresh`, an event's hits disable it, and with it its group.
        if ioctls(spec, index, ioctl::REFRESH).next().is_some() {
            self.watch(index).hits = Among::All;
        }
        if self.resolves {
            self.watch(index).is_fixed = true;
        }
        let is_grouped = all.filter(|&other| group(spec, other) == group(spec, index)).count() > 1;
        self.waits |= spec.script.steps().into_iter().any(|step| {
            let site = &spec.names.sites[step.id as usize];
            let is_late = match site.step.completes {
                Completes::AtOnce => false,
                Completes::AtContextSwitch => true,
                Completes::AtContextSwitchInMixedGroup => is_grouped,
            };
            is_late && site.event.is_none_or(|event| event == index)
        });
    }

    /// Adds what can reach any event: BPF programs, signal handlers, and tasks that end early.
    fn add_side_effects(&mut self, spec: &Spec) {
        let mut reacts_to_signals = self.wakeups || self.every_step;
        for step in spec.script.steps() {
            match &step.action {
                Action::Ioctl { request: ioctl::SET_BPF, .. } | Action::SetDebugRegisters { .. } => {
                    self.add_everything(spec)
                }
                Action::Handle { .. } | Action::Disposition { .. } => reacts_to_signals = true,
                Action::Repeat { until: Some(goal), .. } => {
                    reacts_to_signals |= matches!(goal, Goal::Signals(_));
                    self.waits = true;
                }
                Action::Spawn { ends, .. } => self.every_step |= *ends != OneOf::only(0),
                // A raw call can do to an event whatever a step can.
                Action::Syscall { .. } => {
                    for event in events_of(spec, step) {
                        self.watch(event).widen();
                        self.waits = true;
                    }
                }
                _ => {}
            }
        }
        self.every_step |= spec.script.ends.is_some_and(|ends| ends != OneOf::only(0));
        for event in (0..spec.events.len()).filter(|&event| reacts_to_signals && spec.events[event].sends_signals()) {
            self.sizes = true;
            self.watch(event).widen();
        }
    }

    fn needs_one_sample(&self, after: &Spec) -> bool {
        let ([expectation], 1) = (&after.expect[..], self.events.len()) else { return false };
        let is_of_each_row = |assertion: &Assertion| match assertion {
            Assertion::All(_) | Assertion::None(_) => true,
            Assertion::Count(count) => {
                excludes_zero(count)
                    && matches!(&count.matcher, Matcher::Compare(_, least) if least.constant() == Some(1))
                    && count.written.starts_with(">=")
            }
            _ => false,
        };
        let selection = &expectation.selection;
        let conditions = selection.conditions.iter().filter(|condition| !condition.path.is(fields::EVENT)).count();
        let is_fixed_value = |term: &&Term| !term.is_measured() || matches!(term, Term::Own(_));
        selection.subject == Subject::Samples
            && selection.between.is_none()
            && conditions == usize::from(only_region(selection).is_some())
            && expectation.assertions.iter().all(|asserted| is_of_each_row(&asserted.assertion))
            && expectation.terms(true).iter().all(is_fixed_value)
            && !claims::paths(expectation).any(|path| is_among(COUNT_FIELDS, path.last_name()))
            && !(self.sizes || self.memory)
    }
}

/// Whether the event writes one sample for each hit, whatever hits came before.
pub(super) fn samples_each_hit(spec: &Spec, event: usize) -> bool {
    let known = &spec.events[event].attr.known;
    known.get(attr::SAMPLE_PERIOD) == 1
        && !known.has(attr::FREQ)
        && !spec.changes_period(event)
        && ioctls(spec, event, ioctl::MODIFY_ATTRIBUTES).next().is_none()
}

/// Returns the leader of an event's group.
pub(super) fn group(spec: &Spec, event: usize) -> usize {
    spec.events[event].leader.unwrap_or(event)
}

/// Lists the events of the larger spec that the smaller one still has.
fn remaining<'a>(before: &'a Spec, after: &'a Spec) -> impl Iterator<Item = usize> + 'a {
    (0..before.events.len()).filter(|&event| after.names.events.contains(&before.events[event].name))
}

/// Returns the region that a selection requires `addr` to lie in.
fn only_region(selection: &Selection) -> Option<String> {
    let condition = selection.conditions.iter().find(|condition| condition.path.is(fields::ADDR))?;
    let Matcher::Is { number: Some(expr), .. } = &condition.matcher else { return None };
    if let Some(Term::Region(name)) = expr.only_term() { Some(name.clone()) } else { None }
}

fn is_among(words: &str, name: Option<&str>) -> bool {
    words.split(' ').any(|word| Some(word) == name)
}
