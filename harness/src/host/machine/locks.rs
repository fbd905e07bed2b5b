//! Locks that work across threads, processes and users, and are released when their holder dies.
//!
//! The locks are open file description (OFD) locks on byte ranges of `/dev/zero`. Every user may open that device for
//! writing, so no lock file is needed. Each resource has one extra byte, its turnstile. A waiter holds the turnstile,
//! so that later arrivals queue behind it. Taking resources in the order of [`Resource`] prevents deadlock.

use nix::errno::Errno;
use nix::fcntl::{FcntlArg, fcntl};
use std::fs::File;
use std::io;

/// The number of parts that each resource is divided into.
pub const PARTS: u64 = 256;
/// The first locked offset is "perf" in ASCII, far from any range that another program might lock.
const BASE: u64 = 0x7065_7266 << 32;

#[derive(Clone, Copy)]
pub enum Resource {
    Pmu,
    HugePages,
    /// Locked memory for ring buffers. Each user has a separate allowance.
    RingMemory,
    /// Every case takes a shared lock on the machine, except that a case that must run alone takes an exclusive one.
    Machine,
    /// Code that lists the CPUs takes a shared lock, and a case that takes a CPU offline takes an exclusive one.
    Cpus,
}

#[derive(Clone, Copy)]
pub enum Share {
    /// A shared lock on the whole resource.
    Common,
    /// An exclusive lock on this many of the resource's [`PARTS`].
    Parts(u64),
}

pub struct Locks {
    file: File,
    base: u64,
}

impl Locks {
    pub fn new() -> io::Result<Locks> {
        Ok(Locks { file: File::options().read(true).write(true).open("/dev/zero")?, base: BASE })
    }

    /// Waits for the resource, and holds it until `self` is dropped.
    pub fn take(&self, resource: Resource, share: Share) -> io::Result<()> {
        let slot = match resource {
            Resource::RingMemory => 16 + u64::from(nix::unistd::getuid().as_raw()),
            other => other as u64,
        };
        let turnstile = self.base + slot * (PARTS + 1);
        let first = turnstile + 1;
        self.wait(libc::F_WRLCK, turnstile, 1)?;
        match share {
            Share::Common => self.wait(libc::F_RDLCK, first, PARTS)?,
            Share::Parts(parts) => {
                let mut places = (0..PARTS / parts).map(|index| first + index * parts);
                if !places
                    .any(|start| fcntl(&self.file, FcntlArg::F_OFD_SETLK(&range(libc::F_WRLCK, start, parts))).is_ok())
                {
                    self.wait(libc::F_WRLCK, first, parts)?;
                }
            }
        }
        self.wait(libc::F_UNLCK, turnstile, 1)
    }

    fn wait(&self, kind: i32, start: u64, len: u64) -> io::Result<()> {
        loop {
            match fcntl(&self.file, FcntlArg::F_OFD_SETLKW(&range(kind, start, len))) {
                Err(Errno::EINTR) => {}
                result => return Ok(result.map(drop)?),
            }
        }
    }
}

impl Drop for Locks {
    /// Unlocks explicitly. Closing the file is not enough, because a child between fork and exec shares the open file
    /// description.
    fn drop(&mut self) {
        _ = self.wait(libc::F_UNLCK, 0, 0);
    }
}

fn range(kind: i32, start: u64, len: u64) -> libc::flock {
    libc::flock { l_type: kind as _, l_whence: libc::SEEK_SET as _, l_start: start as _, l_len: len as _, l_pid: 0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
    use std::thread;

    /// Takes a lock in a byte range that only this test uses, so that the test and real runs do not block each other.
    fn take(test: u64, share: Share) -> Locks {
        let mut locks = Locks::new().unwrap();
        locks.base = (u64::from(std::process::id()) << 8 | test) << 16;
        locks.take(Resource::Pmu, share).unwrap();
        locks
    }

    #[test]
    fn no_more_parts_are_out_than_there_are() {
        let out = AtomicU64::new(0);
        let hold = |parts| {
            let _locks = take(0, Share::Parts(parts));
            assert!(out.fetch_add(parts, SeqCst) + parts <= PARTS);
            thread::yield_now();
            out.fetch_sub(parts, SeqCst);
        };
        thread::scope(|scope| {
            for parts in [PARTS, 200, 129, 100, 100, 60, 1] {
                scope.spawn(move || (0..50).for_each(|_| hold(parts)));
            }
        });
    }

    #[test]
    fn shares_that_fit_are_held_at_once() {
        drop([0; 4].map(|_| take(1, Share::Parts(PARTS / 4))));
        let all = [0; 4].map(|_| take(1, Share::Common));
        let mut probe = range(libc::F_WRLCK, all[0].base + 1, 1);
        fcntl(&Locks::new().unwrap().file, FcntlArg::F_OFD_GETLK(&mut probe)).unwrap();
        assert_eq!(i32::from(probe.l_type), libc::F_RDLCK);
    }

    #[test]
    fn a_waiter_for_all_of_it_is_not_overtaken() {
        let (first, turn) = (take(2, Share::Common), AtomicU64::new(0));
        let in_turn = |share| (take(2, share), turn.fetch_add(1, SeqCst)).1;
        let turnstile_is_held = || {
            let mut probe = range(libc::F_WRLCK, first.base, 1);
            fcntl(&first.file, FcntlArg::F_OFD_GETLK(&mut probe)).unwrap();
            i32::from(probe.l_type) == libc::F_WRLCK
        };
        thread::scope(|scope| {
            let alone = scope.spawn(|| in_turn(Share::Parts(PARTS)));
            while !turnstile_is_held() {
                thread::yield_now();
            }
            let later = scope.spawn(|| in_turn(Share::Common));
            thread::yield_now();
            first.wait(libc::F_UNLCK, 0, 0).unwrap();
            assert_eq!((alone.join().unwrap(), later.join().unwrap()), (0, 1));
        });
    }
}
