//! Works out what a spec needs from the machine, based on its events and steps.

use crate::host::machine::{Claims, Machine, descriptors};
use perfspec_core::needs::{Capability, HAZARDOUS_TAG, Missing};
use perfspec_core::spec::events::Cpus;
use perfspec_core::spec::tool::Placeholder;
use perfspec_core::spec::{Spec, probes};
use perfspec_workloads::WorkloadConfig;
use perfspec_workloads::script::{Action, Pages};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

/// The uids that distributions leave unassigned.
pub const UNASSIGNED_USERS: Range<u32> = 60_706..61_184;

/// Lists the spec's `requires` before the capabilities that its steps imply, because a skip names the first one that is
/// missing.
pub fn capabilities(spec: &Spec) -> Vec<Capability> {
    let mut implied = spec.implied.clone();
    if !perfspec_workloads::SUPPORTED {
        implied.insert(Capability::X86_64);
    }
    if filters_tracepoint(spec) {
        implied.insert(Capability::HostChanges);
    }
    // Whatever else a machine lacks, another architecture is the real reason.
    let arch = spec.requires.iter().chain(&implied).filter(|capability| capability.arch().is_some());
    let mut all = Vec::new();
    for capability in [Capability::PerfEvents].iter().chain(arch).chain(&spec.requires).chain(&implied) {
        if !all.contains(capability) {
            all.push(capability.clone());
        }
    }
    all
}

/// Whether the spec attaches a BPF program to a tracepoint that it did not define. The program's return value applies
/// to every event on that tracepoint, so it can hide hits from other processes.
fn filters_tracepoint(spec: &Spec) -> bool {
    const BPF_PROG_TYPE_TRACEPOINT: u32 = 5;
    let mut has_program = false;
    spec.script.walk(&mut |step, _| {
        has_program |=
            matches!(&step.action, Action::LoadBpf { program, .. } if program.kind == BPF_PROG_TYPE_TRACEPOINT);
    });
    let mut syntaxes = spec.events.iter().filter_map(|event| event.attr.syntax.as_ref());
    has_program && syntaxes.any(|(syntax, _)| syntax.is_tracepoint() && probes::named_by(syntax).is_none())
}

/// Checks that the spec is not known to crash or hang a kernel such as this one.
pub fn harmless(spec: &Spec, machine: &Machine) -> Result<(), Missing> {
    let why = match &spec.hazard {
        Some(hazard) if machine.is_safe_from(hazard) => return Ok(()),
        Some(hazard) => {
            format!("it can crash a kernel without the fix from Linux {hazard}, which this kernel may lack")
        }
        None if spec.tags.iter().any(|tag| tag == HAZARDOUS_TAG) => "it is known to hang some kernels".to_owned(),
        None => return Ok(()),
    };
    Err(Missing::new(Capability::Hazardous, why, "pass --hazardous, best under `perfspec vm`"))
}

pub(super) fn claims(spec: &Spec) -> Claims {
    let huge = spec.names.regions.iter().filter(|region| region.pages == Pages::Hugetlb);
    // After a fork, the parent and the child may each have a copy of every page.
    let copies = if spec.script.effects().forks { 2 } else { 1 };
    let mut hugetlb_pages = BTreeMap::new();
    for region in huge {
        *hugetlb_pages.entry(region.page_size).or_default() += copies * region.span.len.div_ceil(region.page_size);
    }
    Claims {
        alone: spec.alone || filters_tracepoint(spec),
        // perfspec cannot foresee another recorder's events, so a spec says with `requires` that they use the PMU.
        pmu: spec.tool.is_some() && spec.requires.iter().any(Capability::is_of_pmu),
        hugetlb_pages: Vec::from_iter(hugetlb_pages),
        sysctls: spec.sysctls.iter().map(|(name, value)| (format!("kernel.{name}"), *value)).collect(),
        ..Claims::default()
    }
}

/// Counts the file descriptors that the harness holds for the case, and checks that the limit also covers those that
/// the workload opens.
pub(super) fn descriptors(spec: &Spec, config: &WorkloadConfig) -> Result<u64, Missing> {
    let held = config.events.iter().map(|event| event.cpus.len()).sum::<usize>() + spec.names.files.len();
    let mut opened_by_calls = 0u64;
    spec.script.walk(&mut |step, runs| {
        if let (&Action::Syscall { number, .. }, None) = (&step.action, step.fails)
            && spec.call_name(number) == "perf_event_open"
        {
            opened_by_calls = opened_by_calls.saturating_add(runs);
        }
    });
    descriptors::check_room(opened_by_calls.saturating_add(held as u64))?;
    Ok(held as u64)
}

/// Returns the highest CPU that the spec names. A spec's CPU numbers are indexes into the usable CPUs.
pub(super) fn highest_cpu(spec: &Spec) -> usize {
    let targets = spec
        .events
        .iter()
        .filter_map(|event| if let Cpus::These(cpus) = &event.cpus { cpus.iter().max() } else { None });
    let placeholders = spec.tool.iter().flat_map(|tool| tool.commands()).flat_map(|command| command.placeholders());
    let named = placeholders.filter_map(|own| if let Placeholder::Cpu(cpu) = own { Some(cpu) } else { None });
    let mut highest = targets.chain(named).copied().max().unwrap_or(0);
    spec.script.walk(&mut |step, _| {
        if let Action::Migrate { cpu } | Action::Hotplug { cpu, .. } = step.action {
            highest = highest.max(cpu);
        }
    });
    highest
}

pub(super) fn enough_cpus(spec: &Spec, usable: usize) -> Result<(), Missing> {
    let highest = highest_cpu(spec);
    if highest < usable {
        return Ok(());
    }
    let why = format!("the spec uses {} CPUs, but this run can give it only {usable}", highest + 1);
    Err(Missing::new(
        if highest == 1 { Capability::TwoCpus } else { Capability::MoreCpus },
        why,
        "widen the CPU affinity, or use a larger machine",
    ))
}

pub(super) fn offline_cpus(spec: &Spec, usable: &[u32]) -> Vec<u32> {
    let mut cpus = BTreeSet::new();
    spec.script.walk(&mut |step, _| {
        if let Action::Hotplug { cpu, .. } = step.action {
            cpus.insert(usable[cpu]);
        }
    });
    Vec::from_iter(cpus)
}

/// Checks that the workload may lock its memory. Forks and `populate` need pages to be mapped without a page fault, and
/// before Linux 5.14 only `mlock` can do that.
pub(super) fn room_to_lock(spec: &Spec, machine: &Machine) -> Result<(), Missing> {
    const ENOUGH: u64 = 256 << 20;
    let effects = spec.script.effects();
    let must_lock = effects.forks || effects.populates;
    if !must_lock || machine.ring_allowance().is_none_or(|bytes| bytes >= ENOUGH) {
        return Ok(());
    }
    let why = "on this kernel the workload must lock its memory to avoid stray page faults";
    Err(Missing::new(Capability::LockedMemory, why, "raise `ulimit -l` to 256M, or run as root"))
}

/// Picks a uid for a case that sets `perf_event_mlock_kb`. The kernel counts locked ring buffer pages for each user,
/// and some kernels leak that count. So the uid is one that no recent case has used.
pub(super) fn own_user(spec: &Spec) -> Option<u32> {
    static GIVEN: AtomicU32 = AtomicU32::new(0);
    spec.sysctls.iter().any(|(name, _)| name.ends_with("perf_event_mlock_kb")).then(|| {
        let turn = std::process::id().wrapping_add(GIVEN.fetch_add(1, Ordering::Relaxed));
        UNASSIGNED_USERS.start + turn % (UNASSIGNED_USERS.end - UNASSIGNED_USERS.start)
    })
}
