//! Tests of `run --resume`, and of what the other commands make of a run that died.

use crate::project::{Project, names, running, signals, touching, verdicts};
use crate::support::{Ran, perf_events};
use serde_json::Value;
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

/// Makes a project whose cases note their names in `ran`, and then run these scripts.
fn with_scripts(scripts: &[(&str, &str)]) -> Option<Project> {
    perf_events()?;
    let project = Project::new();
    for (name, script) in scripts {
        project.write(&format!("specs/{name}.yaml"), &running(&format!("echo {name} >> ran; {script}")));
    }
    Some(project)
}

/// The second of these three cases kills the run.
fn with_killer() -> Option<Project> {
    with_scripts(&[("a", ":"), ("b", &signals("KILL")), ("c", ":")])
}

fn attempt(project: &Project, options: &str) -> Ran {
    project.sh(&format!("echo $$ > pid; exec perfspec run --out out --resume {options}"))
}

#[track_caller]
fn dies(project: &Project, options: &str) -> Ran {
    let ran = attempt(project, options);
    assert_eq!(ran.code, None, "{ran:?}");
    ran
}

/// Makes the last attempt look as if the machine has restarted since.
fn restart(project: &Project) {
    let mut run: Value = serde_json::from_str(&project.read("out/run.json")).unwrap();
    run["attempts"].as_array_mut().unwrap().last_mut().unwrap()["boot_id"] = "0123-abcd".into();
    project.write("out/run.json", &run.to_string());
}

/// Returns the text of each file in the result folder that has this.
fn stored(project: &Project, part: &str) -> BTreeMap<String, String> {
    let files = project.files("out").into_iter().filter(|file| !file.contains("/.") && file.ends_with(".json"));
    files
        .map(|file| (project.read(&format!("out/{file}")), file))
        .filter(|own| own.0.contains(part))
        .map(|own| (own.1, own.0))
        .collect()
}

#[test]
fn no_result_is_lost_or_doubled_wherever_a_run_is_killed() {
    let names = Vec::from_iter((10..20).map(|number| format!("case{number}")));
    let Some(project) = with_scripts(&Vec::from_iter(names.iter().map(|name| (name.as_str(), ":")))) else { return };
    let (mut random, mut convictions, mut retrials) = (fastrand::Rng::with_seed(30), 0, 0);
    for point in 0..50 {
        project.sh("rm -rf out; : > ran").exits(0);
        let (jobs, mut finished) = (random.u8(1..=3), BTreeMap::new());
        // At every third point, the resumed run is killed too.
        for _ in 0..=usize::from(point % 3 == 0) {
            let script = format!("exec perfspec run --out out --resume --format ktap --jobs {jobs} 2>/dev/null");
            let mut child = project.shell(&script).stdout(Stdio::piped()).spawn().unwrap();
            let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
            lines.by_ref().take(random.usize(..2 * names.len() + 3)).for_each(drop);
            std::thread::sleep(Duration::from_micros(random.u64(..10_000)));
            child.kill().unwrap();
            child.wait().unwrap();
            for (file, text) in stored(&project, "\"verdict\"") {
                let runs = project.read("ran").matches(&file["cases/".len()..file.len() - ".json".len()]).count();
                finished.entry(file).or_insert((text, runs));
            }
        }
        let ran = attempt(&project, &format!("--format json --jobs {jobs}"));
        let (report, files) = (ran.json(), stored(&project, "\"verdict\""));
        assert_eq!(self::names(&report["cases"]), names, "point {point}: {ran:?}");
        assert_eq!(project.files("out/cases").len(), names.len(), "point {point}");
        assert_eq!(files.len(), names.len(), "point {point}");
        for (file, (text, runs)) in finished {
            let name = &file["cases/".len()..file.len() - ".json".len()];
            assert_eq!((&files[&file], project.read("ran").matches(name).count()), (&text, runs), "point {point}");
        }
        let failed =
            Vec::from_iter(report["cases"].as_array().unwrap().iter().filter(|case| case["verdict"] != "pass"));
        assert!(failed.iter().all(|case| case["failures"][0]["key"] == "run.killed"), "point {point}: {ran:?}");
        convictions += failed.len();
        retrials += ran.stdout.matches("tried alone").count();
        let ran = ran.exits(i32::from(!failed.is_empty()));
        assert_eq!(verdicts(&project.sh("perfspec report out --format json")), verdicts(&ran));
    }
    assert!(convictions > 0 && retrials > 0, "the kills missed: {convictions} convictions, and {retrials} retrials");
}

#[test]
fn the_case_that_was_running_fails_and_does_not_run_again() {
    let Some(project) = with_killer() else { return };
    let ktap = dies(&project, "--format ktap").stdout;
    assert_eq!(ktap, "KTAP version 1\n1..4\n# starting a\nok 1 a\n# starting b\n");
    let ran = attempt(&project, "").exits(1).says("resuming after 1 of 3 cases; perfspec was killed during b");
    ran.says("FAIL b: perfspec was killed during this case").says("2 pass, 1 fail");
    let files = stored(&project, "\"verdict\"");
    attempt(&project, "").exits(1).says("the run had finished").says("2 pass, 1 fail");
    assert_eq!((project.read("ran"), stored(&project, "\"verdict\"")), ("a\nb\nc\n".into(), files));
}

/// Makes a project in which `guilty` runs this script as soon as `bystander` is running too.
fn with_bystander(script: &str) -> Option<Project> {
    let guilty = format!("until [ -e waiting ]; do sleep 0.01; done; {script}");
    with_scripts(&[
        ("bystander", "[ -e waiting ] || { touch waiting; sleep 60; }"),
        ("guilty", &guilty),
        ("later", ":"),
    ])
}

#[test]
fn cases_that_ran_together_are_tried_alone() {
    let Some(project) = with_bystander(&signals("KILL")) else { return };
    dies(&project, "--jobs 2");
    dies(&project, "--jobs 2").says("during bystander and guilty").says("PASS bystander").says("tried alone");
    let ran = attempt(&project, "--jobs 2 --format json").exits(1);
    assert_eq!(verdicts(&ran), ["bystander pass", "guilty fail", "later pass"]);
    assert!(project.read("ran").ends_with("\nbystander\nguilty\nlater\n"));
}

#[test]
fn a_restart_that_no_case_repeats_alone_still_fails_the_run() {
    let once = format!("[ -e once ] || {{ touch once; {}; }}", signals("KILL"));
    let Some(project) = with_bystander(&once) else { return };
    dies(&project, "--jobs 2");
    restart(&project);
    for _ in 0..2 {
        let ran = attempt(&project, "--format json").exits(1).says("none of them did that alone");
        assert_eq!(verdicts(&ran), ["bystander pass", "guilty pass", "later pass", "(kernel log) fail"]);
        assert_eq!(ran.json()["cases"][3]["failures"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn after_a_restart_the_failure_quotes_the_log_of_that_boot() {
    let Some(mut project) = with_killer() else { return };
    let log = "BUG: in perf_x\\nKernel panic - not syncing: Fatal exception";
    project.mock("journalctl", &format!("case $* in *--boot=0123abcd*) printf '{log}'; esac"));
    dies(&project, "--jobs 1");
    restart(&project);
    attempt(&project, "")
        .exits(1)
        .says("FAIL b: the kernel panicked (Fatal exception) during")
        .says("| BUG: in perf_x");
    assert_eq!(project.sh("cat out/cases/b.json").json()["failures"][0]["key"], "kernel.lost");
}

#[test]
fn one_interrupt_is_forgiven_and_a_second_in_the_same_case_is_not() {
    let Some(project) = with_scripts(&[("a", &signals("TERM")), ("b", ":")]) else { return };
    dies(&project, "--jobs 1");
    dies(&project, "--jobs 1").says("the run was interrupted during a");
    attempt(&project, "").exits(1).says("FAIL a: the run was interrupted twice").says("PASS b");
    assert_eq!(project.read("ran"), "a\na\nb\n");
}

#[test]
fn a_repeat_that_failed_before_the_run_died_still_counts() {
    let turns = format!("case $(wc -l < ran) in 1) exit 1 ;; 2) {} ;; esac", signals("TERM"));
    let Some(project) = with_scripts(&[("a", &turns)]) else { return };
    dies(&project, "--repeat 3 --jobs 1");
    attempt(&project, "--repeat 3").exits(1).says("FAIL a").says("from a run before the run was interrupted");
    assert_eq!(project.read("ran"), "a\n".repeat(5));
}

#[test]
fn an_error_of_perfspecs_own_is_blamed_on_no_case() {
    let Some(project) = with_scripts(&[("a", ":"), ("b", "[ -e once ] || mkdir once out/cases/c.json"), ("c", ":")])
    else {
        return;
    };
    attempt(&project, "--jobs 1").exits(2);
    project.sh("rmdir out/cases/c.json").exits(0);
    restart(&project);
    attempt(&project, "").exits(0).says("perfspec gave up").says("3 pass");
}

#[test]
fn a_case_runs_again_after_the_disk_was_full() {
    let Some(project) = with_scripts(&[("a", "[ -e once ] || { touch once; cat /dev/zero > out/filler; true; }")])
    else {
        return;
    };
    if project.sh("unshare --mount true").code != Some(0) {
        return crate::support::skip("this user may not mount a file system").unwrap_or(());
    }
    let script = "mount -t tmpfs -o size=256k small out && ! perfspec run --out out && rm out/filler && perfspec run --out out --resume";
    project.sh(&format!("mkdir out; unshare --mount sh -c '{script}'")).exits(0).says("No space left").says("1 pass");
}

#[test]
fn a_damaged_result_is_set_aside_and_holds_back_no_other_runner() {
    let Some(project) = with_scripts(&[("a", ":"), ("b", ":"), ("c", ":")]) else { return };
    attempt(&project, "--jobs 1").exits(0);
    project.sh("mkdir fleet; cp -R out fleet/cases; : > out/cases/a.json; head -c 99 /dev/zero > out/cases/c.json; cp -R out fleet/bad");
    project.sh("perfspec report fleet").exits(2).says("cases: 3 cases").says("bad: no case ran").says("damaged");
    attempt(&project, "--jobs 1").exits(0).says("c.json.damaged").says("3 pass");
    assert_eq!(project.read("ran"), "a\nb\nc\na\nc\n");
    project.write("out/trouble.txt", "it never came back\n");
    project.sh("perfspec report out").exits(2).says("it never came back");
    project.sh("perfspec run --out out").exits(2).says("trouble.txt");
}

#[test]
fn a_dry_run_finds_mistakes_and_runs_nothing() {
    let Some(project) = with_scripts(&[("a", ":")]) else { return };
    project.sh("perfspec run --dry-run --out out").exits(0).says("No case was run");
    project.sh("perfspec run --dry-run --runner absent").exits(2).says("absent");
    project.sh("perfspec run --dry-run --filter absent").exits(2);
    assert_eq!(project.files(""), ["specs/a.yaml"]);
}

#[test]
fn a_folder_of_another_kernel_or_suite_is_refused_and_left_alone() {
    let Some(project) = with_killer() else { return };
    dies(&project, "--jobs 1");
    let refuses = |options: &str, why: &str| {
        let before = stored(&project, "");
        attempt(&project, options).exits(2).says(why);
        assert_eq!((stored(&project, ""), project.read("ran")), (before, "a\nb\n".into()));
    };
    refuses("--exclude c", "it has other cases, such as c");
    for option in ["--repeat 2", "--no-snapshots", "--update"] {
        refuses(option, &format!("differs from this one in {}", option.trim_end_matches(" 2")));
    }
    refuses("--expect-kernel 0.1", "0.1");
    project.write("any.yaml", "class: any\n");
    refuses("--runner any.yaml", "another runner class");
    project.edit("specs/c.yaml", "echo c", "echo d");
    refuses("", "another suite");
    project.edit("specs/c.yaml", "echo d", "echo c");
    project.edit("out/run.json", "\"kernel\": \"", "\"kernel\": \"1");
    refuses("", "another kernel");
    project.sh("perfspec run --resume").exits(2).says("needs --out");
    project.edit("out/run.json", "\"kernel\": \"1", "\"kernel\": \"");
    project.sh("PERFSPEC_RESUME=1 perfspec run --out out").exits(1).says("2 pass, 1 fail");
}

#[test]
fn an_unfinished_run_is_compared_and_reported_but_never_passes() {
    let Some(project) = with_scripts(&[("b", ":"), ("c", ":")]) else { return };
    project.write("specs/a.yaml", &(touching(4) + "snapshot: none\n"));
    project.sh("perfspec run --out old").exits(0);
    project.edit("specs/a.yaml", "count: 4", "count: 5");
    project.write("specs/b.yaml", &running(&signals("KILL")));
    dies(&project, "--jobs 1");
    let diff = project.sh("perfspec diff old out --format json").exits(2).says("stopped during b, after 1 of 3 cases");
    assert_eq!(names(&diff.json()["regressions"]), ["(whole run)", "a"]);
    assert_eq!(names(&diff.json()["undecided"]), ["b", "c"]);
    project.sh("perfspec diff out old").exits(2).says("the old run stopped before the case");
    project.sh("perfspec diff out out --filter nothing_of_these").exits(2);
    assert!(!project.sh("perfspec history old out").exits(2).stdout.contains("No longer run"));
    project.sh("perfspec report out").exits(2).says(": 1 fail, 1 error, 1 not run");
    project.sh("perfspec accept out").exits(2).says("--resume");
    for format in ["pretty", "json", "junit", "ktap", "kcidb", "tmt"] {
        project.sh(&format!("perfspec report out --format {format}")).exits(2).says("during this case");
    }
}

#[test]
fn a_run_under_vm_goes_on_and_blames_no_case_for_the_death_of_the_host() {
    let Some(project) = Project::new().with_lab() else { return };
    for name in ["a", "b"] {
        project.write(&format!("specs/{name}.yaml"), &(touching(4) + "snapshot: none\n"));
    }
    let command = "perfspec vm --kernel lab -- run --out out --resume";
    project.sh(command).exits(0);
    project.edit("out/run.json", "\"finished\"", "\"running\"");
    project.write("out/cases/b.json", r#"{ "state": "running", "name": "b" }"#);
    let first = project.read("out/cases/a.json");
    project.sh(command).exits(0).says("resuming after 1 of 2 cases").says("2 pass");
    assert_eq!(project.read("out/cases/a.json"), first);
}
