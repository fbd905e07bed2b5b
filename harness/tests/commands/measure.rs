//! `measure`, from a spec to `diff`.

use crate::project::{Project, names};
use crate::support::{perf_events, program, shared};

const FAULTS: &str = "about: x
events: { faults: minor-faults:u }
workload:
  - map: { name: heap, size: 400K }
  - timed: { name: all, steps: [touch: heap, sleep: 1ms] }
measure:
  faults: faults.value
  pages: { of: faults.value, tolerance: 50, better: higher }
expect:
  - { calls: all, is: { duration: 1ms..101% * end.elapsed, cpu_time: 1..duration } }
snapshot: none
";

#[test]
fn only_a_change_beyond_tolerance_and_noise_is_a_regression() {
    let Some(()) = perf_events() else { return };
    let project = Project::new();
    for (out, size, runs) in [("old", "400K", 6), ("near", "420K", 6), ("far", "480K", 6), ("few", "480K", 2)] {
        project.write("specs/a.yaml", &FAULTS.replace("400K", size));
        project.sh(&format!("perfspec run --repeat {runs} --out {out}")).exits(0).says(&format!("{runs} runs)"));
    }
    project.sh("perfspec diff old near").exits(0).says("+5% of 10% allowed, within the tolerance");
    project.sh("perfspec diff old few").exits(1).says("1 undecided, too few runs for 1 measure");
    project.sh("perfspec diff old few --bisect").exits(125);
    project.sh("perfspec diff few far").exits(0).says("too few runs for 2 measures");
    project.sh("perfspec diff far old").exits(0).says("better");
    for format in ["text", "markdown", "html"] {
        project.sh(&format!("perfspec diff old far --format {format}")).exits(1).says("120 (120 to 120, 6 runs)");
    }
    let report = project.sh("perfspec diff old far --format json").exits(1).json();
    assert_eq!((names(&report["regressions"]), &report["measures"][0]["finding"]), (vec!["a"], &"worse".into()));
    assert_eq!(report["measures"][1]["finding"], "within_tolerance");
}

#[test]
fn the_shared_example_sees_its_programs_environment() {
    let (Some(examples), Some(_), Some(())) = (shared("examples"), program("cc"), perf_events()) else { return };
    let project = Project::new();
    let from = examples.display();
    project.sh(&format!("cp '{from}/measure.yaml' . && cc -O1 -o own_program '{from}/own_program.c'")).exits(0);
    for pages in [500, 600] {
        project.sh(&format!("PAGES={pages} perfspec run measure.yaml --repeat 10 --out {pages}")).exits(0);
    }
    project.sh("perfspec diff 500 600").exits(1).says("The measure `faults` is worse");
}

#[test]
fn the_shipped_measures_run_only_on_request() {
    let project = Project::new();
    assert!(!project.sh("perfspec list --builtin").exits(0).stdout.contains("measure::"));
    assert!(!project.sh("perfspec list --builtin --filter ring").exits(0).stdout.contains("measure::"));
    project.sh("perfspec list --builtin --filter measure::map_ring").exits(0).says("measure::map_ring");
    let Some(()) = perf_events() else { return };
    project.sh("perfspec run --builtin --tag measure").exits(0).says("measure: switch_out_and_in is ");
}
