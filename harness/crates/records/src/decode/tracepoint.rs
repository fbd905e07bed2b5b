//! Decodes a tracepoint's payload according to its `format` file in tracefs.

use super::{Endian, FieldSet, Nest, Visitor, interned};

#[derive(Clone, Debug)]
pub struct PayloadFormat {
    fields: Vec<PayloadField>,
}

#[derive(Clone, Debug)]
struct PayloadField {
    name: &'static str,
    /// The set that has only this field.
    alone: FieldSet,
    offset: usize,
    size: usize,
    storage: PayloadStorage,
    shape: PayloadShape,
    signed: bool,
}

#[derive(Clone, Copy, Debug)]
enum PayloadStorage {
    Inline,
    /// The field is an array of no stated size, which takes the rest of the payload.
    Rest,
    /// The field is a `__data_loc`: a word with the length and the offset in the payload.
    Absolute,
    /// The field is a `__rel_loc`, whose offset counts from the end of that word.
    Relative,
}

#[derive(Clone, Copy, Debug)]
enum PayloadShape {
    Number,
    Pointer,
    Text,
    Numbers { size: usize },
    Bytes,
}

pub fn field_names(format: &str) -> Vec<String> {
    PayloadFormat::parse(format).fields.into_iter().map(|field| field.name.to_owned()).collect()
}

/// Returns the value of a line such as `name: sched_switch` or `ID: 316`.
pub fn heading<'a>(format: &'a str, key: &str) -> Option<&'a str> {
    format.lines().find_map(|line| Some(line.strip_prefix(key)?.strip_prefix(':')?.trim()))
}

impl PayloadFormat {
    /// Lines that describe no field are ignored.
    pub fn parse(text: &str) -> PayloadFormat {
        PayloadFormat { fields: text.lines().filter_map(PayloadField::parse).collect() }
    }

    /// A field that lies outside the payload is left out.
    pub(super) fn describe(&self, payload: &[u8], endian: Endian, out: &mut impl Visitor) {
        out.open(Nest::Map);
        for field in &self.fields {
            if out.wants_traced(field.alone)
                && let Some(bytes) = field.locate(payload, endian)
            {
                field.describe(bytes, endian, out.key(field.name));
            }
        }
        out.close(Nest::Map);
    }
}

impl PayloadField {
    /// Parses a line such as `field:char prev_comm[16]; offset:8; size:16; signed:0;`
    fn parse(line: &str) -> Option<PayloadField> {
        let part = |key: &str| line.split(';').find_map(|part| part.trim().strip_prefix(key));
        let declaration = part("field:")?.trim();
        let size: usize = part("size:")?.parse().ok()?;
        let (declaration, length) = match declaration.strip_suffix(']').and_then(|open| open.split_once('[')) {
            Some((declaration, length)) => (declaration, Some(length)),
            None => (declaration, None),
        };
        let c_type = declaration.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let name = Some(&declaration[c_type.len()..]).filter(|name| !name.is_empty())?;
        let storage = match c_type.split_whitespace().next() {
            Some("__data_loc") => PayloadStorage::Absolute,
            Some("__rel_loc") => PayloadStorage::Relative,
            _ if size == 0 => PayloadStorage::Rest,
            _ => PayloadStorage::Inline,
        };
        let is_array = length.is_some() || !matches!(storage, PayloadStorage::Inline);
        let has_word = |word| c_type.split([' ', '[']).any(|part| part == word);
        let is_text = has_word("char") && !has_word("unsigned") && !c_type.contains('*');
        let is_integer = |size: &usize| matches!(size, 1 | 2 | 4 | 8);
        let element = length.and_then(|length| size.checked_div(length.parse().ok()?)).filter(is_integer);
        let shape = match (is_array, element) {
            (true, _) if is_text => PayloadShape::Text,
            (true, Some(size @ 2..)) => PayloadShape::Numbers { size },
            (false, _) if is_integer(&size) && c_type.contains('*') => PayloadShape::Pointer,
            (false, _) if is_integer(&size) => PayloadShape::Number,
            _ => PayloadShape::Bytes,
        };
        let offset = part("offset:")?.parse().ok()?;
        Some(PayloadField {
            name: interned(name),
            alone: FieldSet::traced(name),
            offset,
            size,
            storage,
            shape,
            signed: part("signed:") == Some("1"),
        })
    }

    fn locate<'a>(&self, payload: &'a [u8], endian: Endian) -> Option<&'a [u8]> {
        let base = match self.storage {
            PayloadStorage::Inline => return payload.get(self.offset..)?.get(..self.size),
            PayloadStorage::Rest => return payload.get(self.offset..),
            PayloadStorage::Absolute => 0,
            PayloadStorage::Relative => self.offset.checked_add(4)?,
        };
        let location = endian.u32_at(payload, self.offset)? as usize;
        payload.get(base + (location & 0xffff)..)?.get(..location >> 16)
    }

    fn describe(&self, bytes: &[u8], endian: Endian, out: &mut impl Visitor) {
        match self.shape {
            PayloadShape::Number => self.describe_number(bytes, endian, out),
            PayloadShape::Pointer => out.hex(integer(bytes, endian)),
            PayloadShape::Text => out.text(bytes.split(|&byte| byte == 0).next().unwrap_or_default()),
            PayloadShape::Bytes => out.bytes(bytes),
            PayloadShape::Numbers { size } => {
                out.open(Nest::List);
                bytes.chunks_exact(size).for_each(|element| self.describe_number(element, endian, out));
                out.close(Nest::List);
            }
        }
    }

    #[inline(always)]
    fn describe_number(&self, bytes: &[u8], endian: Endian, out: &mut impl Visitor) {
        let (value, spare_bits) = (integer(bytes, endian), 64 - 8 * bytes.len());
        if self.signed { out.signed((value << spare_bits).cast_signed() >> spare_bits) } else { out.unsigned(value) }
    }
}

fn integer(bytes: &[u8], endian: Endian) -> u64 {
    if let Ok(word) = bytes.try_into() {
        return endian.u64(word);
    }
    let append = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
    match endian {
        Endian::Big => bytes.iter().fold(0, append),
        Endian::Little => bytes.iter().rev().fold(0, append),
    }
}
