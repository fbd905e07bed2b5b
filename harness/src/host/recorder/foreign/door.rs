//! The socket at which a workload reports to the harness, when another program has started it.

use crate::host::tool::Process;
use crate::util::countdown::Countdown;
use nix::sys::socket::{self, AddressFamily, Backlog, SockFlag, SockType, UnixAddr, sockopt};
use nix::unistd::Pid;
use perfspec_workloads::{Program, Workload};
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixListener;

pub struct Door {
    /// The name is in the abstract namespace, where its length does not depend on `TMPDIR`.
    pub name: String,
    listener: UnixListener,
}

impl Door {
    pub fn open() -> io::Result<Door> {
        let name = format!("perfspec-{}", crate::host::machine::unique_suffix());
        let listener = socket::socket(
            AddressFamily::Unix,
            SockType::SeqPacket,
            SockFlag::SOCK_CLOEXEC | SockFlag::SOCK_NONBLOCK,
            None,
        )?;
        socket::bind(listener.as_raw_fd(), &UnixAddr::new_abstract(name.as_bytes())?)?;
        socket::listen(&listener, Backlog::MAXCONN)?;
        Ok(Door { name, listener: listener.into() })
    }

    /// Waits for the next workload that `starter` starts, and gives it the program. Returns `None` once the starter has
    /// ended or the time has run out.
    pub fn next_workload(
        &self,
        starter: &Process,
        program: &Program,
        countdown: &mut Countdown,
    ) -> io::Result<Option<Workload>> {
        while starter.wait_for_end_or(Some(self.listener.as_fd()), countdown) && starter.status().is_none() {
            let Ok((connection, _)) = self.listener.accept() else { continue };
            let pid = Pid::from_raw(socket::getsockopt(&connection, sockopt::PeerCredentials)?.pid());
            // Any process can connect to an abstract socket.
            if let Some(ending) = starter.workload_ending(pid) {
                match Workload::adopt(program, connection.as_fd(), pid, Box::new(ending)) {
                    // The workload was killed as it started.
                    Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
                    workload => return workload.map(Some),
                }
            }
        }
        Ok(None)
    }
}
