//! A profile's known failure excuses what it names, and nothing else.

use crate::project::{Project, touching};
use crate::support::perf_events;

const RUN: &str = "perfspec run --runner p.yaml";
const LIST: &str = "perfspec run --runner p.yaml --out out; perfspec accept out --known-failures p.yaml";

/// Makes a project whose profile accepts any kernel warning, since this machine's log may have unrelated ones.
fn project(spec: &str, entries: &str) -> Option<Project> {
    perf_events()?;
    let profile = format!("class: c\nknown_failures:\n  - {{ cases: (kernel log), key: '*', link: log }}\n{entries}");
    Some(Project::with(&[("specs/x.yaml", spec), ("p.yaml", &profile)]))
}

#[test]
fn a_drafted_entry_hides_no_later_change_of_the_transcript() {
    for (from, to) in [("heap", "first"), ("count: 4", "count: 5")] {
        let Some(project) = project(&touching(4), "") else { return };
        project.sh("perfspec run --update").exits(0);
        project.edit("specs/x.yaml", from, to);
        project.sh(LIST).exits(0).says("added 1 known failure");
        project.sh(RUN).exits(0).says("XFAIL x");
        project.edit("specs/x.yaml", "[addr]", "[addr, ip]");
        project.sh(RUN).exits(1).says("has another transcript");
        project.sh(&format!("{RUN} --update")).exits(1);
        project.sh(&format!("{RUN} --no-snapshots")).exits(0);
        project.sh(LIST).exits(0).says("added 1 known failure");
        project.sh(RUN).exits(0).says("XFAIL x");
    }
}

#[test]
fn a_long_list_of_known_failures_hides_no_other() {
    let spec = touching(2).replace("16K", "512K").replace("count: 2", "each: addr\n    count: 2") + "snapshot: none\n";
    let Some(project) = project(&spec, "  - { cases: x, key: 'samples[faults].count', link: l }\n") else { return };
    let case = project.sh(&format!("{RUN} --format json")).exits(0).json()["cases"][0].clone();
    assert_eq!((case["failures"].as_array().unwrap().len(), &case["failures"][99]["more"]), (100, &28.into()));
    project.edit("specs/x.yaml", "snapshot", "  - { counter: faults, is: { value: 7 } }\nsnapshot");
    project.sh(RUN).exits(1).says("FAIL x: value was 128, not 7");
}

#[test]
fn a_second_expectation_has_a_key_of_its_own() {
    let spec = touching(5) + "  - { samples: faults, count: '< 9' }\nsnapshot: none\n";
    let Some(project) = project(&spec, "") else { return };
    project.sh(LIST).exits(0);
    project.sh(RUN).exits(0).says("XFAIL x");
    project.edit("specs/x.yaml", "< 9", "< 3");
    project.sh(RUN).exits(1).says("`samples[faults].count#2` is not a key");
}

#[test]
fn a_star_in_a_drafted_key_stands_for_itself() {
    let spec =
        touching(5).replace("[addr]", "[addr, tid]").replace("{ event: faults }", "{ comm: '*' }") + "snapshot: none\n";
    let Some(project) = project(&spec, "") else { return };
    project.sh(LIST).exits(0);
    project.sh(RUN).exits(0).says("XFAIL x");
    project.edit("specs/x.yaml", "snapshot", "  - { samples: { comm: '*', addr: heap }, count: 1 }\nsnapshot");
    project.sh(RUN).exits(1).says("is not a key");
}

#[test]
fn one_excused_run_hides_nothing_of_the_next() {
    // The script takes another name in each run, and only the first name fails the expectation.
    let spec = "about: x
events: { names: { event: 'dummy:u', track: [comm] } }
workload: [command: [sh, name.sh]]
expect: [{ records: COMM, none: { comm: known } }]
snapshot: { records: COMM, fields: [comm] }
";
    let Some(mut project) = project(spec, "  - { cases: x, key: 'records[COMM].none.comm', link: l }\n") else {
        return;
    };
    project.write("name.sh", "read name < \"$NAME\"; echo next > \"$NAME\"; printf \"$name\" > /proc/self/comm");
    project.prologue = "export NAME=\"$PWD/n\"; ".into();
    project.sh("echo right > n; perfspec run --update").exits(0);
    project.sh(&format!("echo known > n; {RUN}")).exits(0).says("XFAIL x");
    let ran = project.sh(&format!("echo known > n; {RUN} --repeat 2 --jobs 1 --fail-fast")).exits(1);
    ran.says("the transcript differs from the snapshot").says("xfail in 1 of 2 runs").says("capture:");
    project.sh("echo other > n; perfspec run --update --repeat 2 --jobs 1").exits(1).says("differs between runs");
    assert!(project.read("snapshots/x.snap").contains("right"));
}

#[test]
fn a_drafted_entry_for_an_early_end_hides_no_other_end() {
    let Some(project) = project(&crate::project::running("exit 3"), "") else { return };
    project.sh(LIST).exits(0);
    project.sh(RUN).exits(0).says("XFAIL x");
    project.edit("specs/x.yaml", "exit 3", "kill -SEGV $$");
    project.sh(RUN).exits(1).says("has another result");
}

#[test]
fn a_drafted_entry_with_no_transcript_excuses_only_a_number_as_far_off() {
    let Some(project) = project(&(touching(1) + "snapshot: none\n"), "") else { return };
    project.sh(LIST).exits(0);
    assert!(project.read("p.yaml").contains("seen: \"2..6\""), "{}", project.read("p.yaml"));
    for (size, status) in [("24K", 0), ("28K", 1)] {
        project.write("specs/x.yaml", &(touching(1).replace("16K", size) + "snapshot: none\n"));
        project.sh(RUN).exits(status);
    }
}
