// The numbers that both the harness and the workload's interpreter need. The interpreter includes this file.

/// The workload maps the memory that it shares with the harness at this address. It and the regions above it fit
/// in the 39 address bits of the smallest usual kernel.
pub const AREA: u64 = 0x10_0000_0000;

/// The bits in an ioctl's number for no argument, for one that the kernel reads, and for one that it writes.
pub const IOCTL_DIRECTIONS: [u64; 3] = [0, 1 << 30, 2 << 30];

pub const SYS_clock_gettime: i64 = 113;
pub const SYS_clone: i64 = 220;
pub const SYS_close: i64 = 57;
pub const SYS_connect: i64 = 203;
pub const SYS_dup3: i64 = 24;
pub const SYS_exit: i64 = 93;
pub const SYS_exit_group: i64 = 94;
pub const SYS_futex: i64 = 98;
pub const SYS_getpid: i64 = 172;
pub const SYS_getrusage: i64 = 165;
pub const SYS_madvise: i64 = 233;
pub const SYS_mlock: i64 = 228;
pub const SYS_mmap: i64 = 222;
pub const SYS_mprotect: i64 = 226;
pub const SYS_nanosleep: i64 = 101;
pub const SYS_openat: i64 = 56;
pub const SYS_perf_event_open: i64 = 241;
pub const SYS_prctl: i64 = 167;
pub const SYS_pread64: i64 = 67;
pub const SYS_recvmsg: i64 = 212;
pub const SYS_rt_sigaction: i64 = 134;
pub const SYS_rt_sigprocmask: i64 = 135;
pub const SYS_rt_sigreturn: i64 = 139;
pub const SYS_rt_sigtimedwait: i64 = 137;
pub const SYS_sendmsg: i64 = 211;
pub const SYS_set_mempolicy: i64 = 237;
pub const SYS_setpgid: i64 = 154;
pub const SYS_socket: i64 = 198;
pub const SYS_tgkill: i64 = 131;
pub const SYS_wait4: i64 = 260;
pub const SYS_write: i64 = 64;
