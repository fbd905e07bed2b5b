//! The HTML report, in a real browser.

use crate::causes::suite;
use crate::project::Project;
use crate::support::{program, run};
use serde_json::{Value, json};
use std::process::Command;

/// A script that uses the page as a reviewer would, and then replaces the page with what it saw.
const REVIEWER: &str = r##"<script>
const shown = selector => [...document.querySelectorAll(selector)].filter(element => element.checkVisibility()).length;
const look = () => [shown(".causes li"), shown("details.case")];
const choose = (name, text) => {
  const list = document.querySelector(`select[name=${name}]`);
  list.value = [...list.options].find(option => option.text === text).value;
  return look();
};
const seen = { all: look(), marked: document.querySelector("mark").textContent };
seen.runner = choose("runner", "r03");
seen.class = (choose("runner", "all"), choose("class", "milan"));
seen.folder = (choose("class", "all"), choose("folder", "count"));
seen.verdict = (choose("folder", "all"), choose("verdict", "skip"));
document.querySelector("button[type=reset]").click();
seen.reset = look();
seen.links = [...document.querySelectorAll("a")].every(link => document.getElementById(link.getAttribute("href").slice(1)));
location.hash = "#case-mmap::case500";
seen.opened = document.getElementById("case-mmap::case500").checkVisibility();
seen.fetched = performance.getEntriesByType("resource").length;
document.documentElement.textContent = JSON.stringify(seen);
</script>"##;

#[test]
fn a_fleets_page_filters_and_links_its_cases() {
    let Some(browser) = program("chromium") else { return };
    let project = Project::new();
    project.results("old", "6.1.0", None, &suite(1000, &[]));
    for (runner, class, faults) in [
        ("r01", "spr", &["pgoff"][..]),
        ("r02", "spr", &["pgoff", "inherit"]),
        ("r03", "milan", &["lack"]),
        ("r04", "milan", &["pgoff"]),
    ] {
        project.results(&format!("new/{runner}"), "6.12.0", Some(class), &suite(1000, faults));
    }
    let page = project.sh("perfspec diff old new --format html").exits(1).stdout;
    project.write("page.html", &(page + REVIEWER));
    let mut command = Command::new(browser);
    command.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    command.arg(format!("--user-data-dir={}", project.path("profile").display()));
    // Chromium's sandbox does not work for root.
    command.args(nix::unistd::geteuid().is_root().then_some("--no-sandbox"));
    let printed = run(command.arg("--dump-dom").arg(project.path("page.html"))).exits(0).stdout;
    let seen: Value =
        serde_json::from_str(&printed[printed.find('{').unwrap()..=printed.rfind('}').unwrap()]).expect(&printed);
    let wanted = json!({
        "all": [3, 429], "runner": [1, 200], "class": [2, 400], "folder": [1, 29], "verdict": [1, 200], "reset": [3, 429],
        "marked": "pgoff=12K", "links": true, "opened": true, "fetched": 0,
    });
    assert_eq!(seen, wanted);
}
