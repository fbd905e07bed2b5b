//! Tests each way to install perfspec. These tests build perfspec again, so only `.ci/run install` runs them.

use crate::project::{Project, names, running, signals, skipping, touching};
use crate::support::{self, Ran, perf_events, program};
use serde_json::Value;
use std::fs;

/// Copies the checkout into a new repository. A clone would miss uncommitted changes, and cargo cannot fetch from a
/// shallow clone.
const COPY: &str = "mkdir source; cd source
    git -C \"$CHECKOUT\" ls-files -z --cached --others --exclude-standard |
        tar -C \"$CHECKOUT\" -c --null -T - --ignore-failed-read | tar -xm
    git init -q; git add -A; git -c user.name=test -c user.email=test@example.org commit -qm copy";

/// All builds share one target folder.
const FOR_CARGO: &str = concat!(
    "export CARGO_TARGET_DIR='",
    env!("CARGO_TARGET_TMPDIR"),
    "/install'; unset CI INSTA_UPDATE PERFSPEC_FORBID_SKIPS; "
);

/// Runs a script with `$SOURCE` as a repository of the project's files.
#[track_caller]
fn cargo(project: &Project, script: &str) -> Ran {
    let mut shell = project.shell(&format!("set -e; {FOR_CARGO} [ -d source ] || ({COPY}); {script}"));
    support::run(shell.env("CHECKOUT", support::project()).env("SOURCE", project.path("source")))
}

/// Checks that an installed binary contains the whole suite and its snapshots.
#[track_caller]
fn runs_the_suite(project: &Project, binary: &str) {
    let in_empty_folder =
        |arguments| project.sh(&format!("mkdir -p empty; cd empty; ../{binary} {arguments}")).exits(0);
    assert_eq!(
        in_empty_folder("list --builtin --format json").json(),
        project.sh("perfspec list --builtin --format json").json()
    );
    in_empty_folder("run --builtin --filter page_size");
    assert!(project.files("empty").is_empty());
}

/// Checks that a user's build has neither the command line's dependencies nor an embedded suite.
#[track_caller]
fn builds_no_command_line(build: &Ran) {
    let messages: Vec<Value> = build.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let built: Vec<&str> = messages.iter().filter_map(|message| message["target"]["name"].as_str()).collect();
    assert!(built.contains(&"perfspec_core"), "{built:?}");
    for unwanted in ["clap_complete", "toml_edit"] {
        assert!(!built.contains(&unwanted), "{unwanted} is among {built:?}");
    }
    let test = fs::read(messages.iter().rev().find_map(|message| message["executable"].as_str()).unwrap()).unwrap();
    assert!(!String::from_utf8_lossy(&test).contains("specs/backward/backward.yaml"), "the suite is embedded");
}

#[test]
#[ignore = "builds perfspec again"]
fn from_a_git_url() {
    let Some(()) = perf_events() else { return };
    let project = Project::new();
    // Cargo assumes that a package from git is unchanged, so it would reuse the build of an earlier version.
    cargo(&project, "cd source; cargo clean -p perfspec -p perfspec-core -p perfspec-records -p perfspec-workloads")
        .exits(0);
    cargo(&project, "cargo install --debug --locked --git \"file://$SOURCE\" --root root perfspec").exits(0);
    runs_the_suite(&project, "root/bin/perfspec");
    // Cargo finds the crate and its parts in the repository when it is a dependency too.
    let script =
        "cd empty; ../root/bin/perfspec init --git \"file://$SOURCE\"; cp \"$SOURCE/Cargo.lock\" .; cargo tree";
    cargo(&project, script).exits(0).says("perfspec-core v").says("perfspec-records v");
}

#[test]
#[ignore = "builds perfspec again"]
fn from_its_packages() {
    let Some(()) = perf_events() else { return };
    let project = Project::new();
    let script = "(cd source && cargo package --workspace --locked --no-verify)
        for crate in \"$CARGO_TARGET_DIR\"/package/*.crate; do tar -xmf \"$crate\"; done
        rm -r source
        for part in arch core records workloads; do
            mv perfspec-$part-* $part; ls $part/LICENSE-MIT $part/LICENSE-APACHE
            set -- \"$@\" --config \"patch.crates-io.perfspec-$part.path='$part'\"
        done
        mv perfspec-* harness; ls harness/LICENSE-MIT harness/LICENSE-APACHE
        cargo install --debug --path harness --root root \"$@\"";
    cargo(&project, script).exits(0);
    runs_the_suite(&project, "root/bin/perfspec");
}

#[test]
#[ignore = "builds perfspec again"]
fn as_a_dependency_under_cargo_test_and_nextest() {
    let Some(_) = perf_events().and(program("cargo-nextest")) else { return };
    let project = Project::new();
    let mine = |script: &str| cargo(&project, &format!("mkdir -p mine; cd mine; {script}"));
    mine("perfspec init --no-builtin --path \"$CHECKOUT/harness\"; cp \"$CHECKOUT/Cargo.lock\" .; cargo test")
        .exits(0)
        .says("1 passed");
    builds_no_command_line(&mine("cargo test --no-run --message-format json").exits(0));

    // insta proposes a snapshot, and keeps a variant's scope, in a form that the command line reads.
    project.write("mine/specs/mem/touch.yaml", &touching(4));
    project.write("mine/snapshots/mem/touch@any.snap", "---\ninfo: { on: { kernel: '>=2.6' } }\n---\nold\n");
    let failed = mine("cargo test").exits(101).says("1 passed; 1 failed").says("cargo insta review");
    mine(crate::project::rerun_line(&failed)).exits(101).says("0 passed; 1 failed");
    mine("mv snapshots/mem/touch@any.snap.new snapshots/mem/touch@any.snap; cargo test; perfspec run").exits(0);

    project.write("mine/specs/skips.yaml", &skipping());
    project.write("mine/strict.yaml", "class: strict\n");
    mine("PERFSPEC_OUT=old cargo test").exits(0).says("ignored (needs pmu:no_such_pmu");
    mine("PERFSPEC_OUT=new cargo nextest run").exits(0).says("2 passed, 1 skipped");
    assert_eq!(names(&mine("perfspec diff old new --format json").json()["regressions"]), ["skips"]);
    mine("PERFSPEC_RUNNER=strict.yaml cargo nextest run --no-fail-fast").exits(100).says("may not skip");

    // A case that kills the tests fails when they are resumed, and the others keep their results.
    project.write("mine/specs/kills.yaml", &running(&signals("KILL")));
    project.write("mine/wrapper", "echo $$ > pid; exec \"$@\"");
    let resumed = "PERFSPEC_OUT=died PERFSPEC_RESUME=1 cargo test --test specs \
        --config 'target.\"cfg(unix)\".runner = \"sh wrapper\"' -- --test-threads 1";
    mine(resumed).exits(101).says("SIGKILL");
    mine(resumed).exits(101).says("killed during this case").says("2 passed; 1 failed; 1 ignored");
    mine("PERFSPEC_RESUME=1 cargo test").exits(101).says("PERFSPEC_OUT");
    mine("rm specs/kills.yaml").exits(0);

    // Environment variables take the place of flags, and a run in which every case skips fails.
    project.write("mine/specs/hangs.yaml", &(touching(4) + "tags: [hazardous]\nsnapshot: none\n"));
    mine("cargo test hangs").exits(101).says("no case could run").says("1 case: needs hazardous");
    mine("PERFSPEC_HAZARDOUS=1 cargo test hangs").exits(0).says("1 passed");
    mine("PERFSPEC_EXPECT_KERNEL=2.4 cargo test").exits(2).says("not the expected 2.4");
    mine("mkdir .aside; mv specs/mem specs/first_touch.yaml .aside; cargo nextest run")
        .exits(100)
        .says("needs hazardous");
    mine("mv .aside/* specs").exits(0);

    project.write("mine/specs/broken.yaml", "about: [");
    mine("cargo test").exits(101).says("2 passed; 1 failed").says("specs/broken.yaml:");
}

#[test]
#[ignore = "builds perfspec again"]
fn the_ci_guide() {
    let mut project = Project::new();
    let clone = support::project().display();
    // The clone's lock file selects the versions of other crates that are already built.
    project.prologue = format!("{FOR_CARGO} CLONE='{clone}'; [ -f Cargo.lock ] || cp \"$CLONE/Cargo.lock\" .; ");
    let page = fs::read_to_string(support::project().join(crate::docs::PAGE_WITH_CARGO)).unwrap();
    crate::docs::run_page(&project, &page);
}
