//! Lays out the arguments of system calls and ioctls.

use super::{Compiler, Holds, SharedWord, Syscall, number, syscall};
use crate::area;
use crate::config::Pointer;
use crate::op::{OpKind, Operand};
use crate::script::{Argument, Step};

impl Compiler<'_> {
    pub(super) fn argument(&mut self, argument: &Argument, cpu: i32) -> Operand {
        let operand = self.place(argument, cpu);
        self.fill(argument, operand, cpu);
        operand
    }

    /// Returns the argument's operand. Words in its buffer that are known only at run time are left for `fill`.
    fn place(&mut self, argument: &Argument, cpu: i32) -> Operand {
        match *argument {
            Argument::Number(value) => number(value),
            Argument::Data(ref bytes, _) => number(self.buffer(bytes)),
            Argument::Text(ref bytes) => number(self.holding(bytes, Holds::Text)),
            Argument::Event(event) => self.descriptor_on(event, cpu),
            Argument::Bpf(program) => Operand::Word(self.shared(SharedWord::Bpf(program))),
            Argument::Attr(attr) => number(self.attr(attr)),
            Argument::Task(task) => Operand::Word(area::tid_address(task)),
            Argument::Result(step) => Operand::Word(self.shared(SharedWord::Result(step))),
            Argument::Code(offset) => Operand::Code(offset),
        }
    }

    fn fill(&mut self, argument: &Argument, placed: Operand, cpu: i32) {
        if let (Argument::Data(_, gaps), Operand::Number(address)) = (argument, placed) {
            for (word, inner) in gaps {
                let value = self.argument(inner, cpu);
                self.push(OpKind::Store { to: address + 8 * *word as u64, value });
            }
        }
    }

    pub(super) fn attr(&mut self, index: usize) -> u64 {
        let attr = &self.config.attrs[index];
        let address = self.holding(&attr.bytes, Holds::Attr(index));
        for (offset, pointer) in &attr.pointers {
            let value = match pointer {
                Pointer::Text(text) => number(self.text(text)),
                Pointer::Lasting(text) => number(super::lasting::address(self.config, *text)),
                Pointer::Code(offset) => Operand::Code(*offset),
            };
            self.push(OpKind::Store { to: address + *offset as u64, value });
        }
        address
    }

    pub(super) fn plain_syscall(&mut self, step: &Step, number: i64, arguments: &[Argument], depth: u64) {
        let mut call = Syscall { depth, ..syscall(number, []) };
        // The `words` arguments are placed last and next to each other, so that one log entry can hold them all.
        let (words, others): (Vec<_>, Vec<_>) =
            arguments.iter().enumerate().partition(|(_, argument)| matches!(argument, Argument::Data(..)));
        for (index, argument) in others {
            call.arguments[index] = self.argument(argument, -1);
        }
        let start = self.buffer(&[]);
        for &(index, argument) in &words {
            call.arguments[index] = self.place(argument, -1);
        }
        let len = self.buffer(&[]) - start;
        for (index, argument) in words {
            self.fill(argument, call.arguments[index], -1);
        }
        if step.observed {
            call = call.log(start, len as usize, 0).save(self.shared(SharedWord::Result(step.id)));
        }
        self.emit_as(step, call);
    }
}
