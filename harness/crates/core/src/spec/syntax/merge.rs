//! Applies merge keys and refuses duplicate ones.

use super::{Kind, Node, Problem, Problems, scalar};
use std::collections::HashSet;

pub fn merged(node: Node, problems: &Problems) -> Node {
    let kind = match node.kind {
        Kind::List(items) => Kind::List(items.into_iter().map(|item| merged(item, problems)).collect()),
        Kind::Map(entries) => Kind::Map(merged_entries(entries, problems)),
        scalar => scalar,
    };
    Node { kind, ..node }
}

fn merged_entries(entries: Vec<(Node, Node)>, problems: &Problems) -> Vec<(Node, Node)> {
    let mut seen = HashSet::new();
    let (mut own, mut inherited) = (Vec::new(), Vec::new());
    for (key, value) in entries {
        let Some(name) = problems.keep(scalar::text(&key)) else { continue };
        let value = merged(value, problems);
        if name == "<<" {
            for source in super::items(&value) {
                match &source.kind {
                    Kind::Map(entries) => inherited.extend(entries.iter().cloned()),
                    _ => problems.add(Problem::wrong_value(source, "`<<` merges a mapping, or a list of mappings")),
                }
            }
        } else if seen.insert(name.clone()) {
            own.push((key, value));
        } else {
            problems.add(Problem::conflict(&key, format!("duplicate key `{name}`")).label("it is already given above"));
        }
    }
    inherited.retain(|(key, _)| scalar::text(key).is_ok_and(|name| seen.insert(name)));
    inherited.extend(own);
    inherited
}
