//! Numeric values: sums of numbers, ledger names and other fields, such as `heap+8K` or `faults.value - faults.lost`.

use super::scope::{Rows, Scope};
use super::subject::{FILE_FIELDS, USAGE_FIELDS};
use super::{Path, Role, Subject};
use crate::spec::syntax::{Node, Parsed, Problem, scalar};
use perfspec_workloads::code::{self, Function};

/// A sum of products.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr(pub Vec<Product>);

#[derive(Clone, Debug, PartialEq)]
pub struct Product {
    pub negative: bool,
    pub factors: Vec<Term>,
}

/// Alone, a name for many addresses or ids matches any of them. In a sum it stands for their start.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Number(i128),
    Percent(i128),
    Region(String),
    Function(Function),
    /// The kernel's half of the address space.
    Kernel,
    /// The stacks of the workload's tasks.
    Stack,
    /// The executable's own mappings.
    Workload,
    Pid(String),
    Tid(String),
    EventId(usize),
    Cgroup(String),
    Mark(String),
    /// Another field of the same row.
    Own(Path),
    Counter(usize, Path),
    /// The last result of a named step.
    Result(Subject, String, Path),
    Selected(String, Summary),
    Usage(usize),
    File(String, usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Summary {
    Count,
    First(Path),
    Last(Path),
    Sum(Path),
}

impl Expr {
    pub fn only_term(&self) -> Option<&Term> {
        match &self.0[..] {
            [Product { negative: false, factors }] if factors.len() == 1 => factors.first(),
            _ => None,
        }
    }
}

/// Reads the values that one field is compared with.
#[derive(Clone, Copy)]
pub struct ExprParser<'a> {
    pub scope: &'a Scope<'a>,
    /// Absent where there is no row to take other fields from.
    pub rows: Option<&'a Rows>,
    pub role: Role,
    pub node: &'a Node,
}

impl ExprParser<'_> {
    pub fn parse(&self, text: &str) -> Parsed<Expr> {
        // A name may hold `-`, so subtraction needs its spaces.
        let signed = text.replace(" - ", "+~").replace('|', "+");
        let product = |text: &str| {
            let factors = text.trim_start_matches('~').split('*').map(|factor| self.term(factor.trim()));
            Ok(Product { negative: text.starts_with('~'), factors: factors.collect::<Parsed<_>>()? })
        };
        signed.trim().trim_start_matches('+').split('+').map(product).collect::<Parsed<_>>().map(Expr)
    }

    fn term(&self, text: &str) -> Parsed<Term> {
        if let Some(number) = scalar::parse_number(text) {
            return Ok(Term::Number(number));
        }
        if let Some(percent) = text.strip_suffix('%').and_then(scalar::parse_number) {
            return Ok(Term::Percent(percent));
        }
        if !text.starts_with(|symbol: char| symbol.is_alphabetic() || symbol == '_') {
            let piece = Node { id: self.node.id, kind: crate::spec::syntax::Kind::Text(text.to_owned()) };
            return scalar::integer(&piece).map(Term::Number);
        }
        let names = self.names();
        if let Some((_, term)) = names.iter().find(|(name, _)| *name == text) {
            return Ok(term.clone());
        }
        if let Some(rows) = self.rows.filter(|rows| self.scope.has_field(rows, &Path::new(text))) {
            return self.scope.field(rows, self.node, Path::new(text)).map(Term::Own);
        }
        if let Some((owner, member)) = text.split_once('.') {
            return self.member(owner, member);
        }
        let what = match self.role {
            Role::Address => "region or function",
            Role::Pid | Role::Tid => "task",
            Role::Id => "event or cgroup",
            Role::Cgroup => "cgroup",
            Role::Time => "mark",
            _ => "name",
        };
        Err(Problem::unknown(self.node, what, text, names.iter().map(|(name, _)| *name)))
    }

    /// The names that a field of this role can be compared with. The first of a name wins.
    fn names(&self) -> Vec<(&str, Term)> {
        let names = self.scope.names;
        let is = |roles: &[Role]| roles.contains(&self.role);
        let mut all: Vec<_> =
            self.role.constants().iter().map(|&(name, number)| (name, Term::Number(number))).collect();
        if is(&[Role::Address, Role::Traced, Role::Size, Role::Number]) {
            all.extend(names.region_names().map(|name| (name, Term::Region(name.to_owned()))));
            all.extend([("kernel", Term::Kernel), ("stack", Term::Stack), ("workload", Term::Workload)]);
            all.extend(code::NAMES.into_iter().filter_map(|name| Some((name, Term::Function(Function::named(name)?)))));
        }
        if is(&[Role::Pid, Role::Tid, Role::Traced, Role::Number]) {
            let term = if self.role == Role::Pid { Term::Pid } else { Term::Tid };
            all.extend(names.tasks.iter().map(|name| (name.as_str(), term(name.clone()))));
        }
        if is(&[Role::Id, Role::Number]) {
            all.extend(names.events.iter().enumerate().map(|(index, name)| (name.as_str(), Term::EventId(index))));
        }
        if is(&[Role::Id, Role::Cgroup]) {
            all.extend(
                names.cgroups.iter().map(|path| (path.rsplit('/').next().unwrap_or(path), Term::Cgroup(path.clone()))),
            );
        }
        if self.role == Role::Time {
            all.extend(
                ["start", "end"].into_iter().chain(names.named("mark")).map(|name| (name, Term::Mark(name.to_owned()))),
            );
        }
        if is(&[Role::Number]) {
            all.extend([("true", Term::Number(1)), ("false", Term::Number(0))]);
        }
        all
    }

    fn member(&self, owner: &str, member: &str) -> Parsed<Term> {
        let Scope { names, selections, .. } = self.scope;
        let field = |rows: &Rows, path: &str| self.scope.field(rows, self.node, Path::new(path));
        let one_of = |known: &[&'static str]| {
            known
                .iter()
                .position(|&name| name == member)
                .ok_or_else(|| Problem::unknown(self.node, "field", member, known.to_vec()))
        };
        if let Some((_, rows)) = selections.borrow().iter().find(|(name, _)| name == owner) {
            let summary = match member.split_once('.') {
                None if member == "count" => Summary::Count,
                Some(("first", path)) => Summary::First(field(rows, path)?),
                Some(("last", path)) => Summary::Last(field(rows, path)?),
                Some(("sum", path)) => Summary::Sum(field(rows, path)?),
                _ => {
                    return Err(Problem::unknown(
                        self.node,
                        "summary",
                        member,
                        ["count", "first.FIELD", "last.FIELD", "sum.FIELD"],
                    ));
                }
            };
            return Ok(Term::Selected(owner.to_owned(), summary));
        }
        if let Some(event) = names.events.iter().position(|name| name == owner) {
            return Ok(Term::Counter(
                event,
                field(&self.scope.rows(Subject::Counter, None, Some(vec![event])), member)?,
            ));
        }
        let site = names.sites.iter().find(|site| site.name.as_deref() == Some(owner));
        if let Some((site, subject)) = site.and_then(|site| Some((site, Subject::of_step(site.step)?))) {
            let rows = self.scope.rows(subject, None, site.event.map(|event| vec![event]));
            return Ok(Term::Result(subject, owner.to_owned(), field(&rows, member)?));
        }
        if names.files.iter().any(|file| file.name == owner) {
            return Ok(Term::File(owner.to_owned(), one_of(&FILE_FIELDS)?));
        }
        if owner == "usage" {
            return one_of(&USAGE_FIELDS).map(Term::Usage);
        }
        let selections = selections.borrow();
        let known = (names.events.iter().map(String::as_str))
            .chain(selections.iter().map(|(name, _)| name.as_str()))
            .chain(
                names
                    .sites
                    .iter()
                    .filter(|site| Subject::of_step(site.step).is_some())
                    .filter_map(|site| site.name.as_deref()),
            )
            .chain(names.files.iter().map(|file| file.name.as_str()))
            .chain(["usage"]);
        Err(Problem::unknown(self.node, "event, result, file or earlier expectation", owner, known))
    }
}
