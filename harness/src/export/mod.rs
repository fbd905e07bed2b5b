//! Writes one failure as a short C program, a kselftest or a bug report.
//!
//! A program does what the case's steps do, with ordinary calls of libc, and checks a few of its expectations. Whatever
//! would need more than that is refused by name. The caller runs the program, and [`agreement`] says whether it may be
//! kept.

pub mod agreement;
mod attrs;
mod c;
mod checks;
mod constants;
mod focus;
mod helpers;
pub mod kselftest;
mod limits;
mod needs;
mod outline;
mod refusal;
pub mod report;
mod standalone;
mod steps;
mod variables;
mod writer;

pub use refusal::Refusal;
pub use standalone::Program;

use crate::host::machine::Machine;
use crate::host::plan::{self, Plan};
use crate::suite::case::Case;
use focus::{Focus, Wanted};
use outline::Outline;
use perfspec_core::judge::Failure;
use perfspec_core::spec::expect::Expectation;
use perfspec_workloads::script::Action;
use std::collections::{BTreeMap, BTreeSet};
use variables::Key;
use writer::{Style, Writer};

/// A case, with the expectations that its program checks.
pub struct Reproducer<'a> {
    pub case: &'a Case,
    pub plan: Plan,
    checked: Checked,
    /// Whether the case's failure is a hang, or a step that goes wrong and can leave other tasks waiting for ever.
    may_hang: bool,
    /// The parts of the chosen expectations that the program leaves out, each with the reason.
    pub left_out: Vec<Refusal>,
}

/// The expectations that a program checks, by their index in the spec. One may be narrowed to some of its claims.
type Checked = BTreeMap<usize, Expectation>;

/// The code of one case, before it is given a `main` or a test harness.
struct Draft<'a> {
    out: Writer<'a>,
    code: steps::Code,
    /// The tests with which the case starts, and the commands that they may ask for.
    tests: c::Block,
    commands: Vec<String>,
}

impl<'a> Reproducer<'a> {
    /// Refuses what can be refused without running the case.
    pub fn foresee(case: &'a Case, machine: &Machine) -> Result<Reproducer<'a>, Refusal> {
        let spec = &case.spec;
        limits::check_spec(spec)?;
        let plan = plan::portable(spec, machine, case.core_pmu.as_deref())?;
        limits::check_plan(spec, &plan)?;
        let reproducer = Reproducer { case, plan, checked: Checked::new(), may_hang: false, left_out: Vec::new() };
        reproducer.program().map(|_| reproducer)
    }

    /// Chooses what to check, from the failures of the case's runs. An expectation is checked whole if it can be, and
    /// otherwise only in the parts that show the bug.
    pub fn focus(mut self, failures: &[&Failure]) -> Result<Reproducer<'a>, Refusal> {
        let spec = &self.case.spec;
        let Focus { wanted, steps_suffice, hangs } = Focus::new(spec, failures)?;
        self.may_hang = hangs || (steps_suffice && Outline::new(spec, &self.plan, &Checked::new())?.waits());
        let mut dropped = Vec::new();
        for own @ Wanted { index, claims, fails } in &wanted {
            let Err(refusal) = self.try_to_check(*index, spec.expect[*index].clone()) else { continue };
            let of_part =
                if claims.is_empty() { Err(refusal.clone()) } else { self.try_to_check(*index, own.narrowed(spec)) };
            match of_part {
                Ok(()) => self.left_out.push(refusal),
                Err(refusal) if *fails || steps_suffice => dropped.push(refusal),
                Err(refusal) => return Err(refusal),
            }
        }
        if self.checked.is_empty() && !steps_suffice && !dropped.is_empty() {
            return Err(dropped.remove(0));
        }
        self.left_out.extend(dropped);
        Ok(self)
    }

    /// Adds the other expectations, as a test that stays should have them.
    pub fn check_the_rest(&mut self) {
        for (index, expectation) in self.case.spec.expect.iter().enumerate() {
            if !self.checked.contains_key(&index)
                && let Err(refusal) = self.try_to_check(index, expectation.clone())
                && self.left_out.iter().all(|own| own.what != refusal.what)
            {
                self.left_out.push(refusal);
            }
        }
    }

    pub fn checked_count(&self) -> usize {
        self.checked.len()
    }

    fn try_to_check(&mut self, index: usize, expectation: Expectation) -> Result<(), Refusal> {
        self.checked.insert(index, expectation);
        self.program().map(drop).inspect_err(|_| _ = self.checked.remove(&index))
    }

    /// Writes the program that stands alone.
    pub fn program(&self) -> Result<Program, Refusal> {
        let program = self.with_draft(Style::Standalone, |draft| standalone::program(self.case, draft))?;
        limits::check_length(&program.text)?;
        Ok(program)
    }

    /// Writes the case twice if it has several address spaces. The first draft shows which variables they must share.
    fn with_draft<T>(&self, style: Style, finish: impl FnOnce(Draft<'_>) -> T) -> Result<T, Refusal> {
        let spec = &self.case.spec;
        let outline = Outline { may_hang: self.may_hang, ..Outline::new(spec, &self.plan, &self.checked)? };
        let draft = |shared| {
            let (mut out, mut tests) = (Writer::new(spec, &self.plan, &outline, style, shared), c::Block::default());
            let checks = checks::write(&mut out, &self.checked)?;
            let code = steps::write(&mut out, checks)?;
            let commands = out.test_machine(&mut tests);
            Ok::<_, Refusal>(Draft { out, code, tests, commands })
        };
        let first = draft(BTreeSet::new())?;
        let shared = must_share(first.out.variables.crossing(), &outline)?;
        Ok(finish(if shared.is_empty() { first } else { draft(shared)? }))
    }
}

/// Picks the variables that must be in shared memory, from those that several address spaces use. A fork copies the
/// ones that were set before it.
fn must_share(mut crossing: BTreeSet<Key>, outline: &Outline) -> Result<BTreeSet<Key>, Refusal> {
    if crossing.iter().any(|key| matches!(key, Key::Ring(..))) {
        return Err(Refusal::of("a ring that is used on both sides of a `fork` or an `exec`"));
    }
    let forks_in_setup =
        outline.steps.iter().any(|placed| placed.in_setup && matches!(placed.step.action, Action::Spawn { .. }));
    let is_set_first = |key: &Key| match *key {
        Key::Fd(event, _) => !forks_in_setup && outline.opener(event).is_none(),
        Key::File(_) | Key::Tid(0) | Key::Tracepoint(_) => true,
        _ => false,
    };
    crossing.retain(|key| outline.execs() || !is_set_first(key));
    Ok(crossing)
}
