//! Checks every example and link in the README and the manual. Each page's code blocks run from top to bottom, in an
//! empty folder of the page's own.
//!
//! | Block | What happens |
//! | --- | --- |
//! | `yaml` | The block is a spec, which must load and must not fail. If its first line is `# PATH`, it is saved there |
//! | `yaml file` | Saved at the path on its first line |
//! | `c` | Saved at the path on its first line, `// PATH` |
//! | `yaml fragment` | Must be YAML |
//! | `console` | Each `$ command` must exit with 0, or as its `# exits N` says, and print the lines below it in order. `...` matches anything |
//! | `console perf`, `console thp`, `console perf-tool`, `console cc`, `console vm` | The same, but the block needs perf events, transparent huge pages, the `perf` tool, a C compiler, or QEMU and the lab's kernels |
//! | `console cargo` | The same, with a clone in `$CLONE`. The block builds perfspec again, so `install.rs` runs its page |
//! | `sh` | Not run, but its `perfspec` commands must be well formed |

use crate::project::{Project, verdicts};
use crate::support::{self, lab_kernel, perf_events, program, reference};
use std::fs;
use std::path::{Path, PathBuf};

pub const PAGE_WITH_CARGO: &str = "docs/guides/ci.md";

#[test]
fn every_example_works() {
    // A thread named after its page says where a failure is.
    let start = |page: PathBuf| {
        let name = page.strip_prefix(support::project()).unwrap().display().to_string();
        let thread = std::thread::Builder::new().name(name);
        thread.spawn(move || run_page(&Project::new(), &fs::read_to_string(page).unwrap())).unwrap()
    };
    let threads: Vec<_> = pages().into_iter().filter(|page| !page.ends_with(PAGE_WITH_CARGO)).map(start).collect();
    assert_eq!(threads.into_iter().filter_map(|thread| thread.join().err()).count(), 0, "pages have broken examples");
}

#[test]
fn every_relative_link_leads_to_a_file_and_a_heading() {
    let others = ["CHANGELOG.md", "ci/lab/README.md", "specs/README.md"].map(|path| support::project().join(path));
    let mut checked = 0;
    let mut broken = Vec::new();
    for page in pages().into_iter().chain(others) {
        for link in relative_links(&page) {
            let (path, anchor) = link.split_once('#').unwrap_or((link.as_str(), ""));
            let target = if path.is_empty() { page.clone() } else { page.parent().unwrap().join(path) };
            let resolves = target.exists() && (anchor.is_empty() || anchors(&target).contains(&anchor.to_owned()));
            if !resolves {
                broken.push(format!("{}: {link}", page.display()));
            }
            checked += 1;
        }
    }
    assert!(checked > 50, "only {checked} links were found");
    assert!(broken.is_empty(), "these links are broken:\n{}", broken.join("\n"));
}

/// Returns the README and every page under `docs`.
fn pages() -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(support::project().join("docs")).into_iter();
    let files = entries.map(|entry| entry.unwrap().path().to_path_buf());
    let manual = files.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    manual.chain([support::project().join("README.md")]).collect()
}

/// Returns a page's text without its code blocks, where `#` and `](` are not Markdown.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

fn relative_links(page: &Path) -> Vec<String> {
    let text = prose(page);
    let targets = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
    targets.filter(|target| !target.contains("://")).map(str::to_owned).collect()
}

/// Returns the anchor that GitHub gives to each heading of a page.
fn anchors(page: &Path) -> Vec<String> {
    let text = prose(page).to_lowercase();
    let headings = text.lines().filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches('#').trim());
    let is_punctuation = |character: char| !character.is_alphanumeric() && !" -_".contains(character);
    headings.map(|heading| heading.replace(is_punctuation, "").replace(' ', "-")).collect()
}

/// Runs a page's blocks, and stops at one that this machine cannot run, since later blocks may depend on it.
pub fn run_page(project: &Project, page: &str) -> Option<()> {
    for (kind, text) in blocks(page) {
        match kind.split_whitespace().collect::<Vec<_>>()[..] {
            ["yaml"] => run_spec(project, &text),
            ["yaml", "file"] => project.write(named_path(&text).expect("a first line `# PATH`"), &text),
            ["c"] => project.write(text.lines().next().and_then(|line| line.strip_prefix("// ")).expect(&text), &text),
            ["yaml", "fragment"] => drop(serde_yaml::from_str::<serde_yaml::Value>(&text).expect(&text)),
            ["console", ref needs @ ..] => {
                needs.iter().try_for_each(|need| provide(project, need))?;
                run_session(project, &text);
            }
            ["sh"] => check_usage(project, &text),
            ["text" | "json" | "rust" | "toml"] => {}
            _ => panic!("`{kind}` is not a kind of block that this test knows:\n{text}"),
        }
    }
    Some(())
}

fn blocks(page: &str) -> Vec<(&str, String)> {
    let (mut lines, mut blocks) = (page.lines(), Vec::new());
    while let Some(line) = lines.next() {
        if let Some((margin, kind)) = line.split_once("```").filter(|(margin, _)| margin.trim().is_empty()) {
            let body = lines.by_ref().take_while(|line| line.trim() != "```");
            blocks.push((kind, body.map(|line| format!("{}\n", line.strip_prefix(margin).unwrap_or(line))).collect()));
        }
    }
    blocks
}

fn named_path(text: &str) -> Option<&str> {
    text.lines().next()?.strip_prefix("# ").filter(|path| !path.contains(' ') && path.contains('.'))
}

fn run_spec(project: &Project, text: &str) {
    let path = named_path(text).unwrap_or(".example.yaml");
    project.write(path, text);
    let ran = project.sh(&format!("perfspec check {path} >&2 && perfspec run {path} --no-snapshots --format json"));
    let is_fine = |verdict: &String| [" pass", " skip", " xfail"].iter().any(|end| verdict.ends_with(end));
    assert!(!ran.stdout.is_empty() && verdicts(&ran).iter().all(is_fine), "{text}\n{}{}", ran.stdout, ran.stderr);
}

fn provide(project: &Project, need: &str) -> Option<()> {
    match need {
        "perf" => perf_events(),
        "thp" => {
            let probe = project.sh("perfspec probe --format json").json();
            let thp = probe["capabilities"].as_array().unwrap().iter().find(|found| found["name"] == "thp").unwrap();
            thp["why"].as_str().map_or(Some(()), support::skip)
        }
        "cc" => program("cc").map(drop),
        "cargo" => program("cargo-nextest").and_then(|_| perf_events()),
        "perf-tool" => program("perf").and_then(|_| perf_events()),
        "vm" if project.path("bzImage").exists() => Some(()),
        "vm" => {
            std::os::unix::fs::symlink(lab_kernel()?, project.path("bzImage")).unwrap();
            for name in ["5.10", "6.1", "6.12", "newest"].map(|version| format!("vmlinuz-{version}")) {
                std::os::unix::fs::symlink(reference(&name)?, project.path(&name)).unwrap();
            }
            Some(())
        }
        _ => panic!("`{need}` is not something that a console block can need"),
    }
}

fn run_session(project: &Project, text: &str) {
    for step in format!("\n{text}").split("\n$ ").skip(1) {
        let end =
            step.match_indices('\n').find(|(at, _)| !step[..*at].ends_with('\\')).map_or(step.len(), |(at, _)| at);
        let (command, shown) = (step[..end].replace("\\\n", ""), &step[end..]);
        let code = command.rsplit_once("# exits ").map_or(0, |(_, code)| code.trim().parse().unwrap());
        let ran = project.sh(&format!("exec 2>&1; {command}"));
        assert_eq!(ran.code, Some(code), "$ {command}\n{}", ran.stdout);
        let mut printed = ran.stdout.lines();
        for line in shown.lines().map(str::trim).filter(|line| !["", "..."].contains(line)) {
            assert!(
                printed.any(|printed| fits(line, printed.trim())),
                "no line `{line}` from\n$ {command}\n{}",
                ran.stdout
            );
        }
    }
}

fn fits(pattern: &str, line: &str) -> bool {
    let Some((start, rest)) = pattern.split_once("...") else { return pattern == line };
    line.strip_prefix(start)
        .is_some_and(|line| (0..=line.len()).any(|at| line.get(at..).is_some_and(|end| fits(rest, end))))
}

/// Checks each `perfspec` command by appending `--help`. The parser still rejects a misspelt option, and nothing runs.
fn check_usage(project: &Project, text: &str) {
    for line in text.replace("\\\n", "").lines() {
        let starts = ["perfspec ", "./perfspec ", "sudo perfspec ", "sudo ./perfspec ", "git bisect run perfspec "];
        let Some(arguments) = starts.iter().find_map(|start| line.trim().strip_prefix(start)) else { continue };
        let arguments =
            [" #", " >", " |", " &&", ";"].iter().fold(arguments, |text, end| text.split(end).next().unwrap());
        // What follows `--` is another command of perfspec's, except where it is the user's own program.
        let parts = if arguments.contains("--from-program") { 1 } else { usize::MAX };
        for part in arguments.split(" -- ").take(parts) {
            let ran = project.sh(&format!("perfspec {part} --help"));
            assert_eq!(ran.code, Some(0), "{line}\n{}", ran.stderr);
        }
    }
}
