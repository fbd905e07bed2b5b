//! Writes the expectations as checks that run after the steps. Each is a loop over its rows, and a few comparisons.

mod counts;
mod matching;
mod records;
mod rows;
mod samples;
mod tally;
mod terms;
mod value;

use super::c::{self, Block, Condition};
use super::variables::Key;
use super::writer::{Style, Writer};
use super::{Checked, Refusal, helpers};
use perfspec_core::spec::expect::{Aggregate, Asserted, Assertion, Expectation, Matcher, Subject, Term};

/// The variable that becomes 1 when a check fails.
const FAILED: &str = "failed";

/// The part of the spec that a check stands for.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    /// The expectation's index in the spec.
    pub expectation: usize,
    /// The assertion's key, unless the check is that the selection has rows.
    pub assertion: Option<&'static str>,
}

/// Writes the checks. Before them go the named selections whose rows they use.
pub fn write(out: &mut Writer<'_>, checked: &Checked) -> Result<Block, Refusal> {
    let mut all: Vec<(usize, Expectation, bool)> = Vec::new();
    let mut used: Vec<(String, Aggregate)> = Vec::new();
    for (index, own) in out.spec.expect.iter().enumerate().rev() {
        let narrowed = checked.get(&index);
        let is_used = used.iter().any(|(name, _)| own.name.as_ref() == Some(name));
        let Some(expectation) = narrowed
            .cloned()
            .or_else(|| is_used.then(|| Expectation { assertions: Vec::new(), each: None, ..own.clone() }))
        else {
            continue;
        };
        for term in expectation.terms(true) {
            if let Term::Selected(name, aggregate) = term
                && !used.contains(&(name.clone(), aggregate.clone()))
            {
                used.push((name.clone(), aggregate.clone()));
            }
        }
        all.push((index, expectation, narrowed.is_some()));
    }
    let (mut block, mut named) = (Block::default(), Vec::new());
    out.checks_many_rows = checked.values().any(may_print_much);
    for (index, expectation, is_checked) in all.iter().rev() {
        out.origin = Some(Origin { expectation: *index, assertion: None });
        let own =
            used.iter().filter(|(name, _)| expectation.name.as_ref() == Some(name)).map(|(_, aggregate)| aggregate);
        let code = tally::write(out, expectation, *is_checked, &Vec::from_iter(own), &mut named);
        let code = code.map_err(|refusal| refusal.or_at(expectation.selection.at))?;
        if code.starts_with_comment() {
            block.blank();
        }
        block.append(code);
    }
    out.origin = None;
    if !out.read_rings.is_empty() {
        out.declare_record_union();
    }
    Ok(block)
}

/// Whether the expectation says that there are only as many rows as anyone would read.
fn is_few(expectation: &Expectation) -> bool {
    const FEW: i128 = 12;
    expectation.assertions.iter().any(|asserted| match &asserted.assertion {
        Assertion::Count(count) => {
            matches!(&count.matcher, Matcher::Is { number: Some(own), .. } if own.constant().is_some_and(|rows| rows <= FEW))
        }
        Assertion::Sequence { items, cycles } => {
            !cycles && i128::from(items.iter().map(|item| item.times).sum::<u64>()) <= FEW
        }
        other => matches!(other, Assertion::Is(_)),
    })
}

/// Whether the expectation checks each of many rows.
fn may_print_much(expectation: &Expectation) -> bool {
    use Assertion::*;
    let is_for_each = |asserted: &Asserted| {
        !matches!(asserted.assertion, Count(_) | Any(_) | None(_) | First(_) | Last(_) | Share { .. })
    };
    expectation.selection.subject != Subject::Counter
        && expectation.assertions.iter().any(is_for_each)
        && !is_few(expectation)
}

impl Writer<'_> {
    /// Writes the statements with which the main task ends, after all checks.
    pub fn ending(&mut self) -> Block {
        if let Some(failed) = self.wanted(Key::Single(FAILED)) {
            self.helper(if self.checks_many_rows { &helpers::CHECK_IN_LOOP } else { &helpers::CHECK });
            return Block::of(format!("return {failed};"));
        }
        let mut block = Block::default();
        if self.style == Style::Standalone {
            self.include(&["stdio"]);
            block.line("puts(\"ok: every call ended as expected\");");
            block.line("return 0;");
        }
        block
    }

    /// Says which assertion of the present expectation the next checks stand for.
    fn check_for(&mut self, assertion: Option<&'static str>) {
        self.origin.iter_mut().for_each(|origin| origin.assertion = assertion);
    }

    /// Writes the statements that check a condition and print what they compared.
    pub fn expect(&mut self, condition: &Condition, block: &mut Block) -> Result<(), Refusal> {
        let uses_harness = self.style == Style::Kselftest;
        // The harness prints each failure of an EXPECT, so a check of many rows stops at the first.
        let verb = if self.checks_many_rows { "ASSERT" } else { "EXPECT" };
        let (line, says) = match condition {
            _ if condition.constant() == Some(true) || self.assumed.implies(condition) => return Ok(()),
            Condition::Constant(_) => return Err(Refusal::of("an expectation that no run can meet")),
            Condition::All(parts) => return parts.iter().try_for_each(|part| self.expect(part, block)),
            Condition::Compare { got, operator, want } if uses_harness => {
                let names = [("==", "EQ"), ("!=", "NE"), ("<", "LT"), ("<=", "LE"), (">", "GT"), (">=", "GE")];
                let name = names.iter().find(|(own, _)| own == operator).map_or("", |name| name.1);
                (format!("{verb}_{name}({got}, {want})"), String::new())
            }
            _ if uses_harness => (format!("{verb}_TRUE({condition})"), String::new()),
            Condition::Compare { got, operator, want } => {
                let is_address = want.starts_with("(unsigned long)") || want.starts_with("PERF_CONTEXT_");
                let helper = if is_address { &helpers::EXPECT_ADDRESS } else { &helpers::EXPECT };
                (self.call(helper, &[got, operator, want]), format!("{got}: expected {operator} "))
            }
            Condition::Matches { got, pattern } => {
                (self.call(&helpers::EXPECT_TEXT, &[got, pattern]), format!("{got}: expected "))
            }
            _ => {
                let (text, whole) = (condition.to_string(), c::operand(&condition.to_string()));
                let got = condition.subject().unwrap_or(&whole);
                (self.call(&helpers::EXPECT_THAT, &[got, &text]), format!("expected {text}, got "))
            }
        };
        self.checks.extend(self.origin.map(|origin| (says, origin)));
        if !uses_harness {
            self.single(FAILED, "int");
        }
        block.line(line + ";");
        Ok(())
    }
}
