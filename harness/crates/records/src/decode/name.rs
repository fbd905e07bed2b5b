//! Names come from a capture, and so may hold any byte.

use std::borrow::Cow;
use std::fmt::Write;

/// This is the name of an event, command or file, which many records share.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub plain: bool,
    /// This is the start of the text, padded with zeros. Printing copies all of it, since a copy of a fixed size needs
    /// no call.
    pub padded: [u8; 48],
    /// The index is small, and distinct among names of its kind.
    pub index: usize,
}

impl Name {
    pub fn new(text: impl Into<String>, index: usize) -> Name {
        let text = text.into();
        let bytes = text.as_bytes();
        let padded = std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0));
        Name { plain: Name::is_plain(bytes), padded, text, index }
    }

    /// Says whether the text needs no quoting or escaping in any output.
    pub fn is_plain(text: &[u8]) -> bool {
        !text.is_empty() && text.iter().all(|&byte| byte.is_ascii_graphic() && byte != b'"' && byte != b'\\')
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
