//! Reads the running kernel's symbols, its build id and its vDSO.

use super::table::{Symbol, SymbolTable};
use object::Endianness;
use object::elf::{ELF_NOTE_GNU, FileHeader64, NT_GNU_BUILD_ID};
use object::read::elf::NoteIterator;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::FileExt;

/// A larger distance to the next symbol means that the kernel image or a module ends there.
const LARGEST_SYMBOL: u64 = 16 << 20;

/// Parses text in the form of `/proc/kallsyms`. Returns `None` if the addresses are hidden.
pub fn kallsyms(mut text: Vec<u8>) -> Option<SymbolTable> {
    let (mut symbols, mut offset) = (Vec::new(), 0);
    for line in text.split_inclusive_mut(|&byte| byte == b'\n') {
        let digits = line.iter().position(|&byte| byte == b' ').unwrap_or(0);
        let start = str::from_utf8(&line[..digits]).ok().and_then(|digits| u64::from_str_radix(digits, 16).ok());
        if let (Some(start @ 1..), [_, kind, _, name @ ..]) = (start, &mut line[digits..])
            && b"TWDBR".contains(&kind.to_ascii_uppercase())
            && let Some(end) = name.iter_mut().find(|byte| byte.is_ascii_whitespace())
        {
            *end = 0;
            symbols.push(Symbol { start, size: 0, name: offset + digits + 3 });
        }
        offset += line.len();
    }
    // Of several names for one address, `perf` shows the last.
    symbols.sort_by_key(|symbol| symbol.start);
    symbols.reverse();
    let mut next = u64::MAX;
    for same in symbols.chunk_by_mut(|one, other| one.start == other.start) {
        let start = same[0].start;
        let size = Some(next - start).filter(|&size| size <= LARGEST_SYMBOL).unwrap_or(4096);
        same.iter_mut().for_each(|symbol| symbol.size = size);
        next = start;
    }
    (!symbols.is_empty()).then(|| SymbolTable::new(text, symbols))
}

pub fn release() -> String {
    fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default().trim().to_owned()
}

pub fn build_id() -> Option<Vec<u8>> {
    let (notes, endian) = (fs::read("/sys/kernel/notes").ok()?, Endianness::default());
    let mut notes = NoteIterator::<FileHeader64<Endianness>>::new(endian, 4, &notes).ok()?.map_while(Result::ok);
    Some(notes.find(|note| note.name() == ELF_NOTE_GNU && note.n_type(endian) == NT_GNU_BUILD_ID)?.desc().to_vec())
}

/// Copies this process's vDSO to an unnamed temporary file.
pub fn vdso() -> Option<File> {
    let maps = fs::read_to_string("/proc/self/maps").ok()?;
    let (start, end) = maps.lines().find(|line| line.ends_with(super::VDSO))?.split_once(' ')?.0.split_once('-')?;
    let (start, end) = (u64::from_str_radix(start, 16).ok()?, u64::from_str_radix(end, 16).ok()?);
    let mut bytes = vec![0; (end - start) as usize];
    File::open("/proc/self/mem").ok()?.read_exact_at(&mut bytes, start).ok()?;
    let mut copy = tempfile::tempfile().ok()?;
    copy.write_all(&bytes).ok().map(|()| copy)
}
