//! Writes the steps that open, read, poll, drain and close events.

use super::{Steps, Written};
use crate::export::c;
use crate::export::outline::Placed;
use crate::export::variables::{Key, Outcome};
use crate::export::{Refusal, constants, helpers};
use perfspec_core::spec::events::Output;
use perfspec_records::abi::attr;
use perfspec_records::abi::bits::open_flag;
use perfspec_workloads::config::{Followed, Signalled};
use perfspec_workloads::script::{Action, Argument, Keep, MAIN_TASK, Step};
use perfspec_workloads::{OneOf, ioctl};
use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

impl Steps<'_, '_> {
    pub(super) fn parts(&self, event: usize) -> Range<usize> {
        0..self.out.cpus(event).len()
    }

    /// Writes an ioctl that must succeed, on one of an event's file descriptors.
    fn control(&mut self, fd: &str, request: u64, argument: &str) {
        self.out.include(&["sys/ioctl"]);
        self.must(&format!("ioctl({fd}, {}, {argument})", constants::request(request)));
    }

    fn control_all(&mut self, event: usize, request: u64, argument: &str) {
        for part in self.parts(event) {
            let fd = self.out.fd(event, part);
            self.control(&fd, request, argument);
        }
    }

    pub(super) fn open(&mut self, events: &[usize], fails: Option<OneOf>) -> Written {
        for &event in events {
            let (at, fails) = (self.out.spec.names.sites[event].at, fails.or(self.out.spec.events[event].fails));
            if fails.is_none() && self.is_observed(event) {
                if self.has_several_opens(event) || self.at.loops > 0 {
                    return Err(Refusal::of("a check of an event that is opened more than once"));
                } else if self.may_close_at_exec(event) {
                    return Err(Refusal::of("a check of an event that an `exec` may close"));
                } else if self.has_own_files() {
                    return Err(Refusal::of("a check of an event that a child opens around an `exec`"));
                }
            }
            self.open.extend(fails.is_none().then_some(event));
            let attr = self.out.prepare_attr(event, &mut self.at.block).map_err(|refusal| refusal.or_at(at))?;
            self.parts(event).for_each(|part| self.open_part(event, part, &attr, fails));
        }
        let is_running = |event: usize| self.open.contains(&event) && !self.out.attr(event).has(attr::DISABLED);
        let joins_running = |&event: &usize| {
            is_running(event)
                && self.out.spec.events[event]
                    .leader
                    .is_some_and(|leader| is_running(leader) || !events.contains(&leader))
        };
        if events.iter().any(joins_running) {
            let sleep = self.out.call(&helpers::SWITCH_OUT, &["100"]);
            self.line(sleep + "; /* Some kernels start a new sibling only at a context switch. */");
        }
        Ok(())
    }

    fn may_close_at_exec(&self, event: usize) -> bool {
        let sets_flag = |action: &Action| {
            matches!(action, Action::Syscall { number, arguments, .. } if self.out.spec.call_name(*number) == "fcntl"
                && matches!(arguments[..], [Argument::Event(own), Argument::Number(command), ..]
                    if own == event && command == libc::F_SETFD as u64))
        };
        let has_flag = self.out.spec.events[event].flags & open_flag::FD_CLOEXEC != 0;
        self.out.outline.execs() && (has_flag || self.out.outline.has(sets_flag))
    }

    fn has_several_opens(&self, event: usize) -> bool {
        self.out.outline.successful_opens(event) > 1
    }

    fn open_part(&mut self, index: usize, part: usize, attr: &str, fails: Option<OneOf>) {
        let (event, cpu) = (&self.out.spec.events[index], self.out.cpus(index)[part]);
        let mut flags = event.flags;
        let pid = match &event.subject {
            Followed::Opener => "0".to_owned(),
            Followed::Task(task) => self.out.tid(*task),
            Followed::Pid(pid) => pid.to_string(),
            Followed::Cgroup(name) => {
                flags |= open_flag::PID_CGROUP;
                format!("openat({}, {}, O_RDONLY)", self.out.cgroups(), c::string(name))
            }
        };
        let leader = event
            .leader
            .map_or_else(|| event.raw_group.unwrap_or(-1).to_string(), |leader| self.out.fd_on(leader, cpu));
        let call = self.out.call(
            &helpers::OPEN,
            &[&format!("&{attr}"), &pid, &cpu.to_string(), &leader, &constants::open_flags(flags)],
        );
        let call = self.out.checked_call(&call, fails);
        if fails.is_some() {
            return self.line(call);
        }
        let fd = self.out.fd(index, part);
        self.line(format!("{fd} = {call}"));
        if let Some(id) = self.out.wanted(Key::Id(index, part)) {
            self.control(&fd, ioctl::ID, &format!("&{id}"));
        }
        match event.output {
            Output::Ring(ring) if self.needs_ring(index) => self.map_ring(index, part, ring.read_only),
            Output::With(owner) => {
                let owner = self.out.fd_on(owner, cpu);
                self.control(&fd, ioctl::SET_OUTPUT, &owner);
            }
            Output::Ring(_) | Output::None => {}
        }
        if let Some(filter) = &event.filter {
            self.control(&fd, ioctl::SET_FILTER, &c::string(filter));
        }
        if let Some(Signalled { signal, task, process }) = event.signal {
            let own = if process { "getpid()" } else { "gettid()" };
            let owner = task.map_or_else(|| own.to_owned(), |task| self.out.tid(task));
            let kind = if process { "F_OWNER_PID" } else { "F_OWNER_TID" };
            self.out.include(&["fcntl", "signal"]);
            self.must(&format!("fcntl({fd}, F_SETOWN_EX, &(struct f_owner_ex){{ {kind}, {owner} }})"));
            self.must(&format!("fcntl({fd}, F_SETSIG, {})", constants::signal(signal)));
            self.must(&format!("fcntl({fd}, F_SETFL, O_ASYNC)"));
        }
    }

    /// A run maps a ring for every event. A program does so only where the ring can make a difference.
    fn needs_ring(&self, event: usize) -> bool {
        let is_own = |argument: &Argument| matches!(*argument, Argument::Event(own) if own == event);
        let depends_on_ring = |action: &Action| match action {
            Action::Ioctl {
                request: ioctl::ENABLE | ioctl::DISABLE | ioctl::RESET | ioctl::MODIFY_ATTRIBUTES, ..
            } => false,
            Action::Ioctl { event: own, argument, .. } => *own == event || is_own(argument),
            Action::Poll { event: own, .. } | Action::Watch { event: own, .. } | Action::TryRing { event: own, .. } => {
                *own == event
            }
            Action::Drain { event: own } | Action::Close { event: own, keep: Keep::Mapping } => *own == event,
            Action::Map(map) => map.event == Some(event),
            Action::Syscall { arguments, .. } => arguments.iter().any(is_own),
            _ => false,
        };
        self.out.writes_records(event)
            || !self.out.plan.events[event].redirected.is_empty()
            || self.out.variables.has(&Key::Ring(event, 0))
            || self.out.outline.has(depends_on_ring)
    }

    fn map_ring(&mut self, event: usize, part: usize, read_only: bool) {
        let (fd, ring, pages) = (self.out.fd(event, part), self.out.ring(event, part), self.out.ring_pages(event));
        let prot = if read_only { "PROT_READ" } else { "PROT_READ | PROT_WRITE" };
        let map = self.out.call(&helpers::MAP_RING, &[&fd, &pages.to_string(), prot]);
        self.line(format!("{ring} = {map};"));
        if !read_only && self.out.outline.counts_faults && self.out.drains(event) > 0 {
            self.line(format!("{ring}->data_tail = 0; /* The first write causes a page fault. */"));
        }
    }

    pub(super) fn enable(&mut self, events: &[usize]) {
        for &event in events {
            if self.out.spec.events[event].enable && self.open.contains(&event) {
                self.control_all(event, ioctl::ENABLE, "0");
            }
        }
    }

    /// Whether a check looks at the event's final count, its control page or its records.
    fn is_observed(&self, event: usize) -> bool {
        let ring = self.out.spec.ring_owner(event);
        let is_own = |key: &Key| matches!(*key, Key::Counter(own, _) | Key::PageAt(own, ..) if own == event);
        self.out.variables.keys().iter().any(is_own) || self.out.read_rings.contains(&ring)
    }

    /// Stops the events that the checks look at, and those that send signals. A leader stops its whole group.
    pub(super) fn disable_observed(&mut self) {
        let events = &self.out.spec.events;
        let stays_whole = !self.out.outline.has(|action| matches!(action, Action::Exec { .. } | Action::Close { .. }));
        let leader = |event: usize| events[event].leader.filter(|leader| self.open.contains(leader));
        let watched =
            self.open.iter().copied().filter(|&event| self.is_observed(event) || events[event].sends_signals());
        let own = |event: usize| Some(event).filter(|_| !stays_whole || leader(event).is_none());
        for event in BTreeSet::from_iter(watched.flat_map(|event| [leader(event), own(event)]).flatten()) {
            for part in self.parts(event) {
                self.out.include(&["sys/ioctl"]);
                let fd = self.out.fd(event, part);
                self.line(format!("ioctl({fd}, PERF_EVENT_IOC_DISABLE, 0);"));
            }
        }
    }

    /// Takes what the checks need from the events that are still open, and from the rings that are still mapped.
    pub(super) fn collect_all(&mut self) -> Written {
        for event in 0..self.out.spec.events.len() {
            if self.open.contains(&event) {
                self.read_last(event);
            }
            if !self.is_unmapped_by_step(event) {
                self.need_room(event);
                self.copy_records(event);
            }
        }
        Ok(())
    }

    /// A run drains a ring while the steps go on. A program does not, so it cannot tell once such a ring is full.
    fn need_room(&mut self, event: usize) {
        let Output::Ring(ring) = self.out.spec.events[event].output else { return };
        if ring.pages.is_none() || ring.manual || ring.read_only || !self.out.read_rings.contains(&event) {
            return;
        }
        for part in self.parts(event) {
            let (ring, room) = (self.out.ring(event, part), self.out.plan.events[event].largest_record);
            let has_room = format!("{ring}->data_head - {ring}->data_tail + {room} < {ring}->data_size");
            self.out.need(&has_room, "a larger `ring`, because nothing drains this one", &mut self.at.block);
        }
    }

    fn read_last(&mut self, event: usize) {
        for part in self.parts(event) {
            if let Some(counts) = self.out.wanted(Key::Counter(event, part)) {
                let fd = self.out.fd(event, part);
                let call = self.out.must(&format!("read({fd}, &{counts}, sizeof({counts}))"));
                let size = self.out.wanted(Key::CounterSize(event)).map(|size| size + " = ").unwrap_or_default();
                self.line(format!("{size}{call};"));
            }
        }
    }

    /// Copies the new records out of the event's rings, if the checks read them from a copy.
    fn copy_records(&mut self, event: usize) -> bool {
        for part in self.parts(event) {
            let Some((copy, size)) =
                self.out.wanted(Key::Drained(event, part)).zip(self.out.wanted(Key::DrainedSize(event, part)))
            else {
                return false;
            };
            let (ring, to) = (self.out.ring(event, part), format!("{copy} + {size}"));
            let call = match self.out.attr(event).has(attr::WRITE_BACKWARD) {
                true => {
                    let seen = self.out.of_part(Key::SeenHead(event, part), (event, part), "head", "__u64");
                    self.out.call(&helpers::DRAIN_BACKWARD, &[&ring, &format!("&{seen}"), &to])
                }
                false => self.out.call(&helpers::DRAIN, &[&ring, &to]),
            };
            self.line(format!("{size} += {call};"));
        }
        true
    }

    pub(super) fn drain(&mut self, event: usize) -> Written {
        let owner = self.out.spec.ring_owner(event);
        let Output::Ring(ring) = self.out.spec.events[owner].output else { return Ok(()) };
        let pauses = ring.read_only && !self.paused.contains(&owner);
        if pauses {
            self.control_all(owner, ioctl::PAUSE_OUTPUT, "1");
        }
        if !self.copy_records(owner) && !ring.read_only {
            for part in self.parts(owner) {
                let ring = self.out.ring(owner, part);
                self.line(format!("{ring}->data_tail = {ring}->data_head;"));
            }
        }
        if pauses {
            self.control_all(owner, ioctl::PAUSE_OUTPUT, "0");
        }
        Ok(())
    }

    pub(super) fn close(&mut self, event: usize, keep: Keep) -> Written {
        let is_shared = !self.out.plan.events[event].redirected.is_empty();
        if keep == Keep::Event || (is_shared && keep == Keep::Nothing) {
            return Err(Refusal::of("a `close` that keeps the event, or that closes a shared ring"));
        }
        self.read_last(event);
        let unmaps = keep == Keep::Nothing
            && matches!(self.out.spec.events[event].output, Output::Ring(_))
            && self.needs_ring(event);
        if unmaps {
            self.copy_records(event);
        }
        for part in self.parts(event) {
            if unmaps {
                let (ring, pages) = (self.out.ring(event, part), 1 + self.out.ring_pages(event));
                self.must(&format!("munmap({ring}, {pages} * getpagesize())"));
            }
            let fd = self.out.fd(event, part);
            self.must(&format!("close({fd})"));
        }
        self.open.remove(&event);
        Ok(())
    }

    pub(super) fn read(&mut self, step: &Step, event: usize, size: usize) {
        for part in self.parts(event) {
            let (fd, fits) = (self.out.fd(event, part), self.out.counts_size(event));
            let size = size.min(fits);
            let call = match self.slot(step.id, Outcome::Read(part)) {
                Some(counts) if size == fits => format!("read({fd}, &{counts}, sizeof({counts}))"),
                Some(counts) => format!("read({fd}, &{counts}, {size})"),
                None => format!("read({fd}, (char[{}]) {{ 0 }}, {size})", size.max(1)),
            };
            self.call_of_step(step, &call, part == 0);
        }
    }

    pub(super) fn poll(&mut self, step: &Step, event: usize, timeout: Duration, mask: Option<u16>) -> Written {
        let is_whole = timeout.subsec_nanos().is_multiple_of(1_000_000);
        if step.fails.is_some() || !is_whole || (mask.is_some() && self.parts(event).len() > 1) {
            return Err(Refusal::of(
                "a `poll` that fails, is on several CPUs, or waits for a fraction of a millisecond",
            ));
        }
        let (fd, milliseconds) = (self.out.fd(event, 0), timeout.as_millis().to_string());
        let call = match mask {
            Some(mask) => self.out.call(&helpers::POLL, &[&fd, &constants::poll_bits(mask.into(), ""), &milliseconds]),
            None => {
                let set = self.epoll_set(event);
                self.out.call(&helpers::EPOLL, &[&set, &milliseconds])
            }
        };
        let slot = self.slot(step.id, Outcome::Returned).map(|slot| slot + " = ").unwrap_or_default();
        self.line(format!("{slot}{call};"));
        Ok(())
    }

    fn epoll_set(&mut self, event: usize) -> String {
        self.out.include(&["sys/epoll"]);
        self.out.declare(Key::Epoll(event), (&self.out.spec.events[event].name, "epoll"), "int")
    }

    pub(super) fn watch(&mut self, event: usize, mask: u32, fails: Option<OneOf>) {
        let (set, create) = (self.epoll_set(event), self.out.must("epoll_create1(0)"));
        self.line(format!("{set} = {create};"));
        for part in self.parts(event) {
            let (fd, mask) = (self.out.fd(event, part), constants::poll_bits(mask.into(), "E"));
            let call = self.out.checked_call(
                &format!("epoll_ctl({set}, EPOLL_CTL_ADD, {fd}, &(struct epoll_event){{ {mask} }})"),
                fails,
            );
            self.line(call);
        }
    }

    /// Whether the event is open here. The order in which steps are written says that only within one task.
    fn is_surely_open(&self, event: usize) -> bool {
        let is_elsewhere = |placed: &Placed| {
            placed.task != self.at.task
                && matches!(placed.step.action, Action::Close { event: own, .. } if own == event)
        };
        self.open.contains(&event)
            && !self.out.outline.steps.iter().any(is_elsewhere)
            && self.out.outline.opener(event).is_none_or(|opener| {
                opener.task == self.at.task || self.at.task == MAIN_TASK && self.at.children.is_empty()
            })
    }

    fn is_unmapped_by_step(&self, event: usize) -> bool {
        self.out
            .outline
            .has(|action| matches!(*action, Action::Close { event: own, keep: Keep::Nothing } if own == event))
    }

    /// Notes what the checks want to know about a mark: its time, and the state of the rings.
    pub(super) fn mark(&mut self, name: &str, repeats: bool) -> Written {
        for key in self.out.variables.keys() {
            let value = match &key {
                Key::Time(mark, clock) if mark == name => self.out.call(&helpers::NOW, &[&constants::clock(*clock)]),
                Key::HeadAt(event, _, mark) | Key::PageAt(event, _, mark)
                    if mark == name && self.is_unmapped_by_step(*event) && !self.is_surely_open(*event) =>
                {
                    return Err(Refusal::of(format!(
                        "a look at a ring at the mark `{name}`, where its event may be closed"
                    )));
                }
                Key::HeadAt(event, part, mark) if mark == name => {
                    let ring = self.out.ring(*event, *part);
                    if self.is_surely_open(*event) {
                        format!("{ring}->data_head")
                    } else {
                        format!("{ring} ? {ring}->data_head : 0")
                    }
                }
                Key::PageAt(event, _, mark) if mark == name && !self.is_surely_open(*event) => {
                    return Err(Refusal::of(format!(
                        "the control page at the mark `{name}`, where its event may not be open"
                    )));
                }
                Key::PageAt(event, part, mark) if mark == name => format!("*{}", self.out.ring(*event, *part)),
                _ => continue,
            };
            if repeats {
                return Err(Refusal::of("a mark in a loop"));
            }
            let variable = self.out.wanted(key).unwrap_or_default();
            self.line(format!("{variable} = {value};"));
        }
        Ok(())
    }
}
