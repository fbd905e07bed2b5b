//! The constants of Linux that the interpreter uses, under libc's names. The library's tests compare them with libc.

#[cfg(not(test))]
pub use crate::native::*;

macro_rules! constants {
    ($test:ident, $type:ty: $($name:ident = $value:expr),* $(,)?) => {
        $(pub const $name: $type = $value;)*

        #[cfg(test)]
        #[test]
        fn $test() {
            $(assert_eq!($name, libc::$name, stringify!($name));)*
        }
    };
}

constants! { handlers_match_libc, usize: SIG_DFL = 0 }

constants! {
    flags_match_libc, i32:
    EINTR = 4, AT_FDCWD = -100, O_RDWR = 2,
    SIGILL = 4, SIGTRAP = 5, SIGBUS = 7, SIGFPE = 8, SIGKILL = 9, SIGUSR1 = 10, SIGSEGV = 11, SIGUSR2 = 12, SIGPIPE = 13,
    SIGCHLD = 17, SIGIO = 29, SIGSYS = 31,
    SIG_BLOCK = 0, SIG_SETMASK = 2, SA_SIGINFO = 4, SA_RESTART = 0x1000_0000,
    CLONE_VM = 0x100, CLONE_FS = 0x200, CLONE_FILES = 0x400, CLONE_SIGHAND = 0x800, CLONE_PARENT = 0x8000,
    CLONE_THREAD = 0x1_0000, CLONE_PARENT_SETTID = 0x10_0000, CLONE_CHILD_CLEARTID = 0x20_0000,
    PROT_READ = 1, PROT_WRITE = 2, PROT_EXEC = 4,
    MAP_SHARED = 1, MAP_PRIVATE = 2, MAP_ANONYMOUS = 0x20, MAP_FIXED_NOREPLACE = 0x10_0000,
    MADV_POPULATE_READ = 22, MPOL_LOCAL = 4,
    AF_UNIX = 1, SOCK_SEQPACKET = 5, SOL_SOCKET = 1, SCM_RIGHTS = 1, MSG_NOSIGNAL = 0x4000,
    PR_SET_PDEATHSIG = 1, PR_SET_NAME = 15, FUTEX_WAIT = 0, FUTEX_WAKE = 1,
    CLOCK_THREAD_CPUTIME_ID = 3, RUSAGE_THREAD = 1,
}
