//! Describes this machine and its capabilities. Each fact is probed when it is first needed.

mod access;
mod breakpoints;
pub mod capability;
mod cgroup;
mod claims;
mod clock;
pub mod descriptors;
mod dynamic_probe;
mod facts;
mod folder;
mod foreign_bpf;
mod format;
mod hardware;
mod ia32;
mod identity;
pub mod janitor;
pub mod kernel_log;
mod locks;
#[cfg(test)]
pub mod models;
mod mounts;
pub mod pmu;
mod probes;
mod rdpmc;
pub mod refusal;
pub mod sys;
#[cfg(test)]
mod tests;

pub use cgroup::CgroupRoot;
pub use claims::{Claim, Claims};
pub use clock::clock_offset;
pub use dynamic_probe::{DynamicProbe, ProbePlace, ProbeSite};
pub use facts::Facts;
pub use folder::{KernelFolder, number_list};
pub use identity::boot_id;
pub use pmu::Pmu;
pub use probes::huge_pool;

use crate::host::NotRun;
use crate::host::tool::{Perf, find_perf};
use memmap2::{Advice, MmapMut};
use nix::errno::Errno;
use nix::sched::{CpuSet, sched_getaffinity};
use nix::unistd::getpid;
use perfspec_arch::{Arch, Target};
use perfspec_core::needs::{Capability, Hazard, KernelVersion, Missing};
use perfspec_records::abi::attr::{self, Attr};
use std::collections::BTreeMap;
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex, OnceLock};
use std::time::SystemTime;

const RELEASE_FILE: &str = "proc/sys/kernel/osrelease";

/// A function that opens a group, leader first, and closes it again. The flag selects a CPU-wide event in place of one
/// on the calling thread.
type Opener = dyn Fn(&[Attr], bool) -> Result<(), Errno> + Send + Sync;

pub struct Machine {
    pub allow_host_changes: bool,
    pub allow_hotplug: bool,
    /// The upstream release that this kernel's perf code corresponds to, if the runner profile names one.
    pub upstream_kernel: Option<String>,
    /// The program that `--perf` names.
    pub chosen_perf: Option<PathBuf>,
    pub arch: Arch,
    /// The target that specs are loaded for. It is this machine's own, except where a guest or a capture has another.
    pub target: Target,
    /// The folder that holds `sys` and `proc`.
    root: KernelFolder,
    opener: Box<Opener>,
    /// Returns the `capabilities` field of an event's control page.
    page_reader: fn(&Attr) -> Option<u64>,
    /// Returns the ids of the BPF programs on the tracepoint with this id.
    program_lister: fn(u64) -> Vec<u32>,
    foreign_programs: Mutex<BTreeMap<u64, Vec<u32>>>,
    cpus: OnceLock<Vec<u32>>,
    online_cpus: OnceLock<Vec<u32>>,
    release: OnceLock<String>,
    nodes: OnceLock<Vec<(u32, String)>>,
    processor: OnceLock<facts::Processor>,
    facts: OnceLock<Facts>,
    pmus: OnceLock<Vec<Pmu>>,
    credentials: OnceLock<access::Credentials>,
    probed: [OnceLock<capability::Probed>; Capability::PROBED.len()],
    tracefs: OnceLock<Result<mounts::Mount, capability::Obstacle>>,
    cgroups: OnceLock<Result<mounts::Mount, capability::Obstacle>>,
    dummy_event: OnceLock<Option<OwnedFd>>,
    perf: OnceLock<Result<Perf, String>>,
}

impl Machine {
    pub fn new(allow_host_changes: bool) -> Machine {
        Machine::under(KernelFolder::new("/"), Box::new(sys::try_open), allow_host_changes)
    }

    /// Returns a machine that only loads and plans specs, which then run on a machine of this target.
    pub fn loading_for(target: Target) -> Machine {
        Machine { target, ..Machine::new(false) }
    }

    fn under(root: KernelFolder, opener: Box<Opener>, allow_host_changes: bool) -> Machine {
        Machine {
            allow_host_changes,
            allow_hotplug: false,
            upstream_kernel: None,
            chosen_perf: None,
            arch: Arch::native(),
            target: Target::native(),
            root,
            opener,
            page_reader: sys::page_capabilities,
            program_lister: foreign_bpf::attached_programs,
            foreign_programs: Mutex::default(),
            cpus: OnceLock::new(),
            online_cpus: OnceLock::new(),
            release: OnceLock::new(),
            nodes: OnceLock::new(),
            processor: OnceLock::new(),
            facts: OnceLock::new(),
            pmus: OnceLock::new(),
            credentials: OnceLock::new(),
            probed: [const { OnceLock::new() }; _],
            tracefs: OnceLock::new(),
            cgroups: OnceLock::new(),
            dummy_event: OnceLock::new(),
            perf: OnceLock::new(),
        }
    }

    /// Returns the `perf` tool under test, or says why there is none.
    pub fn perf(&self) -> Result<&Perf, &String> {
        self.perf.get_or_init(|| find_perf(self.chosen_perf.as_deref())).as_ref()
    }

    /// Returns the CPUs that this run may use, in order. There may be gaps.
    pub fn cpus(&self) -> &[u32] {
        let online = self.online_cpus();
        self.cpus.get_or_init(|| match claims::with_all_cpus(|| sched_getaffinity(getpid())) {
            Ok(set) => (0..CpuSet::count()).filter(|&cpu| set.is_set(cpu) == Ok(true)).map(|cpu| cpu as u32).collect(),
            Err(_) => online.to_vec(),
        })
    }

    pub fn online_cpus(&self) -> &[u32] {
        self.online_cpus.get_or_init(|| {
            match claims::with_all_cpus(|| self.root.read("sys/devices/system/cpu/online")) {
                Some(list) => number_list(&list),
                None => (0..std::thread::available_parallelism().map_or(1, |count| count.get() as u32)).collect(),
            }
        })
    }

    /// Returns one past the last CPU that could ever come online.
    pub fn first_absent_cpu(&self) -> i32 {
        let possible = number_list(&self.root.read("sys/devices/system/cpu/possible").unwrap_or_default());
        possible.last().map_or(i32::MAX, |&last| last as i32 + 1)
    }

    /// Returns the release that a spec's `since` is compared with.
    pub fn kernel(&self) -> KernelVersion {
        KernelVersion::of_release(&self.upstream_kernel.clone().unwrap_or_else(|| self.release()))
    }

    /// Whether this kernel certainly has the fix for a hazard. The booted release must have the fix, and so must the
    /// profile's upstream release if there is one. The profile alone is not enough, because it describes a class of
    /// machines and not the kernel that was booted.
    pub fn is_safe_from(&self, hazard: &Hazard) -> bool {
        self.upstream_kernel.iter().chain([&self.release()]).all(|release| hazard.is_fixed_in(release))
    }

    /// Whether `madvise` supports `MADV_POPULATE_READ`, as it does from Linux 5.14 on and in some vendors' older
    /// kernels.
    pub fn can_advise_populate() -> bool {
        static CAN: LazyLock<bool> =
            LazyLock::new(|| MmapMut::map_anon(1).and_then(|page| page.advise(Advice::PopulateRead)).is_ok());
        *CAN
    }

    /// Reads a sysctl such as `vm.nr_hugepages`, without caching. A name with no dot is looked up under `kernel`. A
    /// negative value, which `perf_event_paranoid` can have, gives `None`.
    pub fn sysctl(&self, name: &str) -> Option<u64> {
        self.root.number(&sysctl_path(name))
    }

    /// Returns the result for a case that needs a missing sysctl. That is an error if Linux has had the sysctl since
    /// 4.8, and a skip otherwise.
    pub fn without_sysctl(&self, name: &str) -> NotRun {
        const OLD: [&str; 6] =
            ["paranoid", "mlock_kb", "max_stack", "max_contexts_per_stack", "max_sample_rate", "cpu_time_max_percent"];
        let why = format!("there is no sysctl kernel.{name}");
        let is_old = OLD.contains(&name.trim_start_matches("perf_").trim_start_matches("event_"));
        if is_old && self.root.has(RELEASE_FILE) && self.is_at_least("4.8") {
            return NotRun::Fault(format!("{why}, though Linux has had it since 4.8"));
        }
        Missing::new(Capability::NewerKernel, why, "use a kernel that has it").into()
    }

    fn is_at_least(&self, release: &str) -> bool {
        self.kernel() >= KernelVersion::of_release(release)
    }

    /// Checks that the kernel accepts this group, whose leader comes first. Nothing is left open.
    pub fn try_open(&self, group: &[Attr], cpu_wide: bool) -> Result<(), Errno> {
        (self.opener)(group, cpu_wide)
    }

    /// Like [`Machine::try_open`], but for a caller that holds no claim. On some CPUs, branch stacks and Intel PT
    /// cannot be used at the same time anywhere on the machine, so a trial of either waits until no case holds the PMU.
    pub fn try_open_between_cases(&self, group: &[Attr]) -> Result<(), Errno> {
        let is_trace =
            |event: &Attr| self.pmu(pmu::intel::pt::PMU).is_some_and(|pt| pt.number == event.get(attr::TYPE));
        let excludes = group.iter().any(|event| event.has(attr::BRANCH_SAMPLE_TYPE) || is_trace(event));
        // A locking error can be ignored, because no case can run without locks either.
        let _locks = excludes.then(claims::lock_pmu);
        self.try_open(group, false)
    }

    /// Keeps one event open for the rest of the run. Otherwise the kernel would patch its scheduler hooks in and out
    /// around every case, which takes longer than a small case does.
    pub fn hold_dummy_event(&self) {
        self.dummy_event.get_or_init(|| sys::open_disabled(&sys::dummy(), getpid().as_raw(), -1, None).ok());
    }
}

/// Returns 20 hex digits that make the name of a cgroup, a probe or a socket unique on the machine. The time is included because
/// runs in different PID namespaces can have the same pid. The length is fixed, because it affects the size of records.
pub fn unique_suffix() -> String {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    let nanos = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos();
    let serial = NEXT.fetch_add(1, Ordering::Relaxed) % (1 << 24);
    format!("{:06x}{nanos:08x}{serial:06x}", std::process::id())
}

fn sysctl_path(name: &str) -> String {
    let folder = if name.contains('.') { "" } else { "kernel/" };
    format!("proc/sys/{folder}{}", name.replace('.', "/"))
}
