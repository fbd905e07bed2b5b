//! Decides whether rows meet conditions, looking up the names in them in the ledger.

use super::naming::hex_bytes;
use super::{Evidence, Row, RowKind};
use crate::journal::{Mark, Span};
use crate::spec::expect::{Aggregate, Condition, Expr, Join, Matcher, Product, Selection, Subject, Term};
use crate::spec::results;
use perfspec_records::abi::fields::Role;
use perfspec_records::text::matches_pattern;
use perfspec_records::value::Value;
use perfspec_workloads::code::FUNCTION_SIZE;
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

/// Addresses from here on are the kernel's, up to the markers in a callchain.
pub const KERNEL_START: u64 = 0xff00_0000_0000_0000;
pub const FIRST_MARKER: u64 = 4095u64.wrapping_neg();

/// What a name stands for: ranges of numbers with both ends in them, or another kind of value.
#[derive(Default)]
struct TermValue {
    ranges: Vec<(i128, i128)>,
    other: Option<Value>,
}

pub struct Matching<'a> {
    pub evidence: &'a Evidence,
    selected: HashMap<String, Vec<&'a Row>>,
    /// The value of each term that has been looked up, by the term's address.
    /// This keeps judging linear when each row is compared with a sum over all.
    term_values: RefCell<HashMap<*const Term, Rc<TermValue>>>,
}

impl<'a> Matching<'a> {
    pub fn new(evidence: &'a Evidence) -> Matching<'a> {
        Matching { evidence, selected: HashMap::new(), term_values: RefCell::default() }
    }

    /// Lets later conditions refer to these rows.
    pub fn name(&mut self, name: &str, rows: Vec<&'a Row>) {
        self.selected.insert(name.to_owned(), rows);
    }

    pub fn select(&self, selection: &Selection) -> Vec<&'a Row> {
        let mut rows = self.evidence.rows(selection.subject);
        if let Some((from, to)) = &selection.between {
            let mark = |name: &str| self.evidence.ledger().marks.iter().find(|mark| mark.name == name);
            let (Some(from), Some(to)) = (mark(from), mark(to)) else { return Vec::new() };
            rows.retain(|row| is_after(row, from) && !is_after(row, to));
        }
        rows.retain(|row| self.all(&selection.conditions, row));
        if selection.by_arrival {
            rows.sort_by_key(|row| row.arrival);
        }
        rows
    }

    pub fn all(&self, conditions: &[Condition], row: &Row) -> bool {
        conditions.iter().all(|condition| self.holds(condition, row))
    }

    pub fn holds(&self, condition: &Condition, row: &Row) -> bool {
        self.matches(&condition.matcher, condition.role, row.value(&condition.path).as_deref(), Some(row))
    }

    pub fn holds_for(&self, condition: &Condition, number: i128) -> bool {
        let value = u64::try_from(number).map_or(Value::Signed(number as i64), Value::Unsigned);
        self.matches(&condition.matcher, condition.role, Some(&value), None)
    }

    /// Gives the condition in the spec's words, with the number that it came to if that is not plain from them.
    pub fn wanted(&self, condition: &Condition, row: Option<&Row>) -> String {
        match &condition.matcher {
            Matcher::Is { number: Some(expr), .. } | Matcher::Compare(_, expr)
                if condition.matcher.terms().iter().any(|term| term.is_measured()) =>
            {
                match self.ranges(expr, row)[..] {
                    [(number, _)] => format!("{} ({number})", condition.written),
                    _ => condition.written.clone(),
                }
            }
            _ => condition.written.clone(),
        }
    }

    fn matches(&self, matcher: &Matcher, role: Role, seen: Option<&Value>, row: Option<&Row>) -> bool {
        let test = |matcher: &Matcher, seen: &Value| self.matches(matcher, role, Some(seen), row);
        let in_order = |matchers: &[Matcher], items: &[Value]| {
            matchers.iter().zip(items).all(|(matcher, item)| test(matcher, item))
        };
        let number = seen.and_then(Value::number);
        match (matcher, seen) {
            (Matcher::Absent, seen) => seen.is_none(),
            (Matcher::List(all), Some(Value::List(items))) => all.len() == items.len() && in_order(all, items),
            (Matcher::List(options) | Matcher::AnyOf(options), _) => {
                options.iter().any(|option| self.matches(option, role, seen, row))
            }
            (Matcher::AllOf(all), _) => all.iter().all(|matcher| self.matches(matcher, role, seen, row)),
            (_, None) => false,
            (Matcher::Not(inner), Some(seen)) => !test(inner, seen),
            (Matcher::Is { text, number }, Some(seen)) => self.is(text, number.as_ref(), role, seen, row),
            (Matcher::Compare(orders, expr), _) => {
                let ranges = self.ranges(expr, row);
                let order = |number: i128, &(low, high): &(i128, i128)| number.cmp(&number.clamp(low, high));
                number.is_some_and(|number| {
                    !ranges.is_empty() && ranges.iter().all(|range| orders.contains(&order(number, range)))
                })
            }
            (Matcher::Range(low, high), _) => {
                let mut ends = self.ranges(low, row).into_iter().zip(self.ranges(high, row));
                number.is_some_and(|number| ends.any(|((low, _), (_, high))| (low..=high).contains(&number)))
            }
            (Matcher::MultipleOf(expr), _) => number.is_some_and(|number| {
                self.ranges(expr, row).iter().any(|&(unit, _)| number.checked_rem(unit) == Some(0))
            }),
            (Matcher::StartsWith(all), Some(Value::List(items))) => all.len() <= items.len() && in_order(all, items),
            (Matcher::EndsWith(all), Some(Value::List(items))) => {
                all.len() <= items.len() && in_order(all, &items[items.len() - all.len()..])
            }
            (Matcher::Contains(inner), Some(Value::List(items))) => items.iter().any(|item| test(inner, item)),
            (Matcher::Each(inner), Some(Value::List(items))) => {
                !items.is_empty() && items.iter().all(|item| test(inner, item))
            }
            _ => false,
        }
    }

    fn is(&self, text: &str, expr: Option<&Expr>, role: Role, seen: &Value, row: Option<&Row>) -> bool {
        let other = expr.and_then(Expr::only_term).and_then(|term| self.term_value(term, row).other.clone());
        match (seen, seen.number(), expr) {
            _ if other.is_some() => other.as_ref() == Some(seen),
            (Value::Text(seen), ..) => {
                self.path_of(text, role).map_or_else(|| matches_pattern(text, seen), |path| path == seen)
            }
            (Value::Bytes(bytes), ..) => matches_pattern(&text.to_ascii_lowercase(), &hex_bytes(bytes)),
            // A negative number also stands for the same bits in an unsigned field.
            (_, Some(number), Some(expr)) => self
                .ranges(expr, row)
                .iter()
                .any(|&(low, high)| (low..=high).contains(&number) || (low < 0 && i128::from(low as u64) == number)),
            (_, Some(number), None) => number.to_string() == text,
            _ => false,
        }
    }

    fn path_of(&self, name: &str, role: Role) -> Option<&str> {
        let ledger = self.evidence.ledger();
        match role {
            Role::File => ledger
                .files
                .iter()
                .find(|file| file.name == name)
                .map(|file| &*file.path)
                .or((name == "workload").then_some(&*ledger.executable)),
            Role::CgroupPath => ledger.cgroups.iter().find(|cgroup| cgroup.name == name).map(|cgroup| &*cgroup.path),
            _ => None,
        }
    }

    /// Works out the numbers that an expression stands for. There are none if something in it has no value.
    fn ranges(&self, expr: &Expr, row: Option<&Row>) -> Vec<(i128, i128)> {
        if let Some(term) = expr.only_term() {
            return self.term_value(term, row).ranges.clone();
        }
        let mut joined = vec![0];
        for products in expr.0.chunk_by(|_, next| next.join != Join::Or) {
            let add = |totals: Vec<i128>, product| combine(&totals, &self.product(product, row), i128::saturating_add);
            joined = combine(&joined, &products.iter().fold(vec![0], add), |left, right| left | right);
        }
        joined.into_iter().map(|number| (number, number)).collect()
    }

    /// Works out a product's values, which are negated if it is subtracted.
    fn product(&self, product: &Product, row: Option<&Row>) -> Vec<i128> {
        let mut values = vec![1];
        for term in &product.factors {
            let starts: Vec<i128> = self.term_value(term, row).ranges.iter().map(|&(start, _)| start).collect();
            values = combine(&values, &starts, i128::saturating_mul);
        }
        let percents = product.factors.iter().filter(|term| matches!(term, Term::Percent(_))).count();
        let divisor = 100i128.saturating_pow(percents as u32) * if product.join == Join::Subtract { -1 } else { 1 };
        values.into_iter().map(|value| value.saturating_div(divisor)).collect()
    }

    fn term_value(&self, term: &Term, row: Option<&Row>) -> Rc<TermValue> {
        match term {
            Term::Own(path) => Rc::new(TermValue::of(row.and_then(|row| row.value(path)))),
            Term::Mark(name) => {
                let clock = row.and_then(|row| self.evidence.clock(row));
                let marks = self.evidence.ledger().marks.iter().filter(|mark| mark.name == *name);
                Rc::new(TermValue::numbers(
                    marks.flat_map(|mark| &mark.clocks).filter(|(id, _)| Some(*id) == clock).map(|&(_, time)| time),
                ))
            }
            _ => self.term_values.borrow_mut().entry(term).or_insert_with(|| Rc::new(self.look_up(term))).clone(),
        }
    }

    fn look_up(&self, term: &Term) -> TermValue {
        let ledger = self.evidence.ledger();
        let tasks =
            |name: &'_ str| ledger.tasks.iter().filter(|task| task.name == name).collect::<Vec<_>>().into_iter();
        let last =
            |subject, test: &dyn Fn(&Row) -> bool| self.evidence.rows(subject).into_iter().rfind(|row| test(row));
        match term {
            Term::Number(number) | Term::Percent(number) => TermValue::numbers([*number]),
            Term::Region(name) => {
                TermValue::spans(ledger.regions.iter().filter(|region| region.name == *name).map(|region| region.span))
            }
            Term::Function(function) => {
                let copies = ledger.regions.iter().filter(|region| region.code).map(|region| region.span.start);
                let bases = ledger.images.iter().map(|image| image.functions).chain(copies);
                TermValue::spans(
                    bases.map(|base| Span { start: base.wrapping_add(function.offset()), len: FUNCTION_SIZE }),
                )
            }
            Term::Kernel => TermValue::spans([Span { start: KERNEL_START, len: FIRST_MARKER - KERNEL_START }]),
            Term::Stack => TermValue::spans([ledger.stacks]),
            Term::Workload => TermValue::spans(ledger.images.iter().map(|image| image.span)),
            Term::Pid(name) => TermValue::numbers(tasks(name).map(|task| task.pid)),
            Term::Tid(name) => TermValue::numbers(tasks(name).map(|task| task.tid)),
            Term::EventId(event) => TermValue::numbers(
                self.evidence.events.get(*event).into_iter().flat_map(|event| event.ids.iter().copied()),
            ),
            Term::Cgroup(name) => {
                TermValue::numbers(ledger.cgroups.iter().filter(|cgroup| cgroup.name == *name).map(|cgroup| cgroup.id))
            }
            Term::Counter(event, path) => {
                TermValue::of(last(Subject::Counter, &|row| row.event == Some(*event)).and_then(|row| row.value(path)))
            }
            Term::Result(subject, name, path) => {
                let name = Value::text(name);
                TermValue::of(
                    last(*subject, &|row| row.get(results::NAME) == Some(&name)).and_then(|row| row.value(path)),
                )
            }
            Term::Selected(name, summary) => summarise(self.selected.get(name).map_or(&[], Vec::as_slice), summary),
            Term::Usage(index) => TermValue::numbers(ledger.usage.map(|usage| usage[*index])),
            Term::File(name, index) => TermValue::numbers(
                ledger.files.iter().filter(|file| file.name == *name).map(|file| file.identity[*index]),
            ),
            Term::Own(_) | Term::Mark(_) => TermValue::default(),
        }
    }
}

/// Records are placed by their position in the ring, and other rows by the order that they were seen in.
fn is_after(row: &Row, mark: &Mark) -> bool {
    match row.kind {
        RowKind::Record { ring, offset, .. } => offset >= mark.rings.get(ring).copied().unwrap_or(0),
        RowKind::Result(_) => row.sequence >= mark.observations,
    }
}

/// Applies an operation to each pair of numbers, since one name may stand for several.
fn combine(left: &[i128], right: &[i128], operation: fn(i128, i128) -> i128) -> Vec<i128> {
    const MOST: usize = 4096;
    left.iter().flat_map(|&left| right.iter().map(move |&right| operation(left, right))).take(MOST).collect()
}

fn summarise(rows: &[&Row], summary: &Aggregate) -> TermValue {
    match summary {
        Aggregate::Count => TermValue::numbers([rows.len() as u64]),
        Aggregate::First(path) => TermValue::of(rows.first().and_then(|row| row.value(path))),
        Aggregate::Last(path) => TermValue::of(rows.last().and_then(|row| row.value(path))),
        Aggregate::Sum(path) => {
            TermValue::numbers(rows.iter().map(|row| row.value(path)?.number()).sum::<Option<i128>>())
        }
    }
}

impl TermValue {
    fn numbers(numbers: impl IntoIterator<Item = impl Into<i128>>) -> TermValue {
        TermValue { ranges: numbers.into_iter().map(Into::into).map(|number| (number, number)).collect(), other: None }
    }

    fn spans(spans: impl IntoIterator<Item = Span>) -> TermValue {
        let ranges = spans
            .into_iter()
            .filter(|span| span.len > 0)
            .map(|span| (span.start.into(), i128::from(span.start) + i128::from(span.len) - 1));
        TermValue { ranges: ranges.collect(), other: None }
    }

    fn of(value: Option<Cow<'_, Value>>) -> TermValue {
        match value.as_deref().and_then(Value::number) {
            Some(number) => TermValue::numbers([number]),
            None => TermValue { ranges: Vec::new(), other: value.map(Cow::into_owned) },
        }
    }
}
