//! What a spec takes from other files: the values of the file that it names under `use`, and its folder's defaults.

use super::keys;
use super::syntax::matrix::spliced;
use super::syntax::{Kind, Location, Node, Parsed, Problem, Problems, Source, Table, entries, merged, scalar};
use std::io;
use std::path::Path;

/// The file in a spec's folder that holds the folder's defaults.
pub const DEFAULTS_FILE: &str = "defaults.yaml";
/// The most values that a spec may take from a shared file, over all of its uses.
const NODE_LIMIT: usize = 100_000;

/// Gives the bytes of a file. The loader reads none itself.
pub type ReadFile<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

/// Whether this is a file of shared values or of defaults, and so no spec.
pub fn is_support_file(document: &Node) -> bool {
    keys::SUPPORT_FILE.iter().any(|key| document.entry(key.name).is_some()) && document.entry("about").is_none()
}

/// Checks the keys of a file that is no spec.
pub fn support_table<'a>(document: &'a Node, problems: &'a Problems) -> Table<'a> {
    let table = Table::new(document, keys::SUPPORT_FILE, "a file of shared values or defaults", problems);
    table.get("shared", entries);
    if let Some(defaults) = table.value("defaults") {
        Table::new(defaults, keys::DEFAULTS, "`defaults`", problems);
    }
    table
}

/// Gives the document with its `use` and its folder's defaults filled in, so that it stands alone.
pub fn completed(document: Node, source: &mut Source, read: ReadFile<'_>, problems: &Problems) -> Parsed<Node> {
    let Kind::Map(top) = &document.kind else { return Ok(document) };
    let (uses, own): (Vec<_>, Vec<_>) = top.iter().cloned().partition(|(key, _)| key.as_str() == Some("use"));
    let mut document = document.with(Kind::Map(own));
    match &uses[..] {
        [] => {}
        [(_, name)] => document = with_shared_values(&document, &shared_values(name, source, read, problems)?)?,
        [_, (key, _), ..] => return Err(Problem::conflict(key, "duplicate key `use`").label("a spec uses one file")),
    }
    let defaults = folder_defaults(source, read, problems)?;
    if let (Kind::Map(top), Some(defaults)) = (&mut document.kind, defaults) {
        // As the last merge key, the defaults yield to every other key.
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
    // A spec may have this name too.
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
    /// The weight of all that has been filled in.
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

    /// Replaces a whole `$name` or `$name.member`. Other text is left for the matrix, or for a shell.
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
            let message = format!("this spec takes more than the limit of {NODE_LIMIT} values from its shared file");
            return Err(Problem::limit(node, message));
        }
        Ok(used_at(value, node.at))
    }
}

/// Copies a shared value, and notes in each of its parts where it is used.
fn used_at(value: &Node, reference: Location) -> Node {
    let kind = match &value.kind {
        Kind::List(items) => Kind::List(items.iter().map(|item| used_at(item, reference)).collect()),
        Kind::Map(entries) => {
            Kind::Map(entries.iter().map(|(key, value)| (used_at(key, reference), used_at(value, reference))).collect())
        }
        other => other.clone(),
    };
    Node { at: Location { used_at: Some(reference.range), ..value.at }, kind, typed: value.typed.clone() }
}
