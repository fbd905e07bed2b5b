//! The memory that the kernel shares for one event, and the barriers that go with it.
#![allow(unsafe_code)]

use super::drain::Memory;
use memmap2::{MmapOptions, MmapRaw};
use nix::errno::Errno;
use perf_event_open_sys::bindings::perf_event_mmap_page as Page;
use perfspec_arch::Target;
use perfspec_workloads::ioctl;
use std::fs::File;
use std::io;
use std::mem::offset_of;
use std::os::fd::AsRawFd;
use std::sync::atomic::{AtomicU64, Ordering, fence};

/// The control page's words that a reader uses, by offset.
pub const DATA_HEAD: usize = offset_of!(Page, data_head);
pub const DATA_TAIL: usize = offset_of!(Page, data_tail);
pub const AUX_HEAD: usize = offset_of!(Page, aux_head);
pub const AUX_TAIL: usize = offset_of!(Page, aux_tail);
pub const AUX_OFFSET: usize = offset_of!(Page, aux_offset);
pub const AUX_SIZE: usize = offset_of!(Page, aux_size);
const LOCK: usize = offset_of!(Page, lock);

/// A control page with its data pages, or an AUX area.
pub struct SharedPages {
    map: MmapRaw,
    /// Where the data starts.
    skip: u64,
    writable: bool,
}

impl SharedPages {
    pub fn ring(event: &File, pages: u64, writable: bool) -> io::Result<SharedPages> {
        SharedPages::new(event, 0, Target::native().page(), pages, writable)
    }

    pub fn aux(event: &File, offset: u64, pages: u64, writable: bool) -> io::Result<SharedPages> {
        SharedPages::new(event, offset, 0, pages, writable)
    }

    fn new(event: &File, offset: u64, skip: u64, pages: u64, writable: bool) -> io::Result<SharedPages> {
        let mut options = MmapOptions::new();
        options.offset(offset).len((skip + pages * Target::native().page()) as usize);
        let map = if writable { options.map_raw(event) } else { options.map_raw_read_only(event) }?;
        Ok(SharedPages { map, skip, writable })
    }

    pub fn len(&self) -> u64 {
        self.map.len() as u64
    }

    fn word(&self, offset: usize) -> &AtomicU64 {
        assert!(offset.is_multiple_of(8) && (offset as u64) < self.skip);
        // SAFETY: an aligned word of the control page, which the kernel too accesses whole.
        unsafe { AtomicU64::from_ptr(self.map.as_mut_ptr().add(offset).cast()) }
    }

    /// Reads a word of the control page. The fence pairs with the kernel's write barrier between the data and the head.
    /// A relaxed load is the only kind that Rust allows on a read-only mapping.
    pub fn load(&self, offset: usize) -> u64 {
        let value = self.word(offset).load(Ordering::Relaxed);
        fence(Ordering::Acquire);
        value
    }

    /// Writes a word of the control page. Release keeps our reads of the data ahead of the tail, which the kernel
    /// checks before it writes.
    pub fn store(&self, offset: usize, value: u64) {
        if self.writable {
            self.word(offset).store(value, Ordering::Release);
        }
    }

    /// Returns a consistent copy of the control page, by the page's sequence lock.
    pub fn control_page(&self) -> Vec<u8> {
        const TRIES: usize = 100;
        let sequence = || self.load(LOCK) as u32;
        let copy = || (0..=AUX_SIZE).step_by(8).flat_map(|offset| self.load(offset).to_ne_bytes()).collect();
        let steady = (0..TRIES).find_map(|_| {
            let (before, page) = (sequence(), copy());
            (before.is_multiple_of(2) && before == sequence()).then_some(page)
        });
        steady.unwrap_or_else(copy)
    }
}

impl Memory for SharedPages {
    fn size(&self) -> u64 {
        self.len() - self.skip
    }

    fn append(&self, offset: u64, len: u64, out: &mut Vec<u8>) {
        assert!(offset + len <= self.size());
        out.reserve(len as usize);
        // SAFETY: the source is within the mapping, and the kernel leaves it alone until the tail
        // passes it or output resumes. The destination has just been reserved.
        unsafe {
            let source = self.map.as_ptr().add((self.skip + offset) as usize);
            out.as_mut_ptr().add(out.len()).copy_from_nonoverlapping(source, len as usize);
            out.set_len(out.len() + len as usize);
        }
    }
}

pub fn event_id(event: &File) -> Result<u64, Errno> {
    let mut id = 0u64;
    // SAFETY: this request writes one word to its argument.
    Errno::result(unsafe { libc::ioctl(event.as_raw_fd(), ioctl::ID as _, &raw mut id) }).map(|_| id)
}

pub fn disable(event: &File) -> Result<(), Errno> {
    // SAFETY: this request takes no pointer.
    Errno::result(unsafe { libc::ioctl(event.as_raw_fd(), ioctl::DISABLE as _, 0) }).map(drop)
}
