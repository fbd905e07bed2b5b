//! Text that comes from a capture, and so may hold any byte.

use std::borrow::Cow;
use std::fmt::Write;

/// The name of an event, command or file, which many records share.
#[derive(Clone, Debug, Default)]
pub struct Name {
    pub text: String,
    /// Needs no quoting or escaping in any output.
    pub plain: bool,
    /// Small, and distinct among names of its kind.
    pub index: usize,
}

impl Name {
    pub fn new(text: impl Into<String>, index: usize) -> Name {
        let text = text.into();
        Name { plain: Name::is_plain(text.as_bytes()), text, index }
    }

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
