//! Writes each expectation as a C function, which reports one KTAP line for each of its assertions.

use super::c::{self, Identifiers};
use super::conditions::{Conditions, subject};
use super::loss;
use super::names::Names;
use perfspec_core::spec::expect::{Asserted, Assertion, Condition, Expectation, Path, Selection};
use perfspec_core::spec::syntax::items;
use perfspec_records::abi::fields::Role;
use perfspec_records::text::one_line;

pub struct Checks {
    pub text: String,
    /// The statements that run them.
    pub calls: Vec<String>,
    pub count: usize,
}

pub fn write(names: &Names) -> Checks {
    let (spec, mut identifiers) = (names.spec, Identifiers::default());
    let mut writer = Writer { conditions: Conditions { names, selected: Default::default() }, count: 0 };
    let (mut text, mut calls) = (String::new(), Vec::new());
    let written = spec.document.entry("expect").map_or(&[][..], |(_, list)| items(list));
    let against_loss = loss::statements(names);
    for (index, (expectation, node)) in spec.expect.iter().zip(written).enumerate() {
        let mut body = writer.expectation(expectation);
        if expectation.pins() && !against_loss.is_empty() {
            body += "pin(rows);\n";
        }
        if let Some(name) = &expectation.name {
            let variable = identifiers.make("named", name);
            text += &format!("static struct rows {variable};\n\n");
            body += &format!("{variable} = rows;\n");
            writer.conditions.selected.insert(name.clone(), variable);
        }
        let (about, number) = (c::comment(&perfspec_core::yaml::print(node)), index + 1);
        text += &format!("{about}\nstatic void expectation_{number}(void)\n{{\n{}}}\n\n", c::indented(&body));
        calls.push(format!("expectation_{number}();"));
    }
    for (_, symbol) in
        spec.symbols.iter().flatten().filter(|(_, symbol)| symbol != perfspec_records::abi::fields::UNKNOWN_SYMBOL)
    {
        let check = format!("want_symbol({});\n{}", c::string(symbol), report(&format!("there is a symbol {symbol}")));
        if !calls.iter().any(|call| call == check.trim_end()) {
            calls.push(check.trim_end().to_owned());
            writer.count += 1;
        }
    }
    if !against_loss.is_empty() {
        calls.extend(against_loss.into_iter().chain([report(loss::CHECK).trim_end().to_owned()]));
        writer.count += 1;
    }
    Checks { text, calls, count: writer.count }
}

/// In KTAP a `#` would start a directive.
fn report(name: &str) -> String {
    format!("report({});\n", c::string(one_line(name).replace('#', "\\x23")))
}

fn quoted(path: &Path) -> String {
    c::string(path.to_string())
}

struct Writer<'a> {
    conditions: Conditions<'a>,
    count: usize,
}

impl Writer<'_> {
    fn expectation(&mut self, expectation: &Expectation) -> String {
        let key = expectation.selection.key();
        let mut body = format!("struct rows rows = {{ NULL, 0 }};\n\n{}", self.select(&expectation.selection, "rows"));
        let mut checks = Vec::new();
        if !expectation.assertions.iter().any(|asserted| matches!(asserted.assertion, Assertion::Count(_))) {
            checks.push((key.clone(), "want(rows.count > 0, \"the number of rows\", 0);\n".to_owned()));
        }
        if let Some(path) = expectation.each.as_ref().filter(|_| !expectation.assertions.is_empty()) {
            body += &format!("struct groups groups = grouped(rows, {});\n", quoted(path));
        }
        let rows = if expectation.each.is_some() { "(*group)" } else { "rows" };
        for Asserted { key: own, assertion, .. } in &expectation.assertions {
            for (field, mut check) in self.assertion(assertion, &expectation.selection, rows) {
                if expectation.each.is_some() && !matches!(assertion, Assertion::Groups(_)) {
                    check = format!("for_each_group(group, groups) {{\n{}}}\n", c::indented(&check));
                }
                checks
                    .push((format!("{key}.{own}{}", field.map(|path| format!(".{path}")).unwrap_or_default()), check));
            }
        }
        self.count += checks.len();
        body + &checks.iter().map(|(name, check)| format!("\n{check}{}", report(name))).collect::<String>()
    }

    fn select(&self, selection: &Selection, into: &str) -> String {
        let (mut text, mut tests) = (String::new(), Vec::new());
        if let Some((from, to)) = &selection.between {
            let [from, to] = [from, to].map(|mark| self.conditions.names.mark(mark));
            text += &format!("want_in_order({from}, {to});\n");
            tests.push(format!("is_after(row, {from}) && !is_after(row, {to})"));
        }
        tests.extend((!selection.conditions.is_empty()).then(|| self.conditions.all(&selection.conditions)));
        let add = format!("add_row(&{into}, row);\n");
        let add = if tests.is_empty() {
            add
        } else {
            format!("if ({})\n\t{add}", tests.join(" &&\n\t").replace("\n\t", "\n    "))
        };
        text += &format!("for_each(row, rows_of[{}])\n{}", subject(selection.subject), c::indented(&add));
        text + &if selection.by_arrival { format!("sort_by_arrival({into});\n") } else { String::new() }
    }

    /// Gives the statements of each check, with the field that it is about.
    fn assertion<'p>(
        &self,
        assertion: &'p Assertion,
        selection: &Selection,
        rows: &str,
    ) -> Vec<(Option<&'p Path>, String)> {
        let conditions = &self.conditions;
        let amount = |condition: &Condition, what: &str, number: &str| {
            format!(
                "want({}, \"{what}\", {number});\n",
                conditions.of_amount(condition, format!("amount({number})"), None)
            )
        };
        let each_field = |all: &'p [Condition], head: String| {
            let check = |condition: &'p Condition| {
                (Some(&condition.path), format!("{head}\n\twant_of(row, {});\n", conditions.of_row(condition)))
            };
            all.iter().map(check).collect::<Vec<_>>()
        };
        let one_row = |index: &str| format!("for_row_at(row, {rows}, {index})");
        let pairs = |test: String| format!("for_each_pair(previous, row, {rows})\n\twant_of(row, {test});\n");
        let of_pairs = |path: &'p Path, test: String| {
            vec![(Some(path), format!("want_present({rows}, {});\n{}", quoted(path), pairs(test)))]
        };
        let counted = |all: &[Condition]| format!("count_of(row, {rows}, {})", conditions.all(all));
        let whole = match assertion {
            Assertion::Count(count) => amount(count, "the number of rows", &format!("{rows}.count")),
            Assertion::Groups(count) => amount(count, "the number of groups", "groups.count"),
            Assertion::Is(all) => {
                let one = (None, format!("want({rows}.count == 1, \"the number of rows\", {rows}.count);\n"));
                return [vec![one], each_field(all, one_row("0"))].concat();
            }
            Assertion::All(all) => return each_field(all, format!("for_each(row, {rows})")),
            Assertion::First(all) => return each_field(all, one_row("0")),
            Assertion::Last(all) => return each_field(all, one_row(&format!("{rows}.count - 1"))),
            Assertion::Following(all) => return each_field(all, format!("for_each_pair(previous, row, {rows})")),
            Assertion::Any(all) => format!("want({} > 0, \"the number of such rows\", 0);\n", counted(all)),
            Assertion::None(all) => format!("for_each(row, {rows})\n\twant_of(row, !({}));\n", conditions.all(all)),
            Assertion::Sequence { items, cycles } => {
                let items = items.iter().map(|item| {
                    format!(
                        "for_next(row, {}, {rows}, at)\n\twant_of(row, {});\n",
                        item.times,
                        conditions.all(&item.conditions)
                    )
                });
                let again = if *cycles {
                    format!("at > 0 && at < {rows}.count && !score.complaints")
                } else {
                    "false".to_owned()
                };
                let end =
                    format!("want(score.complaints || at == {rows}.count, \"the number of rows\", {rows}.count);");
                let body = format!(
                    "size_t at = 0;\n\ndo {{\n{}}} while ({again});\n{end}\n",
                    c::indented(&items.collect::<String>())
                );
                format!("{{\n{}}}\n", c::indented(&body))
            }
            Assertion::Increasing(path) => {
                let least = u8::from(path.field().role != Role::Time);
                return of_pairs(path, format!("at_least(change_in(previous, row, {}), {least})", quoted(path)));
            }
            Assertion::Same(path) => {
                return of_pairs(path, format!("are_same(get(previous, {0}), get(row, {0}))", quoted(path)));
            }
            Assertion::Stride(stride) => {
                return of_pairs(
                    &stride.path,
                    conditions.of_amount(stride, format!("change_in(previous, row, {})", quoted(&stride.path)), None),
                );
            }
            Assertion::Distinct(path) => {
                return vec![(Some(path), format!("want_distinct({rows}, {});\n", quoted(path)))];
            }
            Assertion::Sum(sum) => {
                return vec![(
                    Some(&sum.path),
                    amount(sum, "the sum", &format!("sum_of({rows}, {})", quoted(&sum.path))),
                )];
            }
            Assertion::Share { of, percent } => {
                let holds = conditions.of_amount(percent, "amount(100 * having)".to_owned(), Some("total"));
                let body = format!(
                    "wide having = {}, total = {rows}.count ? {rows}.count : 1;\n\nwant({holds}, \"the percentage\", 100 * having / total);\n",
                    counted(of)
                );
                format!("{{\n{}}}\n", c::indented(&body))
            }
            Assertion::Agrees(_) => unreachable!("a spec with a recorder is refused before its checks are written"),
            Assertion::Order { other, before } => {
                let (earlier, later) = if *before { (rows, "others") } else { ("others", rows) };
                let body = format!(
                    "struct rows others = {{ NULL, 0 }};\n\n{}want(others.count > 0, \"the number of the other rows\", 0);\nwant_before({earlier}, {later}, {});\n",
                    self.select(other, "others"),
                    selection.by_arrival || other.by_arrival
                );
                format!("{{\n{}}}\n", c::indented(&body))
            }
        };
        vec![(None, whole)]
    }
}
