//! A run gives the judge complete and correct evidence, and a healthy machine causes no failure.

use crate::{on_spec, support};

/// Runs a spec with these events, steps and expectations.
#[track_caller]
fn run(events: &str, workload: &str, expect: &str) -> support::Ran {
    let spec = format!("about: x\nevents: {{ {events} }}\nworkload: [{workload}]\nexpect: [{expect}]\n");
    on_spec(&["run", "--no-snapshots"], spec)
}

const FAULTS: &str = "event: 'minor-faults:u', period: 1, sample: [addr]";

#[test]
fn loss_before_a_drain_is_seen() {
    let Some(()) = support::perf_events() else { return };
    let with = |more: &str| {
        let events = format!("faults: {{ {FAULTS}, ring: {{ pages: 1, drain: manual }}, {more} }}");
        run(&events, "map: { name: heap, size: 4M }, touch: heap, drain: faults", "samples: faults")
    };
    with("").exits(1).says("with 255 of 1024 samples").says("may_lose");
    with("may_lose: true").exits(0);
}

#[test]
fn the_default_ring_holds_every_sample_however_large() {
    let Some(()) = support::perf_events().and_then(|()| root()) else { return };
    let events =
        "faults: { event: 'minor-faults:u', period: 1, sample: [regs_user, stack_user], sample_regs_user: [sp],
        sample_stack_user: 8192, ring: { drain: manual } }";
    run(events, "map: { name: heap, size: 8M }, touch: heap", "{ samples: faults, count: 2048 }").exits(0);
}

#[test]
fn an_event_on_a_task_that_is_gone_watches_no_other() {
    let Some(()) = support::perf_events() else { return };
    let steps = "thread: { name: child, steps: [yield] }, wait: child, open: late";
    run("late: { event: 'dummy:u', target: { task: child } }", steps, "").exits(1).says("its task is not alive");
    run("late: { event: 'dummy:u', target: { task: child }, fails: ESRCH }", steps, "").exits(0);
}

#[test]
fn a_closed_leader_is_not_taken_for_no_leader() {
    let Some(()) = support::perf_events() else { return };
    let events = "leader: 'dummy:u', member: { event: 'dummy:u', group: leader, fails: EBADF }";
    run(events, "close: leader, open: member", "").exits(0);
}

#[test]
fn a_period_that_a_step_has_changed_is_not_made_up() {
    let Some(()) = support::perf_events() else { return };
    let steps = "map: { name: heap, size: 8K }, period: { event: faults, value: 1 }, touch: heap";
    let events = "faults: { event: 'minor-faults:u', period: 1000, sample: [addr] }";
    run(events, steps, "{ samples: faults, all: { period: 1000 } }").exits(2).says("period");
}

#[test]
fn a_named_system_call_has_the_words_that_it_wrote() {
    let Some(()) = support::perf_events() else { return };
    // 16 is PR_GET_NAME.
    let steps = "syscall: { call: prctl, args: [16, { words: [0, 0] }], name: own }";
    run("e: 'dummy:u'", steps, "{ calls: own, is: { data: '6d61696e00*' } }").exits(0);
    run("e: 'dummy:u'", steps, "{ calls: own, none: { data: '6d61696e00*' } }").exits(1);
}

#[test]
fn a_refusal_says_which_of_the_accepted_errnos_it_had() {
    let Some(()) = support::perf_events() else { return };
    let events = "e: 'dummy:u', unknown: { event: 'dummy:u', clockid: 99, fails: [EBADF, EINVAL] }";
    let steps = "syscall: { call: close, args: [-1], name: own, fails: [EBADF, EINVAL] }";
    for (rows, right, wrong) in [("attr: unknown", "EINVAL", "EBADF"), ("calls: own", "EBADF", "EINVAL")] {
        run(events, steps, &format!("{{ {rows}, is: {{ fails: {right} }} }}")).exits(0);
        run(events, steps, &format!("{{ {rows}, is: {{ fails: {wrong} }} }}")).exits(1).says(right);
    }
}

#[test]
fn a_sigtrap_belongs_to_its_event() {
    let Some(()) = support::perf_events() else { return };
    let spec = |count| {
        format!(
            "about: x\nsince: '5.13'\nevents: {{ traps: {{ {FAULTS}, sigtrap: true, remove_on_exec: true }} }}
workload: [map: {{ name: heap, size: 12K }}, touch: heap]\nexpect: [{{ signals: traps, count: {count} }}]"
        )
    };
    let right = on_spec(&["run", "--no-snapshots"], spec(3));
    if right.stdout.starts_with("SKIP") {
        return support::skip::<()>("this kernel has no sigtrap").unwrap_or_default();
    }
    right.exits(0);
    on_spec(&["run", "--no-snapshots"], spec(0)).exits(1).says("there were 3 signals");
}

#[test]
fn a_signal_does_not_restart_a_sleep_and_may_end_a_poll() {
    let Some(()) = support::perf_events() else { return };
    let switches =
        "switches: { event: 'dummy:u', track: [context_switch], signal: SIGIO, ring: { pages: 64, watermark: 1 } }";
    run(switches, "sleep: 200ms", "{ signals: SIGIO, count: 0..100 }").exits(0);
    let events = format!(
        "faults: {{ {FAULTS}, inherit: true, signal: SIGRT }}, quiet: {{ event: 'dummy:u', ring: {{ drain: manual }} }}"
    );
    let steps = "map: { name: heap, size: 400K },
        thread: { name: child, steps: [repeat: { times: 100, steps: [sleep: 5ms, advise: { region: heap, advice: dontneed }, store: heap] }] },
        poll: { event: quiet, timeout: 20s, fails: EINTR }";
    run(&events, steps, "").exits(0);
}

#[test]
fn an_older_kernel_is_no_excuse_for_an_open_that_should_fail() {
    let Some(()) = support::perf_events() else { return };
    let spec = "about: x\nsince: '99.0'\nevents: { e: { event: 'dummy:u', fails: EINVAL } }";
    on_spec(&["run", "--no-snapshots"], spec).exits(1).says("succeeded, and should have failed");
}

#[test]
fn a_denial_to_root_in_place_of_the_wanted_errno_fails() {
    let Some(()) = support::perf_events().and_then(|()| root()) else { return };
    // A process may not join a process group outside its session, even as root.
    let steps = format!("syscall: {{ call: {}, args: [0, 999999], fails: EINVAL }}", libc::SYS_setpgid);
    run("e: 'dummy:u'", &steps, "").exits(1).says("failed with EPERM, not EINVAL");
}

fn root() -> Option<()> {
    let is_admin =
        on_spec(&["run", "--no-snapshots"], "about: x\nrequires: [root, sys_admin]\nevents: { e: 'dummy:u' }")
            .stdout
            .starts_with("PASS");
    if is_admin { Some(()) } else { support::skip("this test needs root") }
}
