//! Scalars are a cheap view of a sideband record, for the stages that act on a few of its fields.

use super::{Malformed, Nest, Record, Visitor};

/// The top-level numbers of one record, and the name at its end. One instance is reused for many records.
#[derive(Default)]
pub struct Scalars {
    numbers: Vec<(&'static str, u64)>,
    name: Vec<u8>,
    pub build_id: Vec<u8>,
    key: &'static str,
    depth: usize,
}

impl Scalars {
    pub fn read(&mut self, record: &Record) -> Result<&Scalars, Malformed> {
        self.numbers.clear();
        self.name.clear();
        self.build_id.clear();
        self.depth = 0;
        record.describe(self)?;
        Ok(self)
    }

    #[inline]
    pub fn find(&self, name: &str) -> Option<u64> {
        self.numbers.iter().find(|(key, _)| *key == name).map(|&(_, value)| value)
    }

    /// Returns a field that every record of this type has.
    ///
    /// # Panics
    /// Panics if the field's name is misspelt. No input can cause that, since [`read`](Scalars::read) refuses a short
    /// record.
    #[inline]
    #[track_caller]
    pub fn get(&self, name: &'static str) -> u64 {
        let Some(value) = self.find(name) else { panic!("this type of record has no field `{name}`") };
        value
    }

    pub fn task(&self) -> Option<(u32, u32)> {
        Some((self.find("pid")? as u32, self.find("tid")? as u32))
    }

    pub fn name(&self) -> &[u8] {
        &self.name
    }
}

impl Visitor for Scalars {
    fn key(&mut self, name: &'static str) -> &mut Self {
        self.key = name;
        self
    }

    fn unsigned(&mut self, value: u64) {
        if self.depth == 0 {
            self.numbers.push((self.key, value));
        }
    }

    fn signed(&mut self, value: i64) {
        self.unsigned(value.cast_unsigned());
    }

    fn hex(&mut self, value: u64) {
        self.unsigned(value);
    }

    fn text(&mut self, text: &[u8]) {
        text.clone_into(&mut self.name);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        if self.key == "build_id" {
            bytes.clone_into(&mut self.build_id);
        }
    }

    fn name(&mut self, _event: &super::Name) {}

    fn open(&mut self, _nest: Nest) {
        self.depth += 1;
    }

    fn close(&mut self, _nest: Nest) {
        self.depth -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::abi::record_type;
    use crate::decode::Layout;
    use crate::testing::record;

    #[test]
    #[should_panic(expected = "no field `lots`")]
    fn a_misspelt_name_is_not_taken_for_zero() {
        let (bytes, layout) = (record(record_type::LOST, 0, &[1, 5]), Layout::default());
        let mut scalars = Scalars::default();
        let fields = scalars.read(&Record::new(&bytes, &layout)).unwrap();
        assert_eq!(fields.get("lost"), 5);
        fields.get("lots");
    }
}
