//! Each matcher, path and name, with a row that it holds for and a row that it fails for.

use super::recording::Recording;

/// Each line is a condition, a row that meets it, and a row that does not.
#[track_caller]
fn check(selection: &str, table: &[[&str; 3]]) {
    for [condition, good, bad] in table {
        let recording = |row| Recording::of(&[row]).early_read(6).mark("middle", 500).counter(&[[30, 0], [10, 0]]);
        let expectation = format!("{selection}, is: {{ {condition} }}");
        recording(good).holds(&expectation);
        recording(bad).fails(&expectation, ", not ");
    }
}

const SAMPLES: &str = "samples: faults";

#[rustfmt::skip]
#[test]
fn numbers_comparisons_and_ranges() {
    check(SAMPLES, &[
        ["period: 4K", "period: 4096", "period: 4097"],
        ["period: '== 4'", "period: 4", "period: 3"],
        ["period: 4", "period: 4", ""],
        ["time: 2ms", "time: 2000000", "time: 2"],
        ["exact_ip: true", "exact_ip: true", "exact_ip: false"],
        ["period: 9 - 2 * 3", "period: 3", "period: 15"],
        ["period: -1", "period: 0xffffffffffffffff", "period: 1"],
        ["period: '!= 4'", "period: 5", "period: 4"],
        ["period: '!= 4'", "period: 3", ""],
        ["period: '>= 4'", "period: 4", "period: 3"],
        ["period: '>= 4'", "period: 5", ""],
        ["period: '> 4'", "period: 5", "period: 4"],
        ["period: '<= 4'", "period: 4", "period: 5"],
        ["period: '<= 4'", "period: 3", ""],
        ["period: '< 4'", "period: 3", "period: 4"],
        ["period: 2..4", "period: 2", "period: 1"],
        ["period: 2..4", "period: 4", "period: 5"],
        ["period: { multiple_of: 4 }", "period: 12", "period: 14"],
    ]);
}

#[rustfmt::skip]
#[test]
fn presence_and_logic() {
    check(SAMPLES, &[
        ["period: absent", "", "period: 0"],
        ["period: present", "period: 0", ""],
        ["period: [2, 4]", "period: 4", "period: 3"],
        ["period: [absent, 4]", "", "period: 3"],
        ["period: { not: 2..4 }", "period: 5", "period: 3"],
        ["period: { any_of: [2, '> 4'] }", "period: 2", "period: 4"],
        ["period: { any_of: [2, '> 4'] }", "period: 5", "period: 1"],
        ["period: { all_of: ['> 2', '< 4'] }", "period: 3", "period: 2"],
        ["period: { all_of: ['> 2', '< 4'] }", "period: 3", "period: 4"],
        ["period: { not: 4, multiple_of: 2 }", "period: 6", "period: 4"],
        ["period: 1, time: 2", "period: 1, time: 2", "period: 1, time: 3"],
    ]);
}

#[rustfmt::skip]
#[test]
fn text_and_bytes() {
    check(SAMPLES, &[
        ["comm: main", "comm: main", "comm: mains"],
        ["comm: 'ma*'", "comm: main", "comm: amain"],
        ["comm: '*in'", "comm: main", "comm: mains"],
        ["comm: '*ai*'", "comm: main", "comm: mian"],
        ["comm: 'a*b*c'", "comm: axbxc", "comm: axcxb"],
        ["comm: 'ab*ba'", "comm: abba", "comm: aba"],
        ["comm: '!= main'", "comm: sh", "comm: main"],
        ["cpumode: user", "cpumode: user", "cpumode: kernel"],
        ["raw: '0A*ff'", "raw: bytes 0a 01 ff", "raw: bytes 0b 01 ff"],
    ]);
}

#[rustfmt::skip]
#[test]
fn lists() {
    check(SAMPLES, &[
        ["callchain: [1, 2]", "callchain: [1, 2]", "callchain: [2, 1]"],
        ["callchain: [1, 2]", "callchain: [1, 2]", "callchain: [1, 2, 3]"],
        ["callchain: [1, 2]", "callchain: [1, 2]", "callchain: [1]"],
        ["callchain: { starts_with: [1, 2] }", "callchain: [1, 2, 3]", "callchain: [0, 1, 2]"],
        ["callchain: { starts_with: [1, 2] }", "callchain: [1, 2]", "callchain: [1]"],
        ["callchain: { ends_with: [2, 3] }", "callchain: [0, 1, 1, 2, 3]", "callchain: [2, 3, 4]"],
        ["callchain: { ends_with: [2, 3] }", "callchain: [2, 3]", "callchain: [3]"],
        ["callchain: { contains: 2 }", "callchain: [1, 2, 3]", "callchain: [1, 3]"],
        ["callchain: { each: '> 1' }", "callchain: [2, 3]", "callchain: [2, 1]"],
        ["callchain: { each: '> 1' }", "callchain: [2]", "callchain: []"],
    ]);
}

#[rustfmt::skip]
#[test]
fn paths() {
    check(SAMPLES, &[
        ["callchain.1: 2", "callchain: [1, 2, 3]", "callchain: [2, 1, 2]"],
        ["callchain.-1: 3", "callchain: [1, 2, 3]", "callchain: [3, 3, 1]"],
        ["callchain.length: 2", "callchain: [7, 7]", "callchain: [2]"],
        ["raw.u16@1: 0x0302", "raw: bytes 01 02 03 04", "raw: bytes 01 03 02 04"],
        ["raw.u32@0: 1", "raw: bytes 01 00 00 00", "raw: bytes 01 00"],
        ["period: 'u8@9'", "period: 9", "period: 8"],
        ["period: length", "period: 16", "period: 8"],
    ]);
    check("records: COMM", &[
        ["sample_id.tid: child", "type: COMM, sample_id: { tid: 101 }", "type: COMM, tid: 101, sample_id: { tid: 100 }"],
        ["sample_id: { cpu: 1 }", "type: COMM, sample_id: { cpu: 5 }", "type: COMM, sample_id: { cpu: 1 }"],
    ]);
}

#[rustfmt::skip]
#[test]
fn addresses_by_name() {
    check(SAMPLES, &[
        ["addr: heap", "addr: 0x10000", "addr: 0xffff"],
        ["addr: heap", "addr: 0x13fff", "addr: 0x14000"],
        ["addr: heap+4K", "addr: 0x11000", "addr: 0x11001"],
        ["addr: heap+4K..8K", "addr: 0x11000", "addr: 0x10fff"],
        ["addr: heap+4K..8K", "addr: 0x12000", "addr: 0x12001"],
        ["addr: '> heap'", "addr: 0x14000", "addr: 0x13fff"],
        ["addr: '< heap'", "addr: 0xffff", "addr: 0x10000"],
        ["addr: stack", "addr: 0x30fff", "addr: 0x20000"],
        ["ip: touch", "ip: 0x40480", "ip: 0x4047f"],
        ["ip: touch", "ip: 0x404ff", "ip: 0x40500"],
        ["ip: workload", "ip: 0x40000", "ip: 0x41000"],
        ["ip: kernel", "ip: 0xffffffff81000000", "ip: 0x7fffffffffff"],
        ["ip: kernel", "ip: 0xff00000000000000", "ip: 0xfffffffffffff001"],
        ["callchain: [USER]", "callchain: [0xfffffffffffffe00]", "callchain: [0xffffffffffffff80]"],
    ]);
}

#[rustfmt::skip]
#[test]
fn other_names_from_the_ledger() {
    check(SAMPLES, &[
        ["tid: child", "tid: 101", "tid: 100"],
        ["pid: child", "pid: 100", "pid: 101"],
        ["task: child", "pid: 100, tid: 101", "pid: 101, tid: 101"],
        ["task: other", "pid: 9, tid: 9", "pid: 100, tid: 100"],
        ["id: faults", "id: 8", "id: 9"],
        ["cpu: 0", "cpu: 2", "cpu: 0"],
        ["cgroup: inner", "cgroup: 55", "cgroup: 56"],
        ["dso: workload", "dso: /bin/made-up", "dso: workload"],
        ["addr_file: one", "addr_file: /scratch/1", "addr_file: one"],
        ["time: '>= middle'", "time: 500", "time: 499"],
        ["period: usage.voluntary_switches", "period: 13", "period: 14"],
    ]);
    check("records: MMAP2", &[
        ["ino: one.ino", "type: MMAP2, ino: 77", "type: MMAP2, ino: 4"],
        ["prot: rw", "type: MMAP2, prot: 3", "type: MMAP2, prot: 7"],
        ["flags: private|locked", "type: MMAP2, flags: 0x2002", "type: MMAP2, flags: 2"],
    ]);
    check("records: CGROUP", &[["path: inner", "type: CGROUP, path: /made-up/inner", "type: CGROUP, path: inner"]]);
}

#[rustfmt::skip]
#[test]
fn other_values_and_arithmetic() {
    check(SAMPLES, &[
        ["period: time", "period: 3, time: 3", "period: 3, time: 4"],
        ["period: '<= time'", "period: 3, time: 3", "period: 4, time: 3"],
        ["period: faults.value", "period: 40", "period: 30"],
        ["period: early.value", "period: 6", "period: 40"],
        ["period: faults.value - early.value + 1", "period: 35", "period: 33"],
        ["period: 1|1|4", "period: 5", "period: 6"],
        ["period: 1 + 1|2 * 3", "period: 6", "period: 8"],
        ["period: 1 + 2 * early.value", "period: 13", "period: 18"],
        ["period: '>= 90% * faults.value'", "period: 36", "period: 35"],
    ]);
}
