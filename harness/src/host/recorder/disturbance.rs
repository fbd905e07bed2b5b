//! Looks for evidence, from outside perf, that the machine disturbed a run or denied it something that the spec asked for.

use super::migration::MigrationWatch;
use super::scheduling;
use crate::host::machine::Machine;
use crate::host::plan::Plan;
use crate::host::proc;
use perfspec_core::journal::Ledger;
use perfspec_core::needs::{Capability, Missing};
use perfspec_core::spec::Spec;
use perfspec_core::spec::names::Storage;
use perfspec_records::capture::Mapping;
use perfspec_workloads::script::Pages;

const FALLBACKS: &[&str] = &["thp_fault_fallback"];
const READS_AT_FAULTS: &[&str] = &["pgmajfault"];
/// What the machine was like before the run.
pub struct Baseline {
    /// Present from the start of the measured steps, if a stray fault would change a result.
    migration: Option<MigrationWatch>,
    huge_page_fallbacks: Option<u64>,
    /// The machine's count of faults that had to read a page. It is taken if the steps dirty shared pages, because
    /// Linux 5.5 to 5.19 retries such a fault, and `getrusage` calls every retried fault major.
    reads_at_faults: Option<u64>,
}

impl Baseline {
    pub fn take(spec: &Spec) -> Baseline {
        let wants_huge = spec.names.regions.iter().any(|region| region.pages == Pages::Transparent);
        let dirties = spec.script.effects().dirties_shared_pages;
        Baseline {
            reads_at_faults: dirties.then(|| proc::memory_events(READS_AT_FAULTS)).flatten(),
            migration: None,
            huge_page_fallbacks: wants_huge.then(|| proc::memory_events(FALLBACKS)).flatten(),
        }
    }

    /// Notes where the workload's own pages are. Call it just before the measured steps.
    pub fn note_own_pages(&mut self, spec: &Spec, mappings: &[Mapping], pid: u32) {
        let is_own = |mapping: &&Mapping| {
            mapping.pid == pid && mapping.inode != 0 && !spec.target.facts().arena.contains(&mapping.start)
        };
        let watch = || MigrationWatch::start(pid, mappings.iter().filter(is_own), spec.script.ends.is_some());
        self.migration = counts_faults_exactly(spec).then(watch);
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
        } else if let Some(why) = self.migration.as_ref().and_then(MigrationWatch::evidence) {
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
                // The steps have split or removed the region's pages, so only the machine's count of fallbacks can tell.
                _ => (proc::memory_events(FALLBACKS) > self.huge_page_fallbacks)
                    .then(|| format!("thp_fault_fallback rose, so region \"{name}\" may not have got huge pages")),
            }
        })
    }
}

/// Whether one stray fault would change a result. An exec faults in a new image, and a uprobe replaces a page of the
/// old one, so with either the count is not exact anyway.
fn counts_faults_exactly(spec: &Spec) -> bool {
    let attrs = || spec.events.iter().map(|event| &event.attr);
    attrs().any(|wanted| wanted.counts_faults()) && !spec.has_uprobe() && !spec.script.effects().runs_other_code
}
