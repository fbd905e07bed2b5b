//! The top-level declarations of a C file, and the merging of several files into one.

use super::block::wrapped;
use std::collections::{BTreeSet, HashMap};

/// The parts of a file, in the order in which they are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Constants,
    /// Macros and functions that are the same for any case.
    Helpers,
    /// Structs and unions. An item's name is its tag.
    Types,
    /// Macros and functions that use the types.
    Accessors,
    /// Variables with no initial value. Those of one type are printed together.
    Variables,
    Data,
    Functions,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Item {
    section: Section,
    name: String,
    /// For a variable this is `TYPE<tab>DECLARATOR`.
    text: String,
}

#[derive(Clone, Debug, Default)]
pub struct File {
    pub includes: BTreeSet<&'static str>,
    items: Vec<Item>,
}

impl File {
    pub fn has(&self, section: Section, name: &str) -> bool {
        self.items.iter().any(|item| item.section == section && item.name == name)
    }

    /// Adds an item, unless there is one of that name. An item must be added after those that it uses in its section.
    pub fn add(&mut self, section: Section, name: &str, text: impl Into<String>) {
        if !self.has(section, name) {
            self.items.push(Item { section, name: name.to_owned(), text: text.into() });
        }
    }

    /// Moves these items to the start of their section, in this order.
    pub fn put_first(&mut self, section: Section, names: &[&str]) {
        let place = |item: &Item| names.iter().position(|name| item.section == section && *name == item.name);
        self.items.sort_by_key(|item| place(item).unwrap_or(names.len()));
    }

    /// Takes in another file's items. One that is already here is shared, and one whose name is taken gets the suffix.
    /// Returns the name that `entry` has afterwards.
    pub fn merge(&mut self, mut other: File, entry: &str, suffix: &str) -> String {
        self.includes.extend(other.includes);
        other.items.sort_by_key(|item| item.section);
        let mut names: HashMap<(bool, String), String> = HashMap::new();
        for item in other.items {
            let is_tag = item.section == Section::Types;
            let renamed = |names: &HashMap<_, _>| Item { text: renamed(&item.text, names, is_tag), ..item.clone() };
            let is_taken =
                |name: &str| self.items.iter().any(|own| (own.section == Section::Types) == is_tag && own.name == name);
            // An earlier file may have brought the same item in under another name.
            let twin = self.items.iter().filter(|own| own.section == item.section).find(|own| {
                let mut names = names.clone();
                names.insert((is_tag, item.name.clone()), own.name.clone());
                own.name.starts_with(&item.name)
                    && own.text == renamed(&names).text
                    && is_variant(&own.name, &item.name)
            });
            let name = match twin {
                Some(twin) => twin.name.clone(),
                None if is_taken(&item.name) => format!("{}{SEPARATOR}{suffix}", item.name),
                None => item.name.clone(),
            };
            let is_new = twin.is_none();
            names.insert((is_tag, item.name.clone()), name.clone());
            self.items.extend(is_new.then(|| Item { name, ..renamed(&names) }));
        }
        names.remove(&(false, entry.to_owned())).unwrap_or_default()
    }

    pub fn include_lines(&self) -> String {
        self.includes.iter().map(|header| format!("#include <{header}.h>\n")).collect()
    }

    /// Prints the items. Short ones follow each other directly, and the others are set apart by blank lines.
    pub fn declarations(&self) -> String {
        let mut items: Vec<&Item> = self.items.iter().collect();
        // A macro may come before what it uses, so the short ones go first.
        items.sort_by_key(|item| (item.section, item.section == Section::Helpers && !is_short(&item.text)));
        let mut texts: Vec<(Section, String)> = Vec::new();
        for own in items.chunk_by(|one, next| (one.section, next.section) == (Section::Variables, Section::Variables)) {
            let text = if own[0].section == Section::Variables { variable_lines(own) } else { own[0].text.clone() };
            texts.push((own[0].section, text.trim_end().to_owned() + "\n"));
        }
        let belong_together =
            |(section, text): &(Section, String), (next, next_text): &(Section, String)| match (section, next) {
                (Section::Data, Section::Data) => true,
                (Section::Variables, _) | (_, Section::Variables) | (Section::Helpers, Section::Types) => false,
                _ => is_short(text) && is_short(next_text),
            };
        let paragraph =
            |own: &[(Section, String)]| format!("\n{}", String::from_iter(own.iter().map(|(_, text)| &**text)));
        texts.chunk_by(belong_together).map(paragraph).collect()
    }
}

fn is_short(text: &str) -> bool {
    text.starts_with("#define") || text.lines().count() == 1
}

/// Separates an item's own name from the suffix that a merge gives it.
const SEPARATOR: &str = "_v";

fn is_variant(name: &str, original: &str) -> bool {
    name == original
        || name.rsplit_once(SEPARATOR).is_some_and(|(own, suffix)| own == original && suffix.parse::<u32>().is_ok())
}

fn variable_lines(variables: &[&Item]) -> String {
    let mut types: Vec<(&str, Vec<&str>)> = Vec::new();
    for (kind, declarator) in variables.iter().filter_map(|item| item.text.split_once('\t')) {
        match types.iter_mut().find(|(known, _)| *known == kind) {
            Some((_, declarators)) => declarators.push(declarator),
            None => types.push((kind, vec![declarator])),
        }
    }
    types.iter().map(|(kind, declarators)| wrapped(&format!("static {kind} {};", declarators.join(", ")), 0)).collect()
}

/// Replaces identifiers, but not in strings or comments, and not the names of members. A key's flag is true for a tag.
/// The text of a type uses no other names than tags and members.
fn renamed(text: &str, names: &HashMap<(bool, String), String>, is_type: bool) -> String {
    let is_in_word = |symbol: char| symbol.is_ascii_alphanumeric() || symbol == '_';
    let (mut done, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let len = match first {
            '"' => string_len(rest),
            '/' if rest.starts_with("/*") => rest.find("*/").map_or(rest.len(), |end| end + 2),
            _ if is_in_word(first) => rest.find(|symbol| !is_in_word(symbol)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(len);
        let is_tag = done.ends_with("struct ") || done.ends_with("union ");
        let is_member = done.ends_with('.') || done.ends_with("->") || (is_type && !is_tag);
        done += names.get(&(is_tag, token.to_owned())).filter(|_| !is_member).map_or(token, String::as_str);
        rest = after;
    }
    done
}

/// Returns the length of the string literal at the start of the text.
fn string_len(text: &str) -> usize {
    let mut is_escaped = false;
    let is_end = |&(at, symbol): &(usize, char)| {
        let is_end = at > 0 && symbol == '"' && !is_escaped;
        is_escaped = symbol == '\\' && !is_escaped;
        is_end
    };
    text.char_indices().find(is_end).map_or(text.len(), |(at, _)| at + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merging_shares_what_is_equal_and_renames_the_rest() {
        let file = |width: &str| {
            let mut file = File::default();
            file.add(Section::Functions, "run", "void run(void) { row.row = f(\"row\", fd); } /* row */");
            file.add(Section::Variables, "row", "struct row\trow");
            file.add(Section::Variables, "fd", "int\tfd");
            file.add(Section::Types, "row", format!("struct row {{ {width} row; }};"));
            file
        };
        let mut all = File::default();
        let entries = [("int", "1"), ("long", "2"), ("long", "3")].map(|(width, n)| all.merge(file(width), "run", n));
        assert_eq!(entries, ["run", "run_v2", "run_v2"]);
        let text = all.declarations();
        assert!(text.contains("struct row_v2 { long row; };\n\nstatic struct row row;\nstatic int fd;\n"), "{text}");
        assert!(text.ends_with("void run_v2(void) { row_v2.row = f(\"row\", fd); } /* row */\n"), "{text}");
    }
}
