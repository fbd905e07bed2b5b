//! `perfspec shrink`.

use super::Status;
use super::filter::NameArgs;
use super::permissions::{Permissions, for_search};
use super::site::Site;
use crate::host::machine::Machine;
use crate::host::program;
use crate::results::diff::Symptom;
use crate::results::formats;
use crate::run::{Kernels, Oracle, TrialResults};
use crate::suite::snapshot::{SnapshotFile, SnapshotFolders};
use crate::suite::{self, SpecFile};
use crate::util::files::{self, Output, Seal};
use crate::util::{self, terminal};
use anyhow::{Context, Result, bail, ensure};
use perfspec_arch::Target;
use perfspec_core::explore::answer::Doubt;
use perfspec_core::explore::shrink::{LeftStep, left_steps, shrink, shrink_keeping_answer};
use perfspec_core::spec::names::CommandSpec;
use perfspec_core::spec::{self, Spec};
use perfspec_core::yaml::{self, Kind, Node};
use perfspec_records::text::{counted, printable};
use std::path::{Component, Path, PathBuf};

const SHRUNK: files::Kind = files::Kind::Sealed(Seal { command: "shrink", comment: "#" });

#[derive(clap::Args)]
#[command(after_help = "Examples:
  perfspec vm --kernel old --kernel new -- shrink results/new/specs/seed1/00042.yaml -o specs/found.yaml
  perfspec shrink specs/mine.yaml --filter size=4K      a case that fails on this kernel")]
pub struct Args {
    /// The spec to shrink. It must fail, or give different results on two kernels
    #[arg(required_unless_present = "builtin")]
    spec: Option<PathBuf>,
    /// Shrink a case of the built-in suite
    #[arg(long, conflicts_with = "spec")]
    builtin: bool,
    #[command(flatten)]
    names: NameArgs,
    /// Where to write the smaller spec. Its snapshot goes where `run` looks for it
    #[arg(short, long, value_name = "FILE", default_value = "shrunk.yaml")]
    output: PathBuf,
    #[command(flatten)]
    permissions: Permissions,
}

pub fn run(args: &Args, sites: &[Site]) -> Result<Status> {
    ensure!(sites.len() <= 2, "`shrink` takes one kernel or two");
    util::interrupt::watch()?;
    let (file, spec) = args.case(sites[sites.len() - 1].target())?;
    let (path, has_old) = (file.path.clone(), sites.len() == 2);
    ensure!(
        file.storage == suite::SpecStorage::Disk || !spec.names.commands.iter().any(CommandSpec::is_source),
        "this built-in spec runs a C file, which a smaller spec could not name; shrink {} in a clone of perfspec",
        path.display()
    );
    // A spec with a plain transcript stays valid when its last expectation goes.
    let document = if has_old { standing_alone(&spec) } else { with_snapshot(standing_alone(&spec), "transcript") };
    let job = for_search(args.permissions.job(vec![file])?, sites);
    let output = Output::claim(&args.output, SHRUNK, &job.inputs())?;
    refuse_other_programs(&spec, &args.output)?;
    let way_back = way_to_sources(&spec, &args.output)?;
    let snapshot = has_old.then(|| claim_snapshot(&output)).transpose()?;
    let runners = sites.iter().map(|site| site.trial_runner(&job)).collect::<Result<_>>()?;
    let mut kernels = Kernels::new(runners, path);

    let text = yaml::print_briefly(&document);
    ensure!(
        reads_back(&spec, &text),
        "a command in this spec would change if the spec were written out again, so nothing was run"
    );
    let oracle = Oracle::new(&mut kernels, &text)?;
    let reproduces = |text: &str| oracle.reproduces(&mut kernels, text);
    let (shrunk, left) = if has_old {
        (shrink(&document, spec.target, reproduces)?, Vec::new())
    } else {
        let shrunk = read_back(&shrink_keeping_answer(&document, spec.target, &oracle.failures, reproduces)?)?;
        let left = left_steps(&shrunk, spec.target, &oracle.failures, |text| oracle.fails_alike(&mut kernels, text))?;
        (without_snapshot(shrunk, spec.target), left)
    };

    let results = kernels.run(&shrunk)?;
    let shrunk = with_own_about(&shrunk, &results, &oracle.symptom)?;
    let shrunk = with_sources_in(&shrunk, &way_back, spec.target)?;
    output.write(&shrunk)?;
    let mut report = format!("{shrunk}\n{}\n", evidence(&results).trim_end());
    report += &reasons(&left);
    let (lines, runs) = (counted(shrunk.lines().count(), "line"), counted(kernels.runs, "run"));
    report += &format!("\nwrote {}: {lines} of {}, after {runs}\n", args.output.display(), text.lines().count());
    let transcript = results.old().filter(|old| !old.is_bad()).and_then(|old| old.transcript.as_ref());
    if let Some((snapshot, transcript)) = snapshot.zip(transcript) {
        snapshot.write(transcript)?;
        report += &format!("wrote {}\n", snapshot.path.display());
    }
    super::print_verdict(&printable(&report))?;
    Ok(Status::Success)
}

impl Args {
    fn case(&self, target: Target) -> Result<(SpecFile, Spec)> {
        let files = match &self.spec {
            Some(path) => suite::discover(std::slice::from_ref(path))?,
            None => suite::with_builtin(&[])?,
        };
        let cases = suite::load(&files, &self.names.to_filter(), &Machine::loading_for(target))?;
        let [only] = &cases[..] else {
            let names = Vec::from_iter(cases.iter().take(20).map(|entry| entry.case.name.as_str()));
            bail!("this takes one case; pick it with --exact --filter NAME from:\n  {}", names.join("\n  "));
        };
        ensure!(only.case.spec.capture.is_none(), "the spec checks a stored capture, so it has no steps to remove");
        Ok((files[only.spec].clone(), only.case.spec.clone()))
    }
}

/// Returns a case as a self-contained document. Its `known_bug` is removed, because it would hide the failure to
/// preserve.
fn standing_alone(spec: &Spec) -> Node {
    let mut document = spec.document.clone();
    if let Kind::Map(entries) = &mut document.kind {
        entries.retain(|(key, _)| !matches!(key.as_str(), Some("known_bug" | "definitions" | "matrix" | "use")));
    }
    document
}

/// Sets a top-level key, and puts it last.
fn with_entry(mut document: Node, key: &str, value: Kind) -> Node {
    let entry = (document.with_text(key), document.with(value));
    if let Kind::Map(entries) = &mut document.kind {
        entries.retain(|(key, _)| *key != entry.0);
        entries.push(entry);
    }
    document
}

fn with_snapshot(document: Node, kind: &str) -> Node {
    with_entry(document, "snapshot", Kind::Text(kind.to_owned()))
}

/// Turns the snapshot off. One kernel gives no transcript that is known to be right, and a spec that lacks its snapshot
/// fails on every kernel. A spec must check something, so one with nothing else left gets the laws.
fn without_snapshot(document: Node, target: Target) -> String {
    let plain = with_snapshot(document.clone(), "none");
    let with_laws = with_entry(plain.clone(), "laws", Kind::Bool(true));
    yaml::print_briefly(
        &[plain, with_laws].into_iter().find(|own| spec::lower(own, target).is_ok()).unwrap_or(document),
    )
}

fn read_back(text: &str) -> Result<Node> {
    yaml::parse(text, 0).ok().context("the smaller spec cannot be read back")
}

/// Says why each of these steps stays.
fn reasons(left: &[LeftStep]) -> String {
    if left.is_empty() {
        return String::new();
    }
    let mut text =
        "\nThe spec also fails without each of these steps, but then it might fail on every kernel:\n".to_owned();
    let mut doubts = Vec::from_iter(left.iter().map(|own| own.doubt));
    doubts.sort();
    doubts.dedup();
    for doubt in doubts {
        let why = match doubt {
            Doubt::OtherHits => "the right answer would be different",
            Doubt::Step => "perfspec cannot tell what the right answer would be",
            Doubt::Expectation => "an expectation would mean something else",
            Doubt::Event => "an event that the result depends on would change",
            Doubt::Setting => "a key that the result depends on would change",
        };
        text += &format!("  Kept, because {why}:\n");
        text.extend(left.iter().filter(|own| own.doubt == doubt).map(|own| format!("    {}\n", own.step)));
    }
    text + "With two kernels under `perfspec vm`, one of them without the bug, `shrink` may get further.\n"
}

/// Whether this text gives the spec's programs the same arguments, environment and compiler flags as the spec does.
fn reads_back(spec: &Spec, text: &str) -> bool {
    let words = |spec: &Spec| {
        let commands = spec.names.commands.iter().cloned();
        Vec::from_iter(commands.map(|command| (command.arguments, command.environment, command.flags)))
    };
    let again = yaml::parse(text, 0).ok().and_then(|document| spec::lower(&document, spec.target).ok());
    again.iter().flatten().all(|again| words(again) == words(spec))
}

/// Refuses to write the smaller spec to another folder if it runs an executable that is next to the original. From
/// there it would not find the program, or would find another with the same name.
fn refuse_other_programs(spec: &Spec, output: &Path) -> Result<()> {
    for command in &spec.names.commands {
        let name = &command.arguments[0];
        let is_beside =
            !command.is_source() && files::find_program(name).is_none() && program::find(spec, command).is_ok();
        let [old, new] =
            [spec.source.beside(name), output.with_file_name("").join(name)].map(|path| path.canonicalize().ok());
        ensure!(
            !is_beside || old == new,
            "the program `{name}` is next to the spec, so the smaller spec must go in the same folder; pass -o {}",
            spec.source.beside("shrunk.yaml").display()
        );
    }
    Ok(())
}

/// Returns the path from the smaller spec's folder to the original's, from which the names of C files start.
fn way_to_sources(spec: &Spec, output: &Path) -> Result<PathBuf> {
    if !spec.names.commands.iter().any(CommandSpec::is_source) {
        return Ok(PathBuf::new());
    }
    // The output's folder may not exist yet.
    let real = |folder: PathBuf| {
        let folder = std::path::absolute(Path::new(".").join(folder))?;
        let resolved =
            folder.ancestors().find_map(|top| Some(top.canonicalize().ok()?.join(folder.strip_prefix(top).ok()?)));
        resolved.with_context(|| format!("cannot find the folder {}", folder.display()))
    };
    let (from, to) = (real(output.with_file_name(""))?, real(spec.source.beside(""))?);
    let shared = from.components().zip(to.components()).take_while(|(from, to)| from == to).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    Ok(up.chain(to.components().skip(shared)).collect())
}

/// Puts `folder` before the name of each C file that a step runs.
fn with_sources_in(text: &str, folder: &Path, target: Target) -> Result<String> {
    fn replace(node: &mut Node, command: &CommandSpec, path: &str) {
        let (is_line, name) = (node.at == command.at, node.with_text(path));
        match &mut node.kind {
            Kind::List(words) if is_line => words[0] = name,
            // A single word with a space in it would be a line for the shell.
            Kind::Text(_) if is_line && path.contains(char::is_whitespace) => *node = node.with(Kind::List(vec![name])),
            Kind::Text(_) if is_line => *node = name,
            Kind::List(items) => items.iter_mut().for_each(|item| replace(item, command, path)),
            Kind::Map(entries) => entries.iter_mut().for_each(|(_, value)| replace(value, command, path)),
            _ => {}
        }
    }
    if folder.as_os_str().is_empty() {
        return Ok(text.to_owned());
    }
    let mut document = read_back(text)?;
    let specs = spec::lower(&document, target).ok().context("the smaller spec cannot be loaded")?;
    for command in specs.iter().flat_map(|spec| &spec.names.commands).filter(|command| command.is_source()) {
        let path = folder.join(&command.arguments[0]);
        let path =
            path.to_str().context("the spec's folder has a name that a spec cannot hold; pass -o in that folder")?;
        replace(&mut document, command, path);
    }
    Ok(yaml::print_briefly(&document))
}

/// Finds the file for the smaller spec's snapshot. An existing snapshot may be replaced only if an earlier shrunk spec
/// is being replaced too.
fn claim_snapshot(output: &Output) -> Result<SnapshotFile> {
    let spec = suite::spec_at(output.path())?;
    let file = SnapshotFolders::default().variants(&spec, &spec.name)?.with_scope(None);
    let path = file.path.display();
    ensure!(
        file.text.is_none() || output.is_taken(),
        "the snapshot {path} exists already; remove it, or pass another -o"
    );
    Ok(file)
}

fn evidence(results: &TrialResults) -> String {
    let mut text = String::new();
    if let [(old, old_facts), (new, new_facts)] = &results.0[..]
        && let (Some(old), Some(new)) = (&old.transcript, &new.transcript)
        && old != new
    {
        text +=
            &format!("- Linux {}\n+ Linux {}\n{}", old_facts.kernel, new_facts.kernel, terminal::line_diff(old, new));
    }
    for (result, facts) in results.0.iter().filter(|(result, _)| result.is_bad()) {
        text += &format!("On Linux {}: {}\n", facts.kernel, formats::case_report(result));
    }
    text
}

/// Rewrites the `about` line of a generated spec. That line names a seed, which does not generate the smaller spec.
fn with_own_about(text: &str, results: &TrialResults, symptom: &Symptom) -> Result<String> {
    let mut document = read_back(text)?;
    let Kind::Map(entries) = &mut document.kind else { return Ok(text.to_owned()) };
    for (_, about) in entries.iter_mut().filter(|(key, about)| {
        key.as_str() == Some("about") && about.as_str().is_some_and(|about| about.contains(" of seed "))
    }) {
        *about = about.with_text(match results.old() {
            Some(_) => {
                format!("These steps give the same {} as on Linux {}.", symptom.subject(), results.0[0].1.kernel)
            }
            None => format!("These steps give the right {}.", symptom.subject()),
        });
    }
    Ok(yaml::print_briefly(&document))
}
