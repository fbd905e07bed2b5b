//! Walks from a sample's user registers to the outermost frame.

use super::registers::{Memory, Registers};
use crate::abi::bits::regs_abi;
use crate::abi::callchain::Cut;
use crate::capture::{Cfa, FrameRule, Recovery, Unwinding};
use crate::decode::{Endian, StackCopy};
use perfspec_arch::{Dwarf, PageSizes};
use std::rc::Rc;

/// The largest copy of a stack has this many words. Only a loop through signal frames can give more frames.
pub const MOST_FRAMES: usize = 8192;
/// Linux can give a process on AArch64 addresses of these widths.
const ADDRESS_WIDTHS: [u32; 6] = [48, 52, 47, 42, 39, 36];

/// The code of the process whose stack is being unwound.
pub trait Code {
    fn code_at(&self, address: u64) -> Frame;
}

/// What kind of code a frame's instruction is in.
pub enum Frame {
    InFile(Rc<Unwinding>),
    /// A stub of the procedure linkage table, for which many linkers write no table.
    Stub,
    /// The vDSO's code that returns from a signal handler, which starts at the next address.
    SignalReturn,
    /// Code in anonymous memory, which a JIT compiler made. It has no table, and usually keeps a frame pointer.
    Generated,
    /// The page in which the kernel runs a probed instruction, or to which it makes a probed function return.
    Uprobe,
    Unmapped,
}

/// Appends the address of each user frame, innermost first. As in `perf script`, a caller's address is one less than its
/// return address, and so lies in the call. A kernel thread has no frames.
pub fn unwind(copy: &StackCopy, code: &impl Code, frames: &mut Vec<u64>) -> Result<(), Cut> {
    if copy.abi == 0 {
        return Ok(());
    }
    let is_supported = copy.abi & regs_abi::BITS_64 != 0 && copy.registers.endian == Endian::Little;
    let dwarf = &copy.arch.facts().filter(|_| is_supported).ok_or(Cut::Unsupported)?.dwarf;
    let mut registers = Registers::NONE;
    let bits = (0..64).filter(|bit| copy.mask >> bit & 1 == 1);
    for (number, value) in bits.map_while(|bit| dwarf.numbers.get(bit)).zip(copy.registers.words()) {
        registers.set(*number, Some(value));
    }
    let mut address = registers.get(dwarf.pc)?;
    frames.push(address);
    let memory = Memory { start: registers.get(dwarf.sp)?, bytes: copy.bytes };
    let (mut frame, mut is_interrupted) = (code.code_at(address), true);
    while frames.len() < MOST_FRAMES {
        let (sp, made_up) = (registers.get(dwarf.sp)?, rule_without_table(&frame, dwarf, is_interrupted));
        let rule = match (&frame, &made_up) {
            (_, Some(rule)) => rule,
            (Frame::InFile(unwinding), _) => match &**unwinding {
                Unwinding::Rule(rule) => rule,
                // A program starts with a frame pointer of zero.
                Unwinding::AtEntry if registers.get(dwarf.fp) == Ok(0) => return Ok(()),
                Unwinding::AtEntry | Unwinding::Uncovered => return Err(Cut::NoTable),
                Unwinding::Damaged => return Err(Cut::Damaged),
            },
            (Frame::Uprobe, _) => return Err(Cut::Uprobe),
            (Frame::Unmapped, _) => return Err(Cut::NoMapping),
            _ => return Err(Cut::NoTable),
        };
        if let Some(last) = frames.last_mut().filter(|_| rule.is_signal_frame && !is_interrupted) {
            // A signal handler returns to the start of this code, which no call comes before.
            *last += 1;
        }
        let is_guess = matches!(frame, Frame::Generated);
        let failed = |cut| if is_guess { Cut::NoTable } else { cut };
        let Some(mut next) = registers.step(rule, dwarf.sp, memory).map_err(failed)? else { return Ok(()) };
        // Only a signal handler can have a stack of its own, and only an interrupted function can have used no stack.
        let least = sp.saturating_add(u64::from(!is_interrupted));
        if next == 0 || !rule.is_signal_frame && registers.get(dwarf.sp)? < least {
            return Err(failed(Cut::Damaged));
        }
        if rule.is_signed || is_guess && dwarf.signs_return_addresses {
            let stripped = ADDRESS_WIDTHS.map(|width| next & ((1 << width) - 1));
            next = stripped.into_iter().find(|&at| !matches!(code.code_at(at), Frame::Unmapped)).unwrap_or(next);
        }
        if next.is_multiple_of(PageSizes::SMALLEST.page()) && matches!(code.code_at(next), Frame::Uprobe) {
            return Err(Cut::Uprobe);
        }
        registers.set(dwarf.pc, Some(next));
        is_interrupted = rule.is_signal_frame;
        address = next.wrapping_sub(u64::from(!is_interrupted));
        frame = code.code_at(address);
        if matches!(frame, Frame::Unmapped) && (is_guess || address >> 63 == 1) {
            return Err(failed(Cut::Damaged));
        }
        frames.push(address);
    }
    Err(Cut::Limit)
}

/// Returns the rule for code that has no table, if the ABI gives its frame a fixed layout.
fn rule_without_table(frame: &Frame, dwarf: &Dwarf, is_interrupted: bool) -> Option<FrameRule> {
    let rule = |cfa, registers| FrameRule {
        cfa,
        registers,
        return_register: dwarf.return_register,
        is_signal_frame: false,
        is_signed: false,
    };
    let return_address = (dwarf.return_register, Recovery::At(-8));
    match frame {
        Frame::Generated => {
            Some(rule(Cfa::Register(dwarf.fp, 16), vec![(dwarf.fp, Recovery::At(-16)), return_address]))
        }
        Frame::Stub if is_interrupted && dwarf.has_link_register() => {
            Some(rule(Cfa::Register(dwarf.sp, 0), Vec::new()))
        }
        Frame::Stub if is_interrupted => Some(rule(Cfa::Register(dwarf.sp, 8), vec![return_address])),
        Frame::SignalReturn => {
            let saved = (0..=dwarf.pc).map(|number| (number, Recovery::At(8 * i64::from(number)))).collect();
            let rule = rule(Cfa::Register(dwarf.sp, dwarf.signal_registers?), saved);
            Some(FrameRule { return_register: dwarf.pc, is_signal_frame: true, ..rule })
        }
        _ => None,
    }
}
