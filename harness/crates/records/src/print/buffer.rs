//! The output buffer of the line formats. It formats numbers itself, since `core::fmt` would take most of the time.

use crate::decode::{Name, Quoting};
use std::io::{self, Write};

/// The buffer is written out at the end of a line once it has this many bytes.
const FULL: u16 = 56 << 10;
/// The longest text that is appended without a check for room.
const SHORT: usize = 128;

/// A buffer for lines of any length, which checks for room only once for each value.
///
/// Every value must be followed by [`end`](LineBuffer::end), which makes room for at least 4 KiB. Long text makes its
/// own room. The array is larger than any 16-bit length, so the appends in between need no bounds checks.
// With `len` before the array, the compiler knows that no write to the array changes it.
#[repr(C)]
pub struct LineBuffer {
    len: u16,
    /// The text that came before `recent`, if a long line did not fit.
    earlier: Vec<u8>,
    recent: [u8; u16::MAX as usize + SHORT],
}

impl Default for LineBuffer {
    fn default() -> LineBuffer {
        LineBuffer { len: 0, earlier: Vec::new(), recent: [0; _] }
    }
}

impl LineBuffer {
    pub fn len(&self) -> usize {
        self.earlier.len() + usize::from(self.len)
    }

    #[cold]
    pub fn truncate(&mut self, len: usize) {
        self.move_to_earlier();
        self.earlier.truncate(len);
    }

    #[cold]
    fn move_to_earlier(&mut self) {
        self.earlier.extend_from_slice(&self.recent[..self.len.into()]);
        self.len = 0;
    }

    #[inline]
    fn make_room(&mut self) -> &mut LineBuffer {
        if self.len > u16::MAX - (4 << 10) {
            self.move_to_earlier();
            // The compiler can now keep the length in a register on both paths.
            self.len = 0;
        }
        self
    }

    /// Appends the first `len` of `bytes`. All of them are copied, which is fastest if their number is a constant.
    #[inline]
    fn put_prefix(&mut self, bytes: &[u8], len: usize) -> &mut LineBuffer {
        let start = self.len;
        self.recent[start.into()..][..bytes.len()].copy_from_slice(bytes);
        self.len = start + len as u16;
        self
    }

    #[inline(always)]
    pub fn put(&mut self, bytes: &[u8]) -> &mut LineBuffer {
        if bytes.len() <= SHORT {
            self.put_prefix(bytes, bytes.len());
        } else {
            self.put_long(bytes);
        }
        self
    }

    #[inline(never)]
    fn put_long(&mut self, bytes: &[u8]) {
        for part in bytes.chunks(SHORT) {
            self.make_room().put_prefix(part, part.len());
        }
    }

    /// Appends the separator that ends a value or a line.
    #[inline]
    pub fn end(&mut self, separator: u8) -> &mut LineBuffer {
        self.make_room().put(&[separator])
    }

    /// Takes back the last byte if it is this separator.
    #[inline]
    pub fn unput(&mut self, separator: u8) -> &mut LineBuffer {
        if self.len > 0 && self.recent[usize::from(self.len - 1)] == separator {
            self.len -= 1;
        }
        self
    }

    /// Appends a name with no quoting.
    #[inline]
    pub fn put_name(&mut self, name: &Name) -> &mut LineBuffer {
        let len = name.text.len();
        if len <= name.padded.len() {
            self.put_prefix(&name.padded, len);
        } else {
            self.put_long(name.text.as_bytes());
        }
        self
    }

    /// Appends a name as [`quoted`](LineBuffer::quoted) does.
    #[inline]
    pub fn quoted_name(&mut self, name: &Name) -> &mut LineBuffer {
        if name.quoting == Quoting::Escapes {
            self.quoted(&name.text)
        } else {
            self.put(b"\"").put_name(name).put(b"\"")
        }
    }

    #[inline(always)]
    pub fn unsigned(&mut self, value: u64) -> &mut LineBuffer {
        match value {
            0..10_000 => self.put_digits(four_digits(value), 4),
            10_000..EIGHT_DIGITS => self.put_digits(eight_digits(value), 8),
            _ => {
                self.long_unsigned(value);
                self
            }
        }
    }

    /// Appends `count` digits without their leading zeros. The last digit always stays.
    #[inline]
    fn put_digits(&mut self, digits: u64, count: u32) -> &mut LineBuffer {
        let zeros = ((digits ^ u64::from_le_bytes([b'0'; 8])) | 1 << (8 * count - 1)).trailing_zeros() / 8;
        self.put_prefix(&(digits >> (8 * zeros)).to_le_bytes(), (count - zeros) as usize)
    }

    fn long_unsigned(&mut self, value: u64) {
        self.unsigned(value / EIGHT_DIGITS).put(&eight_digits(value % EIGHT_DIGITS).to_le_bytes());
    }

    #[inline(always)]
    pub fn signed(&mut self, value: i64) -> &mut LineBuffer {
        if value >= 0 {
            return self.unsigned(value.cast_unsigned());
        }
        self.negative(value);
        self
    }

    #[cold]
    fn negative(&mut self, value: i64) {
        self.put(b"-").unsigned(value.unsigned_abs());
    }

    /// Appends nanoseconds as seconds, with all nine decimals.
    #[inline]
    pub fn seconds(&mut self, nanoseconds: u64) -> &mut LineBuffer {
        let (whole, fraction) = (nanoseconds / 1_000_000_000, nanoseconds % 1_000_000_000);
        self.unsigned(whole).put(&[b'.', b'0' + (fraction / EIGHT_DIGITS) as u8]);
        self.put(&eight_digits(fraction % EIGHT_DIGITS).to_le_bytes())
    }

    /// Appends the hexadecimal digits, without `0x`.
    #[inline(always)]
    pub fn hex(&mut self, value: u64) -> &mut LineBuffer {
        if value < 10 {
            return self.put(&[b'0' + value as u8]);
        }
        let (start, zeros) = (self.len, value.leading_zeros() / 4);
        for (index, byte) in (value << (4 * zeros)).to_be_bytes().into_iter().enumerate() {
            self.recent[usize::from(start) + 2 * index..][..2].copy_from_slice(&HEX_PAIRS[usize::from(byte)]);
        }
        self.len = start + (16 - zeros) as u16;
        self
    }

    /// Appends two hexadecimal digits for each byte.
    pub fn hex_bytes(&mut self, bytes: &[u8]) -> &mut LineBuffer {
        for part in bytes.chunks(SHORT) {
            part.iter().fold(self.make_room(), |buffer, &byte| buffer.put(&HEX_PAIRS[usize::from(byte)]));
        }
        self
    }

    pub fn joined(&mut self, words: impl Iterator<Item = &'static str>) -> &mut LineBuffer {
        words.fold(self, |buffer, word| buffer.put(word.as_bytes()).end(b'|')).unput(b'|')
    }

    /// Appends the text as a JSON string, which is also safe on a terminal.
    pub fn quoted(&mut self, text: &str) -> &mut LineBuffer {
        self.put(b"\"");
        for c in text.chars() {
            self.make_room();
            match c {
                '"' | '\\' => self.put(&[b'\\', c as u8]),
                '\n' => self.put(b"\\n"),
                _ if c.is_control() => self.put(b"\\u00").hex_bytes(&[c as u8]),
                _ => self.put(c.encode_utf8(&mut [0; 4]).as_bytes()),
            };
        }
        self.put(b"\"")
    }

    #[inline]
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

static HEX_PAIRS: [[u8; 2]; 256] = {
    let (mut table, digits, mut byte) = ([[0; 2]; 256], b"0123456789abcdef", 0);
    while byte < 256 {
        table[byte] = [digits[byte / 16], digits[byte % 16]];
        byte += 1;
    }
    table
};

/// Returns the four ASCII digits of a value below 10,000, with the first digit in the lowest byte.
#[inline]
fn four_digits(value: u64) -> u64 {
    static TABLE: [u32; 10_000] = {
        let (mut table, mut n) = ([0x3030_3030; 10_000], 0);
        while n < 10_000 {
            table[n as usize] |= (n / 1000) | (n / 100 % 10) << 8 | (n / 10 % 10) << 16 | (n % 10) << 24;
            n += 1;
        }
        table
    };
    TABLE[value as usize].into()
}

#[inline]
fn eight_digits(value: u64) -> u64 {
    four_digits(value / 10_000) | four_digits(value % 10_000) << 32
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
        buffer.put(b"first ").put(long.as_bytes()).end(b',').unput(b',');
        let kept = buffer.len();
        buffer.put(long.as_bytes()).truncate(kept);
        assert_eq!(text_of(buffer.put(b" last")), format!("first {long} last"));
    }

    #[test]
    fn every_kind_of_value_makes_room_for_itself() {
        let (mut buffer, many) = (LineBuffer::default(), 70_000);
        (0..many).for_each(|_| _ = buffer.put(b"0x").hex(u64::MAX).end(b' '));
        buffer.hex_bytes(&vec![0xab; many]).quoted(&"\n".repeat(many)).joined(std::iter::repeat_n("w", many));
        let [numbers, bytes, newlines, words] = ["0xffffffffffffffff ", "ab", "\\n", "|w"].map(|one| one.repeat(many));
        assert!(text_of(&mut buffer) == format!("{numbers}{bytes}\"{newlines}\"{}", &words[1..]));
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
                let expected = format!("{value} {value:x} {} {seconds}.{rest:09}", value as i64);
                prop_assert_eq!(text_of(&mut buffer), expected);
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
