//! Which values a transcript hides, each for a reason that it would differ between healthy runs.

use crate::judge::evidence::{Evidence, Row};
use crate::spec::Spec;
use crate::spec::events::Cpus;
use perf_event_open_sys::bindings as perf;
use perfspec_records::abi::{attr, record_type};
use perfspec_workloads::script::Action;

pub struct Masks {
    /// For each event, whether the steps decide its count.
    exact: Vec<bool>,
    /// For each event, whether the spec decides the CPU that it fires on.
    placed: Vec<bool>,
    by_spec: Vec<String>,
}

impl Masks {
    pub fn new(spec: &Spec, evidence: &Evidence) -> Masks {
        let is_migrate = |step: &perfspec_workloads::script::Step| matches!(step.action, Action::Migrate { .. });
        let pinned = spec.script.setup.iter().chain(spec.script.workload.first()).any(is_migrate);
        let runs_other_code = spec.script.runs_other_code();
        let exact = spec.events.iter().zip(&evidence.events).map(|(wanted, event)| {
            let is_software = event.attr.get(attr::TYPE) == u64::from(perf::PERF_TYPE_SOFTWARE);
            let by_scheduler = [
                perf::PERF_COUNT_SW_CONTEXT_SWITCHES,
                perf::PERF_COUNT_SW_CPU_MIGRATIONS,
                perf::PERF_COUNT_SW_CGROUP_SWITCHES,
            ];
            let varies = match &event.tracepoint {
                Some(tracepoint) => tracepoint.system != "syscalls" || runs_other_code,
                None if is_software && event.attr.get(attr::CONFIG) == u64::from(perf::PERF_COUNT_SW_DUMMY) => {
                    return true;
                }
                None => {
                    is_software
                        && (runs_other_code || by_scheduler.map(u64::from).contains(&event.attr.get(attr::CONFIG)))
                }
            };
            !(varies
                || wanted.attr.is_statistical()
                || wanted.subject == perfspec_workloads::setting::Followed::Pid(-1))
        });
        let placed =
            spec.events.iter().map(|event| pinned || matches!(&event.cpus, Cpus::These(cpus) if cpus.len() == 1));
        Masks {
            exact: exact.collect(),
            placed: placed.collect(),
            by_spec: spec.snapshot.mask.iter().map(|path| path.declared()).collect(),
        }
    }

    /// `counted` is the event that a `value` under this path belongs to.
    pub fn hides(&self, path: &str, row: &Row, counted: Option<usize>) -> bool {
        let of = |flags: &[bool], event: Option<usize>| event.is_some_and(|event| flags.get(event) == Some(&true));
        let is_stored = self.exact.is_empty();
        let (parent, name) = path.rsplit_once('.').unwrap_or(("", path));
        let by_rule = match (parent, name) {
            // Nothing varies in a stored capture.
            _ if is_stored => false,
            // The tracepoint's id, and the state of interrupts and preemption, depend on the kernel's build.
            ("trace", "common_type" | "common_flags" | "common_preempt_count") => true,
            ("trace", _) => false,
            // Arithmetic flags are left over from whatever ran before.
            ("regs_user" | "regs_intr", "flags") => true,
            (_, "value") => !of(&self.exact, counted),
            (_, "cpu") => !of(&self.placed, row.event),
            // The kernel hands these out, and the ledger has no name for them.
            (_, "ino_generation" | "namespaces" | "tag" | "cookie" | "result") => true,
            ("", "id") if row.kind == record_type::BPF_EVENT || row.kind == 0 && row.event.is_none() => true,
            // The size of compiled code.
            ("", "len") => row.kind == record_type::KSYMBOL,
            _ => false,
        };
        by_rule || self.by_spec.iter().any(|masked| masked == path || path.strip_prefix("sample_id.") == Some(masked))
    }
}
