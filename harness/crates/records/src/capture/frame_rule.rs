//! What an unwind table says about one instruction. A capture keeps these for the instructions in its stacks, so the
//! names in this file are a part of the capture format. Registers have their DWARF numbers.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unwinding {
    Rule(FrameRule),
    /// No table covers the instruction, and it lies just after the file's entry point.
    AtEntry,
    Uncovered,
    Damaged,
}

/// How to get from a frame's registers to its caller's.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FrameRule {
    /// The canonical frame address, which is the caller's stack pointer.
    pub cfa: Cfa,
    /// The registers that the frame has changed.
    pub registers: Vec<(u16, Recovery)>,
    /// The register that has the return address, once it has been recovered.
    pub return_register: u16,
    /// Whether the kernel made the frame for a signal, so that the caller was interrupted and made no call.
    pub is_signal_frame: bool,
    /// Whether the return address has a pointer authentication code in its upper bits.
    pub is_signed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cfa {
    /// The value of a register, plus an offset.
    Register(u16, i64),
    Expression(Vec<u8>),
}

/// Where the caller's value of a register is.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recovery {
    /// The value is gone. For the return address, this marks the outermost frame.
    Undefined,
    /// The value is on the stack, at this offset from the canonical frame address.
    At(i64),
    /// The value is the canonical frame address plus this offset.
    Is(i64),
    InRegister(u16),
    AtExpression(Vec<u8>),
    IsExpression(Vec<u8>),
}
