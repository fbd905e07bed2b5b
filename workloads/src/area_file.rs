//! The file behind a workload's area, and the harness's mapping of it.
#![allow(unsafe_code)]

use crate::area::{Area, AreaLayout};
use crate::compile::Program;
use crate::op::Op;
use memmap2::MmapRaw;
use nix::fcntl::{FcntlArg, SealFlag, fcntl};
use nix::sys::memfd::{MFdFlags, memfd_create};
use std::cell::Cell;
use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::os::fd::{AsFd, BorrowedFd};
use std::rc::Rc;

/// A larger file than this is not kept for the next workload.
const MOST_KEPT: usize = 512 << 10;

thread_local! {
    /// The memory of this thread's last workload. Clearing it is much cheaper than having the kernel allocate new pages.
    static SPARE: Cell<Option<Rc<Memory>>> = const { Cell::new(None) };
}

struct Memory {
    file: File,
    mapping: MmapRaw,
}

impl Memory {
    fn new(size: u64) -> io::Result<Memory> {
        let file = File::from(memfd_create(c"perfspec", MFdFlags::MFD_CLOEXEC | MFdFlags::MFD_ALLOW_SEALING)?);
        file.set_len(size)?;
        // A step or a program can reach the descriptor. Its writes must land after the area, and shrinking the file would
        // crash the harness.
        (&file).seek(SeekFrom::Start(size))?;
        fcntl(&file, FcntlArg::F_ADD_SEALS(SealFlag::F_SEAL_SHRINK))?;
        Ok(Memory { mapping: MmapRaw::map_raw(&file)?, file })
    }
}

pub(crate) struct AreaFile {
    memory: Rc<Memory>,
    pub layout: AreaLayout,
}

impl AreaFile {
    /// Makes an area that holds the program, and zeros everywhere else.
    pub fn with(program: &Program) -> io::Result<AreaFile> {
        let (layout, data, ops) = (program.layout, program.data.as_slice(), program.ops.as_slice());
        let spare = SPARE.take().filter(|spare| layout.size <= spare.mapping.len() as u64);
        let stale_bytes = if spare.is_some() { layout.size as usize } else { 0 };
        let memory = spare.map_or_else(|| Memory::new(layout.size).map(Rc::new), Ok)?;
        let file = AreaFile { memory, layout };
        let area = file.view();
        // SAFETY: `pointer` checks the bounds, both typed parts start a page, and no other process has the mapping.
        unsafe {
            area.pointer(0, stale_bytes).write_bytes(0, stale_bytes);
            area.pointer(0, data.len()).copy_from(data.as_ptr(), data.len());
            area.pointer(0, size_of::<AreaLayout>()).cast::<AreaLayout>().write(layout);
            area.pointer(layout.ops, size_of_val(ops)).cast::<Op>().copy_from(ops.as_ptr(), ops.len());
        }
        Ok(file)
    }

    pub fn view(&self) -> Area<'_> {
        // SAFETY: the mapping is at least as large as the layout says, and the view borrows it.
        unsafe { Area::at(self.memory.mapping.as_mut_ptr(), self.layout) }
    }

    /// Offers the memory to this thread's next workload. Call it only if the workload is gone, and cannot have
    /// changed the descriptor or passed it on.
    pub fn recycle(&self) {
        SPARE.set((self.memory.mapping.len() <= MOST_KEPT).then(|| Rc::clone(&self.memory)));
    }
}

impl AsFd for AreaFile {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.memory.file.as_fd()
    }
}

pub(crate) fn free_spare() {
    SPARE.take();
}
