//! The type of the value that a path names. The loader rejects a matcher of another type, since it could never match.

use perfspec_records::abi::fields::{FieldInfo, Form, Role};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ValueType {
    Number,
    Text,
    Bytes,
    List(Box<ValueType>),
    Map,
    /// The type depends on the machine, as for a tracepoint's own field.
    Unknown,
}

impl ValueType {
    pub fn of(field: FieldInfo) -> ValueType {
        match field.form {
            // A record type that this release does not know is a number, but it is matched as text.
            _ if field.role == Role::RecordType => ValueType::Text,
            Form::Number | Form::Flag => ValueType::Number,
            Form::Text => ValueType::Text,
            Form::Bytes => ValueType::Bytes,
            Form::Numbers => ValueType::List(ValueType::Number.into()),
            Form::Texts => ValueType::List(ValueType::Text.into()),
            Form::Maps(_) => ValueType::List(ValueType::Map.into()),
            Form::Map(_) | Form::Registers(_) | Form::MemoryAccess | Form::Traced => ValueType::Map,
            Form::Unknown => ValueType::Unknown,
        }
    }

    /// Returns the type of the items, if the value can be a list.
    pub fn item(&self) -> Option<ValueType> {
        match self {
            ValueType::List(item) => Some((**item).clone()),
            ValueType::Unknown => Some(ValueType::Unknown),
            _ => None,
        }
    }

    /// Whether a value can have both types.
    pub fn fits(&self, other: &ValueType) -> bool {
        self == other || *self == ValueType::Unknown || *other == ValueType::Unknown
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            ValueType::Number => "a number",
            ValueType::Text => "text",
            ValueType::Bytes => "bytes",
            ValueType::List(_) => "a list",
            ValueType::Map => "a mapping",
            ValueType::Unknown => "a value",
        })
    }
}
