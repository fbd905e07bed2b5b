// The numbers that both the harness and the workload's interpreter need. The interpreter includes this file.

/// The workload maps the memory that it shares with the harness at this address.
pub const AREA: u64 = 0x1000_0000_0000;

/// The bits in an ioctl's number for no argument, for one that the kernel reads, and for one that it writes.
pub const IOCTL_DIRECTIONS: [u64; 3] = [0, 1 << 30, 2 << 30];

pub const SYS_clock_gettime: i64 = 228;
pub const SYS_clone: i64 = 56;
pub const SYS_close: i64 = 3;
pub const SYS_connect: i64 = 42;
pub const SYS_dup3: i64 = 292;
pub const SYS_exit: i64 = 60;
pub const SYS_exit_group: i64 = 231;
pub const SYS_futex: i64 = 202;
pub const SYS_getpid: i64 = 39;
pub const SYS_getrusage: i64 = 98;
pub const SYS_madvise: i64 = 28;
pub const SYS_mlock: i64 = 149;
pub const SYS_mmap: i64 = 9;
pub const SYS_mprotect: i64 = 10;
pub const SYS_nanosleep: i64 = 35;
pub const SYS_openat: i64 = 257;
pub const SYS_perf_event_open: i64 = 298;
pub const SYS_prctl: i64 = 157;
pub const SYS_pread64: i64 = 17;
pub const SYS_recvmsg: i64 = 47;
pub const SYS_rt_sigaction: i64 = 13;
pub const SYS_rt_sigprocmask: i64 = 14;
pub const SYS_rt_sigreturn: i64 = 15;
pub const SYS_rt_sigtimedwait: i64 = 128;
pub const SYS_sendmsg: i64 = 46;
pub const SYS_set_mempolicy: i64 = 238;
pub const SYS_setpgid: i64 = 109;
pub const SYS_socket: i64 = 41;
pub const SYS_tgkill: i64 = 234;
pub const SYS_wait4: i64 = 61;
pub const SYS_write: i64 = 1;
