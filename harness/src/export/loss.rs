//! Has the program fail for loss that the spec does not account for, as a run does.

use super::names::Names;
use perfspec_core::spec::Spec;
use perfspec_core::spec::expect::{Expectation, Subject};
use perfspec_records::abi::fields;

pub const CHECK: &str = "no record is lost, unless the spec says so";

/// Gives a statement for each ring whose loss would fail the case.
pub fn statements(names: &Names) -> Vec<String> {
    let owners = names.plan.events.iter().enumerate();
    let rings = owners.filter(|(_, event)| matches!(event.output, perfspec_core::spec::events::Output::Ring(_)));
    let guarded = rings.filter(|(owner, event)| {
        let mut writers = [owner].into_iter().chain(&event.redirected);
        !writers.any(|&writer| may_lose(names.spec, writer))
    });
    guarded.map(|(owner, _)| format!("want_no_loss({});", names.events[owner])).collect()
}

fn may_lose(spec: &Spec, event: usize) -> bool {
    let Some(event) = spec.events.get(event) else { return false };
    let accounts_for_it = |expectation: &Expectation| {
        let selection = &expectation.selection;
        let named = selection.words(fields::EVENT);
        let is_its = named.as_ref().is_none_or(|names| names.contains(&event.name.as_str()));
        let types = expectation.conditions().filter(|condition| condition.path.is(fields::TYPE));
        let names_loss = types.flat_map(|condition| condition.matcher.texts()).any(|text| text.starts_with("LOST"));
        let terms = expectation.conditions().flat_map(|condition| condition.matcher.terms());
        let mut paths = expectation.paths().chain(terms.filter_map(|term| term.path()));
        let takes_all = selection.conditions.len() == usize::from(named.is_some())
            && selection.between.is_none()
            && (selection.subject == Subject::Records || named.is_some() || spec.events.len() == 1);
        paths.any(|path| path.last_name() == Some(fields::LOST.name))
            || (is_its && if expectation.pins() { takes_all } else { names_loss })
    };
    event.may_lose || spec.expect.iter().any(accounts_for_it)
}
