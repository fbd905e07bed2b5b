//! Measures the CPU time and peak memory of `perfspec decode`.

use crate::measure::{self, in_turns, verdict};
use crate::{BASELINE, Bench, WORKLOAD, command, trace};
use anyhow::{Context, Result, ensure};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

pub const PAGE_FAULTS: u64 = 2_000_000;
/// The limit on peak memory, in MiB.
const MOST_MEMORY: f64 = 20.0;

/// The fields that `perf script` must print to match `decode` on an ordinary capture.
const ORDINARY_FIELDS: &str = "comm,pid,tid,time,period,event,ip,dso";
pub const REPORT: &str = "report --stdio --sort comm,dso";
const TO_JSON: &str = "data convert --force --to-json /dev/null";

/// Makes the command that samples every page fault of one of our workloads. The workload writes its CPU time to `report`.
pub fn perf_record(bench: &Bench, options: &str, workload: (&str, u64), file: &Path, report: &Path) -> Command {
    let faults = "record -q --no-bpf-event -B -N -e minor-faults:u -c1 -d --data-page-size --sample-cpu";
    let mut record = bench.perf(&format!("{faults} {options} -o"), file);
    record.arg("--").arg(&bench.this_program).args([WORKLOAD, workload.0, &workload.1.to_string()]).arg(report);
    record
}

/// Records a capture of page faults, unless it is there already.
pub fn capture(bench: &Bench, workload: &str, samples: u64) -> Result<PathBuf> {
    let file = bench.folder.join(format!("{workload}-{samples}.data"));
    if !file.exists() {
        let options = if workload == "deep" { "-g" } else { "" };
        measure::once(&mut perf_record(bench, options, (workload, samples), &file, Path::new("/dev/null")))?;
    }
    Ok(file)
}

/// Records a pipeline of standard tools as a plain `perf record` does, unless the capture is there already. Only the
/// frequency is raised, to get a large file quickly.
pub fn ordinary_capture(bench: &Bench, options: &str, seconds: u32) -> Result<PathBuf> {
    let file = bench.folder.join(format!("ordinary{options}-{seconds}s.data"));
    if !file.exists() {
        let script = format!(
            "end=$(($(date +%s) + {seconds}))
            work() {{ while [ $(date +%s) -lt $end ]; do seq 200000 | sort -r | sed s/1/one/g | gzip | cksum; done; }}
            work & work; wait"
        );
        let mut record = bench.perf(&format!("record -q -N -F 50000 {options} -o"), &file);
        measure::once(record.args(["--", "sh", "-c", &script]))?;
    }
    Ok(file)
}

/// Counts the samples in a file, and the records that its recorder lost.
pub fn samples_and_losses(bench: &Bench, file: &Path) -> Result<(u64, u64)> {
    let summary = measure::output(&mut bench.perfspec("decode --format summary", file))?;
    let samples = summary.lines().find_map(|line| line.strip_suffix("  SAMPLE")?.trim().parse().ok());
    let lost = summary.lines().find_map(|line| line.split_once("(LOST): ")?.1.parse().ok());
    samples.zip(lost).with_context(|| format!("no counts in this summary:\n{summary}"))
}

pub fn heading(bench: &Bench, title: &str, file: &Path) -> Result<u64> {
    let (samples, _) = samples_and_losses(bench, file)?;
    println!("{title}: {samples} samples, {} MB", file.metadata()?.len() / 1_000_000);
    Ok(samples)
}

fn decode(bench: &Bench, format: &str, file: &Path) -> Command {
    bench.perfspec(&format!("decode --format {format}"), file)
}

/// Measures one format beside a `perf` command. `target` is how many times less CPU time `decode` must take.
fn compare(bench: &Bench, file: &Path, format: &str, perf: &str, target: Option<f64>) -> Result<()> {
    let commands = [decode(bench, format, file), bench.perf(&format!("{perf} -i"), file)];
    let [ours, theirs] = in_turns(bench.args.runs, commands)?;
    let (ratio, tool) = (theirs.cpu / ours.cpu, perf.split(' ').next().unwrap_or_default());
    // The memory limit does not include symbol tables.
    let fits = ours.memory <= MOST_MEMORY || format.ends_with("--symbols");
    let goal = target.map(|target| format!(" (target {target}, {})", verdict(ratio >= target && fits)));
    println!("  {format:<15}{ours}   perf {tool:<7}{theirs}   {ratio:4.1} times less{}", goal.unwrap_or_default());
    Ok(())
}

pub fn formats(bench: &Bench) -> Result<()> {
    ordinary_formats(bench)?;
    page_fault_formats(bench)
}

fn ordinary_formats(bench: &Bench) -> Result<()> {
    let script = format!("script --ns -F {ORDINARY_FIELDS}");
    let file = ordinary_capture(bench, "", 12)?;
    heading(bench, "A plain `perf record`", &file)?;
    compare(bench, &file, "text", &script, Some(10.0))?;
    compare(bench, &file, "text --symbols", &format!("{script},sym,symoff"), None)?;
    compare(bench, &file, "summary", REPORT, None)?;
    compare(bench, &file, "jsonl", TO_JSON, None)?;
    for (options, target) in [("-g", Some(10.0)), ("-z", None)] {
        let file = ordinary_capture(bench, options, 6)?;
        heading(bench, &format!("`perf record {options}`"), &file)?;
        compare(bench, &file, "text", &script, target)?;
    }
    Ok(())
}

fn page_fault_formats(bench: &Bench) -> Result<()> {
    let file = capture(bench, "threads", PAGE_FAULTS)?;
    let samples = heading(bench, "Every page fault of two threads", &file)?;
    let script = format!("script --ns -F {ORDINARY_FIELDS},cpu,addr,data_src,data_page_size");
    compare(bench, &file, "text", &script, Some(10.0))?;
    compare(bench, &file, "text --symbols", "script -F comm,tid,time,ip,sym,symoff", Some(5.0))?;
    compare(bench, &file, "summary", REPORT, Some(15.0))?;
    compare(bench, &file, "jsonl", TO_JSON, Some(6.0))?;

    let mut baseline = command(&bench.this_program, BASELINE, &file);
    ensure!(measure::output(&mut baseline)?.trim() == samples.to_string(), "linux-perf-data finds other samples");
    let [ours, theirs] = in_turns(bench.args.runs, [decode(bench, "summary", &file), baseline])?;
    let ratio = theirs.cpu / ours.cpu;
    println!("  summary        {ours}   linux-perf-data, not resolving {theirs}   {ratio:.1} times less");
    Ok(())
}

pub fn trace(bench: &Bench) -> Result<()> {
    let file = bench.folder.join("trace.data");
    let mut out = BufWriter::new(std::fs::File::create(&file)?);
    trace::write(1_200_000, &mut out)?;
    out.flush()?;
    let samples = heading(bench, "PEBS via Intel PT", &file)?;
    let report = measure::output(&mut bench.perf("report --itrace=o --stdio -n --sort comm -i", &file))?;
    ensure!(report.contains(&format!(" {samples} ")), "perf finds other samples:\n{report}");
    compare(bench, &file, "text", "script --itrace=o", None)
}

pub fn scaling(bench: &Bench) -> Result<()> {
    let kinds =
        [("Two threads", "threads", 500_000), ("Deep callchains", "deep", 50_000), ("Many tasks", "tasks", 100_000)];
    for (title, workload, samples) in kinds {
        let (small, large) = (capture(bench, workload, samples)?, capture(bench, workload, 10 * samples)?);
        let growth = 1.0 / heading(bench, title, &small)? as f64
            * heading(bench, "  The same, ten times as large", &large)? as f64;
        for format in ["summary", "text", "jsonl"] {
            let [before, after] = in_turns(bench.args.runs, [&small, &large].map(|file| decode(bench, format, file)))?;
            let (per_sample, met) = (after.cpu / before.cpu / growth, verdict(after.memory <= MOST_MEMORY));
            println!("  {format:<8}{before}   then {after}   {per_sample:.2} times the time per sample (memory {met})");
        }
        if bench.args.keep.is_none() {
            std::fs::remove_file(large)?;
        }
    }
    Ok(())
}
