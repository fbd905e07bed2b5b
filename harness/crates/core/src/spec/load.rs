//! Turns a file's bytes into a [`Spec`] for each of its cases, or into a list of all its problems.

use super::bug::Records;
use super::lower::lower_case;
use super::shared::{self, ReadFile};
use super::syntax::{Node, Problem, Problems, Source, matrix};
use super::{Spec, known_bug};
use perfspec_arch::Target;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

/// Everything that is wrong with a spec. `Display` prints the report for the user.
#[derive(Debug)]
pub struct LoadError {
    pub source: Arc<Source>,
    /// The problems, in the order of the text.
    pub problems: Vec<Problem>,
}

impl fmt::Display for LoadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.source.report(&self.problems))
    }
}

/// Loads the cases of one file. A file of shared values, of defaults or of a bug is checked, and has no cases.
pub fn load(path: &Path, bytes: &[u8], read: ReadFile<'_>, target: Target) -> Result<Vec<Spec>, LoadError> {
    let (mut source, problems) = (Source::default(), Problems::default());
    let document = match problems.keep(source.add(path, bytes)) {
        Some(document) if shared::is_support_file(&document) => {
            shared::support_table(&document, &problems);
            None
        }
        Some(document) => problems.keep(shared::completed(document, &mut source, read, &problems)),
        None => None,
    };
    finish(document, source, read, target, problems)
}

/// Loads a document that was built in code. Its problems have no source text to quote.
pub fn lower(document: &Node, target: Target) -> Result<Vec<Spec>, LoadError> {
    finish(
        Some(document.clone()),
        Source::default(),
        &|_| Err(io::ErrorKind::NotFound.into()),
        target,
        Problems::default(),
    )
}

fn finish(
    document: Option<Node>,
    mut source: Source,
    read: ReadFile<'_>,
    target: Target,
    problems: Problems,
) -> Result<Vec<Spec>, LoadError> {
    let mut combinations =
        document.map(|document| matrix::expand(document, target.arch(), &problems)).unwrap_or_default();
    known_bug::narrow_to_cases(&mut combinations, &problems);
    known_bug::fill_in_facts(&mut combinations, Records::new(&mut source, read, &problems), &problems);
    let source = Arc::new(source);
    let specs =
        combinations.into_iter().map(|combination| lower_case(combination, target, &source, &problems)).collect();
    let problems = problems.into_sorted();
    if problems.is_empty() { Ok(specs) } else { Err(LoadError { source, problems }) }
}
