//! Reads perf's functions from a `vmlinux`, with their instructions and the source line of each instruction.

use anyhow::{Context, Result, ensure};
use gimli::{Dwarf, EndianSlice, LittleEndian, Unit};
use iced_x86::{Decoder, DecoderOptions, Mnemonic};
use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// A source file belongs to perf if its path contains one of these strings.
const SOURCES: [&str; 8] = [
    "kernel/events/",
    "arch/x86/events/",
    "arch/x86/kernel/hw_breakpoint.c",
    "kernel/trace/trace_event_perf.c",
    "kernel/trace/trace_kprobe.c",
    "kernel/trace/trace_uprobe.c",
    "kernel/trace/trace_syscalls.c",
    "include/linux/perf_event.h",
];

pub struct PerfCode {
    /// A digest of the kernel's code, which identifies the build.
    pub digest: String,
    /// The full paths of the source files.
    pub files: Vec<String>,
    /// The functions are sorted by address, and so are the instructions.
    pub functions: Vec<Function>,
    instructions: Vec<Instruction>,
}

pub struct Function {
    pub name: String,
    /// The function's compilation unit, as an index into `files`.
    pub unit: usize,
    pub range: Range<u64>,
}

pub struct Instruction {
    pub address: u64,
    /// The instruction's file and line, unless it was inlined from a file outside perf.
    pub line: Option<(usize, u64)>,
}

/// One row of a DWARF line table. A row applies from its address up to the next row's.
struct Row {
    unit: usize,
    line: Option<(usize, u64)>,
}

type Reader<'a> = EndianSlice<'a, LittleEndian>;

/// Returns the path relative to the top of the kernel tree, or `None` if the file does not belong to perf.
pub fn short_name(path: &str) -> Option<&str> {
    SOURCES.iter().find_map(|source| path.rfind(source)).map(|start| &path[start..])
}

impl PerfCode {
    pub fn read(vmlinux: &Path) -> Result<PerfCode> {
        let bytes = std::fs::read(vmlinux)?;
        let elf = object::File::parse(&*bytes).context("it is not an ELF vmlinux")?;
        let sections = gimli::DwarfSections::load(|id| {
            elf.section_by_name(id.name()).map_or(Ok(Default::default()), |section| section.uncompressed_data())
        })?;
        let dwarf = sections.borrow(|section| EndianSlice::new(section, LittleEndian));
        // Start-up code is in a section of its own, and so is left out.
        let text = elf.section_by_name(".text").context("it has no .text section")?;
        let (digest, files, functions, instructions) = Default::default();
        let mut code = PerfCode { digest, files, functions, instructions };
        code.digest = crate::util::digest(text.data()?);
        let mut rows = BTreeMap::new();
        let mut headers = dwarf.units();
        while let Some(header) = headers.next()? {
            code.add_rows(&dwarf, dwarf.unit(header)?, &mut rows)?;
        }
        ensure!(
            !rows.is_empty(),
            "it has no line numbers for perf's code; build it with CONFIG_DEBUG_INFO_DWARF4 or 5"
        );
        let row_at = |address: u64| rows.range(..=address).next_back().and_then(|(_, row)| row.as_ref());

        let mut symbols: Vec<_> = elf.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text).collect();
        symbols.retain(|symbol| symbol.section_index() == Some(text.index()) && symbol.size() > 0);
        // Each function may have a symbol for the padding in front of it.
        symbols.retain(|symbol| symbol.name().is_ok_and(|name| !name.starts_with("__pfx_")));
        symbols.sort_by_key(ObjectSymbol::address);
        symbols.dedup_by_key(|symbol| symbol.address());
        for symbol in symbols {
            let (start, Some(row)) = (symbol.address(), row_at(symbol.address())) else { continue };
            let Some(body) = text.data_range(start, symbol.size())? else { continue };
            // An `int3` only stops speculation, and never runs.
            let decoded = Decoder::with_ip(64, body, start, DecoderOptions::NONE).into_iter();
            let addresses = decoded.filter(|one| one.mnemonic() != Mnemonic::Int3).map(|one| one.ip());
            let line = |address| row_at(address).and_then(|row| row.line);
            code.instructions.extend(addresses.map(|address| Instruction { address, line: line(address) }));
            let (name, range) = (symbol.name()?.to_owned(), start..start.saturating_add(symbol.size()));
            code.functions.push(Function { name, unit: row.unit, range });
        }
        code.instructions.sort_by_key(|instruction| instruction.address);
        Ok(code)
    }

    /// Adds a compilation unit's line table, if the unit belongs to perf. A gap in the code is stored as `None`.
    fn add_rows<'a>(
        &mut self,
        dwarf: &Dwarf<Reader<'a>>,
        unit: Unit<Reader<'a>>,
        rows: &mut BTreeMap<u64, Option<Row>>,
    ) -> Result<()> {
        let text = |text: Reader<'_>| text.to_string_lossy().into_owned();
        let folder = PathBuf::from(unit.comp_dir.map(text).unwrap_or_default());
        let own = self.file(&folder.join(unit.name.map(text).unwrap_or_default()));
        let (Some(own), Some(program)) = (own, unit.line_program.clone()) else { return Ok(()) };
        let (mut table, mut files) = (program.rows(), BTreeMap::new());
        while let Some((header, row)) = table.next_row()? {
            if row.end_sequence() {
                rows.entry(row.address()).or_insert(None);
                continue;
            }
            let path = || {
                let file = row.file(header)?;
                let parent = file.directory(header).and_then(|name| dwarf.attr_string(&unit, name).ok()).map(text);
                Some(
                    folder
                        .join(parent.unwrap_or_default())
                        .join(text(dwarf.attr_string(&unit, file.path_name()).ok()?)),
                )
            };
            let file = *files.entry(row.file_index()).or_insert_with(|| self.file(&path()?));
            rows.insert(row.address(), Some(Row { unit: own, line: file.zip(row.line().map(u64::from)) }));
        }
        Ok(())
    }

    fn file(&mut self, path: &Path) -> Option<usize> {
        let path = path.components().collect::<PathBuf>().display().to_string();
        short_name(&path)?;
        Some(perfspec_core::spec::names::intern(&mut self.files, path))
    }

    pub fn instructions_in(&self, range: &Range<u64>) -> &[Instruction] {
        let index = |address| self.instructions.partition_point(|instruction| instruction.address < address);
        &self.instructions[index(range.start)..index(range.end.max(range.start))]
    }

    /// Returns a few address ranges that together cover every function.
    pub fn ranges(&self) -> Vec<Range<u64>> {
        const PADDING: u64 = 64;
        let runs = self.functions.chunk_by(|one, next| next.range.start <= one.range.end.saturating_add(PADDING));
        runs.map(|run| run[0].range.start..run[run.len() - 1].range.end).collect()
    }
}
