//! Writes specs by chance, and cuts specs down.
//!
//! A generated spec expects nothing. It checks the laws, and has a transcript that is the same on every healthy run.
//! For that its tasks take turns, and an event whose records a timer or the scheduler decides shares nothing with others.

mod dice;
mod events;
mod options;
mod reach;
pub mod shrink;
mod steps;
#[cfg(test)]
mod tests;
mod topics;

use crate::spec::{self, CHECKS, Spec};
use dice::Dice;
use perfspec_records::abi::attr;
use perfspec_workloads::script::Action;
use std::collections::BTreeSet;
use std::path::Path;

/// A narrowed case is the first or the best of this many drafts.
const DRAFTS_FOR_FOCUS: usize = 20_000;
const DRAFTS_FOR_LIKENESS: usize = 24;

#[derive(Default)]
pub struct Explorer {
    pub seed: u64,
    /// Each spec must hold all of these texts.
    pub focus: Vec<String>,
    /// The features of a spec that the cases should resemble.
    pub like: Vec<String>,
}

impl Explorer {
    /// Gives the text of one case, which depends on no other. There is none if no draft has the focus.
    pub fn case(&self, number: u64) -> Option<String> {
        let mut dice = Dice::new(self.seed, number);
        let about =
            format!("about: Case {number} of seed {} keeps the laws, and its transcript stays the same.\n", self.seed);
        let has_focus = |text: &String| self.focus.iter().all(|word| text.contains(&word.to_lowercase()));
        let drafts = (0..DRAFTS_FOR_FOCUS).map(|_| draft(&mut dice)).filter(|text| has_focus(&text.to_lowercase()));
        let valid = drafts.filter_map(|text| without_problems(format!("{about}{text}")));
        let mut focused = valid.filter(|(text, _)| has_focus(&text[about.len()..].to_lowercase()));
        let best = match self.like[..] {
            [] => focused.next(),
            _ => focused.take(DRAFTS_FOR_LIKENESS).max_by_key(|(_, spec)| self.likeness(spec)),
        };
        best.map(|(text, spec)| if may_break_up_a_group(&spec) { format!("{text}{GROUP_HAZARD}") } else { text })
    }

    fn likeness(&self, spec: &Spec) -> usize {
        let own = BTreeSet::from_iter(spec::features(spec));
        self.like.iter().filter(|feature| !feature.starts_with(CHECKS) && own.contains(*feature)).count()
    }
}

/// A kernel without these fixes can use a group's leader after it has freed it.
const GROUP_HAZARD: &str =
    "hazardous_before: [\"6.1.191\", \"6.6.156\", \"6.12.108\", \"6.18.46\", \"7.1.10\", \"7.2\"]\n";

fn may_break_up_a_group(spec: &Spec) -> bool {
    let mut removes = spec.events.iter().any(|event| event.attr.known.has(attr::REMOVE_ON_EXEC));
    spec.script.walk(&mut |step, _| removes |= matches!(step.action, Action::Close { .. } | Action::Hotplug { .. }));
    removes && spec.events.iter().any(|event| event.leader.is_some())
}

fn draft(dice: &mut Dice) -> String {
    let topics = topics::choose(dice);
    let events = events::choose(dice, &topics);
    let (setup, workload) = steps::write(dice, &topics, &events);
    let mut text = String::from("laws: true\nrefusals: show\nsnapshot: relations\n");
    text += &events::top_level(&events);
    text += &format!("setup: [{}]\nevents:\n", setup.join(", "));
    text.extend(events.iter().map(|event| format!("  {}: {event}\n", event.name)));
    text + "workload:\n" + &workload
}

fn load(text: &str) -> Result<Vec<Spec>, spec::LoadError> {
    spec::load(Path::new("explored.yaml"), text.as_bytes(), &|_| Err(std::io::ErrorKind::NotFound.into()))
}

/// Drops each step that the loader refuses, such as a `drain` of an event with no ring. So the generator need not know
/// the rules of each step. A draft with any other problem is given up.
fn without_problems(text: String) -> Option<(String, Spec)> {
    let error = match load(&text) {
        Ok(mut specs) => return Some((text, specs.pop()?)),
        Err(error) => error,
    };
    let line_of = |problem: &spec::syntax::Problem| Some(error.source.position(problem.at)?.line);
    let refused: BTreeSet<usize> = error.problems.iter().map(line_of).collect::<Option<_>>()?;
    let mut kept = String::new();
    for (number, line) in (1..).zip(text.lines()) {
        if !refused.contains(&number) {
            kept += &format!("{line}\n");
        } else if !line.trim_start().starts_with("- ") || line.ends_with(':') || line.contains("await") {
            return None;
        }
    }
    without_problems(kept)
}
