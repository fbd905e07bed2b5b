//! Starts the process of a workload. It waits for its area, so it can be started before the steps are known.

use crate::interpreter::ROLE_FLAG;
use nix::sys::personality::{self, Persona};
use nix::sys::socket::{self, AddressFamily, SockFlag, SockType};
use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::RwLock;

/// The kernel writes to a registered rseq area, which after a fork is a stray fault. This variable prevents that.
pub const NO_RSEQ: (&str, &str) = ("GLIBC_TUNABLES", "glibc.pthread.rseq=0");

/// This is read-locked while a new process holds copies of the harness's descriptors, from its fork to its exec.
pub(crate) static STARTING: RwLock<()> = RwLock::new(());

thread_local! {
    static SPARE: RefCell<Option<(Child, OwnedFd)>> = const { RefCell::new(None) };
}

/// While this lives, a process is ready for this thread's next workload. Loading it takes a quarter of a small case's
/// time, which another CPU then spends while the spec is read.
pub struct HeadStart(());

impl HeadStart {
    pub fn new() -> io::Result<HeadStart> {
        let (socket, theirs) = socket_pair()?;
        SPARE.set(Some((spawn(theirs)?, socket)));
        Ok(HeadStart(()))
    }
}

impl Drop for HeadStart {
    fn drop(&mut self) {
        if let Some((mut unused, _)) = SPARE.take() {
            _ = unused.kill().and_then(|()| unused.wait());
        }
    }
}

/// Gives a process and the socket to it. `greet` sends the first message.
pub(crate) fn launch(greet: impl FnOnce(&OwnedFd) -> io::Result<()>) -> io::Result<(Child, OwnedFd)> {
    if let Some((child, socket)) = SPARE.take() {
        return greet(&socket).map(|()| (child, socket));
    }
    let (socket, theirs) = socket_pair()?;
    greet(&socket)?;
    Ok((spawn(theirs)?, socket))
}

fn socket_pair() -> nix::Result<(OwnedFd, OwnedFd)> {
    socket::socketpair(AddressFamily::Unix, SockType::SeqPacket, None, SockFlag::SOCK_CLOEXEC)
}

fn spawn(socket: OwnedFd) -> io::Result<Child> {
    let _starting = STARTING.read();
    let (mut inherited, writer) = io::pipe()?;
    // An emulator keeps its translations by address, so fixed ones save a third of a case's time there. The config
    // is this thread's own, and a container may refuse it.
    let usual = personality::get().and_then(|usual| personality::set(usual | Persona::ADDR_NO_RANDOMIZE));
    let child = Command::new("/proc/self/exe")
        .arg(ROLE_FLAG)
        .env(NO_RSEQ.0, NO_RSEQ.1)
        .stdin(socket)
        .stdout(File::options().read(true).write(true).open("/dev/null")?)
        .stderr(Stdio::piped())
        .process_group(0)
        .spawn();
    _ = usual.and_then(personality::set);
    // `spawn` can return before the exec has closed anything. The pipe ends once it has.
    drop(writer);
    inherited.read_to_end(&mut Vec::new())?;
    child
}
