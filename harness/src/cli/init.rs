//! `perfspec init`.

use super::Status;
use super::pipeline::{Service, differs};
use crate::util::files::{Kind, Output};
use crate::util::terminal::tell;
use anyhow::{Context, Result};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value, value};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  perfspec init --git URL && cargo test    get perfspec from a git repository
  perfspec init --path ~/perfspec/harness  get it from a clone on this machine
  perfspec init --ci ansible               add a playbook that takes a fleet of runners through its reboots")]
pub struct Args {
    /// Depend on perfspec from this git repository, in place of any source that Cargo.toml names
    #[arg(long, value_name = "URL")]
    git: Option<String>,
    /// Depend on the perfspec crate in this folder, in place of any source that Cargo.toml names
    #[arg(long, value_name = "DIR", conflicts_with = "git")]
    path: Option<PathBuf>,
    /// Leave the built-in suite out of `cargo test`
    #[arg(long)]
    no_builtin: bool,
    /// Also write a pipeline for this CI service or lab
    #[arg(long, value_enum, value_name = "SERVICE")]
    ci: Option<Service>,
}

const SAMPLE: &str = "specs/first_touch.yaml";
/// The sample spec's transcript on a healthy kernel. A test checks that it is up to date.
const SAMPLE_SNAPSHOT: &str = include_str!("templates/first_touch.snap");
/// The keys of a dependency that say where the crate comes from.
const SOURCE_KEYS: [&str; 8] = ["version", "registry", "git", "branch", "tag", "rev", "path", "workspace"];
const IGNORED: &str =
    "/target\n/perfspec\n/perfspec-*\n/results\n/measures\n/review\n/fleet\n/baselines\n/junit.xml\n*.snap.new\n";
const NEW_PACKAGE: &str =
    "[package]\nname = \"perf-specs\"\nversion = \"0.0.0\"\nedition = \"2024\"\npublish = false\n";

pub fn run(args: Args) -> Result<Status> {
    args.ci.map_or(Ok(()), Service::check_scripts)?;
    let mut out = io::stdout();
    let before = match fs::read_to_string("Cargo.toml") {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        read => Some(read.context("cannot read Cargo.toml")?),
    };
    let mut document: DocumentMut =
        before.as_deref().unwrap_or(NEW_PACKAGE).parse().context("cannot add to Cargo.toml")?;
    anyhow::ensure!(
        document.contains_key("package"),
        "Cargo.toml describes a workspace with no package; run this in a member's folder"
    );
    let mut dependency = set_dependency(&mut document, args.source()).context("cannot add to Cargo.toml")?;
    add_spec_test(&mut document).context("cannot add to Cargo.toml")?;
    let manifest = document.to_string();
    let test =
        if args.no_builtin { include_str!("templates/own_specs.rs") } else { include_str!("templates/specs.rs") };
    let mut files = vec![("tests/specs.rs", test)];
    let pipeline = args.ci.map(Service::files).unwrap_or_default();
    files.extend(&pipeline);
    if !Path::new("specs").exists() {
        files.extend([(SAMPLE, super::new::TEMPLATE), ("snapshots/first_touch.snap", SAMPLE_SNAPSHOT)]);
    }
    if before.is_none() {
        files.push((".gitignore", IGNORED));
    }
    for (path, content) in files {
        if Path::new(path).symlink_metadata().is_ok() {
            let differs = pipeline.contains(&(path, content)) && differs(&(path, content));
            let remark = if differs { ", which differs from this release's; to get that, move yours away" } else { "" };
            writeln!(out, "kept {path}{remark}")?;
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
    dependency.decor_mut().clear();
    writeln!(out, "The tests depend on `perfspec = {dependency}`.")?;
    if ["git", "path", "workspace", "registry"].iter().all(|key| !dependency.contains_key(key)) {
        tell(format_args!(
            "warning: perfspec is not on crates.io yet, so cargo cannot fetch that dependency; run `perfspec init` \
             again with `--git URL` or `--path DIR`"
        ));
    }
    let run = if args.no_builtin { "perfspec run" } else { "perfspec run --builtin specs" };
    writeln!(out, "Run the specs with `cargo test` or `{run}`, and start another with `perfspec new NAME`.")?;
    args.ci.iter().try_for_each(|service| writeln!(out, "{}", service.next_steps()))?;
    Ok(Status::Success)
}

impl Args {
    /// Returns the key and value that say where the options get perfspec from.
    fn source(&self) -> Option<(&'static str, String)> {
        let path = self.path.as_ref().map(|path| ("path", path.display().to_string()));
        self.git.clone().map(|url| ("git", url)).or(path)
    }
}

/// Makes the package depend on perfspec from `source`, and returns the dependency. Without a source, an existing
/// dependency stays, and a new one is on this program's version.
fn set_dependency(document: &mut DocumentMut, source: Option<(&str, String)>) -> Result<InlineTable> {
    let is_ordinary = document.get("dependencies").is_some_and(|table| table.get("perfspec").is_some());
    let name = if is_ordinary { "dependencies" } else { "dev-dependencies" };
    let table = document.entry(name).or_insert_with(toml_edit::table).as_table_like_mut();
    let table = table.with_context(|| format!("`{name}` is not a table"))?;
    let existing = table.get("perfspec").map(|item| match item.clone().into_value() {
        Ok(Value::InlineTable(keys)) => keys,
        version => InlineTable::from_iter(version.map(|version| ("version", version))),
    });
    let has = |keys: &InlineTable, (key, text): &(&str, String)| keys.get(key).and_then(Value::as_str) == Some(text);
    let others = match existing {
        Some(keys) if source.as_ref().is_none_or(|source| has(&keys, source)) => return Ok(keys),
        Some(keys) => keys,
        // A test does not need the command line.
        None => InlineTable::from_iter([("default-features", false)]),
    };
    let (key, text) = source.unwrap_or_else(|| ("version", env!("CARGO_PKG_VERSION").to_owned()));
    let mut dependency = InlineTable::from_iter([(key, text)]);
    dependency.extend(others.into_iter().filter(|(key, _)| !SOURCE_KEYS.contains(&key.as_str())));
    dependency.fmt();
    table.insert("perfspec", value(dependency.clone()));
    Ok(dependency)
}

/// Adds the test target, if it is missing. The rest of the manifest stays as it was written.
fn add_spec_test(document: &mut DocumentMut) -> Result<()> {
    let tests = document.entry("test").or_insert(Item::ArrayOfTables(ArrayOfTables::new())).as_array_of_tables_mut();
    let tests = tests.context("`test` is not written as [[test]]")?;
    if tests.iter().all(|test| test.get("name").and_then(Item::as_str) != Some("specs")) {
        tests.push(Table::from_iter([("name", value("specs")), ("harness", value(false))]));
    }
    Ok(())
}
