//! This module compiles the steps that open and control events. An event with a descriptor for each CPU gets each call
//! on all.

use super::{Compiler, SharedWord, Syscall, number, syscall};
use crate::area;
use crate::ioctl;
use crate::log;
use crate::op::{OpKind, Operand, Request};
use crate::script::{Argument, Step};
use crate::setting::{Followed, Pointer};
use std::ops::Range;
use std::time::Duration;

const F_SETSIG: i32 = 10;
const F_SETOWN_EX: i32 = 15;
const FLAG_PID_CGROUP: u64 = 1 << 2;

impl Compiler<'_> {
    fn parts(&self, event: usize) -> Range<usize> {
        0..self.setting.events[event].cpus.len()
    }

    pub(super) fn descriptor(&mut self, event: usize, part: usize) -> Operand {
        Operand::Word(self.shared(SharedWord::Descriptor { event, part }))
    }

    fn descriptor_on(&mut self, event: usize, cpu: i32) -> Operand {
        let part = self.setting.events[event].cpus.iter().position(|&own| own == cpu);
        self.descriptor(event, part.unwrap_or(0))
    }

    fn ioctl(&mut self, event: usize, part: usize, request: u64, argument: Operand) -> Syscall {
        syscall(libc::SYS_ioctl, [self.descriptor(event, part), number(request), argument])
    }

    pub(super) fn argument(&mut self, argument: &Argument, cpu: i32) -> Operand {
        match *argument {
            Argument::Number(value) => number(value),
            Argument::Data(ref bytes) | Argument::Text(ref bytes) => number(self.buffer(bytes)),
            Argument::Event(event) => self.descriptor_on(event, cpu),
            Argument::Bpf(program) => Operand::Word(self.shared(SharedWord::Bpf(program))),
            Argument::Attr(attr) => number(self.attr(attr)),
        }
    }

    fn attr(&mut self, index: usize) -> u64 {
        let attr = &self.setting.attrs[index];
        let address = self.buffer(&attr.bytes);
        for (offset, pointer) in &attr.pointers {
            let value = match pointer {
                Pointer::Text(text) => number(self.text(text)),
                Pointer::Code(offset) => Operand::Code(*offset),
            };
            self.push(OpKind::Store { to: address + *offset as u64, value });
        }
        address
    }

    pub(super) fn open(&mut self, events: &[usize], fails: Option<i32>) {
        for &event in events {
            if let Some(first) = self.setting.events[event].opens_first {
                self.open(&[first], None);
            }
            self.at.step = self.setting.events[event].id;
            for part in self.parts(event) {
                self.open_part(event, part, fails.or(self.setting.events[event].fails));
            }
        }
        self.at.step = log::NO_STEP;
    }

    fn open_part(&mut self, index: usize, part: usize, fails: Option<i32>) {
        let event = &self.setting.events[index];
        let cpu = event.cpus[part];
        let (mut flags, mut cgroup) = (event.flags, None);
        let pid = match event.subject {
            Followed::Opener => number(0),
            Followed::Task(task) => Operand::Word(area::BASE + area::task_offset(task)),
            Followed::Pid(pid) => number(pid),
            Followed::Cgroup(ref name) => {
                flags |= FLAG_PID_CGROUP;
                Operand::Word(*cgroup.insert(self.open_path(self.setting.cgroup_root.join(name), libc::O_RDONLY)))
            }
        };
        let leader = event.leader.map_or(number(-1), |leader| self.descriptor_on(leader, cpu));
        let attr = self.attr(event.attr);
        let open = syscall(libc::SYS_perf_event_open, [number(attr), pid, number(cpu), leader, number(flags)]);
        let open = open.fails(fails).log(attr, self.setting.attrs[event.attr].bytes.len(), part);
        let slot = self.shared(SharedWord::Descriptor { event: index, part });
        // An open that is meant to fail leaves an earlier descriptor of the event alone.
        self.emit(if fails.is_some() { open } else { open.save(slot) });
        if let Some(cgroup) = cgroup {
            self.close(cgroup);
        }
        if fails.is_some() {
            return;
        }
        let descriptor = Operand::Word(slot);
        self.push(OpKind::Ask { request: Request::Opened { event: index, part }, descriptor: Some(descriptor) });
        if let Some(output) = event.output {
            let ring = self.descriptor_on(output, cpu);
            let call = self.ioctl(index, part, ioctl::SET_OUTPUT, ring);
            self.emit(call);
        }
        if let Some(filter) = &event.filter {
            let filter = number(self.text(filter));
            let call = self.ioctl(index, part, ioctl::SET_FILTER, filter);
            self.emit(call);
        }
        if let Some(signal) = event.signal {
            self.signal_to_opener(descriptor, signal);
        }
    }

    fn signal_to_opener(&mut self, descriptor: Operand, signal: i32) {
        // `f_owner_ex` is a type, where 0 means one thread, and then that thread's id.
        let owner = self.words(&[0, 0]);
        self.emit(syscall(libc::SYS_gettid, []).save(owner + 8));
        for (command, argument) in
            [(F_SETOWN_EX, number(owner + 4)), (F_SETSIG, number(signal)), (libc::F_SETFL, number(libc::O_ASYNC))]
        {
            self.emit(syscall(libc::SYS_fcntl, [descriptor, number(command), argument]));
        }
    }

    pub(super) fn enable(&mut self, events: &[usize]) {
        for &event in events {
            if let Some(first) = self.setting.events[event].opens_first {
                self.enable_one(first);
            }
            self.enable_one(event);
        }
    }

    fn enable_one(&mut self, event: usize) {
        if self.setting.events[event].enable {
            self.at.step = self.setting.events[event].id;
            self.ioctl_all(event, ioctl::ENABLE, 0);
        }
    }

    /// Disables every event. Errors are ignored, since any event may be closed or dead by now.
    pub(super) fn disable_all(&mut self) {
        for event in 0..self.setting.events.len() {
            for part in self.parts(event) {
                let call = self.ioctl(event, part, ioctl::DISABLE, number(0));
                self.emit(call.unchecked());
            }
        }
    }

    fn ioctl_all(&mut self, event: usize, request: u64, argument: u64) {
        for part in self.parts(event) {
            let call = self.ioctl(event, part, request, number(argument));
            self.emit(call);
        }
    }

    pub(super) fn ioctl_step(&mut self, step: &Step, event: usize, request: u64, argument: &Argument) {
        if let (ioctl::PAUSE_OUTPUT, Argument::Number(pause), None) = (request, argument, step.fails) {
            let ring = self.ring_of(event);
            self.paused.retain(|&paused| paused != ring);
            if *pause != 0 {
                self.paused.push(ring);
            }
        }
        for part in self.parts(event) {
            let operand = self.argument(argument, self.setting.events[event].cpus[part]);
            let call = self.ioctl(event, part, request, operand).fails(step.fails);
            self.emit(match (argument, operand) {
                _ if !step.observed => call,
                (Argument::Data(bytes) | Argument::Text(bytes), Operand::Number(address)) => {
                    call.log(address, bytes.len(), part)
                }
                _ => call.log(area::BASE, 0, part),
            });
        }
    }

    fn ring_of(&self, event: usize) -> usize {
        self.setting.events[event].output.unwrap_or(event)
    }

    pub(super) fn close_event(&mut self, event: usize) {
        self.ask(Request::Closing { event });
        for part in self.parts(event) {
            let descriptor = self.shared(SharedWord::Descriptor { event, part });
            self.close(descriptor);
        }
    }

    pub(super) fn read(&mut self, event: usize, size: usize, fails: Option<i32>) {
        let buffer = self.buffer(&vec![0; size]);
        for part in self.parts(event) {
            let call = syscall(libc::SYS_read, [self.descriptor(event, part), number(buffer), number(size as u64)]);
            self.emit(call.fails(fails).log(buffer, size, part));
        }
    }

    /// Polls the event, and logs a `pollfd` for each descriptor.
    pub(super) fn poll(&mut self, event: usize, timeout: Duration, mask: u16, fails: Option<i32>) {
        let count = self.parts(event).len();
        let entries = self.words(&vec![u64::from(mask) << 32; count]);
        for part in self.parts(event) {
            let value = self.descriptor(event, part);
            self.push(OpKind::StoreLow { to: entries + 8 * part as u64, value });
        }
        // The kernel counts the timeout down in place.
        let left = self.words(&[0, 0]);
        self.push(OpKind::Store { to: left, value: number(timeout.as_secs()) });
        self.push(OpKind::Store { to: left + 8, value: number(timeout.subsec_nanos()) });
        let call = syscall(libc::SYS_ppoll, [number(entries), number(count as u64), number(left)]);
        self.emit(call.fails(fails).log(entries, 8 * count, 0));
    }

    pub(super) fn drain(&mut self, event: usize) {
        let ring = self.ring_of(event);
        let must_pause = self.setting.events[ring].overwrites && !self.paused.contains(&ring);
        if must_pause {
            self.ioctl_all(ring, ioctl::PAUSE_OUTPUT, 1);
        }
        self.ask(Request::Drain { event: ring });
        if must_pause {
            self.ioctl_all(ring, ioctl::PAUSE_OUTPUT, 0);
        }
    }
}
