//! Mistakes in a spec, gathered so that all are reported together.

use super::{Node, NodeId};
use crate::suggest::closest;
use std::cell::RefCell;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub node: NodeId,
    pub message: String,
    /// Printed beside the marked text.
    pub label: String,
    /// Printed under the excerpt.
    pub help: String,
}

pub type Parsed<T> = Result<T, Problem>;

impl Problem {
    pub fn at(node: NodeId, message: impl Into<String>) -> Problem {
        Problem { node, message: message.into(), label: String::new(), help: String::new() }
    }

    pub fn new(node: &Node, message: impl Into<String>) -> Problem {
        Problem::at(node.id, message)
    }

    pub fn label(self, label: impl Into<String>) -> Problem {
        Problem { label: label.into(), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Problem {
        Problem { help: help.into(), ..self }
    }

    /// A name that is none of `known`: suggests the nearest, and lists them.
    pub fn unknown<'a>(node: &Node, what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Problem {
        Problem::new(node, format!("unknown {what} `{name}`")).suggest(name, known, "known here")
    }

    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>, heading: &str) -> Problem {
        let mut seen = std::collections::HashSet::new();
        let known: Vec<&str> = known.into_iter().filter(|&name| seen.insert(name)).collect();
        let label = closest(name, known.iter().copied()).map(|near| format!("did you mean `{near}`?"));
        let list = match known.len() {
            0 => "none".to_owned(),
            1..=32 => known.join(", "),
            _ => format!("{}, ...", known[..32].join(", ")),
        };
        self.label(label.unwrap_or_default()).help(format!("{heading}: {list}"))
    }
}

#[derive(Default)]
pub struct Problems(RefCell<Vec<Problem>>);

impl Problems {
    pub fn add(&self, problem: Problem) {
        self.0.borrow_mut().push(problem);
    }

    /// The value, or `None` with the problem noted.
    pub fn keep<T>(&self, parsed: Parsed<T>) -> Option<T> {
        parsed.map_err(|problem| self.add(problem)).ok()
    }

    pub fn count(&self) -> usize {
        self.0.borrow().len()
    }

    /// In file order. Each case of a matrix meets the same mistake, so a place is reported once.
    pub fn into_sorted(self) -> Vec<Problem> {
        let mut problems = self.0.into_inner();
        problems.sort_by_key(|problem| problem.node);
        problems.dedup_by_key(|problem| problem.node);
        problems
    }
}
