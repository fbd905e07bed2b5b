//! Chooses where the symbols of a recording's kernel come from: for its image, its modules and its generated code.

use super::kernel::{self, Extent};
use super::{ElfFile, KERNEL, ObjectFile, Reach, SymbolTable, Symbolizer, search};
use crate::capture::FileLayout;
use std::cell::LazyCell;
use std::path::PathBuf;
use std::rc::Rc;

/// The symbols of all modules, which are read together when the first is needed.
pub(super) type Modules = LazyCell<kernel::Modules, Box<dyn FnOnce() -> kernel::Modules>>;

impl Symbolizer {
    /// Returns the code that a KSYMBOL record announces, which is one function.
    pub fn kernel_function(&self, name: &str, size: u64) -> Rc<ObjectFile> {
        let own = name.to_owned();
        self.kernel_part(name, size, move || Ok(SymbolTable::of_list([(0, size, &own)]).into()))
    }

    /// Returns the module that a kernel mapping has, if it has one. Its symbols are offsets from its start.
    pub fn module(&self, path: &str) -> Option<Rc<ObjectFile>> {
        let name = kernel::module_name(path)?;
        let modules = self.modules.get_or_init(|| {
            let kallsyms = self.current_kallsyms();
            Rc::new(Modules::new(Box::new(move || kernel::modules(&kallsyms?))))
        });
        let modules = modules.clone();
        Some(self.kernel_part(path, 0, move || {
            (**modules).as_ref()?.get(&name).cloned().ok_or_else(|| "the module is not loaded now".to_owned())
        }))
    }

    fn kernel_part(
        &self,
        name: &str,
        size: u64,
        read: impl Fn() -> Result<Rc<SymbolTable>, String> + 'static,
    ) -> Rc<ObjectFile> {
        let mut parts = self.kernel_parts.borrow_mut();
        parts
            .entry((name.to_owned(), size))
            .or_insert_with(|| ObjectFile::new(FileLayout::default(), read).into())
            .clone()
    }

    pub(super) fn is_this_kernel(&self) -> bool {
        let whereabouts = self.whereabouts.borrow();
        match whereabouts.build_ids.get(KERNEL) {
            _ if self.reach == Reach::Live => true,
            Some(recorded) => kernel::build_id().is_some_and(|own| search::is_same_id(recorded, &own)),
            None => whereabouts.kernel_release == kernel::release(),
        }
    }

    /// Returns the path of a `kallsyms` that has the `modules` of the same moment beside it.
    fn current_kallsyms(&self) -> Result<PathBuf, String> {
        match self.whereabouts.borrow().kallsyms.clone() {
            Some(copy) => Ok(copy),
            None if self.is_this_kernel() => Ok("/proc/kallsyms".into()),
            None => Err("another kernel is running now".to_owned()),
        }
    }

    pub(super) fn kernel_image(&self, build_id: &[u8]) -> Result<ObjectFile, String> {
        let extent = if self.reach == Reach::Live { Extent::Everything } else { Extent::Image };
        // perf's copy may be from any boot. It is read many times faster than the kernel can write the list.
        let copy = search::cached(build_id, "kallsyms").filter(|_| extent == Extent::Image);
        let (current, vmlinux) = (self.current_kallsyms(), search::debug_file_by_id(build_id));
        if copy.is_none() && vmlinux.is_none() {
            current.clone()?;
        }
        Ok(ObjectFile::new(FileLayout::default(), move || {
            let copied = copy.as_ref().and_then(|copy| kernel::kallsyms(copy, extent).ok());
            let listed =
                copied.filter(kernel::is_whole).map_or_else(|| kernel::kallsyms(current.as_ref()?, extent), Ok);
            let linked =
                || ElfFile::open(vmlinux.as_ref().filter(|_| extent == Extent::Image)?).ok()?.symbols(None).ok();
            listed.or_else(|why| linked().ok_or(why))
        }))
    }
}
