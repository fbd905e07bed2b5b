//! A field set says which fields of a sample are worth decoding.

use crate::abi::fields::TRACE;

/// A set of top-level fields, and of a tracepoint's own fields. It stores one bit for each name's hash, so it may also
/// contain a tracepoint's fields that were not added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldSet {
    top: u128,
    traced: u128,
}

impl FieldSet {
    pub const NONE: FieldSet = FieldSet { top: 0, traced: 0 };
    pub const ALL: FieldSet = FieldSet { top: u128::MAX, traced: u128::MAX };

    /// The name that stands for the bytes of the whole record.
    pub const BYTES: &str = "bytes";

    /// Makes the set of these top-level fields, with all their members.
    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> FieldSet {
        let alone = |name| FieldSet { top: bit(name), traced: if name == TRACE.name { u128::MAX } else { 0 } };
        names.into_iter().map(alone).collect()
    }

    /// Makes the set that has one of a tracepoint's own fields.
    pub fn traced(name: &str) -> FieldSet {
        FieldSet { top: bit(TRACE.name), traced: bit(name) }
    }

    pub fn and(self, other: FieldSet) -> FieldSet {
        FieldSet { top: self.top | other.top, traced: self.traced | other.traced }
    }

    #[inline(always)]
    pub fn has(self, name: &str) -> bool {
        self.top & bit(name) != 0
    }

    #[inline]
    pub fn has_traced(self, field: FieldSet) -> bool {
        self.traced & field.traced != 0
    }
}

impl FromIterator<FieldSet> for FieldSet {
    fn from_iter<I: IntoIterator<Item = FieldSet>>(sets: I) -> FieldSet {
        sets.into_iter().fold(FieldSet::NONE, FieldSet::and)
    }
}

/// Hashes a name to one bit. The decoder's keys are constants, so their bits are computed at compile time.
#[inline(always)]
fn bit(name: &str) -> u128 {
    let (byte, len) = (|index: usize| name.as_bytes().get(index).copied().unwrap_or(0), name.len());
    let some = [byte(0), byte(len.wrapping_sub(4)), byte(len.wrapping_sub(3)), byte(len.wrapping_sub(1))];
    1 << (u32::from_le_bytes(some).wrapping_add(len as u32).wrapping_mul(0x7193_77c1) >> 25)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::abi::{fields, record_type};

    /// A field that shared a bit with another would be decoded for nothing, which for some means unwinding a stack.
    #[test]
    fn each_field_of_a_sample_has_a_bit_of_its_own() {
        let all = || {
            fields::of_record(record_type::SAMPLE)
                .chain([fields::TASK])
                .map(|field| field.name)
                .chain([FieldSet::BYTES])
        };
        for (one, other) in all().flat_map(|one| all().map(move |other| (one, other))) {
            assert_eq!(bit(one) == bit(other), one == other, "{one} and {other}: change the factor in `bit`");
        }
    }
}
