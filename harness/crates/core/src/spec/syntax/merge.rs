//! Applies YAML merge keys, and rejects duplicate keys.

use super::{Kind, Node, Problem, Problems, scalar};
use rustc_hash::FxHashSet;

pub fn merged(node: Node, problems: &Problems) -> Node {
    let kind = match node.kind {
        Kind::List(items) => Kind::List(items.into_iter().map(|item| merged(item, problems)).collect()),
        Kind::Map(entries) => Kind::Map(merged_entries(entries, problems)),
        scalar => scalar,
    };
    Node { kind, ..node }
}

fn merged_entries(entries: Vec<(Node, Node)>, problems: &Problems) -> Vec<(Node, Node)> {
    let mut seen = FxHashSet::with_capacity_and_hasher(entries.len(), Default::default());
    let (mut own, mut inherited) = (Vec::with_capacity(entries.len()), Vec::new());
    for (key, value) in entries {
        let Some(name) = problems.keep(scalar::text(&key)) else { continue };
        let value = merged(value, problems);
        if name == "<<" {
            for source in super::items(&value) {
                match &source.kind {
                    Kind::Map(entries) => inherited.extend(entries.iter().cloned()),
                    _ => problems.add(Problem::wrong_value(source, "`<<` needs a mapping or a list of mappings")),
                }
            }
        } else if !seen.contains(&name) {
            seen.insert(name);
            own.push((key, value));
        } else {
            problems.add(
                Problem::conflict(&key, format!("duplicate key `{name}`")).label("this key is already given above"),
            );
        }
    }
    inherited.retain(|(key, _)| scalar::text(key).is_ok_and(|name| seen.insert(name)));
    own.splice(..0, inherited);
    own
}
