//! Snapshots on the command line.

use crate::project::{Project, touching};
use crate::support::perf_events;

const SNAPSHOT: &str = "snapshots/mem/touch.snap";

fn project() -> Option<Project> {
    perf_events()?;
    Some(Project::with(&[("specs/mem/touch.yaml", &touching(4))]))
}

#[test]
fn a_snapshot_is_missing_then_written_then_compared() {
    let Some(project) = project() else { return };
    project.sh("perfspec run").exits(1).says("snapshots/mem/touch.snap is missing").says("--update");
    let shown = project.sh("perfspec run --show").exits(1).says("\n  transcript:\n    SAMPLE").stdout;
    assert_eq!(shown.matches("SAMPLE").count(), 1, "{shown}");
    assert!(project.files("snapshots").is_empty());
    project.sh("perfspec run --update && cd specs/mem && perfspec run touch.yaml").exits(0);
    project.edit(SNAPSHOT, "x4", "x5");
    project.sh("perfspec run").exits(1).says("differs from the snapshot").says("\n  -SAMPLE").says("\n  +SAMPLE");
    project.sh("perfspec run --no-snapshots").exits(0);
}

#[test]
fn a_snapshot_passes_as_an_editor_saves_it() {
    let Some(project) = project() else { return };
    project.sh("perfspec run --update").exits(0);
    let saved = format!("\u{feff}{}\r\n", project.read(SNAPSHOT).replace('\n', "  \r\n").replace(" x4", "\u{a0}x4"));
    project.write(SNAPSHOT, &saved);
    project.sh("perfspec run && perfspec run --update").exits(0);
    assert_eq!(project.read(SNAPSHOT), saved);
}

#[test]
fn a_failed_case_keeps_its_report_and_its_snapshot() {
    let Some(project) = project() else { return };
    project.sh("perfspec run --update").exits(0);
    let before = project.read(SNAPSHOT);
    project.edit("specs/mem/touch.yaml", "16K", "32K");
    project.sh("perfspec run --update").exits(1).says("specs/mem/touch.yaml:9");
    assert_eq!(project.read(SNAPSHOT), before);
    project.write(SNAPSHOT, "damaged");
    project.sh("perfspec run").exits(1).says("specs/mem/touch.yaml:9");
}

#[test]
fn only_the_variant_that_applies_counts() {
    let Some(project) = project() else { return };
    project.sh("perfspec run --update").exits(0);
    let right = project.read(SNAPSHOT);
    let variant = |on: &str| right.replacen("---\n", &format!("---\ninfo: {{ on: {on} }}\n"), 1);
    project.write("snapshots/mem/touch@old.snap", &variant("{ kernel: '<2.6' }"));
    project.write("snapshots/mem/touch@new.snap", &variant("{ kernel: '>=2.6' }").replace("x4", "x5"));
    project.sh("perfspec run").exits(1).says("touch@new.snap");
    project.sh("perfspec run --update && perfspec run").exits(0).says("updated snapshots/mem/touch@new.snap");
    assert!(project.read("snapshots/mem/touch@new.snap").contains(">=2.6"));
    project.edit("snapshots/mem/touch@old.snap", "<2.6", "<99");
    project.sh("perfspec run").exits(2).says("both apply");
}

#[test]
fn the_built_in_suite_is_the_shipped_one() {
    let listing = |specs: &str| {
        let mut list = crate::support::perfspec(["list", specs, "--format", "json"]);
        crate::support::run(list.current_dir(crate::support::project())).exits(0).json()
    };
    assert_eq!(listing("--builtin"), listing("specs"));
}

#[test]
fn a_snapshot_that_no_case_uses_is_named() {
    let Some(project) = project() else { return };
    let sizes = touching(4) + "matrix: { size: [a, b] }\ntags: [$size]\n";
    project.write("specs/mem/sizes.yaml", &sizes);
    project.write(&format!("specs/mem/{}.yaml", "long".repeat(60)), &touching(4));
    project.sh("perfspec run --update").exits(0);
    for command in ["perfspec check", "perfspec run specs//mem/"] {
        assert!(!project.sh(command).exits(0).stderr.contains("belongs to no case"));
    }

    project.write("specs/mem/sizes.yaml", &sizes.replace("[a, b]", "[a]"));
    project.sh(&format!("cp {SNAPSHOT} snapshots/mem/touched.snap")).exits(0);
    let warnings = project.sh("perfspec check").exits(0).stderr;
    let strays: Vec<_> = warnings.lines().filter(|line| line.contains("belongs to no case")).collect();
    assert!(matches!(strays[..], [one, other] if one.contains("size=b") && other.contains("touched")), "{warnings}");
}
