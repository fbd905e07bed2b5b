//! The probe for each capability, and what a probe can find.
//!
//! A regression must not turn into a skip. So where a probe asks perf itself, it also looks at evidence that perf has
//! no part in, such as the CPU's flags. If that says that the feature is there, the probe finds it [`State::Broken`].

use super::{Machine, access, clock, foreign_bpf, hardware, pebs, probes, rdpmc};
use crate::host::NotRun;
use perfspec_core::needs::{Capability, Missing};
use perfspec_records::abi::Arch;

fn run_probe(capability: &Capability, machine: &Machine) -> Probed {
    match capability {
        Capability::PerfEvents => access::perf_events(machine),
        Capability::KernelEvents => access::kernel_events(machine),
        Capability::CpuWide => access::cpu_wide(machine),
        Capability::RawTracepoints => access::raw_tracepoints(machine),
        Capability::SysAdmin => access::sys_admin(machine),
        Capability::Root => access::root(machine),
        Capability::UnprivilegedEvents => access::unprivileged_events(machine),
        Capability::HostChanges => access::host_changes(machine),
        Capability::X86_64 => probes::arch(machine, Arch::X86_64),
        Capability::Aarch64 => probes::arch(machine, Arch::Aarch64),
        Capability::TwoCpus => probes::two_cpus(machine),
        Capability::BasePages4k => probes::base_pages_4k(machine),
        Capability::TscClock => clock::tsc_clock(machine),
        Capability::Idt => probes::idt(machine),
        Capability::Thp => probes::thp(machine),
        Capability::Hugetlb => probes::hugetlb(machine),
        Capability::Breakpoints => probes::breakpoints(machine),
        Capability::Uprobes => probes::uprobes(machine),
        Capability::Kprobes => probes::kprobes(machine),
        Capability::Tracefs => probes::tracefs(machine),
        Capability::ClearTracepoints => foreign_bpf::clear_tracepoints(machine),
        Capability::Cgroups => probes::cgroups(machine),
        Capability::Namespaces => probes::namespaces(machine),
        Capability::GlobalPids => probes::global_pids(machine),
        Capability::Hotplug => probes::hotplug(machine),
        Capability::OwnProc => probes::own_proc(machine),
        Capability::Bpf => probes::bpf(machine),
        Capability::Overlayfs => probes::overlayfs(machine),
        Capability::Hardware => hardware::hardware(machine),
        Capability::Rdpmc => rdpmc::rdpmc(machine),
        Capability::CpuWideRdpmc => rdpmc::cpu_wide_rdpmc(machine),
        Capability::FreeCycleCounter => hardware::free_cycle_counter(machine),
        Capability::Precise => pebs::precise(machine),
        Capability::Pebs => pebs::pebs(machine),
        Capability::PebsCollisions => pebs::pebs_collisions(machine),
        Capability::PebsTime => pebs::pebs_time(machine),
        Capability::FixedPebs => pebs::fixed_pebs(machine),
        Capability::AdaptivePebs => pebs::adaptive_pebs(machine),
        Capability::PebsLatencies => pebs::pebs_latencies(machine),
        Capability::RetireLatency => pebs::retire_latency(machine),
        Capability::MemLoads => pebs::mem_loads(machine),
        Capability::MemStores => pebs::mem_stores(machine),
        Capability::BranchStack => hardware::branch_stack(machine),
        Capability::LbrCallStack => hardware::lbr_call_stack(machine),
        Capability::IntelPt => hardware::intel_pt(machine),
        Capability::PebsViaPt => pebs::pebs_via_pt(machine),
        Capability::Pmu(name) => probes::pmu(machine, name),
        Capability::Linux(release) => probes::linux(machine, release),
        // Only running a case shows that one of these is missing.
        Capability::NewerKernel
        | Capability::Hazardous
        | Capability::LockedMemory
        | Capability::Descriptors
        | Capability::Privilege
        | Capability::MoreCpus
        | Capability::Program
        | Capability::ScratchFolder
        | Capability::QuietMachine
        | Capability::Event(_) => Ok(()),
    }
}

/// What a probe found: nothing in the way, or an obstacle.
pub type Probed = Result<(), Lack>;

/// Why a capability is missing. One probe may pass on another's, so it does not name the capability.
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
    /// It is advertised but refused, as happens on healthy machines.
    Refused,
    /// It is refused or missing, as on no healthy machine of this kind. Cases run, so that they fail.
    Broken,
}

impl State {
    pub(super) fn because(self, why: impl Into<String>, remedy: impl Into<String>) -> Lack {
        Lack { state: self, why: why.into(), remedy: remedy.into() }
    }

    /// Passes if `present`.
    pub(super) fn unless(self, present: bool, why: &str, remedy: &str) -> Probed {
        if present { Ok(()) } else { Err(self.because(why, remedy)) }
    }
}

impl Lack {
    /// Blames the kernel, if there is evidence from outside perf that this machine has the capability.
    pub(super) fn broken_if(self, is_known_to_be_there: bool) -> Lack {
        match is_known_to_be_there {
            true => {
                State::Broken.because(self.why, "suspect the kernel, since this machine has it; the cases will fail")
            }
            false => self,
        }
    }

    pub(super) fn of(self, capability: Capability) -> Missing {
        let capability = if let Capability::Linux(_) = capability { Capability::NewerKernel } else { capability };
        Missing::new(capability, self.why, self.remedy)
    }
}

impl Machine {
    /// Whether a case that needs this capability should run.
    pub fn require(&self, capability: Capability) -> Result<(), Missing> {
        self.rests_on(capability.clone()).map_err(|lack| lack.of(capability))
    }

    /// Passes on the lack of a capability that another builds on, unless the kernel broke it.
    pub(super) fn rests_on(&self, capability: Capability) -> Probed {
        self.probe(capability).or_else(|lack| if lack.state == State::Broken { Ok(()) } else { Err(lack) })
    }

    /// Fails if the kernel broke this capability. It is for a case that cannot even be planned without it, and would
    /// otherwise skip.
    pub fn unbroken(&self, capability: Capability) -> Result<(), NotRun> {
        match self.probe(capability.clone()) {
            Err(lack) if lack.state == State::Broken => {
                Err(NotRun::Fault(format!("this machine has `{capability}`, but the kernel has lost it: {}", lack.why)))
            }
            _ => Ok(()),
        }
    }

    /// Probes each capability of the table at most once.
    pub fn probe(&self, capability: Capability) -> Probed {
        match Capability::PROBED.iter().position(|(known, _)| *known == capability) {
            Some(index) => self.findings[index].get_or_init(|| run_probe(&capability, self)).clone(),
            None => run_probe(&capability, self),
        }
    }
}
