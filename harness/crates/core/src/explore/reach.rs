//! What a shrunk spec must leave unchanged, because it can act outside the workload.

use crate::spec::steps::{Changes, FAILS, Reach, StepKind};
use crate::yaml::{Kind, Node};

/// The keys whose values would act on something else if a part were removed or a number lowered.
const INDIVISIBLE_KEYS: [&str; 3] = ["target", "sysctl", "probes"];

/// Whether the shrinker must keep or remove a value as a whole. `key` is `None` for an item of a list.
pub(super) fn is_indivisible(key: Option<&str>, node: &Node) -> bool {
    match key {
        Some(key) => INDIVISIBLE_KEYS.contains(&key),
        None => StepKind::of(node).is_some_and(|(kind, _)| kind.reach != Reach::Workload),
    }
}

/// Whether each program, raw system call and BPF attachment in `candidate` acts on the same things as in `original`.
pub(super) fn acts_as_given(original: &Node, candidate: &Node) -> bool {
    let [given, left] = [original, candidate].map(|document| {
        let lists = ["setup", "workload"].into_iter().filter_map(|key| document.entry(key));
        Vec::from_iter(lists.flat_map(|(_, steps)| flattened(steps, 0)))
    });
    let keeps = |keys: &[&str]| keys.iter().all(|key| original.entry(key) == candidate.entry(key));
    let runs_program = |step: &Step| step.kind.reach == Reach::Program;
    let prepares_program = |step: &Step| step.holds_preparation || step.prepares_program();
    // A raw call can use any address, and any file descriptor by number. Those numbers depend on which events are open.
    let prepares_call = |step: &Step| step.kind.changes != Changes::Nothing;
    (!left.iter().any(runs_program) || keeps(&["sysctl"]) && is_prepared(&given, &left, runs_program, prepares_program))
        && (!left.iter().any(Step::is_raw)
            || keeps(&["sysctl", "probes", "events", "keep_contexts", "refusals"])
                && is_prepared(&given, &left, Step::is_raw, prepares_call))
}

/// Whether every step that prepares for an acting step is still there, unchanged.
fn is_prepared(given: &[Step], left: &[Step], acts: fn(&Step) -> bool, prepares: fn(&Step) -> bool) -> bool {
    let [given, left] = [given, left].map(|steps| Vec::from_iter(steps.iter().filter(|step| prepares(step))));
    // Inside a loop, a handler or another task, a step that is written later can run first.
    if left.iter().any(|step| acts(step) && step.depth > 0) {
        return left == given;
    }
    left.iter().rposition(|step| acts(step)).is_none_or(|last| given.starts_with(&left[..=last]))
}

/// A step as it is written.
#[derive(Debug, PartialEq)]
pub(super) struct Step {
    kind: &'static StepKind,
    /// The step's options, without its nested steps.
    options: Option<Node>,
    /// A `fails` that is written beside the step instead of among its options.
    fails: Option<Node>,
    /// Whether a nested step may prepare for a program.
    holds_preparation: bool,
    /// How many steps enclose this one.
    depth: usize,
}

impl Step {
    fn prepares_program(&self) -> bool {
        self.kind.changes == Changes::ProgramContext
    }

    /// Returns the step without anything that depends on its nested steps.
    pub fn alone(self) -> Step {
        Step { holds_preparation: false, ..self }
    }

    /// Whether the step can do anything at all to the machine, through a system call or a BPF program.
    pub fn is_raw(&self) -> bool {
        let Reach::Anything { except } = self.kind.reach else { return false };
        let options = self.options.as_ref().zip(self.kind.keys.first());
        let first = options.map(|(options, key)| options.entry(key.name).map_or(options, |(_, value)| value));
        !first.and_then(Node::as_str).is_some_and(|word| except.contains(&word))
    }
}

/// Lists steps in the order they are written. A step with nested steps is listed without them, and they follow it.
pub(super) fn flattened(node: &Node, depth: usize) -> Vec<Step> {
    if let Kind::List(steps) = &node.kind {
        return steps.iter().flat_map(|step| flattened(step, depth)).collect();
    }
    let Some((kind, options)) = StepKind::of(node) else { return Vec::new() };
    let (mut options, mut inner) = (options.cloned(), Vec::new());
    if let (Some(key), Some(Node { kind: Kind::Map(entries), .. })) = (kind.steps_key(), &mut options) {
        let nested = entries.extract_if(.., |(name, _)| name.as_str() == Some(key.name));
        inner.extend(nested.flat_map(|(_, steps)| flattened(&steps, depth + 1)));
    }
    let fails = node.entry(FAILS.name).map(|(_, fails)| fails.clone());
    let holds_preparation = inner.iter().any(Step::prepares_program);
    [Step { kind, options, fails, holds_preparation, depth }].into_iter().chain(inner).collect()
}
