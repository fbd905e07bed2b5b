use crate::host::NotRun;
use crate::host::machine::Claims;
use crate::host::machine::models::{Model, ORDINARY_USER};
use perfspec_core::needs::Missing;

#[track_caller]
fn skip<T>(claimed: Result<T, NotRun>) -> Missing {
    match claimed.map(drop) {
        Err(NotRun::Skip(missing)) => missing,
        other => panic!("{other:?}"),
    }
}

fn max_stack(value: u64) -> Claims {
    Claims { sysctls: vec![("kernel.perf_event_max_stack".into(), value)], ..Claims::default() }
}

#[test]
fn a_sysctl_is_set_for_the_claim_and_then_restored() {
    let model = Model::of(&[]).with_host_changes();
    let mut claims = max_stack(5);
    claims.sysctls.extend(max_stack(6).sysctls);
    let claim = model.claim(&claims).unwrap();
    assert_eq!(model.sysctl("perf_event_max_stack"), Some(6));
    drop(claim);
    assert_eq!(model.sysctl("perf_event_max_stack"), Some(127));
}

#[test]
fn without_permission_the_host_is_not_changed() {
    let model = Model::of(&[]);
    assert!(model.claim(&max_stack(127)).is_ok());
    assert!(skip(model.claim(&max_stack(5))).remedy.contains("--allow-host-changes"));
    assert_eq!(model.sysctl("perf_event_max_stack"), Some(127));
}

#[test]
fn reserved_huge_pages_are_not_free() {
    let pool = "[sys/kernel/mm/hugepages/hugepages-2048kB]\nnr_hugepages = 4\nfree_hugepages = 3\nresv_hugepages = 1";
    let model = Model::of(&[pool]);
    let claim = |count| model.claim(&Claims { hugetlb_pages: vec![(2 << 20, count)], ..Claims::default() }).map(drop);
    assert_eq!(claim(2), Ok(()));
    assert!(skip(claim(3)).remedy.contains("echo 5 | sudo tee /sys/kernel/mm/hugepages/hugepages-2048kB/"));
}

#[test]
fn rings_beyond_an_ordinary_users_allowance_are_a_skip() {
    assert_eq!(Model::of(&[]).ring_allowance(), None);
    let model = Model::of(&[ORDINARY_USER]);
    let claim = |ring_bytes| model.claim(&Claims { ring_bytes, ..Claims::default() }).map(drop);
    // The allowance includes this process's real `ulimit -l`, which may be unlimited.
    let allowance = model.ring_allowance();
    assert_eq!(claim(allowance.unwrap_or(u64::MAX)), Ok(()));
    let beyond = allowance.map(|allowance| skip(claim(allowance + 1)).capability);
    assert!(beyond.is_none_or(|capability| capability == perfspec_core::needs::Capability::LockedMemory));
}

#[test]
fn a_sysctl_that_needed_no_change_is_restored_after_a_step_writes_it() {
    let model = Model::of(&[]).with_host_changes();
    let claim = model.claim(&max_stack(127)).unwrap();
    std::fs::write(model.root.path().join("proc/sys/kernel/perf_event_max_stack"), "9").unwrap();
    drop(claim);
    assert_eq!(model.sysctl("perf_event_max_stack"), Some(127));
}

#[test]
fn a_sample_rate_that_the_kernel_lowered_for_a_case_is_put_back() {
    let model = Model::of(&["proc/sys/kernel/perf_event_max_sample_rate = 100000"]);
    let claim = model.claim(&Claims { pmu: true, ..Claims::default() }).unwrap();
    std::fs::write(model.root.path().join("proc/sys/kernel/perf_event_max_sample_rate"), "63000").unwrap();
    drop(claim);
    assert_eq!(model.sysctl("perf_event_max_sample_rate"), Some(100_000));
}
