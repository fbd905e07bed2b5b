//! Reads a profile, with the reader that specs go through.

use super::{Allowance, Profile, VERSION};
use perfspec_core::needs::Capability;
use perfspec_core::spec::syntax::{
    Key, Kind, Node, Parsed, Problem, Problems, Shape, Source, Table, key, merged, scalar,
};
use std::path::Path;

const KEYS: &[Key] = &[
    key("version", Shape::Number, "The version of this format."),
    key("class", Shape::Text, "The name of this kind of machine."),
    key("provides", Shape::List(&Shape::Text), "The capabilities that no case may skip for."),
    key("may_skip", Shape::List(&Shape::Table(ALLOWANCE)), "The skips that are no failure."),
];

const ALLOWANCE: &[Key] = &[
    key("cases", Shape::Text, "A pattern of case names."),
    key("needs", Shape::Text, "A pattern of what they may lack."),
];

/// Gives the profile, or a report of all its problems.
pub(super) fn profile(path: &Path, bytes: &[u8]) -> Result<Profile, String> {
    let (mut source, problems) = (Source::default(), Problems::default());
    let document = problems.keep(source.add(path, bytes)).map(|document| merged(document, &problems));
    let profile = document.and_then(|document| from_document(&document, &source, &problems));
    let problems = problems.into_sorted();
    let report = || source.report(&problems).trim_start_matches("error: ").trim_end().to_owned();
    profile.filter(|_| problems.is_empty()).ok_or_else(report)
}

fn from_document(document: &Node, source: &Source, problems: &Problems) -> Option<Profile> {
    // A newer profile has keys that would only be called unknown.
    if let Some((_, node)) = document.entry("version")
        && let version = problems.keep(scalar::unsigned(node))?
        && version > VERSION.into()
    {
        let message = format!("it has version {version}, and this perfspec reads up to {VERSION}; upgrade perfspec");
        problems.add(Problem::new(node, message));
        return None;
    }
    let table = Table::new(document, KEYS, "a profile", problems);
    let class = table.need("class", |node| match node.kind {
        // A class such as 6.10 is a name, however much it looks like a number.
        Kind::Float(_) | Kind::Integer(_) => Ok(source.written(node.at).to_owned()),
        _ if scalar::text(node)?.trim().is_empty() => Err(Problem::wrong_value(node, "`class` is empty")),
        _ => scalar::text(node),
    });
    let provides = table.list("provides", |node| checked(node, str::parse));
    let may_skip = table.list("may_skip", |node| Ok(allowance(node, &provides, problems)));
    Some(Profile { class: class?, provides, may_skip })
}

fn allowance(node: &Node, provides: &[String], problems: &Problems) -> Allowance {
    let table = Table::short(node, ALLOWANCE, "an entry of `may_skip`", problems);
    let needs = table.get("needs", |node| checked(node, Capability::of_skip));
    if let Some(needs) = needs.as_ref().filter(|needs| provides.contains(needs)) {
        table.refuse("needs", format!("`{needs}` is also under `provides`"));
    }
    let cases = if table.value("needs").is_some() {
        table.get("cases", scalar::text)
    } else {
        table.need("cases", scalar::text)
    };
    let any = || "*".to_owned();
    Allowance { cases: cases.unwrap_or_else(any), needs: needs.unwrap_or_else(any) }
}

/// Gives the name of a capability that `parse` accepts.
fn checked(node: &Node, parse: impl Fn(&str) -> Result<Capability, String>) -> Parsed<String> {
    let name = scalar::text(node)?;
    parse(&name).map_err(|message| Problem::wrong_value(node, message))?;
    Ok(name)
}
