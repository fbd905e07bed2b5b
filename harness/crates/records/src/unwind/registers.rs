//! The registers of one frame, and the stack from which its caller's are recovered.

use crate::abi::callchain::Cut;
use crate::capture::{Cfa, FrameRule, Recovery};
use gimli::{Encoding, EndianSlice, EvaluationResult, Expression, Format, LittleEndian, Location, Piece, Value};

/// No architecture has more general registers.
const MOST: usize = 33;
/// The expressions of compilers and of libc have a dozen operations. A damaged one can loop.
const MOST_OPERATIONS: u32 = 64;

/// Registers by their DWARF number.
#[derive(Clone, Copy)]
pub struct Registers {
    values: [u64; MOST],
    known: u64,
}

/// A copy of the stack from an address upwards.
#[derive(Clone, Copy)]
pub struct Memory<'a> {
    pub start: u64,
    pub bytes: &'a [u8],
}

impl Memory<'_> {
    #[inline]
    pub fn word(&self, address: u64) -> Result<u64, Cut> {
        let offset = address.checked_sub(self.start).ok_or(Cut::Damaged)?;
        let rest = usize::try_from(offset).ok().and_then(|offset| self.bytes.get(offset..));
        rest.and_then(<[u8]>::first_chunk).map(|&word| u64::from_le_bytes(word)).ok_or(Cut::StackCopy)
    }
}

impl Registers {
    pub const NONE: Registers = Registers { values: [0; MOST], known: 0 };

    #[inline]
    pub fn get(&self, number: u16) -> Result<u64, Cut> {
        let value = self.values.get(usize::from(number)).ok_or(Cut::Registers)?;
        if self.known >> number & 1 == 1 { Ok(*value) } else { Err(Cut::Registers) }
    }

    /// Sets or forgets a general register. Other numbers are ignored.
    #[inline]
    pub fn set(&mut self, number: u16, value: Option<u64>) {
        if let Some(slot) = self.values.get_mut(usize::from(number)) {
            *slot = value.unwrap_or(0);
            self.known = self.known & !(1 << number) | u64::from(value.is_some()) << number;
        }
    }

    /// Turns these registers into the caller's, given the number of the stack pointer. Returns the return address, or
    /// `None` for the outermost frame.
    pub fn step(&mut self, rule: &FrameRule, sp: u16, memory: Memory) -> Result<Option<u64>, Cut> {
        // Few rules read any other register than the one for the frame address, so most need no copy.
        let reads_others = |(_, recovery): &(u16, Recovery)| !matches!(recovery, Recovery::At(_) | Recovery::Undefined);
        let copy = rule.registers.iter().any(reads_others).then(|| Box::new(*self));
        let own = copy.as_deref().unwrap_or(&Registers::NONE);
        let cfa = match &rule.cfa {
            &Cfa::Register(register, offset) => self.get(register)?.wrapping_add_signed(offset),
            Cfa::Expression(expression) => self.evaluate(expression, None, memory)?,
        };
        self.set(sp, Some(cfa));
        for (number, recovery) in &rule.registers {
            let is_return = *number == rule.return_register;
            let value = match recovery {
                Recovery::Undefined if is_return => return Ok(None),
                Recovery::Undefined => Err(Cut::Registers),
                // A table still lists a register's slot after the epilogue has popped it.
                &Recovery::At(offset) if !is_return && cfa.wrapping_add_signed(offset) < memory.start => continue,
                &Recovery::At(offset) => memory.word(cfa.wrapping_add_signed(offset)),
                &Recovery::Is(offset) => Ok(cfa.wrapping_add_signed(offset)),
                &Recovery::InRegister(other) => own.get(other),
                Recovery::AtExpression(code) => own.evaluate(code, Some(cfa), memory).and_then(|at| memory.word(at)),
                Recovery::IsExpression(code) => own.evaluate(code, Some(cfa), memory),
            };
            self.set(*number, if is_return { Some(value?) } else { value.ok() });
        }
        self.get(rule.return_register).map(Some)
    }

    #[cold]
    fn evaluate(&self, code: &[u8], cfa: Option<u64>, memory: Memory) -> Result<u64, Cut> {
        let encoding = Encoding { address_size: 8, format: Format::Dwarf32, version: 4 };
        let mut evaluation = Expression(EndianSlice::new(code, LittleEndian)).evaluation(encoding);
        evaluation.set_max_iterations(MOST_OPERATIONS);
        cfa.into_iter().for_each(|cfa| evaluation.set_initial_value(cfa));
        let mut state = evaluation.evaluate();
        loop {
            state = match state.map_err(|_| Cut::Damaged)? {
                EvaluationResult::Complete => break,
                EvaluationResult::RequiresRegister { register, .. } => {
                    evaluation.resume_with_register(Value::Generic(self.get(register.0)?))
                }
                EvaluationResult::RequiresMemory { address, size: 8, .. } => {
                    evaluation.resume_with_memory(Value::Generic(memory.word(address)?))
                }
                _ => return Err(Cut::Damaged),
            };
        }
        match evaluation.as_result() {
            &[Piece { location: Location::Address { address }, .. }] => Ok(address),
            _ => Err(Cut::Damaged),
        }
    }
}
