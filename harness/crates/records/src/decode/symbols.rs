//! The fields that name the symbol or the source line at an address.

use super::{Cursor, Nest, Record, StackCopy, SymbolName, Visitor};
use crate::abi::callchain::Cut;
use crate::abi::fields::{SOURCE_FILE, SOURCE_FRAMES, SOURCE_LINE, UNKNOWN_SYMBOL};
use crate::capture::SourceFrame;
use std::rc::Rc;

/// Looks up the addresses of the process that a sample was taken in.
pub trait Locate {
    fn at(&self, address: u64) -> Place;

    /// Gives what [`at`](Locate::at) says about a frame. Most lookups are for frames, and this answer fits in two
    /// registers.
    fn frame_at(&self, address: u64) -> FrameName {
        self.at(address).as_frame()
    }

    /// Appends the user frames in a copy of the stack, as far as they can be found.
    fn unwind(&self, copy: &StackCopy, frames: &mut Vec<u64>) -> Result<(), Cut>;

    fn wants_source(&self) -> bool;

    /// Lists the function at an address, after the functions that were inlined into it there. The list is empty if the
    /// address has no debug information. An error is the path of a file that should have some.
    fn source_at(&self, address: u64) -> Result<Rc<[SourceFrame]>, &'static str>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Symbol(Located),
    /// The address lies in the file with this path, whose symbols could not be read.
    Unread(&'static str),
    /// The address has no symbol, and lies in the user's own stripped file or anonymous code with this path.
    Nameless(&'static str),
    Nowhere,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Located {
    pub name: &'static SymbolName,
    pub offset: u64,
    pub size: u64,
    /// Whether the symbol lies in a file's data, and not in its code.
    pub is_data: bool,
}

/// The function of a frame, if it is known, and whether the frame's place is `Unread` or `Nameless`.
pub type FrameName = (Option<&'static SymbolName>, bool);

impl Place {
    /// A variable is no function. In code without frame pointers, the kernel takes any word for a frame, and so also
    /// the addresses of variables.
    #[inline(always)]
    pub fn as_frame(&self) -> FrameName {
        match *self {
            Place::Symbol(Located { name, is_data: false, .. }) => (Some(name), false),
            Place::Symbol(_) | Place::Nowhere => (None, false),
            Place::Unread(_) | Place::Nameless(_) => (None, true),
        }
    }
}

#[inline(never)]
pub fn of_sample(record: &Record, symbols: &dyn Locate, out: &mut impl Visitor) {
    let (ip, addr) = (record.layout.ip(record.bytes), record.layout.addr(record.bytes));
    name_and_offset(ip, ["symbol", "symbol_offset"], symbols, out);
    name_and_offset(addr, ["addr_symbol", "addr_symbol_offset"], symbols, out);
    if let Some(ip) = ip.filter(|_| symbols.wants_source()) {
        if out.wants(SOURCE_FILE.name) || out.wants(SOURCE_LINE.name) {
            let source = source_at(ip, symbols, out);
            source.first().into_iter().for_each(|frame| position(frame, [SOURCE_FILE.name, SOURCE_LINE.name], out));
        }
        if !record.layout.has_call_stack() && out.wants(SOURCE_FRAMES.name) {
            source_frames([(ip, ip)].into_iter(), symbols, out);
        }
    }
}

#[inline(always)]
fn name_and_offset(
    address: Option<u64>,
    [name, offset]: [&'static str; 2],
    symbols: &dyn Locate,
    out: &mut impl Visitor,
) {
    if let Some(address) = address.filter(|_| out.wants(name) || out.wants(offset))
        && let Place::Symbol(found) = symbols.at(address)
    {
        out.key(name).symbol(found.name);
        out.key(offset).unsigned(found.offset);
    }
}

/// Names both ends of the branch that `entry` starts with.
pub fn of_branch(entry: Cursor, symbols: &dyn Locate, out: &mut impl Visitor) {
    for (name, address) in ["from_symbol", "to_symbol"].into_iter().zip(entry.words()) {
        match symbols.at(address) {
            Place::Symbol(found) => out.key(name).symbol(found.name),
            _ => out.key(name).word(UNKNOWN_SYMBOL),
        }
    }
}

/// Lists each frame with the functions that were inlined into it. A frame comes as its address in the sample, and an
/// address within the instruction that it is running.
pub fn source_frames(frames: impl Iterator<Item = (u64, u64)>, symbols: &dyn Locate, out: &mut impl Visitor) {
    out.key(SOURCE_FRAMES.name).open(Nest::List);
    for (address, instruction) in frames {
        let source = source_at(instruction, symbols, out);
        for (index, frame) in source.iter().chain(source.is_empty().then_some(&SourceFrame::default())).enumerate() {
            out.open(Nest::Map);
            // The function that the others were inlined into is named as in `callchain_symbols`, with its aliases.
            let is_inlined = index + 1 < source.len();
            match (symbols.frame_at(address).0.filter(|_| !is_inlined), &frame.function) {
                (Some(name), _) => out.key("function").symbol(name),
                (None, Some(function)) => out.key("function").text(function.as_bytes()),
                (None, None) => out.key("function").word(UNKNOWN_SYMBOL),
            }
            let (file, line) = frame.position.as_ref().map_or((UNKNOWN_SYMBOL, 0), |(file, line)| (file, *line));
            out.key("file").text(file.as_bytes());
            out.key("line").unsigned(line.into());
            out.flag("inlined", is_inlined);
            out.close(Nest::Map);
        }
    }
    out.close(Nest::List);
}

fn source_at(address: u64, symbols: &dyn Locate, out: &mut impl Visitor) -> Rc<[SourceFrame]> {
    symbols.source_at(address).inspect_err(|path| out.lacks_source(address, path)).unwrap_or_default()
}

fn position(frame: &SourceFrame, [file_key, line_key]: [&'static str; 2], out: &mut impl Visitor) {
    if let Some((file, line)) = &frame.position {
        out.key(file_key).text(file.as_bytes());
        out.key(line_key).unsigned((*line).into());
    }
}
