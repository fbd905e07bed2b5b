//! Maps each capability to its probe, and defines the results of a probe.
//!
//! A kernel regression must not turn into a skip. So a probe that asks perf also checks evidence from outside perf,
//! such as the CPU's flags. If that evidence shows that the feature exists, the result is [`State::Broken`].

use super::pmu::amd::{self, ibs};
use super::pmu::intel::{pebs, pt};
use super::{Machine, access, breakpoints, clock, foreign_bpf, hardware, ia32, probes, rdpmc};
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
        Capability::Ia32 => ia32::available(machine),
        Capability::TwoCpus => probes::two_cpus(machine),
        Capability::BasePages4k | Capability::BasePages16k | Capability::BasePages64k => {
            probes::base_pages(machine, capability)
        }
        Capability::PointerAuth => probes::pointer_auth(machine),
        Capability::TscClock => clock::tsc_clock(machine),
        Capability::Idt => probes::idt(machine),
        Capability::Thp => probes::thp(machine),
        Capability::Hugetlb => probes::hugetlb(machine),
        Capability::Breakpoints => breakpoints::available(machine),
        Capability::FourWatchpoints => breakpoints::four_watchpoints(machine),
        Capability::BreakpointSignals => breakpoints::signals(machine),
        Capability::DeferredCallchains => probes::deferred_callchains(machine),
        Capability::Uprobes => probes::uprobes(machine),
        Capability::Kprobes => probes::kprobes(machine),
        Capability::Tracefs => probes::tracefs(machine),
        Capability::ClearTracepoints => foreign_bpf::clear_tracepoints(machine),
        Capability::Cgroups => probes::cgroups(machine),
        Capability::Namespaces => probes::namespaces(machine),
        Capability::Seccomp => access::seccomp(machine),
        Capability::GlobalPids => probes::global_pids(machine),
        Capability::Hotplug => probes::hotplug(machine),
        Capability::OwnProc => probes::own_proc(machine),
        Capability::Bpf => probes::bpf(machine),
        Capability::Overlayfs => probes::overlayfs(machine),
        Capability::Perf => probes::perf(machine),
        Capability::Ptrace => probes::ptrace(),
        Capability::Hardware => hardware::hardware(machine),
        Capability::Rdpmc => rdpmc::rdpmc(machine),
        Capability::CpuWideRdpmc => rdpmc::cpu_wide_rdpmc(machine),
        Capability::FreeCycleCounter => hardware::free_cycle_counter(machine),
        Capability::Precise => hardware::precise(machine),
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
        Capability::IntelPt => pt::intel_pt(machine),
        Capability::PebsViaPt => pebs::pebs_via_pt(machine),
        Capability::CounterSnapshots => pebs::counter_snapshots(machine),
        Capability::Zen => amd::zen(machine),
        Capability::Ibs => ibs::ibs(machine),
        Capability::IbsAllModes => ibs::all_modes(machine),
        Capability::IbsModeFilter => ibs::MODE_FILTER.probe(machine),
        Capability::IbsL3Filter => ibs::L3_FILTER.probe(machine),
        Capability::IbsLatencyFilter => ibs::LATENCY_FILTER.probe(machine),
        Capability::Pmu(name) if ibs::PMUS.contains(&name.as_str()) => ibs::listed(machine, name),
        Capability::Pmu(name) => probes::pmu(machine, name),
        Capability::Linux(release) => probes::linux(machine, release),
        // These capabilities have no probe. Only planning or running a case shows that one is missing.
        Capability::NewerKernel
        | Capability::NewerPerf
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

/// The result of a probe: `Ok` if the capability is available.
pub type Probed = Result<(), Obstacle>;

/// Why a capability is missing. An obstacle does not name the capability, so that one probe can return another probe's
/// result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    pub state: State,
    pub why: String,
    pub remedy: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Absent,
    NotPermitted,
    /// The feature is advertised but the kernel refuses it, which can happen on a healthy machine such as a guest.
    Refused,
    /// The feature is refused or missing although every healthy machine of this kind has it. Cases that need it still
    /// run, so that they fail.
    Broken,
}

impl State {
    pub(super) fn because(self, why: impl Into<String>, remedy: impl Into<String>) -> Obstacle {
        Obstacle { state: self, why: why.into(), remedy: remedy.into() }
    }

    /// Returns an obstacle in this state unless `present` is true.
    pub(super) fn unless(self, present: bool, why: &str, remedy: &str) -> Probed {
        if present { Ok(()) } else { Err(self.because(why, remedy)) }
    }
}

impl Obstacle {
    /// Changes the state to [`State::Broken`] if evidence from outside perf shows that this machine has the capability.
    pub(super) fn broken_if(self, is_known_to_be_there: bool) -> Obstacle {
        match is_known_to_be_there {
            true => State::Broken.because(
                self.why,
                "look for a kernel bug, because this machine has the feature; the cases that need it will fail",
            ),
            false => self,
        }
    }

    pub fn of(self, capability: Capability) -> Missing {
        let capability = if let Capability::Linux(_) = capability { Capability::NewerKernel } else { capability };
        Missing::new(capability, self.why, self.remedy)
    }
}

impl Machine {
    /// Returns the reason to skip a case that needs this capability. A broken capability is no reason to skip.
    pub fn require(&self, capability: Capability) -> Result<(), Missing> {
        self.probe_unless_broken(capability.clone()).map_err(|obstacle| obstacle.of(capability))
    }

    /// Probes a capability, but treats a broken one as available.
    pub(super) fn probe_unless_broken(&self, capability: Capability) -> Probed {
        self.probe(capability).or_else(|obstacle| if obstacle.state == State::Broken { Ok(()) } else { Err(obstacle) })
    }

    /// Returns an error if the capability is broken. Call this where a case cannot be planned without the capability,
    /// so that the case does not skip.
    pub fn fail_if_broken(&self, capability: Capability) -> Result<(), NotRun> {
        match self.probe(capability.clone()) {
            Err(obstacle) if obstacle.state == State::Broken => Err(NotRun::Fault(format!(
                "this machine has `{capability}`, but the kernel does not provide it: {}",
                obstacle.why
            ))),
            _ => Ok(()),
        }
    }

    /// Probes a capability. The result is cached for those in [`Capability::PROBED`].
    pub fn probe(&self, capability: Capability) -> Probed {
        match Capability::PROBED.iter().position(|(known, _)| *known == capability) {
            Some(index) => self.probed[index].get_or_init(|| run_probe(&capability, self)).clone(),
            None => run_probe(&capability, self),
        }
    }
}
