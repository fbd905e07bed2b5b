//! Deciding which snapshots a set of reviewed results should become.

use crate::machine::Scope;
use crate::outcome::Verdict;
use crate::results::{self, CaseResult, Run};
use crate::snapshot::{Snapshot, Variants, same_text};
use crate::suite::SpecFile;
use anyhow::{Result, bail, ensure};
use std::collections::BTreeMap;
use std::path::Path;

/// One runner's result for the case.
#[derive(Clone, Copy)]
pub struct Witness<'a> {
    pub run: &'a Run,
    pub result: &'a CaseResult,
}

impl<'a> Witness<'a> {
    fn class(self) -> Option<&'a str> {
        self.run.header.runner.as_deref()
    }

    fn transcript(self) -> &'a str {
        self.result.transcript.as_deref().unwrap_or_default()
    }

    fn snapshot(self, variants: &Variants) -> Result<Snapshot> {
        variants.for_machine(&self.run.header.machine, self.class())
    }
}

/// The results that have a transcript to offer. One failure anywhere refuses the case.
pub fn vouching<'a>(witnesses: &[Witness<'a>]) -> Result<Vec<Witness<'a>>> {
    if let Some(failed) = witnesses.iter().find(|witness| results::is_bad(witness.result.expectations)) {
        let reason = failed.result.reason.as_deref().unwrap_or_default();
        bail!("its expectations did not hold in {}: {reason}", failed.run.label);
    }
    let vouches =
        |witness: &Witness<'_>| witness.result.expectations == Verdict::Pass && witness.result.transcript.is_some();
    Ok(witnesses.iter().copied().filter(vouches).collect())
}

/// The files to write, with their new text, so that every witness would pass.
pub fn decide<'a>(
    spec: &SpecFile,
    witnesses: &[Witness<'a>],
    scope: Option<&Scope>,
) -> Result<Vec<(Snapshot, &'a str)>> {
    let variants = Variants::of(spec, &witnesses[0].result.name)?;
    if let Some(scope) = scope {
        return into_scope(&variants, witnesses, scope);
    }
    let files = witnesses.iter().map(|witness| witness.snapshot(&variants)).collect::<Result<Vec<_>>>()?;
    let mut by_file = BTreeMap::<&Path, (&Snapshot, Vec<Witness<'a>>)>::new();
    for (file, &witness) in files.iter().zip(witnesses) {
        by_file.entry(&file.path).or_insert((file, Vec::new())).1.push(witness);
    }
    let mut writes = Vec::new();
    for (file, witnesses) in by_file.into_values() {
        match agreed(&witnesses) {
            Ok(transcript) if file.matches(transcript) => {}
            Ok(transcript) => writes.push((file.clone(), transcript)),
            Err(disagreement) if file.scope.is_some() => return Err(disagreement),
            Err(_) => writes.extend(by_class(&variants, file, &witnesses)?),
        }
    }
    Ok(writes)
}

fn into_scope<'a>(variants: &Variants, witnesses: &[Witness<'a>], scope: &Scope) -> Result<Vec<(Snapshot, &'a str)>> {
    let (file, transcript) = (variants.with_scope(Some(scope)), agreed(witnesses)?);
    let current = witnesses.iter().map(|witness| witness.snapshot(variants)).collect::<Result<Vec<_>>>()?;
    if current.iter().all(|current| current.matches(transcript)) {
        return Ok(Vec::new());
    }
    for other in current.iter().filter(|other| other.scope.is_some()) {
        ensure!(
            other.path == file.path,
            "the variant {} applies there too; narrow its `on` first",
            other.path.display()
        );
    }
    Ok(vec![(file, transcript)])
}

/// Classes that differ from the default each get a variant, and leave it alone. Runners without a class set it.
fn by_class<'a>(
    variants: &Variants,
    default: &Snapshot,
    witnesses: &[Witness<'a>],
) -> Result<Vec<(Snapshot, &'a str)>> {
    let mut classes = BTreeMap::<Option<&str>, Vec<Witness<'a>>>::new();
    for &witness in witnesses {
        classes.entry(witness.class()).or_default().push(witness);
    }
    let (mut default, mut writes) = (default.clone(), Vec::new());
    for (class, witnesses) in classes {
        let transcript = agreed(&witnesses)?;
        if default.matches(transcript) {
            continue;
        }
        let scope = class.map(|class| Scope { runner: Some(class.to_owned()), ..Scope::default() });
        writes.push((variants.with_scope(scope.as_ref()), transcript));
        if class.is_none() {
            default.text = Some(transcript.to_owned());
        }
    }
    Ok(writes)
}

fn agreed<'a>(witnesses: &[Witness<'a>]) -> Result<&'a str> {
    let first = witnesses[0];
    let Some(other) = witnesses.iter().find(|other| !same_text(other.transcript(), first.transcript())) else {
        return Ok(first.transcript());
    };
    ensure!(first.result.name == other.result.name, "{} and {} disagree", first.result.name, other.result.name);
    let class = first.class().filter(|_| first.class() == other.class());
    let class = class.map_or_else(String::new, |class| format!(", both of class {class},"));
    let (one, other) = (&first.run.label, &other.run.label);
    bail!("{one} and {other}{class} disagree; if both are right, accept one at a time with --on-kernel or --on-arch")
}
