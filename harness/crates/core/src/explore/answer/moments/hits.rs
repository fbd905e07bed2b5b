//! Follows the steps whose hits can be predicted: simple accesses, calls, and the switching of events.

use crate::explore::answer::interest::samples_each_hit;
use crate::explore::answer::traits::Trigger;
use crate::spec::events::{Cpus, EventSpec};
use perf_event_open_sys::bindings as perf;
use perfspec_records::abi::attr;
use perfspec_workloads::code::Function;
use perfspec_workloads::config::Followed;
use perfspec_workloads::ioctl;
use perfspec_workloads::script::{Action, Argument, FunctionRun, Span, Step, Until};

use super::{Page, Walk, Watched, What, is_slow, region_at, writes};

/// The model follows the faults of a step only if the step makes at most this many accesses to different addresses.
const MOST_FOLLOWED: u64 = 1 << 14;

impl Walk<'_> {
    /// Follows an `enable` or a `disable` of an event that is alone in its group. Returns whether it did.
    pub(super) fn follow_switch(&mut self, step: &Step) -> bool {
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
    pub(super) fn follow_run(&mut self, run: &FunctionRun) -> bool {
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
        let (mut faults, size) = (Vec::new(), self.spec.target.page());
        if let (Some(region), Some(state)) = (region, &mut self.state) {
            let needed = if writes(run.function) { Page::Writable } else { Page::Readable };
            for offset in offsets() {
                for page in offset / size..=(offset + run.width.max(1) - 1) / size {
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
                    let hits = |offset: &u64| span.overlaps(Span { start: start + offset, len: run.width.max(1) });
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
