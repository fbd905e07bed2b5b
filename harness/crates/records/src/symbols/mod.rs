//! Finds a recording's mapped files and its kernel, either on disk or in what the capture keeps of them.

mod elf;
mod jit;
mod kernel;
mod kernel_files;
mod object;
mod search;
mod source;
mod stubs;
mod table;
mod unread;

pub use crate::demangle::{is_named, short_name};
pub use elf::{ElfError, ElfFile};
pub use object::ObjectFile;
pub use search::symbols_of;
pub use table::SymbolTable;
pub(crate) use unread::is_users_own;

use crate::capture::{KeptSymbols, MappedFile};
use kernel_files::Modules;
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

pub const KERNEL: &str = "[kernel.kallsyms]";
pub const VDSO: &str = "[vdso]";
/// The kernel calls the vDSO of a 32-bit task `[vdso]` too, and this is `perf`'s name for it.
pub const VDSO_32: &str = "[vdso32]";

/// Where a symbolizer gets its symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Use this machine's files and kernel, because the recording has just been made here.
    Live,
    /// Use the symbols that the capture keeps, or this machine's files if it keeps none.
    Disk,
    /// Use only the symbols that the capture keeps.
    Kept,
}

/// What a perf.data file says about where its symbols can be found.
#[derive(Clone, Debug, Default)]
pub struct Whereabouts {
    pub build_ids: FxHashMap<String, Vec<u8>>,
    pub kernel_release: String,
    /// A copy of the recording kernel's `/proc/kallsyms`.
    pub kallsyms: Option<PathBuf>,
    /// When the capture was written.
    pub written: Option<SystemTime>,
}

pub struct Symbolizer {
    reach: Reach,
    pub whereabouts: RefCell<Whereabouts>,
    /// Whether samples get source lines and inlined frames.
    pub wants_source: bool,
    /// The files that have symbols even if only their data are mapped.
    pub data_paths: Vec<String>,
    kept: OnceCell<KeptSymbols>,
    files: RefCell<FxHashMap<MappedFile, Option<Rc<ObjectFile>>>>,
    /// The kernel's code that does not come from its image: each module by its name, and the code of each KSYMBOL
    /// record by its name and size.
    kernel_parts: RefCell<FxHashMap<(String, u64), Rc<ObjectFile>>>,
    modules: OnceCell<Rc<Modules>>,
    /// Symbol tables to use in place of the files at these paths.
    substitutes: FxHashMap<String, Rc<ObjectFile>>,
    /// The path of each file that cannot be used, and the reason.
    unusable: RefCell<Vec<(String, String)>>,
    /// A cache of whether any file with a given base name has a given symbol.
    namesakes: RefCell<FxHashMap<(String, String), bool>>,
}

impl Symbolizer {
    pub fn new(reach: Reach, wants_source: bool) -> Symbolizer {
        let (whereabouts, data_paths, kept, files, kernel_parts, modules, substitutes, unusable, namesakes) =
            Default::default();
        Symbolizer {
            reach,
            whereabouts,
            wants_source,
            data_paths,
            kept,
            files,
            kernel_parts,
            modules,
            substitutes,
            unusable,
            namesakes,
        }
    }

    pub fn substitute(&mut self, path: &str, file: ObjectFile) {
        self.substitutes.insert(path.to_owned(), Rc::new(file));
    }

    /// Loads the symbols that a capture keeps.
    pub fn adopt(&self, kept: &KeptSymbols) {
        for file in &self.kept.get_or_init(|| kept.clone()).files {
            self.file(&file.file);
        }
    }

    pub fn kept(&self) -> Option<&KeptSymbols> {
        self.kept.get()
    }

    /// Whether the kernel's symbols are those of the recording's own boot, with its modules.
    pub fn has_same_boot(&self) -> bool {
        self.reach == Reach::Live || self.kept().is_some()
    }

    pub fn file(&self, mapped: &MappedFile) -> Option<Rc<ObjectFile>> {
        if let Some(known) = self.files.borrow().get(mapped) {
            return known.clone();
        }
        let found = self.substitutes.get(&mapped.path).cloned().or_else(|| self.look_for(mapped).map(Rc::new));
        self.files.borrow_mut().insert(mapped.clone(), found.clone());
        found
    }

    /// Returns the file of a mapping that is not executable. Most such files are no ELF files, so this looks only for those
    /// that are known already, or that `data_paths` names.
    pub fn data_file(&self, mapped: &MappedFile) -> Option<Rc<ObjectFile>> {
        let is_known = self.files.borrow().contains_key(mapped);
        (is_known || self.data_paths.contains(&mapped.path)).then(|| self.file(mapped))?
    }

    pub fn add_if_unmapped(&self, file: &MappedFile) {
        if !self.files.borrow().keys().any(|known| known.path == file.path) {
            self.file(file);
        }
    }

    pub fn kernel(&self) -> Option<Rc<ObjectFile>> {
        self.file(&MappedFile { path: KERNEL.to_owned(), ..MappedFile::default() })
    }

    /// Returns the functions that a process's JIT compiler has listed.
    pub fn generated_code(&self, pid: u32) -> Option<Rc<ObjectFile>> {
        self.file(&MappedFile { path: jit::path_of(pid), ..MappedFile::default() })
    }

    /// Notes why a file's symbols cannot be used.
    pub fn note_unusable(&self, path: &str, why: &str) {
        self.unusable.borrow_mut().push((path.to_owned(), why.to_owned()));
    }

    fn look_for(&self, mapped: &MappedFile) -> Option<ObjectFile> {
        let mut recorded = mapped.clone();
        if let Some(id) = self.whereabouts.borrow().build_ids.get(&mapped.path).filter(|_| mapped.build_id.is_empty()) {
            recorded.build_id.clone_from(id);
        }
        if let Some(kept) = self.kept.get() {
            let file = kept.files.iter().find(|kept| kept.file == *mapped)?.clone();
            let problem =
                unread::kept_problem(kept, &mapped.path).filter(|_| file.symbols.is_empty()).map(str::to_owned);
            let may_look = self.reach == Reach::Disk && self.wants_source;
            let on_disk = may_look
                .then(|| search::find(&recorded, false, self.whereabouts.borrow().written).ok().flatten())
                .flatten();
            return Some(ObjectFile::of_kept(file, problem, on_disk));
        } else if self.reach == Reach::Kept {
            return None;
        }
        let found = if mapped.path == KERNEL {
            self.kernel_image(&recorded.build_id).map(Some)
        } else if jit::is_path(&mapped.path) {
            jit::find(Path::new(&mapped.path))
        } else {
            let written = self.whereabouts.borrow().written;
            search::find(&recorded, self.is_this_kernel(), written).map(|found| found.map(ObjectFile::on_disk))
        };
        found.map_err(|why| self.note_unusable(&recorded.path, &why)).ok()?
    }

    /// Lists the files that have been mapped, by path, and the kernel last.
    fn all(&self) -> Vec<(MappedFile, Rc<ObjectFile>)> {
        let files = self.files.borrow();
        let mut all: Vec<_> = files.iter().filter_map(|(mapped, file)| Some((mapped.clone(), file.clone()?))).collect();
        all.sort_by_cached_key(|(mapped, _)| (mapped.path == KERNEL, mapped.path.clone(), mapped.inode));
        all
    }

    /// Whether a mapped file or the kernel has a symbol that fits this pattern.
    pub fn has(&self, pattern: &str) -> bool {
        let files = self.all().into_iter().map(|(_, file)| file);
        let files: Vec<_> = files.chain(self.kernel_parts.borrow().values().cloned()).collect();
        let has = |file: &Rc<ObjectFile>| file.table().is_some_and(|table| !table.first_like(pattern).is_empty());
        files.iter().filter_map(|file| file.table_if_read()).any(|table| table.has_sampled(pattern))
            || files.iter().any(has)
            || self.kernel().as_ref().is_some_and(has)
    }

    /// Whether a symbol or an inlined function fits this pattern.
    pub fn has_function(&self, pattern: &str) -> bool {
        self.kept().and_then(|kept| kept.functions.as_ref()).is_some_and(|found| found.iter().any(|own| own == pattern))
            || self.all().iter().any(|(_, file)| file.may_have_inlined(pattern))
            || self.has(pattern)
    }

    /// Lists the names in all files but the kernel.
    pub fn names(&self) -> Vec<String> {
        let files = self.all();
        let tables = files.iter().filter(|(mapped, _)| mapped.path != KERNEL).filter_map(|(_, file)| file.table());
        tables.flat_map(SymbolTable::list).map(|(.., name)| name).collect()
    }

    /// Returns one line for each file of which a part could not be read, with the reason.
    pub fn problems(&self) -> Vec<String> {
        let mut lines: Vec<String> =
            self.unusable.borrow().iter().map(|(path, why)| unread::problem(path, why)).collect();
        lines.extend(self.all().iter().flat_map(|(mapped, file)| file.problems(&mapped.path)));
        lines.extend(self.kernel_parts.borrow().iter().flat_map(|((path, _), file)| file.problems(path)));
        lines.extend(self.kept.get().into_iter().flat_map(|kept| kept.problems.clone()));
        lines.sort();
        lines.dedup();
        lines
    }

    /// Returns the symbols that a capture must keep. All of the capture's addresses must have been looked up first.
    pub fn to_keep(&self, sought: &[String], mut functions: Vec<String>) -> KeptSymbols {
        functions.retain(|pattern| self.has_function(pattern));
        // Searching for a name loads the kernel's symbols if no file has it.
        let mut left: Vec<&String> = sought.iter().filter(|pattern| self.has(pattern)).collect();
        let files = self.all().into_iter().map(|(mapped, file)| file.to_keep(mapped, &mut left)).collect();
        KeptSymbols {
            files,
            sought: sought.to_vec(),
            problems: self.problems(),
            functions: self.wants_source.then_some(functions),
        }
    }
}
