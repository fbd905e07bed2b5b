//! What each kind of assertion remembers about the rows during a pass. Only `distinct` and `agrees` need more memory for more rows.

use crate::judge::Compared;
use crate::judge::evidence::{AllBound, Bound, Lacking, Matching, Row, Witness, Witnesses};
use crate::spec::expect::{Assertion, Condition, Path, Selection, Subject};
use crate::spec::results;
use perfspec_records::abi::fields::{self, Role};
use perfspec_records::decode::FieldSet;
use perfspec_records::value::Value;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::rc::Rc;

/// An assertion with its names looked up. All groups share it.
pub struct Rule<'a> {
    pub assertion: &'a Assertion,
    /// The assertion's conditions. A sequence has one list for each item, and any other assertion has at most one.
    conditions: Vec<AllBound<'a>>,
    stride: Option<Bound<'a>>,
    pub other: Edges,
}

/// The size of the selection that `before` or `after` names, and its first and last rank.
#[derive(Default)]
pub struct Edges {
    pub rows: usize,
    pub ranks: Option<(u64, u64)>,
    by_arrival: bool,
}

impl Edges {
    fn rank(&self, row: &Row) -> u64 {
        if self.by_arrival { row.arrival } else { row.sequence as u64 }
    }
}

impl<'a> Rule<'a> {
    pub fn new(assertion: &'a Assertion, selection: &Selection, matching: &Matching<'a>) -> Rule<'a> {
        use Assertion::*;
        let mut rule = Rule { assertion, conditions: Vec::new(), stride: Option::None, other: Edges::default() };
        match assertion {
            Is(all) | All(all) | Any(all) | None(all) | Following(all) | Share { of: all, .. } => {
                rule.conditions.push(AllBound::new(all, matching));
            }
            Sequence { items, .. } => {
                rule.conditions.extend(items.iter().map(|item| AllBound::new(&item.conditions, matching)))
            }
            Stride(stride) => rule.stride = Some(Bound::new(stride, matching)),
            Order { other, .. } => {
                let edges = &mut rule.other;
                edges.by_arrival = selection.by_arrival || other.by_arrival;
                matching.each_selected(other, FieldSet::NONE, |row| {
                    let rank = edges.rank(row);
                    let (first, last) = edges.ranks.unwrap_or((rank, rank));
                    (edges.rows, edges.ranks) = (edges.rows + 1, Some((first.min(rank), last.max(rank))));
                });
            }
            Count(_) | Groups(_) | First(_) | Last(_) | Increasing(_) | Distinct(_) | Same(_) | Sum(_) | Agrees(_) => {}
        }
        rule
    }
}

/// The rows that have the same value in the `each` field. Without `each`, all selected rows form one group.
pub struct Group<'a> {
    pub key: Option<Value>,
    pub shown_key: String,
    /// The arrival ranks of the group's first and last row.
    pub arrivals: (u64, u64),
    pub rows: Witnesses,
    pub previous: Option<Rc<Row>>,
    pub accumulators: Vec<Accumulator<'a>>,
}

/// A selected row, with the context that its group's accumulators need.
#[derive(Clone, Copy)]
pub struct Passing<'p, 'a> {
    pub row: &'p Row,
    /// The group's rows so far, including this one.
    pub rows: &'p Witnesses,
    /// The group's previous row, if any assertion needs it.
    pub previous: Option<&'p Rc<Row>>,
    pub matching: &'p Matching<'a>,
}

impl Passing<'_, '_> {
    fn witness(&self) -> Witness {
        Witness::of(self.rows.count - 1, self.row)
    }
}

pub enum Accumulator<'a> {
    /// The group's own count and last row are enough.
    Plain,
    /// One entry for each condition.
    Each(Vec<Wrong>),
    Meeting(Box<Meeting<'a>>),
    /// The first wrong row for each field. For a sequence, also the current item and how many rows it has had.
    Place {
        wrong: Vec<Misses<'a>>,
        item: usize,
        times: u64,
    },
    Neighbours(Box<Neighbours>),
    Distinct(Box<Distinct>),
    Sum(Option<i128>),
    OutOfOrder(Box<Witnesses>),
    /// All the rows. Printed rows are in memory anyway.
    Rows(Vec<Row>),
}

impl<'a> Accumulator<'a> {
    pub fn new(rule: &Rule<'a>, subject: Subject) -> Accumulator<'a> {
        use Assertion::*;
        match rule.assertion {
            Count(_) | Groups(_) | Last(_) => Accumulator::Plain,
            Is(all) | All(all) => Accumulator::Each(all.iter().map(|_| Wrong::default()).collect()),
            None(all) => Accumulator::Meeting(Meeting::new(Lacking::new(all, subject))),
            Any(_) | Share { .. } => Accumulator::Meeting(Meeting::new(Lacking::new(&[], subject))),
            First(_) | Following(_) | Sequence { .. } => Accumulator::Place { wrong: Vec::new(), item: 0, times: 0 },
            Increasing(_) | Same(_) | Stride(_) => Accumulator::Neighbours(Box::default()),
            Distinct(_) => Accumulator::Distinct(Box::default()),
            Sum(_) => Accumulator::Sum(Some(0)),
            Order { .. } => Accumulator::OutOfOrder(Box::default()),
            Agrees(_) => Accumulator::Rows(Vec::new()),
        }
    }

    #[inline]
    pub fn take(&mut self, rule: &mut Rule<'a>, passing: &Passing<'_, 'a>) {
        let Passing { row, rows, matching, .. } = *passing;
        if let Accumulator::Place { wrong, .. } = self {
            wrong.iter_mut().for_each(|misses| misses.around.take(passing));
        }
        match (self, rule.assertion) {
            (_, Assertion::Is(_)) if rows.count > 1 => {}
            (Accumulator::Rows(all), _) => all.push(row.clone()),
            (Accumulator::Each(each), _) => {
                for (wrong, bound) in each.iter_mut().zip(&mut rule.conditions[0].each) {
                    if !bound.holds(row, matching) {
                        wrong.add(bound.condition, passing);
                    }
                }
            }
            (Accumulator::Meeting(meeting), Assertion::Any(_)) if meeting.having.count > 0 => {}
            (Accumulator::Meeting(meeting), _) => meeting.take(rule, passing),
            (Accumulator::Place { wrong, .. }, Assertion::First(all)) if rows.count == 1 => {
                wrong.extend(Misses::of(all, passing, wrong))
            }
            (Accumulator::Place { wrong, .. }, Assertion::Following(all)) => {
                let Some(previous) = passing.previous else { return };
                matching.follow(previous);
                if !rule.conditions[0].hold(row, matching) {
                    wrong.extend(Misses::of(all, passing, wrong));
                }
            }
            (Accumulator::Place { wrong, item, times }, Assertion::Sequence { items, cycles }) => {
                // Skip the items that are complete, which includes any with `times: 0`.
                for _ in 0..=items.len() {
                    if items.get(*item).is_some_and(|own| *times >= own.times) {
                        (*item, *times) = (if *cycles { (*item + 1) % items.len() } else { *item + 1 }, 0);
                    }
                }
                *times += 1;
                if rule.conditions.get_mut(*item).is_some_and(|conditions| !conditions.hold(row, matching)) {
                    wrong.extend(Misses::of(&items[*item].conditions, passing, wrong));
                }
            }
            (Accumulator::Neighbours(neighbours), Assertion::Same(path)) => neighbours.take(path, passing, Value::eq),
            (Accumulator::Neighbours(neighbours), Assertion::Increasing(path)) => {
                // Two records can fall in one tick of a coarse clock.
                let least = i128::from(path.field().role != Role::Time);
                neighbours
                    .take(path, passing, |before, after| difference(before, after).is_some_and(|rise| rise >= least));
            }
            (Accumulator::Neighbours(neighbours), Assertion::Stride(stride)) => {
                let fits = |change| rule.stride.as_ref().is_some_and(|stride| stride.holds_for(change, matching));
                neighbours.take(&stride.path, passing, |before, after| difference(before, after).is_some_and(fits));
            }
            (Accumulator::Distinct(distinct), Assertion::Distinct(path)) => distinct.take(path, passing),
            (Accumulator::Sum(sum), Assertion::Sum(wanted)) => {
                *sum = sum.and_then(|sum| Some(sum + row.value(&wanted.path)?.number()?));
            }
            (Accumulator::OutOfOrder(wrong), &Assertion::Order { before, .. }) => {
                let rank = rule.other.rank(row);
                if rule.other.ranks.is_some_and(|(first, last)| if before { rank >= first } else { rank <= last }) {
                    wrong.push(passing.witness());
                }
            }
            _ => {}
        }
    }
}

pub fn show(row: &Row, path: &Path, matching: &Matching<'_>) -> String {
    matching.evidence.show_in(row, path).unwrap_or_else(|| "absent".to_owned())
}

fn seen(row: &Row, path: &Path, matching: &Matching<'_>) -> Compared {
    Compared::spelt(show(row, path, matching), row.value(path).and_then(|value| value.number()))
}

fn difference(before: &Value, after: &Value) -> Option<i128> {
    Some(after.number()? - before.number()?)
}

/// The rows that fail one condition.
#[derive(Default)]
pub struct Wrong {
    pub rows: Witnesses,
    /// What the condition wanted in the first wrong row.
    pub wanted: Compared,
    /// The ends of the wanted range in that row, if they depend on the run.
    pub range: Option<(i128, i128)>,
    /// The first wrong row's value, if that is a number.
    pub first_number: Option<i128>,
    /// The first few wrong values as they are shown, each with how often it occurred. `others` counts the rest.
    pub tally: Vec<(String, usize)>,
    pub others: usize,
    /// The last wrong value and its index in `tally`, which saves formatting the same value again.
    last: Option<(Option<Value>, Option<usize>)>,
}

impl Wrong {
    #[cold]
    fn add(&mut self, condition: &Condition, passing: &Passing<'_, '_>) {
        const MOST_VALUES: usize = 3;
        let Passing { row, matching, .. } = *passing;
        if self.rows.count == 0 {
            self.wanted = matching.wanted(condition, Some(row));
            self.range = matching.measured_range(condition, row);
            self.first_number = seen(row, &condition.path, matching).number;
        }
        self.rows.push(passing.witness());
        let value = row.value(&condition.path).map(Cow::into_owned);
        let place =
            self.last.take().filter(|(last, _)| *last == value && row.symbols.is_empty()).map(|(_, place)| place);
        let place = place.unwrap_or_else(|| {
            let seen = show(row, &condition.path, matching);
            let known = self.tally.iter().position(|(known, _)| *known == seen);
            known.or_else(|| {
                (self.tally.len() < MOST_VALUES).then(|| self.tally.push((seen, 0))).map(|()| self.tally.len() - 1)
            })
        });
        *place.map_or(&mut self.others, |place| &mut self.tally[place].1) += 1;
        self.last = Some((value, place));
    }
}

/// The rows that meet all of a list of conditions, and the rows that do not.
pub struct Meeting<'a> {
    pub having: Witnesses,
    pub without: Witnesses,
    pub nearest: Nearest<'a>,
    pub lacking: Lacking<'a>,
}

impl<'a> Meeting<'a> {
    fn new(lacking: Lacking<'a>) -> Box<Meeting<'a>> {
        Box::new(Meeting {
            having: Witnesses::default(),
            without: Witnesses::default(),
            nearest: Nearest::default(),
            lacking,
        })
    }

    #[inline]
    fn take(&mut self, rule: &mut Rule<'a>, passing: &Passing<'_, '_>) {
        let (conditions, Passing { row, matching, .. }) = (&mut rule.conditions[0], *passing);
        self.lacking.see(row, matching);
        if conditions.hold(row, matching) {
            self.having.push(passing.witness());
            if self.having.count == 1 {
                self.nearest = Nearest::default();
            }
            return;
        }
        self.without.push(passing.witness());
        if self.having.count == 0 && conditions.each.len() > 1 && !matches!(rule.assertion, Assertion::None(_)) {
            self.nearest.see(conditions.conditions, row, matching);
        }
    }
}

/// The fields that are wrong in the row that comes nearest to meeting a list of conditions. There are none if no row
/// has even the right type, event and name.
#[derive(Default)]
pub struct Nearest<'a>(Option<Vec<&'a Path>>);

impl<'a> Nearest<'a> {
    pub fn see(&mut self, conditions: &'a [Condition], row: &Row, matching: &Matching<'_>) {
        let picks_rows =
            |path: &&Path| [fields::TYPE, fields::EVENT, results::NAME].iter().any(|&field| path.is(field));
        let unmet = conditions.iter().filter(|condition| matching.answer(condition, row) != Ok(true));
        let unmet: Vec<&Path> = unmet.map(|condition| &condition.path).collect();
        if !unmet.iter().any(picks_rows) && self.0.as_ref().is_none_or(|nearest| unmet.len() < nearest.len()) {
            self.0 = Some(unmet);
        }
    }

    pub fn fields(&self) -> Vec<String> {
        self.0.iter().flatten().map(|path| path.declared()).collect()
    }
}

/// One row's index, with the rows to show around it: a few before it, and one after it.
pub struct Around {
    pub index: usize,
    pub rows: Witnesses,
}

impl Around {
    fn new(before: usize, rows: &Witnesses) -> Around {
        Around { index: rows.count - 1, rows: rows.latest(before + 1).collect() }
    }

    fn take(&mut self, passing: &Passing<'_, '_>) {
        if passing.rows.count == self.index + 2 {
            self.rows.push(passing.witness());
        }
    }
}

/// The conditions that one row fails, each with what was seen and what was wanted.
pub struct Misses<'a> {
    pub around: Around,
    pub kind_name: String,
    pub among: &'a [Condition],
    pub each: Vec<(&'a Condition, Compared, Compared)>,
}

impl<'a> Misses<'a> {
    /// Lists the conditions that the row fails, except for fields that are already wrong in an earlier row.
    pub fn of(
        among: &'a [Condition],
        &Passing { row, rows, matching, .. }: &Passing<'_, '_>,
        earlier: &[Misses<'a>],
    ) -> Option<Misses<'a>> {
        let is_new =
            |own: &Condition| earlier.iter().flat_map(|row| &row.each).all(|(known, ..)| known.path != own.path);
        let failed = among.iter().filter(|condition| is_new(condition) && !matching.holds(condition, row));
        let each: Vec<_> =
            failed.map(|own| (own, seen(row, &own.path, matching), matching.wanted(own, Some(row)))).collect();
        (!each.is_empty()).then(|| Misses { around: Around::new(1, rows), kind_name: row.kind_name(), among, each })
    }
}

#[derive(Default)]
pub struct Neighbours {
    before: Option<Value>,
    /// The kind and the symbols of the previous row, which are needed to show its value.
    earlier: Option<Row>,
    /// The first wrong pair of rows, with a description such as `from 1 to 0`.
    pub first: Option<(Around, String)>,
    pub more: usize,
    pub without: Witnesses,
}

impl Neighbours {
    #[inline]
    fn take(&mut self, path: &Path, passing: &Passing<'_, '_>, holds: impl Fn(&Value, &Value) -> bool) {
        let Passing { row, rows, matching, .. } = *passing;
        let value = row.value(path);
        let is_wrong = rows.count > 1
            && !self.before.as_ref().zip(value.as_deref()).is_some_and(|(before, after)| holds(before, after));
        let earlier = self.earlier.get_or_insert_with(|| Row::blank(Subject::Records));
        match &mut self.first {
            Some((around, _)) => {
                around.take(passing);
                self.more += usize::from(is_wrong);
            }
            None if is_wrong => {
                let before = self.before.as_ref().map(|value| matching.evidence.show_value(earlier, path, value));
                let change = format!("from {} to {}", before.as_deref().unwrap_or("absent"), show(row, path, matching));
                self.first = Some((Around::new(2, rows), change));
            }
            None => {
                earlier.kind = row.kind;
                if !earlier.symbols.is_empty() || !row.symbols.is_empty() {
                    earlier.symbols.clone_from(&row.symbols);
                }
            }
        }
        if value.is_none() {
            self.without.push(passing.witness());
        }
        match (&mut self.before, value.as_deref()) {
            // Most values are timestamps, which can be overwritten without a clone and a drop.
            (Some(Value::Unsigned(before)), Some(&Value::Unsigned(number))) => *before = number,
            _ => self.before = value.map(Cow::into_owned),
        }
    }
}

#[derive(Default)]
pub struct Distinct {
    /// Numbers have their own, smaller entries, since there may be millions of them.
    numbers: FxHashMap<i128, (usize, usize)>,
    others: FxHashMap<Value, (usize, usize)>,
    /// The first value that came twice, as it is shown, with its two rows.
    pub repeat: Option<(String, [Witness; 2])>,
    pub without: Witnesses,
}

impl Distinct {
    fn take(&mut self, path: &Path, passing: &Passing<'_, '_>) {
        let (later, Some(value)) = (passing.witness(), passing.row.value(path)) else {
            return self.without.push(passing.witness());
        };
        let earlier = match value.number() {
            _ if self.repeat.is_some() => return,
            Some(number) => self.numbers.insert(number, (later.index, later.sequence)),
            None => self.others.insert(value.into_owned(), (later.index, later.sequence)),
        };
        if let Some((index, sequence)) = earlier {
            self.repeat =
                Some((show(passing.row, path, passing.matching), [Witness { index, sequence, ..later }, later]));
        }
    }
}
