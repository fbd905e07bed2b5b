//! Works out the few causes behind many changes.
//!
//! Some causes can be read directly from the results. For the rest, each case has symptoms and features. Cases belong
//! together if one short description separates them from the cases that passed.

mod cluster;
mod describe;
mod marks;
mod meaning;
mod outlines;
mod plain;
mod population;
mod symptoms;

pub(super) use marks::{allows, marks};
pub(super) use population::Population;
pub use symptoms::Symptom;

use super::usage::Use;
use super::{Change, Effect};
use crate::results::CaseResult;
use crate::results::waivers::Waiver;
use crate::util::digest;
use describe::Description;
use perfspec_core::judge::Known;
use perfspec_core::spec::Bug;
use population::Suspect;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

#[derive(Clone)]
pub struct Cause {
    /// The id is made from the bug or the symptom, so the same cause gets the same id in another comparison.
    pub id: String,
    pub(super) effect: Effect,
    /// The changes, with the smallest case first. Those of outlines alone come after any others.
    pub changes: Vec<Change>,
    pub(super) description: Description,
    pub(super) waiver: Option<Waiver>,
    /// The facts in which the runners that show the cause differ from the others.
    pub(super) set_apart_by: Vec<String>,
    /// How the cause bears on each program of `--used-by`.
    pub(super) uses: Vec<Use>,
}

impl Cause {
    fn new(description: Description, changes: Vec<Change>) -> Cause {
        const MOST_WORDS: usize = 7;
        let effect = changes[0].effect;
        let words = description.words.to_ascii_lowercase();
        let words = words.split(|symbol: char| !symbol.is_ascii_alphanumeric() && symbol != '_');
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()).take(MOST_WORDS)).join("-");
        let own = match known(&changes[0]).and_then(|known| known.bug()?.id.as_ref()) {
            Some(id) => id,
            None if words.is_empty() => "other",
            None => &words,
        };
        let prefix = match effect {
            Effect::Regression | Effect::Undecided | Effect::Waived => "",
            Effect::Unasserted => "changed-",
            Effect::Harmless => "harmless-",
            Effect::Fix => "mended-",
            Effect::SharedBug | Effect::StillFailing => "both-",
            Effect::Other => "other-",
            Effect::Untested => "untested-",
        };
        let id = format!("{prefix}{own}");
        Cause { id, effect, changes, description, waiver: None, set_apart_by: Vec::new(), uses: Vec::new() }
    }

    pub fn smallest(&self) -> &Change {
        &self.changes[0]
    }

    pub fn bug(&self) -> Option<&Bug> {
        known(self.smallest())?.bug()
    }

    /// Returns the indexes of the runners that show the cause.
    pub(super) fn on(&self) -> Vec<usize> {
        Vec::from_iter(BTreeSet::from_iter(self.changes.iter().flat_map(|change| change.on.iter().copied())))
    }

    /// Returns the changes, each with whether a report that must stay short shows its transcripts. It does so for every
    /// change that could become a snapshot, and for a few of the rest.
    pub(super) fn in_brief(&self) -> impl Iterator<Item = (&Change, bool)> {
        const EXAMPLES: usize = 3;
        let mut examples = 0;
        self.changes.iter().map(move |change| {
            let is_example = matches!(change.effect, Effect::Unasserted | Effect::Harmless);
            examples += usize::from(is_example);
            (change, !is_example || examples <= EXAMPLES)
        })
    }

    /// Returns the names of the cases.
    pub(super) fn cases(&self) -> BTreeSet<&str> {
        self.changes.iter().filter(|change| change.is_of_case()).map(|change| change.name.as_str()).collect()
    }
}

/// Returns the known bug or known failure that a change is about.
fn known(change: &Change) -> Option<&Known> {
    // A bug's case that gets worse on both sides shows something that the bug does not explain.
    let was_known = change.effect == Effect::Regression && change.old.as_ref().is_some_and(|old| old.known.is_some());
    change.good_and_bad().1?.known.as_ref().filter(|_| change.measure.is_none() && !was_known)
}

/// `passed` has a result of each case that passed on some runner.
pub(super) fn find(
    mut changes: Vec<Change>,
    passed: &BTreeMap<String, CaseResult>,
    population: &Population,
) -> Vec<Cause> {
    outlines::mark_harmless(&mut changes);
    changes.sort_by_cached_key(|change| (change.effect, size(change), change.name.clone(), change.on.first().copied()));
    // This parses every outline, so it is done only if one has changed.
    let has_outlines = changes.iter().any(|change| change.effect == Effect::Unasserted);
    let with_outlines = has_outlines.then(|| Population::of(passed, &changes, true));
    let mut by_effect = BTreeMap::<Effect, Vec<Change>>::new();
    changes.into_iter().for_each(|change| by_effect.entry(change.effect).or_default().push(change));
    let mut causes = Vec::new();
    for (effect, changes) in by_effect {
        let found = match (effect, &with_outlines) {
            (Effect::Unasserted, Some(population)) => {
                of_one_effect(outlines::join_failures(changes, &mut causes), population)
            }
            (Effect::Harmless, _) => outlines::by_symptom(changes),
            _ => of_one_effect(changes, population),
        };
        causes.extend(found.into_iter().map(|(description, changes)| Cause::new(description, changes)));
    }
    outlines::relate_to_bugs(&mut causes);
    sort(&mut causes);
    make_ids_unique(&mut causes);
    causes
}

/// Sorts causes by their effect. Within one, those that may touch the user's programs come first, then the unknown
/// ones, then the known ones with the worst consequence, and then those with the most cases.
pub(super) fn sort(causes: &mut [Cause]) {
    causes.sort_by_cached_key(|cause| {
        let is_spared = !cause.uses.is_empty() && !cause.uses.iter().any(Use::may_touch);
        let bug = cause.bug().map(|bug| bug.consequence);
        (cause.effect, is_spared, bug, Reverse(cause.cases().len()), cause.id.clone())
    });
}

/// Gives a suffix to each cause whose id an earlier one has.
pub(super) fn make_ids_unique(causes: &mut [Cause]) {
    let mut taken = HashSet::new();
    for cause in causes {
        while !taken.insert(cause.id.clone()) {
            cause.id += &format!("-{}", &digest(&cause.smallest().name)[..4]);
        }
    }
}

/// Ranks a case by its number of events and steps, and then by the length of its transcript. A case whose expectations
/// failed says more about a cause, so it comes before any that only its snapshot caught.
fn size(change: &Change) -> (bool, Option<usize>, usize) {
    let Some(result) = change.latest() else { return Default::default() };
    (change.fits_snapshot(), result.size, result.full_transcript().map_or(0, str::len))
}

/// Groups changes that are sorted with the smallest case first. Each group keeps that order.
fn of_one_effect(changes: Vec<Change>, population: &Population) -> Vec<(Description, Vec<Change>)> {
    let (mut obvious, mut unknown) = (BTreeMap::<String, Vec<Change>>::new(), Vec::new());
    for change in changes {
        let of_known = known(&change).map(|known| format!("known {}", &digest(known.name())[..8]));
        match of_known.or_else(|| Some(plain::of(&change)?.0)) {
            Some(words) => obvious.entry(words).or_default().push(change),
            None => unknown.push(Suspect::new(change)),
        }
    }
    let obvious =
        obvious.into_iter().map(|(words, changes)| (Description { words, ..Description::default() }, changes));
    let described = |group: Vec<Suspect>| {
        (describe::describe(&group, population), group.into_iter().map(|suspect| suspect.change).collect())
    };
    obvious.chain(cluster::groups(unknown, population).into_iter().map(described)).collect()
}
