//! Resolves the words of a spec that depend on the architecture, and finds out which architectures the spec fits.
//!
//! A role such as `val0` and a label such as `spin.branch` fit every architecture. A name such as `bx` fits only those
//! that have it. A plain number for a system call, a register mask or an instruction has a different meaning on each, so
//! it is taken to be x86-64's unless the rest of the spec is for another architecture.

use super::syntax::{Node, Parsed, Problem, scalar};
use crate::event::syntax::{EventKind, NamedAddress, Syntax};
use perfspec_arch::{Arch, Facts, ROLES, Target};
use perfspec_workloads::code::{FUNCTION_SIZE, Function};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

pub struct Fit {
    pub target: Target,
    /// The architectures that fit all that has been resolved so far. The list is never empty.
    archs: RefCell<Vec<Arch>>,
    /// Whether the spec has a number whose meaning depends on the architecture.
    has_number: Cell<bool>,
    /// The registers that the spec has named by role.
    by_role: RefCell<BTreeSet<&'static str>>,
}

fn all_facts() -> impl Iterator<Item = &'static Facts> {
    Arch::RECORDED.into_iter().filter_map(Arch::facts)
}

/// Lists every role, and the registers of every architecture.
pub fn register_words() -> Vec<&'static str> {
    let own = BTreeSet::from_iter(all_facts().flat_map(|facts| facts.registers).filter(|name| !ROLES.contains(name)));
    ROLES.iter().chain(own).copied().collect()
}

impl Fit {
    /// `only` is the architecture that the spec is already known to need.
    pub fn new(target: Target, only: Option<Arch>) -> Fit {
        let archs = only.map_or(Arch::RECORDED.to_vec(), |arch| vec![arch]);
        Fit { target, archs: archs.into(), has_number: Cell::new(false), by_role: RefCell::default() }
    }

    /// Returns the one architecture that the spec fits, or `None` if it fits several.
    pub fn only(&self) -> Option<Arch> {
        let archs = self.archs.borrow();
        (archs.len() == 1 || self.has_number.get()).then(|| archs[0])
    }

    pub fn named_by_role(&self) -> BTreeSet<&'static str> {
        self.by_role.borrow().clone()
    }

    /// Keeps the architectures that have what `node` names.
    pub fn narrow(&self, node: &Node, name: &str, has_it: impl Fn(&Facts) -> bool) -> Parsed<()> {
        let mut archs = self.archs.borrow_mut();
        let fits = |arch: &Arch| arch.facts().is_some_and(&has_it);
        if !archs.iter().any(fits) {
            let owners = Arch::RECORDED.into_iter().filter(fits).map(|arch| arch.to_string());
            let message = format!(
                "`{name}` exists only on {}, and the rest of this spec is for {}",
                Vec::from_iter(owners).join(" and "),
                archs[0]
            );
            let help = "use words that fit every architecture, or name the spec's architecture under `requires`";
            return Err(Problem::conflict(node, message).help(help));
        }
        archs.retain(fits);
        Ok(())
    }

    /// Notes that the spec has a number whose meaning depends on the architecture.
    pub fn note_number(&self) {
        self.has_number.set(true);
    }

    /// Resolves a register or a role. Returns `None` if no architecture has the name.
    pub fn register(&self, node: &Node, name: &str) -> Parsed<Option<&'static str>> {
        let lower = name.trim().to_ascii_lowercase();
        let name = all_facts().find_map(|facts| lower.strip_prefix(facts.register_prefix)).unwrap_or(&lower);
        if let Some(register) = self.target.arch().register_in_role(name) {
            if !all_facts().all(|facts| facts.registers.contains(&name)) {
                self.by_role.borrow_mut().insert(register);
            }
            return Ok(Some(register));
        }
        let Some(&register) = all_facts().flat_map(|facts| facts.registers).find(|&&known| known == name) else {
            return Ok(None);
        };
        self.narrow(node, register, |facts| facts.registers.contains(&register)).map(|()| Some(register))
    }

    /// Parses a system call, by name or by number.
    pub fn syscall(&self, node: &Node) -> Parsed<i64> {
        let own = self.target.facts();
        if scalar::integer(node).is_ok() {
            let number = scalar::word_or_number(node, "system call", "", &[])?;
            if all_facts().any(|facts| facts.syscall_name(number) != own.syscall_name(number)) {
                self.note_number();
            }
            return Ok(number);
        }
        let find = |facts: &'static Facts| {
            scalar::word(node, "system call", "sys_", &facts.syscalls).map(|number| (facts, number))
        };
        let (owner, number) =
            find(own).or_else(|unknown| all_facts().find_map(|facts| find(facts).ok()).ok_or(unknown))?;
        let name = owner.syscall_name(number).unwrap_or_default();
        self.narrow(node, name, |facts| facts.syscall_number(name).is_some()).map(|()| number)
    }

    /// Resolves `FUNCTION.LABEL` to the function and the label's offset in it. Returns `None` if the text does not start
    /// with a built-in function and a dot.
    pub fn label(&self, node: &Node, text: &str) -> Parsed<Option<(Function, u64)>> {
        let Some((function, label)) =
            text.split_once('.').and_then(|(name, label)| Some((Function::named(name)?, label)))
        else {
            return Ok(None);
        };
        let labels = self.target.facts().labels_of(function.name());
        match labels.iter().find(|(known, _)| *known == label) {
            Some(&(_, offset)) => Ok(Some((function, offset))),
            None => Err(Problem::unknown(node, "label", label, scalar::names(labels))),
        }
    }

    /// Resolves a built-in function or a label, with an offset, to an offset in the built-in functions. Returns `None`
    /// for any other name.
    pub fn instruction(&self, node: &Node, place: &NamedAddress) -> Parsed<Option<u64>> {
        let start = Function::named(&place.name).map(|function| (function, 0));
        let Some((function, offset)) = self.label(node, &place.name)?.or(start) else { return Ok(None) };
        if place.offset != 0 {
            self.note_number();
        }
        match offset.saturating_add(place.offset) {
            offset @ ..FUNCTION_SIZE => Ok(Some(function.offset() + offset)),
            _ => Err(Problem::new(node, format!("offset {} is outside `{}`", place.offset, place.name))),
        }
    }

    /// Parses an event string.
    pub fn event(&self, node: &Node) -> Parsed<Syntax> {
        let text = scalar::text(node)?;
        let syntax = crate::event::parse(&text, self.target)
            .map_err(|error| Problem::wrong_value(node, error.message).label(error.suggestion.unwrap_or_default()))?;
        let is_named = |facts: &Facts| text.contains(facts.syscall_prefix);
        if let (EventKind::Kprobe { symbol, .. }, true) = (&syntax.kind, all_facts().any(is_named)) {
            self.narrow(node, symbol, is_named)?;
        }
        Ok(syntax)
    }
}
