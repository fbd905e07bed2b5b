//! Each crate's modules form a pipeline, so no module may use a later one.

use crate::{files_under, support};

/// Each crate's modules, in order. A module may use only those before it.
const ORDERS: [(&str, &[&str]); 3] = [
    (
        "harness/crates/records/src",
        &[
            "text", "demangle", "value", "abi", "capture", "decode", "unwind", "symbols", "linking", "pt", "perfdata",
            "stream", "print", "testing",
        ],
    ),
    (
        "harness/crates/core/src",
        &["number", "suggest", "yaml", "needs", "event", "printed", "spec", "journal", "judge", "explore"],
    ),
    (
        "harness/src",
        &["util", "reader", "host", "suite", "results", "export", "draft", "run", "cargo_test", "cli", "fuzzing"],
    ),
];

#[test]
fn no_module_uses_a_later_one() {
    let mut wrong = Vec::new();
    for (folder, order) in ORDERS {
        let top = support::project().join(folder);
        for path in files_under(&top).iter().filter(|path| path.extension().is_some_and(|ending| ending == "rs")) {
            let inside = path.strip_prefix(&top).unwrap().with_extension("");
            let module = inside.iter().next().unwrap().to_str().unwrap();
            if ["lib", "main"].contains(&module) || inside.iter().any(|part| part == "tests") {
                continue;
            }
            let place = order.iter().position(|known| *known == module).expect(module);
            let text = std::fs::read_to_string(path).unwrap();
            let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let used = order[place + 1..].iter().filter(|later| product.contains(&format!("crate::{later}")));
            wrong.extend(used.map(|later| format!("{} uses {later}", path.display())));
        }
    }
    assert_eq!(wrong, [""; 0]);
}
