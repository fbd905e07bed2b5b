//! The registers in `sample_regs_user` and `sample_regs_intr`, by name and by role.

use crate::Arch;

/// The names that mean a register on every architecture. A step gives known values to the first ten. The `arg` registers
/// hold the first arguments of a system call, and the address, the count and the width of an access.
pub const ROLES: [&str; 16] = [
    "val0", "val1", "val2", "val3", "val4", "val5", "val6", "val7", "val8", "val9", "arg0", "arg1", "arg2", "fp", "sp",
    "pc",
];

/// How many of [`ROLES`] a step can give values to.
pub const VALUE_REGISTERS: usize = 10;

const ARM: &[&str] = &["r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "fp", "ip", "sp", "lr", "pc"];

impl Arch {
    /// Lists the registers by their bit in a mask.
    pub fn registers(self) -> &'static [&'static str] {
        match self.facts() {
            Some(facts) => facts.registers,
            None if self == Arch::Arm => ARM,
            None => &[],
        }
    }

    /// Lists the registers of an event that has `sample_simd_regs_enabled`. x86 then has the XMM registers in a block of
    /// their own, and gives their bits to other registers.
    pub fn registers_beside_simd(self) -> &'static [&'static str] {
        let all = self.registers();
        &all[..all.iter().position(|name| name.starts_with("xmm")).unwrap_or(all.len())]
    }

    pub fn register_bit(self, name: &str) -> Option<u64> {
        self.registers().iter().position(|&known| known == name).map(|bit| 1 << bit)
    }

    /// Returns the register that has this role.
    pub fn register_in_role(self, role: &str) -> Option<&'static str> {
        Some(self.facts()?.roles[ROLES.iter().position(|&known| known == role)?])
    }

    /// Returns the index in [`ROLES`] of a register's role.
    pub fn role_of(self, register: &str) -> Option<usize> {
        self.facts()?.roles.iter().position(|&known| known == register)
    }
}
