//! The probe for each capability, and what a probe can find.

use super::{Machine, access, hardware, pebs, probes};
use perfspec_core::needs::{Capability, Missing};

fn probe_of(capability: Capability) -> fn(&Machine) -> Finding {
    match capability {
        Capability::PerfEvents => access::perf_events,
        Capability::KernelEvents => access::kernel_events,
        Capability::CpuWide => access::cpu_wide,
        Capability::RawTracepoints => access::raw_tracepoints,
        Capability::SysAdmin => access::sys_admin,
        Capability::Root => access::root,
        Capability::UnprivilegedEvents => access::unprivileged_events,
        Capability::HostChanges => access::host_changes,
        Capability::X86_64 => probes::x86_64,
        Capability::TwoCpus => probes::two_cpus,
        Capability::BasePages4k => probes::base_pages_4k,
        Capability::TscClock => probes::tsc_clock,
        Capability::Thp => probes::thp,
        Capability::Hugetlb => probes::hugetlb,
        Capability::Breakpoints => probes::breakpoints,
        Capability::Uprobes => probes::uprobes,
        Capability::Kprobes => probes::kprobes,
        Capability::Tracefs => probes::tracefs,
        Capability::Cgroups => probes::cgroups,
        Capability::Namespaces => probes::namespaces,
        Capability::GlobalPids => probes::global_pids,
        Capability::Bpf => probes::bpf,
        Capability::Overlayfs => probes::overlayfs,
        Capability::Hardware => hardware::hardware,
        Capability::Precise => pebs::precise,
        Capability::Pebs => pebs::pebs,
        Capability::PebsCollisions => pebs::pebs_collisions,
        Capability::PebsTime => pebs::pebs_time,
        Capability::FixedPebs => pebs::fixed_pebs,
        Capability::AdaptivePebs => pebs::adaptive_pebs,
        Capability::PebsLatencies => pebs::pebs_latencies,
        Capability::RetireLatency => pebs::retire_latency,
        Capability::MemLoads => pebs::mem_loads,
        Capability::MemStores => pebs::mem_stores,
        Capability::BranchStack => hardware::branch_stack,
        Capability::LbrCallStack => hardware::lbr_call_stack,
        Capability::IntelPt => hardware::intel_pt,
        Capability::PebsViaPt => pebs::pebs_via_pt,
    }
}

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
        match Capability::ALL.iter().zip(&self.findings).find(|(known, _)| known.name() == capability) {
            Some((known, finding)) => finding.get_or_init(|| probe_of(*known)(self)).clone(),
            None => Err(State::Absent.because("no capability has this name", "see `perfspec probe` for the names")),
        }
    }
}
