//! These tests read stored captures, so they need no PMU and no `perf`. The counts are those that perf 7.3 finds,
//! except for five samples between the end of a truncated trace and the next PSB.

use super::*;
use perfspec::reader;
use std::ops::ControlFlow;
use std::process::Stdio;

fn count(records: &[Value], field: &str, value: impl Into<Value>) -> usize {
    let value = value.into();
    records.iter().filter(|record| record[field] == value).count()
}

#[test]
fn each_fixture_is_whole_and_in_time_order() {
    for entry in here("files").read_dir().unwrap() {
        let file = entry.unwrap().path();
        let records = records(&file);
        let times: Vec<u64> = records.iter().filter(|r| r["type"] == "SAMPLE").map(|r| number(&r["time"])).collect();
        assert!(times.is_sorted() && !times.is_empty(), "{}", file.display());
        assert!(records.iter().all(|record| record.get("unknown").is_none()), "{}", file.display());
        assert_eq!(decode(&file, "text").exits(0).stdout.lines().count(), records.len());
    }
}

#[test]
fn precise_memory_samples_have_their_address_latency_and_source() {
    let samples = samples(&fixture("model-mem-loads-stores-regs"));
    assert_eq!((samples.len(), count(&samples, "exact_ip", true)), (829, 829));
    for sample in &samples {
        let operation = if text(&sample["event"]).contains("loads") { "load" } else { "store" };
        assert_eq!(sample["mem"]["op"], operation, "{sample}");
        assert!(number(&sample["addr"]) != 0 && (number(&sample["weight"]) > 0 || operation == "store"), "{sample}");
    }
}

#[test]
fn lost_samples_are_totalled_by_event_and_apart_from_lost() {
    decode(&fixture("model-lost-samples"), "summary")
        .exits(0)
        .says("(LOST): 0\n")
        .says("(LOST_SAMPLES): 48\n        24  cycles:upp\n        24  instructions:upp\n");
}

#[test]
fn the_loss_that_perf_repeats_is_not_counted_twice() {
    let summary = decode(&fixture("lab-lost"), "summary").exits(0);
    summary.says("(LOST): 388\n").says("(LOST_SAMPLES): 0\n").says("not additional: 388\n").says(" 1400  SAMPLE\n");
}

#[test]
fn a_reused_address_resolves_to_the_file_of_its_time() {
    let samples = samples(&fixture("lab-remap"));
    for (file, offset, wanted) in [("/lab/a.so", 0x000, 60), ("/lab/b.so", 0x100, 117)] {
        let inside = samples.iter().filter(|sample| sample["dso"] == file);
        assert_eq!(inside.filter(|sample| number(&sample["ip"]) & 0xf00 == offset).count(), wanted);
        assert_eq!(count(&samples, "dso", file), wanted);
    }
}

#[test]
fn pebs_records_come_out_of_intel_pt() {
    for (name, wanted) in [("two-events", 496), ("snapshot", 471), ("truncated", 587), ("mem-loads", 405)] {
        let samples = samples(&fixture(&format!("model-pt-{name}")));
        assert_eq!(
            [samples.len(), count(&samples, "synthesized", true), count(&samples, "exact_ip", true)],
            [wanted; 3]
        );
    }
    decode(&fixture("model-pt-two-events"), "summary")
        .says("258  instructions/aux-output/ppp\n       238  cycles/aux-output/ppp\n");
    decode(&fixture("model-pt-truncated"), "summary")
        .says("Errors in the trace: 1\n")
        .says("CPU 1, offset 0x6000: the AUX area was full");
}

#[test]
fn a_compressed_pipe_has_named_tracepoint_fields() {
    let samples = samples(&fixture("lab-tracepoints-piped"));
    let exec = samples.iter().find(|sample| sample["event"] == "sched:sched_process_exec").unwrap();
    assert_eq!((&exec["trace"]["filename"], &exec["trace"]["pid"]), (&"/bin/sh".into(), &exec["pid"]));
}

#[test]
fn a_capture_in_format_version_1_is_still_judged_and_decoded() {
    let (spec, file) = (here("specs/mixed.yaml"), fixture("perfspec-v1"));
    run(perfspec(["run", "--no-snapshots"]).arg(spec).arg("--from").arg(&file)).exits(0);
    // `decode` shows what was really recorded, without the ids that were added for perf.
    let samples = samples(&file);
    assert_eq!((count(&samples, "event", "faults"), count(&samples, "identifier", Value::Null)), (8, samples.len()));
}

#[test]
fn standard_input_may_be_a_file_or_a_pipe_in_either_mode() {
    for file in ["lab-tracepoints", "lab-tracepoints-piped", "model-pt-snapshot", "perfspec-v1"].map(fixture) {
        let mut cat = Command::new("cat").arg(&file).stdout(Stdio::piped()).spawn().unwrap();
        for input in [Stdio::from(cat.stdout.take().unwrap()), std::fs::File::open(&file).unwrap().into()] {
            assert_eq!(run(perfspec(["decode", "-"]).stdin(input)).exits(0).stdout, decode(&file, "text").stdout);
        }
        cat.wait().unwrap();
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly_and_a_full_disk_does_not() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(run(perfspec(["decode"]).arg(fixture("lab-lost")).stdout(writer)).exits(0).stderr, "");
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    run(perfspec(["decode"]).arg(fixture("lab-lost")).stdout(full)).exits(2).says("cannot write the output");
}

#[test]
fn the_reader_follows_paths_and_stops_when_told() {
    let mut seen = Vec::new();
    let each = |record: reader::Record| {
        seen.extend(record.get("regs_intr.di").and_then(reader::Value::number));
        if seen.len() == 2 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    reader::read(fixture("model-pt-mem-loads"), each).unwrap();
    assert_eq!(seen, [0x7fff_176e_6bb0, 0x4f]);
    let error = reader::read(here("main.rs"), |_| ControlFlow::Continue(())).unwrap_err();
    assert!(error.to_string().ends_with("main.rs: not a perf.data file: it does not start with `PERFILE2`"));
}
