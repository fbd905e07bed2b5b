//! No code picks out steps by their names. It asks the table of steps, where a new step gets the safe answer.

use crate::{files_under, support};
use perfspec_core::spec::steps::StepKind;

/// Whether a statement, with its white space removed, compares a step's name or lists several of them.
fn matches_by_name(code: &str) -> bool {
    let compares = |(at, name): (usize, &str)| {
        let before = code[..at].trim_end_matches(|symbol: char| symbol.is_alphanumeric() || "_.".contains(symbol));
        let after = &code[at + name.len()..];
        let is_operand = ["==", "!=", "contains(&", "matches!("].iter().any(|start| before.ends_with(start))
            || ["==", "!=", "{\"", ".starts_with("].iter().any(|end| after.starts_with(end));
        is_operand && code.split('"').skip(1).step_by(2).any(|text| StepKind::named(text).is_some())
    };
    let is_list_of_steps = |rest: &str| {
        let items = Vec::from_iter(rest.split(']').next().unwrap().split_terminator(','));
        let is_step = |item: &&str| item.starts_with('"') && StepKind::named(item.trim_matches('"')).is_some();
        // Two words, such as `enable` and `disable`, are also the values of some options.
        items.len() > 2 && items.iter().all(is_step)
    };
    ["step.name", "kind.name"].iter().any(|name| code.match_indices(name).any(compares))
        || code.split('[').skip(1).any(is_list_of_steps)
}

fn statements(source: &str) -> Vec<String> {
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(str::split_whitespace);
    code.collect::<String>().split(';').map(str::to_owned).collect()
}

#[test]
fn no_code_matches_a_step_by_its_name() {
    let mut found = Vec::new();
    for path in ["harness/src", "harness/crates", "workloads/src"]
        .into_iter()
        .flat_map(|top| files_under(&support::project().join(top)))
    {
        let inside = path.strip_prefix(support::project()).unwrap().with_extension("");
        if path.extension().is_some_and(|ending| ending == "rs") && inside.iter().all(|part| part != "tests") {
            let source = std::fs::read_to_string(&path).unwrap();
            let product = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let matching = statements(product).into_iter().filter(|code| matches_by_name(code));
            found.extend(matching.map(|code| format!("{}: {code}", inside.display())));
        }
    }
    assert_eq!(found, [""; 0], "add a property to `StepKind` instead");
}

#[test]
fn the_search_finds_each_way_of_matching_by_name() {
    for source in [
        r#"if site.step.name == "hotplug" && site.fails.is_none() {}"#,
        r#"let is_other = "exec" != site.step.name;"#,
        r#"matches!(kind.name, "fork" | "thread")"#,
        r#"match site.step.name { "mark" => 1, _ => 0 }"#,
        r#"["prctl", "mark"].contains(&kind.name)"#,
        "const IDLE: [&str; 3] = [\n\"sleep\",\n\"yield\",\n\"spin\",\n];",
    ] {
        assert!(statements(source).iter().any(|code| matches_by_name(code)), "{source}");
    }
    assert!(!matches_by_name(r#"format!("step{}",site.step.name)"#));
}
