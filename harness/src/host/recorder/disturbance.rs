//! Evidence from outside perf that the machine did not give a run what its spec asked for.

use super::{proc, scheduling};
use crate::host::machine::Machine;
use crate::host::plan::Plan;
use perfspec_core::journal::Ledger;
use perfspec_core::needs::{Capability, Missing};
use perfspec_core::spec::Spec;
use perfspec_core::spec::names::Storage;
use perfspec_records::capture::Mapping;
use perfspec_workloads::script::{ARENA, Pages};

const FALLBACKS: &[&str] = &["thp_fault_fallback"];
const READS_AT_FAULTS: &[&str] = &["pgmajfault"];
/// A page is counted as isolated before it moves, and as migrated afterwards.
const MIGRATIONS: &[&str] = &["compact_isolated", "pgmigrate_success", "pgmigrate_fail"];

/// Counts the migrations that may have hit the workload. NUMA balancing adds to the last two counters all the time, and
/// leaves the workload alone because it has a memory policy.
fn migrations() -> Option<u64> {
    proc::memory_events(if proc::balances_numa() { &MIGRATIONS[..1] } else { MIGRATIONS })
}

/// What the machine was like before the run.
pub struct Baseline {
    /// The count of page migrations. It is present if a stray fault would show, and the kernel can move pages.
    migrations: Option<u64>,
    /// The interpreter's own files, and their frames when the measured steps began.
    own_pages: (Vec<Mapping>, Option<Vec<u64>>),
    huge_page_fallbacks: Option<u64>,
    /// The machine's count of faults that had to read a page. It is present if the steps dirty shared pages: from Linux
    /// 5.5 to 5.19 the kernel retries such a fault, and `getrusage` calls every retried fault major.
    reads_at_faults: Option<u64>,
}

impl Baseline {
    pub fn take(spec: &Spec) -> Baseline {
        let wants_huge = spec.names.regions.iter().any(|region| region.pages == Pages::Transparent);
        let dirties = spec.script.effects().dirties_shared_pages;
        Baseline {
            reads_at_faults: dirties.then(|| proc::memory_events(READS_AT_FAULTS)).flatten(),
            migrations: counts_faults_exactly(spec).then(migrations).flatten(),
            own_pages: Default::default(),
            huge_page_fallbacks: wants_huge.then(|| proc::memory_events(FALLBACKS)).flatten(),
        }
    }

    /// Notes where the workload's own pages are. Call it just before the measured steps.
    pub fn note_own_pages(&mut self, mappings: &[Mapping], pid: u32) {
        let is_own = |mapping: &&Mapping| {
            mapping.pid == pid
                && mapping.inode != 0
                && !(ARENA..2 * ARENA).contains(&mapping.start)
                && self.migrations.is_some()
        };
        let own: Vec<Mapping> = mappings.iter().filter(is_own).cloned().collect();
        let frames = proc::frames(&own);
        self.own_pages = (own, frames);
    }

    /// Looks for evidence that the workload's pages moved. Compaction moves even locked pages, and a task that uses one
    /// meanwhile takes a fault.
    fn moved_pages(&self) -> Option<&'static str> {
        let (own, before) = &self.own_pages;
        if let Some(before) = before
            && let Some(now) = proc::frames(own)
        {
            let moved = now.iter().zip(before).any(|(now, before)| *before != 0 && now != before);
            return moved.then_some("pagemap shows that the kernel moved some of the workload's own pages");
        }
        (self.migrations.is_some() && migrations() != self.migrations)
            .then_some("/proc/vmstat shows that the kernel was moving pages")
    }

    /// Looks for a disturbance. Call it while the workload's main task is still there. It never looks at the records.
    pub fn disturbance(
        &self,
        spec: &Spec,
        plan: &Plan,
        machine: &Machine,
        ledger: &Ledger,
        pid: u32,
    ) -> Option<Missing> {
        let busy =
            |why: String| Missing::new(Capability::QuietMachine, why, "run it on a machine with less else to do");
        let [_, major_faults, _, preemptions] = ledger.usage.unwrap_or_default();
        let reads_disk =
            spec.names.files.iter().any(|file| file.storage == Storage::Disk) || spec.script.effects().reads_disk;
        let were_retries =
            || self.reads_at_faults.is_some() && proc::memory_events(READS_AT_FAULTS) == self.reads_at_faults;
        if let Some((name, _)) = plan.sysctls.iter().find(|(name, value)| machine.sysctl(name) != Some(*value)) {
            Some(busy(format!("kernel.{name} changed during the run")))
        } else if major_faults > 0 && !reads_disk && !were_retries() {
            Some(busy("getrusage shows a major fault that no step asked for".to_owned()))
        } else if let Some(why) = self.moved_pages() {
            Some(busy(why.to_owned()))
        } else if preemptions > 0 && spec.unpreempted && scheduling::signals_preempt(spec) {
            let why = "the main task was preempted, as it is on PREEMPT_RT by the thread that sends an event's signals";
            Some(Missing::new(Capability::QuietMachine, why, "take `signal` or `unpreempted` out of the spec"))
        } else if preemptions > 0 && spec.unpreempted {
            Some(busy("getrusage shows that the main task was preempted".to_owned()))
        } else {
            self.missing_huge_pages(spec, pid).map(|why| {
                Missing::new(Capability::Thp, why, "free some memory, or write 1 to /proc/sys/vm/compact_memory")
            })
        }
    }

    fn missing_huge_pages(&self, spec: &Spec, pid: u32) -> Option<String> {
        let wanted: Vec<_> = spec.names.regions.iter().filter(|region| region.pages == Pages::Transparent).collect();
        let resident = if wanted.is_empty() { Vec::new() } else { proc::huge_page_use(pid) };
        wanted.into_iter().find_map(|region| {
            let name = &region.name;
            match resident.iter().find(|&&(start, all, _)| start == region.span.start && all > 0) {
                Some((_, all, huge)) if all == huge && !region.reshaped => None,
                Some((_, all, huge)) if !region.reshaped => {
                    Some(format!("smaps shows {huge}K of the {all}K in region \"{name}\" in huge pages"))
                }
                // The steps have split or removed its pages, which leaves only the machine's own count.
                _ => (proc::memory_events(FALLBACKS) > self.huge_page_fallbacks)
                    .then(|| format!("thp_fault_fallback rose, so region \"{name}\" may not have got huge pages")),
            }
        })
    }
}

/// Whether one stray fault would change a result. An exec faults in a new image, and a uprobe replaces a page of the
/// old one, so neither is exact to begin with.
fn counts_faults_exactly(spec: &Spec) -> bool {
    let attrs = || spec.events.iter().map(|event| &event.attr);
    attrs().any(|wanted| wanted.counts_faults()) && !spec.has_uprobe() && !spec.script.effects().runs_other_code
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::hint::black_box;

    fn baseline(migrations: Option<u64>) -> Baseline {
        Baseline { migrations, own_pages: Default::default(), huge_page_fallbacks: None, reads_at_faults: None }
    }

    /// A first store moves an anonymous page off the zero page, which to `pagemap` is like a migration.
    #[test]
    fn a_moved_page_shows_in_pagemap_or_else_in_vmstat() {
        let mut memory = memmap2::MmapMut::map_anon(1).unwrap();
        black_box(*black_box(&memory[0]));
        let pid = std::process::id();
        let own = Mapping { pid, start: memory.as_ptr() as u64, len: 4096, inode: 1, ..Mapping::default() };
        // No machine has had this many migrations.
        let mut watched = baseline(Some(u64::MAX));
        watched.note_own_pages(&[own], pid);
        if watched.own_pages.1.is_none() {
            assert!(watched.moved_pages().unwrap().contains("vmstat"), "frames are hidden from this user");
            return;
        }
        assert_eq!(watched.moved_pages(), None);
        *black_box(&mut memory[0]) = 1;
        assert!(watched.moved_pages().unwrap().contains("pagemap"));
    }

    #[test]
    fn the_pages_of_a_task_that_has_ended_did_not_move() {
        use nix::sys::wait::{Id, WaitPidFlag, waitid};
        let mut child = std::process::Command::new("true").spawn().unwrap();
        let pid = nix::unistd::Pid::from_raw(child.id().cast_signed());
        waitid(Id::Pid(pid), WaitPidFlag::WEXITED | WaitPidFlag::WNOWAIT).unwrap();
        let own = Mapping { pid: child.id(), start: 4096, len: 4096, ..Mapping::default() };
        assert_eq!(Baseline { own_pages: (vec![own], Some(vec![7])), ..baseline(None) }.moved_pages(), None);
        child.wait().unwrap();
    }

    #[test]
    fn migrations_do_not_disturb_a_spec_that_counts_no_faults() {
        assert_eq!(baseline(None).moved_pages(), None);
    }
}
