//! These tests decode PEBS via Intel PT, from packets spelled out byte by byte.

use super::*;
use crate::abi::bits::aux_flag;
use crate::abi::bits::sample::*;
use crate::capture::{AuxChunk, Task, TimeConversion};
use crate::stream::{Replayed, replay};

const REGISTERS: u8 = 1;
const BASIC: u8 = 4;
const MEMORY: u8 = 5;
const BRANCHES: u8 = 8;
const BEP: &[u8] = &[2, 0x33];
const BEP_IP: &[u8] = &[2, 0xb3];
/// Perf time is the TSC plus this offset.
const ZERO: u64 = 1_000_000;

fn psb() -> Vec<u8> {
    [[2, 0x82].repeat(8), vec![2, 0x23]].concat()
}

fn tsc(value: u64) -> Vec<u8> {
    (value << 8 | 0x19).to_le_bytes().into()
}

fn sized_block(kind: u8, size: usize, items: &[(u8, u64)]) -> Vec<u8> {
    let item = |&(id, value): &(u8, u64)| [&[id << 3 | 4], &value.to_le_bytes()[..size]].concat();
    [2, 0x63, kind | if size == 4 { 0x80 } else { 0 }].into_iter().chain(items.iter().flat_map(item)).collect()
}

fn block(kind: u8, items: &[(u8, u64)]) -> Vec<u8> {
    sized_block(kind, 8, items)
}

/// Makes a whole record for counter 0.
fn pebs(ip: u64, tsc: u64) -> Vec<u8> {
    [&block(BASIC, &[(0, ip), (1, 1), (2, tsc)]), BEP].concat()
}

fn chunk(offset: usize, bytes: &[u8]) -> AuxChunk {
    AuxChunk { offset: offset as u64, snapshot: false, bytes: bytes.to_vec().into() }
}

/// Makes a capture with one thread's trace, and two PEBS events that sample `fields`. Trailers have the task, the time
/// and the id.
fn traced(fields: u64, sideband: &[Vec<u8>], aux: impl Into<Vec<AuxChunk>>) -> Capture {
    let common = [(attr::SAMPLE_TYPE, fields | IDENTIFIER | TID | TIME), (attr::SAMPLE_ID_ALL, 1)];
    let leader = event("trace", 1, &[&common[..], &[(attr::TYPE, 8), (attr::CONFIG, 10 << 14)]].concat());
    let precise = [(attr::AUX_OUTPUT, 1), (attr::SAMPLE_PERIOD, 99), (attr::SAMPLE_REGS_INTR, 1 << 32 | 0x1_0d02)];
    let precise = |name, id| event(name, id, &[&common[..], &precise].concat());
    let events = [Event { pmu: Some("intel_pt".into()), ..leader }, precise("first", 2), precise("second", 3)];
    let task = Some(Task { pid: 7, tid: 7, comm: "main".into() });
    let mut capture = capture(events, [Ring { task, aux: aux.into(), ..ring(&[0, 1, 2], sideband) }]);
    capture.time_conversion = Some(TimeConversion { shift: 4, mult: 16, zero: ZERO });
    capture.origin.arch = "x86_64".into();
    let files = [("format/mtc_period", "config:14-17\n"), ("tsc_art_ratio", "6:2\n"), ("max_nonturbo_ratio", "20\n")];
    capture.origin.pt_files = files.map(|(path, text)| (path.into(), text.into())).into();
    capture
}

fn aux(offset: usize, size: usize, flags: u64, task: u64, time: u64) -> Vec<u8> {
    record(kind::AUX, 0, &[offset as u64, size as u64, flags, task, ZERO + time, 1])
}

fn decode(fields: u64, packets: &[&[u8]]) -> Replayed {
    replay(&traced(fields, &[], [chunk(0, &packets.concat())])).unwrap()
}

fn ticks(records: &[Decoded]) -> Vec<u64> {
    numbers(records, "time").iter().map(|time| time - ZERO).collect()
}

#[test]
fn every_packet_is_skipped_by_its_length() {
    // A packet that is read too short would leave a bad packet behind, and one that is read too long would corrupt the
    // record.
    #[rustfmt::skip]
    let packets: [(&[u8], usize); 34] = [
        (&[0], 1), (&[0x06], 1), (&[0x04], 1), (&[2, 0xa3], 8), (&[0x0d], 1), (&[0x2d], 3), (&[0x51], 5), (&[0x61], 7),
        (&[0x9d], 7), (&[0xcd], 9), (&[2, 0x43], 8), (&[0x99, 1], 2), (&[0x99, 0x20], 2), (&[2, 0x83], 2), (&[2, 3], 4),
        (&[0x19], 8), (&[0x59], 2), (&[2, 0x73], 7), (&[0x0b], 1), (&[0x0f, 5, 4], 3), (&[2, 0xc8], 7), (&[2, 0x23], 2),
        (&[2, 0xc3, 0x88], 11), (&[2, 0x12], 6), (&[2, 0x92], 6), (&[2, 0x32], 10), (&[2, 0xb2], 10), (&[2, 0x62], 2),
        (&[2, 0xe2], 2), (&[2, 0xc2], 10), (&[2, 0x22], 4), (&[2, 0xa2], 7), (&[2, 0x13], 4), (&[2, 0x53], 11),
    ];
    for (start, len) in packets {
        let mut packet = start.to_vec();
        packet.resize(len, 5);
        let replay = decode(0, &[&psb(), &packet, &pebs(1, 1)]);
        assert_eq!((numbers(&replay.records, "ip"), replay.trace_errors), (vec![1], vec![]), "{start:x?}");
    }
}

#[test]
fn the_ip_is_the_basic_blocks_else_the_registers_else_the_traces() {
    let (registers, memory) = (block(REGISTERS, &[(1, 0x20)]), block(MEMORY, &[(0, 1)]));
    let (kernel_tip, short_fup) = ([0x6d, 0x30, 0, 0, 0, 0, 0x80], [0x3d, 0x40, 0]);
    let packets: [&[u8]; 11] =
        [&psb(), &registers, &pebs(0x10, 0), &registers, BEP, &kernel_tip, &memory, BEP, &memory, BEP_IP, &short_fup];
    let records = decode(0, &packets).records;
    assert_eq!(numbers(&records, "ip"), [0x10, 0x20, 0xffff_8000_0000_0030, 0xffff_8000_0000_0040]);
    assert_eq!(texts(&records, "cpumode"), ["user", "user", "kernel", "kernel"]);
    let rest = ["exact_ip", "synthesized", "id", "stream_id", "period", "tid"].map(|name| number(&records[0], name));
    assert_eq!(rest, [1, 1, 2, 2, 99, 7].map(Some));
}

#[test]
fn memory_registers_and_branches_are_given_where_present() {
    let registers = sized_block(REGISTERS, 4, &[(1, 0x11), (2, 0x22), (5, 0x55), (10, 0x88)]);
    let memory = block(MEMORY, &[(0, 0xadd), (2, 70 << 32 | 9)]);
    let branches = block(BRANCHES, &[(0, 0xf), (1, 0x70), (2, 1 << 63 | 12)]);
    let packets: [&[u8]; 7] =
        [&psb(), &registers, &memory, &branches, &block(16, &[(0, 0xee)]), &pebs(1, 1), &pebs(2, 2)];
    let records = decode(ADDR | WEIGHT_STRUCT | REGS_INTR | BRANCH_STACK | DATA_PAGE_SIZE, &packets).records;

    assert_eq!(["addr", "weight", "var2_w"].map(|name| numbers(&records, name)), [[0xadd], [70], [9]]);
    let wanted = [("bx", 0x55), ("ip", 0x11), ("r8", 0x88), ("xmm0_lo", 0xee)].map(|(k, v)| (k.into(), Value::Hex(v)));
    let wanted = [&[("abi".into(), Value::Unsigned(1))], &wanted[..]].concat();
    assert_eq!(field(&records[0].fields, "regs_intr"), Some(&Value::Map(wanted)));
    let Some(Value::List(branches)) = field(&records[0].fields, "branches") else { panic!("no branches") };
    let [Value::Map(branch)] = &branches[..] else { panic!("not one branch") };
    let seen = ["from", "to", "mispred", "cycles"].map(|name| field(branch, name).and_then(Value::number));
    assert_eq!(seen, [0xf, 0x70, 1, 12].map(Some));
    assert!(["regs_intr", "data_page_size"].iter().all(|name| field(&records[1].fields, name).is_none()));
    assert!(records.iter().all(|record| record.unread == 0));
}

#[test]
fn without_a_timestamp_the_time_is_the_traces() {
    let bare = [&block(BASIC, &[(0, 1)]), BEP].concat();
    // The crystal clock is at 0x13f0 when the TSC is at 5000 - 4. An MTC period has 1024 crystal ticks, each of 3 TSC
    // ticks.
    let tma = [2, 0x73, 0xf0, 0x13, 0, 4, 0];
    // The next period is 0x85, which includes two bits above the 16 that TMA gives.
    let (mtc, later_mtc, cbr, forty_cycles) = ([0x59, 0x85], [0x59, 0x04], [2, 3, 10, 0], [0x47, 2]);
    let packets: [&[u8]; 12] = [
        &psb(),
        &tsc(5000),
        &tma,
        &bare,
        &mtc,
        &bare,
        &cbr,
        &forty_cycles,
        &bare,
        &later_mtc,
        &bare,
        &pebs(1, 900_000),
    ];
    let first_period = 4996 + 3 * 0x10;
    let wanted = [5000, first_period, first_period + 80, first_period + 3 * 1024 * 0x7f, 900_000];
    assert_eq!(ticks(&decode(0, &packets).records), wanted);
}

#[test]
fn without_a_conversion_samples_have_no_time_and_precede_their_aux_record() {
    let (first, second) = ([psb(), pebs(0x1001, 9), pebs(0x1002, 9)].concat(), pebs(0x1003, 9));
    let map = |file, time| record(kind::MMAP, misc::USER, &[TASK, 0x1000, 0x1000, 0, name(file), TASK, ZERO + time, 1]);
    let sideband =
        [map("/a", 1), aux(0, first.len(), 0, TASK, 2), map("/b", 3), aux(first.len(), second.len(), 0, TASK, 4)];
    let capture = Capture { time_conversion: None, ..traced(0, &sideband, [chunk(0, &[first, second].concat())]) };
    let records = replay(&capture).unwrap().records;
    assert_eq!((numbers(&records, "ip"), numbers(&records, "time")), (vec![0x1001, 0x1002, 0x1003], vec![]));
    assert_eq!(texts(&records, "dso"), ["/a", "/a", "/b"]);
    assert_eq!((records[3].kind, records[3].offset), (kind::AUX, records[2].offset));
}

#[test]
fn a_record_goes_to_each_event_that_holds_one_of_its_counters_at_the_time() {
    let assign = |bit, id, time| record(kind::AUX_OUTPUT_HW_ID, 0, &[bit, TASK, ZERO + time, id]);
    let on = |mask, time| [&block(BASIC, &[(0, 1), (1, mask), (2, time)]), BEP].concat();
    let trace = [psb(), on(1, 10), on(1 << 32 | 1, 20), on(1, 40)].concat();
    let capture = traced(0, &[assign(0, 3, 1), assign(32, 2, 2), assign(0, 2, 30)], [chunk(0, &trace)]);
    for records in [replay(&capture).unwrap().records, read(&stored::written(&capture)).0] {
        assert_eq!(texts(&records, "event"), ["second", "second", "first", "first"]);
        assert_eq!(numbers(&records, "id"), [3, 3, 2, 2]);
    }
}

#[test]
fn on_a_cpu_the_thread_comes_from_switches_or_else_from_aux_records() {
    let (first, second, other) = ([psb(), pebs(1, 10)].concat(), pebs(2, 30), pair(7, 8));
    let start = record(kind::ITRACE_START, 0, &[TASK, TASK, ZERO + 1, 1]);
    let switch = record(kind::SWITCH, 0, &[other, ZERO + 20, 1]);
    let by_switch = vec![start.clone(), switch, aux(0, first.len() + second.len(), 0, TASK, 40)];
    let by_aux = vec![start, aux(0, first.len(), 0, TASK, 15), aux(first.len(), second.len(), 0, other, 40)];
    for sideband in [by_switch, by_aux] {
        let mut capture = traced(0, &sideband, [chunk(0, &[&first[..], &second].concat())]);
        capture.rings[0].cpu = Some(3);
        let records = replay(&capture).unwrap().records;
        assert_eq!((numbers(&records, "tid"), numbers(&records, "cpu")), (vec![7, 8], vec![3, 3]));
    }
}

#[test]
fn switches_without_a_time_leave_it_to_the_aux_records() {
    let (first, second, other) = ([psb(), pebs(1, 10)].concat(), pebs(2, 30), pair(7, 8));
    let sideband = [
        record(kind::ITRACE_START, 0, &[TASK, TASK, 1]),
        record(kind::AUX, 0, &[0, first.len() as u64, 0, TASK, 1]),
        record(kind::SWITCH, 0, &[other, 1]),
        record(kind::AUX, 0, &[first.len() as u64, second.len() as u64, 0, other, 1]),
    ];
    let mut capture = traced(0, &sideband, [chunk(0, &[first, second].concat())]);
    capture.events[0].attr.set(attr::SAMPLE_TYPE, IDENTIFIER | TID);
    capture.rings[0].cpu = Some(3);
    assert_eq!(numbers(&replay(&capture).unwrap().records, "tid"), [7, 8]);
}

#[test]
fn a_fault_drops_the_partial_record_and_decoding_goes_on_at_the_next_psb() {
    let before = [psb(), pebs(1, 1), block(BASIC, &[(0, 2)])].concat();
    let after = [pebs(3, 3), psb(), pebs(4, 4)].concat();
    let at = before.len();
    let joined = |middle: &[u8]| vec![chunk(0, &[&before, middle, &after].concat())];
    let cases = [
        (vec![], joined(&[5]), "bad packet"),
        (vec![], joined(&[2, 0xf3]), "the processor's buffer overflowed"),
        (vec![], joined(&[0x06]), "a PEBS record breaks off"),
        (
            vec![aux(0, at, aux_flag::TRUNCATED, TASK, 2)],
            joined(&[]),
            "the AUX area was full, and the trace is truncated",
        ),
        (vec![], vec![chunk(0, &before), chunk(at + 100, &after)], "a part of the trace is missing"),
    ];
    for (sideband, chunks, problem) in cases {
        let replay = replay(&traced(0, &sideband, chunks)).unwrap();
        assert_eq!(numbers(&replay.records, "ip"), [1, 4], "{problem}");
        assert_eq!(replay.trace_errors, [format!("trace of thread 7, offset {at:#x}: {problem}")]);
    }
}

#[test]
fn a_trace_may_be_cut_anywhere_also_where_a_file_pads_it() {
    let trace = [psb(), tsc(1), pebs(0x0102_0304_0506, 1), psb(), pebs(2, 2)].concat();
    for cut in 1..trace.len() {
        let capture = traced(0, &[], [chunk(0, &trace[..cut]), chunk(cut, &trace[cut..])]);
        let (from_file, totals, _) = read(&stored::written(&capture));
        assert_eq!((numbers(&from_file, "ip"), totals.trace_errors), (vec![0x0102_0304_0506, 2], vec![]), "{cut}");
        assert_eq!(numbers(&replay(&capture).unwrap().records, "ip"), [0x0102_0304_0506, 2]);
    }
}

#[test]
fn snapshots_start_anywhere_and_repeat_nothing() {
    let trace: Vec<u8> = (1..=5).flat_map(|time| [psb(), pebs(time, time)].concat()).collect();
    let snapshot = |from: usize, to: usize| AuxChunk { snapshot: true, ..chunk(0, &trace[from..to]) };
    let replay = replay(&traced(0, &[], [snapshot(5, 4 * trace.len() / 5), snapshot(60, trace.len())])).unwrap();
    assert_eq!((ticks(&replay.records), replay.trace_errors), (vec![2, 3, 4, 5], vec![]));
}
