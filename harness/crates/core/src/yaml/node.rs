//! The tree of a document.

use perfspec_arch::PageSizes;
use std::sync::Arc;

/// A range of byte offsets in a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Range {
    pub start: u32,
    pub end: u32,
}

/// Where a value is written. A value that came through an alias has its anchor's location, and a generated value has
/// the default location.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    /// The index of the file among those that the spec was read from. The spec's own file is 0.
    pub file: usize,
    pub range: Range,
    /// For a value from a shared file, the `$name` in the spec's own file that refers to it.
    pub used_at: Option<Range>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub at: Location,
    pub kind: Kind,
    /// The characters of a number, a flag or a null as they were typed, such as `0x10`. A key that takes text uses
    /// them.
    pub typed: Option<Arc<str>>,
    /// How large the units `page` and `huge` are in this value.
    pub pages: PageSizes,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Null,
    Bool(bool),
    Integer(i128),
    Float(f64),
    Text(String),
    List(Vec<Node>),
    /// The keys and their values, in order and with any duplicates.
    Map(Vec<(Node, Node)>),
}

/// Nodes are equal if their values are, wherever they are written.
impl PartialEq for Node {
    fn eq(&self, other: &Node) -> bool {
        self.kind == other.kind
    }
}

impl Node {
    /// Makes a node with another value and the same location.
    pub fn with(&self, kind: Kind) -> Node {
        Node { at: self.at, kind, typed: None, pages: self.pages }
    }

    pub fn with_text(&self, text: impl Into<String>) -> Node {
        self.with(Kind::Text(text.into()))
    }

    /// Makes the units in the whole tree stand for these sizes.
    pub fn set_pages(&mut self, pages: PageSizes) {
        self.pages = pages;
        match &mut self.kind {
            Kind::List(items) => items.iter_mut().for_each(|item| item.set_pages(pages)),
            Kind::Map(entries) => {
                entries.iter_mut().flat_map(|(key, value)| [key, value]).for_each(|part| part.set_pages(pages))
            }
            _ => {}
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.kind { Some(text) } else { None }
    }

    /// Finds the first entry of a mapping with this key.
    pub fn entry(&self, name: &str) -> Option<&(Node, Node)> {
        let Kind::Map(entries) = &self.kind else { return None };
        entries.iter().find(|(key, _)| key.as_str() == Some(name))
    }

    /// Counts the values in the tree. A long text counts as several, so that a limit on the count also bounds memory.
    pub fn weight(&self) -> usize {
        match &self.kind {
            Kind::Text(text) => 1 + text.len() / 256,
            Kind::List(items) => 1 + items.iter().map(Node::weight).sum::<usize>(),
            Kind::Map(entries) => 1 + entries.iter().map(|(key, value)| key.weight() + value.weight()).sum::<usize>(),
            _ => 1 + self.typed.as_ref().map_or(0, |typed| typed.len() / 256),
        }
    }

    /// Counts how deeply lists and mappings are nested.
    pub fn depth(&self) -> usize {
        match &self.kind {
            Kind::List(items) => 1 + items.iter().map(Node::depth).max().unwrap_or(0),
            Kind::Map(entries) => {
                1 + entries.iter().map(|(key, value)| key.depth().max(value.depth())).max().unwrap_or(0)
            }
            _ => 0,
        }
    }
}
