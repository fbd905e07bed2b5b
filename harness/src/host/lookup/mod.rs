//! Turns a parsed event string, a [`Syntax`], into the attr for this machine.

pub mod pattern;
mod pmu;
mod precise;
#[cfg(test)]
mod tests;
mod tracepoint;

use super::machine::pmu::amd::ibs;
pub use super::machine::pmu::intel::leader::ForcedLeader;
use super::machine::pmu::intel::{leader, pt};
use super::machine::{Machine, Pmu, sys};
use crate::host::NotRun;
use nix::errno::Errno;
use perfspec_core::event::syntax::{EventKind, PmuTerm, Syntax};
use perfspec_core::needs::{Capability, Missing};
use perfspec_core::spec::probes;
use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::abi::event_names::{self, Generic};
use perfspec_records::capture::Tracepoint;
use pmu::no_such_event;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LookedUp {
    /// The attr, with only the fields that the event string sets.
    pub attr: Attr,
    /// The sysfs name of the event's PMU, unless the event has one of the fixed software types.
    pub pmu: Option<String>,
    pub tracepoint: Option<Tracepoint>,
    /// On a hybrid CPU, the CPUs of the core type that counts the event.
    pub cpus: Option<Vec<u32>>,
    /// For a PMU that several CPUs share, the CPUs on which to open the event.
    pub home_cpus: Option<Vec<u32>>,
    /// An event that the hardware requires before this one in its group.
    pub forced_leader: Option<ForcedLeader>,
    /// Whether the event competes with other cases for a hardware PMU.
    pub hardware: bool,
    /// The capabilities that the event needs. The machine has all of them.
    pub needs: Vec<Capability>,
    pub notes: Vec<String>,
}

impl LookedUp {
    fn need(&mut self, capability: Capability, machine: &Machine) -> Result<(), Missing> {
        self.needs.push(capability.clone());
        machine.require(capability)
    }
}

/// Returns the core PMUs of a hybrid CPU, if the event could run on any of them.
pub fn core_types(syntax: &Syntax, machine: &Machine) -> Vec<String> {
    if !fits_any_core(syntax, machine) || !machine.is_hybrid() {
        return Vec::new();
    }
    machine.core_pmus().map(|pmu| pmu.name.clone()).collect()
}

fn fits_any_core(syntax: &Syntax, machine: &Machine) -> bool {
    match &syntax.kind {
        EventKind::Generic(generic) => generic.kind != event_names::TYPE_SOFTWARE,
        EventKind::Raw => true,
        EventKind::Sysfs { pmu: Some(pmu), .. } => pmu == "cpu",
        EventKind::Sysfs { pmu: None, terms } => owner_of_alias(terms, machine).is_none_or(Pmu::is_core),
        _ => false,
    }
}

fn owner_of_alias<'a>(terms: &[PmuTerm], machine: &'a Machine) -> Option<&'a Pmu> {
    machine.core_pmus().chain(machine.pmus()).find(|pmu| pmu.alias(&terms[0].name).is_some())
}

/// Looks an event up on this machine. `core_pmu` is one of the event's [`core_types`], if it has any.
pub fn look_up(syntax: &Syntax, machine: &Machine, core_pmu: Option<&str>) -> Result<LookedUp, NotRun> {
    let mut resolved = LookedUp { attr: syntax.base_attr(), ..LookedUp::default() };
    resolved.need(Capability::PerfEvents, machine)?;
    if let Some((pmu, _)) = pattern::pattern_of(syntax) {
        let why = format!("no PMU or event in sysfs matches `{syntax}`");
        return Err(
            Missing::new(Capability::Pmu(pmu.to_owned()), why, "use a machine and a kernel that have it").into()
        );
    }
    let pmu = choose_pmu(syntax, machine, core_pmu, &mut resolved)?;
    let attr = &mut resolved.attr;
    match (&syntax.kind, pmu) {
        (EventKind::Generic(generic), Some(pmu)) => {
            pmu::encode_generic(*generic, Some(pmu).filter(|_| machine.is_hybrid()), attr);
        }
        (EventKind::Raw, Some(pmu)) if machine.is_hybrid() => attr.set(attr::TYPE, pmu.number),
        (EventKind::Sysfs { terms, .. }, Some(pmu)) => {
            check_memory_aliases(terms, pmu, machine)?;
            check_ibs_terms(terms, pmu, machine)?;
            pmu::encode(pmu, terms, syntax, attr)?;
        }
        (EventKind::Uprobe { on_return, .. } | EventKind::Kprobe { on_return, .. }, Some(pmu)) => {
            let retprobe = on_return.then(|| PmuTerm { name: "retprobe".to_owned(), value: Some(1) });
            pmu::encode(pmu, retprobe.as_slice(), syntax, attr)?;
        }
        (EventKind::Usdt(_), Some(pmu)) => pmu::encode(pmu, &[], syntax, attr)?,
        // The recorder defines the probe, and only then is its id known.
        _ if probes::named_by(syntax).is_some() => {}
        (EventKind::Tracepoint { system, name }, _) => {
            let (id, tracepoint) = tracepoint::find(system, name, machine)?;
            machine.require_clear_tracepoint(&format!("{system}:{name}"), id)?;
            attr.set(attr::CONFIG, id);
            resolved.tracepoint = Some(tracepoint);
        }
        _ => {}
    }
    resolved.pmu = pmu.map(|pmu| pmu.name.clone());
    resolved.hardware = pmu.is_some_and(|pmu| event_names::is_hardware_pmu(&pmu.name));
    resolved.home_cpus = pmu.filter(|pmu| !pmu.is_core()).and_then(Pmu::home_cpus);
    let core = pmu.filter(|pmu| pmu.is_core());
    if let Some(core) = core {
        check_generic(syntax, core, machine, &resolved.attr)?;
        pin_to_core_type(core, machine, &mut resolved)?;
        resolved.forced_leader = leader::required(core, &resolved.attr);
    }
    if syntax.most_precise {
        precise::find_highest(machine, &mut resolved);
    }
    if let Some(core) = core {
        precise::check_level(syntax, core, machine, &mut resolved)?;
    }
    Ok(resolved)
}

fn choose_pmu<'a>(
    syntax: &Syntax,
    machine: &'a Machine,
    core_pmu: Option<&str>,
    resolved: &mut LookedUp,
) -> Result<Option<&'a Pmu>, NotRun> {
    let (capability, pmu) = match &syntax.kind {
        _ if fits_any_core(syntax, machine) => {
            let named = core_pmu.and_then(|name| machine.pmu(name));
            (Capability::Hardware, named.or_else(|| machine.core_pmus().next()))
        }
        EventKind::Sysfs { pmu: Some(name), .. } if name == pt::PMU => (Capability::IntelPt, machine.pmu(name)),
        EventKind::Sysfs { pmu: Some(name), .. } => (Capability::Pmu(name.clone()), machine.pmu(name)),
        EventKind::Sysfs { pmu: None, terms } => return Ok(owner_of_alias(terms, machine)),
        EventKind::Uprobe { .. } | EventKind::Usdt(_) => (Capability::Uprobes, machine.pmu("uprobe")),
        EventKind::Kprobe { .. } => (Capability::Kprobes, machine.pmu("kprobe")),
        EventKind::Tracepoint { .. } => (Capability::Tracefs, None),
        EventKind::Breakpoint(_) => (Capability::Breakpoints, None),
        EventKind::Generic(_) | EventKind::Raw => return Ok(None),
    };
    resolved.need(capability.clone(), machine)?;
    if pmu.is_none() && capability != Capability::Tracefs {
        machine.fail_if_broken(capability)?;
    }
    Ok(pmu)
}

/// Reports an error, and not a skip, if sysfs omits a memory alias that this CPU is known to have.
fn check_memory_aliases(terms: &[PmuTerm], pmu: &Pmu, machine: &Machine) -> Result<(), NotRun> {
    let aliases = [("mem-loads", Capability::MemLoads), ("mem-stores", Capability::MemStores)].into_iter();
    aliases
        .filter(|(alias, _)| {
            pmu.is_core() && terms.iter().any(|term| term.name == *alias) && pmu.alias(alias).is_none()
        })
        .try_for_each(|(_, capability)| machine.fail_if_broken(capability))
}

/// Rejects a term of the other unit of IBS. Skips an event whose filter is missing, and says whether the CPU or the kernel
/// is too old for it.
fn check_ibs_terms(terms: &[PmuTerm], pmu: &Pmu, machine: &Machine) -> Result<(), NotRun> {
    for term in terms.iter().filter(|term| pmu.format(&term.name).is_none()) {
        if let Some(other) = ibs::other_unit_with(pmu, &term.name) {
            return Err(NotRun::invalid(format!("`{}` is a term of `{other}`, not of `{}`", term.name, pmu.name)));
        }
        let Some(filter) = ibs::Filter::named(pmu, &term.name) else { continue };
        machine.fail_if_broken(filter.clone())?;
        machine.probe(filter).map_err(|obstacle| obstacle.of(Capability::Event(term.name.clone())))?;
    }
    Ok(())
}

/// Skips a generic event that this CPU has no counter for. An event that sysfs lists is never skipped, and neither is
/// `cycles`, which every CPU counts.
fn check_generic(syntax: &Syntax, core: &Pmu, machine: &Machine, attr: &Attr) -> Result<(), NotRun> {
    let (kind, config) = (attr.get(attr::TYPE), attr.get(attr::CONFIG));
    let listed = Generic { kind, config: config & 0xffff_ffff }.sysfs_name().and_then(|name| core.alias(name));
    let is_cycles = (kind, config & 0xffff_ffff) == (event_names::TYPE_HARDWARE, 0);
    if ![event_names::TYPE_HARDWARE, event_names::TYPE_CACHE].contains(&kind) || listed.is_some() || is_cycles {
        return Ok(());
    }
    match machine.try_open(&[sys::user_event(kind, config)], false) {
        Err(errno @ (Errno::ENOENT | Errno::EOPNOTSUPP | Errno::EINVAL)) => {
            let name = syntax.text.split(':').next().unwrap_or_default();
            Err(no_such_event(name, format!("PMU `{}` has no counter for this event ({errno:?})", core.name)))
        }
        _ => Ok(()),
    }
}

fn pin_to_core_type(core: &Pmu, machine: &Machine, resolved: &mut LookedUp) -> Result<(), Missing> {
    let Some(mut cpus) = core.cpus().filter(|_| machine.is_hybrid()) else { return Ok(()) };
    cpus.retain(|cpu| machine.cpus().contains(cpu));
    if cpus.is_empty() {
        let why = "this run may not use any CPU of that core type";
        return Err(Missing::new(Capability::Pmu(core.name.clone()), why, "widen the run's CPU affinity or cpuset"));
    }
    resolved.notes.push(format!("counted by `{}`, and only on its CPUs", core.name));
    resolved.cpus = Some(cpus);
    Ok(())
}
