//! The interpreter: the small executable that runs as each workload. `build.rs` compiles it apart from the library.
//!
//! The interpreter must cause no fault and no mapping that a step did not ask for. So it has no libc and no allocator, and
//! once a task runs operations, it writes only to the area that it shares with the harness. Its few pages are cheap to lock.
#![no_std]
#![no_main]

mod arch;
mod budget;
mod image;
mod linux;
#[allow(dead_code, non_upper_case_globals)]
mod native {
    include!(concat!(env!("PERFSPEC_ARCH_FOLDER"), "/numbers.rs"));
}
#[path = "../protocol/mod.rs"]
mod protocol;
mod readings;
mod run;
mod server;
mod signals;
mod socket;
mod spawn_stub;
mod start;
mod sys;
mod tasks;

/// The harness reports the trap as a crash, at the step that the task had reached.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    arch::trap()
}

/// The prebuilt `core` refers to this symbol, though nothing here unwinds.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}
