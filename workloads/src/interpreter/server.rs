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
            // SAFETY: the call has no pointer.
            sys::required("setpgid", unsafe { call(linux::SYS_setpgid, [0, 0]) });
            return take_standard_streams(stderr);
        }
        received.into_iter().for_each(sys::close);
        socket::send(SERVER_FD, &[pid as u32], None);
    }
    sys::exit_process(0)
}

/// Fetches the descriptors of one workload from the harness. A recorder such as `perf` has started this process, and
/// may have closed any descriptor that it was meant to pass on.
pub fn call_harness(name: &[u8]) {
    // The connection takes a number that is out of the way, and each number below it is then in use or set free.
    const CONNECTION: i32 = SOCKET_FD + 2;
    let first = socket::connect(name);
    if first != CONNECTION {
        // SAFETY: nothing uses the descriptor that is replaced.
        sys::required("dup3", unsafe { call(linux::SYS_dup3, [first as u64, CONNECTION as u64]) });
        sys::close(first);
    }
    for standard in 0..AREA_FD {
        // SAFETY: as above.
        sys::required("dup3", unsafe { call(linux::SYS_dup3, [CONNECTION as u64, standard as u64]) });
    }
    (AREA_FD..CONNECTION).for_each(sys::close);
    let Some([AREA_FD, SOCKET_FD, stderr]) = socket::receive_descriptors(CONNECTION) else { sys::exit_process(1) };
    sys::close(CONNECTION);
    take_standard_streams(stderr);
}

/// Opens standard input and output anew, or else all workloads would share their flags.
fn take_standard_streams(stderr: i32) {
    sys::close(0);
    // SAFETY: the kernel only reads the path, and nothing uses the descriptors that are replaced.
    unsafe {
        let null = [linux::AT_FDCWD as u64, c"/dev/null".as_ptr() as u64, linux::O_RDWR as u64];
        sys::required("opening /dev/null", call(linux::SYS_openat, null));
        sys::required("dup3", call(linux::SYS_dup3, [0, 1]));
        sys::required("dup3", call(linux::SYS_dup3, [stderr as u64, SERVER_FD as u64]));
    }
    sys::close(stderr);
}
