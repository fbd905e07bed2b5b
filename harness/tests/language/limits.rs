//! A spec that exceeds a limit is refused with a message that names the limit, and without using much memory.

use crate::support;
use std::process::Command;

const HEAD: &str = "about: x\nevents: { faults: minor-faults:u }\n";

#[track_caller]
fn refused(rest: &str, message: &str) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("spec.yaml"), format!("{HEAD}{rest}")).unwrap();
    in_little_memory("check", folder.path()).exits(2).says(message);
}

#[track_caller]
fn in_little_memory(command: &str, folder: &std::path::Path) -> support::Ran {
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -v 1048576 && exec \"$0\" \"$1\" spec.yaml", env!("CARGO_BIN_EXE_perfspec"), command]);
    support::run(limited.current_dir(folder))
}

#[test]
fn size() {
    refused(&"# padding\n".repeat(30_000), "larger than the limit of 256 KiB");
}

#[test]
fn nesting() {
    refused(&format!("definitions: {}", "[".repeat(100_000)), "nested more than 64 levels");
    refused(&format!("definitions:\n{}x", "- ".repeat(100_000)), "nested more than 64 levels");
    refused("definitions: &loop [*loop]", "nested more than 64 levels");
}

#[test]
fn alias_expansion() {
    let level = |n: usize| format!("  - &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
    refused(&format!("definitions:\n  - &a0 [x, x, x]\n{}", (1..12).map(level).collect::<String>()), "aliases");
    refused(&format!("definitions: [&long {}, {}]", "x".repeat(100_000), "*long, ".repeat(20_000)), "aliases");
}

#[test]
fn matrix_cases() {
    let axes: String = (0..40).map(|n| format!("  axis{n}: [1, 2, 3]\n")).collect();
    refused(&format!("matrix:\n{axes}"), "limit of 1024 cases");
    let values = (0..1000).map(|n| n.to_string()).collect::<Vec<_>>().join(", ");
    refused(&format!("matrix: {{ n: [{values}] }}\ntags: [$n{}]", ", tag".repeat(5000)), "limit of 500000 values");
}

#[test]
fn repeats() {
    refused(
        "workload: [repeat: { times: 100000, steps: [repeat: { times: 100000, steps: [yield] }] }]",
        "limit of 10000000 runs",
    );
}

#[test]
fn mapped_memory() {
    refused("workload: [map: { name: a, size: 1T }]", "limit of 17179869184");
    refused("workload: [map: { name: a, size: 10G }, map: { name: b, size: 10G }]", "limit of 16 GiB");
    refused("workload: [map: { name: a, size: 2G, file: big }]", "limit of 1 GiB");
}

#[test]
fn a_capture_has_no_limit() {
    let folder = tempfile::tempdir().unwrap();
    let record = |kind: u32, body: &[u8]| {
        [&kind.to_le_bytes()[..], &[0, 0], &(8 + body.len() as u16).to_le_bytes(), body].concat()
    };
    // The file is in pipe mode, with one attr of the oldest size followed by two million of the smallest record.
    let attr = [&1u32.to_le_bytes()[..], &64u32.to_le_bytes(), &[0; 56]].concat();
    let file =
        [&b"PERFILE2"[..], &16u64.to_le_bytes(), &record(64, &attr), &record(14, &[]).repeat(2_000_000)].concat();
    std::fs::write(folder.path().join("big.data"), file).unwrap();
    let spec = "about: x\ncapture: big.data\nsnapshot: none\nexpect: [{ records: SWITCH, count: 5 }]\n";
    std::fs::write(folder.path().join("spec.yaml"), spec).unwrap();
    in_little_memory("run", folder.path()).exits(1).says("there were 2000000 records").says("1999999 of 2000000");
}
