//! Reads an event from user space, through its control page.

use crate::arch;
use crate::protocol::log::PAGE_WORDS;
use core::sync::atomic::{Ordering, compiler_fence};

/// Returns the start of a control page, the counter that it names and the time-stamp counter, as they were between two
/// updates of the page.
///
/// # Safety
/// A control page must be mapped at this address. If a step has unmapped it, the workload crashes and says so.
pub unsafe fn control_page(address: u64) -> [u64; PAGE_WORDS + 2] {
    const CAP_USER_RDPMC: u64 = 1 << 2;
    // SAFETY: the caller says that the page is there, and these words are aligned and within it.
    let word = |index: usize| unsafe { (address as *const u64).add(index).read_volatile() };
    loop {
        let mut words = [0; PAGE_WORDS + 2];
        // This word has the lock in its lower half, and the counter's index in its upper.
        let before = word(1);
        compiler_fence(Ordering::SeqCst);
        for (index, copy) in words[..PAGE_WORDS].iter_mut().enumerate() {
            *copy = word(index);
        }
        if before >> 32 != 0 && words[5] & CAP_USER_RDPMC != 0 {
            words[PAGE_WORDS] = arch::counter((before >> 32) as u32 - 1);
        }
        words[PAGE_WORDS + 1] = arch::timestamp();
        compiler_fence(Ordering::SeqCst);
        if before.is_multiple_of(2) && word(1) == before {
            return words;
        }
    }
}
