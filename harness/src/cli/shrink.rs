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
use perfspec_core::explore::shrink::shrink;
use perfspec_core::spec::{self, Spec};
use perfspec_core::yaml::{self, Kind, Node};
use perfspec_records::text::{counted, printable};
use std::path::{Path, PathBuf};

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
    let (file, spec) = args.case()?;
    let (path, document) = (file.path.clone(), standing_alone(&spec));
    let job = for_search(args.permissions.job(vec![file])?, sites);
    let output = Output::claim(&args.output, SHRUNK, &job.inputs())?;
    refuse_other_programs(&spec, &args.output)?;
    let snapshot = (sites.len() == 2).then(|| claim_snapshot(&output)).transpose()?;
    let runners = sites.iter().map(|site| site.trial_runner(&job)).collect::<Result<_>>()?;
    let mut kernels = Kernels::new(runners, path);

    let text = yaml::print_briefly(&document);
    ensure!(
        reads_back(&spec, &text),
        "a command in this spec would change if the spec were written out again, so nothing was run"
    );
    let oracle = Oracle::new(&mut kernels, &text)?;
    let shrunk = shrink(&document, |text| oracle.reproduces(&mut kernels, text))?;

    let results = kernels.run(&shrunk)?;
    let shrunk = with_own_about(&shrunk, &results, &oracle.symptom)?;
    output.write(&shrunk)?;
    let mut report = format!("{shrunk}\n{}\n", evidence(&results).trim_end());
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
    fn case(&self) -> Result<(SpecFile, Spec)> {
        let files = match &self.spec {
            Some(path) => suite::discover(std::slice::from_ref(path))?,
            None => suite::with_builtin(&[])?,
        };
        let cases = suite::load(&files, &self.names.to_filter(), &Machine::new(false))?;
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

/// Whether this text gives the spec's programs the same arguments, environment and compiler flags as the spec does.
fn reads_back(spec: &Spec, text: &str) -> bool {
    let words = |spec: &Spec| {
        let commands = spec.names.commands.iter().cloned();
        Vec::from_iter(commands.map(|command| (command.arguments, command.environment, command.flags)))
    };
    let again = yaml::parse(text, 0).ok().and_then(|document| spec::lower(&document).ok());
    again.iter().flatten().all(|again| words(again) == words(spec))
}

/// Refuses to write the smaller spec to another folder if it runs a program that is next to the original. From there it
/// would not find the program, or would find another with the same name.
fn refuse_other_programs(spec: &Spec, output: &Path) -> Result<()> {
    for command in &spec.names.commands {
        let name = &command.arguments[0];
        let is_beside =
            command.is_source() || files::find_program(name).is_none() && program::find(spec, command).is_ok();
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
    let mut document = yaml::parse(text, 0).ok().context("the smaller spec cannot be read back")?;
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
