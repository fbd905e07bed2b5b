//! A cursor reads numbers in either byte order, with bounds checks. Every read names its field for the error message.

use thiserror::Error;

/// The ways in which bytes can fail to fit their layout.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum Malformed {
    #[error("too short for `{0}`")]
    Short(&'static str),
    #[error("`{0}` has no terminating NUL")]
    Unterminated(&'static str),
    #[error("`{0}` is larger than the space that it describes")]
    TooLarge(&'static str),
    #[error("{0} bytes are left over after the last field")]
    LeftOver(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Endian {
    #[default]
    Little,
    Big,
}

macro_rules! integers {
    ($($type:ident)*) => {
        impl Endian {$(
            #[inline]
            pub fn $type(self, bytes: [u8; size_of::<$type>()]) -> $type {
                match self {
                    Endian::Little => $type::from_le_bytes(bytes),
                    Endian::Big => $type::from_be_bytes(bytes),
                }
            }
        )*}

        impl Cursor<'_> {$(
            #[inline]
            pub fn $type(&mut self, field: &'static str) -> Result<$type, Malformed> {
                let (bytes, rest) = self.rest.split_first_chunk().ok_or(Malformed::Short(field))?;
                self.rest = rest;
                Ok(self.endian.$type(*bytes))
            }
        )*}
    };
}

integers!(u16 u32 u64);

impl Endian {
    #[inline]
    pub fn u32_at(self, bytes: &[u8], offset: usize) -> Option<u32> {
        Some(self.u32(*bytes.get(offset..)?.first_chunk()?))
    }

    #[inline]
    pub fn u64_at(self, bytes: &[u8], offset: usize) -> Option<u64> {
        Some(self.u64(*bytes.get(offset..)?.first_chunk()?))
    }
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    rest: &'a [u8],
    pub endian: Endian,
}

impl<'a> Cursor<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8], endian: Endian) -> Cursor<'a> {
        Cursor { rest: bytes, endian }
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    #[inline]
    pub fn take(&mut self, len: u64, field: &'static str) -> Result<&'a [u8], Malformed> {
        let split = usize::try_from(len).ok().and_then(|len| self.rest.split_at_checked(len));
        let (taken, rest) = split.ok_or(Malformed::Short(field))?;
        self.rest = rest;
        Ok(taken)
    }

    /// Takes `count` items of `size` bytes each, as a cursor of their own.
    #[inline]
    pub fn array(&mut self, count: u64, size: u64, field: &'static str) -> Result<Cursor<'a>, Malformed> {
        Ok(Cursor::new(self.take(count.saturating_mul(size), field)?, self.endian))
    }

    /// Takes a count and that many 64-bit words, and returns the words.
    #[inline]
    pub fn counted_words(&mut self, field: &'static str) -> Result<Cursor<'a>, Malformed> {
        let count = self.u64(field)?;
        self.array(count, 8, field)
    }

    /// Returns the rest, as 64-bit words.
    #[inline]
    pub fn words(self) -> impl Iterator<Item = u64> + 'a {
        self.rest.as_chunks().0.iter().map(move |&word| self.endian.u64(word))
    }

    /// Takes a string, and returns it without its NUL.
    pub fn c_string(&mut self, field: &'static str) -> Result<&'a [u8], Malformed> {
        let len = self.rest.iter().position(|&byte| byte == 0).ok_or(Malformed::Unterminated(field))?;
        Ok(&self.take(len as u64 + 1, field)?[..len])
    }

    /// Skips the zeros that follow `used` bytes up to a multiple of 8. Other bytes there are left unread.
    pub fn padding(&mut self, used: usize) -> Result<(), Malformed> {
        let mut after = *self;
        let padding = after.take((used.next_multiple_of(8) - used) as u64, "padding")?;
        if padding.iter().all(|&byte| byte == 0) {
            *self = after;
        }
        Ok(())
    }
}
