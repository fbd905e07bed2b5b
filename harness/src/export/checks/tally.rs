//! Writes one expectation: what is done for each selected row, and what is checked after the last.

use super::is_few;
use super::rows::{Row, Source};
use super::terms::Context;
use super::value::Value;
use crate::export::c::{self, Block, Condition};
use crate::export::variables::Key;
use crate::export::writer::Writer;
use crate::export::{Refusal, helpers};
use perfspec_core::spec::expect::{self, Aggregate, Asserted, Assertion, Expectation, Path, Term};
use perfspec_records::abi::fields::{self, Role};

type Written = Result<(), Refusal>;
type Named = Vec<(String, Aggregate, String)>;

/// The most values that `distinct` and `groups` can tell apart.
const MOST_DISTINCT: usize = 4096;

/// A source that can have selected rows.
struct Selected<'a> {
    row: Row<'a>,
    head: Option<String>,
    filter: Condition,
}

struct Tally<'t, 'a> {
    out: &'t mut Writer<'a>,
    expectation: &'t Expectation,
    named: &'t Named,
    /// The start of the names of the expectation's variables.
    label: String,
    /// The variables that hold the previous row's fields.
    previous: Vec<(Path, String)>,
    /// For each assertion, the variables in which it counts or sums.
    totals: Vec<Vec<String>>,
}

/// `is_checked` is false for an expectation that is there only because a later one uses `summaries` of its rows.
pub fn write(
    out: &mut Writer<'_>,
    expectation: &Expectation,
    is_checked: bool,
    summaries: &[&Aggregate],
    named: &mut Named,
) -> Result<Block, Refusal> {
    let selection = &expectation.selection;
    let mut selected = Vec::new();
    for source in out.sources(selection)? {
        selected.extend(select(out, &source, expectation, named)?);
    }
    let words = selection
        .conditions
        .iter()
        .map(|own| &*own.written)
        .filter(|word| word.chars().all(|symbol| symbol.is_ascii_alphanumeric() || symbol == '_'));
    let label = expectation
        .name
        .clone()
        .or(Some(Vec::from_iter(words.take(2)).join("_")).filter(|label| !label.is_empty()))
        .unwrap_or("all".to_owned());
    let mut block = Block::default();
    if selected.iter().any(|own| own.head.is_some()) {
        let rows = format!("{}{}", selection.subject.key(), selection.narrowing());
        block.line(c::comment(&c::filled(rows.split(' '), c::LINE_LENGTH - 16)));
    }
    let event_of = |own: &Selected| if let Row::Record(record) = &own.row { Some(record.event) } else { None };
    let by_event: Vec<&[Selected]> =
        selected.chunk_by(|one, next| event_of(one).is_some() && event_of(one) == event_of(next)).collect();
    // `each: event` is a check of each ring, if `groups` says that every event has rows.
    let counts_events = |asserted: &Asserted| matches!(&asserted.assertion, Assertion::Groups(count) if count.written == by_event.len().to_string());
    if expectation.each.as_ref().is_some_and(|path| path.is(fields::EVENT))
        && selection.subject.is_recorded()
        && expectation.assertions.iter().any(counts_events)
        && summaries.is_empty()
    {
        let mut of_one = Expectation { each: None, ..expectation.clone() };
        of_one.assertions.retain(|asserted| !matches!(asserted.assertion, Assertion::Groups(_)));
        for own in by_event {
            let label = out.spec.events[event_of(&own[0]).unwrap_or_default()].name.clone();
            Tally::new(out, &of_one, named, label)?.write(own, true, &[], &mut block)?;
        }
        return Ok(block);
    }
    let variables = Tally::new(out, expectation, named, label)?.write(&selected, is_checked, summaries, &mut block)?;
    let name = expectation.name.clone().unwrap_or_default();
    named.extend(summaries.iter().zip(variables).map(|(&summary, variable)| (name.clone(), summary.clone(), variable)));
    Ok(block)
}

fn select<'a>(
    out: &mut Writer<'a>,
    source: &Source<'a>,
    expectation: &Expectation,
    named: &Named,
) -> Result<Option<Selected<'a>>, Refusal> {
    let context = Context { row: Some(&source.row), role: Role::Number, previous: &[], named };
    let meets = out.meets(&expectation.selection.conditions, context)?;
    if meets.constant() == Some(false) {
        return Ok(None);
    }
    let (head, belongs) = out.enter(source, &expectation.selection)?;
    let filter = Condition::all([belongs, meets]);
    Ok((filter.constant() != Some(false)).then(|| Selected { row: source.row.clone(), head, filter }))
}

fn is_same_loop(one: &Row, other: &Row) -> bool {
    matches!((one, other), (Row::Step(one, Some(_)), Row::Step(other, _)) if (one.innermost, one.task) == (other.innermost, other.task))
}

impl<'t, 'a> Tally<'t, 'a> {
    fn new(
        out: &'t mut Writer<'a>,
        expectation: &'t Expectation,
        named: &'t Named,
        label: String,
    ) -> Result<Self, Refusal> {
        let mut tally = Tally { out, expectation, named, label, previous: Vec::new(), totals: Vec::new() };
        for Asserted { key, at, assertion } in &expectation.assertions {
            let holds_for_each_group =
                matches!(assertion, Assertion::All(_) | Assertion::None(_) | Assertion::Groups(_));
            if matches!(assertion, Assertion::Order { .. } | Assertion::Agrees(_)) {
                return Err(Refusal::at(*at, format!("the assertion `{key}`")));
            } else if expectation.each.is_some() && !holds_for_each_group {
                return Err(Refusal::at(*at, format!("`each` together with `{key}`")));
            }
            let totals = match assertion {
                Assertion::Any(_) | Assertion::None(_) | Assertion::Share { .. } => {
                    vec![tally.variable("matching", "__u64")]
                }
                Assertion::Sum(_) => vec![tally.variable("sum", "__u64")],
                Assertion::Distinct(_) | Assertion::Groups(_) => vec![
                    tally.variable("distinct", "__u64"),
                    tally.variable("values", &format!("__u64[{MOST_DISTINCT}]")),
                ],
                _ => Vec::new(),
            };
            tally.totals.push(totals);
            let of_terms = assertion.conditions().into_iter().flat_map(|own| own.matcher.terms());
            let of_terms = of_terms.filter_map(|term| if let Term::Previous(path) = term { Some(path) } else { None });
            let is_of_neighbours =
                matches!(assertion, Assertion::Increasing(_) | Assertion::Same(_) | Assertion::Stride(_));
            for path in of_terms.chain(assertion.paths().into_iter().filter(|_| is_of_neighbours)) {
                if tally.previous.iter().all(|(own, _)| own != path) {
                    let variable =
                        tally.variable(&format!("previous_{}", path.last_name().unwrap_or("value")), "__u64");
                    tally.previous.push((path.clone(), variable));
                }
            }
        }
        Ok(tally)
    }

    fn variable(&mut self, suffix: &str, kind: &str) -> String {
        let key = Key::Total(self.out.variables.keys().len());
        self.out.declare(key, (&self.label, suffix), kind)
    }

    /// Returns the variable or the number for each summary.
    fn write(
        &mut self,
        selected: &[Selected<'a>],
        is_checked: bool,
        summaries: &[&Aggregate],
        block: &mut Block,
    ) -> Result<Vec<String>, Refusal> {
        self.check_order(selected, summaries)?;
        let is_fixed = selected.iter().all(|own| own.head.is_none() && own.filter.constant() == Some(true));
        let count = if is_fixed {
            selected.len().to_string()
        } else {
            self.variable(self.expectation.selection.subject.key(), "__u64")
        };
        let kept = Vec::from_iter(summaries.iter().map(|summary| match summary {
            Aggregate::Count => count.clone(),
            Aggregate::First(_) => self.variable("first", "__u64"),
            Aggregate::Last(_) => self.variable("last", "__u64"),
            Aggregate::Sum(_) => self.variable("sum", "__u64"),
        }));
        let wants_last =
            self.expectation.assertions.iter().any(|asserted| matches!(asserted.assertion, Assertion::Last(_)));
        let (mut last, mut turn) = (selected.last().map(|own| own.row.clone()), Block::default());
        for (position, Selected { row, head, filter }) in selected.iter().enumerate() {
            let index = if is_fixed { position.to_string() } else { count.clone() };
            self.out.assumed = filter.clone();
            let mut body = self.for_row(row, &index)?;
            self.out.assumed = Condition::TRUE;
            for (summary, variable) in summaries.iter().zip(&kept) {
                let (applies, operator, path) = match summary {
                    Aggregate::Count => continue,
                    Aggregate::First(path) => (Condition::compare(&index, "==", 0), "=", path),
                    Aggregate::Last(path) => (Condition::TRUE, "=", path),
                    Aggregate::Sum(path) => (Condition::TRUE, "+=", path),
                };
                body.when(
                    &applies,
                    Block::of(format!("{variable} {operator} {};", self.out.number_at(Some(row), path)?.1)),
                );
            }
            if let Some((cursor, kind)) =
                last.as_mut().filter(|_| wants_last && position + 1 == selected.len()).and_then(Row::cursor)
            {
                let variable = self.variable("last", kind);
                body.line(format!("{variable} = {};", std::mem::replace(cursor, variable.clone())));
            }
            if !is_fixed {
                body.line(format!("{count}++;"));
            }
            // The results of one loop's steps take turns.
            match (head, selected.get(position + 1).is_some_and(|next| is_same_loop(row, &next.row))) {
                (Some(_), true) => turn.when(filter, body),
                (Some(head), false) if !turn.is_empty() => {
                    turn.when(filter, body);
                    block.nest(head, std::mem::take(&mut turn));
                }
                (Some(head), false) => block.nest(head, body.only_if(filter)),
                (None, _) => block.when(filter, body),
            }
        }
        if is_checked {
            self.after_rows(&count, last.as_ref(), block)?;
        }
        Ok(kept)
    }

    /// A run sorts rows by time. A program has them in order only within one ring, one loop or one task.
    fn check_order(&self, selected: &[Selected<'a>], summaries: &[&Aggregate]) -> Written {
        use Assertion::*;
        let needs_order = summaries.iter().any(|summary| matches!(summary, Aggregate::First(_) | Aggregate::Last(_)))
            || self.expectation.assertions.iter().any(|asserted| {
                matches!(
                    asserted.assertion,
                    First(_) | Last(_) | Following(_) | Sequence { .. } | Increasing(_) | Stride(_)
                )
            });
        let placed = |own: &Selected<'a>| if let Row::Step(placed, _) = own.row { Some(placed) } else { Option::None };
        let is_one_loop = selected.iter().all(|own| is_same_loop(&own.row, &selected[0].row));
        let is_in_order = |own: &Selected<'a>| match placed(own).zip(placed(&selected[0])) {
            Some((own, first)) => {
                own.task == first.task
                    && (is_one_loop || !(own.in_handler || own.innermost.is_some_and(|(_, is_nested)| is_nested)))
            }
            Option::None => matches!(own.row, Row::Counter(_) | Row::Attr(_)),
        };
        let is_plain = |own: &Selected<'a>| own.filter.constant() == Some(true) && is_in_order(own);
        match needs_order && selected.len() > 1 && !selected.iter().all(is_plain) {
            true => Err(Refusal::of("the order of rows from several rings, loops or tasks")),
            false => Ok(()),
        }
    }

    fn meets(&mut self, conditions: &[expect::Condition], row: &Row<'a>) -> Result<Condition, Refusal> {
        self.out.meets(
            conditions,
            Context { row: Some(row), role: Role::Number, previous: &self.previous, named: self.named },
        )
    }

    /// Checks a row against conditions, if it is one of those that they apply to.
    fn expect_of(
        &mut self,
        applies: Condition,
        conditions: &[expect::Condition],
        row: &Row<'a>,
        block: &mut Block,
    ) -> Written {
        if applies.constant() != Some(false) {
            let (mut met, mut checks) = (self.meets(conditions, row)?, Block::default());
            if let (Condition::Constant(false), Row::Record(record)) = (&met, row) {
                let (got, expression) = (format!("{}->header.type", record.at), "!\"no such record here\"".to_owned());
                met = Condition::Holds { got, expression };
            }
            self.out.expect(&met, &mut checks)?;
            block.when(&applies, checks);
        }
        Ok(())
    }

    /// Checks a number that belongs to no single row.
    fn expect_amount(&mut self, condition: &expect::Condition, value: Value, block: &mut Block) -> Written {
        let context = Context { row: None, role: Role::Number, previous: &[], named: self.named };
        let met =
            self.out.matches(&condition.matcher, &value, context).map_err(|refusal| refusal.or_at(condition.at))?;
        self.out.expect(&met, block)
    }

    /// Writes what is done for the row with this index among the selected ones.
    fn for_row(&mut self, row: &Row<'a>, index: &str) -> Result<Block, Refusal> {
        let mut block = Block::default();
        // Where every row must have one type, the other assertions need not test it again.
        let row = &self.expectation.assertions.iter().fold(row.clone(), |row, asserted| match &asserted.assertion {
            Assertion::All(all) => row.narrowed(all),
            _ => row,
        });
        let (is_first, is_later) = (Condition::compare(index, "==", 0), Condition::compare(index, ">", 0));
        for (Asserted { key, assertion, .. }, totals) in self.expectation.assertions.iter().zip(self.totals.clone()) {
            self.out.check_for(Some(key));
            match assertion {
                Assertion::Is(all) | Assertion::All(all) => self.expect_of(Condition::TRUE, all, row, &mut block)?,
                Assertion::First(all) => self.expect_of(is_first.clone(), all, row, &mut block)?,
                Assertion::Following(all) => self.expect_of(is_later.clone(), all, row, &mut block)?,
                Assertion::Any(all) | Assertion::None(all) | Assertion::Share { of: all, .. } => {
                    block.when(&self.meets(all, row)?, Block::of(format!("{}++;", totals[0])))
                }
                Assertion::Sequence { items, cycles } => {
                    let (total, mut start) = (items.iter().map(|item| item.times).sum::<u64>().max(1), 0);
                    let place = match index.parse::<u64>() {
                        _ if !cycles => index.to_owned(),
                        Ok(known) => (known % total).to_string(),
                        Err(_) => format!("{index} % {total}"),
                    };
                    for item in items.iter().filter(|item| item.times > 0) {
                        let from = if start == 0 { Condition::TRUE } else { Condition::compare(&place, ">=", start) };
                        let within = Condition::all([from, Condition::compare(&place, "<", start + item.times)]);
                        let applies = if item.times == 1 { Condition::compare(&place, "==", start) } else { within };
                        self.expect_of(applies, &item.conditions, row, &mut block)?;
                        start += item.times;
                    }
                }
                Assertion::Increasing(_) | Assertion::Same(_) | Assertion::Stride(_) => {
                    let checks = self.against_previous(assertion, row)?;
                    block.when(&is_later, checks);
                }
                Assertion::Sum(sum) => {
                    let (present, value) = self.out.number_at(Some(row), &sum.path)?;
                    self.out.expect(&present, &mut block)?;
                    block.line(format!("{} += {value};", totals[0]));
                }
                Assertion::Distinct(_) | Assertion::Groups(_) => {
                    let path = assertion.paths().first().copied().or(self.expectation.each.as_ref());
                    let (present, value) = self.out.number_at(Some(row), path.unwrap_or(&Path::new("")))?;
                    self.out.expect(&present, &mut block)?;
                    block.line(self.out.call(&helpers::ADD_DISTINCT, &[&totals[1], &totals[0], &value]) + ";");
                }
                Assertion::Count(_) | Assertion::Last(_) | Assertion::Order { .. } | Assertion::Agrees(_) => {}
            }
        }
        for (path, variable) in self.previous.clone() {
            block.line(format!("{variable} = {};", self.out.number_at(Some(row), &path)?.1));
        }
        Ok(block)
    }

    fn against_previous(&mut self, assertion: &Assertion, row: &Row<'a>) -> Result<Block, Refusal> {
        let (path, mut block) = (assertion.paths()[0], Block::default());
        let before =
            self.previous.iter().find(|(own, _)| own == path).map(|(_, variable)| variable.clone()).unwrap_or_default();
        let (present, now) = self.out.number_at(Some(row), path)?;
        self.out.expect(&present, &mut block)?;
        let operator = match assertion {
            Assertion::Stride(stride) => {
                self.expect_amount(stride, Value::Signed(format!("(__s64)({now} - {before})")), &mut block)?;
                return Ok(block);
            }
            // Two records can fall in one tick of a coarse clock.
            Assertion::Increasing(_) if path.field().role == Role::Time => ">=",
            Assertion::Increasing(_) => ">",
            _ => "==",
        };
        self.out.expect(&Condition::compare(now, operator, before), &mut block)?;
        Ok(block)
    }

    fn after_rows(&mut self, count: &str, last: Option<&Row<'a>>, block: &mut Block) -> Written {
        let has_rows = Condition::compare(count, ">", 0);
        let assertions = || self.expectation.assertions.iter().map(|asserted| &asserted.assertion);
        let has_count = assertions().any(|assertion| matches!(assertion, Assertion::Count(_)));
        let needs_a_row = assertions().any(|assertion| matches!(assertion, Assertion::First(_) | Assertion::Last(_)));
        let implies_a_row = assertions().any(|assertion| match assertion {
            Assertion::Sequence { items, cycles: false } => items.iter().any(|item| item.times > 0),
            other => matches!(other, Assertion::Is(_) | Assertion::Any(_)),
        });
        self.out.check_for(None);
        if (needs_a_row || !has_count) && !implies_a_row {
            self.out.expect(&has_rows, block)?;
        }
        for (Asserted { key, assertion, .. }, totals) in self.expectation.assertions.iter().zip(self.totals.clone()) {
            let total = || totals[0].clone();
            self.out.check_for(Some(key));
            if matches!(assertion, Assertion::Distinct(_) | Assertion::Groups(_)) && !is_few(self.expectation) {
                let what = format!("fewer than {MOST_DISTINCT} different values for `{key}`");
                self.out.need(&format!("{} < {MOST_DISTINCT}", total()), &what, block);
            }
            match assertion {
                Assertion::Count(wanted) => self.expect_amount(wanted, Value::Number(count.to_owned()), block)?,
                Assertion::Sum(wanted) if wanted.role == Role::Traced => {
                    self.expect_amount(wanted, Value::Signed(format!("(__s64){}", total())), block)?
                }
                Assertion::Sum(wanted) | Assertion::Groups(wanted) => {
                    self.expect_amount(wanted, Value::Number(total()), block)?
                }
                Assertion::Share { percent, .. } => {
                    self.expect_amount(percent, Value::Number(format!("100.0 * {} / {count}", total())), block)?
                }
                Assertion::Is(_) => self.out.expect(&Condition::compare(count, "==", 1), block)?,
                Assertion::Any(_) => self.out.expect(&Condition::compare(total(), ">", 0), block)?,
                Assertion::None(_) => self.out.expect(&Condition::compare(total(), "==", 0), block)?,
                Assertion::Distinct(_) => self.out.expect(&Condition::compare(total(), "==", count), block)?,
                Assertion::Sequence { items, cycles } => {
                    let length = items.iter().map(|item| item.times).sum::<u64>();
                    let whole = if *cycles {
                        Condition::compare(format!("{count} % {}", length.max(1)), "==", 0)
                    } else {
                        Condition::compare(count, "==", length)
                    };
                    self.out.expect(&whole, block)?
                }
                Assertion::Last(all) => {
                    last.into_iter().try_for_each(|row| self.expect_of(has_rows.clone(), all, row, block))?
                }
                _ => {}
            }
        }
        Ok(())
    }
}
