//! Writes files safely, makes file names that cannot escape their folder, and finds programs.

mod inputs;
mod output;
mod seal;

pub use inputs::Inputs;
pub use output::{Kind, Leftover, Output};
pub use seal::Seal;

use nix::unistd::{AccessFlags, access};
use std::hash::Hasher;
use std::path::{Path, PathBuf};

/// This length leaves room within `NAME_MAX` for a variant's label and `.snap.new`.
const LONGEST_NAME: usize = 110;

/// Lists the entries of a folder. A missing folder has none.
pub fn paths_in(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    match std::fs::read_dir(folder) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Vec::new()),
        entries => entries?.map(|entry| Ok(entry?.path())).collect(),
    }
}

/// Converts any text to one path component. Different texts give different names, and no name contains `@`.
pub fn safe_name(text: &str) -> String {
    let mut name = String::new();
    for (index, c) in text.char_indices() {
        if c.is_alphanumeric() || "_-+=,[]".contains(c) || (c == '.' && index > 0) {
            name.push(c);
        } else {
            name.extend(c.to_string().bytes().map(|byte| format!("%{byte:02X}")));
        }
    }
    if name.len() > LONGEST_NAME {
        let mut hash = fnv::FnvHasher::default();
        hash.write(text.as_bytes());
        name.truncate(name.floor_char_boundary(LONGEST_NAME - 17));
        name += &format!("~{:016x}", hash.finish());
    }
    name
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Returns perfspec's folder in the user's cache, which may not exist yet.
pub fn cache_folder() -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    Some(variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")))?.join("perfspec"))
}

/// Returns the executable that a shell would start for this name.
pub fn find_program(name: impl AsRef<Path>) -> Option<PathBuf> {
    let name = name.as_ref();
    let search = std::env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into());
    let folders = if name.components().count() == 1 { search } else { Default::default() };
    let mut candidates = std::env::split_paths(&folders).map(|folder| folder.join(name));
    candidates.find(|path| path.is_file() && access(path, AccessFlags::X_OK).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_in_their_folder_and_apart() {
        let long = "é".repeat(300);
        let texts = ["..", ".", "../x", "a/b", "a%2Fb", "a:b", "a@b", "a\nb", &long, &format!("{long}2")];
        let names = texts.map(safe_name);
        for (index, name) in names.iter().enumerate() {
            assert!(!name.starts_with('.') && !name.contains(['/', '@', '\n', ':']), "{name}");
            assert!(name.len() <= LONGEST_NAME && !names[..index].contains(name), "{name}");
        }
        assert_eq!(safe_name("size[pages=4,v=6.1]"), "size[pages=4,v=6.1]");
    }
}
