//! A spec gives the same result however it was saved or spelt.

use crate::{on_spec, support};

const CLEAN: &str = "\
about: Größe, 大小.
events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, tid, addr], sample_id_all: true }
workload:
  - map: { name: heap, size: 16K }
  - touch: heap
expect:
  - records: { type: SAMPLE, addr: heap+0..12K }
    count: 4
";

fn variants() -> Vec<(String, Vec<u8>)> {
    let utf16 = |mark: &str, unit: fn(u16) -> [u8; 2]| format!("{mark}{CLEAN}").encode_utf16().flat_map(unit).collect();
    let merged = format!("definitions: [&exact {{ period: 1 }}]\n{}", CLEAN.replace("period: 1", "<<: *exact"));
    let mut all: Vec<(String, Vec<u8>)> = vec![
        ("byte-order mark".into(), format!("\u{feff}{CLEAN}").into()),
        ("UTF-16LE".into(), utf16("\u{feff}", u16::to_le_bytes)),
        ("UTF-16BE".into(), utf16("\u{feff}", u16::to_be_bytes)),
        ("UTF-16 with no mark".into(), utf16("", u16::to_le_bytes)),
        ("document markers".into(), format!("%YAML 1.2\n---\n{CLEAN}...\n").into()),
        ("an empty last document".into(), format!("---\n{CLEAN}---\n").into()),
        ("merge key".into(), merged.into()),
    ];
    let sizes = ["16 KiB", "16k", "0x4000", "16_384", "\"16384\"", "'16K'"].map(|size| ("16K", size));
    let others = [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("count: 4", "count: \"4\""),
        ("[ip, tid, addr]", "[PERF_SAMPLE_IP, TID, Addr]"),
        ("[ip, tid, addr]", "PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_ADDR"),
        ("sample: [ip, tid, addr]", "sample_type: 0xb"),
        ("period", "sample_period"),
        ("true", "yes"),
        ("type: SAMPLE", "type: PERF_RECORD_SAMPLE"),
        ("type: SAMPLE", "type: 9"),
    ];
    all.extend(sizes.into_iter().chain(others).map(|(old, new)| (format!("{new:?}"), CLEAN.replace(old, new).into())));
    all
}

fn same_output(args: &[&str]) {
    let clean = on_spec(args, CLEAN).exits(0).stdout;
    for (name, bytes) in variants() {
        assert_ne!(bytes, CLEAN.as_bytes(), "{name}");
        assert_eq!(on_spec(args, bytes).stdout, clean, "{name}");
    }
}

#[test]
fn every_form_asks_the_same_of_the_kernel() {
    same_output(&["explain"]);
}

#[test]
fn every_form_records_the_same() {
    let Some(()) = support::perf_events() else { return };
    same_output(&["run", "--no-snapshots", "--show"]);
}
