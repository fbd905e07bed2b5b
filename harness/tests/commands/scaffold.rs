//! `init` and `new`. `install.rs` has `cargo test` in the project that they make.

use crate::project::Project;
use crate::support::perf_events;

#[test]
fn the_sample_passes_with_its_snapshot_and_a_new_spec_without() {
    let Some(()) = perf_events() else { return };
    let project = Project::new();
    project.sh("perfspec init && perfspec run").exits(0).says("PASS first_touch");
    project
        .sh("perfspec new ring::wakeup && perfspec run specs/ring --no-snapshots")
        .exits(0)
        .says("PASS ring::wakeup");
}

#[test]
fn init_adds_to_a_package_once_and_overwrites_nothing() {
    let manifest = "# mine\n[package]\nname = 'mine'\n\n[dev-dependencies]\nother = '1' # kept\n";
    let project = Project::with(&[("Cargo.toml", manifest), ("tests/specs.rs", "// mine")]);
    project.sh("perfspec init --git https://example.org/perfspec").exits(0).says("kept tests/specs.rs");
    let added = "perfspec = { git = \"https://example.org/perfspec\", default-features = false }\n\n[[test]]\nname = \"specs\"\nharness = false\n";
    assert_eq!(project.read("Cargo.toml"), format!("{manifest}{added}"));
    project.sh("perfspec init").exits(0).says("depend on `perfspec = { git =");
    assert_eq!(
        (project.read("Cargo.toml"), project.read("tests/specs.rs")),
        (format!("{manifest}{added}"), "// mine".into())
    );
}

#[test]
fn init_depends_on_its_version_unless_given_a_source_and_says_so() {
    let version = format!("version = \"{}\"", env!("CARGO_PKG_VERSION"));
    for (options, source) in [
        ("", version.as_str()),
        ("--git https://example.org/perfspec", "git = \"https://example.org/perfspec\""),
        ("--path ../perfspec/harness", "path = \"../perfspec/harness\""),
    ] {
        let (project, dependency) = (Project::new(), format!("perfspec = {{ {source}, default-features = false }}"));
        let ran = project.sh(&format!("perfspec init {options}")).exits(0).says(&dependency);
        assert_eq!(ran.stderr.contains("not on crates.io"), options.is_empty());
        assert!(project.read("Cargo.toml").lines().any(|line| line == dependency));
    }
}

#[test]
fn init_changes_the_source_of_a_dependency_only_to_another_one() {
    for (before, after) in [
        ("'0.1'", "{ git = \"URL\" }"),
        ("{ version = '0.1', default-features = false }", "{ git = \"URL\", default-features = false }"),
        ("{ git = 'other', rev = 'abc' }", "{ git = \"URL\" }"),
        ("{ git = 'URL', rev = 'abc' }", "{ git = 'URL', rev = 'abc' }"),
    ] {
        let manifest = |dependency| format!("[package]\nname = 'mine'\n[dependencies]\nperfspec = {dependency}\n");
        let project = Project::with(&[("Cargo.toml", &manifest(before))]);
        project.sh("perfspec init --git URL").exits(0);
        let written = project.read("Cargo.toml");
        assert!(written.starts_with(&manifest(after)) && !written.contains("dev-dependencies"), "{written}");
    }
}

#[test]
fn git_ignores_what_the_pipelines_write() {
    let project = Project::new();
    project.sh("perfspec init").exits(0);
    for path in ["/perfspec", "/results", "/review", "/junit.xml"] {
        assert!(project.read(".gitignore").lines().any(|line| line == path), "{path}");
    }
}

#[test]
fn init_leaves_a_manifest_that_it_cannot_use() {
    for (manifest, cause) in [("[workspace]\n", "member's folder"), ("[package", "line 1")] {
        let project = Project::with(&[("Cargo.toml", manifest)]);
        project.sh("perfspec init").exits(2).says(cause);
        assert_eq!(project.files(""), ["Cargo.toml"]);
    }
}

#[test]
fn new_stays_in_specs_and_overwrites_nothing() {
    let project = Project::with(&[("specs/mine.yaml", "mine")]);
    project.sh("perfspec new mine").exits(2).says("exists already");
    for name in ["../up", "a/../../up", "\"$PWD/absolute\"", "''"] {
        project.sh(&format!("perfspec new {name}")).exits(2).says("is not a name below `specs`");
    }
    assert_eq!((project.files(""), project.read("specs/mine.yaml")), (vec!["specs/mine.yaml".into()], "mine".into()));
}
