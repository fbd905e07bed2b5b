//! Chooses the size of each ring buffer whose size the spec does not set.
//!
//! If the steps limit the number of records, the ring buffer is made large enough for all of them. Nothing is then
//! lost, however late the harness drains it.

use super::Plan;
use crate::host::machine::Machine;
use perfspec_core::spec::Spec;
use perfspec_core::spec::events::Output;
use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::abi::fields;
use perfspec_workloads::script::{Action, Until};

/// The size to use when the steps do not limit the number of records.
const UNBOUNDED: u64 = 1 << 20;
/// The cap on the rough estimate that assumes that every access causes a sample.
const MOST_BY_GUESS: u64 = 16 << 20;
/// The bytes that all of a case's ring buffers share. Each may still have `MOST_BY_GUESS`, if that is more than
/// its share.
const MOST: u64 = 256 << 20;
/// An allowance for the faults, mappings and context switches that a step may cause besides its accesses.
const RECORDS_PER_STEP: u64 = 8;
const SIDEBAND_RECORD: u64 = 200;

pub(super) fn size(plan: &mut Plan, spec: &Spec, machine: &Machine) {
    let descriptors = |index: usize| plan.config.events[index].parts_of_each_site() as u64;
    let rings: u64 = (0..plan.events.len())
        .filter(|&index| matches!(plan.events[index].output, Output::Ring(_)))
        .map(descriptors)
        .sum();
    let page = spec.target.page();
    let each = (MOST / rings.max(1)).max(MOST_BY_GUESS) / page;
    let share = machine.ring_allowance().map_or(each, |bytes| (bytes / page / rings.max(1)).saturating_sub(1));
    let most = 1 << share.clamp(1, each).ilog2();
    for index in 0..spec.events.len() {
        let Output::Ring(ring) = plan.events[index].output else { continue };
        let writers = || plan.events[index].redirected.iter().copied().chain([index]);
        let needed = writers().fold(0, |pages: u64, writer| pages.saturating_add(pages_for(plan, spec, writer)));
        let pages = ring.pages.unwrap_or_else(|| needed.clamp(1, most).next_power_of_two());
        let aux_pages = plan.events[index].aux.map_or(0, |aux| aux.pages);
        plan.claims.ring_bytes += descriptors(index) * (1 + pages + aux_pages) * page;
        let samples =
            writers().map(|writer| largest_sample(&plan.events[writer].described.attr, plan.events.len() as u64));
        plan.events[index].largest_record = samples.fold(SIDEBAND_RECORD, u64::max);
        plan.events[index].pages = pages;
    }
}

fn pages_for(plan: &Plan, spec: &Spec, index: usize) -> u64 {
    let (event, attr) = (&spec.events[index], &plan.events[index].described.attr);
    let (samples, page) = (attr.has(attr::SAMPLE_PERIOD), spec.target.page());
    let unbounded = UNBOUNDED / page;
    if !samples && event.aux.is_some() {
        // The kernel writes an AUX record at each context switch.
        return unbounded / 8;
    } else if !samples && !event.attr.writes_records() {
        return 1;
    }
    let (mut steps, mut accesses, mut counted) = (0u64, 0u64, 0u64);
    spec.script.walk(&mut |step, runs| {
        steps = steps.saturating_add(runs);
        if let Action::Run(run) = &step.action
            && let Until::Calls(calls) = run.until
        {
            let all = calls.saturating_mul(run.count);
            let pages = run.count.saturating_mul(run.stride).div_ceil(page).saturating_add(1);
            accesses = accesses.saturating_add(runs.saturating_mul(all));
            let own = if event.attr.counts_faults() { all.min(pages) } else { all };
            counted = counted.saturating_add(runs.saturating_mul(own));
        }
    });
    let sample_size = if samples { largest_sample(attr, plan.events.len() as u64) } else { 0 };
    let from_steps = steps.saturating_mul(RECORDS_PER_STEP * (sample_size + SIDEBAND_RECORD));
    let pages = |samples: u64| samples.saturating_mul(sample_size).saturating_add(from_steps).div_ceil(page);
    let due = counted / attr.get(attr::SAMPLE_PERIOD).max(1);
    let bounded = pages(accesses).min(MOST_BY_GUESS / page).max(pages(due));
    let runs_other_code = spec.script.effects().runs_other_code;
    let is_traced = event.attr.syntax.as_ref().is_some_and(|(syntax, _)| syntax.is_tracepoint());
    if event.attr.is_statistical() && samples {
        unbounded
    } else if runs_other_code || event.is_cpu_wide() {
        bounded.max(unbounded)
    } else if is_traced || attr.has(attr::CONTEXT_SWITCH) {
        bounded.max(unbounded / 8)
    } else {
        bounded
    }
}

/// Returns the largest possible sample size: the header, 8 bytes for each sample bit, and the extra bytes of larger
/// fields.
fn largest_sample(attr: &Attr, events: u64) -> u64 {
    let more: u64 = fields::sampled(attr).filter_map(|bit| bit.more_bytes).map(|bytes| bytes(attr, events)).sum();
    8 + 8 * u64::from(attr.get(attr::SAMPLE_TYPE).count_ones()) + more
}
