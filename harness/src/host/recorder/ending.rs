//! Decides what it means that a workload stopped early: a failure, a skip, or an error of the harness.

use super::session::Ending;
use crate::host::machine::{Machine, refusal};
use crate::host::plan::Plan;
use nix::errno::Errno;
use nix::sys::signal::Signal;
use nix::sys::wait::WaitStatus;
use nix::unistd::Pid;
use perfspec_core::journal::Stop;
use perfspec_core::needs::{Capability, Missing};
use perfspec_core::spec::Spec;
use perfspec_core::spec::names::StepSite;
use perfspec_core::spec::steps::{CallRole, Yields, ending_names};
use perfspec_core::spec::syntax::scalar::{errno_name, errno_names};
use perfspec_records::abi::{attr, number_at};
use perfspec_workloads::log::{Kind, LogEntry};
use perfspec_workloads::script::{Action, MAIN_TASK};
use perfspec_workloads::{OneOf, Workload};
use std::io;

/// The end of the report of a hang on an emulated CPU. QEMU is slow, and differs from a real CPU in corners such as a
/// single step that hits a breakpoint.
pub const MAY_BE_EMULATION: &str = " (emulation may be the cause, so try KVM or a real machine)";

pub struct StopExplainer<'a> {
    pub spec: &'a Spec,
    pub plan: &'a Plan,
    pub machine: &'a Machine,
    pub workload: &'a Workload,
    pub entries: &'a [LogEntry],
}

impl StopExplainer<'_> {
    /// Returns `None` if the workload ended as the spec says.
    pub fn explain(&self, ending: Ending) -> Result<Option<Stop>, Missing> {
        let cause = self
            .entries
            .iter()
            .find(|entry| matches!(entry.kind, Kind::Unexpected | Kind::Crashed | Kind::ChildFailed));
        let main_step =
            self.workload.positions().into_iter().find(|&(task, _)| task == MAIN_TASK).map(|(_, step)| step);
        Ok(Some(match (ending, cause) {
            (Ending::Broken(stop), _) => stop,
            (Ending::NoRing { event, error }, _) => self.no_ring(event, &error)?,
            (_, Some(entry)) if entry.kind == Kind::Unexpected => self.unexpected(entry)?,
            (_, Some(entry)) if entry.kind == Kind::Crashed => self.crash(entry),
            (_, Some(entry)) => {
                let status =
                    WaitStatus::from_raw(Pid::from_raw(0), entry.result as i32).unwrap_or(WaitStatus::StillAlive);
                Stop::failure(
                    format!(
                        "task \"{}\" {}{}",
                        self.task(entry.part as usize),
                        ended(status),
                        self.instead(entry.part as usize)
                    ),
                    Some(entry.step),
                )
            }
            (Ending::Finished, None) if self.spec.script.ends.is_none_or(|ends| ends.contains(0)) => return Ok(None),
            (Ending::Finished, None) => {
                Stop::failure(format!("the workload ran to its end{}", self.instead(MAIN_TASK)), None)
            }
            (Ending::Exited(status), None) if main_step.is_some() && self.spec.script.ends.is_some() => {
                if self.spec.script.ends.zip(wait_status(status)).is_some_and(|(ends, status)| ends.contains(status)) {
                    return Ok(None);
                }
                let reason = format!("the workload {}{}", ended(status), self.instead(MAIN_TASK));
                Stop { status: wait_status(status), ..Stop::failure(reason, main_step) }
            }
            (Ending::Exited(WaitStatus::Exited(_, 0)), None)
                if self.site(main_step).is_some_and(|site| matches!(site.step.yields, Yields::ExitStatus)) =>
            {
                return Ok(None);
            }
            (Ending::Exited(status), None) if main_step.is_none() => {
                let reason = format!("the workload {} before its first step", ended(status));
                Stop { status: wait_status(status), ..Stop::error(reason) }
            }
            (Ending::Exited(status), None) => Stop {
                status: wait_status(status),
                ..Stop::failure(format!("the workload {}", ended(status)), main_step)
            },
            (Ending::TimedOut(positions), None) => self.hang(&positions),
            (Ending::Stopped, None) => {
                Stop::error("the workload stopped, and its ledger had no room to say why".to_owned())
            }
        }))
    }

    fn site(&self, step: Option<u32>) -> Option<&StepSite> {
        self.spec.names.sites.get(step? as usize)
    }

    fn task(&self, task: usize) -> &str {
        self.spec.names.tasks.get(task).map_or("?", String::as_str)
    }

    /// Says how the task should have ended, if the spec says so.
    fn instead(&self, task: usize) -> String {
        let mut wanted = self.spec.script.ends.filter(|_| task == MAIN_TASK);
        self.spec.script.walk(&mut |step, _| match step.action {
            Action::Spawn { task: own, ends, .. } if own == task && ends != OneOf::only(0) => wanted = Some(ends),
            _ => {}
        });
        wanted.map(|ends| format!(", and should have ended with {}", ending_names(ends))).unwrap_or_default()
    }

    fn hang(&self, positions: &[(usize, u32)]) -> Stop {
        let each = positions.iter().map(|&(task, step)| match self.site(Some(step)) {
            Some(site) => {
                let line = self.spec.source.position(site.at).map_or(0, |position| position.line);
                format!("\"{}\" is at `{}` on line {line}", self.task(task), site.step.name)
            }
            None => format!("\"{}\" has no step left", self.task(task)),
        });
        let whereabouts: String = each.take(4).map(|text| format!("; task {text}")).collect();
        let step = positions.iter().map(|&(_, step)| step).rfind(|&step| self.site(Some(step)).is_some());
        let caveat = if perfspec_arch::native::is_emulated() { MAY_BE_EMULATION } else { "" };
        Stop::failure(
            format!("the workload did not end within its timeout of {:?}{whereabouts}{caveat}", self.spec.timeout),
            step,
        )
    }

    fn crash(&self, entry: &LogEntry) -> Stop {
        let signal = Signal::try_from(entry.result as i32).map_or("a signal", Signal::as_str);
        let address = number_at(&entry.data, 16, 8).unwrap_or(0);
        let region = self
            .spec
            .names
            .regions
            .iter()
            .find(|region| (region.span.start..region.span.start + region.span.len).contains(&address));
        let place = region.map_or_else(
            || format!("{address:#x}"),
            |region| format!("{}+{:#x}", region.name, address - region.span.start),
        );
        let reason = format!("task \"{}\" crashed with {signal} at {place}", self.task(entry.task));
        let status = (entry.task == MAIN_TASK).then_some(entry.result as i32);
        Stop { status, ..Stop::failure(reason, Some(entry.step)) }
    }

    fn no_ring(&self, event: usize, error: &io::Error) -> Result<Stop, Missing> {
        let planned = &self.plan.events[event];
        let errno = error.raw_os_error().unwrap_or(libc::EIO);
        let what =
            format!("the ring of event \"{}\" could not be mapped: {}", planned.described.name, errno_name(errno));
        match errno {
            // If the run has no limit on locked memory, EPERM is the kernel's fault and no reason to skip.
            libc::EPERM if self.machine.ring_allowance().is_some() => Err(Missing::new(
                Capability::LockedMemory,
                what,
                "raise `ulimit -l` or kernel.perf_event_mlock_kb, or run as root",
            )),
            libc::EMFILE | libc::ENOMEM => Ok(Stop::error(what)),
            _ => {
                self.excuse_older_kernel(&what)?;
                let on_any_cpu = self.plan.config.events[event].cpus == [-1];
                let hint = if on_any_cpu && planned.described.attr.has(attr::INHERIT) {
                    "; an inherited event needs `ring: { per: cpu }`"
                } else {
                    ""
                };
                Ok(Stop { errno: Some(errno), ..Stop::failure(what + hint, Some(self.plan.config.events[event].id)) })
            }
        }
    }

    fn excuse_older_kernel(&self, what: &str) -> Result<(), Missing> {
        match &self.spec.since {
            Some(since) if self.machine.kernel().compare(since).is_lt() => {
                Err(Missing::new(Capability::NewerKernel, what, format!("use Linux {since} or later")))
            }
            _ => Ok(()),
        }
    }

    fn unexpected(&self, entry: &LogEntry) -> Result<Stop, Missing> {
        let errno = if (-4095..0).contains(&entry.result) { -entry.result as i32 } else { 0 };
        let Some(site) = self.site(Some(entry.step)) else {
            return Ok(Stop::error(format!(
                "the workload's own system call {} failed with {}",
                entry.part,
                errno_name(errno)
            )));
        };
        let is_open = i64::from(entry.part) == libc::SYS_perf_event_open && site.step.opens_events();
        let subject = match (site.event.map(|event| &self.spec.events[event].name), site.step.name) {
            (Some(event), _) if is_open => format!("opening event \"{event}\""),
            (Some(event), _) if site.step.opens_events() => {
                format!("setting up event \"{event}\" (its shared ring, filter or signal, or enabling it)")
            }
            (Some(event), step) => format!("`{step}` on event \"{event}\""),
            (None, step) => format!("`{step}`"),
        };
        let what = match (errno, self.spec.wanted_errno(site)) {
            (0, wanted) => {
                format!(
                    "{subject} succeeded, and should have failed with {}",
                    wanted.map(errno_names).unwrap_or_default()
                )
            }
            (_, Some(wanted)) => format!("{subject} failed with {}, not {}", errno_name(errno), errno_names(wanted)),
            (_, None) => format!("{subject} failed with {}", errno_name(errno)),
        };
        // After a spec has dropped privilege, a denial is what it tests, and no reason to skip.
        let is_denied = matches!(errno, libc::EACCES | libc::EPERM) && !self.spec.script.effects().drops_privilege;
        let denial = match site.event {
            _ if !is_denied => None,
            Some(event) if is_open => {
                let planned = &self.plan.events[event];
                self.machine.denied(&planned.described.attr, planned.cpu_wide)
            }
            Some(_) if self.machine.privileged() => None,
            _ => {
                let call =
                    self.spec.target.facts().syscall_name(entry.part.into()).map(|call| format!(" in {call}(2)"));
                self.machine.denied_call(&format!("{what}{}", call.unwrap_or_default()), site.fails.is_some())
            }
        };
        if let Some(missing) = denial {
            return Err(missing);
        }
        let is_hotplug = site.step.needs.contains(&Capability::Hotplug);
        // Hyper-V refuses to take a CPU offline if it serves a channel, and x86 if its interrupts fit nowhere else.
        if is_hotplug && site.fails.is_none() && matches!(errno, libc::EBUSY | libc::ENOSPC) {
            return Err(Missing::new(
                Capability::Hotplug,
                what,
                "use a machine that can spare the CPU, or `perfspec vm`",
            ));
        }
        // An older kernel may refuse a feature that it does not know, but it may never accept a call that should fail.
        if errno != 0 {
            self.excuse_older_kernel(&what)?;
        }
        let hint = match site.event {
            Some(_) if is_open && errno == libc::ESRCH => Some("its task is not alive at that point".to_owned()),
            Some(event) if is_open && errno != 0 && self.spec.wanted_errno(site).is_none() => {
                self.refusal_hint(event, errno)
            }
            Some(_) if errno == libc::EBADF => Some("an event that it needs is not open at that point".to_owned()),
            _ => None,
        };
        let is_under_test = site.step.call == CallRole::UnderTest || site.event.is_some() || site.fails.is_some();
        let reason = match hint {
            Some(hint) => format!("{what}; {hint}"),
            None => what,
        };
        Ok(Stop { errno: Some(errno), is_error: !is_under_test, ..Stop::failure(reason, Some(entry.step)) })
    }

    fn refusal_hint(&self, event: usize, errno: i32) -> Option<String> {
        let planned = &self.plan.events[event];
        let leader = planned.described.leader.map(|leader| &self.plan.events[leader].described.attr);
        refusal::likely_field(&planned.described.attr, planned.cpu_wide, leader, Errno::from_raw(errno))
    }
}

fn wait_status(status: WaitStatus) -> Option<i32> {
    match status {
        WaitStatus::Exited(_, code) => Some(code << 8),
        WaitStatus::Signaled(_, signal, _) => Some(signal as i32),
        _ => None,
    }
}

fn ended(status: WaitStatus) -> String {
    match status {
        WaitStatus::Exited(_, code) => format!("exited with status {code}"),
        WaitStatus::Signaled(_, signal, _) => format!("was killed by {}", signal.as_str()),
        _ => "ended in an unknown way".to_owned(),
    }
}
