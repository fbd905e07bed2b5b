//! This output buffer formats numbers itself, since `core::fmt` would take most of the time.

use crate::decode::Name;
use std::io::{self, Write};

/// Beyond this the buffer is written out between lines.
const FULL: u16 = 56 << 10;
/// One step copies at most this many bytes.
const STEP: usize = 128;

/// The buffer is laid out for speed. A 16-bit length into an array that it cannot overrun needs no bounds check. With
/// the length ahead of the array, the compiler also knows that no byte overwrites it, and keeps it in a register.
#[repr(C)]
pub struct LineBuffer {
    len: u16,
    /// This holds what came before `recent`, when a long line did not fit.
    earlier: Vec<u8>,
    recent: [u8; u16::MAX as usize + STEP],
}

impl Default for LineBuffer {
    fn default() -> LineBuffer {
        LineBuffer { len: 0, earlier: Vec::new(), recent: [0; _] }
    }
}

impl LineBuffer {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.earlier.len() + usize::from(self.len)
    }

    #[cold]
    pub fn truncate(&mut self, len: usize) {
        self.make_room();
        self.earlier.truncate(len);
    }

    #[cold]
    fn make_room(&mut self) {
        self.earlier.extend_from_slice(&self.recent[..self.len.into()]);
        self.len = 0;
    }

    /// Copies all of `bytes`, which is fastest if their size is a constant, and keeps `len` of them.
    #[inline(always)]
    fn put_prefix(&mut self, bytes: &[u8], len: usize) -> &mut LineBuffer {
        if self.len > u16::MAX - STEP as u16 {
            self.make_room();
            self.len = 0;
        }
        let start = self.len;
        self.recent[start.into()..][..bytes.len()].copy_from_slice(bytes);
        self.len = start + len as u16;
        self
    }

    #[inline(always)]
    pub fn put(&mut self, bytes: &[u8]) -> &mut LineBuffer {
        if bytes.len() <= STEP {
            self.put_prefix(bytes, bytes.len())
        } else {
            self.put_long(bytes)
        };
        self
    }

    #[cold]
    fn put_long(&mut self, bytes: &[u8]) -> &mut LineBuffer {
        bytes.chunks(STEP).fold(self, |buffer, part| buffer.put_prefix(part, part.len()))
    }

    /// Appends a name as it is, with no quoting.
    #[inline(always)]
    pub fn put_name(&mut self, name: &Name) -> &mut LineBuffer {
        let len = name.text.len();
        if len <= name.padded.len() {
            self.put_prefix(&name.padded, len)
        } else {
            self.put_long(name.text.as_bytes())
        };
        self
    }

    /// Takes back the last byte if it is this separator.
    #[inline(always)]
    pub fn unput(&mut self, separator: u8) -> &mut LineBuffer {
        if self.len > 0 && self.recent[usize::from(self.len - 1)] == separator {
            self.len -= 1;
        }
        self
    }

    /// Appends three pieces in one copy. The compiler joins them ahead of time if they are constants.
    #[inline(always)]
    pub fn put_between(&mut self, before: &[u8], word: &str, after: &[u8]) -> &mut LineBuffer {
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

    #[inline(always)]
    pub fn unsigned(&mut self, value: u64) -> &mut LineBuffer {
        if value < 10 {
            return self.put(&[b'0' + value as u8]);
        }
        if value >= EIGHT_DIGITS {
            self.long_unsigned(value);
            return self;
        }
        let digits = eight_digits(value);
        let zeros = digits.trailing_zeros() / 8;
        self.put_prefix(&((digits | ASCII_ZEROS) >> (8 * zeros)).to_le_bytes(), 8 - zeros as usize)
    }

    fn long_unsigned(&mut self, value: u64) {
        self.unsigned(value / EIGHT_DIGITS).put(&(eight_digits(value % EIGHT_DIGITS) | ASCII_ZEROS).to_le_bytes());
    }

    #[inline(always)]
    pub fn signed(&mut self, value: i64) -> &mut LineBuffer {
        if value < 0 {
            self.put(b"-");
        }
        self.unsigned(value.unsigned_abs())
    }

    /// Appends nanoseconds as seconds, with all nine decimals.
    #[inline(always)]
    pub fn seconds(&mut self, nanoseconds: u64) -> &mut LineBuffer {
        let tenths = nanoseconds / EIGHT_DIGITS;
        self.unsigned(tenths / 10).put(&[b'.', b'0' + (tenths % 10) as u8]);
        self.put(&(eight_digits(nanoseconds % EIGHT_DIGITS) | ASCII_ZEROS).to_le_bytes())
    }

    /// Appends the hexadecimal digits, without `0x`.
    #[inline(always)]
    pub fn hex(&mut self, value: u64) -> &mut LineBuffer {
        let zeros = (value | 1).leading_zeros() / 4;
        let aligned = value << (4 * zeros);
        if zeros >= 8 {
            return self.put_prefix(&eight_hex_digits((aligned >> 32) as u32), 16 - zeros as usize);
        }
        self.put(&eight_hex_digits((aligned >> 32) as u32))
            .put_prefix(&eight_hex_digits(aligned as u32), 8 - zeros as usize)
    }

    /// Appends two digits for each byte.
    pub fn hex_bytes(&mut self, bytes: &[u8]) -> &mut LineBuffer {
        let (words, rest) = bytes.as_chunks();
        for &word in words {
            self.put(&eight_hex_digits(u32::from_be_bytes(word)));
        }
        rest.iter().fold(self, |buffer, &byte| buffer.put(&eight_hex_digits(byte.into())[6..]))
    }

    pub fn joined(&mut self, words: impl Iterator<Item = &'static str>) -> &mut LineBuffer {
        words.fold(self, |buffer, word| buffer.put(word.as_bytes()).put(b"|")).unput(b'|')
    }

    /// Appends the text as a JSON string, which is also safe on a terminal.
    pub fn quoted(&mut self, text: &str) -> &mut LineBuffer {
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
        if self.len < FULL && self.earlier.is_empty() { Ok(()) } else { self.drain(out) }
    }

    pub fn drain(&mut self, out: &mut impl Write) -> io::Result<()> {
        let (earlier, len) = (std::mem::take(&mut self.earlier), std::mem::take(&mut self.len));
        out.write_all(&earlier)?;
        out.write_all(&self.recent[..len.into()])
    }
}

const EIGHT_DIGITS: u64 = 100_000_000;
const ASCII_ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// Spreads the nibbles over the bytes of a word, and turns them into digits all at once.
#[inline(always)]
fn eight_hex_digits(value: u32) -> [u8; 8] {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let mut nibbles = u64::from(value);
    nibbles = (nibbles | nibbles << 16) & 0x0000_ffff_0000_ffff;
    nibbles = (nibbles | nibbles << 8) & 0x00ff_00ff_00ff_00ff;
    nibbles = (nibbles | nibbles << 4) & (15 * ONES);
    let letters = (nibbles + 6 * ONES) >> 4 & ONES;
    (nibbles + ASCII_ZEROS + letters * u64::from(b'a' - b'9' - 1)).to_be_bytes()
}

/// Returns one decimal digit in each byte, the first in the lowest. Each step halves all groups of digits at once.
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

    fn text_of(buffer: &mut LineBuffer) -> String {
        let mut bytes = Vec::new();
        buffer.drain(&mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    #[test]
    fn a_line_longer_than_the_buffer_is_kept_or_taken_back_whole() {
        let (mut buffer, long) = (LineBuffer::default(), "0123456789".repeat(20_000));
        buffer.put(b"first ").put(long.as_bytes()).put(b",").unput(b',');
        let kept = buffer.len();
        buffer.put(long.as_bytes()).truncate(kept);
        assert_eq!(text_of(buffer.put(b" last")), format!("first {long} last"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn numbers_come_out_as_the_standard_library_prints_them(bits: u64) {
            let powers = (0..20).flat_map(|power| [10u64.pow(power) - 1, 10u64.pow(power)]);
            for value in (0..64).map(|shift| bits >> shift).chain(powers).chain([u64::MAX]) {
                let mut buffer = LineBuffer::default();
                buffer.unsigned(value).put(b" ").hex(value).put(b" ").signed(value as i64).put(b" ").seconds(value);
                let (seconds, rest) = (value / 1_000_000_000, value % 1_000_000_000);
                let wanted = format!("{value} {value:x} {} {seconds}.{rest:09}", value as i64);
                prop_assert_eq!(text_of(&mut buffer), wanted);
            }
        }

        #[test]
        fn quoted_text_is_json_without_control_characters(chars: Vec<char>) {
            let text: String = chars.into_iter().collect();
            let mut buffer = LineBuffer::default();
            let quoted = &text_of(buffer.quoted(&text));
            prop_assert!(!quoted.contains(char::is_control));
            prop_assert_eq!(serde_json::from_str::<String>(quoted).unwrap(), text);
        }
    }
}
