//! The stages depend on each other in one direction, the one that `lib.rs` lists them in.

use crate::{files_under, support};

/// The modules that `crate::NAME` and `crate::{NAME, ...}` name, outside the file's own tests.
fn uses(source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let first_word = |text: &str| text.trim().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    let named = |rest: &str| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').map(first_word).collect(),
        None => vec![first_word(rest)],
    };
    code.split("crate::").skip(1).flat_map(named).collect()
}

#[test]
fn each_stage_uses_only_earlier_ones() {
    let source = support::project().join("harness/src");
    let lib = std::fs::read_to_string(source.join("lib.rs")).unwrap();
    let order: Vec<&str> = lib
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'))
        .collect();
    let rank = |name: &str| order.iter().position(|module| *module == name);
    let mut edges = 0;
    for path in files_under(&source).iter().filter(|path| path.extension().is_some_and(|ending| ending == "rs")) {
        let inside = path.strip_prefix(&source).unwrap().with_extension("");
        let Some(own) = rank(inside.iter().next().unwrap().to_str().unwrap())
            .filter(|_| !inside.iter().any(|part| part == "tests"))
        else {
            continue;
        };
        for used in uses(&std::fs::read_to_string(path).unwrap()) {
            edges += 1;
            assert!(rank(&used).is_none_or(|used| used <= own), "{} uses the later stage `{used}`", path.display());
        }
    }
    assert!(edges > 100);
}
