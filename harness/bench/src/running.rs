//! Measures `perfspec run` and `perfspec record`.

use crate::decoding::{PAGE_FAULTS, capture, perf_record, samples_and_losses};
use crate::measure::{self, best_of, in_turns, verdict};
use crate::{Bench, WORKLOAD};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::process::Command;

const RING_PAGES: u32 = 128;

pub fn spec(bench: &Bench, name: &str, text: &str) -> Result<PathBuf> {
    let folder = bench.folder.join("specs");
    std::fs::create_dir_all(&folder)?;
    let path = folder.join(format!("{name}.yaml"));
    std::fs::write(&path, text)?;
    Ok(path)
}

/// Writes a spec that touches `count` fresh pages, with its snapshot in place.
fn faults_spec(bench: &Bench, count: u64) -> Result<PathBuf> {
    let size = 4 * count;
    let text = format!(
        "about: Each fresh page gives one sample.
timeout: 300s
events:
  faults: {{ event: 'minor-faults:u', period: 1, sample: [ip, tid, time, addr], ring: {{ pages: {RING_PAGES} }} }}
workload:
  - map: {{ name: heap, size: {size}K }}
  - repeat: {{ times: 1, steps: [touch: heap, advise: {{ region: heap, advice: dontneed }}, drain: faults] }}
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
    let ours = best_of(runs, bench.perfspec("run", &faults_spec(bench, 64)?))?.wall;
    let mut record = bench.perf("record -q --no-bpf-event -B -N -e minor-faults:u -c1 -d -o", &file);
    record.arg("true");
    let theirs = best_of(runs, record)?.wall + best_of(runs, bench.perf("script -i", &file))?.wall;
    let (ratio, met) = (theirs / ours, verdict(theirs / ours >= 20.0));
    println!("One small case, by wall time");
    println!("  run {ours:.4} s   perf record and script {theirs:.4} s   {ratio:.1} times less (target 20, {met})");
    Ok(())
}

/// Writes a spec that records every page fault of two threads. The workload reports its CPU time in `report`.
fn threads_spec(bench: &Bench, report: &Path) -> Result<PathBuf> {
    let text = format!(
        "about: Every page fault of two threads is sampled.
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
  - command: [{:?}, '{WORKLOAD}', threads, '{PAGE_FAULTS}', {report:?}]
expect:
  - samples: {{ event: faults }}
    count: '> 0'
snapshot: none
",
        bench.this_program
    );
    spec(bench, "recording", &text)
}

pub fn recording(bench: &Bench) -> Result<()> {
    let (file, report) = (bench.folder.join("recording.data"), bench.folder.join("workload-time"));
    let mut ours = bench.perfspec("record", &threads_spec(bench, &report)?);
    ours.arg("-o").arg(&file);
    let theirs = perf_record(bench, &format!("-m {RING_PAGES}"), ("threads", PAGE_FAULTS), &file, &report);

    println!("Recording every page fault of two threads, with rings of {RING_PAGES} pages");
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

const EXPECTATIONS: &str = "expect:
  - samples: {}
    count: '> 1000'
    increasing: [time]
    share: { of: { data_page_size: 4K }, is: '>= 0%' }
    all: { cpumode: user, period: 1, addr: '> 0' }
  - samples: {}
    each: tid
    count: '>= 1'
    increasing: [time]
snapshot: none
";

pub fn judging(bench: &Bench) -> Result<()> {
    let judge = |file: &Path| -> Result<Command> {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        Ok(bench
            .perfspec("run", &spec(bench, &name, &format!("about: It is judged.\ncapture: {file:?}\n{EXPECTATIONS}"))?))
    };
    let (faults, large) = (capture(bench, "threads", PAGE_FAULTS)?, capture(bench, "threads", 10 * PAGE_FAULTS)?);
    let own = bench.folder.join("judged.data");
    measure::once(bench.perfspec("record", &threads_spec(bench, Path::new("/dev/null"))?).arg("-o").arg(&own))?;
    let commands = [judge(&faults)?, judge(&own)?, judge(&large)?, bench.perf("script -i", &faults)];
    let [ours, own, large, theirs] = in_turns(bench.args.runs, commands)?;
    println!("Judging page faults with count, increasing, share, each and all; perf script takes {theirs}");
    for (what, cost, size) in
        [("recorded by perf", ours, 1.0), ("recorded by perfspec", own, 1.0), ("ten times the size", large, 10.0)]
    {
        let ratio = size * theirs.cpu / cost.cpu;
        let met = verdict(ratio >= 4.0 && cost.memory <= 64.0);
        println!("  {what:<22}{cost}   {ratio:.1} times less (target 4 in 64 MiB, {met})");
    }
    Ok(())
}
