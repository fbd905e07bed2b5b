//! Checks the fields that expectations name against what their events record.

use super::value_type::ValueType;
use super::{Path, Subject};
use crate::spec::events::{ARCHS, EventSpec};
use crate::spec::names::{Names, StepSite};
use crate::spec::results;
use crate::spec::syntax::{Location, Node, Parsed, Problem};
use perfspec_records::abi::bits::{BitSet, branch, read, sample};
use perfspec_records::abi::fields::{self, FieldInfo, Form, Role, When};
use perfspec_records::abi::{Arch, Attr, attr, record_type};
use std::cell::{Cell, RefCell};

/// Everything that a value in an expectation may refer to.
pub struct Scope<'a> {
    pub names: &'a Names,
    pub events: &'a [EventSpec],
    /// Whether the events are those of a stored capture, so that nothing is known of them yet.
    pub stored: bool,
    /// The events whose period a step changes.
    pub changed_periods: Vec<usize>,
    /// Whether the assertion that is being read compares each row with the one before.
    pub has_previous: Cell<bool>,
    /// The earlier expectations that have a name.
    pub selections: RefCell<Vec<(String, Rows)>>,
    pub traced: RefCell<Vec<TracedField>>,
    /// The symbols that the spec names. It is there once anything needs symbols.
    pub symbols: RefCell<Option<Vec<(Location, String)>>>,
    /// The architectures that have every register that the spec has named so far.
    pub archs: RefCell<Vec<Arch>>,
}

/// What the rows of one selection can be.
#[derive(Clone, Debug)]
pub struct Rows {
    pub subject: Subject,
    pub kinds: Vec<u32>,
    pub events: Vec<usize>,
    /// The dotted paths of the fields that these events record.
    paths: Vec<String>,
}

/// A tracepoint's own field, to be checked once its format has been read.
#[derive(Clone, Debug)]
pub struct TracedField {
    pub at: Location,
    pub name: String,
    pub events: Vec<usize>,
}

impl Rows {
    pub fn has_field(&self, path: &Path) -> bool {
        // Only the machine can tell whether an event is a tracepoint with this field, so raw data is enough here.
        let name = if traced_member(path).is_some() { fields::RAW.name.to_owned() } else { path.declared() };
        name.is_empty() || self.paths.contains(&name)
    }

    fn table(&self) -> Vec<FieldInfo> {
        self.subject.fields(&self.kinds)
    }
}

impl Scope<'_> {
    /// Describes the rows of a selection. `None` for `kinds` or `events` means any.
    pub fn rows(&self, subject: Subject, kinds: Option<Vec<u32>>, events: Option<Vec<usize>>) -> Rows {
        let mut kinds = kinds.unwrap_or_else(|| match subject {
            Subject::Records => record_type::ALL.iter().map(|&(_, kind)| kind).collect(),
            _ => vec![record_type::SAMPLE],
        });
        kinds.sort_unstable();
        kinds.dedup();
        let events = events.unwrap_or_else(|| (0..self.events.len()).collect());
        let mut attrs: Vec<_> = events
            .iter()
            .map(|&event| &self.events[event].attr)
            .map(|wanted| (&wanted.known, wanted.known_archs()))
            .collect();
        attrs.dedup();
        let mut paths = match &attrs[..] {
            [] if self.stored => all_paths(subject, &kinds),
            [] => subject.paths(&kinds, &Attr::default(), &[]),
            attrs => attrs.iter().flat_map(|(attr, archs)| subject.paths(&kinds, attr, archs)).collect(),
        };
        // A control page has a count and times, whatever its event's read format.
        let reads_page = |site: &StepSite| {
            site.step.has_result(&results::PAGE_READ) && site.event.is_some_and(|event| events.contains(&event))
        };
        if subject == Subject::Reads && self.names.sites.iter().any(reads_page) {
            paths.extend(results::PAGE_READ.fields().iter().map(|field| field.name.to_owned()));
        }
        Rows { subject, kinds, events, paths }
    }

    /// Checks that the rows can have this field, and ties the path to the field's entry in the table.
    pub fn field(&self, rows: &Rows, node: &Node, path: Path) -> Parsed<Path> {
        if !rows.has_field(&path) {
            return Err(self.missing_field(rows, node, &path));
        }
        if let Some(name) = traced_member(&path) {
            self.traced.borrow_mut().push(TracedField { at: node.at, name, events: rows.events.clone() });
        }
        let table = rows.table();
        if let [Form::Registers(_), ..] =
            path.fields_along(&table).iter().map(|field| field.form).collect::<Vec<_>>()[..]
        {
            self.note_register(node, &path)?;
        }
        let is_made_up = |event: &usize| {
            self.changed_periods.contains(event)
                && self.events[*event].attr.known.get(attr::SAMPLE_TYPE) & sample::PERIOD == 0
        };
        if let Some(&event) = rows.events.iter().find(|event| path.is(fields::PERIOD) && is_made_up(event)) {
            let message =
                format!("a step changes the period of event \"{}\", which does not record it", self.events[event].name);
            return Err(Problem::conflict(node, message).label("add `period` to its `sample`"));
        }
        if path.fields_along(&table).last().is_some_and(|field| matches!(field.role, Role::Symbol | Role::SymbolOffset))
        {
            self.symbols.borrow_mut().get_or_insert_default();
        }
        path.bound(&table).map_err(|message| Problem::conflict(node, message))
    }

    pub fn name_symbol(&self, node: &Node, name: &str) {
        self.symbols.borrow_mut().get_or_insert_default().push((node.at, name.to_owned()));
    }

    /// Checks a field as `field` does, for arithmetic.
    pub fn number_field(&self, rows: &Rows, node: &Node, path: Path) -> Parsed<Path> {
        let path = self.field(rows, node, path)?;
        if path.value_type().fits(&ValueType::Number) {
            return Ok(path);
        }
        Err(Problem::conflict(node, format!("`{path}` is {}, not a number", path.value_type())))
    }

    /// Narrows the architectures to those with this register. A live case runs only where the register exists. A stored
    /// capture brings its own architecture.
    fn note_register(&self, node: &Node, path: &Path) -> Parsed<()> {
        let name = path.last_name().unwrap_or_default();
        let has_it = |arch: &Arch| arch.register_bit(name).is_some();
        if self.stored || !ARCHS.iter().any(has_it) {
            return Ok(());
        }
        let mut archs = self.archs.borrow_mut();
        if !archs.iter().any(has_it) {
            return Err(Problem::conflict(
                node,
                format!("no architecture has both `{name}` and the other registers here"),
            ));
        }
        archs.retain(has_it);
        Ok(())
    }

    fn missing_field(&self, rows: &Rows, node: &Node, path: &Path) -> Problem {
        let name = path.declared();
        if !all_paths(rows.subject, &rows.kinds).contains(&name) && path.first_name() != Some(fields::TRACE.name) {
            let problem = Problem::new(node, format!("no such {} has a field `{name}`", rows.subject.noun()));
            return problem.suggest(&name, rows.paths.iter().map(String::as_str), "it has");
        }
        let whose = match rows.events[..] {
            [only] => format!("event \"{}\" does not record", self.events[only].name),
            _ => "none of these events records".to_owned(),
        };
        Problem::conflict(node, format!("{whose} `{name}`")).label(remedy(rows, path))
    }
}

/// Gives `NAME` for the path `trace.NAME`.
fn traced_member(path: &Path) -> Option<String> {
    let declared = path.declared();
    Some(declared.strip_prefix(fields::TRACE.name)?.strip_prefix('.')?.to_owned())
}

/// Lists the fields that any event can record, on any architecture.
fn all_paths(subject: Subject, kinds: &[u32]) -> Vec<String> {
    let all = |set: &BitSet| set.bits.iter().fold(0, |all, (_, bit)| all | bit);
    let mut full = Attr::default();
    full.set(attr::SAMPLE_TYPE, all(&sample::SET));
    full.set(attr::BRANCH_SAMPLE_TYPE, all(&branch::SET));
    full.set(attr::SAMPLE_REGS_USER, u64::MAX);
    full.set(attr::SAMPLE_REGS_INTR, u64::MAX);
    full.set(attr::SAMPLE_ID_ALL, 1);
    let mut paths = Vec::new();
    for (read_format, simd) in [(all(&read::SET) & !read::GROUP, 0), (all(&read::SET), 1)] {
        full.set(attr::SAMPLE_SIMD_REGS_ENABLED, simd);
        full.set(attr::READ_FORMAT, read_format);
        paths.extend(subject.paths(kinds, &full, &[Arch::X86_64, Arch::Aarch64, Arch::Arm, Arch::Other]));
    }
    paths
}

/// Says what the event must ask for, so that it records the field.
fn remedy(rows: &Rows, path: &Path) -> String {
    let mut along = path.fields_along(&rows.table());
    if along.first() == Some(&fields::TASK) {
        along = Path::of(fields::TID).fields_along(&rows.table());
    }
    let (Some(first), Some(last)) = (along.first(), along.last()) else { return String::new() };
    let (first_name, last_name) = (first.name, path.last_name().unwrap_or_default());
    let bit_name = sample::SET.names(along.iter().fold(0, |all, field| all | field.sample_bit)).concat();
    let needs_group =
        along.iter().any(|field| matches!(field.when, When::Read { with, .. } if with & read::GROUP != 0));
    match (first.form, last.when) {
        _ if needs_group => "its `read` needs `group`, and each format that you name".to_owned(),
        (_, When::Read { with: 0, .. }) => "a group's read has `values` in its place".to_owned(),
        (_, When::Read { .. }) => format!("add `{last_name}` to its `read`"),
        (_, When::Branch(bit)) => {
            format!(
                "its `sample` needs `{bit_name}`, and its `branch_sample_type` needs `{}`",
                branch::SET.names(bit).concat()
            )
        }
        (Form::Registers(mask), _) if along.len() > 1 => {
            format!("its `sample` needs `{first_name}`, and its `{}` needs `{last_name}`", mask.name)
        }
        _ if rows.kinds == [record_type::SAMPLE] => format!("add `{bit_name}` to its `sample`"),
        _ if bit_name.is_empty() => "set `sample_id_all: true`".to_owned(),
        _ => format!("set `sample_id_all: true`, and add `{bit_name}` to its `sample`"),
    }
}
