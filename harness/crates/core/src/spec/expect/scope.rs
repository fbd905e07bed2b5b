//! Checks that the events record the fields which expectations name.

use super::path::Part;
use super::value_type::ValueType;
use super::{Path, Subject};
use crate::spec::events::EventSpec;
use crate::spec::fit::Fit;
use crate::spec::names::{Names, StepSite};
use crate::spec::results;
use crate::spec::syntax::{Location, Node, Parsed, Problem};
use crate::spec::tool::ToolSpec;
use perfspec_records::abi::bits::{BitSet, branch, read, sample};
use perfspec_records::abi::fields::{self, FieldInfo, Form, Role, When};
use perfspec_records::abi::{Arch, Attr, attr, record_type};
use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::sync::OnceLock;

/// Everything that a value in an expectation may refer to.
pub struct Scope<'a> {
    pub names: &'a Names,
    pub events: &'a [EventSpec],
    /// Whether the spec checks a stored capture, and so has no ledger.
    pub stored: bool,
    pub has_recorder: bool,
    /// The recorder and its readers, unless they have a mistake.
    pub tool: Option<&'a ToolSpec>,
    /// The events whose period a step changes.
    pub changed_periods: Vec<usize>,
    /// Whether the assertion being parsed compares each row with the one before it.
    pub has_previous: Cell<bool>,
    /// The earlier expectations that have a name.
    pub selections: RefCell<Vec<(String, Rows)>>,
    pub traced: RefCell<Vec<TracedField>>,
    /// The symbols that the spec names. This becomes `Some` as soon as anything needs symbols.
    pub symbols: RefCell<Option<Vec<(Location, String)>>>,
    /// The functions that the spec names in `source_frames`. This becomes `Some` as soon as anything needs source lines.
    pub functions: RefCell<Option<Vec<(Location, String)>>>,
    pub fit: &'a Fit,
}

/// Describes the rows that one selection can match.
#[derive(Clone, Debug)]
pub struct Rows {
    pub subject: Subject,
    pub kinds: Vec<u32>,
    pub events: Vec<usize>,
    /// The fields that such rows can have, for any event.
    table: Cow<'static, [FieldInfo]>,
    /// The attrs that decide which of those fields are recorded, each with the architectures it is valid for.
    attrs: Vec<(Attr, Vec<Arch>)>,
    /// The fields of the rows from `read_page` steps, which do not depend on the event's read format.
    page_fields: Vec<FieldInfo>,
}

/// A tracepoint's own field, which can be checked only once the tracepoint's format has been read.
#[derive(Clone, Debug)]
pub struct TracedField {
    pub at: Location,
    pub name: String,
    pub events: Vec<usize>,
}

impl Rows {
    fn has_field(&self, path: &Path) -> bool {
        // A tracepoint's fields depend on the machine, so at this stage it is enough that raw data is recorded.
        let name = if traced_member(path).is_some() { fields::RAW.name.to_owned() } else { path.declared() };
        name.is_empty() || self.records(&name)
    }

    /// Whether `name` is among [`Rows::paths`]. Listing all of those would be slow, so only one field is expanded.
    fn records(&self, name: &str) -> bool {
        // A record's task can be identified only if the record has a tid.
        let name = if self.subject.is_recorded() && name == fields::TASK.name { fields::TID.name } else { name };
        let first = name.split('.').next().unwrap_or_default();
        let has_path = |field: &FieldInfo| {
            self.attrs.iter().any(|(attr, archs)| {
                if name == first {
                    return field.is_recorded_by(attr);
                }
                let mut paths = Vec::new();
                field.add_paths("", attr, archs, &mut paths);
                paths.iter().any(|path| path == name)
            })
        };
        self.table.iter().filter(|field| field.name == first).any(has_path)
            || self.page_fields.iter().any(|field| field.name == name)
    }

    /// Lists the dotted paths of all the fields that the events record.
    fn paths(&self) -> Vec<String> {
        let of_events = self.attrs.iter().flat_map(|(attr, archs)| self.subject.paths(&self.kinds, attr, archs));
        of_events.chain(self.page_fields.iter().map(|field| field.name.to_owned())).collect()
    }
}

impl Scope<'_> {
    /// Whether the events come from a file or from another recorder, so that nothing is known about them yet.
    pub fn has_foreign_events(&self) -> bool {
        self.stored || self.has_recorder
    }

    /// Describes the rows of a selection. `None` for `kinds` or `events` means any.
    pub fn rows(&self, subject: Subject, kinds: Option<Vec<u32>>, events: Option<Vec<usize>>) -> Rows {
        static TABLES: [OnceLock<Vec<FieldInfo>>; Subject::ALL.len()] = [const { OnceLock::new() }; _];
        let is_narrowed = kinds.is_some();
        let mut kinds = kinds.unwrap_or_else(|| match subject {
            Subject::Records => record_type::ALL.iter().map(|&(_, kind)| kind).collect(),
            _ => vec![record_type::SAMPLE],
        });
        kinds.sort_unstable();
        kinds.dedup();
        let events = events.unwrap_or_else(|| (0..self.events.len()).collect());
        let mut attrs: Vec<_> = events.iter().map(|&event| &self.events[event].attr.known).collect();
        attrs.dedup();
        let attrs = match &attrs[..] {
            [] if self.has_foreign_events() => attrs_that_record_everything(),
            [] => vec![(Attr::default(), Vec::new())],
            attrs => attrs.iter().map(|&attr| (attr.clone(), vec![self.fit.target.arch()])).collect(),
        };
        let table = match is_narrowed {
            true => Cow::Owned(subject.fields(&kinds)),
            false => Cow::Borrowed(TABLES[subject as usize].get_or_init(|| subject.fields(&kinds)).as_slice()),
        };
        let reads_page = |site: &StepSite| {
            site.step.has_result(&results::PAGE_READ) && site.event.is_some_and(|event| events.contains(&event))
        };
        let has_page_reads = subject == Subject::Reads && self.names.sites.iter().any(reads_page);
        Rows {
            subject,
            kinds,
            events,
            table,
            attrs,
            page_fields: if has_page_reads { results::PAGE_READ.fields() } else { Vec::new() },
        }
    }

    /// Checks that the rows can have this field, and binds the path to the field's description.
    pub fn field(&self, rows: &Rows, node: &Node, path: Path) -> Parsed<Path> {
        let path = self.with_real_register(rows, node, path)?;
        if !rows.has_field(&path) {
            return Err(self.missing_field(rows, node, &path));
        }
        if let Some(name) = traced_member(&path) {
            self.traced.borrow_mut().push(TracedField { at: node.at, name, events: rows.events.clone() });
        }
        let table = &rows.table;
        let has_unknown_period = |event: &usize| {
            self.changed_periods.contains(event)
                && self.events[*event].attr.known.get(attr::SAMPLE_TYPE) & sample::PERIOD == 0
        };
        if let Some(&event) = rows.events.iter().find(|event| path.is(fields::PERIOD) && has_unknown_period(event)) {
            let message = format!(
                "a step changes the period of event \"{}\", so its samples must record the period",
                self.events[event].name
            );
            return Err(Problem::conflict(node, message).label("add `period` to its `sample`"));
        }
        let is_symbol = |field: &FieldInfo| matches!(field.role, Role::Symbol | Role::SymbolOffset);
        if path.starts_with_any(&fields::SOURCE) {
            self.functions.borrow_mut().get_or_insert_default();
        }
        if path.fields_along(table).last().is_some_and(is_symbol)
            || path.starts_with_any(&fields::CALL_STACK)
            || self.functions.borrow().is_some()
        {
            self.symbols.borrow_mut().get_or_insert_default();
        }
        path.bound(table).map_err(|message| Problem::conflict(node, message))
    }

    pub fn name_symbol(&self, node: &Node, name: &str) {
        self.symbols.borrow_mut().get_or_insert_default().push((node.at, name.to_owned()));
    }

    /// Like [`Scope::field`], but also requires the field to be a number.
    pub fn number_field(&self, rows: &Rows, node: &Node, path: Path) -> Parsed<Path> {
        let path = self.field(rows, node, path)?;
        if path.value_type().fits(&ValueType::Number) {
            return Ok(path);
        }
        Err(Problem::conflict(node, format!("`{path}` is {}, not a number", path.value_type())))
    }

    pub fn has_field(&self, rows: &Rows, node: &Node, path: Path) -> bool {
        self.with_real_register(rows, node, path).is_ok_and(|path| rows.has_field(&path))
    }

    /// Resolves the register that a path names. A stored capture has its own architecture, and so only real names.
    fn with_real_register(&self, rows: &Rows, node: &Node, path: Path) -> Parsed<Path> {
        let holds_registers =
            |name: &str| rows.table.iter().any(|field| field.name == name && matches!(field.form, Form::Registers(_)));
        let register = match path.parts() {
            [Part::Name(field), Part::Name(name)] if !self.stored && holds_registers(field) => {
                self.fit.register(node, name)?
            }
            _ => None,
        };
        Ok(register.into_iter().fold(path, Path::leading_to))
    }

    fn missing_field(&self, rows: &Rows, node: &Node, path: &Path) -> Problem {
        let name = path.declared();
        let of_any_event = Rows { attrs: attrs_that_record_everything(), page_fields: Vec::new(), ..rows.clone() };
        if !of_any_event.records(&name) && path.first_name() != Some(fields::TRACE.name) {
            let problem = Problem::new(node, format!("the selected {}s have no field `{name}`", rows.subject.noun()));
            return problem.suggest(&name, rows.paths().iter().map(String::as_str), "recorded fields");
        }
        let subject = match rows.events[..] {
            [only] => format!("event \"{}\" does not record", self.events[only].name),
            _ => "none of these events records".to_owned(),
        };
        let written = Path::new(&path.to_string());
        Problem::conflict(node, format!("{subject} `{}`", written.declared())).label(remedy(rows, &written))
    }
}

/// Returns `NAME` if the path is `trace.NAME`.
fn traced_member(path: &Path) -> Option<String> {
    let declared = path.declared();
    Some(declared.strip_prefix(fields::TRACE.name)?.strip_prefix('.')?.to_owned())
}

/// Returns attrs that together record every field, on every architecture.
fn attrs_that_record_everything() -> Vec<(Attr, Vec<Arch>)> {
    let all = |set: &BitSet| set.bits.iter().fold(0, |all, (_, bit)| all | bit);
    let mut full = Attr::default();
    full.set(attr::SAMPLE_TYPE, all(&sample::SET));
    full.set(attr::BRANCH_SAMPLE_TYPE, all(&branch::SET));
    full.set(attr::SAMPLE_REGS_USER, u64::MAX);
    full.set(attr::SAMPLE_REGS_INTR, u64::MAX);
    full.set(attr::SAMPLE_ID_ALL, 1);
    full.set(attr::DEFER_CALLCHAIN, 1);
    let mut attrs = Vec::new();
    for (read_format, simd) in [(all(&read::SET) & !read::GROUP, 0), (all(&read::SET), 1)] {
        full.set(attr::SAMPLE_SIMD_REGS_ENABLED, simd);
        full.set(attr::READ_FORMAT, read_format);
        attrs.push((full.clone(), Arch::ALL.to_vec()));
    }
    attrs
}

/// Says what to add to the event so that it records the field.
fn remedy(rows: &Rows, path: &Path) -> String {
    let mut along = path.fields_along(&rows.table);
    if along.first() == Some(&fields::TASK) {
        along = Path::of(fields::TID).fields_along(&rows.table);
    }
    let (Some(first), Some(last)) = (along.first(), along.last()) else { return String::new() };
    let (first_name, last_name) = (first.name, path.last_name().unwrap_or_default());
    let bit_name = sample::SET.names(along.iter().fold(0, |all, field| all | field.sample_bit)).concat();
    let needs_group =
        along.iter().any(|field| matches!(field.when, When::Read { with, .. } if with & read::GROUP != 0));
    match (first.form, last.when) {
        _ if needs_group => "its `read` needs `group`, and each format that you name".to_owned(),
        (_, When::Read { with: 0, .. }) => "a read with `group` has this field inside `values`".to_owned(),
        (_, When::Read { .. }) => format!("add `{last_name}` to its `read`"),
        _ if first.when == When::Ibs && rows.records(fields::RAW.name) => {
            "only an event of AMD's IBS has it".to_owned()
        }
        (_, When::Deferred) => {
            "it needs `defer_callchain`, or `regs_user` and `stack_user` with no user frames in `callchain`".to_owned()
        }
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
