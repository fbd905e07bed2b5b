//! A running command, with its output. Dropping it kills all of its tasks.

use super::calls::CallLog;
use super::idle::{Sleepers, event_holders};
use super::ptrace;
use super::tracer::{self, Shared, Watch};
use crate::host::machine::janitor::{self, Undo};
use crate::util::countdown::{Countdown, LONGEST_WAIT};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::unistd::Pid;
use std::fs::File;
use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// A command is killed once it has printed this much text to one stream. It may write more if that is perf.data.
const TEXT_LIMIT: usize = 16 << 20;
const DATA_LIMIT: usize = 256 << 20;
const DATA_MAGIC: &[u8] = b"PERFILE2";
const IDLE_CHECK: Duration = Duration::from_millis(1);
/// A kernel bug can make a task unkillable, and must not hang the run.
const PATIENCE: Duration = Duration::from_secs(5);

pub enum Input {
    Nothing,
    /// The command gets this file through a pipe.
    Piped(File),
}

pub struct Setup {
    pub watch: Watch,
    pub input: Input,
    /// Whether standard output is a pipe. Otherwise it is a socket, because `perf record` takes a pipe as a request to
    /// write its data there.
    pub has_output_pipe: bool,
    /// Whether the command gets a mount namespace of its own. `perf` mounts tracefs if it finds none.
    pub has_own_mounts: bool,
}

/// What a command wrote.
#[derive(Default)]
pub struct Output {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// The limit in bytes for which the command was killed, if it passed one.
    pub passed_limit: Option<usize>,
}

impl Output {
    pub fn is_data(&self) -> bool {
        self.stdout.starts_with(DATA_MAGIC)
    }
}

pub struct Process {
    traced: Arc<Shared>,
    /// This pipe reaches its end when the command's last task is gone.
    ended: PipeReader,
    output: Arc<Mutex<Output>>,
    collectors: Vec<JoinHandle<()>>,
}

impl Process {
    pub fn start(
        mut command: Command,
        Setup { watch, input, has_output_pipe, has_own_mounts }: Setup,
    ) -> io::Result<Process> {
        let as_descriptors =
            |(ours, theirs): (PipeReader, io::PipeWriter)| (OwnedFd::from(ours), OwnedFd::from(theirs));
        let (stdout, their_stdout) = if has_output_pipe {
            as_descriptors(io::pipe()?)
        } else {
            UnixStream::pair().map(|(ours, theirs)| (ours.into(), theirs.into()))?
        };
        let (stderr, their_stderr) = as_descriptors(io::pipe()?);
        command.stdin(Stdio::null()).stdout(their_stdout).stderr(their_stderr);
        if let Input::Piped(mut file) = input {
            let (theirs, mut ours) = io::pipe()?;
            command.stdin(theirs);
            // The copy fails if the command does not read all of its input, which is its own business.
            thread::Builder::new().spawn(move || _ = io::copy(&mut file, &mut ours))?;
        }
        let (traced, (ended, still_running), (sender, started)) =
            (Arc::<Shared>::default(), io::pipe()?, mpsc::channel());
        let shared = Arc::clone(&traced);
        // Only the thread that has started a task can trace it.
        thread::Builder::new().spawn(move || {
            let _still_running = still_running;
            let leader = ptrace::start(&mut command, tracer::OPTIONS, has_own_mounts);
            drop(command);
            let Ok(leader) = leader else { return drop(sender.send(leader.map(drop))) };
            // The tasks that a workload starts are not traced, so the janitor kills those if the harness dies.
            let _group = watch.workload.is_some().then(|| janitor::watch(Undo::KillGroup(leader.as_raw())));
            shared.lock().tasks.insert(leader);
            _ = sender.send(Ok(()));
            tracer::follow(leader, &watch, &shared);
        })?;
        started.recv().map_err(io::Error::other)??;
        let mut process = Process { traced, ended, output: Arc::default(), collectors: Vec::new() };
        process.collect(stdout.into(), |output| &mut output.stdout)?;
        process.collect(stderr.into(), |output| &mut output.stderr)?;
        Ok(process)
    }

    fn collect(&mut self, mut source: File, place: fn(&mut Output) -> &mut Vec<u8>) -> io::Result<()> {
        let (output, traced) = (Arc::clone(&self.output), Arc::clone(&self.traced));
        let collect = move || {
            let mut buffer = vec![0; 64 << 10];
            while let Ok(len @ 1..) = source.read(&mut buffer) {
                let mut output = output.lock().unwrap_or_else(PoisonError::into_inner);
                let bytes = place(&mut output);
                bytes.extend(&buffer[..len]);
                let limit = if bytes.starts_with(DATA_MAGIC) { DATA_LIMIT } else { TEXT_LIMIT };
                if bytes.len() > limit {
                    output.passed_limit = Some(limit);
                    return traced.lock().kill_all();
                }
            }
        };
        self.collectors.push(thread::Builder::new().spawn(collect)?);
        Ok(())
    }

    /// Waits until the command has ended or `other` is readable, and returns false if the time runs out first.
    pub fn wait_for_end_or(&self, other: Option<BorrowedFd<'_>>, countdown: &mut Countdown) -> bool {
        while let Some(left) = countdown.left() {
            let mut all: Vec<_> =
                [self.ended.as_fd()].into_iter().chain(other).map(|own| PollFd::new(own, PollFlags::POLLIN)).collect();
            if matches!(
                poll(&mut all, PollTimeout::try_from(left.min(LONGEST_WAIT)).unwrap_or(PollTimeout::ZERO)),
                Ok(1..)
            ) {
                return true;
            }
        }
        false
    }

    /// Returns the command's wait status, or `None` if the time runs out first.
    pub fn wait(&self, countdown: &mut Countdown) -> Option<i32> {
        self.wait_for_end_or(None, countdown);
        self.status()
    }

    pub fn status(&self) -> Option<i32> {
        self.traced.lock().status
    }

    /// Waits until the command has ended, or has an event open and all of its tasks asleep. Returns false if the time
    /// runs out first.
    pub fn wait_until_idle(&self, countdown: &mut Countdown) -> bool {
        while countdown.left().is_some() {
            // The tracer cannot let a task go on while this is locked.
            let traced = self.traced.lock();
            let is_idle = |first| !event_holders(&traced.tasks).is_empty() && Sleepers::of(&traced) == Some(first);
            if traced.status.is_some() || Sleepers::of(&traced).is_some_and(is_idle) {
                return true;
            }
            drop(traced);
            thread::sleep(IDLE_CHECK);
        }
        false
    }

    /// Sends a signal to the command's processes that have events open. A wrapper script would not pass it on.
    pub fn signal(&self, signal: i32) {
        let mut traced = self.traced.lock();
        if signal == libc::SIGCONT {
            // The tracer learns of this only later, and until then the tasks must not count as idle.
            traced.stopped.clear();
        }
        event_holders(&traced.tasks).into_iter().for_each(|process| ptrace::signal(process, signal));
    }

    /// Returns a function that gives a workload's wait status once it has ended, or `None` if the command did not start
    /// a workload with this pid.
    pub fn workload_ending(&self, pid: Pid) -> Option<impl Fn() -> Option<i32> + use<>> {
        let traced = Arc::clone(&self.traced);
        self.traced
            .lock()
            .workloads
            .contains_key(&pid)
            .then_some(move || traced.lock().workloads.get(&pid).copied().flatten())
    }

    /// Kills what is left of the command, and returns its output and its calls.
    pub fn finish(self) -> (Output, CallLog) {
        self.kill();
        let mut patience = Countdown::new(PATIENCE);
        while !self.collectors.iter().all(JoinHandle::is_finished) && patience.left().is_some() {
            thread::sleep(Duration::from_micros(100));
        }
        let output = std::mem::take(&mut *self.output.lock().unwrap_or_else(PoisonError::into_inner));
        (output, std::mem::take(&mut self.traced.lock().log))
    }

    fn kill(&self) {
        self.traced.lock().kill_all();
        self.wait_for_end_or(None, &mut Countdown::new(PATIENCE));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
