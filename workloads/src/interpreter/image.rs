//! The interpreter's own pages, as its ELF headers describe them.

use crate::start::page_size;
use crate::{linux, sys};

const PT_LOAD: u32 = 1;
const PT_DYNAMIC: u32 = 2;
const PF_W: u32 = 2;
const DT_RELA: u64 = 7;
const DT_RELASZ: u64 = 8;

/// The ELF header, which starts the loaded image. Only the entry point makes a reference to one.
#[repr(C)]
pub struct Image {
    identity: [u64; 4],
    segments_offset: u64,
    sizes: [u16; 8],
    segment_count: u16,
}

#[repr(C)]
struct Segment {
    kind: u32,
    flags: u32,
    file_offset: u64,
    address: u64,
    physical_address: u64,
    file_size: u64,
    memory_size: u64,
    alignment: u64,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pages {
    pub start: u64,
    pub len: u64,
}

/// Adds the load address to each pointer in the image, as a dynamic loader would. It runs before any pointer is right, so
/// it must not call `memcpy` or read a constant that holds an address.
///
/// # Safety
/// It must be called once, before anything else runs.
pub unsafe extern "C" fn relocate(header: *const Image) {
    let (base, mut table, mut size) = (header as u64, 0, 0);
    // SAFETY: the linker wrote these tables, and in a static executable every relocation is relative.
    unsafe {
        let Some(dynamic) = (*header).segments().iter().find(|segment| segment.kind == PT_DYNAMIC) else { return };
        for &[tag, value] in entries::<[u64; 2]>(base + dynamic.address, dynamic.memory_size) {
            match tag {
                DT_RELA => table = value,
                DT_RELASZ => size = value,
                _ => {}
            }
        }
        for &[offset, _, addend] in entries::<[u64; 3]>(base + table, size) {
            ((base + offset) as *mut u64).write_volatile(base + addend);
        }
    }
}

/// # Safety
/// The image must have a table of this type and size at this address.
unsafe fn entries<T>(address: u64, bytes: u64) -> &'static [T] {
    // SAFETY: the caller has the same obligations.
    unsafe { core::slice::from_raw_parts(address as *const T, bytes as usize / size_of::<T>()) }
}

impl Image {
    fn base(&self) -> u64 {
        &raw const *self as u64
    }

    fn segments(&self) -> &'static [Segment] {
        let bytes = u64::from(self.segment_count) * size_of::<Segment>() as u64;
        // SAFETY: the program headers are in the first loaded segment, where the ELF header says.
        unsafe { entries(self.base() + self.segments_offset, bytes) }
    }

    fn pages_of(&self, segment: &Segment) -> Pages {
        let first = self.base() + segment.address;
        let start = first - first % page_size();
        Pages { start, len: (first + segment.memory_size).next_multiple_of(page_size()) - start }
    }

    /// Returns all of the image's pages, with adjacent segments joined so that one call can lock them.
    pub fn pages(&self) -> impl Iterator<Item = Pages> {
        let loaded = self.segments().iter().filter(|segment| segment.kind == PT_LOAD);
        let mut all = loaded.map(|segment| self.pages_of(segment)).peekable();
        core::iter::from_fn(move || {
            let mut joined = all.next()?;
            while let Some(next) = all.next_if(|next| next.start == joined.start + joined.len) {
                joined.len += next.len;
            }
            Some(joined)
        })
    }

    /// Makes the image's data read-only. Locking a writable page would copy it for each workload.
    ///
    /// # Safety
    /// No static may be written afterwards.
    pub unsafe fn freeze(&self) {
        for segment in self.segments().iter().filter(|segment| segment.kind == PT_LOAD && segment.flags & PF_W != 0) {
            let Pages { start, len } = self.pages_of(segment);
            // SAFETY: the caller says that nothing writes there again.
            unsafe { sys::protect(start, len, linux::PROT_READ) };
        }
    }
}
