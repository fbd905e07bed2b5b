//! Formats the comparison as one HTML page that needs no script and no other file.

mod filters;
mod grid;
mod measures;
mod transcripts;

use super::{Cause, Change, Comparison, Effect};
use filters::Filters;
use perfspec_records::text::printable;
use std::collections::HashMap;

const STYLE: &str = include_str!("page.css");

fn escape(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Returns the anchor of a case, which depends only on its name.
fn anchor(case: &str) -> String {
    let spelled = |symbol: char| match symbol {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '-' | ':' | '=' | ',' => symbol.to_string(),
        '[' => "(".to_owned(),
        ']' => ")".to_owned(),
        other => format!(".{:x}.", u32::from(other)),
    };
    format!("case-{}", case.chars().map(spelled).collect::<String>())
}

pub fn render(comparison: &Comparison) -> String {
    let (headline, filters) = (comparison.headline(), Filters::new(comparison));
    let mood = if comparison.has_regressions() { "bad" } else { "good" };
    let mut page = format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n<title>perfspec: {headline}</title>\n\
         <style>\n{STYLE}{}</style>\n<h1 class=\"{mood}\">{headline}</h1>\n",
        filters.style()
    );
    for (side, summary) in comparison.sides() {
        page += &format!("<p class=\"side\"><b>{side}</b> {}</p>\n", escape(&summary));
    }
    for warning in &comparison.warnings {
        page += &format!("<p class=\"xfail\"><b>warning</b> {}</p>\n", escape(warning));
    }
    page += &format!("{}<main>\n{}", filters.form(), overview(comparison, &filters));
    let mut entries = HashMap::new();
    for (title, causes) in comparison.sections() {
        page += &format!("<h2>{title}</h2>\n");
        page.extend(causes.iter().map(|cause| section(comparison, cause, &filters, &mut entries)));
    }
    page += &measures::table(comparison, &filters);
    page + &grid::table(comparison, &filters) + &facts(comparison) + "</main>\n</html>\n"
}

/// Shows the names that a sentence quotes as code.
fn sentence(text: &str) -> String {
    let part = |(index, part)| if index % 2 == 1 { format!("<code>{}</code>", escape(part)) } else { escape(part) };
    if text.matches('`').count().is_multiple_of(2) {
        text.split('`').enumerate().map(part).collect()
    } else {
        escape(text)
    }
}

fn effect_class(effect: Effect) -> String {
    format!("{effect:?}").to_lowercase()
}

fn overview(comparison: &Comparison, filters: &Filters<'_>) -> String {
    let item = |cause: &Cause| {
        let (effect, classes) = (effect_class(cause.effect), filters.of_changes(comparison.changes_of(cause)));
        let (id, summary) = (escape(&cause.id), sentence(&cause.summary));
        format!("<li class=\"{effect} {classes}\"><a href=\"#cause-{id}\">{summary}</a> <code>{id}</code>\n")
    };
    let items: String = comparison.causes.iter().map(item).collect();
    if items.is_empty() { items } else { format!("<h2>Causes</h2>\n<ul class=\"causes\">\n{items}</ul>\n") }
}

/// `entries` counts how often each case has had an entry, since only the first can have the case's own anchor.
fn section<'a>(
    comparison: &'a Comparison,
    cause: &'a Cause,
    filters: &Filters<'_>,
    entries: &mut HashMap<&'a str, usize>,
) -> String {
    let (effect, classes) = (effect_class(cause.effect), filters.of_changes(comparison.changes_of(cause)));
    let (id, summary) = (escape(&cause.id), sentence(&cause.summary));
    let mut text = format!("<section id=\"cause-{id}\" class=\"{effect} {classes}\">\n<h3>{summary}</h3>\n<dl>\n");
    for (label, value) in comparison.advice(cause) {
        text += &format!("<dt>{label}<dd><code>{}</code>\n", escape(&value));
    }
    text += "</dl>\n";
    for (index, change) in comparison.changes_of(cause).enumerate() {
        let count = entries.entry(&change.name).and_modify(|count| *count += 1).or_insert(1);
        let anchor = anchor(&change.name) + &if *count > 1 { format!("~{count}") } else { String::new() };
        let open = if index == 0 && cause.effect == Effect::Regression { " open" } else { "" };
        let (name, what, classes) = (escape(&change.name), escape(&change.what), filters.of_changes([change]));
        // The anchor is inside the entry, so that a browser opens the entry to get there.
        text += &format!(
            "<details class=\"case {classes}\"{open}><summary><code>{name}</code> {what} \
             <a href=\"#{anchor}\" aria-label=\"link to this case\">#</a></summary>\n\
             <div id=\"{anchor}\">\n{}</div></details>\n",
            evidence(comparison, change)
        );
    }
    text + "</section>\n"
}

fn evidence(comparison: &Comparison, change: &Change) -> String {
    let mut body: String = comparison.remarks(change).iter().map(|line| format!("<p>{}</p>\n", escape(line))).collect();
    body.extend(change.details().map(|details| format!("<pre>{}</pre>\n", escape(details.trim_end()))));
    body.extend(change.transcripts().map(|(old, new)| transcripts::side_by_side(old, new)));
    body.extend(change.measure.map(|index| measures::plot(&comparison.measures[index])));
    body
}

fn facts(comparison: &Comparison) -> String {
    let mut rows = String::new();
    for fact in &comparison.facts {
        let spread = escape(&comparison.spread(&fact.on).unwrap_or_default());
        let [name, old, new] = [&fact.name, &fact.old, &fact.new].map(|text| escape(text));
        rows += &format!("<tr><td>{name}<small>{spread}</small><td>{old}<td>{new}\n");
    }
    if rows.is_empty() {
        rows
    } else {
        format!("<h2>Machine facts</h2>\n<table>\n<tr><th>fact<th>old<th>new\n{rows}</table>\n")
    }
}
