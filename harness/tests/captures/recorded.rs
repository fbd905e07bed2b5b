//! These tests check that the system's `perf` and the newest one can read what `perfspec record` writes.

use super::*;
use tempfile::TempDir;

pub fn both_perfs() -> Option<[PathBuf; 2]> {
    Some([support::program("perf")?, support::reference("perf")?])
}

/// `perfspec` is the command up to its subcommand.
fn record(mut perfspec: Command, spec: &str) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join(format!("{spec}.data"));
    run(perfspec.arg("record").arg(here(&format!("specs/{spec}.yaml"))).arg("-o").arg(&file)).exits(0);
    (folder, file)
}

fn record_here(spec: &str) -> Option<(TempDir, PathBuf)> {
    support::perf_events().map(|()| record(perfspec([""; 0]), spec))
}

fn record_on_model(spec: &str) -> Option<(TempDir, PathBuf)> {
    let mut vm = perfspec(["vm", "--pmu-model", "alder-lake-n", "--kernel"]);
    vm.arg(support::lab_kernel()?).arg("--");
    Some(record(vm, spec))
}

/// Checks that both versions of perf find the same samples as perfspec. `line` formats a sample as perf prints
/// `fields`.
fn compare(file: &Path, options: &str, fields: &str, line: impl Fn(&Value) -> String) {
    let Some(perfs) = both_perfs() else { return };
    let ours: Vec<String> = samples(file).iter().map(line).collect();
    for perf in perfs {
        assert_same(ours.clone(), perf_lines(&perf, &format!("script --ns{options} -F {fields}"), file), file);
        let report = perf_lines(&perf, &format!("report --stdio{options}"), file);
        assert!(report.iter().any(|line| line.starts_with("# Samples: ")), "{report:#?}");
    }
}

fn event_and_ip(sample: &Value) -> String {
    format!("{}: {:x}", text(&sample["event"]), number(&sample["ip"]))
}

#[test]
fn events_with_different_layouts_and_no_ids() {
    let Some((_folder, file)) = record_here("mixed") else { return };
    let line = |sample: &Value| format!("{} {} ({})", seconds(sample), event_and_ip(sample), text(&sample["dso"]));
    compare(&file, "", "time,event,ip,dso", line);
}

#[test]
fn a_backward_ring_with_bare_samples() {
    let Some((_folder, file)) = record_here("backward") else { return };
    compare(&file, "", "event,addr", |sample| format!("faults: {:x}", number(&sample["addr"])));
}

#[test]
fn a_capture_without_samples() {
    let (Some((_folder, file)), Some(perfs)) = (record_here("counting"), both_perfs()) else { return };
    for perf in perfs {
        assert_eq!(perf_lines(&perf, "script", &file), [""; 0]);
        assert_eq!(perf_lines(&perf, "evlist", &file).first().unwrap(), "faults");
        perf_lines(&perf, "report --stdio", &file);
    }
}

#[test]
fn a_tracepoint() {
    let Some((_folder, file)) = record_on_model("tracepoint") else { return };
    let line = |sample: &Value| format!("main exits: NR {} = {}", sample["trace"]["id"], sample["trace"]["ret"]);
    compare(&file, "", "trace:comm,event,trace", line);
}

#[test]
fn pebs_via_intel_pt() {
    for spec in ["trace_per_task", "trace_per_cpu"] {
        let Some((_folder, file)) = record_on_model(spec) else { return };
        let line = |sample: &Value| format!("{} {} {}", sample["tid"], seconds(sample), event_and_ip(sample));
        compare(&file, " --itrace=o", "tid,time,event,ip", line);
    }
}
