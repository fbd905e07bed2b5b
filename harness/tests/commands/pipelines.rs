//! The scripts behind the pipeline files.

use crate::project::{Project, names, running, signals, skipping, touching};
use crate::support::{self, Ran, perf_events, program};
use serde_json::{Value, json};

fn script(name: &str, arguments: &str) -> String {
    format!("PERFSPEC=$(command -v perfspec) '{}/ci/pipelines/{name}' {arguments}", support::project().display())
}

/// Makes the project of a runner that has the profile `any.yaml`.
fn runner() -> Option<Project> {
    perf_events().and(program("bash"))?;
    if !nix::unistd::geteuid().is_root() {
        return support::skip("the script would call sudo");
    }
    // With a profile, an old warning in this machine's log would fail each run.
    let known = "known_failures: [{ cases: '(kernel log)', key: 'kernel.warning*', link: 'https://example.org/1' }]";
    Some(Project::with(&[("any.yaml", &format!("class: any\nmay_skip: ['*']\n{known}\n"))]))
}

/// Makes `perfspec` write its process id to `pid`.
fn note_pid(project: &mut Project) {
    project.mock("perfspec", &format!("echo $$ > pid; exec '{}' \"$@\"", env!("CARGO_BIN_EXE_perfspec")));
}

#[test]
fn a_runner_leaves_only_todays_results() {
    let Some(project) = runner() else { return };
    project.write("results/yesterday/run.json", "");
    project.write("results/notes.txt", "mine");
    project.write("specs/ours/a.yaml", &running(":"));
    project.sh(&script("run-suite", "spr-1 any.yaml --filter ours::")).exits(0).says("PASS ours::a");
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
fn a_job_that_died_is_collected_and_resumed_but_only_within_its_run() {
    let Some(mut project) = runner() else { return };
    note_pid(&mut project);
    project.write("specs/ours/a.yaml", &running(&signals("KILL")));
    project.write("specs/ours/b.yaml", &(running(":") + "tags: [measure]\n"));
    project.write("specs/ours/c.yaml", &running(":"));
    let job =
        |arguments| project.sh(&format!("MEASURE_OPTIONS='--filter ours::b' {}", script("runner-job", arguments)));
    let suite = "suite 1 spr-1 any.yaml --jobs 1 --filter ours::";
    job(suite).exits(137);
    job("collect 1 spr-1").exits(0);
    assert!(project.read("junit.xml").contains("the run stopped during this case"));
    job(suite).exits(1).says("FAIL ours::a: perfspec was killed").says("PASS ours::c");
    job("collect 1 spr-1").exits(0);
    project.sh("perfspec report measures").exits(0).says("PASS ours::b");
    job("collect 2 spr-1").exits(0);
    assert_eq!((project.files("results"), project.files("measures").len()), (vec!["spr-1/trouble.txt".into()], 0));
    job("suite 3 spr-1 absent.yaml").exits(2);
    job("collect 3 spr-1").exits(0);
    assert!(project.read("results/spr-1/trouble.txt").contains("absent.yaml"));
    job("suite 3 spr-1 any.yaml --filter ours::c").exits(0).says("PASS ours::b");
    job("collect 3 spr-1").exits(0);
    project.sh("perfspec report results").exits(0);
}

#[test]
fn a_runner_has_returned_only_if_it_booted_the_candidate_and_left_it() {
    let Some(_) = program("bash") else { return };
    let mut project = Project::with(&[(".cache/perfspec-job/run", "7\n"), (".cache/perfspec-job/kernel", "6.6.1\n")]);
    project.mock("uname", "echo $RUNNING");
    let returned = |settings: &str, run| {
        project.sh(&format!("{settings} {} {run} a ${{ROLE:-other}}", script("runner-job", "returned")))
    };
    returned("KERNEL=6.6.1 RUNNING=6.1.0", 7).exits(0);
    for (state, status) in [("running", 1), ("finished", 0)] {
        project.write(".cache/perfspec-job/results/a/run.json", &json!({ "state": state, "attempts": [] }).to_string());
        returned("ROLE=canary; KERNEL=6.6.1 RUNNING=6.1.0", 7).exits(status);
    }
    returned("KERNEL=6.6.1 RUNNING=6.6.1", 7).exits(1).says("still on 6.6.1");
    returned("KERNEL=6.6.2 RUNNING=6.1.0", 7).exits(1).says("did not boot 6.6.2");
    returned("KERNEL=6.6.1 RUNNING=6.1.0", 8).exits(1).says("did not boot 6.6.1");
}

/// Replaces the results of the runners `a` and `b`.
fn fleet_results(project: &Project, kernel: &str, verdict: &str) {
    project.sh("rm -rf results").exits(0);
    for runner in ["a", "b"] {
        project.results(&format!("results/{runner}"), kernel, None, &[json!({ "name": "x", "verdict": verdict })]);
    }
}

fn review_fleet(project: &Project, settings: &str) -> Ran {
    project.sh(&format!("{settings} {}", script("review-fleet", "a b")))
}

fn kernel_of(project: &Project, baseline: &str) -> Value {
    project.sh(&format!("cat {baseline}/results/a/run.json")).json()["machine"]["kernel"].clone()
}

#[test]
fn a_candidate_becomes_productions_baseline_only_when_asked() {
    let Some(_) = program("bash") else { return };
    let project = Project::new();
    let review = |settings| review_fleet(&project, settings);
    fleet_results(&project, "6.1.0", "pass");
    review("").exits(2).says("no baseline yet").says("No baseline was changed");
    review("ACCEPT=yes").exits(0).says("now the baseline production");
    review("").exits(0).says("now the baseline production").says("The history of the results");
    fleet_results(&project, "6.12.0", "pass");
    review("KERNEL=6.12.0").exits(0).says("now the baseline candidate-6.12.0");
    review("").exits(0).says("a is on 6.12.0, and keeps its baseline from 6.1.0");
    assert_eq!(kernel_of(&project, "baselines/production"), "6.1.0");
    fleet_results(&project, "6.13.0", "fail");
    review("KERNEL=6.13.0 BASELINE=candidate-6.12.0")
        .exits(1)
        .says("x: pass -> fail")
        .says("fails, because a case failed");
    fleet_results(&project, "6.1.0", "pass");
    review("BASELINE=candidate-6.12.0").exits(0).says("No baseline was changed");
    assert_eq!(kernel_of(&project, "baselines/candidate-6.12.0"), "6.12.0");
    fleet_results(&project, "6.12.0", "pass");
    review("KERNEL=6.12.0 SAVE_AS=production").exits(0);
    assert_eq!(kernel_of(&project, "baselines/production"), "6.12.0");
    review("SAVE_AS=../up").exits(2).says("cannot name a baseline");
}

#[test]
fn a_runner_that_sent_nothing_is_named_and_keeps_its_baseline() {
    let Some(_) = program("bash") else { return };
    let project = Project::new();
    let review = |settings| review_fleet(&project, settings);
    fleet_results(&project, "6.1.0", "pass");
    review("ACCEPT=yes").exits(0);
    fleet_results(&project, "6.1.1", "pass");
    project.sh("rm -r results/a").exits(0);
    review("").exits(2).says("the runner sent no results");
    assert_eq!(names(&project.sh("cat review/diff.json").json()["regressions"]), ["(runner a)"]);
    project.write("results/b/cases/0.json", "");
    review("ACCEPT=yes").exits(2).says("No baseline was changed");
    assert_eq!(kernel_of(&project, "baselines/production"), "6.1.0");
}

#[test]
fn gitlabs_review_keeps_the_baselines_in_the_registry_and_only_from_the_default_branch() {
    let Some(_) = program("bash") else { return };
    let mut project = Project::with(&[("expected/a", ""), ("expected/b", "")]);
    project.sh("perfspec init --ci gitlab").exits(0);
    let pipeline: serde_yaml::Value = serde_yaml::from_str(&project.read("ci/pipelines/gitlab-ci.yml")).unwrap();
    project.write("job", pipeline["perfspec-review"]["script"][0].as_str().unwrap());
    let curl = "case $* in *--upload-file*) cp baselines.tar.gz registry ;;
        *) if [ -n \"$HTTP\" ]; then echo $HTTP; elif cp registry baselines.tar.gz; then echo 200; else echo 404; fi; esac";
    project.mock("curl", curl);
    let job = |kernel: &str, settings: &str| {
        fleet_results(&project, kernel, "pass");
        let settings =
            format!("PERFSPEC=$(command -v perfspec) CI_DEFAULT_BRANCH=main CI_COMMIT_BRANCH=main {settings}");
        project.sh(&format!("rm -rf baselines*; {settings} bash -e job"))
    };
    job("6.1.0", "ACCEPT=yes").exits(0);
    job("6.1.1", "ACCEPT=yes CI_COMMIT_BRANCH=topic").exits(0);
    job("6.1.2", "ACCEPT=yes HTTP=503").exits(2).says("HTTP 503");
    job("6.1.3", "").exits(0);
    assert_eq!(kernel_of(&project, "review/baseline"), "6.1.0");
}

#[test]
fn init_writes_every_script_that_a_pipeline_calls() {
    for (service, own, pipeline) in [
        ("github", "other", ".github/workflows/perfspec-runner.yml"),
        ("gitlab", "other", ".gitlab-ci.yml"),
        ("gitlab", ".gitlab-ci.yml", "ci/pipelines/gitlab-ci.yml"),
        ("ansible", "ci/ansible/inventory.yml", "ci/ansible/roles/perfspec/tasks/attempt.yml"),
        ("tmt", "other", "ci/tmt/perfspec.fmf"),
        ("kirk", "other", "ci/kirk/install"),
        ("lava", "other", "ci/lava/perfspec.yaml"),
    ] {
        let project = Project::with(&[(own, "mine")]);
        project.sh(&format!("perfspec init --ci {service}")).exits(0).says(&format!("wrote {pipeline}"));
        let files = project.files("");
        let text: String = files.iter().map(|file| project.read(file)).collect();
        let paths =
            text.match_indices("ci/").map(|(at, _)| text[at..].split([' ', '\n', '"', ',', ')']).next().unwrap());
        let scripts = Vec::from_iter(paths.filter(|path| path.matches('/').count() == 2 && !path.contains(['.', '$'])));
        assert!(!scripts.is_empty(), "{service}");
        scripts.iter().for_each(|script| drop(project.sh(&format!("ls {script} && test -x {script}")).exits(0)));
        project.sh(&format!("perfspec init --ci {service}")).exits(0);
        assert_eq!((project.files(""), project.read(own)), (files, "mine".into()));
    }
}

#[test]
fn init_does_not_mix_new_scripts_with_those_of_another_release() {
    let project = Project::with(&[("ci/pipelines/run-suite", "#!/bin/sh\n")]);
    project.sh("perfspec init --ci ansible").exits(2).says("would not work with your ci/pipelines/run-suite");
    assert_eq!(project.files("").len(), 1);
    project.sh("rm -r ci; perfspec init --ci github; echo >> ci/pipelines/review; perfspec init --ci ansible").exits(0);
}

#[test]
fn a_runner_restarts_only_into_a_kernel_that_is_installed_and_loaded() {
    let Some(_) = program("bash") else { return };
    let mut project = Project::with(&[("boot/vmlinuz-6.6.1", ""), ("boot/initramfs-6.6.1.img", "")]);
    for name in ["kexec", "systemd-run", "sudo"] {
        project.mock(name, "echo \"${0##*/} $*\"; exit $STATUS");
    }
    let boot = |status: u8, arguments| {
        project.sh(&format!("STATUS={status} BOOT_FOLDER=boot {}", script("boot-kernel", arguments)))
    };
    let booted = boot(0, "6.6.1").exits(0).says("--load boot/vmlinuz-6.6.1 --initrd boot/initramfs-6.6.1.img");
    booted.says("panic=10").says("systemctl kexec");
    assert!(!boot(1, "6.6.1").exits(1).stdout.contains("systemctl"));
    assert_eq!(boot(0, "6.6.2").exits(2).says("install that kernel").stdout, "");
    boot(0, "--back $(uname -r)").exits(0).says("systemctl reboot");
    for idle in ["--load 6.6.1", "--back 6.6.1"] {
        assert!(!boot(0, idle).exits(0).stdout.contains("systemctl"));
    }
}

#[test]
fn lava_gets_each_verdict_as_it_happens() {
    let Some(()) = perf_events() else { return };
    let mut project = Project::with(&[("specs/ours/a b.yaml", &touching(4)), ("specs/ours/c.yaml", &touching(5))]);
    project.write("specs/ours/d.yaml", &skipping());
    project.write("specs/ours/e.yaml", &running(&signals("KILL")));
    project.sh("perfspec init --ci lava").exits(0);
    note_pid(&mut project);
    project.mock("lava-test-case", "echo \"$1 $3\" >> reported");
    project.sh("PERFSPEC_OPTIONS='--no-snapshots --filter ours::' ci/lava/run").says("# starting ours::e");
    assert_eq!(project.read("reported"), "ours.a-b pass\nours.c fail\nours.d skip\nperfspec-run fail\n");
}
