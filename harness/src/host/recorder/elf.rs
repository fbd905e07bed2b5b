//! Makes a scratch file into a small ELF file, with a build id or with symbols.

use perfspec_arch::Target;
use perfspec_core::spec::names::{Binding, FileSpec, SegmentSpec, SymbolSpec};

const FILE_HEADER: u64 = 64;
const PROGRAM_HEADER: u64 = 56;
const SECTION_HEADER: u64 = 64;
const SYMBOL: u64 = 24;

/// What goes at the start of the file, and what goes behind its contents.
pub struct Elf {
    pub head: Vec<u8>,
    pub tail: Vec<u8>,
}

/// Packs numbers, each with its width in bytes.
fn numbers(fields: &[(u64, usize)]) -> Vec<u8> {
    fields.iter().flat_map(|&(value, width)| value.to_le_bytes().into_iter().take(width)).collect()
}

fn program_header(kind: u64, flags: u64, offset: u64, address: u64, size: u64, alignment: u64) -> Vec<u8> {
    numbers(&[(kind, 4), (flags, 4), (offset, 8), (address, 8), (address, 8), (size, 8), (size, 8), (alignment, 8)])
}

#[derive(Default)]
struct Section {
    name: String,
    kind: u64,
    flags: u64,
    address: u64,
    offset: u64,
    size: u64,
    link: u64,
    info: u64,
    entry_size: u64,
}

/// A table of strings, which starts with the empty one.
struct Strings(Vec<u8>);

impl Strings {
    fn add(&mut self, text: &str) -> u64 {
        self.0.extend(text.bytes().chain([0]));
        (self.0.len() - text.len() - 1) as u64
    }
}

impl Elf {
    /// Returns `None` if the file has neither a build id nor symbols.
    pub fn of(file: &FileSpec) -> Option<Elf> {
        const LOAD: u64 = 1;
        const NOTE: u64 = 4;
        if file.build_id.is_none() && file.segments.is_empty() {
            return None;
        }
        let mut segments: Vec<&SegmentSpec> = file.segments.iter().collect();
        segments.sort_by_key(|segment| segment.address);
        let count = (segments.len() + usize::from(file.build_id.is_some())) as u64;
        let note = file
            .build_id
            .as_ref()
            .map(|id| [&numbers(&[(4, 4), (id.len() as u64, 4), (3, 4)])[..], b"GNU\0", id].concat());
        let note_size = note.as_ref().map_or(0, |note| (note.len() as u64).next_multiple_of(4));
        let note_offset = FILE_HEADER + count * PROGRAM_HEADER;

        let mut headers = Vec::new();
        for SegmentSpec { span, address, is_code, .. } in &segments {
            headers.extend(program_header(
                LOAD,
                if *is_code { 5 } else { 6 },
                span.start,
                *address,
                span.len,
                Target::native().page(),
            ));
        }
        headers.extend(note.iter().flat_map(|_| program_header(NOTE, 4, note_offset, note_offset, note_size, 4)));
        let note_section = Section {
            name: ".note.gnu.build-id".into(),
            kind: 7,
            flags: 2,
            address: note_offset,
            offset: note_offset,
            size: note_size,
            ..Section::default()
        };
        let (tail, table, sections) = if segments.is_empty() {
            Default::default()
        } else {
            tables(&segments, note.is_some().then_some(note_section), file.size)
        };

        let (executable, shared_object, machine) = (2, 3, Target::native().facts().elf_machine.into());
        let kind = if segments.iter().any(|segment| segment.is_fixed) { executable } else { shared_object };
        let start =
            numbers(&[(kind, 2), (machine, 2), (1, 4), (0, 8), (FILE_HEADER, 8), (table, 8), (0, 4), (FILE_HEADER, 2)]);
        let counts = numbers(&[
            (PROGRAM_HEADER, 2),
            (count, 2),
            (sections.min(1) * SECTION_HEADER, 2),
            (sections, 2),
            (sections.saturating_sub(1), 2),
        ]);
        Some(Elf {
            head: [&b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0"[..], &start, &counts, &headers, &note.unwrap_or_default()]
                .concat(),
            tail,
        })
    }
}

/// Lays out the symbols, the names and the section headers from `start` on. Returns those bytes, the offset of the
/// headers, and their number.
fn tables(segments: &[&SegmentSpec], note: Option<Section>, start: u64) -> (Vec<u8>, u64, u64) {
    const STRINGS: u64 = 3;
    let (mut sections, mut bytes) = (vec![Section::default()], Vec::new());
    for (index, &&SegmentSpec { span, address, is_code, .. }) in segments.iter().enumerate() {
        let (name, flags) = if is_code { (".text", 6) } else { (".data", 3) };
        let is_first = segments[..index].iter().all(|earlier| earlier.is_code != is_code);
        let name = if is_first { name.to_owned() } else { format!("{name}.{index}") };
        sections.push(Section {
            name,
            kind: 1,
            flags,
            address,
            offset: span.start,
            size: span.len,
            ..Section::default()
        });
    }
    sections.extend(note);
    let mut append = |name: &str, kind, contents: &[u8]| {
        let offset = start + bytes.len() as u64;
        bytes.extend(contents);
        bytes.resize(bytes.len().next_multiple_of(8), 0);
        Section { name: name.to_owned(), kind, offset, size: contents.len() as u64, ..Section::default() }
    };
    for (is_dynamic, name, kind, names) in [(true, ".dynsym", 11, ".dynstr"), (false, ".symtab", 2, ".strtab")] {
        let of_segment = |(section, &segment): (u64, &&SegmentSpec)| {
            segment
                .symbols
                .iter()
                .map(move |symbol| (section, segment.address, segment.is_code, symbol.clone()))
                .collect::<Vec<_>>()
        };
        let mut symbols: Vec<_> =
            (1..).zip(segments).flat_map(of_segment).filter(|(.., symbol)| symbol.is_dynamic == is_dynamic).collect();
        if symbols.is_empty() {
            continue;
        }
        // ELF wants the local symbols first, and counts them together with the empty first entry.
        symbols.sort_by_key(|(.., symbol)| symbol.binding != Binding::Local);
        let info = 1 + symbols.iter().filter(|(.., symbol)| symbol.binding == Binding::Local).count() as u64;
        let (mut entries, mut strings) = (vec![0; SYMBOL as usize], Strings(vec![0]));
        for (section, address, is_code, SymbolSpec { name, offset, size, binding, .. }) in symbols {
            let about = (binding as u64) << 4 | if is_code { 2 } else { 1 };
            entries.extend(numbers(&[
                (strings.add(&name), 4),
                (about, 2),
                (section, 2),
                (address + offset, 8),
                (size, 8),
            ]));
        }
        sections.push(Section {
            link: sections.len() as u64 + 1,
            info,
            entry_size: SYMBOL,
            ..append(name, kind, &entries)
        });
        sections.push(append(names, STRINGS, &strings.0));
    }
    let mut names = Strings(vec![0]);
    let places: Vec<u64> = sections
        .iter()
        .map(|section| section.name.as_str())
        .chain([".shstrtab"])
        .map(|name| if name.is_empty() { 0 } else { names.add(name) })
        .collect();
    sections.push(append("", STRINGS, &names.0));
    let table = start + bytes.len() as u64;
    for (&Section { kind, flags, address, offset, size, link, info, entry_size, .. }, name) in
        sections.iter().zip(places)
    {
        let alignment = if entry_size > 0 { 8 } else { kind.min(1) };
        bytes.extend(numbers(&[
            (name, 4),
            (kind, 4),
            (flags, 8),
            (address, 8),
            (offset, 8),
            (size, 8),
            (link, 4),
            (info, 4),
            (alignment, 8),
            (entry_size, 8),
        ]));
    }
    (bytes, table, sections.len() as u64)
}
