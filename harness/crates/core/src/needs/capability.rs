//! The table of capabilities: what a machine may offer, and a case may need.

use super::KernelVersion;
use crate::suggest::closest;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

macro_rules! capabilities {
    (
        probed { $($probed:ident $name:literal $description:literal,)* }
        unprobed { $($unprobed:ident $other_name:literal $reason:literal,)* }
    ) => {
        /// Something that a case needs of a machine. A skip names the first that is missing, in this order.
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Capability {
            $(#[doc = $description] $probed,)*
            $(#[doc = $reason] $unprobed,)*
            /// Sysfs lists the PMU of this name.
            Pmu(String),
            /// The machine has the event of this name.
            Event(String),
            /// The kernel is this release or a later one. A case that lacks it skips for want of `newer_kernel`.
            Linux(KernelVersion),
        }

        impl Capability {
            /// The capabilities that have a probe, each with what it means to have it.
            pub const PROBED: &[(Capability, &str)] = &[$((Capability::$probed, $description)),*];
            /// The capabilities that only a skip can name, each with what it means to lack it.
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
        PerfEvents "perf_events" "perf_event_open works on the run's own tasks",
        KernelEvents "kernel_events" "events may count and sample kernel mode",
        CpuWide "cpu_wide" "events may follow a CPU or a cgroup",
        RawTracepoints "raw_tracepoints" "samples may hold any tracepoint's raw data",
        X86_64 "x86_64" "the architecture is x86-64",
        Aarch64 "aarch64" "the architecture is AArch64",
        TwoCpus "two_cpus" "the run may use at least two CPUs",
        BasePages4k "base_pages_4k" "base pages are 4K",
        TscClock "tsc_clock" "perf's clock is the TSC, so that the hardware's timestamps convert to it",
        Idt "idt" "exceptions enter the kernel through the IDT, and not by FRED",
        Thp "thp" "transparent 2M pages",
        Hugetlb "hugetlb" "2M pages from the hugetlb pool",
        Breakpoints "breakpoints" "hardware breakpoints",
        Uprobes "uprobes" "the uprobe PMU",
        Kprobes "kprobes" "the kprobe PMU",
        Tracefs "tracefs" "tracepoints can be looked up",
        ClearTracepoints "clear_tracepoints" "no other program has attached BPF to the tracepoints, which can hide their hits",
        Overlayfs "overlayfs" "the run can mount overlayfs",
        Cgroups "cgroups" "the run can make cgroups that have the perf_event controller",
        Hotplug "hotplug" "the run may take a CPU offline, and bring it back",
        Bpf "bpf" "the run can load BPF programs",
        Namespaces "namespaces" "the run can make namespaces",
        GlobalPids "global_pids" "the run is in no pid namespace, so it sees every task under the kernel's own number",
        OwnProc "own_proc" "/proc shows the run's own pid namespace",
        SysAdmin "sys_admin" "the run has CAP_SYS_ADMIN",
        Root "root" "the run is root, and can become another user",
        UnprivilegedEvents "unprivileged_events" "perf_event_paranoid is 2, so that dropped privilege can be tested",
        HostChanges "host_changes" "the run may change the host, and undo it",
        Hardware "hardware" "a core PMU that counts",
        Rdpmc "rdpmc" "a task may read its own counters with rdpmc",
        CpuWideRdpmc "cpu_wide_rdpmc" "a task may also read a CPU's counters with rdpmc",
        FreeCycleCounter "free_cycle_counter" "the NMI watchdog does not hold the fixed counter of cycles",
        Precise "precise" "precise sampling: Intel's PEBS or AMD's IBS",
        Pebs "pebs" "Intel's precise event-based sampling",
        PebsCollisions "pebs_collisions" "PEBS records that can collide, and are then lost: Nehalem to Broadwell",
        PebsTime "pebs_time" "PEBS records that hold their own time: from Skylake on",
        FixedPebs "fixed_pebs" "PEBS records of one fixed layout: before Ice Lake and Tremont",
        AdaptivePebs "adaptive_pebs" "PEBS records with optional groups, such as XMM registers: from Ice Lake and Tremont on",
        PebsLatencies "pebs_latencies" "two latencies for a load, and one for a store: from Sapphire Rapids and Gracemont on",
        RetireLatency "retire_latency" "PEBS records that say how long an instruction took to retire: from Granite Rapids and Meteor Lake on",
        MemLoads "mem_loads" "precise samples of loads",
        MemStores "mem_stores" "precise samples of stores",
        BranchStack "branch_stack" "samples with the last branches taken",
        LbrCallStack "lbr_call_stack" "a branch stack from which each return removes its call",
        IntelPt "intel_pt" "Intel Processor Trace",
        PebsViaPt "pebs_via_pt" "PEBS records written into the Intel PT stream",
    }
    unprobed {
        NewerKernel "newer_kernel" "the kernel is older than the spec's `since` and refused the event, or is older than the spec requires",
        Hazardous "hazardous" "the spec can crash or hang this kernel, and was not asked for",
        LockedMemory "locked_memory" "the rings exceed what this user may lock",
        Descriptors "descriptors" "the case opens more files than the hard limit allows",
        Privilege "privilege" "the kernel denied a call for want of a privilege that has no name here",
        MoreCpus "more_cpus" "the spec uses more CPUs than the run may, and more than two",
        Program "program" "a `command` step's program is not installed",
        ScratchFolder "scratch_folder" "no folder suits the scratch files",
        QuietMachine "quiet_machine" "the machine disturbed every recording",
    }
}

impl Capability {
    /// Reads any name that a skip can give, as a profile's `may_skip` may.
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

/// Reads a name that can be probed, as `requires` and `provides` must. The error is a whole message.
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
                "unknown capability `{name}`; there are {}, pmu:NAME and linux:RELEASE",
                PROBED_NAMES.join(", ")
            ),
        })
    }
}
