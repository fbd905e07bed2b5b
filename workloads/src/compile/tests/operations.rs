//! Pins the operations that each step compiles to. `notation.rs` explains how they are written.
//!
//! System calls and constants are given by name, so the same texts should hold on any 64-bit architecture. The exception
//! is the offset of the debug registers, which is that of x86-64.

use super::notation;
use crate::code::Function;
use crate::compile::Program;
use crate::config::{self, AttrBuffer, EventConfig, Followed, Pointer, Signalled, WorkloadConfig};
use crate::script::Action::{self, *};
use crate::script::{self, Argument, BpfProgram, FunctionRun, Goal, Keep, Pages, Script, Span, Step, TaskKind, Until};
use crate::{OneOf, ioctl, log};
use std::collections::BTreeSet;
use std::time::Duration;

/// Event 0 has one file descriptor, and event 1 has one for each CPU.
const SINGLE: usize = 0;
const PER_CPU: usize = 1;
const SPAN: Span = Span { start: 0x20_0000, len: 0x2000 };
const READ_WRITE: i32 = libc::PROT_READ | libc::PROT_WRITE;

struct Case {
    about: &'static str,
    script: Script,
    config: WorkloadConfig,
    signalling_events: u64,
    expected: &'static str,
}

/// Describes a workload whose steps all have the id 1, on a machine where the run may use the CPUs 2 and 5.
fn case(about: &'static str, actions: impl Into<Vec<Action>>, expected: &'static str) -> Case {
    let event = |attr: usize, cpus: &[i32]| EventConfig {
        id: 10 + attr as u32,
        attr,
        further_sites: Vec::new(),
        has_rings: false,
        subject: Followed::Opener,
        cpus: cpus.into(),
        until: None,
        leader: None,
        raw_group: None,
        opens_first: None,
        flags: 0,
        output: None,
        filter: None,
        signal: None,
        enable: false,
        overwrites: false,
        fails: None,
    };
    let config = WorkloadConfig {
        cpus: vec![2, 5],
        events: vec![event(SINGLE, &[-1]), event(PER_CPU, &[2, 5])],
        attrs: vec![AttrBuffer { bytes: vec![0; 128], pointers: Vec::new() }; 2],
        files: vec!["/scratch/file".into()],
        images: vec!["/scratch/image".into()],
        commands: vec![config::Command {
            path: "/bin/ls".into(),
            arguments: vec!["ls".into(), "-l".into()],
            environment: Vec::new(),
        }],
        cgroup_root: "/cgroup".into(),
        can_advise_populate: true,
        ..WorkloadConfig::default()
    };
    let workload = actions.into().into_iter().map(|action| super::step(1, action)).collect();
    Case { about, script: Script { workload, tasks: 2, ..Script::default() }, config, signalling_events: 0, expected }
}

/// Returns nested steps, which have the id 2.
fn nested(action: Action) -> Vec<Step> {
    vec![super::step(2, action)]
}

impl Case {
    fn with(mut self, change: impl FnOnce(&mut Case)) -> Case {
        change(&mut self);
        self
    }

    fn with_event(self, event: usize, change: impl FnOnce(&mut EventConfig)) -> Case {
        self.with(|case| change(&mut case.config.events[event]))
    }

    /// Gives the first step `fails: EINVAL`.
    fn failing(self) -> Case {
        self.with(|case| case.script.workload[0].fails = Some(OneOf::only(libc::EINVAL)))
    }

    /// Gives the first step a name, so that its result is logged.
    fn named(self) -> Case {
        self.with(|case| case.script.workload[0].observed = true)
    }

    fn compile(&self) -> Program {
        Program::compile(&self.script, &self.config, self.signalling_events)
    }

    /// Checks the operations of the workload's steps, without the prologue and the epilogue.
    fn check_steps(&self) {
        let program = self.compile();
        let first_of = |step| program.ops.iter().position(|op| op.step == step).unwrap();
        let disables: usize = self.config.events.iter().map(|event| event.cpus.len()).sum();
        self.compare(notation::print(&program, first_of(log::USAGE) + 1..first_of(log::WINDOW_END) - disables));
    }

    fn check_whole(&self) {
        let program = self.compile();
        self.compare(notation::print(&program, 0..program.ops.len()));
    }

    fn compare(&self, seen: Vec<String>) {
        let expected = Vec::from_iter(self.expected.lines().map(|line| notation::expand(line.trim())));
        let matches = |(seen, expected): (&String, &String)| {
            expected.strip_suffix("..").map_or(seen == expected, |start| seen.starts_with(start))
        };
        let is_same = seen.len() == expected.len() && seen.iter().zip(&expected).all(matches);
        assert!(is_same, "{}\n\nexpected:\n{}\n\ncompiled:\n{}", self.about, expected.join("\n"), seen.join("\n"));
    }
}

/// Declares a test for each function that lists cases, and collects all those functions in `FAMILIES`.
macro_rules! families {
    ($($family:ident)*) => {
        const FAMILIES: &[fn() -> Vec<Case>] = &[$($family),*];

        mod compiles {
            $(#[test]
            fn $family() {
                super::$family().iter().for_each(super::Case::check_steps);
            })*
        }
    };
}
families!(memory code tasks task_settings signals opening control descriptors clocks_and_loops bpf);

#[test]
fn every_action_has_a_case() {
    let source =
        include_str!("../../script.rs").split_once("pub enum Action {").unwrap().1.split_once("\n}").unwrap().0;
    let name = |text: &str| text.split(|symbol: char| !symbol.is_alphanumeric()).next().unwrap().to_owned();
    let variants =
        source.lines().filter_map(|line| line.strip_prefix("    ")).map(name).filter(|name| !name.is_empty());
    let steps = FAMILIES.iter().flat_map(|family| family()).flat_map(|case| case.script.workload);
    let tested = BTreeSet::from_iter(steps.map(|step| name(&format!("{:?}", step.action))));
    assert_eq!(tested, BTreeSet::from_iter(variants));
}

#[test]
fn the_prologue_and_the_epilogue() {
    let usual = case(
        "The events are opened after `setup`, and enabled only between the two readings of the clocks",
        [Yield],
        r#"[no step]
           sched_setaffinity(0, 8, &a)
           prctl(PR_SET_NAME, "main")
           [step 2]
           getpid()
           [step 10]
           fd0.0 = perf_event_open(&attr0, 0, -1, -1, 0) log &attr0 128
           ask Opened { event: 0, part: 0 } with fd0.0
           [no step]
           ask Begin
           [start]
           clock_gettime(CLOCK_REALTIME, &b)
           clock_gettime(CLOCK_MONOTONIC, &b+16)
           clock_gettime(CLOCK_MONOTONIC_RAW, &b+32)
           clock_gettime(CLOCK_BOOTTIME, &b+48)
           clock_gettime(CLOCK_TAI, &b+64) log &b 80
           [usage]
           getrusage(RUSAGE_THREAD, &c) log &c SIZEOF_RUSAGE
           [step 10]
           ioctl(fd0.0, ENABLE, 0)
           [step 1]
           sched_yield()
           [no step]
           ioctl(fd0.0, DISABLE, 0) unchecked
           ioctl(fd1.0, DISABLE, 0) unchecked
           ioctl(fd1.1, DISABLE, 0) unchecked
           [end]
           clock_gettime(CLOCK_REALTIME, &d)
           clock_gettime(CLOCK_MONOTONIC, &d+16)
           clock_gettime(CLOCK_MONOTONIC_RAW, &d+32)
           clock_gettime(CLOCK_BOOTTIME, &d+48)
           clock_gettime(CLOCK_TAI, &d+64) log &d 80
           [usage]
           getrusage(RUSAGE_THREAD, &e) log &e SIZEOF_RUSAGE
           ask End
           exit
           a: [36]
           b: 80 zero bytes
           c: SIZEOF_RUSAGE zero bytes
           d: 80 zero bytes
           e: SIZEOF_RUSAGE zero bytes"#,
    );
    let change = |case: &mut Case| {
        case.script.setup = nested(Syscall { number: libc::SYS_getpid, arguments: Vec::new(), depth: 0 });
        (case.config.cgroup_root, case.config.open_first) = (Default::default(), vec![SINGLE]);
    };
    usual.with(change).with_event(SINGLE, |event| event.enable = true).check_whole();
}

#[test]
fn the_optional_parts_of_the_prologue() {
    let case = case(
        "The cgroup is entered before the affinity is set, and the real-time priority comes last",
        [Pass { event: SINGLE, sends: true }],
        r#"[no step]
           a = openat(AT_FDCWD, "/cgroup/cgroup.procs", O_WRONLY)
           write(a, "0", 1)
           close(a)
           a = NOTHING
           sched_setaffinity(0, 8, &b)
           prctl(PR_SET_NAME, "main")
           prlimit64(0, RLIMIT_CORE, &c, 0)
           rt_sigaction(SIGSEGV, &d, 0, 8)
           socketpair(AF_UNIX, SOCK_DGRAM, 0, &sockets0)
           receiver0 = half(sockets0+4)
           sched_setscheduler(0, SCHED_FIFO|SCHED_RESET_ON_FORK, &e) unchecked
           ask Begin
           a: 8 zero bytes
           b: [32]
           c: 16 zero bytes
           d: 32 zero bytes
           e: [2]"#,
    )
    .with(|case| {
        (case.config.home_cpu, case.config.holds_cpu) = (Some(5), true);
        case.script.ends = Some(OneOf::only(libc::SIGSEGV));
    });
    let program = case.compile();
    case.compare(notation::print(&program, 0..program.ops.iter().position(|op| op.step == log::WINDOW_START).unwrap()));
}

#[test]
fn each_task_takes_its_pending_signals_if_any_step_blocks_one() {
    let block = nested(Mask { signal: libc::SIGIO, block: true });
    let program = case("", [spawn(TaskKind::Thread, block)], "").compile();
    let lines = notation::print(&program, 0..program.ops.len());
    let after = lines.windows(2).filter(|pair| pair[0] == "take pending signals").map(|pair| pair[1].as_str());
    assert_eq!(Vec::from_iter(after), ["exit", "ask End"]);
}

fn memory() -> Vec<Case> {
    let map = |change: fn(&mut script::Map)| {
        let mut map = script::Map {
            span: SPAN,
            prot: READ_WRITE,
            shared: false,
            locked: false,
            pages: Pages::Any,
            page_size: 4096,
            file: None,
            event: None,
            offset: 0,
            populate: false,
            code: false,
        };
        change(&mut map);
        [Map(map)]
    };
    vec![
        case(
            "Base pages opt out of huge pages",
            map(|map| map.pages = Pages::Base),
            "mmap(0x200000, 0x2000, PROT_READ|PROT_WRITE, MAP_FIXED|MAP_PRIVATE|MAP_ANONYMOUS, -1, 0)
             madvise(0x200000, 0x2000, MADV_NOHUGEPAGE) unchecked",
        ),
        case(
            "Nothing follows a mapping that must fail",
            map(|map| (map.pages, map.populate) = (Pages::Base, true)),
            "mmap(0x200000, 0x2000, PROT_READ|PROT_WRITE, MAP_FIXED|MAP_PRIVATE|MAP_ANONYMOUS, -1, 0) fails EINVAL",
        )
        .failing(),
        case(
            "Transparent huge pages are populated only after the advice",
            map(|map| (map.pages, map.populate) = (Pages::Transparent, true)),
            "mmap(0x200000, 0x2000, PROT_READ|PROT_WRITE, MAP_FIXED|MAP_PRIVATE|MAP_ANONYMOUS, -1, 0)
             madvise(0x200000, 0x2000, MADV_HUGEPAGE)
             madvise(0x200000, 0x2000, MADV_POPULATE_WRITE)",
        ),
        case(
            "A read-only region is populated for reading",
            map(|map| (map.prot, map.populate, map.locked) = (libc::PROT_READ, true, true)),
            "mmap(0x200000, 0x2000, PROT_READ, MAP_FIXED|MAP_PRIVATE|MAP_ANONYMOUS|MAP_LOCKED, -1, 0)
             madvise(0x200000, 0x2000, MADV_POPULATE_READ)",
        ),
        case(
            "An old kernel populates by locking",
            map(|map| map.populate = true),
            "mmap(0x200000, 0x2000, PROT_READ|PROT_WRITE, MAP_FIXED|MAP_PRIVATE|MAP_ANONYMOUS, -1, 0)
             mlock(0x200000, 0x2000)
             munlock(0x200000, 0x2000)",
        )
        .with(|case| case.config.can_advise_populate = false),
        case(
            "hugetlb pages are populated by the mmap itself",
            map(|map| (map.pages, map.page_size, map.prot, map.populate) = (Pages::Hugetlb, 2 << 20, 0, true)),
            "mmap(0x200000, 0x2000, 0, MAP_FIXED|MAP_PRIVATE|MAP_ANONYMOUS|MAP_HUGETLB|MAP_HUGE_2MB|MAP_POPULATE, -1, 0)",
        ),
        case(
            "Anonymous code is written first and made executable afterwards",
            map(|map| (map.prot, map.code) = (libc::PROT_READ | libc::PROT_EXEC, true)),
            "mmap(0x200000, 0x2000, PROT_READ|PROT_WRITE, MAP_FIXED|MAP_PRIVATE|MAP_ANONYMOUS, -1, 0)
             madvise(0x200000, 0x2000, MADV_POPULATE_WRITE)
             copy functions to 0x200000
             mprotect(0x200000, 0x2000, PROT_READ|PROT_EXEC)",
        ),
        case(
            "A file already holds its code, and is open only for the mmap",
            map(|map| (map.prot, map.code, map.file, map.offset) = (libc::PROT_EXEC, true, Some(0), 0x1000)),
            r#"a = openat(AT_FDCWD, "/scratch/file", O_RDWR)
               mmap(0x200000, 0x2000, PROT_EXEC, MAP_FIXED|MAP_PRIVATE, a, 0x1000)
               close(a)
               a = NOTHING
               a: 8 zero bytes"#,
        ),
        case(
            "An event's ring buffer is mapped through its first file descriptor",
            map(|map| (map.event, map.shared) = (Some(PER_CPU), true)),
            "mmap(0x200000, 0x2000, PROT_READ|PROT_WRITE, MAP_FIXED|MAP_SHARED, fd1.0, 0)",
        ),
        case(
            "The other memory steps are one call each",
            [
                Protect { span: SPAN, prot: libc::PROT_READ },
                Advise { span: SPAN, advice: libc::MADV_DONTNEED },
                Remap { from: SPAN, to: Span { start: 0x60_0000, len: 0x3000 } },
                Unmap(SPAN),
            ],
            "mprotect(0x200000, 0x2000, PROT_READ) fails EINVAL
             madvise(0x200000, 0x2000, MADV_DONTNEED)
             mremap(0x200000, 0x2000, 0x3000, MREMAP_MAYMOVE|MREMAP_FIXED, 0x600000)
             munmap(0x200000, 0x2000)",
        )
        .failing(),
    ]
}

fn code() -> Vec<Case> {
    let store = FunctionRun {
        function: Function::STORE,
        copy: None,
        address: SPAN.start,
        count: 3,
        stride: 16,
        width: 8,
        depth: 2,
        registers: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
        stack: [11, 12, 13, 14],
        until: Until::Calls(1),
    };
    let spin = FunctionRun {
        function: Function::SPIN,
        copy: Some(0x60_0000),
        until: Until::CpuTime(Duration::from_micros(2)),
        registers: [0; _],
        stack: [0; _],
        ..store
    };
    let write =
        |arguments: &[Argument], depth| [Syscall { number: libc::SYS_write, arguments: arguments.into(), depth }];
    let words = |first: u64, gap| Argument::Data([first, 0].map(u64::to_ne_bytes).concat(), vec![(1, gap)]);
    vec![
        case(
            "A built-in function gets all its arguments",
            [Run(store.clone())],
            "run store in code+0 address 0x200000 count 3 stride 16 width 8 depth 2 calls 1 \
             registers [1, 2, 3, 4, 5, 6, 7, 8, 9, 10] stack [11, 12, 13, 14]",
        ),
        case(
            "A copy of a function runs for some CPU time",
            [Run(spin)],
            "run spin in 0x600000 address 0x200000 count 3 stride 16 width 8 depth 2 nanoseconds 2000",
        ),
        case("A function with a count of 0 is not called", [Run(FunctionRun { count: 0, ..store })], ""),
        case(
            "A system call takes every kind of argument",
            write(
                &[
                    Argument::Event(PER_CPU),
                    Argument::Text(b"text\0".into()),
                    Argument::Bpf(0),
                    Argument::Attr(1),
                    Argument::Task(1),
                    Argument::Result(7),
                ],
                3,
            ),
            r#"write(fd1.0, "text", program0, &attr1, tid1, result7) depth 3"#,
        ),
        case(
            "A named system call saves its result, and logs all its words in one entry",
            write(&[words(5, Argument::Code(128)), Argument::Number(9), words(6, Argument::Event(SINGLE))], 0),
            "a+8 = code+128
             b+8 = fd0.0
             result1 = write(&a, 9, &b) fails EINVAL log &a 32
             a: [5, 0]
             b: [6, 0]",
        )
        .named()
        .failing(),
        case("With `refusals: show`, a call may fail", write(&[Argument::Number(9)], 0), "write(9) errno logged")
            .with(|case| case.script.refusable = [1].into()),
    ]
}

fn spawn(kind: TaskKind, steps: Vec<Step>) -> Action {
    Spawn { task: 1, kind, ends: OneOf::only(0), steps }
}

fn tasks() -> Vec<Case> {
    vec![
        case(
            "A child's operations follow its spawn, and its parent waits for it at the end",
            [spawn(TaskKind::Thread, nested(Yield))],
            "spawn 1 Thread ends 0, parent goes to L1
             [step 2]
             sched_yield()
             [no step]
             exit
             L1:
             join 1 ends 0",
        ),
        case(
            "A child that is meant to crash removes the handler for that fault",
            [
                Spawn { task: 1, kind: TaskKind::Fork, ends: OneOf::only(libc::SIGSEGV), steps: Vec::new() },
                Wait { task: 1, reaps: true },
            ],
            "spawn 1 Fork ends SIGSEGV, parent goes to L1
             prlimit64(0, RLIMIT_CORE, &a, 0)
             rt_sigaction(SIGSEGV, &b, 0, 8)
             [no step]
             exit
             L1:
             [step 1]
             join 1 ends SIGSEGV
             [no step]
             join 1 ends SIGSEGV
             a: 16 zero bytes
             b: 32 zero bytes",
        ),
        case(
            "The harness closes an event on another task once the only child that held it has gone",
            [spawn(TaskKind::ForkWithOwnFiles, nested(Open(vec![SINGLE])))],
            "fd0.0@1 = fd0.0
             fd1.0@1 = fd1.0
             fd1.1@1 = fd1.1
             spawn 1 ForkWithOwnFiles ends 0, parent goes to L1
             [step 10]
             fd0.0@1 = perf_event_open(&attr0, tid0, -1, -1, 0) log &attr0 128
             ask Opened { event: 0, part: 0 } with fd0.0@1
             [no step]
             exit
             L1:
             join 1 ends 0
             ask Closing { event: 0 }",
        )
        .with_event(SINGLE, |event| event.subject = Followed::Task(0)),
        case(
            "A wait that leaves a zombie",
            [Wait { task: 1, reaps: false }],
            "waitid(P_PID, tid1, &a, WEXITED|WNOWAIT)
             a: 128 zero bytes",
        ),
        case(
            "Tasks take turns through gates and the harness",
            [Post { gate: 0 }, Await { gate: 1, busy: false }, Await { gate: 0, busy: true }, Settle { task: 1 }],
            "post gate0
             await gate1
             await gate0 busy
             ask Settle { task: 1 }",
        ),
        case(
            "An exec runs the image, with arguments that only the interpreter reads",
            [Exec { image: 0 }],
            r#"execve("/scratch/image", &a, environment)
               a: ["/scratch/image", .."#,
        ),
        case(
            "The harness releases an event before an exec closes it",
            [Open(vec![SINGLE]), Command { command: 0, reports: false }],
            r#"[step 10]
               fd0.0 = perf_event_open(&attr0, 0, -1, -1, PERF_FLAG_FD_CLOEXEC) log &attr0 128
               ask Opened { event: 0, part: 0 } with fd0.0
               [step 1]
               dup3(STDERR_FILENO, STDOUT_FILENO, 0)
               a = fcntl(fd0.0, F_GETFD) unchecked
               if a >= NOTHING goto L2
               if a >= FD_CLOEXEC goto L1
               if a >= 0 goto L2
               L1:
               ask Closing { event: 0 }
               fd0.0 = NOTHING
               L2:
               execve("/bin/ls", &b, environment)
               a: 8 zero bytes
               b: ["ls", "-l", 0]"#,
        )
        .with_event(SINGLE, |event| event.flags = 8),
        case(
            "A command's own variables override inherited ones, and a command that reports is told the socket",
            [Command { command: 0, reports: true }],
            r#"dup3(STDERR_FILENO, STDOUT_FILENO, 0)
               execve("/bin/ls", &a, &b)
               a: ["ls", "-l", 0]
               b: ["HOME=/root", "LANG=C", "PERFSPEC_SOCKET=.."#,
        )
        .with(|case| {
            case.config.environment = vec![("LANG".into(), "de".into()), ("HOME".into(), "/root".into())];
            case.config.commands[0].environment = vec![("LANG".into(), "C".into())];
        }),
        case(
            "A command does not inherit the capabilities that were lent to the workload",
            [Command { command: 0, reports: false }],
            r#"prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_CLEAR_ALL)
               dup3(STDERR_FILENO, STDOUT_FILENO, 0)
               execve("/bin/ls", &a, environment)
               a: ["ls", "-l", 0]"#,
        )
        .with(|case| case.config.has_lent_capabilities = true),
        case(
            "Debug registers are written while the child is stopped, and only the last write may fail",
            [SetDebugRegisters { task: 1, values: vec![(0, Argument::Code(128)), (7, Argument::Number(1))] }],
            "ptrace(PTRACE_SEIZE, tid1, 0, 0)
             ptrace(PTRACE_INTERRUPT, tid1, 0, 0)
             wait4(tid1, 0, __WALL, 0)
             ptrace(PTRACE_POKEUSER, tid1, 848, code+128)
             ptrace(PTRACE_POKEUSER, tid1, 904, 1) fails EINVAL
             ptrace(PTRACE_DETACH, tid1, 0, 0)",
        )
        .failing(),
    ]
}

fn task_settings() -> Vec<Case> {
    let sleep = || Sleep(Duration::from_millis(1));
    vec![
        case(
            "A CPU is given by its index among those of the run",
            [Rename("worker".into()), Migrate { cpu: 1 }, sleep(), Yield],
            r#"prctl(PR_SET_NAME, "worker")
               sched_setaffinity(0, 8, &a)
               sleep 1000000ns
               sched_yield()
               a: [32]"#,
        ),
        case(
            "The affinity mask grows to hold a high CPU",
            [Migrate { cpu: 0 }],
            "sched_setaffinity(0, 16, &a)
             a: [0, 2]",
        )
        .with(|case| case.config.cpus = vec![65]),
        case("A sleep holds back the signals of events", [sleep()], "sleep 1000000ns holding signals")
            .with(|case| case.signalling_events = 1),
        case(
            "An unshare logs the device and inode of every namespace",
            [Unshare { flags: libc::CLONE_NEWUTS }],
            r#"unshare(CLONE_NEWUTS)
               newfstatat(AT_FDCWD, "/proc/thread-self/ns/net", &a, 0) unchecked log &a 16
               newfstatat(AT_FDCWD, "/proc/thread-self/ns/uts", &b, 0) unchecked log &b 16 part 1
               newfstatat(AT_FDCWD, "/proc/thread-self/ns/ipc", &c, 0) unchecked log &c 16 part 2
               newfstatat(AT_FDCWD, "/proc/thread-self/ns/pid", &d, 0) unchecked log &d 16 part 3
               newfstatat(AT_FDCWD, "/proc/thread-self/ns/user", &e, 0) unchecked log &e 16 part 4
               newfstatat(AT_FDCWD, "/proc/thread-self/ns/mnt", &f, 0) unchecked log &f 16 part 5
               newfstatat(AT_FDCWD, "/proc/thread-self/ns/cgroup", &g, 0) unchecked log &g 16 part 6
               a: SIZEOF_STAT zero bytes
               b: SIZEOF_STAT zero bytes
               c: SIZEOF_STAT zero bytes
               d: SIZEOF_STAT zero bytes
               e: SIZEOF_STAT zero bytes
               f: SIZEOF_STAT zero bytes
               g: SIZEOF_STAT zero bytes"#,
        ),
        case(
            "Cgroups are below the case's root, and have the mode 0755",
            [MakeCgroup("box".into()), EnterCgroup("box".into())],
            r#"mkdirat(AT_FDCWD, "/cgroup/box", 493)
               a = openat(AT_FDCWD, "/cgroup/box/cgroup.procs", O_WRONLY)
               write(a, "0", 1)
               close(a)
               a = NOTHING
               a: 8 zero bytes"#,
        ),
        case(
            "Hotplug writes to sysfs, and `fails` applies to the write",
            [Hotplug { cpu: 1, online: false }, Hotplug { cpu: 0, online: true }],
            r#"a = openat(AT_FDCWD, "/sys/devices/system/cpu/cpu5/online", O_WRONLY)
               write(a, "0", 1) fails EINVAL
               close(a)
               a = NOTHING
               b = openat(AT_FDCWD, "/sys/devices/system/cpu/cpu2/online", O_WRONLY)
               write(b, "1", 1)
               close(b)
               b = NOTHING
               a: 8 zero bytes
               b: 8 zero bytes"#,
        )
        .failing(),
        case(
            "A task that becomes `nobody` stays dumpable and still dies with its parent",
            [DropPrivilege],
            "setresgid(0xfffe, 0xfffe, 0xfffe)
             setresuid(0xfffe, 0xfffe, 0xfffe)
             prctl(PR_SET_DUMPABLE, 1)
             prctl(PR_SET_PDEATHSIG, SIGKILL)",
        ),
    ]
}

fn signals() -> Vec<Case> {
    vec![
        case(
            "Signal 10 is bit 9 of the mask",
            [Mask { signal: 10, block: true }, Mask { signal: 10, block: false }],
            "rt_sigprocmask(SIG_BLOCK, &a, 0, 8)
             rt_sigprocmask(SIG_UNBLOCK, &b, 0, 8)
             a: [512]
             b: [512]",
        ),
        case(
            "A handler is jumped over and then installed, and one task at a time runs it",
            [Handle { signal: libc::SIGIO, steps: nested(Yield) }],
            "if 0 >= 0 goto L2
             L1:
             await a
             [step 2]
             sched_yield()
             [no step]
             post a
             return
             L2:
             [step 1]
             handler[SIGIO] = L1
             a: [1]",
        ),
        case(
            "Setting a disposition also turns off core dumps",
            [Disposition { signal: libc::SIGIO, ignored: true }],
            "prlimit64(0, RLIMIT_CORE, &a, 0)
             rt_sigaction(SIGIO, &b, 0, 8)
             a: 16 zero bytes
             b: [SIG_IGN, 0, 0, 0]",
        ),
        case(
            "A signal goes to one thread or to its process",
            [
                Kill { task: 1, signal: libc::SIGIO, process: false },
                Kill { task: 1, signal: libc::SIGKILL, process: true },
            ],
            "tkill(tid1, SIGIO) fails EINVAL log
             kill(tid1, SIGKILL)",
        )
        .named()
        .failing(),
    ]
}

fn opening() -> Vec<Case> {
    let open = || [Open(vec![SINGLE])];
    vec![
        case(
            "Each part of a sibling joins its leader on the same CPU, and a leader that the kernel demands comes first",
            open(),
            "[step 11]
             fd1.0 = perf_event_open(&attr1, 0, 2, -1, 0) log &attr1 128
             ask Opened { event: 1, part: 0 } with fd1.0
             fd1.1 = perf_event_open(&attr1, 0, 5, -1, 0) log &attr1 128 part 1
             ask Opened { event: 1, part: 1 } with fd1.1
             [step 10]
             fd0.0 = perf_event_open(&attr0, 0, 5, fd1.1, 0) log &attr0 128
             ask Opened { event: 0, part: 0 } with fd0.0
             ioctl(fd0.0, SET_OUTPUT, fd1.1)
             [step 11]
             ioctl(fd1.0, ENABLE, 0)
             ioctl(fd1.1, ENABLE, 0)",
        )
        .with_event(PER_CPU, |event| event.enable = true)
        .with_event(SINGLE, |event| {
            (event.cpus, event.leader, event.opens_first, event.output) =
                (vec![5], Some(PER_CPU), Some(PER_CPU), Some(PER_CPU));
        }),
        case(
            "An open that must fail saves nothing, and its event is not enabled",
            open(),
            "[step 10]
             perf_event_open(&attr0, -7, -1, 99, 0) fails EINVAL log &attr0 128",
        )
        .with_event(SINGLE, |event| {
            (event.subject, event.raw_group, event.enable) = (Followed::Pid(-7), Some(99), true)
        })
        .failing(),
        case(
            "After an open that may fail, every use of the file descriptor is skipped if it did",
            open(),
            "[step 10]
             fd0.0 = perf_event_open(&attr0, 0, -1, -1, 0) may fail EINVAL log &attr0 128
             if fd0.0 >= NOTHING goto L1
             ask Opened { event: 0, part: 0 } with fd0.0
             L1:
             if fd0.0 >= NOTHING goto L2
             ioctl(fd0.0, ENABLE, 0)
             L2:",
        )
        .with_event(SINGLE, |event| (event.until, event.enable) = (Some(OneOf::only(libc::EINVAL)), true)),
        case(
            "A cgroup is passed as a file descriptor, and the attr's pointers are filled in at run time",
            open(),
            r#"[step 10]
               a = openat(AT_FDCWD, "/cgroup/box", O_RDONLY)
               attr0+56 = "symbol"
               attr0+64 = code+128
               fd0.0 = perf_event_open(&attr0, a, -1, -1, PERF_FLAG_PID_CGROUP) log &attr0 128
               close(a)
               a = NOTHING
               ask Opened { event: 0, part: 0 } with fd0.0
               ioctl(fd0.0, SET_FILTER, "pid > 1")
               a: 8 zero bytes"#,
        )
        .with_event(SINGLE, |event| {
            (event.subject, event.filter) = (Followed::Cgroup("box".into()), Some("pid > 1".into()))
        })
        .with(|case| {
            case.config.attrs[0].pointers = vec![(56, Pointer::Text("symbol".into())), (64, Pointer::Code(128))]
        }),
        case(
            "An event signals the thread that opens it",
            open(),
            "[step 10]
             fd0.0 = perf_event_open(&attr0, 0, -1, -1, 0) log &attr0 128
             ask Opened { event: 0, part: 0 } with fd0.0
             a+8 = gettid()
             fcntl(fd0.0, F_SETOWN_EX, &a+4)
             fcntl(fd0.0, F_SETSIG, SIGIO)
             fcntl(fd0.0, F_SETFL, O_ASYNC)
             a: 16 zero bytes",
        )
        .with_event(SINGLE, |event| event.signal = Some(Signalled { signal: libc::SIGIO, task: None, process: false })),
        case(
            "An event signals another task's process",
            open(),
            "[step 10]
             fd0.0 = perf_event_open(&attr0, 0, -1, -1, 0) log &attr0 128
             ask Opened { event: 0, part: 0 } with fd0.0
             a+8 = tid1
             fcntl(fd0.0, F_SETOWN_EX, &a+4)
             fcntl(fd0.0, F_SETSIG, SIGIO)
             fcntl(fd0.0, F_SETFL, O_ASYNC)
             a: [{0, F_OWNER_PID}, 0]",
        )
        .with_event(SINGLE, |event| {
            event.signal = Some(Signalled { signal: libc::SIGIO, task: Some(1), process: true })
        }),
    ]
}

fn control() -> Vec<Case> {
    let try_ring = |unmap| {
        [TryRing { event: SINGLE, len: 0x3000, offset: 0x1000, prot: READ_WRITE, flags: libc::MAP_SHARED, unmap }]
    };
    let pause = |value| Ioctl { event: SINGLE, request: ioctl::PAUSE_OUTPUT, argument: Argument::Number(value) };
    vec![
        case(
            "An ioctl is made on every part",
            [Ioctl { event: PER_CPU, request: ioctl::SET_OUTPUT, argument: Argument::Event(PER_CPU) }],
            "ioctl(fd1.0, SET_OUTPUT, fd1.0) fails EINVAL
             ioctl(fd1.1, SET_OUTPUT, fd1.1) fails EINVAL",
        )
        .failing(),
        case(
            "A named ioctl logs the buffer of each part",
            [Ioctl { event: PER_CPU, request: ioctl::ID, argument: Argument::Data(vec![0; 8], Vec::new()) }],
            "ioctl(fd1.0, ID, &a) log &a 8
             ioctl(fd1.1, ID, &b) log &b 8 part 1
             a: 8 zero bytes
             b: 8 zero bytes",
        )
        .named(),
        case(
            "prctl switches all of the task's events",
            [Prctl { enable: true }, Prctl { enable: false }],
            "prctl(PR_TASK_PERF_EVENTS_ENABLE)
             prctl(PR_TASK_PERF_EVENTS_DISABLE)",
        ),
        case(
            "A read is always logged",
            [Read { event: PER_CPU, size: 24 }, ReadPage(SPAN.start)],
            "read(fd1.0, &a, 24) log &a 24
             read(fd1.1, &a, 24) log &a 24 part 1
             read control page 0x200000
             a: 24 zero bytes",
        ),
        case(
            "A ring buffer is mapped and unmapped",
            try_ring(0),
            "a = mmap(0, 0x3000, PROT_READ|PROT_WRITE, MAP_SHARED, fd0.0, 0x1000)
             munmap(a, 0x3000)
             a: 8 zero bytes",
        ),
        case(
            "A mapping that must fail is not unmapped",
            try_ring(0),
            "a = mmap(0, 0x3000, PROT_READ|PROT_WRITE, MAP_SHARED, fd0.0, 0x1000) fails EINVAL
             a: 8 zero bytes",
        )
        .failing(),
        case(
            "`fails` applies to a partial munmap",
            try_ring(0x1000),
            "a = mmap(0, 0x3000, PROT_READ|PROT_WRITE, MAP_SHARED, fd0.0, 0x1000)
             munmap(a, 0x1000) fails EINVAL
             munmap(a, 0x3000)
             a: 8 zero bytes",
        )
        .failing(),
        case("A shared ring buffer is drained through its owner", [Drain { event: PER_CPU }], "ask Drain { event: 0 }")
            .with_event(PER_CPU, |event| event.output = Some(SINGLE)),
        case(
            "A ring buffer that overwrites is paused for a drain, unless a step has paused it",
            [pause(1), Drain { event: SINGLE }, pause(0), Drain { event: SINGLE }],
            "ioctl(fd0.0, PAUSE_OUTPUT, 1)
             ask Drain { event: 0 }
             ioctl(fd0.0, PAUSE_OUTPUT, 0)
             ioctl(fd0.0, PAUSE_OUTPUT, 1)
             ask Drain { event: 0 }
             ioctl(fd0.0, PAUSE_OUTPUT, 0)",
        )
        .with_event(SINGLE, |event| event.overwrites = true),
    ]
}

fn descriptors() -> Vec<Case> {
    let timeout = Duration::from_millis(2001);
    vec![
        case(
            "The harness is told before an event is closed, unless it keeps the event",
            [Keep::Nothing, Keep::Mapping, Keep::Event].map(|keep| Close { event: SINGLE, keep }),
            "ask Closing { event: 0 }
             close(fd0.0)
             fd0.0 = NOTHING
             ask Releasing { event: 0 }
             close(fd0.0)
             fd0.0 = NOTHING
             close(fd0.0)
             fd0.0 = NOTHING",
        ),
        case(
            "A duplicate replaces the original",
            [Duplicate { event: SINGLE }],
            "a = fd0.0
             fd0.0 = dup(a)
             close(a)
             a = NOTHING
             a: 8 zero bytes",
        ),
        case(
            "A file descriptor is sent in a `msghdr` with one `cmsghdr` and one byte of data",
            [Pass { event: SINGLE, sends: true }],
            "half(a+16) = fd0.0
             sendmsg(half(sockets0), &b, 0)
             a: [20, {SOL_SOCKET, SCM_RIGHTS}, 0]
             b: [0, 0, &c, 1, &a, 20, 0]
             c: [&d, 1]
             d: 8 zero bytes",
        ),
        case(
            "A received file descriptor replaces the task's own",
            [Pass { event: SINGLE, sends: false }],
            "recvmsg(receiver0, &a, 0)
             fd0.0 = half(b+16)
             a: [0, 0, &c, 1, &b, 20, 0]
             b: [20, {SOL_SOCKET, SCM_RIGHTS}, 0]
             c: [&d, 1]
             d: 8 zero bytes",
        ),
        case(
            "One ppoll covers every part, and its timeout is set before each call",
            [Poll { event: PER_CPU, timeout, mask: Some(libc::POLLIN as u16) }],
            "half(a) = fd1.0
             half(a+8) = fd1.1
             b = 2
             b+8 = 0xf4240
             ppoll(&a, 2, &b, 0) log &a 16
             a: [{0, POLLIN}, {0, POLLIN}]
             b: 16 zero bytes",
        ),
        case(
            "epoll stores its events where a `pollfd` has `revents`",
            [Watch { event: PER_CPU, mask: libc::POLLIN as u32 }, Poll { event: PER_CPU, timeout, mask: None }],
            "epoll1 = epoll_create1(0)
             epoll_ctl(epoll1, EPOLL_CTL_ADD, fd1.0, &a)
             epoll_ctl(epoll1, EPOLL_CTL_ADD, fd1.1, &a)
             b = 0
             epoll_pwait(epoll1, &b+6, 1, 2001, 0) log &b 8
             a: [POLLIN, 0]
             b: 24 zero bytes",
        ),
    ]
}

fn clocks_and_loops() -> Vec<Case> {
    let repeat = |times, until| [Repeat { times, until, steps: nested(Yield) }];
    vec![
        case(
            "A mark reads every clock and then waits for the harness",
            [Mark],
            "clock_gettime(CLOCK_REALTIME, &a)
             clock_gettime(CLOCK_MONOTONIC, &a+16)
             clock_gettime(CLOCK_MONOTONIC_RAW, &a+32)
             clock_gettime(CLOCK_BOOTTIME, &a+48)
             clock_gettime(CLOCK_TAI, &a+64) log &a 80
             ask Mark { step: 1 }
             a: 80 zero bytes",
        ),
        case(
            "A `clock` step does not involve the harness",
            [ReadClocks],
            "clock_gettime(CLOCK_MONOTONIC_RAW, &a)
             clock_gettime(CLOCK_THREAD_CPUTIME_ID, &a+16)
             log with timestamp &a 40
             a: 40 zero bytes",
        ),
        case(
            "The CPU time of timed steps is read inside their wall time",
            [Timed(nested(Yield))],
            "clock_gettime(CLOCK_MONOTONIC_RAW, &a)
             clock_gettime(CLOCK_THREAD_CPUTIME_ID, &a+16)
             [step 2]
             sched_yield()
             [step 1]
             clock_gettime(CLOCK_THREAD_CPUTIME_ID, &a+48)
             clock_gettime(CLOCK_MONOTONIC_RAW, &a+32) log &a 64
             a: 64 zero bytes",
        ),
        case("A loop of no iterations is left out", repeat(0, None), ""),
        case(
            "A loop counts down",
            repeat(3, None),
            "a = 3
             L1:
             [step 2]
             sched_yield()
             [no step]
             if --a > 0 goto L1
             a: 8 zero bytes",
        ),
        case(
            "A loop checks the number of signals before each iteration",
            repeat(3, Some(Goal::Signals(7))),
            "a = 3
             L1:
             if signal_count >= 7 goto L2
             [step 2]
             sched_yield()
             [no step]
             if --a > 0 goto L1
             L2:
             a: 8 zero bytes",
        ),
        case(
            "A loop checks a gate without consuming its post",
            repeat(3, Some(Goal::Posted(0))),
            "a = 3
             L1:
             if gate0 >= 1 goto L2
             [step 2]
             sched_yield()
             [no step]
             if --a > 0 goto L1
             L2:
             a: 8 zero bytes",
        ),
        case(
            "A loop checks `si_pid` for a child's end, without reaping the child",
            repeat(3, Some(Goal::Ended(1))),
            "a = 3
             L1:
             waitid(P_PID, tid1, &b, WEXITED|WNOWAIT|WNOHANG)
             if half(b+16) >= 1 goto L2
             [step 2]
             sched_yield()
             [no step]
             if --a > 0 goto L1
             L2:
             a: 8 zero bytes
             b: 128 zero bytes",
        ),
    ]
}

/// The instructions of the programs are pinned in `bpf.rs`.
fn bpf() -> Vec<Case> {
    let load = |program| [LoadBpf { index: 0, program: BpfProgram { kind: 7, ..program } }];
    vec![
        case(
            "A program gets its map of runs, is loaded, and has its id and tag logged",
            load(BpfProgram { every: Some(2), ..BpfProgram::default() }),
            r#"prlimit64(0, RLIMIT_MEMLOCK, &a, 0) unchecked
               b = bpf(BPF_MAP_CREATE, &c, 16)
               half(d+20) = b
               program0 = bpf(BPF_PROG_LOAD, &e, 64)
               half(f) = program0
               bpf(BPF_OBJ_GET_INFO_BY_FD, &f, 16) log &g 16
               a: [RLIM_INFINITY, RLIM_INFINITY]
               b: 8 zero bytes
               c: [{BPF_MAP_TYPE_ARRAY, 4}, {8, 1}]
               d: ..
               e: [{BPF_PROG_TYPE_PERF_EVENT, 19}, &d, "Dual MIT/GPL", 0, 0, 0, 0, 0]
               f: [{0, 16}, &g]
               g: 16 zero bytes"#,
        ),
        case(
            "With an event, `fails` applies to putting each CPU's file descriptor in the map, and nothing is loaded",
            load(BpfProgram { read: Some(PER_CPU), ..BpfProgram::default() }),
            "prlimit64(0, RLIMIT_MEMLOCK, &a, 0) unchecked
             b = bpf(BPF_MAP_CREATE, &c, 16)
             half(d) = b
             bpf(BPF_MAP_UPDATE_ELEM, &d, 32) fails EINVAL
             half(e) = b
             bpf(BPF_MAP_UPDATE_ELEM, &e, 32) fails EINVAL
             a: [RLIM_INFINITY, RLIM_INFINITY]
             b: 8 zero bytes
             c: [{BPF_MAP_TYPE_PERF_EVENT_ARRAY, 4}, {4, 6}]
             d: [0, &f, &fd1.0, 0]
             e: [0, &g, &fd1.1, 0]
             f: [2]
             g: [5]",
        )
        .failing(),
        case(
            "A program is unloaded by closing it",
            [UnloadBpf { program: 0 }],
            "close(program0)
             program0 = NOTHING",
        ),
    ]
}
