//! The benchmark measures perfspec beside `perf`, in one run, and prints the ratios.

mod baseline;
mod decoding;
mod measure;
mod programs;
mod running;
mod suite;
mod trace;
mod workloads;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The first argument with which this program starts itself, as a workload or as the baseline.
const WORKLOAD: &str = "--as-workload";
const BASELINE: &str = "--as-baseline";

/// Measures perfspec beside perf. Needs root, python3, a C++ compiler, and 5 GB in TMPDIR.
#[derive(Parser)]
struct Args {
    /// The parts to run [default: all]
    parts: Vec<Part>,
    /// A release build of perfspec
    #[arg(long, default_value = "target/release/perfspec")]
    perfspec: PathBuf,
    /// The perf to compare with
    #[arg(long, default_value = "perf")]
    perf: PathBuf,
    /// An earlier release build, with which `suite` and `emulated` compare
    #[arg(long)]
    baseline: Option<PathBuf>,
    /// The specs that `suite` and `emulated` run; the baseline must be able to load them
    #[arg(long, value_name = "DIR", default_value = "specs")]
    specs: PathBuf,
    /// The kernel that `emulated` boots
    #[arg(long, value_name = "IMAGE")]
    kernel: Option<PathBuf>,
    /// Run each command this often, and take the best
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Keep the captures in this folder, and use those that are there
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Decoding and judging profiles of Python, a compiler and system calls
    Programs,
    /// The same at ten times the size
    LargePrograms,
    /// The three formats, on a plain `perf record` and on page faults
    Formats,
    /// PEBS via Intel PT
    Trace,
    /// Other captures, each also at ten times the size
    Scaling,
    /// One small case, start to verdict
    Case,
    /// Short cases and the whole suite, on this machine
    Suite,
    /// The whole suite, under emulation
    Emulated,
    /// Loss and CPU time while recording
    Recording,
    /// Judging many samples
    Judging,
}

pub struct Bench {
    args: Args,
    folder: PathBuf,
    this_program: PathBuf,
}

impl Bench {
    fn perfspec(&self, words: &str, path: &Path) -> Command {
        command(&self.args.perfspec, words, path)
    }

    fn perf(&self, words: &str, path: &Path) -> Command {
        command(&self.args.perf, words, path)
    }
}

/// Makes a command whose arguments are some words and then a path.
fn command(program: impl AsRef<OsStr>, words: &str, path: &Path) -> Command {
    let mut command = Command::new(program);
    command.args(words.split_whitespace()).arg(path);
    command
}

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    match &words[..] {
        [role, name, count, report] if role == WORKLOAD => {
            return workloads::run(name, count.parse()?, Path::new(report));
        }
        [role, file] if role == BASELINE => return baseline::count_samples(Path::new(file)),
        _ => {}
    }

    let args = Args::parse();
    let scratch = tempfile::tempdir()?;
    let folder = args.keep.clone().unwrap_or_else(|| scratch.path().into());
    std::fs::create_dir_all(&folder)?;
    let bench = Bench { args, folder, this_program: std::env::current_exe()? };
    for program in [&bench.args.perfspec, &bench.args.perf] {
        print!("{}", measure::output(Command::new(program).arg("--version"))?);
    }
    for &part in
        Part::value_variants().iter().filter(|part| bench.args.parts.is_empty() || bench.args.parts.contains(part))
    {
        println!();
        match part {
            Part::Programs => programs::programs(&bench, 1),
            Part::LargePrograms => programs::programs(&bench, 10),
            Part::Formats => decoding::formats(&bench),
            Part::Trace => decoding::trace(&bench),
            Part::Scaling => decoding::scaling(&bench),
            Part::Case => running::small_case(&bench),
            Part::Suite => suite::on_host(&bench),
            Part::Emulated => suite::emulated(&bench),
            Part::Recording => running::recording(&bench),
            Part::Judging => running::judging(&bench),
        }?;
    }
    Ok(())
}
