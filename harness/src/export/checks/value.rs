//! A field of a row, as the program can reach it.

use crate::export::Refusal;
use crate::export::c::{self, Condition};
use perfspec_core::spec::expect::PathPart;

/// Stands for the index in the item of a list.
pub const INDEX: &str = "#";

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Absent,
    /// An unsigned expression.
    Number(String),
    Signed(String),
    /// An expression for a C string.
    Text(String),
    /// A word that is known without running the program, such as an event's name.
    Word(String),
    /// A number that the spec gives as a word.
    Coded(Coding, String),
    Task {
        pid: Option<String>,
        tid: String,
    },
    /// The event that sent the signal with this `siginfo_t`.
    Sender(String),
    List {
        len: String,
        item: Box<Value>,
    },
    Bytes {
        at: String,
        len: String,
    },
    Members(Vec<(String, Value)>),
    /// The raw data of a sample of this tracepoint event.
    Payload {
        event: usize,
        raw: String,
    },
    /// A tracepoint's own field, whose type only the matcher shows.
    Traced {
        event: usize,
        raw: String,
        name: String,
    },
    /// A value that exists only in rows that meet the condition.
    Optional {
        present: Condition,
        value: Box<Value>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coding {
    RecordType,
    CpuMode,
    Signal,
    SignalCode,
}

impl Value {
    pub fn list(len: impl Into<String>, item: Value) -> Value {
        Value::List { len: len.into(), item: item.into() }
    }

    pub fn members(owner: &str, names: &[&str]) -> Vec<(String, Value)> {
        names.iter().map(|&name| (name.to_owned(), Value::Number(format!("{owner}{name}")))).collect()
    }

    pub fn only_if(self, present: Condition) -> Value {
        match (present.constant(), self) {
            (Some(true), value) => value,
            (Some(false), _) | (_, Value::Absent) => Value::Absent,
            (None, Value::Optional { present: inner, value }) => {
                Value::Optional { present: Condition::all([present, inner]), value }
            }
            (None, value) => Value::Optional { present, value: value.into() },
        }
    }

    /// Fills in the index of a list's item.
    pub fn at(&self, index: &str) -> Value {
        match self {
            Value::Number(text) => Value::Number(text.replace(INDEX, index)),
            Value::Members(all) => {
                Value::Members(all.iter().map(|(name, own)| (name.clone(), own.at(index))).collect())
            }
            other => other.clone(),
        }
    }

    /// Follows one part of a path.
    pub fn descend(self, part: &PathPart) -> Result<Value, Refusal> {
        Ok(match (self, part) {
            (Value::Absent, _) => Value::Absent,
            (Value::Optional { present, value }, _) => value.descend(part)?.only_if(present),
            (Value::Members(all), PathPart::Name(name)) => match all.into_iter().find(|(own, _)| own == name) {
                Some((_, member)) => member,
                None => return Err(Refusal::of(format!("the member `{name}`"))),
            },
            (Value::Payload { event, raw }, PathPart::Name(name)) => Value::Traced { event, raw, name: name.clone() },
            (Value::List { len, item }, PathPart::Name(_)) => Value::list(len, item.descend(part)?),
            (Value::List { len, item }, &PathPart::Index(index @ 0..)) => {
                item.at(&index.to_string()).only_if(Condition::compare(len, ">", index))
            }
            (Value::List { len, item }, &PathPart::Index(back)) => {
                item.at(&format!("{len} - {}", -back)).only_if(Condition::compare(len, ">=", -back))
            }
            (Value::List { len, .. } | Value::Bytes { len, .. }, PathPart::Length) => Value::Number(len),
            (Value::Bytes { at, len }, &PathPart::Bytes { width, offset }) => {
                let number = format!("*(__u{} *){}", 8 * width, c::operand(&c::sum(&at, offset as u64)));
                Value::Number(number).only_if(Condition::compare(len, ">=", offset + width))
            }
            _ => return Err(Refusal::of("this part of a field")),
        })
    }
}
