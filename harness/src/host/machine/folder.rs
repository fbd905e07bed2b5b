//! Reads the small text files of sysfs, procfs and tracefs. A missing file is a normal result here, not an error.

use perfspec_records::capture::Tracepoint;
use std::fs;
use std::path::{Path, PathBuf};

/// Ranges in a list of CPUs or bits are cut off at this number.
const MAX_LISTED: u32 = 1 << 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelFolder(PathBuf);

impl KernelFolder {
    pub fn new(path: impl Into<PathBuf>) -> KernelFolder {
        KernelFolder(path.into())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn join(&self, name: &str) -> KernelFolder {
        KernelFolder(self.0.join(name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.join(name).exists()
    }

    /// Returns the text without its final newline, and without the NUL bytes that pad a hybrid PMU's event files.
    pub fn read(&self, name: &str) -> Option<String> {
        let bytes = fs::read(self.0.join(name)).ok()?;
        Some(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next()?).trim_end().to_owned())
    }

    pub fn number(&self, name: &str) -> Option<u64> {
        self.read(name)?.parse().ok()
    }

    /// Returns the selected word of a setting such as `always [madvise] never`.
    pub fn choice(&self, name: &str) -> Option<String> {
        Some(self.read(name)?.split_once('[')?.1.split_once(']')?.0.to_owned())
    }

    /// Reads the id and the format of the tracepoint that this tracefs folder describes.
    pub fn tracepoint(&self, system: &str) -> Option<(u64, Tracepoint)> {
        Some((self.number("id")?, Tracepoint { system: system.to_owned(), format: self.read("format")? + "\n" }))
    }

    /// Returns the names in a sub-folder, sorted.
    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.join(name)).into_iter().flatten().flatten();
        let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names
    }
}

/// Expands a list such as `0-3,8,10-11`.
pub fn number_list(text: &str) -> Vec<u32> {
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        Some(first.parse().ok()?..=last.parse::<u32>().ok()?.min(MAX_LISTED))
    };
    text.trim().split(',').filter_map(range).flatten().collect()
}

/// Returns the value on the first `key: value` line with this key.
pub fn keyed<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.lines()
        .filter_map(|line| line.split_once(':'))
        .find(|(name, _)| name.trim() == key)
        .map(|(_, rest)| rest.trim())
}
