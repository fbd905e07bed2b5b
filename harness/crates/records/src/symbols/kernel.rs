//! Reads the symbols of a kernel and its modules, and the running kernel's build id and vDSO.

use super::table::{Listing, SymbolTable};
use object::Endianness;
use object::elf::{ELF_NOTE_GNU, FileHeader64, NT_GNU_BUILD_ID};
use object::read::elf::NoteIterator;
use rustc_hash::FxHashMap;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::rc::Rc;

/// A larger distance to the next symbol means that the kernel image or a module ends there.
const LARGEST_SYMBOL: u64 = 16 << 20;
const HIDDEN: &str = "kernel.kptr_restrict hides its addresses from this user";

/// Which lines of `/proc/kallsyms` go into a table.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// Only the kernel's image, whose layout is the same in every boot.
    Image,
    /// Also the modules and BPF programs, where they lie at this moment.
    Everything,
}

/// Makes each symbol extend to the next.
fn into_table(mut listing: Listing) -> SymbolTable {
    listing.symbols.sort_by_key(|symbol| symbol.start);
    let mut next = u64::MAX;
    for same in listing.symbols.chunk_by_mut(|one, other| one.start == other.start).rev() {
        let start = same[0].start;
        let size = Some(next - start).filter(|&size| size <= LARGEST_SYMBOL).unwrap_or(4096);
        same.iter_mut().for_each(|symbol| symbol.size = size);
        // Of several names for one address, `perf` shows the last.
        same.reverse();
        next = start;
    }
    SymbolTable::new(listing)
}

/// Calls `each` with the address, the name and the module of each symbol in a file like `/proc/kallsyms`.
fn each_symbol(path: &Path, mut each: impl FnMut(u64, &[u8], Option<&[u8]>)) -> Result<(), String> {
    let failed = |error| format!("{}: {error}", path.display());
    let (mut file, mut text) = (File::open(path).map_err(failed)?, Vec::new());
    let mut has_addresses = false;
    let mut parse = |line: &[u8]| {
        // Nearly every kernel has 64 bits.
        let (digits, rest) =
            line.split_at(if line.get(16) == Some(&b' ') && line[8] != b' ' { 16 } else { 8.min(line.len()) });
        if let (Some(start @ 1..), [_, kind, _, rest @ ..]) = (hexadecimal(digits), rest.trim_ascii_end())
            && b"TWDBR".contains(&kind.to_ascii_uppercase())
        {
            has_addresses = true;
            match rest.strip_suffix(b"]").and_then(|rest| Some((rest, memchr::memchr(b'[', rest)?))) {
                Some((rest, bracket)) => each(start, rest[..bracket].trim_ascii_end(), Some(&rest[bracket + 1..])),
                None => each(start, rest, None),
            }
        }
    };
    while (&mut file).take(1 << 16).read_to_end(&mut text).map_err(failed)? > 0 {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', &text) {
            parse(&text[std::mem::replace(&mut start, end + 1)..end]);
        }
        text.drain(..start);
    }
    if has_addresses { Ok(()) } else { Err(HIDDEN.to_owned()) }
}

/// Parses hexadecimal digits. `from_str_radix` would take most of the time that a kernel's symbols need.
fn hexadecimal(digits: &[u8]) -> Option<u64> {
    let value = |digit: u8| u64::from((digit & 0xf) + 9 * (digit >> 6));
    let is_number = digits.iter().fold(true, |all, digit| all & digit.is_ascii_hexdigit());
    is_number.then(|| digits.iter().fold(0, |number, &digit| number << 4 | value(digit)))
}

pub fn kallsyms(path: &Path, extent: Extent) -> Result<SymbolTable, String> {
    let mut listing = Listing::default();
    each_symbol(path, |start, name, module| {
        if module.is_none() || extent == Extent::Everything {
            listing.add(start, 0, name);
        }
    })?;
    Ok(into_table(listing))
}

/// Whether a table reaches the end of the kernel's code, unlike a copy that was cut short.
pub fn is_whole(table: &SymbolTable) -> bool {
    table.start_of("_etext").is_some()
}

/// Each module's symbols by the module's name, or the reason why they cannot be read.
pub type Modules = Result<FxHashMap<String, Rc<SymbolTable>>, String>;

/// Reads each module's symbols, as offsets from its start. The file `modules` beside `kallsyms` gives the starts.
pub fn modules(kallsyms: &Path) -> Modules {
    let list = kallsyms.with_file_name("modules");
    let list = fs::read_to_string(&list).map_err(|error| format!("{}: {error}", list.display()))?;
    let module = |line| {
        let mut words = str::split_whitespace(line);
        let name = words.next()?;
        Some((
            name.into(),
            (hexadecimal(words.find_map(|word| word.strip_prefix("0x"))?.as_bytes())?, Listing::default()),
        ))
    };
    let mut all: FxHashMap<Vec<u8>, _> = list.lines().filter_map(module).collect();
    each_symbol(kallsyms, |start, name, module| {
        if let Some((first, listing)) = module.and_then(|module| all.get_mut(module))
            && let Some(offset) = start.checked_sub(*first)
        {
            listing.add(offset, 0, name);
        }
    })?;
    Ok(all
        .into_iter()
        .map(|(name, (_, listing))| (String::from_utf8_lossy(&name).into(), into_table(listing).into()))
        .collect())
}

/// Returns the kernel's name for the module that `perf` calls `[name]` or `/lib/modules/.../name.ko.xz`.
pub fn module_name(path: &str) -> Option<String> {
    let bracketed = path.strip_prefix('[').and_then(|path| path.strip_suffix(']'));
    let name = bracketed.or_else(|| Some(path.rsplit('/').next()?.split_once(".ko")?.0))?;
    Some(name.replace('-', "_"))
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
