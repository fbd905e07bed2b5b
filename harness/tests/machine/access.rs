//! Tests of runs with little or no access to perf events, and of undoing a killed run's host changes.

use crate::support::guest::{Guest, Model};
use crate::support::{self, perfspec, run};
use serde_json::Value;
use std::os::unix::process::CommandExt;
use std::process::Command;

const FEW_CASES: &str =
    "perfspec run --builtin --format json --filter backward::backward --filter pebs::physical_address";

fn case<'a>(report: &'a Value, name: &str) -> &'a Value {
    report["cases"].as_array().unwrap().iter().find(|case| case["name"] == name).unwrap_or_else(|| panic!("{report}"))
}

#[track_caller]
fn assert_skips(case: &Value, remedy: &str) {
    assert!(case["verdict"] == "skip" && case["reason"].as_str().unwrap().contains(remedy), "{case}");
}

/// Makes `perf_event_open` fail with `EPERM`, as a container's default filter does.
#[allow(unsafe_code)]
fn under_seccomp(command: &mut Command) -> &mut Command {
    let statement = |code: u32, jf, k| libc::sock_filter { code: code as u16, jt: 0, jf, k };
    let mut filter = [
        statement(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        statement(libc::BPF_JMP | libc::BPF_JEQ, 1, libc::SYS_perf_event_open as u32),
        statement(libc::BPF_RET, 0, libc::SECCOMP_RET_ERRNO | libc::EPERM as u32),
        statement(libc::BPF_RET, 0, libc::SECCOMP_RET_ALLOW),
    ];
    let install = move || {
        let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
        nix::sys::prctl::set_no_new_privs()?;
        // SAFETY: the program and its filter outlive the call.
        let result = unsafe { libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &raw const program) };
        Ok(nix::errno::Errno::result(result).map(drop)?)
    };
    // SAFETY: the closure makes two system calls and allocates nothing.
    unsafe { command.pre_exec(install) }
}

#[test]
fn under_a_seccomp_filter_every_case_skips_and_blames_it() {
    let Ok(output) = under_seccomp(&mut perfspec(["run", "--builtin", "--format", "json"])).output() else {
        return support::skip("this kernel has no seccomp filters").unwrap_or_default();
    };
    let report = support::Ran::from(output).exits(2).json();
    let live = report["cases"].as_array().unwrap().iter().filter(|case| case["reason"] != Value::Null);
    assert!(live.clone().count() > 50);
    let is_hazardous = |case: &&Value| case["reason"].as_str().unwrap().contains("hazardous");
    live.filter(|case| !is_hazardous(case)).for_each(|case| assert_skips(case, "seccomp"));
    run(under_seccomp(&mut perfspec(["probe"]))).exits(0).says("--cap-add PERFMON");
}

#[test]
fn an_ordinary_user_runs_what_paranoid_2_allows() {
    let Some(guest) = Guest::on(Model::AlderLakeN) else { return };
    let console = guest.run(&format!("section run; su nobody -c '{FEW_CASES}' 2> log; section status $?"));
    let report = console.json("run");
    assert_eq!(case(&report, "backward::backward")["verdict"], "pass");
    assert_skips(case(&report, "pebs::physical_address"), "kernel.perf_event_paranoid=1");
    console.section("status 0");
}

#[test]
fn under_debians_paranoid_3_an_ordinary_user_is_told_the_sysctl() {
    let Some(guest) = support::reference("vmlinuz-6.12").and_then(Guest::new) else { return };
    let console = guest.run(&format!("section run; su nobody -c '{FEW_CASES}' 2> log; section status $?"));
    assert_skips(case(&console.json("run"), "backward::backward"), "kernel.perf_event_paranoid=2");
    console.section("status 2");
}

const CHANGES_THE_HOST: &str = "
about: Holds every kind of host change until it is killed.
sysctl: { perf_event_max_stack: 16 }
events:
  calls: syscalls:sys_enter_getppid
workload:
  - map: { name: huge, size: 4M, pages: hugetlb }
  - map: { name: mapped, size: 4K, file: scratch }
  - cgroup: { create: inner }
  - cgroup: { enter: inner }
  - rename: ready
  - sleep: 25s
expect:
  - counter: calls
    is: { value: 0 }
";

#[test]
fn host_changes_are_undone_after_sigkill() {
    let Some(guest) = support::lab_kernel().and_then(Guest::new) else { return };
    guest.write("specs/changes.yaml", CHANGES_THE_HOST);
    let console = guest.run(
        "mkdir /groups; mount -t cgroup -o perf_event none /groups
         state() { cat /proc/sys/kernel/perf_event_max_stack /proc/sys/vm/nr_hugepages /proc/mounts; find /groups /tmp -type d; }
         section before; state
         perfspec run /specs --allow-host-changes > /log 2>&1 &
         until grep -qs ready /proc/[0-9]*/comm || ! kill -0 $!; do sleep 0.1; done
         section during; state; cat /log
         kill -9 $!
         while grep -qsa 'perfspec-janito[r]' /proc/[0-9]*/cmdline; do sleep 0.1; done
         section after; state; grep -ls ready /proc/[0-9]*/comm",
    );
    let during = console.section("during");
    assert!(during.starts_with("16\n2\n") && during.contains("/inner") && !during.contains("tracefs"), "{during}");
    assert_eq!(console.section("after"), console.section("before"));
}

#[test]
fn hotplug_and_hazards_each_take_their_own_switch() {
    let Some(guest) = support::lab_kernel().and_then(Guest::new) else { return };
    let console = guest.run(
        "run() { section $1; shift; perfspec run --builtin --format json \"$@\" 2>/dev/null; }
         run host_changes --filter hotplug::time_is_kept --filter tracepoint::bpf_link --allow-host-changes
         run flag --filter hotplug::time_is_kept --filter tracepoint::bpf_link --allow-hotplug
         PERFSPEC_ALLOW_HOTPLUG=1 run variable --filter hotplug::time_is_kept
         run fixed --filter group::join_after_removal
         echo 6.12.100 > release; mount --bind release /proc/sys/kernel/osrelease
         run unfixed --filter group::join_after_removal --allow-host-changes --allow-hotplug
         run asked --filter group::join_after_removal --hazardous",
    );
    assert_skips(case(&console.json("host_changes"), "hotplug::time_is_kept"), "--allow-hotplug");
    assert_skips(case(&console.json("flag"), "tracepoint::bpf_link"), "needs host_changes");
    assert_skips(case(&console.json("unfixed"), "group::join_after_removal"), "--hazardous");
    for (section, name) in [
        ("host_changes", "tracepoint::bpf_link"),
        ("flag", "hotplug::time_is_kept"),
        ("variable", "hotplug::time_is_kept"),
        ("fixed", "group::join_after_removal"),
        ("asked", "group::join_after_removal"),
    ] {
        assert_eq!(case(&console.json(section), name)["verdict"], "pass", "{section}");
    }
}

const AGENT: &str = "
about: Hides every exec from perf, as a monitoring agent does, until it is killed.
timeout: 600s
events:
  execs: sched:sched_process_exec
workload:
  - bpf: { name: agent, type: tracepoint, returns: 0 }
  - attach: { event: execs, bpf: agent }
  - rename: ready
  - sleep: 500s
expect:
  - { counter: execs, is: { value: 0 } }
";

#[test]
fn another_programs_bpf_on_a_tracepoint_skips_the_cases_of_that_tracepoint() {
    let Some(guest) = support::lab_kernel().and_then(Guest::new) else { return };
    guest.write("specs/agent.yaml", AGENT);
    // The second run gets its own `/dev/zero`, so that it shares no lock with the first.
    let console = guest.run(
        "mount -t tracefs none /sys/kernel/tracing
         perfspec run /specs --allow-host-changes > /log 2>&1 &
         until grep -qs ready /proc/[0-9]*/comm || ! kill -0 $!; do sleep 0.1; done
         mknod /dev/other c 1 5; mount --bind /dev/other /dev/zero
         section run
         perfspec run --builtin --format json --exact --filter tracepoint::exec --filter tracepoint::filter 2>/dev/null
         section probe; perfspec probe | grep clear_tracepoints
         kill $!",
    );
    let report = console.json("run");
    assert_skips(case(&report, "tracepoint::exec"), "needs clear_tracepoints: BPF program ");
    assert_eq!(case(&report, "tracepoint::filter")["verdict"], "pass");
    assert!(console.section("probe").contains("is attached to `sched:sched_process_exec`"));
}
