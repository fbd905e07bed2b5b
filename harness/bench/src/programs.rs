//! Measures decoding and judging on profiles of real programs.

use crate::Bench;
use crate::decoding::heading;
use crate::measure::{self, in_turns, verdict};
use crate::running::spec;
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Each of these is a shell line that does one round of work, and the name of a function that it spends time in.
const PYTHON: (&str, &str) = (
    "\"$PYTHON\" -c \"import argparse, ast, collections, inspect, json, re, zlib
for round in range(20):
    tree = ast.parse(inspect.getsource(argparse))
    compile(tree, 'argparse', 'exec')
    zlib.compress(json.dumps(collections.Counter(re.findall('[a-z]+', ast.dump(tree)))).encode())\"",
    "_PyEval_EvalFrameDefault",
);
const COMPILER: (&str, &str) = (
    "echo '#include <regex>
bool has(const char *text, const char *part) { return std::regex_search(text, std::regex(part)); }' |
c++ -O2 -x c++ -c - -o /dev/null",
    "malloc",
);
const SYSTEM_CALLS: &str = "tar cf - /usr/include | cksum; find /usr/share /usr/lib";
const SECONDS: u32 = 10;

/// A busy machine may lose some records, and a spec fails unless it mentions them.
const LOSSES: &str = "  - { records: { type: [LOST, LOST_SAMPLES] }, count: '>= 0' }\n";

struct Profile<'a> {
    bench: &'a Bench,
    file: PathBuf,
    /// The folder that stands for `HOME`, where `perf record` keeps its copies of the sampled files.
    home: PathBuf,
}

impl<'a> Profile<'a> {
    /// Records rounds of work for some seconds, unless the capture is there already.
    fn record(bench: &'a Bench, title: &str, options: &str, work: &str, seconds: u32) -> Result<Profile<'a>> {
        let name = format!("{title}{options}-{seconds}s.data").replace([' ', ':'], "");
        let profile = Profile { bench, file: bench.folder.join(name), home: bench.folder.join("home") };
        if !profile.file.exists() {
            std::fs::create_dir_all(&profile.home)?;
            // perf mounts tracefs if it finds none, so it gets a mount namespace of its own.
            let mut record = Command::new("unshare");
            record.arg("--mount").arg(&bench.args.perf).args(["record", "-q"]).args(options.split(' '));
            // perf puts its own folder first on PATH, where another Python may lie.
            let python = measure::output(Command::new("python3").args(["-c", "import sys; print(sys.executable)"]))?;
            record.env("PYTHON", python.trim_end());
            let script =
                format!("end=$(($(date +%s) + {seconds})); while [ $(date +%s) -lt $end ]; do {work} || exit; done");
            measure::once(
                record.arg("-o").arg(&profile.file).args(["--", "sh", "-c", &script]).env("HOME", &profile.home),
            )?;
        }
        heading(bench, &format!("{title}, `perf record {options}` for {seconds} s"), &profile.file)?;
        Ok(profile)
    }

    fn judge(&self, expectations: &str) -> Result<Command> {
        let text =
            format!("about: It is judged.\ncapture: {:?}\nsnapshot: none\nexpect:\n{expectations}{LOSSES}", self.file);
        Ok(self.bench.perfspec("run", &spec(self.bench, "profile", &text)?))
    }

    fn judge_frames(&self, function: &str) -> Result<Command> {
        self.judge(&format!(
            "  - {{ samples: {{}}, share: {{ of: {{ symbol: {function} }}, is: '> 0%' }} }}
  - {{ samples: {{ callchain_cut: absent, callchain_symbols: {{ contains: {function} }} }}, count: '> 0' }}\n"
        ))
    }

    /// Measures commands of ours beside one of `perf`. Each has how many times less CPU time it must take.
    fn compare(&self, perf: &str, home: &Path, ours: Vec<(&str, Command, Option<f64>)>) -> Result<()> {
        for (what, mut command, target) in ours {
            let mut theirs = self.bench.perf(&format!("{perf} -i"), &self.file);
            [&mut command, &mut theirs].into_iter().for_each(|command| _ = command.env("HOME", home));
            let [ours, theirs] = in_turns(self.bench.args.runs, [command, theirs])?;
            let ratio = theirs.cpu / ours.cpu;
            let goal = target.map(|target| {
                format!(" (target {target}, {})", verdict(ratio >= target && ours.memory < theirs.memory))
            });
            println!("  {what:<27}{ours}   perf {theirs}   {ratio:4.1} times less{}", goal.unwrap_or_default());
        }
        Ok(())
    }

    fn finish(self) -> Result<()> {
        if self.bench.args.keep.is_none() {
            std::fs::remove_file(self.file)?;
        }
        Ok(())
    }
}

/// `scale` is how many times longer than usual each program runs.
pub fn programs(bench: &Bench, scale: u32) -> Result<()> {
    for (title, (work, function)) in [("Python", PYTHON), ("A C++ compiler", COMPILER)] {
        let profile = Profile::record(bench, title, "-g -F 50000", work, scale * SECONDS)?;
        let (decode, judge) = (|| bench.perfspec("decode --symbols", &profile.file), || profile.judge_frames(function));
        let ours = vec![("decode --symbols", decode(), Some(10.0)), ("judging", judge()?, Some(8.0))];
        profile.compare("script --no-inline", &profile.home, ours)?;
        // Without perf's copy of the kernel's symbols, as after `perf record -N`, both must read /proc/kallsyms.
        let ours = vec![("decode --symbols, no cache", decode(), None), ("judging, no cache", judge()?, None)];
        profile.compare("script --no-inline", &bench.folder, ours)?;
        profile.finish()?;

        let profile = Profile::record(bench, title, "--call-graph dwarf", work, scale * SECONDS)?;
        let decode = bench.perfspec("decode --symbols", &profile.file);
        let ours = vec![("judging", profile.judge_frames(function)?, Some(5.0)), ("decode --symbols", decode, None)];
        profile.compare("script --no-inline", &profile.home, ours)?;
        profile.finish()?;
    }

    let events = "-e raw_syscalls:sys_enter,raw_syscalls:sys_exit";
    let profile = Profile::record(bench, "System calls", events, SYSTEM_CALLS, 2 * scale)?;
    let summary = bench.perfspec("decode --format summary", &profile.file);
    profile.compare(crate::decoding::REPORT, &profile.home, vec![("summary", summary, Some(10.0))])?;
    let judge = profile.judge(
        "  - { samples: { event: 'raw_syscalls:sys_enter', trace.id: '> 0' }, count: '> 1000' }
  - samples: { event: 'raw_syscalls:sys_exit' }
    each: tid
    share: { of: { trace.ret: '< 0' }, is: '< 100%' }\n",
    )?;
    profile.compare("script", &profile.home, vec![("judging", judge, Some(5.0))])?;
    profile.finish()
}
