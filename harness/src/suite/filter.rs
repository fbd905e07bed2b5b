//! Chooses cases by name, by tag and by shard.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// Selects some of a suite's cases.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CaseFilter {
    /// A case's name must contain one of these strings, unless the list is empty.
    pub filters: Vec<String>,
    /// A case's name must contain none of these strings.
    pub excludes: Vec<String>,
    /// Whether the strings in `filters` and `excludes` must match the whole name.
    pub exact: bool,
    /// A case's spec must have one of these tags, unless the list is empty.
    pub tags: Vec<String>,
    pub shard: Option<Shard>,
}

impl CaseFilter {
    pub fn matches(&self, name: &str) -> bool {
        let matches = |filter: &String| if self.exact { name == filter } else { name.contains(filter) };
        (self.filters.is_empty() || self.filters.iter().any(matches)) && !self.excludes.iter().any(matches)
    }

    /// Whether the spec with this name may have a matching case. A filter without `::` may match a matrix value, which
    /// is known only once the spec is loaded.
    pub fn may_reach(&self, spec: &str) -> bool {
        let may_reach = |filter: &String| match filter.split('[').next() {
            _ if self.exact => filter.starts_with(spec),
            Some(head) if head.contains("::") => spec.contains(head),
            _ => true,
        };
        self.filters.is_empty() || self.filters.iter().any(may_reach)
    }

    /// Keeps the selected cases. `describe` returns a case's name and tags. An empty selection is an error.
    pub fn apply<T>(&self, mut cases: Vec<T>, describe: impl Fn(&T) -> (&str, &[String])) -> Result<Vec<T>> {
        ensure!(!cases.is_empty() || !self.filters.is_empty(), "no specs found");
        cases.retain(|case| self.matches(describe(case).0));
        let quoted = |texts: &[String]| format!("`{}`", texts.join("` or `"));
        let condition = match (&self.filters[..], &self.excludes[..]) {
            (filters, []) => format!("matches {}", quoted(filters)),
            ([], excludes) => format!("is left after excluding {}", quoted(excludes)),
            (filters, excludes) => format!("matches {} and not {}", quoted(filters), quoted(excludes)),
        };
        ensure!(!cases.is_empty(), "no case {condition}; `perfspec list` shows the names");
        cases.retain(|case| self.tags.is_empty() || describe(case).1.iter().any(|tag| self.tags.contains(tag)));
        let tags = quoted(&self.tags);
        ensure!(!cases.is_empty(), "no chosen case has the tag {tags}; `perfspec list --format json` shows the tags");
        let Some(shard) = self.shard else { return Ok(cases) };
        ensure!(shard.index <= cases.len(), "shard {shard} is empty, as there are only {} cases", cases.len());
        Ok(cases.into_iter().skip(shard.index - 1).step_by(shard.count).collect())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// The shard's number, counted from 1.
    pub index: usize,
    pub count: usize,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let numbers = || {
            let (index, count) = text.split_once('/')?;
            Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? })
        };
        numbers()
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("expected I/N, with I from 1 to N".into())
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spec_is_loaded_whenever_one_of_its_cases_matches() {
        let (spec, case) = ("ring::wrap", "ring::wrap[pages=4]");
        for start in 0..case.len() {
            for end in start + 1..=case.len() {
                let selection = CaseFilter { filters: vec![case[start..end].into()], ..CaseFilter::default() };
                assert!(selection.may_reach(spec), "{selection:?}");
            }
        }
        assert!(!CaseFilter { filters: vec!["loss::".into()], ..CaseFilter::default() }.may_reach(spec));
    }

    #[test]
    fn shards_split_the_cases() {
        let shard = |text: &str| {
            let selection = CaseFilter { shard: Some(text.parse().unwrap()), ..CaseFilter::default() };
            selection.apply(vec!["a", "b", "c", "d", "e"], |name| (name, &[])).unwrap().concat()
        };
        assert_eq!(["1/3", "2/3", "3/3"].map(shard), ["ad", "be", "c"]);
        assert!(["0/3", "4/3", "1/0", "1", "a/b"].iter().all(|text| text.parse::<Shard>().is_err()));
    }
}
