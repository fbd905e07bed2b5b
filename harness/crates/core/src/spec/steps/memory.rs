//! Steps that map, change and unmap regions.

use super::StepParser;
use super::kind::{CONFINED, CallRole, Explore, StepKind};
use crate::needs::Capability;
use crate::number::size;
use crate::spec::names::{FileSpec, MEMORY_LIMIT, RegionSpec, SegmentSpec, Storage, SymbolSpec};
use crate::spec::syntax::Choice::Text;
use crate::spec::syntax::{Draw, Key, Node, Parsed, ProblemKind, Shape, Table, key, scalar};
use perfspec_workloads::script::{Action, Map, Pages, Span};

/// The limit for all scratch files together. The harness writes out every byte of them.
const FILE_LIMIT: u64 = 1 << 30;

/// The ELF headers of a file with this many segments fit in its first page.
const SEGMENT_LIMIT: usize = 32;

const PAGES: &[(&str, Pages)] =
    &[("base", Pages::Base), ("thp", Pages::Transparent), ("hugetlb", Pages::Hugetlb), ("any", Pages::Any)];
const STORAGE: &[(&str, Storage)] =
    &[("cached", Storage::Cached), ("disk", Storage::Disk), ("overlayfs", Storage::Overlay)];
const ADVICE: &[(&str, i32)] = &[
    ("normal", libc::MADV_NORMAL),
    ("random", libc::MADV_RANDOM),
    ("sequential", libc::MADV_SEQUENTIAL),
    ("willneed", libc::MADV_WILLNEED),
    ("dontneed", libc::MADV_DONTNEED),
    ("free", libc::MADV_FREE),
    ("dontfork", libc::MADV_DONTFORK),
    ("hugepage", libc::MADV_HUGEPAGE),
    ("nohugepage", libc::MADV_NOHUGEPAGE),
    ("pageout", libc::MADV_PAGEOUT),
    ("populate_read", libc::MADV_POPULATE_READ),
    ("populate_write", libc::MADV_POPULATE_WRITE),
    ("collapse", 25),
];

pub(super) const REGION: Key =
    key("region", Shape::Text, "The name of a region, with an optional offset, such as heap or heap+2 pages.")
        .drawn(Draw::Address);
pub(super) const SIZE: Key =
    key("size", Shape::Number, "The number of bytes to act on. Default: up to the end of the region.");
pub(super) const PROT: Key = key("prot", Shape::Text, "The memory protection, as letters from `rwx`, or `none`.");

pub(super) const STEPS: &[StepKind] = &[MAP, PROTECT, ADVISE, REMAP, UNMAP];

pub(crate) const MAP: StepKind = StepKind {
    name: "map",
    about: "Maps a region of memory and gives it a name. Unmapped gaps keep it from merging with other regions.",
    call: CallRole::Support,
    keys: &[
        key("name", Shape::Text, "The name by which other steps, expectations and transcripts refer to the region."),
        key(
            "size",
            Shape::Number,
            "The size of the region, such as `4 pages`, `1 huge` or `16K`. It is rounded up to whole pages.",
        ),
        key(
            "pages",
            Shape::Words(|| scalar::names(PAGES)),
            "The kind of pages. `base` gives base pages, `thp` and `hugetlb` give huge pages, and `any` lets the kernel choose. Default: `base`.",
        ),
        key(
            "page_size",
            Shape::Number,
            "With `pages: hugetlb`, the size of each page, such as 64K. Default: `1 huge`.",
        ),
        key(
            "prot",
            Shape::Text,
            "The memory protection, as letters from `rwx`, or `none`. Default: `rw`, or `rx` with `code`.",
        ),
        key("shared", Shape::Flag, "Maps with MAP_SHARED instead of MAP_PRIVATE."),
        key("locked", Shape::Flag, "Maps with MAP_LOCKED."),
        key("populate", Shape::Flag, "Fills in all the pages at once. Doing so causes no page-fault event."),
        key(
            "at",
            Shape::Text,
            "Maps at the address of an earlier region, with an optional offset. Default: an unused address.",
        ),
        key(
            "code",
            Shape::Flag,
            "Puts a copy of the built-in functions at the start of the region, so that a step can run them there with `in`. An anonymous region is first mapped `rw` and populated.",
        ),
        key(
            "file",
            Shape::Text,
            "The name of a scratch file to map. The harness creates the file and fills it with zeroes. Default: anonymous memory.",
        ),
        key(
            "event",
            Shape::Text,
            "An open event whose ring buffer to map, with MAP_SHARED. If the harness has mapped the ring too, `size` must be the size of the event's `ring` plus one page for the control page.",
        ),
        key("offset", Shape::Number, "The offset in the file or ring buffer at which the mapping starts. Default: 0."),
        key(
            "build_id",
            Shape::Text,
            "Makes the scratch file an ELF file with this build id. Write the id in hex and in quotes.",
        ),
        key(
            "symbols",
            Shape::Any,
            "Gives the region symbols: `true` for the names of the built-in functions, or a mapping from names to places. A scratch file then becomes an ELF file, so `offset` must be at least one page.",
        ),
        key(
            "linked_at",
            Shape::Text,
            "The address that the ELF file gives this part of itself. With `region`, it is the region's own address, as in a program that is not position-independent. Default: the `offset`.",
        ),
        key(
            "storage",
            Shape::Words(|| scalar::names(STORAGE)),
            "Where the scratch file is stored. With `disk` the file is not in the page cache, so touching it causes a major fault. Default: `cached`.",
        ),
    ],
    parse: map,
    ..CONFINED
};

pub(crate) const PROTECT: StepKind = StepKind {
    name: "protect",
    about: "Changes the protection of a region with mprotect.",
    call: CallRole::Support,
    keys: &[REGION, PROT, SIZE],
    parse: |parser, table| {
        let (span, prot) = (parser.reshape(table), table.need("prot", prot));
        Some(Action::Protect { span: span?, prot: prot? })
    },
    ..CONFINED
};

pub(crate) const ADVISE: StepKind = StepKind {
    name: "advise",
    about: "Calls madvise on a region.",
    call: CallRole::Support,
    keys: &[
        REGION,
        key("advice", Shape::Words(|| scalar::names(ADVICE)), "The advice to give, by name or by number.")
            .drawn(Draw::Weighted(&[(2, Text("dontneed")), (1, Text("populate_read")), (1, Text("populate_write"))])),
        SIZE.drawn(Draw::OneOf(&[Text("1 page"), Text("2 pages")])),
    ],
    parse: |parser, table| {
        let span = parser.reshape(table);
        let advice = table.need("advice", |node| scalar::word_or_number(node, "advice", "madv_", ADVICE));
        Some(Action::Advise { span: span?, advice: advice? })
    },
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const REMAP: StepKind = StepKind {
    name: "remap",
    about: "Moves a region to a new address with mremap.",
    call: CallRole::Support,
    keys: &[
        REGION,
        key("to", Shape::Text, "The name of the new region."),
        key("size", Shape::Number, "The size of the new region. Default: the size of the old one."),
    ],
    parse: remap,
    ..CONFINED
};

pub(crate) const UNMAP: StepKind = StepKind {
    name: "unmap",
    about: "Unmaps a region, or a part of it, with munmap.",
    call: CallRole::Support,
    keys: &[REGION, SIZE],
    parse: |parser, table| parser.reshape(table).map(Action::Unmap),
    ..CONFINED
};

pub(super) fn prot(node: &Node) -> Parsed<i32> {
    let text = scalar::text(node)?.to_ascii_lowercase();
    let bit = |letter| match letter {
        'r' => Ok(libc::PROT_READ),
        'w' => Ok(libc::PROT_WRITE),
        'x' => Ok(libc::PROT_EXEC),
        '-' => Ok(0),
        _ => Err(scalar::expected(node, "letters from rwx, or none")),
    };
    if text == "none" { Ok(0) } else { text.chars().try_fold(0, |all, letter| Ok(all | bit(letter)?)) }
}

fn map(parser: &mut StepParser<'_>, table: &Table<'_>) -> Option<Action> {
    let name = table.need("name", scalar::name);
    let event = table.value("event").and_then(|_| parser.event(table));
    for key in ["pages", "file", "code"].into_iter().filter(|key| event.is_some() && table.value(key).is_some()) {
        table.refuse(key, format!("`{key}` cannot be combined with `event`"));
    }
    let usual = if event.is_some() { Pages::Any } else { Pages::Base };
    let pages = table.get("pages", |node| scalar::word(node, "kind of page", "", PAGES)).unwrap_or(usual);
    let (target, is_huge) = (parser.fit.target, matches!(pages, Pages::Transparent | Pages::Hugetlb));
    let page = hugetlb_page(table, pages).unwrap_or(if is_huge { target.huge() } else { target.page() });
    let multiple = format!("a region of huge pages needs a size that is a multiple of {}", size(page.into()));
    let (size, unit) =
        (table.need("size", scalar::within(1..=MEMORY_LIMIT)), table.value("size").and_then(scalar::unit));
    if size.is_some_and(|size| is_huge && !size.is_multiple_of(page)) {
        table.refuse("size", multiple);
    }
    let start = table.get("at", |node| parser.names.place(node)).map(|place| place.address);
    let offset = table.get("offset", scalar::within(0..=FILE_LIMIT)).unwrap_or(0);
    for (key, value) in [("at", start.unwrap_or(0)), ("offset", offset)] {
        if !value.is_multiple_of(page) {
            table.refuse(key, format!("`{key}` must be a multiple of the page size"));
        }
    }
    // A region with an invalid size is still declared, so that later steps do not report it as unknown.
    let len = size.map_or(FILE_LIMIT, |size| size.next_multiple_of(target.page()));
    let span = Span { start: start.unwrap_or_else(|| parser.names.free_address(len, page, target)), len };
    let code = table.flag("code");
    let prot =
        table.get("prot", prot).unwrap_or(libc::PROT_READ | if code { libc::PROT_EXEC } else { libc::PROT_WRITE });
    let file = file(parser, table, offset, size.map_or(0, |_| len));
    if file.is_some() && is_huge {
        table.refuse("pages", "a scratch file cannot be mapped with huge pages");
    }
    add_symbols(parser, table, file, Span { start: offset, len }, span.start, code);
    parser.add_region(
        table,
        RegionSpec { name: name?, span, pages, page_size: page, unit, code, event, reshaped: false },
    );
    let shared = table.get("shared", scalar::flag).unwrap_or(event.is_some());
    let (locked, populate) = (table.flag("locked"), table.flag("populate"));
    Some(Action::Map(Map { span, prot, shared, locked, pages, page_size: page, file, event, offset, populate, code }))
}

fn hugetlb_page(table: &Table<'_>, pages: Pages) -> Option<u64> {
    let size = table.get("page_size", |node| match scalar::within(2 * node.pages.page()..=MEMORY_LIMIT)(node)? {
        size if size.is_power_of_two() => Ok(size),
        _ => Err(scalar::expected(node, "a power of two")),
    })?;
    if pages != Pages::Hugetlb {
        table.refuse("page_size", "`page_size` needs `pages: hugetlb`");
    }
    Some(size)
}

/// Notes the symbols of a region at `address`. `span` is the region's place in its file, if it has a file.
fn add_symbols(
    parser: &mut StepParser<'_>,
    table: &Table<'_>,
    file: Option<usize>,
    span: Span,
    address: u64,
    is_code: bool,
) {
    let symbols = table.get("symbols", |node| super::symbols::parse(node, span.len, parser.problems));
    let Some(file) = file.map(|file| &mut parser.names.files[file]) else {
        let placed = |symbol: SymbolSpec| SymbolSpec { offset: address + symbol.offset, ..symbol };
        return parser.names.jit_symbols.extend(symbols.into_iter().flatten().map(placed));
    };
    let is_fixed = table.value("linked_at").and_then(Node::as_str) == Some("region");
    let linked_at = if is_fixed { Some(address) } else { table.get("linked_at", scalar::within(0..=1 << 47)) };
    match symbols {
        Some(symbols) => file.segments.push(SegmentSpec {
            span,
            address: linked_at.unwrap_or(span.start),
            is_fixed,
            is_code,
            symbols,
        }),
        None if linked_at.is_some() && table.value("symbols").is_none() => {
            table.refuse("linked_at", "`linked_at` needs `symbols`")
        }
        None => {}
    }
    if file.segments.len() > SEGMENT_LIMIT {
        table.refuse_as(
            ProblemKind::Limit,
            "symbols",
            format!("the file exceeds the limit of {SEGMENT_LIMIT} parts with symbols"),
        );
    }
    if file.segments.iter().any(|segment| segment.span.start == 0)
        || (!file.segments.is_empty() && file.code_at.contains(&0))
    {
        table.refuse(
            "symbols",
            "`symbols` puts an ELF header at offset 0, so code and symbols need an `offset` of at least one page",
        );
    }
}

fn file(parser: &mut StepParser<'_>, table: &Table<'_>, offset: u64, len: u64) -> Option<usize> {
    if table.value("file").is_none() && table.value("event").is_none() && !table.is_damaged() {
        for key in ["offset", "build_id", "storage", "linked_at"].into_iter().filter(|key| table.value(key).is_some()) {
            table.refuse(key, format!("`{key}` needs a `file`"));
        }
    }
    let name = table.get("file", scalar::name)?;
    let files = &mut parser.names.files;
    let index = files.iter().position(|file| file.name == name).unwrap_or_else(|| {
        files.push(FileSpec { name, ..FileSpec::default() });
        files.len() - 1
    });
    let file = &mut files[index];
    file.size = file.size.max(offset + len);
    file.code_at.extend(table.flag("code").then_some(offset));
    file.build_id = table.get("build_id", |node| scalar::hex_bytes(node, 64)).or(file.build_id.take());
    file.storage = table.get("storage", |node| scalar::word(node, "storage", "", STORAGE)).unwrap_or(file.storage);
    if file.storage == Storage::Overlay {
        parser.needs.push(Capability::Overlayfs);
    }
    if file.build_id.is_some() && file.code_at.contains(&0) {
        table.refuse("file", "`build_id` puts an ELF header at offset 0, so `code` needs another `offset`");
    }
    if files.iter().map(|file| file.size).sum::<u64>() > FILE_LIMIT {
        table.refuse_as(
            ProblemKind::Limit,
            "size",
            format!("the scratch files together exceed the limit of {} GiB", FILE_LIMIT >> 30),
        );
    }
    Some(index)
}

fn remap(parser: &mut StepParser<'_>, table: &Table<'_>) -> Option<Action> {
    let (place, name) = (table.need("region", |node| parser.names.place(node)), table.need("to", scalar::name));
    let (place, name) = (place?, name?);
    let (size, target) = (table.get("size", scalar::within(1..=MEMORY_LIMIT)), parser.fit.target);
    let len = size.map_or(place.room, |size| size.next_multiple_of(target.page()));
    let to = Span { start: parser.names.free_address(len, parser.names.regions[place.region].page_size, target), len };
    let old = &mut parser.names.regions[place.region];
    old.reshaped = true;
    let region = RegionSpec { name, span: to, ..*old };
    parser.add_region(table, region);
    Some(Action::Remap { from: Span { start: place.address, len: place.room }, to })
}

impl StepParser<'_> {
    fn add_region(&mut self, table: &Table<'_>, region: RegionSpec) {
        match region.pages {
            Pages::Transparent => self.needs.push(Capability::Thp),
            Pages::Hugetlb => self.needs.push(Capability::Hugetlb),
            Pages::Base | Pages::Any => {}
        }
        self.names.regions.push(region);
        if self.names.regions.iter().map(|region| region.span.len).sum::<u64>() > MEMORY_LIMIT {
            table.refuse_as(
                ProblemKind::Limit,
                "size",
                format!("the regions together exceed the limit of {} GiB", MEMORY_LIMIT >> 30),
            );
        }
    }

    /// Returns the range of addresses that the options `region` and `size` describe.
    pub(super) fn span(&self, table: &Table<'_>) -> Option<Span> {
        let place = table.need("region", |node| self.names.place(node))?;
        let len = table.get("size", scalar::within(1..=place.room)).unwrap_or(place.room);
        Some(Span { start: place.address, len })
    }

    fn reshape(&mut self, table: &Table<'_>) -> Option<Span> {
        let span = self.span(table)?;
        let contains_span =
            |region: &&mut RegionSpec| (region.span.start..region.span.start + region.span.len).contains(&span.start);
        self.names.regions.iter_mut().filter(contains_span).for_each(|region| region.reshaped = true);
        Some(span)
    }
}
