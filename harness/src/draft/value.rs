//! The values of a draft's keys, and how they are written in YAML.

use super::quoted;
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Flag(bool),
    Number(i128),
    Hex(u64),
    Text(String),
    List(Vec<Value>),
    Map(Vec<(Value, Value)>),
}

pub type Keys = Vec<(&'static str, Value)>;

impl Value {
    pub fn text(text: impl Into<String>) -> Value {
        Value::Text(text.into())
    }

    pub fn number(number: impl Into<i128>) -> Value {
        Value::Number(number.into())
    }

    pub fn words(words: impl IntoIterator<Item = impl Into<String>>) -> Value {
        Value::List(words.into_iter().map(Value::text).collect())
    }

    pub fn map(keys: Keys) -> Value {
        Value::Map(keys.into_iter().map(|(key, value)| (Value::text(key), value)).collect())
    }

    /// Returns the keys as a mapping, or just the value if `main` is the only key.
    pub fn short(main: &str, mut keys: Keys) -> Value {
        if matches!(keys[..], [(key, _)] if key == main) { keys.remove(0).1 } else { Value::map(keys) }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Flag(flag) => write!(out, "{flag}"),
            Value::Number(number) => write!(out, "{number}"),
            Value::Hex(number) => write!(out, "{number:#x}"),
            Value::Text(text) => out.write_str(&quoted(text)),
            Value::List(items) => write!(out, "[{}]", Vec::from_iter(items.iter().map(Value::to_string)).join(", ")),
            Value::Map(entries) => {
                let entries = entries.iter().map(|(key, value)| format!("{key}: {value}"));
                write!(out, "{{ {} }}", Vec::from_iter(entries).join(", "))
            }
        }
    }
}
