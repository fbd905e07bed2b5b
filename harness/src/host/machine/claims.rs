//! Shares scarce resources among the cases that run at the same time, in this process or in others.

use super::access::HOST_CHANGE_REMEDY;
use super::descriptors::{self, Lease};
use super::janitor::{self, Undo};
use super::locks::{Locks, PARTS, Resource, Share};
use super::probes::huge_pool;
use super::{Machine, sysctl_path};
use crate::host::NotRun;
use perfspec_core::needs::{Capability, Missing};
use perfspec_core::number::size;
use perfspec_workloads::config::online_file;
use serde::{Deserialize, Serialize};
use std::io::ErrorKind;
use std::path::PathBuf;

const SAMPLE_RATE: &str = "proc/sys/kernel/perf_event_max_sample_rate";

/// The resources and host settings that a case needs while it runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claims {
    pub pmu: bool,
    /// CPU-wide breakpoints use debug registers that every task's breakpoints need, so they imply `alone`.
    pub cpu_wide_breakpoints: bool,
    /// No other case may run at the same time.
    pub alone: bool,
    /// The total size of the ring buffers and AUX areas, including their control pages.
    pub ring_bytes: u64,
    /// The number of file descriptors for the case's events and scratch files.
    pub descriptors: u64,
    /// The size of each kind of page that the case takes from a hugetlb pool, and how many it takes.
    pub hugetlb_pages: Vec<(u64, u64)>,
    /// The CPUs that the workload takes offline. A non-empty list implies `alone`.
    pub offline_cpus: Vec<u32>,
    /// The sysctls to set, with their values. A non-empty list implies `alone`. Changing a value counts as a host
    /// change.
    pub sysctls: Vec<(String, u64)>,
}

impl Claims {
    /// Adds the host settings that a capability depends on.
    pub fn cover(&mut self, capability: &Capability) {
        if *capability == Capability::UnprivilegedEvents {
            self.sysctls.push(("kernel.perf_event_paranoid".to_owned(), 2));
        }
    }
}

/// The resources held for one running case. Dropping the claim undoes its host changes and then releases its locks.
pub struct Claim {
    changes: Vec<janitor::Guard>,
    /// The path of `perf_event_max_sample_rate`, and its value before the case used the PMU.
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
            // The write fails unless this process is root.
            _ = janitor::write_setting(path, &before.to_string());
        }
        while self.changes.pop().is_some() {}
    }
}

impl Machine {
    /// Waits until the case may run. A case must not make a second claim while it holds one, or it could deadlock.
    pub fn claim(&self, claims: &Claims) -> Result<Claim, NotRun> {
        let lease = descriptors::lease(claims.descriptors)?;
        let locks = lock(claims, self.ring_parts(claims.ring_bytes)?).map_err(|error| {
            let why = format!("cannot lock /dev/zero, which perfspec uses to coordinate concurrent cases: {error}");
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
        for &(page, count) in &claims.hugetlb_pages {
            claim.changes.extend(self.grow_huge_page_pool(page, count)?);
        }
        Ok(claim)
    }

    fn set_sysctl(&self, file: &str, value: u64, claim: &mut Claim) -> Result<(), NotRun> {
        const USUAL_PERCENT: u64 = 25;
        // The kernel accepts a new sample rate only while it limits the CPU time spent on sampling. Setting
        // `perf_cpu_time_max_percent` to 0 or 100 turns that limit off.
        let percent = sysctl_path("kernel.perf_cpu_time_max_percent");
        let may_change = self.require(Capability::HostChanges).is_ok();
        let is_new_rate = file == SAMPLE_RATE && (may_change || self.root.number(file) != Some(value));
        let steps = match self.root.number(&percent) {
            Some(off @ (0 | 100)) if is_new_rate => vec![(&*percent, USUAL_PERCENT), (file, value), (&percent, off)],
            _ => vec![(file, value)],
        };
        for (file, value) in steps {
            // A step may write the sysctl, so it is restored afterwards even if it already has the right value.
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
                format!(
                    "the ring buffers need {}K of locked memory, but this user may lock only {}K",
                    bytes / 1024,
                    allowance / 1024
                ),
                "raise `ulimit -l` or kernel.perf_event_mlock_kb, or run as root",
            )),
        }
    }

    fn grow_huge_page_pool(&self, page: u64, needed: u64) -> Result<Option<janitor::Guard>, NotRun> {
        self.require(Capability::Hugetlb)?;
        let (folder, page) = (huge_pool(page), size(page.into()));
        let pool = self.root.join(&folder);
        if !pool.has("") {
            let why = format!("this kernel has no pool of {page} pages");
            return Err(
                Missing::new(Capability::Hugetlb, why, "choose a size that /sys/kernel/mm/hugepages lists").into()
            );
        }
        let count = |name| pool.number(name).unwrap_or(0);
        let shortfall = || needed.saturating_sub(count("free_hugepages").saturating_sub(count("resv_hugepages")));
        let total = count("nr_hugepages").saturating_add(shortfall());
        let (change, remedy) = match self.require(Capability::HostChanges) {
            Ok(()) => (self.change(&format!("{folder}/nr_hugepages"), total)?, "free some memory".to_owned()),
            Err(_) => (None, format!("`echo {total} | sudo tee /{folder}/nr_hugepages`, or {HOST_CHANGE_REMEDY}")),
        };
        match shortfall() {
            0 => Ok(change),
            short => Err(Missing::new(
                Capability::Hugetlb,
                format!("the case needs {needed} free {page} pages, and the pool is {short} short"),
                remedy,
            )
            .into()),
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
                "stop the profiler that has such an event open, or use `perfspec vm`",
            ),
            ErrorKind::InvalidInput => NotRun::Fault(format!("the kernel refuses the value {value} for /{file}")),
            _ => cannot(format!("cannot be set to {value}: {error}"), "use `perfspec vm`"),
        })?;
        Ok(Some(guard))
    }
}

/// Calls `read` while no case, in any run, has a CPU offline.
pub(super) fn with_all_cpus<T>(read: impl FnOnce() -> T) -> T {
    sharing(Resource::Cpus, read)
}

/// Calls `read` while no case, in any run, holds the machine exclusively.
pub(super) fn between_exclusive_cases<T>(read: impl FnOnce() -> T) -> T {
    sharing(Resource::Machine, read)
}

fn sharing<T>(resource: Resource, read: impl FnOnce() -> T) -> T {
    // A locking error can be ignored, because no case can run without locks either.
    let _locks = Locks::new().and_then(|locks| locks.take(resource, Share::Common).map(|()| locks));
    read()
}

pub(super) fn lock_pmu() -> std::io::Result<Locks> {
    let locks = Locks::new()?;
    locks.take(Resource::Pmu, Share::Parts(PARTS))?;
    Ok(locks)
}

fn lock(claims: &Claims, ring_parts: u64) -> std::io::Result<Locks> {
    let locks = Locks::new()?;
    let whole = |is_needed: bool| if is_needed { PARTS } else { 0 };
    let scarce = [
        (Resource::Pmu, whole(claims.pmu)),
        (Resource::HugePages, whole(!claims.hugetlb_pages.is_empty())),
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
