//! The calls of ptrace and wait that the tracer makes. nix's wrappers cannot pass on a real-time signal.
#![allow(unsafe_code)]

use nix::errno::Errno;
use nix::mount::{MsFlags, mount};
use nix::sched::{CloneFlags, unshare};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

const GET_SYSCALL_INFO: u32 = 0x420e;
const LISTEN: u32 = 0x4208;
const SEIZE: u32 = 0x4206;
pub const EVENT_STOP: i32 = 128;
/// The signal that a stop at a system call reports, given `PTRACE_O_TRACESYSGOOD`.
pub const SYSCALL_STOP: i32 = libc::SIGTRAP | 0x80;

/// How a stopped task goes on.
#[derive(Clone, Copy)]
pub enum Resume {
    Run,
    ToNextSyscall,
    /// The task stays stopped until it gets SIGCONT.
    Listen,
}

pub enum SyscallStop {
    Entry { number: i64, arguments: [u64; 6] },
    Exit { result: i64 },
}

/// Makes a request that neither reads nor writes this process's memory.
fn request(request: u32, task: Pid, data: usize) -> Result<(), Errno> {
    // SAFETY: each caller's request takes `data` as a number.
    Errno::result(unsafe { libc::syscall(libc::SYS_ptrace, request, task.as_raw(), 0usize, data) }).map(drop)
}

/// Starts a command in a session of its own, traced by this thread with these options. It has not run any of its code yet.
///
/// With `has_own_mounts`, a file system that the command mounts stays invisible to other programs and goes with it.
pub fn start(command: &mut Command, options: i32, has_own_mounts: bool) -> io::Result<Pid> {
    let prepare = move || {
        nix::unistd::setsid()?;
        nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?;
        // A process that may not make a mount namespace may not mount anything either.
        if has_own_mounts && unshare(CloneFlags::CLONE_NEWNS).is_ok() {
            _ = mount(None::<&str>, c"/", None::<&str>, MsFlags::MS_REC | MsFlags::MS_SLAVE, None::<&str>);
        }
        Ok(request(libc::PTRACE_TRACEME as _, Pid::from_raw(0), 0)?)
    };
    // SAFETY: the closure only makes system calls, and allocates nothing.
    unsafe { command.pre_exec(prepare) };
    let pid = Pid::from_raw(perfspec_workloads::spawn(command)?.id().cast_signed());
    // Only a task that was seized can be left stopped by a signal, and a traced task cannot be seized. So the task is
    // released into a stop at its exec, and seized there.
    let seize = || {
        wait(Some(pid), 0)?;
        request(libc::PTRACE_DETACH as _, pid, libc::SIGSTOP as usize)?;
        wait(Some(pid), libc::WUNTRACED)?;
        request(SEIZE, pid, options as usize)?;
        kill(pid, Signal::SIGCONT)
    };
    seize().inspect_err(|_| _ = kill(pid, Signal::SIGKILL).and_then(|()| wait(Some(pid), 0)))?;
    Ok(pid)
}

/// Checks that this process may trace its children.
pub fn is_allowed() -> Result<(), String> {
    let mut command = Command::new("/proc/self/exe");
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let pid = start(&mut command, libc::PTRACE_O_EXITKILL, false).map_err(|error| error.to_string())?;
    _ = kill(pid, Signal::SIGKILL);
    while wait(Some(pid), 0).is_ok_and(|(_, status)| libc::WIFSTOPPED(status)) {}
    Ok(())
}

/// Waits for a task that this thread has started or traces, and returns it with its wait status.
pub fn wait(task: Option<Pid>, flags: i32) -> Result<(Pid, i32), Errno> {
    let (task, mut status) = (task.map_or(-1, Pid::as_raw), 0);
    loop {
        // SAFETY: the kernel writes only the status.
        match Errno::result(unsafe { libc::waitpid(task, &mut status, flags | libc::__WALL | libc::__WNOTHREAD) }) {
            Err(Errno::EINTR) => {}
            result => return result.map(|task| (Pid::from_raw(task), status)),
        }
    }
}

/// Lets a stopped task go on, with this signal or with 0. That fails only if the task has just been killed.
pub fn resume(task: Pid, how: Resume, signal: i32) {
    let number = match how {
        Resume::Run => libc::PTRACE_CONT as _,
        Resume::ToNextSyscall => libc::PTRACE_SYSCALL as _,
        Resume::Listen => LISTEN,
    };
    _ = request(number, task, signal as usize);
}

pub fn set_options(task: Pid, options: i32) {
    _ = request(libc::PTRACE_SETOPTIONS as _, task, options as usize);
}

/// Returns the new task of a fork or a clone, or the former id of a thread that has called exec.
pub fn event_task(task: Pid) -> Option<Pid> {
    nix::sys::ptrace::getevent(task).ok().map(|id| Pid::from_raw(id as i32))
}

/// Describes the system call at which a task has stopped. That needs Linux 5.3.
pub fn syscall_stop(task: Pid) -> Result<SyscallStop, Errno> {
    // `struct ptrace_syscall_info` has the kind of stop, two registers, and then the number and arguments or the result.
    let mut info = [0u64; 11];
    // SAFETY: the kernel writes at most the given size.
    Errno::result(unsafe {
        libc::syscall(libc::SYS_ptrace, GET_SYSCALL_INFO, task.as_raw(), size_of_val(&info), info.as_mut_ptr())
    })?;
    let [kind, _, _, first, arguments @ .., _] = info;
    Ok(if kind.to_ne_bytes()[0] == 1 {
        SyscallStop::Entry { number: first as i64, arguments }
    } else {
        SyscallStop::Exit { result: first as i64 }
    })
}

/// Sends any signal, including a real-time one.
pub fn signal(process: Pid, signal: i32) {
    // SAFETY: the call has no pointer.
    unsafe { libc::kill(process.as_raw(), signal) };
}
