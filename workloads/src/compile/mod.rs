//! Compiles a script to flat operations, and lays out in advance every buffer that they need.

mod arguments;
mod bpf;
mod control;
mod descriptors;
mod holders;
mod lasting;
mod listing;
mod memory;
mod signals;
mod tasks;
#[cfg(test)]
mod tests;

pub use bpf::assembler;

use crate::OneOf;
use crate::area::{self, AreaLayout};
use crate::code::{Call, Function};
use crate::config::WorkloadConfig;
use crate::log;
use crate::op::{LoggedBuffer, Op, OpKind, Operand, Request, Want};
use crate::protocol::SMALLEST_PAGE;
use crate::script::{Action, FunctionRun, Goal, MAIN_TASK, Script, Step, Until};
use listing::{Buffer, Holds};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// The largest size of the log, which is kept entirely in memory.
const LOG_LIMIT: u64 = 256 << 20;
/// The log has room for this many signals besides those that can be predicted from the steps.
const SIGNALS: u64 = 4096;
/// The most signals that the log ever has room for.
const MOST_SIGNALS: u64 = 1 << 20;
/// How many signals are logged when nothing should send any. That is enough to show that some arrived.
const STRAY_SIGNALS: u64 = 32;

pub struct Program {
    pub(crate) layout: AreaLayout,
    /// The initial contents of the shared area, up to where the operations start.
    pub(crate) data: Vec<u8>,
    pub(crate) ops: Vec<Op>,
    #[cfg_attr(not(test), allow(dead_code))]
    buffers: Vec<Buffer>,
}

impl Program {
    /// Compiles a script. `signalling_events` is the number of events that send signals.
    pub fn compile(script: &Script, config: &WorkloadConfig, signalling_events: u64) -> Program {
        let signal_room = signal_room(script, signalling_events);
        let mut compiler = Compiler {
            config,
            refusable: &script.refusable,
            signal_room,
            blocks_signals: script.effects().blocks_signals,
            endings: HashMap::new(),
            holders: holders::of_events(script, config),
            data: task_blocks(script.tasks),
            ops: Vec::new(),
            buffers: Vec::new(),
            log_size: SMALLEST_PAGE + signal_room.max(STRAY_SIGNALS) * log::entry_size(log::SIGINFO_BYTES),
            words: HashMap::new(),
            paused: Vec::new(),
            at: Position {
                step: log::NO_STEP,
                task: MAIN_TASK,
                process: MAIN_TASK,
                table: MAIN_TASK,
                runs: 1,
                children: Vec::new(),
            },
        };
        compiler.main(script);
        let Compiler { data, ops, buffers, log_size, .. } = compiler;
        let page = config.target.page();
        let ops_at = (data.len() as u64).next_multiple_of(page);
        let log = (ops_at + size_of_val(ops.as_slice()) as u64).next_multiple_of(page);
        let tasks = script.tasks as u64;
        // The last stack ends with the mapping, so that a stack dump ends with the stack.
        let size = (log + log_size.min(LOG_LIMIT) + tasks * area::STACK_SIZE).next_multiple_of(page);
        let stacks = size - tasks * area::STACK_SIZE;
        let logged_signals = if signal_room == 0 { STRAY_SIGNALS } else { u64::MAX };
        let layout = AreaLayout { tasks, ops: ops_at, op_count: ops.len() as u64, log, stacks, size, logged_signals };
        Program { layout, data, ops, buffers }
    }

    /// Returns every request that the interpreter can send while it runs this program.
    pub(crate) fn requests(&self) -> HashSet<Request> {
        let mut requests = HashSet::from([Request::Stopped]);
        for op in &self.ops {
            if let OpKind::Ask { request, .. } = op.kind {
                requests.insert(request);
            }
        }
        requests
    }
}

/// Returns how many signals the log needs room for. Each event may send one for every access and every call.
fn signal_room(script: &Script, signalling_events: u64) -> u64 {
    let senders = signalling_events + u64::from(script.effects().sends_signals);
    let (mut causes, mut awaited) = (0u64, 0);
    script.walk(&mut |step, runs| match step.action {
        Action::Run(FunctionRun { function: Function::SPIN | Function::ZIGZAG, .. }) => {}
        Action::Run(FunctionRun { count, until: Until::Calls(calls), .. }) => {
            causes = causes.saturating_add(runs.saturating_mul(calls).saturating_mul(count));
        }
        Action::Syscall { .. } | Action::Kill { .. } => causes = causes.saturating_add(runs),
        Action::Repeat { until: Some(Goal::Signals(signals)), .. } => awaited += signals,
        _ => {}
    });
    if senders == 0 { 0 } else { causes.saturating_mul(senders).saturating_add(SIGNALS + awaited).min(MOST_SIGNALS) }
}

/// Returns the initial bytes of the area, in which no task has started. The first word of each task's block is its id.
fn task_blocks(tasks: usize) -> Vec<u8> {
    let mut data = vec![0; area::task_offset(tasks) as usize];
    for task in 0..tasks {
        data[area::task_offset(task) as usize..][..8].copy_from_slice(&area::NOTHING.to_ne_bytes());
    }
    data
}

struct Compiler<'a> {
    config: &'a WorkloadConfig,
    refusable: &'a BTreeSet<u32>,
    /// The log has room for this many signals.
    signal_room: u64,
    blocks_signals: bool,
    /// The wait statuses that each task may end with.
    endings: HashMap<usize, OneOf>,
    holders: Vec<holders::Holders>,
    data: Vec<u8>,
    ops: Vec<Op>,
    buffers: Vec<Buffer>,
    log_size: u64,
    words: HashMap<SharedWord, u64>,
    /// The events whose output the steps so far have paused.
    paused: Vec<usize>,
    at: Position,
}

/// The step and the task that operations are being emitted for.
struct Position {
    step: u32,
    task: usize,
    /// The first task of the current process.
    process: usize,
    /// The task whose table of file descriptors the current task uses.
    table: usize,
    /// How many times the operations that are being emitted will run.
    runs: u64,
    /// The tasks that the current task has started. It waits for them before it ends.
    children: Vec<usize>,
}

/// Identifies a word in the area that several steps use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum SharedWord {
    Descriptor {
        event: usize,
        part: usize,
        table: usize,
    },
    /// The two 32-bit file descriptors of the socket pair that an event is sent through.
    Channel(usize),
    /// The receiving socket of that pair.
    ChannelEnd(usize),
    Epoll(usize),
    Result(u32),
    Gate(usize),
    Bpf(usize),
}

/// A system call that is being built. [`Compiler::emit`] adds it to the program.
#[must_use]
struct Syscall {
    number: i64,
    arguments: [Operand; 6],
    depth: u64,
    want: Want,
    save: Option<u64>,
    log: Option<LoggedBuffer>,
}

fn syscall<const N: usize>(number: i64, given: [Operand; N]) -> Syscall {
    let mut arguments = [Operand::Number(0); 6];
    arguments[..N].copy_from_slice(&given);
    Syscall { number, arguments, depth: 0, want: Want::Success, save: None, log: None }
}

impl Syscall {
    fn fails(self, errno: Option<OneOf>) -> Syscall {
        Syscall { want: errno.map_or(Want::Success, Want::Errno), ..self }
    }

    fn unchecked(self) -> Syscall {
        Syscall { want: Want::Anything, ..self }
    }

    fn save(self, address: u64) -> Syscall {
        Syscall { save: Some(address), ..self }
    }

    fn log(self, address: u64, len: usize, part: usize) -> Syscall {
        Syscall { log: Some(LoggedBuffer { address, len: len as u32, part: part as u32 }), ..self }
    }
}

fn number(value: impl Into<i128>) -> Operand {
    Operand::Number(value.into() as u64)
}

impl Compiler<'_> {
    fn main(&mut self, script: &Script) {
        if !self.config.lasting.texts.is_empty() {
            // Only an exec puts the texts in place, and the events are opened before any step makes one.
            self.exec_interpreter(Path::new(lasting::OWN_FILE));
        }
        // The cgroup is entered first, because before Linux 6.2 joining another cpuset resets a task's affinity. All of
        // the case's cgroups share this cgroup's cpuset.
        if !self.config.cgroup_root.as_os_str().is_empty() {
            self.enter_cgroup("", None);
        }
        self.migrate(self.config.home_cpu.as_ref().map_or(&self.config.cpus, std::slice::from_ref));
        self.rename("main");
        self.allow_faults(script.ends);
        script.walk(&mut |step, _| {
            if let Action::Pass { event, sends: true } = step.action {
                self.open_channel(event);
            }
        });
        self.steps(&script.setup);
        self.open(&self.config.open_first, None);
        if self.config.holds_cpu {
            self.hold_cpu();
        }
        self.ask(Request::Begin);
        self.window_edge(log::WINDOW_START);
        self.enable(&self.config.open_first);
        self.steps(&script.workload);
        self.join_children();
        self.disable_all();
        self.window_edge(log::WINDOW_END);
        self.take_pending();
        self.ask(Request::End);
        self.push(OpKind::Exit);
    }

    fn window_edge(&mut self, step: u32) {
        self.at.step = step;
        self.read_clocks();
        self.at.step = log::USAGE;
        let usage = self.buffer(&[0; size_of::<libc::rusage>()]);
        let call = syscall(libc::SYS_getrusage, [number(libc::RUSAGE_THREAD), number(usage)]);
        self.emit(call.log(usage, size_of::<libc::rusage>(), 0));
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            self.at.step = step.id;
            self.step(step);
        }
        self.at.step = log::NO_STEP;
    }

    fn step(&mut self, step: &Step) {
        let fails = step.fails;
        match step.action {
            Action::Map(ref map) => self.map(map, fails),
            Action::Protect { span, prot } => self.emit(memory::on(libc::SYS_mprotect, span, prot).fails(fails)),
            Action::Advise { span, advice } => self.emit(memory::on(libc::SYS_madvise, span, advice).fails(fails)),
            Action::Remap { from, to } => self.emit(memory::remap(from, to).fails(fails)),
            Action::Unmap(span) => self.emit(memory::on(libc::SYS_munmap, span, 0).fails(fails)),
            Action::Run(ref run) => self.run(run),
            Action::Syscall { number, ref arguments, depth } => self.plain_syscall(step, number, arguments, depth),
            Action::Spawn { task, kind, ends, ref steps } => self.spawn(task, kind, ends, steps),
            Action::Exec { image } => self.exec_interpreter(&self.config.images[image]),
            Action::Command { command, reports } => self.exec_command(command, reports),
            Action::Wait { task, reaps: true } => self.join(task),
            Action::Wait { task, reaps: false } => {
                self.look_at_child(task, 0);
                self.release_after_exit(task);
            }
            Action::Post { gate } => {
                let gate = self.shared(SharedWord::Gate(gate));
                self.push(OpKind::Post { gate });
            }
            Action::Await { gate, busy } => {
                let gate = self.shared(SharedWord::Gate(gate));
                self.push(OpKind::Await { gate, busy });
            }
            Action::Settle { task } => self.ask(Request::Settle { task }),
            Action::Rename(ref name) => self.rename(name),
            Action::Migrate { cpu } => self.migrate(&self.config.cpus[cpu..=cpu]),
            Action::Sleep(time) => {
                self.push(OpKind::Sleep { nanoseconds: time.as_nanos() as u64, holds_signals: self.signal_room > 0 })
            }
            Action::Yield => self.emit(syscall(libc::SYS_sched_yield, [])),
            Action::Unshare { flags } => self.unshare(flags, fails),
            Action::MakeCgroup(ref name) => self.make_cgroup(name, fails),
            Action::EnterCgroup(ref name) => self.enter_cgroup(name, fails),
            Action::DropPrivilege => self.drop_privilege(),
            Action::Mask { signal, block } => self.mask(signal, block),
            Action::Handle { signal, ref steps } => self.handler(signal, steps),
            Action::Disposition { signal, ignored } => self.set_disposition(signal, ignored),
            Action::Kill { task, signal, process } => self.kill(step, task, signal, process),
            Action::Hotplug { cpu, online } => self.hotplug(self.config.cpus[cpu], online, fails),
            Action::SetDebugRegisters { task, ref values } => self.set_debug_registers(task, values, fails),
            Action::LoadBpf { index, ref program } => self.load_bpf(index, program, fails),
            Action::UnloadBpf { program } => {
                let descriptor = self.shared(SharedWord::Bpf(program));
                self.close(descriptor);
            }
            Action::Open(ref events) => {
                self.open(events, fails);
                if fails.is_none() {
                    self.enable(events);
                }
            }
            Action::Close { event, keep } => self.close_event(event, keep),
            Action::Duplicate { event } => self.duplicate(event),
            Action::Pass { event, sends } => self.pass(event, sends),
            Action::Watch { event, mask } => self.watch(event, mask, fails),
            Action::Ioctl { event, request, ref argument } => self.ioctl_step(step, event, request, argument),
            Action::Prctl { enable } => {
                let option = if enable { libc::PR_TASK_PERF_EVENTS_ENABLE } else { libc::PR_TASK_PERF_EVENTS_DISABLE };
                self.emit(syscall(libc::SYS_prctl, [number(option)]).fails(fails));
            }
            Action::Read { event, size } => self.read(event, size, fails),
            Action::Poll { event, timeout, mask: Some(mask) } => self.poll(event, timeout, mask, fails),
            Action::Poll { event, timeout, mask: None } => self.epoll_wait(event, timeout, fails),
            Action::ReadPage(address) => {
                self.reserve_entry(8 * (log::PAGE_WORDS + 2));
                self.push(OpKind::ReadPage(address));
            }
            Action::ReadClocks => self.read_own_clocks(),
            Action::Timed(ref steps) => self.timed(step, steps),
            Action::TryRing { event, len, offset, prot, flags, unmap } => {
                let descriptor = self.descriptor(event, 0);
                self.try_mapping([number(len), number(prot), number(flags), descriptor, number(offset)], unmap, fails);
            }
            Action::Drain { event } => self.drain(event),
            Action::Mark => {
                self.read_clocks();
                self.ask(Request::Mark { step: step.id });
            }
            Action::Repeat { times, until, ref steps } => self.repeat(times, until, steps),
        }
    }

    fn run(&mut self, run: &FunctionRun) {
        let FunctionRun { address, count, stride, width, depth, registers, stack, .. } = *run;
        let target = run.function.offset();
        let call = Call { registers, target, depth, address, count, stride, width, stack, ..Call::default() };
        let (calls, nanoseconds) = match run.until {
            Until::Calls(calls) => (calls, 0),
            Until::CpuTime(time) => (0, time.as_nanos() as u64),
        };
        if count > 0 {
            self.push(OpKind::Run {
                base: run.copy.map_or(Operand::Code(0), Operand::Number),
                call,
                calls,
                nanoseconds,
            });
        }
    }

    /// Emits a step's own system call, which is checked against the step's `fails` and logged if the step has a result.
    fn emit_as(&mut self, step: &Step, call: Syscall) {
        let call = call.fails(step.fails);
        self.emit(if step.observed && call.log.is_none() { call.log(area::BASE, 0, 0) } else { call });
    }

    fn repeat(&mut self, times: u64, until: Option<Goal>, steps: &[Step]) {
        if times == 0 {
            return;
        }
        let counter = self.buffer(&[0; 8]);
        self.push(OpKind::Store { to: counter, value: number(times) });
        let (start, runs) = (self.ops.len() as u32, self.at.runs);
        self.at.runs = runs.saturating_mul(times);
        let done = until.map(|goal| match goal {
            Goal::Signals(signals) => self.jump_if(Operand::Word(area::SIGNAL_COUNT), signals),
            Goal::Posted(gate) => {
                let gate = self.shared(SharedWord::Gate(gate));
                self.jump_if(Operand::Word(gate), 1)
            }
            Goal::Ended(task) => {
                let pid = self.look_at_child(task, libc::WNOHANG);
                self.jump_if(pid, 1)
            }
        });
        self.steps(steps);
        self.at.runs = runs;
        self.push(OpKind::Loop { counter, start });
        done.into_iter().for_each(|jump| self.land(jump));
    }

    /// Emits a jump that is taken if `value >= at_least`. Returns its index, for [`Compiler::land`].
    fn jump_if(&mut self, value: Operand, at_least: u64) -> usize {
        self.push(OpKind::Jump { value, at_least, to: 0 });
        self.ops.len() - 1
    }

    /// Sets a jump's target to the next operation that is emitted.
    fn land(&mut self, jump: usize) {
        let here = self.ops.len() as u32;
        if let OpKind::Jump { to, .. } = &mut self.ops[jump].kind {
            *to = here;
        }
    }

    /// Logs the raw monotonic clock, the task's CPU time and the time-stamp counter.
    fn read_own_clocks(&mut self) {
        let address = self.words(&[0; 5]);
        for (clock, offset) in [(libc::CLOCK_MONOTONIC_RAW, 0), (libc::CLOCK_THREAD_CPUTIME_ID, 16)] {
            self.emit(syscall(libc::SYS_clock_gettime, [number(clock), number(address + offset)]));
        }
        self.reserve_entry(40);
        self.push(OpKind::LogWithTimestamp(LoggedBuffer { address, len: 40, part: 0 }));
    }

    /// Logs the raw monotonic clock and the task's CPU time, from before the steps and from after them.
    fn timed(&mut self, step: &Step, steps: &[Step]) {
        let address = self.words(&[0; 8]);
        let read = |clock, offset: u64| syscall(libc::SYS_clock_gettime, [number(clock), number(address + offset)]);
        self.emit(read(libc::CLOCK_MONOTONIC_RAW, 0));
        self.emit(read(libc::CLOCK_THREAD_CPUTIME_ID, 16));
        self.steps(steps);
        self.at.step = step.id;
        self.emit(read(libc::CLOCK_THREAD_CPUTIME_ID, 48));
        self.emit(read(libc::CLOCK_MONOTONIC_RAW, 32).log(address, 64, 0));
    }

    fn read_clocks(&mut self) {
        let times = self.buffer(&[0; 16 * log::CLOCKS.len()]);
        for (index, clock) in log::CLOCKS.into_iter().enumerate() {
            let call = syscall(libc::SYS_clock_gettime, [number(clock), number(times + 16 * index as u64)]);
            self.emit(if index + 1 == log::CLOCKS.len() { call.log(times, 16 * (index + 1), 0) } else { call });
        }
    }

    fn push(&mut self, kind: OpKind) {
        self.ops.push(Op { step: self.at.step, kind });
    }

    fn emit(&mut self, Syscall { number, arguments, depth, want, save, log }: Syscall) {
        let want = if want == Want::Success && self.refusable.contains(&self.at.step) { Want::Noted } else { want };
        if log.is_some() || want == Want::Noted {
            self.reserve_entry(log.map_or(0, |log| log.len as usize));
        }
        self.push(OpKind::Syscall { number, arguments, depth, want, save: save.into(), log: log.into() });
    }

    fn ask(&mut self, request: Request) {
        self.push(OpKind::Ask { request, descriptor: None.into() });
    }

    fn reserve_entry(&mut self, data: usize) {
        self.log_size = self.log_size.saturating_add(log::entry_size(data).saturating_mul(self.at.runs));
    }

    /// Places the bytes in the shared area, and returns their address in the workload.
    fn buffer(&mut self, bytes: &[u8]) -> u64 {
        self.data.resize(self.data.len().next_multiple_of(8), 0);
        let address = area::BASE + self.data.len() as u64;
        self.data.extend(bytes);
        if !bytes.is_empty() {
            self.buffers.push(Buffer { address, len: bytes.len() as u64, holds: Holds::Words });
        }
        address
    }

    fn words(&mut self, words: &[u64]) -> u64 {
        self.buffer(&words.iter().flat_map(|word| word.to_ne_bytes()).collect::<Vec<_>>())
    }

    fn text(&mut self, text: impl AsRef<OsStr>) -> u64 {
        self.holding(&[text.as_ref().as_bytes(), &[0]].concat(), Holds::Text)
    }

    fn shared(&mut self, key: SharedWord) -> u64 {
        if let Some(&address) = self.words.get(&key) {
            return address;
        }
        let first = if matches!(key, SharedWord::Gate(_)) { 0 } else { area::NOTHING };
        let address = self.holding(&first.to_ne_bytes(), Holds::Shared(key));
        self.words.insert(key, address);
        address
    }

    /// Opens a file, and returns the address of the word that holds its file descriptor.
    fn open_path(&mut self, path: impl AsRef<OsStr>, flags: i32) -> u64 {
        let (path, descriptor) = (self.text(path), self.words(&[0]));
        self.emit(syscall(libc::SYS_openat, [number(libc::AT_FDCWD), number(path), number(flags)]).save(descriptor));
        descriptor
    }

    fn close(&mut self, descriptor: u64) {
        self.emit(syscall(libc::SYS_close, [Operand::Word(descriptor)]));
        self.push(OpKind::Store { to: descriptor, value: number(area::NOTHING) });
    }
}
