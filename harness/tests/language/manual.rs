//! Generates the manual's tables of steps, fields and capabilities from the code, and checks that the pages have them.
//!
//! `PERFSPEC_WRITE_DOCS=1 cargo test --test language manual::` rewrites the tables in the pages.

use crate::support;
use perfspec_core::needs::Capability;
use perfspec_core::spec::expect::{self, Subject};
use perfspec_core::spec::steps::{CallRole, FAMILIES, StepKind};
use perfspec_core::spec::syntax::{Key, Shape};
use perfspec_records::abi::bits::sample;
use perfspec_records::abi::fields::{self, FieldInfo, Form, Varies};
use perfspec_records::abi::{misc, record_type};

const END: &str = "<!-- end -->";

#[test]
fn generated_tables_are_up_to_date() {
    let mut tables = vec![
        ("captures", "sample fields".to_owned(), sample_fields()),
        ("captures", "record fields".to_owned(), record_fields()),
        ("expectations", "result fields".to_owned(), result_fields()),
        ("expectations", "assertions".to_owned(), assertions()),
        ("snapshots", "masks".to_owned(), masks()),
        ("runners", "capabilities".to_owned(), names(Capability::PROBED.iter().map(|(name, _)| name)) + "\n"),
        ("runners", "skip reasons".to_owned(), skip_reasons()),
    ];
    tables.extend(
        FAMILIES.map(|(family, kinds)| ("steps", format!("{family} steps"), steps(kinds) + "\n" + &options(kinds))),
    );
    for (page, name, table) in tables {
        let path = support::project().join(format!("docs/reference/{page}.md"));
        let (text, start) = (std::fs::read_to_string(&path).unwrap(), format!("<!-- generated: {name} -->\n"));
        let (before, rest) = text.split_once(&start).expect(&name);
        let (stored, after) = rest.split_once(END).expect(&name);
        let generated = format!("\n{table}\n");
        if std::env::var_os("PERFSPEC_WRITE_DOCS").is_some() {
            std::fs::write(&path, format!("{before}{start}{generated}{END}{after}")).unwrap();
        } else {
            let remedy = "run PERFSPEC_WRITE_DOCS=1 cargo test --test language manual::";
            assert!(stored == generated, "the table of {name} in docs/reference/{page}.md is out of date; {remedy}");
        }
    }
}

fn table<const N: usize>(heading: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
    let head = [heading, ["---"; N]].map(|cells| cells.map(str::to_owned));
    head.into_iter().chain(rows).map(line).collect()
}

fn names(names: impl IntoIterator<Item = impl ToString>) -> String {
    let mut all = Vec::new();
    for name in names.into_iter().map(|name| format!("`{}`", name.to_string())) {
        if !all.contains(&name) {
            all.push(name);
        }
    }
    all.join(" ")
}

fn cell(about: &str) -> String {
    about[..1].to_uppercase() + about[1..].trim_end_matches('.')
}

/// Merges the rows that have the same text into one row that lists all their names.
fn merged(rows: impl IntoIterator<Item = (&'static str, String)>) -> Vec<(String, String)> {
    let mut all: Vec<(Vec<&str>, String)> = Vec::new();
    for (name, text) in rows {
        match all.iter_mut().find(|(_, known)| *known == text) {
            Some((sharing, _)) => sharing.push(name),
            None => all.push((vec![name], text)),
        }
    }
    all.into_iter().map(|(sharing, text)| (names(sharing), text)).collect()
}

fn steps(kinds: &[StepKind]) -> String {
    let row = |kind: &StepKind| {
        let keys = kind.keys.iter().map(|key| key.name).chain((kind.call != CallRole::None).then_some("fails"));
        let needs = if kind.needs.is_empty() { String::new() } else { format!(". Requires {}", names(kind.needs)) };
        [names([kind.name]), names(keys), cell(kind.about) + &needs]
    };
    table(["Step", "Options", "What the step does"], kinds.iter().map(row))
}

fn options(kinds: &[StepKind]) -> String {
    let meaning = |key: &Key| match key.shape {
        Shape::Words(words) | Shape::List(&Shape::Words(words))
            if !words().into_iter().all(|word| key.about.contains(&format!("`{word}`"))) =>
        {
            format!("{}. Values: {}", cell(key.about), names(words()))
        }
        _ => cell(key.about),
    };
    let uses = kinds
        .iter()
        .flat_map(|kind| kind.keys.iter().map(|key| (kind.name, format!("`{}`\n{}", key.name, meaning(key)))));
    let row = |(steps, text): (String, String)| {
        let (name, meaning) = text.split_once('\n').unwrap();
        let steps = if steps.matches(' ').count() > 7 { "Every step that lists it".to_owned() } else { steps };
        [name.to_owned(), steps, meaning.to_owned()]
    };
    table(["Option", "Steps", "Meaning"], merged(uses).into_iter().map(row))
}

fn field_list(fields: impl IntoIterator<Item = FieldInfo>) -> String {
    let one = |field: FieldInfo| match field.form {
        Form::Map(members) => format!("`{}` ({})", field.name, field_list(members.iter().copied())),
        Form::Maps(members) => format!("`{}` (a list of {})", field.name, field_list(members.iter().copied())),
        _ => names([field.name]),
    };
    fields.into_iter().map(one).collect::<Vec<_>>().join(" ")
}

fn sample_fields() -> String {
    let row = |row: &fields::SampleBit| {
        [names(sample::SET.name(row.bit)), field_list(row.fields.iter().copied()), cell(row.about)]
    };
    table(["Name in `sample`", "Fields", "Meaning"], fields::SAMPLE_BITS.iter().map(row))
}

fn record_fields() -> String {
    let row = |&(name, kind): &(&'static str, u32)| {
        let flags = misc::flags(kind).iter().map(|&(name, _)| fields::flag(name));
        (name, field_list(fields::body(kind).iter().copied().chain(flags)))
    };
    let rows = record_type::ALL.iter().filter(|(_, kind)| *kind != record_type::SAMPLE).map(row);
    table(["Record type", "Fields"], merged(rows).into_iter().map(<[String; 2]>::from))
}

fn result_fields() -> String {
    let subjects = Subject::ALL.into_iter().filter(|&(_, subject)| !subject.is_recorded() && subject != Subject::Attr);
    let own = |subject: Subject| subject.fields(&[]).into_iter().filter(|&field| field != fields::EVENT);
    table(["Selection", "Fields"], subjects.map(|(key, subject)| [names([key]), field_list(own(subject))]))
}

fn assertions() -> String {
    table(["Assertion", "Meaning"], expect::assertion_keys().map(|key| [names([key.name]), cell(key.about)]))
}

fn masks() -> String {
    fn add(owner: &str, fields: &[FieldInfo], rows: &mut Vec<(&'static str, String, &'static str)>) {
        for field in fields {
            let shown = match field.varies {
                Varies::Never => None,
                Varies::Always => Some("Never"),
                Varies::UnlessExact => Some("If the steps determine the count"),
                Varies::UnlessPlaced => Some("If the spec fixes the CPU"),
                Varies::UnlessZero => Some("If it is 0. Records still appear in time order"),
                Varies::IfPartlyFilled => Some("If it is 0 or the size that the event asked for"),
                Varies::AbovePageOffset => Some("Only as the offset within the page"),
                Varies::WithFile(_) => Some("As the file's name, if the file is one of the spec's own"),
            };
            // Names such as `id` are hidden only in some kinds of row, so the table names the kind too.
            let place = if field.varies == Varies::Always { format!(" in `{owner}`") } else { String::new() };
            rows.extend(shown.map(|shown| (shown, place, field.name)));
            if let Form::Map(members) | Form::Maps(members) = field.form {
                add(owner, members, rows);
            }
        }
    }
    let mut rows = Vec::new();
    for &(name, kind) in record_type::ALL {
        add(name, &Subject::Records.fields(&[kind]), &mut rows);
    }
    for (key, subject) in Subject::ALL {
        add(key, &subject.fields(&[]), &mut rows);
    }
    rows.sort_by_key(|&(shown, ..)| shown);
    let place = |same: &[(&str, String, &str)]| names(same.iter().map(|row| row.2)) + &same[0].1;
    let row = |same: &[(&str, String, &str)]| {
        [Vec::from_iter(same.chunk_by(|one, other| one.1 == other.1).map(place)).join("; "), same[0].0.to_owned()]
    };
    table(["Fields", "The value is shown"], rows.chunk_by(|one, other| one.0 == other.0).map(row))
}

fn skip_reasons() -> String {
    let rows = Capability::UNPROBED.iter().map(|(capability, about)| [names([capability]), (*about).to_owned()]);
    let event = ["`event:NAME`", "the machine does not have that [event](events.md)"];
    table(["Name", "The case skips because"], rows.chain([event.map(str::to_owned)]))
}
