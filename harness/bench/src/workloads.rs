//! Each of these programs takes about `count` page faults.

use anyhow::{Result, bail};
use memmap2::MmapMut;
use std::hint::black_box;
use std::path::Path;

const PAGE: usize = 4096;

/// Runs a workload and writes its CPU time to `report`, so that the time can be subtracted from a recorder's.
pub fn run(name: &str, count: usize, report: &Path) -> Result<()> {
    match name {
        "threads" => std::thread::scope(|scope| {
            scope.spawn(|| churn(count / 2));
            churn(count / 2);
        }),
        "deep" => descend(100, count),
        "tasks" => spawn_many(count),
        _ => bail!("no workload is called {name}"),
    }
    // SAFETY: an all-zero rusage is valid, and getrusage writes only through the pointer.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage
    };
    Ok(std::fs::write(report, crate::measure::cpu_seconds(&usage).to_string())?)
}

fn touched(pages: usize) -> MmapMut {
    let mut memory = MmapMut::map_anon(pages * PAGE).expect("there is memory");
    memory.chunks_mut(PAGE).for_each(|page| *black_box(&mut page[0]) = 1);
    memory
}

/// Maps, touches and unmaps, in regions too small for a huge page.
fn churn(faults: usize) {
    (0..faults / 256).for_each(|_| drop(touched(256)));
}

#[inline(never)]
fn descend(depth: usize, faults: usize) {
    /// Aligning the stack for this type makes the compiler keep a frame pointer, which the kernel's unwinder needs.
    #[repr(align(64))]
    struct Aligned(usize);

    let local = Aligned(depth);
    if depth == 0 {
        churn(faults)
    } else {
        descend(depth - 1, faults)
    }
    black_box(&local.0);
}

/// Makes a thousand mappings, and then forks one child for every hundred faults. Each child adds mappings of its own.
fn spawn_many(faults: usize) {
    // The protections alternate, because adjacent mappings with the same protection would merge.
    let alternate = |_| (touched(1), touched(1).make_read_only());
    let _inherited: Vec<_> = (0..500).map(alternate).collect();
    for _ in 0..faults / 100 {
        // SAFETY: the process has one thread, and the child leaves without running destructors.
        unsafe {
            if libc::fork() == 0 {
                black_box((0..10).map(|_| touched(8).make_read_only()).collect::<Vec<_>>());
                libc::_exit(0);
            }
            libc::wait(std::ptr::null_mut());
        }
    }
}
