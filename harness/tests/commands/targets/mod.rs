//! Tests that specs, snapshots, captures and `vm` follow the architecture and the page size.
//!
//! `aarch64-64K.data` is a recording of `portable.yaml` on the arm64 lab kernel with 64K pages, under QEMU.

use crate::project::{Project, touching};
use crate::support;
use perfspec_arch::{Arch, Target};
use perfspec_core::needs::Capability;
use perfspec_core::spec::{self, Spec};
use serde_json::json;
use std::collections::BTreeSet;
use std::path::Path;

const PORTABLE: &str = include_str!("portable.yaml");

fn large_pages() -> Target {
    Target::new(Arch::Aarch64, 64 << 10).unwrap()
}

fn loaded(text: &str, target: Target) -> Vec<Spec> {
    let no_file = |_: &Path| Err(std::io::ErrorKind::NotFound.into());
    spec::load(Path::new("a.yaml"), text.as_bytes(), &no_file, target).unwrap_or_else(|error| panic!("{error}"))
}

/// Lists the architectures and page sizes to which the spec is limited.
fn limits(text: &str, target: Target) -> Vec<String> {
    let spec = loaded(text, target).remove(0);
    let names = BTreeSet::from_iter(spec.requires.iter().chain(&spec.implied)).into_iter().map(Capability::to_string);
    names.filter(|name| name.starts_with("base_pages") || ["x86_64", "aarch64"].contains(&name.as_str())).collect()
}

#[test]
fn the_builtin_suite_has_as_many_cases_on_every_target() {
    let project = Project::new();
    let expected = project.sh("perfspec check --builtin").exits(0).stdout;
    for target in Target::all() {
        project.sh(&format!("perfspec check --builtin --target {target}")).exits(0).says(&expected);
    }
}

#[test]
fn only_a_spec_with_the_words_of_one_target_is_limited_to_it() {
    for target in Target::all() {
        assert_eq!(limits(PORTABLE, target), [""; 0]);
        assert_eq!(limits(&touching(4), target), ["base_pages_4k"]);
        assert_eq!(limits(&(touching(4) + "requires: [base_pages_64k]\n"), target), ["base_pages_64k"]);
        assert_eq!(limits(&PORTABLE.replace("width: 8", "width: 8, tag: 0"), target), [""; 0]);
        assert_eq!(limits(&PORTABLE.replace("val0", "bx"), target), ["x86_64"]);
        assert_eq!(limits(&PORTABLE.replace("val0", "x19"), target), ["aarch64"]);
        assert_eq!(limits(&PORTABLE.replace("store.access8", "store+0x39"), target), ["x86_64"]);
    }
}

#[test]
fn per_arch_fills_in_a_matrix_and_is_no_part_of_a_name() {
    let text = "about: x\nper_arch: { x86_64: { long: 1s }, aarch64: { long: 2s } }\n\
        matrix: { wait: { long: $arch.long, short: 1ms } }\ntimeout: $wait\n\
        events: { a: dummy:u }\nexpect: [{ counter: a, is: { value: 0 } }]\n";
    for (target, seconds) in [(Target::default(), 1), (large_pages(), 2)] {
        let long = loaded(text, target).remove(0);
        assert_eq!((long.labels, long.timeout.as_secs()), (vec!["wait=long".to_owned()], seconds));
    }
    assert_eq!(limits(&text.replace("x86_64: { long: 1s }, ", ""), Target::default()), ["aarch64"]);
}

#[test]
fn a_capture_from_another_target_gives_the_snapshot_of_this_one() {
    let Some(()) = support::perf_events() else { return };
    let project = Project::with(&[("specs/portable.yaml", PORTABLE)]);
    std::fs::write(project.path("arm.data"), include_bytes!("aarch64-64K.data")).unwrap();
    project.sh("perfspec run specs --update").exits(0);
    project.sh("perfspec run specs --from arm.data").exits(0).says("aarch64: 1 pass");
    // With 64K pages, 8K and 4K are not the pages that they are here.
    let snapshot = "snapshots/portable.snap";
    let in_pages = project.read(snapshot);
    project.write(
        snapshot,
        &in_pages.replace("2 pages+8 step 1 page", "0x2008 step 4K").replace("val0=0x7 arg0", "bx=0x7 di"),
    );
    if Target::native() == Target::default() {
        project.sh("perfspec run specs").exits(0);
    }
    project.sh("perfspec run specs --from arm.data").exits(1).says("differs from the snapshot");
    project.write(snapshot, &in_pages);
    project.edit("specs/portable.yaml", "last: { addr: heap+2 pages+8 }", "last: { addr: heap+8200 }");
    project.sh("perfspec run specs --from arm.data").exits(1).says("heap+2 pages+8");
}

#[test]
fn a_known_bug_excuses_only_the_end_that_it_names() {
    let Some(()) = support::perf_events() else { return };
    let spec = "about: x\nevents: { a: dummy:u }\nworkload: [syscall: { call: exit_group, args: [4] }]\nends: 8\n\
        expect: [{ counter: a, is: { value: 0 } }]\nsnapshot: none\n\
        known_bug: { link: 'https://example.org/1', on: { kernel: '>=3.0' }, ends: 4 }\n";
    let project = Project::with(&[("specs/a.yaml", spec)]);
    project.sh("perfspec run specs").exits(0).says("XFAIL");
    project.edit("specs/a.yaml", "args: [4]", "args: [5]");
    project.sh("perfspec run specs").exits(1).says("exited with status 5");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_kernel_of_another_architecture_says_what_it_needs() {
    let header = "\0".repeat(56) + "ARM\x64" + &"\0".repeat(4096);
    let project = Project::with(&[("specs/a.yaml", PORTABLE), ("Image", &header)]);
    let vm = |options: &str| {
        project
            .sh(&format!("p=$(command -v perfspec); PATH=/nowhere \"$p\" vm --kernel Image {options} -- run"))
            .exits(2)
    };
    vm("").says("qemu-system-arm");
    vm("--qemu /bin/false").says("build-static aarch64");
    vm("--qemu /bin/false --guest \"$p\"").says("is built for x86-64, and the kernel for AArch64");
}

#[test]
fn a_diff_across_architectures_has_only_what_the_kernel_does_differently() {
    let project = Project::new();
    let outline = |name: &str, text: &str| json!({ "name": name, "is_outline": true, "transcript": text });
    let call = |number: u32| outline("call", &format!("SAMPLE calls  trace.__syscall_nr={number} trace.fd=3\n"));
    let refusal = |errno: &str| {
        let mut case = outline("refusal", &format!("open a  fails={errno}\n"));
        case["needs_arch"] = json!(true);
        case
    };
    let on_arm = |folder: &str, cases: &[serde_json::Value]| {
        project.results(folder, "6.12", None, cases);
        project.edit(&format!("{folder}/run.json"), "x86_64", "aarch64");
    };
    let skip = json!({ "name": "own", "verdict": "skip", "lacks": "x86_64", "reason": "needs x86_64: it is another" });
    project.results("x86", "6.12", None, &[call(8), refusal("EPERM"), json!({ "name": "own" })]);
    on_arm("arm", &[call(62), refusal("EINVAL"), skip.clone()]);
    project.sh("perfspec diff x86 arm").exits(0).says("No regressions, 1 harmless change, 1 not tested");
    on_arm("wrong", &[call(8), refusal("EINVAL"), skip]);
    project.sh("perfspec diff x86 wrong").exits(1).says("is getxattr where it was lseek");
}

#[test]
fn check_says_what_cannot_run_on_a_target() {
    let checked = |spec: &str, target: &str| {
        Project::with(&[("specs/a.yaml", spec)]).sh(&format!("perfspec check specs --target {target}"))
    };
    checked(&touching(4), "arm64-64K").exits(0).says("1 case would skip on aarch64-64K for lack of `base_pages_4k`: a");
    checked(&(touching(4) + "requires: [base_pages_16k, base_pages_64k]\n"), "x86-64")
        .exits(2)
        .says("no machine has all");
    checked(&PORTABLE.replace("{ val0: 7 } }", "{ val0: 7, bx: 8 } }"), "x86_64").exits(2).says("under another name");
    checked(&PORTABLE.replace("3 pages", "3 pages-8"), "x86_64").exits(2).says("a space on each side of a minus");
    checked(&PORTABLE.replace("3 pages", "3 * 1 page / 16 + 8K"), "aarch64-64K").exits(2).says("(with pages of 64K)");
    let unknown = checked(&PORTABLE.replace("access8", "access9"), "aarch64-64K").exits(2);
    assert!(!unknown.stderr.contains("pages of 64K"), "{}", unknown.stderr);
}
