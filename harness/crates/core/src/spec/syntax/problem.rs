//! Mistakes in a spec, gathered so that all are reported together.

use super::{Location, Node};
use crate::suggest::closest;
use std::cell::RefCell;
use std::cmp::Reverse;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub at: Location,
    pub kind: ProblemKind,
    pub message: String,
    /// The words beside the marked text.
    pub label: String,
    /// The words under the excerpt.
    pub help: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// The file is not YAML.
    Syntax,
    /// The spec passes a stated limit.
    Limit,
    /// A key, a word or a name is not one of those that can stand here.
    Unknown,
    /// A key that must be given is absent.
    MissingKey,
    /// A value has the wrong form, or is out of range.
    WrongValue,
    /// Two parts of the spec, each right by itself, do not go together.
    Conflict,
    /// It is some other mistake.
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

    /// Reports a word that has two meanings where it stands.
    pub fn ambiguous(node: &Node, word: &str) -> Problem {
        let problem = Problem::conflict(node, format!("`{word}` has two meanings here"));
        problem.help("rename the spec's own, so that it hides no built-in word, no field and no other name")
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

    /// Reports a name that is none of `known`. It suggests the nearest, and lists them.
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

    /// Gives the value, or else notes the problem.
    pub fn keep<T>(&self, parsed: Parsed<T>) -> Option<T> {
        parsed.map_err(|problem| self.add(problem)).ok()
    }

    pub fn count(&self) -> usize {
        self.0.borrow().len()
    }

    /// Puts them in the order of the text. Each case of a matrix meets the same mistake, so a place is reported once.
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
