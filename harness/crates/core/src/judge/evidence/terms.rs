//! Looks up the names in an expression, and does its arithmetic exactly.

use super::{Evidence, Row, Summary};
use crate::journal::Span;
use crate::spec::expect::{Aggregate, Expr, Join, Product, Term};
use crate::spec::results;
use perfspec_records::decode::SymbolAt;
use perfspec_records::value::Value;
use perfspec_workloads::code::FUNCTION_SIZE;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

/// No machine has memory at this address.
const NOWHERE: Span = Span { start: 1 << 62, len: 1 };

/// Why a condition is neither true nor false of a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Undecided {
    /// The row lacks the field. That is normal where rows differ, but it never counts as "not equal".
    Absent,
    /// The two values cannot be compared, for this reason. The expectation then fails.
    Incomparable(String),
}

/// What an expression evaluates to.
#[derive(Debug)]
pub enum Meaning {
    /// Any number in these sorted, inclusive ranges. Each end must be divided by `scale`.
    Numbers {
        ranges: Vec<(i128, i128)>,
        scale: i128,
    },
    Other(Value),
}

pub struct Terms<'a> {
    evidence: &'a Evidence<'a>,
    pub selected: Rc<RefCell<FxHashMap<String, Summary>>>,
    /// The row that `previous` refers to.
    pub previous: RefCell<Option<Rc<Row>>>,
    /// Caches of the expressions and terms that are the same for all rows, keyed by address. They keep judging linear
    /// when each row is compared with a sum over all rows.
    expressions: RefCell<FxHashMap<*const Expr, Rc<Meaning>>>,
    terms: RefCell<FxHashMap<*const Term, Option<Rc<Meaning>>>>,
}

impl<'a> Terms<'a> {
    pub fn new(evidence: &'a Evidence<'a>) -> Terms<'a> {
        let (selected, previous, expressions, terms) = Default::default();
        Terms { evidence, selected, previous, expressions, terms }
    }

    pub fn meaning(&self, expr: &Expr, row: Option<&Row>) -> Result<Rc<Meaning>, Undecided> {
        if let Some(term) = expr.only_term() {
            return self.term(term, row);
        }
        if expr.terms().any(Term::is_of_row) {
            return self.sum(expr, row).map(Rc::new);
        }
        if let Some(known) = self.expressions.borrow().get(&(expr as *const Expr)) {
            return Ok(known.clone());
        }
        let meaning = Rc::new(self.sum(expr, row)?);
        self.expressions.borrow_mut().insert(expr, meaning.clone());
        Ok(meaning)
    }

    fn sum(&self, expr: &Expr, row: Option<&Row>) -> Result<Meaning, Undecided> {
        let most_percents = expr.0.iter().map(Product::percents).max().unwrap_or(0);
        let scale = 100i128.checked_pow(most_percents).ok_or_else(overflow)?;
        let mut joined = vec![0];
        for products in expr.0.chunk_by(|_, next| next.join != Join::Or) {
            let mut totals = vec![0];
            for product in products {
                let sign = if product.join == Join::Subtract { -1 } else { 1 };
                let mut values = vec![1];
                for (scaling, term) in product.parts() {
                    values = combine(&values, &self.starts(term, row)?, |left, right| scaling.apply(left, right))?;
                }
                values =
                    combine(&values, &[sign * 100i128.pow(most_percents - product.percents())], i128::checked_mul)?;
                totals = combine(&totals, &values, i128::checked_add)?;
            }
            joined = combine(&joined, &totals, |left, right| Some(left | right))?;
        }
        Ok(Meaning::Numbers { ranges: joined.into_iter().map(|number| (number, number)).collect(), scale })
    }

    /// In arithmetic, the name of an address range means the start of the range.
    fn starts(&self, term: &Term, row: Option<&Row>) -> Result<Vec<i128>, Undecided> {
        match &*self.term(term, row)? {
            Meaning::Numbers { ranges, .. } => Ok(ranges.iter().map(|&(start, _)| start).collect()),
            Meaning::Other(_) => Err(Undecided::Incomparable("a part of the sum is not a number".to_owned())),
        }
    }

    fn term(&self, term: &Term, row: Option<&Row>) -> Result<Rc<Meaning>, Undecided> {
        let meaning = match term {
            Term::Own(path) => match row.and_then(|row| row.value(path)) {
                None if row
                    .is_some_and(|row| path.fields_along(&row.table()).is_empty() && path.first_name().is_some()) =>
                {
                    return Err(Undecided::Absent);
                }
                value => of_value(value).map(Rc::new),
            },
            Term::Previous(path) => {
                of_value(self.previous.borrow().as_ref().and_then(|row| row.value(path))).map(Rc::new)
            }
            Term::Symbol(name) => {
                let own =
                    row.into_iter().flat_map(|row| &row.symbols.found).filter(|found| found.symbol.name.fits(name));
                let own =
                    spans(own.map(|&SymbolAt { address, symbol }| Span {
                        start: address - symbol.offset,
                        len: symbol.size,
                    }));
                own.or_else(|| spans([NOWHERE])).map(Rc::new)
            }
            Term::Mark(name) => {
                let clock = row.and_then(|row| self.evidence.clock(row));
                let clock = clock.ok_or_else(|| {
                    Undecided::Incomparable(
                        "the event needs a `clockid` for its times to be compared with a mark".to_owned(),
                    )
                })?;
                numbers(self.evidence.mark(name).and_then(|mark| mark.reading(clock))).map(Rc::new)
            }
            _ => self.terms.borrow_mut().entry(term).or_insert_with(|| self.look_up(term).map(Rc::new)).clone(),
        };
        meaning.ok_or_else(|| Undecided::Incomparable("a name in the expression has no value in this run".to_owned()))
    }

    fn look_up(&self, term: &Term) -> Option<Meaning> {
        let ledger = self.evidence.ledger();
        let tasks =
            |name: &'_ str| ledger.tasks.iter().filter(|task| task.name == name).collect::<Vec<_>>().into_iter();
        let code = |offset: u64, len| {
            let copies = ledger.regions.iter().filter(|region| region.code).map(|region| region.span.start);
            let bases = ledger.images.iter().map(|image| image.functions).chain(copies);
            spans(bases.map(|base| Span { start: base.wrapping_add(offset), len }))
        };
        match term {
            Term::Number(number) | Term::Percent(number) => numbers([*number]),
            Term::Region(name) => {
                spans(ledger.regions.iter().filter(|region| region.name == *name).map(|region| region.span))
            }
            Term::Function(function) => code(function.offset(), FUNCTION_SIZE),
            Term::Instruction(function, offset) => code(function.offset() + offset, 1),
            Term::Kernel => spans([self.evidence.kernel()]),
            Term::Stack => spans([ledger.stacks]),
            Term::Workload => spans(ledger.images.iter().map(|image| image.span)),
            Term::Pid(name) => numbers(tasks(name).map(|task| task.pid)),
            Term::Tid(name) => numbers(tasks(name).map(|task| task.tid)),
            Term::EventId(name) => {
                numbers(self.evidence.events.iter().find(|event| event.name == *name)?.ids.iter().copied())
            }
            Term::Cgroup(name) => {
                numbers(ledger.cgroups.iter().filter(|cgroup| cgroup.name == *name).map(|cgroup| cgroup.id))
            }
            Term::Counter(event, path) => of_value(self.evidence.counter(*event)?.value(path)),
            Term::Result(subject, name, path) => {
                let (name, rows) = (Value::text(name), self.evidence.results_of(*subject));
                of_value(rows.into_iter().rfind(|row| row.get(results::NAME) == Some(&name))?.value(path))
            }
            Term::Selected(name, aggregate) => of_rows(self.selected.borrow().get(name)?, aggregate),
            Term::Usage(index) => numbers(ledger.usage.map(|usage| usage[*index])),
            Term::File(name, index) => {
                numbers(ledger.files.iter().filter(|file| file.name == *name).map(|file| file.identity[*index]))
            }
            Term::Elapsed(name) => {
                let reading = |name| self.evidence.mark(name)?.reading(libc::CLOCK_MONOTONIC_RAW).map(i128::from);
                numbers([reading(name)? - reading("start")?])
            }
            Term::Own(_) | Term::Previous(_) | Term::Mark(_) | Term::Symbol(_) => None,
        }
    }
}

pub fn overflow() -> Undecided {
    Undecided::Incomparable("the arithmetic overflows or divides by zero".to_owned())
}

/// Applies an operation to each pair of numbers, since one name may have several values. The results are sorted.
fn combine(
    left: &[i128],
    right: &[i128],
    operation: impl Fn(i128, i128) -> Option<i128> + Copy,
) -> Result<Vec<i128>, Undecided> {
    const MOST: usize = 1 << 20;
    if left.len() * right.len() > MOST {
        return Err(Undecided::Incomparable(format!("the expression has more than the limit of {MOST} values")));
    }
    let pairs = left.iter().flat_map(|&left| right.iter().map(move |&right| operation(left, right)));
    let mut all: Vec<i128> = pairs.collect::<Option<_>>().ok_or_else(overflow)?;
    all.sort_unstable();
    all.dedup();
    Ok(all)
}

fn of_rows(rows: &Summary, aggregate: &Aggregate) -> Option<Meaning> {
    match aggregate {
        Aggregate::Count => numbers([rows.count as u64]),
        Aggregate::First(_) | Aggregate::Last(_) => of_value(rows.value(aggregate).map(Cow::Borrowed)),
        Aggregate::Sum(path) => numbers(rows.sum(path)),
    }
}

fn numbers(numbers: impl IntoIterator<Item = impl Into<i128>>) -> Option<Meaning> {
    ranges(numbers.into_iter().map(Into::into).map(|number| (number, number)).collect())
}

fn spans(spans: impl IntoIterator<Item = Span>) -> Option<Meaning> {
    let ends = |span: Span| (span.start.into(), i128::from(span.start) + i128::from(span.len) - 1);
    ranges(spans.into_iter().filter(|span| span.len > 0).map(ends).collect())
}

/// Sorts the ranges, so that a number can be searched for.
fn ranges(mut ranges: Vec<(i128, i128)>) -> Option<Meaning> {
    ranges.sort_unstable();
    ranges.dedup();
    (!ranges.is_empty()).then_some(Meaning::Numbers { ranges, scale: 1 })
}

fn of_value(value: Option<Cow<'_, Value>>) -> Option<Meaning> {
    let value = value?;
    value.number().map_or_else(|| Some(Meaning::Other(value.into_owned())), |number| numbers([number]))
}
