//! Passes capabilities on to the interpreter when they come from the harness's own file, as `setcap` gives them.
//!
//! The interpreter is another file, so its exec would drop them, and it could not open the events that the harness probed.
#![allow(unsafe_code)]

use nix::errno::Errno;
use std::io;

/// Whether the harness gained privilege from its own file, other than by becoming root.
pub fn has_file_capabilities() -> bool {
    // SAFETY: neither call takes a pointer.
    unsafe { libc::getauxval(libc::AT_SECURE) != 0 && libc::geteuid() != 0 }
}

/// Makes the calling thread's permitted capabilities ambient, so that they survive an exec. It only makes system calls.
pub(crate) fn make_ambient() -> io::Result<()> {
    const VERSION_3: u32 = 0x2008_0522;
    let mut header = [VERSION_3, 0];
    // Each half of the capabilities has an effective, a permitted and an inheritable word.
    let mut sets = [[0u32; 3]; 2];
    // SAFETY: the kernel reads and writes only the header and the two halves, which are locals.
    unsafe {
        Errno::result(libc::syscall(libc::SYS_capget, &raw mut header, &raw mut sets))?;
        sets = sets.map(|[effective, permitted, _]| [effective, permitted, permitted]);
        Errno::result(libc::syscall(libc::SYS_capset, &raw mut header, &raw const sets))?;
        for capability in (0..64).filter(|bit| sets[bit / 32][1] >> (bit % 32) & 1 == 1) {
            Errno::result(libc::prctl(libc::PR_CAP_AMBIENT, libc::PR_CAP_AMBIENT_RAISE, capability, 0usize, 0usize))?;
        }
    }
    Ok(())
}
