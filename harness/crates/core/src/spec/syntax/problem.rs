//! Mistakes in a spec, which are collected so that all can be reported together.

use super::{Location, Node};
use crate::suggest::closest;
use std::cell::RefCell;
use std::cmp::Reverse;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub at: Location,
    pub kind: ProblemKind,
    pub message: String,
    /// The text to print beside the underlined part of the excerpt.
    pub label: String,
    /// The text to print below the excerpt.
    pub help: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// The file is not YAML.
    Syntax,
    /// The spec exceeds a documented limit.
    Limit,
    /// A key, a word or a name is not valid in this position.
    Unknown,
    /// A required key is missing.
    MissingKey,
    /// A value has the wrong form, or is out of range.
    WrongValue,
    /// Two parts of the spec are each valid, but contradict each other.
    Conflict,
    /// Any other mistake.
    Invalid,
}

pub type Parsed<T> = Result<T, Problem>;

impl Problem {
    pub fn at(at: Location, message: impl Into<String>) -> Problem {
        Problem { at, kind: ProblemKind::Invalid, message: message.into(), label: String::new(), help: String::new() }
    }

    pub fn new(node: &Node, message: impl Into<String>) -> Problem {
        Problem::at(node.at, message)
    }

    pub fn wrong_value(node: &Node, message: impl Into<String>) -> Problem {
        Problem::new(node, message).of_kind(ProblemKind::WrongValue)
    }

    pub fn conflict(node: &Node, message: impl Into<String>) -> Problem {
        Problem::new(node, message).of_kind(ProblemKind::Conflict)
    }

    pub fn limit(node: &Node, message: impl Into<String>) -> Problem {
        Problem::new(node, message).of_kind(ProblemKind::Limit)
    }

    /// Reports a word that has two meanings in its position.
    pub fn ambiguous(node: &Node, word: &str) -> Problem {
        let problem = Problem::conflict(node, format!("`{word}` has two meanings here"));
        problem.help("choose another name in the spec, one that is not also a built-in word, a field or another name")
    }

    pub fn of_kind(self, kind: ProblemKind) -> Problem {
        Problem { kind, ..self }
    }

    pub fn label(self, label: impl Into<String>) -> Problem {
        Problem { label: label.into(), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Problem {
        Problem { help: help.into(), ..self }
    }

    /// Reports a name that is not in `known`, suggests the closest one, and lists them all.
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
        self.of_kind(ProblemKind::Unknown).label(label.unwrap_or_default()).help(format!("{heading}: {list}"))
    }
}

#[derive(Default)]
pub struct Problems(RefCell<Vec<Problem>>);

impl Problems {
    pub fn add(&self, problem: Problem) {
        self.0.borrow_mut().push(problem);
    }

    /// Returns the parsed value, or records the problem and returns `None`.
    pub fn keep<T>(&self, parsed: Parsed<T>) -> Option<T> {
        parsed.map_err(|problem| self.add(problem)).ok()
    }

    pub fn count(&self) -> usize {
        self.0.borrow().len()
    }

    /// Sorts the problems by location. Each location is reported once, because every case of a matrix hits the same
    /// mistake.
    pub fn into_sorted(self) -> Vec<Problem> {
        let mut problems = self.0.into_inner();
        problems.sort_by_key(|&Problem { at, .. }| match at.used_at {
            Some(reference) => (0, reference.start, at.range.start, Reverse(at.range.end)),
            None => (at.file, at.range.start, 0, Reverse(at.range.end)),
        });
        problems.dedup_by(|one, other| one.at == other.at && (one.at != Location::default() || one == other));
        problems
    }
}
