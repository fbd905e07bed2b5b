//! Makes a portable plan, for `export`. The exported program looks up whatever differs between machines.

use super::{Plan, lookup, needs};
use crate::host::NotRun;
use crate::host::lookup::LookedUp;
use crate::host::machine::Machine;
use perfspec_core::event::syntax::{EventKind, Syntax};
use perfspec_core::spec::Spec;
use perfspec_records::abi::attr;

/// Plans a spec that has no `command` step for the lowest-numbered CPUs, as many as it uses and at least two.
pub fn portable(spec: &Spec, machine: &Machine, core_pmu: Option<&str>) -> Result<Plan, NotRun> {
    let mut plan = Plan::new(spec, (0..=needs::highest_cpu(spec).max(1) as u32).collect());
    plan.is_portable = true;
    plan.needs = needs::capabilities(spec);
    plan.needs.iter().for_each(|capability| plan.claims.cover(capability));
    plan.config.ordinary_user = needs::own_user(spec);
    plan.add_events(spec, machine, core_pmu)?;
    Ok(plan)
}

/// Looks an event up for a portable plan. Only sysfs terms and `:P` need this machine. A generic or raw event keeps its
/// plain encoding if this machine cannot count it.
pub(super) fn look_up(syntax: &Syntax, machine: &Machine, core_pmu: Option<&str>) -> Result<LookedUp, NotRun> {
    let mut plain = LookedUp { attr: syntax.base_attr(), ..LookedUp::default() };
    match &syntax.kind {
        EventKind::Uprobe { on_return, .. } | EventKind::Kprobe { on_return, .. } => {
            plain.attr.set(attr::CONFIG, (*on_return).into());
            plain.pmu = Some(if syntax.is_uprobe() { "uprobe" } else { "kprobe" }.to_owned());
            Ok(plain)
        }
        EventKind::Tracepoint { .. } | EventKind::Breakpoint(_) => Ok(plain),
        EventKind::Generic(_) | EventKind::Raw if !syntax.most_precise => {
            Ok(lookup::look_up(syntax, machine, core_pmu).unwrap_or(plain))
        }
        _ => lookup::look_up(syntax, machine, core_pmu),
    }
}
