//! Tests of how a spec is adapted to CPUs with special requirements, on the PMU model.

use crate::support::guest::{Guest, Model};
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

fn verdicts(report: &Value) -> Vec<String> {
    let cases = report["cases"].as_array().unwrap().iter();
    cases
        .map(|case| format!("{} {}", case["name"], case.get("reason").unwrap_or(&case["verdict"])).replace('"', ""))
        .collect()
}

#[test]
fn one_spec_and_snapshot_serve_a_cpu_that_wants_a_leader_and_both_cores_of_a_hybrid() {
    let (Some(mut server), Some(mut hybrid)) = (Guest::on(Model::SapphireRapids), Guest::on(Model::AlderLake)) else {
        return;
    };
    let kept = tempfile::tempdir().unwrap();
    server.write("specs/loads.yaml", LOADS);
    server.share_output(kept.path());
    let console = server.run(
        "section plain; perfspec run /specs/loads.yaml --update --format json 2> log
         section explained; perfspec explain /specs/loads.yaml
         cp -r /specs /snapshots /out",
    );
    assert_eq!(verdicts(&console.json("plain")), ["loads pass"]);
    assert!(console.section("explained").contains("mem-loads-aux"), "{}", console.section("explained"));

    hybrid.share_output(kept.path());
    let on_first_cpu = LOADS.replace("setup:", "setup:\n  - migrate: 0").replace("{ ip: chase }", "{ cpu: 0 }");
    hybrid.write("specs/first_cpu.yaml", &on_first_cpu);
    let console = hybrid.run(
        "cp -r /out/specs /out/snapshots /
         section hybrid; perfspec run /specs/loads.yaml --format json 2> log
         section pinned; perfspec run /specs/first_cpu.yaml --no-snapshots --format json 2> log
         for core in cpu_atom cpu_core; do section $core; perfspec explain /specs/loads.yaml --filter $core; done",
    );
    let both = |name| ["cpu_atom", "cpu_core"].map(|pmu| format!("{name}[core:{pmu}] pass"));
    assert_eq!(verdicts(&console.json("hybrid")), both("loads"), "against the snapshot of a plain CPU");
    assert_eq!(verdicts(&console.json("pinned")), both("first_cpu"), "CPUs count within the core type");
    for (core, has_leader) in [("cpu_atom", false), ("cpu_core", true)] {
        let explained = console.section(core);
        assert!(explained.contains(core) && explained.contains("mem-loads-aux") == has_leader, "{explained}");
    }
}
