//! Describes a key of a mapping. The loader, the JSON Schema, the manual and the explorer all use the same description.

#[derive(Clone, Copy)]
pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub about: &'static str,
    pub draw: Draw,
}

pub const fn key(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, about, draw: Draw::ByShape }
}

impl Key {
    pub const fn drawn(self, draw: Draw) -> Key {
        Key { draw, ..self }
    }
}

/// The form of a value, in as much detail as an editor needs.
#[derive(Clone, Copy)]
pub enum Shape {
    Text,
    /// A number, which may have a unit.
    Number,
    Flag,
    /// One of these words. The loader may accept other spellings too.
    Words(fn() -> Vec<&'static str>),
    /// A list, or a single item without the brackets.
    List(&'static Shape),
    /// A mapping with these keys, or just the value of the first key.
    Table(&'static [Key]),
    /// A mapping whose keys are names that the spec's author chooses.
    Named(&'static Shape),
    Event,
    Steps,
    Expectation,
    Snapshot,
    Any,
}

/// How `explore` chooses the value of a step's option.
#[derive(Clone, Copy)]
pub enum Draw {
    /// A flag, a word or a number is sometimes given a random value. An option of any other shape is left out.
    ByShape,
    /// One of these values, each with the same chance.
    OneOf(&'static [Choice]),
    /// One of these values, each with a chance in proportion to its weight.
    Weighted(&'static [(u32, Choice)]),
    /// An event whose records depend only on the steps.
    ExactEvent,
    /// Any event, even one whose records depend on a timer or the scheduler.
    AnyEvent,
    /// An address in the task's memory.
    Address,
    /// A name that the spec does not use yet.
    NewName,
}

impl Draw {
    pub const NEVER: Draw = Draw::OneOf(&[Choice::Omit]);
}

#[derive(Clone, Copy)]
pub enum Choice {
    /// The option is left out.
    Omit,
    Number(i128),
    Text(&'static str),
}
