//! What a known bug excuses, and where.

use super::recording::Recording;
use crate::judge::Verdict::{self, Fail, Xfail};
use crate::needs::MachineFilter;

fn verdict(recording: &Recording, right: &str, wrong: &str) -> Verdict {
    recording.outcome(&format!("expect: [{right}]\nknown_bug: {{ link: L, on: {{ kernel: '6.1' }}, {wrong} }}")).verdict
}

#[test]
fn it_excuses_only_the_expectations_that_it_replaces() {
    let recording = Recording::of(&["period: 1"]).counter(&[[1, 0]]);
    let wrong = "expect: [{ samples: faults, all: { period: 1 } }]";
    for (other, wanted) in [
        ("{ counter: faults, is: { value: 1 } }", Xfail),
        ("{ counter: faults, is: { value: 999 } }", Fail),
        ("{ samples: faults, count: 999 }", Fail),
        ("{ records: COMM }", Fail),
    ] {
        assert_eq!(
            verdict(&recording, &format!("{{ samples: faults, all: {{ period: 2 }} }}, {other}"), wrong),
            wanted,
            "{other}"
        );
    }
}

#[test]
fn it_replaces_only_its_own_selection_and_assertion() {
    let recording = Recording::of(&["period: 1, addr: 8"]).counter(&[[1, 0]]);
    let wrong = "expect: [{ samples: { event: faults, addr: 8 }, all: { period: 1 }, any: { period: 1 } }]";
    for (right, wanted) in [
        ("samples: { event: faults, addr: 8 }, all: { period: 2 }", Xfail),
        ("samples: { addr: 8, event: faults }, all: { period: 2 }, any: { period: 2 }", Xfail),
        ("samples: faults, all: { period: 2 }", Fail),
        ("records: { event: faults, addr: 8 }, all: { period: 2 }", Fail),
        ("samples: { event: faults, addr: 8 }, each: addr, all: { period: 2 }", Fail),
        ("samples: { event: faults, addr: 8 }, is: { period: 2 }", Fail),
        ("samples: { event: faults, addr: 8 }, all: { period: 2, addr: 9 }", Fail),
        ("samples: { event: faults, addr: 8 }, any: { period: 1, addr: 9 }", Fail),
        ("samples: { event: faults, addr: 8 }, all: { period: 2 }, count: 2", Fail),
    ] {
        assert_eq!(verdict(&recording, &format!("{{ {right} }}"), wrong), wanted, "{right}");
    }
}

#[test]
fn one_assertion_of_the_bug_replaces_one_of_the_spec() {
    let right = "{ samples: faults, any: { period: 2 } }, { samples: faults, any: { period: 3 } }";
    let wrong = "{ samples: faults, any: { period: 1 } }";
    let recording = Recording::of(&["period: 1"]);
    assert_eq!(verdict(&recording, right, &format!("expect: [{wrong}]")), Fail);
    assert_eq!(verdict(&recording, right, &format!("expect: [{wrong}, {wrong}]")), Xfail);
}

#[test]
fn a_wrong_count_excuses_no_samples() {
    let recording = Recording::of(&["period: 1"]).counter(&[[1, 0]]);
    let right = "{ counter: faults, is: { value: 2 } }, { samples: faults, count: 2 }";
    let wrong = "{ counter: faults, is: { value: 1 } }";
    assert_eq!(verdict(&recording, right, &format!("expect: [{wrong}]")), Fail);
    assert_eq!(verdict(&recording, right, &format!("expect: [{wrong}, {{ samples: faults, count: 1 }}]")), Xfail);
}

#[test]
fn a_count_replaces_the_implied_demand_for_one_row() {
    let wrong = "expect: [{ records: COMM, count: 0 }]";
    assert_eq!(verdict(&Recording::of(&[""]), "{ records: COMM }", wrong), Xfail);
    assert_eq!(verdict(&Recording::of(&[""]), "{ records: COMM, count: 3 }", wrong), Xfail);
    assert_eq!(verdict(&Recording::of(&[""]), "{ records: COMM, all: { misc: 0 } }", wrong), Fail);
}

#[test]
fn it_may_name_further_expectations() {
    let right = "{ samples: faults, count: 2 }, { records: COMM, name: names }";
    let wrong = "expect: [{ samples: faults, count: 1 }]";
    assert_eq!(verdict(&Recording::of(&[""]), right, wrong), Fail);
    assert_eq!(verdict(&Recording::of(&[""]), right, &format!("{wrong}, replaces: names")), Xfail);
}

#[test]
fn it_excuses_no_loss_that_it_does_not_mention() {
    let recording = Recording::of(&["period: 1", "type: LOST, lost: 1"]);
    let wrong = "expect: [{ samples: faults, all: { period: 1 } }]";
    assert_eq!(verdict(&recording, "{ samples: faults, all: { period: 2 } }", wrong), Fail);
}

#[test]
fn an_errno_may_be_tied_to_its_step() {
    let at = |step| {
        verdict(&Recording::of(&[]).stopped_at(step, libc::EINVAL), "samples: faults", "errno: EINVAL, step: second")
    };
    assert_eq!([at(0), at(1)], [Fail, Xfail]);
}

#[test]
fn a_release_that_hides_its_stable_number_may_be_any_of_its_series() {
    let on = MachineFilter { kernel: Some(">=6.1.30, <6.1.120".to_owned().try_into().unwrap()), ..Default::default() };
    for (release, perhaps, surely) in [
        ("6.1.0-50-cloud-amd64", true, false),
        ("6.1.50-1-lts", true, true),
        ("6.1.0", false, false),
        ("6.1.0-rc3", false, false),
        ("6.1.0-00123-gabcdef", false, false),
        ("6.2.0-39-generic", false, false),
    ] {
        let cover = on.covers(crate::needs::MachineTraits { release, ..Default::default() });
        assert_eq!((cover.perhaps, cover.surely), (perhaps, surely), "{release}");
    }
}
