//! Paths, which name a field or a part of one: `addr`, `read.values.1.lost`, `callchain.length`, `raw.u32@4`.

use super::value_type::ValueType;
use perfspec_records::abi::fields::{self, FieldInfo, Role};
use perfspec_records::abi::number_at;
use perfspec_records::decode::FieldSet;
use perfspec_records::value::{Fields, Value, field};
use std::borrow::Cow;
use std::fmt;

#[derive(Clone, Debug)]
pub struct Path {
    text: String,
    parts: Vec<Part>,
    /// The description of the field that the path names. Until the path is bound, this describes a plain number.
    field: FieldInfo,
    value_type: ValueType,
}

/// Two paths are equal if they are written the same way.
impl PartialEq for Path {
    fn eq(&self, other: &Path) -> bool {
        self.text == other.text
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Name(String),
    /// An index into a list. A negative index counts from the end.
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
        Path {
            text: text.to_owned(),
            parts: text.split('.').map(part).collect(),
            field: fields::number(""),
            value_type: ValueType::Number,
        }
    }

    pub fn of(field: FieldInfo) -> Path {
        Path { field, value_type: ValueType::of(field), ..Path::new(field.name) }
    }

    /// Binds the path to its entry in `table`, which lists the fields of the rows. Fails at the first part that does
    /// not exist.
    pub fn bound(self, table: &[FieldInfo]) -> Result<Path, String> {
        let mut fields = self.fields_along(table).into_iter();
        // The path starts from the whole record, which counts as bytes.
        let (mut value_type, mut is_in_list) = (ValueType::Bytes, false);
        for (index, part) in self.parts.iter().enumerate() {
            let is_unknown = value_type == ValueType::Unknown;
            value_type = match (part, &value_type) {
                (Part::Name(_), parent) => {
                    is_in_list |= matches!(parent, ValueType::List(_));
                    fields.next().map_or(ValueType::Unknown, ValueType::of)
                }
                (Part::Index(_), list) if list.item().is_some() => list.item().unwrap_or(ValueType::Unknown),
                (Part::Length, ValueType::List(_) | ValueType::Bytes | ValueType::Text)
                | (Part::Bytes { .. }, ValueType::Bytes) => ValueType::Number,
                _ if is_unknown => ValueType::Number,
                _ => {
                    let parts: Vec<&str> = self.text.split('.').collect();
                    let owner = if index == 0 {
                        "a row".to_owned()
                    } else {
                        format!("`{}` is {value_type}, which", parts[..index].join("."))
                    };
                    return Err(format!("{owner} has no `{}`", parts[index]));
                }
            };
        }
        let value_type = if is_in_list { ValueType::List(value_type.into()) } else { value_type };
        Ok(Path { field: self.field_among(table), value_type, ..self })
    }

    /// Makes the path lead to this member of its first field, while it is still written as before.
    pub fn leading_to(mut self, member: &str) -> Path {
        self.parts[1] = Part::Name(member.to_owned());
        self
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    pub fn value_type(&self) -> &ValueType {
        &self.value_type
    }

    /// Whether the path reads a number at a byte offset.
    pub fn reads_bytes(&self) -> bool {
        matches!(self.parts.last(), Some(Part::Bytes { .. }))
    }

    /// Resolves the path's first index against a list of this length.
    pub fn index_among(&self, length: usize) -> Option<usize> {
        self.parts.iter().find_map(|part| if let &Part::Index(index) = part { place(index, length) } else { None })
    }

    /// Returns the index that directly follows the first name, as in `callchain.-1`.
    pub fn first_index(&self) -> Option<isize> {
        if let Some(&Part::Index(index)) = self.parts.get(1) { Some(index) } else { None }
    }

    /// Sets the value at this path, or removes it if `value` is `None`. Missing fields along the path are created.
    pub fn set(&self, fields: &mut Fields, record: &mut Vec<u8>, value: Option<Value>) {
        let mut whole = match self.parts[0] {
            Part::Name(_) => Value::Map(std::mem::take(fields)),
            _ => Value::Bytes(std::mem::take(record)),
        };
        put(&mut whole, &self.parts, value);
        match whole {
            Value::Map(members) => *fields = members,
            Value::Bytes(bytes) => *record = bytes,
            _ => {}
        }
    }

    pub fn field(&self) -> FieldInfo {
        self.field
    }

    /// Whether the path names exactly this top-level field.
    pub fn is(&self, field: FieldInfo) -> bool {
        self.text == field.name
    }

    /// Looks up the field that the path names. A length, a number at a byte offset and an unknown field all count as
    /// plain numbers.
    pub fn field_among(&self, table: &[FieldInfo]) -> FieldInfo {
        let plain = fields::number("").means(if self.reads_bytes() { Role::Word } else { Role::Number });
        self.fields_along(table).pop().filter(|_| !self.is_derived()).unwrap_or(plain)
    }

    /// Looks up the field that the path starts with, and each member that it goes through.
    pub fn fields_along(&self, table: &[FieldInfo]) -> Vec<FieldInfo> {
        let mut names = self.names();
        let first = names.next().and_then(|name| table.iter().copied().find(|field| field.name == name));
        std::iter::successors(first, |parent| Some(parent.member(names.next()?))).collect()
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| if let Part::Name(name) = part { Some(name.as_str()) } else { None })
    }

    #[inline]
    pub fn first_name(&self) -> Option<&str> {
        self.names().next()
    }

    /// Whether the path names one of these top-level fields, or a part of one.
    #[inline]
    pub fn starts_with_any(&self, fields: &[FieldInfo]) -> bool {
        self.first_name().is_some_and(|name| fields.iter().any(|field| field.name == name))
    }

    /// Returns the fields that must be decoded for the path.
    pub fn needed(&self) -> FieldSet {
        match &self.parts[..] {
            [Part::Name(first), Part::Name(own), ..] if first == fields::TRACE.name => FieldSet::traced(own),
            _ => FieldSet::of([self.first_name().unwrap_or(FieldSet::BYTES)]),
        }
    }

    pub fn last_name(&self) -> Option<&str> {
        self.names().last()
    }

    /// Returns the path to another member of the same row or mapping.
    pub fn ending_in(&self, member: &str) -> Path {
        let owner = self.parts.iter().rposition(|part| matches!(part, Part::Name(_))).unwrap_or(0);
        Path::new(&self.text.split('.').take(owner).chain([member]).collect::<Vec<_>>().join("."))
    }

    pub fn join(&self, member: &str) -> Path {
        if self.text.is_empty() { Path::new(member) } else { Path::new(&format!("{self}.{member}")) }
    }

    /// Returns the path with only its names, as the table of fields lists it. The result is empty for a record's own
    /// bytes.
    pub fn declared(&self) -> String {
        self.names().collect::<Vec<_>>().join(".")
    }

    /// Whether the path ends in a length or in a number at a byte offset.
    pub fn is_derived(&self) -> bool {
        matches!(self.parts.last(), Some(Part::Length | Part::Bytes { .. }))
    }

    #[inline(always)]
    pub fn find<'a>(&self, fields: &'a Fields, record: &[u8]) -> Option<Cow<'a, Value>> {
        match &self.parts[..] {
            [Part::Name(name)] => field(fields, name).map(Cow::Borrowed),
            _ => self.find_part(fields, record),
        }
    }

    fn find_part<'a>(&self, fields: &'a Fields, record: &[u8]) -> Option<Cow<'a, Value>> {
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

fn place(index: isize, length: usize) -> Option<usize> {
    if index < 0 { length.checked_add_signed(index) } else { Some(index as usize) }
}

fn put(target: &mut Value, parts: &[Part], value: Option<Value>) {
    let Some((part, rest)) = parts.split_first() else {
        *target = value.unwrap_or(Value::List(Vec::new()));
        return;
    };
    let number = value.as_ref().and_then(Value::number).unwrap_or(0);
    let length = number.clamp(0, 1 << 16) as usize;
    match (part, &mut *target) {
        (Part::Name(name), Value::Map(members)) if rest.is_empty() && value.is_none() => {
            members.retain(|(known, _)| known != name)
        }
        (Part::Name(name), Value::Map(members)) => {
            if field(members, name).is_none() {
                members.push((name.clone().into(), Value::Map(Fields::new())));
            }
            members
                .iter_mut()
                .filter(|(known, _)| known == name)
                .for_each(|(_, member)| put(member, rest, value.clone()));
        }
        (Part::Name(_), Value::List(items)) => {
            let Some(Value::List(values)) = value else { return };
            items.resize(values.len(), Value::Map(Fields::new()));
            items.iter_mut().zip(values).for_each(|(item, value)| put(item, parts, Some(value)));
        }
        (&Part::Index(index), Value::List(items)) => {
            let place = place(index, items.len()).unwrap_or(0).min(1 << 16);
            items.resize(items.len().max(place + 1), Value::Map(Fields::new()));
            put(&mut items[place], rest, value);
        }
        (Part::Length, Value::List(items)) => items.resize(length, items.last().cloned().unwrap_or(Value::Unsigned(0))),
        (Part::Length, Value::Bytes(bytes)) => bytes.resize(length, 0),
        (Part::Length, Value::Text(_)) => *target = Value::text("x".repeat(length)),
        (&Part::Bytes { width, offset }, Value::Bytes(bytes)) => {
            bytes.resize(bytes.len().max(offset + width), 0);
            bytes[offset..offset + width].copy_from_slice(&number.to_le_bytes()[..width]);
        }
        (Part::Index(_) | Part::Length | Part::Bytes { .. }, Value::Map(_)) => {
            *target =
                if matches!(part, Part::Bytes { .. }) { Value::Bytes(Vec::new()) } else { Value::List(Vec::new()) };
            put(target, parts, value);
        }
        _ => {}
    }
}

fn descend<'a>(value: &'a Value, parts: &[Part]) -> Option<Cow<'a, Value>> {
    let Some((part, rest)) = parts.split_first() else { return Some(Cow::Borrowed(value)) };
    let derived = match (part, value) {
        (Part::Name(name), Value::Map(fields)) => return descend(field(fields, name)?, rest),
        (&Part::Index(index), Value::List(items)) => {
            return descend(items.get(place(index, items.len())?)?, rest);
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
