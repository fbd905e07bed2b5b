//! Tests that verdicts are stable on healthy but awkward machines, and that settings are restored when a run is killed
//! together with its janitor.

use crate::support::guest::Guest;
use crate::support::{self, perfspec, program, run};
use serde_json::Value;

/// Runs built-in cases on a stock kernel with four CPUs, and returns their results as JSON.
fn on_stock_kernel(kernel: &str, repeat: u32, filters: &[&str]) -> Option<Vec<Value>> {
    program("qemu-system-x86_64")?;
    let mut command = perfspec(["vm", "--cpus", "4", "--kernel"]);
    command.arg(support::reference(kernel)?).args(["--", "run", "--builtin", "--format", "json", "--jobs", "2"]);
    command.args(["--repeat", &repeat.to_string()]).args(filters.iter().flat_map(|filter| ["--filter", filter]));
    let cases = run(&mut command).exits(0).json()["cases"].as_array().unwrap().clone();
    assert!(cases.len() >= filters.len());
    Some(cases)
}

#[test]
fn on_preempt_rt_signals_come_in_time_and_a_known_bug_shows_in_every_run() {
    let bugs = ["group::sibling_of_another_kind", "throttle::sibling"];
    let filters = [&bugs[..], &["signal::overflow", "handler::rearm_kinds", "throttle::let_go_at_tick"]].concat();
    for case in on_stock_kernel("vmlinuz-rt", 10, &filters).into_iter().flatten() {
        match case["name"].as_str().unwrap() {
            name if bugs.contains(&name) => assert!(case.to_string().contains("xfail in 10 of 10"), "{case}"),
            _ => assert_eq!(case["verdict"], "pass", "{case}"),
        }
    }
}

#[test]
fn a_retried_fault_and_a_task_that_has_ended_are_no_disturbance() {
    for case in on_stock_kernel("vmlinuz-5.10", 1, &["ring::scribbled_page", "signal::unhandled"]).into_iter().flatten()
    {
        assert_eq!(case["verdict"], "pass", "{case}");
    }
}

#[test]
fn a_busy_task_outside_the_pid_namespace_is_not_taken_for_the_idle_task() {
    let Some(guest) = support::lab_kernel().and_then(Guest::new) else { return };
    let Some(unshare) = program("unshare") else { return };
    guest.install("unshare", &unshare);
    let console = guest.run(
        "taskset 1 sh -c 'while :; do :; done' &
        section run; /bin/unshare -pf --mount-proc perfspec run --builtin --format json --filter sample::no_user_state 2>/dev/null",
    );
    assert_eq!(console.json("run")["cases"][0]["verdict"], "pass");
}

#[test]
fn a_setting_is_restored_after_the_jobs_cgroup_or_the_janitor_too_is_killed() {
    let Some(guest) = support::lab_kernel().and_then(Guest::new) else { return };
    guest.write(
        "specs/holds.yaml",
        "about: Holds a setting until it is killed.\nsysctl: { perf_event_max_stack: 16 }\nevents: { e: dummy:u }\n\
        workload: [rename: ready, sleep: 25s]\nexpect: [{ counter: e, count: 1 }]",
    );
    let console = guest.run(
        "mkdir /groups; mount -t cgroup2 none /groups; mkdir /groups/job
         setting() { section $1; cat /proc/sys/kernel/perf_event_max_stack; }
         janitors() { grep -lsa 'perfspec-janito[r]' /proc/[0-9]*/cmdline | cut -d/ -f3; }
         start() {
           sh -c 'echo 0 > /groups/job/cgroup.procs; exec perfspec run /specs --allow-host-changes' > /log 2>&1 &
           until grep -qs ready /proc/[0-9]*/comm || ! kill -0 $!; do sleep 0.1; done
         }
         kill_job() { echo 1 > /groups/job/cgroup.kill; wait; while [ -n \"$(janitors)\" ]; do sleep 0.1; done; }
         setting before
         start; perfspec probe > /dev/null; setting during
         kill_job; setting after_cgroup
         start; kill -9 $(janitors); kill_job; setting left
         section probe; perfspec probe > /dev/null; setting after_probe",
    );
    let before = console.section("before");
    assert_ne!(before, "16");
    let seen = ["during", "after_cgroup", "left", "after_probe"].map(|name| console.section(name));
    assert_eq!(seen, ["16", before, "16", before]);
    assert!(console.section("probe").contains("a killed run"));
}
