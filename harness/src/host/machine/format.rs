//! Parses the files in a PMU's `format` folder, which say where a term's value goes in the attr.

use super::number_list;
use perfspec_records::abi::attr::{Attr, Field};

pub struct TermFormat {
    field: Field,
    /// The positions in the field that receive the value's bits, starting with the value's lowest bit.
    bits: Vec<u32>,
}

impl TermFormat {
    /// Parses a format such as `config:0-7,32-35`.
    pub fn parse(text: &str) -> Option<TermFormat> {
        let (field, bits) = text.split_once(':')?;
        let format = TermFormat { field: Field::named(field)?, bits: number_list(bits) };
        let fits = format.bits.iter().all(|&bit| (bit as usize) < format.field.width);
        (fits && (1..=64).contains(&format.bits.len())).then_some(format)
    }

    pub fn max(&self) -> u64 {
        u64::MAX >> (64 - self.bits.len())
    }

    pub fn write(&self, value: u64, attr: &mut Attr) {
        let place = |word: u64, (index, &bit): (usize, &u32)| word & !(1 << bit) | (value >> index & 1) << bit;
        attr.set(self.field, self.bits.iter().enumerate().fold(attr.get(self.field), place));
    }
}
