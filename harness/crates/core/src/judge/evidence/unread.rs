//! Finds the fields of a sample that are not fully known. Examples are a callchain whose user frames are stored
//! elsewhere, a period that was changed and not sampled, a field that the data of an unknown bit may have shifted, and
//! a command or a file that no record identifies.

use super::shortfall::{Shortfall, UnknownBits};
use super::unresolved::{DSO, Unresolved, is_resolved};
use super::{Evidence, Row, RowKind};
use crate::spec::expect::{Matcher, Path, Term};
use perfspec_records::abi::callchain::{Cut, FIRST_MARKER, USER, USER_DEFERRED, UserFrames, reaches_limit};
use perfspec_records::abi::fields::{self, FieldInfo};
use perfspec_records::abi::record_type;
use perfspec_records::decode::FieldSet;
use perfspec_records::value::{Value, field};

/// The fields that specs about a profile mostly use.
pub(super) const OF_CODE: [FieldInfo; 3] = [fields::SYMBOL, fields::CALLCHAIN_SYMBOLS, fields::CALLCHAIN_CUT];

/// Why a field of one row is not fully known.
#[derive(Clone, Copy)]
pub enum Unread {
    Period,
    Shifted(UnknownBits),
    Unresolved(Unresolved),
    Frames {
        place: UserFrames,
        /// The number of items at the start of the list that are sure to be the start of the complete list.
        known: usize,
    },
}

impl Unread {
    pub fn why(self) -> String {
        match self {
            Unread::Period => "a step changed the period, and the event does not sample it".to_owned(),
            Unread::Shifted(UnknownBits { mask, .. }) => format!(
                "an unknown bit in {} has added bytes, which may lie ahead of this field; read it by its offset, as in `u64@40`",
                mask.name
            ),
            Unread::Unresolved(why) => why.to_string(),
            Unread::Frames { place: place @ UserFrames::Cut(_), .. } => {
                format!("{place}; `callchain_cut: absent` selects only the whole stacks")
            }
            Unread::Frames { place, .. } => place.to_string(),
        }
    }

    /// Whether the path names the marker or the cookie that end a deferred callchain.
    pub fn is_deferral(self, path: &Path) -> bool {
        let Unread::Frames { place: UserFrames::Deferred, known } = self else { return false };
        let is_at_the_end = |index: isize| matches!(index, -2 | -1) || index == known as isize;
        path.first_name() == Some(fields::CALLCHAIN.name) && path.first_index().is_some_and(is_at_the_end)
    }
}

/// Whether a matcher names the marker or the cookie of a deferred callchain, and so tests the record as it was written.
pub fn names_deferral(matcher: &Matcher) -> bool {
    matcher.terms().into_iter().any(|term| match term {
        Term::Number(number) => *number as u64 == USER_DEFERRED,
        _ => term.path().is_some_and(|path| path.is(fields::COOKIE)),
    })
}

fn is_of_frames(path: &Path) -> bool {
    path.starts_with_any(&[fields::CALLCHAIN, fields::CALLCHAIN_SYMBOLS, fields::USER_CALLCHAIN, fields::SOURCE_FRAMES])
}

impl Evidence<'_> {
    /// Whether this field can be incomplete or unresolved in any row.
    pub fn may_be_unread(&self, path: &Path) -> bool {
        is_resolved(path) || self.may_be_partial(path)
    }

    /// Whether a value that a row has in this field can be incomplete or wrong.
    pub(super) fn may_be_partial(&self, path: &Path) -> bool {
        path.starts_with_any(&fields::SOURCE)
            || self.shortfalls.iter().any(|own| {
                (own.period && path.is(fields::PERIOD))
                    || ((own.frames.is_some() || own.most_frames.is_some() || own.unwinds) && is_of_frames(path))
                    || own.unknown_bits.is_some_and(|bits| bits.may_shift(path))
            })
    }

    /// Whether [`unread`](Evidence::unread) has nothing to say about the fields in [`OF_CODE`], and no symbol in them
    /// stands for one that was not read.
    #[inline]
    pub(super) fn knows_code(&self, row: &Row) -> bool {
        matches!(row.kind, RowKind::Record { record_type: record_type::SAMPLE, unread: 0, .. })
            && row.symbols.unread.is_empty()
            && row.symbols.nameless.is_empty()
            && row.event.and_then(|event| self.shortfalls.get(event)).is_some_and(Shortfall::tells_cuts)
            && field(&row.fields, DSO).is_some()
            && row.get(fields::CALLCHAIN_CUT).is_none()
    }

    /// Adds the fields that show whether a call stack is whole, if one is needed.
    pub(super) fn with_signs_of_missing_frames(&self, needed: FieldSet) -> FieldSet {
        let of_chain = self.shortfalls.iter().any(|own| !own.tells_cuts()).then_some(fields::CALLCHAIN.name);
        let signs = FieldSet::of(of_chain.into_iter().chain([fields::CALLCHAIN_CUT.name]));
        if fields::CALL_STACK.iter().any(|field| needed.has(field.name)) { needed.and(signs) } else { needed }
    }

    /// Says why the path's value in this row is not fully known, or returns `None` if it is.
    pub fn unread(&self, path: &Path, row: &Row) -> Option<Unread> {
        let shortfall = self.shortfalls.get(row.event?).filter(|_| row.is_record(record_type::SAMPLE))?;
        if shortfall.period && path.is(fields::PERIOD) {
            return Some(Unread::Period);
        }
        if let (Some(bits), RowKind::Record { unread: 1.., .. }) = (shortfall.unknown_bits, row.kind)
            && bits.may_shift(path)
        {
            return Some(Unread::Shifted(bits));
        }
        let unresolved = self.unresolved(path, row, shortfall.watches_others);
        unresolved.map(Unread::Unresolved).or_else(|| shortfall.missing_frames(path, row))
    }
}

impl Shortfall {
    /// Whether the decoder finds every frame that was recorded, so that `callchain_cut` says all that a stack lacks.
    fn tells_cuts(&self) -> bool {
        matches!(self.frames, None | Some(UserFrames::InStackCopy | UserFrames::Deferred))
    }

    fn missing_frames(&self, path: &Path, row: &Row) -> Option<Unread> {
        if !is_of_frames(path) {
            return None;
        }
        let has_markers = path.first_name() == Some(fields::CALLCHAIN.name);
        let is_inlined = path.first_name() == Some(fields::SOURCE_FRAMES.name);
        let (place, known) = if is_inlined && !self.has_stack {
            (UserFrames::NotSampled, None)
        } else if has_markers || !self.tells_cuts() {
            self.missing_in_callchain(row, has_markers)?
        } else {
            let cut = Cut::named(row.get(fields::CALLCHAIN_CUT)?.as_str()?);
            let is_own_limit = self.most_frames.is_none() && self.frames.is_none() && !self.unwinds;
            (UserFrames::Cut(cut.filter(|_| !is_own_limit)?), None)
        };
        // A list has an item for each inlined function too, so frames cannot be counted in it.
        let known = match (known, field(&row.fields, path.first_name()?)) {
            (Some(known), _) if !is_inlined => known,
            (None, None) => return None,
            (None, Some(Value::List(items))) => items.len(),
            _ => 0,
        };
        // The length of a chain shows whether the kernel has kept to the event's limit.
        let is_of_limit =
            matches!(place, UserFrames::Cut(Cut::Limit) | UserFrames::Excluded) && has_markers && path.is_derived();
        let is_known = path.first_index().is_some_and(|index| (0..known as isize).contains(&index));
        (!is_known && !is_of_limit).then_some(Unread::Frames { place, known })
    }

    /// Says what `callchain` lacks, and how many of its words or frames come before that, unless they all do.
    fn missing_in_callchain(&self, row: &Row, has_markers: bool) -> Option<(UserFrames, Option<usize>)> {
        let Value::List(words) = row.get(fields::CALLCHAIN)? else { return None };
        let chain = words.iter().map(|word| word.number().unwrap_or(0) as u64);
        let is_frame = |word: &u64| *word < FIRST_MARKER;
        let position = |marker: u64| chain.clone().position(|word| word == marker);
        let is_cut = |limit| words.len() >= limit && reaches_limit(chain.clone().filter(is_frame), limit);
        let (place, words) = match (self.frames, self.frames.and_then(|_| position(USER_DEFERRED))) {
            (Some(place @ UserFrames::Deferred), Some(marker)) => (place, marker + 1),
            (None | Some(UserFrames::Deferred), _) => {
                return self.most_frames.is_some_and(is_cut).then_some((UserFrames::Cut(Cut::Limit), None));
            }
            (Some(place @ UserFrames::InTable), _) => (place, 0),
            (Some(place), deferred) => (place, position(USER).or(deferred).unwrap_or(words.len())),
        };
        Some((place, Some(chain.take(words).filter(|word| has_markers || is_frame(word)).count())))
    }
}
