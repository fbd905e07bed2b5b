//! What a spec needs of the machine, worked out from its events and steps.

use crate::host::machine::{Claims, Machine};
use perfspec_core::needs::Missing;
use perfspec_core::spec::Spec;
use perfspec_core::spec::events::{Cpus, EventSpec};
use perfspec_core::spec::names::Storage;
use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::abi::bits::sample;
use perfspec_workloads::script::{Action, HUGE_PAGE, Pages};
use perfspec_workloads::setting::Followed;
use std::ffi::OsString;
use std::path::PathBuf;

pub fn capabilities(spec: &Spec) -> Vec<String> {
    let has_pages = |pages| spec.names.regions.iter().any(|region| region.pages == pages);
    let drops_privilege = spec.script.any(|action| matches!(action, Action::DropPrivilege));
    let derived = [
        ("x86_64", !perfspec_workloads::SUPPORTED),
        ("perf_events", true),
        ("base_pages_4k", has_pages(Pages::Base)),
        ("thp", has_pages(Pages::Transparent)),
        ("hugetlb", has_pages(Pages::Hugetlb)),
        ("overlayfs", spec.names.files.iter().any(|file| file.storage == Storage::Overlay)),
        ("cgroups", !spec.names.cgroups.is_empty()),
        ("bpf", !spec.names.programs.is_empty()),
        ("namespaces", spec.script.any(|action| matches!(action, Action::Unshare { flags } if *flags != 0))),
        ("root", drops_privilege),
        ("unprivileged_events", drops_privilege && spec.sysctls.iter().all(|(name, _)| name != "perf_event_paranoid")),
    ];
    let derived = derived.into_iter().filter(|&(name, needed)| needed && !spec.requires.iter().any(|own| own == name));
    let (first, rest): (Vec<_>, Vec<_>) =
        derived.map(|(name, _)| name.to_owned()).partition(|name| name == "perf_events");
    [first, spec.requires.clone(), rest].concat()
}

/// What the kernel asks of whoever opens this event.
pub(super) fn privileges(event: &EventSpec, attr: &Attr) -> impl Iterator<Item = &'static str> {
    let samples = |field| attr.get(attr::SAMPLE_TYPE) & field != 0;
    let is_tracepoint = event.attr.syntax.as_ref().is_some_and(|(syntax, _)| syntax.is_tracepoint());
    let all = [
        ("kernel_events", !attr.has(attr::EXCLUDE_KERNEL) || samples(sample::PHYS_ADDR)),
        ("cpu_wide", matches!(event.subject, Followed::Pid(-1) | Followed::Cgroup(_))),
        ("raw_tracepoints", is_tracepoint && samples(sample::RAW)),
    ];
    all.into_iter().filter(|&(_, needed)| needed).map(|(name, _)| name)
}

pub(super) fn claims(spec: &Spec) -> Claims {
    let huge = spec.names.regions.iter().filter(|region| region.pages == Pages::Hugetlb);
    // Each side of a fork may end up with a copy.
    let copies = if spec.script.any(|action| matches!(action, Action::Spawn { thread: false, .. })) { 2 } else { 1 };
    Claims {
        alone: spec.alone,
        hugetlb_pages: copies * huge.map(|region| region.span.len.div_ceil(HUGE_PAGE)).sum::<u64>(),
        sysctls: spec.sysctls.iter().map(|(name, value)| (format!("kernel.{name}"), *value)).collect(),
        ..Claims::default()
    }
}

pub(super) fn enough_cpus(spec: &Spec, usable: usize) -> Result<(), Missing> {
    let targets = spec
        .events
        .iter()
        .filter_map(|event| if let Cpus::These(cpus) = &event.cpus { cpus.iter().max() } else { None });
    let mut highest = targets.copied().max().unwrap_or(0);
    spec.script.walk(&mut |step, _| {
        if let Action::Migrate { cpu } = step.action {
            highest = highest.max(cpu);
        }
    });
    if highest < usable {
        return Ok(());
    }
    let why = format!("the spec uses {} CPUs, and this run may use {usable} for it", highest + 1);
    Err(Missing::new(
        if highest == 1 { "two_cpus" } else { "more_cpus" },
        why,
        "widen the CPU affinity, or use a larger machine",
    ))
}

/// Before Linux 5.14 only `mlock` maps pages without a fault, which a fork and `populate` rely on.
pub(super) fn room_to_lock(spec: &Spec, machine: &Machine) -> Result<(), Missing> {
    const ENOUGH: u64 = 256 << 20;
    let must_lock = spec.script.any(|action| match action {
        Action::Map(map) => map.populate || map.code || map.locked,
        other => matches!(other, Action::Spawn { thread: false, .. }),
    });
    if !must_lock || machine.ring_allowance().is_none_or(|bytes| bytes >= ENOUGH) {
        return Ok(());
    }
    let why = "on this kernel the workload must lock its memory to cause no stray fault";
    Err(Missing::new("locked_memory", why, "raise `ulimit -l` to 256M, or run as root"))
}

/// Finds a command's program on `PATH`.
pub(super) fn program(words: &[OsString]) -> Result<(PathBuf, Vec<OsString>), Missing> {
    let name = PathBuf::from(&words[0]);
    let found = crate::util::files::find_program(&name);
    let missing = || {
        Missing::new("program", format!("`{}` is not an executable here", name.display()), "install it, or mend PATH")
    };
    Ok((found.ok_or_else(missing)?, words.to_vec()))
}
