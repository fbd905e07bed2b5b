//! Reads the layout, the build id, the symbols and single sections of an ELF file, without reading the rest of it.

use super::stubs::{Stub, Target, stubs};
use super::table::{Listing, Symbol, SymbolTable, name_at};
use crate::capture::{FileLayout, Segment};
use crate::demangle::STUB_SUFFIX;
use crate::unwind::Section;
use object::elf::{self, FileHeader32, FileHeader64};
use object::read::elf::{CompressionHeader, FileHeader, ProgramHeader, SectionHeader, Sym};
use object::{Endian, Endianness, FileKind, ReadCache, ReadRef};
use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

/// At most this much of one file is read. The tables of the largest programs take less than half of it.
pub(super) const MOST_READ: u64 = 512 << 20;

#[derive(Debug, thiserror::Error)]
pub enum ElfError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not an ELF file")]
    NotElf,
    #[error("it is damaged: {0}")]
    Damaged(#[from] object::Error),
    #[error("its tables are larger than the limit of {} MiB", MOST_READ >> 20)]
    TooLarge,
}

pub struct ElfFile {
    cache: ReadCache<File>,
    /// The number of bytes that may still be read, or `None` once the limit has been exceeded.
    allowance: Cell<Option<u64>>,
}

pub struct Headers {
    pub layout: FileLayout,
    pub build_id: Vec<u8>,
    /// Whether the file is position-independent.
    pub is_movable: bool,
    /// The address of the program's first instruction.
    pub entry: u64,
}

impl<'a> ReadRef<'a> for &'a ElfFile {
    fn len(self) -> Result<u64, ()> {
        ReadRef::len(&self.cache)
    }

    fn read_bytes_at(self, offset: u64, size: u64) -> Result<&'a [u8], ()> {
        if offset.checked_add(size).ok_or(())? > self.len()? {
            return Err(());
        }
        self.allowance.set(self.allowance.get().and_then(|left| left.checked_sub(size)));
        self.allowance.get().ok_or(())?;
        self.cache.read_bytes_at(offset, size)
    }

    fn read_bytes_at_until(self, range: Range<u64>, delimiter: u8) -> Result<&'a [u8], ()> {
        self.cache.read_bytes_at_until(range, delimiter)
    }
}

impl ElfFile {
    pub fn open(path: &Path) -> Result<ElfFile, ElfError> {
        // Opening a pipe or a device could block, or have side effects.
        if !path.metadata()?.is_file() {
            return Err(ElfError::NotElf);
        }
        Ok(ElfFile::new(File::open(path)?))
    }

    pub fn new(file: File) -> ElfFile {
        ElfFile { cache: ReadCache::new(file), allowance: Cell::new(Some(MOST_READ)) }
    }

    pub fn headers(&self) -> Result<Headers, ElfError> {
        self.read(headers::<FileHeader32<Endianness>>, headers::<FileHeader64<Endianness>>)
    }

    /// Returns the name and the CRC-32 of the debug file that `.gnu_debuglink` names.
    pub fn debug_link(&self) -> Option<(&[u8], u32)> {
        self.read(debug_link::<FileHeader32<Endianness>>, debug_link::<FileHeader64<Endianness>>).ok()?
    }

    /// Reads a section, and unpacks it if it is compressed. A section that the file lacks is empty.
    pub fn section(&self, name: &str) -> Result<Section, ElfError> {
        let (address, packing, stored) = self.read(
            |file| section::<FileHeader32<Endianness>>(file, name),
            |file| section::<FileHeader64<Endianness>>(file, name),
        )?;
        let mut bytes = Vec::new();
        match packing {
            None => bytes.extend(stored),
            Some((_, size)) if size > MOST_READ => return Err(ElfError::TooLarge),
            Some((elf::ELFCOMPRESS_ZSTD, size)) => {
                _ = zstd::Decoder::new(stored)?.take(size).read_to_end(&mut bytes)?
            }
            Some((_, size)) => _ = flate2::bufread::ZlibDecoder::new(stored).take(size).read_to_end(&mut bytes)?,
        }
        Ok(Section { address, bytes })
    }

    /// Reads the symbols. All but the dynamic ones come from the debug file, if there is one.
    pub fn symbols(&self, debug: Option<&ElfFile>) -> Result<SymbolTable, ElfError> {
        let of_debug = debug.and_then(|debug| debug.list(elf::SHT_SYMTAB).ok()).filter(|(_, all)| !all.is_empty());
        let (text, mut symbols) = of_debug.map_or_else(|| self.list(elf::SHT_SYMTAB), Ok)?;
        let is_stripped = symbols.is_empty();
        let (dynamic_text, mut dynamic) = self.list(elf::SHT_DYNSYM)?;
        dynamic.iter_mut().for_each(|symbol| symbol.name = symbol.name.saturating_add(text.len() as u32));
        symbols.append(&mut dynamic);
        let (stubs, mut listing) = (self.read(|_| Ok(Vec::new()), stubs)?, Listing { text: Vec::new(), symbols });
        listing.text.reserve(text.len() + dynamic_text.len() + 64 * stubs.len());
        [text, dynamic_text].into_iter().for_each(|part| listing.text.extend(part));
        listing.symbols.sort_by_key(|symbol| symbol.start);
        let own = listing.symbols.len();
        for Stub { start, size, target } in stubs {
            let name = match target {
                Target::Named(name) => Some(name),
                Target::Resolver(address) => {
                    let first = listing.symbols[..own].partition_point(|symbol| symbol.start < address);
                    let resolver = listing.symbols[..own].get(first).filter(|symbol| symbol.start == address);
                    resolver.map(|symbol| name_at(&listing.text, symbol.name as usize))
                }
            };
            if let Some(name) = name.map(|name| [name, STUB_SUFFIX.as_bytes()].concat()) {
                listing.add(start, size, &name);
            }
        }
        Ok(SymbolTable::new(listing).stripped(is_stripped))
    }

    fn list(&self, kind: u32) -> Result<(&[u8], Vec<Symbol>), ElfError> {
        self.read(
            |file| list::<FileHeader32<Endianness>>(file, kind),
            |file| list::<FileHeader64<Endianness>>(file, kind),
        )
    }

    fn read<'a, T>(
        &'a self,
        narrow: impl FnOnce(&'a ElfFile) -> object::Result<T>,
        wide: impl FnOnce(&'a ElfFile) -> object::Result<T>,
    ) -> Result<T, ElfError> {
        let read = match FileKind::parse(self) {
            Ok(FileKind::Elf32) => narrow(self),
            Ok(FileKind::Elf64) => wide(self),
            _ => return Err(ElfError::NotElf),
        };
        self.allowance.get().ok_or(ElfError::TooLarge)?;
        Ok(read?)
    }
}

fn headers<Elf: FileHeader<Endian = Endianness>>(file: &ElfFile) -> object::Result<Headers> {
    let header = Elf::parse(file)?;
    let endian = header.endian()?;
    let (mut segments, mut build_id) = (Vec::new(), Vec::new());
    for segment in header.program_headers(endian, file)? {
        if segment.p_type(endian) == elf::PT_LOAD {
            segments.push(Segment {
                address: segment.p_vaddr(endian).into(),
                offset: segment.p_offset(endian).into(),
                file_size: segment.p_filesz(endian).into(),
                memory_size: segment.p_memsz(endian).into(),
                is_code: segment.p_flags(endian) & elf::PF_X != 0,
            });
        }
        // A debug file may have the program headers of notes whose contents it lacks.
        for note in segment.notes(endian, file).ok().flatten().into_iter().flatten().map_while(Result::ok) {
            if note.name() == elf::ELF_NOTE_GNU && note.n_type(endian) == elf::NT_GNU_BUILD_ID {
                build_id = note.desc().to_vec();
            }
        }
    }
    let (is_movable, entry) = (header.e_type(endian) == elf::ET_DYN, header.e_entry(endian).into());
    Ok(Headers { layout: FileLayout { segments }, build_id, is_movable, entry })
}

fn debug_link<Elf: FileHeader<Endian = Endianness>>(file: &ElfFile) -> object::Result<Option<(&[u8], u32)>> {
    let header = Elf::parse(file)?;
    let endian = header.endian()?;
    let sections = header.sections(endian, file)?;
    let Some((_, section)) = sections.section_by_name(endian, b".gnu_debuglink") else { return Ok(None) };
    let data = section.data(endian, file)?;
    let name = name_at(data, 0);
    let sum = data.get((name.len() + 1).next_multiple_of(4)..).and_then(<[u8]>::first_chunk);
    Ok(sum.map(|&sum| (name, endian.read_u32_bytes(sum))))
}

/// A section's address, the method and the unpacked size if it is compressed, and its bytes in the file.
type StoredSection<'a> = (u64, Option<(u32, u64)>, &'a [u8]);

fn section<'a, Elf: FileHeader<Endian = Endianness>>(
    file: &'a ElfFile,
    name: &str,
) -> object::Result<StoredSection<'a>> {
    let header = Elf::parse(file)?;
    let endian = header.endian()?;
    let Some((_, section)) = header.sections(endian, file)?.section_by_name(endian, name.as_bytes()) else {
        return Ok(Default::default());
    };
    let (address, stored) = (section.sh_addr(endian).into(), section.data(endian, file)?);
    Ok(match section.compression(endian, file)? {
        Some((packing, ..)) => {
            let packed = stored.get(size_of_val(packing)..).unwrap_or_default();
            (address, Some((packing.ch_type(endian), packing.ch_size(endian).into())), packed)
        }
        None => (address, None, stored),
    })
}

/// Returns the string table and the functions, variables and code labels of one symbol table. If an address has several
/// names, those that `perf` prefers come first.
fn list<Elf: FileHeader<Endian = Endianness>>(file: &ElfFile, kind: u32) -> object::Result<(&[u8], Vec<Symbol>)> {
    let header = Elf::parse(file)?;
    let endian = header.endian()?;
    let sections = header.sections(endian, file)?;
    let table = sections.symbols(endian, file, kind)?;
    if table.is_empty() {
        return Ok(Default::default());
    }
    let text = sections.section(table.string_section())?.data(endian, file)?;
    let mut found = Vec::new();
    for (index, symbol) in table.enumerate() {
        let Some(section) = table.symbol_section(endian, symbol, index)? else { continue };
        let section = sections.section(section)?;
        let has = |flag: u32| section.sh_flags(endian).into() & u64::from(flag) != 0;
        let (name, is_label) = (symbol.st_name(endian), symbol.st_type() == elf::STT_NOTYPE);
        let is_typed = matches!(symbol.st_type(), elf::STT_FUNC | elf::STT_GNU_IFUNC | elf::STT_OBJECT);
        // Arm marks where code and data start with labels such as `$x`.
        let is_named = !matches!(text.get(name as usize), None | Some(0 | b'$'));
        if is_named && has(elf::SHF_ALLOC) && (is_typed || (is_label && has(elf::SHF_EXECINSTR))) {
            let (start, size): (u64, u64) = (symbol.st_value(endian).into(), symbol.st_size(endian).into());
            let section_end = section.sh_addr(endian).into().saturating_add(section.sh_size(endian).into());
            let flaws = [size == 0, is_label, symbol.is_weak(), symbol.st_bind() != elf::STB_GLOBAL];
            let rank = u32::from_be_bytes(flaws.map(u8::from));
            found.push((Symbol::new(start, size, name as usize), rank, section_end));
        }
    }
    found.sort_by_cached_key(|(symbol, rank, _)| (symbol.start, *rank));
    for same in found.chunk_by_mut(|(one, one_rank, _), (other, rank, _)| (one.start, one_rank) == (other.start, rank))
    {
        same[1..].iter_mut().for_each(|(symbol, ..)| symbol.is_tied = true);
    }
    // A symbol with no size extends to the next symbol, or to the end of its section.
    let (mut next, mut start) = (u64::MAX, u64::MAX);
    for (symbol, _, section_end) in found.iter_mut().rev() {
        if symbol.start < start {
            (next, start) = (start, symbol.start);
        }
        if symbol.size == 0 {
            symbol.size = next.min(*section_end).saturating_sub(symbol.start);
        }
    }
    Ok((text, found.into_iter().map(|(symbol, ..)| symbol).filter(|symbol| symbol.size > 0).collect()))
}
