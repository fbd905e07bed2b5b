//! Which parts of the kernel's interface a suite asserts.

mod asserted;
mod items;

pub use asserted::asserted;

use super::{Outcome, Verdict};
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct Coverage {
    pub items: Vec<Covered>,
    /// The number of assertions in the cases that passed.
    pub assertions: usize,
    /// The assertions that survived every mutation, each with its case.
    pub cannot_fail: Vec<String>,
}

#[derive(Serialize)]
pub struct Covered {
    pub name: String,
    pub needs_hardware: bool,
    /// The cases that assert the item and passed.
    pub cases: Vec<String>,
    /// Why `cases` is empty, if it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Coverage {
    pub fn of(outcomes: &BTreeMap<String, Outcome>) -> Coverage {
        let covered = |items::InterfaceItem { name, needs_hardware, obstacle }| {
            let claims = outcomes.iter().filter(|(_, outcome)| outcome.covered.contains(&name));
            let (passed, others): (Vec<_>, Vec<_>) = claims.partition(|(_, outcome)| outcome.verdict == Verdict::Pass);
            let reason = passed.is_empty().then(|| match (others.first(), obstacle) {
                (Some((case, outcome)), _) => {
                    let why = outcome
                        .missing
                        .as_ref()
                        .map(|missing| format!("needs {}", missing.capability))
                        .or(outcome.reason.clone());
                    format!("{case} asserts it, but did not pass here: {}", why.unwrap_or_default())
                }
                (None, Some(obstacle)) => obstacle.to_owned(),
                (None, None) => "no spec asserts it".to_owned(),
            });
            Covered { name, needs_hardware, cases: passed.into_iter().map(|(case, _)| case.clone()).collect(), reason }
        };
        let mutated = || outcomes.iter().filter_map(|(case, outcome)| Some((case, outcome.mutated.as_ref()?)));
        Coverage {
            items: items::items().into_iter().map(covered).collect(),
            assertions: mutated().map(|(_, mutated)| mutated.assertions).sum(),
            cannot_fail: mutated()
                .flat_map(|(case, mutated)| mutated.survivors.iter().map(move |place| format!("{case}, {place}")))
                .collect(),
        }
    }

    /// Returns the number of covered items and the total number of items.
    pub fn tally(&self, needs_hardware: bool) -> (usize, usize) {
        let items = || self.items.iter().filter(|item| item.needs_hardware == needs_hardware);
        (items().filter(|item| !item.cases.is_empty()).count(), items().count())
    }
}
