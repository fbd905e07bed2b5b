//! Generates random specs, and shrinks specs.
//!
//! A generated spec has no expectations. It checks the laws, and its transcript is the same in every healthy run. To
//! achieve that, its tasks take turns, and an event whose records depend on a timer or the scheduler shares nothing
//! with other events.

pub mod answer;
mod dice;
mod events;
mod nodes;
mod options;
mod reach;
pub mod shrink;
mod steps;
#[cfg(test)]
mod tests;
mod topics;

use crate::spec::steps::StepKind;
use crate::spec::syntax::items;
use crate::spec::{self, CHECKS, Spec};
use crate::yaml::{self, Kind, Location, Node};
use dice::Dice;
use nodes::{NOWHERE, list, mapping};
use perfspec_arch::Target;
use perfspec_records::abi::attr;
use perfspec_workloads::script::Action;
use std::collections::BTreeSet;
use std::path::Path;

/// How many drafts are searched for the first one that has the focus.
const DRAFTS_FOR_FOCUS: usize = 20_000;
/// How many valid drafts are compared to find the one that is most like the given spec.
const DRAFTS_FOR_LIKENESS: usize = 24;

#[derive(Default)]
pub struct Explorer {
    pub seed: u64,
    /// Each generated spec must contain all of these texts.
    pub focus: Vec<String>,
    /// The features of a spec that the cases should resemble.
    pub like: Vec<String>,
}

impl Explorer {
    /// Returns the text of one case, which depends on no other case. Returns `None` if no draft has the focus.
    pub fn case(&self, number: u64) -> Option<String> {
        let mut dice = Dice::new(self.seed, number);
        let about = format!("Case {number} of seed {} obeys the laws and has a stable transcript.", self.seed);
        let drafts = (0..DRAFTS_FOR_FOCUS).map(|_| draft(&about, &mut dice)).filter(|draft| self.has_focus(draft));
        let mut valid = drafts.filter_map(without_problems).filter(|spec| self.has_focus(&spec.document));
        let best = match self.like[..] {
            [] => valid.next(),
            _ => valid.take(DRAFTS_FOR_LIKENESS).max_by_key(|spec| self.likeness(spec)),
        }?;
        let hazard = may_break_up_a_group(&best).then(|| ("hazardous_before".into(), list(GROUP_FIXES)));
        let mut document = best.document;
        if let Kind::Map(entries) = &mut document.kind {
            entries.extend(hazard);
        }
        Some(yaml::print_briefly(&document))
    }

    fn has_focus(&self, document: &Node) -> bool {
        let focus = Vec::from_iter(self.focus.iter().map(|text| text.to_lowercase()));
        // Printing is slow, so a draft is printed only if it has each word of the focus somewhere.
        let mut words = focus.iter().flat_map(|text| text.split(|symbol: char| !symbol.is_alphanumeric()));
        focus.is_empty()
            || words.all(|word| has_word(document, word)) && {
                let printed = yaml::print_briefly(document).to_lowercase();
                let (_about, rest) = printed.split_once('\n').unwrap_or_default();
                focus.iter().all(|text| rest.contains(text))
            }
    }

    fn likeness(&self, spec: &Spec) -> usize {
        let own = BTreeSet::from_iter(spec::features(spec));
        self.like.iter().filter(|feature| !feature.starts_with(CHECKS) && own.contains(*feature)).count()
    }
}

/// Whether a key or a value in `node` may contain this lower-case word when it is printed.
fn has_word(node: &Node, word: &str) -> bool {
    match &node.kind {
        Kind::List(items) => items.iter().any(|item| has_word(item, word)),
        Kind::Map(entries) => entries.iter().any(|(key, value)| has_word(key, word) || has_word(value, word)),
        Kind::Text(text) => text.to_ascii_lowercase().contains(word),
        Kind::Integer(number) => format!("{number} {number:#x}").contains(word),
        Kind::Bool(flag) => flag.to_string().contains(word),
        Kind::Null | Kind::Float(_) => true,
    }
}

/// The releases that fixed a use-after-free of a group's leader.
const GROUP_FIXES: [&str; 6] = ["6.1.191", "6.6.156", "6.12.108", "6.18.46", "7.1.10", "7.2"];

fn may_break_up_a_group(spec: &Spec) -> bool {
    let mut removes = spec.events.iter().any(|event| event.attr.known.has(attr::REMOVE_ON_EXEC));
    spec.script.walk(&mut |step, _| removes |= matches!(step.action, Action::Close { .. } | Action::Hotplug { .. }));
    removes && spec.events.iter().any(|event| event.leader.is_some())
}

fn draft(about: &str, dice: &mut Dice) -> Node {
    let topics = topics::choose(dice);
    let events = events::choose(dice, &topics);
    let (setup, workload) = steps::write(dice, &topics, &events);
    let head =
        [("about", about.into()), ("laws", true.into()), ("refusals", "show".into()), ("snapshot", "relations".into())];
    let declared = mapping(events.iter().map(|event| (event.name, event.into())));
    let body = [("setup", setup), ("events", declared), ("workload", workload)];
    mapping(head.into_iter().chain(events::top_level(&events)).chain(body))
}

/// Drops each step that the loader refuses, such as a `drain` of an event with no ring buffer, so that the explorer
/// does not have to know the rules of every step. Returns `None` for a draft with any other problem.
fn without_problems(mut document: Node) -> Option<Spec> {
    loop {
        let problems = match spec::lower(&document, Target::default()) {
            Ok(mut specs) => return specs.pop(),
            Err(error) => error.problems,
        };
        for problem in problems {
            let dropped = remove_item(&mut document, Some(problem.at).filter(|&at| at != NOWHERE)?)?;
            // Without a step that waits, the tasks would no longer take turns.
            if items(&dropped).iter().filter_map(StepKind::of).any(|(kind, _)| kind.may_block) {
                return None;
            }
        }
    }
}

/// Removes the outermost list item that has this location.
fn remove_item(node: &mut Node, at: Location) -> Option<Node> {
    match &mut node.kind {
        Kind::List(items) => match items.iter().position(|item| item.at == at) {
            Some(index) => Some(items.remove(index)),
            None => items.iter_mut().find_map(|item| remove_item(item, at)),
        },
        Kind::Map(entries) => entries.iter_mut().find_map(|(_, value)| remove_item(value, at)),
        _ => None,
    }
}

fn load(text: &str, target: Target) -> Result<Vec<Spec>, spec::LoadError> {
    spec::load(Path::new("explored.yaml"), text.as_bytes(), &|_| Err(std::io::ErrorKind::NotFound.into()), target)
}
