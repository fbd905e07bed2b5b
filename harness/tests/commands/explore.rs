//! `explore` and `shrink`.

use crate::programs::with_compiler;
use crate::project::{Project, labelled, running, touching};
use crate::support::{lab_kernel, perf_events};

#[test]
fn two_explorations_of_one_kernel_agree_whole_or_in_shards() {
    let Some(()) = perf_events() else { return };
    let project = Project::new();
    project.sh("perfspec explore --seed 5 --cases 60 --out one").exits(0).says("60 cases on Linux");
    project
        .sh("for i in 1 2; do perfspec explore --seed 5 --cases 60 --shard $i/2 --out two/$i || exit; done")
        .exits(0);
    project.sh("perfspec diff one two").exits(0).says("No ");
    assert_eq!(project.read("one/specs/seed5/00004.yaml"), project.read("two/2/specs/seed5/00004.yaml"));
    project.sh("perfspec explore --seed 5 --cases 3 --out one").exits(0);
    assert_eq!(project.files("one/specs").len(), 3);
}

#[test]
fn an_exploration_can_be_narrowed() {
    let Some(()) = perf_events() else { return };
    let project = Project::with(&[(
        "like.yaml",
        "about: x\nevents: { a: { event: dummy:u, inherit: true } }\nworkload: [thread: b]\n",
    )]);
    project
        .sh("perfspec explore --cases 5 --focus pause --out a && grep -l pause a/specs/*/* | wc -l")
        .exits(0)
        .says("\n5\n");
    project
        .sh("perfspec explore --cases 5 --like like.yaml --out b && grep -l inherit b/specs/*/* | wc -l")
        .exits(0)
        .says("\n5\n");
    project
        .sh("perfspec explore --cases 1 --focus 'no such' --out c")
        .exits(2)
        .says("no generated spec holds `no such`");
}

#[test]
fn a_failing_spec_is_cut_down_to_its_failure() {
    let Some(()) = perf_events() else { return };
    let padded = touching(5).replace("workload:\n", "  idle: dummy:u\nworkload:\n  - rename: other\n  - sleep: 1ms\n");
    let project = Project::with(&[("fails.yaml", &padded), ("passes.yaml", &touching(4))]);
    project.sh("perfspec shrink fails.yaml -o small.yaml").exits(0).says("wrote small.yaml");
    assert!(!["idle", "rename", "sleep"].iter().any(|word| project.read("small.yaml").contains(word)));
    project.sh("perfspec run small.yaml").exits(1).says("there were 4 samples");
    project.sh("perfspec shrink passes.yaml").exits(2).says("the spec passes here");
    project.sh("perfspec shrink fails.yaml -o ./fails.yaml").exits(2).says("this command reads that file");
}

#[test]
fn with_one_kernel_the_steps_that_decide_the_answer_stay_and_the_report_says_why() {
    let Some(()) = perf_events() else { return };
    let spec =
        touching(0).replace("expect:", "  - store: heap\n  - call: alpha\nexpect:").replace("count: 0", "count: '> 4'");
    let project = Project::with(&[("a.yaml", &spec)]);
    project
        .sh("perfspec shrink a.yaml")
        .exits(0)
        .says(
            "Kept, because the right answer would be different:\n    map: { name: heap, size: 16K }\n    touch: heap\n",
        )
        .says("With two kernels");
    let shrunk = project.read("shrunk.yaml");
    assert!(shrunk.contains("16K") && !["store", "alpha", "addr"].iter().any(|word| shrunk.contains(word)), "{shrunk}");
    project.edit("shrunk.yaml", "> 4", "> 3");
    project.sh("perfspec run shrunk.yaml").exits(0).says("1 pass");
}

#[test]
fn a_call_that_fails_is_shrunk_to_a_spec_that_needs_no_snapshot() {
    let Some(()) = perf_events() else { return };
    let spec = touching(4).replace("expect:", "  - period: { event: faults, value: 0 }\nexpect:");
    let project = Project::with(&[("a.yaml", &spec)]);
    project.sh("perfspec shrink a.yaml").exits(0).says("EINVAL");
    assert!(!["heap", "expect"].iter().any(|word| project.read("shrunk.yaml").contains(word)));
    project.edit("shrunk.yaml", "value: 0", "value: 2");
    project.sh("perfspec run shrunk.yaml").exits(0).says("1 pass");
}

#[test]
fn a_shrunk_spec_finds_its_c_file_from_any_folder() {
    let spec = running("exits.c").replace(">= 0", "0");
    let files = [("my $pecs/a.yaml", &*spec), ("my $pecs/exits.c", "int main(void) { return 0; }\n")];
    let Some(project) = with_compiler(&files) else { return };
    let guest = lab_kernel().map(|kernel| format!("vm --kernel {} --", kernel.display()));
    for (site, output) in [(String::new(), "shrunk.yaml")].into_iter().chain(guest.map(|vm| (vm, "new/deep/b.yaml"))) {
        project.sh(&format!("perfspec {site} shrink 'my $pecs/a.yaml' -o {output}")).exits(0);
        project.edit(output, "value: \"0\"", "value: '> 0'");
        project.sh(&format!("perfspec {site} run {output}")).exits(0).says("1 pass");
    }
}

#[test]
fn a_spec_that_is_shrunk_on_a_faulty_kernel_passes_on_a_healthy_one() {
    let Some(project) = Project::new().with_lab() else { return };
    let faulty = "perfspec vm --kernel lab --append lab_fault=19 --";
    project.sh(&format!("{faulty} shrink --builtin --exact --filter group::side_by_side -o a.yaml")).exits(0);
    assert_eq!(project.read("a.yaml").matches("counter:").count(), 1);
    project.sh(&format!("{faulty} run a.yaml")).exits(1).says("1 fail");
    project.sh("perfspec vm --kernel lab -- run a.yaml").exits(0).says("1 pass");
}

#[test]
fn in_guests_a_fault_is_found_and_shrunk_to_a_spec_with_the_old_snapshot() {
    let Some(project) = Project::new().with_lab() else { return };
    let both = "perfspec vm --kernel lab --kernel lab --append-to-last lab_fault=11 --";
    project.sh(&format!("{both} explore --cases 3 --focus mmap_data --focus _file --out results")).exits(0);
    let diff = project.sh("perfspec diff results/lab@1 results/lab@2").exits(1).says("`pgoff` is");
    project
        .sh(&format!("{} -o specs/found.yaml", labelled(&diff, "shrink:")))
        .exits(0)
        .says("wrote snapshots/found.snap");
    assert!(project.read("specs/found.yaml").lines().count() <= 20, "{}", project.read("specs/found.yaml"));
    project.sh(&format!("{both} run specs")).exits(1).says("lab@1: 1 case on Linux 6.12").says("1 pass").says("1 fail");
}
