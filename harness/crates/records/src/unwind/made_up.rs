//! Unwinds a process that a test or a fuzzer has made up.

use super::{Code, Frame, Section, Sections, UnwindTable, unwind};
use crate::abi::Arch;
use crate::abi::bits::regs_abi;
use crate::abi::callchain::Cut;
use crate::decode::{Cursor, Endian, StackCopy};
use std::cell::RefCell;

/// The process has one file below this address. Each of the next three ranges of 256 bytes has code without a table.
pub const STUBS: u64 = 0x1000;
pub const SIGNAL_RETURN: u64 = 0x1100;
pub const GENERATED: u64 = 0x1200;
pub const UNMAPPED: u64 = 0x1300;
pub const UPROBES: u64 = 0x2000;
pub const ENTRY: u64 = 0xf00;
pub const STACK: u64 = 0x8000;

struct Process(RefCell<UnwindTable>);

impl Code for Process {
    fn code_at(&self, address: u64) -> Frame {
        match address {
            ..STUBS => Frame::InFile(self.0.borrow_mut().at(address).into()),
            STUBS..SIGNAL_RETURN => Frame::Stub,
            SIGNAL_RETURN..GENERATED => Frame::SignalReturn,
            GENERATED..UNMAPPED => Frame::Generated,
            UPROBES => Frame::Uprobe,
            UNMAPPED.. => Frame::Unmapped,
        }
    }
}

/// Unwinds a stack at [`STACK`], given the program counter, the frame pointer and, on Arm, the link register.
pub fn unwound(arch: Arch, sections: Sections, [pc, fp, lr]: [u64; 3], stack: &[u64]) -> (Vec<u64>, Option<Cut>) {
    let bytes = |words: &[u64]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let (mask, registers) =
        if arch == Arch::X86_64 { (7 << 6, bytes(&[fp, STACK, pc])) } else { (15 << 29, bytes(&[fp, lr, STACK, pc])) };
    let (registers, bytes) = (Cursor::new(&registers, Endian::Little), &bytes(stack));
    let (copy, mut frames) = (StackCopy { arch, abi: regs_abi::BITS_64, mask, registers, bytes }, Vec::new());
    let cut =
        unwind(&copy, &Process(UnwindTable::new(Sections { entry: ENTRY, ..sections }).into()), &mut frames).err();
    (frames, cut)
}

/// Makes an `.eh_frame` in which each function has 256 bytes, starting at 0x100, and these instructions.
pub fn eh_frame(arch: Arch, is_signal_frame: bool, functions: &[&[u8]]) -> Sections {
    let entry = |body: &[u8]| [&(body.len() as u32).to_le_bytes(), body].concat();
    let augmentation: &[u8] = if is_signal_frame { b"zS\0" } else { b"z\0" };
    // The factors of code and data, the return address's register, no more data, and the rules at a function's start.
    let start: &[u8] =
        if arch == Arch::X86_64 { &[1, 0x78, 16, 0, 0x0c, 7, 8, 0x90, 1] } else { &[1, 0x78, 30, 0, 0x0c, 31, 0] };
    let mut bytes = entry(&[&[0, 0, 0, 0, 1], augmentation, start].concat());
    for (index, instructions) in (1u64..).zip(functions) {
        let (back, range) = (bytes.len() as u32 + 4, [0x100 * index, 0x100].map(u64::to_le_bytes));
        bytes.extend(entry(&[&back.to_le_bytes(), range.as_flattened(), &[0], instructions].concat()));
    }
    Sections { eh_frame: Section { address: 0, bytes }, ..Sections::default() }
}

/// Makes a process from any bytes, and checks that its stack has a first frame and an end.
pub fn unwind_any(bytes: &[u8]) {
    let Some((&[kind, words], rest)) = bytes.split_first_chunk() else { return };
    let Some((numbers, table)) = rest.split_at_checked(2 * (3 + usize::from(words))) else { return };
    // A number of 16 bits is likely to be an address in the process. Some become extreme.
    let widen = |&half: &[u8; 2]| {
        if half[1] >= 0xf0 { i16::from_le_bytes(half) as u64 } else { u16::from_le_bytes(half).into() }
    };
    let numbers: Vec<u64> = numbers.as_chunks().0.iter().map(widen).collect();
    let (arch, section) =
        (Arch::RECORDED[usize::from(kind & 1)], |bytes: &[u8]| Section { address: 0, bytes: bytes.into() });
    let parts: Vec<&[u8]> = table.split(|&byte| byte == 0xee).collect();
    let sections = match kind >> 1 & 3 {
        0 => Sections { debug_frame: section(table), ..Sections::default() },
        1 => Sections {
            eh_frame: section(parts[0]),
            eh_frame_hdr: section(parts[parts.len() - 1]),
            ..Sections::default()
        },
        shape => eh_frame(arch, shape == 3, &parts),
    };
    let (frames, cut) = unwound(arch, sections, [numbers[0], numbers[1], numbers[2]], &numbers[3..]);
    assert_eq!(frames[0], numbers[0]);
    assert!(frames.len() <= super::walk::MOST_FRAMES && (cut.is_some() || frames[frames.len() - 1] <= STUBS));
}
