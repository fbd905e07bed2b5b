//! What the kernel asks of whoever opens an event.

use super::Capability;
use perf_event_open_sys::bindings::PERF_TYPE_TRACEPOINT;
use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::abi::bits::branch;
use perfspec_records::abi::fields::{Privilege, sampled};

/// Lists them from the one that `perf_event_paranoid` grants first to the one that it grants last.
pub fn privileges(event: &Attr, cpu_wide: bool) -> Vec<Capability> {
    let a_field_takes = |privilege| sampled(event).any(|bit| bit.privilege == privilege);
    let has_kernel_branches = event.get(attr::BRANCH_SAMPLE_TYPE) & (branch::KERNEL | branch::HV) != 0;
    let mut privileges = Vec::new();
    if !event.has(attr::EXCLUDE_KERNEL) || a_field_takes(Privilege::Kernel) || has_kernel_branches {
        privileges.push(Capability::KernelEvents);
    }
    if cpu_wide {
        privileges.push(Capability::CpuWide);
    }
    if event.get(attr::TYPE) == u64::from(PERF_TYPE_TRACEPOINT) && a_field_takes(Privilege::RawTracepoints) {
        privileges.push(Capability::RawTracepoints);
    }
    privileges
}
