//! What happens between the interpreter's entry point and a task's first operation.

use crate::image::{Image, Pages};
use crate::protocol::area::{self, AreaLayout};
use crate::protocol::log::Kind;
use crate::protocol::{AREA_FD, MAIN_TASK};
use crate::run::{ENVIRONMENT, RunningTask, task_entry};
use crate::sys::{self, call};
use crate::{arch, linux, server, signals, spawn_stub};
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;

/// It is written once, before anything uses it.
static PAGE_SIZE: AtomicU64 = AtomicU64::new(0);

pub fn page_size() -> u64 {
    PAGE_SIZE.load(Relaxed)
}

/// Runs as the fork server, as a workload that a recorder has started, or as the task whose `exec` step started this
/// process.
///
/// # Safety
/// `stack` must be the stack pointer with which the kernel started the process, and the image must be relocated.
pub unsafe extern "C" fn start(stack: *const u64, image: &Image) -> ! {
    // SAFETY: the stack holds the count of arguments, then the arguments and a null, and then the environment.
    let (arguments, environment) = unsafe {
        let count = stack.read() as usize;
        (core::slice::from_raw_parts(stack.add(1).cast::<*const u8>(), count), stack.add(count + 2))
    };
    ENVIRONMENT.store(environment as u64, Relaxed);
    // SAFETY: this is the environment with which the kernel started the process.
    PAGE_SIZE.store(unsafe { page_size_behind(environment) }, Relaxed);
    sys::mask_signals(linux::SIG_SETMASK, u64::MAX);
    signals::install();
    // NUMA balancing unmaps pages to see who touches them, unless the task has a memory policy.
    // SAFETY: this policy takes no mask of nodes.
    unsafe { call(linux::SYS_set_mempolicy, [linux::MPOL_LOCAL as u64]) };

    // SAFETY: each argument ends with a NUL.
    let resumed = arguments.get(2).map(|&index| decimal(unsafe { text(index) }));
    if resumed.is_none() {
        // SAFETY: both statics have been written.
        unsafe { image.freeze() };
        match arguments.get(1) {
            // SAFETY: the argument ends with a NUL.
            Some(&name) => server::call_harness(unsafe { text(name) }),
            None => server::serve(),
        }
    }
    prepare_memory(image);

    let task = RunningTask::new(resumed.unwrap_or(MAIN_TASK));
    task.log(Kind::Image, 0, arch::functions().as_ptr() as i64, &[]);
    let block = task.area.task(task.index);
    match resumed {
        Some(_) => _ = block.op.fetch_add(1, Relaxed),
        None => block.tid.store(sys::pid() as u64, Relaxed),
    }
    sys::mask_signals(linux::SIG_SETMASK, 0);
    // SAFETY: the task's stack is its own, and any earlier image of the task is gone.
    unsafe { arch::run_on_stack(task.area.layout().stack_top(task.index), task_entry, task.index as u64) }
}

/// # Safety
/// The environment must end with a null, and be followed by the kernel's auxiliary vector, which has the page size.
unsafe fn page_size_behind(environment: *const u64) -> u64 {
    const AT_PAGESZ: u64 = 6;
    // SAFETY: each search stops at an entry that the caller says is there.
    unsafe {
        let variables = (0..).take_while(|&at| environment.add(at).read() != 0).count();
        let mut entry = environment.add(variables + 1);
        while entry.read() != AT_PAGESZ {
            entry = entry.add(2);
        }
        entry.add(1).read()
    }
}

/// # Safety
/// The text must end with a NUL, and stay for the rest of the process's life.
unsafe fn text(start: *const u8) -> &'static [u8] {
    // SAFETY: reading stops at the NUL. The reads are volatile, or the compiler would call libc's `strlen`.
    unsafe { core::slice::from_raw_parts(start, (0..).take_while(|&at| start.add(at).read_volatile() != 0).count()) }
}

fn decimal(digits: &[u8]) -> usize {
    digits.iter().fold(0, |number, digit| 10 * number + usize::from(digit - b'0'))
}

/// Maps the area, and locks every page that a task will touch.
fn prepare_memory(image: &Image) {
    let layout = map_area();
    let ranges = || [Pages { start: area::BASE, len: layout.size }].into_iter().chain(image.pages());
    if layout.tasks > 1 {
        spawn_stub::install(&layout, ranges());
    }
    // SAFETY: the area and the image are readable.
    ranges().for_each(|pages| unsafe { keep_mapped(pages) });
}

/// Maps the area, with its operations read-only.
fn map_area() -> AreaLayout {
    let mut layout = AreaLayout::default();
    let arguments = [AREA_FD as u64, &raw mut layout as u64, size_of_val(&layout) as u64];
    // SAFETY: the kernel writes only to the layout, which is all integers.
    sys::required("pread", unsafe { call(linux::SYS_pread64, arguments) });
    sys::map(area::BASE, layout.size, linux::MAP_SHARED, AREA_FD);
    // SAFETY: these pages hold only operations, which the workload never writes.
    unsafe { sys::protect(area::BASE + layout.ops, layout.log - layout.ops, linux::PROT_READ) };
    layout
}

/// Locks the pages. If that is past the user's limit, it reads each of them, so that they are at least mapped.
///
/// # Safety
/// The pages must be readable.
unsafe fn keep_mapped(Pages { start, len }: Pages) {
    // SAFETY: locking changes no memory.
    if unsafe { call(linux::SYS_mlock, [start, len]) } != 0 {
        for page in (start..start + len).step_by(page_size() as usize) {
            // SAFETY: the caller says that the page is readable.
            unsafe { (page as *const u8).read_volatile() };
        }
    }
}
