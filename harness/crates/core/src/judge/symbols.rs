//! Checks that every symbol that a spec names exists. A misspelt symbol would otherwise just select nothing.

use crate::spec::Spec;
use crate::spec::syntax::Problem;
use crate::suggest::closest;
use perfspec_records::abi::fields::UNKNOWN_SYMBOL;
use perfspec_records::symbols::{Symbolizer, short_name};

const INLINED: &str = "an inlined function is known only if its file was built with `-g`";

/// Describes the first symbol or function that no mapped file has.
pub(super) fn unknown(spec: &Spec, symbolizer: &Symbolizer) -> Option<Problem> {
    let mut functions = spec.functions.iter().flatten();
    if let Some((at, name)) = functions.find(|(_, name)| name != UNKNOWN_SYMBOL && !symbolizer.has_function(name)) {
        let problem = Problem::at(*at, format!("no file that was mapped has the function `{name}`"));
        return Some(problem.help([symbolizer.problems(), vec![INLINED.to_owned()]].concat().join("\n")));
    }
    let named = spec.symbols.as_deref().unwrap_or_default();
    let (at, name) = named.iter().find(|(_, name)| name != UNKNOWN_SYMBOL && !symbolizer.has(name))?;
    let is_unkept = match symbolizer.kept() {
        Some(kept) => !kept.sought.contains(name) && kept.files.iter().any(|file| !file.is_whole),
        None => false,
    };
    let names: Vec<String> = symbolizer.names().iter().map(|name| short_name(name).to_owned()).collect();
    let problems = symbolizer.problems();
    let without_parameters = name.split('(').next().unwrap_or(name);
    let is_meant = |known: &&String| {
        *known == without_parameters || known.ends_with(&format!("::{name}")) || known.starts_with(&format!("{name}."))
    };
    let meant =
        names.iter().find(is_meant).map(String::as_str).or_else(|| closest(name, names.iter().map(String::as_str)));
    let help = match meant {
        _ if is_unkept => {
            "a capture keeps only the sampled or named symbols of a large file; record the case again".to_owned()
        }
        _ if !problems.is_empty() => problems.join("\n"),
        Some(_) => String::new(),
        None => "a function that was inlined has no symbol, and a stripped program has none of its own".to_owned(),
    };
    let problem = Problem::at(*at, format!("no file that was mapped has the symbol `{name}`")).help(help);
    Some(problem.label(meant.map(|meant| format!("did you mean `{meant}`?")).unwrap_or_default()))
}
