//! Writes the steps that make an ioctl or a raw system call.

use super::{Steps, Written};
use crate::export::c;
use crate::export::variables::{Key, Outcome};
use crate::export::{Refusal, constants};
use perfspec_workloads::ioctl;
use perfspec_workloads::script::{Argument, Step};

/// The system calls that every architecture has, and that cannot change anything outside the program.
const HARMLESS: &str = "capget capset clock_gettime close dup dup3 fcntl getcwd getgid getpgid getpid getppid getrusage \
    getsid gettid getuid lseek madvise memfd_create mlock mmap mprotect mremap msync munlock munmap nanosleep perf_event_open prctl \
    pread64 read sched_yield setrlimit umask uname write";

/// Returns how many arguments the kernel may read although a spec can leave them out. A run passes zeroes for those.
fn least_arguments(name: &str) -> usize {
    match name {
        "mmap" => 6,
        "prctl" | "perf_event_open" | "mremap" => 5,
        "prlimit64" | "pread64" => 4,
        "fcntl" | "ioctl" | "openat" | "lseek" | "read" | "write" | "madvise" | "mprotect" | "execve" => 3,
        "getsid" | "getpgid" | "umask" | "uname" | "close" => 1,
        _ => 0,
    }
}

fn is_harmless(name: &str, arguments: &[Argument], step: &Step) -> bool {
    let number = |position: usize| {
        if let Some(&Argument::Number(number)) = arguments.get(position) { Some(number) } else { None }
    };
    match name {
        "openat" => number(2).is_none_or(|flags| flags as i32 & (libc::O_ACCMODE | libc::O_CREAT | libc::O_TRUNC) == 0),
        "ioctl" => number(1).is_some_and(|request| ioctl::ALL.iter().any(|&(_, own)| own == request)),
        "prlimit64" => number(0) == Some(0),
        "execve" => step.fails.is_some(),
        _ => HARMLESS.split_whitespace().any(|own| own == name),
    }
}

impl Steps<'_, '_> {
    pub(super) fn system_call(&mut self, step: &Step, number: i64, arguments: &[Argument]) -> Written {
        let name = self.out.spec.call_name(number);
        if !is_harmless(name, arguments, step) {
            let name = if name.is_empty() { number.to_string() } else { format!("`{name}`") };
            return Err(Refusal::of(format!(
                "the raw system call {name}, which may not be portable or may change the host"
            )));
        }
        let mut words = vec![format!("SYS_{name}")];
        let mut data = self.slot(step.id, Outcome::Data);
        for (position, argument) in arguments.iter().enumerate() {
            let named =
                if let Argument::Number(value) = *argument { constants::argument(name, position, value) } else { None };
            words.push(match named {
                Some(named) => named,
                None => self.kept_argument(argument, -1, &mut data)?,
            });
        }
        words.extend((arguments.len()..least_arguments(name)).map(|_| "0".to_owned()));
        self.out.include(&["sys/syscall"]);
        match name {
            "mmap" | "mprotect" => self.out.include(&["sys/mman"]),
            "fcntl" => self.out.include(&["fcntl"]),
            "setrlimit" | "prlimit64" => self.out.include(&["sys/resource"]),
            _ => {}
        }
        let is_used = |action: &perfspec_workloads::script::Action| {
            action.arguments().any(|argument| matches!(*argument, Argument::Result(id) if id == step.id))
        };
        if self.out.outline.has(is_used) {
            self.result_of(step.id)?;
        }
        self.call_of_step(step, &format!("syscall({})", words.join(", ")), true);
        Ok(())
    }

    pub(super) fn ioctl(&mut self, step: &Step, event: usize, request: u64, argument: &Argument) -> Written {
        if let (ioctl::PAUSE_OUTPUT, Argument::Number(pauses), None) = (request, argument, step.fails) {
            let ring = self.out.spec.ring_owner(event);
            _ = if *pauses == 0 { self.paused.remove(&ring) } else { self.paused.insert(ring) };
        }
        self.out.include(&["sys/ioctl"]);
        for (part, &cpu) in self.out.cpus(event).iter().enumerate() {
            let mut data = self.slot(step.id, Outcome::Data).filter(|_| part == 0);
            let argument = match (request, argument) {
                (ioctl::ENABLE | ioctl::DISABLE | ioctl::RESET, Argument::Number(ioctl::FLAG_GROUP)) => {
                    "PERF_IOC_FLAG_GROUP".to_owned()
                }
                _ => self.kept_argument(argument, cpu, &mut data)?,
            };
            let call = format!("ioctl({}, {}, {argument})", self.out.fd(event, part), constants::request(request));
            self.call_of_step(step, &call, part == 0);
        }
        Ok(())
    }

    /// Writes a step's own call, and keeps what it returns if `is_first` and something looks at that.
    pub(super) fn call_of_step(&mut self, step: &Step, call: &str, is_first: bool) {
        let call = self.out.checked_call(call, step.fails);
        let slot = self.slot(step.id, Outcome::Returned).filter(|_| is_first && step.fails.is_none());
        self.line(slot.map(|slot| slot + " = ").unwrap_or_default() + &call);
    }

    /// Writes an argument. If it points to words and `data` is still set, the words are put there for the checks.
    fn kept_argument(&mut self, argument: &Argument, cpu: i32, data: &mut Option<String>) -> Result<String, Refusal> {
        let text = self.argument(argument, cpu)?;
        let Some(data) = data.take_if(|_| matches!(argument, Argument::Data(..))) else { return Ok(text) };
        self.out.include(&["string"]);
        self.line(format!("memcpy({data}, ({text}), sizeof({data}));"));
        Ok(data)
    }

    fn argument(&mut self, argument: &Argument, cpu: i32) -> Result<String, Refusal> {
        Ok(match *argument {
            Argument::Number(word) => self.out.word(word)?,
            Argument::Text(ref text) => c::string(text.strip_suffix(&[0]).unwrap_or(text)),
            Argument::Event(event) => self.out.fd_on(event, cpu),
            Argument::Bpf(program) => self.bpf_fd(program),
            Argument::Attr(index) => format!("&{}", self.out.prepare_attr(index, &mut self.at.block)?),
            Argument::Task(task) => self.out.tid(task),
            Argument::Result(step) => self.result_of(step)?,
            Argument::Code(offset) => self.out.function(offset)?.to_owned(),
            Argument::Data(ref bytes, ref gaps) => {
                let mut words = Vec::new();
                for (index, word) in bytes.as_chunks().0.iter().enumerate() {
                    words.push(match gaps.iter().find(|(gap, _)| *gap == index) {
                        Some((_, inner)) => format!("(unsigned long){}", c::operand(&self.argument(inner, cpu)?)),
                        None => self.out.word(u64::from_ne_bytes(*word))?,
                    });
                }
                format!("(__u64[]){{ {} }}", if words.is_empty() { "0".to_owned() } else { words.join(", ") })
            }
        })
    }

    /// Returns what an earlier system call returned.
    fn result_of(&mut self, step: u32) -> Result<String, Refusal> {
        let site = &self.out.spec.names.sites[step as usize];
        let placed = self.out.outline.steps.iter().find(|placed| placed.step.id == step);
        if self.out.variables.has(&Key::Runs(step)) || placed.is_some_and(|placed| placed.step.fails.is_some()) {
            return Err(Refusal::of(
                "an argument that is the result of a call that fails, or of a checked call in a loop",
            ));
        }
        Ok(self.out.declare(
            Key::Result(step, Outcome::Returned),
            (site.name.as_deref().unwrap_or_default(), "result"),
            "long",
        ))
    }
}
