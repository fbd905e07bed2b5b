//! What each kind of assertion demands of the selected rows, and how it says that they fall short.

use super::evidence::{Matching, Row, grouped, value};
use super::failures::{Failure, Quote};
use crate::spec::expect::{Assertion, Condition, Expectation, Item, Path, Role, Selection};
use crate::spec::syntax::NodeId;
use perfspec_records::text::counted;
use std::collections::HashMap;

pub(super) fn check<'a>(expectation: &Expectation, rows: &[&'a Row], matching: &Matching<'a>) -> Vec<Failure<'a>> {
    let selection = &expectation.selection;
    let whole = Asserter { selection, rows, matching, narrowing: selection.narrowing(), node: selection.node };
    let has_count = expectation.assertions.iter().any(|(_, assertion)| matches!(assertion, Assertion::Count(_)));
    if rows.is_empty() && !has_count {
        return vec![whole.nothing_selected()];
    }
    let groups = expectation.each.as_ref().map(|path| (path, grouped(rows, path)));
    let mut failures = Vec::new();
    for (node, assertion) in &expectation.assertions {
        match (&groups, assertion) {
            (Some((path, groups)), Assertion::Groups(count)) => {
                let headline = |wanted| {
                    format!(
                        "`{path}` takes {}, not {wanted}, in the {}",
                        counted(groups.len(), "value"),
                        whole.all_rows()
                    )
                };
                failures.extend(whole.quantity(count, groups.len() as i128, headline));
            }
            (Some((path, groups)), _) if !groups.is_empty() => {
                for rows in groups {
                    let narrowing = format!("{} with {path} {}", whole.narrowing, whole.show(rows[0], path));
                    failures.extend(Asserter { rows, narrowing, node: *node, ..whole }.check(assertion));
                }
            }
            _ => {
                failures.extend(Asserter { narrowing: whole.narrowing.clone(), node: *node, ..whole }.check(assertion))
            }
        }
    }
    failures
}

struct Asserter<'j, 'a> {
    selection: &'j Selection,
    rows: &'j [&'a Row],
    matching: &'j Matching<'a>,
    narrowing: String,
    /// The assertion's key.
    node: NodeId,
}

impl<'a> Asserter<'_, 'a> {
    fn check(&self, assertion: &Assertion) -> Vec<Failure<'a>> {
        let total = self.rows.len();
        let single = match assertion {
            Assertion::Count(count) if total == 0 && !self.matching.holds_for(count, 0) => {
                Some(self.nothing_selected())
            }
            Assertion::Count(count) => self.quantity(count, total as i128, |wanted| {
                format!("there {} {}, not {wanted}", self.were(), self.all_rows())
            }),
            Assertion::Is(_) if total != 1 => {
                Some(self.failure(format!("there were {}, not one", self.all_rows()), self.node, "", 0..total, &[]))
            }
            Assertion::Is(conditions) | Assertion::All(conditions) => {
                return conditions.iter().filter_map(|condition| self.all(condition)).collect();
            }
            Assertion::First(conditions) => return self.one(conditions, 0, "the first"),
            Assertion::Last(conditions) => return self.one(conditions, total.saturating_sub(1), "the last"),
            Assertion::Any(conditions) => self.matching_rows(conditions).is_empty().then(|| {
                self.failure(
                    format!("none of the {} has {}", self.all_rows(), self.describe(conditions)),
                    self.node,
                    "none has",
                    0..total,
                    conditions,
                )
            }),
            Assertion::None(conditions) => {
                Some(self.matching_rows(conditions)).filter(|found| !found.is_empty()).map(|found| {
                    let headline = format!("{} of {} had {}", found.len(), self.all_rows(), self.describe(conditions));
                    self.failure(headline, self.node, format!("{} had", found.len()), found, conditions)
                })
            }
            Assertion::Sequence { items, cycles } => return self.sequence(items, *cycles),
            Assertion::Increasing(path) => self.increasing(path),
            Assertion::Stride(stride) => self.stride(stride),
            Assertion::Distinct(path) => self.distinct(path),
            Assertion::Same(path) => self.neighbours(path, self.node, "changed", |before, after| {
                value(before, path).is_some_and(|before| Some(before) == value(after, path))
            }),
            Assertion::Sum(sum) => {
                match self.rows.iter().map(|row| value(row, &sum.path)?.number()).sum::<Option<i128>>() {
                    Some(seen) => self.quantity(sum, seen, |wanted| {
                        format!("{} adds up to {seen}, not {wanted}, over {}", sum.path, self.all_rows())
                    }),
                    None => Some(self.failure(
                        format!("{} is not a number in all of the {}", sum.path, self.all_rows()),
                        sum.node,
                        "",
                        0..total,
                        &[],
                    )),
                }
            }
            Assertion::Share { of, percent } => self.share(of, percent),
            Assertion::Order { other, before } => self.order(other, *before),
            Assertion::Groups(_) => None,
        };
        single.into_iter().collect()
    }

    fn noun(&self) -> &'static str {
        self.selection.subject.noun()
    }

    /// Such as `8 samples { event: faults }`.
    fn all_rows(&self) -> String {
        format!("{}{}", counted(self.rows.len(), self.noun()), self.narrowing)
    }

    fn were(&self) -> &'static str {
        if self.rows.len() == 1 { "was" } else { "were" }
    }

    fn show(&self, row: &Row, path: &Path) -> String {
        value(row, path).map_or_else(
            || "absent".to_owned(),
            |value| self.matching.evidence.show(&path.declared(), Role::of(path), &value),
        )
    }

    fn describe(&self, conditions: &[Condition]) -> String {
        conditions
            .iter()
            .map(|condition| format!("{} {}", condition.path, condition.written))
            .collect::<Vec<_>>()
            .join(" and ")
    }

    fn matching_rows(&self, conditions: &[Condition]) -> Vec<usize> {
        (0..self.rows.len()).filter(|&index| self.matching.all(conditions, self.rows[index])).collect()
    }

    fn failure(
        &self,
        headline: String,
        node: NodeId,
        label: impl Into<String>,
        rows: impl IntoIterator<Item = usize>,
        about: &[Condition],
    ) -> Failure<'a> {
        Failure {
            headline,
            place: Some(Quote { node, from: self.selection.node, label: label.into() }),
            rows: rows.into_iter().filter_map(|index| Some((index, *self.rows.get(index)?))).collect(),
            total: self.rows.len(),
            noun: self.noun(),
            fields: about.iter().map(|condition| condition.path.clone()).collect(),
        }
    }

    /// Shows the rows that were there to choose from.
    fn nothing_selected(&self) -> Failure<'a> {
        let offered = self.matching.evidence.rows(self.selection.subject);
        let headline = format!("no {} matches{}, of {} in all", self.noun(), self.narrowing, offered.len());
        let all = Asserter { rows: &offered, narrowing: String::new(), ..*self };
        all.failure(headline, self.selection.node, "this selects nothing", 0..offered.len(), &self.selection.conditions)
    }

    fn quantity(
        &self,
        condition: &Condition,
        seen: i128,
        headline: impl FnOnce(String) -> String,
    ) -> Option<Failure<'a>> {
        (!self.matching.holds_for(condition, seen)).then(|| {
            let headline = headline(self.matching.wanted(condition, None));
            self.failure(
                headline,
                condition.node,
                format!("it was {seen}"),
                0..self.rows.len(),
                std::slice::from_ref(condition),
            )
        })
    }

    fn all(&self, condition: &Condition) -> Option<Failure<'a>> {
        const MOST_VALUES: usize = 3;
        let wrong: Vec<usize> =
            (0..self.rows.len()).filter(|&index| !self.matching.holds(condition, self.rows[index])).collect();
        let wanted = self.matching.wanted(condition, Some(self.rows[*wrong.first()?]));
        let mut tally: Vec<(String, usize)> = Vec::new();
        for &index in &wrong {
            let seen = self.show(self.rows[index], &condition.path);
            match tally.iter().position(|(known, _)| *known == seen) {
                Some(place) => tally[place].1 += 1,
                None if tally.len() < MOST_VALUES => tally.push((seen, 1)),
                None => {}
            }
        }
        let others = wrong.len() - tally.iter().map(|(_, count)| count).sum::<usize>();
        let seen = tally
            .iter()
            .map(|(seen, _)| seen.as_str())
            .chain((others > 0).then_some("others"))
            .collect::<Vec<_>>()
            .join(" or ");
        let right = Some((condition.written.clone(), self.rows.len() - wrong.len())).filter(|(_, count)| *count > 0);
        let counts = right.into_iter().chain(tally).chain((others > 0).then(|| ("others".to_owned(), others)));
        let (label, among) = match self.rows.len() {
            1 => (format!("it was {seen}"), format!("the {}{}", self.noun(), self.narrowing)),
            _ => (
                counts.map(|(seen, count)| format!("{count} had {seen}")).collect::<Vec<_>>().join(", "),
                format!("{} of {}", wrong.len(), self.all_rows()),
            ),
        };
        let headline = format!("{} was {seen}, not {wanted}, in {among}", condition.path);
        Some(self.failure(headline, condition.node, label, wrong, std::slice::from_ref(condition)))
    }

    fn one(&self, conditions: &[Condition], index: usize, which: &str) -> Vec<Failure<'a>> {
        let Some(row) = self.rows.get(index) else { return vec![self.nothing_selected()] };
        let failure = |condition: &Condition| {
            let (seen, wanted) = (self.show(row, &condition.path), self.matching.wanted(condition, Some(row)));
            let headline = format!("{} was {seen}, not {wanted}, in {which} of {}", condition.path, self.all_rows());
            self.failure(
                headline,
                condition.node,
                format!("it was {seen}"),
                index.saturating_sub(1)..index + 2,
                conditions,
            )
        };
        conditions.iter().filter(|condition| !self.matching.holds(condition, row)).map(failure).collect()
    }

    fn sequence(&self, items: &[Item], cycles: bool) -> Vec<Failure<'a>> {
        let length = items.iter().map(|item| item.times).sum::<u64>() as usize;
        let once = items.iter().flat_map(|item| std::iter::repeat_n(item, item.times as usize));
        let mut wanted = once.cycle().take(if cycles { usize::MAX } else { length }).zip(self.rows).enumerate();
        if let Some((index, (item, _))) = wanted.find(|(_, (item, row))| !self.matching.all(&item.conditions, row)) {
            return self.one(&item.conditions, index, &format!("number {}", index + 1));
        }
        let total = self.rows.len();
        if total == length || (cycles && total > 0 && total.is_multiple_of(length)) {
            return Vec::new();
        }
        let wanted = if cycles { format!("a multiple of {length}") } else { length.to_string() };
        let headline = format!("there {} {}, not {wanted}", self.were(), self.all_rows());
        let about = items.first().map_or(&[][..], |item| &item.conditions);
        vec![self.failure(headline, self.node, format!("there {} {total}", self.were()), 0..total, about)]
    }

    /// Fails at the first two rows in a row that `holds` rejects.
    fn neighbours(
        &self,
        path: &Path,
        node: NodeId,
        verb: &str,
        holds: impl Fn(&Row, &Row) -> bool,
    ) -> Option<Failure<'a>> {
        let mut breaks = (1..self.rows.len()).filter(|&index| !holds(self.rows[index - 1], self.rows[index]));
        let index = breaks.next()?;
        let change = format!("from {} to {}", self.show(self.rows[index - 1], path), self.show(self.rows[index], path));
        let more = Some(breaks.count())
            .filter(|&more| more > 0)
            .map_or_else(String::new, |more| format!(", and at {more} more"));
        let headline = format!("{path} {verb}, {change}, at number {} of {}{more}", index + 1, self.all_rows());
        Some(Failure {
            fields: vec![path.clone()],
            ..self.failure(headline, node, format!("it went {change}"), index.saturating_sub(2)..index + 2, &[])
        })
    }

    fn difference(path: &Path, before: &Row, after: &Row) -> Option<i128> {
        Some(value(after, path)?.number()? - value(before, path)?.number()?)
    }

    fn increasing(&self, path: &Path) -> Option<Failure<'a>> {
        // Two records can fall in one tick of a coarse clock.
        let least = if Role::of(path) == Role::Time { 0 } else { 1 };
        self.neighbours(path, self.node, "did not rise", |before, after| {
            Asserter::difference(path, before, after).is_some_and(|rise| rise >= least)
        })
    }

    fn stride(&self, stride: &Condition) -> Option<Failure<'a>> {
        self.neighbours(&stride.path, stride.node, &format!("did not change by {}", stride.written), |before, after| {
            Asserter::difference(&stride.path, before, after)
                .is_some_and(|change| self.matching.holds_for(stride, change))
        })
    }

    fn distinct(&self, path: &Path) -> Option<Failure<'a>> {
        let mut seen = HashMap::new();
        let (earlier, later) = self
            .rows
            .iter()
            .enumerate()
            .find_map(|(index, row)| Some((seen.insert(value(row, path), index)?, index)))?;
        let repeated = self.show(self.rows[later], path);
        let headline = format!(
            "{path} was {repeated} in both number {} and number {} of {}",
            earlier + 1,
            later + 1,
            self.all_rows()
        );
        Some(Failure {
            fields: vec![path.clone()],
            ..self.failure(headline, self.node, format!("{repeated} came twice"), [earlier, later], &[])
        })
    }

    fn share(&self, of: &[Condition], percent: &Condition) -> Option<Failure<'a>> {
        let (having, total) = (self.matching_rows(of).len(), self.rows.len().max(1));
        // Rounding must not decide it: 94.6% is not 95%, and 0.4% is not none.
        let (down, up) = (having * 100 / total, (having * 100).div_ceil(total));
        if [down, up].into_iter().all(|share| self.matching.holds_for(percent, share as i128)) {
            return None;
        }
        let seen = format!("{:.1}%", having as f64 * 100.0 / total as f64);
        let headline = format!("{seen} of {} had {}, not {}", self.all_rows(), self.describe(of), percent.written);
        let without = (0..self.rows.len()).filter(|&index| !self.matching.all(of, self.rows[index]));
        Some(self.failure(headline, percent.node, format!("it was {seen}"), without, of))
    }

    fn order(&self, other: &Selection, before: bool) -> Option<Failure<'a>> {
        let others = self.matching.select(other);
        let theirs = Asserter { selection: other, rows: &others, narrowing: other.narrowing(), ..*self };
        if others.is_empty() {
            return Some(theirs.nothing_selected());
        }
        // Records lie in one list in time order, and other rows in one list in the order seen.
        let by_arrival = self.selection.by_arrival || other.by_arrival;
        let rank = |row: &Row| if by_arrival { row.arrival as usize } else { std::ptr::from_ref(row).addr() };
        let edge =
            if before { others.iter().min_by_key(|row| rank(row)) } else { others.iter().max_by_key(|row| rank(row)) }?;
        let is_wrong = |&index: &usize| {
            if before { rank(self.rows[index]) >= rank(edge) } else { rank(self.rows[index]) <= rank(edge) }
        };
        let wrong: Vec<usize> = (0..self.rows.len()).filter(is_wrong).collect();
        let word = if before { "before" } else { "after" };
        let headline = format!("{} of {} did not come {word} the {}", wrong.len(), self.all_rows(), theirs.all_rows());
        (!wrong.is_empty()).then(|| self.failure(headline, self.node, format!("{} did not", wrong.len()), wrong, &[]))
    }
}
