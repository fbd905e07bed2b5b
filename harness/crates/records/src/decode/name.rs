//! Names come from a capture, and so may hold any byte.

use std::borrow::Cow;
use std::fmt::Write;
use std::sync::OnceLock;

/// The name of an event, a command, a file or a symbol, which many records share.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Name {
    pub text: String,
    pub quoting: Quoting,
    /// The start of the text, padded with zeros. Printing copies the whole array, since a copy of a fixed size needs no
    /// call to `memcpy`.
    pub padded: [u8; 48],
    /// A small number that differs between events, and between the names of commands and files. A symbol has 0.
    pub index: usize,
    lasting: OnceLock<&'static str>,
}

/// What a text needs in order to be printed as one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    None,
    /// The text needs quotes around it, as the name of a C++ function does, but no escapes.
    Quotes,
    Escapes,
}

impl Quoting {
    pub fn of(text: &[u8]) -> Quoting {
        if !text.iter().all(|&byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\') {
            Quoting::Escapes
        } else if text.is_empty() || text.contains(&b' ') {
            Quoting::Quotes
        } else {
            Quoting::None
        }
    }
}

impl Name {
    pub fn new(text: impl Into<String>, index: usize) -> Name {
        let text = text.into();
        let bytes = text.as_bytes();
        let padded = std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0));
        Name { quoting: Quoting::of(bytes), padded, text, index, lasting: OnceLock::new() }
    }

    /// Returns a copy of the text that rows can share.
    #[inline]
    pub fn lasting(&self) -> &'static str {
        self.lasting.get_or_init(|| super::interned(&self.text))
    }
}

/// Bytes that are not UTF-8 become `\xNN`, so that names which differ stay different.
pub fn lossless_text(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            write!(text, "\\x{byte:02x}").expect("a String takes any text");
        }
    }
    text.into()
}
