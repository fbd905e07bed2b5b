//! Validates and reads mappings that have a fixed set of keys.

use super::{Key, Kind, Node, Parsed, Problem, ProblemKind, Problems, scalar};

/// Returns a list's items. A null counts as an empty list, and any other value as a list of one.
pub fn items(node: &Node) -> &[Node] {
    match &node.kind {
        Kind::List(items) => items,
        Kind::Null => &[],
        _ => std::slice::from_ref(node),
    }
}

/// Returns a mapping's entries, each as the key's text, the key's node and the value.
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
    /// Whether the mapping or one of its keys was invalid. If so, missing keys are not reported as well.
    damaged: bool,
}

impl<'a> Table<'a> {
    /// Checks a mapping's keys. `what` completes the message "unknown key in ...".
    pub fn new(node: &'a Node, keys: &[Key], what: impl Into<String>, problems: &'a Problems) -> Table<'a> {
        let mut table = Table { node, problems, what: what.into(), entries: Vec::new(), damaged: false };
        let before = problems.count();
        for (name, key, value) in problems.keep(entries(node)).unwrap_or_default() {
            match keys.iter().find(|known| known.name == name) {
                Some(known) => table.entries.push((known.name, key, value)),
                None => problems.add(Problem::new(key, format!("unknown key `{name}` in {}", table.what)).suggest(
                    &name,
                    keys.iter().map(|key| key.name),
                    "accepted keys",
                )),
            }
        }
        table.damaged = problems.count() > before;
        table
    }

    /// Like [`Table::new`], but a value that is not a mapping is taken as the value of the first key.
    pub fn short(node: &'a Node, keys: &[Key], what: impl Into<String>, problems: &'a Problems) -> Table<'a> {
        match (&node.kind, keys.first()) {
            (Kind::Map(_) | Kind::Null, _) | (_, None) => Table::new(node, keys, what, problems),
            (_, Some(first)) => {
                Table { node, problems, what: what.into(), entries: vec![(first.name, node, node)], damaged: false }
            }
        }
    }

    /// Returns the nested table under `name`, or an empty table if that key is missing.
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

    /// Lists the entries in the order they are written, each as the key's name, the key's node and the value.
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

    /// Reports a conflict at the key `name`, or at the whole table if that key is missing.
    pub fn refuse(&self, name: &str, message: impl Into<String>) {
        self.refuse_as(ProblemKind::Conflict, name, message);
    }

    pub fn refuse_as(&self, kind: ProblemKind, name: &str, message: impl Into<String>) {
        self.problems.add(Problem::new(self.key(name).unwrap_or(self.node), message).of_kind(kind));
    }
}
