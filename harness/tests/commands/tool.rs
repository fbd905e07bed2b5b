//! Specs with a `recorder`: how the tool is chosen and kept apart, and what its faults look like.

use crate::project::{Project, rerun_line, touching, verdicts, wait_for_end};
use crate::support::{perf_events, program, reference};

const SPEC: &str = "about: Four pages fault.
snapshot: none
recorder: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -d -- <workload>
readers: { lines: 'perf script -F tid,addr,ip,sym,dso' }
workload:
  - map: { name: heap, size: 16K }
  - touch: heap
expect:
  - { printed: { by: lines, addr: heap }, count: 4, all: { symbol: touch } }
  - { printed: lines, agrees: true }
";

/// Makes a project whose `./fake` is `perf`, except for these branches of a shell's `case $1`.
fn with_fake(branches: &str) -> Option<Project> {
    perf_events()?;
    let real = program("perf")?;
    let fake = format!("#!/bin/sh\nreal='{}'\ncase $1 in\n{branches}\nesac\nexec \"$real\" \"$@\"\n", real.display());
    let project = Project::with(&[("specs/a.yaml", SPEC), ("fake", &fake)]);
    project.sh("chmod +x fake").exits(0);
    Some(project)
}

fn versioned(branches: &str) -> Option<Project> {
    with_fake(&format!("--version) echo \"perf version $VERSION\"; exit;;\n{branches}"))
}

#[test]
fn without_a_tool_a_case_skips_and_a_wrong_name_is_an_error() {
    let Some(()) = perf_events() else { return };
    let project = Project::with(&[("specs/a.yaml", SPEC)]);
    project.sh("self=$(command -v perfspec); PATH=/nowhere \"$self\" run").says("SKIP a").says("--perf");
    project.sh("perfspec run --perf ./missing").exits(2).says("./missing");
    project.sh("PERFSPEC_PERF=specs perfspec run").exits(2).says("folder");
}

#[test]
fn a_tool_that_hangs_fails_with_its_output_and_leaves_no_process() {
    let hang = "echo stuck here >&2; setsid sleep 1000 & echo $! $$ >\"$PIDS\"; trap '' TERM INT; sleep 1000";
    for (command, title) in [("record", "the recorder"), ("script", "the reader \"lines\"")] {
        let Some(project) = with_fake(&format!("{command}) {hang};;")) else { return };
        project.edit("specs/a.yaml", "snapshot:", "timeout: 5s\nsnapshot:");
        let ran = project.sh("PIDS=$PWD/pids perfspec run --perf ./fake").exits(1);
        ran.says(&format!("FAIL a: {title} did not end within the timeout of 5s")).says("| stuck here");
        project.read("pids").split_whitespace().for_each(wait_for_end);
    }
}

#[test]
fn each_way_to_go_wrong_is_named() {
    let ways = [
        ("script) echo last words >&2; kill -SEGV $$;;", "the reader \"lines\" was killed by SIGSEGV", "| last words"),
        ("script) echo green bottles; exit;;", "perfspec cannot read", "green bottles"),
        ("script) exec yes;;", "was stopped after it had printed 16 MiB", "| y"),
        ("script) \"$real\" \"$@\" | sed s/touch/load/; exit;;", "symbol was load, not touch", "disagree on symbol"),
        ("script) \"$real\" \"$@\" | sed 1d; exit;;", "disagree on the number of samples", "lines: "),
        ("record) echo no way >&2; exit 3;;", "the recorder exited with status 3", "| no way"),
        ("record) exit;;", "the recorder ended without running the workload", "recorder: "),
        ("record) \"$real\" \"$@\"; rm perf.data; exit;;", "the recorder wrote no perf.data", "recorder: "),
        ("record) \"$real\" \"$@\"; echo junk >perf.data; exit;; script) exit;;", "cannot be read", "recorder: "),
    ];
    for (branches, headline, detail) in ways {
        let Some(project) = with_fake(branches) else { return };
        let ran = project.sh("perfspec run --perf ./fake").exits(1).says("FAIL a").says(headline).says(detail);
        assert!(rerun_line(&ran).contains("/fake") && !ran.stdout.contains("in C:"), "{}", ran.stdout);
    }
}

#[test]
fn a_mistake_in_a_spec_does_not_pass_for_an_empty_selection() {
    let mistakes = [
        (
            "by: lines, addr: heap }, count: 4, all: { symbol: touch }",
            "by: lines, symbol: tuoch }, count: 0",
            "`touch`?",
        ),
        (
            "printed: { by: lines, addr: heap }, count: 4, all: { symbol: touch }",
            "opens: fualts, count: 0",
            "`faults`?",
        ),
        ("count: 4, all: { symbol: touch }", "none: { status: not-counted }", "`not counted`?"),
        ("-- <workload>", "-- true", "the recorder ended before the workload did"),
        ("recorder: perf", "recorder: A=1 perf", "env: { A:"),
    ];
    for (right, wrong, message) in mistakes {
        let Some(project) = with_fake("") else { return };
        project.edit("specs/a.yaml", right, wrong);
        project.edit("specs/a.yaml", "  - touch: heap", "  - sleep: 1s\n  - touch: heap");
        project.sh("! perfspec run 2>&1").exits(0).says(message);
    }
}

#[test]
fn a_right_tool_agrees_on_odd_names() {
    let Some(project) = with_fake("") else { return };
    project.edit("specs/a.yaml", "-F tid,addr,ip,sym,dso'", "-F comm,tid,addr,ip,sym', top: perf report -n");
    project.edit("specs/a.yaml", "  - touch: heap", "  - rename: 'a;b 1 [3] é '\n  - touch: heap");
    project.edit("specs/a.yaml", "expect:", "expect:\n  - { printed: top, agrees: true }");
    project.sh("perfspec run").exits(0);
    project.sh("perfspec explain specs/a.yaml").exits(0).says("top: perf report -n --stdio");
}

#[test]
fn a_draft_does_not_repeat_a_program_that_replaces_the_users_data() {
    let Some(project) = with_fake("") else { return };
    project.write("perf.data", "precious");
    project.write("inner", "mv perf.data perf.data.old; echo new >perf.data");
    project.sh("perfspec new b --from-perf 'perf stat -e minor-faults:u sh inner'").exits(0).says("not run again");
    assert_eq!(project.read("perf.data.old"), "precious");
}

#[test]
fn the_tool_gets_the_environment_but_not_the_users_configuration_or_cache() {
    let Some(project) = with_fake("record) echo \"$GREETING\" >\"$HOME/seen\";;") else { return };
    project.write("home/.perfconfig", "this is no configuration\n");
    project.sh("HOME=$PWD/home GREETING=hello PERF_BUILDID_DIR=$PWD/home/ids perfspec run --perf ./fake").exits(0);
    assert_eq!(
        (project.files("home").join(" "), project.read("home/seen")),
        (".perfconfig seen".into(), "hello\n".into())
    );
}

#[test]
fn what_the_tool_mounts_stays_out_of_the_mount_table() {
    let Some(project) = with_fake("record) mount -t tmpfs none \"$PLACE\" && touch \"$PLACE/a\" \"$PLACE.done\";;")
    else {
        return;
    };
    if !project.sh("unshare --mount true && echo allowed; true").stdout.contains("allowed") {
        return crate::support::skip("this user cannot mount").unwrap_or(());
    }
    let script = "mkdir place && PLACE=$PWD/place perfspec run --perf ./fake && ls place.done && ! ls place/a";
    project.sh(&format!("unshare --mount --propagation private sh -c 'mount --make-rshared / && {script}'")).exits(0);
}

#[test]
fn results_have_the_version_and_a_diff_says_that_it_changed() {
    let Some(project) = versioned("") else { return };
    project
        .sh("VERSION=6.1.2 perfspec run --perf ./fake --out old && VERSION=6.9 perfspec run --perf ./fake --out new")
        .exits(0);
    assert!(project.read("old/run.json").contains("\"6.1.2\""));
    project.sh("perfspec diff old new").exits(0).says("perf").says("6.1.2").says("6.9");
}

#[test]
fn since_and_known_bug_go_by_the_version_of_the_tool() {
    let Some(project) = versioned("script) exit 129;;") else { return };
    project.write("specs/b.yaml", &format!("{SPEC}since: {{ perf: '6.5' }}\n"));
    let bug = "known_bug: { link: 'https://example.org/1', on: { perf: '<6.5' }, ends: 129 }\n";
    project.write("specs/c.yaml", &format!("{SPEC}{bug}"));
    let with = |version| verdicts(&project.sh(&format!("VERSION={version} perfspec run --perf ./fake --format json")));
    assert_eq!(with("6.4.16"), ["a fail", "b skip", "c xfail"]);
    assert_eq!(with("6.5.rc1.g0123abc"), ["a fail", "b fail", "c fail"]);
}

#[test]
fn bisect_tells_a_good_tool_from_a_bad_one() {
    let Some(project) = with_fake("script) [ -z \"$BROKEN\" ] || exit 0;;") else { return };
    project.sh("perfspec run --perf ./fake --bisect").exits(0);
    project.sh("BROKEN=1 perfspec run --perf ./fake --bisect").exits(1);
}

#[test]
fn a_capture_is_judged_again_without_the_tool() {
    let Some(project) = with_fake("") else { return };
    project.sh("perfspec record specs/a.yaml -o a.data --perf ./fake").exits(0);
    assert_eq!(project.sh("perf script -i a.data -F addr,ip,sym | grep -c ' 2000000'").stdout, "4\n");
    project.sh("perfspec decode a.data").exits(0).says("SAMPLE faults");
    let again = "self=$(command -v perfspec); PATH=/nowhere \"$self\" run specs/a.yaml --from a.data";
    project.sh(again).exits(0).says("PASS a");
    project.edit("specs/a.yaml", "count: 4", "count: 5");
    project.sh(again).exits(1).says("there were 4 printed rows");
}

#[test]
fn every_perf_command_takes_a_capture() {
    let (Some(project), Some(newest)) = (with_fake(""), reference("perf")) else { return };
    project.write("own.yaml", &touching(4).replace("[addr]", "[ip, tid, time, addr, period], track: [mmap, comm]"));
    project.sh("perfspec record own.yaml -o own.data && perfspec record specs/a.yaml -o tool.data").exits(0);
    let commands = "'report --stdio' 'report -D' 'report --header-only -I' script 'evlist -v' 'buildid-list -H' \
        'data convert --force --to-json out.json' 'inject -o out.data' 'inject -b -o out.data' 'inject -o -' 'c2c report --stdio'";
    for (perf, file) in [("./fake".as_ref(), "own"), (newest.as_path(), "own"), (newest.as_path(), "tool")] {
        let perf = format!("HOME=$PWD '{}'", perf.display());
        let each = format!("for command in {commands}; do {perf} $command -i {file}.data >log || exit; done");
        project.sh(&format!("{each}; {perf} diff {file}.data {file}.data")).exits(0);
        assert_eq!(project.sh(&format!("{perf} script -i out.data -F addr | grep -c ' 2000000'")).stdout, "4\n");
    }
}

#[test]
fn what_a_recorder_wrote_can_be_checked_as_a_capture() {
    let Some(project) = with_fake("") else { return };
    project
        .write("stored.yaml", "about: It has samples.\nsnapshot: none\ncapture: a.data\nexpect: [samples: faults]\n");
    project.sh("perfspec record specs/a.yaml -o a.data && perfspec run stored.yaml").exits(0);
}
