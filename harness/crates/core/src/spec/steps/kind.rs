//! The table of steps. The loader, the schema, the recorder, the judge, the explorer and the manual all read it.
//!
//! Code that treats some steps differently asks their row for a property, and never compares a step's name.

use super::{StepParser, bpf, code, control, descriptors, memory, signals, tasks};
use crate::needs::Capability;
use crate::spec::results::{self, ResultKind};
use crate::spec::syntax::{Key, Kind, Node, Shape, Table};
use perfspec_workloads::script::Action;
use std::fmt;

/// One row of the table. A row ends in `..DEFAULT` or `..CONFINED`, and lists only what differs from that.
pub struct StepKind {
    pub name: &'static str,
    /// The description for the manual, the schema and `explain`.
    pub about: &'static str,
    pub call: CallRole,
    pub yields: Yields,
    /// The capabilities that every step of this kind needs. `parse` adds those that depend on the options.
    pub needs: &'static [Capability],
    /// The step's options. A spec may give the value of the first one alone, as in `touch: heap`.
    pub keys: &'static [Key],
    /// Turns the options into an action. Returns `None` only after reporting a problem.
    pub(super) parse: fn(&mut StepParser<'_>, &Table<'_>) -> Option<Action>,
    /// Whether the step may wait for another task with no time limit, so that a workload can deadlock in it.
    pub may_block: bool,
    /// Whether the step may leave a task that survives the harness. A workload with such a step gets a janitor.
    pub may_outlive_harness: bool,
    /// Whether a signal handler may run the step. A handler runs in the middle of another step, on that task's stack.
    pub runs_in_handler: bool,
    pub reach: Reach,
    pub changes: Changes,
    pub explore: Explore,
    pub completes: Completes,
}

/// The safe answers: the step may do anything, and `explore` never writes it. A new row starts from these.
pub(super) const DEFAULT: StepKind = StepKind {
    name: "",
    about: "",
    call: CallRole::None,
    yields: Yields::Nothing,
    needs: &[],
    keys: &[],
    parse: |_, _| unreachable!("every row has its own `parse`"),
    may_block: true,
    may_outlive_harness: true,
    runs_in_handler: false,
    reach: Reach::Anything { except: &[] },
    changes: Changes::ProgramContext,
    explore: Explore::Never,
    completes: Completes::AtOnce,
};

/// The answers for a step that acts only on the workload's own memory, tasks and events, and then returns.
pub(super) const CONFINED: StepKind = StepKind {
    may_block: false,
    may_outlive_harness: false,
    runs_in_handler: true,
    reach: Reach::Workload,
    changes: Changes::Workload,
    ..DEFAULT
};

/// What it means when the step's system call fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallRole {
    /// The step makes no call that a spec may expect to fail, so it does not accept `fails`.
    None,
    /// The call only prepares the test. An unexpected failure gives the verdict error, which does not blame the kernel.
    Support,
    /// The call is what the spec tests. An unexpected failure gives the verdict fail.
    UnderTest,
}

/// What a step produces for expectations to check.
#[derive(Clone, Copy, Debug)]
pub enum Yields {
    Nothing,
    /// A row of this kind, named by the step's `name` option.
    Result(&'static ResultKind),
    /// A mark, named by the step's `name` option.
    Moment,
    /// The attr of each event that the step opens.
    Events,
    /// The exit status of the program that replaces the task.
    ExitStatus,
}

/// What a step can act on. `shrink` never edits the options of a step that can act outside the workload, because the
/// step might then act on something that the spec's author did not choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Only the workload's own memory, tasks and events.
    Workload,
    /// Whatever its options name, such as a CPU or a cgroup.
    Named,
    /// Whatever the user's program acts on.
    Program,
    /// Anything, such as an address or a file descriptor given by number. A step whose first option is one of the words
    /// in `except` acts only on its own task.
    Anything { except: &'static [&'static str] },
}

/// What a step can change for the steps after it. `shrink` keeps the steps that a later program or raw call depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Changes {
    /// No memory, file descriptor or task.
    Nothing,
    /// The workload's memory, file descriptors or tasks.
    Workload,
    /// Also the privileges, namespaces, limits or files of a later `command`, or when that program starts and stops.
    ProgramContext,
}

/// Where `explore` may write the step by itself, with options drawn as its keys say. The explorer's scenes can use any
/// step, since each scene supplies what its steps need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Explore {
    Never,
    InMainTask,
    InAnyTask,
}

/// When the kernel has finished applying a step to the events. `explore` forces a context switch after a step that
/// waits for one, so that the transcript does not depend on the scheduler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completes {
    AtOnce,
    /// A new period, for example, starts only at the next context switch, and so do the siblings of a closed leader.
    AtContextSwitch,
    /// The step can start a group, and some kernels start a sibling of another PMU only at the next context switch.
    AtContextSwitchInMixedGroup,
}

/// The steps of each family, under the family's name in the manual.
pub const FAMILIES: [(&str, &[StepKind]); 7] = [
    ("memory", memory::STEPS),
    ("code", code::STEPS),
    ("tasks", tasks::STEPS),
    ("signals", signals::STEPS),
    ("control", control::STEPS),
    ("descriptors", descriptors::STEPS),
    ("bpf", bpf::STEPS),
];

pub fn kinds() -> impl Iterator<Item = &'static StepKind> {
    FAMILIES.into_iter().flat_map(|(_, steps)| steps)
}

impl StepKind {
    /// Looks up the row of a step that a spec or a stored result names.
    pub fn named(name: &str) -> Option<&'static StepKind> {
        kinds().find(|kind| kind.name == name)
    }

    /// Looks up the row of a step in a spec's document, and returns it with the step's options.
    pub fn of(step: &Node) -> Option<(&'static StepKind, Option<&Node>)> {
        match &step.kind {
            Kind::Map(entries) => {
                entries.iter().find_map(|(key, options)| Some((StepKind::named(key.as_str()?)?, Some(options))))
            }
            _ => Some((StepKind::named(step.as_str()?)?, None)),
        }
    }

    /// Returns the kind of row that the step logs. A step with no result of its own logs one only if its call fails.
    pub fn result(&self) -> &'static ResultKind {
        match self.yields {
            Yields::Result(kind) => kind,
            Yields::Events => &results::ATTR,
            Yields::Nothing | Yields::Moment | Yields::ExitStatus => &results::CALL,
        }
    }

    pub fn has_result(&self, result: &ResultKind) -> bool {
        matches!(self.yields, Yields::Result(own) if own.name == result.name)
    }

    pub fn opens_events(&self) -> bool {
        matches!(self.yields, Yields::Events)
    }

    /// Returns the option that holds the step's nested steps, if it has one.
    pub fn steps_key(&self) -> Option<&'static Key> {
        self.keys.iter().find(|key| matches!(key.shape, Shape::Steps))
    }
}

/// Rows are constants, which have no fixed address, so their unique names identify them.
impl PartialEq for StepKind {
    fn eq(&self, other: &StepKind) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for StepKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_that_says_nothing_may_do_anything_and_is_not_explored() {
        let new = StepKind { name: "new", ..DEFAULT };
        assert!(new.may_block && new.may_outlive_harness && !new.runs_in_handler);
        assert_eq!(
            (new.reach, new.changes, new.explore),
            (Reach::Anything { except: &[] }, Changes::ProgramContext, Explore::Never)
        );
    }

    #[test]
    fn no_step_that_is_explored_by_itself_can_hang_or_outlive_the_run() {
        for kind in kinds().filter(|kind| kind.explore != Explore::Never) {
            assert!(!kind.may_block && !kind.may_outlive_harness && kind.needs.is_empty(), "{kind:?}");
        }
    }

    #[test]
    fn a_workload_may_outlive_the_harness_if_any_of_its_steps_may() {
        let outlives = |steps: &str| {
            let text = format!("about: x\nevents: {{ a: 'dummy:u' }}\nworkload: [{steps}]\n");
            crate::spec::lower(&crate::yaml::parse(&text, 0).unwrap(), perfspec_arch::Target::default()).unwrap()[0]
                .may_outlive_harness()
        };
        assert!(!outlives("map: { name: heap, size: 4K }, repeat: { times: 2, steps: [touch: heap, read: a] }"));
        for step in ["fork: child", "exec: image", "command: 'true'", "drop_privilege", "syscall: getpid"] {
            assert!(outlives(step) && outlives(&format!("timed: {{ name: all, steps: [{step}] }}")), "{step}");
        }
    }
}
