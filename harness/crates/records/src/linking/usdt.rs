//! Reads the notes in `.note.stapsdt`, each of which describes one site of a USDT probe.

use super::{Data, text};
use object::read::elf::{FileHeader, SectionHeader, SectionTable};
use object::{Endian, Endianness};

const OWNER: &[u8] = b"stapsdt";
const NOTE_TYPE: u32 = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UsdtSite {
    pub provider: String,
    pub name: String,
    /// The link-time address of the instruction.
    pub address: u64,
    /// The link-time address of the counter by which the program knows that it is being traced.
    pub semaphore: Option<u64>,
    /// The operands, each as `SIZE@OPERAND` in the assembler's syntax, with spaces between them.
    pub arguments: String,
}

pub(super) fn sites<'a, Elf: FileHeader<Endian = Endianness>>(
    header: &Elf,
    sections: &SectionTable<'a, Elf, Data<'a>>,
    file: Data<'a>,
) -> object::Result<Vec<UsdtSite>> {
    let endian = header.endian()?;
    let named = |name: &[u8]| sections.section_by_name(endian, name).map(|(_, section)| section);
    let Some(section) = named(b".note.stapsdt") else { return Ok(Vec::new()) };
    let base = named(b".stapsdt.base").map(|section| section.sh_addr(endian).into());
    let mut sites = Vec::new();
    for note in section.notes(endian, file)?.into_iter().flatten() {
        let note = note?;
        if note.name() == OWNER && note.n_type(endian) == NOTE_TYPE {
            sites.extend(site(note.desc(), endian, header.is_type_64(), base));
        }
    }
    Ok(sites)
}

/// A note has the addresses of the site, of `.stapsdt.base` and of the semaphore, and then three strings. A tool such
/// as `prelink` moves the sections and leaves the notes alone, so the addresses have moved as far as `base` has.
fn site(note: &[u8], endian: Endianness, is_wide: bool, base: Option<u64>) -> Option<UsdtSite> {
    let width = if is_wide { 8 } else { 4 };
    let (addresses, strings) = note.split_at_checked(3 * width)?;
    let word = |index: usize| match is_wide {
        true => Some(endian.read_u64_bytes(*addresses[index * width..].first_chunk()?)),
        false => Some(endian.read_u32_bytes(*addresses[index * width..].first_chunk()?).into()),
    };
    let (address, noted_base, semaphore) = (word(0)?, word(1)?, word(2)?);
    let moved = base.filter(|_| noted_base != 0).map_or(0, |base| base.wrapping_sub(noted_base));
    let mut strings = strings.split(|&byte| byte == 0).map(text);
    // The linker leaves the note of a function that it has discarded, with no address.
    (address != 0).then_some(UsdtSite {
        provider: strings.next()?,
        name: strings.next()?,
        address: address.wrapping_add(moved),
        semaphore: (semaphore != 0).then(|| semaphore.wrapping_add(moved)),
        arguments: strings.next().unwrap_or_default(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(addresses: [u32; 3], base: Option<u64>) -> Option<(u64, Option<u64>)> {
        let note = [addresses.map(u32::to_le_bytes).as_flattened(), b"shop\0sale\0-4@%eax\0"].concat();
        assert_eq!(site(&note[..11], Endianness::Little, false, base), None);
        site(&note, Endianness::Little, false, base).map(|site| (site.address, site.semaphore))
    }

    #[test]
    fn addresses_move_with_the_base() {
        assert_eq!(read([0x1100, 0x2000, 0x4000], Some(0x2000)), Some((0x1100, Some(0x4000))));
        assert_eq!(read([0x1100, 0x2000, 0x4000], Some(0x5_2000)), Some((0x5_1100, Some(0x5_4000))));
        assert_eq!(read([0x1100, 0x2000, 0], Some(0x1000)), Some((0x100, None)));
        assert_eq!(read([0x1100, 0, 0], Some(0x2000)), Some((0x1100, None)));
        assert_eq!(read([0, 0x2000, 0], Some(0x2000)), None);
    }
}
