//! The architectures, and their registers in `sample_regs_user` and `sample_regs_intr`.

use super::attr::{self, Attr};
use std::fmt;

#[rustfmt::skip]
const X86: &[&str] = &[
    "ax", "bx", "cx", "dx", "si", "di", "bp", "sp", "ip", "flags", "cs", "ss", "ds", "es", "fs", "gs",
    "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
    "reg24", "reg25", "reg26", "reg27", "reg28", "reg29", "reg30", "reg31",
    "xmm0_lo", "xmm0_hi", "xmm1_lo", "xmm1_hi", "xmm2_lo", "xmm2_hi", "xmm3_lo", "xmm3_hi",
    "xmm4_lo", "xmm4_hi", "xmm5_lo", "xmm5_hi", "xmm6_lo", "xmm6_hi", "xmm7_lo", "xmm7_hi",
    "xmm8_lo", "xmm8_hi", "xmm9_lo", "xmm9_hi", "xmm10_lo", "xmm10_hi", "xmm11_lo", "xmm11_hi",
    "xmm12_lo", "xmm12_hi", "xmm13_lo", "xmm13_hi", "xmm14_lo", "xmm14_hi", "xmm15_lo", "xmm15_hi",
];

#[rustfmt::skip]
const AARCH64: &[&str] = &[
    "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15",
    "x16", "x17", "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x29",
    "lr", "sp", "pc",
];

const ARM: &[&str] = &["r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "fp", "ip", "sp", "lr", "pc"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arch {
    X86_64,
    Aarch64,
    /// 32-bit Arm is supported only for reading captures.
    Arm,
    Other,
}

impl Arch {
    /// Takes a name as `uname -m` prints it. A 32-bit x86 numbers its registers as a 64-bit one does.
    pub fn named(name: &str) -> Arch {
        match name {
            "x86_64" | "x86" | "i386" | "i486" | "i586" | "i686" => Arch::X86_64,
            "aarch64" | "aarch64_be" | "arm64" => Arch::Aarch64,
            _ if name.starts_with("arm") => Arch::Arm,
            _ => Arch::Other,
        }
    }

    /// Lists the registers by their bit in a mask.
    pub fn registers(self) -> &'static [&'static str] {
        match self {
            Arch::X86_64 => X86,
            Arch::Aarch64 => AARCH64,
            Arch::Arm => ARM,
            Arch::Other => &[],
        }
    }

    /// Lists the registers by their bit in this event's masks. With `sample_simd_regs_enabled`, x86 has the XMM registers
    /// in a block of their own, and gives their bits to other registers.
    pub fn registers_of(self, event: &Attr) -> &'static [&'static str] {
        const FIRST_XMM: usize = 32;
        match self {
            Arch::X86_64 if event.has(attr::SAMPLE_SIMD_REGS_ENABLED) => &X86[..FIRST_XMM],
            _ => self.registers(),
        }
    }

    /// Names the registers of a mask. A bit that has no name is `regN`.
    pub fn register_names(self, mask: u64) -> impl Iterator<Item = String> {
        names_in(self.registers(), mask)
    }

    /// Names the registers that one of an event's masks asks for.
    pub fn sampled_registers(self, event: &Attr, mask: attr::Field) -> impl Iterator<Item = String> + use<> {
        names_in(self.registers_of(event), event.get(mask))
    }

    /// Returns the mask of the named registers. Names that the architecture lacks are ignored.
    pub fn register_mask(self, names: &[&str]) -> u64 {
        names.iter().filter_map(|name| self.register_bit(name)).fold(0, |mask, bit| mask | bit)
    }

    pub fn register_bit(self, name: &str) -> Option<u64> {
        self.registers().iter().position(|&known| known == name).map(|bit| 1 << bit)
    }
}

fn names_in(registers: &'static [&'static str], mask: u64) -> impl Iterator<Item = String> {
    let name = move |bit: usize| registers.get(bit).map_or_else(|| format!("reg{bit}"), |&name| name.to_owned());
    (0..64).filter(move |bit| mask >> bit & 1 == 1).map(name)
}

impl fmt::Display for Arch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Arch::X86_64 => "x86-64",
            Arch::Aarch64 => "AArch64",
            Arch::Arm => "Arm",
            Arch::Other => "another architecture",
        })
    }
}
