//! Tracks where each process has loaded its ELF files, in order to find the symbol at an address.
//!
//! A mapping from the start of a file's code gives the position of the whole file. The file's data therefore has symbols even if no
//! record describes its mappings.

use super::kernel::KernelCode;
use super::lookup::Caches;
use super::space::FileSpan;
use super::table::TaskTable;
use crate::capture::{MappedFile, Segment};
use crate::decode::interned;
use crate::symbols::{KERNEL, ObjectFile, Symbolizer, VDSO, VDSO_32, is_users_own};
use std::cell::Cell;
use std::rc::Rc;

const NO_IMAGE: u32 = u32::MAX;
/// Samples in a row mostly come from a few threads, each with one address in code and one in data.
const RECENT: usize = 8;
const NO_SPANS: [(u32, FileSpan); RECENT] = [(0, FileSpan::EMPTY); RECENT];
pub const KERNEL_HALF: u64 = 1 << 63;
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
pub struct Image {
    /// There is no file if it cannot be used. Only the image's mappings then show where it lies.
    pub file: Option<Rc<ObjectFile>>,
    pub path: &'static str,
    pub bias: u64,
    /// Whether the image is code that is in no ELF file, such as a JIT compiler's output.
    pub is_bare: bool,
    pub is_users_own: bool,
    pub is_vdso: bool,
}

impl Image {
    fn new(file: Option<Rc<ObjectFile>>, path: &str, bias: u64) -> Image {
        let (is_users_own, is_vdso) = (is_users_own(path), path == VDSO);
        Image { file, path: interned(path), bias, is_bare: false, is_users_own, is_vdso }
    }

    pub fn has_data_at(&self, address: u64) -> bool {
        let holds =
            |segment: &&Segment| address.wrapping_sub(self.bias).wrapping_sub(segment.address) < segment.memory_size;
        self.file.iter().flat_map(|file| &file.layout.segments).find(holds).is_some_and(|segment| !segment.is_code)
    }

    fn is_unusable(&self) -> bool {
        self.file.is_none() && !self.is_bare
    }
}

pub struct Images {
    pub symbolizer: Rc<Symbolizer>,
    /// The address spaces in this table hold indexes into `placed`.
    tasks: TaskTable,
    /// A cache of the last lookups in `tasks`, each with its pid, and the index of the oldest.
    recent: Cell<[(u32, FileSpan); RECENT]>,
    oldest: Cell<usize>,
    placed: Vec<Image>,
    /// The process whose addresses are being looked up.
    pub pid: Cell<u32>,
    pub kernel: KernelCode,
    /// The number of changes to the processes' mappings, and to the kernel's.
    changes: [u32; 2],
    pub caches: Caches,
}

impl Images {
    pub fn new(symbolizer: Rc<Symbolizer>) -> Images {
        let (tasks, oldest, placed, pid, kernel, caches) = Default::default();
        Images { symbolizer, tasks, recent: NO_SPANS.into(), oldest, placed, pid, kernel, changes: [1; 2], caches }
    }

    /// Returns a number that stays the same for as long as an address keeps its meaning. It is never 0.
    #[inline]
    pub fn era(&self, address: u64) -> u64 {
        let [of_tasks, of_kernel] = self.changes.map(u64::from);
        if address >= KERNEL_HALF { of_kernel } else { of_tasks << 32 | u64::from(self.pid.get()) }
    }

    /// Prepares for the lookups of a sample.
    #[inline]
    pub fn meet_sample(&self, pid: u32, is_in_kernel: bool) {
        self.pid.set(pid);
        if is_in_kernel && !self.kernel.has_samples.get() {
            self.kernel.meet_sample(&self.symbolizer);
        }
    }

    pub fn tasks_mut(&mut self) -> &mut TaskTable {
        self.recent.set(NO_SPANS);
        self.changes[0] = self.changes[0].checked_add(1).unwrap_or(1);
        &mut self.tasks
    }

    fn kernel_mut(&mut self) -> &mut KernelCode {
        self.changes[1] = self.changes[1].checked_add(1).unwrap_or(1);
        &mut self.kernel
    }

    pub fn map(&mut self, pid: u32, place @ Mapped { start, len, offset, is_code }: Mapped, mapped: &MappedFile) {
        if mapped.path == VDSO && u32::try_from(start).is_ok() {
            return self.map(pid, place, &MappedFile { path: VDSO_32.to_owned(), ..mapped.clone() });
        }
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
            self.place(pid, first, len, Image::new(Some(file.clone()), path, bias));
        } else if is_code && file.is_none() && self.symbolizer.has_missed(path) {
            self.place(pid, start, len, Image::new(None, path, 0));
        } else if let Some(path) = self.unusable_owner(pid, start, path).filter(|_| !is_code) {
            self.place(pid, start, len, Image::new(None, path, 0));
        } else if !is_code {
            self.tasks_mut().space_mut(pid).map(start, len, NO_IMAGE);
        } else if !self.belongs_to_image(pid, start, offset, path) {
            let listed = self.symbolizer.generated_code(pid);
            self.place(pid, start, len, Image { is_bare: true, ..Image::new(listed, path, 0) });
        }
    }

    fn place(&mut self, pid: u32, start: u64, len: u64, image: Image) {
        let index = self.placed.len() as u32;
        self.tasks_mut().space_mut(pid).map(start, len, index);
        self.placed.push(image);
    }

    /// Returns the path of an unusable file, if this mapping is that file's data or `.bss`.
    fn unusable_owner(&self, pid: u32, start: u64, path: &str) -> Option<&'static str> {
        let below = start.checked_sub(1)?;
        let image = self.image_reaching(pid, below).filter(|image| image.is_unusable())?;
        let is_bss = path == "//anon" && self.span(pid, below).file.is_some();
        (image.path == path || is_bss).then_some(image.path)
    }

    /// Returns the image at an address. If no mapping is known there, an unusable file below the address may extend
    /// that far.
    pub fn image_reaching(&self, pid: u32, address: u64) -> Option<&Image> {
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
            (*own == path && is_in_place) || (is_anonymous && is_behind_contents && file.layout.has_bss())
        })
    }

    #[inline]
    pub fn image_at(&self, pid: u32, address: u64) -> Option<&Image> {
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

    /// Takes the mapping of the kernel's image. `symbol` is at `address`, or is empty if the image starts there.
    pub fn anchor_kernel(&mut self, symbol: &str, address: u64, build_id: &[u8]) {
        self.kernel_mut().anchor(symbol, address);
        if !build_id.is_empty() {
            self.symbolizer.whereabouts.borrow_mut().build_ids.insert(KERNEL.to_owned(), build_id.to_vec());
        }
    }

    pub fn map_module(&mut self, start: u64, len: u64, path: &str) {
        if let Some(module) = (!self.symbolizer.has_same_boot()).then(|| self.symbolizer.module(path)).flatten() {
            self.kernel_mut().place(start, len, Some(module));
        }
    }

    /// Takes the code that a KSYMBOL record announces, or with no name the code that it withdraws.
    pub fn map_kernel_function(&mut self, start: u64, len: u64, name: Option<&str>) {
        let function = name.map(|name| self.symbolizer.kernel_function(name, len));
        self.kernel_mut().place(start, len, function);
    }
}
