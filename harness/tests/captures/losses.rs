//! A spec must not pass silently on an incomplete capture.

use crate::made_up::{MadeUp, TASK, USER, name, record, words};

const ALL_USER: &str = "samples: {}, all: { cpumode: user }";

fn one_sample() -> MadeUp {
    MadeUp::sampling(0).sample(0x1000, &[])
}

/// Makes the LOST_SAMPLES record that `perf record` writes at its end, which has no task and no time.
fn closing(lost: u64, misc: u16) -> Vec<u8> {
    record(13, misc, &[&words(&[lost, 0, 0])])
}

#[test]
fn loss_that_only_perfs_closing_count_reports_is_loss() {
    let lossy = one_sample().then(&closing(9, 0));
    lossy.fails(ALL_USER, "reports 9 lost");
    lossy.fails("records: LOST, count: 0", "reports 9 lost");
    lossy.holds("records: LOST_SAMPLES, sum: { lost: 9 }");
    lossy.holds("records: LOST, count: '>= 0'");
    lossy.pipe().decode("summary").says("9 more than LOST reports: 9");
}

#[test]
fn the_closing_count_adds_only_what_lost_has_not_reported() {
    // In a folder, the closing count is read before the other records.
    let reported = |total| MadeUp::sampling(0).then(&closing(total, 0)).sideband(2, 0, &[&words(&[1, 4])]);
    reported(4).holds("records: { type: [LOST, LOST_SAMPLES] }, count: 1, sum: { lost: 4 }");
    reported(9).holds("records: { type: [LOST, LOST_SAMPLES] }, count: 2, sum: { lost: 9 }");
}

#[test]
fn samples_that_a_bpf_filter_dropped_are_no_loss() {
    one_sample().then(&closing(9, 1 << 15)).holds(ALL_USER);
}

#[test]
fn a_file_whose_writer_was_killed_fails() {
    one_sample().file(true, "").judge(ALL_USER).exits(0);
    one_sample().file(false, "").judge(ALL_USER).exits(1).says("the writer was probably killed");
}

#[test]
fn what_simpleperf_itself_dropped_is_loss() {
    let stored =
        |lost| one_sample().file(true, &format!("record_stat\0sample_record_count=1,userspace_lost_samples={lost}\0"));
    stored(0).judge(ALL_USER).exits(0);
    stored(3).judge(ALL_USER).exits(1).says("simpleperf lost 3 records");
}

#[test]
fn each_flag_for_a_cut_trace_is_loss() {
    let flagged = |flags| one_sample().sideband(11, 0, &[&words(&[0, 8, flags])]);
    flagged(0).holds(ALL_USER);
    for (flag, bit) in [("truncated", 1), ("partial", 4), ("collision", 8)] {
        flagged(bit).fails(ALL_USER, flag);
        flagged(bit).holds(&format!("records: AUX, all: {{ {flag}: true }}"));
    }
}

#[test]
fn an_error_that_perf_met_in_a_trace_is_a_trace_error() {
    let damaged = one_sample().then(&record(72, 0, &[&[0; 104]]));
    damaged.fails(ALL_USER, "the trace has 1 error");
    damaged.holds("trace_errors: {}, count: 1");
}

#[test]
fn the_samples_of_a_trace_that_is_not_decoded_cannot_be_counted() {
    let trace = [record(71, 0, &[&words(&[8, 0, 0, 0, 0])]), vec![0; 8]].concat();
    let traced = MadeUp::sampling(0).sideband(11, 0, &[&words(&[0, 8, 0])]).then(&trace);
    traced.fails("samples: {}, count: 0", "samples that were not read");
    traced.holds("records: AUX, count: 1");
}

#[test]
fn a_record_of_an_unknown_type_must_be_selected() {
    for kind in [40, 100] {
        let newer = one_sample().sideband(kind, 0, &[&[0; 8]]);
        newer.fails(ALL_USER, &format!("unknown type {kind}"));
        newer.holds(&format!("records: {{ type: {kind:#x} }}, count: 1"));
    }
}

#[test]
fn a_sample_whose_mapping_perf_did_not_list_may_be_in_any_file() {
    let cut = MadeUp::sampling(0).sideband(1, USER | 1 << 12, &[&words(&[TASK, 0x1000, 0x1000, 0]), &name("/first")]);
    let listed = cut.sample(0x1000, &[]);
    listed.holds("samples: {}, none: { dso: /second }");
    listed.sample(0x9000, &[]).fails("samples: {}, none: { dso: /second }", "mappings of process 7");
}

#[test]
fn a_folder_that_lacks_a_part_fails() {
    let recording = MadeUp::sampling(0).sample(1, &[]);
    recording.folder(&[0, 1, 2]).judge("samples: {}, count: 1").exits(0);
    recording.folder(&[0, 2]).judge("samples: {}, count: 1").exits(1).says("data.1 is missing");
}
