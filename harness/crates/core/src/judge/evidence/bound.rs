//! Conditions whose names are looked up once, so that most rows are decided by a comparison or two.

use super::Row;
use super::matching::Matching;
use super::symbol_names::Shortcut;
use super::terms::Undecided;
use super::unread::OF_CODE;
use crate::spec::expect::{Condition, Expr, Matcher};
use perfspec_records::abi::fields::UNKNOWN_SYMBOL;
use perfspec_records::value::Value;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::cmp::Ordering;

type Ranges = Vec<(i128, i128)>;

/// A condition with more ranges than this is left to [`Matching`], which uses a binary search.
const MOST_RANGES: usize = 16;

pub struct Bound<'a> {
    pub condition: &'a Condition,
    /// Whether the answer depends on nothing in the row but the field.
    is_of_value: bool,
    /// The ranges of numbers that meet the condition, if they can be worked out in advance.
    numbers: Option<Ranges>,
    /// The last text that was decided, with its answer.
    last: Option<(Value, bool)>,
    /// The answer for each symbol or other lasting text that was decided, by the text's address.
    lasting: FxHashMap<*const str, bool>,
    /// Whether the answer depends on nothing but the field in a row with [known code](Row::has_known_code).
    is_of_code: bool,
    /// The answer for such a row that lacks the field, once there has been one.
    if_absent: Option<bool>,
    shortcut: Option<Shortcut>,
}

impl<'a> Bound<'a> {
    pub fn new(condition: &'a Condition, matching: &Matching<'_>) -> Bound<'a> {
        let ignores_row = !condition.matcher.terms().iter().any(|term| term.is_of_row());
        let is_of_value = ignores_row && !matching.evidence.may_be_partial(&condition.path);
        let is_of_code = ignores_row && condition.path.starts_with_any(&OF_CODE);
        let numbers = is_of_value.then(|| numbers(&condition.matcher, matching)).flatten();
        Bound {
            condition,
            is_of_value,
            numbers: numbers.filter(|ranges| ranges.len() <= MOST_RANGES),
            last: None,
            lasting: FxHashMap::default(),
            is_of_code,
            if_absent: None,
            shortcut: Shortcut::of(condition),
        }
    }

    /// Returns the answer, or `None` if the field cannot be compared.
    #[inline(always)]
    fn answer(&mut self, row: &Row, matching: &Matching<'_>) -> Option<bool> {
        if let Some(shortcut) = self.shortcut.as_ref().filter(|_| row.has_known_code) {
            return Some(shortcut.holds(row));
        }
        let value = row.value(&self.condition.path);
        if let Some((number, ranges)) = value.as_deref().and_then(Value::number).zip(self.numbers.as_ref()) {
            return Some(ranges.iter().any(|&(low, high)| low <= number && number <= high));
        }
        let is_plain = self.is_of_code && row.has_known_code;
        match (value.as_deref(), &self.last) {
            (None, _) if is_plain => self.if_absent.or_else(|| {
                self.if_absent = self.decide(None, row, matching);
                self.if_absent
            }),
            (Some(list @ Value::List(_)), _) if is_plain => matching
                .answer_as_recorded(self.condition, list, row)
                .or_else(|| self.decide(Some(list), row, matching)),
            (Some(Value::Text(Cow::Borrowed(text))), _) => self
                .lasting
                .get(&std::ptr::from_ref(*text))
                .copied()
                .or_else(|| self.decide(value.as_deref(), row, matching)),
            (Some(Value::Text(text)), Some((Value::Text(last), holds))) if text == last => Some(*holds),
            (value, _) => self.decide(value, row, matching),
        }
    }

    #[inline(never)]
    fn decide(&mut self, value: Option<&Value>, row: &Row, matching: &Matching<'_>) -> Option<bool> {
        let holds = match matching.answer(self.condition, row) {
            Err(Undecided::Absent) => return Some(false),
            answer => answer.ok()?,
        };
        // `[unknown]` is not cached, because it may also mean a symbol that was not read.
        if let Some(text @ Value::Text(name)) = value.filter(|_| self.is_of_value)
            && name != UNKNOWN_SYMBOL
        {
            match name {
                Cow::Borrowed(name) => _ = self.lasting.insert(*name, holds),
                Cow::Owned(_) => self.last = Some((text.clone(), holds)),
            }
        }
        Some(holds)
    }

    #[inline]
    pub fn holds(&mut self, row: &Row, matching: &Matching<'_>) -> bool {
        self.answer(row, matching).unwrap_or_else(|| matching.holds(self.condition, row))
    }

    /// Whether a number that is not a row's field, such as a difference, meets the condition.
    pub fn holds_for(&self, number: i128, matching: &Matching<'_>) -> bool {
        // A negative number matches the same bits as an unsigned number only in a field, so skip those ranges.
        let ranges = self.numbers.as_ref().filter(|_| i64::try_from(number).is_ok());
        ranges.is_some_and(|ranges| ranges.iter().any(|&(low, high)| low <= number && number <= high))
            || matching.holds_for(self.condition, number)
    }
}

/// Conditions that a row must all meet.
pub struct AllBound<'a> {
    pub conditions: &'a [Condition],
    pub each: Vec<Bound<'a>>,
}

impl<'a> AllBound<'a> {
    pub fn new(conditions: &'a [Condition], matching: &Matching<'_>) -> AllBound<'a> {
        AllBound { conditions, each: conditions.iter().map(|condition| Bound::new(condition, matching)).collect() }
    }

    #[inline]
    pub fn hold(&mut self, row: &Row, matching: &Matching<'_>) -> bool {
        for bound in &mut self.each {
            match bound.answer(row, matching) {
                Some(true) => {}
                Some(false) => return false,
                None => return matching.all(self.conditions, row),
            }
        }
        true
    }
}

fn numbers(matcher: &Matcher, matching: &Matching<'_>) -> Option<Ranges> {
    let only = |expr: &Expr| matching.whole_ranges(expr).filter(|ranges| ranges.len() == 1).map(|ranges| ranges[0]);
    match matcher {
        Matcher::Is { number: Some(expr), .. } => {
            let ranges = matching.whole_ranges(expr)?;
            let same_bits = ranges
                .iter()
                .filter(|range| range.0 < 0)
                .map(|&(low, high)| (low + (1 << 64), high.min(-1) + (1 << 64)));
            Some(same_bits.chain(ranges.iter().copied()).collect())
        }
        Matcher::Compare(orders, expr) => {
            let (low, high) = only(expr)?;
            let side = |order: &Ordering| match order {
                Ordering::Less => (i128::MIN, low - 1),
                Ordering::Equal => (low, high),
                Ordering::Greater => (high + 1, i128::MAX),
            };
            Some(orders.iter().map(side).collect())
        }
        Matcher::Range(low, high) => {
            Some((only(low)?.0, only(high)?.1)).filter(|(low, high)| low <= high).map(|range| vec![range])
        }
        Matcher::List(all) | Matcher::AnyOf(all) if !all.is_empty() => {
            Some(all.iter().map(|one| numbers(one, matching)).collect::<Option<Vec<_>>>()?.concat())
        }
        _ => None,
    }
}
