//! Names a field, or a part of one: `addr`, `read.values.1.lost`, `callchain.length`, `raw.u32@4`.

use perfspec_records::abi::fields::{self, FieldInfo};
use perfspec_records::abi::number_at;
use perfspec_records::value::{Fields, Value, field};
use std::borrow::Cow;
use std::fmt;

#[derive(Clone, Debug)]
pub struct Path {
    text: String,
    parts: Vec<Part>,
    /// The table's entry for what it names. It is a plain number until the path is bound.
    field: FieldInfo,
}

/// Two paths are equal if they are written alike.
impl PartialEq for Path {
    fn eq(&self, other: &Path) -> bool {
        self.text == other.text
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Name(String),
    /// A negative one counts from the end.
    Index(isize),
    Length,
    /// A little-endian number in a field's bytes, or in the whole record's.
    Bytes {
        width: usize,
        offset: usize,
    },
}

impl Path {
    pub fn new(text: &str) -> Path {
        let bytes = |text: &str| {
            let (kind, offset) = text.split_once('@')?;
            let width = 1 << ["u8", "u16", "u32", "u64"].iter().position(|&known| known == kind)?;
            Some(Part::Bytes { width, offset: offset.parse::<u16>().ok()?.into() })
        };
        let part = |text: &str| match text.parse() {
            Ok(index) => Part::Index(index),
            Err(_) if text == "length" => Part::Length,
            Err(_) => bytes(text).unwrap_or_else(|| Part::Name(text.to_owned())),
        };
        Path { text: text.to_owned(), parts: text.split('.').map(part).collect(), field: fields::number("") }
    }

    pub fn of(field: FieldInfo) -> Path {
        Path { field, ..Path::new(field.name) }
    }

    /// Ties it to its entry among the fields that its rows can have.
    pub fn bound(self, table: &[FieldInfo]) -> Path {
        Path { field: self.field_among(table), ..self }
    }

    pub fn field(&self) -> FieldInfo {
        self.field
    }

    /// Whether it names this field of a row, and no part of it.
    pub fn is(&self, field: FieldInfo) -> bool {
        self.text == field.name
    }

    /// Finds what it names. A length, a number cut from bytes, and what the table lacks are plain numbers.
    pub fn field_among(&self, table: &[FieldInfo]) -> FieldInfo {
        self.fields_along(table).pop().filter(|_| !self.is_derived()).unwrap_or(fields::number(""))
    }

    /// Finds the field that it starts at, and each member that it goes through.
    pub fn fields_along(&self, table: &[FieldInfo]) -> Vec<FieldInfo> {
        let mut names = self.names();
        let first = names.next().and_then(|name| table.iter().copied().find(|field| field.name == name));
        std::iter::successors(first, |parent| Some(parent.member(names.next()?))).collect()
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| if let Part::Name(name) = part { Some(name.as_str()) } else { None })
    }

    pub fn first_name(&self) -> Option<&str> {
        self.names().next()
    }

    pub fn last_name(&self) -> Option<&str> {
        self.names().last()
    }

    pub fn join(&self, member: &str) -> Path {
        if self.text.is_empty() { Path::new(member) } else { Path::new(&format!("{self}.{member}")) }
    }

    /// Gives the path without indexes and the like, as the table lists it. It is empty for a record's own bytes.
    pub fn declared(&self) -> String {
        self.names().collect::<Vec<_>>().join(".")
    }

    /// Whether it is a length or a number cut from bytes, whatever field that is of.
    pub fn is_derived(&self) -> bool {
        matches!(self.parts.last(), Some(Part::Length | Part::Bytes { .. }))
    }

    pub fn find<'a>(&self, fields: &'a Fields, record: &[u8]) -> Option<Cow<'a, Value>> {
        match self.parts.split_first()? {
            (Part::Name(name), rest) => descend(field(fields, name)?, rest),
            (&Part::Bytes { width, offset }, []) => {
                number_at(record, offset, width).map(Value::Unsigned).map(Cow::Owned)
            }
            (Part::Length, []) => Some(Cow::Owned(Value::Unsigned(record.len() as u64))),
            _ => None,
        }
    }
}

fn descend<'a>(value: &'a Value, parts: &[Part]) -> Option<Cow<'a, Value>> {
    let Some((part, rest)) = parts.split_first() else { return Some(Cow::Borrowed(value)) };
    let derived = match (part, value) {
        (Part::Name(name), Value::Map(fields)) => return descend(field(fields, name)?, rest),
        (&Part::Index(index), Value::List(items)) => {
            let index = if index < 0 { items.len().checked_add_signed(index)? } else { index as usize };
            return descend(items.get(index)?, rest);
        }
        (Part::Name(_), Value::List(items)) => {
            let members = items.iter().map(|item| descend(item, parts).map(Cow::into_owned));
            return members.collect::<Option<_>>().map(|members| Cow::Owned(Value::List(members)));
        }
        (Part::Length, Value::List(items)) => Value::Unsigned(items.len() as u64),
        (Part::Length, Value::Bytes(bytes)) => Value::Unsigned(bytes.len() as u64),
        (Part::Length, Value::Text(text)) => Value::Unsigned(text.len() as u64),
        (&Part::Bytes { width, offset }, Value::Bytes(bytes)) => Value::Unsigned(number_at(bytes, offset, width)?),
        _ => return None,
    };
    rest.is_empty().then_some(Cow::Owned(derived))
}

impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}
