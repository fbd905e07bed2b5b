//! A command, a file or a sample that no record gives is unknown, which is not the same as absent.

use crate::made_up::{MadeUp, TASK, words};
use crate::support::{Ran, perf_events, perfspec, run};
use tempfile::TempDir;

const CODE: u64 = 2 << 32 | 5;
const OUTSIDE: u64 = 1 << 40;

#[test]
fn a_task_with_no_records_has_an_unknown_name_and_file() {
    let bare = MadeUp::sampling(0).sample(OUTSIDE, &[]);
    bare.fails("samples: { dso: '*/app' }, count: 0", "no record gives the mapping");
    bare.fails("samples: {}, none: { comm: app }", "no record gives the name of task 7");
    bare.fails("samples: {}, each: dso, groups: 1", "no record gives the mapping");
    bare.holds("samples: { dso: present }, count: 0 }, { samples: { comm: absent }, count: 1");
}

#[test]
fn a_sample_outside_the_mappings_has_no_file_only_if_none_was_lost() {
    let whole = MadeUp::sampling(0).comm(TASK, "app").mapping(0, CODE, "/lib/other").sample(OUTSIDE, &[]);
    let lacks_app = "samples: {}, none: { dso: '*/app' }";
    whole.holds(lacks_app);
    whole.clone().with_attr(40, 1 << 27 | 1 << 8).fails(lacks_app, "lost or overwritten");
    let lossy = whole.sideband(2, 0, &[&words(&[1, 3])]);
    lossy.fails(&format!("records: LOST, count: 1 }}, {{ {lacks_app}"), "lost or overwritten");
}

#[test]
fn a_member_that_its_leader_reads_is_not_taken_to_have_no_samples() {
    let (read, id, group_with_ids) = (1 << 4, 1 << 6, 12);
    let leader = MadeUp::sampling(read | id).with_attr(32, group_with_ids);
    let stored = leader.sample(1, &words(&[1, 2, 10, 1, 20, 2])).pipe_with_member();
    assert!(stored.decode("text").exits(0).stderr.contains("`read.values`"));
    stored.judge("samples: { event: 'context-switches*' }, count: 0").exits(1).says("no samples of its own");
    stored.judge("samples: {}, none: { event: 'context-switches*' }").exits(1).says("no samples of its own");
    stored.judge("samples: { event: { not: 'context-switches*' } }, is: { read.values.1.value: 20 }").exits(0);
}

fn live(folder: &TempDir, command: &[&str], keys: &str, steps: &str, expectation: &str) -> Ran {
    let spec = format!(
        "about: Live.\nsnapshot: none
events: {{ f: {{ event: 'minor-faults:u', period: 1, sample: [ip, tid, addr], {keys} }} }}
workload: [{steps}]\nexpect: [{{ {expectation} }}]\n"
    );
    std::fs::write(folder.path().join("spec.yaml"), spec).unwrap();
    run(perfspec([command[0]]).args(&command[1..]).arg("spec.yaml").current_dir(folder))
}

#[test]
fn what_a_step_changes_with_no_record_is_unknown() {
    let (Some(()), folder) = (perf_events(), TempDir::new().unwrap()) else { return };
    let (command, touch) = ("command: { run: ['true'] }", "map: { name: heap, size: 4K, file: one }, touch: heap");
    for (steps, bit, is_false, is_true) in [
        (command, "comm", "all: { comm: main }", "last: { comm: 'true' }"),
        (command, "mmap", "none: { dso: '*/true' }", "any: { dso: { not: workload } }"),
        (&format!("rename: other, {touch}"), "comm", "none: { comm: other }", "all: { comm: other }"),
        (touch, "mmap_data", "none: { addr_file: one }", "all: { addr_file: one, comm: main, dso: workload }"),
    ] {
        let track = format!("track: [{bit}]");
        live(&folder, &["run"], "", steps, &format!("samples: f, {is_false}")).exits(1).says(&track);
        live(&folder, &["run"], &track, steps, &format!("samples: f, {is_true}")).exits(0);
    }
    live(&folder, &["record", "-o", "out.data"], "", command, "samples: f, count: '> 0'").exits(0);
    let samples = crate::samples(&folder.path().join("out.data"));
    assert!(!samples.is_empty() && samples.iter().all(|sample| sample["comm"].is_null() && sample["dso"].is_null()));
}

#[test]
fn a_lapped_forward_ring_is_loss() {
    let (Some(()), folder) = (perf_events(), TempDir::new().unwrap()) else { return };
    let ring = "ring: { pages: 1, read_only: true, drain: manual }";
    let (steps, none) = ("map: { name: heap, size: 1M }, touch: heap", "samples: f, count: 0");
    live(&folder, &["run"], ring, steps, none).exits(1).says("was lapped");
    live(&folder, &["run"], &format!("{ring}, may_lose: true"), steps, none).exits(0);
}
