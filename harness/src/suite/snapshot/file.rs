//! Reads and writes one `.snap` file. insta panics, prints and calls cargo, so the command line does not use it for
//! this.

use super::migrate;
use crate::suite::SpecStorage;
use crate::util::files::{Kind, Output};
use anyhow::{Context, Result, anyhow, ensure};
use perfspec_core::needs::MachineFilter;
use perfspec_core::spec::syntax::Source;
use perfspec_core::yaml;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct SnapshotFile {
    pub path: PathBuf,
    pub description: String,
    /// The machines that the snapshot applies to. The default snapshot has no scope.
    pub scope: Option<MachineFilter>,
    /// The stored transcript, or `None` if the file does not exist yet.
    pub text: Option<String>,
    /// The header of the file on disk, as it was written. A rewrite keeps it, with any comments.
    pub(super) header: Option<String>,
    /// Whether the text is the built-in one. Writing creates a file at `path`, which then overrides the built-in text.
    pub is_built_in: bool,
    /// Whether the file was written by another test or another tool. Such a file is never replaced.
    pub is_foreign: bool,
    /// Whether the run has larger pages than the releases that wrote only bytes, so that `4K` is not `1 page`.
    pub has_larger_pages: bool,
}

/// The parts of insta's header that perfspec uses.
#[derive(Default, Deserialize)]
struct Header {
    #[serde(default)]
    description: String,
    info: Option<Info>,
    /// The text between the two `---` lines, including any comments.
    #[serde(skip)]
    written: String,
    #[serde(flatten)]
    other_keys: BTreeMap<String, IgnoredAny>,
}

impl Header {
    /// Whether the file is a snapshot of this case, a copy of another case's snapshot, or written by hand. When insta
    /// writes the snapshot of a case, it adds keys of its own and always a description, but never an expression.
    fn is_of_case(&self, case: &str) -> bool {
        let is_instas = |key: &String| ["source", "assertion_line", "snapshot_kind"].contains(&key.as_str());
        self.description == case || self.other_keys.keys().all(|key| is_instas(key) && !self.description.is_empty())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Info {
    pub on: MachineFilter,
}

impl SnapshotFile {
    pub(super) fn read(storage: SpecStorage, path: PathBuf, case: &str) -> Result<SnapshotFile> {
        let read = || parse(&storage.read_whole(&path)?);
        let (header, text) = read().with_context(|| format!("cannot read the snapshot {}", path.display()))?;
        Ok(SnapshotFile {
            path,
            is_foreign: !header.is_of_case(case),
            has_larger_pages: false,
            description: if header.description.is_empty() { case.to_owned() } else { header.description },
            scope: header.info.map(|info| info.on),
            text: Some(text),
            header: Some(header.written).filter(|written| storage == SpecStorage::Disk && !written.is_empty()),
            is_built_in: storage == SpecStorage::Builtin,
        })
    }

    pub fn matches(&self, transcript: &str) -> bool {
        self.text_to_compare(transcript).is_some_and(|text| migrate::same_stored_text(&text, transcript))
    }

    /// Returns the text in the current form, for a comparison with this transcript.
    pub fn text_to_compare(&self, transcript: &str) -> Option<Cow<'_, str>> {
        let upgrade = if self.has_larger_pages { migrate::with_whole_values } else { migrate::upgraded };
        self.text.as_deref().map(|text| upgrade(text, transcript))
    }

    /// Returns a note for the user, if the file on disk is in an old form that `--update` would rewrite.
    pub fn upgrade_note(&self) -> Option<String> {
        let is_outdated = !self.is_built_in && self.text.as_deref().is_some_and(migrate::is_outdated);
        is_outdated.then(|| format!("{} {}", self.path.display(), migrate::UPGRADE_NOTE))
    }

    pub fn refuse_if_foreign(&self) -> Result<()> {
        ensure!(
            !self.is_foreign,
            "the header of {} is not that of a perfspec snapshot, so the file was not replaced; move it away, or \
             rename the spec",
            self.path.display()
        );
        Ok(())
    }

    /// Replaces the transcript, and keeps the header that the file has.
    pub fn write(&self, transcript: &str) -> Result<()> {
        self.refuse_if_foreign()?;
        let mut header = format!("description: {}\n", yaml::quoted(&self.description));
        if let Some(scope) = &self.scope {
            header += "info:\n  on:\n";
            header.extend(parts(scope).map(|(key, value)| format!("    {key}: {}\n", yaml::quoted(&value))));
        }
        let header = self.header.as_ref().unwrap_or(&header);
        let kind = Kind::Format(|_, bytes| parse(bytes).is_ok());
        Output::new(&self.path, kind).write(format!("---\n{header}---\n{}\n", transcript.trim_end()))
    }
}

/// Returns the keys that an `on` clause sets, with their values.
pub(super) fn parts(scope: &MachineFilter) -> impl Iterator<Item = (&'static str, String)> {
    let parts = [
        ("kernel", scope.kernel.clone().map(String::from)),
        ("arch", scope.arch.clone()),
        ("runner", scope.runner.clone()),
        ("perf", scope.perf.clone().map(String::from)),
    ];
    parts.into_iter().filter_map(|(key, value)| Some((key, value?)))
}

/// Parses a file in any encoding and with any line endings. Trailing spaces can be dropped, because a transcript quotes
/// a value that ends with one.
fn parse(bytes: &[u8]) -> Result<(Header, String)> {
    let content = Source::text(bytes).map_err(|error| anyhow!(error))?;
    let lines: Vec<&str> = content.trim_start().lines().map(str::trim_ascii_end).collect();
    ensure!(lines.first() == Some(&"---"), "the file does not start with a `---` line");
    let end = 1 + lines[1..].iter().position(|&line| line == "---").context("the header has no closing `---` line")?;
    let header: Option<Header> =
        perfspec_core::yaml::from_str(&lines[..end].join("\n")).map_err(|error| anyhow!(error))?;
    let written = lines[1..end].iter().map(|line| format!("{line}\n")).collect();
    Ok((Header { written, ..header.unwrap_or_default() }, lines[end + 1..].join("\n")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn insta_reads_what_is_written_here() {
        const DESCRIPTION: &str = "x[a=#]\\\t\u{85}\u{9b}\u{2028}\u{fffe}é";
        let folder = tempfile::tempdir().unwrap();
        let scope = MachineFilter { runner: Some("a \"b\": c".into()), ..MachineFilter::default() };
        let path = folder.path().join("x@y.snap");
        let file = SnapshotFile {
            path: path.clone(),
            description: DESCRIPTION.into(),
            scope: Some(scope),
            text: None,
            header: None,
            is_built_in: false,
            is_foreign: false,
            has_larger_pages: false,
        };
        file.write("one\n---\ntwo\n\n").unwrap();
        let theirs = insta::Snapshot::from_file(&path).unwrap();
        assert_eq!(theirs.as_text().unwrap().to_string(), "one\n---\ntwo");
        assert_eq!(theirs.metadata().description(), Some(DESCRIPTION));
        let ours = SnapshotFile::read(SpecStorage::Disk, path, "x").unwrap();
        assert_eq!(ours.scope, file.scope);
        assert!(ours.matches("one\r\n---\r\ntwo\n") && !ours.matches("one"));
    }

    #[test]
    fn an_editors_habits_change_nothing() {
        let clean = "---\ndescription: x\n---\none\n  two\n";
        let utf16 = Vec::from_iter(format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes));
        let line_ends = [" \t\n", "\r\n", "  \r\n", "\r"].map(|end| clean.replace('\n', end));
        let ends = [format!("\u{feff}{clean}"), format!("\n{clean}\n \n"), clean.trim_end().to_owned()];
        for saved in line_ends.into_iter().chain(ends).map(String::into_bytes).chain([utf16]) {
            let (header, text) = parse(&saved).unwrap();
            assert_eq!((header.description.as_str(), text.trim_end()), ("x", "one\n  two"), "{saved:?}");
        }
    }

    #[test]
    fn a_long_snapshot_is_read_to_its_end() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, format!("---\n---\n{}\nend\n", "x".repeat(33 << 20))).unwrap();
        assert!(
            SnapshotFile::read(SpecStorage::Disk, file.path().to_owned(), "x").unwrap().text.unwrap().ends_with("end")
        );
    }

    #[test]
    fn a_damaged_header_is_an_error() {
        for content in ["", "text", "---\ndescription: x\n", "---\ninfo: {on: {kernal: '6.1'}}\n---\n"] {
            assert!(parse(content.as_bytes()).is_err(), "{content:?}");
        }
    }
}
