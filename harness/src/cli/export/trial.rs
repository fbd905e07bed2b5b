//! Runs the cases to see what fails, and then builds and runs their programs to see that they agree.

use crate::cli::site::Site;
use crate::export::report::Tried;
use crate::export::{Program, Refusal, Reproducer, agreement, kselftest};
use crate::host::machine::janitor::ScratchFolder;
use crate::host::program::{Standalone, build};
use crate::results::{CaseResult, Run};
use crate::run::{Collector, Job, Options, Snapshots};
use crate::suite::CaseFilter;
use crate::suite::case::without_core_type;
use anyhow::{Result, anyhow};
use perfspec_arch::Target;
use perfspec_core::judge::{Failure, Verdict};
use perfspec_core::spec::expect::SnapshotKind;
use perfspec_records::text::counted;
use std::process::Command;
use std::time::Duration;

/// How often the case and its program run on each kernel.
const RUNS: usize = 3;
/// A program ends a hang by itself at the spec's timeout, and may start over for ten seconds.
const GRACE: Duration = Duration::from_secs(30);

/// A program that has agreed with its case on every kernel on which the case ran.
pub struct Verified<'a> {
    pub reproducer: Reproducer<'a>,
    pub program: Program,
    pub tried: Vec<Tried>,
    /// Why the case did not run on the other kernels.
    pub skipped: Vec<String>,
    built: Standalone,
}

type Attempts<T> = Vec<Result<T, Refusal>>;

/// With `checks_all`, a program also checks the expectations that do not show the bug.
pub fn verify<'a>(
    foreseen: Attempts<Reproducer<'a>>,
    checks_all: bool,
    job: &Job,
    sites: &[Site],
) -> Result<Attempts<Verified<'a>>> {
    let cases = Vec::from_iter(foreseen.iter().flatten().map(|own| own.case.name.as_str()));
    let sites = if cases.is_empty() { &[] } else { sites };
    let runs = sites.iter().map(|site| run_cases(&cases, job, site)).collect::<Result<Vec<_>>>()?;
    let folder = ScratchFolder::new()?;
    let mut all = Vec::new();
    for (index, attempt) in foreseen.into_iter().enumerate() {
        let mut attempt = attempt.and_then(|reproducer| focus(reproducer, &runs));
        attempt.iter_mut().filter(|_| checks_all).for_each(Reproducer::check_the_rest);
        all.push(match attempt {
            Ok(reproducer) => build(reproducer, &folder, index)?,
            Err(refusal) => Err(refusal),
        });
    }
    for (site, run) in sites.iter().zip(&runs) {
        try_programs(&mut all, job, site, run)?;
    }
    Ok(all)
}

fn run_cases(names: &[&str], job: &Job, site: &Site) -> Result<Run> {
    let selection = CaseFilter {
        filters: Vec::from_iter(names.iter().map(|&name| name.to_owned())),
        exact: true,
        ..CaseFilter::default()
    };
    let job = Job { selection, repeat: RUNS as u32, ..job.clone() };
    let options = Options {
        snapshots: Snapshots::Compare,
        fail_fast: false,
        out: None,
        live: None,
        invocation: Default::default(),
    };
    let mut collector = Collector::new(&job, options);
    site.run(&job, &mut collector)?;
    collector.finish()
}

fn result_in<'r>(run: &'r Run, reproducer: &Reproducer<'_>) -> Option<&'r CaseResult> {
    let name = &reproducer.case.name;
    run.cases.iter().find(|result| result.name == *name || without_core_type(&result.name) == *name)
}

fn focus<'a>(reproducer: Reproducer<'a>, runs: &[Run]) -> Result<Reproducer<'a>, Refusal> {
    let mut failures: Vec<Vec<&Failure>> = Vec::new();
    for (run, result) in runs.iter().filter_map(|run| Some((run, result_in(run, &reproducer)?))) {
        agreement::check_result(result, &run.header.machine.kernel)?;
        failures.push(agreement::failures(result));
    }
    reproducer.focus(&failures.concat())
}

/// Builds the program with this index. The outer error is for a machine that cannot build any program.
fn build<'a>(
    reproducer: Reproducer<'a>,
    folder: &ScratchFolder,
    index: usize,
) -> Result<Result<Verified<'a>, Refusal>> {
    let program = match reproducer.program() {
        Ok(program) => program,
        Err(refusal) => return Ok(Err(refusal)),
    };
    let source = folder.write(&format!("{index}/repro.c"), &program.text)?;
    let path = source.with_extension("");
    if let Err(refusal) = compile(reproducer.case.spec.target, |compiler| compiler.arg("-o").arg(&path).arg(&source))? {
        return Ok(Err(refusal));
    }
    let spec = &reproducer.case.spec;
    let built = Standalone {
        path,
        claims: reproducer.plan.claims.clone(),
        cgroups: spec.names.cgroups.clone(),
        time_limit: spec.timeout + GRACE,
    };
    Ok(Ok(Verified { reproducer, program, tried: Vec::new(), skipped: Vec::new(), built }))
}

/// Checks that a kselftest builds. The kernel's harness is not at hand, so its macros are stood in for.
pub fn check_kselftest(text: &str, target: Target) -> Result<Result<(), Refusal>> {
    let folder = ScratchFolder::new()?;
    folder.write("kselftest_harness.h", kselftest::STAND_IN)?;
    let source = folder.write("test.c", text)?;
    compile(target, |compiler| compiler.arg("-fsyntax-only").arg(&source))
}

fn compile(target: Target, arguments: impl FnOnce(&mut Command) -> &mut Command) -> Result<Result<(), Refusal>> {
    let complaint = build::run_compiler(target, arguments).map_err(|missing| {
        anyhow!("`export` builds each program to try it, but {}; {}", missing.why, missing.remedy)
    })?;
    let refusal =
        Refusal::of("a program that does not build here; it needs glibc and the headers of Linux 5.15 or later");
    Ok(complaint.map_or(Ok(()), |complaint| Err(refusal.help(complaint))))
}

/// Runs each program whose case ran at the site, and refuses those that disagree.
fn try_programs(all: &mut Attempts<Verified<'_>>, job: &Job, site: &Site, run: &Run) -> Result<()> {
    let ran = |own: &Verified| result_in(run, &own.reproducer).filter(|result| result.verdict != Verdict::Skip);
    let programs = all.iter().flatten().filter(|own| ran(own).is_some()).flat_map(|own| vec![own.built.clone(); RUNS]);
    let ended = site.run_programs(job, &Vec::from_iter(programs))?;
    let (mut ended, machine) = (ended.chunks(RUNS), &run.header.machine);
    for attempt in all {
        let Ok(own) = attempt else { continue };
        let Some((result, ended)) = ran(own).and_then(|result| Some((result, ended.next()?))) else {
            let reason = result_in(run, &own.reproducer).and_then(|result| result.reason.as_deref());
            own.skipped.push(format!("on Linux {} the case {}", machine.kernel, reason.unwrap_or("does not exist")));
            continue;
        };
        match ended
            .iter()
            .try_for_each(|ended| agreement::check((&own.reproducer, &own.program), result, ended, &machine.kernel))
        {
            Ok(()) => {
                let boot_arguments = site
                    .vm
                    .iter()
                    .flat_map(|vm| &vm.settings.append)
                    .map(|text| crate::util::secrets::without_secrets(text));
                let boot_arguments = Vec::from_iter(boot_arguments).join(" ");
                own.tried.push(Tried {
                    machine: machine.clone(),
                    result: result.clone(),
                    output: ended[0].output.clone(),
                    boot_arguments,
                });
            }
            Err(refusal) => *attempt = Err(refusal),
        }
    }
    Ok(())
}

impl Verified<'_> {
    /// Says what the program checks, and where it was tried.
    pub fn summary(&self) -> String {
        let (case, checked) = (self.reproducer.case, self.reproducer.checked_count());
        let checks = match (checked, case.spec.expect.len()) {
            (0, _) => "how each call ends".to_owned(),
            (_, all) => format!("{checked} of {}", counted(all, "expectation")),
        };
        let mut lines = vec![format!("{}: exported a program that checks {checks}", case.name)];
        for tried @ Tried { machine, .. } in &self.tried {
            let verb = if tried.passes() { "passes" } else { "fails" };
            lines.push(format!("on Linux {} the program {verb}, as the case does", machine.kernel));
        }
        lines.extend(self.skipped.iter().map(|why| format!("the program was not tried, because {why}")));
        lines.extend(
            self.reproducer
                .left_out
                .iter()
                .map(|refusal| format!("it leaves out a check, because C cannot simply say {}", refusal.what)),
        );
        let unchecked = [(case.spec.snapshot.kind != SnapshotKind::None, "the snapshot"), (case.spec.laws, "the laws")];
        lines.extend(
            unchecked.iter().filter(|(applies, _)| *applies).map(|(_, what)| format!("it does not check {what}")),
        );
        lines.extend(
            self.program.commands.iter().map(|command| format!("it changes no setting, and may ask for `{command}`")),
        );
        lines.join("\n  ")
    }
}
