//! Measures the CPU time of the suite's cases, beside an earlier build of perfspec and a minimal C program.

use crate::Bench;
use crate::measure::{self, Cost, verdict};
use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::process::Command;

const REPEAT: usize = 10;
/// An emulated run takes a minute or more.
const MOST_EMULATED_RUNS: u32 = 3;

/// What one build took for some specs.
struct Measured {
    cpu: f64,
    /// The number of cases that ran, which leaves out those that skipped.
    ran: usize,
    failed: usize,
}

pub fn on_host(bench: &Bench) -> Result<()> {
    let (specs, runs) = (&bench.args.specs, bench.args.runs);
    println!("CPU time for the specs in {}", specs.display());
    let short = compare(bench, "Short cases", 4.0, runs, |run| {
        run.arg("run").arg(specs.join("attr")).arg(format!("--repeat={REPEAT}"));
    })?;
    let cases = short.ran * REPEAT;
    let [ours, floor] = [short.cpu, floor(bench, cases)?.cpu].map(|seconds| 1e3 * seconds / cases as f64);
    println!("  A short case takes {ours:.2} ms, which is {:.1} times the C program's {floor:.2} ms", ours / floor);
    compare(bench, "The whole suite", 2.5, runs, |run| _ = run.arg("run").arg(specs)).map(drop)
}

pub fn emulated(bench: &Bench) -> Result<()> {
    let Some(kernel) = &bench.args.kernel else {
        println!("The suite under emulation is left out, because there is no --kernel");
        return Ok(());
    };
    println!("CPU time under emulation, on {}", kernel.display());
    let arguments = |run: &mut Command| {
        run.args(["vm", "--accel=tcg", "--kernel"]).arg(kernel).args(["--", "run"]).arg(&bench.args.specs);
    };
    compare(bench, "The whole suite", 2.5, bench.args.runs.min(MOST_EMULATED_RUNS), arguments).map(drop)
}

/// Runs this build and the baseline in turn, prints the best time of each, and returns this build's.
fn compare(bench: &Bench, what: &str, target: f64, runs: u32, arguments: impl Fn(&mut Command)) -> Result<Measured> {
    let programs: Vec<_> = [&bench.args.perfspec].into_iter().chain(&bench.args.baseline).collect();
    let mut all: Vec<Vec<Measured>> = programs.iter().map(|_| Vec::new()).collect();
    for _ in 0..runs {
        for (program, own) in programs.iter().zip(&mut all) {
            own.push(run_once(program, &arguments)?);
        }
    }
    let mut best = all.into_iter().filter_map(|own| own.into_iter().min_by(|one, other| one.cpu.total_cmp(&other.cpu)));
    let show = |Measured { cpu, ran, failed }: &Measured| format!("{cpu:.2} s for {ran} cases, {failed} failing");
    let ours = best.next().context("nothing was measured")?;
    println!("  {what}: {}", show(&ours));
    if let Some(baseline) = best.next() {
        let ratio = baseline.cpu / ours.cpu;
        let met = verdict(ratio >= target);
        println!("    the baseline: {}   {ratio:.1} times less (target {target}, {met})", show(&baseline));
    }
    Ok(ours)
}

fn run_once(program: &Path, arguments: impl Fn(&mut Command)) -> Result<Measured> {
    let mut command = Command::new(program);
    arguments(&mut command);
    let (cost, report) = measure::with_report(&mut command)?;
    let count = |verdicts: &[&str]| {
        report.lines().filter(|line| line.split_once(' ').is_some_and(|(word, _)| verdicts.contains(&word))).count()
    };
    let ran = count(&["PASS", "XFAIL", "FAIL", "ERROR"]);
    ensure!(ran > 0, "{command:?} ran no case");
    Ok(Measured { cpu: cost.cpu, ran, failed: count(&["FAIL", "ERROR"]) })
}

fn floor(bench: &Bench, cases: usize) -> Result<Cost> {
    let (source, program) = (bench.folder.join("floor.c"), bench.folder.join("floor"));
    std::fs::write(&source, include_str!("floor.c"))?;
    measure::output(Command::new("cc").args(["-O2", "-o"]).arg(&program).arg(&source))?;
    let mut command = Command::new(program);
    command.arg(cases.to_string());
    measure::best_of(bench.args.runs, command)
}
