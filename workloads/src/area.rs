//! The block of memory that the harness and every task of the workload share.
//!
//! It holds a header, a block for each task, the program's data and operations, the log and the
//! stacks. Being shared, none of it is copied on write, so a fork costs the interpreter no fault.
#![allow(unsafe_code)]

use crate::op::Op;
use std::sync::atomic::{AtomicU32, AtomicU64};

/// Where the workload maps it, in every image.
pub const BASE: u64 = 0x1000_0000_0000;
/// Room for the interpreter and a signal frame with the largest register file.
pub const STACK_SIZE: u64 = 40 << 10;

/// Offsets from the start of the area.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Layout {
    pub tasks: u64,
    pub ops: u64,
    pub op_count: u64,
    pub log: u64,
    pub stacks: u64,
    pub size: u64,
}

#[repr(C)]
pub struct Header {
    pub layout: Layout,
    /// Bytes reserved, which pass the log's size if it overflowed.
    pub log_used: AtomicU64,
}

#[repr(C)]
pub struct TaskBlock {
    /// Written by the kernel at `clone`; zero once the task has been waited for.
    pub tid: AtomicU64,
    /// Index of the operation it is at.
    pub op: AtomicU32,
    /// Set by the harness when it has answered a request.
    pub answered: AtomicU32,
    /// Of a thread: cleared by the kernel when it exits.
    pub running: AtomicU32,
    pub is_thread: AtomicU32,
}

pub const fn task_offset(task: usize) -> u64 {
    (size_of::<Header>() + task * size_of::<TaskBlock>()) as u64
}

/// A view of the area, wherever this process has it mapped.
#[derive(Clone, Copy)]
pub struct Area {
    base: *mut u8,
    /// A copy, so that a workload that scribbles on the header cannot mislead the harness.
    pub layout: Layout,
}

impl Area {
    /// # Safety
    /// `base` must point to a writable mapping of a whole program's area that outlives the view.
    pub unsafe fn at(base: *mut u8) -> Area {
        // SAFETY: every area starts with a header.
        Area { base, layout: unsafe { base.cast::<Layout>().read() } }
    }

    pub fn pointer(&self, offset: u64, len: usize) -> *mut u8 {
        assert!(offset + len as u64 <= self.layout.size);
        self.base.wrapping_add(offset as usize)
    }

    pub fn header(&self) -> &Header {
        // SAFETY: the header is at the start, and only its atomic changes.
        unsafe { &*self.base.cast() }
    }

    pub fn task(&self, task: usize) -> &TaskBlock {
        assert!((task as u64) < self.layout.tasks);
        // SAFETY: in bounds and aligned, and all of its fields are atomic.
        unsafe { &*self.pointer(task_offset(task), size_of::<TaskBlock>()).cast() }
    }

    pub fn word(&self, offset: u64) -> &AtomicU64 {
        assert!(offset.is_multiple_of(8));
        // SAFETY: in bounds and aligned, and any bits are a valid value.
        unsafe { AtomicU64::from_ptr(self.pointer(offset, 8).cast()) }
    }

    pub fn op(&self, index: u32) -> &Op {
        assert!(u64::from(index) < self.layout.op_count);
        let offset = self.layout.ops + u64::from(index) * size_of::<Op>() as u64;
        // SAFETY: this same executable wrote an `Op` there, and nothing changes it.
        unsafe { &*self.pointer(offset, size_of::<Op>()).cast() }
    }
}

impl Layout {
    /// In the workload's address space.
    pub fn stack_top(&self, task: usize) -> u64 {
        BASE + self.stacks + (task as u64 + 1) * STACK_SIZE
    }
}
