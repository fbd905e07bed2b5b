//! Shares out what is scarce among cases that run at once, in this process or another.

use super::access::HOST_CHANGE_REMEDY;
use super::descriptors::{self, Lease};
use super::janitor::{self, Undo};
use super::locks::{Locks, PARTS, Resource, Share};
use super::probes::HUGE_POOL;
use super::{Machine, sysctl_path};
use crate::host::NotRun;
use perfspec_core::needs::{Capability, Missing};
use perfspec_workloads::config::online_file;
use std::io::ErrorKind;
use std::path::PathBuf;

const SAMPLE_RATE: &str = "proc/sys/kernel/perf_event_max_sample_rate";

/// What a case needs to itself while it runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Claims {
    pub pmu: bool,
    /// These take slots from every task's breakpoints, so they imply `alone`.
    pub cpu_wide_breakpoints: bool,
    /// No other case runs meanwhile.
    pub alone: bool,
    /// All rings and AUX areas, with their control pages.
    pub ring_bytes: u64,
    /// The descriptors of its events and scratch files.
    pub descriptors: u64,
    /// The number of 2M pages.
    pub hugetlb_pages: u64,
    /// The CPUs that the workload takes offline. Any implies `alone`.
    pub offline_cpus: Vec<u32>,
    /// The sysctls to set, with their values. Changing one is a host change; any implies `alone`.
    pub sysctls: Vec<(String, u64)>,
}

impl Claims {
    /// Adds what it takes to make good on a capability that the machine said it has.
    pub fn cover(&mut self, capability: &Capability) {
        if *capability == Capability::UnprivilegedEvents {
            self.sysctls.push(("kernel.perf_event_paranoid".to_owned(), 2));
        }
    }
}

/// A claim is the right of one case to run. Dropping it undoes the host changes, and then lets other cases in.
pub struct Claim {
    changes: Vec<janitor::Guard>,
    /// The file of the highest sample rate, and its value before the case used the PMU.
    sample_rate: Option<(PathBuf, u64)>,
    _locks: Locks,
    _descriptors: Lease,
}

impl Claim {
    pub fn changes_host(&self) -> bool {
        !self.changes.is_empty()
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // The kernel lowers the rate for all programs when a case's interrupts take long, and never raises it again.
        if let Some((path, before)) = &self.sample_rate
            && std::fs::read_to_string(path).is_ok_and(|now| now.trim().parse().is_ok_and(|now: u64| now < *before))
        {
            // Only root can put it back.
            _ = janitor::write_setting(path, &before.to_string());
        }
        while self.changes.pop().is_some() {}
    }
}

impl Machine {
    /// Waits until the case may run. Every case makes one claim, and never a second while it holds one.
    pub fn claim(&self, claims: &Claims) -> Result<Claim, NotRun> {
        let lease = descriptors::lease(claims.descriptors)?;
        let locks = lock(claims, self.ring_parts(claims.ring_bytes)?).map_err(|error| {
            let why = format!("cannot lock /dev/zero to keep cases apart: {error}");
            Missing::new(Capability::PerfEvents, why, "mount /dev, on a kernel built with CONFIG_FILE_LOCKING")
        })?;
        let mut claim = Claim { changes: Vec::new(), sample_rate: None, _locks: locks, _descriptors: lease };
        for (name, value) in &claims.sysctls {
            if !self.root.has(&sysctl_path(name)) {
                return Err(self.without_sysctl(name.trim_start_matches("kernel.")));
            }
            self.set_sysctl(&sysctl_path(name), *value, &mut claim)?;
        }
        if claims.pmu {
            claim.sample_rate = self.root.number(SAMPLE_RATE).map(|rate| (self.root.path().join(SAMPLE_RATE), rate));
        }
        for &cpu in &claims.offline_cpus {
            let path = self.root.path().join(online_file(cpu));
            std::fs::File::options().write(true).open(&path).map_err(|error| {
                Missing::new(
                    Capability::Hotplug,
                    format!("cannot open {}: {error}", path.display()),
                    "use `perfspec vm`",
                )
            })?;
            claim.changes.push(janitor::watch(Undo::Restore { path, value: "1".to_owned() }));
        }
        if claims.hugetlb_pages > 0 {
            claim.changes.extend(self.stock_huge_pages(claims.hugetlb_pages)?);
        }
        Ok(claim)
    }

    fn set_sysctl(&self, file: &str, value: u64, claim: &mut Claim) -> Result<(), NotRun> {
        const USUAL_PERCENT: u64 = 25;
        // The kernel takes a new sample rate only while it watches the time that samples cost, which 0 and 100 turn off.
        let percent = sysctl_path("kernel.perf_cpu_time_max_percent");
        let may_change = self.require(Capability::HostChanges).is_ok();
        let is_new_rate = file == SAMPLE_RATE && (may_change || self.root.number(file) != Some(value));
        let steps = match self.root.number(&percent) {
            Some(off @ (0 | 100)) if is_new_rate => vec![(&*percent, USUAL_PERCENT), (file, value), (&percent, off)],
            _ => vec![(file, value)],
        };
        for (file, value) in steps {
            // A step of the case may write it, even if it needs no change now.
            if may_change && self.root.number(file) == Some(value) {
                let path = self.root.path().join(file);
                claim.changes.push(janitor::watch(Undo::Restore { path, value: value.to_string() }));
            }
            claim.changes.extend(self.change(file, value)?);
        }
        Ok(())
    }

    fn ring_parts(&self, bytes: u64) -> Result<u64, Missing> {
        match (bytes > 0).then(|| self.ring_allowance()).flatten() {
            None => Ok(0),
            Some(allowance) if bytes <= allowance => {
                Ok(bytes.saturating_mul(PARTS).div_ceil(allowance).clamp(1, PARTS))
            }
            Some(allowance) => Err(Missing::new(
                Capability::LockedMemory,
                format!("the rings take {}K, and this user may lock {}K", bytes / 1024, allowance / 1024),
                "raise `ulimit -l` or kernel.perf_event_mlock_kb, or run as root",
            )),
        }
    }

    fn stock_huge_pages(&self, wanted: u64) -> Result<Option<janitor::Guard>, NotRun> {
        self.require(Capability::Hugetlb)?;
        let pool = self.root.join(HUGE_POOL);
        let count = |name| pool.number(name).unwrap_or(0);
        let lacking = || wanted.saturating_sub(count("free_hugepages").saturating_sub(count("resv_hugepages")));
        let total = count("nr_hugepages").saturating_add(lacking());
        let (change, remedy) = match self.require(Capability::HostChanges) {
            Ok(()) => (self.change(&format!("{HUGE_POOL}/nr_hugepages"), total)?, "free some memory".to_owned()),
            Err(_) => (None, format!("`sudo sysctl vm.nr_hugepages={total}`, or {HOST_CHANGE_REMEDY}")),
        };
        match lacking() {
            0 => Ok(change),
            short => {
                Err(Missing::new(Capability::Hugetlb, format!("the pool lacks {short} of {wanted} 2M pages"), remedy)
                    .into())
            }
        }
    }

    /// Writes a kernel setting, unless it has that value already.
    fn change(&self, file: &str, value: u64) -> Result<Option<janitor::Guard>, NotRun> {
        let path = self.root.path().join(file);
        let cannot =
            |why: String, remedy| NotRun::Skip(Missing::new(Capability::HostChanges, format!("/{file} {why}"), remedy));
        let old = self.root.read(file).ok_or_else(|| cannot("cannot be read".into(), "use a kernel that has it"))?;
        if old == value.to_string() {
            return Ok(None);
        }
        self.require(Capability::HostChanges)
            .map_err(|_| cannot(format!("is {old}, not {value}"), HOST_CHANGE_REMEDY))?;
        let guard = janitor::watch_setting(path.clone(), old, &value.to_string());
        janitor::write_setting(&path, &value.to_string()).map_err(|error| match error.kind() {
            ErrorKind::ResourceBusy => cannot(
                "cannot change while any event on the machine samples callchains".into(),
                "stop the profiler that has one open, or use `perfspec vm`",
            ),
            ErrorKind::InvalidInput => NotRun::Fault(format!("the kernel refuses the value {value} for /{file}")),
            _ => cannot(format!("cannot be set to {value}: {error}"), "use `perfspec vm`"),
        })?;
        Ok(Some(guard))
    }
}

/// Looks at the CPUs while no case, in any run, has one offline.
pub(super) fn with_all_cpus<T>(look: impl FnOnce() -> T) -> T {
    sharing(Resource::Cpus, look)
}

/// Looks at the machine while no case, in any run, has it to itself.
pub(super) fn beside_no_lone_case<T>(look: impl FnOnce() -> T) -> T {
    sharing(Resource::Machine, look)
}

fn sharing<T>(resource: Resource, look: impl FnOnce() -> T) -> T {
    // Where locks do not work, no case can run either.
    let _locks = Locks::new().and_then(|locks| locks.take(resource, Share::Common).map(|()| locks));
    look()
}

pub(super) fn lock_pmu() -> std::io::Result<Locks> {
    let locks = Locks::new()?;
    locks.take(Resource::Pmu, Share::Parts(PARTS))?;
    Ok(locks)
}

fn lock(claims: &Claims, ring_parts: u64) -> std::io::Result<Locks> {
    let locks = Locks::new()?;
    let whole = |wanted: bool| if wanted { PARTS } else { 0 };
    let scarce = [
        (Resource::Pmu, whole(claims.pmu)),
        (Resource::HugePages, whole(claims.hugetlb_pages > 0)),
        (Resource::RingMemory, ring_parts),
    ];
    for (resource, parts) in scarce.into_iter().filter(|&(_, parts)| parts > 0) {
        locks.take(resource, Share::Parts(parts))?;
    }
    let unplugs = !claims.offline_cpus.is_empty();
    let alone = claims.alone || unplugs || claims.cpu_wide_breakpoints || !claims.sysctls.is_empty();
    locks.take(Resource::Machine, if alone { Share::Parts(PARTS) } else { Share::Common })?;
    if unplugs {
        locks.take(Resource::Cpus, Share::Parts(PARTS))?;
    }
    Ok(locks)
}
