//! Parses the selection of rows in an expectation or a snapshot.

use super::matcher::{self, Condition};
use super::matcher_parser::record_kind;
use super::scope::{Rows, Scope};
use super::{Path, Subject};
use crate::printed::fields as printed;
use crate::spec::results;
use crate::spec::syntax::{Key, Kind, Location, Node, Parsed, Problem, Shape, Table, entries, items, key, scalar};
use perfspec_records::abi::fields::{self, FieldInfo};
use perfspec_records::abi::record_type;
use perfspec_workloads::ioctl;
use perfspec_workloads::script::EVENT_SIGNALS;

pub const KEYS: &[Key] = &[
    key("samples", Shape::Any, "Selects samples. Give the fields that they must match, or just the name of an event."),
    key(
        "records",
        Shape::Any,
        "Selects records of any type. Give the fields that they must match, or just a record type.",
    ),
    key("counter", Shape::Any, "Selects an event's final counter reading, summed over its CPUs."),
    key(
        "reads",
        Shape::Any,
        "Selects the results of `read` and `read_page` steps. Give the fields that they must match, or just the name of a step or an event.",
    ),
    key("polls", Shape::Any, "Selects the results of `poll` steps."),
    key(
        "signals",
        Shape::Any,
        "Selects the signals that the workload received. Give the fields that they must match, or just the name of a signal or an event.",
    ),
    key("pending", Shape::Any, "Selects the signals that were still blocked when their task ended."),
    key(
        "calls",
        Shape::Any,
        "Selects the results of `ioctl`, `syscall`, `clock`, `timed`, `bpf` and `unshare` steps that have a `name`.",
    ),
    key("page", Shape::Any, "Selects an event's control page, as it was at the end or at the mark that `at` names."),
    key("attr", Shape::Any, "Selects an event's attr as the kernel left it after the open."),
    key("trace_errors", Shape::Any, "Selects the errors found while decoding an Intel PT trace."),
    key(
        "opens",
        Shape::Any,
        "Selects the recorder's calls of perf_event_open. Give the fields that they must match, or just the name of an event.",
    ),
    key("mmaps", Shape::Any, "Selects the recorder's mappings of ring buffers and AUX areas."),
    key(
        "ioctls",
        Shape::Any,
        "Selects the recorder's ioctls on events. Give the fields that they must match, or just a request or an event.",
    ),
    key(
        "printed",
        Shape::Any,
        "Selects the rows that a reader or `perf stat` printed. Give the fields that they must match, or just the command's name.",
    ),
    key("messages", Shape::Any, "Selects the other lines that the recorder or a reader wrote to standard error."),
    key(
        "between",
        Shape::List(&Shape::Text),
        "Selects only the rows between these two marks. The marks `start` and `end` always exist.",
    ),
    key(
        "order",
        Shape::Words(|| vec!["time", "arrival"]),
        "The order of the rows. `time` sorts them by timestamp. `arrival` takes one ring buffer after another, each in the order it was written. Default: `time`.",
    ),
];

#[derive(Clone, Debug)]
pub struct Selection {
    pub at: Location,
    pub subject: Subject,
    pub conditions: Vec<Condition>,
    pub between: Option<(String, String)>,
    pub by_arrival: bool,
}

impl Selection {
    /// Returns `None` if the table has no selection or an invalid one.
    pub(super) fn parse(table: &Table<'_>, scope: &Scope<'_>) -> Option<(Selection, Rows)> {
        let mut given = Subject::ALL.into_iter().filter(|(name, _)| table.value(name).is_some());
        let (name, subject) = given.next()?;
        if let Some((second, _)) = given.next() {
            table
                .refuse(second, format!("`{name}` already selects the rows here; start another expectation with `- `"));
        }
        if scope.stored && !subject.is_recorded() && subject != Subject::TraceErrors {
            table.refuse(name, "a stored capture has only samples, records and trace errors");
        }
        if subject.is_of_tool() && !scope.has_recorder && !scope.stored {
            table.refuse(name, format!("`{name}` needs a `recorder`"));
        } else if matches!(subject, Subject::Counter | Subject::Page | Subject::Reads | Subject::Polls)
            && scope.has_recorder
        {
            table.refuse(
                name,
                format!("`{name}` is for a spec's own events; the counts of `perf stat` are under `printed: recorder`"),
            );
        }
        let before = table.problems.count();
        let narrowing = table.problems.keep(long_form(table.value(name)?, subject, scope))?;
        let rows = possible_rows(&narrowing, subject, scope);
        let conditions = matcher::conditions(&narrowing, &rows, scope, table.problems);
        let between = table.get("between", |node| {
            let marks: Vec<_> = scope.names.marks().collect();
            let mark = |node: &Node| {
                let name = scalar::text(node)?;
                if marks.contains(&name.as_str()) {
                    Ok(name)
                } else {
                    Err(Problem::unknown(node, "mark", &name, marks.clone()))
                }
            };
            match items(node) {
                _ if scope.stored || matches!(subject, Subject::Counter | Subject::Page | Subject::TraceErrors | Subject::Messages) => {
                    Err(Problem::new(node, format!("`between` does not apply to `{name}` here, since these rows have no position relative to marks")))
                }
                [from, to] if from == to || from.as_str() == Some("end") => {
                    Err(Problem::wrong_value(node, "nothing can be between these marks; give two different marks, with the earlier one first"))
                }
                [from, to] => Ok((mark(from)?, mark(to)?)),
                _ => Err(scalar::expected(node, "two marks, as in [first, second]")),
            }
        });
        let by_arrival =
            table.get("order", |node| scalar::word(node, "order", "", &[("time", false), ("arrival", true)]));
        let selection =
            Selection { at: table.key(name)?.at, subject, conditions, between, by_arrival: by_arrival == Some(true) };
        // Parsing the assertions of an invalid selection would only produce more errors.
        (table.problems.count() == before).then_some((selection, rows))
    }

    /// Returns the words that the selection requires `field` to be one of, if its condition is that simple.
    pub fn words(&self, field: FieldInfo) -> Option<Vec<&str>> {
        self.conditions.iter().find(|condition| condition.path.is(field))?.matcher.words()
    }

    /// Names the selection in a failure's key, as in `samples[faults,addr=big]` or `records[MMAP2,start..end]`.
    pub fn key(&self) -> String {
        let is_name = |path: &Path| {
            [fields::TYPE, fields::EVENT, results::NAME, printed::BY, results::tool::REQUEST]
                .into_iter()
                .any(|field| path.is(field))
        };
        let word = |Condition { path, written, .. }: &Condition| {
            if is_name(path) { written.clone() } else { format!("{path}={written}") }
        };
        let mut words: Vec<String> = self.conditions.iter().map(word).collect();
        words.extend(self.between.iter().map(|(from, to)| format!("{from}..{to}")));
        if words.is_empty() {
            self.subject.key().to_owned()
        } else {
            format!("{}[{}]", self.subject.key(), words.join(","))
        }
    }

    /// Formats the conditions, as in ` { event: faults, addr: big }`. The text is empty if every row is selected.
    pub fn narrowing(&self) -> String {
        let each = self.conditions.iter().map(|condition| format!("{}: {}", condition.path, condition.written));
        let mut text = each.collect::<Vec<_>>().join(", ");
        if !text.is_empty() {
            text = format!(" {{ {text} }}");
        }
        self.between.iter().fold(text, |text, (from, to)| format!("{text} between {from} and {to}"))
    }
}

/// Converts a selection to a mapping. A bare name is assigned to the only field that it can be a value of.
fn long_form(node: &Node, subject: Subject, scope: &Scope<'_>) -> Parsed<Node> {
    let text = |text: &str| node.with_text(text);
    let mut narrowing = match &node.kind {
        Kind::Map(entries) => entries.clone(),
        Kind::Null => Vec::new(),
        _ => {
            let is_event = items(node).iter().all(|item| scope.names.event(item).is_ok());
            let is_built_in = |word: &&str| match subject {
                Subject::Records => record_type::number(word).is_some(),
                Subject::Signals | Subject::Pending => scalar::names(&EVENT_SIGNALS).contains(word),
                _ => false,
            };
            if let Some(word) = items(node)
                .iter()
                .filter(|item| scope.names.event(item).is_ok())
                .filter_map(Node::as_str)
                .find(is_built_in)
            {
                return Err(Problem::ambiguous(node, word).label(format!("for the event, write `{{ event: {word} }}`")));
            }
            let field = match subject {
                Subject::Records if !is_event => fields::TYPE,
                Subject::Reads | Subject::Polls | Subject::Calls if !is_event => results::NAME,
                Subject::Signals | Subject::Pending if !is_event => results::SIGNAL_NAME,
                Subject::TraceErrors => results::MESSAGE,
                Subject::Printed | Subject::Messages => printed::BY,
                Subject::Ioctls
                    if items(node)
                        .iter()
                        .all(|item| item.as_str().is_some_and(|word| scalar::names(&ioctl::ALL).contains(&word))) =>
                {
                    results::tool::REQUEST
                }
                _ => fields::EVENT,
            };
            vec![(text(field.name), node.clone())]
        }
    };
    if subject == Subject::Page && narrowing.iter().all(|(key, _)| key.as_str() != Some(results::AT.name)) {
        narrowing.push((text(results::AT.name), text("end")));
    }
    Ok(node.with(Kind::Map(narrowing)))
}

fn possible_rows(narrowing: &Node, subject: Subject, scope: &Scope<'_>) -> Rows {
    let entries = entries(narrowing).unwrap_or_default();
    let values =
        |field: FieldInfo| entries.iter().find(|(name, ..)| name == field.name).map(|(.., value)| items(value).iter());
    let kinds = values(fields::TYPE).filter(|_| subject == Subject::Records);
    let kinds = kinds.and_then(|kinds| kinds.map(|kind| record_kind(kind, &scalar::text(kind).ok()?).ok()).collect());
    let of_step = |name: &Node| {
        let name = scalar::text(name).ok();
        scope.names.sites.iter().find(|site| site.name == name)?.event
    };
    let events = values(fields::EVENT).and_then(|events| events.map(|event| scope.names.event(event).ok()).collect());
    let of_steps = || values(results::NAME).filter(|_| !subject.is_recorded())?.map(of_step).collect();
    scope.rows(subject, kinds, events.or_else(of_steps))
}
