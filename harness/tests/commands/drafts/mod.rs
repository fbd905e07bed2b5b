//! `new --from-program` and `new --from-perf`: drafts from what a program really does.

use crate::programs::{FILL, with_compiler};
use crate::project::{Project, wait_for, wait_for_end};
use crate::support::{perf_events, program, reference};
use std::process::Stdio;

/// Builds a small profiler, drafts a spec from it, checks that the spec passes, and returns its text.
fn draft_of(source: &str, arguments: &str) -> Option<String> {
    let project = with_compiler(&[("events.h", include_str!("events.h")), ("a.c", source), ("fill.c", FILL)])?;
    project.sh("cc -o a a.c && cc -O1 -o fill fill.c").exits(0);
    project.sh(&format!("perfspec new a --from-program -- ./a {arguments} && perfspec run")).exits(0).says("1 pass");
    Some(project.read("specs/a.yaml"))
}

fn with_perf(files: &[(&str, &str)]) -> Option<Project> {
    perf_events()?;
    program("perf")?;
    Some(Project::with(files))
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let after = |rest, part| str::split_once(rest, part).unwrap_or_else(|| panic!("{part:?} is amiss in\n{text}")).1;
    parts.iter().copied().fold(text, after);
}

#[test]
fn a_program_that_measures_itself_in_a_loop_gets_its_calls_as_a_repeat() {
    let Some(text) = draft_of(include_str!("itself.c"), "") else { return };
    let steps =
        ["1000 times", "repeat:", "reset:", "enable:", "touch:", "disable:", "read:", "\n  - close: page_faults"];
    assert_in_order(&text, &steps);
    assert_in_order(&text, &["event: \"page-faults:u\"\n    start: disabled\n", "counter: page_faults", "value: 16 "]);
    assert!(!text.contains("task-clock"), "{text}");
}

#[test]
fn a_profiler_that_starts_a_program_gets_a_command_and_one_event_for_all_cpus() {
    let Some(text) = draft_of(include_str!("parent.c"), "./fill 'a: b'") else { return };
    let workload = "workload:\n  - command: [\"./fill\", \"a: b\"]\n";
    assert_in_order(
        &text,
        &["enable_on_exec: true", "ring: 16", workload, "symbol: fill }\n    count: 16", "task_clock"],
    );
    assert_eq!(text.matches("    event: ").count(), 2, "{text}");
}

#[test]
fn groups_rings_signals_ioctls_and_refusals_are_carried_over() {
    let Some(text) = draft_of(include_str!("controls.c"), "") else { return };
    assert_in_order(&text, &["ring: 4", "signal: SIGUSR1", "group: page_faults", "with: page_faults", "fails: EINVAL"]);
    let steps =
        ["value: 3", "\"a: b\", fails: EINVAL", "group: true", "prctl: disable", "open: page_faults_2", "read:"];
    assert_in_order(&text, &steps);
    assert!(text.contains("values.0.value: 16"), "{text}");
}

#[test]
fn a_flag_that_the_program_gave_up_is_named_and_left_out() {
    let Some(text) = draft_of(include_str!("fallback.c"), "") else { return };
    assert_in_order(&text, &["gave up when the kernel refused an event: sigtrap.\n", "pinned: true"]);
    assert!(!text.contains("sigtrap: ") && !text.contains("fails"), "{text}");
}

#[test]
fn a_region_stands_in_for_the_address_of_a_breakpoint() {
    let Some(text) = draft_of(include_str!("breakpoint.c"), "") else { return };
    let reads = "sequence: [{ value: 1 }, { value: 2 }]";
    assert_in_order(
        &text,
        &["# The program watched its own address 0x", "mem:watched+0/8:w:u", "mem:watched+8/8", reads],
    );
}

#[test]
fn a_program_that_gives_nothing_to_draft_from_gets_a_message_and_leaves_no_file() {
    let project = Project::new();
    for (arguments, message, output) in [
        ("-- sh -c 'echo idle'", "used no perf event", "idle"),
        ("-- cat", "used no perf event", "It printed nothing"),
        ("-- sh -c 'echo broken >&2; exit 3'", "ended with status 3", "broken"),
        ("--timeout 1s -- sh -c 'sleep 1000'", "did not end within 1s", "--timeout"),
        ("-- ./missing", "`./missing` was not found", ""),
        ("-- 'ls -l'", "as a word of its own", ""),
    ] {
        project
            .sh(&format!("TMPDIR=$PWD perfspec new a --from-program {arguments}"))
            .exits(2)
            .says(message)
            .says(output);
    }
    let without_perf = "p=$(command -v perfspec); PATH=/nowhere PERFSPEC_PERF= \"$p\" new a --from-perf 'perf stat ls'";
    project.sh(without_perf).exits(2).says("name it with --perf");
    assert_eq!(project.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn an_interrupt_shows_the_output_and_leaves_no_process_and_no_file() {
    let project = Project::with(&[("hang", "echo waiting; sleep 1000 & echo $! > pid; wait")]);
    let mut command = project.shell("TMPDIR=$PWD exec perfspec new a --from-program -- sh hang");
    let drafting = command.stderr(Stdio::piped()).spawn().unwrap();
    let pid =
        wait_for("the pid", || std::fs::read_to_string(project.path("pid")).ok().filter(|pid| pid.ends_with('\n')));
    project.sh(&format!("kill -INT {}", drafting.id())).exits(0);
    let ran = crate::support::Ran::from(drafting.wait_with_output().unwrap()).says("was interrupted").says("  waiting");
    assert_eq!(ran.code, None);
    wait_for_end(pid.trim());
    assert_eq!(project.files(""), ["hang", "pid"]);
}

#[test]
fn a_draft_from_perf_or_a_capture_passes_until_the_program_changes() {
    let Some((project, _)) = with_compiler(&[("fill.c", FILL)]).zip(program("perf")) else { return };
    project.sh("cc -O1 -o fill fill.c").exits(0);
    project.sh("perfspec new live --from-perf 'sudo PAGES=20 perf record -e page-faults:u -c 1 -d ./fill'").exits(0);
    assert!(project.read("specs/live.yaml").contains("addr_symbol: buffer }\n    count: 20\n"));
    project.sh("perfspec record specs/live.yaml -o a.data && perfspec new in/stored --from-capture a.data").exits(0);
    assert!(project.read("specs/in/stored.yaml").contains("symbol: fill }\n    count: 20\n"));
    project.sh("perfspec new counted --from-perf 'perf stat -r 2 -e {faults:u,task-clock:u} ./fill'").exits(0);
    assert_in_order(&project.read("specs/counted.yaml"), &["group: page_faults", "\"./fill\"", "counter: task_clock"]);
    project.sh("perfspec run").exits(0).says("3 pass");
    project.edit("specs/live.yaml", "\"20\"", "21");
    project.sh("perfspec run").exits(1).says("there were 21 samples");
    for (line, message) in [
        ("ls -l", "give a whole command"),
        ("taskset 1 perf stat ls", "`taskset` before `perf`"),
        ("perf record -e no-such ls", "no-such"),
    ] {
        project.sh(&format!("perfspec new other --from-perf '{line}'")).exits(2).says(message);
    }
    assert!(!project.path("specs/other.yaml").exists());
}

#[test]
fn the_chosen_perf_decides_what_an_option_means() {
    let Some((project, perf)) = with_perf(&[]).zip(reference("perf")) else { return };
    let line = "perf record -e page-faults:u -c 1 --call-graph dwarf -- /bin/true";
    project.sh(&format!("perfspec new a --perf '{}' --from-perf '{line}'", perf.display())).exits(0);
    let parts = ["build_id", "exclude_callchain_user: true", "sample_regs_user: [ax, bx,", "sample_stack_user: 8192"];
    assert_in_order(&project.read("specs/a.yaml"), &parts);
}

#[test]
fn perf_changes_none_of_the_users_files_and_ignores_the_users_configuration() {
    let script = "rm -f perf.data; cd in; WORD=hello perf record -e faults:u -c 1 -o ../out cat data";
    let files = [".perfconfig", "in/data", "out", "perf.data", "perf.data.old", "script"];
    let Some(project) = with_perf(&files.map(|name| (name, "mine"))) else { return };
    project.write(".perfconfig", "[record]\n\tcall-graph = fp\n[call-graph]\n\trecord-mode = dwarf\n");
    project.write("script", script);
    for (name, source) in [
        ("plain", "--from-perf 'perf record -e faults:u -g cat out'"),
        ("folder", "--from-perf 'perf record -e faults:u -o in/new --timestamp-filename cat out'"),
        ("absolute", "--from-program -- perf stat -e faults:u -o \"$PWD/out\" cat out"),
        ("script", "--from-program -- sh script"),
    ] {
        project.sh(&format!("HOME=$PWD TMPDIR=$PWD perfspec new {name} {source}")).exits(0);
    }
    assert!(!project.read("specs/plain.yaml").contains("stack_user"));
    assert!(project.read("specs/script.yaml").contains("{ run: [env, \"-C\", in, cat, data], env: { WORD: hello } }"));
    project.sh("perfspec run && rm -rf specs .cache").exits(0).says("4 pass");
    assert_eq!(project.files(""), files);
    assert_eq!(files[1..5].iter().map(|name| project.read(name)).collect::<String>(), "mine".repeat(4));
}

#[test]
fn the_program_of_a_line_that_needs_a_shell_is_not_run() {
    let Some(project) = with_perf(&[("input", "mine")]) else { return };
    for rest in ["< input", "x > input", "x; ls input", "input inp*", "$F"] {
        let line = format!("F=input perfspec new a --from-perf 'perf record -e page-faults:u rm -f {rest}'");
        project.sh(&line).exits(2).says("no shell reads the command");
    }
    assert_eq!(project.files(""), ["input"]);
}
