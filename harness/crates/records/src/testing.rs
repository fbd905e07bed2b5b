//! The unit tests share these helpers.

use crate::abi::{Attr, attr};
use crate::capture::Event;
use crate::decode::Header;
use proptest::test_runner::{Config, RngSeed};
use std::fs::File;
use std::io::{Seek, Write};

/// Makes proptest try the same cases in every run, and leave no files behind.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(0x7065_7266), failure_persistence: None, ..Config::default() }
}

/// Makes an event with these attr fields set.
pub fn event(name: &str, id: u64, fields: &[(attr::Field, u64)]) -> Event {
    let mut attr = Attr::from_bytes(&[0; 128]);
    attr.set(attr::SIZE, 128);
    fields.iter().for_each(|&(field, value)| attr.set(field, value));
    Event { name: name.into(), attr, ids: vec![id], ..Event::default() }
}

/// Makes a little-endian record of whole words.
pub fn record(kind: u32, misc: u16, words: &[u64]) -> Vec<u8> {
    let header = Header { kind, misc, size: 8 * (1 + words.len() as u16) };
    header.to_le_bytes().into_iter().chain(words.iter().flat_map(|word| word.to_le_bytes())).collect()
}

/// Packs two 32-bit fields in one word.
pub const fn pair(first: u32, second: u32) -> u64 {
    first as u64 | (second as u64) << 32
}

/// Packs a name of up to 8 bytes, padded with NULs.
pub fn name(text: &str) -> u64 {
    text.bytes().rfold(0, |word, byte| word << 8 | u64::from(byte))
}

/// Makes an unnamed temporary file with this content, positioned at its start.
pub fn file_of(bytes: &[u8]) -> File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).and_then(|()| file.rewind()).unwrap();
    file
}
