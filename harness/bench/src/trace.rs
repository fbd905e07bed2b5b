//! Generates a recording of PEBS via Intel PT in perf's pipe format, since few machines can record one.

use std::io::{self, Write};

const PT_TYPE: u64 = 8;
const TSC_BIT: u64 = 1 << 10;
/// The pid and the tid, in one word.
const TASK: u64 = 100 << 32 | 100;
const CODE: u64 = 0x40_0000;
const RECORDS_PER_PIECE: u64 = 4096;

/// Writes a recording of one thread, with at least this many samples.
pub fn write(samples: u64, out: &mut impl Write) -> io::Result<()> {
    const AUX_OUTPUT_AND_PRECISE: u64 = 1 << 31 | 3 << 15;
    let name = |text: &[u8; 8]| u64::from_le_bytes(*text);
    out.write_all(&bytes(&[name(b"PERFILE2"), 16]))?;
    attr(PT_TYPE, TSC_BIT, 1, 0, 1, out)?;
    attr(0, 0, 10_007, AUX_OUTPUT_AND_PRECISE, 2, out)?;
    // AUXTRACE_INFO says that perf time equals the TSC, and there is one buffer for each thread.
    record(70, 0, &[1, PT_TYPE, 0, 1, 0, 1, TSC_BIT, 1 << 11, 0, 0, 0], out)?;
    // COMM and MMAP each have a trailer of task, time and id.
    record(3, 0, &[TASK, name(b"bench\0\0\0"), TASK, 1, 1], out)?;
    record(1, 2, &[TASK, CODE, 1 << 20, 0, name(b"/bench\0\0"), TASK, 2, 1], out)?;

    let (mut offset, mut tsc) = (0, 1000);
    for _ in 0..samples.div_ceil(RECORDS_PER_PIECE) {
        let trace = piece(&mut tsc);
        let size = trace.len() as u64;
        // Each piece of trace comes with AUX, AUXTRACE and FINISHED_ROUND.
        record(11, 0, &[offset, size, 0, TASK, tsc, 1], out)?;
        record(71, 0, &[size, offset, tsc, 100 << 32, u32::MAX.into()], out)?;
        out.write_all(&trace)?;
        record(68, 0, &[], out)?;
        offset += size;
    }
    Ok(())
}

fn piece(tsc: &mut u64) -> Vec<u8> {
    let mut trace = Vec::new();
    for index in 0..RECORDS_PER_PIECE {
        *tsc += 10_007;
        let (time, ip) = ((*tsc << 8 | 0x19).to_le_bytes(), CODE + *tsc % 4096);
        if index % 64 == 0 {
            // Every 64th sample is preceded by PSB, TSC and PSBEND.
            trace.extend([&[2, 0x82].repeat(8)[..], &time, &[2, 0x23]].concat());
        }
        // A sample is a TSC, a basic block with its three items, BEP and FUP.
        trace.extend(time);
        trace.extend([2, 0x63, 4]);
        for (id, value) in [(0, ip), (1, 0), (2, *tsc)] {
            trace.push(id << 3 | 4);
            trace.extend(value.to_le_bytes());
        }
        trace.extend([2, 0xb3, 0x7d]);
        trace.extend(&ip.to_le_bytes()[..6]);
    }
    trace.resize(trace.len().next_multiple_of(8), 0);
    trace
}

fn attr(kind: u64, config: u64, period: u64, flags: u64, id: u64, out: &mut impl Write) -> io::Result<()> {
    const IP_TID_TIME_IDENTIFIER: u64 = 7 | 1 << 16;
    const SAMPLE_ID_ALL: u64 = 1 << 18;
    record(64, 0, &[64 << 32 | kind, config, period, IP_TID_TIME_IDENTIFIER, 0, flags | SAMPLE_ID_ALL, 0, 0, id], out)
}

fn record(kind: u64, misc: u64, body: &[u64], out: &mut impl Write) -> io::Result<()> {
    let size = 8 * (1 + body.len() as u64);
    out.write_all(&bytes(&[&[kind | misc << 32 | size << 48], body].concat()))
}

fn bytes(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
