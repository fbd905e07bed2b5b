//! The laws, which must hold whatever a workload does. They are checked if a spec says `laws: true`. Each law first
//! works out from the steps whether it applies to an event.

mod context;
mod counts;
mod records;
mod times;

use super::evidence::Evidence;
use super::findings::Finding;
use super::transcript::Masks;
use crate::spec::Spec;
use context::Laws;

pub(super) fn check<'a>(spec: &Spec, evidence: &'a Evidence<'a>) -> Vec<Finding<'a>> {
    let actions = Vec::from_iter(spec.script.steps().into_iter().map(|step| &step.action));
    let laws = Laws { spec, evidence, masks: Masks::new(spec, evidence), actions };
    let all = [
        Laws::samples_add_up,
        Laws::group_agrees,
        Laws::twins_agree,
        Laws::running_is_within_enabled,
        Laws::enabled_is_within_the_run,
        Laws::enabled_covers_the_steps,
        Laws::records_are_the_ledgers,
        Laws::clock_is_the_chosen_one,
        Laws::timer_has_its_period,
        Laws::switches_are_of_their_kind,
    ];
    (0..spec.events.len()).flat_map(|event| all.map(|law| law(&laws, event))).flatten().collect()
}
