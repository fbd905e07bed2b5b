//! The names that `requires` and runner profiles use, and what a probe can find.

use super::{Machine, Missing, access, hardware, pebs, probes};
use crate::suggest::closest;

pub struct Capability {
    pub name: &'static str,
    pub description: &'static str,
    probe: fn(&Machine) -> Finding,
}

macro_rules! capabilities {
    ($($module:ident::$name:ident $description:literal,)*) => {
        pub const ALL: &[Capability] =
            &[$(Capability { name: stringify!($name), description: $description, probe: $module::$name }),*];
    };
}

capabilities! {
    access::perf_events "perf_event_open works on the run's own tasks",
    access::kernel_events "events may count and sample kernel mode",
    access::cpu_wide "events may follow a CPU or a cgroup",
    access::raw_tracepoints "samples may hold any tracepoint's raw data",
    access::sys_admin "the run has CAP_SYS_ADMIN",
    access::root "the run is root, and can become another user",
    access::unprivileged_events "perf_event_paranoid is 2, so that dropped privilege can be tested",
    access::host_changes "the run may change the host, and undo it",
    probes::x86_64 "the architecture is x86-64",
    probes::two_cpus "the run may use at least two CPUs",
    probes::base_pages_4k "base pages are 4K",
    probes::tsc_clock "perf's clock is the TSC, so that the hardware's timestamps convert to it",
    probes::thp "transparent 2M pages",
    probes::hugetlb "2M pages from the hugetlb pool",
    probes::breakpoints "hardware breakpoints",
    probes::uprobes "the uprobe PMU",
    probes::kprobes "the kprobe PMU",
    probes::tracefs "tracepoints can be looked up",
    probes::cgroups "the run can make cgroups that have the perf_event controller",
    probes::namespaces "the run can make namespaces",
    probes::global_pids "the run is in no pid namespace, so it sees every task under the kernel's own number",
    probes::bpf "the run can load BPF programs",
    probes::overlayfs "the run can mount overlayfs",
    hardware::hardware "a core PMU that counts",
    pebs::precise "precise sampling: Intel's PEBS or AMD's IBS",
    pebs::pebs "Intel's precise event-based sampling",
    pebs::pebs_collisions "PEBS records that can collide, and are then lost: Nehalem to Broadwell",
    pebs::pebs_time "PEBS records that hold their own time: from Skylake on",
    pebs::fixed_pebs "PEBS records of one fixed layout: before Ice Lake and Tremont",
    pebs::adaptive_pebs "PEBS records with optional groups, such as XMM registers: from Ice Lake and Tremont on",
    pebs::pebs_latencies "two latencies for a load, and one for a store: from Sapphire Rapids and Gracemont on",
    pebs::retire_latency "PEBS records that say how long an instruction took to retire: Granite Rapids",
    pebs::mem_loads "precise samples of loads",
    pebs::mem_stores "precise samples of stores",
    hardware::branch_stack "samples with the last branches taken",
    hardware::lbr_call_stack "a branch stack from which each return removes its call",
    hardware::intel_pt "Intel Processor Trace",
    pebs::pebs_via_pt "PEBS records written into the Intel PT stream",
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

pub type Finding = Result<(), Lack>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lack {
    pub state: State,
    pub why: String,
    pub remedy: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Absent,
    NotPermitted,
    /// Advertised but refused, as happens on healthy machines.
    Refused,
    /// Advertised but refused, as no healthy machine does. Cases run, so that they fail.
    Broken,
}

impl State {
    pub(super) fn because(self, why: impl Into<String>, remedy: impl Into<String>) -> Lack {
        Lack { state: self, why: why.into(), remedy: remedy.into() }
    }

    /// Passes if `present`.
    pub(super) fn unless(self, present: bool, why: &str, remedy: &str) -> Finding {
        if present { Ok(()) } else { Err(self.because(why, remedy)) }
    }
}

impl Lack {
    pub(super) fn of(self, capability: &str) -> Missing {
        Missing::new(capability, self.why, self.remedy)
    }
}

/// The error is a whole message, with a suggestion.
pub fn check_name(name: &str) -> Result<(), String> {
    let is_pmu = |pmu: &str| !pmu.is_empty() && !pmu.contains(['/', ' ']);
    if name.strip_prefix("pmu:").is_some_and(is_pmu) || ALL.iter().any(|known| known.name == name) {
        return Ok(());
    }
    let names = ALL.iter().map(|known| known.name);
    Err(match closest(name, names.clone()) {
        Some(known) => format!("unknown capability `{name}`; did you mean `{known}`?"),
        None => format!("unknown capability `{name}`; there are {} and pmu:NAME", names.collect::<Vec<_>>().join(", ")),
    })
}

impl Machine {
    /// Whether a case that needs this capability should run.
    pub fn require(&self, capability: &str) -> Result<(), Missing> {
        match self.probe(capability) {
            Err(lack) if lack.state != State::Broken => Err(lack.of(capability)),
            _ => Ok(()),
        }
    }

    pub fn probe(&self, capability: &str) -> Finding {
        if let Some(name) = capability.strip_prefix("pmu:") {
            let why = format!("sysfs lists no PMU `{name}`");
            return State::Absent.unless(self.pmu(name).is_some(), &why, "use a machine and a kernel that have it");
        }
        match ALL.iter().zip(&self.findings).find(|(known, _)| known.name == capability) {
            Some((known, finding)) => finding.get_or_init(|| (known.probe)(self)).clone(),
            None => Err(State::Absent.because("no capability has this name", "see `perfspec probe` for the names")),
        }
    }
}
