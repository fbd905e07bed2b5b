//! Mappings with a fixed set of keys. One list of keys serves validation and the JSON Schema.

use super::{Key, Kind, Node, Parsed, Problem, ProblemKind, Problems, scalar};

/// Gives a list's items. Anything else counts as a list of one, and no value as an empty one.
pub fn items(node: &Node) -> &[Node] {
    match &node.kind {
        Kind::List(items) => items,
        Kind::Null => &[],
        _ => std::slice::from_ref(node),
    }
}

/// Gives each key's text, the key and the value.
pub fn entries(node: &Node) -> Parsed<Vec<(String, &Node, &Node)>> {
    match &node.kind {
        Kind::Map(entries) => entries.iter().map(|(key, value)| Ok((scalar::text(key)?, key, value))).collect(),
        Kind::Null => Ok(Vec::new()),
        _ => Err(scalar::expected(node, "a mapping of keys to values")),
    }
}

pub struct Table<'a> {
    pub node: &'a Node,
    pub problems: &'a Problems,
    what: String,
    entries: Vec<(&'static str, &'a Node, &'a Node)>,
    /// A key or the table itself was wrong, which explains anything that seems to be missing.
    damaged: bool,
}

impl<'a> Table<'a> {
    /// Checks a mapping's keys. `what` completes "unknown key in ...".
    pub fn new(node: &'a Node, keys: &[Key], what: impl Into<String>, problems: &'a Problems) -> Table<'a> {
        let mut table = Table { node, problems, what: what.into(), entries: Vec::new(), damaged: false };
        let before = problems.count();
        for (name, key, value) in problems.keep(entries(node)).unwrap_or_default() {
            match keys.iter().find(|known| known.name == name) {
                Some(known) => table.entries.push((known.name, key, value)),
                None => problems.add(Problem::new(key, format!("unknown key `{name}` in {}", table.what)).suggest(
                    &name,
                    keys.iter().map(|key| key.name),
                    "it accepts",
                )),
            }
        }
        table.damaged = problems.count() > before;
        table
    }

    /// Makes a table as `new` does, but a value that is no mapping stands for the first key's.
    pub fn short(node: &'a Node, keys: &[Key], what: impl Into<String>, problems: &'a Problems) -> Table<'a> {
        match (&node.kind, keys.first()) {
            (Kind::Map(_) | Kind::Null, _) | (_, None) => Table::new(node, keys, what, problems),
            (_, Some(first)) => {
                Table { node, problems, what: what.into(), entries: vec![(first.name, node, node)], damaged: false }
            }
        }
    }

    /// Gives the table under `name`, which is empty if there is none.
    pub fn inner(&self, name: &str, keys: &[Key]) -> Table<'a> {
        let what = format!("`{name}` of {}", self.what);
        match self.value(name) {
            Some(node) => Table::short(node, keys, what, self.problems),
            None => Table { what, entries: Vec::new(), ..*self },
        }
    }

    pub fn is_damaged(&self) -> bool {
        self.damaged
    }

    /// Gives each key's name, the key and the value, in the order written.
    pub fn entries(&self) -> impl Iterator<Item = (&'static str, &'a Node, &'a Node)> {
        self.entries.iter().copied()
    }

    pub fn key(&self, name: &str) -> Option<&'a Node> {
        self.entries().find(|entry| entry.0 == name).map(|(_, key, _)| key)
    }

    pub fn value(&self, name: &str) -> Option<&'a Node> {
        self.entries().find(|entry| entry.0 == name).map(|(.., value)| value)
    }

    pub fn get<T>(&self, name: &str, parse: impl FnOnce(&'a Node) -> Parsed<T>) -> Option<T> {
        self.problems.keep(parse(self.value(name)?))
    }

    pub fn need<T>(&self, name: &str, parse: impl FnOnce(&'a Node) -> Parsed<T>) -> Option<T> {
        if self.value(name).is_none() && !self.damaged {
            self.problems
                .add(Problem::new(self.node, format!("{} needs `{name}`", self.what)).of_kind(ProblemKind::MissingKey));
        }
        self.get(name, parse)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.get(name, scalar::flag).unwrap_or(false)
    }

    pub fn list<T>(&self, name: &str, mut parse: impl FnMut(&'a Node) -> Parsed<T>) -> Vec<T> {
        self.value(name).map_or(&[][..], items).iter().filter_map(|item| self.problems.keep(parse(item))).collect()
    }

    /// Notes a conflict at the key `name`, or at the table if that key is absent.
    pub fn refuse(&self, name: &str, message: impl Into<String>) {
        self.refuse_as(ProblemKind::Conflict, name, message);
    }

    pub fn refuse_as(&self, kind: ProblemKind, name: &str, message: impl Into<String>) {
        self.problems.add(Problem::new(self.key(name).unwrap_or(self.node), message).of_kind(kind));
    }
}
