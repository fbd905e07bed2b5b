//! Names the registers in `sample_regs_user` and `sample_regs_intr`.

use super::Arch;
use super::attr::{self, Attr};

/// Lists the registers by their bit in this event's masks.
pub fn of_event(arch: Arch, event: &Attr) -> &'static [&'static str] {
    if event.has(attr::SAMPLE_SIMD_REGS_ENABLED) { arch.registers_beside_simd() } else { arch.registers() }
}

/// Names the registers of a mask. A bit that has no name is `regN`.
pub fn names(arch: Arch, mask: u64) -> impl Iterator<Item = String> {
    names_in(arch.registers(), mask)
}

/// Names the registers that one of an event's masks asks for.
pub fn sampled(arch: Arch, event: &Attr, mask: attr::Field) -> impl Iterator<Item = String> + use<> {
    names_in(of_event(arch, event), event.get(mask))
}

fn names_in(registers: &'static [&'static str], mask: u64) -> impl Iterator<Item = String> {
    let name = move |bit: usize| registers.get(bit).map_or_else(|| format!("reg{bit}"), |&name| name.to_owned());
    (0..64).filter(move |bit| mask >> bit & 1 == 1).map(name)
}
