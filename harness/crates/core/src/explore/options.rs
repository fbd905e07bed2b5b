//! Writes a single step, with options drawn as its row in the table of steps says.

use super::dice::Dice;
use super::events::Event;
use super::nodes::{self, OMIT, mapping};
use crate::spec::steps::{Explore, StepKind, kinds};
use crate::spec::syntax::{Draw, Key, Shape};
use crate::yaml::Node;

/// What a step's options can refer to.
pub struct StepTargets<'a> {
    /// The events that the step's task may control.
    pub events: &'a [&'a Event],
    /// An address in the task's memory.
    pub address: String,
    /// A name that the spec does not use yet.
    pub new_name: String,
}

/// Lists the steps that are safe to write without a scene around them.
pub fn single_steps() -> impl Iterator<Item = &'static StepKind> {
    kinds().filter(|kind| kind.explore != Explore::Never && !kind.may_block)
}

/// Writes the step. Returns `None` if there is nothing for its first option to refer to.
pub fn write(kind: &StepKind, targets: &StepTargets<'_>, dice: &mut Dice) -> Option<Node> {
    let mut options = Vec::new();
    for (index, key) in kind.keys.iter().enumerate() {
        match value(key, index == 0, targets, dice) {
            value if value != OMIT => options.push((key.name, value)),
            _ if index == 0 => return None,
            _ => {}
        }
    }
    Some(nodes::step(
        kind,
        if options.len() > 1 { mapping(options) } else { options.pop().map(|(_, only)| only).into() },
    ))
}

fn value(key: &Key, is_required: bool, targets: &StepTargets<'_>, dice: &mut Dice) -> Node {
    let is_given = is_required || dice.chance(35);
    let mut event = |may_be_noisy: bool| {
        let events = Vec::from_iter(targets.events.iter().filter(|event| may_be_noisy || !event.is_noisy()));
        dice.pick(&events).map(|event| event.name).into()
    };
    match (key.draw, key.shape) {
        (Draw::ExactEvent, _) => event(false),
        (Draw::AnyEvent, _) => event(true),
        (Draw::OneOf(choices), _) => dice.one_of(choices).into(),
        (Draw::Weighted(choices), _) => dice.weighted(choices, |&(weight, _)| weight).1.into(),
        (Draw::Address, _) => (&targets.address).into(),
        (Draw::NewName, _) => (&targets.new_name).into(),
        (Draw::ByShape, Shape::Flag) if is_given => true.into(),
        (Draw::ByShape, Shape::Words(words)) if is_given => dice.one_of(&words()).into(),
        (Draw::ByShape, Shape::Number) if is_given => dice.between(0, 3).into(),
        (Draw::ByShape, _) => OMIT,
    }
}
