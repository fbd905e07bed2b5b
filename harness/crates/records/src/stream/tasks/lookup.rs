//! Says what lies at an address of the process that a sample was taken in: its symbol, its source and its unwind rule.

use super::images::{Images, KERNEL_HALF};
use crate::abi::callchain::{Cut, FIRST_MARKER};
use crate::capture::{SourceFrame, Unwinding};
use crate::decode::{FrameName, Locate, Located, Place, StackCopy};
use crate::demangle::STUB_SUFFIX;
use crate::symbols::KERNEL;
use crate::unwind::{self, Code, Frame};
use std::cell::Cell;
use std::rc::Rc;

/// The answers for the latest addresses, each with the [era](Images::era) in which it holds.
pub struct Cache<T, const SIZE: usize>(Box<[Cell<(u64, u64, T)>; SIZE]>);

impl<T: Copy, const SIZE: usize> Cache<T, SIZE> {
    fn new(blank: T) -> Self {
        Cache(
            vec![Cell::new((0, 0, blank)); SIZE].into_boxed_slice().try_into().ok().expect("the length is the array's"),
        )
    }

    #[inline(always)]
    fn get(&self, address: u64, era: u64, look_up: impl FnOnce() -> T) -> T {
        let entry = &self.0[((address ^ era).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize % SIZE];
        match entry.get() {
            (own, then, answer) if (own, then) == (address, era) => answer,
            _ => {
                let answer = look_up();
                entry.set((address, era, answer));
                answer
            }
        }
    }
}

pub struct Caches {
    /// A sample's `ip` is looked up several times in a row, and otherwise repeats only in a tight loop.
    places: Cache<Place, 256>,
    /// Most frames of a profile are among its few thousand busiest calls.
    frames: Cache<FrameName, 4096>,
}

impl Default for Caches {
    fn default() -> Caches {
        Caches { places: Cache::new(Place::Nowhere), frames: Cache::new((None, false)) }
    }
}

impl Images {
    #[inline(never)]
    fn look_up(&self, address: u64) -> Place {
        if address >= FIRST_MARKER {
            return Place::Nowhere;
        } else if address >= KERNEL_HALF {
            let placed = self.kernel.at(address, &self.symbolizer);
            let Some((table, bias)) = placed.and_then(|(file, bias)| Some((file.table()?, bias))) else {
                return Place::Unread(KERNEL);
            };
            return table.at(address.wrapping_sub(*bias)).map_or(Place::Nowhere, Place::Symbol);
        }
        let Some(image) = self.image_reaching(self.pid.get(), address) else { return Place::Nowhere };
        let table = image.file.as_ref().and_then(|file| file.table());
        match table.and_then(|table| table.at(address.wrapping_sub(image.bias))) {
            Some(found) => Place::Symbol(Located { is_data: image.has_data_at(address), ..found }),
            None if table.is_none() && !image.is_bare => Place::Unread(image.path),
            None if image.is_users_own && table.is_none_or(|table| table.is_stripped) => Place::Nameless(image.path),
            None => Place::Nowhere,
        }
    }

    fn name_at(&self, address: u64) -> &'static str {
        if let Place::Symbol(found) = self.at(address) { found.name.text() } else { "" }
    }
}

impl Locate for Images {
    #[inline]
    fn at(&self, address: u64) -> Place {
        self.caches.places.get(address, self.era(address), || self.look_up(address))
    }

    fn frame_at(&self, address: u64) -> FrameName {
        self.caches.frames.get(address, self.era(address), || self.at(address).as_frame())
    }

    fn unwind(&self, copy: &StackCopy, frames: &mut Vec<u64>) -> Result<(), Cut> {
        unwind::unwind(copy, self, frames)
    }

    fn wants_source(&self) -> bool {
        self.symbolizer.wants_source
    }

    fn source_at(&self, address: u64) -> Result<Rc<[SourceFrame]>, &'static str> {
        let Some(image) = self.image_at(self.pid.get(), address).filter(|image| !image.is_bare) else {
            return Ok(Rc::default());
        };
        let file = image.file.as_ref().ok_or(image.path)?;
        let frames = file.source_at(address.wrapping_sub(image.bias)).unwrap_or_default();
        if frames.is_empty()
            && image.is_users_own
            && !image.has_data_at(address)
            && !is_from_linker(self.name_at(address))
        {
            file.note_missing_source();
            return Err(image.path);
        }
        Ok(frames)
    }
}

/// Whether a function is one that the linker or the C runtime adds to every program, and that has no source lines.
fn is_from_linker(name: &str) -> bool {
    const OF_RUNTIME: [&str; 8] = [
        "_start",
        "_init",
        "_fini",
        "frame_dummy",
        "register_tm_clones",
        "deregister_tm_clones",
        "__do_global_dtors_aux",
        "call_weak_fn",
    ];
    name.ends_with(STUB_SUFFIX) || OF_RUNTIME.contains(&name)
}

impl Code for Images {
    #[inline]
    fn code_at(&self, address: u64) -> Frame {
        let Some(image) = self.image_at(self.pid.get(), address) else { return Frame::Unmapped };
        let unwinding = match &image.file {
            _ if image.path == "[uprobes]" => return Frame::Uprobe,
            _ if image.is_bare => return Frame::Generated,
            Some(file) => file.unwinding_at(address.wrapping_sub(image.bias)),
            None => return Frame::InFile(Unwinding::Uncovered.into()),
        };
        match *unwinding {
            _ if image.is_vdso && self.name_at(address.wrapping_add(1)) == "__kernel_rt_sigreturn" => {
                Frame::SignalReturn
            }
            Unwinding::Uncovered if self.name_at(address).ends_with(STUB_SUFFIX) => Frame::Stub,
            _ => Frame::InFile(unwinding),
        }
    }
}
