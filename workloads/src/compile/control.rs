//! Compiles the steps that open and control events.
//!
//! An event has one *part* for each of its file descriptors, and a step makes its call on every part.

use super::{Compiler, Syscall, number, syscall};
use crate::OneOf;
use crate::area;
use crate::config::{Followed, Signalled};
use crate::ioctl;
use crate::log;
use crate::op::{OpKind, Operand, Request, Want};
use crate::script::{Argument, Step};
use std::ops::Range;

const F_SETSIG: i32 = 10;
const F_SETOWN_EX: i32 = 15;
const FLAG_PID_CGROUP: u64 = 1 << 2;

impl Compiler<'_> {
    pub(super) fn parts(&self, event: usize) -> Range<usize> {
        0..self.config.events[event].cpus.len()
    }

    pub(super) fn may_be_refused(&self, event: usize) -> bool {
        let event = &self.config.events[event];
        event.until.is_some() || self.refusable.contains(&event.id)
    }

    pub(super) fn descriptor(&mut self, event: usize, part: usize) -> Operand {
        Operand::Word(self.slot(event, part))
    }

    pub(super) fn descriptor_on(&mut self, event: usize, cpu: i32) -> Operand {
        let part = self.config.events[event].cpus.iter().position(|&own| own == cpu);
        self.descriptor(event, part.unwrap_or(0))
    }

    fn ioctl(&mut self, event: usize, part: usize, request: u64, argument: Operand) -> Syscall {
        syscall(libc::SYS_ioctl, [self.descriptor(event, part), number(request), argument])
    }

    pub(super) fn open(&mut self, events: &[usize], fails: Option<OneOf>) {
        for &event in events {
            if let Some(first) = self.config.events[event].opens_first {
                self.open(&[first], None);
            }
            self.at.step = self.config.events[event].id;
            let fails = fails.or(self.config.events[event].fails);
            let refused: Vec<usize> = self.parts(event).filter_map(|part| self.open_part(event, part, fails)).collect();
            refused.into_iter().for_each(|jump| self.land(jump));
        }
        self.at.step = log::NO_STEP;
    }

    /// Opens one part of an event. If the open is allowed to fail, returns the jump that is taken when it does.
    fn open_part(&mut self, index: usize, part: usize, fails: Option<OneOf>) -> Option<usize> {
        let event = &self.config.events[index];
        let cpu = event.cpus[part];
        let (mut flags, mut cgroup) = (event.flags, None);
        let pid = match event.subject {
            Followed::Opener => number(0),
            Followed::Task(task) => Operand::Word(area::tid_address(task)),
            Followed::Pid(pid) => number(pid),
            Followed::Cgroup(ref name) => {
                flags |= FLAG_PID_CGROUP;
                Operand::Word(*cgroup.insert(self.open_path(self.config.cgroup_root.join(name), libc::O_RDONLY)))
            }
        };
        let leader = match event.leader {
            // If the leader has the same parts, each part joins the leader's part with the same index.
            Some(leader) if self.config.events[leader].cpus == event.cpus => self.descriptor(leader, part),
            Some(leader) => self.descriptor_on(leader, cpu),
            None => number(event.raw_group.unwrap_or(-1)),
        };
        let (site, at_first_site) = event.site_of(part);
        let attr = self.attr(site.checked_sub(1).map_or(event.attr, |further| event.further_sites[further]));
        let open = syscall(libc::SYS_perf_event_open, [number(attr), pid, number(cpu), leader, number(flags)]);
        let open = open.fails(fails).log(attr, self.config.attrs[event.attr].bytes.len(), part);
        let open = Syscall { want: event.until.filter(|_| fails.is_none()).map_or(open.want, Want::SuccessOr), ..open };
        let slot = self.slot(index, part);
        // An open that is meant to fail must not overwrite an earlier file descriptor of the event.
        self.emit(if fails.is_some() { open } else { open.save(slot) });
        if let Some(cgroup) = cgroup {
            self.close(cgroup);
        }
        if fails.is_some() {
            return None;
        }
        let descriptor = Operand::Word(slot);
        let refused = self.may_be_refused(index).then(|| self.jump_if(descriptor, area::NOTHING));
        self.push(OpKind::Ask { request: Request::Opened { event: index, part }, descriptor: Some(descriptor).into() });
        let ring = match event.output {
            Some(output) => Some(self.descriptor_on(output, cpu)),
            None => (site > 0 && event.has_rings).then(|| self.descriptor(index, at_first_site)),
        };
        if let Some(ring) = ring {
            let call = self.ioctl(index, part, ioctl::SET_OUTPUT, ring);
            self.emit(call);
        }
        if let Some(filter) = &event.filter {
            let filter = number(self.text(filter));
            let call = self.ioctl(index, part, ioctl::SET_FILTER, filter);
            self.emit(call);
        }
        if let Some(signal) = event.signal {
            self.send_signals(descriptor, signal);
        }
        refused
    }

    fn send_signals(&mut self, descriptor: Operand, Signalled { signal, task, process }: Signalled) {
        // `f_owner_ex` has a 32-bit type, 0 for a thread or 1 for a process, followed by the id. It starts 4 bytes into
        // this buffer, so that the id can be stored as an aligned word.
        let owner = self.words(&[u64::from(process) << 32, 0]);
        match task {
            Some(task) => self.push(OpKind::Store { to: owner + 8, value: Operand::Word(area::tid_address(task)) }),
            None => self.emit(syscall(if process { libc::SYS_getpid } else { libc::SYS_gettid }, []).save(owner + 8)),
        }
        for (command, argument) in
            [(F_SETOWN_EX, number(owner + 4)), (F_SETSIG, number(signal)), (libc::F_SETFL, number(libc::O_ASYNC))]
        {
            self.emit(syscall(libc::SYS_fcntl, [descriptor, number(command), argument]));
        }
    }

    pub(super) fn enable(&mut self, events: &[usize]) {
        for &event in events {
            if let Some(first) = self.config.events[event].opens_first {
                self.enable_one(first);
            }
            self.enable_one(event);
        }
    }

    fn enable_one(&mut self, event: usize) {
        if self.config.events[event].enable {
            self.at.step = self.config.events[event].id;
            self.ioctl_all(event, ioctl::ENABLE, 0);
        }
    }

    /// Disables every event. Errors are ignored, since any event may have been closed or may be dead by now.
    pub(super) fn disable_all(&mut self) {
        for event in 0..self.config.events.len() {
            for part in self.parts(event) {
                let call = self.ioctl(event, part, ioctl::DISABLE, number(0));
                self.emit(call.unchecked());
            }
        }
    }

    fn ioctl_all(&mut self, event: usize, request: u64, argument: u64) {
        self.each_part(event, |compiler, part| {
            let call = compiler.ioctl(event, part, request, number(argument));
            compiler.emit(call);
        });
    }

    pub(super) fn ioctl_step(&mut self, step: &Step, event: usize, request: u64, argument: &Argument) {
        if let (ioctl::PAUSE_OUTPUT, Argument::Number(pause), None) = (request, argument, step.fails) {
            let ring = self.ring_of(event);
            self.paused.retain(|&paused| paused != ring);
            if *pause != 0 {
                self.paused.push(ring);
            }
        }
        self.each_part(event, |compiler, part| {
            let operand = compiler.argument(argument, compiler.config.events[event].cpus[part]);
            let call = compiler.ioctl(event, part, request, operand).fails(step.fails);
            compiler.emit(match (argument, operand) {
                _ if !step.observed => call,
                (Argument::Data(bytes, _) | Argument::Text(bytes), Operand::Number(address)) => {
                    call.log(address, bytes.len(), part)
                }
                _ => call.log(area::BASE, 0, part),
            });
        });
    }

    fn ring_of(&self, event: usize) -> usize {
        self.config.events[event].output.unwrap_or(event)
    }

    pub(super) fn read(&mut self, event: usize, size: usize, fails: Option<OneOf>) {
        let buffer = self.buffer(&vec![0; size]);
        self.each_part(event, |compiler, part| {
            let call = syscall(libc::SYS_read, [compiler.descriptor(event, part), number(buffer), number(size as u64)]);
            compiler.emit(call.fails(fails).log(buffer, size, part));
        });
    }

    pub(super) fn drain(&mut self, event: usize) {
        let ring = self.ring_of(event);
        let must_pause = self.config.events[ring].overwrites && !self.paused.contains(&ring);
        if must_pause {
            self.ioctl_all(ring, ioctl::PAUSE_OUTPUT, 1);
        }
        self.ask(Request::Drain { event: ring });
        if must_pause {
            self.ioctl_all(ring, ioctl::PAUSE_OUTPUT, 0);
        }
    }
}
