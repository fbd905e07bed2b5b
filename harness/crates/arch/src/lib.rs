//! What perfspec knows about each architecture. An architecture is one folder, with these files:
//!
//! | File | Contents | Built |
//! | --- | --- | --- |
//! | `mod.rs` | The architecture's [`Facts`] | Everywhere |
//! | `numbers.rs` | The constants that the workload's interpreter needs too | Everywhere |
//! | `host.rs` | What the harness asks of the CPU and of a traced task | Only for that architecture |
//! | `interpreter.rs`, `functions.s` | The interpreter's machine code | By `workloads/build.rs` |
//!
//! This crate is a part of `perfspec` and has no stable interface of its own.
#![doc(hidden)]

mod aarch64;
mod facts;
mod registers;
mod target;
#[cfg(test)]
mod tests;
#[allow(dead_code)]
mod trace;
mod x86_64;

pub use facts::{Assembly, Breakpoints, Dwarf, Emulator, Facts, Image, ImageHeader};
pub use registers::{ROLES, VALUE_REGISTERS};
pub use target::{ByteOrder, PageSizes, Target};

/// The architecture that this program is built for.
pub mod native {
    #[cfg(target_arch = "aarch64")]
    pub use crate::aarch64::{host::*, numbers::*};
    #[cfg(target_arch = "x86_64")]
    pub use crate::x86_64::{host::*, numbers::*};
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    pub use crate::{unported::*, x86_64::numbers::*};
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod unported;

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Arch {
    X86_64,
    Aarch64,
    /// 32-bit Arm is supported only for reading captures.
    Arm,
    #[default]
    Other,
}

impl Arch {
    /// The architectures on which perfspec records.
    pub const RECORDED: [Arch; 2] = [Arch::X86_64, Arch::Aarch64];
    pub const ALL: [Arch; 4] = [Arch::X86_64, Arch::Aarch64, Arch::Arm, Arch::Other];

    pub fn facts(self) -> Option<&'static Facts> {
        match self {
            Arch::X86_64 => Some(&x86_64::FACTS),
            Arch::Aarch64 => Some(&aarch64::FACTS),
            Arch::Arm | Arch::Other => None,
        }
    }

    /// Takes a name as `uname -m` prints it.
    pub fn named(name: &str) -> Arch {
        let has_name = |facts: &Facts| facts.name == name || facts.other_names.contains(&name);
        let recorded = Arch::RECORDED.into_iter().find(|arch| arch.facts().is_some_and(has_name));
        recorded.unwrap_or(if name.starts_with("arm") { Arch::Arm } else { Arch::Other })
    }

    pub fn native() -> Arch {
        Arch::named(std::env::consts::ARCH)
    }

    /// Finds the architecture of an ELF file's `e_machine`.
    pub fn of_elf(machine: u16) -> Arch {
        let is_own = |arch: &Arch| arch.facts().is_some_and(|facts| facts.elf_machine == machine);
        Arch::RECORDED.into_iter().find(is_own).unwrap_or(Arch::Other)
    }
}

impl fmt::Display for Arch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self.facts() {
            Some(facts) => facts.title,
            None if *self == Arch::Arm => "Arm",
            None => "another architecture",
        })
    }
}
