//! Runs the real interpreter, with no events, so these tests need no access to perf.

use crate::log::{Kind, LogEntry, USAGE};
use crate::script::{Action, Argument, Step, TaskKind};
use crate::{Message, OneOf, Program, Request, Script, Workload, WorkloadConfig, area, executable, fork_server};
use nix::sched::{CpuSet, sched_getaffinity};
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{Id, WaitPidFlag, waitid};
use nix::unistd::Pid;

fn step(action: Action) -> Step {
    Step { id: 0, action, fails: None, observed: true }
}

fn syscall(number: i64, arguments: &[u64]) -> Step {
    step(Action::Syscall { number, arguments: arguments.iter().copied().map(Argument::Number).collect(), depth: 0 })
}

/// Starts a workload, and answers it until it has run all of its steps.
fn run(tasks: usize, workload: Vec<Step>) -> Workload {
    finish(start(tasks, workload, false).unwrap())
}

fn start(tasks: usize, workload: Vec<Step>, is_confined: bool) -> std::io::Result<Workload> {
    let allowed = sched_getaffinity(Pid::from_raw(0)).unwrap();
    let cpus = (0..CpuSet::count()).filter(|&cpu| allowed.is_set(cpu).unwrap()).map(|cpu| cpu as u32).collect();
    let script = Script { workload, tasks, ..Script::default() };
    Workload::start(
        &Program::compile(
            &script,
            &WorkloadConfig { cpus, target: perfspec_arch::Target::native(), ..Default::default() },
            0,
        ),
        is_confined,
    )
}

fn finish(workload: Workload) -> Workload {
    loop {
        let Some(Message::Task(message)) = workload.receive().unwrap() else { panic!("the workload is gone") };
        match message.request {
            Request::End => return workload,
            Request::Stopped => panic!("the workload stopped: {:?}", workload.log()),
            _ => workload.answer(message.task, message.in_handler),
        }
    }
}

fn results(log: &[LogEntry]) -> Vec<i64> {
    log.iter().filter(|entry| entry.kind == Kind::Called && entry.step == 0).map(|entry| entry.result).collect()
}

#[test]
fn the_interpreter_is_small() {
    assert!(executable::INTERPRETER.len() < 64 << 10, "it has {} bytes", executable::INTERPRETER.len());
}

#[test]
fn a_workload_is_a_child_of_the_harness_in_a_group_of_its_own() {
    let workload = run(1, vec![syscall(libc::SYS_getppid, &[]), syscall(libc::SYS_getpgid, &[0])]);
    assert_eq!(results(&workload.log()), [std::process::id(), workload.pid()].map(i64::from));
}

#[test]
fn the_steps_cause_no_page_fault_of_their_own() {
    let thread =
        Action::Spawn { task: 1, kind: TaskKind::Thread, ends: OneOf::only(0), steps: vec![step(Action::Yield)] };
    let steps = vec![step(thread), step(Action::Sleep(std::time::Duration::from_micros(1))), step(Action::Mark)];
    let log = run(2, steps).log();
    let minor_faults = |entry: &LogEntry| entry.data[std::mem::offset_of!(libc::rusage, ru_minflt)..][..8].to_vec();
    let readings: Vec<_> = log.iter().filter(|entry| entry.step == USAGE).map(minor_faults).collect();
    assert!(matches!(&readings[..], [before, after] if before == after), "{readings:?}");
}

#[test]
fn a_workload_inherits_no_state_from_the_one_before() {
    let (get_flags, set_flags) = (libc::F_GETFL as u64, libc::F_SETFL as u64);
    let steps = || {
        let mut steps = vec![syscall(libc::SYS_umask, &[0o757]), syscall(libc::SYS_dup, &[0])];
        for descriptor in 0..5 {
            steps.push(syscall(libc::SYS_fcntl, &[descriptor, get_flags]));
            steps.push(syscall(libc::SYS_fcntl, &[descriptor, set_flags, libc::O_APPEND as u64]));
        }
        steps
    };
    let first = results(&run(1, steps()).log());
    assert_ne!(first[0], 0o757);
    assert_eq!(results(&run(1, steps()).log()), first);
}

#[test]
fn a_reused_area_is_cleared() {
    let bottom_of_stack = run(1, vec![syscall(libc::SYS_getpid, &[])]).stacks().start;
    let memory_of = |workload: &Workload| {
        use std::os::unix::fs::{FileExt, MetadataExt};
        let file = std::fs::File::open(format!("/proc/{}/fd/3", workload.pid())).unwrap();
        let mut word = [0; 8];
        file.read_exact_at(&mut word, bottom_of_stack - area::BASE).unwrap();
        (file.metadata().unwrap().ino(), word)
    };
    let (file, word) = memory_of(&finish(start(1, vec![syscall(libc::SYS_uname, &[bottom_of_stack])], true).unwrap()));
    assert_eq!(&word, b"Linux\0\0\0");
    assert_eq!(memory_of(&run(1, vec![syscall(libc::SYS_getpid, &[])])), (file, [0; 8]));
}

#[test]
fn a_server_that_was_killed_is_replaced() {
    drop(run(1, Vec::new()));
    kill(fork_server::server_pid(), Signal::SIGKILL).unwrap();
    waitid(Id::Pid(fork_server::server_pid()), WaitPidFlag::WEXITED | WaitPidFlag::WNOWAIT).unwrap();
    assert_eq!(results(&run(1, vec![syscall(libc::SYS_getppid, &[])]).log()), [i64::from(std::process::id())]);
}

#[test]
fn a_server_that_was_stopped_fails_one_start_and_is_replaced() {
    drop(run(1, Vec::new()));
    kill(fork_server::server_pid(), Signal::SIGSTOP).unwrap();
    waitid(Id::Pid(fork_server::server_pid()), WaitPidFlag::WSTOPPED).unwrap();
    assert!(start(1, Vec::new(), true).is_err_and(|error| error.to_string().contains("did not answer")));
    drop(run(1, Vec::new()));
}

#[test]
fn a_write_to_the_descriptor_of_the_area_leaves_the_area_alone() {
    let write = syscall(libc::SYS_write, &[3, area::BASE + 8, 256]);
    assert_eq!(results(&run(1, vec![write.clone(), write]).log()), [256, 256]);
}
