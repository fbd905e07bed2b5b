//! Passes a transcript to insta, so that `cargo insta review` finds what changed.

use super::SnapshotFile;
use super::file::Info;
use std::panic;
use std::sync::Once;

/// A call of `insta::assert_snapshot!(name, text)`. The macro is expanded in the test's own crate, so that insta uses
/// that crate's workspace and settings.
pub type InstaAssertion = fn(&str, &str);

impl SnapshotFile {
    /// Whether insta accepts the transcript. insta's panic is caught here, so the case still gets its report and its
    /// result.
    pub fn passes_insta(&self, transcript: &str, assertion: InstaAssertion) -> bool {
        // insta would reject a file that matches but is not byte for byte the same, such as one with a byte-order mark.
        let end = format!("\n---\n{}\n", transcript.trim_end());
        let is_as_written = |bytes: Vec<u8>| bytes.starts_with(b"---\n") && bytes.ends_with(end.as_bytes());
        if self.matches(transcript) && !std::fs::read(&self.path).is_ok_and(is_as_written) {
            return true;
        }
        // insta would replace another test's file too, or offer to.
        if let Err(refusal) = self.refuse_if_foreign() {
            let matches = self.matches(transcript);
            if !matches {
                crate::util::terminal::tell(format_args!("error: {refusal}"));
            }
            return matches;
        }
        hush_mismatch_panics();
        let path = std::path::absolute(&self.path).unwrap_or_else(|_| self.path.clone());
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(path.parent().unwrap_or(&path));
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.set_description(&self.description);
        if let Some(scope) = &self.scope {
            settings.set_info(&Info { on: scope.clone() });
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        settings.bind(|| panic::catch_unwind(|| assertion(&name, transcript)).is_ok())
    }
}

/// Hides the message of insta's panic. A backtrace for a changed snapshot would only bury the report. Any other panic
/// is shown.
fn hush_mismatch_panics() {
    static HUSHED: Once = Once::new();
    HUSHED.call_once(|| {
        let show = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !panic.payload_as_str().is_some_and(|message| message.starts_with("snapshot assertion for")) {
                show(panic);
            }
        }));
    });
}
