//! The area is the block of memory that the harness and every task of the workload share.
//!
//! ```text
//! | header | task blocks | data | operations | log | stacks |
//!                               ^ ops        ^ log ^ stacks ^ size
//! ```
//!
//! None of it is copied on write, so a fork costs the interpreter no fault. The operations have whole pages to
//! themselves, which the workload makes read-only.
#![allow(unsafe_code)]

use super::EVENT_SIGNALS;
use core::marker::PhantomData;
use core::mem::offset_of;
use core::sync::atomic::{AtomicU32, AtomicU64};

/// The workload maps the area at this address, also after an exec.
pub const BASE: u64 = crate::native::AREA;
/// A task's stack has room for the interpreter and for a signal frame with the largest register file.
pub const STACK_SIZE: u64 = 40 << 10;

/// A number that is no task's id and no descriptor, so that the kernel refuses it. 0 would mean the calling task, and -1
/// would mean "no leader" or "no ring".
pub const NOTHING: u64 = i32::MAX as u64;

/// The layout counts the tasks and operations, and gives the offset of each part of the area.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct AreaLayout {
    pub tasks: u64,
    pub ops: u64,
    pub op_count: u64,
    pub log: u64,
    pub stacks: u64,
    pub size: u64,
    /// Only this many signals are logged.
    pub logged_signals: u64,
}

impl AreaLayout {
    /// Returns the address in the workload at which a task's stack ends.
    pub fn stack_top(&self, task: usize) -> u64 {
        BASE + self.stacks + (task as u64 + 1) * STACK_SIZE
    }
}

#[repr(C)]
struct AreaHeader {
    layout: AreaLayout,
    log_used: AtomicU64,
    signals: AtomicU64,
    /// For each signal that the workload catches, the first operation of its handler, or 0.
    handlers: [AtomicU64; EVENT_SIGNALS.len()],
}

/// The word at this address counts the signals that the tasks have caught.
pub const SIGNAL_COUNT: u64 = BASE + offset_of!(AreaHeader, signals) as u64;

pub fn handler_address(signal: i32) -> Option<u64> {
    let index = EVENT_SIGNALS.iter().position(|&(_, known)| known == signal)?;
    Some(BASE + (offset_of!(AreaHeader, handlers) + 8 * index) as u64)
}

pub const fn tid_address(task: usize) -> u64 {
    BASE + task_offset(task)
}

#[repr(C)]
pub struct TaskBlock {
    /// The kernel writes the task's id here at `clone`. It is [`NOTHING`] until then, and once the task has been
    /// waited for.
    pub tid: AtomicU64,
    /// The index of the operation that the task is at.
    pub op: AtomicU32,
    /// The harness sets the first when it has answered a request, and the second for one from a signal handler.
    pub answered: [AtomicU32; 2],
    /// The kernel clears this when the task exits, if it is a thread.
    pub running: AtomicU32,
    pub is_thread: AtomicU32,
}

pub const fn task_offset(task: usize) -> u64 {
    (size_of::<AreaHeader>() + task * size_of::<TaskBlock>()) as u64
}

/// A view of a mapping of the area. Other processes write there, so the view hands out only atomics and pointers.
pub struct Area<'a> {
    base: *mut u8,
    /// The view has its own copy of the bounds, so a workload that overwrites the header cannot mislead the harness.
    layout: AreaLayout,
    mapping: PhantomData<&'a ()>,
}

impl Area<'static> {
    /// Returns the workload's view.
    ///
    /// # Safety
    /// A whole area must be mapped at [`BASE`] for the rest of the process's life, with the header that the harness
    /// wrote. All but the operations must be writable.
    pub unsafe fn in_workload() -> Area<'static> {
        let base = BASE as *mut u8;
        // SAFETY: the caller says that the area is there, and every area starts with its layout.
        Area { base, layout: unsafe { base.cast::<AreaLayout>().read() }, mapping: PhantomData }
    }
}

impl<'a> Area<'a> {
    /// Returns the harness's view.
    ///
    /// # Safety
    /// `base` must start a page, and `layout.size` writable bytes must stay mapped there for the lifetime `'a`.
    pub unsafe fn at(base: *mut u8, layout: AreaLayout) -> Area<'a> {
        Area { base, layout, mapping: PhantomData }
    }

    pub fn layout(&self) -> &AreaLayout {
        &self.layout
    }

    /// Returns a pointer to `len` bytes, and panics unless they are all in the area.
    pub fn pointer(&self, offset: u64, len: usize) -> *mut u8 {
        assert!(offset <= self.layout.size && len as u64 <= self.layout.size - offset);
        self.base.wrapping_add(offset as usize)
    }

    /// Returns the count of bytes reserved in the log. It passes the log's size if the log has overflowed.
    pub fn log_used(&self) -> &'a AtomicU64 {
        self.word(offset_of!(AreaHeader, log_used) as u64)
    }

    pub fn task(&self, task: usize) -> &'a TaskBlock {
        assert!((task as u64) < self.layout.tasks);
        // SAFETY: the block is in bounds and aligned, and all of its fields are atomic.
        unsafe { &*self.pointer(task_offset(task), size_of::<TaskBlock>()).cast() }
    }

    pub fn word(&self, offset: u64) -> &'a AtomicU64 {
        assert!(offset.is_multiple_of(8) && !(self.layout.ops..self.layout.log).contains(&offset));
        // SAFETY: the word is in bounds, aligned and writable, and any bits are a valid value.
        unsafe { AtomicU64::from_ptr(self.pointer(offset, 8).cast()) }
    }
}
