//! Real CPUs' quirks, acted out on the stand-in PMU by mounting over its sysfs files.

use crate::guest::Guest;
use crate::support;
use serde_json::Value;

const LOADS: &str = r#"
about: A pinned load event leads a group.
events:
  loads: { event: "cpu/mem-loads/uppD", period: 503, sample: [ip, addr, cpu, data_src] }
  faults: { event: "minor-faults:u", group: loads }
setup:
  - map: { name: heap, size: 16K }
  - touch: heap
workload:
  - chase: { region: heap, loops: 2_000_000 }
expect:
  - samples: { event: loads, addr: heap }
    all: { ip: chase }
  - counter: faults
    is: { value: 0 }
snapshot: shape
"#;

const COLLISIONS: &str = r#"
about: The stand-in's precise events do collide, which the shipped spec cannot demand.
events:
  cycles: { event: "cycles:upp", period: 50_021, sample: [ip] }
  branches: { event: "branches:upp", period: 50_021, sample: [ip] }
workload:
  - spin: { loops: 30_000_000 }
expect:
  - records: LOST_SAMPLES
    each: event
    groups: 2
    all: { lost: 1 }
snapshot: none
"#;

/// Two core types with one CPU each, of which the big one lists `mem-loads-aux`.
const BECOME_HYBRID: &str = "
devices=/sys/bus/event_source/devices
for pmu in cpu_atom cpu_core; do
  mkdir -p fake/$pmu; for part in type caps events format; do cp -r $devices/cpu/$part fake/$pmu/; done
done
echo 0 > fake/cpu_atom/cpus; echo 1 > fake/cpu_core/cpus
echo event=0x03,umask=0x82 > fake/cpu_core/events/mem-loads-aux
mount --bind fake $devices
";

fn verdicts(report: &Value) -> Vec<String> {
    let cases = report["cases"].as_array().unwrap().iter();
    cases
        .map(|case| format!("{} {}", case["name"], case.get("reason").unwrap_or(&case["verdict"])).replace('"', ""))
        .collect()
}

#[test]
fn samples_collide_and_a_hybrid_cpu_gets_a_case_for_each_core_type() {
    let Some(guest) = support::lab_kernel().and_then(Guest::new) else { return };
    guest.write("specs/loads.yaml", LOADS);
    guest.write("specs/collisions.yaml", COLLISIONS);
    guest.write("specs/first_cpu.yaml", &LOADS.replace("{ ip: chase }", "{ cpu: 0 }"));
    let console = guest.run(&format!(
        "section plain; perfspec run /specs/loads.yaml /specs/collisions.yaml --update --format json 2> log
         {BECOME_HYBRID}
         section hybrid; perfspec run /specs/loads.yaml --format json 2> log
         section pinned; perfspec run /specs/first_cpu.yaml --no-snapshots --format json 2> log
         section explained; perfspec explain /specs/loads.yaml --filter cpu_core"
    ));
    let mut plain = verdicts(&console.json("plain"));
    plain.sort();
    assert_eq!(plain, ["collisions pass", "loads pass"]);
    let both = |name| ["cpu_atom", "cpu_core"].map(|pmu| format!("{name}[core:{pmu}] pass"));
    assert_eq!(verdicts(&console.json("hybrid")), both("loads"), "against the snapshot of a plain CPU");
    assert_eq!(verdicts(&console.json("pinned")), both("first_cpu"), "CPUs count within the core type");
    assert!(console.section("explained").contains("mem-loads-aux"), "{}", console.section("explained"));
}
