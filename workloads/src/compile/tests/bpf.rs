//! Pins the instructions of BPF programs. The offset 176 of `addr` in the context is that of x86-64.

use crate::compile::bpf::assembler::{MapRole, assemble};
use crate::script::{BpfProgram, Span};

fn disassemble(program: &BpfProgram) -> Vec<String> {
    let assembly = assemble(program, perfspec_arch::Target::default());
    let mut instructions = assembly.bytes.as_chunks::<8>().0.iter().enumerate();
    let immediate = |bytes: &[u8; 8]| i32::from_le_bytes(bytes.as_chunks().0[1]);
    let mut lines = Vec::new();
    while let Some((index, bytes)) = instructions.next() {
        let (to, from, offset) = (bytes[1] & 0xf, bytes[1] >> 4, i16::from_le_bytes([bytes[2], bytes[3]]));
        let number = immediate(bytes);
        // In arithmetic and jumps, bit 3 of the opcode chooses a register instead of the immediate.
        let source = if bytes[0] & 8 != 0 { format!("r{from}") } else { number.to_string() };
        let jump = |test| format!("if r{to} {test} {source} skip {offset}");
        lines.push(match bytes[0] {
            0x18 => {
                let high = immediate(instructions.next().unwrap().1);
                let role = |&(role, at): &(MapRole, usize)| (from == 1 && at == 8 * index + 4).then_some(role);
                match assembly.maps.iter().find_map(role) {
                    Some(role) => format!("r{to} = map {role:?}"),
                    None => format!("r{to} = {:#x}", i64::from(high) << 32 | i64::from(number as u32)),
                }
            }
            0x79 => format!("r{to} = u64 [r{from}{offset:+}]"),
            0x7b => format!("u64 [r{to}{offset:+}] = r{from}"),
            0x7a => format!("u64 [r{to}{offset:+}] = {number}"),
            0x72 => format!("u8 [r{to}{offset:+}] = {number}"),
            0xb7 | 0xbf => format!("r{to} = {source}"),
            0xb4 => format!("w{to} = {source}"),
            0x07 => format!("r{to} += {source}"),
            0x97 => format!("r{to} %= {source}"),
            0x15 => jump("=="),
            0x55 => jump("!="),
            0x3d => jump(">="),
            0xad => jump("<"),
            0x85 => format!("call {number}"),
            0x95 => "exit".to_owned(),
            other => panic!("unknown opcode {other:#x}"),
        });
    }
    lines
}

/// In `expected`, instructions are separated by line ends or by semicolons.
#[track_caller]
fn check(program: BpfProgram, expected: &str) {
    assert_eq!(disassemble(&program), Vec::from_iter(expected.split(['\n', ';']).map(str::trim)));
}

#[test]
fn a_program_with_no_options_only_returns() {
    check(BpfProgram { returns: 1, ..BpfProgram::default() }, "r0 = 1; exit");
}

#[test]
fn within_returns_0_for_an_address_outside_the_region() {
    check(
        BpfProgram { within: Some(Span { start: 0x2000_8000_0000, len: 0x1000 }), returns: 1, ..BpfProgram::default() },
        "r6 = r1; r2 = u64 [r6+176]
         r3 = 0x200080000000; if r2 >= r3 skip 2; r0 = 0; exit
         r3 = 0x200080001000; if r2 < r3 skip 2; r0 = 0; exit
         r0 = 1; exit",
    );
}

/// Helper 1 is `bpf_map_lookup_elem`.
#[test]
fn every_counts_the_runs_in_a_map() {
    check(
        BpfProgram { every: Some(3), returns: 1, ..BpfProgram::default() },
        "r6 = r1
         u64 [r10-8] = 0; r1 = map Runs; r2 = r10; r2 += -8; call 1
         if r0 != 0 skip 2; r0 = 0; exit
         r1 = u64 [r0+0]; r1 += 1; u64 [r0+0] = r1
         r1 %= 3; if r1 == 0 skip 2; r0 = 0; exit
         r0 = 1; exit",
    );
}

/// Helpers 55, 56 and 25 are `bpf_perf_event_read_value`, `bpf_perf_prog_read_value` and `bpf_perf_event_output`.
#[test]
fn the_output_has_both_readings_and_then_the_bytes() {
    check(
        BpfProgram { output: Some(0), read: Some(1), reads_own: true, bytes: vec![7, 9], ..BpfProgram::default() },
        "r6 = r1
         r1 = map Read; w2 = -1; r3 = r10; r3 += -72; r4 = 24; call 55; u64 [r10-48] = r0
         r1 = r6; r2 = r10; r2 += -40; r3 = 24; call 56; u64 [r10-16] = r0
         u8 [r10-8] = 7; u8 [r10-7] = 9
         r1 = r6; r2 = map Output; w3 = -1; r4 = r10; r4 += -72; r5 = 66; call 25
         r0 = 0; exit",
    );
}
