//! Builds the parts of a spec's document.

use crate::spec::steps::StepKind;
use crate::spec::syntax::Choice;
use crate::yaml::{Kind, Location, Node, Range};

/// The location of a generated node, which is in no text.
pub const NOWHERE: Location = Location { file: 0, range: Range { start: 0, end: 0 }, used_at: None };

/// Stands for a value that is left out of its mapping.
pub const OMIT: Node = node(Kind::Null);

const fn node(kind: Kind) -> Node {
    Node { at: NOWHERE, kind, typed: None, pages: perfspec_arch::PageSizes::SMALLEST }
}

/// Builds a mapping, without the entries that are [`OMIT`] or `false`.
pub fn mapping<'a>(entries: impl IntoIterator<Item = (&'a str, Node)>) -> Node {
    let given = entries.into_iter().filter(|(_, value)| !matches!(value.kind, Kind::Null | Kind::Bool(false)));
    node(Kind::Map(given.map(|(key, value)| (key.into(), value)).collect()))
}

/// Calls [`mapping`] with values of any type that converts to a node.
macro_rules! map {
    ($($key:literal: $value:expr),* $(,)?) => {
        $crate::explore::nodes::mapping([$(($key, $crate::yaml::Node::from($value))),*])
    };
}
pub(super) use map;

pub fn list(items: impl IntoIterator<Item = impl Into<Node>>) -> Node {
    node(Kind::List(items.into_iter().map(Into::into).collect()))
}

/// Builds a step from a mapping of its options, from the value of its first option, or from [`OMIT`] if it has none.
pub fn step(kind: &StepKind, options: impl Into<Node>) -> Node {
    match options.into() {
        Node { kind: Kind::Null, .. } => kind.name.into(),
        options => mapping([(kind.name, options)]),
    }
}

macro_rules! convert {
    ($($from:ty => $kind:ident),*) => {
        $(impl From<$from> for Node {
            fn from(value: $from) -> Node {
                node(Kind::$kind(value.into()))
            }
        })*
    };
}
convert!(bool => Bool, i32 => Integer, u32 => Integer, u64 => Integer, &str => Text, &String => Text, String => Text);

impl<T: Into<Node>> From<Option<T>> for Node {
    fn from(value: Option<T>) -> Node {
        value.map_or(OMIT, Into::into)
    }
}

impl From<Choice> for Node {
    fn from(choice: Choice) -> Node {
        match choice {
            Choice::Omit => OMIT,
            Choice::Number(number) => node(Kind::Integer(number)),
            Choice::Text(text) => text.into(),
        }
    }
}
