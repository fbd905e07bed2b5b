//! Serves a running workload until it ends: answers its requests, and drains rings as they wake.

use super::account;
use super::disturbance::Baseline;
use super::events::Events;
use super::inheritance::Follower;
use super::reports::Reports;
use crate::host::plan::Plan;
use crate::host::{NotRun, proc};
use crate::util::countdown::{Countdown, LONGEST_WAIT};
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::wait::WaitStatus;
use perfspec_core::journal::{Journal, Stop};
use perfspec_core::spec::Spec;
use perfspec_core::spec::expect::Subject;
use perfspec_records::capture;
use perfspec_workloads::config;
use perfspec_workloads::{Message, Request, TaskMessage, Workload};
use std::io::{self, PipeReader, Read};
use std::ops::ControlFlow;
use std::os::fd::AsFd;
use std::time::Duration;

/// How often to check whether the main task has ended. The socket cannot show that while another task has it open.
const EXIT_CHECK: Duration = LONGEST_WAIT;
const EXIT_CHECK_WHEN_SILENT: Duration = Duration::from_millis(1);
const SETTLE_CHECK: Duration = Duration::from_micros(50);
const OUTPUT_KEPT: usize = 2048;

pub enum Ending {
    /// The workload ran its last step, and is waiting.
    Finished,
    /// A task could not go on, and the log says why.
    Stopped,
    Exited(WaitStatus),
    /// The workload ran out of time. Each task's step is noted here at once, since closing the events may unblock the task.
    TimedOut(Vec<(usize, u32)>),
    /// The harness could not take an event over, or map its ring.
    NoRing {
        event: usize,
        error: io::Error,
    },
    Broken(Stop),
}

/// A point at which the workload waits for the harness.
pub enum Moment<'a> {
    /// The measured steps are about to begin. The journal has what `setup` did.
    Begin(&'a Journal),
    /// The workload is at the `mark` step with this id.
    Mark(u32),
}

/// Something that must act while the workload waits, such as another recorder.
pub trait Observer {
    fn observe(&mut self, moment: Moment<'_>) -> Result<(), Stop>;
}

struct Ready {
    has_message: bool,
    has_output: bool,
    /// The index and state of each event descriptor that woke.
    woken: Vec<(usize, PollFlags)>,
}

pub struct Session<'a, 'plan> {
    spec: &'a Spec,
    plan: &'a Plan,
    pub workload: &'a Workload,
    pub events: &'a mut Events<'plan>,
    /// The tasks and mappings that existed when the measured steps began.
    pub tasks: Vec<capture::Task>,
    pub mappings: Vec<capture::Mapping>,
    pub baseline: Baseline,
    pub reports: Reports,
    pub follower: Follower<'a>,
    stderr: Option<PipeReader>,
    pub output: Vec<u8>,
    socket_open: bool,
    wants_pages: bool,
}

impl<'a, 'plan> Session<'a, 'plan> {
    pub fn new(
        spec: &'a Spec,
        plan: &'a Plan,
        workload: &'a Workload,
        events: &'a mut Events<'plan>,
        stderr: Option<PipeReader>,
        baseline: Baseline,
    ) -> Self {
        let wants_pages = spec.selections().any(|selection| selection.subject == Subject::Page);
        let (tasks, mappings, output) = Default::default();
        Session {
            spec,
            plan,
            workload,
            events,
            tasks,
            mappings,
            baseline,
            reports: Reports::default(),
            follower: Follower::new(&plan.inheritance, &plan.config.cpus),
            stderr,
            output,
            socket_open: true,
            wants_pages,
        }
    }

    pub fn serve(&mut self, mut observer: Option<&mut dyn Observer>) -> Result<Ending, NotRun> {
        let mut countdown = Countdown::new(self.spec.timeout);
        loop {
            let Some(left) = countdown.left() else {
                return Ok(Ending::TimedOut(self.workload.positions()));
            };
            let timeout = left.min(if self.socket_open { EXIT_CHECK } else { EXIT_CHECK_WHEN_SILENT });
            let Ready { has_message, has_output, woken } = self.wait(timeout)?;
            if has_output {
                self.keep_output();
            }
            if let Err(stop) = self.drain(woken) {
                return Ok(Ending::Broken(stop));
            }
            if has_message {
                match self.workload.receive()? {
                    Some(message) => match self.serve_one(message, &mut observer) {
                        ControlFlow::Continue(()) => continue,
                        ControlFlow::Break(ending) => return Ok(ending),
                    },
                    None => self.socket_open = false,
                }
            }
            if !has_output && let Some(status) = self.workload.exit()? {
                return Ok(Ending::Exited(status));
            }
        }
    }

    fn wait(&self, timeout: Duration) -> io::Result<Ready> {
        let watched: Vec<_> =
            self.events.descriptors.iter().enumerate().filter(|(_, descriptor)| descriptor.wakes.is_some()).collect();
        let own = [self.socket_open.then(|| self.workload.socket()), self.stderr.as_ref().map(AsFd::as_fd)];
        let all = watched.iter().map(|(_, descriptor)| descriptor.file.as_fd()).chain(own.into_iter().flatten());
        let mut entries: Vec<_> = all.map(|descriptor| PollFd::new(descriptor, PollFlags::POLLIN)).collect();
        match poll(&mut entries, PollTimeout::try_from(timeout).unwrap_or(PollTimeout::MAX)) {
            Ok(_) | Err(Errno::EINTR) => {}
            Err(errno) => return Err(errno.into()),
        }
        let mut states = entries.iter().map(|entry| entry.revents().unwrap_or(PollFlags::POLLERR));
        let woken = watched
            .iter()
            .map(|(index, _)| *index)
            .zip(states.by_ref())
            .filter(|(_, state)| !state.is_empty())
            .collect();
        let [has_message, has_output] =
            own.map(|descriptor| descriptor.is_some() && states.next().is_some_and(|state| !state.is_empty()));
        Ok(Ready { has_message, has_output, woken })
    }

    fn drain(&mut self, woken: Vec<(usize, PollFlags)>) -> Result<(), Stop> {
        for (index, state) in woken {
            let wakes = &mut self.events.descriptors[index].wakes;
            // An event whose task is gone stays ready forever, so it is no longer polled.
            let ring = if state == PollFlags::POLLIN { *wakes } else { wakes.take() };
            ring.into_iter().try_for_each(|ring| self.events.drain_ring(ring, true))?;
        }
        Ok(())
    }

    fn keep_output(&mut self) {
        let mut buffer = [0; 4096];
        match self.stderr.as_mut().map(|stderr| stderr.read(&mut buffer)) {
            Some(Ok(len @ 1..)) => self.output.extend(&buffer[..len]),
            _ => self.stderr = None,
        }
        if let excess @ 1.. = self.output.len().saturating_sub(OUTPUT_KEPT) {
            // The rest of a word that was cut would not be recognised as a secret.
            let rest = self.output[excess..].iter().take(OUTPUT_KEPT / 2).position(u8::is_ascii_whitespace);
            self.output.drain(..excess + rest.unwrap_or(0));
        }
    }

    fn serve_one(&mut self, message: Message, observer: &mut Option<&mut dyn Observer>) -> ControlFlow<Ending> {
        match message {
            Message::Task(message) => {
                let (task, in_handler, request) = (message.task, message.in_handler, message.request);
                self.handle(message)?;
                if let Some(Err(stop)) = observer.as_mut().map(|observer| self.show(request, *observer)) {
                    return ControlFlow::Break(Ending::Broken(stop));
                }
                self.workload.answer(task, in_handler);
                ControlFlow::Continue(())
            }
            Message::Program(report) => {
                match self.reports.take(&report, &self.spec.names, self.workload, self.events, self.wants_pages) {
                    Ok(()) => ControlFlow::Continue(()),
                    Err(reason) => ControlFlow::Break(Ending::Broken(Stop::error(reason))),
                }
            }
        }
    }

    /// Does what the workload asks, and says whether the request ends the run.
    fn handle(&mut self, TaskMessage { task, request, descriptor, .. }: TaskMessage) -> ControlFlow<Ending> {
        match request {
            Request::Opened { event, part } => {
                let descriptor = descriptor.ok_or(Errno::EMFILE).map_err(io::Error::from);
                let followed = self.followed(event, task);
                if let Some(followed) = followed.as_ref().filter(|_| self.plan.inheritance.uprobes.contains(&event)) {
                    or_end(self.follower.keep_contexts(followed.tid))?;
                }
                if let Err(error) =
                    descriptor.and_then(|descriptor| self.events.adopt(event, part, descriptor.into(), followed))
                {
                    return ControlFlow::Break(Ending::NoRing { event, error });
                }
            }
            Request::Closing { event } => {
                if let Err(stop) = self.events.finish(event) {
                    return ControlFlow::Break(Ending::Broken(stop));
                }
                self.events.close(event);
                // An event lives until its last descriptor is closed, and that must be the step's.
                Workload::wait_for_starts();
            }
            Request::Releasing { event } => {
                self.events.read_last(event);
                self.events.close(event);
                Workload::wait_for_starts();
            }
            Request::Drain { event } => {
                if let Err(stop) = self.events.drain(event) {
                    return ControlFlow::Break(Ending::Broken(stop));
                }
            }
            Request::Mark { step } => {
                self.events.flush_batches();
                self.mark(self.spec.names.sites[step as usize].mark().unwrap_or_default())
            }
            Request::Settle { task } => self.settle(task),
            Request::Command => or_end(self.started(task).map_or(Ok(()), |task| self.follower.meet_command(task.tid)))?,
            Request::Begin => {
                self.note_what_exists();
                self.baseline.note_own_pages(self.spec, &self.mappings, self.workload.pid());
                self.mark("start");
            }
            Request::End => return ControlFlow::Break(Ending::Finished),
            Request::Stopped => return ControlFlow::Break(Ending::Stopped),
        }
        ControlFlow::Continue(())
    }

    fn show(&self, request: Request, observer: &mut dyn Observer) -> Result<(), Stop> {
        match request {
            Request::Begin => {
                let (entries, names) = (self.workload.log(), &self.spec.names);
                observer.observe(Moment::Begin(&account::journal(
                    &entries,
                    self.workload.pid(),
                    names,
                    self.events,
                    &self.mappings,
                )))
            }
            Request::Mark { step } => observer.observe(Moment::Mark(step)),
            _ => Ok(()),
        }
    }

    /// Waits until the task has blocked and left its CPU, or until the case's timeout.
    fn settle(&self, task: usize) {
        let mut countdown = Countdown::new(self.spec.timeout);
        let found = self.started(task);
        while found.as_ref().is_some_and(|task| proc::is_runnable(task.tid)) && countdown.left().is_some() {
            std::thread::sleep(SETTLE_CHECK);
        }
    }

    pub fn mark(&mut self, name: &str) {
        self.events.mark(name, self.wants_pages);
    }

    fn tasks_so_far(&self) -> Vec<(usize, capture::Task)> {
        account::tasks(&self.workload.log(), self.workload.pid())
    }

    /// Finds the latest start of one of the script's tasks.
    fn started(&self, wanted: usize) -> Option<capture::Task> {
        self.tasks_so_far().into_iter().rfind(|(index, _)| *index == wanted).map(|(_, task)| task)
    }

    /// Finds the task that an event watches, given the one that opened it.
    fn followed(&self, event: usize, opener: usize) -> Option<capture::Task> {
        let wanted = match self.plan.config.events[event].subject {
            config::Followed::Opener | config::Followed::Pid(0) => opener,
            config::Followed::Task(task) => task,
            _ => return None,
        };
        self.started(wanted)
    }

    fn note_what_exists(&mut self) {
        for (_, task) in self.tasks_so_far() {
            if task.pid == task.tid {
                self.mappings.extend(proc::mappings(task.pid));
            }
            self.tasks.push(capture::Task { comm: proc::comm(task.tid), ..task });
        }
    }
}

/// Ends the run if the [`Follower`] could not open an event.
fn or_end(followed: io::Result<()>) -> ControlFlow<Ending> {
    let Err(error) = followed else { return ControlFlow::Continue(()) };
    let reason = format!("cannot open the event by which perfspec follows the program's tasks: {error}");
    ControlFlow::Break(Ending::Broken(Stop::error(reason)))
}
