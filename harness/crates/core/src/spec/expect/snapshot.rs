//! Parses the `snapshot` key, which chooses what a case's transcript shows.

use super::scope::Scope;
use super::{Path, Selection, Subject, selection};
use crate::spec::syntax::{Key, Node, Problems, Shape, Table, key, scalar};

#[derive(Clone, Debug, Default)]
pub struct SnapshotSpec {
    pub kind: SnapshotKind,
    /// The rows to show, or `None` for all of them.
    pub selection: Option<Selection>,
    pub each: Option<Path>,
    /// The fields to show. An empty list means all of them.
    pub fields: Vec<Path>,
    pub mask: Vec<Path>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SnapshotKind {
    #[default]
    Transcript,
    Relations,
    Shape,
    None,
}

const KINDS: &[(&str, SnapshotKind)] = &[
    ("transcript", SnapshotKind::Transcript),
    ("relations", SnapshotKind::Relations),
    ("shape", SnapshotKind::Shape),
    ("none", SnapshotKind::None),
];

const OWN_KEYS: &[Key] = &[
    key(
        "kind",
        Shape::Words(|| scalar::names(KINDS)),
        "`transcript` shows every row. `relations` shows the rows that the steps determine, and how the times relate to each other. `shape` shows only what is the same in every run. Default: `transcript`.",
    ),
    key("fields", Shape::List(&Shape::Text), "Shows only these fields."),
    key("mask", Shape::List(&Shape::Text), "Hides the values of these fields. Explain why in a comment."),
    key("each", Shape::Text, "Groups the rows by the value of this field. Use it for tasks that run concurrently."),
];

pub fn snapshot_keys() -> Vec<Key> {
    [OWN_KEYS, selection::KEYS].concat()
}

impl SnapshotSpec {
    pub fn parse(node: &Node, scope: &Scope<'_>, problems: &Problems) -> SnapshotSpec {
        let table = Table::short(node, &snapshot_keys(), "`snapshot`", problems);
        let kind = table.get("kind", |node| scalar::word(node, "kind of snapshot", "", KINDS)).unwrap_or_default();
        if let Some((name, ..)) = table.entries().find(|(name, ..)| kind != SnapshotKind::Transcript && *name != "kind")
        {
            table.refuse(name, format!("`{name}` applies to a transcript only"));
        }
        let (selection, rows) = Selection::parse(&table, scope).unzip();
        if let Some(name) =
            ["between", "order"].into_iter().find(|name| selection.is_none() && table.value(name).is_some())
        {
            table.refuse(name, format!("`{name}` needs a selection, such as `records: {{}}`"));
        }
        let path = |node: &Node| {
            let path = Path::new(&scalar::text(node)?);
            let of_any_subject = || {
                let mut all = Subject::ALL.into_iter().map(|(_, subject)| scope.rows(subject, None, None));
                all.find(|rows| scope.has_field(rows, node, path.clone()))
                    .unwrap_or_else(|| scope.rows(Subject::Records, None, None))
            };
            scope.field(&rows.clone().unwrap_or_else(of_any_subject), node, path)
        };
        SnapshotSpec {
            kind,
            selection,
            each: table.get("each", path),
            fields: table.list("fields", path),
            mask: table.list("mask", path),
        }
    }
}
