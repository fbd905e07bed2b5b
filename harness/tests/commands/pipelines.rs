//! The scripts behind the pipeline files.

use crate::project::{Project, names};
use crate::support::{self, perf_events, program};
use serde_json::json;

fn script(name: &str, arguments: &str) -> String {
    format!("PERFSPEC=$(command -v perfspec) '{}/ci/pipelines/{name}' {arguments}", support::project().display())
}

#[test]
fn a_runner_leaves_only_todays_results() {
    let Some(_) = perf_events().and(program("bash")) else { return };
    if !nix::unistd::geteuid().is_root() {
        return support::skip("the script would call sudo").unwrap_or(());
    }
    let project = Project::with(&[("any.yaml", "class: any\nmay_skip: ['*']\n"), ("results/yesterday/run.json", "")]);
    project.write("results/notes.txt", "mine");
    let case = project.sh("perfspec list --builtin").exits(0).stdout.lines().next().unwrap().to_owned();
    // The verdict is not checked, because this machine's log may hold an old warning.
    project.sh(&script("run-suite", &format!("spr-1 any.yaml --exact --filter '{case}'")));
    assert!(project.files("results").iter().all(|file| file.starts_with("spr-1/") || file == "notes.txt"));
    assert_eq!(project.read("results/notes.txt"), "mine");
    assert!(project.read("junit.xml").contains("<testcase"));
    project.sh(&script("review", "baseline results")).exits(2).says("no baseline yet").says("ACCEPT=yes");
    project.sh(&format!("ACCEPT=yes {}", script("review", "baseline results"))).exits(0);
}

#[test]
fn the_review_publishes_a_regression_and_fails() {
    let Some(_) = program("bash") else { return };
    let project = Project::new();
    project.results("baseline/spr-1", "6.1.0", None, &[json!({ "name": "x" })]);
    project.results("results/spr-1", "6.12.0", None, &[json!({ "name": "x", "verdict": "skip" })]);
    project.sh(&script("review", "baseline results")).exits(1).says("x: pass -> skip");
    assert_eq!(names(&project.sh("cat review/diff.json").json()["regressions"]), ["x"]);
    assert!(
        project.read("review/diff.md").contains("1 regression")
            && project.read("review/diff.html").contains("1 regression")
    );
}

#[test]
fn init_writes_a_pipeline_whose_scripts_are_all_there() {
    for (service, own, pipeline) in [
        ("github", "other", ".github/workflows/perfspec.yml"),
        ("gitlab", "other", ".gitlab-ci.yml"),
        ("gitlab", ".gitlab-ci.yml", "ci/pipelines/gitlab-ci.yml"),
    ] {
        let project = Project::with(&[(own, "mine")]);
        project.sh(&format!("perfspec init --ci {service}")).exits(0).says(&format!("wrote {pipeline}"));
        let (text, files) = (project.read(pipeline), project.files(""));
        serde_yaml::from_str::<serde_yaml::Value>(&text).unwrap();
        let scripts: Vec<&str> = text.split_whitespace().filter(|word| word.starts_with("ci/pipelines/")).collect();
        assert_eq!(scripts.len(), 4);
        scripts.iter().for_each(|script| drop(project.sh(&format!("test -x {script}")).exits(0)));
        project.sh(&format!("perfspec init --ci {service}")).exits(0);
        assert_eq!((project.files(""), project.read(own)), (files, "mine".into()));
    }
}

#[test]
fn a_runner_restarts_only_into_a_kernel_that_is_installed_and_loaded() {
    let Some(_) = program("bash") else { return };
    let project = Project::with(&[("boot/vmlinuz-6.6.1", ""), ("boot/initramfs-6.6.1.img", "")]);
    for mock in ["kexec", "systemd-run", "sudo"] {
        project.write(&format!("mocks/{mock}"), "#!/bin/sh\necho \"${0##*/} $*\"; exit $STATUS\n");
    }
    let boot = |status: u8, release| {
        let mocked = format!("chmod +x mocks/*; PATH=\"$PWD/mocks:$PATH\" STATUS={status} BOOT_FOLDER=boot");
        project.sh(&format!("{mocked} {}", script("boot-kernel", release)))
    };
    boot(0, "6.6.1")
        .exits(0)
        .says("--load boot/vmlinuz-6.6.1 --initrd boot/initramfs-6.6.1.img")
        .says("systemctl kexec");
    assert!(!boot(1, "6.6.1").exits(1).stdout.contains("systemctl"));
    assert_eq!(boot(0, "6.6.2").exits(2).says("install that kernel").stdout, "");
}
