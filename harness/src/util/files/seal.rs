//! The last line of a generated text, which shows whether the file is still as perfspec wrote it.

use std::path::Path;

/// A seal is a comment with a hash of the file's name and text. Editing or renaming the file breaks the seal.
#[derive(Clone, Copy)]
pub struct Seal {
    /// The subcommand that writes such files.
    pub command: &'static str,
    /// What starts a comment in the file's language.
    pub comment: &'static str,
}

impl Seal {
    pub(super) fn line(self, path: &Path, text: &[u8]) -> String {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        let (Seal { command, comment }, digest) = (self, crate::util::digest([name, text].join(&0)));
        format!(
            "{comment} `perfspec {command}` may replace this file, unless you change it or its name. Seal: {digest}\n"
        )
    }

    pub(super) fn is_intact(self, path: &Path, content: &[u8]) -> bool {
        let Some(length) = content.len().checked_sub(self.line(path, b"").len()) else { return false };
        let (text, last) = content.split_at(length);
        last == self.line(path, text).as_bytes()
    }
}
