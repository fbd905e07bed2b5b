//! `perfspec shrink`.

use super::Status;
use super::filter::NameArgs;
use super::permissions::{Permissions, for_search};
use super::site::Site;
use crate::host::machine::{Facts, Machine};
use crate::host::program;
use crate::results::diff::Symptom;
use crate::results::{self, CaseResult, formats};
use crate::run::{Trial, TrialRunner};
use crate::suite::snapshot::{SnapshotFile, SnapshotFolders};
use crate::suite::{self, SpecFile};
use crate::util::files::{self, Output, Seal};
use crate::util::{self, terminal};
use anyhow::{Context, Result, bail, ensure};
use perfspec_core::explore::shrink::shrink;
use perfspec_core::judge::{FailureKey, Verdict};
use perfspec_core::spec::{self, Spec};
use perfspec_core::yaml::{self, Kind, Node};
use perfspec_records::text::{counted, printable};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// A smaller spec is taken only if it shows the same in this many runs.
const RUNS: usize = 3;
const SHRUNK: files::Kind = files::Kind::Sealed(Seal { command: "shrink", comment: "#" });

#[derive(clap::Args)]
#[command(after_help = "Examples:
  perfspec vm --kernel old --kernel new -- shrink results/new/specs/seed1/00042.yaml -o specs/found.yaml
  perfspec shrink specs/mine.yaml --filter size=4K      a case that fails on this kernel")]
pub struct Args {
    /// The spec, which must differ between two kernels or fail on one
    #[arg(required_unless_present = "builtin")]
    spec: Option<PathBuf>,
    /// Take a case of the suite that is built into this program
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

/// What one spec came to on each kernel, the oldest first.
struct Seen(Vec<(CaseResult, Facts)>);

struct Shrinker<'a> {
    benches: Vec<Box<dyn TrialRunner + 'a>>,
    path: PathBuf,
    patience: Duration,
    runs: usize,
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
    let benches = sites.iter().map(|site| site.trial_runner(&job)).collect::<Result<_>>()?;
    let mut shrinker = Shrinker { benches, path, patience: Duration::MAX, runs: 0 };

    let text = yaml::print_briefly(&document);
    ensure!(reads_back(&spec, &text), "a command of this spec cannot be written out again as it is, so it was not run");
    let first = shrinker.run(&text)?;
    let symptom = first.symptom()?;
    let started = Instant::now();
    ensure!(
        shrinker.shows(&text, &first, &symptom)?,
        "it does not come to the same in {RUNS} runs, so it cannot be shrunk"
    );
    // A spec without one of its steps may wait for ever.
    shrinker.patience = Duration::from_secs(2) + 2 * started.elapsed();
    let shrunk = shrink(&document, |text| shrinker.shows(text, &first, &symptom))?;

    let seen = shrinker.run(&shrunk)?;
    let shrunk = with_own_about(&shrunk, &seen, &symptom)?;
    output.write(&shrunk)?;
    let mut report = format!("{shrunk}\n{}\n", seen.evidence().trim_end());
    let (lines, runs) = (counted(shrunk.lines().count(), "line"), counted(shrinker.runs, "run"));
    report += &format!("\nwrote {}: {lines} of {}, after {runs}\n", args.output.display(), text.lines().count());
    let transcript = seen.old().filter(|old| !old.is_bad()).and_then(|old| old.transcript.as_ref());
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
        ensure!(only.case.spec.capture.is_none(), "it judges a stored capture, so it has no steps to take out");
        Ok((files[only.spec].clone(), only.case.spec.clone()))
    }
}

/// Gives a case as a document that stands alone. A known bug would hide what is to be kept.
fn standing_alone(spec: &Spec) -> Node {
    let mut document = spec.document.clone();
    if let Kind::Map(entries) = &mut document.kind {
        entries.retain(|(key, _)| !matches!(key.as_str(), Some("known_bug" | "definitions" | "matrix" | "use")));
    }
    document
}

/// Whether the programs get the same words from this text as from the spec.
fn reads_back(spec: &Spec, text: &str) -> bool {
    let words = |spec: &Spec| {
        let commands = spec.names.commands.iter().cloned();
        Vec::from_iter(commands.map(|command| (command.arguments, command.environment, command.flags)))
    };
    let again = yaml::parse(text, 0).ok().and_then(|document| spec::lower(&document).ok());
    again.iter().flatten().all(|again| words(again) == words(spec))
}

/// A spec in another folder would not find a program that lies beside this one, or would find another of that name.
fn refuse_other_programs(spec: &Spec, output: &Path) -> Result<()> {
    for command in &spec.names.commands {
        let name = &command.arguments[0];
        let is_beside =
            command.is_source() || files::find_program(name).is_none() && program::find(spec, command).is_ok();
        let [old, new] =
            [spec.source.beside(name), output.with_file_name("").join(name)].map(|path| path.canonicalize().ok());
        ensure!(
            !is_beside || old == new,
            "`{name}` lies beside the spec, and so must the smaller spec; pass -o {}",
            spec.source.beside("shrunk.yaml").display()
        );
    }
    Ok(())
}

/// Finds the file for the smaller spec's snapshot. One that is there already must be of an earlier such spec.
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

impl Shrinker<'_> {
    fn run(&mut self, text: &str) -> Result<Seen> {
        let trial = Trial { text: text.to_owned(), path: self.path.clone(), patience: self.patience };
        self.runs += 1;
        let result = |(outcome, facts)| (CaseResult::new("shrunk", outcome), facts);
        self.benches
            .iter_mut()
            .map(|trial_runner| trial_runner.run(&trial).map(result))
            .collect::<Result<_>>()
            .map(Seen)
    }

    /// Whether the spec has the symptom in every run, with the old kernel's transcript the same each time.
    fn shows(&mut self, text: &str, first: &Seen, symptom: &Symptom) -> Result<bool> {
        let mut transcripts = Vec::new();
        for _ in 0..RUNS {
            let seen = self.run(text)?;
            transcripts.extend(seen.old().map(|old| old.transcript.clone()));
            transcripts.dedup();
            if !seen.is_like(first, symptom) || transcripts.len() > 1 {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Seen {
    fn old(&self) -> Option<&CaseResult> {
        if let [(old, _), _] = &self.0[..] { Some(old) } else { None }
    }

    fn last(&self) -> &CaseResult {
        &self.0[self.0.len() - 1].0
    }

    fn symptoms(&self) -> Vec<Symptom> {
        match self.old() {
            // A bug may also be the old kernel's.
            Some(old) if old.is_bad() && !self.last().is_bad() => Symptom::between(Some(self.last()), old),
            old => Symptom::between(old, self.last()),
        }
    }

    /// Gives the symptom to keep, or says why there is none.
    fn symptom(&self) -> Result<Symptom> {
        if let Some((result, facts)) =
            self.0.iter().find(|(result, _)| matches!(result.verdict, Verdict::Skip | Verdict::Error))
        {
            bail!("it cannot run on Linux {}: {}", facts.kernel, result.reason.as_deref().unwrap_or_default());
        }
        let differs = self
            .old()
            .is_none_or(|old| (old.verdict, &old.transcript) != (self.last().verdict, &self.last().transcript));
        self.symptoms().into_iter().next().filter(|_| differs).context(match self.old() {
            Some(_) => "it comes to the same on both kernels, so there is nothing to keep",
            None => {
                "it passes here; to keep a difference, run it under `perfspec vm` with an old --kernel and a new one"
            }
        })
    }

    fn is_like(&self, first: &Seen, symptom: &Symptom) -> bool {
        let verdicts = |seen: &Seen| Vec::from_iter(seen.0.iter().map(|(result, _)| results::is_bad(result.verdict)));
        let ran = self.0.iter().all(|(result, _)| matches!(result.verdict, Verdict::Pass | Verdict::Fail));
        // With no kernel that passes it, a spec that has lost a step would fail as well, but with other values.
        let is_law = first.last().failures.first().is_some_and(|failure| matches!(failure.key, FailureKey::Law { .. }));
        let needs_values = self.old().is_none() && !is_law && !symptom.checked().starts_with("time");
        let is_same = |own: &Symptom| own.sign() == symptom.sign() && (!needs_values || own == symptom);
        let old_is_alike = self.old().is_none() || verdicts(self)[0] == verdicts(first)[0];
        ran && old_is_alike && self.symptom().is_ok() && self.symptoms().iter().any(is_same)
    }

    fn evidence(&self) -> String {
        let transcripts = self.old().and_then(|old| old.transcript.as_ref().zip(self.last().transcript.as_ref()));
        let mut text = String::new();
        if let Some((old, new)) = transcripts.filter(|(old, new)| old != new) {
            text += &format!(
                "- Linux {}\n+ Linux {}\n{}",
                self.0[0].1.kernel,
                self.0[1].1.kernel,
                terminal::line_diff(old, new)
            );
        }
        for (result, facts) in self.0.iter().filter(|(result, _)| result.is_bad()) {
            text += &format!("On Linux {}: {}\n", facts.kernel, formats::case_report(result));
        }
        text
    }
}

/// A generated case's sentence names its seed, which the smaller spec no longer comes from.
fn with_own_about(text: &str, seen: &Seen, symptom: &Symptom) -> Result<String> {
    let mut document = yaml::parse(text, 0).ok().context("the smaller spec cannot be read back")?;
    let Kind::Map(entries) = &mut document.kind else { return Ok(text.to_owned()) };
    for (_, about) in entries.iter_mut().filter(|(key, about)| {
        key.as_str() == Some("about") && about.as_str().is_some_and(|about| about.contains(" of seed "))
    }) {
        *about = about.with_text(match seen.old() {
            Some(_) => format!("These steps give the same {} as on Linux {}.", symptom.subject(), seen.0[0].1.kernel),
            None => format!("These steps give the right {}.", symptom.subject()),
        });
    }
    Ok(yaml::print_briefly(&document))
}
