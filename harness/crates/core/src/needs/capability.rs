//! The table of capabilities: what a machine may offer, and a case may need.

use super::KernelVersion;
use crate::suggest::closest;
use perfspec_arch::Arch;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

macro_rules! capabilities {
    (
        probed { $($probed:ident $name:literal $description:literal,)* }
        unprobed { $($unprobed:ident $other_name:literal $reason:literal,)* }
    ) => {
        /// Something that a case needs from a machine. A skip names the first missing capability, in this order.
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Capability {
            $(#[doc = $description] $probed,)*
            $(#[doc = $reason] $unprobed,)*
            /// sysfs lists a PMU of this name.
            Pmu(String),
            /// The machine has the event of this name.
            Event(String),
            /// The kernel is this release or a later one. On an older kernel, the skip names `newer_kernel`.
            Linux(KernelVersion),
        }

        impl Capability {
            /// The capabilities that have a probe, each with a description of a machine that has it.
            pub const PROBED: &[(Capability, &str)] = &[$((Capability::$probed, $description)),*];
            /// The capabilities that appear only in skips, each with a description of when it is missing.
            pub const UNPROBED: &[(Capability, &str)] = &[$((Capability::$unprobed, $reason)),*];
        }

        impl fmt::Display for Capability {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Capability::$probed => out.pad($name),)*
                    $(Capability::$unprobed => out.pad($other_name),)*
                    Capability::Pmu(name) => write!(out, "pmu:{name}"),
                    Capability::Event(name) => write!(out, "event:{name}"),
                    Capability::Linux(release) => write!(out, "linux:{release}"),
                }
            }
        }

        /// The names of the capabilities that have a probe.
        pub const PROBED_NAMES: &[&str] = &[$($name),*];
    };
}

capabilities! {
    probed {
        PerfEvents "perf_events" "the run may call perf_event_open on its own tasks",
        KernelEvents "kernel_events" "events may count and sample in kernel mode",
        CpuWide "cpu_wide" "events may monitor a whole CPU or a cgroup",
        RawTracepoints "raw_tracepoints" "samples may include the raw data of any tracepoint",
        X86_64 "x86_64" "the architecture is x86-64",
        Aarch64 "aarch64" "the architecture is AArch64",
        Ia32 "ia32" "the kernel runs 32-bit x86 programs",
        TwoCpus "two_cpus" "the run may use at least two CPUs",
        BasePages4k "base_pages_4k" "the base page size is 4K",
        BasePages16k "base_pages_16k" "the base page size is 16K",
        BasePages64k "base_pages_64k" "the base page size is 64K",
        PointerAuth "pointer_auth" "the CPU and the kernel sign return addresses with Arm's pointer authentication",
        TscClock "tsc_clock" "perf's clock is based on the TSC or on Arm's generic timer, so hardware timestamps can be converted to perf time",
        Idt "idt" "exceptions enter the kernel through the IDT, not through FRED",
        Thp "thp" "transparent huge pages are available",
        Hugetlb "hugetlb" "huge pages are available from the hugetlb pool",
        Breakpoints "breakpoints" "hardware breakpoints are available",
        FourWatchpoints "four_watchpoints" "each CPU has exactly four registers for data breakpoints",
        BreakpointSignals "breakpoint_signals" "a task gets past a breakpoint that sends it a signal; on AArch64 it hits the breakpoint again",
        DeferredCallchains "deferred_callchains" "the architecture can unwind a user stack later, when the task returns to user space",
        Uprobes "uprobes" "the kernel has the uprobe PMU",
        Kprobes "kprobes" "the kernel has the kprobe PMU",
        Tracefs "tracefs" "the run can look up tracepoints in tracefs",
        ClearTracepoints "clear_tracepoints" "no other process has attached a BPF program to the tracepoints; such a program can hide their hits",
        Overlayfs "overlayfs" "the run can mount overlayfs",
        Cgroups "cgroups" "the run can create cgroups that have the perf_event controller",
        Hotplug "hotplug" "the run may take a CPU offline and bring it back online",
        Bpf "bpf" "the run can load BPF programs",
        Namespaces "namespaces" "the run can create namespaces",
        Seccomp "seccomp" "a task can confine itself with seccomp, by a filter or in strict mode",
        GlobalPids "global_pids" "the run is in the initial pid namespace, so it sees every task under its global pid",
        OwnProc "own_proc" "/proc shows the run's own pid namespace",
        SysAdmin "sys_admin" "the run has CAP_SYS_ADMIN",
        Root "root" "the run is root and can switch to another user",
        UnprivilegedEvents "unprivileged_events" "perf_event_paranoid is 2, which specs that drop privilege rely on",
        HostChanges "host_changes" "the run may make temporary changes to the host, such as setting a sysctl",
        Perf "perf" "the `perf` tool is installed, or `--perf` names one",
        Ptrace "ptrace" "the run may trace the programs that it starts, which is how it watches a recorder",
        Hardware "hardware" "the CPU has a working core PMU",
        Rdpmc "rdpmc" "a task may read its own counters with rdpmc",
        CpuWideRdpmc "cpu_wide_rdpmc" "a task may also read CPU-wide counters with rdpmc",
        FreeCycleCounter "free_cycle_counter" "the NMI watchdog is not using the fixed cycle counter",
        Precise "precise" "the CPU has precise sampling (Intel PEBS or AMD IBS)",
        Pebs "pebs" "the CPU has Intel's precise event-based sampling (PEBS)",
        PebsCollisions "pebs_collisions" "PEBS records of different counters can collide and be lost (Nehalem to Broadwell)",
        PebsTime "pebs_time" "PEBS records include a timestamp (Skylake and later)",
        FixedPebs "fixed_pebs" "PEBS records have one fixed layout (before Ice Lake and Tremont)",
        AdaptivePebs "adaptive_pebs" "PEBS records have optional parts, such as XMM registers (Ice Lake, Tremont and later)",
        PebsLatencies "pebs_latencies" "PEBS reports two latencies for a load and one for a store (Sapphire Rapids, Gracemont and later)",
        RetireLatency "retire_latency" "PEBS reports how long an instruction took to retire (Granite Rapids, Meteor Lake and later)",
        MemLoads "mem_loads" "the CPU can take precise samples of loads",
        MemStores "mem_stores" "the CPU can take precise samples of stores",
        BranchStack "branch_stack" "samples can include a branch stack of the most recent branches",
        LbrCallStack "lbr_call_stack" "the branch stack has a call-stack mode, in which each return removes its call",
        IntelPt "intel_pt" "the CPU has Intel Processor Trace",
        PebsViaPt "pebs_via_pt" "the CPU can write PEBS records into the Intel PT trace",
        CounterSnapshots "counter_snapshots" "a PEBS record can hold the counts of its whole group (Lunar Lake, Clearwater Forest and later)",
        Zen "zen" "the core PMU is that of an AMD Zen CPU, with its six counters",
        Ibs "ibs" "the CPU has AMD's instruction-based sampling (IBS), for ops and for fetches",
        IbsAllModes "ibs_all_modes" "the hardware of IBS always samples both user mode and kernel mode (up to Zen 5)",
        IbsModeFilter "ibs_mode_filter" "IBS events can exclude user mode or kernel mode, with the term `swfilt`",
        IbsL3Filter "ibs_l3_filter" "IBS can sample only what misses the L3 cache, with the term `l3missonly` (Zen 4 and later)",
        IbsLatencyFilter "ibs_latency_filter" "IBS can sample only slow loads, with the term `ldlat` (Zen 5 and later)",
    }
    unprobed {
        NewerKernel "newer_kernel" "the kernel is older than the `linux:RELEASE` in `requires`, or a kernel older than `since` refused a call",
        NewerPerf "newer_perf" "a `perf` tool older than the spec's `since` refused a command",
        Hazardous "hazardous" "the spec can crash or hang this kernel, and the run does not have `--hazardous`",
        LockedMemory "locked_memory" "the ring buffers need more memory than this user may lock",
        Descriptors "descriptors" "the case needs more file descriptors than the hard limit allows",
        Privilege "privilege" "the kernel denied a call, and no other capability describes the missing privilege",
        MoreCpus "more_cpus" "the spec needs three or more CPUs, and the run may use fewer than it needs",
        Program "program" "the program of a `command` step, a recorder or a reader is not installed",
        ScratchFolder "scratch_folder" "no folder is suitable for the spec's scratch files",
        QuietMachine "quiet_machine" "other activity on the machine disturbed every attempt to record the case",
    }
}

const ARCHS: [(Capability, Arch); 2] = [(Capability::X86_64, Arch::X86_64), (Capability::Aarch64, Arch::Aarch64)];

impl Capability {
    pub fn of_arch(arch: Arch) -> Option<Capability> {
        ARCHS.into_iter().find(|(_, own)| *own == arch).map(|(capability, _)| capability)
    }

    /// Returns the architecture, if the capability is one.
    pub fn arch(&self) -> Option<Arch> {
        ARCHS.iter().find(|(own, _)| own == self).map(|&(_, arch)| arch)
    }

    /// Returns the base page size, if the capability is one.
    pub fn page(&self) -> Option<u64> {
        match self {
            Capability::BasePages4k => Some(4 << 10),
            Capability::BasePages16k => Some(16 << 10),
            Capability::BasePages64k => Some(64 << 10),
            _ => None,
        }
    }

    /// Whether a machine with this target can have the capability, going by its architecture and page size alone.
    pub fn fits(&self, target: perfspec_arch::Target) -> bool {
        self.arch().is_none_or(|arch| arch == target.arch()) && self.page().is_none_or(|page| page == target.page())
    }

    /// Whether this is the core PMU or another feature of the hardware's PMUs, which come last in the table.
    pub fn is_of_pmu(&self) -> bool {
        (Capability::Hardware..=Capability::IbsLatencyFilter).contains(self)
    }

    /// Parses any capability that a skip can name. A profile's `may_skip` accepts all of them.
    pub fn of_skip(name: &str) -> Result<Capability, String> {
        if let Some(event) = name.strip_prefix("event:") {
            return Ok(Capability::Event(event.to_owned()));
        }
        match Capability::UNPROBED.iter().find(|(known, _)| known.to_string() == name) {
            Some((known, _)) => Ok(known.clone()),
            None => name.parse(),
        }
    }
}

/// Parses a capability that can be probed, as `requires` and `provides` need. The error is a complete message.
impl FromStr for Capability {
    type Err = String;

    fn from_str(name: &str) -> Result<Capability, String> {
        if let Some(pmu) = name.strip_prefix("pmu:").filter(|pmu| !pmu.is_empty() && !pmu.contains(['/', ' '])) {
            return Ok(Capability::Pmu(pmu.to_owned()));
        }
        if let Some(release) = name.strip_prefix("linux:") {
            return release.parse().map(Capability::Linux);
        }
        if let Some(index) = PROBED_NAMES.iter().position(|&known| known == name) {
            return Ok(Capability::PROBED[index].0.clone());
        }
        Err(match closest(name, PROBED_NAMES.iter().copied()) {
            Some(known) => format!("unknown capability `{name}`; did you mean `{known}`?"),
            None => format!(
                "unknown capability `{name}`; the capabilities are {}, pmu:NAME and linux:RELEASE",
                PROBED_NAMES.join(", ")
            ),
        })
    }
}
