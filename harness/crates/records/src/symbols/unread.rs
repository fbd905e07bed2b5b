//! Tracks the files whose symbols could not be read, and decides which names those files may contain.

use super::{KERNEL, Symbolizer, VDSO, VDSO_32};
use crate::abi::fields::UNKNOWN_SYMBOL;
use crate::capture::KeptSymbols;

/// Anonymous and shared memory can have a path with one of these prefixes.
const NO_FILES: [&str; 4] = ["/memfd:", "/dev/zero", "/anon_hugepage", "/SYSV"];

/// The system's libraries lie in these folders.
const SYSTEM_FOLDERS: [&str; 7] = ["/lib", "/lib32", "/lib64", "/usr/lib", "/usr/lib32", "/usr/lib64", "/system"];

/// The system's programs lie in these folders, and in those of its libraries.
const PROGRAM_FOLDERS: [&str; 5] = ["/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/libexec"];

/// Words a problem with a file. A capture stores this line, so its wording is a part of the capture format.
pub(super) fn problem(path: &str, why: &str) -> String {
    format!("no symbols from {path}: {why}")
}

/// Returns the reason why a file's symbols could not be read when the capture was made, if there was one.
pub(super) fn kept_problem<'a>(kept: &'a KeptSymbols, path: &str) -> Option<&'a str> {
    let start = problem(path, "");
    kept.problems.iter().find_map(|line| line.strip_prefix(&start))
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn is_in(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

fn is_system_library(path: &str) -> bool {
    file_name(path).contains(".so") && SYSTEM_FOLDERS.iter().any(|folder| is_in(path, folder))
}

/// Whether code at this path is the user's own: it is not in the system's folders, and is not supplied by the kernel
/// like `[vdso]`.
pub fn is_users_own(path: &str) -> bool {
    let is_of_kernel = path.starts_with('[') && !path.starts_with("[anon");
    !is_of_kernel && !SYSTEM_FOLDERS.iter().chain(&PROGRAM_FOLDERS).any(|folder| is_in(path, folder))
}

impl Symbolizer {
    /// Whether a path for which [`Symbolizer::file`] returned `None` has symbols that were not read. Anonymous memory
    /// has no symbols at all.
    pub fn has_missed(&self, path: &str) -> bool {
        let has_problem = self.unusable.borrow().iter().any(|(own, _)| own == path)
            || self.kept().is_some_and(|kept| kept_problem(kept, path).is_some());
        [VDSO, VDSO_32].contains(&path) || (has_problem && !NO_FILES.iter().any(|start| path.starts_with(start)))
    }

    /// Whether a symbol of a file that was not read may fit this pattern.
    ///
    /// Every exact name in a spec has been found in a file that was read. Such a name is assumed not to be in the
    /// kernel or in a system library as well, unless it was found in another build of that library.
    pub fn may_hide(&self, path: &str, pattern: &str) -> bool {
        let is_of_system = [KERNEL, VDSO, VDSO_32].contains(&path) || is_system_library(path);
        !is_of_system || pattern.contains('*') || pattern == UNKNOWN_SYMBOL || self.namesake_has(path, pattern)
    }

    fn namesake_has(&self, path: &str, name: &str) -> bool {
        let key = (file_name(path).to_owned(), name.to_owned());
        *self.namesakes.borrow_mut().entry(key).or_insert_with(|| {
            let mut namesakes = self.all().into_iter().filter(|(mapped, _)| file_name(&mapped.path) == file_name(path));
            namesakes.any(|(_, file)| file.table().is_some_and(|table| !table.first_like(name).is_empty()))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::Reach;
    use super::*;
    use crate::capture::{KeptFile, MappedFile};

    #[test]
    fn a_capture_keeps_which_files_were_not_read() {
        let empty = |path: &str| KeptFile {
            file: MappedFile { path: path.to_owned(), ..MappedFile::default() },
            ..KeptFile::default()
        };
        let problems = [format!("no symbols from {KERNEL}: hidden"), "no symbols from /gone: it is not there".into()];
        let kept = KeptSymbols {
            files: vec![empty(KERNEL), empty("/bare")],
            problems: problems.into(),
            ..KeptSymbols::default()
        };
        let symbolizer = Symbolizer::new(Reach::Kept, false);
        symbolizer.adopt(&kept);
        assert!(symbolizer.kernel().unwrap().table().is_none());
        assert!(symbolizer.file(&empty("/bare").file).unwrap().table().is_some());
        assert!(symbolizer.has_missed("/gone") && !symbolizer.has_missed("//anon"));
        assert_eq!(symbolizer.problems().len(), 2);
    }
}
