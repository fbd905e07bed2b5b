//! What the harness and the interpreter agree on. Both compile these files, so the files use only `core`, and every type
//! that lies in shared memory has a fixed representation.

// Each side uses only its own half.
#![allow(dead_code)]

pub mod area;
pub mod code;
pub mod log;
pub mod one_of;
pub mod op;

use crate::linux;

/// No machine has smaller pages than this.
pub const SMALLEST_PAGE: u64 = 4 << 10;

/// The index of the task that runs `setup` and `workload`.
pub const MAIN_TASK: usize = 0;

/// A workload has the area and its socket to the harness at these descriptors, which survive an exec.
pub const AREA_FD: i32 = 3;
pub const SOCKET_FD: i32 = 4;

/// The fork server's socket to the harness. In each workload, the pipe for standard error replaces it.
pub const SERVER_FD: i32 = 2;

/// The first argument with which an `exec` step starts the interpreter. The second is the index of the task. An
/// interpreter with only one argument takes that as the name of the abstract socket at which the harness waits for it.
pub const ROLE_FLAG: &str = "--perfspec-workload";

/// Signals that the workload catches and logs. `SIGRT` is a real-time one, so none are merged.
pub const EVENT_SIGNALS: [(&str, i32); 5] = [
    ("SIGIO", linux::SIGIO),
    ("SIGTRAP", linux::SIGTRAP),
    ("SIGUSR1", linux::SIGUSR1),
    ("SIGUSR2", linux::SIGUSR2),
    ("SIGRT", 40),
];
