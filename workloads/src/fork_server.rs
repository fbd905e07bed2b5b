//! Starts workloads. Each thread keeps one interpreter running as a fork server, because a fork costs much less than an exec.
#![allow(unsafe_code)]

use crate::{capabilities, executable};
use nix::errno::Errno;
use nix::sys::personality::{self, Persona};
use nix::sys::socket::{self, AddressFamily, ControlMessage, MsgFlags, SockFlag, SockType};
use nix::unistd::Pid;
use std::cell::RefCell;
use std::fs::File;
use std::io::{self, IoSlice, Read};
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::RwLock;

/// A variable that every `command` inherits. It stops glibc from registering an rseq area, to which the kernel would write
/// after a fork, causing a stray fault.
pub const NO_RSEQ: (&str, &str) = ("GLIBC_TUNABLES", "glibc.pthread.rseq=0");

/// Read-locked while a new server holds copies of the harness's descriptors, which is from its fork to its exec.
pub(crate) static STARTING: RwLock<()> = RwLock::new(());

thread_local! {
    /// A workload is a child of the thread that started its server, and dies with that thread.
    static SERVER: RefCell<Option<ForkServer>> = const { RefCell::new(None) };
}

/// Forks a workload, and returns its pid. The descriptors are its area, its socket and its standard error.
pub(crate) fn fork_workload(descriptors: [BorrowedFd<'_>; 3]) -> io::Result<Pid> {
    SERVER.with_borrow_mut(|server| {
        // A server that something has killed since the last case is replaced.
        let pid = match server.as_ref().map(|server| server.fork(descriptors)) {
            Some(Ok(pid)) => pid,
            _ => server.insert(ForkServer::start()?).fork(descriptors)?,
        };
        if pid < 0 { Err(Errno::from_raw(-pid).into()) } else { Ok(Pid::from_raw(pid)) }
    })
}

/// Ends this thread's server. The thread's next workload starts a new one.
pub(crate) fn stop() {
    SERVER.take();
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
        let null = File::options().read(true).write(true).open("/dev/null")?;
        let mut command = Command::new(executable::interpreter_path()?);
        command.arg0("perfspec-workload").env(NO_RSEQ.0, NO_RSEQ.1).process_group(0);
        command.stdin(null.try_clone()?).stdout(null).stderr(theirs);
        if capabilities::has_file_capabilities() {
            // SAFETY: the function only makes system calls, which is safe between a fork and an exec.
            unsafe { command.pre_exec(capabilities::make_ambient) };
        }

        let _starting = STARTING.read();
        let (mut inherited, writer) = io::pipe()?;
        // An emulator caches translated code by address, so fixed addresses save it work. The personality is this thread's
        // own, and a container may refuse to change it.
        let usual = personality::get().and_then(|usual| personality::set(usual | Persona::ADDR_NO_RANDOMIZE));
        let process = command.spawn();
        _ = usual.and_then(personality::set);
        // `spawn` can return before the exec has closed the copied descriptors. The pipe reaches its end once it has.
        drop(writer);
        inherited.read_to_end(&mut Vec::new())?;
        let explain = |error: io::Error| {
            let remedy = "it runs from a memfd, or from TMPDIR if vm.memfd_noexec is 2, so that must allow executables";
            io::Error::new(error.kind(), format!("cannot execute the workload's interpreter: {error}; {remedy}"))
        };
        Ok(ForkServer { process: process.map_err(explain)?, socket: socket.into() })
    }

    /// Returns the server's answer, which is a pid or a negated errno.
    fn fork(&self, descriptors: [BorrowedFd<'_>; 3]) -> io::Result<i32> {
        let descriptors = descriptors.map(|descriptor| descriptor.as_raw_fd());
        let (message, rights) = ([IoSlice::new(&[0])], [ControlMessage::ScmRights(&descriptors)]);
        socket::sendmsg::<()>(self.socket.as_raw_fd(), &message, &rights, MsgFlags::MSG_NOSIGNAL, None)?;
        let mut answer = [0; 4];
        (&self.socket).read_exact(&mut answer).map_err(|_| io::Error::other("the workload's fork server has ended"))?;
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
pub(crate) fn kill_server() {
    SERVER.with_borrow_mut(|server| {
        let process = &mut server.as_mut().unwrap().process;
        process.kill().and_then(|()| process.wait()).unwrap();
    });
}
