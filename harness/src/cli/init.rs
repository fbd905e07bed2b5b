//! `perfspec init`.

use super::Status;
use super::pipeline::{SCRIPTS, Service};
use crate::util::files::{Kind, Output};
use anyhow::{Context, Result};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value, value};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  perfspec init                       depend on this version of the crate, from cargo's registry
  perfspec init --path ~/perfspec/harness
  perfspec init --git URL && cargo test
  perfspec init --ci github           add a pipeline for a fleet of runners")]
pub struct Args {
    /// Depend on perfspec from this git repository
    #[arg(long, value_name = "URL")]
    git: Option<String>,
    /// Depend on the perfspec crate in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "git")]
    path: Option<PathBuf>,
    /// Leave the shipped suite out of `cargo test`
    #[arg(long)]
    no_builtin: bool,
    /// Also write a CI pipeline for this service
    #[arg(long, value_enum, value_name = "SERVICE")]
    ci: Option<Service>,
}

const SAMPLE: &str = "specs/first_touch.yaml";
/// The sample spec's transcript on a healthy kernel. A test checks that it is up to date.
const SAMPLE_SNAPSHOT: &str = include_str!("templates/first_touch.snap");
const NEW_PACKAGE: &str =
    "[package]\nname = \"perf-specs\"\nversion = \"0.0.0\"\nedition = \"2024\"\npublish = false\n";

pub fn run(args: Args) -> Result<Status> {
    let mut out = io::stdout();
    let before = match fs::read_to_string("Cargo.toml") {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        read => Some(read.context("cannot read Cargo.toml")?),
    };
    let document: DocumentMut = before.as_deref().unwrap_or(NEW_PACKAGE).parse().context("cannot add to Cargo.toml")?;
    let dependency = (!has_dependency(&document)).then(|| args.dependency());
    let manifest = with_spec_test(document, dependency.clone()).context("cannot add to Cargo.toml")?;
    let test =
        if args.no_builtin { include_str!("templates/own_specs.rs") } else { include_str!("templates/specs.rs") };
    let mut files = vec![("tests/specs.rs", test)];
    if let Some(service) = args.ci {
        files.extend([service.pipeline()].into_iter().chain(SCRIPTS));
    }
    if !Path::new("specs").exists() {
        files.extend([(SAMPLE, super::new::TEMPLATE), ("snapshots/first_touch.snap", SAMPLE_SNAPSHOT)]);
    }
    if before.is_none() {
        files.push((".gitignore", "/target\n/perfspec\n*.snap.new\n"));
    }
    for (path, content) in files {
        if Path::new(path).symlink_metadata().is_ok() {
            writeln!(out, "kept {path}")?;
        } else {
            let output = Output::new(path, Kind::New);
            if content.starts_with("#!") { output.executable() } else { output }.write(content)?;
            writeln!(out, "wrote {path}")?;
        }
    }
    fs::create_dir_all("snapshots").context("cannot make snapshots")?;
    if before.as_ref() != Some(&manifest) {
        Output::new("Cargo.toml", if before.is_some() { Kind::Amended } else { Kind::New }).write(&manifest)?;
        writeln!(out, "{} Cargo.toml", if before.is_some() { "added to" } else { "wrote" })?;
    }
    match dependency {
        Some(dependency) => writeln!(out, "The tests depend on `perfspec = {dependency}`.")?,
        None => writeln!(out, "The tests keep the dependency on perfspec that Cargo.toml has.")?,
    }
    writeln!(
        out,
        "For another source, delete that dependency and run `perfspec init` with `--git URL` or `--path DIR`."
    )?;
    let run = if args.no_builtin { "perfspec run" } else { "perfspec run --builtin specs" };
    writeln!(out, "Run the specs with `cargo test` or `{run}`, and start another with `perfspec new NAME`.")?;
    args.ci.iter().try_for_each(|service| writeln!(out, "{}", service.next_steps()))?;
    Ok(Status::Success)
}

impl Args {
    /// Returns the dependency on perfspec that the options ask for. By default it is on this program's version.
    fn dependency(&self) -> InlineTable {
        let (key, source) = match (&self.git, &self.path) {
            (Some(url), _) => ("git", url.clone()),
            (None, Some(path)) => ("path", path.display().to_string()),
            (None, None) => ("version", env!("CARGO_PKG_VERSION").to_owned()),
        };
        // A test does not need the command line.
        InlineTable::from_iter([(key, Value::from(source)), ("default-features", Value::from(false))])
    }
}

fn has_dependency(manifest: &DocumentMut) -> bool {
    ["dependencies", "dev-dependencies"]
        .iter()
        .any(|name| manifest.get(name).and_then(|table| table.get("perfspec")).is_some())
}

/// Adds the dependency, if one is given, and the test target, if it is missing. The rest of the manifest stays as it
/// was written.
fn with_spec_test(mut document: DocumentMut, dependency: Option<InlineTable>) -> Result<String> {
    anyhow::ensure!(
        document.contains_key("package"),
        "the manifest describes a workspace with no package; run this in a member's folder"
    );
    if let Some(dependency) = dependency {
        let table = document.entry("dev-dependencies").or_insert_with(toml_edit::table).as_table_like_mut();
        table.context("`dev-dependencies` is not a table")?.insert("perfspec", value(dependency));
    }
    let tests = document.entry("test").or_insert(Item::ArrayOfTables(ArrayOfTables::new())).as_array_of_tables_mut();
    let tests = tests.context("`test` is not written as [[test]]")?;
    if tests.iter().all(|test| test.get("name").and_then(Item::as_str) != Some("specs")) {
        tests.push(Table::from_iter([("name", value("specs")), ("harness", value(false))]));
    }
    Ok(document.to_string())
}
