//! Tracks where each process has loaded its ELF files, in order to find the symbol at an address.
//!
//! A mapping from the start of a file's code gives the position of the whole file. The file's data therefore has symbols even if no
//! record describes its mappings.

use super::space::FileSpan;
use super::table::TaskTable;
use crate::abi::callchain::FIRST_MARKER;
use crate::capture::MappedFile;
use crate::decode::{Locate, Located};
use crate::symbols::{KERNEL, ObjectFile, Symbolizer, is_users_own};
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

const NO_IMAGE: u32 = u32::MAX;
/// Samples in a row mostly come from a few threads, each with one address in code and one in data.
const RECENT: usize = 8;
const NO_SPANS: [(u32, FileSpan); RECENT] = [(0, FileSpan::EMPTY); RECENT];
const KERNEL_HALF: u64 = 1 << 63;
/// No architecture has larger base pages.
const LARGEST_PAGE: u64 = 64 << 10;
/// A file's variables are at most this far above its code.
const LARGEST_IMAGE: u64 = 2 << 30;

/// Where a mapping lies, and where it starts in its file.
#[derive(Clone, Copy)]
pub struct Mapped {
    pub start: u64,
    pub len: u64,
    pub offset: u64,
    pub is_code: bool,
}

/// A loaded ELF file and its load bias.
struct Image {
    /// There is no file if it cannot be used. Only the image's mappings then show where it lies.
    file: Option<Rc<ObjectFile>>,
    path: Rc<str>,
    bias: u64,
    /// Whether the image is code that never had symbols, such as a JIT compiler's output.
    is_bare: bool,
    is_users_own: bool,
}

impl Image {
    fn new(file: Option<Rc<ObjectFile>>, path: Rc<str>, bias: u64) -> Image {
        Image { is_users_own: is_users_own(&path), file, path, bias, is_bare: false }
    }

    fn is_unusable(&self) -> bool {
        self.file.is_none() && !self.is_bare
    }
}

pub struct Images {
    symbolizer: Rc<Symbolizer>,
    /// The address spaces in this table hold indexes into `placed`.
    tasks: TaskTable,
    /// A cache of the last lookups in `tasks`, each with its pid, and the index of the oldest.
    recent: Cell<[(u32, FileSpan); RECENT]>,
    oldest: Cell<usize>,
    placed: Vec<Image>,
    /// The process whose addresses are being looked up.
    pub pid: Cell<u32>,
    /// The name of a kernel symbol, and its address during the recording.
    kernel_anchor: Option<(String, u64)>,
    kernel: OnceCell<Option<(Rc<ObjectFile>, u64)>>,
    kernel_path: Rc<str>,
    /// Whether any mapped file has turned out to be unusable. Until one has, `unread_at` need not look up user
    /// addresses.
    has_unread: Cell<bool>,
}

impl Images {
    pub fn new(symbolizer: Rc<Symbolizer>) -> Images {
        let (tasks, placed, pid, kernel_anchor, kernel) = Default::default();
        Images {
            symbolizer,
            tasks,
            recent: NO_SPANS.into(),
            oldest: 0.into(),
            placed,
            pid,
            kernel_anchor,
            kernel,
            kernel_path: KERNEL.into(),
            has_unread: false.into(),
        }
    }

    pub fn tasks_mut(&mut self) -> &mut TaskTable {
        self.recent.set(NO_SPANS);
        &mut self.tasks
    }

    pub fn map(&mut self, pid: u32, Mapped { start, len, offset, is_code }: Mapped, mapped: &MappedFile) {
        let path = mapped.path.as_str();
        if !is_code && self.belongs_to_image(pid, start, offset, path) {
            return;
        }
        let file = if is_code { self.symbolizer.file(mapped) } else { self.symbolizer.data_file(mapped) };
        if let Some(file) = &file
            && let Some(segment) = file.layout.segment_in(offset, len, is_code)
        {
            let (layout, bias) = (&file.layout, segment.bias(start, offset));
            // Any other mapping is a mere piece of the file, and says nothing about its neighbours.
            let is_loaded = is_code && segment.is_code && offset <= segment.offset && layout.has_data();
            let (first, len) = match is_loaded {
                true => (layout.start().wrapping_add(bias), layout.end() - layout.start()),
                false => (start, len),
            };
            self.place(pid, first, len, Image::new(Some(file.clone()), path.into(), bias));
        } else if is_code && file.is_none() && self.symbolizer.has_missed(path) {
            self.has_unread.set(true);
            self.place(pid, start, len, Image::new(None, path.into(), 0));
        } else if let Some(path) = self.unusable_owner(pid, start, path).filter(|_| !is_code) {
            self.place(pid, start, len, Image::new(None, path, 0));
        } else if !is_code {
            self.tasks_mut().space_mut(pid).map(start, len, NO_IMAGE);
        } else if !self.belongs_to_image(pid, start, offset, path) {
            self.place(pid, start, len, Image { is_bare: true, ..Image::new(None, path.into(), 0) });
        }
    }

    fn place(&mut self, pid: u32, start: u64, len: u64, image: Image) {
        let index = self.placed.len() as u32;
        self.tasks_mut().space_mut(pid).map(start, len, index);
        self.placed.push(image);
    }

    /// Returns the path of an unusable file, if this mapping is that file's data or `.bss`.
    fn unusable_owner(&self, pid: u32, start: u64, path: &str) -> Option<Rc<str>> {
        let below = start.checked_sub(1)?;
        let image = self.image_reaching(pid, below).filter(|image| image.is_unusable())?;
        let is_bss = path == "//anon" && self.span(pid, below).file.is_some();
        (*image.path == *path || is_bss).then(|| image.path.clone())
    }

    /// Returns the image at an address. If no mapping is known there, an unusable file below the address may extend
    /// that far.
    fn image_reaching(&self, pid: u32, address: u64) -> Option<&Image> {
        let span = self.span(pid, address);
        match span.file {
            Some(index) => self.placed.get(index as usize),
            None if address - span.first > LARGEST_IMAGE => None,
            None => self.image_at(pid, span.first.checked_sub(1)?).filter(|image| image.is_unusable()),
        }
    }

    /// Whether a mapping is the data or the `.bss` of the image at its address. Any other mapping replaces the image.
    fn belongs_to_image(&self, pid: u32, start: u64, offset: u64, path: &str) -> bool {
        self.image_at(pid, start).is_some_and(|Image { file, path: own, bias, .. }| {
            let Some(file) = file else { return false };
            let is_anonymous = path == "//anon" || path.starts_with('[');
            let is_behind_contents =
                start.wrapping_sub(*bias).saturating_add(LARGEST_PAGE) > file.layout.end_of_contents();
            let is_in_place = file.layout.segments.iter().any(|segment| segment.bias(start, offset) == *bias);
            (**own == *path && is_in_place) || (is_anonymous && is_behind_contents && file.layout.has_bss())
        })
    }

    fn image_at(&self, pid: u32, address: u64) -> Option<&Image> {
        self.placed.get(self.span(pid, address).file? as usize)
    }

    fn span(&self, pid: u32, address: u64) -> FileSpan {
        let recent = self.recent.as_array_of_cells();
        let known = recent.iter().map(Cell::get).find(|(owner, span)| *owner == pid && span.holds(address));
        known.map(|(_, span)| span).unwrap_or_else(|| {
            let span = self.tasks.span(pid, address);
            recent[self.oldest.replace((self.oldest.get() + 1) % RECENT)].set((pid, span));
            span
        })
    }

    pub fn anchor_kernel(&mut self, symbol: &str, address: u64, build_id: &[u8]) {
        self.kernel_anchor = Some((symbol.to_owned(), address));
        if !build_id.is_empty() {
            self.symbolizer.whereabouts.borrow_mut().build_ids.insert(KERNEL.to_owned(), build_id.to_vec());
        }
    }

    /// Returns the kernel's symbols and their bias, which KASLR changes at each boot.
    fn place_kernel(&self) -> Option<(Rc<ObjectFile>, u64)> {
        if self.symbolizer.is_live() || self.symbolizer.kept().is_some() {
            return Some((self.symbolizer.kernel()?, 0));
        }
        let (symbol, then) = self.kernel_anchor.as_ref().filter(|&&(_, address)| address != 0)?;
        let kernel = self.symbolizer.kernel()?;
        let now = kernel.table()?.start_of(symbol)?;
        Some((kernel, then.wrapping_sub(now)))
    }
}

impl Locate for Images {
    fn symbol_at(&self, address: u64) -> Option<Located<'_>> {
        let (file, bias) = if address >= KERNEL_HALF {
            self.kernel.get_or_init(|| self.place_kernel()).as_ref().map(|(file, bias)| (file, *bias))?
        } else {
            self.image_at(self.pid.get(), address).and_then(|image| Some((image.file.as_ref()?, image.bias)))?
        };
        let Some(table) = file.table() else {
            self.has_unread.set(true);
            return None;
        };
        table.at(address.wrapping_sub(bias))
    }

    fn unread_at(&self, address: u64) -> Option<&Rc<str>> {
        let (file, path) = match address {
            FIRST_MARKER.. => return None,
            KERNEL_HALF.. => {
                (self.kernel.get_or_init(|| self.place_kernel()).as_ref().map(|(file, _)| file), &self.kernel_path)
            }
            _ if !self.has_unread.get() => return None,
            _ => self
                .image_reaching(self.pid.get(), address)
                .filter(|image| !image.is_bare)
                .map(|image| (image.file.as_ref(), &image.path))?,
        };
        file.and_then(|file| file.table()).is_none().then_some(path)
    }

    fn nameless_at(&self, address: u64) -> Option<&Rc<str>> {
        let image = self.image_at(self.pid.get(), address).filter(|image| image.is_users_own)?;
        let is_stripped = || image.file.as_ref().and_then(|file| file.table()).is_some_and(|table| table.is_stripped);
        (image.is_bare || is_stripped()).then_some(&image.path)
    }
}
