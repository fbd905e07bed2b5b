//! Turns a spec's conditions into conditions in C.

use super::rows::Row;
use super::terms::Context;
use super::value::{Coding, Value};
use crate::export::c::{self, Condition, Section};
use crate::export::variables::Key;
use crate::export::writer::Writer;
use crate::export::{Refusal, constants, helpers};
use perfspec_core::spec::expect::{self, Expr, Matcher};
use perfspec_records::abi::fields::{self, Role};
use perfspec_records::abi::{attr, record_type};
use perfspec_records::text::matches_pattern;
use perfspec_workloads::script::EVENT_SIGNALS;
use std::cmp::Ordering;

type Matched = Result<Condition, Refusal>;

impl<'a> Row<'a> {
    /// Narrows a record to the types that these conditions test for.
    pub(super) fn narrowed(&self, conditions: &[expect::Condition]) -> Row<'a> {
        let words =
            conditions.iter().find(|condition| condition.path.is(fields::TYPE)).and_then(|own| own.matcher.words());
        let kinds = words.and_then(|words| words.into_iter().map(record_type::number).collect::<Option<Vec<u32>>>());
        let mut row = self.clone();
        if let (Row::Record(record), Some(kinds)) = (&mut row, kinds) {
            (record.kinds, record.is_tested) = (kinds, true);
        }
        row
    }
}

impl<'a> Writer<'a> {
    /// The conditions on names and types come first. Nothing is declared for the others if those already rule the row
    /// out.
    pub(super) fn meets(&mut self, conditions: &[expect::Condition], context: Context<'_, 'a>) -> Matched {
        let row = context.row.map(|row| row.narrowed(conditions));
        let mut ordered: Vec<&expect::Condition> = conditions.iter().collect();
        ordered.sort_by_key(|own| {
            ![Role::EventName, Role::StepName, Role::MarkName, Role::RecordType].contains(&own.role)
        });
        let mut all = Condition::TRUE;
        for (condition, row) in ordered.into_iter().zip(row.iter().cycle()) {
            let context = Context { row: Some(row), role: condition.role, ..context };
            let value = self.value(row, &condition.path);
            let met = value.and_then(|value| self.matches(&condition.matcher, &value, context));
            all = Condition::all([all, met.map_err(|refusal| refusal.or_at(condition.at))?]);
            if all == Condition::Constant(false) {
                break;
            }
        }
        Ok(all)
    }

    pub(super) fn matches(&mut self, matcher: &Matcher, value: &Value, context: Context<'_, 'a>) -> Matched {
        let mut each =
            |all: &[Matcher]| all.iter().map(|own| self.matches(own, value, context)).collect::<Result<Vec<_>, _>>();
        Ok(match (matcher, value) {
            (Matcher::Absent, Value::Optional { present, .. }) => present.clone().negated(),
            (Matcher::Absent, _) => Condition::Constant(*value == Value::Absent),
            (Matcher::Not(inner), _) if **inner == Matcher::Absent => self.matches(inner, value, context)?.negated(),
            (Matcher::AllOf(all), _) => Condition::all(each(all)?),
            (Matcher::AnyOf(all) | Matcher::List(all), Value::Optional { .. } | Value::Absent)
                if all.contains(&Matcher::Absent) =>
            {
                Condition::any(each(all)?)
            }
            (_, Value::Absent) => Condition::Constant(false),
            (_, Value::Optional { present, value }) => {
                Condition::all([present.clone(), self.matches(matcher, value, context)?])
            }
            (Matcher::Not(inner), _) => self.matches(inner, value, context)?.negated(),
            (Matcher::AnyOf(all), _) => Condition::any(each(all)?),
            (_, Value::List { len, item }) => self.matches_list(matcher, len, item, context)?,
            (Matcher::List(all), _) => Condition::any(each(all)?),
            (Matcher::Is { text, number: None }, _)
            | (Matcher::Is { text, .. }, Value::Word(_) | Value::Coded(..) | Value::Bytes { .. }) => {
                self.is_text(text, value, context.role)?
            }
            // A task's name also stands for its id. Only the field's name tells which is meant before the program runs.
            (Matcher::Is { text, .. }, Value::Traced { name, .. })
                if self.spec.names.tasks.contains(text) && (name.ends_with("comm") || name.ends_with("name")) =>
            {
                self.is_text(text, value, context.role)?
            }
            (Matcher::Is { number: Some(expr), .. }, _) => self.equals(value, expr, context)?,
            (Matcher::Compare(orders, expr), _) => self.compared(value, operator(orders), expr, context)?,
            (Matcher::Range(low, high), _) => {
                Condition::all([self.compared(value, ">=", low, context)?, self.compared(value, "<=", high, context)?])
            }
            (Matcher::MultipleOf(expr), _) => {
                let ((_, got), want) = (self.number_of(value.clone())?, self.amount(expr, context)?);
                Condition::all([
                    want.present,
                    Condition::compare(format!("{} % {}", c::operand(&got), c::operand(&want.text)), "==", 0),
                ])
            }
            _ => return Err(Refusal::of("this matcher")),
        })
    }

    fn matches_list(&mut self, matcher: &Matcher, len: &str, item: &Value, context: Context<'_, 'a>) -> Matched {
        let (all, operator, is_from_end) = match matcher {
            Matcher::List(all) => (all, "==", false),
            Matcher::StartsWith(all) => (all, ">=", false),
            Matcher::EndsWith(all) => (all, ">=", true),
            Matcher::Contains(inner) | Matcher::Each(inner) => {
                let met = self.matches(inner, &item.at("k"), context)?;
                let count = self.call(&helpers::COUNT_WHERE, &["k", len, &met.to_string()]);
                return Ok(match matcher {
                    Matcher::Contains(_) => Condition::compare(count, ">", 0),
                    _ => Condition::all([Condition::compare(len, ">", 0), Condition::compare(count, "==", len)]),
                });
            }
            _ => return Err(Refusal::of("a comparison of two lists")),
        };
        let mut parts = vec![Condition::compare(len, operator, all.len())];
        for (index, matcher) in all.iter().enumerate() {
            let index = if is_from_end { format!("{len} - {}", all.len() - index) } else { index.to_string() };
            parts.push(self.matches(matcher, &item.at(&index), context)?);
        }
        Ok(Condition::all(parts))
    }

    fn compared(&mut self, value: &Value, operator: &'static str, expr: &Expr, context: Context<'_, 'a>) -> Matched {
        if let (Value::Number(_), Some(bound)) = (value, expr.constant())
            && (bound < 0 || (bound == 0 && [">=", "<"].contains(&operator)))
        {
            return Ok(Condition::Constant(operator.starts_with(['>', '!'])));
        }
        let ((_, got), want) = (self.number_of(value.clone())?, self.amount(expr, context)?);
        // An unsigned comparison would take a negative bound for a huge one.
        let is_signed = matches!(value, Value::Signed(_) | Value::Traced { .. });
        let cast = |text: &str| {
            if text.parse::<i64>().is_ok() { text.to_owned() } else { format!("(__s64){}", c::operand(text)) }
        };
        let compared = match (want.may_be_negative, is_signed) {
            (false, false) => Condition::compare(got, operator, want.text),
            _ if want.is_fraction => Condition::compare(got, operator, want.text),
            (_, true) => Condition::compare(got, operator, cast(&want.text)),
            (true, false) => Condition::compare(cast(&got), operator, cast(&want.text)),
        };
        Ok(Condition::all([want.present, compared]))
    }

    /// Returns a value as a number, and the condition under which the row has it.
    pub(super) fn number_of(&mut self, value: Value) -> Result<(Condition, String), Refusal> {
        Ok(match value {
            Value::Number(text) | Value::Signed(text) | Value::Coded(_, text) | Value::Task { tid: text, .. } => {
                (Condition::TRUE, text)
            }
            Value::Absent => (Condition::Constant(false), "0".to_owned()),
            Value::Optional { present, value } => (present, self.number_of(*value)?.1),
            Value::Traced { event, raw, name } => (Condition::TRUE, self.traced(event, &name, &raw, false)),
            _ => return Err(Refusal::of("this use of a field that is not a number")),
        })
    }

    /// Defines a macro that finds a tracepoint's field in raw data, and returns its use.
    fn traced(&mut self, event: usize, name: &str, raw: &str, is_text: bool) -> String {
        let format = self.declare(Key::Format(event), (&self.spec.events[event].name, "format"), "int");
        let field = c::string(name);
        let value = match is_text {
            true => format!("((char *){})", self.call(&helpers::TRACED, &[&format, &field, "raw", "&(int){ 0 }"])),
            false => self.call(&helpers::TRACED_NUMBER, &[&format, &field, "raw"]),
        };
        let wish = c::Identifiers::default().make("traced", name);
        format!("{}({raw})", self.define(Section::Accessors, &wish, |own| format!("#define {own}(raw) {value}")))
    }

    fn is_text(&mut self, text: &str, value: &Value, role: Role) -> Matched {
        let names = &self.spec.names;
        Ok(match value {
            Value::Word(word) => Condition::Constant(matches_pattern(text, word)),
            Value::Text(got) => self.is_like(got, text, role)?,
            Value::Traced { event, raw, name } => {
                let got = self.traced(*event, name, raw, true);
                self.is_like(&got, text, role)?
            }
            Value::Bytes { at, len } => {
                let bytes = hex::decode(text).map_err(|_| Refusal::of("a pattern of bytes"))?;
                let literal: String = bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect();
                self.include(&["string"]);
                let difference = format!("memcmp({at}, \"{literal}\", {})", bytes.len());
                Condition::all([Condition::compare(len, "==", bytes.len()), Condition::compare(difference, "==", 0)])
            }
            _ if text.contains('*') => return Err(Refusal::of("a pattern for this field")),
            Value::Coded(code, got) => Condition::compare(got, "==", self.coded(*code, text)),
            Value::Task { pid, tid } => {
                let task = names
                    .tasks
                    .iter()
                    .position(|own| own == text)
                    .ok_or_else(|| Refusal::of(format!("the task `{text}`")))?;
                let (own_pid, own_tid) = (self.id_of_task(task, true)?, self.id_of_task(task, false)?);
                Condition::all(
                    pid.iter()
                        .map(|pid| Condition::compare(pid, "==", &own_pid))
                        .chain([Condition::compare(tid, "==", own_tid)]),
                )
            }
            Value::Sender(info) => {
                self.is_sender(info, names.events.iter().position(|own| own == text).unwrap_or_default())?
            }
            _ => return Err(Refusal::of("this comparison with text")),
        })
    }

    /// The program's files and images have other names than those of a run.
    fn is_like(&mut self, got: &str, text: &str, role: Role) -> Matched {
        let names = &self.spec.names;
        let is_image = names.images.iter().any(|image| image == text);
        let text = match role {
            Role::File if text == "workload" => return Err(Refusal::of("the file `workload`")),
            Role::File if names.files.iter().any(|file| file.name == text) => format!("/memfd:{text} (deleted)"),
            _ if is_image && names.images.len() > 1 => return Err(Refusal::of("the names of several `exec` steps")),
            _ if is_image => "exe".to_owned(),
            _ => text.to_owned(),
        };
        self.helper(&helpers::MATCHES);
        let pattern = text.replace('\\', "\\\\").replace('?', "\\?").replace('[', "\\[");
        Ok(Condition::Matches { got: got.to_owned(), pattern: c::string(pattern) })
    }

    fn coded(&mut self, code: Coding, word: &str) -> String {
        match (code, word) {
            (Coding::RecordType, _) => {
                record_type::number(word).map_or_else(|| word.to_owned(), |own| self.type_name(own))
            }
            (Coding::CpuMode, "unknown") => "PERF_RECORD_MISC_CPUMODE_UNKNOWN".to_owned(),
            (Coding::CpuMode, _) => format!("PERF_RECORD_MISC_{}", word.to_uppercase()),
            (Coding::Signal, _) => {
                constants::signal(EVENT_SIGNALS.iter().find(|(own, _)| *own == word).map_or(0, |signal| signal.1))
            }
            (Coding::SignalCode, "TRAP_PERF") => "6 /* TRAP_PERF */".to_owned(),
            (Coding::SignalCode, _) => word.to_owned(),
        }
    }

    /// A SIGTRAP names no event, and any other signal from the kernel names the event's file descriptor.
    fn is_sender(&mut self, info: &str, event: usize) -> Matched {
        let traps = |own: &usize| self.attr(*own).has(attr::SIGTRAP);
        let from_kernel = Condition::compare(format!("{info}.si_code"), ">", 0);
        let is_trap = Condition::compare(format!("{info}.si_signo"), "==", "SIGTRAP");
        let trapping = (0..self.spec.events.len()).filter(traps).count();
        match (traps(&event), trapping) {
            (true, 1) if self.spec.events[event].signal.is_none() => Ok(Condition::all([is_trap, from_kernel])),
            (true, _) => Err(Refusal::of("the `event` of a signal, where several kinds of signal could have it")),
            (false, _) => {
                let is_own = (0..self.cpus(event).len())
                    .map(|part| Condition::compare(format!("{info}.si_fd"), "==", self.fd(event, part)));
                let is_own = Condition::any(Vec::from_iter(is_own));
                Ok(Condition::all([
                    if trapping > 0 { is_trap.negated() } else { Condition::TRUE },
                    from_kernel,
                    is_own,
                ]))
            }
        }
    }
}

fn operator(orders: &[Ordering]) -> &'static str {
    match [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|order| orders.contains(&order)) {
        [true, false, false] => "<",
        [true, true, false] => "<=",
        [false, true, true] => ">=",
        [false, false, true] => ">",
        [true, false, true] => "!=",
        _ => "==",
    }
}
