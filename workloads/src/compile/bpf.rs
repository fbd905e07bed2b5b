//! This module compiles the step that loads a BPF program. The structs follow `include/uapi/linux/bpf.h`.
#![allow(unsafe_code)]

use super::{Compiler, SharedWord, number, syscall};
use crate::op::{OpKind, Operand};

const BPF_PROG_LOAD: u32 = 5;
const BPF_OBJ_GET_INFO_BY_FD: u32 = 15;
const MOVE_IMMEDIATE: u8 = 0xb7;
const EXIT: u8 = 0x95;
/// `struct bpf_prog_info` starts with the type, the id and the tag, which take this many bytes.
const INFO_SIZE: usize = 16;

/// This is `struct bpf_insn`.
#[derive(Default)]
#[repr(C)]
struct Instruction {
    code: u8,
    registers: u8,
    offset: i16,
    immediate: i32,
}

/// This is the start of `union bpf_attr` for `BPF_PROG_LOAD`.
#[derive(Default)]
#[repr(C)]
struct LoadAttr {
    prog_type: u32,
    insn_cnt: u32,
    insns: u64,
    license: u64,
    log_level: u32,
    log_size: u32,
    log_buf: u64,
    kern_version: u32,
    prog_flags: u32,
    prog_name: [u8; 16],
}

/// This is `union bpf_attr` for `BPF_OBJ_GET_INFO_BY_FD`.
#[repr(C)]
struct InfoAttr {
    bpf_fd: u32,
    info_len: u32,
    info: u64,
}

/// A value of such a type can be read as bytes.
///
/// # Safety
/// The type must consist of integers, with no padding.
unsafe trait Unpadded: Sized {
    fn bytes(&self) -> &[u8] {
        // SAFETY: a type without padding has every byte initialised.
        unsafe { std::slice::from_raw_parts((&raw const *self).cast(), size_of::<Self>()) }
    }
}

const _: () = assert!(size_of::<Instruction>() == 8 && size_of::<LoadAttr>() == 64 && size_of::<InfoAttr>() == 16);
// SAFETY: its fields add up to the 8 bytes that are asserted above.
unsafe impl Unpadded for Instruction {}
// SAFETY: its fields add up to the 64 bytes that are asserted above.
unsafe impl Unpadded for LoadAttr {}
// SAFETY: its fields add up to the 16 bytes that are asserted above.
unsafe impl Unpadded for InfoAttr {}

impl Compiler<'_> {
    /// Loads a program that only returns a constant, and logs its type, id and tag.
    pub(super) fn load_bpf(&mut self, program: usize, name: &str, kind: u32, returns: i32) {
        let set_result = Instruction { code: MOVE_IMMEDIATE, immediate: returns, ..Instruction::default() };
        let exit = Instruction { code: EXIT, ..Instruction::default() };
        let load = LoadAttr {
            prog_type: kind,
            insn_cnt: 2,
            insns: self.buffer(&[set_result.bytes(), exit.bytes()].concat()),
            license: self.text("Dual MIT/GPL"),
            prog_name: std::array::from_fn(|at| name.as_bytes().get(at).copied().unwrap_or(0)),
            ..LoadAttr::default()
        };
        let load = self.buffer(load.bytes());
        let descriptor = self.shared(SharedWord::Bpf(program));
        let size = size_of::<LoadAttr>() as u64;
        self.emit(syscall(libc::SYS_bpf, [number(BPF_PROG_LOAD), number(load), number(size)]).save(descriptor));

        let info = self.buffer(&[0; INFO_SIZE]);
        let request = self.buffer(InfoAttr { bpf_fd: 0, info_len: INFO_SIZE as u32, info }.bytes());
        // Only the workload knows the descriptor, so it fills in `bpf_fd`.
        self.push(OpKind::StoreLow { to: request, value: Operand::Word(descriptor) });
        let size = size_of::<InfoAttr>() as u64;
        let call = syscall(libc::SYS_bpf, [number(BPF_OBJ_GET_INFO_BY_FD), number(request), number(size)]);
        self.emit(call.log(info, INFO_SIZE, 0));
    }
}
