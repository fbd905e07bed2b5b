//! Starts workloads. Each thread keeps one interpreter running as a fork server, because a fork costs much less than an exec.
#![allow(unsafe_code)]

use crate::{capabilities, executable};
use nix::errno::Errno;
use nix::sys::personality::{self, Persona};
use nix::sys::socket::{self, AddressFamily, ControlMessage, MsgFlags, SockFlag, SockType, sockopt};
use nix::sys::time::TimeVal;
use nix::unistd::Pid;
use std::cell::RefCell;
use std::fs::File;
use std::io::{self, IoSlice, Read};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::RwLock;

/// A variable that every `command` inherits. It stops glibc from registering an rseq area, to which the kernel would write
/// after a fork, causing a stray fault.
pub const NO_RSEQ: (&str, &str) = ("GLIBC_TUNABLES", "glibc.pthread.rseq=0");

const LONGEST_FORK: TimeVal = TimeVal::new(10, 0);

/// Read-locked while a new process holds copies of the harness's descriptors, which is from its fork to its exec.
pub(crate) static STARTING: RwLock<()> = RwLock::new(());

thread_local! {
    /// A workload is a child of the thread that started its server, and dies with that thread.
    static SERVER: RefCell<Option<ForkServer>> = const { RefCell::new(None) };
}

/// Forks a workload, and returns its pid. The descriptors are its area, its socket and its standard error.
pub(crate) fn fork_workload(descriptors: [BorrowedFd<'_>; 3]) -> io::Result<Pid> {
    // A server that something has killed since the last case is replaced. One that fails in any other way is dropped, and is
    // not asked again, because it may have forked already.
    let server = match SERVER.take().filter(|server| server.request(descriptors).is_ok()) {
        Some(server) => server,
        None => ForkServer::start().and_then(|server| server.request(descriptors).map(|()| server))?,
    };
    let answer = server.answer()?;
    SERVER.set(Some(server));
    if answer < 0 { Err(Errno::from_raw(-answer).into()) } else { Ok(Pid::from_raw(answer)) }
}

/// Ends this thread's server. The thread's next workload starts a new one.
pub(crate) fn stop() {
    SERVER.take();
}

/// Starts a program, so that [`Workload::wait_for_starts`](crate::Workload::wait_for_starts) knows of it.
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    let _starting = STARTING.read();
    let (mut inherited, writer) = io::pipe()?;
    let process = command.spawn();
    // `spawn` can return before the exec has closed the copied descriptors. The pipe reaches its end once it has.
    drop(writer);
    inherited.read_to_end(&mut Vec::new())?;
    process
}

/// Sends a workload's descriptors to the interpreter at the other end of a socket.
pub(crate) fn send(socket: BorrowedFd<'_>, descriptors: [BorrowedFd<'_>; 3]) -> io::Result<()> {
    let descriptors = descriptors.map(|descriptor| descriptor.as_raw_fd());
    let (message, rights) = ([IoSlice::new(&[0])], [ControlMessage::ScmRights(&descriptors)]);
    Ok(socket::sendmsg::<()>(socket.as_raw_fd(), &message, &rights, MsgFlags::MSG_NOSIGNAL, None).map(drop)?)
}

pub(crate) fn socket_pair() -> nix::Result<(OwnedFd, OwnedFd)> {
    socket::socketpair(AddressFamily::Unix, SockType::SeqPacket, None, SockFlag::SOCK_CLOEXEC)
}

struct ForkServer {
    process: Child,
    socket: File,
}

impl ForkServer {
    fn start() -> io::Result<ForkServer> {
        let (socket, theirs) = socket_pair()?;
        socket::setsockopt(&socket, sockopt::ReceiveTimeout, &LONGEST_FORK)?;
        let mut command = Command::new(executable::interpreter_path()?);
        command.arg0("perfspec-workload").env(NO_RSEQ.0, NO_RSEQ.1).process_group(0);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(theirs);
        if capabilities::has_file_capabilities() {
            // SAFETY: the function only makes system calls, which is safe between a fork and an exec.
            unsafe { command.pre_exec(capabilities::make_ambient) };
        }

        // An emulator caches translated code by address, so fixed addresses save it work. The personality is this thread's
        // own, and a container may refuse to change it.
        let usual = personality::get().and_then(|usual| personality::set(usual | Persona::ADDR_NO_RANDOMIZE));
        let process = spawn(&mut command);
        _ = usual.and_then(personality::set);
        let explain = |error: io::Error| {
            let remedy = "perfspec must be allowed to execute a memfd, or a file in TMPDIR if vm.memfd_noexec is 2";
            let is_denied = error.kind() == io::ErrorKind::PermissionDenied;
            if is_denied { io::Error::other(format!("its executable was refused: {error}; {remedy}")) } else { error }
        };
        Ok(ForkServer { process: process.map_err(explain)?, socket: socket.into() })
    }

    fn request(&self, descriptors: [BorrowedFd<'_>; 3]) -> io::Result<()> {
        send(self.socket.as_fd(), descriptors)
    }

    /// Waits for the answer to a request, which is a pid or a negated errno.
    fn answer(&self) -> io::Result<i32> {
        let mut answer = [0; 4];
        let silent =
            |_| io::Error::other("its fork server did not answer; something has stopped or killed that process");
        (&self.socket).read_exact(&mut answer).map_err(silent)?;
        Ok(i32::from_ne_bytes(answer))
    }
}

impl Drop for ForkServer {
    fn drop(&mut self) {
        // These fail only if the server is already gone.
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[cfg(test)]
pub(crate) fn server_pid() -> Pid {
    SERVER.with_borrow(|server| Pid::from_raw(server.as_ref().unwrap().process.id().cast_signed()))
}
