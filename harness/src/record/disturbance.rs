//! Evidence from outside perf that the machine did not give a run what its spec asked for.

use super::proc;
use crate::journal::Ledger;
use crate::machine::{Machine, Missing};
use crate::plan::Plan;
use crate::spec::Spec;
use crate::spec::names::Storage;
use perfspec_workloads::script::{Action, Pages};

/// What the machine was like before the run.
pub struct Baseline {
    huge_page_fallbacks: Option<u64>,
}

impl Baseline {
    pub fn take(spec: &Spec) -> Baseline {
        let wants_huge = spec.names.regions.iter().any(|region| region.pages == Pages::Transparent);
        Baseline { huge_page_fallbacks: wants_huge.then(proc::huge_page_fallbacks).flatten() }
    }

    /// To be called while the workload's main task is still there. It never looks at the records.
    pub fn disturbance(
        &self,
        spec: &Spec,
        plan: &Plan,
        machine: &Machine,
        ledger: &Ledger,
        pid: u32,
    ) -> Option<Missing> {
        let busy = |why: String| Missing::new("quiet_machine", why, "run it on a machine with less else to do");
        let [_, major_faults, _, preemptions] = ledger.usage.unwrap_or_default();
        let reads_disk = spec.names.files.iter().any(|file| file.storage == Storage::Disk)
            || spec.script.any(|action| {
                matches!(action, Action::Exec { .. } | Action::Advise { advice: libc::MADV_PAGEOUT, .. })
            });
        if let Some((name, _)) = plan.sysctls.iter().find(|(name, value)| machine.sysctl(name) != Some(*value)) {
            Some(busy(format!("kernel.{name} changed during the run")))
        } else if major_faults > 0 && !reads_disk {
            Some(busy("getrusage shows a major fault that no step asked for".to_owned()))
        } else if preemptions > 0 && spec.unpreempted {
            Some(busy("getrusage shows that the main task was preempted".to_owned()))
        } else {
            self.missing_huge_pages(spec, pid)
                .map(|why| Missing::new("thp", why, "free some memory, or write 1 to /proc/sys/vm/compact_memory"))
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
                _ => (proc::huge_page_fallbacks() > self.huge_page_fallbacks)
                    .then(|| format!("thp_fault_fallback rose, so region \"{name}\" may not have got huge pages")),
            }
        })
    }
}
