//! One file of code. Its symbols, its unwind table and its debug information are each read when first needed.

use super::search::OnDisk;
use super::source::DebugInfo;
use super::{SymbolTable, unread};
use crate::capture::{FileLayout, KeptFile, MappedFile, SourceFrame, Unwinding};
use crate::demangle::is_named;
use crate::unwind::UnwindTable;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// A capture keeps the whole of a table with up to this many symbols.
const KEPT_WHOLE: usize = 5000;

pub struct ObjectFile {
    pub layout: FileLayout,
    table: OnceCell<Result<Rc<SymbolTable>, String>>,
    read: Box<dyn Fn() -> Result<Rc<SymbolTable>, String>>,
    on_disk: Option<Rc<OnDisk>>,
    unwind_table: OnceCell<Result<RefCell<UnwindTable>, String>>,
    /// The rule of each address that has been looked up. Few rules differ, so the addresses share them.
    rules: RefCell<FxHashMap<u64, Rc<Unwinding>>>,
    distinct_rules: RefCell<FxHashSet<Rc<Unwinding>>>,
    debug_info: OnceCell<Result<Option<DebugInfo>, String>>,
    /// The source of each address that has been looked up, or `None` if the file has no debug information there.
    sources: RefCell<FxHashMap<u64, Option<Rc<[SourceFrame]>>>>,
    /// The first reason why a lookup has found no source.
    source_problem: OnceCell<String>,
}

impl ObjectFile {
    /// Makes a file that has only symbols.
    pub fn new<T: Into<Rc<SymbolTable>>>(
        layout: FileLayout,
        read: impl Fn() -> Result<T, String> + 'static,
    ) -> ObjectFile {
        let (table, on_disk, unwind_table, rules, distinct_rules, debug_info, sources, source_problem) =
            Default::default();
        let read = Box::new(move || read().map(T::into));
        ObjectFile {
            layout,
            table,
            read,
            on_disk,
            unwind_table,
            rules,
            distinct_rules,
            debug_info,
            sources,
            source_problem,
        }
    }

    pub(super) fn on_disk(file: OnDisk) -> ObjectFile {
        let file = Rc::new(file);
        ObjectFile {
            on_disk: Some(file.clone()),
            ..ObjectFile::new(file.headers.layout.clone(), move || file.symbols())
        }
    }

    /// Makes a file from what a capture keeps. `problem` says why it keeps no symbols, and `on_disk` has what else it
    /// does not keep.
    pub(super) fn of_kept(kept: KeptFile, problem: Option<String>, on_disk: Option<OnDisk>) -> ObjectFile {
        let KeptFile { layout, symbols, is_stripped, rules, sources, .. } = kept;
        let read = move || match &problem {
            Some(why) => Err(why.clone()),
            None => Ok(SymbolTable::of_list(symbols.iter().map(|(start, size, name)| (*start, *size, name)))
                .stripped(is_stripped)),
        };
        let rules = rules.into_iter().flat_map(|(rule, all)| std::iter::repeat(Rc::new(rule)).zip(all));
        ObjectFile {
            on_disk: on_disk.map(Rc::new),
            rules: RefCell::new(rules.map(|(rule, address)| (address, rule)).collect()),
            sources: RefCell::new(
                sources.into_iter().map(|(address, frames)| (address, Some(frames.into()))).collect(),
            ),
            ..ObjectFile::new(layout, read)
        }
    }

    pub fn table(&self) -> Option<&SymbolTable> {
        self.table.get_or_init(&self.read).as_deref().ok()
    }

    /// Returns the table if it has been read already.
    pub(super) fn table_if_read(&self) -> Option<&SymbolTable> {
        self.table.get()?.as_deref().ok()
    }

    pub fn unwinding_at(&self, address: u64) -> Rc<Unwinding> {
        self.rules.borrow_mut().entry(address).or_insert_with(|| self.look_up_unwinding(address)).clone()
    }

    fn look_up_unwinding(&self, address: u64) -> Rc<Unwinding> {
        let table =
            self.on_disk.as_ref().map(|file| self.unwind_table.get_or_init(|| file.unwind_table().map(RefCell::new)));
        let found = match table {
            Some(Ok(table)) => table.borrow_mut().at(address),
            Some(Err(_)) => Unwinding::Damaged,
            None => Unwinding::Uncovered,
        };
        let mut distinct = self.distinct_rules.borrow_mut();
        distinct.get(&found).cloned().unwrap_or_else(|| {
            let new = Rc::new(found);
            distinct.insert(new.clone());
            new
        })
    }

    /// Returns `None` if the file has no debug information, or if that is damaged at this address.
    pub fn source_at(&self, address: u64) -> Option<Rc<[SourceFrame]>> {
        let look_up = || {
            let file = self.on_disk.as_ref()?;
            let found = match self.debug_info.get_or_init(|| file.debug_info()) {
                Ok(debug_info) => debug_info.as_ref()?.at(address),
                Err(why) => Err(why.clone()),
            };
            found.map(Rc::from).map_err(|why| self.source_problem.set(why)).ok()
        };
        self.sources.borrow_mut().entry(address).or_insert_with(look_up).clone()
    }

    /// Notes that some of the file's code should have a source line, and has none.
    pub fn note_missing_source(&self) {
        _ = self.source_problem.get_or_init(|| "some of its code has no usable debug information".to_owned());
    }

    /// Whether a function that fits the pattern may have been inlined in this file.
    pub(super) fn may_have_inlined(&self, pattern: &str) -> bool {
        let sources = self.sources.borrow();
        let mut sampled =
            sources.values().flatten().flat_map(|frames| frames.iter()).filter_map(|frame| frame.function.as_ref());
        let debug_info =
            self.on_disk.as_ref().and_then(|file| self.debug_info.get_or_init(|| file.debug_info()).as_ref().ok());
        sampled.any(|name| is_named(pattern, name))
            || debug_info.into_iter().flatten().any(|info| info.mentions(pattern))
    }

    /// Returns a line for each part of the file that was needed and could not be read.
    pub(super) fn problems(&self, path: &str) -> impl Iterator<Item = String> {
        let symbols = self.table.get().and_then(|table| table.as_ref().err()).map(|why| unread::problem(path, why));
        let is_damaged = self.distinct_rules.borrow().contains(&Unwinding::Damaged);
        let unwinding = is_damaged.then(|| match self.unwind_table.get() {
            Some(Err(why)) => format!("no unwind table from {path}: {why}"),
            _ => format!("the unwind table of {path} is damaged"),
        });
        let source = self.source_problem.get().map(|why| format!("no source lines from {path}: {why}"));
        [symbols, unwinding, source, self.on_disk.as_ref().and_then(|file| file.stale_debug_file())]
            .into_iter()
            .flatten()
    }

    /// Returns what a capture must keep of the file. The patterns that fit one of its symbols are taken from `sought`.
    pub(super) fn to_keep(&self, file: MappedFile, sought: &mut Vec<&String>) -> KeptFile {
        let table = self.table();
        let is_whole = table.is_none_or(|table| table.count() <= KEPT_WHOLE);
        let mut symbols: Vec<_> = match table {
            Some(table) if is_whole => table.list().collect(),
            _ => table.into_iter().flat_map(SymbolTable::sampled).collect(),
        };
        sought.retain(|pattern| {
            let found = table.map(|table| table.first_like(pattern)).unwrap_or_default();
            let is_kept = found.first().is_some_and(|first| symbols.contains(first));
            symbols.extend(found.iter().filter(|_| !is_kept).cloned());
            found.is_empty()
        });
        let mut rules = FxHashMap::<Unwinding, Vec<u64>>::default();
        self.rules
            .borrow()
            .iter()
            .for_each(|(&address, rule)| rules.entry((**rule).clone()).or_default().push(address));
        rules.values_mut().for_each(|addresses| addresses.sort_unstable());
        let mut rules = Vec::from_iter(rules);
        rules.sort_by_key(|(_, addresses)| addresses[0]);
        let sources = self.sources.borrow();
        let mut sources: Vec<_> =
            sources.iter().filter_map(|(&address, frames)| Some((address, frames.as_ref()?.to_vec()))).collect();
        sources.sort_by_key(|&(address, _)| address);
        let is_stripped = table.is_some_and(|table| table.is_stripped);
        KeptFile { file, layout: self.layout.clone(), symbols, is_whole, is_stripped, rules, sources }
    }
}
