//! Finds the stubs of a procedure linkage table, which have no symbols of their own.
//!
//! Linkers lay these tables out in many ways. But every stub jumps through a slot of the global offset table, and that
//! slot's relocation names the function.

use super::elf::ElfFile;
use super::table::name_at;
use object::Endianness;
use object::elf::{self, FileHeader64};
use object::read::elf::{FileHeader, Rela, SectionHeader, Sym};
use rustc_hash::FxHashMap;

const SECTIONS: [&[u8]; 4] = [b".plt", b".plt.sec", b".plt.got", b".iplt"];
/// No real program has this many stubs in a section.
const MOST: usize = 1 << 16;

pub struct Stub<'a> {
    pub start: u64,
    pub size: u64,
    pub target: Target<'a>,
}

pub enum Target<'a> {
    Named(&'a [u8]),
    /// The function at this address chooses the target, as for `strlen` within libc.
    Resolver(u64),
}

/// A stub's offset in its section, its size, and the address of its slot.
type Jump = (usize, usize, u64);
/// Takes the code of a section, and its address.
type FindJumps = fn(&[u8], u64) -> Vec<Jump>;

pub fn stubs(file: &ElfFile) -> object::Result<Vec<Stub<'_>>> {
    let header = FileHeader64::<Endianness>::parse(file)?;
    let endian = header.endian()?;
    let (jumps, by_resolver): (FindJumps, _) = match header.e_machine(endian) {
        elf::EM_X86_64 => (x86_64_jumps, elf::R_X86_64_IRELATIVE),
        elf::EM_AARCH64 => (aarch64_jumps, elf::R_AARCH64_IRELATIVE),
        _ => return Ok(Vec::new()),
    };
    let sections = header.sections(endian, file)?;
    let mut by_slot = FxHashMap::<u64, Vec<(u64, u64)>>::default();
    for (_, section) in SECTIONS.iter().filter_map(|name| sections.section_by_name(endian, name)) {
        let address = section.sh_addr(endian);
        for (offset, size, slot) in jumps(section.data(endian, file)?, address).into_iter().take(MOST) {
            by_slot.entry(slot).or_default().push((address.wrapping_add(offset as u64), size as u64));
        }
    }
    let table = sections.symbols(endian, file, elf::SHT_DYNSYM)?;
    let text = if table.is_empty() { &[] } else { sections.section(table.string_section())?.data(endian, file)? };
    let mut stubs = Vec::new();
    for section in sections.iter() {
        let Some((relocations, _)) = section.rela(endian, file).ok().flatten() else { continue };
        for relocation in relocations {
            let Some(places) = by_slot.remove(&relocation.r_offset(endian)) else { continue };
            let target = || match relocation.symbol(endian, false) {
                Some(index) => Some(Target::Named(name_at(text, table.symbol(index).ok()?.st_name(endian) as usize))),
                None => (relocation.r_type(endian, false) == by_resolver)
                    .then(|| Target::Resolver(relocation.r_addend(endian).cast_unsigned())),
            };
            stubs.extend(places.into_iter().filter_map(|(start, size)| Some(Stub { start, size, target: target()? })));
        }
    }
    Ok(stubs)
}

/// Finds `jmp *slot(%rip)` in each stub. A stub has 16 bytes, or 8 if it is only that jump and a `nop`.
fn x86_64_jumps(code: &[u8], address: u64) -> Vec<Jump> {
    const JUMP: [u8; 2] = [0xff, 0x25];
    let size = if let [0xff, 0x25, _, _, _, _, 0x66, 0x90, ..] = code { 8 } else { 16 };
    let jump = |(index, stub): (usize, &[u8])| {
        let end = stub.windows(JUMP.len()).position(|bytes| bytes == JUMP)? + JUMP.len() + 4;
        let distance = i32::from_le_bytes(*stub.get(..end)?.last_chunk()?);
        Some((
            index * size,
            size,
            address.wrapping_add((index * size + end) as u64).wrapping_add_signed(distance.into()),
        ))
    };
    code.chunks_exact(size).enumerate().filter_map(jump).collect()
}

/// Finds `adrp x16, page` with `ldr x17, [x16, offset]` after it. A stub reaches from there, or from a `bti c` before
/// it, to the next stub.
fn aarch64_jumps(code: &[u8], address: u64) -> Vec<Jump> {
    const BTI_C: u32 = 0xd503_245f;
    let words: Vec<u32> = code.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let mut jumps: Vec<Jump> = Vec::new();
    for (index, pair) in words.windows(2).enumerate() {
        let (adrp, ldr) = (pair[0], pair[1]);
        if adrp & 0x9f00_001f != 0x9000_0010 || ldr & 0xffc0_03ff != 0xf940_0211 {
            continue;
        }
        let pages = ((adrp >> 5 & 0x7_ffff) << 13 | (adrp >> 29 & 3) << 11).cast_signed() >> 11;
        let page = (address.wrapping_add(4 * index as u64) & !0xfff).wrapping_add_signed(i64::from(pages) << 12);
        let start = 4 * (index - usize::from(words[..index].last() == Some(&BTI_C)));
        if let Some((earlier, size, _)) = jumps.last_mut() {
            *size = start - *earlier;
        }
        jumps.push((start, code.len() - start, page.wrapping_add(u64::from(ldr >> 10 & 0xfff) * 8)));
    }
    jumps
}
