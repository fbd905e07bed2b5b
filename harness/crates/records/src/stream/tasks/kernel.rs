//! Tracks where the kernel's code lay during a recording: its image, its modules, and what KSYMBOL records announce.

use super::space::AddressSpace;
use crate::symbols::{KERNEL, ObjectFile, Symbolizer};
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

/// A file, and the distance from its symbols' addresses to those in the recording.
pub type Placed = (Rc<ObjectFile>, u64);

#[derive(Default)]
pub struct KernelCode {
    /// The name of a symbol in the image, and its address during the recording. An empty name means the image's start.
    anchor: Option<(String, u64)>,
    image: OnceCell<Option<Placed>>,
    /// The space holds indexes into `parts`.
    space: AddressSpace,
    parts: Vec<Placed>,
    pub has_samples: Cell<bool>,
}

impl KernelCode {
    pub fn anchor(&mut self, symbol: &str, address: u64) {
        (self.anchor, self.image) = (Some((symbol.to_owned(), address)), OnceCell::new());
    }

    /// Places a file whose symbols are offsets from its start, or removes what is there.
    pub fn place(&mut self, start: u64, len: u64, file: Option<Rc<ObjectFile>>) {
        self.space.map(start, len, if file.is_some() { self.parts.len() as u32 } else { u32::MAX });
        self.parts.extend(file.map(|file| (file, start)));
    }

    /// Returns `None` if the image's symbols are needed and cannot be used.
    pub fn at(&self, address: u64, symbolizer: &Symbolizer) -> Option<&Placed> {
        let part = self.space.span(address).file.and_then(|index| self.parts.get(index as usize));
        part.or_else(|| self.image.get_or_init(|| self.place_image(symbolizer)).as_ref())
    }

    /// Warns, at the first sample in the kernel, if the image cannot be placed. In other samples, a kernel address is
    /// mostly just a negative number.
    #[cold]
    pub fn meet_sample(&self, symbolizer: &Symbolizer) {
        self.has_samples.set(true);
        let is_placed = self.image.get_or_init(|| self.place_image(symbolizer)).is_some();
        if !is_placed && symbolizer.kernel().is_some_and(|kernel| kernel.table().is_some()) {
            symbolizer.note_unusable(KERNEL, "the capture does not say where the kernel was loaded");
        }
    }

    /// Finds the image's bias, which KASLR changes at each boot.
    fn place_image(&self, symbolizer: &Symbolizer) -> Option<Placed> {
        if symbolizer.has_same_boot() {
            return Some((symbolizer.kernel()?, 0));
        }
        let (symbol, then) = self.anchor.as_ref().filter(|&&(_, then)| then != 0)?;
        let kernel = symbolizer.kernel()?;
        let table = kernel.table()?;
        let names = if symbol.is_empty() { &["_text", "_stext"][..] } else { &[symbol.as_str()] };
        let now = names.iter().find_map(|name| table.start_of(name))?;
        Some((kernel, then.wrapping_sub(now)))
    }
}
