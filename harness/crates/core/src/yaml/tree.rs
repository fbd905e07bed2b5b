//! A document as a tree whose nodes can be traced back to their place in the text.
//!
//! serde gives a position only with an error. So nodes are numbered as they are read, and one is
//! located by reading the text again and failing at that number.

use super::engine;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use std::cell::Cell;
use std::fmt;

/// Counted after aliases are expanded.
pub const NODE_LIMIT: u32 = 100_000;
pub const DEPTH_LIMIT: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub id: NodeId,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Null,
    Bool(bool),
    Integer(i128),
    Float(f64),
    Text(String),
    List(Vec<Node>),
    /// In order, duplicates included.
    Map(Vec<(Node, Node)>),
}

#[derive(Debug)]
pub struct SyntaxError {
    pub message: String,
    /// Line and column, from 1.
    pub position: Option<(usize, usize)>,
}

pub fn parse(text: &str) -> Result<Node, SyntaxError> {
    refuse_deep_brackets(text)?;
    read(text, None)
}

/// Line and column, from 1. A node that came through an alias is found at its anchor.
pub fn locate(text: &str, node: NodeId) -> Option<(usize, usize)> {
    read(text, Some(node)).err()?.position
}

fn read(text: &str, stop_at: Option<NodeId>) -> Result<Node, SyntaxError> {
    let count = Cell::new(0);
    let mut found: Option<Node> = None;
    for document in engine::Deserializer::from_str(text) {
        let only_empty = found.is_some();
        let node =
            Reader { count: &count, depth: 0, stop_at, only_empty }.deserialize(document).map_err(syntax_error)?;
        if node.kind != Kind::Null {
            found = Some(node);
        }
    }
    Ok(found.unwrap_or(Node { id: NodeId(0), kind: Kind::Null }))
}

fn syntax_error(error: engine::Error) -> SyntaxError {
    let text = error.to_string();
    // Our own messages come wrapped in a path and a position.
    let message = text.split(FENCE).nth(1).unwrap_or_else(|| text.split(" at line ").next().unwrap_or(&text));
    let message = message.replace("repetition limit exceeded", "its aliases expand to too many values");
    SyntaxError { message, position: error.location().map(|at| (at.line(), at.column())) }
}

/// The scanner takes quadratic time over open brackets, before any limit of ours could apply.
fn refuse_deep_brackets(text: &str) -> Result<(), SyntaxError> {
    // Brackets in comments and quotes may hide real ones, so those that close there do not count.
    let mut depth = 0usize;
    for (line_index, line) in text.lines().enumerate() {
        let mut plain = true;
        let mut opened_in_doubt = 0usize;
        for (column, symbol) in line.chars().enumerate() {
            match symbol {
                '#' | '"' | '\'' => plain = false,
                '[' | '{' => (depth, opened_in_doubt) = (depth + 1, opened_in_doubt + 1),
                ']' | '}' if plain || opened_in_doubt > 0 => {
                    (depth, opened_in_doubt) = (depth.saturating_sub(1), opened_in_doubt.saturating_sub(1));
                }
                _ => {}
            }
            if depth > 16 * DEPTH_LIMIT {
                return Err(SyntaxError { message: too_deep(), position: Some((line_index + 1, column + 1)) });
            }
        }
    }
    Ok(())
}

fn too_deep() -> String {
    format!("this is nested more than {DEPTH_LIMIT} levels deep")
}

const FENCE: char = '\u{1}';

fn refusal<E: de::Error>(message: impl fmt::Display) -> E {
    E::custom(format_args!("{FENCE}{message}{FENCE}"))
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    count: &'a Cell<u32>,
    depth: usize,
    stop_at: Option<NodeId>,
    only_empty: bool,
}

impl Reader<'_> {
    fn next_id<E: de::Error>(&self) -> Result<NodeId, E> {
        let id = NodeId(self.count.replace(self.count.get() + 1));
        if Some(id) == self.stop_at {
            Err(refusal("found"))
        } else if self.only_empty {
            Err(refusal("a second YAML document starts here; a file holds one spec"))
        } else if id.0 >= NODE_LIMIT {
            Err(refusal(format_args!("there are more than {NODE_LIMIT} values, once aliases are expanded")))
        } else if self.depth > DEPTH_LIMIT {
            Err(refusal(too_deep()))
        } else {
            Ok(id)
        }
    }

    fn leaf<E: de::Error>(&self, kind: Kind) -> Result<Node, E> {
        Ok(Node { id: self.next_id()?, kind })
    }

    fn inner(self) -> Self {
        Reader { depth: self.depth + 1, ..self }
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Node;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a plain YAML value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        Reader { only_empty: false, ..self }.leaf(Kind::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Node, E> {
        self.leaf(Kind::Bool(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Node, E> {
        self.visit_i128(value.into())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Node, E> {
        self.visit_i128(value.into())
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<Node, E> {
        self.leaf(Kind::Integer(value))
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<Node, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Node, E> {
        self.leaf(Kind::Float(value))
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Node, E> {
        // Long texts weigh more, or an alias could multiply one without limit.
        self.count.set(self.count.get().saturating_add((value.len() / 256) as u32));
        self.leaf(Kind::Text(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let id = self.next_id()?;
        let items = std::iter::from_fn(|| access.next_element_seed(self.inner()).transpose());
        Ok(Node { id, kind: Kind::List(items.collect::<Result<_, _>>()?) })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let id = self.next_id()?;
        let entries = std::iter::from_fn(|| access.next_entry_seed(self.inner(), self.inner()).transpose());
        Ok(Node { id, kind: Kind::Map(entries.collect::<Result<_, _>>()?) })
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, _access: A) -> Result<Node, A::Error> {
        Err(refusal("YAML takes a value that starts with `!` for a tag; put it in quotes"))
    }
}
