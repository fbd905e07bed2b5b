//! The fork server, which waits for the harness and forks a workload for each case.
//!
//! The server itself never runs a step or opens an event, so every workload starts from the same state.

use crate::protocol::{AREA_FD, SERVER_FD, SOCKET_FD};
use crate::sys::{self, call};
use crate::{linux, socket};

/// Serves until the harness closes the socket. It returns only in a new workload, with the descriptors in their places.
pub fn serve() {
    // SAFETY: the kernel only reads the name.
    unsafe { call(linux::SYS_prctl, [linux::PR_SET_NAME as u64, c"perfspec-server".as_ptr() as u64]) };
    // Received descriptors take the lowest free numbers, so the area and the socket arrive where they belong.
    const { assert!(AREA_FD == SERVER_FD + 1 && SOCKET_FD == SERVER_FD + 2) };
    [AREA_FD, SOCKET_FD].into_iter().for_each(sys::close);
    while let Some(received @ [AREA_FD, SOCKET_FD, stderr]) = socket::receive_descriptors(SERVER_FD) {
        // With `CLONE_PARENT` the workload is the harness's own child, which the harness can wait for.
        // SAFETY: without `CLONE_VM` the call is a fork, and this process has one thread.
        let pid = unsafe { call(linux::SYS_clone, [(linux::CLONE_PARENT | linux::SIGCHLD) as u64]) };
        if pid == 0 {
            // Standard input and output are opened anew, or else all workloads would share their flags.
            sys::close(0);
            // SAFETY: the kernel only reads the path, and nothing uses the descriptors that are replaced.
            unsafe {
                let null = [linux::AT_FDCWD as u64, c"/dev/null".as_ptr() as u64, linux::O_RDWR as u64];
                sys::required("opening /dev/null", call(linux::SYS_openat, null));
                sys::required("dup3", call(linux::SYS_dup3, [0, 1]));
                sys::required("dup3", call(linux::SYS_dup3, [stderr as u64, SERVER_FD as u64]));
                sys::required("setpgid", call(linux::SYS_setpgid, [0, 0]));
            }
            return sys::close(stderr);
        }
        received.into_iter().for_each(sys::close);
        socket::send(SERVER_FD, &[pid as u32], None);
    }
    sys::exit_process(0)
}
