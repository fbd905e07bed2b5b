//! Signals, full disks, other runs and hostile names.

use crate::project::{Project, running, skipping, touching, wait_for, wait_for_end};
use crate::support::perf_events;
use serde_json::json;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};

/// Starts a run whose first case passes and whose second never ends. Returns the run and the pid of the second
/// workload.
fn stuck_run(project: &Project) -> (Child, String) {
    let script = format!("echo $$ > '{}'; exec sleep 600", project.path("pid").display());
    project.write("specs/a.yaml", &touching(4));
    project.write("specs/b.yaml", &(running(&script) + "timeout: 100s\n"));
    let mut run = project.shell("mkdir tmp; TMPDIR=$PWD/tmp exec perfspec run --jobs 1 --update --out out");
    let child = run.stdout(Stdio::null()).spawn().unwrap();
    let pid = || std::fs::read_to_string(project.path("pid")).ok()?.strip_suffix('\n').map(str::to_owned);
    (child, wait_for("the workload", pid))
}

#[test]
fn a_signal_leaves_whole_files_and_no_workload() {
    let Some(()) = perf_events() else { return };
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGKILL] {
        let project = Project::new();
        let (mut run, workload) = stuck_run(&project);
        project.sh(&format!("kill -{signal} {}", run.id())).exits(0);
        assert_eq!(run.wait().unwrap().signal(), Some(signal));
        wait_for_end(&workload);
        wait_for("the scratch files to go", || project.files("tmp").is_empty().then_some(()));
        assert_eq!(project.files("snapshots"), ["a.snap"]);
        project.sh("perfspec diff out out").exits(2).says("stopped during b, after 1 of 2 cases");
        project.sh("perfspec run specs/a.yaml --out out && perfspec diff out out").exits(0);
    }
}

#[test]
fn two_runs_share_a_machine_but_not_a_result_folder() {
    let Some(()) = perf_events() else { return };
    let project = Project::new();
    let (mut run, _) = stuck_run(&project);
    let same_folder = project.sh("perfspec run specs/a.yaml --out out");
    let other_folder = project.sh("perfspec run specs/a.yaml --out other");
    run.kill().and_then(|()| run.wait()).unwrap();
    same_folder.exits(2).says("another run is writing there");
    other_folder.exits(0);
    assert_eq!(project.files("out"), ["cases/a.json", "cases/b.json", "run.json"]);
}

#[test]
fn a_write_that_fails_half_way_leaves_the_old_file() {
    // A limit on file size cuts a write short just as a full disk does.
    let full = "trap '' XFSZ; ulimit -f";
    let old = "---\ndescription: x\n---\nold\n";
    let project = Project::with(&[("specs/x.yaml", &skipping()), ("snapshots/x.snap", old)]);
    project.results("reviewed", "6.1.0", None, &[json!({ "name": "x", "transcript": "new\n".repeat(1000) })]);
    project.sh(&format!("{full} 1; perfspec accept reviewed")).exits(2).says("cannot write snapshots/x.snap");
    assert_eq!((project.files("snapshots"), project.read("snapshots/x.snap")), (vec!["x.snap".into()], old.into()));
    project.sh(&format!("{full} 0; perfspec run --out out")).exits(2).says("cannot write out/run.json");
    assert!(project.files("out").is_empty());
}

#[test]
fn a_folder_of_other_files_is_not_cleared_for_results() {
    let project = Project::with(&[("specs/x.yaml", &skipping()), ("mine/cases/thesis.json", "{}")]);
    project.sh("perfspec run --out mine").exits(2).says("mine/cases/thesis.json are not perfspec's results; move");
    assert_eq!(project.files("mine"), ["cases/thesis.json"]);
}

#[test]
fn matrix_values_cannot_place_files_elsewhere() {
    let Some(()) = perf_events() else { return };
    let spec = touching(4).replace("Each page", "$who") + "matrix: { who: ['/../../../up', a/b, a_b] }\n";
    let project = Project::with(&[("p/specs/x.yaml", &spec)]);
    project.sh("cd p; perfspec run --out out; perfspec run --update").exits(0);
    let folders: Vec<String> =
        project.files("").iter().map(|file| file.rsplit_once('/').unwrap().0.to_owned()).collect();
    let expected = [&["p/out/captures"; 3][..], &["p/out/cases"; 3], &["p/out"], &["p/snapshots"; 3], &["p/specs"]];
    assert_eq!(folders, expected.concat());
}
