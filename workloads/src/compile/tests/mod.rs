mod bpf;
mod notation;
mod operations;

use super::*;
use crate::script::{BpfProgram, TaskKind};

fn step(id: u32, action: Action) -> Step {
    Step { id, action, fails: None, observed: false }
}

fn compile(tasks: usize, workload: Vec<Step>) -> Program {
    Program::compile(&Script { workload, tasks, ..Script::default() }, &WorkloadConfig::default(), 0)
}

#[test]
fn the_operations_have_whole_pages_to_themselves() {
    let Program { layout, data, ops, .. } = compile(1, vec![step(0, Action::Yield)]);
    assert!(layout.ops.is_multiple_of(SMALLEST_PAGE) && layout.log.is_multiple_of(SMALLEST_PAGE));
    assert!(data.len() as u64 <= layout.ops);
    assert!(layout.ops + size_of_val(ops.as_slice()) as u64 <= layout.log);
}

#[test]
fn a_program_knows_the_requests_that_it_can_make() {
    let expected = [Request::Begin, Request::Mark { step: 4 }, Request::End, Request::Stopped];
    assert_eq!(compile(1, vec![step(4, Action::Mark)]).requests(), HashSet::from(expected));
}

#[test]
fn a_parent_resumes_behind_its_childs_exit_and_waits_for_it() {
    let spawn =
        Action::Spawn { task: 1, kind: TaskKind::Thread, ends: OneOf::only(0), steps: vec![step(1, Action::Yield)] };
    let ops = compile(2, vec![step(0, spawn)]).ops;
    let at = ops.iter().position(|op| op.step == 0).unwrap();
    let kinds: Vec<_> = ops[at..at + 4].iter().map(|op| op.kind).collect();
    let [OpKind::Spawn { resume, .. }, OpKind::Syscall { .. }, OpKind::Exit, OpKind::Join { task: 1, .. }] = kinds[..]
    else {
        panic!("{kinds:?}");
    };
    assert_eq!(resume as usize, at + 3);
}

#[test]
fn the_log_has_room_for_every_run_of_a_repeated_step() {
    let repeat = |times, inner| step(0, Action::Repeat { times, until: None, steps: vec![inner] });
    let layout = compile(1, vec![repeat(30, repeat(40, step(1, Action::Mark)))]).layout;
    assert!(layout.stacks - layout.log >= 30 * 40 * log::entry_size(16 * log::CLOCKS.len()));
}

#[test]
fn a_bpf_programs_name_lies_where_the_kernel_reads_it() {
    let load =
        Action::LoadBpf { index: 0, program: BpfProgram { name: "probe".into(), kind: 7, ..BpfProgram::default() } };
    let program = compile(1, vec![step(0, load)]);
    let first = program.ops.iter().find(|op| matches!(op.kind, OpKind::Syscall { number: libc::SYS_bpf, .. })).unwrap();
    let OpKind::Syscall { arguments: [_, Operand::Number(attr), Operand::Number(size), ..], .. } = first.kind else {
        panic!("{first:?}");
    };
    let attr = &program.data[(attr - area::BASE) as usize..][..size as usize];
    assert_eq!(attr[..4], 7u32.to_ne_bytes());
    assert_eq!(&attr[48..], b"probe\0\0\0\0\0\0\0\0\0\0\0");
}
