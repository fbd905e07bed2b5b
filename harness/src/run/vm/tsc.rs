//! Measures the frequency of the host's time-stamp counter (TSC), which an emulated guest shares.
//!
//! A kernel calibrates the TSC against other timers as it boots, and that can fail on a busy host. perf's clock is then
//! coarse, and differs between CPUs.

use std::time::{Duration, Instant};

/// Returns the boot parameter that gives the kernel the TSC frequency. Linux supports it from 5.8 on.
pub fn boot_parameter() -> String {
    let (began, first) = reading();
    std::thread::sleep(Duration::from_millis(20));
    let (ended, last) = reading();
    format!("tsc_early_khz={}", u128::from(last.wrapping_sub(first)) * 1_000_000 / (ended - began).as_nanos())
}

/// Reads both clocks several times, and keeps the pair that was interrupted least.
fn reading() -> (Instant, u64) {
    let pairs = [(); 8].map(|()| {
        let (before, ticks) = (Instant::now(), ticks());
        (before.elapsed(), before, ticks)
    });
    let (_, time, ticks) = pairs.into_iter().fold(pairs[0], Ord::min);
    (time, ticks)
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
fn ticks() -> u64 {
    // SAFETY: every x86-64 CPU has the instruction, and it touches no memory.
    unsafe { std::arch::x86_64::_rdtsc() }
}

/// Never called, because guests run only on x86-64 hosts.
#[cfg(not(target_arch = "x86_64"))]
fn ticks() -> u64 {
    0
}
