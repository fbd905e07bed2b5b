//! Locks that hold across threads, processes and users, and go when their holder dies.
//!
//! They are open-file-description locks on bytes of `/dev/zero`, which every user may open for
//! writing, so no file is made. A waiter holds the resource's turnstile, and later comers queue
//! behind it. Taking resources in the order of [`Resource`] rules out deadlock.

use nix::errno::Errno;
use nix::fcntl::{FcntlArg, fcntl};
use std::fs::File;
use std::io;

/// How many parts each resource is shared out in.
pub const PARTS: u64 = 256;
/// Far from any range that another program might lock: "perf" in ASCII.
const BASE: u64 = 0x7065_7266 << 32;

#[derive(Clone, Copy)]
pub enum Resource {
    Pmu,
    HugePages,
    /// Each user has an allowance of their own.
    RingMemory,
    /// Every case shares it, and one that must be alone takes all of it.
    Machine,
}

#[derive(Clone, Copy)]
pub enum Share {
    Common,
    /// This many of [`PARTS`], for the holder only.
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
    /// Closing is not enough: a child between fork and exec shares the description.
    fn drop(&mut self) {
        _ = self.wait(libc::F_UNLCK, 0, 0);
    }
}

fn range(kind: i32, start: u64, len: u64) -> libc::flock {
    libc::flock { l_type: kind as _, l_whence: libc::SEEK_SET as _, l_start: start as _, l_len: len as _, l_pid: 0 }
}
