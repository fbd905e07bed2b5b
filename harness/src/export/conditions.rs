//! Writes a condition as a C expression.

use super::c;
use super::names::{Names, code_offset};
use perfspec_core::spec::expect::subject::USAGE_FIELDS;
use perfspec_core::spec::expect::{Aggregate, Condition, Expr, Join, Matcher, Scaling, Subject, Term, ValueType};
use perfspec_records::abi::fields::Role;
use perfspec_workloads::code::FUNCTION_SIZE;
use std::cmp::Ordering;
use std::collections::HashMap;

pub struct Conditions<'a> {
    pub names: &'a Names<'a>,
    /// The variable that holds the rows of each named expectation.
    pub selected: HashMap<String, String>,
}

/// The left side of a comparison.
#[derive(Clone)]
struct Seen {
    /// An expression of the type `struct value *`.
    value: String,
    role: Role,
    value_type: ValueType,
    /// The value is to be divided by this.
    denominator: Option<String>,
    /// How many lists it lies within.
    depth: usize,
}

pub fn subject(subject: Subject) -> String {
    match subject {
        Subject::Page => "PAGES".to_owned(),
        Subject::Attr => "ATTRS".to_owned(),
        other => other.key().to_uppercase(),
    }
}

fn joined(parts: Vec<String>, operator: &str) -> String {
    match &parts[..] {
        [] => (operator == "&&").to_string(),
        [only] => only.clone(),
        _ => format!("({})", parts.join(&format!(" {operator} "))),
    }
}

impl Conditions<'_> {
    /// Says that `row` meets them all.
    pub fn all(&self, conditions: &[Condition]) -> String {
        let each: Vec<String> = conditions.iter().map(|condition| self.of_row(condition)).collect();
        if each.is_empty() { "true".to_owned() } else { each.join(" &&\n\t") }
    }

    pub fn of_row(&self, Condition { path, role, matcher, .. }: &Condition) -> String {
        let value = format!("get(row, {})", c::string(path.to_string()));
        let seen = Seen {
            value: value.clone(),
            role: *role,
            value_type: path.value_type().clone(),
            denominator: None,
            depth: 0,
        };
        match (matcher, when_absent(matcher)) {
            (Matcher::Absent, _) => format!("!{value}"),
            (Matcher::Not(inner), _) if **inner == Matcher::Absent => format!("{value} != NULL"),
            (_, Some(true)) => format!("(!{value} || {})", self.matches(matcher, &seen)),
            _ if has_negation(matcher) => format!("({value} && {})", self.matches(matcher, &seen)),
            _ => self.matches(matcher, &seen),
        }
    }

    /// Says that a number which belongs to no row meets the condition. `value` is a `struct value *`.
    pub fn of_amount(&self, condition: &Condition, value: String, denominator: Option<&str>) -> String {
        let denominator = denominator.map(str::to_owned);
        self.matches(
            &condition.matcher,
            &Seen { value, role: Role::Number, value_type: ValueType::Number, denominator, depth: 0 },
        )
    }

    /// The value is taken to be there.
    fn matches(&self, matcher: &Matcher, seen: &Seen) -> String {
        let value = &seen.value;
        let each = |all: &[Matcher]| all.iter().map(|matcher| self.matches(matcher, seen)).collect::<Vec<_>>();
        let item = |value: String| Seen {
            value,
            value_type: seen.value_type.item().unwrap_or(ValueType::Unknown),
            depth: seen.depth + 1,
            ..seen.clone()
        };
        let in_order = |all: &[Matcher], first: i64, operator: &str| {
            let items = (first..)
                .zip(all)
                .map(|(index, matcher)| self.matches(matcher, &item(format!("item_at({value}, {index})"))));
            let length = format!("is_kind({value}, LIST) && item_count({value}) {operator} {}", all.len());
            format!("({})", [length].into_iter().chain(items).collect::<Vec<_>>().join(" && "))
        };
        let over_items = |name: &str, inner: &Matcher| {
            let variable = format!("item{}", seen.depth + 1);
            format!("{name}({variable}, {value}, {})", self.matches(inner, &item(variable.clone())))
        };
        match (matcher, &seen.value_type) {
            (Matcher::Absent, _) => "false".to_owned(),
            (Matcher::Not(inner), _) => format!("!{}", self.matches(inner, seen)),
            (Matcher::List(all), ValueType::List(_)) => in_order(all, 0, "=="),
            (Matcher::List(all), ValueType::Unknown) => {
                format!("(is_kind({value}, LIST) ? {} : {})", in_order(all, 0, "=="), joined(each(all), "||"))
            }
            (Matcher::List(all) | Matcher::AnyOf(all), _) => joined(each(all), "||"),
            (Matcher::AllOf(all), _) => joined(each(all), "&&"),
            (Matcher::StartsWith(all), _) => in_order(all, 0, ">="),
            (Matcher::EndsWith(all), _) => in_order(all, -(all.len() as i64), ">="),
            (Matcher::Contains(inner), _) => over_items("any_item", inner),
            (Matcher::Each(inner), _) => over_items("every_item", inner),
            (Matcher::Is { text, number }, _) => self.is(text, number.as_ref(), seen),
            (Matcher::Compare(orders, expr), _) => {
                let (function, takes_end) = match **orders {
                    [Ordering::Greater] => ("above", true),
                    [Ordering::Less] => ("below", false),
                    [Ordering::Greater, _] => ("at_least", false),
                    _ => ("at_most", true),
                };
                joined(
                    self.bounds(expr, seen, takes_end)
                        .iter()
                        .map(|bound| format!("{function}({}, {bound})", scaled(expr, seen)))
                        .collect(),
                    "&&",
                )
            }
            (Matcher::Range(low, high), _) => {
                let (left, right) = (scaled(low, seen), scaled(high, seen));
                let pairs = self.bounds(low, seen, false).into_iter().zip(self.bounds(high, seen, true));
                let within = |(low, high)| match left == right {
                    true => format!("within({left}, {low}, {high})"),
                    false => format!("(at_least({left}, {low}) && at_most({right}, {high}))"),
                };
                joined(pairs.map(within).collect(), "||")
            }
            (Matcher::MultipleOf(expr), _) => self.for_any("multiple_of", expr, seen),
        }
    }

    fn for_any(&self, function: &str, expr: &Expr, seen: &Seen) -> String {
        joined(
            self.bounds(expr, seen, false)
                .iter()
                .map(|bound| format!("{function}({}, {bound})", scaled(expr, seen)))
                .collect(),
            "||",
        )
    }

    fn is(&self, text: &str, expr: Option<&Expr>, seen: &Seen) -> String {
        let value = &seen.value;
        let pattern = if seen.value_type == ValueType::Bytes {
            c::string(text.to_lowercase())
        } else {
            self.pattern(text, seen.role)
        };
        let by_text = format!("is_like({value}, {pattern})");
        let Some(expr) = expr else { return by_text };
        let term = expr.only_term().filter(|_| seen.denominator.is_none());
        let by_number =
            match (term.and_then(|term| self.value_of(term)), term.and_then(|term| self.is_among(term, value))) {
                (Some(other), _) => return format!("same_as({value}, {other})"),
                (_, Some(test)) => test,
                _ => self.for_any("equals", expr, seen),
            };
        match seen.value_type {
            ValueType::Bytes | ValueType::Text => by_text,
            ValueType::Unknown => format!("(is_kind({value}, NUMBER) ? {by_number} : {by_text})"),
            _ => by_number,
        }
    }

    /// A name of the spec's stands for the path that it has in this run.
    fn pattern(&self, text: &str, role: Role) -> String {
        let names = &self.names.spec.names;
        match role {
            Role::File if text == "workload" => "own_path()".to_owned(),
            Role::File if names.files.iter().any(|file| file.name == text) => {
                format!("scratch_path({})", c::string(text))
            }
            Role::CgroupPath if names.cgroups.iter().any(|cgroup| cgroup == text) => {
                format!("cgroup_path({})", c::string(text))
            }
            _ => c::string(text),
        }
    }

    /// Tests a value against a name that stands for many numbers.
    fn is_among(&self, term: &Term, value: &str) -> Option<String> {
        let in_spans = |spans: Vec<(String, String)>| {
            spans.iter().map(|(start, len)| format!("in_span({value}, {start}, {len})")).collect::<Vec<_>>()
        };
        Some(match term {
            Term::Tid(task) => format!("is_tid_of({value}, {})", self.names.task(task)),
            Term::Pid(task) => format!("is_pid_of({value}, {})", self.names.task(task)),
            Term::EventId(event) => format!("is_id_of({value}, {})", self.names.event(event)),
            Term::Workload => format!("in_workload({value})"),
            Term::Function(function) => {
                let own = format!("in_function({value}, {})", code_offset(function.offset()));
                joined([vec![own], in_spans(self.spans(term, value)?.split_off(1))].concat(), "||")
            }
            _ => joined(in_spans(self.spans(term, value)?), "||"),
        })
    }

    /// Gives the start and the length of each range of addresses that a name stands for.
    fn spans(&self, term: &Term, value: &str) -> Option<Vec<(String, String)>> {
        let regions = self.names.spec.names.regions.iter().zip(&self.names.regions);
        let mut spans: Vec<(String, String)> = match term {
            Term::Region(name) => {
                let mut own: Vec<_> = regions.filter(|(region, _)| region.name == *name).collect();
                own.sort_by_key(|(region, _)| (region.span.start, region.span.len));
                own.dedup_by_key(|(region, _)| region.span);
                own.into_iter().map(|(region, start)| (start.clone(), c::number(region.span.len.into()))).collect()
            }
            Term::Function(function) => {
                let bases = ["functions"]
                    .into_iter()
                    .chain(regions.filter(|(region, _)| region.code).map(|(_, start)| start.as_str()));
                bases
                    .map(|base| (format!("({base} + {})", code_offset(function.offset())), FUNCTION_SIZE.to_string()))
                    .collect()
            }
            Term::Symbol(name) => {
                let symbol = format!("symbol_around(row, {value}, {})", c::string(name));
                vec![(format!("{symbol}.start"), format!("{symbol}.size"))]
            }
            Term::Kernel => vec![("KERNEL_START".to_owned(), "KERNEL_SIZE".to_owned())],
            Term::Stack => vec![("STACKS".to_owned(), "sizeof(shared->stacks)".to_owned())],
            Term::Workload => vec![(
                "(functions - (perfspec_enter - __executable_start))".to_owned(),
                "(_edata - __executable_start)".to_owned(),
            )],
            _ => return None,
        };
        spans.dedup();
        Some(spans)
    }

    /// Gives a term that is a field of some row, as a `struct value *`.
    fn value_of(&self, term: &Term) -> Option<String> {
        let row = match term {
            Term::Own(_) => "row".to_owned(),
            Term::Previous(_) => "previous".to_owned(),
            Term::Counter(event, _) => format!("counter({})", c::string(&self.names.spec.names.events[*event])),
            Term::Result(of, name, _) => format!("result_of({}, {})", subject(*of), c::string(name)),
            Term::Selected(name, Aggregate::First(_)) => format!("row_at({}, 0)", self.selected[name]),
            Term::Selected(name, Aggregate::Last(_)) => format!("row_at({0}, {0}.count - 1)", self.selected[name]),
            _ => return None,
        };
        Some(format!("get({row}, {})", c::string(term.path()?.to_string())))
    }

    /// Gives each number that a term stands for in a sum.
    fn numbers(&self, term: &Term, value: &str) -> Vec<String> {
        if let Some(spans) = self.spans(term, value) {
            return spans.into_iter().map(|(start, _)| start).collect();
        }
        vec![match term {
            Term::Number(number) | Term::Percent(number) => c::number(*number),
            Term::Tid(task) | Term::Pid(task) => format!("tid_of({})", self.names.task(task)),
            Term::EventId(event) => format!("first_id_of({})", self.names.event(event)),
            Term::Cgroup(name) => format!("status_of(cgroup_root, {}).st_ino", c::string(name)),
            Term::Mark(name) => format!("mark_time({}, clock_of(row))", self.names.mark(name)),
            Term::Elapsed(name) => {
                format!(
                    "(mark_time({}, CLOCK_MONOTONIC_RAW) - mark_time(STEP_START, CLOCK_MONOTONIC_RAW))",
                    self.names.mark(name)
                )
            }
            Term::Selected(name, Aggregate::Count) => format!("{}.count", self.selected[name]),
            Term::Selected(name, Aggregate::Sum(path)) => {
                format!("sum_of({}, {})", self.selected[name], c::string(path.to_string()))
            }
            Term::Usage(index) => {
                const MEMBERS: [&str; USAGE_FIELDS.len()] = ["ru_minflt", "ru_majflt", "ru_nvcsw", "ru_nivcsw"];
                format!("used({})", MEMBERS[*index])
            }
            Term::File(name, part) => {
                let status = format!("status_of(scratch, {})", c::string(name));
                [format!("major({status}.st_dev)"), format!("minor({status}.st_dev)"), format!("{status}.st_ino")]
                    [*part]
                    .clone()
            }
            _ => format!("number({})", self.value_of(term).unwrap_or_else(|| "NULL".to_owned())),
        }]
    }

    /// Gives each number that an expression stands for, times its scale. A name alone can stand for its last address.
    fn bounds(&self, expr: &Expr, seen: &Seen, takes_end: bool) -> Vec<String> {
        let spans = expr.only_term().filter(|_| takes_end).and_then(|term| self.spans(term, &seen.value));
        let all = match (spans, expr.constant(), expr.only_term()) {
            (Some(spans), ..) => spans.iter().map(|(start, len)| format!("(wide){start} + {len} - 1")).collect(),
            (_, Some(constant), _) => vec![c::number(constant)],
            (.., Some(term)) => self.numbers(term, &seen.value),
            _ => self.sums(expr, &seen.value),
        };
        all.into_iter()
            .map(|bound| seen.denominator.as_ref().map_or(bound.clone(), |by| format!("(wide)({bound}) * {by}")))
            .collect()
    }

    fn sums(&self, expr: &Expr, value: &str) -> Vec<String> {
        let combine = |left: Vec<String>, right: &[String], join: &dyn Fn(&str, &str) -> String| -> Vec<String> {
            let pairs = left.iter().flat_map(|left| {
                right.iter().map(move |right| if left.is_empty() { right.clone() } else { join(left, right) })
            });
            pairs.collect()
        };
        let mut whole = vec![String::new()];
        for products in expr.0.chunk_by(|_, next| next.join != Join::Or) {
            let mut totals = vec![String::new()];
            for (index, product) in products.iter().enumerate() {
                let mut values = vec![String::new()];
                for (place, (scaling, term)) in product.parts().enumerate() {
                    let needs_width = place == 0 && (index == 0 || product.factors.len() > 1);
                    let widened = |number: String| {
                        if needs_width && !number.starts_with("number(") { format!("(wide){number}") } else { number }
                    };
                    let numbers: Vec<String> = self.numbers(term, value).into_iter().map(widened).collect();
                    values = combine(values, &numbers, &|left, right| match scaling {
                        Scaling::Times => format!("{left} * {right}"),
                        Scaling::Divide => format!("divided({left}, {right})"),
                        Scaling::ShiftRight => format!("({left} >> {right})"),
                    });
                }
                if let missing @ 1.. = percents(expr) - product.percents() {
                    values =
                        combine(vec![format!("(wide){}", 100u128.saturating_pow(missing))], &values, &|left, right| {
                            format!("{left} * {right}")
                        });
                }
                let sign = if product.join == Join::Subtract { '-' } else { '+' };
                totals = combine(totals, &values, &|left, right| format!("{left} {sign} {right}"));
            }
            whole = combine(whole, &totals, &|left, right| format!("({left}) | ({right})"));
        }
        whole
    }
}

fn percents(expr: &Expr) -> u32 {
    expr.0.iter().map(|product| product.percents()).max().unwrap_or(0)
}

/// Where the other side has a percentage, both are taken in hundredths.
fn scaled(expr: &Expr, seen: &Seen) -> String {
    match percents(expr) {
        0 => seen.value.clone(),
        percents => format!("times({}, {})", seen.value, 100u128.saturating_pow(percents)),
    }
}

/// Whether a field that is absent meets the matcher. It gives nothing if that is undecided, which no `not` turns around.
fn when_absent(matcher: &Matcher) -> Option<bool> {
    let settled_by = |all: &[Matcher], answer: bool| {
        let answers: Vec<Option<bool>> = all.iter().map(when_absent).collect();
        if answers.contains(&Some(answer)) {
            Some(answer)
        } else {
            (!answers.is_empty() && !answers.contains(&None)).then_some(!answer)
        }
    };
    match matcher {
        Matcher::Absent => Some(true),
        Matcher::Not(inner) => when_absent(inner).map(|holds| !holds),
        Matcher::List(all) | Matcher::AnyOf(all) => settled_by(all, true),
        Matcher::AllOf(all) => settled_by(all, false),
        _ => None,
    }
}

fn has_negation(matcher: &Matcher) -> bool {
    match matcher {
        Matcher::Not(_) => true,
        Matcher::List(all) | Matcher::AnyOf(all) | Matcher::AllOf(all) => all.iter().any(has_negation),
        _ => false,
    }
}
