//! Probes for the capabilities that need no hardware PMU.
//!
//! A probe checks only that a feature is present and permitted. The cases check that it works.

use super::access::{AS_ROOT, HOST_CHANGE_REMEDY};
use super::capability::State::{Absent, NotPermitted};
use super::capability::{Obstacle, Probed};
use super::{Machine, sys};
use nix::errno::Errno;
use perfspec_core::needs::{Capability, KernelVersion};
use perfspec_core::number::size;
use perfspec_core::suggest::closest;
use perfspec_records::abi::Arch;
use perfspec_workloads::config::online_file;

/// Returns the sysfs folder of the hugetlb pool for pages of this size.
pub fn huge_pool(page: u64) -> String {
    format!("sys/kernel/mm/hugepages/hugepages-{}kB", page >> 10)
}

pub(super) fn not_built(what: &str, option: &str) -> Obstacle {
    Absent.because(format!("this kernel has no {what}"), format!("use a kernel built with {option}"))
}

pub(super) fn built(present: bool, what: &str, option: &str) -> Probed {
    if present { Ok(()) } else { Err(not_built(what, option)) }
}

pub fn arch(machine: &Machine, needed: Arch) -> Probed {
    Absent.unless(
        machine.arch == needed,
        "this machine has a different architecture",
        &format!("use an {needed} machine"),
    )
}

pub fn pmu(machine: &Machine, name: &str) -> Probed {
    if machine.pmu(name).is_some() {
        return Ok(());
    }
    let similar = closest(name, machine.pmus().iter().map(|pmu| pmu.name.as_str()));
    let why = format!(
        "sysfs lists no PMU `{name}`{}",
        similar.map(|own| format!(", but it has `{own}`")).unwrap_or_default()
    );
    Err(Absent.because(why, "use a machine and a kernel that have it"))
}

pub fn linux(machine: &Machine, release: &KernelVersion) -> Probed {
    let why = format!("kernels before {release} behave differently by design");
    Absent.unless(machine.kernel().compare(release).is_ge(), &why, &format!("use Linux {release} or later"))
}

pub fn two_cpus(machine: &Machine) -> Probed {
    Absent.unless(machine.online_cpus().len() >= 2, "only one CPU is online", "use a machine with at least two")?;
    NotPermitted.unless(machine.cpus().len() >= 2, "this run may use only one CPU", "widen its CPU affinity or cpuset")
}

pub fn base_pages(machine: &Machine, wanted: &Capability) -> Probed {
    let [own, wanted] = [machine.target.page(), wanted.page().unwrap_or(0)].map(|bytes| size(bytes.into()));
    let remedy =
        format!("use a kernel built for {wanted} pages, or give the spec's sizes in pages, as in `size: 4 pages`");
    Absent.unless(own == wanted, &format!("base pages have {own}"), &remedy)
}

pub fn pointer_auth(machine: &Machine) -> Probed {
    machine.probe(Capability::Aarch64)?;
    let remedy = "use a CPU of Armv8.3 or later, and a kernel built with CONFIG_ARM64_PTR_AUTH";
    Absent.unless(machine.processor().has_flag("paca"), "/proc/cpuinfo does not list `paca`", remedy)
}

/// The kernel accepts `defer_callchain` even where it cannot defer, so only its symbols show whether it can.
pub fn deferred_callchains(machine: &Machine) -> Probed {
    let has_unwinder =
        || machine.root.read("proc/kallsyms").is_some_and(|symbols| symbols.contains(" unwind_deferred_request\n"));
    let can_defer = machine.target.facts().defers_callchains || has_unwinder();
    built(can_defer, "unwinder for deferred callchains", "CONFIG_UNWIND_USER")
}

pub fn idt(machine: &Machine) -> Probed {
    machine.probe(Capability::X86_64)?;
    Absent.unless(!machine.processor().has_flag("fred"), "this kernel uses FRED", "boot with `fred=off`")
}

pub fn thp(machine: &Machine) -> Probed {
    let folder = machine.root.join("sys/kernel/mm/transparent_hugepage");
    built(folder.has("enabled"), "transparent huge pages", "CONFIG_TRANSPARENT_HUGEPAGE")?;
    let own_switch = &format!("hugepages-{}kB/enabled", machine.target.huge() >> 10);
    let switch = if folder.choice(own_switch).is_some_and(|mode| mode != "inherit") { own_switch } else { "enabled" };
    let remedy = format!("`echo madvise | sudo tee {}`", folder.path().join(switch).display());
    NotPermitted.unless(
        folder.choice(switch).as_deref() != Some("never"),
        "transparent huge pages are disabled",
        &remedy,
    )
}

pub fn hugetlb(machine: &Machine) -> Probed {
    let pool = machine.root.join(&huge_pool(machine.target.huge()));
    built(pool.has(""), "pool of huge pages", "CONFIG_HUGETLBFS")?;
    let has_pages = pool.number("nr_hugepages") > Some(0) || machine.probe(Capability::HostChanges).is_ok();
    let remedy = format!("`sudo sysctl vm.nr_hugepages=16`, or {HOST_CHANGE_REMEDY}");
    NotPermitted.unless(has_pages, "the pool of huge pages is empty", &remedy)
}

pub fn uprobes(machine: &Machine) -> Probed {
    probe_pmu(machine, "uprobe", "CONFIG_UPROBE_EVENTS")
}

pub fn kprobes(machine: &Machine) -> Probed {
    probe_pmu(machine, "kprobe", "CONFIG_KPROBE_EVENTS")
}

/// Probes the uprobe or the kprobe PMU. Both PMUs check privilege first, so the trial event needs no target.
fn probe_pmu(machine: &Machine, name: &str, option: &str) -> Probed {
    machine.probe(Capability::PerfEvents)?;
    // Since Linux 4.17, one config option provides both this PMU and its file in tracefs.
    let is_built = || {
        let has_file = machine.tracefs().is_ok_and(|tracefs| tracefs.has(&format!("{name}_events")));
        has_file && machine.lists_pmus() && machine.is_at_least("4.17")
    };
    let pmu = machine.pmu(name).ok_or_else(|| not_built(&format!("{name} PMU"), option).broken_if(is_built()))?;
    let denied =
        matches!(machine.try_open(&[sys::user_event(pmu.number, 0)], false), Err(Errno::EACCES | Errno::EPERM));
    if denied && machine.probe(Capability::SysAdmin).is_ok() {
        return Err(machine.unexplained_denial());
    }
    let why = format!("the {name} PMU requires CAP_SYS_ADMIN");
    NotPermitted.unless(!denied, &why, AS_ROOT)
}

pub fn tracefs(machine: &Machine) -> Probed {
    machine.tracefs_mount().map(drop)
}

pub fn cgroups(machine: &Machine) -> Probed {
    let controllers = machine.root.read("proc/cgroups").unwrap_or_default();
    let disabled = controllers.lines().any(|line| line.starts_with("perf_event") && line.ends_with('0'));
    // Newer kernels list a controller there only if it is built for cgroup v1.
    let listed = controllers.contains("perf_event") || controllers.lines().count() <= 1;
    built(machine.root.has("proc/self/cgroup") && listed && !disabled, "perf_event cgroups", "CONFIG_CGROUP_PERF")?;
    machine.probe(Capability::HostChanges)
}

pub fn hotplug(machine: &Machine) -> Probed {
    machine.probe(Capability::TwoCpus)?;
    built(machine.cpus().iter().any(|&cpu| machine.root.has(&online_file(cpu))), "CPU hotplug", "CONFIG_HOTPLUG_CPU")?;
    NotPermitted.unless(
        machine.allow_hotplug,
        "taking a CPU offline would break other programs' CPU affinity and their perf events on that CPU",
        "run as root with `--allow-hotplug`, or under `perfspec vm`",
    )?;
    machine.probe(Capability::Root)?;
    machine.probe(Capability::SysAdmin)?;
    let keeps_cpus =
        machine.mounted("cgroup", "cpuset").is_none() || machine.mounted("cgroup", "cpuset_v2_mode").is_some();
    let why = "a CPU that goes offline is permanently removed from cgroup v1 cpusets";
    NotPermitted.unless(keeps_cpus, why, "use cgroup v2, or `perfspec vm`")
}

pub fn namespaces(machine: &Machine) -> Probed {
    built(machine.root.has("proc/self/ns/uts"), "UTS namespaces", "CONFIG_UTS_NS")?;
    built(machine.root.has("proc/self/ns/pid"), "PID namespaces", "CONFIG_PID_NS")?;
    machine.probe(Capability::SysAdmin)
}

pub fn global_pids(machine: &Machine) -> Probed {
    // The initial PID namespace has a fixed inode number, PROC_PID_INIT_INO.
    let link = std::fs::read_link(machine.root.path().join("proc/self/ns/pid"));
    let is_nested = link.is_ok_and(|namespace| namespace.as_os_str() != "pid:[4026531836]");
    NotPermitted.unless(
        !is_nested,
        "perfspec is running in a nested PID namespace",
        "run outside the container, or with `--pid=host`",
    )
}

pub fn own_proc(_: &Machine) -> Probed {
    let is_own = std::fs::read_link("/proc/self").is_ok_and(|pid| pid.as_os_str() == &*std::process::id().to_string());
    Absent.unless(
        is_own,
        "/proc is not mounted, or belongs to a different PID namespace",
        "mount a new /proc, as `unshare --mount-proc` does",
    )
}

pub fn bpf(machine: &Machine) -> Probed {
    let errno = sys::bpf_refusal();
    built(errno != Errno::ENOSYS, "bpf system call", "CONFIG_BPF_SYSCALL")?;
    machine.probe(Capability::SysAdmin)?;
    let why = format!("a seccomp filter or a security policy refuses bpf with {errno:?}");
    NotPermitted.unless(errno == Errno::EINVAL, &why, "use `perfspec vm`")
}

pub fn overlayfs(machine: &Machine) -> Probed {
    // A module on disk is enough, because the first mount loads it.
    let modules = || machine.root.read(&format!("lib/modules/{}/modules.dep", machine.release()));
    let present = machine.has_file_system("overlay") || modules().is_some_and(|list| list.contains("/overlay.ko"));
    let remedy =
        "use a kernel with CONFIG_OVERLAY_FS=y; a module is enough except under `perfspec vm`, which loads none";
    Absent.unless(present, "this kernel has no overlayfs", remedy)?;
    machine.probe(Capability::SysAdmin)
}

pub(super) fn perf(machine: &Machine) -> Probed {
    // The tool's version is asked for under the tracer.
    machine.probe(Capability::Ptrace)?;
    let remedy = "install perf (the package linux-perf, linux-tools or perf), or name one with --perf";
    machine.perf().map(drop).map_err(|why| Absent.because(why, remedy))
}

pub(super) fn ptrace() -> Probed {
    let remedy =
        "allow ptrace in the container, set kernel.yama.ptrace_scope to 1 or less, and run outside `strace -f`";
    crate::host::tool::may_trace()
        .map_err(|why| NotPermitted.because(format!("a program cannot be started under ptrace: {why}"), remedy))
}
