//! What a smaller spec must leave as it is, because it can reach outside the workload.

use crate::spec::syntax::items;
use crate::yaml::{Kind, Node};

/// With an option or an argument less, or a smaller number, one of these steps would act on something else.
const WHOLE_STEPS: [&str; 9] = ["command", "syscall", "ioctl", "kill", "ptrace", "hotplug", "cgroup", "bpf", "attach"];
/// The same goes for the values of these keys.
const WHOLE_VALUES: [&str; 3] = ["target", "sysctl", "probes"];

/// These system calls read or change only the task that makes them, and take no address.
const CALLS_ON_ITSELF: [&str; 7] = ["umask", "getpid", "getppid", "gettid", "getuid", "getgid", "sched_yield"];

/// These steps decide which rights, namespaces, limits or files a later program has, or when it runs and stops.
const BEFORE_PROGRAMS: [&str; 14] = [
    "command",
    "drop_privilege",
    "unshare",
    "cgroup",
    "syscall",
    "fork",
    "thread",
    "exec",
    "wait",
    "post",
    "await",
    "kill",
    "on_signal",
    "block",
];

/// These steps change no memory, descriptor or task, so a raw call does the same without them.
const IDLE: [&str; 8] = ["sleep", "yield", "spin", "zigzag", "call", "load", "clock", "mark"];

/// The value of one of these steps may be the list of its own steps.
const HOLDERS: [&str; 6] = ["fork", "thread", "exec", "timed", "repeat", "on_signal"];

/// Whether a value, which may have a key, stays or goes as a whole.
pub(super) fn is_whole(key: Option<&str>, node: &Node) -> bool {
    match key {
        Some(key) => WHOLE_VALUES.contains(&key),
        None => WHOLE_STEPS.iter().any(|name| node.entry(name).is_some()),
    }
}

/// Whether each program, raw call and BPF attachment that is left acts on what it did in the original.
pub(super) fn acts_as_given(original: &Node, candidate: &Node) -> bool {
    let [given, left] = [original, candidate].map(|document| {
        let lists = ["setup", "workload"].into_iter().filter_map(|key| document.entry(key));
        Vec::from_iter(lists.flat_map(|(_, steps)| flattened(steps, 0)))
    });
    let keeps = |keys: &[&str]| keys.iter().all(|key| original.entry(key) == candidate.entry(key));
    let runs_program = |step: &Step| step.name == "command";
    let prepares_program = |step: &Step| step.holds_preparation || BEFORE_PROGRAMS.contains(&step.name.as_str());
    // A raw call can name any address, and any descriptor by its number, which depends on the events that are open.
    let prepares_call = |step: &Step| !IDLE.contains(&step.name.as_str());
    (!left.iter().any(runs_program) || keeps(&["sysctl"]) && is_prepared(&given, &left, runs_program, prepares_program))
        && (!left.iter().any(Step::is_raw)
            || keeps(&["sysctl", "probes", "events", "keep_contexts", "refusals"])
                && is_prepared(&given, &left, Step::is_raw, prepares_call))
}

/// Whether all that prepares for the steps that act is as it was given.
fn is_prepared(given: &[Step], left: &[Step], acts: fn(&Step) -> bool, prepares: fn(&Step) -> bool) -> bool {
    let [given, left] = [given, left].map(|steps| Vec::from_iter(steps.iter().filter(|step| prepares(step))));
    // In a loop, a handler or another task, a step that is written later can come first.
    if left.iter().any(|step| acts(step) && step.depth > 0) {
        return left == given;
    }
    left.iter().rposition(|step| acts(step)).is_none_or(|last| given.starts_with(&left[..=last]))
}

#[derive(PartialEq)]
struct Step {
    name: String,
    /// Its options, less its own steps.
    options: Node,
    /// The `fails` that stands beside it.
    fails: Option<Node>,
    /// Whether a step inside it may prepare for a program.
    holds_preparation: bool,
    /// How many steps it is inside of.
    depth: usize,
}

impl Step {
    /// Whether it can do anything at all to the machine, by a system call or by a program in the kernel.
    fn is_raw(&self) -> bool {
        let call = self.options.entry("call").map_or(&self.options, |(_, call)| call).as_str();
        self.name == "attach" || self.name == "syscall" && !call.is_some_and(|call| CALLS_ON_ITSELF.contains(&call))
    }
}

/// Lists steps as they are written. One with steps of its own comes without them, and they follow.
fn flattened(node: &Node, depth: usize) -> Vec<Step> {
    let (name, value) = match &node.kind {
        Kind::List(steps) => return steps.iter().flat_map(|step| flattened(step, depth)).collect(),
        Kind::Map(entries) => match entries.iter().find(|(key, _)| key.as_str() != Some("fails")) {
            Some((name, value)) => (name, value),
            None => return Vec::new(),
        },
        _ => (node, node),
    };
    let name = name.as_str().unwrap_or_default().to_owned();
    let holds_steps = HOLDERS.contains(&name.as_str());
    let (options, inner) = match &value.kind {
        Kind::Map(entries) if holds_steps => {
            let own = entries.iter().filter(|(key, _)| key.as_str() != Some("steps")).cloned().collect();
            (value.with(Kind::Map(own)), value.entry("steps").map_or(&[][..], |(_, steps)| items(steps)))
        }
        Kind::List(steps) if holds_steps => (value.with(Kind::Null), &steps[..]),
        _ => (value.clone(), &[][..]),
    };
    let fails = node.entry("fails").map(|(_, fails)| fails.clone());
    let inner = Vec::from_iter(inner.iter().flat_map(|step| flattened(step, depth + 1)));
    let holds_preparation = inner.iter().any(|step| BEFORE_PROGRAMS.contains(&step.name.as_str()));
    [Step { name, options, fails, holds_preparation, depth }].into_iter().chain(inner).collect()
}
