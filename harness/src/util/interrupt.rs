//! Handles SIGINT, SIGTERM and SIGHUP. They end the process at once, except while a file is being written. Workloads,
//! scratch files and host changes are not cleaned up here, because their cleanup must work after SIGKILL too.

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

static WRITING: Mutex<()> = Mutex::new(());
static LAST_ACT: Mutex<Option<Box<dyn FnOnce() + Send>>> = Mutex::new(None);
static ARRIVED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub fn watch() -> io::Result<()> {
    let watched = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal)).collect::<Vec<_>>();
    for &signal in &watched {
        // A second signal ends the process even during a write.
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&ARRIVED))?;
        signal_hook::flag::register(signal, Arc::clone(&ARRIVED))?;
    }
    let mut signals = Signals::new(watched)?;
    std::thread::Builder::new().name("interrupt".into()).spawn(move || {
        if let Some(signal) = signals.forever().next() {
            LAST_ACT.lock().unwrap_or_else(PoisonError::into_inner).take().into_iter().for_each(|act| act());
            let _no_more_writes = postpone();
            // Dying by the signal tells a shell to stop its loop too.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

/// Whether this process ignores a signal. `nohup` asks for a hang-up to be ignored, and a handler would undo that.
fn is_ignored(signal: i32) -> bool {
    let ignored = || {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        u64::from_str_radix(status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?.trim(), 16).ok()
    };
    signal == SIGHUP && ignored().is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}

/// Sets the one thing to do when such a signal arrives, before it ends the process.
pub fn before_ending(act: impl FnOnce() + Send + 'static) {
    *LAST_ACT.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(act));
}

/// Delays the effect of these signals until the guard is dropped.
pub fn postpone() -> MutexGuard<'static, ()> {
    WRITING.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn has_arrived() -> bool {
    ARRIVED.load(Ordering::SeqCst)
}

/// Blocks for ever once a signal has arrived. The signal may have hit a workload too, so its outcome must not be
/// reported.
pub fn halt_if_arrived() {
    while has_arrived() {
        std::thread::park();
    }
}
