//! One row as one line, with nothing in it that differs between healthy runs.

use super::fold::Line;
use super::masks::Masks;
use crate::judge::evidence::naming::size;
use crate::judge::evidence::{Evidence, Row, number, value};
use crate::spec::expect::subject::FILE_FIELDS;
use crate::spec::expect::{Path, Role, Subject};
use perfspec_records::abi::bits::{aux_flag, sample};
use perfspec_records::abi::{attr, misc, record_type};
use perfspec_records::value::{Fields, Value, field};
use perfspec_workloads::script::BASE_PAGE;

pub const MASK: &str = "*";

pub struct Writer<'a> {
    pub evidence: &'a Evidence,
    pub masks: Masks,
    /// Empty for all of them.
    pub fields: &'a [Path],
}

impl Writer<'_> {
    pub fn head(&self, subject: Subject, row: &Row) -> String {
        let kind = match subject {
            Subject::Samples | Subject::Records => record_type::label(row.kind).to_string(),
            Subject::Attr => "open".to_owned(),
            other => other.noun().to_owned(),
        };
        match row.event.and_then(|event| self.evidence.events.get(event)) {
            Some(event) => format!("{kind} {} ", self.evidence.text(Role::Text, &event.name)),
            None => format!("{kind} "),
        }
    }

    pub fn line(&self, subject: Subject, row: &Row) -> Line {
        let mut line = Line::default();
        line.text(&self.head(subject, row));
        for path in self.fields {
            if let Some(value) = value(row, path) {
                line.text(&format!(" {path}="));
                match path.is_derived() {
                    true => line.text(&self.evidence.show("", Role::Number, &value)),
                    false => self.value(&path.declared(), &value, row, row.event, &mut line),
                }
            }
        }
        if self.fields.is_empty() {
            for (name, value) in self.shown(subject, row) {
                self.field(name, name, value, row, row.event, &mut line);
            }
        }
        line
    }

    /// The row's fields, less those that only repeat others.
    pub fn shown<'r>(&self, subject: Subject, row: &'r Row) -> Vec<(&'r str, &'r Value)> {
        let has = |name| field(&row.fields, name).is_some();
        let is_known_task = field(&row.fields, "task").is_some_and(|task| *task != Value::Text("other".into()));
        let samples =
            |bit| row.event.is_some_and(|event| self.evidence.events[event].attr.get(attr::SAMPLE_TYPE) & bit != 0);
        let named_flags = misc::flags(row.kind).iter().fold(misc::CPUMODE_MASK, |all, (_, flag)| all | flag);
        let is_stored = self.evidence.ledger().tasks.is_empty();
        let keeps = |name: &str, value: &Value| match name {
            _ if subject == Subject::Attr => name == "fails",
            "type" | "event" | "bytes" | "nr_namespaces" => false,
            "pid" | "tid" => !is_known_task,
            "task" => is_known_task,
            "cpumode" => value.as_str() != Some(misc::cpumode(0)),
            "misc" => value.number().is_some_and(|misc| misc & !i128::from(named_flags) != 0),
            "revents" => {
                value.number().is_some_and(|all| all & !i128::from(libc::POLLIN | libc::POLLHUP | libc::POLLERR) != 0)
            }
            "flags" if row.kind == record_type::AUX => {
                value.number().is_some_and(|all| all >> aux_flag::SET.bits.len() != 0)
            }
            "period" => samples(sample::PERIOD),
            "raw" => !has("trace"),
            "data_src" => !has("mem"),
            // These come from other records, so they are news only when they name one of the spec's files.
            "comm" if row.kind == record_type::SAMPLE => is_stored,
            "dso" | "addr_file" => {
                is_stored || self.evidence.ledger().files.iter().any(|file| *value == Value::text(&file.path))
            }
            _ => *value != Value::Bool(false),
        };
        let mut shown: Vec<_> = row
            .fields
            .iter()
            .map(|(name, value)| (name.as_ref(), value))
            .filter(|(name, value)| keeps(name, value))
            .collect();
        shown.sort_by_key(|(name, _)| (*name != "name", *name != "task"));
        shown
    }

    fn field(&self, name: &str, path: &str, value: &Value, row: &Row, counted: Option<usize>, line: &mut Line) {
        match (path, value) {
            (_, Value::Bool(false)) | ("stack_user.data", _) => {}
            (_, Value::Bool(true)) => line.text(&format!(" {name}")),
            // The trailer's members stand in the line already, unless the body has other values for them.
            ("sample_id", Value::Map(trailer)) => {
                for (name, value) in
                    trailer.iter().filter(|(name, value)| name != "time" && field(&row.fields, name) != Some(value))
                {
                    let path = format!("sample_id.{name}");
                    self.field(&path, &path, value, row, counted, line);
                }
            }
            _ => {
                line.text(&format!(" {name}="));
                self.value(path, value, row, counted, line);
            }
        }
    }

    pub fn value(&self, path: &str, value: &Value, row: &Row, counted: Option<usize>, line: &mut Line) {
        if self.masks.hides(path, row, counted) {
            return line.text(MASK);
        }
        match (value, value.number()) {
            (Value::Map(members), _) => self.members(path, members, row, counted, line),
            (Value::List(items), _) => {
                line.text("[");
                for (index, item) in items.iter().enumerate() {
                    line.text(if index > 0 { ", " } else { "" });
                    self.value(path, item, row, self.member(row, index, items.len()), line);
                }
                line.text("]");
            }
            (_, Some(number)) if !self.evidence.ledger().tasks.is_empty() => {
                self.number(path, value, number, row, line)
            }
            _ => line.text(&self.evidence.show(path, Role::of_declared(path), value)),
        }
    }

    fn members(&self, path: &str, members: &Fields, row: &Row, counted: Option<usize>, line: &mut Line) {
        line.text("{");
        for (name, value) in members {
            self.field(name, &format!("{path}.{name}"), value, row, counted, line);
        }
        line.text(" }");
    }

    /// The event at this place in a group read. If some have left the group, any event that varies stands for all.
    fn member(&self, row: &Row, index: usize, members: usize) -> Option<usize> {
        let events = &self.evidence.events;
        let leader = events.get(row.event?)?.leader.or(row.event);
        let group: Vec<usize> =
            leader.into_iter().chain((0..events.len()).filter(|&event| events[event].leader == leader)).collect();
        let varying = || group.iter().copied().find(|&event| self.masks.hides("value", row, Some(event)));
        if group.len() == members { group.get(index).copied() } else { varying().or(row.event) }
    }

    fn number(&self, path: &str, value: &Value, seen: i128, row: &Row, line: &mut Line) {
        let name = path.rsplit('.').next().unwrap_or(path);
        let role = if row.kind == record_type::CGROUP && path == "id" { Role::Cgroup } else { Role::of_declared(path) };
        let is_code = matches!(name, "ip" | "callchain" | "ips" | "from" | "to");
        let place = u64::try_from(seen)
            .ok()
            .filter(|_| matches!(role, Role::Address | Role::Traced))
            .and_then(|address| self.evidence.place(address));
        let text = match (place, role) {
            (Some((region, offset)), _) if !is_code => {
                line.text(&format!("{region}+"));
                return line.number(offset.into(), true);
            }
            (None, Role::Number | Role::Traced)
                if name == "value"
                    || role == Role::Traced
                        && !matches!(value, Value::Hex(_))
                        && self.evidence.name(role, seen).is_none() =>
            {
                return line.number(seen, false);
            }
            _ if FILE_FIELDS.contains(&path) => self.file_identity(path, row),
            _ if seen == 0 && role != Role::Prot => "0".to_owned(),
            // Only order is kept of time, and only the offset in its page of a physical address.
            _ if role == Role::Time || name.starts_with("time_") => MASK.to_owned(),
            _ if name == "phys_addr" => format!("{MASK}+{}", size(seen % i128::from(BASE_PAGE))),
            (_, Role::Pid | Role::Tid | Role::Id | Role::Cgroup) if seen > 0 => {
                self.evidence.name(role, seen).unwrap_or_else(|| "other".to_owned())
            }
            _ => self.evidence.show(path, role, value),
        };
        line.text(&text);
    }

    /// The file's name if the number is that file's, as the ledger has it.
    fn file_identity(&self, name: &str, row: &Row) -> String {
        let seen = number(row, name).unwrap_or_default();
        let index = FILE_FIELDS.iter().position(|&known| known == name).unwrap_or_default();
        let file = self
            .evidence
            .ledger()
            .files
            .iter()
            .find(|file| field(&row.fields, "filename") == Some(&Value::text(&file.path)));
        match file {
            Some(file) if i128::from(file.identity[index]) == seen => file.name.clone(),
            None if number(row, "ino") != Some(0) => MASK.to_owned(),
            _ => seen.to_string(),
        }
    }
}
