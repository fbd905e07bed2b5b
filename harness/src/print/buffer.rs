//! An output buffer that formats numbers directly. `core::fmt` would take most of the time.

use std::io::{self, Write};

const FULL: usize = 60 << 10;

#[derive(Default)]
pub struct Buffer(Vec<u8>);

impl Buffer {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    #[inline(always)]
    pub fn put(&mut self, bytes: &[u8]) -> &mut Buffer {
        self.0.extend_from_slice(bytes);
        self
    }

    /// Takes back the last byte if it is this separator.
    #[inline(always)]
    pub fn unput(&mut self, separator: u8) -> &mut Buffer {
        self.0.pop_if(|last| *last == separator);
        self
    }

    /// Three pieces in one copy, which is a constant where they are.
    #[inline(always)]
    pub fn put_between(&mut self, before: &[u8], word: &str, after: &[u8]) -> &mut Buffer {
        let mut joined = [0; 32];
        let (start, end) = (before.len(), before.len() + word.len());
        let Some(space) = joined.get_mut(..end + after.len()) else {
            return self.put(before).put(word.as_bytes()).put(after);
        };
        space[..start].copy_from_slice(before);
        space[start..end].copy_from_slice(word.as_bytes());
        space[end..].copy_from_slice(after);
        self.put(space)
    }

    /// Copies a fixed size, which is faster, and keeps `len` bytes of it.
    #[inline(always)]
    fn put_prefix<const N: usize>(&mut self, bytes: [u8; N], len: usize) -> &mut Buffer {
        let end = self.len() + len;
        self.put(&bytes).truncate(end);
        self
    }

    #[inline(always)]
    pub fn unsigned(&mut self, value: u64) -> &mut Buffer {
        if value < 10 {
            return self.put(&[b'0' + value as u8]);
        }
        if value >= EIGHT_DIGITS {
            return self.long_unsigned(value);
        }
        let digits = eight_digits(value);
        let zeros = digits.trailing_zeros() / 8;
        self.put_prefix(((digits | ASCII_ZEROS) >> (8 * zeros)).to_le_bytes(), 8 - zeros as usize)
    }

    fn long_unsigned(&mut self, value: u64) -> &mut Buffer {
        self.unsigned(value / EIGHT_DIGITS).put(&(eight_digits(value % EIGHT_DIGITS) | ASCII_ZEROS).to_le_bytes())
    }

    #[inline(always)]
    pub fn signed(&mut self, value: i64) -> &mut Buffer {
        if value < 0 {
            self.put(b"-");
        }
        self.unsigned(value.unsigned_abs())
    }

    /// Nanoseconds as seconds, with all nine decimals.
    #[inline(always)]
    pub fn seconds(&mut self, nanoseconds: u64) -> &mut Buffer {
        let tenths = nanoseconds / EIGHT_DIGITS;
        self.unsigned(tenths / 10).put(&[b'.', b'0' + (tenths % 10) as u8]);
        self.put(&(eight_digits(nanoseconds % EIGHT_DIGITS) | ASCII_ZEROS).to_le_bytes())
    }

    /// The digits alone.
    #[inline(always)]
    pub fn hex(&mut self, value: u64) -> &mut Buffer {
        let zeros = (value | 1).leading_zeros() / 4;
        let mut digits = [0; 16];
        for (pair, byte) in digits.as_chunks_mut().0.iter_mut().zip((value << (4 * zeros)).to_be_bytes()) {
            *pair = HEX_PAIRS[usize::from(byte)];
        }
        self.put_prefix(digits, 16 - zeros as usize)
    }

    /// Two digits for each byte.
    pub fn hex_bytes(&mut self, bytes: &[u8]) -> &mut Buffer {
        self.0.extend(bytes.iter().flat_map(|&byte| HEX_PAIRS[usize::from(byte)]));
        self
    }

    pub fn joined(&mut self, words: impl Iterator<Item = &'static str>) -> &mut Buffer {
        words.fold(self, |buffer, word| buffer.put(word.as_bytes()).put(b"|")).unput(b'|')
    }

    /// As a JSON string, which is also safe on a terminal.
    pub fn quoted(&mut self, text: &str) -> &mut Buffer {
        self.put(b"\"");
        for c in text.chars() {
            match c {
                '"' | '\\' => self.put(&[b'\\', c as u8]),
                '\n' => self.put(b"\\n"),
                _ if c.is_control() => self.put(b"\\u00").hex_bytes(&[c as u8]),
                _ => self.put(c.encode_utf8(&mut [0; 4]).as_bytes()),
            };
        }
        self.put(b"\"")
    }

    #[inline(always)]
    pub fn drain_if_full(&mut self, out: &mut impl Write) -> io::Result<()> {
        if self.len() < FULL { Ok(()) } else { self.drain(out) }
    }

    pub fn drain(&mut self, out: &mut impl Write) -> io::Result<()> {
        let written = out.write_all(&self.0);
        self.0.clear();
        written
    }
}

const EIGHT_DIGITS: u64 = 100_000_000;
const ASCII_ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

const HEX_PAIRS: [[u8; 2]; 256] = {
    let digits = b"0123456789abcdef";
    let mut pairs = [[0; 2]; 256];
    let mut byte = 0;
    while byte < 256 {
        pairs[byte] = [digits[byte >> 4], digits[byte & 15]];
        byte += 1;
    }
    pairs
};

/// One decimal digit in each byte, the first in the lowest. Each step halves all groups of digits at once.
#[inline(always)]
fn eight_digits(value: u64) -> u64 {
    let fours = (value / 10_000) | (value % 10_000) << 32;
    let hundreds = (fours * 10_486) >> 20 & 0x7f_0000_007f;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = (twos * 103) >> 10 & 0x000f_000f_000f_000f;
    tens | (twos - 10 * tens) << 8
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn numbers_come_out_as_the_standard_library_prints_them(bits: u64) {
            let powers = (0..20).flat_map(|power| [10u64.pow(power) - 1, 10u64.pow(power)]);
            for value in (0..64).map(|shift| bits >> shift).chain(powers).chain([u64::MAX]) {
                let mut buffer = Buffer::default();
                buffer.unsigned(value).put(b" ").hex(value).put(b" ").signed(value as i64).put(b" ").seconds(value);
                let (seconds, rest) = (value / 1_000_000_000, value % 1_000_000_000);
                let wanted = format!("{value} {value:x} {} {seconds}.{rest:09}", value as i64);
                prop_assert_eq!(String::from_utf8(buffer.0).unwrap(), wanted);
            }
        }

        #[test]
        fn quoted_text_is_json_without_control_characters(chars: Vec<char>) {
            let text: String = chars.into_iter().collect();
            let mut buffer = Buffer::default();
            let quoted = str::from_utf8(&buffer.quoted(&text).0).unwrap();
            prop_assert!(!quoted.contains(char::is_control));
            prop_assert_eq!(serde_json::from_str::<String>(quoted).unwrap(), text);
        }
    }
}
