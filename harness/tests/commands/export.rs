//! Cases as C programs. `ci/lab/exported` runs the shipped ones under QEMU.

use crate::programs::{BY_SYMBOL, FILL, MARKED, WITH_MARKS, with_compiler};
use crate::project::{Project, touching};
use crate::support;

const BUILD_AND_RUN: &str = "-o case.c && cc -Wall -Werror -o case case.c && ./case";

#[test]
fn a_program_passes_and_fails_as_its_spec_does() {
    let Some(project) = with_compiler(&[("right.yaml", &touching(4)), ("wrong.yaml", &touching(5))]) else { return };
    let ran = project.sh(&format!("perfspec export right.yaml {BUILD_AND_RUN}")).exits(0);
    ran.says("KTAP version 1\n1..3\n").says("\nok 3 samples[faults].count\n").says("does not check the snapshot");
    project.sh("cc -O2 -Wall -Wextra -Werror -static -o case case.c && ./case").exits(0);
    project
        .sh(&format!("perfspec export wrong.yaml {BUILD_AND_RUN}"))
        .exits(1)
        .says("is 4\nnot ok 3 samples[faults].count");
}

#[test]
fn every_spec_that_must_fail_by_an_expectation_or_by_loss_fails_in_c() {
    let Some(project) = with_compiler(&[]) else { return };
    let specs = support::project().join("harness/tests/language/must_fail");
    let report = project.sh(&format!("perfspec run '{}' --no-snapshots --format json", specs.display())).json();
    let mut tried = 0;
    for case in report["cases"].as_array().unwrap() {
        let mut keys =
            case["failures"].as_array().into_iter().flatten().map(|failure| failure["key"].as_str().unwrap());
        if case["verdict"] == "fail" && keys.any(|key| !key.starts_with("invariant.") || key == "invariant.loss") {
            let export =
                format!("perfspec export '{}' --exact --filter '{}'", specs.display(), case["name"].as_str().unwrap());
            project.sh(&format!("{export} {BUILD_AND_RUN}")).exits(1).says("not ok");
            tried += 1;
        }
    }
    assert!(tried >= 10, "only {tried} were tried");
}

#[test]
fn a_users_program_and_its_symbols_are_exported() {
    let files = [("fill.c", FILL), ("a.yaml", BY_SYMBOL), ("marked.c", MARKED), ("b.yaml", WITH_MARKS)];
    let Some(project) = with_compiler(&files) else { return };
    for flags in ["", "-no-pie", "-static"] {
        project.sh(&format!("cc -O1 {flags} -o fill fill.c && perfspec export a.yaml {BUILD_AND_RUN}")).exits(0);
    }
    project.sh("PAGES=15 ./case").exits(1).says("not ok");
    project.sh(&format!("perfspec export b.yaml {BUILD_AND_RUN}")).exits(0);
    project.sh("rm marked.c && ./case").exits(0);
}

#[test]
fn a_specs_text_stays_text() {
    let text = r#"*/ #error x ??/ %n \\ \" \u202e \n#error y\\"#;
    let spec =
        touching(4).replace("Each page faults once.", &format!("\"{text}\"")).replace("heap\n", "heap # */ oops \\\n")
            + &format!("  - {{ records: {{ comm: \"{text}\" }}, count: 0 }}\n");
    let spec = spec.replace("sample: [addr]", "sample: [addr], track: [comm]");
    let Some(project) = with_compiler(&[("b.yaml", &spec)]) else { return };
    let ran = project.sh(&format!("perfspec export b.yaml {BUILD_AND_RUN}")).exits(0);
    assert!(ran.stdout.lines().skip(2).all(|line| line.starts_with("ok ") && !line.contains('#')), "{}", ran.stdout);
}

#[test]
fn what_has_no_c_is_refused_by_name() {
    let project = Project::with(&[("a.yaml", &(touching(4) + "laws: true\n"))]);
    project.sh("perfspec export a.yaml -o case.c").exits(2).says("cannot export `laws`");
    assert!(!project.path("case.c").exists());
}

#[test]
fn a_program_changes_the_host_only_with_consent() {
    let Some(project) = with_compiler(&[]) else { return };
    let cases = [
        ("sysctl: { kernel.perf_event_max_stack: 100 }\n", "PERFSPEC_ALLOW_HOST_CHANGES=1"),
        ("tags: [hazardous]\n", "PERFSPEC_HAZARDOUS=1"),
    ];
    for (key, consent) in cases {
        project.write("a.yaml", &(touching(4) + key));
        project.sh(&format!("perfspec export a.yaml {BUILD_AND_RUN}")).exits(4).says(consent);
    }
    project.sh("PERFSPEC_HAZARDOUS=1 ./case").exits(0);
    // This program is only read, since a mistake in it would take a CPU offline.
    project.write("a.yaml", &touching(4).replace("workload:\n", "workload:\n  - hotplug: { offline: 1 }\n"));
    let text = project.sh("perfspec export a.yaml").exits(0).stdout;
    let main = text.rsplit_once("int main(").unwrap().1;
    assert!(main.split_once("need_root").unwrap().0.contains("need_consent(\"PERFSPEC_ALLOW_HOTPLUG\""), "{main}");
}

#[test]
fn loss_that_the_spec_allows_fails_no_program() {
    let Some(project) = with_compiler(&[]) else { return };
    let spec = std::fs::read_to_string(support::project().join("harness/tests/language/must_fail/loss_reported.yaml"));
    project.write("a.yaml", &spec.unwrap());
    project.sh(&format!("perfspec export a.yaml {BUILD_AND_RUN}")).exits(1).says("no record is lost");
    project.edit("a.yaml", "period: 1,", "period: 1, may_lose: true,");
    project.sh(&format!("perfspec export a.yaml {BUILD_AND_RUN}")).exits(0);
}
