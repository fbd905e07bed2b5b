//! Shares this process's file descriptors among the cases that it runs at once.

use nix::sys::resource::{Resource, getrlimit, setrlimit};
use perfspec_core::needs::{Capability, Missing};
use std::sync::{Condvar, LazyLock, Mutex, PoisonError};

/// File descriptors reserved for the standard streams, probes, mounts and result files.
const FOR_THE_RUN: u64 = 32;
/// The approximate number of file descriptors that a case needs for its locks and for starting its workload.
const FOR_EACH_CASE: u64 = 16;

/// The limit on open files. First use raises the soft limit to the hard limit, and workloads inherit it.
static LIMIT: LazyLock<u64> = LazyLock::new(|| match getrlimit(Resource::RLIMIT_NOFILE) {
    Ok((soft, hard)) => setrlimit(Resource::RLIMIT_NOFILE, hard, hard).map_or(soft, |()| hard),
    Err(_) => u64::MAX,
});
static TAKEN: Mutex<u64> = Mutex::new(0);
static RETURNED: Condvar = Condvar::new();

/// A reservation of file descriptors, which ends when the lease is dropped.
pub struct Lease(u64);

pub fn check_room(count: u64) -> Result<(), Missing> {
    let (needed, limit) = (count.saturating_add(FOR_THE_RUN + FOR_EACH_CASE), *LIMIT);
    if needed <= limit {
        return Ok(());
    }
    let why = format!("the case needs {needed} file descriptors, but the limit is {limit}");
    Err(Missing::new(Capability::Descriptors, why, "raise `ulimit -Hn` (Docker: `--ulimit nofile=65536`)"))
}

/// Waits until `count` file descriptors are free, and reserves them.
pub fn lease(count: u64) -> Result<Lease, Missing> {
    check_room(count)?;
    let count = count + FOR_EACH_CASE;
    let mut taken = TAKEN.lock().unwrap_or_else(PoisonError::into_inner);
    let must_wait = |taken: &mut u64| *taken + count > *LIMIT - FOR_THE_RUN;
    if must_wait(&mut taken) {
        // Each waiting thread would otherwise hold descriptors that no lease covers.
        perfspec_workloads::Workload::free_spares();
    }
    let taken = RETURNED.wait_while(taken, must_wait);
    *taken.unwrap_or_else(PoisonError::into_inner) += count;
    Ok(Lease(count))
}

impl Drop for Lease {
    fn drop(&mut self) {
        *TAKEN.lock().unwrap_or_else(PoisonError::into_inner) -= self.0;
        RETURNED.notify_all();
    }
}
