//! These tests read folders, counts from `perf stat`, compressed files, and files from other tools and old kernels.

use crate::made_up::{self, words};
use crate::support::{self, Ran, perf_events, perfspec, program, reference, run};
use serde_json::Value;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

fn sh(folder: &Path, perf: &Path, script: &str) -> Ran {
    let mut shell = Command::new("sh");
    shell.env("PERF", perf).env("PERFSPEC", env!("CARGO_BIN_EXE_perfspec")).env("HOME", folder);
    run(shell.args(["-c", script]).current_dir(folder))
}

fn of_type(ran: &Ran, kind: &str) -> Vec<Value> {
    let records = ran.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    records.filter(|record| record["type"] == kind).collect()
}

#[test]
fn a_folder_of_threads_has_perfs_samples_in_order() {
    let Some(perf) = perf_events().and_then(|()| reference("perf")) else { return };
    let work = "sh -c 'for i in 1 2 3 4 5 6 7 8; do ls -l /usr/bin & done; wait' >/dev/null";
    for options in ["--threads", "--threads -z", "--threads=core", "--threads=package -z", "--threads=numa"] {
        let folder = TempDir::new().unwrap();
        let sh = |script: &str| sh(folder.path(), &perf, script);
        sh(&format!("$PERF record -q -N -e minor-faults:u -c 1 {options} -o rec -- {work}")).exits(0);
        let theirs = sh("$PERF script -i rec -F ip").exits(0).stdout.lines().count();
        for path in ["rec", "rec/data"] {
            let ran = sh(&format!("$PERFSPEC decode --format jsonl {path}")).exits(0);
            let samples = of_type(&ran, "SAMPLE");
            assert_eq!((samples.len(), &*ran.stderr), (theirs, ""), "{options}");
            assert!(
                samples.is_sorted_by_key(|sample| sample["time"].as_u64())
                    && samples.iter().all(|sample| sample["dso"].is_string())
            );
        }
        sh("$PERFSPEC decode - < rec/data").exits(2).says("give the whole folder");
        sh("mv rec/data.0 rec/data.999 && $PERFSPEC decode rec >/dev/null").exits(0).says("data.0 is missing");
        sh("echo >> rec/data.999 && $PERFSPEC decode rec >/dev/null").exits(2).says("data.999: offset");
    }
}

#[test]
fn counts_of_perf_stat_are_judged_by_interval() {
    let Some(perf) = perf_events().and_then(|()| reference("perf")) else { return };
    let folder = TempDir::new().unwrap();
    let sh = |script: &str| sh(folder.path(), &perf, script);
    let work = "sh -c 'sleep 0.05; ls /; sleep 0.05; ls /' >/dev/null";
    let record = format!("$PERF stat record -I 20 -e minor-faults:u,task-clock -o perf.data -- {work}");
    let report = sh(&record).exits(0).stderr;
    let lines = report.lines().filter(|line| line.contains("minor-faults"));
    let theirs: Vec<u64> =
        lines.map(|line| line.split_whitespace().nth(1).unwrap().replace(',', "").parse().unwrap_or(0)).collect();
    let counts = of_type(&sh("$PERFSPEC decode --format jsonl perf.data").exits(0), "STAT");
    let ours = counts.iter().filter(|count| count["event"] == "minor-faults:u" && count.get("interval").is_some());
    let ours = ours.map(|count| count["delta"].as_u64().unwrap());
    assert!(theirs.len() > 2, "{report}");
    assert_eq!(ours.collect::<Vec<_>>(), theirs);

    let total: u64 = theirs.iter().sum();
    for (wanted, code) in [(total, 0), (total + 1, 1)] {
        let spec = format!(
            "about: The counts add up.\ncapture: perf.data\nsnapshot: none\nexpect:\n  - records: {{ type: STAT, event: 'minor-faults:u', interval: '> 0' }}\n    \
             sum: {{ delta: {wanted} }}\n    last: {{ value: {wanted} }}\n    increasing: [interval, elapsed]\n"
        );
        std::fs::write(folder.path().join("counts.yaml"), spec).unwrap();
        sh("$PERFSPEC run counts.yaml").exits(code);
    }
}

#[test]
fn a_packed_file_is_named_with_a_command_that_unpacks_it() {
    let file = support::project().join("harness/tests/released/files");
    let captures = walkdir::WalkDir::new(file).into_iter().flatten().map(walkdir::DirEntry::into_path);
    let capture = captures.filter(|path| path.extension().is_some_and(|end| end == "data")).min().unwrap();
    for packer in ["gzip", "xz", "bzip2", "zstd"] {
        let (Some(_), folder) = (program(packer), TempDir::new().unwrap()) else { return };
        let ran = sh(
            folder.path(),
            &capture,
            &format!("{packer} -c < \"$PERF\" > \"it's packed\" && $PERFSPEC decode \"it's packed\""),
        );
        let ran = ran.exits(2).says(&format!("packed with {packer};"));
        let command = ran.stderr.rsplit_once("first: ").unwrap().1.trim();
        sh(folder.path(), &capture, &format!("{command} && cmp unpacked.data \"$PERF\"")).exits(0);
    }
}

const TASK: [u8; 8] = [100, 0, 0, 0, 100, 0, 0, 0];

fn record(kind: u32, parts: &[&[u8]]) -> Vec<u8> {
    made_up::record(kind, made_up::USER, parts)
}

/// Decodes a pipe whose one event is a tracepoint with `sample_id_all`, and samples `ip`, `tid`, `time` and more.
fn decoded(more_fields: u64, records: &[Vec<u8>], format: &str) -> Ran {
    let attr = words(&[64 << 32 | 2, 91, 1, 7 | more_fields, 0, 1 << 18, 0, 0]);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, [b"PERFILE2".to_vec(), words(&[16]), record(64, &[&attr]), records.concat()].concat())
        .unwrap();
    run(perfspec(["decode", "--format", format]).arg(file.path())).exits(0)
}

fn sample(ip: u64, more: &[u8]) -> Vec<u8> {
    record(9, &[&words(&[ip]), &TASK, &words(&[1000]), more])
}

#[test]
fn mappings_are_read_without_prot_and_without_a_trailer() {
    let (trailer, device) = ([&TASK[..], &words(&[5])].concat(), words(&[8, 77, 1]));
    let place = |start: u64| [&TASK[..], &words(&[start, 0x1000, 0])].concat();
    let records = [
        record(3, &[&TASK, b"a-rather-long-name\0"]),
        record(10, &[&place(0x1000), &device, b"/old\0\0\0\0", &trailer]),
        record(10, &[&place(0x2000), &device, &words(&[5]), b"/unpadded\0"]),
        record(1, &[&place(0x3000), b"/padded/and/bare\0\0\0\0\0\0\0\0"]),
        [0x1000, 0x2000, 0x3000].map(|ip| sample(ip, &[])).concat(),
    ];
    let ran = decoded(0, &records, "jsonl");
    let samples = of_type(&ran, "SAMPLE");
    assert_eq!(
        samples.iter().map(|sample| &sample["dso"]).collect::<Vec<_>>(),
        ["/old", "/unpadded", "/padded/and/bare"]
    );
    assert_eq!(samples[0]["comm"], "a-rather-long-name");
    assert_eq!(of_type(&ran, "MMAP2").iter().filter(|mapping| mapping.get("prot").is_some()).count(), 1);
}

#[test]
fn simpleperfs_formats_are_read_in_each_form_and_the_rest_is_named_once() {
    let format = b"name: wake\nID: 91\nformat:\n\tfield:int prio;\toffset:0;\tsize:4;\tsigned:1;\n";
    let headers = [&b"header_page\0"[..], &[0; 8], b"header_event\0", &[0; 8]].concat();
    let system =
        [&[0, 0, 0, 0, 1, 0, 0, 0][..], b"sched\0", &[1, 0, 0, 0], &words(&[format.len() as u64]), format].concat();
    let data = [&b"\x17\x08Dtracing0.5\0\0\x08\0\x10\0\0"[..], &headers, &system].concat();
    let body = [&(data.len() as u32).to_le_bytes()[..], &data].concat();
    let split = |whole: Vec<u8>| {
        [whole.chunks(40).flat_map(|piece| record(32772, &[piece])).collect(), record(32773, &[])].concat()
    };
    let symbols = split(record(32769, &[&[b'x'; 100]]));
    for formats in [record(66, &[&body]), record(32777, &[&body]), split(record(32777, &[&body]))] {
        let ran = decoded(1 << 10, &[formats, symbols.repeat(2), sample(1, &[4, 0, 0, 0, 7, 0, 0, 0])], "jsonl");
        let sample = &of_type(&ran, "SAMPLE")[0];
        assert_eq!((&sample["event"], &sample["trace"]["prio"]), (&"sched:wake".into(), &7.into()));
        assert_eq!(ran.stderr.matches("are left out").count(), 1, "{}", ran.stderr);
    }
}

#[test]
fn packets_in_a_sample_are_listed_from_the_first_psb() {
    let trace = [&[0xff; 6][..], &[2, 0x82].repeat(8), &[2, 0x23]].concat();
    let ran = decoded(1 << 20, &[sample(1, &[words(&[24]), trace].concat())], "packets");
    ran.says("tid=100 0x6 PSB").says("tid=100 0x16 PSBEND").says("6 bytes in samples");
    decoded(0, &[sample(1, &[])], "packets").says("no Intel PT trace");
}
