//! Writes the workload's operations as C functions: one for each task and each signal handler.

use super::names::{Names, code_offset};
use super::{c, constants};
use perfspec_core::spec::syntax::scalar::errno_name;
use perfspec_workloads::op::{Call, LoggedBuffer, Op, OpKind, Operand, Request, Want};
use perfspec_workloads::script::{Action, EVENT_SIGNALS, TaskKind};
use perfspec_workloads::{OneOf, Place};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

/// From this system call on, a libc may be too old to know the number.
const FIRST_NEW_CALL: i64 = 320;

pub struct Steps<'a> {
    names: &'a Names<'a>,
    ops: &'a [Op],
    /// The name and the text of each function, by its index in `routines`.
    routines: BTreeMap<usize, (String, String)>,
    /// The index among the routines of the handler that starts at each operation.
    handlers: BTreeMap<u64, usize>,
    loop_starts: HashSet<usize>,
    landings: HashSet<usize>,
    pub new_calls: BTreeSet<String>,
}

#[derive(Default)]
struct Body {
    text: String,
    depth: usize,
    step: Option<u32>,
    /// The operations that replace the image with this program again.
    execs: Vec<usize>,
    has_result: bool,
}

impl Body {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text += &format!("{}{}\n", "\t".repeat(self.depth + 1), line.as_ref());
    }
}

impl<'a> Steps<'a> {
    pub fn new(names: &'a Names<'a>) -> Steps<'a> {
        let ops = names.program.ops();
        let (routines, handlers, loop_starts, landings, new_calls) = Default::default();
        let mut steps = Steps { names, ops, routines, handlers, loop_starts, landings, new_calls };
        for op in ops {
            match op.kind {
                OpKind::Loop { start, .. } => _ = steps.loop_starts.insert(start as usize),
                OpKind::Jump { value: Operand::Number(_), .. } => {}
                OpKind::Jump { to, .. } => _ = steps.landings.insert(to as usize),
                _ => {}
            }
        }
        steps.task(0, 0..ops.len());
        steps
    }

    pub fn routine_count(&self) -> usize {
        self.names.tasks.len() + self.handlers.len()
    }

    pub fn text(&self) -> String {
        let table = self.routines.iter().map(|(index, (name, _))| format!("[{index}] = &{name}"));
        let functions: String = self.routines.values().map(|(_, text)| format!("{text}\n")).collect();
        format!(
            "{functions}static void (*const routines[ROUTINE_COUNT])(void) = {{\n\t{}\n}};\n\n",
            c::wrapped(table, "\t")
        )
    }

    fn task(&mut self, task: usize, range: Range<usize>) {
        self.routine(task, self.names.tasks[task].replacen("TASK", "steps_of", 1), range);
    }

    fn routine(&mut self, index: usize, name: String, range: Range<usize>) {
        let (mut body, mut at) = (Body::default(), range.start);
        while at < range.end {
            if self.landings.contains(&at) {
                body.text += &format!("past_{at}:;\n");
                body.step = None;
            }
            if self.loop_starts.contains(&at) {
                body.line("do {");
                (body.depth, body.step) = (body.depth + 1, None);
            }
            at = self.operation(at, &mut body);
        }
        let mut head = if body.has_result { "\tlong result;\n\n".to_owned() } else { String::new() };
        head.extend(body.execs.iter().map(|at| format!("\tif (me.resume == {at})\n\t\tgoto after_exec_{at};\n")));
        let text = format!("static void {name}(void)\n{{\n{head}{}}}\n", body.text.trim_start_matches('\n'));
        self.routines.insert(index, (name, text));
    }

    /// Writes one operation, and gives the index of this routine's next.
    fn operation(&mut self, at: usize, body: &mut Body) -> usize {
        let (names, Op { step, kind }) = (self.names, self.ops[at]);
        if !matches!(kind, OpKind::Loop { .. } | OpKind::Exit | OpKind::Return) {
            self.announce(step, body);
        }
        match kind {
            OpKind::Syscall { number, arguments, depth, want, save, log } => {
                let (save, log) = (save.get(), log.get());
                let call = self.call(number, &arguments, depth, want);
                let mut is_exec = false;
                if number == libc::SYS_execve {
                    names
                        .spec
                        .script
                        .walk(&mut |own, _| is_exec |= own.id == step && matches!(own.action, Action::Exec { .. }));
                }
                if is_exec {
                    body.line(format!("me.resume = {at};"));
                }
                self.syscall(call, want, save, log, body);
                if is_exec {
                    body.text += &format!("after_exec_{at}:;\n");
                    body.execs.push(at);
                }
            }
            OpKind::Run { base, call, calls, nanoseconds } => body.line(self.run(base, &call, calls, nanoseconds)),
            OpKind::Store { to, value: Operand::Number(start) }
                if matches!(names.program.place(to), Some(Place::Handler(_))) =>
            {
                body.line(format!("{} = {};", names.word(to), self.handlers[&start]));
            }
            OpKind::Store { to, value } => body.line(format!("{} = {};", names.word(to), self.operand(value))),
            OpKind::StoreHalf { to, value } => body.line(format!("{} = {};", names.half(to), self.operand(value))),
            OpKind::CopyFunctions { to } => body.line(format!("copy_functions({});", names.value(to))),
            OpKind::Spawn { task, kind, ends, resume } => {
                let flags = match kind {
                    TaskKind::Thread => "AS_THREAD",
                    TaskKind::Fork => "SIGCHLD | CLONE_FILES",
                    TaskKind::ForkWithOwnFiles => "SIGCHLD",
                };
                body.line(format!("spawn({}, {flags}, {});", names.tasks[task as usize], statuses(ends)));
                self.task(task as usize, at + 1..resume as usize);
                return resume as usize;
            }
            OpKind::Join { task, ends } => {
                body.line(format!("join({}, {});", names.tasks[task as usize], statuses(ends)))
            }
            OpKind::Post { gate } => body.line(format!("post(&{});", names.word(gate))),
            OpKind::Await { gate, busy } => body.line(format!("await(&{}, {busy});", names.word(gate))),
            OpKind::Sleep { nanoseconds, holds_signals } => {
                let held = EVENT_SIGNALS.iter().filter(|&&(_, signal)| holds_signals && signal != libc::SIGTRAP);
                let held: Vec<String> =
                    held.map(|&(_, signal)| format!("1UL << ({} - 1)", constants::signal(signal))).collect();
                body.line(format!(
                    "sleep_once({nanoseconds}, {});",
                    if held.is_empty() { "0".to_owned() } else { held.join(" | ") }
                ));
            }
            OpKind::Ask { request, descriptor } => body.line(self.ask(request, descriptor.get())),
            OpKind::Loop { counter, .. } => {
                (body.depth, body.step) = (body.depth - 1, None);
                body.line(format!("}} while (--{} > 0);", names.word(counter)));
            }
            // Only a handler's operations are always jumped over.
            OpKind::Jump { value: Operand::Number(_), to, .. } => {
                let index = self.routine_count();
                self.handlers.insert(at as u64 + 1, index);
                self.routine(index, format!("handler_{index}"), at + 1..to as usize);
                return to as usize;
            }
            OpKind::Jump { value, at_least, to } => {
                body.line(format!("if ({} >= {})", self.operand(value), self.operand(Operand::Number(at_least))));
                body.line(format!("\tgoto past_{to};"));
            }
            OpKind::TakePending => body.line("log_pending_signals();"),
            OpKind::ReadPage(address) => body.line(format!("read_control_page({});", names.value(address))),
            OpKind::LogWithTimestamp(buffer) => {
                body.line(format!("{} = timestamp();", names.word(buffer.address + u64::from(buffer.len) - 8)));
                body.line(format!("{};", self.logged("0", buffer)));
            }
            OpKind::Exit | OpKind::Return => {}
        }
        at + 1
    }

    /// Heads the operations of a step with its line of the spec.
    fn announce(&self, step: u32, body: &mut Body) {
        if body.step.replace(step) == Some(step) {
            return;
        }
        let (spec, start) = (self.names.spec, format!("at_step({});", self.names.step(step)));
        let line = spec.names.sites.get(step as usize).map(|site| spec.source.line(site.at).trim());
        body.text += if body.text.ends_with("{\n") { "" } else { "\n" };
        body.line(
            line.filter(|line| !line.is_empty()).map_or(start.clone(), |line| format!("{start} {}", c::comment(line))),
        );
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Number(0x7fff_ffff) => "NOTHING".to_owned(),
            Operand::Number(number) => self.names.value(number),
            Operand::Word(address) => self.names.word(address),
            Operand::Half(address) => self.names.half(address),
            Operand::Code(offset) => format!("function({})", code_offset(offset)),
            Operand::Environment => "(u64)environ".to_owned(),
        }
    }

    fn call(&mut self, number: i64, arguments: &[Operand; 6], depth: u64, want: Want) -> String {
        let name = usize::try_from(number)
            .ok()
            .and_then(syscalls::x86_64::Sysno::new)
            .map(|call| format!("SYS_{}", call.name()));
        self.new_calls.extend(
            name.iter().filter(|_| number >= FIRST_NEW_CALL).map(|name| constants::unless_defined(name, number)),
        );
        let mut words = vec![name.unwrap_or_else(|| number.to_string())];
        for (position, &operand) in arguments.iter().enumerate() {
            let constant =
                if let Operand::Number(value) = operand { constants::argument(number, position, value) } else { None };
            words.push(constant.unwrap_or_else(|| self.operand(operand)));
        }
        let least = if matches!(number, libc::SYS_perf_event_open) { 6 } else { 1 };
        while words.len() > least && words.pop_if(|word| word == "0").is_some() {}
        match (depth, matches!(want, Want::Errno(errnos) if errnos.contains(libc::EINTR))) {
            (0, false) => format!("sys({})", words.join(", ")),
            (depth, is_interrupted) => format!("sys_with({depth}, {}, {})", !is_interrupted, words.join(", ")),
        }
    }

    fn syscall(&self, mut call: String, want: Want, save: Option<u64>, log: Option<LoggedBuffer>, body: &mut Body) {
        if let (Some(address), None, Want::Success) = (save, log, want) {
            return body.line(format!("{} = must({call});", self.names.word(address)));
        }
        if save.is_some() || (log.is_some() && !matches!(want, Want::Anything | Want::Noted)) {
            body.line(format!("result = {};", std::mem::replace(&mut call, "result".to_owned())));
            body.has_result = true;
        }
        if let Some(address) = save {
            body.line(format!("{} = or_nothing(result);", self.names.word(address)));
        }
        let call = log.map_or(call.clone(), |buffer| self.logged(&call, buffer));
        let errnos = |errnos: OneOf| errnos.numbers().map(errno).collect::<Vec<_>>().join(", ");
        match want {
            Want::Success => body.line(format!("must({call});")),
            Want::Errno(wanted) => body.line(format!("must_fail({call}, {});", errnos(wanted))),
            Want::SuccessOr(wanted) => body.line(format!("may_fail({call}, {});", errnos(wanted))),
            Want::Noted if log.is_none() => body.line(format!("log_if_refused({call});")),
            Want::Noted | Want::Anything if call == "result" => {}
            Want::Noted | Want::Anything => body.line(format!("{call};")),
        }
    }

    fn logged(&self, result: &str, LoggedBuffer { address, len, part }: LoggedBuffer) -> String {
        format!(
            "log_call({result}, {}, {len}, {part})",
            if len == 0 { "0".to_owned() } else { self.names.value(address) }
        )
    }

    fn run(&self, base: Operand, call: &Call, calls: u64, nanoseconds: u64) -> String {
        let copy = if let Operand::Number(address) = base { address } else { 0 };
        let numbers = [
            ("copy", copy),
            ("address", call.address),
            ("count", call.count),
            ("stride", call.stride),
            ("width", call.width),
            ("depth", call.depth),
            ("calls", calls),
            ("nanoseconds", nanoseconds),
        ];
        let mut members = vec![code_offset(call.target)];
        members.extend(
            numbers
                .iter()
                .filter(|(_, value)| *value != 0)
                .map(|(name, value)| format!(".{name} = {}", self.names.value(*value))),
        );
        for (name, words) in [("registers", &call.registers[..]), ("stack", &call.stack[..])] {
            if words.iter().any(|&word| word != 0) {
                members.push(format!(
                    ".{name} = {{ {} }}",
                    words.iter().map(|&word| self.names.value(word)).collect::<Vec<_>>().join(", ")
                ));
            }
        }
        format!("run({});", members.join(", "))
    }

    fn ask(&self, request: Request, descriptor: Option<Operand>) -> String {
        let names = self.names;
        let (request, subject) = match request {
            Request::Opened { event, part } => {
                let descriptor = descriptor.map_or("NONE".to_owned(), |descriptor| self.operand(descriptor));
                return format!("hand_over({}, {part}, {descriptor});", names.events[event]);
            }
            Request::Closing { event } => ("CLOSING", names.events[event].clone()),
            Request::Releasing { event } => ("RELEASING", names.events[event].clone()),
            Request::Drain { event } => ("DRAIN", names.events[event].clone()),
            Request::Mark { step } => ("MARK", step.to_string()),
            Request::Settle { task } => ("SETTLE", names.tasks[task].clone()),
            Request::Begin => ("BEGIN", "STEP_START".to_owned()),
            Request::End => ("END", "0".to_owned()),
            Request::Stopped => ("STOPPED", "0".to_owned()),
        };
        format!("ask(ASK_{request}, {subject});")
    }
}

/// The kernel's own errnos, from 512 on, have no name in libc.
fn errno(number: i32) -> String {
    Some(errno_name(number)).filter(|name| number < 134 && name.starts_with('E')).unwrap_or_else(|| number.to_string())
}

pub fn statuses(ends: OneOf) -> String {
    let status = |status: i32| match status {
        1..256 => constants::signal(status),
        0 => "0".to_owned(),
        _ => format!("{} << 8", status >> 8),
    };
    format!("LIST_OF({})", ends.numbers().map(status).collect::<Vec<_>>().join(", "))
}
