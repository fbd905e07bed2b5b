//! The harness's side of a running workload: it starts the process, answers its requests and reads its log.
#![allow(unsafe_code)]

use crate::area::{self, Area};
use crate::area_file::AreaFile;
use crate::compile::Program;
use crate::fork_server::{STARTING, fork_workload, send, socket_pair};
use crate::log::{self, LogEntry};
use crate::op::{IN_HANDLER, Request};
use crate::script::Span;
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::signal::{Signal, kill, killpg};
use nix::sys::socket::{self, ControlMessageOwned, MsgFlags};
use nix::sys::wait::{Id, WaitPidFlag, WaitStatus, waitid, waitpid};
use nix::unistd::Pid;
use std::collections::HashSet;
use std::io::{self, IoSliceMut, PipeReader};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::sync::atomic::Ordering::{Relaxed, Release};

/// The first bytes of a program's report of a mark or a note, which goes on with a value and a name.
const REPORT: [u8; 8] = (-1i64).to_ne_bytes();
/// The first bytes of a thread's report of its name. The value has the pid in its upper half and the tid in its lower.
const THREAD_REPORT: [u8; 8] = (-2i64).to_ne_bytes();
const LONGEST_REPORT: usize = 1024;

/// A running workload. Dropping it kills every task, unless another program has started it.
pub struct Workload {
    pid: Pid,
    socket: OwnedFd,
    stderr: Option<PipeReader>,
    area: AreaFile,
    is_confined: bool,
    /// How to learn of the end of a workload that is another program's child.
    adopted: Option<Ending>,
    /// The step of each operation.
    steps: Vec<u32>,
    /// All the requests that the program can make.
    requests: HashSet<Request>,
}

/// Returns a process's wait status, once it has ended.
pub type Ending = Box<dyn Fn() -> Option<i32>>;

pub enum Message {
    Task(TaskMessage),
    Program(Report),
}

/// A program has called a function of `perfspec.h`. It waits until this is dropped.
pub struct Report {
    pub name: String,
    pub content: Reported,
    answer: Option<OwnedFd>,
}

#[derive(Clone, Copy)]
pub enum Reported {
    /// A note's value, or 0 for a mark.
    Value(i64),
    Thread {
        pid: u32,
        tid: u32,
    },
}

impl Drop for Report {
    fn drop(&mut self) {
        // Closing the pipe is not enough, since another thread's fork may have copied it. The write fails only if the
        // program is gone.
        _ = self.answer.as_ref().map(|pipe| nix::unistd::write(pipe, &[0]));
    }
}

/// A task makes a request, and waits until it is answered.
pub struct TaskMessage {
    pub task: usize,
    pub in_handler: bool,
    pub request: Request,
    pub descriptor: Option<OwnedFd>,
}

impl Workload {
    /// Starts the program in a new process, which dies with the calling thread.
    ///
    /// `is_confined` promises that the program starts no other task and touches only the descriptors of its own steps. Only
    /// then is its memory used again.
    pub fn start(program: &Program, is_confined: bool) -> io::Result<Workload> {
        Workload::new(program, is_confined, None, fork_workload)
    }

    /// Gives the program to an interpreter that another program has started, and that has made this connection. Whoever
    /// watches that program must also kill the workload.
    pub fn adopt(program: &Program, connection: BorrowedFd<'_>, pid: Pid, ending: Ending) -> io::Result<Workload> {
        Workload::new(program, false, Some(ending), |descriptors| send(connection, descriptors).map(|()| pid))
    }

    fn new(
        program: &Program,
        is_confined: bool,
        adopted: Option<Ending>,
        hand_over: impl FnOnce([BorrowedFd<'_>; 3]) -> io::Result<Pid>,
    ) -> io::Result<Workload> {
        let area = AreaFile::with(program)?;
        let ((socket, their_socket), (stderr, their_stderr)) = (socket_pair()?, io::pipe()?);
        let pid = hand_over([area.as_fd(), their_socket.as_fd(), their_stderr.as_fd()])?;
        let (steps, requests) = (program.ops.iter().map(|op| op.step).collect(), program.requests());
        Ok(Workload { pid, socket, stderr: Some(stderr), area, is_confined, adopted, steps, requests })
    }

    /// Lets a main task that has run its last step exit by itself.
    pub fn let_exit(&self) {
        self.answer(crate::script::MAIN_TASK, false);
    }

    /// Ends this thread's fork server, and frees the memory that it keeps for its next workload.
    pub fn free_spares() {
        crate::fork_server::stop();
        crate::area_file::free_spare();
    }

    /// Returns once no program that is starting holds a copy of a descriptor that the caller has closed.
    pub fn wait_for_starts() {
        drop(STARTING.write());
    }

    /// Returns the pid of the main task, which is also the id of the process group that all tasks are in.
    pub fn pid(&self) -> u32 {
        self.pid.as_raw() as u32
    }

    /// Returns the socket, which is readable when there is a message, or when no task is left to send one.
    pub fn socket(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    pub fn take_stderr(&mut self) -> Option<PipeReader> {
        self.stderr.take()
    }

    /// Blocks for the next message, and returns `None` if there will be no more. Every index in it is in range.
    pub fn receive(&self) -> io::Result<Option<Message>> {
        receive_message(self.socket(), self.area.layout.tasks, &self.requests)
    }

    fn area(&self) -> Area<'_> {
        self.area.view()
    }

    pub fn answer(&self, task: usize, in_handler: bool) {
        let answered = &self.area().task(task).answered[usize::from(in_handler)];
        answered.store(1, Release);
        // SAFETY: a wake only looks at the address, which is mapped.
        unsafe { libc::syscall(libc::SYS_futex, answered.as_ptr(), libc::FUTEX_WAKE, 1) };
    }

    /// Whether the workload logged more than there was room for.
    pub fn log_has_overflowed(&self) -> bool {
        log::has_overflowed(&self.area())
    }

    pub fn log(&self) -> Vec<LogEntry> {
        log::read(&self.area())
    }

    /// Returns the step that each living task is at.
    pub fn positions(&self) -> Vec<(usize, u32)> {
        let mut positions = Vec::new();
        for task in 0..self.area.layout.tasks as usize {
            let block = self.area().task(task);
            let thread_ended = block.is_thread.load(Relaxed) == 1 && block.running.load(Relaxed) == 0;
            if block.tid.load(Relaxed) != area::NOTHING
                && !thread_ended
                && let Some(&step) = self.steps.get(block.op.load(Relaxed) as usize)
            {
                positions.push((task, step));
            }
        }
        positions
    }

    /// Returns where the stacks of all its tasks lie.
    pub fn stacks(&self) -> Span {
        Span { start: area::BASE + self.area.layout.stacks, len: self.area.layout.size - self.area.layout.stacks }
    }

    /// Returns how the main task ended, if it has. It stays unreaped, so that its group's id is not reused.
    pub fn exit(&self) -> io::Result<Option<WaitStatus>> {
        if let Some(ending) = &self.adopted {
            return Ok(ending().map(|status| WaitStatus::from_raw(self.pid, status)).transpose()?);
        }
        let flags = WaitPidFlag::WEXITED | WaitPidFlag::WNOHANG | WaitPidFlag::WNOWAIT;
        let status = waitid(Id::Pid(self.pid), flags)?;
        Ok(if status == WaitStatus::StillAlive { None } else { Some(status) })
    }
}

impl Drop for Workload {
    fn drop(&mut self) {
        if self.adopted.is_some() {
            return;
        }
        // The main task is killed first, because it may not have made its group yet, or a command may have left the group.
        // These calls fail only for what is already gone.
        _ = kill(self.pid, Signal::SIGKILL);
        _ = killpg(self.pid, Signal::SIGKILL);
        // The socket hangs up when the last task has gone. A kernel bug can make one unkillable, and must not hang us.
        const PATIENCE_MS: u16 = 5000;
        let mut socket = [PollFd::new(self.socket.as_fd(), PollFlags::empty())];
        let hung_up = poll(&mut socket, PATIENCE_MS);
        while waitpid(self.pid, (hung_up == Ok(0)).then_some(WaitPidFlag::WNOHANG)) == Err(Errno::EINTR) {}
        if hung_up == Ok(1) && self.is_confined {
            self.area.recycle();
        }
    }
}

/// Reads the next message, and refuses one that the program cannot have sent. A `syscall` step can write to the socket.
fn receive_message(socket: BorrowedFd<'_>, tasks: u64, requests: &HashSet<Request>) -> io::Result<Option<Message>> {
    let Some((bytes, descriptor)) = receive(socket)? else { return Ok(None) };
    if let Some((kind @ (&REPORT | &THREAD_REPORT), rest)) = bytes.split_first_chunk()
        && let Some((value, name)) = rest.split_first_chunk()
    {
        let (name, value) = (String::from_utf8_lossy(name).into_owned(), i64::from_ne_bytes(*value));
        let content = match *kind {
            REPORT => Reported::Value(value),
            _ => Reported::Thread { pid: (value >> 32) as u32, tid: value as u32 },
        };
        return Ok(Some(Message::Program(Report { name, content, answer: descriptor })));
    }
    let (&[task, kind, first, second], []) = bytes.as_chunks() else { return Err(stray_message()) };
    let (task, request) = (u32::from_ne_bytes(task), [kind, first, second].map(u32::from_ne_bytes));
    let (task, in_handler) = (task & !IN_HANDLER, task & IN_HANDLER != 0);
    match Request::from_words(request) {
        Some(request) if u64::from(task) < tasks && requests.contains(&request) => {
            Ok(Some(Message::Task(TaskMessage { task: task as usize, in_handler, request, descriptor })))
        }
        _ => Err(stray_message()),
    }
}

fn stray_message() -> io::Error {
    io::Error::other("something other than the interpreter wrote to the workload's socket")
}

fn receive(socket: BorrowedFd<'_>) -> io::Result<Option<(Vec<u8>, Option<OwnedFd>)>> {
    let mut bytes = [0; LONGEST_REPORT];
    let mut space = nix::cmsg_space!(i32);
    let mut buffers = [IoSliceMut::new(&mut bytes)];
    let message =
        match socket::recvmsg::<()>(socket.as_raw_fd(), &mut buffers, Some(&mut space), MsgFlags::MSG_CMSG_CLOEXEC) {
            Err(nix::Error::ECONNRESET) => return Ok(None),
            message => message?,
        };
    let descriptor = message.cmsgs()?.find_map(|control| match control {
        // SAFETY: the kernel just made this descriptor, and nothing else knows of it.
        ControlMessageOwned::ScmRights(all) => all.first().map(|&raw| unsafe { OwnedFd::from_raw_fd(raw) }),
        _ => None,
    });
    if message.bytes == 0 {
        return Ok(None);
    }
    if message.flags.contains(MsgFlags::MSG_TRUNC) {
        return Err(stray_message());
    }
    let len = message.bytes;
    Ok(Some((bytes[..len].to_vec(), descriptor)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const OPENED: Request = Request::Opened { event: 1, part: 2 };
    const MARK: Request = Request::Mark { step: 3 };

    /// Returns what the harness makes of these words from a program with two tasks.
    fn received(words: &[u32]) -> io::Result<(usize, Request)> {
        let (ours, theirs) = socket_pair()?;
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_ne_bytes()).collect();
        nix::unistd::write(&theirs, &bytes)?;
        let message = receive_message(ours.as_fd(), 2, &HashSet::from([OPENED, MARK, Request::Stopped]))?.unwrap();
        let Message::Task(message) = message else { panic!("it was taken for a report") };
        Ok((message.task, message.request))
    }

    fn words(task: u32, request: Request) -> Vec<u32> {
        [&[task][..], &request.to_words()].concat()
    }

    #[test]
    fn the_programs_own_requests_arrive() {
        for request in [OPENED, MARK, Request::Stopped] {
            assert_eq!(received(&words(1, request)).unwrap(), (1, request));
        }
    }

    #[test]
    fn any_other_message_is_refused() {
        for (what, words) in [
            ("task", words(2, MARK)),
            ("event", words(0, Request::Opened { event: 9, part: 2 })),
            ("part", words(0, Request::Opened { event: 1, part: 9 })),
            ("step", words(0, Request::Mark { step: 9 })),
            ("kind", vec![0, 70, 0, 0]),
            ("short", words(0, MARK)[..3].to_vec()),
            ("long", [words(0, MARK), vec![0]].concat()),
        ] {
            assert_eq!(received(&words).expect_err(what).to_string(), stray_message().to_string());
        }
    }
}
