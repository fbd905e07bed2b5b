//! The cases that changed, the cases that passed on both sides, and the clues that tell the two apart.

use super::symptoms::{self, Symptom};
use crate::results::CaseResult;
use crate::results::diff::{Change, Comparison, Effect, folder_of};
use perfspec_core::judge::{Verdict, unfold};
use perfspec_core::spec::CHECKS;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

pub const FOLDER: &str = "folder ";

/// A feature or a symptom of a changed case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Clue {
    /// The feature itself. For a symptom, this is the check that a case must make in order to show the symptom.
    pub feature: String,
    /// The symptom's signature, if the clue is a symptom.
    pub signature: Option<String>,
}

/// A changed case.
pub struct Suspect {
    /// The index of the case's change in the comparison.
    pub change: usize,
    pub spec: String,
    pub symptoms: Vec<Symptom>,
    pub clues: BTreeSet<Clue>,
}

impl Suspect {
    pub fn new(index: usize, change: &Change) -> Suspect {
        let (good, bad) = match change.effect {
            Effect::Fix => (change.new.as_ref(), change.old.as_ref()),
            Effect::StillFailing => (None, change.new.as_ref()),
            Effect::Regression | Effect::Undecided | Effect::Other => (change.old.as_ref(), change.new.as_ref()),
        };
        let mut symptoms = bad.map(|bad| Symptom::between(good, bad)).unwrap_or_default();
        if symptoms.is_empty() {
            symptoms.push(symptoms::of_message(&change.what));
        }
        let own = bad.map(features).unwrap_or_default().into_iter().filter(|feature| !feature.starts_with(CHECKS));
        let clues = own.map(|feature| Clue { feature, signature: None }).chain(symptoms.iter().map(Clue::of)).collect();
        Suspect { change: index, spec: spec_of(&change.name).to_owned(), symptoms, clues }
    }
}

impl Clue {
    pub fn of(symptom: &Symptom) -> Clue {
        Clue { feature: format!("{CHECKS}{}", symptom.checked()), signature: Some(symptom.signature()) }
    }
}

fn spec_of(case: &str) -> &str {
    case.split('[').next().unwrap_or(case)
}

fn features(result: &CaseResult) -> BTreeSet<String> {
    let mut all = BTreeSet::from_iter(result.features.iter().cloned());
    all.insert(format!("{FOLDER}{}", folder_of(&result.name)));
    let rows = unfold(&result.rows);
    let fields = rows.iter().flat_map(|row| &row.fields).map(|(path, _)| symptoms::last_name(path));
    let shown: HashSet<&str> = rows.iter().map(|row| row.kind.as_str()).chain(fields).collect();
    all.extend(shown.into_iter().map(|name| format!("{CHECKS}{name}")));
    all
}

/// The cases that passed on both sides. The cases of one spec are very similar, so together they have a weight of 1.
pub struct Population {
    weights: Vec<f64>,
    /// The indexes of the cases that have each feature, in rising order.
    holders: HashMap<String, Vec<usize>>,
    /// The number of specs, including those that changed.
    pub specs: f64,
}

impl Population {
    pub fn of(comparison: &Comparison) -> Population {
        let changed: HashSet<&str> = comparison.changes.iter().map(|change| change.name.as_str()).collect();
        let cases = comparison.pairs.iter().flat_map(|pair| &pair.new.cases).filter(|_| !changed.is_empty());
        let passed = cases.filter(|case| case.verdict == Verdict::Pass && !changed.contains(case.name.as_str()));
        let passed: BTreeMap<&str, &CaseResult> = passed.map(|case| (case.name.as_str(), case)).collect();
        let mut sizes = HashMap::<&str, f64>::new();
        passed.keys().chain(&changed).for_each(|name| *sizes.entry(spec_of(name)).or_default() += 1.0);
        let mut holders = HashMap::<String, Vec<usize>>::new();
        for (index, case) in passed.values().enumerate() {
            features(case).into_iter().for_each(|feature| holders.entry(feature).or_default().push(index));
        }
        let weights = passed.keys().map(|name| 1.0 / sizes[spec_of(name)]).collect();
        Population { weights, holders, specs: sizes.len() as f64 }
    }

    pub fn cases(&self) -> usize {
        self.weights.len()
    }

    pub fn having(&self, feature: &str) -> &[usize] {
        self.holders.get(feature).map_or(&[], Vec::as_slice)
    }

    /// Returns the weight of the cases that have both features.
    pub fn weight(&self, one: &str, other: &str) -> f64 {
        let others = self.having(other);
        self.having(one).iter().filter(|case| others.binary_search(case).is_ok()).map(|&case| self.weights[case]).sum()
    }
}
