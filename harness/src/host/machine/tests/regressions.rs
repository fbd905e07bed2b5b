//! A kernel that loses a feature must not look like a machine that never had it.

use crate::host::NotRun;
use crate::host::lookup::look_up;
use crate::host::machine::capability::State;
use crate::host::machine::models::{Model, SKYLAKE};
use nix::errno::Errno;
use perfspec_core::needs::Capability;
use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::abi::bits::branch;

const DEVICES: &str = "sys/bus/event_source/devices";

/// A bare-metal machine with as many capabilities as one machine can have.
const ALDER_LAKE_N: &str = "proc/cpuinfo = vendor_id: GenuineIntel\\nflags: arch_perfmon pebs intel_pt
[sys]
bus/event_source/devices/cpu/caps/pmu_name = gracemont
bus/event_source/devices/cpu/rdpmc = 1
devices/system/clocksource/clocksource0/current_clocksource = tsc
devices/system/clocksource/clocksource0/available_clocksource = tsc hpet
kernel/tracing/events/header_page = field
kernel/tracing/kprobe_events = p
kernel/tracing/uprobe_events = p";

fn healthy() -> Model {
    Model::of(&[SKYLAKE, ALDER_LAKE_N])
}

/// Returns the healthy machine with one file or folder removed from the PMUs in sysfs.
fn without(path: &str) -> Model {
    let model = healthy();
    let path = model.root.path().join(DEVICES).join(path);
    std::fs::remove_file(&path).or_else(|_| std::fs::remove_dir_all(&path)).unwrap();
    model
}

#[track_caller]
fn assert_no_new_skip(model: &Model, fault: &str) {
    let before = healthy();
    for (capability, _) in Capability::PROBED.iter().filter(|(known, _)| before.require(known.clone()).is_ok()) {
        assert_eq!(model.require(capability.clone()), Ok(()), "{fault}");
    }
}

#[test]
fn no_capability_goes_when_opens_are_refused() {
    for name in ["rdpmc", "mem_loads", "mem_stores", "lbr_call_stack", "pebs_via_pt", "uprobes", "kprobes"] {
        assert_eq!(healthy().probe(name.parse().unwrap()), Ok(()), "{name}");
    }
    for errno in [Errno::EINVAL, Errno::EOPNOTSUPP, Errno::ENOENT, Errno::ENODEV] {
        assert_no_new_skip(&healthy().refusing(move |_, _| Some(errno)), errno.desc());
        let is_fancy = |event: &Attr| {
            let asks_for_calls = event.get(attr::BRANCH_SAMPLE_TYPE) & branch::CALL_STACK;
            event.has(attr::AUX_OUTPUT) || asks_for_calls != 0
        };
        assert_no_new_skip(&healthy().refusing(move |event, _| is_fancy(event).then_some(errno)), errno.desc());
    }
}

#[test]
fn no_capability_goes_when_the_control_page_offers_nothing() {
    let mut model = healthy();
    model.page_reader = |_| Some(0);
    assert_no_new_skip(&model, "an empty control page");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_hypervisors_clock_or_an_unstable_tsc_accounts_for_an_empty_control_page() {
    for sign in ["available_clocksource = tsc kvm-clock", "current_clocksource = hpet"] {
        let mut model =
            Model::of(&[SKYLAKE, ALDER_LAKE_N, &format!("sys/devices/system/clocksource/clocksource0/{sign}")]);
        model.page_reader = |_| Some(0);
        assert_eq!(model.probe(Capability::TscClock).unwrap_err().state, State::Absent);
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn what_sysfs_no_longer_lists_is_an_error_and_no_skip() {
    let losses = [
        ("cpu", "cycles"),
        ("cpu/events/mem-loads", "cpu/mem-loads/upp"),
        ("cpu/events/mem-stores", "mem-stores:p"),
        ("intel_pt", "intel_pt//u"),
        ("breakpoint", "mem:0x1000:w"),
        ("uprobe", "uprobe:alpha"),
        ("kprobe", "kprobe:vfs_read"),
    ];
    let assert_is_error = |model: &Model, event: &str| {
        assert_no_new_skip(model, event);
        let found =
            look_up(&perfspec_core::event::parse(event, perfspec_arch::Target::default()).unwrap(), model, None);
        assert!(matches!(&found, Err(NotRun::Fault(why)) if why.contains("does not provide")), "{event}: {found:?}");
    };
    for (path, event) in losses {
        assert_is_error(&without(path), event);
    }
    for level in [0, 2] {
        let lowered = format!("{DEVICES}/cpu/caps/max_precise = {level}");
        assert_is_error(&Model::of(&[SKYLAKE, ALDER_LAKE_N, &lowered]), "cycles:ppp");
    }
    assert_no_new_skip(&without("cpu/caps/branches"), "no branches");
}

#[test]
fn only_a_sysctl_that_linux_never_had_is_a_skip() {
    assert!(matches!(healthy().without_sysctl("perf_event_max_stack"), NotRun::Fault(_)));
    assert!(matches!(healthy().without_sysctl("perf_cpu_time_max_percent"), NotRun::Fault(_)));
    assert!(matches!(healthy().without_sysctl("perf_user_access"), NotRun::Skip(_)));
}
