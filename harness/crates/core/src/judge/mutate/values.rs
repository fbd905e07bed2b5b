//! Makes up values that meet a condition, or that fail it.

use crate::judge::evidence::{Matching, Row};
use crate::spec::expect::{Condition, Expr, Matcher, Selection};
use perfspec_records::abi::fields::Role;
use perfspec_records::value::Value;

/// How many wrong values are tried for one field. One is not enough, as it may take the row out of its selection.
pub const MOST_CANDIDATES: usize = 6;

/// Lists values that fail the condition in this row. `None` means that the field is removed.
///
/// Removal comes last, and only for the condition `present`, since it would fail almost any other condition too.
///
/// Leaving it out comes last, and only for a condition on whether it is there, since that fails almost any other.
pub fn failing<'m>(
    condition: &'m Condition,
    selection: &Selection,
    row: &Row,
    matching: &'m Matching<'_>,
) -> std::vec::IntoIter<Option<Value>> {
    let own = row.value(&condition.path).map(|value| [shifted(&value, 1), shifted(&value, -1)]);
    // No kernel could put a negative number in an unsigned field.
    let is_unsigned = matches!(row.value(&condition.path).as_deref(), Some(Value::Unsigned(_) | Value::Hex(_)));
    // Values that the selection accepts come first, so that the row stays selected.
    let narrowing = selection.conditions.iter().filter(|narrowing| narrowing.path == condition.path);
    let selected = narrowing.flat_map(|Condition { matcher, role, .. }| {
        candidates(matcher, *role, row, matching)
            .into_iter()
            .filter(|value| matching.would_hold(matcher, *role, value, row))
    });
    let all =
        selected.chain(own.into_iter().flatten()).chain(candidates(&condition.matcher, condition.role, row, matching));
    let all = all.filter(|value| !(is_unsigned && matches!(value, Value::Signed(_))));
    let mut failing: Vec<_> =
        all.filter(|value| !matching.would_hold(&condition.matcher, condition.role, value, row)).map(Some).collect();
    if matches!(&condition.matcher, Matcher::Not(inner) if **inner == Matcher::Absent) {
        failing.push(None);
    }
    failing.into_iter()
}

/// Changes the row until it meets each condition that some candidate meets.
pub fn meet(conditions: &[Condition], row: &mut Row, matching: &Matching<'_>) {
    for Condition { path, matcher, role, .. } in conditions {
        let mut all = candidates(matcher, *role, row, matching).into_iter();
        let value = all.find(|value| matching.would_hold(matcher, *role, value, row));
        row.set(path, value);
    }
}

/// Returns a different value of the same type. A number differs by `by`.
pub fn shifted(value: &Value, by: i64) -> Value {
    match value {
        Value::Unsigned(number) | Value::Hex(number) => Value::Unsigned(number.saturating_add_signed(by)),
        Value::Signed(number) => Value::Signed(number.saturating_add(by)),
        Value::Bool(flag) => Value::Bool(!flag),
        Value::Text(text) => Value::text(format!("x{text}x")),
        Value::Bytes(bytes) => Value::Bytes([&[!bytes.first().unwrap_or(&0)], &bytes[..]].concat()),
        Value::List(items) => Value::List(items.iter().map(|item| shifted(item, by << 12)).collect()),
        Value::Map(members) => {
            Value::Map(members.iter().map(|(name, value)| (name.clone(), shifted(value, by))).collect())
        }
        other => other.clone(),
    }
}

/// Lists the values at the edges of a matcher, on both sides of them.
fn candidates(matcher: &Matcher, role: Role, row: &Row, matching: &Matching<'_>) -> Vec<Value> {
    let inner = |matcher: &Matcher| candidates(matcher, role, row, matching);
    let edges = |expr: &Expr| {
        let ranges = matching.ranges(expr, Some(row)).into_iter().take(2);
        ranges.flat_map(|(low, high)| [low, low - 1, high + 1]).map(number).collect::<Vec<_>>()
    };
    let meeting = |all: &[Matcher]| {
        let one = |matcher| inner(matcher).into_iter().find(|value| matching.would_hold(matcher, role, value, row));
        Value::List(all.iter().filter_map(one).collect())
    };
    let empty = Value::List(Vec::new());
    match matcher {
        Matcher::Absent => vec![Value::Unsigned(0)],
        Matcher::Is { text, number } => {
            let text = matching.path_of(text, role).map_or_else(|| text.replace('*', ""), str::to_owned);
            let mut all = number.as_ref().map(edges).unwrap_or_default();
            if all.is_empty() {
                all = vec![Value::text(text), Value::text("?")];
            }
            all
        }
        Matcher::Compare(_, expr) | Matcher::MultipleOf(expr) => edges(expr),
        Matcher::Range(low, high) => [edges(low), edges(high)].concat(),
        Matcher::List(all) if all.is_empty() => vec![Value::List(vec![Value::Unsigned(0)]), empty],
        Matcher::List(all) => all.iter().flat_map(inner).chain([meeting(all)]).collect(),
        Matcher::AnyOf(all) | Matcher::AllOf(all) => all.iter().flat_map(inner).collect(),
        Matcher::Not(matcher) => inner(matcher),
        Matcher::StartsWith(all) | Matcher::EndsWith(all) => vec![meeting(all), empty],
        Matcher::Contains(item) | Matcher::Each(item) => {
            inner(item).into_iter().map(|item| Value::List(vec![item])).chain([empty]).collect()
        }
    }
}

fn number(number: i128) -> Value {
    u64::try_from(number).map_or(Value::Signed(number as i64), Value::Unsigned)
}
