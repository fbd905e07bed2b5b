//! Named, loosely typed values: the form in which expectations and transcripts see a record.

use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Unsigned(u64),
    Signed(i64),
    /// An address or a bit mask.
    Hex(u64),
    Bool(bool),
    Text(Cow<'static, str>),
    Bytes(Vec<u8>),
    List(Vec<Value>),
    Map(Fields),
}

pub type Fields = Vec<(Cow<'static, str>, Value)>;

impl Value {
    pub fn text(text: impl Into<String>) -> Value {
        Value::Text(Cow::Owned(text.into()))
    }

    pub fn number(&self) -> Option<i128> {
        match *self {
            Value::Unsigned(number) | Value::Hex(number) => Some(number.into()),
            Value::Signed(number) => Some(number.into()),
            Value::Bool(flag) => Some(flag.into()),
            _ => None,
        }
    }
}

pub fn field<'a>(fields: &'a Fields, name: &str) -> Option<&'a Value> {
    fields.iter().find(|(key, _)| key == name).map(|(_, value)| value)
}
