//! Takes the values that a spec measures. They are judged later, when `diff` compares them with another kernel's.

use super::evidence::Matching;
use super::findings::{Finding, Quote};
use super::{Failure, FailureKey};
use crate::spec::Spec;
use crate::spec::measure::{Better, Measure, Tolerance};
use serde::{Deserialize, Serialize};

/// One measure of one case. Measurements are stored in the JSON report and in result folders.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    pub name: String,
    pub tolerance: Tolerance,
    pub better: Better,
    /// One value for each run.
    pub values: Vec<f64>,
}

/// Returns the measurements, and a finding for each measure that has no value in this run.
pub(super) fn take<'a>(spec: &Spec, matching: &Matching<'_>) -> (Vec<Measurement>, Vec<Finding<'a>>) {
    let (mut taken, mut findings) = (Vec::new(), Vec::new());
    for &Measure { ref name, ref of, at, tolerance, better } in &spec.measures {
        match matching.number(of) {
            Ok(value) => taken.push(Measurement { name: name.clone(), tolerance, better, values: vec![value] }),
            Err(why) => {
                let failure =
                    Failure::new(FailureKey::Measure(name.clone()), format!("{name} cannot be measured: {why}"));
                let quote = Quote { at, from: at, label: "this has no value".to_owned() };
                findings.push(Finding { quote: Some(quote), ..Finding::plain(failure) });
            }
        }
    }
    (taken, findings)
}
