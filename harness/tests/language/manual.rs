//! The manual's tables of steps, fields and capabilities, which are made from the tables in the code.
//!
//! `PERFSPEC_WRITE_DOCS=1 cargo test --test language manual::` writes them.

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
fn its_tables_are_those_of_the_code() {
    let mut tables = vec![
        ("captures", "sample fields".to_owned(), sample_fields()),
        ("captures", "record fields".to_owned(), record_fields()),
        ("expectations", "result fields".to_owned(), result_fields()),
        ("expectations", "assertions".to_owned(), assertions()),
        ("expectations", "masks".to_owned(), masks()),
        (
            "runners",
            "capabilities".to_owned(),
            capabilities("Means", Capability::PROBED, ["`pmu:NAME`", "Sysfs lists that PMU"]),
        ),
        (
            "runners",
            "lacks".to_owned(),
            capabilities(
                "Is missing when",
                Capability::UNPROBED,
                ["`event:NAME`", "The machine has no such [event](events.md#skip-or-error)"],
            ),
        ),
    ];
    tables.extend(
        FAMILIES.map(|(family, kinds)| ("steps", format!("{family} steps"), steps(kinds) + "\n" + &options(kinds))),
    );
    for (page, name, table) in tables {
        let path = support::project().join(format!("docs/{page}.md"));
        let (text, start) = (std::fs::read_to_string(&path).unwrap(), format!("<!-- generated: {name} -->\n"));
        let (before, rest) = text.split_once(&start).expect(&name);
        let (stored, after) = rest.split_once(END).expect(&name);
        let wanted = format!("\n{table}\n");
        if std::env::var_os("PERFSPEC_WRITE_DOCS").is_some() {
            std::fs::write(&path, format!("{before}{start}{wanted}{END}{after}")).unwrap();
        } else {
            let remedy = "run PERFSPEC_WRITE_DOCS=1 cargo test --test language manual::";
            assert!(stored == wanted, "the table of {name} in docs/{page}.md is out of date; {remedy}");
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

/// Joins the first cells of the rows whose second cells are the same.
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
        let needs = if kind.needs.is_empty() { String::new() } else { format!(". Needs {}", names(kind.needs)) };
        [names([kind.name]), names(keys), cell(kind.about) + &needs]
    };
    table(["Step", "Options", "Does"], kinds.iter().map(row))
}

fn options(kinds: &[StepKind]) -> String {
    let meaning = |key: &Key| match key.shape {
        Shape::Words(words) | Shape::List(&Shape::Words(words)) => {
            format!("{}. Words: {}", cell(key.about), names(words()))
        }
        _ => cell(key.about),
    };
    let uses = kinds
        .iter()
        .flat_map(|kind| kind.keys.iter().map(|key| (kind.name, format!("`{}`\n{}", key.name, meaning(key)))));
    let row = |(steps, text): (String, String)| {
        let (name, meaning) = text.split_once('\n').unwrap();
        [name.to_owned(), if steps.matches(' ').count() > 7 { "Most".to_owned() } else { steps }, meaning.to_owned()]
    };
    table(["Option", "Of", "Meaning"], merged(uses).into_iter().map(row))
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
    table(["`sample`", "Gives", "Holds"], fields::SAMPLE_BITS.iter().map(row))
}

fn record_fields() -> String {
    let row = |&(name, kind): &(&'static str, u32)| {
        let flags = misc::flags(kind).iter().map(|&(name, _)| fields::flag(name));
        (name, field_list(fields::body(kind).iter().copied().chain(flags)))
    };
    let rows = record_type::ALL.iter().filter(|(_, kind)| *kind != record_type::SAMPLE).map(row);
    table(["Type", "Fields"], merged(rows).into_iter().map(<[String; 2]>::from))
}

fn result_fields() -> String {
    let subjects = Subject::ALL.into_iter().filter(|&(_, subject)| !subject.is_recorded() && subject != Subject::Attr);
    let own = |subject: Subject| subject.fields(&[]).into_iter().filter(|&field| field != fields::EVENT);
    table(["Key", "Fields"], subjects.map(|(key, subject)| [names([key]), field_list(own(subject))]))
}

fn assertions() -> String {
    table(["Key", "Asserts"], expect::assertion_keys().map(|key| [names([key.name]), cell(key.about)]))
}

fn masks() -> String {
    fn add(owner: &str, fields: &[FieldInfo], rows: &mut Vec<(String, &'static str)>) {
        for field in fields {
            let hidden = match field.varies {
                Varies::Never => None,
                Varies::Always => Some("Always, since the kernel hands it out"),
                Varies::UnlessExact => Some("Unless the steps decide the count"),
                Varies::UnlessPlaced => Some("Unless the spec decides the CPU"),
                Varies::UnlessZero => Some("Unless it is 0. The order of records is kept"),
                Varies::AbovePageOffset => Some("All but its offset in the page"),
                Varies::WithFile(_) => Some("Unless the file is the spec's, whose name stands for it"),
            };
            // A name that is hidden only in some rows is given with theirs.
            let name =
                if field.varies == Varies::Always { format!("{owner} {}", field.name) } else { field.name.to_owned() };
            rows.extend(hidden.map(|hidden| (name, hidden)));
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
    rows.sort_by_key(|&(_, hidden)| hidden);
    let row = |same: &[(String, &str)]| [names(same.iter().map(|(name, _)| name)), same[0].1.to_owned()];
    table(["Field", "Is hidden"], rows.chunk_by(|one, other| one.1 == other.1).map(row))
}

fn capabilities(heading: &str, known: &[(Capability, &str)], last: [&str; 2]) -> String {
    let rows = known.iter().map(|(capability, about)| [names([capability]), (*about).to_owned()]);
    table(["Capability", heading], rows.chain([last.map(str::to_owned)]))
}
