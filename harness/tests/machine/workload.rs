//! Tests that the workload starts, with the right privilege, on machines that restrict how programs are run.

use crate::support::guest::Guest;
use crate::support::{self, program};

#[test]
fn the_workload_starts_where_a_memfd_may_not_be_executed() {
    let Some(guest) = support::lab_kernel().and_then(Guest::new) else { return };
    let console = guest.run(
        "for level in 1 2; do
           echo $level > /proc/sys/vm/memfd_noexec
           section level$level; perfspec run --builtin --format json --filter mmap::exec --filter probe::uprobe 2>/dev/null
         done",
    );
    for level in ["level1", "level2"] {
        let cases = console.json(level)["cases"].as_array().unwrap().clone();
        assert!(cases.len() > 1 && cases.iter().all(|case| case["verdict"] == "pass"), "{cases:?}");
    }
}

const NEEDS_PERFMON: &str = "about: The workload may watch a CPU, and its command has no capability.
events:
  clock: { event: cpu-clock, target: { cpus: [0] } }
workload:
  - command: [/bin/sh, -c, 'grep -q \"CapEff:.0*$\" /proc/self/status']
expect:
  - { counter: clock, is: { value: '> 0' } }
snapshot: none
";

#[test]
fn capabilities_from_setcap_reach_the_workload_but_not_its_commands() {
    let Some(guest) = support::reference("vmlinuz-6.12").and_then(Guest::new) else { return };
    let Some(setcap) = program("setcap") else { return };
    guest.install("setcap", &setcap);
    guest.write("needs_perfmon.yaml", NEEDS_PERFMON);
    let console = guest.run(
        "run() { section $1; su nobody -c '/tmp/perfspec run /needs_perfmon.yaml --format json 2>/dev/null'; }
         echo 2 > /proc/sys/kernel/perf_event_paranoid
         cp $(which perfspec) /tmp; run plain
         /bin/setcap cap_perfmon=ep /tmp/perfspec; run capable",
    );
    assert_eq!(console.json("plain")["cases"][0]["verdict"], "skip");
    assert_eq!(console.json("capable")["cases"][0]["verdict"], "pass", "{}", console.section("capable"));
}

/// Runs specs one after another in one worker, after a prefix of commands such as `env`.
fn run_specs(prefix: &[&str], specs: &[(&str, &str)]) -> Option<serde_json::Value> {
    support::perf_events()?;
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in specs {
        std::fs::write(folder.path().join(format!("{name}.yaml")), text).unwrap();
    }
    let mut command = std::process::Command::new("env");
    command.args(prefix).args([env!("CARGO_BIN_EXE_perfspec"), "run", "-j1", "--format=json", "--no-snapshots"]);
    Some(support::run(command.arg(folder.path())).exits(0).json())
}

fn spec(event: &str, steps: &str) -> String {
    format!(
        "about: The steps run.
events: {{ faults: {{ event: 'minor-faults:u', {event} }} }}
workload: [map: {{ name: heap, size: 4K }}, touch: heap, {steps}]
expect: [{{ counter: faults, is: {{ value: '> 0' }} }}]
"
    )
}

#[test]
fn a_process_that_one_case_leaves_behind_cannot_reach_the_next() {
    let scribbler =
        "setsid sh -c \"exec 4>&-; sleep 0.1; yes | head -c 4096 1<>/dev/fd/3\" 4>&- 2>/dev/null & sleep 0.02";
    let leaves = spec("", &format!("command: [sh, -c, '{scribbler}']"));
    if let Some(report) = run_specs(&[], &[("a", &leaves), ("b", &spec("", "sleep: 300ms"))]) {
        assert_eq!([0, 1].map(|case| &report["cases"][case]["verdict"]), ["pass"; 2]);
    }
}

#[test]
fn a_command_is_waited_for_even_if_the_caller_ignores_sigchld() {
    if let Some(report) = run_specs(&["--ignore-signal=CHLD"], &[("a", &spec("", "command: ['true']"))]) {
        assert_eq!(report["cases"][0]["verdict"], "pass");
    }
}

#[test]
fn a_transcript_hides_how_deep_the_workloads_stack_is() {
    let dumping = |size| spec(&format!("period: 1, sample: [stack_user], sample_stack_user: {size}"), "sleep: 100us");
    if let Some(report) = run_specs(&[], &[("a", &dumping(8192)), ("b", &dumping(16))]) {
        for (case, shown) in [(0, "size=8192 dyn_size=* "), (1, "size=16 dyn_size=16 ")] {
            assert!(report["cases"][case]["transcript"].as_str().unwrap().contains(shown), "{report}");
        }
    }
}
