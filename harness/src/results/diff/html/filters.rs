//! The page's filters. Each is a list to choose from, and a style rule hides the items that lack the chosen class.

use super::escape;
use crate::results::diff::{Change, Comparison, folder_of};
use crate::results::word;
use perfspec_core::judge::Verdict;
use std::collections::BTreeSet;

/// The word shown in place of a verdict for a case that has no result.
pub const ABSENT: &str = "absent";

struct Filter<'a> {
    name: &'static str,
    /// The choices, sorted.
    values: Vec<&'a str>,
}

pub struct Filters<'a> {
    comparison: &'a Comparison,
    all: [Filter<'a>; 4],
}

/// The properties of one item on the page that the filters test.
#[derive(Default)]
pub struct Item<'a> {
    /// The indexes of the item's runner pairs.
    pub on: BTreeSet<usize>,
    pub cases: Vec<&'a str>,
    pub verdicts: Vec<Option<Verdict>>,
}

impl<'a> Filters<'a> {
    pub fn new(comparison: &'a Comparison) -> Filters<'a> {
        let runs = || comparison.pairs.iter().map(|pair| &*pair.new);
        let cases = || runs().flat_map(|run| &run.cases);
        let changes = || comparison.changes.iter();
        let names = cases().map(|case| &case.name).chain(changes().map(|change| &change.name));
        let absent = changes().filter(|change| change.new.is_none()).map(|_| ABSENT);
        let filter = |name, values: BTreeSet<&'a str>| Filter { name, values: values.into_iter().collect() };
        let all = [
            filter("runner", runs().map(|run| run.label.as_str()).filter(|label| !label.is_empty()).collect()),
            filter("class", runs().filter_map(|run| run.header.runner.as_deref()).collect()),
            filter("folder", names.map(|name| folder_of(name)).collect()),
            filter("verdict", cases().map(|case| word(case.verdict)).chain(absent).collect()),
        ];
        Filters { comparison, all }
    }

    pub fn form(&self) -> String {
        let list = |Filter { name, values }: &Filter<'_>| {
            let option = |(index, value): (usize, &&str)| format!("<option value=\"{name}{index}\">{}", escape(value));
            let options: String = values.iter().enumerate().map(option).collect();
            format!("<label>{name} <select name=\"{name}\"><option value=\"\">all{options}</select></label>\n")
        };
        let lists: String = self.all.iter().filter(|filter| !filter.values.is_empty()).map(list).collect();
        format!("<form>\n{lists}<button type=\"reset\">Show all</button>\n</form>\n")
    }

    pub fn style(&self) -> String {
        let rule = |name: &str, index: usize| {
            format!(
                "form:has([value={name}{index}]:checked) ~ main .item:not(.{name}{index}, .{name}s) {{ display: none; }}\n"
            )
        };
        self.all.iter().flat_map(|filter| (0..filter.values.len()).map(|index| rule(filter.name, index))).collect()
    }

    pub fn of_changes<'c>(&self, changes: impl IntoIterator<Item = &'c Change>) -> String {
        let mut item = Item::default();
        for change in changes {
            item.on.extend(&change.on);
            item.cases.push(&change.name);
            item.verdicts.push(change.new.as_ref().map(|new| new.verdict));
        }
        self.classes(&item)
    }

    /// Returns an item's CSS classes. A plural class such as `runners` means that the item matches every choice of that
    /// filter.
    pub fn classes(&self, item: &Item<'_>) -> String {
        let runs = || item.on.iter().map(|&index| &self.comparison.pairs[index].new);
        let own: [BTreeSet<&str>; 4] = [
            runs().map(|run| run.label.as_str()).collect(),
            runs().filter_map(|run| run.header.runner.as_deref()).collect(),
            item.cases.iter().map(|case| folder_of(case)).collect(),
            item.verdicts.iter().map(|verdict| verdict.map_or(ABSENT, word)).collect(),
        ];
        let mut classes = String::from("item");
        for (Filter { name, values }, own) in self.all.iter().zip(own) {
            match Vec::from_iter(own.iter().filter_map(|value| values.binary_search(value).ok())) {
                indexes if indexes.len() == values.len() => classes += &format!(" {name}s"),
                indexes => classes.extend(indexes.iter().map(|index| format!(" {name}{index}"))),
            }
        }
        classes
    }
}
