//! No command replaces or removes one of its own inputs, or a file that perfspec did not write.

use crate::programs::{FILL, with_compiler};
use crate::project::{Project, labelled, running, skipping, touching};
use crate::support::{self, perf_events};
use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;

/// A project with a spec that passes and one that fails.
fn project() -> Option<Project> {
    perf_events()?;
    let [passes, fails] = [4, 5].map(|count| touching(count) + "snapshot: none\n");
    let mut project = Project::with(&[("specs/passes.yaml", &passes), ("specs/fails.yaml", &fails)]);
    project.prologue = "umask 022; ".to_owned();
    Some(project)
}

fn mode(project: &Project, path: &str) -> u32 {
    fs::metadata(project.path(path)).unwrap().permissions().mode() & 0o777
}

/// Runs each script, and asserts that these files have not changed.
#[track_caller]
fn leaves_alone(project: &Project, files: &[String], scripts: &[(&str, i32)]) {
    let state = || {
        let one = |file: &String| fs::read(project.path(file)).ok().map(|bytes| (bytes, mode(project, file)));
        BTreeMap::from_iter(files.iter().map(|file| (file.clone(), one(file))))
    };
    let before = state();
    assert!(before.values().all(Option::is_some) && !before.is_empty());
    for &(script, status) in scripts {
        project.sh(script).exits(status);
        let changed =
            Vec::from_iter(state().into_iter().filter(|(file, now)| before[file] != *now).map(|(file, _)| file));
        assert_eq!(changed, [""; 0], "after `{script}`");
    }
}

fn named(files: &[&str]) -> Vec<String> {
    files.iter().map(|&file| file.to_owned()).collect()
}

#[test]
fn each_command_that_writes_leaves_a_folder_of_the_users_files_as_it_was() {
    let Some(project) = project() else { return };
    let taken = "passes.c fails.c case.c perf.data shrunk.yaml specs/taken.yaml tests/specs.rs .gitignore \
        .github/workflows/perfspec.yml a/run.json b/cases/thesis.json c/captures/fails.data d/specs/seed1/00001.yaml \
        snapshots/compared.snap";
    taken.split(' ').for_each(|file| project.write(file, &format!("This is my {file}.\n")));
    project.write("specs/taken.yaml", &skipping());
    project.write("specs/compared.yaml", &touching(4));
    project.sh("ln -s perf.data soft.data && ln perf.data hard.data").exits(0);
    let scripts = [
        ("perfspec export specs/passes.yaml -o case.c", 2),
        ("perfspec export specs/passes.yaml -o specs/passes.yaml", 2),
        ("perfspec export specs/passes.yaml specs/fails.yaml --out-dir .", 2),
        ("perfspec record specs/passes.yaml -o perf.data", 2),
        ("perfspec record specs/passes.yaml -o soft.data", 2),
        ("perfspec record specs/passes.yaml -o hard.data", 2),
        ("perfspec record specs/passes.yaml -o specs/passes.yaml", 2),
        ("perfspec run specs/fails.yaml --out a", 2),
        ("perfspec run specs/fails.yaml --out b", 2),
        ("PERFSPEC_OUT=c perfspec run specs/fails.yaml", 2),
        ("perfspec run specs/fails.yaml --out . && exit; perfspec run specs/fails.yaml --out .", 1),
        ("perfspec run specs/compared.yaml --update", 2),
        ("perfspec run specs/compared.yaml --no-snapshots --out e && perfspec accept e", 1),
        ("perfspec explore --cases 2 --out d", 2),
        ("perfspec explore --cases 2 --out .", 0),
        ("perfspec shrink specs/fails.yaml", 2),
        ("perfspec shrink specs/fails.yaml -o specs/passes.yaml", 2),
        ("perfspec new taken", 2),
        ("perfspec new taken.yml", 2),
        ("perfspec record specs/passes.yaml -o -", 2),
        ("perfspec init --ci github", 0),
    ];
    leaves_alone(&project, &project.files(""), &scripts);
}

#[test]
fn what_perfspec_wrote_is_replaced_until_the_user_makes_it_theirs() {
    let Some(project) = project() else { return };
    let (export, shrink) = ("perfspec export specs/passes.yaml -o", "perfspec shrink specs/fails.yaml -o");
    for (command, file) in [(export, "own.c"), (shrink, "own.yaml")] {
        project.sh(&format!(": > {file} && {command} {file} && chmod 640 {file} && {command} {file}")).exits(0);
        assert_eq!(mode(&project, file), 0o640);
        project.sh(&format!("cp {file} copy-{file} && sed -i '1s/$/ /' {file}")).exits(0);
        let scripts = [format!("{command} {file}"), format!("{command} copy-{file}")];
        leaves_alone(&project, &named(&[file, &format!("copy-{file}")]), &[(&scripts[0], 2), (&scripts[1], 2)]);
    }
}

#[test]
fn an_input_stays_though_perfspec_wrote_it() {
    let Some(project) = project() else { return };
    project
        .write("judges.yaml", "about: x\ncapture: out/captures/fails.data\nexpect: [{ samples: faults, count: 4 }]\n");
    project.write("builds.yaml", &running("own.c"));
    project.write("reads.yaml", &running("cat own.data"));
    project.sh("perfspec export specs/passes.yaml -o own.c && perfspec record specs/passes.yaml -o own.data").exits(0);
    project.sh("perfspec shrink specs/fails.yaml -o own.yaml && ln -s own.yaml link.yaml").exits(0);
    project.sh("perfspec run --out out").exits(1);
    project.sh("ln out/captures/fails.data hard.data").exits(0);
    let scripts = [
        "PERFSPEC_OUT=out perfspec run specs/fails.yaml --from out/captures/fails.data",
        "perfspec run specs/fails.yaml --from hard.data --out out",
        "perfspec run judges.yaml --out out",
        "perfspec export builds.yaml -o own.c",
        "perfspec record reads.yaml -o own.data",
        "perfspec shrink link.yaml -o own.yaml",
    ];
    leaves_alone(&project, &project.files(""), &scripts.map(|script| (script, 2)));
}

#[test]
fn a_run_clears_only_the_earlier_runs_files_from_a_result_folder() {
    let Some(project) = project() else { return };
    project.sh("perfspec run --out out").exits(1);
    let own = "cp captures/fails.data captures/kept.data && cp captures/fails.data captures/passes.data \
        && mkdir cases/old && cp cases/fails.json cases/old && echo mine | tee cases/notes.txt captures/notes.txt";
    project.sh(&format!("cd out && {own} && chmod 600 cases/passes.json run.json")).exits(0);
    project.edit("specs/passes.yaml", "count: 4", "count: 3");
    let mine =
        ["captures/kept.data", "captures/notes.txt", "captures/passes.data", "cases/notes.txt", "cases/old/fails.json"];
    let files = mine.map(|file| format!("out/{file}"));
    leaves_alone(&project, &files, &[("perfspec run specs/passes.yaml --out out", 1); 2]);
    assert_eq!(project.files("out"), [&mine[..], &["cases/passes.json", "run.json"]].concat());
    assert_eq!(["out/cases/passes.json", "out/run.json"].map(|file| mode(&project, file)), [0o600; 2]);

    project.sh("cp out/cases/passes.json out/cases/copy.json").exits(0);
    leaves_alone(&project, &project.files(""), &[("perfspec run --out out", 2)]);
}

#[test]
fn a_run_that_runs_nothing_keeps_earlier_results_and_they_do_not_pass_for_its_own() {
    let Some(project) = project() else { return };
    project.write("broken.yaml", "about: [\n");
    project.sh("perfspec run --out out; cp -r out old").exits(0);
    let slips = ["--filter zzz", "--shard 3/3", "broken.yaml"].map(|slip| format!("perfspec run {slip} --out out"));
    leaves_alone(&project, &project.files(""), &slips.each_ref().map(|slip| (slip.as_str(), 2)));
    project.sh("perfspec diff old out").exits(0);

    let results = named(&["out/cases/fails.json", "out/cases/passes.json", "out/captures/fails.data"]);
    leaves_alone(&project, &results, &[("perfspec run --expect-kernel 1 --out out", 2); 2]);
    for reader in ["diff old out", "accept out"] {
        project.sh(&format!("perfspec {reader}")).exits(2).says("an earlier run's");
    }
    project.sh("cp -r out back && sed -i s/superseded/finished/ back/run.json && perfspec diff old back").exits(0);
    project.sh("perfspec run specs/passes.yaml --out out && perfspec diff out out").exits(0);
    assert_eq!(project.files("out"), ["cases/passes.json", "run.json"]);
}

#[test]
fn a_snapshot_of_another_test_is_not_updated() {
    let Some(project) = project() else { return };
    project.write("specs/passes.yaml", &touching(4));
    project.sh("perfspec run specs/passes.yaml --no-snapshots --out out").exits(0);
    let (file, update) = ("snapshots/passes.snap", "perfspec run specs/passes.yaml --update");
    let put = |header: &str| project.write(file, &format!("---\n{header}---\nold\n"));
    for header in
        ["source: x.rs\nexpression: foo\n", "source: x.rs\n", "title: Notes\n", "description: y\nexpression: z\n"]
    {
        put(header);
        leaves_alone(&project, &named(&[file]), &[(update, 2), ("perfspec accept out", 1)]);
    }
    for header in ["", "description: other\n", "source: x.rs\ndescription: other\n", "description: passes\nby: Ann\n"] {
        for command in [update, "perfspec accept out"] {
            put(header);
            project.sh(command).exits(0);
            assert!(project.read(file).contains("SAMPLE"), "{header}");
        }
    }
}

#[test]
fn a_result_folder_of_the_first_release_can_be_used_again() {
    let Some(project) = project() else { return };
    let stored = support::project().join("harness/tests/released/files/results");
    // That release also kept the capture of a known bug, and did not name it in the result.
    let copy = format!("cp -r '{}' out && cp out/captures/fails.data out/captures/known_bug.data", stored.display());
    project.sh(&format!("{copy} && perfspec run specs/passes.yaml --out out")).exits(0);
    assert_eq!(project.files("out"), ["cases/passes.json", "run.json"]);
}

#[test]
fn exploring_again_replaces_only_the_specs_that_are_as_generated() {
    let Some(project) = project() else { return };
    project.sh("perfspec explore --cases 4 --out out").exits(0);
    project
        .sh("cd out/specs/seed1 && cp 00001.yaml mine.yaml && cp 00001.yaml 00009.yaml && echo '# x' >> 00004.yaml")
        .exits(0);
    let files = ["00004", "00009", "mine"].map(|name| format!("out/specs/seed1/{name}.yaml"));
    leaves_alone(&project, &files, &[("perfspec explore --cases 2 --out out", 0)]);
    assert_eq!(project.files("out/specs/seed1").len(), 5);
    let scripts = [
        ("perfspec explore --cases 4 --out out", 2),
        ("perfspec shrink specs/fails.yaml -o out/specs/seed1/00001.yaml", 2),
    ];
    leaves_alone(&project, &project.files(""), &scripts);
}

#[test]
fn a_capture_is_for_its_owner_alone() {
    let Some(project) = project() else { return };
    let record = "perfspec record specs/passes.yaml -o own.data";
    project.sh(&format!("{record} && chmod 666 own.data && {record}")).exits(0);
    project.sh("perfspec run --out out").exits(1);
    let cached = project.sh("perfspec run").exits(1);
    for file in ["own.data", "out/captures/fails.data", labelled(&cached, "capture:")] {
        assert_eq!(mode(&project, file), 0o600, "{file}");
    }
    project.sh(&format!("chmod 444 own.data out/captures/fails.data && {record} && perfspec run --out out")).exits(1);
    assert_eq!(["own.data", "out/captures/fails.data"].map(|file| mode(&project, file)), [0o400; 2]);
}

#[test]
fn a_recording_that_fails_leaves_the_old_capture() {
    let Some(project) = project() else { return };
    project.write("stops.yaml", &running("exit 3"));
    project.sh("perfspec record specs/passes.yaml -o own.data").exits(0);
    leaves_alone(&project, &named(&["own.data"]), &[("perfspec record stops.yaml -o own.data", 1)]);
    assert_eq!(project.files(".cache").len(), 1);
}

#[test]
fn the_cache_loses_only_old_captures_that_nothing_uses() {
    let Some(project) = project() else { return };
    let fill = "for run in run-unused run-judged run-noted1 mine; do mkdir -p $run && cp ../../../own.data $run; done";
    let age = "echo mine > run-noted1/notes && touch -d '30 days ago' * */*";
    project.sh("perfspec record specs/passes.yaml -o own.data && mkdir -p .cache/perfspec/failures").exits(0);
    project.sh(&format!("cd .cache/perfspec/failures && {fill} && {age}")).exits(0);
    let judged = "about: x\ncapture: ../.cache/perfspec/failures/run-judged/own.data\nexpect: [{ samples: faults }]\n";
    project.write("specs/judges.yaml", judged);
    project.sh("perfspec run --no-snapshots").exits(1);
    let mut left = project.files(".cache/perfspec/failures");
    left.retain(|file| !file.ends_with("fails.data"));
    assert_eq!(left, ["mine/own.data", "run-judged/own.data", "run-noted1/notes", "run-noted1/own.data"]);
}

#[test]
fn an_updated_snapshot_keeps_its_mode_its_link_and_its_comments() {
    let Some(project) = project() else { return };
    project.write("specs/passes.yaml", &touching(4));
    project.write("kept.snap", "---\n# Reviewed by Ann.\ndescription: passes\n---\nold\n");
    project.sh("chmod 640 kept.snap && mkdir snapshots && ln -s ../kept.snap snapshots/passes.snap").exits(0);
    project.sh("perfspec run specs/passes.yaml --update").exits(0);
    let text = project.read("kept.snap");
    assert!(text.contains("Ann") && text.contains("SAMPLE") && mode(&project, "kept.snap") == 0o640, "{text}");
}

#[test]
fn a_program_beside_its_spec_is_the_one_that_shrinking_runs() {
    let spec = running("fill.c").replace(">= 0", "0");
    let other = "#include <stdio.h>\nint main(void) { return !fopen(\"wrong\", \"w\"); }\n";
    let Some(project) = with_compiler(&[("specs/a.yaml", &spec), ("specs/fill.c", FILL), ("fill.c", other)]) else {
        return;
    };
    project.write("specs/a.yaml", &spec.replace("\"fill.c\"", "{ run: fill.c, ends: 7 }"));
    project.sh("perfspec shrink specs/a.yaml && perfspec run shrunk.yaml").exits(1).says("wrote shrunk.yaml");
    assert!(project.read("shrunk.yaml").contains("{ run: specs/fill.c, ends: 7 }"));
    project.sh("perfspec shrink specs/a.yaml -o specs/shrunk.yaml").exits(0);
    assert!(project.read("specs/shrunk.yaml").contains("{ run: fill.c, ends: 7 }") && !project.path("wrong").exists());
}

#[test]
fn a_spec_is_not_shrunk_away_from_the_executable_beside_it() {
    let spec = running("STEP").replace("\"STEP\"", "[./own]").replace(">= 0", "0");
    let Some(()) = perf_events() else { return };
    let project = Project::with(&[("specs/a.yaml", &spec), ("specs/own", "#!/bin/sh\n")]);
    project.sh("chmod +x specs/own && perfspec shrink specs/a.yaml").exits(2).says("pass -o specs/shrunk.yaml");
    project.sh("perfspec shrink specs/a.yaml -o specs/shrunk.yaml").exits(0);
}

/// The source files that may write directly. They change the kernel's own files, or work in a scratch folder, a guest
/// or the cache.
const OUTSIDE_USERS_FOLDERS: [&str; 9] = [
    "util/files/",
    "host/machine/",
    "host/recorder/",
    "host/tool/",
    "host/program/build.rs",
    "run/vm/init.rs",
    "run/vm/agent.rs",
    "fuzzing.rs",
    "capture/foreign.rs",
];

#[test]
fn no_code_goes_around_the_rule_for_writing_files() {
    let calls = [
        "fs::write",
        "fs::copy",
        "fs::rename",
        "remove_file",
        "remove_dir_all",
        "hard_link",
        "set_permissions",
        "File::create",
        ".write(true)",
        ".append(true)",
        ".persist",
    ];
    let (mut wrong, mut read) = (Vec::new(), 0);
    for folder in ["harness/src", "harness/crates/core/src", "harness/crates/records/src"] {
        let top = support::project().join(folder);
        for entry in walkdir::WalkDir::new(&top).into_iter().map(Result::unwrap) {
            let name = entry.path().strip_prefix(&top).unwrap().display().to_string();
            let is_exempt = name.contains("tests") || OUTSIDE_USERS_FOLDERS.iter().any(|start| name.starts_with(start));
            if name.ends_with(".rs") && !is_exempt {
                let text = fs::read_to_string(entry.path()).unwrap();
                let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
                wrong.extend(calls.iter().filter(|call| product.contains(*call)).map(|call| format!("{name}: {call}")));
                read += 1;
            }
        }
    }
    assert!(wrong.is_empty() && read > 100, "write through `files::Output`: {wrong:?}");
}
