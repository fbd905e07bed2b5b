//! The privileges that the kernel requires for opening an event.

use super::Capability;
use perf_event_open_sys::bindings::PERF_TYPE_TRACEPOINT;
use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::abi::bits::branch;
use perfspec_records::abi::fields::{Privilege, sampled};

/// Lists the privileges that `event` needs, in the order in which lowering `perf_event_paranoid` grants them.
pub fn privileges(event: &Attr, cpu_wide: bool) -> Vec<Capability> {
    let some_field_needs = |privilege| sampled(event).any(|bit| bit.privilege == privilege);
    let has_kernel_branches = event.get(attr::BRANCH_SAMPLE_TYPE) & (branch::KERNEL | branch::HV) != 0;
    let mut privileges = Vec::new();
    if !event.has(attr::EXCLUDE_KERNEL) || some_field_needs(Privilege::Kernel) || has_kernel_branches {
        privileges.push(Capability::KernelEvents);
    }
    if cpu_wide {
        privileges.push(Capability::CpuWide);
    }
    if event.get(attr::TYPE) == u64::from(PERF_TYPE_TRACEPOINT) && some_field_needs(Privilege::RawTracepoints) {
        privileges.push(Capability::RawTracepoints);
    }
    privileges
}
