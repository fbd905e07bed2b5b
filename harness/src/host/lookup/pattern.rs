//! Expands a `*` in an event's PMU or alias into the matching names in sysfs.

use crate::host::machine::{Machine, Pmu};
use perfspec_core::event::syntax::{EventKind, Syntax};
use perfspec_records::text::matches_pattern;

/// The suffixes of the sysfs files that describe an alias and are not aliases themselves.
const NOT_ALIASES: [&str; 4] = [".unit", ".scale", ".per-pkg", ".snapshot"];

/// A PMU that matches a pattern, with one matching alias if the alias is a pattern too.
pub struct Match {
    pmu: String,
    alias: Option<String>,
}

/// Returns the patterns of the PMU and of the alias, if the event has a `*` in either.
pub fn pattern_of(syntax: &Syntax) -> Option<(&str, Option<&str>)> {
    let EventKind::Sysfs { pmu: Some(pmu), terms } = &syntax.kind else { return None };
    let alias = terms.first().map(|term| term.name.as_str()).filter(|name| name.contains('*'));
    (pmu.contains('*') || alias.is_some()).then_some((pmu, alias))
}

pub fn matches(syntax: &Syntax, machine: &Machine) -> Vec<Match> {
    let Some((pmus, aliases)) = pattern_of(syntax) else { return Vec::new() };
    let of_pmu = |pmu: &Pmu| {
        let Some(aliases) = aliases else { return vec![Match { pmu: pmu.name.clone(), alias: None }] };
        let mut names = pmu.list("events");
        names.retain(|name| matches_pattern(aliases, name) && NOT_ALIASES.iter().all(|end| !name.ends_with(end)));
        // An alias that contains `?` needs a value from the user, so it cannot be opened as it is.
        names.retain(|name| pmu.alias(name).is_some_and(|terms| !terms.contains('?')));
        names.into_iter().map(|name| Match { pmu: pmu.name.clone(), alias: Some(name) }).collect()
    };
    machine.pmus().iter().filter(|pmu| matches_pattern(pmus, &pmu.name)).flat_map(of_pmu).collect()
}

impl Match {
    pub fn label(&self) -> String {
        self.alias.as_ref().map_or_else(|| format!("pmu={}", self.pmu), |alias| format!("event={}/{alias}", self.pmu))
    }

    /// Replaces the patterns in an event with the matched names.
    pub fn fill(&self, syntax: &mut Syntax) {
        if pattern_of(syntax).is_some()
            && let EventKind::Sysfs { pmu, terms } = &mut syntax.kind
        {
            *pmu = Some(self.pmu.clone());
            if let Some((term, alias)) =
                terms.first_mut().filter(|term| term.name.contains('*')).zip(self.alias.as_ref())
            {
                term.name.clone_from(alias);
            }
        }
    }
}
