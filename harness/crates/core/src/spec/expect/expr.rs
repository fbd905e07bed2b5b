//! Numeric expressions: numbers, names from the ledger and other fields, joined by `+`, `-`, `*`, `/`, `>>` and `|`.

use super::scope::{Rows, Scope};
use super::subject::USAGE_FIELDS;
use super::value_type::ValueType;
use super::{Path, Subject};
use crate::number::tokens::{Operator, Token, tokens};
use crate::number::{Unit, parse_number};
use crate::spec::events::TYPES;
use crate::spec::results;
use crate::spec::syntax::{Kind, Node, Parsed, Problem, scalar};
use perfspec_records::abi::fields::{FILE_IDENTITY, FieldInfo, Form, Role, number};
use perfspec_workloads::code::{self, Function};

/// An expression, as a list of products that are each joined to those before them. `|` has the lowest precedence.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr(pub Vec<Product>);

#[derive(Clone, Debug, PartialEq)]
pub struct Product {
    pub join: Join,
    pub factors: Vec<Term>,
    /// How each factor is applied to the product so far, from left to right.
    pub scalings: Vec<Scaling>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scaling {
    Times,
    Divide,
    ShiftRight,
}

impl Scaling {
    /// Rounds down. Returns `None` on overflow or division by zero.
    pub fn apply(self, left: i128, right: i128) -> Option<i128> {
        match self {
            Scaling::Times => left.checked_mul(right),
            Scaling::Divide => left.checked_div_euclid(right),
            Scaling::ShiftRight => left.checked_shr(right.try_into().ok()?),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Join {
    Add,
    Subtract,
    /// Starts a new sum, which is combined with the other sums by bitwise or.
    Or,
}

/// A number or a name. A name that stands for many addresses or ids matches any of them when it is used alone, and
/// stands for the first of them in arithmetic.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Number(i128),
    Percent(i128),
    Region(String),
    Function(Function),
    /// The instruction at this offset in a function, which the spec names by its label.
    Instruction(Function, u64),
    /// A symbol of a program. Its addresses are known only in a row whose address lies inside the symbol.
    Symbol(String),
    /// The kernel's half of the address space.
    Kernel,
    /// The stacks of the workload's tasks.
    Stack,
    /// The executable's own mappings.
    Workload,
    Pid(String),
    Tid(String),
    EventId(String),
    Cgroup(String),
    Mark(String),
    /// The nanoseconds from `start` to a mark.
    Elapsed(String),
    /// Another field of the same row.
    Own(Path),
    /// A field of the row before.
    Previous(Path),
    /// A field of an event's last read.
    Counter(usize, Path),
    /// A field of the last result of a named step.
    Result(Subject, String, Path),
    /// A summary of the rows that an earlier expectation selected.
    Selected(String, Aggregate),
    /// An index into `USAGE_FIELDS`.
    Usage(usize),
    /// A scratch file, and an index into `FILE_IDENTITY`.
    File(String, usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Aggregate {
    Count,
    First(Path),
    Last(Path),
    Sum(Path),
}

impl Expr {
    /// Parses a number that does not depend on a single row.
    pub fn parse_number(node: &Node, scope: &Scope<'_>) -> Parsed<Expr> {
        let expr = ExprParser { scope, rows: None, field: number(""), node }.parse(&scalar::text(node)?)?;
        if expr.value_type().fits(&ValueType::Number) {
            Ok(expr)
        } else {
            Err(Problem::conflict(node, format!("this value is {}, not a number", expr.value_type())))
        }
    }

    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.0.iter().flat_map(|product| &product.factors)
    }

    pub fn value_type(&self) -> ValueType {
        self.only_term().map_or(ValueType::Number, Term::value_type)
    }

    /// Evaluates the expression, if it has only literal numbers and does not overflow.
    pub fn constant(&self) -> Option<i128> {
        let number = |term: &Term| if let Term::Number(number) = *term { Some(number) } else { None };
        let add = |total: i128, product: &Product| {
            let sign = if product.join == Join::Subtract { -1 } else { 1 };
            let value = product.parts().try_fold(1, |value, (scaling, term)| scaling.apply(value, number(term)?))?;
            total.checked_add(value.checked_mul(sign)?)
        };
        self.0
            .chunk_by(|_, next| next.join != Join::Or)
            .try_fold(0, |joined, sum| Some(joined | sum.iter().try_fold(0, add)?))
    }

    pub fn only_term(&self) -> Option<&Term> {
        match &self.0[..] {
            [Product { factors, .. }] if factors.len() == 1 => factors.first(),
            _ => None,
        }
    }
}

impl Product {
    fn new(join: Join) -> Product {
        Product { join, factors: Vec::with_capacity(1), scalings: vec![Scaling::Times] }
    }

    pub fn parts(&self) -> impl Iterator<Item = (Scaling, &Term)> {
        self.scalings.iter().copied().zip(&self.factors)
    }

    pub fn percents(&self) -> u32 {
        self.factors.iter().filter(|term| matches!(term, Term::Percent(_))).count() as u32
    }
}

impl Term {
    fn value_type(&self) -> ValueType {
        match self {
            Term::Selected(_, Aggregate::Sum(_)) => ValueType::Number,
            _ => self.path().map_or(ValueType::Number, |path| path.value_type().clone()),
        }
    }

    /// Whether the term's value comes from the run, so that a reader cannot see it in the spec.
    pub fn is_measured(&self) -> bool {
        matches!(self, Term::Usage(_) | Term::Elapsed(_) | Term::File(..) | Term::Selected(..)) || self.path().is_some()
    }

    /// Whether the term can have a different value in each row.
    pub fn is_of_row(&self) -> bool {
        matches!(self, Term::Own(_) | Term::Previous(_) | Term::Mark(_) | Term::Symbol(_))
    }

    /// Returns the field that the term takes its value from.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Term::Own(path) | Term::Previous(path) | Term::Counter(_, path) | Term::Result(_, _, path) => Some(path),
            Term::Selected(_, Aggregate::First(path) | Aggregate::Last(path) | Aggregate::Sum(path)) => Some(path),
            _ => None,
        }
    }
}

/// Parses the values that one field is compared with.
#[derive(Clone, Copy)]
pub struct ExprParser<'a> {
    pub scope: &'a Scope<'a>,
    /// The rows whose other fields a value may name, or `None` if the value does not belong to a row.
    pub rows: Option<&'a Rows>,
    pub field: FieldInfo,
    pub node: &'a Node,
}

impl ExprParser<'_> {
    pub fn parse(&self, text: &str) -> Parsed<Expr> {
        let mut tokens = tokens(text).into_iter().peekable();
        tokens.next_if_eq(&Token::Operator(Operator::Plus));
        let in_sum = tokens.len() > 1;
        // Nearly every expression is a single term, and a run keeps those of all its specs in memory.
        let mut products = Vec::with_capacity(1);
        let mut product = Product::new(Join::Add);
        loop {
            let Some(Token::Operand(operand)) = tokens.next() else {
                return Err(Problem::wrong_value(
                    self.node,
                    format!("`{}` is missing a number or a name", text.trim()),
                ));
            };
            product.factors.push(self.term(operand, in_sum)?);
            let join = match tokens.next() {
                Some(Token::Operator(operator @ (Operator::Times | Operator::Divide | Operator::ShiftRight))) => {
                    product.scalings.push(match operator {
                        Operator::Divide => Scaling::Divide,
                        Operator::ShiftRight => Scaling::ShiftRight,
                        _ => Scaling::Times,
                    });
                    continue;
                }
                Some(Token::Operator(Operator::Plus)) => Join::Add,
                Some(Token::Operator(Operator::Minus)) => Join::Subtract,
                Some(Token::Operator(Operator::Or)) => Join::Or,
                Some(Token::Operand(_)) | None => break,
            };
            products.push(std::mem::replace(&mut product, Product::new(join)));
        }
        products.push(product);
        self.checked(Expr(products), text.trim())
    }

    fn checked(&self, expr: Expr, text: &str) -> Parsed<Expr> {
        let wrong = |what: &str| Problem::wrong_value(self.node, format!("`{text}` {what}"));
        if expr.0.iter().any(|product| product.percents() as usize == product.factors.len()) {
            return Err(wrong("has a percentage, but no value to take the percentage of")
                .help("write it as in \"90% * faults.value\", or use `share`"));
        }
        if expr.0.iter().any(|product| product.join == Join::Or) && expr.0.iter().any(|product| product.percents() > 0)
        {
            return Err(wrong("uses `|` together with a percentage"));
        }
        let divisors = || expr.0.iter().flat_map(Product::parts).filter(|&(scaling, _)| scaling != Scaling::Times);
        if divisors().any(|part| matches!(part, (_, Term::Percent(_)) | (Scaling::Divide, Term::Number(0)))) {
            return Err(wrong("divides by zero or by a percentage"));
        }
        if expr.only_term().is_none() && expr.terms().any(|term| !term.value_type().fits(&ValueType::Number)) {
            return Err(wrong("does arithmetic on something that is not a number"));
        }
        let fits = |number: i128| (i128::from(i64::MIN)..=i128::from(u64::MAX)).contains(&number);
        if self.rows.is_some()
            && expr.terms().all(|term| matches!(term, Term::Number(_)))
            && !expr.constant().is_some_and(fits)
        {
            return Err(wrong("does not fit in 64 bits"));
        }
        let is_offset = |term: &Term| matches!(term, Term::Number(number) if *number != 0);
        if !self.scope.stored
            && expr.terms().any(|term| matches!(term, Term::Function(_)))
            && expr.terms().any(is_offset)
        {
            self.scope.fit.note_number();
        }
        Ok(expr)
    }

    fn term(&self, text: &str, in_sum: bool) -> Parsed<Term> {
        let text = match self.node.kind {
            Kind::Bool(true) => "true",
            Kind::Bool(false) => "false",
            _ => text,
        };
        if let Some(percent) = text.strip_suffix('%').and_then(parse_number) {
            return Ok(Term::Percent(percent));
        }
        if !text.starts_with(|symbol: char| symbol.is_alphabetic() || symbol == '_') {
            return scalar::integer(&self.node.with_text(text)).map(Term::Number);
        }
        if let Some((rows, path)) =
            self.rows.zip(text.strip_prefix("previous.")).filter(|_| self.scope.has_previous.get())
        {
            return self.scope.field(rows, self.node, Path::new(path)).map(Term::Previous);
        }
        // A plain number is never equal to an address or an id, but arithmetic may subtract one of those from another.
        let as_word = ExprParser { field: self.field.means(Role::Word), ..*self };
        let is_plain = matches!(self.field.role, Role::Number | Role::Size | Role::PageSize);
        let names = if in_sum && is_plain { as_word.names() } else { self.names() };
        let own_field = self.rows.filter(|rows| self.scope.has_field(rows, self.node, Path::new(text)));
        let mut meanings = names.iter().filter(|(name, _)| *name == text).map(|(_, term)| term);
        if let Some(term) = meanings.next() {
            // Comparing a field with itself is pointless, so `id: id` can only mean an event named `id`.
            let hides_field = own_field.is_some() && text != self.field.name;
            let is_ambiguous = meanings.any(|other| other != term)
                || (hides_field && !matches!(term, Term::Number(_) | Term::Function(_)));
            return if is_ambiguous { Err(Problem::ambiguous(self.node, text)) } else { Ok(term.clone()) };
        }
        if let Some(rows) = own_field {
            if text.split_once('.').is_some_and(|(owner, member)| self.member(owner, member).is_ok()) {
                return Err(Problem::ambiguous(self.node, text));
            }
            return self.scope.field(rows, self.node, Path::new(text)).map(Term::Own);
        }
        if let Some((owner, member)) = text.split_once('.') {
            return self.member(owner, member).or_else(|problem| match self.scope.fit.label(self.node, text) {
                Ok(Some((function, offset))) => Ok(Term::Instruction(function, offset)),
                Err(of_label) if self.field.role == Role::Address => Err(of_label),
                _ => Err(problem),
            });
        }
        if let Some(unit) = Unit::named(text).filter(|_| is_plain) {
            return Ok(Term::Number(unit.bytes(self.node.pages).into()));
        }
        if self.field.role == Role::Address && (self.scope.stored || !self.scope.names.commands.is_empty()) {
            self.scope.name_symbol(self.node, text);
            return Ok(Term::Symbol(text.to_owned()));
        }
        if self.field.role == Role::Id && self.scope.has_recorder {
            return Ok(Term::EventId(text.to_owned()));
        }
        let what = match self.field.role {
            Role::Address => "region or function",
            Role::Pid | Role::Tid => "task",
            Role::Id => "event or cgroup",
            Role::Cgroup => "cgroup",
            Role::Time => "mark",
            _ => "name",
        };
        if self.scope.names.events.iter().any(|event| event == text) {
            let problem = Problem::conflict(
                self.node,
                format!("`{text}` is an event, and an event's name stands only for its id"),
            );
            return Err(problem.label(format!("for its count, write `{text}.value`")));
        }
        Err(Problem::unknown(self.node, what, text, names.iter().map(|(name, _)| *name)))
    }

    /// Lists the names that a field of this role can be compared with.
    pub fn names(&self) -> Vec<(&str, Term)> {
        let names = self.scope.names;
        let is = |roles: &[Role]| roles.contains(&self.field.role);
        let mut all: Vec<_> =
            self.field.role.constants().iter().map(|&(name, number)| (name, Term::Number(number))).collect();
        // The context markers of a callchain are valid only in a list of addresses.
        if self.field.role == Role::Address && self.field.form != Form::Numbers {
            all.clear();
        }
        if is(&[Role::Address, Role::Traced, Role::Offset, Role::Word]) {
            all.extend(names.region_names().map(|name| (name, Term::Region(name.to_owned()))));
            all.extend([("kernel", Term::Kernel), ("stack", Term::Stack), ("workload", Term::Workload)]);
            all.extend(code::NAMES.into_iter().filter_map(|name| Some((name, Term::Function(Function::named(name)?)))));
        }
        if is(&[Role::Pid, Role::Tid, Role::Traced, Role::Word]) {
            let term = if self.field.role == Role::Pid { Term::Pid } else { Term::Tid };
            all.extend(names.task_names().map(|name| (name, term(name.to_owned()))));
        }
        if is(&[Role::Id, Role::Word]) {
            all.extend(names.events.iter().map(|name| (name.as_str(), Term::EventId(name.clone()))));
        }
        if is(&[Role::Id, Role::Cgroup]) {
            for path in &names.cgroups {
                all.push((path.rsplit('/').next().unwrap_or(path), Term::Cgroup(path.clone())));
            }
        }
        if self.field.role == Role::Time {
            all.extend(names.marks().map(|name| (name, Term::Mark(name.to_owned()))));
        }
        if self.field == results::PERF_TYPE {
            all.extend(TYPES.into_iter().zip((0..).map(Term::Number)));
        }
        if is(&[Role::Number, Role::Word]) {
            all.extend([("true", Term::Number(1)), ("false", Term::Number(0))]);
        }
        all
    }

    fn member(&self, owner: &str, member: &str) -> Parsed<Term> {
        let Scope { names, selections, .. } = self.scope;
        let field = |rows: &Rows, path: &str| self.scope.field(rows, self.node, Path::new(path));
        let one_of = |known: &[&'static str]| {
            let index = known.iter().position(|&name| name == member);
            index.ok_or_else(|| Problem::unknown(self.node, "field", member, known.to_vec()))
        };
        let is_file =
            names.files.iter().any(|file| file.name == owner) && FILE_IDENTITY.iter().any(|part| part.name == member);
        if is_file {
            return Ok(Term::File(owner.to_owned(), one_of(&FILE_IDENTITY.map(|part| part.name))?));
        }
        if owner == "usage" && USAGE_FIELDS.contains(&member) {
            return one_of(&USAGE_FIELDS).map(Term::Usage);
        }
        if names.marks().any(|mark| mark == owner) && member == "elapsed" {
            return Ok(Term::Elapsed(owner.to_owned()));
        }
        if let Some((_, rows)) = selections.borrow().iter().find(|(name, _)| name == owner) {
            const SUMMARIES: [&str; 4] = ["count", "first.FIELD", "last.FIELD", "sum.FIELD"];
            let summary = match member.split_once('.') {
                None if member == "count" => Aggregate::Count,
                Some(("first", path)) => Aggregate::First(field(rows, path)?),
                Some(("last", path)) => Aggregate::Last(field(rows, path)?),
                Some(("sum", path)) => Aggregate::Sum(self.scope.number_field(rows, self.node, Path::new(path))?),
                _ => return Err(Problem::unknown(self.node, "summary", member, SUMMARIES)),
            };
            return Ok(Term::Selected(owner.to_owned(), summary));
        }
        if let Some(event) = names.events.iter().position(|name| name == owner) {
            let rows = self.scope.rows(Subject::Counter, None, Some(vec![event]));
            return Ok(Term::Counter(event, field(&rows, member)?));
        }
        if let Some((_, site)) = names.results().find(|(name, _)| *name == owner) {
            let subject = site.step.result().subject;
            let rows = self.scope.rows(subject, None, site.event.map(|event| vec![event]));
            return Ok(Term::Result(subject, owner.to_owned(), field(&rows, member)?));
        }
        if names.files.iter().any(|file| file.name == owner) {
            return Ok(Term::File(owner.to_owned(), one_of(&FILE_IDENTITY.map(|part| part.name))?));
        }
        if names.marks().any(|mark| mark == owner) {
            return Err(Problem::unknown(self.node, "field", member, ["elapsed"]));
        }
        if owner == "previous" {
            return Err(Problem::conflict(self.node, "only the assertion `following` has a `previous` row"));
        }
        if owner == "usage" {
            return one_of(&USAGE_FIELDS).map(Term::Usage);
        }
        let selections = selections.borrow();
        let mut known: Vec<&str> = names.events.iter().map(String::as_str).collect();
        known.extend(selections.iter().map(|(name, _)| name.as_str()));
        known.extend(names.results().map(|(name, _)| name));
        known.extend(names.files.iter().map(|file| file.name.as_str()));
        known.push("usage");
        Err(Problem::unknown(self.node, "event, result, file or earlier expectation", owner, known))
    }
}
