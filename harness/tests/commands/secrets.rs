//! What is secret on a kernel's command line stays out of results and reports.

use crate::project::{Project, rerun_line, running, touching};
use crate::support::lab_kernel;
use serde_json::{Value, json};

#[test]
fn a_guests_results_keep_its_tuning_and_none_of_its_secrets() {
    let Some(kernel) = lab_kernel() else { return };
    let project = Project::with(&[("specs/a.yaml", &touching(5))]);
    let guest = format!("perfspec vm --kernel '{}' --append 'mitigations=off db.password=hunter22'", kernel.display());
    let ran = project.sh(&format!("{guest} -- run --out out")).exits(1);
    assert!(!format!("{ran:?}").contains("hunter22"), "{ran:?}");
    project.sh("grep -r hunter22 out").exits(1);
    assert!(project.read("out/run.json").contains("mitigations=off db.password=(hidden)"));
    project.sh(rerun_line(&ran)).exits(2).says("put the value back");
}

#[test]
fn a_diff_of_older_results_shows_what_was_tuned_and_no_secret() {
    let project = Project::new();
    for (folder, line) in [("old", "preempt=none token=hunter22"), ("new", "preempt=full token=hunter23")] {
        project.results(folder, "6.1.0", None, &[json!({ "name": "a" })]);
        let mut run: Value = serde_json::from_str(&project.read(&format!("{folder}/run.json"))).unwrap();
        run["machine"]["command_line"] = json!(line);
        project.write(&format!("{folder}/run.json"), &run.to_string());
    }
    for format in ["text", "markdown", "html", "json"] {
        let ran = project.sh(&format!("perfspec diff old new --format {format}")).exits(0).says("full");
        assert!(!ran.stdout.contains("hunter2"), "{}", ran.stdout);
    }
}

#[test]
fn a_program_that_prints_the_command_line_brings_no_secret_into_results() {
    let Some(kernel) = lab_kernel() else { return };
    let project = Project::with(&[("specs/a.yaml", &running("cat /proc/cmdline; exit 1"))]);
    let guest = format!("perfspec vm --kernel '{}' --append db.password=hunter22", kernel.display());
    let ran = project.sh(&format!("{guest} -- run --out out --format json")).exits(1);
    assert!(!format!("{ran:?}").contains("hunter22"), "{ran:?}");
    assert!(ran.json()["cases"][0]["details"].as_str().unwrap().contains("db.password=(hidden)"), "{ran:?}");
    project.sh("grep -r hunter22 out/cases out/run.json").exits(1);
}
