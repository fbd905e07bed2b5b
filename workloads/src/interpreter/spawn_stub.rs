//! The stub through which a task starts another.
//!
//! A forked child inherits page tables only for anonymous memory, so its first instruction in the interpreter would fault.
//! The stub lies in an anonymous page, and locks the interpreter and the area before the child touches them.

use crate::arch::{self, TaskEntry};
use crate::image::Pages;
use crate::protocol::SMALLEST_PAGE;
use crate::protocol::area::{self, AreaLayout};
use crate::protocol::code::SPAWN_TABLE_OFFSET;
use crate::start::page_size;
use crate::{linux, run, sys};

/// The table that follows the stub in its page. The machine code reads it by offset.
#[repr(C)]
struct SpawnTable {
    entry: TaskEntry,
    count: u64,
    ranges: [Pages; 128],
}

/// Returns the address of the stub. A gap parts it from the last stack, so that a stack dump ends with the stack.
pub fn address(layout: &AreaLayout) -> u64 {
    area::BASE + layout.size + page_size()
}

/// Puts the stub in place, with the ranges that it is to lock.
pub fn install(layout: &AreaLayout, ranges: impl Iterator<Item = Pages>) {
    const { assert!(SPAWN_TABLE_OFFSET + size_of::<SpawnTable>() <= SMALLEST_PAGE as usize) };
    let page = address(layout);
    sys::map(page, page_size(), linux::MAP_PRIVATE | linux::MAP_ANONYMOUS, -1);
    // SAFETY: the page is new and writable, and holds both parts. Once it has an entry, the zeroed table is a valid one.
    let table = unsafe {
        (page as *mut u8).copy_from_nonoverlapping(arch::spawn_stub().as_ptr(), arch::spawn_stub().len());
        let table = (page as *mut u8).add(SPAWN_TABLE_OFFSET).cast::<SpawnTable>();
        (&raw mut (*table).entry).write(run::task_entry);
        &mut *table
    };
    for range in ranges {
        table.ranges[table.count as usize] = range;
        table.count += 1;
    }
    // SAFETY: the stub has just been copied there.
    arch::publish_code(unsafe { core::slice::from_raw_parts(page as *const u8, arch::spawn_stub().len()) });
    // SAFETY: nothing writes to the page again.
    unsafe { sys::protect(page, page_size(), linux::PROT_READ | linux::PROT_EXEC) };
}
