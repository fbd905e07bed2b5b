//! The suite under `cargo test` and nextest: one test per case.

mod settings;

use crate::results::{self, Folder, KERNEL_LOG, Run, formats};
use crate::run::{Collector, Job, Options, Producer, Snapshots};
use crate::suite::snapshot::InstaAssertion;
use crate::suite::{self, BuiltinFiles, CaseFilter, SpecFile, SuiteCase};
use crate::util::terminal;
use anyhow::Result;
use libtest_mimic::{Arguments, Completion, Failed, Trial};
use perfspec_core::judge::Verdict;
use perfspec_records::text::{one_line, printable};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

/// The `main` of a test with `harness = false`. The macro makes one test for each case below the folder, whose path is
/// relative to the package's `Cargo.toml`. Add `builtin` to include the built-in suite, or give only `builtin` to run
/// only the built-in suite.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     perfspec::test_specs!("specs", builtin)
/// }
/// ```
#[macro_export]
macro_rules! test_specs {
    (builtin) => {
        $crate::test_specs!(@of ::std::option::Option::None, $crate::builtin_files!())
    };
    ($folder:expr, builtin $(,)?) => {
        $crate::test_specs!(@of $crate::test_specs!(@at $folder), $crate::builtin_files!())
    };
    (@at $folder:expr) => {
        ::std::option::Option::Some(::std::path::Path::new(::std::env!("CARGO_MANIFEST_DIR")).join($folder))
    };
    (@of $folder:expr, $builtin:expr) => {
        $crate::macro_support::test_specs(
            $folder,
            $builtin,
            ::std::env!("CARGO_CRATE_NAME"),
            |name, transcript| $crate::macro_support::assert_snapshot!(name, transcript),
        )
    };
    ($folder:expr $(,)?) => {
        $crate::test_specs!(@of $crate::test_specs!(@at $folder), &[])
    };
}

/// What libtest exits with when a test fails.
const FAILED: u8 = 101;
/// What `perfspec run` exits with on another kernel than the expected one.
const WRONG_KERNEL: u8 = 2;
/// The name of a failing test that is listed if every case would skip.
const NOTHING_RUNS: &str = "(no case can run)";

pub fn test_specs(
    folder: Option<PathBuf>,
    builtin: BuiltinFiles,
    test_name: &'static str,
    assertion: InstaAssertion,
) -> ExitCode {
    crate::run::roles::take_over_if_asked();
    suite::set_builtin(builtin);
    let folders = Vec::from_iter(folder.as_deref().map(tidy));
    let specs = if builtin.is_empty() { suite::discover(&folders) } else { suite::with_builtin(&folders) };
    specs.and_then(|specs| run(&Arguments::from_args(), specs, test_name, assertion)).unwrap_or_else(|error| {
        terminal::tell(format_args!("error: {error:#}"));
        ExitCode::from(FAILED)
    })
}

/// The state that the tests share. libtest-mimic requires it to be `'static`.
struct Shared {
    producer: Producer,
    collector: Mutex<&'static mut Collector>,
}

fn run(args: &Arguments, specs: Vec<SpecFile>, test_name: &'static str, assertion: InstaAssertion) -> Result<ExitCode> {
    let (mut job, resumes) = (settings::job(specs)?, settings::resumes()?);
    // Under nextest, one separate test checks the warnings since boot. Otherwise one warning would fail every case.
    let is_log_a_test = settings::is_under_nextest() && job.profile.is_some();
    let is_asked_for = |name: &str| args.exact && args.filter.as_deref() == Some(name);
    job.log_is_checked_elsewhere = is_log_a_test && !is_asked_for(KERNEL_LOG);
    let producer = Producer::new(&job);
    if let Err(error) = producer.check_kernel() {
        terminal::tell(format_args!("error: {error:#}"));
        // Claiming the folder marks the earlier results, so they cannot be mistaken for this run's.
        if let Some(path) = settings::out().filter(|path| results::is_folder(path) && !resumes) {
            Folder::claim(&path, None, &job.inputs())?;
        }
        return Ok(ExitCode::from(WRONG_KERNEL));
    }
    let (entries, mut trials) = load(args, &job, &producer, is_asked_for(NOTHING_RUNS));

    // nextest shows a skip at run time as a pass, so the listing marks those that can be foreseen.
    let foreseen_skip = |entry: &SuiteCase| {
        let forbids =
            |missing: &_| job.profile.as_ref().and_then(|profile| profile.forbids_skip(&entry.case.name, missing));
        entry.case.foreseen_skip(&producer.context).filter(|missing| forbids(missing).is_none())
    };
    if settings::is_under_nextest()
        && (args.list || is_asked_for(NOTHING_RUNS))
        && let Some(skips @ [_, ..]) = entries.iter().map(foreseen_skip).collect::<Option<Vec<_>>>().as_deref()
    {
        let why = settings::with_variables(&formats::nothing_ran(skips.iter().map(ToString::to_string)));
        trials.push(Trial::test(NOTHING_RUNS, move || Err(why.into())));
    }
    if is_log_a_test && args.list {
        trials.push(Trial::test(KERNEL_LOG, || Ok(())));
    }
    let stand_in = |entry: &SuiteCase| {
        Trial::test(&entry.case.name, || Ok(())).with_ignored_flag(args.ignored && foreseen_skip(entry).is_some())
    };
    let chosen: Vec<SuiteCase> = entries.into_iter().filter(|entry| !args.is_filtered_out(&stand_in(entry))).collect();
    if args.list || (chosen.is_empty() && !is_asked_for(KERNEL_LOG)) {
        trials.extend(chosen.iter().map(stand_in));
        return Ok(libtest_mimic::run(args, trials).exit_code());
    }

    crate::util::interrupt::watch()?;
    let out = settings::claim_out(&job, resumes)?;
    let invocation = settings::invocation(test_name, &job);
    let options = Options { snapshots: Snapshots::Insta(assertion), fail_fast: false, out, live: None, invocation };
    let mut collector = Collector::new(&job, options);
    collector.resume(&mut job)?;
    let collector = Mutex::new(Box::leak(Box::new(collector)));
    let shared: &Shared = Box::leak(Box::new(Shared { producer, collector }));
    shared.producer.plan(chosen.iter(), &shared.collector)?;
    shared.producer.try_suspects(&job, &chosen, &shared.collector)?;
    trials.extend(chosen.into_iter().map(|entry| {
        Trial::ignorable_test(entry.case.name.clone(), move || test(&entry, shared)).with_ignored_flag(args.ignored)
    }));
    let conclusion = libtest_mimic::run(args, trials);

    let run = shared.collector.lock().unwrap_or_else(PoisonError::into_inner).finish()?;
    if args.filter.is_none() {
        suite::warn_of_strays(&job.specs, job.profile.as_ref(), &shared.producer.context.machine);
    }
    Ok(if holds_as_a_whole(&run) { conclusion.exit_code() } else { ExitCode::from(FAILED) })
}

/// Prints the findings that belong to no single test, and returns whether the run may still pass.
fn holds_as_a_whole(run: &Run) -> bool {
    formats::warn_if_log_unchecked(run);
    for (case, known) in run.cases.iter().filter_map(|case| Some((case, case.unexpected_pass.as_ref()?))) {
        terminal::tell(format_args!("note: {}: {}", case.name, known.unexpected_pass()));
    }
    let warnings = run.cases.iter().find(|case| case.name == KERNEL_LOG);
    warnings.iter().for_each(|warnings| terminal::tell(formats::case_report(warnings)));
    let nothing_ran = run.why_nothing_ran().filter(|_| !settings::is_under_nextest());
    nothing_ran.iter().for_each(|why| terminal::tell(format_args!("error: {}", settings::with_variables(why))));
    formats::pretty::known_bugs(run).lines().for_each(terminal::tell);
    nothing_ran.is_none() && warnings.is_none_or(|warnings| !warnings.is_bad())
}

/// Returns the cases, and a failing test for each spec that does not load.
fn load(args: &Arguments, job: &Job, producer: &Producer, takes_all: bool) -> (Vec<SuiteCase>, Vec<Trial>) {
    // nextest starts a process for each case, so loading every spec each time would add up.
    let filters = args.filter.iter().filter(|_| !takes_all).cloned().collect();
    let selection = CaseFilter { filters, exact: args.exact, ..CaseFilter::default() };
    let (mut entries, mut broken) = (Vec::new(), Vec::new());
    for (index, spec) in job.specs.iter().enumerate().filter(|(_, spec)| selection.may_reach(&spec.name)) {
        match spec.load(&producer.context.machine) {
            Ok(cases) => entries.extend(cases.into_iter().map(|case| SuiteCase { spec: index, case })),
            Err(report) => {
                // A request for one case of a broken spec must fail, and not report "0 tests, ok".
                let asked = args.filter.as_ref().filter(|filter| filter.starts_with(&format!("{}[", spec.name)));
                broken.push(Trial::test(asked.unwrap_or(&spec.name), move || Err(printable(&report).into())));
            }
        }
    }
    suite::leave_out_unrequested(&mut entries, &selection);
    (entries, broken)
}

fn test(entry: &SuiteCase, shared: &Shared) -> Result<Completion, Failed> {
    let collector = || shared.collector.lock().unwrap_or_else(PoisonError::into_inner);
    // In a resumed run, the case may have its result already.
    if collector().result(&entry.case.name).is_none() {
        shared.producer.run(&entry.case, &shared.collector).map_err(|error| format!("{error:#}"))?;
    }
    let collector = collector();
    let result = collector.result(&entry.case.name).ok_or("not run, because results can no longer be stored")?;
    let reason = one_line(result.reason.as_deref().unwrap_or_default());
    match result.verdict {
        Verdict::Pass => Ok(Completion::Completed),
        Verdict::Skip => Ok(Completion::ignored_with(settings::with_variables(&reason))),
        Verdict::Xfail => Ok(Completion::ignored_with(format!("xfail: {reason}"))),
        Verdict::Fail | Verdict::Error => Err(settings::with_variables(&formats::case_report(result)).into()),
    }
}

/// Simplifies a path such as `harness/../specs`, so that reports are easier to read.
fn tidy(folder: &Path) -> PathBuf {
    let parent = folder.parent().and_then(|parent| parent.canonicalize().ok());
    parent.zip(folder.file_name()).map_or_else(|| folder.to_owned(), |(parent, name)| parent.join(name))
}
