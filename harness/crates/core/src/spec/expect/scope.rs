//! Checks the fields that expectations name against what their events record.

use super::{Path, Subject};
use crate::spec::events::EventSpec;
use crate::spec::names::Names;
use crate::spec::syntax::{Node, NodeId, Parsed, Problem};
use perfspec_records::abi::bits::{read, sample};
use perfspec_records::abi::{Attr, attr, record_type};
use std::cell::RefCell;

/// Everything that a value in an expectation may refer to.
pub struct Scope<'a> {
    pub names: &'a Names,
    pub events: &'a [EventSpec],
    /// The events are those of a stored capture, so nothing is known of them yet.
    pub stored: bool,
    /// Earlier expectations that have a name.
    pub selections: RefCell<Vec<(String, Rows)>>,
    pub traced: RefCell<Vec<TracedField>>,
}

/// What the rows of one selection can be.
#[derive(Clone, Debug)]
pub struct Rows {
    pub subject: Subject,
    pub kinds: Vec<u32>,
    pub events: Vec<usize>,
    fields: Vec<String>,
}

/// A tracepoint's own field, to be checked once its format has been read.
#[derive(Clone, Debug)]
pub struct TracedField {
    pub node: NodeId,
    pub name: String,
    pub events: Vec<usize>,
}

impl Scope<'_> {
    /// `None` for `kinds` or `events` means any.
    pub fn rows(&self, subject: Subject, kinds: Option<Vec<u32>>, events: Option<Vec<usize>>) -> Rows {
        let kinds = kinds.unwrap_or_else(|| match subject {
            Subject::Records => record_type::ALL.iter().map(|&(_, kind)| kind).collect(),
            _ => vec![record_type::SAMPLE],
        });
        let events = events.unwrap_or_else(|| (0..self.events.len()).collect());
        let mut attrs: Vec<Attr> = events.iter().map(|&event| self.events[event].attr.known.clone()).collect();
        if attrs.is_empty() {
            attrs.extend(if self.stored { most_fields().to_vec() } else { vec![Attr::default()] });
        }
        attrs.dedup();
        let fields = attrs.iter().flat_map(|attr| subject.fields(&kinds, attr)).collect();
        Rows { subject, kinds, events, fields }
    }

    pub fn has_field(&self, rows: &Rows, path: &Path) -> bool {
        let declared = path.declared();
        let name = if declared.starts_with("trace.") { "raw" } else { &declared };
        name.is_empty() || rows.fields.iter().any(|known| known == name)
    }

    pub fn field(&self, rows: &Rows, node: &Node, path: Path) -> Parsed<Path> {
        let name = path.declared();
        if self.has_field(rows, &path) {
            if let Some(member) = name.strip_prefix("trace.") {
                self.traced.borrow_mut().push(TracedField {
                    node: node.id,
                    name: member.to_owned(),
                    events: rows.events.clone(),
                });
            }
            return Ok(path);
        }
        let noun = rows.subject.noun();
        if !most_fields().iter().any(|attr| rows.subject.fields(&rows.kinds, attr).contains(&name))
            && !name.starts_with("trace")
        {
            let problem = Problem::new(node, format!("no such {noun} has a field `{name}`"));
            return Err(problem.suggest(&name, rows.fields.iter().map(String::as_str), "it has"));
        }
        let whose = match rows.events[..] {
            [only] => format!("event \"{}\" does not record", self.events[only].name),
            _ => "none of these events records".to_owned(),
        };
        Err(Problem::new(node, format!("{whose} `{name}`")).label(remedy(rows, &name)))
    }
}

/// Attrs that between them give every field.
fn most_fields() -> [Attr; 2] {
    [0, read::GROUP].map(|group| {
        let mut full = Attr::default();
        let all = |bits: &[(&str, u64)]| bits.iter().fold(0, |all, (_, bit)| all | bit);
        full.set(attr::SAMPLE_TYPE, all(sample::SET.bits) & !sample::WEIGHT);
        full.set(attr::READ_FORMAT, all(read::SET.bits) & !read::GROUP | group);
        full.set(attr::BRANCH_SAMPLE_TYPE, all(perfspec_records::abi::bits::branch::SET.bits));
        full.set(attr::SAMPLE_REGS_USER, u64::MAX);
        full.set(attr::SAMPLE_REGS_INTR, u64::MAX);
        full.set(attr::SAMPLE_ID_ALL, 1);
        full
    })
}

fn remedy(rows: &Rows, name: &str) -> String {
    let (first, last) = (name.split('.').next().unwrap_or(name), name.rsplit('.').next().unwrap_or(name));
    let sampled = |name| match name {
        "pid" | "task" | "comm" => "tid",
        "dso" => "ip",
        "addr_file" => "addr",
        "trace" => "raw",
        "branches" | "hw_idx" => "branch_stack",
        "mem" => "data_src",
        "var2_w" | "var3_w" => "weight_struct",
        other => other,
    };
    match (first, last) {
        _ if !rows.subject.is_recorded() || (first == "read" && last != first) => match last {
            "value" if !name.contains("values") => "a group's read has `values` in its place".to_owned(),
            _ if name.contains("values") || last == "nr" => {
                "its `read` needs `group`, and each format that you name".to_owned()
            }
            _ => format!("add `{last}` to its `read`"),
        },
        ("regs_user" | "regs_intr", register) if register != first => {
            format!("its `sample` needs `{first}`, and its `sample_{first}` needs `{register}`")
        }
        _ if rows.kinds == [record_type::SAMPLE] => format!("add `{}` to its `sample`", sampled(first)),
        _ if last == "sample_id" => "set `sample_id_all: true`".to_owned(),
        _ => format!("set `sample_id_all: true`, and add `{}` to its `sample`", sampled(last)),
    }
}
