//! These tests cover fields that are not in their usual place, or whose value the attr no longer gives.

use crate::made_up::{MadeUp, TASK, name, record, words};
use crate::support::{perf_events, perfspec, program, run};
use serde_json::json;
use std::process::Command;

const READ_AND_EXECUTE: u64 = 2 << 32 | 5;

#[test]
fn a_mapping_that_perf_inject_made_for_jitted_code_has_its_file() {
    for mode in [0o100644, 0o100755, 0o100400] {
        let jitted = MadeUp::sampling(0).mapping(0x1000, 1 << 32 | mode, "/jitted-7-1.so").sample(0x1010, &[]);
        assert_eq!(jitted.pipe().samples()[0]["dso"], "/jitted-7-1.so");
    }
}

fn off_cpu(raw: &[u64]) -> MadeUp {
    const SLEEPER: u64 = 8 << 32 | 7;
    let event = MadeUp::sampling(1 << 8 | 1 << 10).with_attr(8, 5 ^ 10).then(&record(
        78,
        0,
        &[&words(&[2, 1]), &name("offcpu-time")],
    ));
    let raw = [words(&[SLEEPER]), words(raw), vec![0; 4]].concat();
    let tasks = event.comm(TASK, "other").comm(SLEEPER, "sleeper").mapping(0x1000, READ_AND_EXECUTE, "/app");
    tasks.sample(u64::MAX << 31, &[&words(&[1])[..], &(raw.len() as u32).to_le_bytes(), &raw].concat())
}

#[test]
fn an_off_cpu_sample_is_of_the_task_that_slept() {
    let slept = off_cpu(&[700, 3, 512u64.wrapping_neg(), 0x1010, 0x1200, 55]);
    slept.holds("samples: {}, is: { tid: 8, comm: sleeper, period: 700, ip: 0x1010, dso: /app, callchain: [USER, 0x1010, 0x1200], cgroup: 55 }");
    slept.pipe().decode("summary").says("1  sleeper").says("1  /app");
    assert!(off_cpu(&[700, 0, 55]).pipe().samples()[0].get("ip").is_none());
    off_cpu(&[700, 9, 0x1010]).pipe().decode("text").exits(2).says("too short for `raw.callchain`");
}

/// Each set of registers has its name, its bit of `sample_type`, the offset of its mask in the attr, and the bit and
/// the name of a field that follows it.
const REGISTERS: [(&str, u64, usize, u64, &str); 2] =
    [("regs_user", 1 << 12, 80, 1 << 14, "weight"), ("regs_intr", 1 << 18, 96, 1 << 21, "cgroup")];

#[test]
fn a_simd_block_is_read_and_shifts_nothing() {
    for (registers, bit, mask, next_bit, next) in REGISTERS {
        let event = MadeUp::sampling(bit | next_bit).with_attr(mask, 1).with_attr(144, 1);
        let recording = event.sample(1, &words(&[6, 0xa, 1, 2, 1, 1, 0x11, 0x22, 0x33, 77]));
        assert_eq!(recording.pipe().samples()[0][registers]["simd"]["vectors"], json!(["0x11", "0x22"]));
        recording.holds(&format!("samples: {{}}, is: {{ {next}: 77, {registers}.simd.predicates: [0x33] }}"));
    }
}

#[test]
fn nothing_is_read_behind_a_flag_that_may_announce_more_data() {
    let of_registers = REGISTERS
        .map(|(_, bit, _, next_bit, next)| (MadeUp::sampling(bit | next_bit).sample(1, &words(&[2 | 8, 1, 77])), next));
    let of_read = MadeUp::sampling(1 << 4 | 1 << 14).with_attr(32, 1 << 9).sample(1, &words(&[5, 1, 77]));
    for (recording, next) in of_registers.into_iter().chain([(of_read, "weight")]) {
        let sample = &recording.pipe().samples()[0];
        assert!(sample.get(next).is_none() && sample["unknown"].is_string(), "{sample}");
        recording.fails("samples: {}, count: 1", "bytes that no field explains");
    }
    MadeUp::sampling(1 << 40)
        .sample(1, &[0; 8])
        .pipe()
        .decode("text")
        .says("unknown bits 0x10000000000 in sample_type");
}

#[test]
fn simpleperf_names_a_pmus_event_whatever_its_options() {
    let etm = MadeUp::sampling(0).with_attr(0, 1 ^ 8).sample(1, &[]);
    assert_eq!(etm.file(true, "event_type_info\0cs-etm,8,0\0").samples()[0]["event"], "cs-etm");
    let faults = MadeUp::sampling(0).sample(1, &[]);
    assert_eq!(faults.file(true, "event_type_info\0cpu-clock,1,0\0").samples()[0]["event"], "minor-faults");
}

#[test]
fn a_period_that_was_changed_and_not_sampled_is_unknown() {
    let Some(()) = perf_events() else { return };
    let stored = MadeUp::sampling(0).pipe();
    let steps = "[map: { name: heap, size: 64K }, period: { event: faults, value: 4 }, touch: heap]";
    let events = "{ faults: { event: 'minor-faults:u', period: 1, sample: [addr] } }";
    stored.add_file(
        "live.yaml",
        &format!(
            "about: Changed.\nevents: {events}\nworkload: {steps}\nexpect: [{{ samples: faults, count: '> 0' }}]\n"
        ),
    );
    std::fs::remove_file(stored.path()).unwrap();
    run(perfspec(["record", "-o"]).arg(stored.path()).arg(stored.path().with_file_name("live.yaml"))).exits(0);
    assert!(!stored.decode("text").says("SAMPLE").stdout.contains("period="));
    stored.judge("samples: {}, none: { period: 4 }").exits(1).says("changed the period");
}

#[test]
fn symbols_come_from_the_debug_file_that_a_program_links_to() {
    let (Some(_), Some(_), Some(_)) = (program("cc"), program("objcopy"), program("nm")) else { return };
    let folder = tempfile::tempdir().unwrap();
    let sh = |script: &str| run(Command::new("sh").args(["-ec", script]).current_dir(&folder)).exits(0).stdout;
    let listed = sh("echo 'static int hidden(void) { return 0; } int main(void) { return hidden(); }' > a.c
        cc -fPIE -pie -Wl,--build-id=none a.c -o app; objcopy --only-keep-debug app app.debug
        objcopy --strip-all --add-gnu-debuglink=app.debug app; nm app.debug | grep ' hidden$'");
    let offset = u64::from_str_radix(listed.split(' ').next().unwrap(), 16).unwrap();
    let mapped = MadeUp::sampling(0).mapping(1 << 30, READ_AND_EXECUTE, folder.path().join("app").to_str().unwrap());
    let stored = mapped.sample((1 << 30) + offset, &[]).pipe();
    assert_eq!(stored.samples()[0]["symbol"], "hidden");
    sh("mkdir .debug; mv app.debug .debug");
    assert_eq!(stored.samples()[0]["symbol"], "hidden");
    sh("echo >> .debug/app.debug");
    assert!(stored.samples()[0].get("symbol").is_none(), "its checksum differs");
    stored.decode("text").says("app.debug is not used, because it belongs to another build");
    sh("cc -fPIE -pie -Wl,--build-id=0x1234 a.c -o other; objcopy --only-keep-debug other .debug/app.debug
        cc -fPIE -pie -Wl,--build-id=0x5678 a.c -o app; objcopy --strip-all --add-gnu-debuglink=.debug/app.debug app");
    assert!(stored.samples()[0].get("symbol").is_none(), "its build id differs");
}

#[test]
fn no_spec_passes_on_a_field_that_an_unknown_bit_may_have_shifted() {
    const WEIGHT: u64 = 1 << 14;
    let of_sample = MadeUp::sampling(WEIGHT | 1 << 40);
    let of_branch = MadeUp::sampling(WEIGHT | 1 << 11).with_attr(72, 1 << 40);
    for (event, start) in [(of_sample, &[][..]), (of_branch, &[0])] {
        let shifted = event.clone().sample(1, &words(&[start, &[5, 77]].concat()));
        shifted.pipe().decode("text").says("may be misread");
        shifted.fails("samples: {}, is: { weight: 5 }", "bytes that no field explains");
        shifted.fails("samples: {}, is: { unknown.length: 8, weight: 5 }", "may lie ahead of this field");
        shifted.fails("samples: {}, is: { unknown.length: 8 }, none: { weight: 77 }", "may lie ahead of this field");
        shifted.holds("samples: {}, is: { unknown.length: 8, ip: 1 }");
        event.sample(1, &words(&[start, &[77]].concat())).holds("samples: {}, is: { weight: 77 }");
    }
}
