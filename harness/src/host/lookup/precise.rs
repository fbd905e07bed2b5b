//! Checks that a core PMU can sample an event precisely, at the requested level or through AMD's IBS.

use super::LookedUp;
use super::pmu::no_such_event;
use crate::host::NotRun;
use crate::host::machine::pmu::amd::ibs;
use crate::host::machine::{Machine, Pmu, sys};
use perfspec_core::event::syntax::Syntax;
use perfspec_core::needs::Capability;
use perfspec_records::abi::attr;

/// Resolves `:P` to the highest precise level that opens. `caps/max_precise` is not enough, because some events support
/// less.
pub fn find_highest(machine: &Machine, resolved: &mut LookedUp) {
    let opens = |level: &u64| {
        let mut trial = resolved.attr.clone();
        trial.set(attr::PRECISE_IP, *level);
        if !trial.has(attr::SAMPLE_PERIOD) {
            trial.set(attr::SAMPLE_PERIOD, sys::TRIAL_PERIOD);
        }
        let leader = resolved.forced_leader.iter().map(|leader| leader.attr.clone());
        machine.try_open_between_cases(&leader.chain([trial]).collect::<Vec<_>>()).is_ok()
    };
    let level = (1..=3).rev().find(opens).unwrap_or(0);
    resolved.attr.set(attr::PRECISE_IP, level);
    resolved.notes.push(format!("`:P` resolved to precise_ip {level}"));
}

/// Skips an event whose precise level this CPU lacks.
pub fn check_level(syntax: &Syntax, core: &Pmu, machine: &Machine, resolved: &mut LookedUp) -> Result<(), NotRun> {
    let level = resolved.attr.get(attr::PRECISE_IP);
    if level == 0 {
        return Ok(());
    }
    resolved.need(Capability::Precise, machine)?;
    if ibs::is_present(machine) {
        resolved.notes.push("the kernel forwards this precise event to `ibs_op`".into());
        let obstacle = ibs::forwarding_obstacle(&resolved.attr, machine);
        return obstacle.map_or(Ok(()), |obstacle| Err(obstacle.of(Capability::Event(syntax.text.clone())).into()));
    }
    let Some(highest) = machine.max_precise(core).filter(|&highest| highest < level) else { return Ok(()) };
    machine.fail_if_broken(Capability::Precise)?;
    Err(no_such_event(&syntax.text, format!("the highest precise level of PMU `{}` is {highest}", core.name)))
}
