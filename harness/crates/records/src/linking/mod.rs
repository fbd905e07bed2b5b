//! Reads what an ELF file tells the dynamic loader and tracers: its exports with their versions, and its USDT probes.

mod usdt;

pub use usdt::UsdtSite;

use crate::symbols::ElfError;
use object::elf::{self, FileHeader32, FileHeader64};
use object::read::elf::{FileHeader, ProgramHeader, Sym};
use object::{Endianness, FileKind, ReadCache};
use std::fs::File;
use std::path::{Path, PathBuf};

type Data<'a> = &'a ReadCache<File>;

#[derive(Debug, Default)]
pub struct Linking {
    /// The dynamic loader that the program asks for. A static program has none.
    pub interpreter: Option<PathBuf>,
    pub is_32_bit: bool,
    pub exports: Vec<Definition>,
    /// The name and the version of each versioned symbol that the file takes from a library.
    pub imports: Vec<(String, String)>,
    /// The indirect functions and the thread-local variables, exported or not. Their values are not where they are used.
    pub indirect: Vec<Definition>,
    pub usdt_sites: Vec<UsdtSite>,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    pub version: Option<String>,
    /// Whether only a program that asks for this version gets the symbol.
    pub is_hidden: bool,
    pub address: u64,
    pub size: u64,
    pub kind: SymbolKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Code,
    Variable,
    /// The address is that of a resolver, which the loader calls to choose the function.
    Ifunc,
    ThreadLocal,
}

impl Linking {
    pub fn read(path: &Path) -> Result<Linking, ElfError> {
        // Opening a pipe or a device could block, or have side effects.
        if !path.metadata()?.is_file() {
            return Err(ElfError::NotElf);
        }
        let file = ReadCache::new(File::open(path)?);
        match FileKind::parse(&file) {
            Ok(FileKind::Elf32) => Ok(read::<FileHeader32<Endianness>>(&file)?),
            Ok(FileKind::Elf64) => Ok(read::<FileHeader64<Endianness>>(&file)?),
            _ => Err(ElfError::NotElf),
        }
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn read<Elf: FileHeader<Endian = Endianness>>(file: Data<'_>) -> object::Result<Linking> {
    let header = Elf::parse(file)?;
    let endian = header.endian()?;
    let sections = header.sections(endian, file)?;
    let usdt_sites = usdt::sites(header, &sections, file)?;
    let mut linking = Linking { is_32_bit: !header.is_type_64(), usdt_sites, ..Linking::default() };
    for segment in header.program_headers(endian, file)? {
        linking.interpreter = linking.interpreter.or(segment.interpreter(endian, file)?.map(|path| text(path).into()));
    }
    let versions = sections.versions(endian, file)?.unwrap_or_default();
    for is_dynamic in [true, false] {
        let table = sections.symbols(endian, file, if is_dynamic { elf::SHT_DYNSYM } else { elf::SHT_SYMTAB })?;
        for (index, symbol) in table.enumerate().skip(1) {
            let kind = match symbol.st_type() {
                elf::STT_GNU_IFUNC => SymbolKind::Ifunc,
                elf::STT_TLS => SymbolKind::ThreadLocal,
                elf::STT_FUNC | elf::STT_NOTYPE if is_dynamic => SymbolKind::Code,
                elf::STT_OBJECT if is_dynamic => SymbolKind::Variable,
                _ => continue,
            };
            let name = text(table.symbol_name(endian, symbol)?);
            let version = is_dynamic.then(|| versions.version_index(endian, index));
            let is_hidden = version.is_some_and(|version| version.is_hidden());
            let version = version.and_then(|version| versions.version(version).ok()?).map(|own| text(own.name()));
            if symbol.is_undefined(endian) {
                linking.imports.extend(version.map(|version| (name, version)));
            } else if !symbol.is_absolute(endian) {
                let (address, size) = (symbol.st_value(endian).into(), symbol.st_size(endian).into());
                let definition = Definition { name, version, is_hidden, address, size, kind };
                if matches!(kind, SymbolKind::Ifunc | SymbolKind::ThreadLocal) {
                    linking.indirect.push(definition.clone());
                }
                if is_dynamic && !symbol.is_local() {
                    linking.exports.push(definition);
                }
            }
        }
    }
    Ok(linking)
}
