//! Bugs that are written down once, and the specs that refer to them.

use crate::project::{Project, touching};
use crate::support::{self, perf_events};
use serde_json::json;
use std::collections::BTreeSet;

pub const RECORD: &str = "bug:
  title: A page that is touched once gives no fifth sample
  consequence: lost_data
  trigger: A program touches four pages.
  workaround: Touch one more.
  on: { kernel: '>=2.6' }
  introduced_by: '0123456789ab (\"perf: Cost $5\")'
  report: https://example.org/report
";

pub fn with_bug() -> String {
    touching(5) + "snapshot: none\nknown_bug: { bug: no-fifth, expect: [{ samples: { event: faults }, count: 4 }] }\n"
}

#[test]
fn a_run_ends_with_the_bugs_that_showed() {
    let Some(()) = perf_events() else { return };
    let spec = with_bug();
    let project = Project::with(&[
        ("specs/known_bugs/no-fifth.yaml", RECORD),
        ("specs/deep/er/a.yaml", &spec),
        ("specs/b.yaml", &spec),
    ]);
    let ending = "1 known bug showed:\n  A page that is touched once gives no fifth sample [lost data] (no-fifth)\n";
    for command in ["perfspec run", "cd specs/deep/er && perfspec run a.yaml"] {
        let printed = project.sh(command).exits(0).stdout;
        assert!(printed.ends_with(ending), "{printed}");
    }
    let known = project.sh("perfspec run --format json").json()["cases"][0]["known"].take();
    assert_eq!([&known["kind"], &known["id"], &known["link"]], ["bug", "no-fifth", "https://example.org/report"]);

    // The spec's own range wins, and a spec that was printed whole needs no other file.
    project.edit("specs/b.yaml", "bug: no-fifth,", "bug: no-fifth, on: { kernel: '<2.6' },");
    project.sh("perfspec run specs/b.yaml").exits(1).says("promise: Each page faults once.");
    project
        .sh("mkdir alone && perfspec explain specs/deep --spec >alone/a.yaml && perfspec run alone")
        .exits(0)
        .says(ending);
}

#[test]
fn a_mistake_in_a_bug_is_shown_where_it_is() {
    for (from, to, message) in [
        ("lost_data", "bad_luck", "known_bugs/no-fifth.yaml:3"),
        ("  trigger: A program touches four pages.\n", "", "`trigger`"),
        ("'>=2.6'", "soon", "known_bugs/no-fifth.yaml:6"),
        ("bug:\n", "about: No bug.\nshared:\n", "does not describe a bug"),
    ] {
        let project = Project::with(&[
            ("specs/known_bugs/no-fifth.yaml", &RECORD.replace(from, to)),
            ("specs/a.yaml", &with_bug()),
        ]);
        project.sh("perfspec check specs/a.yaml").exits(2).says(message);
    }
    let project = Project::with(&[("known_bugs/no-fifth.yaml", RECORD), ("specs/a.yaml", &with_bug())]);
    project.sh("perfspec check").exits(2).says("there is no known_bugs/no-fifth.yaml");
    project.edit("specs/a.yaml", "no-fifth", "../no-fifth");
    project.sh("perfspec check").exits(2).says("a bug's id can have only");
}

#[test]
fn each_shipped_bug_has_one_record_that_a_spec_uses_and_no_search_for_a_link() {
    let (mut written, mut used) = (BTreeSet::new(), BTreeSet::new());
    for entry in walkdir::WalkDir::new(support::project().join("specs")).into_iter().flatten() {
        let path = entry.path();
        if path.extension().is_none_or(|ending| ending != "yaml") {
            continue;
        }
        let bytes = std::fs::read(path).unwrap();
        if path.parent().unwrap().ends_with("known_bugs") {
            assert!(written.insert(path.file_stem().unwrap().to_str().unwrap().to_owned()), "{path:?}");
        }
        let load = |target| perfspec_core::spec::load(path, &bytes, &|path| std::fs::read(path), target).unwrap();
        for bug in perfspec_arch::Target::all().flat_map(load).flat_map(|spec| spec.known_bug) {
            let bug = bug.facts;
            let commits = [&bug.introduced_by, &bug.fixed_by].into_iter().flatten();
            let links = commits.map(|commit| commit.link().expect(&commit.0)).chain(bug.report.clone());
            assert!(
                links.chain(bug.link.clone()).all(|link| !link.contains("q=") && !link.contains("/tree/")),
                "{bug:?}"
            );
            used.insert(bug.id.unwrap_or_else(|| panic!("{path:?} names no bug")));
        }
    }
    assert_eq!(written, used);
}

#[test]
fn results_from_before_bugs_had_ids_get_those_of_the_built_in_suite() {
    let project = Project::new();
    let case = |verdict: &str, reason: Option<&str>| {
        json!({
            "name": "ring::lock_second_mapping", "verdict": verdict, "reason": reason,
            "spec": "specs/ring/lock_second_mapping.yaml",
            "rerun": "perfspec run --builtin --exact --filter ring::lock_second_mapping",
        })
    };
    project.results("old", "6.12.0", None, &[case("pass", None)]);
    project.results("new", "7.3.0", None, &[case("xfail", Some("known bug https://example.org/?q=x: EPERM"))]);
    let cause = project.sh("perfspec diff old new --format json").exits(1).json()["causes"][0].take();
    assert_eq!([&cause["id"], &cause["bug"]["consequence"]], ["second-mapping-leaks-allowance", "refused_call"]);
    assert!(cause["about"].as_str().unwrap().starts_with("A second mapping of a ring"), "{cause}");
}
