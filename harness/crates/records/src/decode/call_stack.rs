//! The fields that describe a sample's whole call stack. Its user frames may lie outside `callchain`: in a later
//! CALLCHAIN_DEFERRED record, or in a copy of the stack.

use super::{Cursor, Nest, Record, Visitor, symbols};
use crate::abi::Arch;
use crate::abi::callchain::{Cut, DEFAULT_MAX_STACK, FIRST_MARKER, USER_DEFERRED, reaches_limit};
use crate::abi::fields::{CALLCHAIN_CUT, CALLCHAIN_SYMBOLS, SOURCE_FRAMES, USER_CALLCHAIN};

/// A sample's user registers, and its copy of the stack.
pub struct StackCopy<'a> {
    pub arch: Arch,
    pub abi: u64,
    /// The bits of `sample_regs_user`, which say what the words in `registers` are.
    pub mask: u64,
    pub registers: Cursor<'a>,
    pub bytes: &'a [u8],
}

/// Finds the frames of the CALLCHAIN_DEFERRED record that has a cookie.
pub trait DeferredFrames {
    fn of(&self, cookie: u64) -> Option<&[u64]>;
}

/// Returns the cookie at the end of a callchain's words, if its user frames are deferred.
pub fn cookie(chain: Cursor) -> Option<u64> {
    chain.words().skip_while(|&word| word != USER_DEFERRED).nth(1)
}

/// `chain` has the words of `callchain`, and is empty if the sample has none.
#[inline(always)]
pub fn describe(record: &Record, chain: Cursor, copy: Option<StackCopy>, out: &mut impl Visitor) {
    let wants_frames = out.wants(CALLCHAIN_SYMBOLS.name) || out.wants(USER_CALLCHAIN.name);
    if !(wants_frames || out.wants(CALLCHAIN_CUT.name) || out.wants(SOURCE_FRAMES.name)) {
        return;
    }
    let words = || chain.words().take_while(|&word| word != USER_DEFERRED);
    let own = || words().filter(|&word| word < FIRST_MARKER);
    let limit = record.layout.most_frames.into();
    let mut cut = (chain.rest().len() / 8 >= limit && reaches_limit(own(), limit)).then_some(Cut::Limit);
    let mut unwound = Vec::with_capacity(if copy.is_some() { 64 } else { 0 });
    let deferred = record.resolved.deferred.and_then(|deferred| Some(deferred.of(cookie(chain)?)));
    let user = match (deferred, copy.zip(record.resolved.symbols)) {
        // The frames between the kernel's and the user's are missing.
        _ if cut.is_some() => None,
        (Some(Some(frames)), _) => {
            cut = reaches_limit(frames.iter().copied(), DEFAULT_MAX_STACK.into()).then_some(Cut::Limit);
            Some(frames)
        }
        (Some(None), _) => {
            cut = Some(Cut::NoRecord);
            Some(&[][..])
        }
        (None, Some((copy, symbols))) => {
            cut = symbols.unwind(&copy, &mut unwound).err();
            Some(&unwound[..])
        }
        (None, None) => None,
    };
    if let Some(frames) = user.filter(|_| out.wants(USER_CALLCHAIN.name)) {
        out.key(USER_CALLCHAIN.name).open(Nest::List);
        frames.iter().for_each(|&address| out.hex(address));
        out.close(Nest::List);
    }
    let user = user.unwrap_or_default();
    if let Some(symbols) = record.resolved.symbols {
        if out.wants(CALLCHAIN_SYMBOLS.name) {
            out.key(CALLCHAIN_SYMBOLS.name).open(Nest::List);
            let ip = record.layout.ip(record.bytes);
            for word in chain.words() {
                match word {
                    // This has just been looked up, and would only push a call out of the cache of frames.
                    ..FIRST_MARKER if Some(word) == ip => out.frame(word, symbols.at(word).as_frame()),
                    ..FIRST_MARKER => out.frame(word, symbols.frame_at(word)),
                    USER_DEFERRED => break,
                    _ => {}
                }
            }
            for &address in user {
                out.frame(address, symbols.frame_at(address));
            }
            out.close(Nest::List);
        }
        if symbols.wants_source() && out.wants(SOURCE_FRAMES.name) {
            let joined = if deferred.is_some() { user } else { &[] };
            let frames = with_calls(words()).chain(with_calls(joined.iter().copied()));
            symbols::source_frames(frames.chain(unwound.iter().map(|&address| (address, address))), symbols, out);
        }
    }
    if let Some(cut) = cut {
        out.key(CALLCHAIN_CUT.name).word(cut.name());
        record.event.into_iter().for_each(|event| event.cuts.count(cut));
    }
}

/// Pairs each frame that the kernel found with an address in its instruction. All but the first frame of a context are
/// return addresses, which lie just after their call.
fn with_calls(words: impl Iterator<Item = u64>) -> impl Iterator<Item = (u64, u64)> {
    let mut is_caller = false;
    words.filter_map(move |word| {
        let call = word.saturating_sub(std::mem::replace(&mut is_caller, word < FIRST_MARKER).into());
        is_caller.then_some((word, call))
    })
}
