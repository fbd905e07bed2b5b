//! These parts measure `perfspec run` and `perfspec record`.

use crate::decoding::{USUAL_SAMPLES, perf_record, samples_and_losses};
use crate::measure::{self, best_of, verdict};
use crate::{Bench, WORKLOAD};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::process::Command;

const RING_PAGES: u32 = 128;

fn spec(bench: &Bench, name: &str, text: &str) -> Result<PathBuf> {
    let folder = bench.folder.join("specs");
    std::fs::create_dir_all(&folder)?;
    let path = folder.join(format!("{name}.yaml"));
    std::fs::write(&path, text)?;
    Ok(path)
}

/// Writes a spec that touches `pages` fresh pages `rounds` times, with its snapshot in place.
fn faults_spec(bench: &Bench, pages: u64, rounds: u64) -> Result<PathBuf> {
    let (size, count) = (4 * pages, pages * rounds);
    let text = format!(
        "about: Each fresh page gives one sample.
timeout: 300s
events:
  faults: {{ event: 'minor-faults:u', period: 1, sample: [ip, tid, time, addr], ring: {{ pages: {RING_PAGES} }} }}
workload:
  - map: {{ name: heap, size: {size}K }}
  - repeat: {{ times: {rounds}, steps: [touch: heap, advise: {{ region: heap, advice: dontneed }}, drain: faults] }}
expect:
  - samples: {{ event: faults }}
    count: {count}
    all: {{ addr: heap }}
    increasing: [time]
"
    );
    let path = spec(bench, &format!("faults_{count}"), &text)?;
    measure::once(&mut bench.perfspec("run --update", &path))?;
    Ok(path)
}

pub fn small_case(bench: &Bench) -> Result<()> {
    let (runs, file) = (5 * bench.args.runs, bench.folder.join("small.data"));
    let ours = best_of(runs, bench.perfspec("run", &faults_spec(bench, 64, 1)?))?.wall;
    let mut record = bench.perf("record -q --no-bpf-event -B -N -e minor-faults:u -c1 -d -o", &file);
    record.arg("true");
    let theirs = best_of(runs, record)?.wall + best_of(runs, bench.perf("script -i", &file))?.wall;
    let (ratio, met) = (theirs / ours, verdict(theirs / ours >= 10.0));
    println!("One small case, by wall time");
    println!("  run {ours:.4} s   perf record and script {theirs:.4} s   {ratio:.1} times less (target 10, {met})");
    Ok(())
}

pub fn recording(bench: &Bench) -> Result<()> {
    let (file, report) = (bench.folder.join("recording.data"), bench.folder.join("workload-time"));
    let text = format!(
        "about: The usual capture.
timeout: 300s
events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [ip, tid, time, addr, cpu, data_src, data_page_size]
    inherit: true
    track: [mmap, mmap2, mmap_data, comm, task]
    ring: {{ per: cpu, pages: {RING_PAGES} }}
workload:
  - command: [{:?}, '{WORKLOAD}', threads, '{USUAL_SAMPLES}', {report:?}]
expect:
  - samples: {{ event: faults }}
    count: '> 0'
snapshot: none
",
        bench.this_program
    );
    let mut ours = bench.perfspec("record", &spec(bench, "recording", &text)?);
    ours.arg("-o").arg(&file);
    let theirs = perf_record(bench, &format!("-m {RING_PAGES}"), ("threads", USUAL_SAMPLES), &file, &report);

    println!("Recording the usual workload, with rings of {RING_PAGES} pages");
    let ours = recorder_cost(bench, "perfspec", ours, &file, &report)?;
    let theirs = recorder_cost(bench, "perf", theirs, &file, &report)?;
    let (cpu, loss) = (verdict(ours.0 <= theirs.0), verdict(ours.1 <= theirs.1));
    println!("  {:.2} times perf's CPU time (target 1, {cpu}); no more loss ({loss})", ours.0 / theirs.0);
    Ok(())
}

/// Returns the least CPU time without the workload's, and the records lost in all runs.
fn recorder_cost(bench: &Bench, name: &str, mut record: Command, file: &Path, report: &Path) -> Result<(f64, u64)> {
    let (mut cpu, mut lost, mut memory) = (f64::MAX, 0, 0.0f64);
    for _ in 0..bench.args.runs {
        let cost = measure::once(&mut record)?;
        cpu = cpu.min(cost.cpu - std::fs::read_to_string(report)?.parse::<f64>()?);
        memory = memory.max(cost.memory);
        lost += samples_and_losses(bench, file)?.1;
        std::fs::remove_file(file)?;
    }
    println!("  {name:<9}{cpu:.3} s {memory:4.0} MiB   {lost} records lost");
    Ok((cpu, lost))
}

pub fn judging(bench: &Bench) -> Result<()> {
    let judge = |rounds| {
        let (spec, file) = (faults_spec(bench, 1000, rounds)?, bench.folder.join("judged.data"));
        measure::once(bench.perfspec("record", &spec).arg("-o").arg(&file))?;
        let mut run = bench.perfspec("run", &spec);
        run.arg("--from").arg(file);
        best_of(bench.args.runs, run)
    };
    let (before, after) = (judge(100)?, judge(1000)?);
    println!("Judging and folding 100,000 samples, then a million");
    println!("  {before}   then {after}   {:.2} times the time per sample", after.cpu / before.cpu / 10.0);
    Ok(())
}
