//! Writes one row as one line, with nothing in it that differs between healthy runs.

use super::masks::{Cell, Masks};
use super::rows::{Line, Members, Written};
use crate::judge::evidence::naming::hex_bytes;
use crate::judge::evidence::{Evidence, OTHER_TASK, Row};
use crate::spec::expect::{Path, Subject};
use crate::spec::results;
use perfspec_records::abi::fields::{self, FieldInfo, Listing, Role, Varies};
use perfspec_records::abi::{attr, misc};
use perfspec_records::value::{Fields, Value, field};

pub const MASK: &str = "*";

pub struct Writer<'a> {
    pub evidence: &'a Evidence<'a>,
    pub masks: Masks,
    /// The fields to show. An empty list shows them all.
    pub fields: &'a [Path],
}

impl Writer<'_> {
    /// Starts a row's line, with no fields.
    pub fn head(&self, row: &Row) -> Line {
        let event = row.event.and_then(|event| self.evidence.events.get(event));
        let event = event.map(|event| self.evidence.text(Role::Text, &event.name));
        Line { kind: row.kind_name(), event, ..Line::default() }
    }

    pub fn line(&self, row: &Row) -> Line {
        let mut line = self.head(row);
        if self.fields.is_empty() {
            for (name, field, value) in self.listed(row) {
                self.named_value(name, Cell::new(row, name, field), value, &mut line.fields);
            }
        }
        for path in self.fields {
            let Some(value) = row.value(path) else { continue };
            let written = if path.is_derived() {
                Written::Word(self.evidence.show(path.field(), &value))
            } else {
                self.value(Cell::new(row, &path.declared(), path.field_among(&row.table())), &value)
            };
            line.fields.push((path.to_string(), written));
        }
        line
    }

    /// Returns the row's fields, except those that only repeat others. `name` and `task` come first.
    pub fn listed<'r>(&self, row: &'r Row) -> Vec<(&'r str, FieldInfo, &'r Value)> {
        let table = row.table();
        let describe = |name: &str| fields::find(table.iter().find(|field| field.name == name).copied(), name);
        let all = row.fields.iter().map(|(name, value)| (name.as_ref(), describe(name), value));
        let mut listed: Vec<_> = all.filter(|&(_, field, value)| self.lists(row, field, value)).collect();
        listed.sort_by_key(|&(name, ..)| (name != results::NAME.name, name != fields::TASK.name));
        listed
    }

    fn lists(&self, row: &Row, field: FieldInfo, value: &Value) -> bool {
        let is_task_known = || row.get(fields::TASK).is_some_and(|task| task.as_str() != Some(OTHER_TASK));
        let is_own_file = || self.evidence.ledger().files.iter().any(|file| value.as_str() == Some(&file.path));
        let sample_type = |event: usize| self.evidence.events[event].attr.get(attr::SAMPLE_TYPE);
        match field.listing {
            _ if row.subject() == Subject::Attr && self.evidence.journal.tool.is_none() => field == results::FAILS,
            _ if field.role == Role::CpuMode => value.as_str() != Some(misc::cpumode(0)),
            Listing::Always => *value != Value::Bool(false),
            Listing::Never => false,
            Listing::IfSampled => row.event.is_some_and(|event| sample_type(event) & field.sample_bit != 0),
            Listing::IfTaskKnown => is_task_known(),
            Listing::UnlessTaskKnown => !is_task_known(),
            Listing::IfBeyond(named) => value.number().is_some_and(|bits| bits & !i128::from(named) != 0),
            Listing::Unless(other) => row.get(*other).is_none(),
            Listing::IfNews => !self.evidence.has_ledger() || is_own_file(),
        }
    }

    fn named_value(&self, name: &str, cell: Cell<'_>, value: &Value, written: &mut Members) {
        match value {
            Value::Bool(false) => {}
            Value::Bool(true) => written.push((name.to_owned(), Written::Flag(true))),
            Value::Map(trailer) if cell.field == fields::SAMPLE_ID => self.trailer(cell, trailer, written),
            _ => written.push((name.to_owned(), self.value(cell, value))),
        }
    }

    /// Writes the members of the `sample_id` trailer that differ from the record's own fields. The line already has the
    /// others.
    fn trailer(&self, cell: Cell<'_>, trailer: &Fields, written: &mut Members) {
        for (name, value) in trailer {
            if name != fields::TIME.name && field(&cell.row.fields, name) != Some(value) {
                let path = format!("{}.{name}", cell.path);
                self.named_value(&path, Cell { path: &path, field: cell.field.member(name), ..cell }, value, written);
            }
        }
    }

    pub fn value(&self, cell: Cell<'_>, value: &Value) -> Written {
        match (value, value.number()) {
            // In a transcript of relations, a word such as `more` has already replaced the number.
            (Value::Text(word), _) if matches!(cell.field.varies, Varies::UnlessExact | Varies::UnlessZero) => {
                Written::Word(word.to_string())
            }
            _ if self.masks.hides(cell) => Written::Word(MASK.to_owned()),
            (Value::Map(members), _) => self.members(cell, members),
            (Value::List(items), _) => {
                let counted = |index| self.group_member(cell.row, index, items.len());
                let item = |(index, item)| self.value(Cell { counted: counted(index), ..cell }, item);
                Written::List(items.iter().enumerate().map(item).collect())
            }
            (Value::Bytes(bytes), _) => {
                let names =
                    cell.row.get(results::IDS).and_then(Value::as_str).filter(|_| cell.field == results::CALL_DATA);
                Written::Word(names.map_or_else(|| hex_bytes(bytes), |names| format!("[{names}]")))
            }
            (_, Some(number)) if self.evidence.has_ledger() => self.number(cell, value, number),
            _ => Written::Word(self.evidence.show_of(Some(cell.row), cell.field, value)),
        }
    }

    fn members(&self, cell: Cell<'_>, all: &Fields) -> Written {
        let mut members = Members::new();
        for (word, name, value) in self.evidence.members(cell.field, all) {
            let (path, field) = (format!("{}.{name}", cell.path), cell.field.member(name));
            if field.listing != Listing::Never {
                self.named_value(word, Cell { path: &path, field, ..cell }, value, &mut members);
            }
        }
        Written::Members { members }
    }

    /// Finds the event at this index of a group read. If some members have left the group, the index identifies no
    /// event, so any member whose count varies is returned, and all the counts get masked.
    fn group_member(&self, row: &Row, index: usize, members: usize) -> Option<usize> {
        let group = self.evidence.group(row.event?);
        if group.len() == members {
            return group.get(index).copied();
        }
        group.into_iter().find(|&event| !self.masks.is_exact(Some(event))).or(row.event)
    }

    /// Writes a number. Offsets in a region, counts and a tracepoint's plain numbers stay numeric, so that lines can
    /// fold.
    fn number(&self, Cell { row, field, .. }: Cell<'_>, value: &Value, seen: i128) -> Written {
        let may_be_address = matches!(field.role, Role::Address | Role::Traced);
        let place =
            u64::try_from(seen).ok().filter(|_| may_be_address).and_then(|address| self.evidence.place(address));
        let symbol = row.symbol_at(seen).filter(|_| field.role == Role::Address);
        let place = place.or(symbol.map(|symbol| (symbol.name.text(), symbol.offset)));
        if let Some((region, offset)) = place.filter(|_| !field.is_code) {
            let offset_in = Some(self.evidence.text(Role::Symbol, region));
            return Written::Number {
                first: offset.into(),
                step: 0,
                offset_in,
                scale: self.evidence.notation.scale_of(region),
            };
        }
        let name = self.evidence.name(field.role, seen);
        let is_plain_traced = field.role == Role::Traced && !matches!(value, Value::Hex(_)) && name.is_none();
        if field.varies == Varies::UnlessExact || is_plain_traced {
            return Written::Number { first: seen, step: 0, offset_in: None, scale: None };
        }
        Written::Word(match (field.varies, field.role) {
            (Varies::WithFile(part), _) => self.file_identity(row, part, seen),
            _ if seen == 0 && field.role != Role::Prot => "0".to_owned(),
            (Varies::UnlessZero, _) => MASK.to_owned(),
            (Varies::AbovePageOffset, _) => format!("{MASK}+{}", self.evidence.notation.offset_in_page(seen)),
            (_, Role::Pid | Role::Tid | Role::Id | Role::Cgroup) if seen > 0 => {
                name.unwrap_or_else(|| OTHER_TASK.to_owned())
            }
            _ => self.evidence.show_of(Some(row), field, value),
        })
    }

    /// Writes a device or inode number. If the ledger has the same number for the row's file, the file's name replaces
    /// it.
    fn file_identity(&self, row: &Row, part: usize, seen: i128) -> String {
        let path = row.get(fields::FILENAME).and_then(Value::as_str);
        match self.evidence.ledger().files.iter().find(|file| path == Some(&file.path)) {
            Some(file) if i128::from(file.identity[part]) == seen => file.name.clone(),
            None if row.number(fields::INO) != Some(0) => MASK.to_owned(),
            _ => seen.to_string(),
        }
    }
}
