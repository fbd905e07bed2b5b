//! Expands `matrix` into one document for each combination of its values, and fills in those of `per_arch`.

use super::{Kind, Node, Parsed, Problem, Problems, entries, items, merged, scalar};
use perfspec_arch::Arch;
use std::cell::Cell;

pub const CASE_LIMIT: usize = 1024;
/// The most values that all of a spec's cases may contain together.
const NODE_LIMIT: usize = 500_000;

/// The document of one case, and the `name=label` pairs that identify it.
pub struct Combination {
    pub labels: Vec<String>,
    pub document: Node,
}

struct Axis {
    key: Node,
    name: String,
    values: Vec<(String, Node)>,
    used: Cell<bool>,
}

/// The variable that has the values under `per_arch`. It is no part of a case's name.
const ARCH: &str = "arch";

pub fn expand(mut body: Node, arch: Arch, problems: &Problems) -> Vec<Combination> {
    let Kind::Map(top) = &mut body.kind else {
        return vec![Combination { labels: Vec::new(), document: body }];
    };
    let matrices = top.extract_if(.., |(key, _)| matches!(key.as_str(), Some("matrix" | "per_arch"))).collect();
    let matrices = merged(body.with(Kind::Map(matrices)), problems);
    let (matrix, per_arch) = (matrices.entry("matrix"), matrices.entry("per_arch"));
    let axis_names = matrix.and_then(|(_, matrix)| entries(matrix).ok()).unwrap_or_default();
    let mut axis_names: Vec<&str> = axis_names.iter().map(|(name, ..)| name.as_str()).collect();
    if let Some((key, _)) = per_arch.filter(|_| axis_names.contains(&ARCH)) {
        problems.add(Problem::conflict(key, "`per_arch` gives the variable `$arch`, so rename the one in the matrix"));
    }
    axis_names.extend(per_arch.map(|_| ARCH));
    for (_, judged) in ["expect", "known_bug", "snapshot"].into_iter().filter_map(|name| body.entry(name)) {
        refuse_unknown_references(judged, &axis_names, problems);
    }
    let Some((key, _)) = matrix.or(per_arch) else {
        return vec![Combination { labels: Vec::new(), document: merged(body, problems) }];
    };
    let axes = problems.keep(matrix.map_or(Ok(Vec::new()), |(_, matrix)| axes(matrix)));
    let of_arch = problems.keep(per_arch.map(|(key, values)| axis_of_arch(key, values, arch)).transpose());
    let Some((mut axes, of_arch)) = axes.zip(of_arch) else { return Vec::new() };
    let budget = Cell::new(NODE_LIMIT);
    // A matrix value may use `$arch`. Its label stays as written, so a case has one name on every machine.
    if let Some(axis) = &of_arch {
        let fill = Substitution { chosen: &[(axis, &axis.values[0])], budget: &budget };
        for (_, value) in axes.iter_mut().flat_map(|axis| &mut axis.values) {
            let Some(filled) = problems.keep(fill.apply(value)) else { return Vec::new() };
            *value = filled;
        }
    }

    let cases = axes.iter().fold(1usize, |cases, axis| cases.saturating_mul(axis.values.len()));
    if cases > CASE_LIMIT {
        problems.add(Problem::limit(key, format!("this matrix exceeds the limit of {CASE_LIMIT} cases")));
        return Vec::new();
    }
    let combinations = (0..cases).map(|case| {
        let mut stride = cases;
        let mut chosen: Vec<_> = (axes.iter())
            .map(|axis| {
                stride /= axis.values.len();
                (axis, &axis.values[case / stride % axis.values.len()])
            })
            .collect();
        let labels = chosen.iter().map(|(axis, (label, _))| format!("{}={label}", axis.name)).collect();
        chosen.extend(of_arch.iter().map(|axis| (axis, &axis.values[0])));
        let mut document = merged(Substitution { chosen: &chosen, budget: &budget }.apply(&body)?, problems);
        of_arch.iter().for_each(|axis| require(&mut document, axis.key.with_text(&axis.values[0].0)));
        Ok(Combination { labels, document })
    });
    let Some(combinations) = problems.keep(combinations.collect::<Parsed<_>>()) else { return Vec::new() };
    for axis in axes.iter().chain(&of_arch).filter(|axis| !axis.used.get()) {
        problems
            .add(Problem::new(&axis.key, format!("nothing uses `${}`, so its cases would all be the same", axis.name)));
    }
    combinations
}

/// Rejects an unknown `$name` in an expectation, where it would be text that never matches. In a step, such a name is
/// left for a shell.
fn refuse_unknown_references(node: &Node, known: &[&str], problems: &Problems) {
    match &node.kind {
        Kind::List(items) => items.iter().for_each(|item| refuse_unknown_references(item, known, problems)),
        Kind::Map(entries) => entries.iter().for_each(|(_, value)| refuse_unknown_references(value, known, problems)),
        Kind::Text(text) => {
            for after in text.replace("$$", "").split('$').skip(1) {
                let name =
                    after.trim_start_matches('{').split(|symbol| !is_name_symbol(symbol)).next().unwrap_or_default();
                // Without a matrix there is no way to escape `$`, so only a value that is exactly `$name` is a
                // reference.
                let is_reference = name.starts_with(char::is_alphabetic)
                    && (!known.is_empty() || text.strip_prefix('$') == Some(name));
                if is_reference && !known.contains(&name) {
                    let problem = Problem::unknown(node, "value", name, known.iter().copied());
                    problems.add(
                        problem.help("neither the matrix nor a shared file defines this name; to match a literal `$`, write `*` in its place"),
                    );
                }
            }
        }
        _ => {}
    }
}

fn axes(matrix: &Node) -> Parsed<Vec<Axis>> {
    let axis = |(name, key, values): (String, &Node, &Node)| {
        if name.is_empty() || !name.chars().all(is_name_symbol) {
            return Err(Problem::wrong_value(key, "a matrix name can have only letters, digits and `_`"));
        }
        let labelled: Vec<(String, Node)> = match &values.kind {
            Kind::List(items) => items.iter().map(|item| Ok((label(item)?, item.clone()))).collect::<Parsed<_>>()?,
            Kind::Map(entries) => {
                entries.iter().map(|(key, value)| Ok((scalar::respelt(key)?, value.clone()))).collect::<Parsed<_>>()?
            }
            _ => Vec::new(),
        };
        if labelled.is_empty() {
            return Err(Problem::wrong_value(values, "expected a list of values, or a mapping from labels to values"));
        }
        let mut seen = std::collections::HashSet::new();
        for (label, value) in &labelled {
            if label.len() > 64 || label.contains(char::is_control) || !seen.insert(label) {
                let message = "matrix values become part of case names, so each must be unique, printable and at most 64 bytes long";
                return Err(Problem::wrong_value(value, message)
                    .help("to choose the names yourself, write `{ LABEL: VALUE, ... }`"));
            }
        }
        Ok(Axis { key: key.clone(), name, values: labelled, used: Cell::new(false) })
    };
    entries(matrix)?.into_iter().map(axis).collect()
}

/// Chooses the values for this architecture. If the spec has none for it, the case is for the first one that it names.
fn axis_of_arch(key: &Node, per_arch: &Node, arch: Arch) -> Parsed<Axis> {
    let known = Vec::from_iter(Arch::RECORDED.into_iter().filter_map(|arch| Some((arch.facts()?.name, arch))));
    let parse =
        |(_, name, value): (String, &Node, &Node)| Ok((scalar::word(name, "architecture", "", &known)?, value.clone()));
    let mut all = entries(per_arch)?.into_iter().map(parse).collect::<Parsed<Vec<_>>>()?;
    all.sort_by_key(|(own, _)| *own != arch);
    let first = all.into_iter().next().and_then(|(own, value)| Some((own.facts()?.name.to_owned(), value)));
    let first = first.ok_or_else(|| scalar::expected(per_arch, "a value for at least one architecture"))?;
    Ok(Axis { key: key.clone(), name: ARCH.to_owned(), values: vec![first], used: Cell::new(false) })
}

/// Adds a capability to the document's `requires`.
fn require(document: &mut Node, capability: Node) {
    let written = document.entry("requires").map(|(_, list)| items(list).to_vec()).unwrap_or_default();
    let (key, list) =
        (capability.with_text("requires"), capability.with(Kind::List([written, vec![capability.clone()]].concat())));
    if let Kind::Map(top) = &mut document.kind {
        top.retain(|(known, _)| *known != key);
        top.push((key, list));
    }
}

fn label(value: &Node) -> Parsed<String> {
    match &value.kind {
        Kind::List(items) if items.is_empty() => Ok("none".to_owned()),
        Kind::List(items) => Ok(items.iter().map(label).collect::<Parsed<Vec<_>>>()?.join("+")),
        Kind::Map(_) => Err(Problem::wrong_value(value, "a mapping cannot be part of a case's name")
            .help("give each value a label: `NAME: { LABEL: { ... }, LABEL: { ... } }`")),
        _ => scalar::respelt(value),
    }
}

fn is_name_symbol(symbol: char) -> bool {
    symbol.is_alphanumeric() || symbol == '_'
}

/// Applies `fill` to each item of a list. If a name expands to a list, that list is flattened into the outer one, so
/// that `[tid, $more]` works.
pub fn spliced(items: &[Node], mut fill: impl FnMut(&Node) -> Parsed<Node>) -> Parsed<Kind> {
    let mut list = Vec::new();
    for item in items {
        match (&item.kind, fill(item)?) {
            (Kind::Text(_), Node { kind: Kind::List(inner), .. }) => list.extend(inner),
            (_, item) => list.push(item),
        }
    }
    Ok(Kind::List(list))
}

struct Substitution<'a> {
    chosen: &'a [(&'a Axis, &'a (String, Node))],
    budget: &'a Cell<usize>,
}

impl<'a> Substitution<'a> {
    fn apply(&self, node: &Node) -> Parsed<Node> {
        self.spend(node, 1)?;
        let kind = match &node.kind {
            Kind::Text(text) if text.contains('$') && !self.chosen.is_empty() => return self.text(node, text),
            Kind::List(items) => spliced(items, |item| self.apply(item))?,
            Kind::Map(entries) => {
                let entry = |(key, value): &(Node, Node)| Ok((self.apply(key)?, self.apply(value)?));
                Kind::Map(entries.iter().map(entry).collect::<Parsed<_>>()?)
            }
            Kind::Text(text) => {
                self.spend(node, text.len() / 256)?;
                node.kind.clone()
            }
            _ => return Ok(node.clone()),
        };
        Ok(node.with(kind))
    }

    fn spend(&self, node: &Node, cost: usize) -> Parsed<()> {
        let left = self.budget.get().checked_sub(cost);
        let message = || format!("this spec's cases together exceed the limit of {NODE_LIMIT} values");
        self.budget.set(left.ok_or_else(|| Problem::limit(node, message()))?);
        Ok(())
    }

    fn text(&self, node: &Node, text: &str) -> Parsed<Node> {
        let (mut done, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('$') {
            done.push_str(before);
            let Some((value, after)) = self.reference(node, after)? else {
                done.push('$');
                rest = after.strip_prefix('$').unwrap_or(after);
                continue;
            };
            // Copying the value with no variables charges the budget for its size, and leaves any `$` in it unchanged.
            let value = Substitution { chosen: &[], budget: self.budget }.apply(value)?;
            if done.is_empty() && after.is_empty() {
                return Ok(Node { at: node.at, ..value });
            }
            done.push_str(&scalar::text(&value)?);
            rest = after;
        }
        self.spend(node, (done.len() + rest.len()) / 256)?;
        Ok(node.with(Kind::Text(done + rest)))
    }

    /// Parses `name` or `name.member` after a `$`, with or without braces. Any other text is left for a shell.
    fn reference<'t>(&self, node: &Node, text: &'t str) -> Parsed<Option<(&'a Node, &'t str)>> {
        let word = |text: &'t str| text.split_at(text.find(|symbol| !is_name_symbol(symbol)).unwrap_or(text.len()));
        let braced = text.strip_prefix('{');
        let (name, mut rest) = word(braced.unwrap_or(text));
        let Some((axis, (label, value))) = self.chosen.iter().find(|(axis, _)| axis.name == name) else {
            return Ok(None);
        };
        axis.used.set(true);
        let mut value = value;
        while let (Kind::Map(_), Some(after_dot)) = (&value.kind, rest.strip_prefix('.')) {
            let member;
            (member, rest) = word(after_dot);
            let found = entries(value)?.into_iter().find(|(name, ..)| name == member);
            value = found.ok_or_else(|| Problem::new(node, format!("`{name}={label}` has no `{member}`")))?.2;
        }
        Ok(if braced.is_some() { rest.strip_prefix('}') } else { Some(rest) }.map(|rest| (value, rest)))
    }
}
