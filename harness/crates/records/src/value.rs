//! Expectations and transcripts see a record as named, loosely typed values.

use std::borrow::Cow;

/// The value of one field.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// A count, a size, a time or an id.
    Unsigned(u64),
    /// A pid or another number that can be negative.
    Signed(i64),
    /// An address or a bit mask.
    Hex(u64),
    /// A flag.
    Bool(bool),
    /// A name, in which bytes that are not UTF-8 are written `\xNN`.
    Text(Cow<'static, str>),
    /// Data with no further structure.
    Bytes(Vec<u8>),
    /// A sequence, such as a callchain.
    List(Vec<Value>),
    /// Named members, such as a set of registers.
    Map(Fields),
}

pub type Fields = Vec<(Cow<'static, str>, Value)>;

impl Value {
    #[doc(hidden)]
    pub fn text(text: impl Into<String>) -> Value {
        Value::Text(Cow::Owned(text.into()))
    }

    /// Returns the text, if the value is text.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    /// Returns any kind of number. A flag is 0 or 1.
    #[inline]
    pub fn number(&self) -> Option<i128> {
        match *self {
            Value::Unsigned(number) | Value::Hex(number) => Some(number.into()),
            Value::Signed(number) => Some(number.into()),
            Value::Bool(flag) => Some(flag.into()),
            _ => None,
        }
    }
}

#[inline]
pub fn field<'a>(fields: &'a Fields, name: &str) -> Option<&'a Value> {
    fields.iter().find(|(key, _)| is_same_name(key.as_bytes(), name.as_bytes())).map(|(_, value)| value)
}

/// Compares two field names. The first and last few bytes cover a short name, and comparing them is faster than calling
/// `memcmp`.
#[inline]
fn is_same_name(one: &[u8], other: &[u8]) -> bool {
    #[inline]
    fn same_ends<const N: usize>(one: &[u8], other: &[u8]) -> bool {
        one.first_chunk::<N>() == other.first_chunk() && one.last_chunk::<N>() == other.last_chunk()
    }
    match one.len() {
        len if len != other.len() => false,
        2..4 => same_ends::<2>(one, other),
        4..8 => same_ends::<4>(one, other),
        8..=16 => same_ends::<8>(one, other),
        _ => one == other,
    }
}
