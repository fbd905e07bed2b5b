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
use super::{Refusal, helpers};
use perfspec_core::spec::expect::{Aggregate, Assertion, Expectation, Matcher, Subject, Term};

/// The variable that becomes 1 when a check fails.
const FAILED: &str = "failed";

/// Writes the checks. Before them go the named selections whose rows they use.
pub fn write(out: &mut Writer<'_>, checked: &[Expectation]) -> Result<Block, Refusal> {
    let mut all: Vec<(Expectation, bool)> = Vec::new();
    let mut used: Vec<(String, Aggregate)> = Vec::new();
    for own in out.spec.expect.iter().rev() {
        let narrowed = checked
            .iter()
            .find(|expectation| expectation.selection.at == own.selection.at && expectation.takes_same_rows(own));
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
        all.push((expectation, narrowed.is_some()));
    }
    let (mut block, mut named) = (Block::default(), Vec::new());
    for (expectation, is_checked) in all.iter().rev() {
        let own =
            used.iter().filter(|(name, _)| expectation.name.as_ref() == Some(name)).map(|(_, aggregate)| aggregate);
        let code = tally::write(out, expectation, *is_checked, &Vec::from_iter(own), &mut named);
        let code = code.map_err(|refusal| refusal.or_at(expectation.selection.at))?;
        if code.starts_with_comment() {
            block.blank();
        }
        block.append(code);
    }
    out.checks_many_rows = checked.iter().any(may_print_much);
    if !out.read_rings.is_empty() {
        out.declare_record_union();
    }
    Ok(block)
}

/// Whether the expectation checks each of more rows than anyone would read.
fn may_print_much(expectation: &Expectation) -> bool {
    const FEW: i128 = 12;
    let assertions = || expectation.assertions.iter().map(|asserted| &asserted.assertion);
    let is_few = |assertion: &Assertion| match assertion {
        Assertion::Count(count) => {
            matches!(&count.matcher, Matcher::Is { number: Some(own), .. } if own.constant().is_some_and(|rows| rows <= FEW))
        }
        Assertion::Sequence { items, cycles } => {
            !cycles && i128::from(items.iter().map(|item| item.times).sum::<u64>()) <= FEW
        }
        other => matches!(other, Assertion::Is(_)),
    };
    let is_for_each = |assertion: &Assertion| {
        use Assertion::*;
        !matches!(assertion, Count(_) | Any(_) | None(_) | First(_) | Last(_) | Share { .. })
    };
    expectation.selection.subject != Subject::Counter && assertions().any(is_for_each) && !assertions().any(is_few)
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

    /// Writes the statements that check a condition and print what they compared.
    pub fn expect(&mut self, condition: &Condition, block: &mut Block) -> Result<(), Refusal> {
        let uses_harness = self.style == Style::Kselftest;
        let line = match condition {
            _ if condition.constant() == Some(true) || self.assumed.implies(condition) => return Ok(()),
            Condition::Constant(_) => return Err(Refusal::of("an expectation that no run can meet")),
            Condition::All(parts) => return parts.iter().try_for_each(|part| self.expect(part, block)),
            Condition::Compare { got, operator, want } if uses_harness => {
                let names = [("==", "EQ"), ("!=", "NE"), ("<", "LT"), ("<=", "LE"), (">", "GT"), (">=", "GE")];
                format!(
                    "EXPECT_{}({got}, {want})",
                    names.iter().find(|(own, _)| own == operator).map_or("", |name| name.1)
                )
            }
            _ if uses_harness => format!("EXPECT_TRUE({condition})"),
            Condition::Compare { got, operator, want } => self.call(&helpers::EXPECT, &[got, operator, want]),
            Condition::Matches { got, pattern } => self.call(&helpers::EXPECT_TEXT, &[got, pattern]),
            _ => self.call(
                &helpers::EXPECT_THAT,
                &[condition.subject().unwrap_or(&c::operand(&condition.to_string())), &condition.to_string()],
            ),
        };
        if !uses_harness {
            self.single(FAILED, "int");
        }
        block.line(line + ";");
        Ok(())
    }
}
