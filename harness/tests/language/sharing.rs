//! Tests shared values, a folder's defaults and `keep_contexts`.

use crate::support::{self, Ran};

const SHARED: (&str, &str) =
    ("specs/shared.yaml", "shared:\n  idle: { event: 'dummy:u' }\n  slow: { event: dummy, peroid: 1 }\n");

fn with_files(args: &[&str], files: &[(&str, &str)]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    support::run(support::perfspec(args).current_dir(&folder))
}

#[test]
fn a_shared_file_is_no_spec_and_gives_its_values() {
    let files =
        [SHARED, ("specs/deep/a.yaml", "about: x\nuse: ../shared.yaml\nevents: { a: $idle, b: $idle.event }\n")];
    with_files(&["check"], &files).exits(0).says("ok: 1 spec with 1 case");
    with_files(&["explain", "--spec"], &files).exits(0).says("  a:\n    event: dummy:u\n  b: dummy:u\n");
}

#[test]
fn a_mistake_in_a_shared_value_shows_both_places() {
    let ran = with_files(&["check"], &[SHARED, ("specs/a.yaml", "about: x\nuse: shared.yaml\nevents: { a: $slow }\n")]);
    ran.exits(2)
        .says("unknown key `peroid`")
        .says("specs/shared.yaml:3:25")
        .says("specs/a.yaml:3:14")
        .says("it is used here");
}

#[test]
fn a_wrong_use_is_named() {
    for (rest, words) in [
        ("use: missing.yaml", "cannot read specs/missing.yaml"),
        ("use: a.yaml", "is not a file of shared values"),
        ("use: .", "cannot read"),
        ("use: /dev/zero", "larger than the limit"),
        ("use: shared.yaml\nmatrix: { idle: [1] }", "`$idle` already names a value of the shared file"),
        ("use: shared.yaml\ntags: $idle.evnt", "did you mean `event`?"),
    ] {
        let spec = format!("about: x\nevents: {{ a: dummy }}\n{rest}\n");
        with_files(&["check"], &[SHARED, ("specs/a.yaml", &spec)]).exits(2).says(words);
    }
}

#[test]
fn defaults_reach_their_own_folder_and_yield_to_a_spec() {
    let spec = "about: x\nevents: { a: dummy }\n";
    let own = format!("{spec}timeout: 2s\n");
    let files = [
        ("specs/defaults.yaml", "defaults: { timeout: 1s }"),
        ("specs/a.yaml", spec),
        ("specs/b.yaml", &own),
        ("specs/deep/c.yaml", spec),
    ];
    let printed = with_files(&["explain", "--spec"], &files).exits(0).stdout;
    let timeouts: Vec<_> =
        printed.split("---\n").map(|case| case.lines().find(|line| line.starts_with("timeout"))).collect();
    assert_eq!(timeouts, [Some("timeout: 1s"), Some("timeout: 2s"), None]);
}

#[test]
fn defaults_cannot_change_what_a_spec_expects() {
    let files =
        [("specs/defaults.yaml", "defaults: { expect: [] }"), ("specs/a.yaml", "about: x\nevents: { a: dummy }\n")];
    with_files(&["check", "specs/a.yaml"], &files)
        .exits(2)
        .says("unknown key `expect` in `defaults`")
        .says("specs/defaults.yaml:1");
}

#[test]
fn keep_contexts_adds_an_event_that_is_not_inherited() {
    let spec = |events: &str| format!("about: x\nkeep_contexts: true\nevents: {events}\n");
    let shown = with_files(&["explain"], &[("specs/a.yaml", &spec("{ a: { event: 'dummy:u', inherit: true } }"))])
        .exits(0)
        .stdout;
    let (own, added) = shown.split_once("event \"anchor\"").unwrap();
    assert!(own.contains("  inherit ") && !added.contains("  inherit "), "{shown}");
    with_files(&["check"], &[("specs/a.yaml", &spec("{ anchor: dummy }"))]).exits(2).says("rename the spec's own");
}
