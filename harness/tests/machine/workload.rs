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
    let Some(guest) = support::lab_kernel().and_then(Guest::new) else { return };
    let Some(setcap) = program("setcap") else { return };
    guest.install("setcap", &setcap);
    guest.write("needs_perfmon.yaml", NEEDS_PERFMON);
    let console = guest.run(
        "run() { section $1; su nobody -c '/tmp/perfspec run /needs_perfmon.yaml --format json 2>/dev/null'; }
         cp $(which perfspec) /tmp; run plain
         /bin/setcap cap_perfmon=ep /tmp/perfspec; run capable",
    );
    assert_eq!(console.json("plain")["cases"][0]["verdict"], "skip");
    assert_eq!(console.json("capable")["cases"][0]["verdict"], "pass", "{}", console.section("capable"));
}
