use crate::host::machine::Claims;
use crate::host::machine::models::{Model, ORDINARY_USER};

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
fn without_leave_the_host_is_not_changed() {
    let model = Model::of(&[]);
    assert!(model.claim(&max_stack(127)).is_ok());
    assert!(model.claim(&max_stack(5)).err().unwrap().remedy.contains("--allow-host-changes"));
    assert_eq!(model.sysctl("perf_event_max_stack"), Some(127));
}

#[test]
fn reserved_huge_pages_are_not_free() {
    let pool = "[sys/kernel/mm/hugepages/hugepages-2048kB]\nnr_hugepages = 4\nfree_hugepages = 3\nresv_hugepages = 1";
    let model = Model::of(&[pool]);
    let claim = |hugetlb_pages| model.claim(&Claims { hugetlb_pages, ..Claims::default() }).map(drop);
    assert_eq!(claim(2), Ok(()));
    assert!(claim(3).unwrap_err().remedy.contains("vm.nr_hugepages=5"));
}

#[test]
fn rings_beyond_an_ordinary_users_allowance_are_a_skip() {
    assert_eq!(Model::of(&[]).ring_allowance(), None);
    let model = Model::of(&[ORDINARY_USER]);
    let claim = |ring_bytes| model.claim(&Claims { ring_bytes, ..Claims::default() }).map(drop);
    // The allowance includes this process's real `ulimit -l`, which may be unlimited.
    let allowance = model.ring_allowance();
    assert_eq!(claim(allowance.unwrap_or(u64::MAX)), Ok(()));
    let beyond = allowance.map(|allowance| claim(allowance + 1).unwrap_err().capability);
    assert!(beyond.is_none_or(|capability| capability == perfspec_core::needs::Capability::LockedMemory));
}
