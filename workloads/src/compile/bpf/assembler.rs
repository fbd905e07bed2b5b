//! Writes the instructions of a BPF program, in the encoding of `include/uapi/linux/bpf.h`.

use crate::script::BpfProgram;
use perfspec_arch::Target;

const LOAD_WIDE: u8 = 0x18;
const LOAD: u8 = 0x79;
const STORE: u8 = 0x7b;
const STORE_NUMBER: u8 = 0x7a;
const STORE_BYTE: u8 = 0x72;
const ADD: u8 = 0x07;
const REMAINDER: u8 = 0x97;
const MOVE: u8 = 0xbf;
const MOVE_NUMBER: u8 = 0xb7;
/// A 32-bit move, which clears the upper half of the register.
const MOVE_HALF: u8 = 0xb4;
const IF_EQUAL: u8 = 0x15;
const IF_AT_LEAST: u8 = 0x3d;
const IF_BELOW: u8 = 0xad;
const IF_NOT_EQUAL: u8 = 0x55;
const CALL: u8 = 0x85;
const EXIT: u8 = 0x95;

const MAP_LOOKUP_ELEM: i32 = 1;
const PERF_EVENT_OUTPUT: i32 = 25;
const PERF_EVENT_READ_VALUE: i32 = 55;
const PERF_PROG_READ_VALUE: i32 = 56;

const CONTEXT: u8 = 6;
const FRAME: u8 = 10;
const CURRENT_CPU: i32 = -1;
/// The size of one reading, which has a count, two times and the helper's return value.
const READING: i16 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapRole {
    Output,
    Read,
    /// A map of one word, which counts the program's runs.
    Runs,
}

#[derive(Default)]
pub struct Assembly {
    pub bytes: Vec<u8>,
    /// The maps that the program uses, each with the offset in `bytes` where its file descriptor must be stored.
    pub maps: Vec<(MapRole, usize)>,
}

pub fn assemble(program: &BpfProgram, target: Target) -> Assembly {
    let mut code = Assembly::default();
    if program.within.is_some() || program.every.is_some() || program.output.is_some() {
        code.add(MOVE, CONTEXT, 1, 0, 0);
    }
    if let Some(span) = program.within {
        code.add(LOAD, 2, CONTEXT, target.facts().bpf_address_offset, 0);
        for (test, bound) in [(IF_AT_LEAST, span.start), (IF_BELOW, span.start + span.len)] {
            code.add(LOAD_WIDE, 3, 0, 0, bound as i32);
            code.add(0, 0, 0, 0, (bound >> 32) as i32);
            code.go_on_if(test, 2, 3, 0);
        }
    }
    if let Some(every) = program.every {
        code.count_run();
        code.add(REMAINDER, 1, 0, 0, every as i32);
        code.go_on_if(IF_EQUAL, 1, 0, 0);
    }
    if program.output.is_some() {
        code.output(program);
    }
    code.exit_with(program.returns);
    code
}

impl Assembly {
    fn add(&mut self, code: u8, to: u8, from: u8, offset: i16, number: i32) {
        self.bytes.extend([code, from << 4 | to].into_iter().chain(offset.to_le_bytes()).chain(number.to_le_bytes()));
    }

    fn exit_with(&mut self, result: i32) {
        self.add(MOVE_NUMBER, 0, 0, 0, result);
        self.add(EXIT, 0, 0, 0, 0);
    }

    /// Emits a test that makes the program return 0 unless it holds.
    fn go_on_if(&mut self, test: u8, register: u8, other: u8, number: i32) {
        self.add(test, register, other, 2, number);
        self.exit_with(0);
    }

    fn load_map(&mut self, register: u8, role: MapRole) {
        const DESCRIPTOR: u8 = 1;
        self.maps.push((role, self.bytes.len() + 4));
        self.add(LOAD_WIDE, register, DESCRIPTOR, 0, 0);
        self.add(0, 0, 0, 0, 0);
    }

    fn point_at_stack(&mut self, register: u8, offset: i16) {
        self.add(MOVE, register, FRAME, 0, 0);
        self.add(ADD, register, 0, 0, offset.into());
    }

    /// Counts this run, and leaves its number, starting from 1, in register 1.
    fn count_run(&mut self) {
        self.add(STORE_NUMBER, FRAME, 0, -8, 0);
        self.load_map(1, MapRole::Runs);
        self.point_at_stack(2, -8);
        self.add(CALL, 0, 0, 0, MAP_LOOKUP_ELEM);
        self.go_on_if(IF_NOT_EQUAL, 0, 0, 0);
        self.add(LOAD, 1, 0, 0, 0);
        self.add(ADD, 1, 0, 0, 1);
        self.add(STORE, 0, 1, 0, 0);
    }

    /// Builds the readings and then the bytes on the stack, and writes them as one sample.
    fn output(&mut self, program: &BpfProgram) {
        let readings = i16::from(program.read.is_some()) + i16::from(program.reads_own);
        let len = READING * readings + program.bytes.len() as i16;
        let start = -(len.max(1) + 7) / 8 * 8;
        let mut at = start;
        if program.read.is_some() {
            self.load_map(1, MapRole::Read);
            self.add(MOVE_HALF, 2, 0, 0, CURRENT_CPU);
            self.reading(PERF_EVENT_READ_VALUE, 3, &mut at);
        }
        if program.reads_own {
            self.add(MOVE, 1, CONTEXT, 0, 0);
            self.reading(PERF_PROG_READ_VALUE, 2, &mut at);
        }
        for (offset, &byte) in (at..).zip(&program.bytes) {
            self.add(STORE_BYTE, FRAME, 0, offset, byte.into());
        }
        self.add(MOVE, 1, CONTEXT, 0, 0);
        self.load_map(2, MapRole::Output);
        self.add(MOVE_HALF, 3, 0, 0, CURRENT_CPU);
        self.point_at_stack(4, start);
        self.add(MOVE_NUMBER, 5, 0, 0, len.into());
        self.add(CALL, 0, 0, 0, PERF_EVENT_OUTPUT);
    }

    /// Calls a helper whose last two arguments are a buffer and its size. `register` is the one that takes the buffer.
    fn reading(&mut self, helper: i32, register: u8, at: &mut i16) {
        self.point_at_stack(register, *at);
        self.add(MOVE_NUMBER, register + 1, 0, 0, i32::from(READING) - 8);
        self.add(CALL, 0, 0, 0, helper);
        self.add(STORE, FRAME, 0, *at + READING - 8, 0);
        *at += READING;
    }
}
