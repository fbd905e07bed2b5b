//! Compiles the step that loads a BPF program. Each `union bpf_attr` is written as 64-bit words.

pub mod assembler;

use super::{Compiler, SharedWord, Syscall, number, syscall};
use crate::OneOf;
use crate::op::{OpKind, Operand};
use crate::script::BpfProgram;
use assembler::MapRole;

const MAP_CREATE: u32 = 0;
const MAP_UPDATE_ELEM: u32 = 2;
const PROG_LOAD: u32 = 5;
const OBJ_GET_INFO_BY_FD: u32 = 15;
const ARRAY: u32 = 2;
const PERF_EVENT_ARRAY: u32 = 4;
/// `struct bpf_prog_info` starts with the type, the id and the tag, which take this many bytes.
const INFO_SIZE: u32 = 16;

/// Puts two 32-bit fields in one word.
fn pair(first: u32, second: u32) -> u64 {
    u64::from(second) << 32 | u64::from(first)
}

impl Compiler<'_> {
    /// Loads a program, and logs its type, id and tag. If the program uses an event, `fails` applies to the call that
    /// puts the event in a map. Otherwise it applies to the load.
    pub(super) fn load_bpf(&mut self, index: usize, program: &BpfProgram, fails: Option<OneOf>) {
        // Before Linux 5.11 a program counts against RLIMIT_MEMLOCK, which the user's ring buffers may have used up.
        let unlimited = number(self.words(&[libc::RLIM_INFINITY; 2]));
        self.emit(syscall(libc::SYS_prlimit64, [number(0), number(libc::RLIMIT_MEMLOCK), unlimited]).unchecked());
        if let Some((event, _)) = program.read.or(program.output).zip(fails) {
            self.event_map(event, fails);
            return;
        }
        let assembly = assembler::assemble(program, self.config.target);
        let instructions = self.buffer(&assembly.bytes);
        for (role, offset) in assembly.maps {
            let map = match (role, program.output, program.read) {
                (MapRole::Output, Some(event), _) | (MapRole::Read, _, Some(event)) => self.event_map(event, None),
                _ => self.new_map(ARRAY, 8, 1),
            };
            self.push(OpKind::StoreHalf { to: instructions + offset as u64, value: Operand::Word(map) });
        }
        let mut name = [0; 16];
        name[..program.name.len()].copy_from_slice(program.name.as_bytes());
        let name = name.as_chunks().0.iter().map(|word| u64::from_ne_bytes(*word));
        let head = pair(program.kind, assembly.bytes.len() as u32 / 8);
        let load: Vec<u64> = [head, instructions, self.text("Dual MIT/GPL"), 0, 0, 0].into_iter().chain(name).collect();
        let descriptor = self.shared(SharedWord::Bpf(index));
        let (_, call) = self.bpf(PROG_LOAD, &load);
        self.emit(call.fails(fails).save(descriptor));
        if fails.is_none() {
            let info = self.buffer(&[0; INFO_SIZE as usize]);
            let (request, call) = self.bpf(OBJ_GET_INFO_BY_FD, &[pair(0, INFO_SIZE), info]);
            self.push(OpKind::StoreHalf { to: request, value: Operand::Word(descriptor) });
            self.emit(call.log(info, INFO_SIZE as usize, 0));
        }
    }

    /// Returns the address of the attr, and the call that passes it.
    fn bpf(&mut self, command: u32, attr: &[u64]) -> (u64, Syscall) {
        let address = self.words(attr);
        (address, syscall(libc::SYS_bpf, [number(command), number(address), number(size_of_val(attr) as u64)]))
    }

    /// Creates a map, and returns the address of the word that holds its file descriptor.
    fn new_map(&mut self, kind: u32, value_size: u32, entries: u32) -> u64 {
        let (descriptor, (_, call)) =
            (self.words(&[0]), self.bpf(MAP_CREATE, &[pair(kind, 4), pair(value_size, entries)]));
        self.emit(call.save(descriptor));
        descriptor
    }

    /// Creates a map from each CPU to the event's file descriptor for that CPU.
    fn event_map(&mut self, event: usize, fails: Option<OneOf>) -> u64 {
        let map = self.new_map(PERF_EVENT_ARRAY, 4, self.config.cpus.iter().max().map_or(1, |last| last + 1));
        for &cpu in &self.config.cpus {
            let (key, Operand::Word(value)) = (self.words(&[cpu.into()]), self.descriptor_on(event, cpu as i32)) else {
                continue;
            };
            let (update, call) = self.bpf(MAP_UPDATE_ELEM, &[0, key, value, 0]);
            self.push(OpKind::StoreHalf { to: update, value: Operand::Word(map) });
            self.emit(call.fails(fails));
        }
        map
    }
}
