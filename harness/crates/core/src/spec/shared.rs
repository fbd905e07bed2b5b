//! Fills in what a spec takes from other files: the shared values that `use` names, and its folder's defaults.

use super::syntax::matrix::spliced;
use super::syntax::{Kind, Location, Node, Parsed, Problem, Problems, Source, Table, entries, merged, scalar};
use super::{bug, keys};
use std::io;
use std::path::Path;

/// The file in a spec's folder that holds the folder's defaults.
pub const DEFAULTS_FILE: &str = "defaults.yaml";
/// The most values that a spec may take from a shared file, counting every use.
const NODE_LIMIT: usize = 100_000;

/// Reads a file for the loader, which does no I/O itself.
pub type ReadFile<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

/// Whether the document is a file of shared values, of defaults or of a bug, rather than a spec.
pub fn is_support_file(document: &Node) -> bool {
    keys::SUPPORT_FILE.iter().any(|key| document.entry(key.name).is_some()) && document.entry("about").is_none()
}

/// Checks the keys of a file of shared values or defaults.
pub fn support_table<'a>(document: &'a Node, problems: &'a Problems) -> Table<'a> {
    let table = Table::new(document, keys::SUPPORT_FILE, "a file of shared values or defaults", problems);
    table.get("shared", entries);
    if let Some(defaults) = table.value("defaults") {
        Table::new(defaults, keys::DEFAULTS, "`defaults`", problems);
    }
    table.value(bug::BUG).into_iter().for_each(|record| bug::check_record(record, problems));
    table
}

/// Returns the document with its shared values and its folder's defaults filled in, so that it needs no other file.
pub fn completed(mut document: Node, source: &mut Source, read: ReadFile<'_>, problems: &Problems) -> Parsed<Node> {
    let Kind::Map(top) = &mut document.kind else { return Ok(document) };
    let uses = Vec::from_iter(top.extract_if(.., |(key, _)| key.as_str() == Some("use")));
    match &uses[..] {
        [] => {}
        [(_, name)] => document = with_shared_values(&document, &shared_values(name, source, read, problems)?)?,
        [_, (key, _), ..] => {
            return Err(Problem::conflict(key, "duplicate key `use`").label("a spec can use only one file"));
        }
    }
    let defaults = folder_defaults(source, read, problems)?;
    if let (Kind::Map(top), Some(defaults)) = (&mut document.kind, defaults) {
        // The defaults are the last merge key, so every other key overrides them.
        top.push((defaults.with_text("<<"), defaults));
    }
    Ok(document)
}

fn shared_values(name: &Node, source: &mut Source, read: ReadFile<'_>, problems: &Problems) -> Parsed<Node> {
    let path = source.beside(&scalar::text(name)?);
    let bytes = read(&path).map_err(|error| Problem::new(name, format!("cannot read {}: {error}", path.display())))?;
    let file = source.add(&path, &bytes)?;
    let Some((_, values)) = file.entry("shared").filter(|_| is_support_file(&file)) else {
        let problem = Problem::wrong_value(name, format!("{} is not a file of shared values", path.display()));
        return Err(problem.help("such a file has the key `shared`, with a name for each value, and no `about`"));
    };
    support_table(&file, problems);
    Ok(values.clone())
}

fn folder_defaults(source: &mut Source, read: ReadFile<'_>, problems: &Problems) -> Parsed<Option<Node>> {
    let path = source.beside(DEFAULTS_FILE);
    let bytes = match read(&path) {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(Problem::at(Location::default(), format!("cannot read {}: {error}", path.display()))),
    };
    let file = merged(source.add(&path, &bytes)?, problems);
    // A file of this name may also be an ordinary spec.
    if !is_support_file(&file) {
        return Ok(None);
    }
    Ok(support_table(&file, problems)
        .value("defaults")
        .filter(|defaults| matches!(defaults.kind, Kind::Map(_)))
        .cloned())
}

fn with_shared_values(document: &Node, values: &Node) -> Parsed<Node> {
    let axes = document.entry("matrix").map(|(_, matrix)| entries(matrix).unwrap_or_default()).unwrap_or_default();
    if let Some((name, key, _)) = axes.into_iter().find(|(name, ..)| values.entry(name).is_some()) {
        return Err(Problem::conflict(key, format!("`${name}` already names a value of the shared file")));
    }
    Filler { values, weight: 0 }.fill(document)
}

struct Filler<'a> {
    values: &'a Node,
    /// The total [`Node::weight`] of the values filled in so far.
    weight: usize,
}

impl<'a> Filler<'a> {
    fn fill(&mut self, node: &Node) -> Parsed<Node> {
        let kind = match &node.kind {
            Kind::Text(text) => return self.reference(node, text),
            Kind::List(items) => spliced(items, |item| self.fill(item))?,
            Kind::Map(entries) => Kind::Map(
                entries.iter().map(|(key, value)| Ok((key.clone(), self.fill(value)?))).collect::<Parsed<_>>()?,
            ),
            _ => return Ok(node.clone()),
        };
        Ok(node.with(kind))
    }

    /// Replaces a value that is exactly `$name` or `$name.member`. Other text is left for the matrix or for a shell.
    fn reference(&mut self, node: &Node, text: &str) -> Parsed<Node> {
        let mut names = text.strip_prefix('$').unwrap_or_default().split('.');
        let Some((_, value)) = names.next().and_then(|name| self.values.entry(name)) else { return Ok(node.clone()) };
        let mut value: &'a Node = value;
        for member in names {
            let members = entries(value).unwrap_or_default();
            let unknown = || Problem::unknown(node, "member", member, members.iter().map(|(name, ..)| name.as_str()));
            value = &value.entry(member).ok_or_else(unknown)?.1;
        }
        self.weight += value.weight();
        if self.weight > NODE_LIMIT {
            let message = format!("this spec exceeds the limit of {NODE_LIMIT} values taken from its shared file");
            return Err(Problem::limit(node, message));
        }
        Ok(used_at(value, node.at))
    }
}

/// Copies a shared value, and records in each of its nodes where the spec uses it.
fn used_at(value: &Node, reference: Location) -> Node {
    let kind = match &value.kind {
        Kind::List(items) => Kind::List(items.iter().map(|item| used_at(item, reference)).collect()),
        Kind::Map(entries) => {
            Kind::Map(entries.iter().map(|(key, value)| (used_at(key, reference), used_at(value, reference))).collect())
        }
        other => other.clone(),
    };
    Node {
        at: Location { used_at: Some(reference.range), ..value.at },
        kind,
        typed: value.typed.clone(),
        pages: value.pages,
    }
}
