//! Finds the symbols of a recording's mapped files and of its kernel, either on disk or in the capture.

mod demangle;
mod elf;
mod kernel;
mod search;
mod table;
mod unread;

pub use demangle::{is_named, short_name};
pub use elf::{ElfError, ElfFile};
pub use table::SymbolTable;
pub(crate) use unread::is_users_own;

use crate::capture::{FileLayout, KeptFile, KeptSymbols, MappedFile};
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;

pub const KERNEL: &str = "[kernel.kallsyms]";
const VDSO: &str = "[vdso]";
/// A capture keeps the whole of a table with up to this many symbols.
const KEPT_WHOLE: usize = 5000;

/// A file whose symbols are read at the first lookup.
pub struct ObjectFile {
    pub layout: FileLayout,
    table: OnceCell<Result<SymbolTable, String>>,
    read: Box<dyn Fn() -> Result<SymbolTable, String>>,
}

impl ObjectFile {
    pub fn new(layout: FileLayout, read: impl Fn() -> Result<SymbolTable, String> + 'static) -> ObjectFile {
        ObjectFile { layout, table: OnceCell::new(), read: Box::new(read) }
    }

    pub fn table(&self) -> Option<&SymbolTable> {
        self.table.get_or_init(&self.read).as_ref().ok()
    }
}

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
}

pub struct Symbolizer {
    reach: Reach,
    pub whereabouts: RefCell<Whereabouts>,
    /// The files that have symbols even if only their data are mapped.
    pub data_paths: Vec<String>,
    kept: OnceCell<KeptSymbols>,
    files: RefCell<FxHashMap<MappedFile, Option<Rc<ObjectFile>>>>,
    /// Symbol tables to use in place of the files at these paths.
    substitutes: FxHashMap<String, Rc<ObjectFile>>,
    /// The path of each file that cannot be used, and the reason.
    unusable: RefCell<Vec<(String, String)>>,
    /// A cache of whether any file with a given base name has a given symbol.
    namesakes: RefCell<FxHashMap<(String, String), bool>>,
}

impl Symbolizer {
    pub fn new(reach: Reach) -> Symbolizer {
        let (whereabouts, data_paths, kept, files, substitutes, unusable, namesakes) = Default::default();
        Symbolizer { reach, whereabouts, data_paths, kept, files, substitutes, unusable, namesakes }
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

    pub fn is_live(&self) -> bool {
        self.reach == Reach::Live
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

    fn look_for(&self, mapped: &MappedFile) -> Option<ObjectFile> {
        if let Some(kept) = self.kept.get() {
            let KeptFile { layout, symbols, is_stripped, .. } =
                kept.files.iter().find(|kept| kept.file == *mapped)?.clone();
            let problem = unread::kept_problem(kept, &mapped.path).filter(|_| symbols.is_empty()).map(str::to_owned);
            let read = move || match &problem {
                Some(why) => Err(why.clone()),
                None => Ok(SymbolTable::of_list(symbols.iter().map(|(start, size, name)| (*start, *size, &**name)))
                    .stripped(is_stripped)),
            };
            return Some(ObjectFile::new(layout, read));
        } else if self.reach == Reach::Kept {
            return None;
        }
        let mut recorded = mapped.clone();
        if let Some(id) = self.whereabouts.borrow().build_ids.get(&mapped.path).filter(|_| mapped.build_id.is_empty()) {
            recorded.build_id.clone_from(id);
        }
        let found = if mapped.path == KERNEL {
            self.kallsyms().map(Some)
        } else {
            search::find(&recorded, self.is_this_kernel())
        };
        found.map_err(|why| self.unusable.borrow_mut().push((recorded.path, why))).ok()?
    }

    fn is_this_kernel(&self) -> bool {
        let whereabouts = self.whereabouts.borrow();
        match whereabouts.build_ids.get(KERNEL) {
            _ if self.is_live() => true,
            Some(recorded) => kernel::build_id().is_some_and(|own| search::is_same_id(recorded, &own)),
            None => whereabouts.kernel_release == kernel::release(),
        }
    }

    fn kallsyms(&self) -> Result<ObjectFile, String> {
        let path = match self.whereabouts.borrow().kallsyms.clone() {
            Some(copy) => copy,
            None if self.is_this_kernel() => "/proc/kallsyms".into(),
            None => return Err("another kernel is running now".to_owned()),
        };
        Ok(ObjectFile::new(FileLayout::default(), move || {
            let text = std::fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))?;
            kernel::kallsyms(text).ok_or_else(|| "kernel.kptr_restrict hides its addresses from this user".to_owned())
        }))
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
        let has = |file: &ObjectFile| file.table().is_some_and(|table| table.first_like(pattern).is_some());
        self.all().iter().any(|(_, file)| has(file)) || self.kernel().is_some_and(|kernel| has(&kernel))
    }

    /// Lists the names in all files but the kernel.
    pub fn names(&self) -> Vec<String> {
        let files = self.all();
        let tables = files.iter().filter(|(mapped, _)| mapped.path != KERNEL).filter_map(|(_, file)| file.table());
        tables.flat_map(SymbolTable::list).map(|(.., name)| name).collect()
    }

    /// Returns one line for each file whose symbols could not be read, with the reason.
    pub fn problems(&self) -> Vec<String> {
        let unread = self
            .all()
            .into_iter()
            .filter_map(|(mapped, file)| Some((mapped.path, file.table.get()?.as_ref().err()?.clone())));
        let all = self.unusable.borrow().clone().into_iter().chain(unread);
        let mut lines: Vec<String> = all.map(|(path, why)| unread::problem(&path, &why)).collect();
        lines.extend(self.kept.get().into_iter().flat_map(|kept| kept.problems.clone()));
        lines.sort();
        lines.dedup();
        lines
    }

    /// Returns the symbols that a capture must keep. All of the capture's addresses must have been looked up first.
    pub fn to_keep(&self, sought: &[String]) -> KeptSymbols {
        // Searching for a name loads the kernel's symbols if no file has it.
        let mut left: Vec<&String> = sought.iter().filter(|pattern| self.has(pattern)).collect();
        let mut files = Vec::new();
        for (file, object) in self.all() {
            let table = object.table();
            let is_whole = table.is_none_or(|table| table.count() <= KEPT_WHOLE);
            let mut symbols: Vec<_> = match table {
                Some(table) if is_whole => table.list().collect(),
                _ => table.into_iter().flat_map(SymbolTable::sampled).collect(),
            };
            left.retain(|pattern| {
                table.and_then(|table| table.first_like(pattern)).map(|found| symbols.push(found)).is_none()
            });
            symbols.sort();
            symbols.dedup();
            let is_stripped = table.is_some_and(|table| table.is_stripped);
            files.push(KeptFile { file, layout: object.layout.clone(), symbols, is_whole, is_stripped });
        }
        KeptSymbols { files, sought: sought.to_vec(), problems: self.problems() }
    }
}
