//! The names that `requires` and runner profiles use. The host has a probe for each.

use crate::suggest::closest;

macro_rules! capabilities {
    ($($variant:ident $name:literal $description:literal,)*) => {
        /// Something that a machine may offer, and a case may need.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Capability {
            $(#[doc = $description] $variant,)*
        }

        impl Capability {
            pub const ALL: &[Capability] = &[$(Capability::$variant),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Capability::$variant => $name,)*
                }
            }

            pub fn description(self) -> &'static str {
                match self {
                    $(Capability::$variant => $description,)*
                }
            }
        }
    };
}

capabilities! {
    PerfEvents "perf_events" "perf_event_open works on the run's own tasks",
    KernelEvents "kernel_events" "events may count and sample kernel mode",
    CpuWide "cpu_wide" "events may follow a CPU or a cgroup",
    RawTracepoints "raw_tracepoints" "samples may hold any tracepoint's raw data",
    SysAdmin "sys_admin" "the run has CAP_SYS_ADMIN",
    Root "root" "the run is root, and can become another user",
    UnprivilegedEvents "unprivileged_events" "perf_event_paranoid is 2, so that dropped privilege can be tested",
    HostChanges "host_changes" "the run may change the host, and undo it",
    X86_64 "x86_64" "the architecture is x86-64",
    TwoCpus "two_cpus" "the run may use at least two CPUs",
    BasePages4k "base_pages_4k" "base pages are 4K",
    TscClock "tsc_clock" "perf's clock is the TSC, so that the hardware's timestamps convert to it",
    Thp "thp" "transparent 2M pages",
    Hugetlb "hugetlb" "2M pages from the hugetlb pool",
    Breakpoints "breakpoints" "hardware breakpoints",
    Uprobes "uprobes" "the uprobe PMU",
    Kprobes "kprobes" "the kprobe PMU",
    Tracefs "tracefs" "tracepoints can be looked up",
    Cgroups "cgroups" "the run can make cgroups that have the perf_event controller",
    Namespaces "namespaces" "the run can make namespaces",
    GlobalPids "global_pids" "the run is in no pid namespace, so it sees every task under the kernel's own number",
    Bpf "bpf" "the run can load BPF programs",
    Overlayfs "overlayfs" "the run can mount overlayfs",
    Hardware "hardware" "a core PMU that counts",
    Precise "precise" "precise sampling: Intel's PEBS or AMD's IBS",
    Pebs "pebs" "Intel's precise event-based sampling",
    PebsCollisions "pebs_collisions" "PEBS records that can collide, and are then lost: Nehalem to Broadwell",
    PebsTime "pebs_time" "PEBS records that hold their own time: from Skylake on",
    FixedPebs "fixed_pebs" "PEBS records of one fixed layout: before Ice Lake and Tremont",
    AdaptivePebs "adaptive_pebs" "PEBS records with optional groups, such as XMM registers: from Ice Lake and Tremont on",
    PebsLatencies "pebs_latencies" "two latencies for a load, and one for a store: from Sapphire Rapids and Gracemont on",
    RetireLatency "retire_latency" "PEBS records that say how long an instruction took to retire: Granite Rapids",
    MemLoads "mem_loads" "precise samples of loads",
    MemStores "mem_stores" "precise samples of stores",
    BranchStack "branch_stack" "samples with the last branches taken",
    LbrCallStack "lbr_call_stack" "a branch stack from which each return removes its call",
    IntelPt "intel_pt" "Intel Processor Trace",
    PebsViaPt "pebs_via_pt" "PEBS records written into the Intel PT stream",
}

/// What else a skipped case can lack. Nothing probes for these, so `requires` cannot name them.
pub const OTHER_LACKS: &[&str] = &[
    "newer_kernel",
    "hazardous",
    "locked_memory",
    "privilege",
    "more_cpus",
    "program",
    "scratch_folder",
    "quiet_machine",
];

/// The error is a whole message, with a suggestion.
pub fn check_name(name: &str) -> Result<(), String> {
    let is_pmu = |pmu: &str| !pmu.is_empty() && !pmu.contains(['/', ' ']);
    if name.strip_prefix("pmu:").is_some_and(is_pmu) || Capability::ALL.iter().any(|known| known.name() == name) {
        return Ok(());
    }
    let names = Capability::ALL.iter().map(|known| known.name());
    Err(match closest(name, names.clone()) {
        Some(known) => format!("unknown capability `{name}`; did you mean `{known}`?"),
        None => format!("unknown capability `{name}`; there are {} and pmu:NAME", names.collect::<Vec<_>>().join(", ")),
    })
}
