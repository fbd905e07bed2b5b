//! Decides whether rows meet conditions.
//!
//! An answer is yes, no or undecided, and the negation of an undecided answer is undecided too. So a value that cannot
//! be compared never counts as "not equal". Its condition is noted as undecidable, which fails the expectation.

use super::naming::hex_bytes;
use super::symbol_names::SymbolNames;
use super::terms::{Meaning, Terms, Undecided, overflow};
use super::unread::{Unread, names_deferral};
use super::{Evidence, Row, Summary, unnamed};
use crate::judge::Compared;
use crate::spec::expect::{Condition, Expr, Matcher, Path, Term};
use crate::spec::syntax::Location;
use perfspec_records::abi::fields::{Role, UNKNOWN_SYMBOL};
use perfspec_records::text::matches_pattern;
use perfspec_records::value::Value;
use std::borrow::Cow;
use std::cell::RefCell;
use std::cmp::Ordering;
use std::iter::{once, once_with};
use std::mem::discriminant;
use std::rc::Rc;

type Answer = Result<bool, Undecided>;

/// A part of an expectation that could not be decided.
pub struct Undecidable {
    pub at: Location,
    /// The field that could not be decided, or an empty string.
    pub field: String,
    pub message: String,
}

/// The left side of a comparison.
#[derive(Clone, Copy)]
enum Seen<'v> {
    Absent,
    Field(&'v Value),
    /// A count, a sum or a share, as a numerator and a denominator. The numerator may exceed 64 bits.
    Quantity(i128, i128),
}

pub struct Matching<'a> {
    pub evidence: &'a Evidence<'a>,
    terms: Terms<'a>,
    symbol_names: SymbolNames,
    undecidable: RefCell<Vec<Undecidable>>,
}

impl<'a> Matching<'a> {
    pub fn new(evidence: &'a Evidence<'a>) -> Matching<'a> {
        Matching {
            evidence,
            terms: Terms::new(evidence),
            symbol_names: SymbolNames::default(),
            undecidable: RefCell::default(),
        }
    }

    /// Makes a context that shares the named selections with this one, and has its own list of undecidable conditions.
    pub fn sibling(&self) -> Matching<'a> {
        let mut sibling = Matching::new(self.evidence);
        sibling.terms.selected = self.terms.selected.clone();
        sibling
    }

    /// Lets later conditions refer to a selection.
    pub fn name(&self, name: &str, rows: Summary) {
        self.terms.selected.borrow_mut().insert(name.to_owned(), rows);
    }

    /// Makes `previous` in an expression refer to this row.
    pub fn follow(&self, row: &Rc<Row>) {
        self.terms.previous.replace(Some(row.clone()));
    }

    /// Returns what was noted as undecidable since the last call, with at most one entry for each place in the spec.
    pub fn take_undecidable(&self) -> Vec<Undecidable> {
        self.undecidable.take()
    }

    pub fn withdraw_undecidable(&self, at: Location) {
        self.undecidable.borrow_mut().retain(|known| known.at != at);
    }

    pub fn note_undecidable(&self, at: Location, field: &str, message: impl FnOnce() -> String) {
        let mut undecidable = self.undecidable.borrow_mut();
        if undecidable.iter().all(|known| known.at != at) {
            undecidable.push(Undecidable { at, field: field.to_owned(), message: message() });
        }
    }

    pub(super) fn cannot_compare(&self, Condition { at, path, written, .. }: &Condition, why: &str) {
        self.note_undecidable(*at, &path.to_string(), || format!("{path} cannot be compared with {written}: {why}"));
    }

    /// Whether the row meets every condition. One definite mismatch settles the answer, even if other conditions are
    /// undecidable.
    pub fn all(&self, conditions: &[Condition], row: &Row) -> bool {
        let mut undecided = Vec::new();
        for condition in conditions {
            match self.answer(condition, row) {
                Ok(true) => {}
                Ok(false) | Err(Undecided::Absent) => return false,
                Err(Undecided::Incomparable(why)) => undecided.push((condition, why)),
            }
        }
        undecided.iter().for_each(|(condition, why)| self.cannot_compare(condition, why));
        undecided.is_empty()
    }

    pub fn holds(&self, condition: &Condition, row: &Row) -> bool {
        self.all(std::slice::from_ref(condition), row)
    }

    pub fn holds_for(&self, condition: &Condition, number: i128) -> bool {
        self.holds_for_fraction(condition, number, 1)
    }

    pub fn holds_for_fraction(&self, condition: &Condition, numerator: i128, denominator: i128) -> bool {
        let answer = self.matches(&condition.matcher, condition.role, Seen::Quantity(numerator, denominator), None);
        if let Err(Undecided::Incomparable(why)) = &answer {
            self.cannot_compare(condition, why);
        }
        answer == Ok(true)
    }

    /// Whether the condition would hold if the row's field had this value.
    pub fn would_hold(&self, matcher: &Matcher, role: Role, value: &Value, row: &Row) -> bool {
        self.matches(matcher, role, Seen::Field(value), Some(row)) == Ok(true)
    }

    /// Returns the ranges of numbers that an expression evaluates to, rounded to whole numbers.
    pub fn ranges(&self, expr: &Expr, row: Option<&Row>) -> Vec<(i128, i128)> {
        match self.terms.meaning(expr, row).as_deref() {
            Ok(Meaning::Numbers { ranges, scale }) => {
                ranges.iter().map(|(low, high)| (low / scale, high / scale)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Returns the ranges that an expression evaluates to in every row, if their ends are whole numbers that fit a
    /// field.
    pub(super) fn whole_ranges(&self, expr: &Expr) -> Option<Vec<(i128, i128)>> {
        match self.terms.meaning(expr, None).as_deref() {
            Ok(Meaning::Numbers { ranges, scale: 1 }) if ranges.iter().all(|range| fits_a_field(range.0)) => {
                Some(ranges.clone())
            }
            _ => None,
        }
    }

    /// Returns the single number that an expression evaluates to, or says why there is none.
    pub fn number(&self, expr: &Expr) -> Result<f64, String> {
        match self.terms.meaning(expr, None).as_deref() {
            Ok(Meaning::Numbers { ranges, scale }) if ranges.len() == 1 => Ok(ranges[0].0 as f64 / *scale as f64),
            Err(Undecided::Incomparable(why)) => Err(why.clone()),
            _ => Err("the expression is not a single number".to_owned()),
        }
    }

    /// Returns the condition as the spec wrote it. If its value depends on the run, that value follows in brackets.
    pub fn wanted(&self, condition: &Condition, row: Option<&Row>) -> Compared {
        let written = &condition.written;
        let (Matcher::Is { number: Some(expr), .. } | Matcher::Compare(_, expr)) = &condition.matcher else {
            return written.clone().into();
        };
        let meaning = self.terms.meaning(expr, row);
        let Ok(Meaning::Numbers { ranges, scale }) = meaning.as_deref() else { return written.clone().into() };
        let [(low, high)] = ranges[..] else { return written.clone().into() };
        let is_measured = expr.terms().any(|term| term.is_measured());
        let text = match low % scale {
            _ if !is_measured => written.clone(),
            0 => format!("{written} ({})", low / scale),
            _ => format!("{written} ({:.2})", low as f64 / *scale as f64),
        };
        let is_exact = matches!(condition.matcher, Matcher::Is { .. }) && low == high && !is_measured;
        Compared { text, number: Some(low / scale), is_exact }
    }

    /// Returns the two ends of the condition's range, if it is a range that depends on the run.
    pub fn measured_range(&self, condition: &Condition, row: &Row) -> Option<(i128, i128)> {
        let Matcher::Range(low, high) = &condition.matcher else { return None };
        [low, high].iter().flat_map(|end| end.terms()).find(|term| term.is_measured())?;
        let number = |end| match self.terms.meaning(end, Some(row)).as_deref() {
            Ok(Meaning::Numbers { ranges, scale }) => ranges.first().map(|(first, _)| first / scale),
            _ => None,
        };
        number(low).zip(number(high))
    }

    /// Evaluates one condition. Unlike `holds`, this does not note an undecidable condition.
    pub fn answer(&self, condition: &Condition, row: &Row) -> Answer {
        let value = match row.with_unnamed_for(condition) {
            Some((_, file)) if condition.role != Role::Symbol => {
                return Err(Undecided::Incomparable(unnamed::why(file)));
            }
            Some((value, _)) => Some(Cow::Owned(value)),
            None => row.value(&condition.path),
        };
        let seen = value.as_deref().map_or(Seen::Absent, Seen::Field);
        match self.evidence.unread(&condition.path, row) {
            Some(unread) => self.matches_in_part(&condition.matcher, condition, seen, unread, row),
            None => self.matches(&condition.matcher, condition.role, seen, Some(row)),
        }
    }

    /// Evaluates one condition on a field that is known to be complete. Returns `None` if it is undecided.
    pub(super) fn answer_as_recorded(&self, condition: &Condition, value: &Value, row: &Row) -> Option<bool> {
        self.matches(&condition.matcher, condition.role, Seen::Field(value), Some(row)).ok()
    }

    /// Matches a field that is only partly known. The answer is undecided if the unknown part could change it.
    #[cold]
    fn matches_in_part(
        &self,
        matcher: &Matcher,
        condition: &Condition,
        seen: Seen<'_>,
        unread: Unread,
        row: &Row,
    ) -> Answer {
        let Condition { path, role, .. } = condition;
        let test = |matcher: &Matcher| self.matches_in_part(matcher, condition, seen, unread, row);
        let as_recorded = || self.matches(matcher, *role, seen, Some(row));
        let item = |matcher: &Matcher, item: &Value| self.matches(matcher, *role, Seen::Field(item), Some(row));
        let rest = || Err(Undecided::Incomparable(unread.why()));
        let known = match (seen, unread) {
            (Seen::Field(Value::List(items)), Unread::Frames { known, .. }) => Some(&items[..known.min(items.len())]),
            _ => None,
        };
        match (matcher, known) {
            (Matcher::Absent, Some(_)) => as_recorded(),
            (Matcher::Absent, None) if path.first_index().is_none() && !matches!(unread, Unread::Shifted(_)) => {
                as_recorded()
            }
            (Matcher::Not(inner), _) => test(inner).map(|holds| !holds),
            (Matcher::AnyOf(options), _) | (Matcher::List(options), None) => some(options.iter().map(test)),
            (Matcher::AllOf(all), _) => every(all.iter().map(test)),
            (Matcher::Contains(inner), Some(known)) if !names_deferral(inner) => {
                some(once(self.contains(inner, *role, known, Some(row))).chain(once_with(rest)))
            }
            (Matcher::Contains(_), None) if matches!(unread, Unread::Unresolved(_)) => {
                some([as_recorded(), rest()].into_iter())
            }
            (Matcher::Each(inner), Some(known)) => every(known.iter().map(|one| item(inner, one)).chain([rest()])),
            _ if names_deferral(matcher) && (known.is_some() || unread.is_deferral(path)) => as_recorded(),
            (Matcher::StartsWith(all) | Matcher::List(all), Some(known)) => {
                let more = match matcher {
                    Matcher::List(_) if all.len() < known.len() => Ok(false),
                    Matcher::StartsWith(_) if all.len() <= known.len() => Ok(true),
                    _ => rest(),
                };
                every(all.iter().zip(known).map(|(matcher, one)| item(matcher, one)).chain([more]))
            }
            _ => rest(),
        }
    }

    /// Notes the place as undecidable if this row's value is not fully known. The cookie of a deferred callchain is
    /// known, though it is not a frame.
    pub fn note_if_unread(&self, at: Location, path: &Path, row: &Row) {
        if let Some(unread) = self.evidence.unread(path, row).filter(|unread| !unread.is_deferral(path)) {
            self.note_undecidable(at, &path.to_string(), || format!("{path} is not known: {}", unread.why()));
        } else if let Some((_, file)) = row.with_unnamed(path) {
            self.note_undecidable(at, &path.to_string(), || format!("{path} is not known: {}", unnamed::why(file)));
        }
    }

    fn matches(&self, matcher: &Matcher, role: Role, seen: Seen<'_>, row: Option<&Row>) -> Answer {
        let test = |matcher: &Matcher| self.matches(matcher, role, seen, row);
        let item = |matcher: &Matcher, item: &Value| self.matches(matcher, role, Seen::Field(item), row);
        let in_order = |matchers: &[Matcher], items: &[Value]| {
            every(matchers.iter().zip(items).map(|(matcher, one)| item(matcher, one)))
        };
        let is_nameless = |address: u64| row.is_some_and(|row| row.nameless_file(address.into()).is_some());
        match (matcher, seen) {
            // The value is an address in place of a symbol that was not read.
            (Matcher::Absent, Seen::Field(&Value::Hex(address))) if role == Role::Symbol => {
                self.evidence.rule_out(UNKNOWN_SYMBOL, address.into(), row).map(|()| is_nameless(address))
            }
            (Matcher::Is { text, .. }, Seen::Field(&Value::Hex(address))) if role == Role::Symbol => {
                self.evidence.rule_out(text, address.into(), row).map(|()| text == UNKNOWN_SYMBOL)
            }
            (Matcher::Absent, Seen::Field(Value::Text(text))) if &**text == "absent" => Err(Undecided::Incomparable(
                "the field holds the text `absent`; write \"== absent\" for that".to_owned(),
            )),
            (Matcher::Absent, _) => Ok(matches!(seen, Seen::Absent)),
            (Matcher::Not(inner), _) => test(inner).map(|holds| !holds),
            (Matcher::List(all), Seen::Field(Value::List(items))) => {
                Ok(all.len() == items.len() && in_order(all, items)?)
            }
            (Matcher::List(options), Seen::Absent) if options.is_empty() => Err(Undecided::Absent),
            (Matcher::List(options), _) if options.is_empty() => Err(not_a("a list")),
            (Matcher::List(options) | Matcher::AnyOf(options), _) => some(options.iter().map(test)),
            (Matcher::AllOf(all), _) => every(all.iter().map(test)),
            (_, Seen::Absent) => Err(Undecided::Absent),
            (Matcher::Is { text, number }, _) => self.is(text, number.as_ref(), role, seen, row),
            (Matcher::Compare(orders, expr), _) => self.numeric(expr, role, seen, row, |number, ranges| {
                every(ranges.iter().map(|&(low, high)| Ok(orders.contains(&place(number, low, high)))))
            }),
            (Matcher::Range(low, high), _) => self.within(low, high, role, seen, row),
            (Matcher::MultipleOf(expr), _) => self.numeric(expr, role, seen, row, |number, ranges| {
                some(ranges.iter().map(|&(unit, _)| match number.checked_rem(unit) {
                    Some(rest) => Ok(rest == 0),
                    None => Err(Undecided::Incomparable("nothing is a multiple of 0".to_owned())),
                }))
            }),
            (Matcher::StartsWith(all), Seen::Field(Value::List(items))) => {
                Ok(all.len() <= items.len() && in_order(all, items)?)
            }
            (Matcher::EndsWith(all), Seen::Field(Value::List(items))) => {
                Ok(all.len() <= items.len() && in_order(all, &items[items.len() - all.len()..])?)
            }
            (Matcher::Contains(inner), Seen::Field(Value::List(items))) => self.contains(inner, role, items, row),
            (Matcher::Each(inner), Seen::Field(Value::List(items))) => {
                Ok(!items.is_empty() && every(items.iter().map(|one| item(inner, one)))?)
            }
            _ => Err(not_a("a list")),
        }
    }

    fn contains(&self, matcher: &Matcher, role: Role, items: &[Value], row: Option<&Row>) -> Answer {
        some(items.iter().map(|item| self.matches(matcher, role, Seen::Field(item), row)))
    }

    /// Scales the seen number and the expression to a common denominator, and passes both to `test`.
    fn numeric(
        &self,
        expr: &Expr,
        role: Role,
        seen: Seen<'_>,
        row: Option<&Row>,
        test: impl FnOnce(i128, &[(i128, i128)]) -> Answer,
    ) -> Answer {
        let meaning = self.terms.meaning(expr, row)?;
        let Meaning::Numbers { ranges, scale } = &*meaning else {
            return Err(Undecided::Incomparable("the wanted value is not a number".to_owned()));
        };
        match seen {
            Seen::Quantity(numerator, denominator) => {
                let scaled =
                    |&(low, high): &(i128, i128)| low.checked_mul(denominator).zip(high.checked_mul(denominator));
                let ranges: Vec<_> = ranges.iter().map(scaled).collect::<Option<_>>().ok_or_else(overflow)?;
                test(numerator.checked_mul(*scale).ok_or_else(overflow)?, &ranges)
            }
            // A CPU that the run may not use is text, and so equals no number.
            Seen::Field(Value::Text(_)) if role != Role::Traced => Ok(false),
            Seen::Field(value) => {
                for term in expr.terms() {
                    if let (Term::Symbol(name), Some(address)) = (term, value.number()) {
                        self.evidence.rule_out(name, address, row)?;
                    }
                }
                let fits = |end: i128| fits_a_field(if *scale == 1 { end } else { end / scale });
                if !fits(ranges[0].0) || !fits(ranges[ranges.len() - 1].0) {
                    return Err(overflow());
                }
                let number = value.number().ok_or_else(|| not_a("a number"))?;
                test(number.checked_mul(*scale).ok_or_else(overflow)?, ranges)
            }
            Seen::Absent => Err(Undecided::Absent),
        }
    }

    /// Matches a range. If both ends have several values, as for a region that is mapped twice, they are paired in
    /// order.
    fn within(&self, low: &Expr, high: &Expr, role: Role, seen: Seen<'_>, row: Option<&Row>) -> Answer {
        let (mut from_low, mut to_high) = (Vec::new(), Vec::new());
        let is_number = self.numeric(low, role, seen, row, |number, ranges| {
            from_low.extend(ranges.iter().map(|&(start, _)| number >= start));
            Ok(true)
        })? && self.numeric(high, role, seen, row, |number, ranges| {
            to_high.extend(ranges.iter().map(|&(_, end)| number <= end));
            Ok(true)
        })?;
        let holds = is_number && from_low.into_iter().zip(to_high).any(|(from_low, to_high)| from_low && to_high);
        if !holds && self.ranges(low, row).iter().zip(self.ranges(high, row)).all(|(low, high)| low.0 > high.1) {
            return Err(Undecided::Incomparable("the range ends before it starts".to_owned()));
        }
        Ok(holds)
    }

    fn is(&self, text: &str, expr: Option<&Expr>, role: Role, seen: Seen<'_>, row: Option<&Row>) -> Answer {
        let meaning = expr.map(|expr| self.terms.meaning(expr, row)).transpose()?;
        match (seen, meaning.as_deref(), expr) {
            (Seen::Field(value), Some(Meaning::Other(other)), _) if discriminant(value) == discriminant(other) => {
                Ok(value == other)
            }
            (_, Some(Meaning::Other(_)), _) => {
                Err(Undecided::Incomparable("the two values have different types".to_owned()))
            }
            (Seen::Field(Value::Text(seen)), ..) if matches!(role, Role::Symbol | Role::Function) => {
                Ok(self.symbol_names.means(text, seen))
            }
            (Seen::Field(Value::Text(_)), ..)
                if role == Role::TaskName && self.evidence.unnamed_threads.iter().any(|name| name == text) =>
            {
                Err(Undecided::Incomparable(format!("no thread called perfspec_thread(\"{text}\")")))
            }
            (Seen::Field(Value::Text(seen)), ..) => {
                Ok(self.path_of(text, role).map_or_else(|| matches_pattern(text, seen), |path| path == seen))
            }
            (Seen::Field(Value::Bytes(bytes)), number, _) => bytes_are(text, number, bytes),
            (_, _, Some(expr)) => self.numeric(expr, role, seen, row, |number, ranges| {
                // A negative number also matches the same bits in an unsigned field.
                let same_bits = u64::try_from(number)
                    .ok()
                    .filter(|_| matches!(seen, Seen::Field(_)))
                    .map(|bits| i128::from(bits as i64));
                Ok(contains(ranges, number) || same_bits.is_some_and(|number| contains(ranges, number)))
            }),
            (Seen::Field(value), ..) if role == Role::RecordType => {
                Ok(value.number().is_some_and(|number| number.to_string() == text))
            }
            _ => Err(not_a("text")),
        }
    }

    /// Returns the real path of a file or a cgroup that the spec names.
    pub fn path_of(&self, name: &str, role: Role) -> Option<&str> {
        let ledger = self.evidence.ledger();
        match role {
            Role::File if name == "workload" && self.evidence.has_ledger() => Some(&ledger.executable),
            Role::File => ledger.files.iter().find(|file| file.name == name).map(|file| &*file.path),
            Role::CgroupPath => ledger.cgroups.iter().find(|cgroup| cgroup.name == name).map(|cgroup| &*cgroup.path),
            _ => None,
        }
    }
}

fn fits_a_field(number: i128) -> bool {
    (i128::from(i64::MIN)..=i128::from(u64::MAX)).contains(&number)
}

fn not_a(wanted: &str) -> Undecided {
    Undecided::Incomparable(format!("the field is not {wanted}"))
}

/// Compares bytes with hex text. `number` is set if the text also parses as a number, which happens where the loader
/// could not know that the field holds bytes.
fn bytes_are(text: &str, number: Option<&Meaning>, bytes: &[u8]) -> Answer {
    let hex = hex_bytes(bytes);
    if matches_pattern(&text.to_ascii_lowercase(), &hex) {
        return Ok(true);
    }
    let is_hex = text.chars().all(|symbol| symbol.is_ascii_hexdigit() || symbol == '*');
    match number {
        Some(Meaning::Numbers { ranges, .. }) if i128::from_str_radix(&hex, 16) == Ok(ranges[0].0) => {
            Err(Undecided::Incomparable(format!("bytes are written as hex in quotes, such as \"{hex}\"")))
        }
        _ if !is_hex => Err(Undecided::Incomparable("the field is bytes, which are written as hex".to_owned())),
        _ => Ok(false),
    }
}

/// Says whether a number is below a range, in it or above it.
fn place(number: i128, low: i128, high: i128) -> Ordering {
    number.cmp(&number.clamp(low, high))
}

/// Uses a binary search, since one name may have thousands of values, such as the tids of a task in a loop.
fn contains(ranges: &[(i128, i128)], number: i128) -> bool {
    let candidates = &ranges[..ranges.partition_point(|&(low, _)| low <= number)];
    // Only regions overlap, and their ranges are never single numbers.
    candidates.last().is_some_and(|&(low, high)| {
        high >= number || (low < high && candidates.iter().any(|&(_, high)| high >= number))
    })
}

/// A three-valued "or". One yes is enough. Otherwise one undecided answer makes the result undecided.
fn some(answers: impl Iterator<Item = Answer>) -> Answer {
    let mut whole = Ok(false);
    for answer in answers {
        match answer {
            Ok(true) => return Ok(true),
            Ok(false) => {}
            undecided => whole = undecided,
        }
    }
    whole
}

fn every(answers: impl Iterator<Item = Answer>) -> Answer {
    some(answers.map(|answer| answer.map(|holds| !holds))).map(|fails| !fails)
}
