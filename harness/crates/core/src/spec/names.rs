//! The events, regions, tasks and other objects that a spec names. The script refers to each by its index here.

use super::steps::{StepKind, Yields};
use super::syntax::{Location, Node, Parsed, Problem, scalar};
use crate::number::{Unit, parse_size};
use perfspec_arch::{PageSizes, Target};
use perfspec_workloads::OneOf;
use perfspec_workloads::script::{Pages, Span};

/// The most address space that a spec's regions may take together.
pub const MEMORY_LIMIT: u64 = 16 << 30;

#[derive(Clone, Debug, Default)]
pub struct Names {
    pub events: Vec<String>,
    /// The number of events, counting each copy.
    pub copies: u64,
    /// The regions, in the order they are mapped. A name that is mapped twice appears twice.
    pub regions: Vec<RegionSpec>,
    pub tasks: Vec<String>,
    pub files: Vec<FileSpec>,
    pub images: Vec<String>,
    pub commands: Vec<CommandSpec>,
    /// Whether a step runs one of the built-in functions.
    pub runs_functions: bool,
    pub gates: Vec<String>,
    pub cgroups: Vec<String>,
    pub programs: Vec<String>,
    /// The steps, indexed by id. The events come first, because opening an event is a step too.
    pub sites: Vec<StepSite>,
    /// What `mark` steps ask of the recorder, each with the step's id.
    pub prompts: Vec<(u32, super::tool::Prompt)>,
    /// The symbols of anonymous regions, each with its address as its offset.
    pub jit_symbols: Vec<SymbolSpec>,
}

#[derive(Clone, Debug)]
pub struct CommandSpec {
    pub at: Location,
    /// The task that the program replaces.
    pub task: usize,
    pub arguments: Vec<String>,
    pub environment: Vec<(String, String)>,
    /// Extra arguments for the compiler.
    pub flags: Vec<String>,
    /// The text of the C file, if the spec is built in and so has no folder on disk.
    pub built_in: Option<&'static [u8]>,
    /// The ids of the program's marks and notes, which count as steps.
    pub reports: Vec<u32>,
    /// The names that the program gives its threads.
    pub threads: Vec<String>,
}

impl CommandSpec {
    /// Whether the program is a C file that must be compiled first.
    pub fn is_source(&self) -> bool {
        self.arguments.first().is_some_and(|program| program.ends_with(".c"))
    }
}

#[derive(Clone, Debug)]
pub struct RegionSpec {
    pub name: String,
    pub span: Span,
    pub pages: Pages,
    /// The size of each page that `pages` asks for.
    pub page_size: u64,
    /// The unit in which the spec gives the region's size, unless that is bytes.
    pub unit: Option<Unit>,
    pub code: bool,
    /// The event whose ring buffer the region maps.
    pub event: Option<usize>,
    /// Whether a later step may deliberately split the region's huge pages.
    pub reshaped: bool,
}

#[derive(Clone, Debug, Default)]
pub struct FileSpec {
    pub name: String,
    pub size: u64,
    /// The offsets that hold a copy of the built-in functions.
    pub code_at: Vec<u64>,
    pub build_id: Option<Vec<u8>>,
    pub storage: Storage,
    /// The parts of the file that have symbols. Each becomes a segment of an ELF file.
    pub segments: Vec<SegmentSpec>,
}

#[derive(Clone, Debug)]
pub struct SegmentSpec {
    /// The segment's place in the file.
    pub span: Span,
    /// The address that the file is linked to have the segment at.
    pub address: u64,
    /// Whether that is the address at which it is mapped, as in an executable that is not position-independent.
    pub is_fixed: bool,
    pub is_code: bool,
    pub symbols: Vec<SymbolSpec>,
}

#[derive(Clone, Debug)]
pub struct SymbolSpec {
    pub name: String,
    /// The offset in the symbol's region.
    pub offset: u64,
    pub size: u64,
    pub binding: Binding,
    pub is_dynamic: bool,
}

/// The values are those of ELF.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Local = 0,
    Global = 1,
    Weak = 2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Storage {
    #[default]
    Cached,
    /// The file is on a disk and not in the page cache, so that a fault on it is major.
    Disk,
    Overlay,
}

/// Where a step is written, and what its results are called.
#[derive(Clone, Debug)]
pub struct StepSite {
    pub at: Location,
    pub step: &'static StepKind,
    pub name: Option<String>,
    pub event: Option<usize>,
    pub fails: Option<OneOf>,
    /// Whether each of the event's file descriptors produces its own row.
    pub by_descriptor: bool,
}

/// An address in a region.
#[derive(Clone, Copy)]
pub struct RegionAddress {
    pub region: usize,
    pub address: u64,
    /// The number of bytes from `address` to the end of the region.
    pub room: u64,
}

/// Returns the index of `name`, after adding it if it is new.
pub fn intern(names: &mut Vec<String>, name: String) -> usize {
    names.iter().position(|known| *known == name).unwrap_or_else(|| {
        names.push(name);
        names.len() - 1
    })
}

pub fn find(names: &[String], what: &str, node: &Node) -> Parsed<usize> {
    let name = scalar::text(node)?;
    let index = names.iter().position(|known| *known == name);
    index.ok_or_else(|| Problem::unknown(node, what, &name, names.iter().map(String::as_str)))
}

impl Names {
    pub fn event(&self, node: &Node) -> Parsed<usize> {
        find(&self.events, "event", node)
    }

    /// Whether a `map` step gives a symbol this name.
    pub fn has_symbol(&self, name: &str) -> bool {
        let of_files = self.files.iter().flat_map(|file| &file.segments).flat_map(|segment| &segment.symbols);
        of_files.chain(&self.jit_symbols).any(|symbol| symbol.name == name)
    }

    /// Lists the tasks that steps start, and the threads that programs name.
    pub fn task_names(&self) -> impl Iterator<Item = &str> {
        self.tasks.iter().chain(self.commands.iter().flat_map(|command| &command.threads)).map(String::as_str)
    }

    pub fn region_names(&self) -> impl Iterator<Item = &str> {
        self.regions.iter().map(|region| region.name.as_str())
    }

    /// Parses `REGION` or `REGION+OFFSET`. If the name has been mapped more than once, the latest mapping counts.
    pub fn place(&self, node: &Node) -> Parsed<RegionAddress> {
        let text = scalar::text(node)?;
        let (name, offset) = text.split_once('+').unwrap_or((&text, "0"));
        let name = name.trim();
        let Some(region) = self.regions.iter().rposition(|region| region.name == name) else {
            return Err(Problem::new(node, format!("unknown region `{name}`")).suggest(
                name,
                self.region_names(),
                "regions mapped so far",
            ));
        };
        let Span { start, len } = self.regions[region].span;
        match parse_size(offset, node.pages).map(u64::try_from) {
            Some(Ok(offset)) if offset < len => {
                Ok(RegionAddress { region, address: start + offset, room: len - offset })
            }
            Some(_) => Err(Problem::new(node, format!("`{text}` is outside region `{name}`, which has {len} bytes"))),
            None => Err(scalar::expected(node, "a region and an offset, such as heap+8 or heap+1 page")),
        }
    }

    /// Whether the spec maps regions and gives none of their sizes in pages. Its author then counted on pages of 4K.
    pub fn is_in_bytes(&self) -> bool {
        !self.regions.is_empty() && self.regions.iter().all(|region| region.unit.is_none())
    }

    /// Returns an unused address for `len` bytes, with a gap before it so that the kernel cannot merge a mapping there
    /// with another. A region that is large enough for a huge page starts at one.
    pub fn free_address(&self, len: u64, page_size: u64, target: Target) -> u64 {
        let gap = PageSizes::SMALLEST.huge();
        let alignment = if len >= target.huge() { target.huge() } else { gap }.max(page_size);
        let end = self.regions.iter().map(|region| region.span.start + region.span.len).max();
        end.map_or(target.facts().arena.start, |end| (end + gap).next_multiple_of(alignment))
    }

    /// Lists the marks, including the two that every workload has.
    pub fn marks(&self) -> impl Iterator<Item = &str> {
        ["start", "end"].into_iter().chain(self.sites.iter().filter_map(StepSite::mark))
    }

    /// Lists the marks that programs set. The harness reads every event at each of them.
    pub fn program_marks(&self) -> impl Iterator<Item = &str> {
        self.commands.iter().flat_map(|command| &command.reports).filter_map(|&id| self.sites[id as usize].mark())
    }

    /// Lists the steps whose results have a name.
    pub fn results(&self) -> impl Iterator<Item = (&str, &StepSite)> {
        let sites = self.sites.iter().filter(|site| matches!(site.step.yields, Yields::Result(_)));
        sites.filter_map(|site| Some((site.name.as_deref()?, site)))
    }
}

impl StepSite {
    /// Returns the name of the mark that the step sets, if it sets one.
    pub fn mark(&self) -> Option<&str> {
        self.name.as_deref().filter(|_| matches!(self.step.yields, Yields::Moment))
    }
}
