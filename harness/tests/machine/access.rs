//! Runs with little or no access to perf events, and what a killed run leaves of its host changes.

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
