//! The suite under `cargo test` and nextest: one test per case.

use crate::results::{Folder, KERNEL_LOG, formats};
use crate::run::{Collector, Job, Options, Producer, Snapshots};
use crate::suite::snapshot::InstaAssertion;
use crate::suite::{self, CaseFilter, Profile, SuiteCase};
use crate::util::terminal;
use anyhow::Result;
use libtest_mimic::{Arguments, Completion, Failed, Trial};
use perfspec_core::judge::Verdict;
use perfspec_records::text::{one_line, printable};
use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

/// This is the `main` of a test with `harness = false`. It makes a test of each case below the folder,
/// whose path starts at the package's `Cargo.toml`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     perfspec::test_specs!("specs")
/// }
/// ```
#[macro_export]
macro_rules! test_specs {
    ($folder:expr) => {
        $crate::macro_support::test_specs(
            &::std::path::Path::new(::std::env!("CARGO_MANIFEST_DIR")).join($folder),
            ::std::env!("CARGO_CRATE_NAME"),
            |name, transcript| $crate::macro_support::assert_snapshot!(name, transcript),
        )
    };
}

/// What libtest exits with when a test fails.
const FAILED: u8 = 101;

pub fn test_specs(folder: &Path, test_name: &'static str, assertion: InstaAssertion) -> ExitCode {
    crate::run::roles::take_over_if_asked();
    run(&Arguments::from_args(), folder, test_name, assertion).unwrap_or_else(|error| {
        terminal::tell(format_args!("error: {error:#}"));
        ExitCode::from(FAILED)
    })
}

/// What the tests share. libtest-mimic wants it to live for ever.
struct Shared {
    producer: Producer,
    collector: Mutex<&'static mut Collector>,
}

fn run(args: &Arguments, folder: &Path, test_name: &'static str, assertion: InstaAssertion) -> Result<ExitCode> {
    let job = Job { profile: profile()?, ..Job::new(suite::discover(&[tidy(folder)])?) };
    let producer = Producer::new(&job);
    let (entries, mut trials) = load(args, &job, &producer);

    // nextest shows a skip at run time as a pass, so the listing marks those that can be foreseen.
    let is_ignored = |entry: &SuiteCase| {
        let allowed =
            |lack| job.profile.as_ref().and_then(|profile| profile.forbids_skip(&entry.case.name, &lack)).is_none();
        args.ignored && entry.case.foreseen_skip(&producer.context).is_some_and(allowed)
    };
    let stand_in = |entry: &SuiteCase| Trial::test(&entry.case.name, || Ok(())).with_ignored_flag(is_ignored(entry));
    let chosen: Vec<SuiteCase> = entries.into_iter().filter(|entry| !args.is_filtered_out(&stand_in(entry))).collect();
    if args.list || chosen.is_empty() {
        trials.extend(chosen.iter().map(stand_in));
        return Ok(libtest_mimic::run(args, trials).exit_code());
    }

    crate::util::interrupt::watch()?;
    let out = setting("PERFSPEC_OUT").map(|path| Folder::claim(&path, env::var("NEXTEST_RUN_ID").ok())).transpose()?;
    let rerun = Box::new(move |_: &suite::SpecFile, case: &str| {
        terminal::shell_line(["cargo", "test", "--test", test_name, "--", "--exact", case])
    });
    let options = Options { snapshots: Snapshots::Insta(assertion), fail_fast: false, out, live: None, rerun };
    let collector = Mutex::new(Box::leak(Box::new(Collector::new(&job, options))));
    let shared: &Shared = Box::leak(Box::new(Shared { producer, collector }));
    shared.producer.plan(chosen.iter(), &shared.collector)?;
    trials.extend(chosen.into_iter().map(|entry| {
        Trial::ignorable_test(entry.case.name.clone(), move || test(&entry, shared)).with_ignored_flag(args.ignored)
    }));
    let conclusion = libtest_mimic::run(args, trials);

    let mut collector = shared.collector.lock().unwrap_or_else(PoisonError::into_inner);
    let run = collector.finish()?;
    formats::tell_if_log_unchecked(&run);
    for (case, note) in run.cases.iter().filter_map(|case| Some((case, case.unexpected_pass()?))) {
        terminal::tell(format_args!("note: {}: {note}", case.name));
    }
    if args.filter.is_none() {
        suite::tell_of_strays(&job.specs, &shared.producer.context.machine);
    }
    if let Some(warnings) = collector.result(KERNEL_LOG) {
        terminal::tell(formats::case_report(warnings));
        return Ok(ExitCode::from(FAILED));
    }
    Ok(conclusion.exit_code())
}

/// Returns the cases, and a failing test for each spec that does not load.
fn load(args: &Arguments, job: &Job, producer: &Producer) -> (Vec<SuiteCase>, Vec<Trial>) {
    // nextest starts a process for each case, so loading every spec each time would add up.
    let wanted = CaseFilter { filters: args.filter.iter().cloned().collect(), exact: args.exact, shard: None };
    let (mut entries, mut broken) = (Vec::new(), Vec::new());
    for (index, spec) in job.specs.iter().enumerate().filter(|(_, spec)| wanted.may_reach(&spec.name)) {
        match spec.load(&producer.context.machine) {
            Ok(cases) => entries.extend(cases.into_iter().map(|case| SuiteCase { spec: index, case })),
            Err(report) => {
                // Asking for one of its cases must not come to "0 tests, ok".
                let asked = args.filter.as_ref().filter(|filter| filter.starts_with(&format!("{}[", spec.name)));
                broken.push(Trial::test(asked.unwrap_or(&spec.name), move || Err(printable(&report).into())));
            }
        }
    }
    (entries, broken)
}

fn test(entry: &SuiteCase, shared: &Shared) -> Result<Completion, Failed> {
    shared.producer.run(&entry.case, &shared.collector).map_err(|error| format!("{error:#}"))?;
    let collector = shared.collector.lock().unwrap_or_else(PoisonError::into_inner);
    let result = collector.result(&entry.case.name).ok_or("not run, because results can no longer be stored")?;
    let reason = one_line(result.reason.as_deref().unwrap_or_default());
    match result.verdict {
        Verdict::Pass => Ok(Completion::Completed),
        Verdict::Skip => Ok(Completion::ignored_with(reason)),
        Verdict::Xfail => Ok(Completion::ignored_with(format!("xfail: {reason}"))),
        Verdict::Fail | Verdict::Error => Err(formats::case_report(result).into()),
    }
}

fn profile() -> Result<Option<Profile>> {
    let Some(path) = setting("PERFSPEC_RUNNER") else { return Ok(None) };
    let name = if path.is_file() { path.display().to_string() } else { env::var("PERFSPEC_RUNNER")? };
    Profile::load(&name).map(Some)
}

/// Returns a path from the environment. cargo starts a test in its package's folder, but leaves `PWD` where the user
/// was.
fn setting(name: &str) -> Option<PathBuf> {
    let value = env::var_os(name).filter(|value| !value.is_empty())?;
    Some(env::var_os("PWD").map(PathBuf::from).filter(|folder| folder.is_dir()).unwrap_or_default().join(value))
}

/// Returns `harness/../specs` as `specs`, for the sake of reports.
fn tidy(folder: &Path) -> PathBuf {
    let parent = folder.parent().and_then(|parent| parent.canonicalize().ok());
    parent.zip(folder.file_name()).map_or_else(|| folder.to_owned(), |(parent, name)| parent.join(name))
}
