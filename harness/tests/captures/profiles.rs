//! Profiles real programs with the newest `perf`, and compares each sample's frames with those of `perf script`.
//! `--nocapture` shows how many agree.

use super::*;
use std::collections::{BTreeMap, HashMap};
use tempfile::TempDir;

const FIRST_MARKER: u64 = 4095u64.wrapping_neg();
const KERNEL_AND_USER: [u64; 2] = [128u64.wrapping_neg(), 512u64.wrapping_neg()];

const PYTHON: &str = "import argparse, ast, inspect, json, re, time, zlib
source = inspect.getsource(argparse)
while time.process_time() < 0.5:
    text = ast.dump(ast.parse(source))
    zlib.compress(json.dumps(re.findall('[a-z]+', text)).encode())";

/// The address and the name of each frame.
type Frames = Vec<(u64, String)>;

/// Returns what `perf script` prints, by each sample's thread and time.
fn perfs_frames(perf: &Path, file: &Path) -> HashMap<String, Frames> {
    let lines = perf_lines(perf, "script --no-inline --max-stack 8192 --ns -F tid,time,ip,sym", file);
    let frame =
        |line: &String| line.split_once(' ').map(|(at, name)| (u64::from_str_radix(at, 16).unwrap(), name.into()));
    let samples = lines.split(String::is_empty).filter_map(<[String]>::split_first);
    samples.map(|(head, frames)| (head.clone(), frames.iter().filter_map(frame).collect())).collect()
}

fn difference(sample: &Value, theirs: &Frames) -> &'static str {
    let words = || list(&sample["callchain"]).iter().chain(list(&sample["user_callchain"])).map(number);
    let names = list(&sample["callchain_symbols"]).iter().map(|name| text(name).to_owned());
    let ours: Frames = words().filter(|&word| word < FIRST_MARKER).zip(names).collect();
    if ours == *theirs {
        "the same"
    } else if theirs.is_empty() && words().any(|word| word >= FIRST_MARKER && !KERNEL_AND_USER.contains(&word)) {
        "dropped by perf for a stray word"
    } else if ours.starts_with(theirs) && sample.get("callchain_cut").is_none() {
        "whole only in perfspec"
    } else {
        let same = ours.iter().zip(theirs).take_while(|(one, other)| one == other).count();
        println!("frame {same} is {:x?}, and in perf {:x?}", ours.get(same), theirs.get(same));
        "different"
    }
}

/// `build` is a shell line that makes `./program` from the folder `$1`. Some stack must have a frame named `own`.
fn compare(compiler: &str, build: &str, own: &str) {
    let (Some(perf), Some(_), Some(())) =
        (support::reference("perf"), support::program(compiler), support::perf_events())
    else {
        return;
    };
    let folder = TempDir::new().unwrap();
    run(Command::new("sh").args(["-ec", build, "sh"]).arg(here("programs")).env("PYTHON", PYTHON).current_dir(&folder))
        .exits(0);
    for call_graph in ["fp", "dwarf"] {
        let (file, mut record) = (folder.path().join(call_graph), Command::new(&perf));
        record.args(["record", "-N", "-e", "cpu-clock", "-F", "5000", "--call-graph", call_graph, "-o"]).arg(&file);
        run(record.arg("./program").current_dir(&folder)).exits(0);
        let decoded = run(perfspec(["decode", "--symbols", "--format", "jsonl"]).arg(&file)).exits(0);
        let (theirs, mut tally) = (perfs_frames(&perf, &file), BTreeMap::<_, usize>::new());
        let samples = Vec::from_iter(parsed(&decoded.stdout).into_iter().filter(|record| record["type"] == "SAMPLE"));
        for sample in &samples {
            *tally
                .entry(difference(sample, &theirs[&format!("{} {}", sample["tid"], seconds(sample))]))
                .or_default() += 1;
        }
        println!("{compiler}, {call_graph}: {tally:?}");
        assert!(100 * tally.get("different").unwrap_or(&0) <= samples.len(), "{call_graph}: {tally:?}");
        assert!(samples.iter().any(|sample| list(&sample["callchain_symbols"]).contains(&own.into())), "{call_graph}");
    }
}

#[test]
fn of_c() {
    compare("cc", r#"cc -O2 -fno-omit-frame-pointer "$1/sorting.c" -o program"#, "sort_words");
}

#[test]
fn of_cpp() {
    let build = r#"c++ -O2 -fno-omit-frame-pointer -pthread "$1/shapes.cc" -o program"#;
    compare("c++", build, "Shape<3u>::name[abi:cxx11](int) const");
}

#[test]
fn of_rust() {
    // perf 7.3 misreads the unwind tables of a program that lld has linked, and then skips frames or makes them up.
    let build = r#"rustc --edition 2024 -O -C force-frame-pointers -C link-arg=-fuse-ld=bfd "$1/words.rs" -o program"#;
    compare("rustc", build, "words::main");
}

#[test]
fn of_python() {
    let build = r#"printf '#!%s\n%s' "$(python3 -c 'import sys; print(sys.executable)')" "$PYTHON" > program; chmod +x program"#;
    compare("python3", build, "_PyEval_EvalFrameDefault");
}
