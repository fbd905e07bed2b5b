//! Parses a matcher, and rejects one that cannot be compared with its field.

use super::expr::{Expr, ExprParser, Join, Term};
use super::matcher::{Matcher, OPERATORS};
use super::scope::Scope;
use super::value_type::ValueType;
use crate::number::parse_number;
use crate::spec::results::{POLL_CODES, TRAP_CODES};
use crate::spec::steps::{self, cgroup_path};
use crate::spec::syntax::{Kind, Node, Parsed, Problem, entries, items, scalar};
use perfspec_records::abi::callchain::Cut;
use perfspec_records::abi::fields::{Form, Role};
use perfspec_records::abi::{bits, data_src, ibs, misc, record_type};
use perfspec_workloads::script::EVENT_SIGNALS;
use std::cmp::Ordering;

const COMPARISONS: [(&str, &[Ordering]); 4] = [
    (">=", &[Ordering::Greater, Ordering::Equal]),
    ("<=", &[Ordering::Less, Ordering::Equal]),
    (">", &[Ordering::Greater]),
    ("<", &[Ordering::Less]),
];

pub(super) struct MatcherParser<'a> {
    pub values: ExprParser<'a>,
    /// The name of the matched value, for messages.
    pub subject: String,
    pub value_type: ValueType,
}

impl MatcherParser<'_> {
    pub fn parse(&self, node: &Node) -> Parsed<Matcher> {
        match (&node.kind, &self.value_type) {
            (Kind::List(items), ValueType::List(_) | ValueType::Unknown) => {
                let parser = self.for_items(node, "a list")?;
                items.iter().map(|item| parser.parse(item)).collect::<Parsed<_>>().map(Matcher::List)
            }
            (Kind::List(_), _) => self.some(node).map(Matcher::List),
            (Kind::Map(members), _) if members.is_empty() => Err(scalar::expected(node, "a value to compare with")),
            (Kind::Map(_), _) => {
                let each = entries(node)?.into_iter().map(|(name, key, value)| self.operator(&name, key, value));
                each.collect::<Parsed<_>>().map(Matcher::AllOf)
            }
            _ => self.scalar(node, &scalar::text(node)?),
        }
    }

    fn operator(&self, name: &str, key: &Node, value: &Node) -> Parsed<Matcher> {
        let of_items = || self.for_items(key, &format!("`{name}`"));
        Ok(match name {
            "not" => Matcher::Not(self.parse(value)?.into()),
            "any_of" => Matcher::AnyOf(self.some(value)?),
            "all_of" => Matcher::AllOf(self.some(value)?),
            "multiple_of" => Matcher::MultipleOf(self.number(value, &scalar::text(value)?)?),
            "starts_with" => Matcher::StartsWith(of_items()?.some(value)?),
            "ends_with" => Matcher::EndsWith(of_items()?.some(value)?),
            "contains" => Matcher::Contains(of_items()?.parse(value)?.into()),
            "each" => Matcher::Each(of_items()?.parse(value)?.into()),
            _ => return Err(Problem::unknown(key, "operator", name, OPERATORS)),
        })
    }

    /// Parses a list of matchers. An empty list is rejected, because it would match everything or nothing.
    fn some(&self, list: &Node) -> Parsed<Vec<Matcher>> {
        if items(list).is_empty() {
            return Err(Problem::wrong_value(list, "this list is empty, so it would compare nothing"));
        }
        items(list).iter().map(|item| self.parse(item)).collect()
    }

    fn for_items(&self, node: &Node, matcher: &str) -> Parsed<MatcherParser<'_>> {
        let value_type =
            self.value_type.item().ok_or_else(|| self.mismatch(node, &format!("{matcher} can match only a list")))?;
        Ok(MatcherParser { values: self.values, subject: format!("an item of {}", self.subject), value_type })
    }

    fn mismatch(&self, node: &Node, clash: &str) -> Problem {
        let problem = Problem::conflict(node, format!("{} is {}, but {clash}", self.subject, self.value_type));
        problem.help(match self.value_type {
            ValueType::List(_) => "match a list with [a, b], or with `contains`, `each`, `starts_with` or `ends_with`",
            ValueType::Map => "name one of its members, as in `regs_user.pc`",
            ValueType::Text => "match text with a pattern in which `*` stands for anything, such as \"*lib*\"",
            ValueType::Bytes => {
                "match bytes as hex in quotes, such as \"0a*ff\", or take a number from them with `.u32@0`"
            }
            ValueType::Number | ValueType::Unknown => "match a number with a value, a comparison or a range",
        })
    }

    fn scalar(&self, node: &Node, typed: &str) -> Parsed<Matcher> {
        let text = typed.trim();
        if let Some(rest) = text.strip_prefix("!=") {
            return Ok(Matcher::Not(self.scalar(node, rest.trim_start_matches(['!', '=', ' ']))?.into()));
        }
        if text == "absent" || text == "present" {
            if self.values.names().iter().any(|(name, _)| *name == text)
                || self.words().is_some_and(|(_, words)| words.contains(&text))
            {
                return Err(Problem::ambiguous(node, text));
            }
            return Ok(if text == "absent" { Matcher::Absent } else { Matcher::Not(Matcher::Absent.into()) });
        }
        if let Some(word @ ("absent" | "present")) = text.strip_prefix("==").map(str::trim)
            && self.value_type == ValueType::Text
        {
            return self.text(node, word);
        }
        let comparison = COMPARISONS.into_iter().find(|(sign, _)| text.starts_with(sign));
        let is_previous = self.values.scope.has_previous.get() && text.starts_with("previous.");
        if self.values.field.role.is_text() && self.value_type.item().is_none() && !is_previous {
            let is_number = |text: &str| parse_number(text.trim()).is_some();
            let is_range = text.split_once("..").is_some_and(|(low, high)| is_number(low) && is_number(high));
            if is_range || comparison.is_some_and(|(sign, _)| is_number(&text[sign.len()..])) {
                return Err(self.mismatch(node, "this matcher compares numbers"));
            }
            // Leading and trailing spaces are significant in a command name or a path.
            let is_free =
                self.value_type == ValueType::Text && matches!(self.values.field.role, Role::Text | Role::File);
            return self.text(node, if is_free { typed } else { text });
        }
        if let Some((sign, orders)) = comparison {
            let bound = self.number(node, &text[sign.len()..])?;
            if bound.terms().any(|term| matches!(term, Term::Symbol(_))) {
                let problem = Problem::conflict(node, "an address cannot be compared with a symbol by `<` or `>`");
                return Err(problem.help("give a range such as `buffer+4K..8K`, or compare `symbol_offset`"));
            }
            return Ok(Matcher::Compare(orders, bound));
        }
        if let Some((low, high)) = text.split_once("..") {
            return self.range(node, self.number(node, low)?, self.number(node, high.trim_start_matches('='))?);
        }
        let text = if text.starts_with("==") { text.trim_start_matches("==").trim() } else { typed };
        let number = match self.expr(node, text) {
            Err(_) if self.value_type == ValueType::Unknown => None,
            expr => Some(self.of_own_type(node, expr?)?),
        };
        let is_flag = self.values.field.form == Form::Flag && self.value_type == ValueType::Number;
        if is_flag && number.as_ref().and_then(Expr::constant).is_some_and(|number| number != 0 && number != 1) {
            return Err(scalar::expected(node, "true or false"));
        }
        Ok(Matcher::Is { text: text.to_owned(), number })
    }

    fn range(&self, node: &Node, low: Expr, mut high: Expr) -> Parsed<Matcher> {
        let mut start = low.constant();
        // As in a transcript, the end of `heap+4K..12K` is an offset into the same region.
        let end = high.constant();
        if end.is_some() && matches!(low.0[0].factors[..], [Term::Region(_) | Term::Function(_) | Term::Symbol(_)]) {
            if matches!(low.0[0].factors[..], [Term::Function(_)]) {
                self.values.scope.fit.note_number();
            }
            start = Expr(low.0[1..].to_vec()).constant();
            high.0[0].join = Join::Add;
            high.0.insert(0, low.0[0].clone());
        }
        if start.zip(end).is_some_and(|(start, end)| start > end) {
            return Err(Problem::wrong_value(node, "this range ends before it starts, so nothing is in it"));
        }
        Ok(Matcher::Range(low, high))
    }

    fn expr(&self, node: &Node, text: &str) -> Parsed<Expr> {
        ExprParser { node, ..self.values }.parse(text)
    }

    /// Parses a number for a comparison, a range or `multiple_of`.
    fn number(&self, node: &Node, text: &str) -> Parsed<Expr> {
        if !self.value_type.fits(&ValueType::Number) {
            return Err(self.mismatch(node, "this matcher compares numbers"));
        }
        let expr = self.expr(node, text)?;
        match expr.value_type() {
            ValueType::Number | ValueType::Unknown => Ok(expr),
            other => Err(Problem::conflict(node, format!("`{}` is {other}, not a number", text.trim()))),
        }
    }

    fn of_own_type(&self, node: &Node, expr: Expr) -> Parsed<Expr> {
        let other = expr.value_type();
        if self.value_type.fits(&other) {
            Ok(expr)
        } else {
            Err(self.mismatch(node, &format!("this value is {other}")))
        }
    }

    /// Returns a noun for the values of a text field, and all its possible values, if they form a closed set.
    fn words(&self) -> Option<(&'static str, Vec<&str>)> {
        let Scope { names, stored, has_recorder, tool, .. } = *self.values.scope;
        Some(match self.values.field.role {
            Role::CpuMode => ("mode", (0..6).map(misc::cpumode).collect()),
            Role::SignalName => ("signal", scalar::names(&EVENT_SIGNALS)),
            Role::SignalCode => ("signal code", [POLL_CODES, TRAP_CODES].concat()),
            Role::CommandName => ("command", tool?.commands().map(|command| command.name.as_str()).collect()),
            Role::IoctlName => ("request", scalar::names(&perfspec_workloads::ioctl::ALL)),
            Role::CountStatus => ("status", vec!["not counted", "not supported"]),
            Role::SampleBitName => ("sample field", scalar::names(bits::sample::SET.bits)),
            Role::ReadBitName => ("read format", scalar::names(bits::read::SET.bits)),
            Role::EventName if !stored && !has_recorder => ("event", names.events.iter().map(String::as_str).collect()),
            Role::TaskName => ("task", names.task_names().chain(["other"]).collect()),
            Role::MarkName => ("mark", names.marks().collect()),
            Role::StepName => {
                ("step name", names.results().map(|(name, _)| name).chain(names.program_marks()).collect())
            }
            Role::StepKey => ("step", steps::kinds().map(|kind| kind.name).collect()),
            Role::File if !stored => {
                ("file", names.files.iter().map(|file| file.name.as_str()).chain(["workload"]).collect())
            }
            Role::StackCut => ("reason", Cut::ALL.map(Cut::name).into()),
            Role::IbsSource => ("source", ibs::sources().collect()),
            Role::MemoryAspect(aspect) => ("word", data_src::ASPECTS[aspect].vocabulary().collect()),
            _ => return None,
        })
    }

    /// Parses the value for a field of text or bytes. A misspelt word is rejected, since it would silently match
    /// nothing.
    fn text(&self, node: &Node, text: &str) -> Parsed<Matcher> {
        let Scope { names, stored, .. } = *self.values.scope;
        let is = |text: &str| Ok(Matcher::Is { text: text.to_owned(), number: None });
        let role = self.values.field.role;
        match role {
            Role::RecordType => {
                let kind = record_kind(node, text)?;
                return is(record_type::name(kind).unwrap_or(&kind.to_string()));
            }
            Role::SignalCode if parse_number(text).is_some() => {
                return is(&scalar::integer(&node.with_text(text))?.to_string());
            }
            Role::ReadBitName if bits::read::SET.bit(&format!("total_{text}")).is_some() => {
                return is(&format!("total_{text}"));
            }
            Role::File if text.contains(['/', '*', '[']) => return is(text),
            Role::CgroupPath if !stored && !text.contains('*') => {
                return is(&cgroup_path(&names.cgroups, &node.with_text(text))?);
            }
            _ => {}
        }
        let is_aspect = matches!(role, Role::MemoryAspect(_));
        // The value may name a field of a step's result or of another selection. For bytes it may also name a field of
        // the same row, since no field's name is valid hex.
        let may_name_field = text.contains('.') || self.value_type == ValueType::Bytes;
        let other = self
            .expr(node, text)
            .ok()
            .filter(|expr| may_name_field && expr.only_term().is_some_and(|term| term.path().is_some()));
        match (self.words().filter(|_| !is_aspect || other.is_none()), other) {
            (Some((what, known)), _) => {
                let words =
                    if is_aspect { text.split('|').filter(|word| !word.contains('*')).collect() } else { vec![text] };
                for word in words {
                    match known.iter().filter(|known| **known == word).count() {
                        0 => return Err(Problem::unknown(node, what, word, known)),
                        2.. if !is_aspect => return Err(Problem::ambiguous(node, word)),
                        _ => {}
                    }
                }
                is(text)
            }
            (None, Some(other)) => {
                Ok(Matcher::Is { text: text.to_owned(), number: Some(self.of_own_type(node, other)?) })
            }
            (None, None) if self.value_type == ValueType::Bytes => self.bytes(node, text),
            (None, None) => self.plain_text(node, text),
        }
    }

    fn bytes(&self, node: &Node, text: &str) -> Parsed<Matcher> {
        let is_hex = text.chars().all(|symbol| symbol.is_ascii_hexdigit() || symbol == '*');
        if !is_hex || (!text.contains('*') && !text.len().is_multiple_of(2)) {
            self.plain_text(node, text)?;
            return Err(self.mismatch(node, &format!("`{text}` is not two hex digits for each byte")));
        }
        Ok(Matcher::Is { text: text.to_owned(), number: None })
    }

    /// Parses free text. Text that starts with the name of an expectation, such as `seen.frist.comm`, is taken for a
    /// misspelt reference.
    fn plain_text(&self, node: &Node, text: &str) -> Parsed<Matcher> {
        let is_summary = |(owner, member): (&str, &str)| {
            member.contains('.') && self.values.scope.selections.borrow().iter().any(|(name, _)| name == owner)
        };
        if text.split_once('.').is_some_and(is_summary) {
            self.expr(node, text)?;
        }
        // A reader may print names that no file has, such as those of a JIT compiler.
        let is_printed = self.values.rows.is_some_and(|rows| rows.subject == super::Subject::Printed);
        if self.values.field.role == Role::Symbol && !is_printed {
            self.values.scope.name_symbol(node, text);
        } else if self.values.field.role == Role::Function {
            self.values.scope.functions.borrow_mut().get_or_insert_default().push((node.at, text.to_owned()));
        }
        Ok(Matcher::Is { text: text.to_owned(), number: None })
    }
}

pub fn record_kind(node: &Node, text: &str) -> Parsed<u32> {
    let kind = parse_number(text).and_then(|number| number.try_into().ok()).or_else(|| record_type::number(text));
    kind.ok_or_else(|| Problem::unknown(node, "record type", text, scalar::names(record_type::ALL)))
}
