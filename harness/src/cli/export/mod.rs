//! `perfspec export`.

mod trial;

use super::Status;
use super::filter::FilterArgs;
use super::permissions::{Permissions, for_search};
use super::site::Site;
use crate::export::{Refusal, Reproducer, kselftest, report};
use crate::host::machine::Machine;
use crate::run::Job;
use crate::suite::{self, SuiteCase};
use crate::util::files::{self, Kind, Output, Seal};
use crate::util::{self, terminal};
use anyhow::{Result, bail, ensure};
use perfspec_core::spec::Commit;
use std::io::Write;
use std::path::PathBuf;
use trial::Verified;

const EXPORTED: Kind = Kind::Sealed(Seal { command: "export", comment: "//" });

#[derive(clap::Args)]
#[command(after_help = "Examples:
  perfspec export specs/faults.yaml -o faults.c && cc -o faults faults.c && ./faults
  perfspec export --builtin --exact --filter 'ring::wrap_sample[direction=forward]' -o wrap.c
  perfspec export specs --out-dir programs
  perfspec export --kselftest specs/faults.yaml -o faults_test.c
  perfspec vm --kernel good --kernel bad -- export --report specs/faults.yaml -o report.txt")]
pub struct Args {
    #[command(flatten)]
    specs: super::specs::Specs,
    #[command(flatten)]
    filter: FilterArgs,
    /// Write a test for the kernel's kselftest_harness.h, with a variant for each case of the spec
    #[arg(long)]
    kselftest: bool,
    /// Draft a bug report that ends with the program. Nothing is sent
    #[arg(long, conflicts_with = "kselftest")]
    report: bool,
    /// The commit that caused the bug, for the report, as in '0123456789ab ("perf: Its subject")'
    #[arg(long, value_name = "COMMIT", requires = "report", value_parser = commit)]
    introduced_by: Option<String>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a file for each case to this folder, or for each spec with --kselftest
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    out_dir: Option<PathBuf>,
    #[command(flatten)]
    permissions: Permissions,
}

fn commit(text: &str) -> Result<String, &'static str> {
    let commit = Commit(text.trim().to_owned());
    commit
        .id()
        .is_some()
        .then_some(commit.0)
        .ok_or("it must start with the commit's id, of at least 7 hexadecimal digits")
}

pub fn run(args: &Args, sites: &[Site]) -> Result<Status> {
    util::interrupt::watch()?;
    let job = for_search(args.permissions.job(args.specs.find()?)?, sites);
    let target = sites[0].target();
    ensure!(
        sites.iter().all(|site| site.target() == target),
        "a program is for one architecture and page size, and these kernels differ in that"
    );
    let machine = Machine::loading_for(target);
    let entries = suite::load(&job.specs, &args.filter.to_filter(), &machine)?;
    let files: Vec<&[SuiteCase]> = entries.chunk_by(|one, next| args.kselftest && one.spec == next.spec).collect();
    let name = |cases: &[SuiteCase]| {
        if args.kselftest { job.specs[cases[0].spec].name.clone() } else { cases[0].case.name.clone() }
    };
    if args.out_dir.is_none() && files.len() > 1 {
        let names = Vec::from_iter(files.iter().take(30).map(|cases| name(cases))).join("\n  ");
        let (what, how) = if args.kselftest { ("spec", "--filter") } else { ("case", "--exact --filter") };
        bail!("this takes one {what}, unless you pass --out-dir; pick one with {how} NAME, such as:\n  {names}");
    }
    ensure!(args.introduced_by.is_none() || files.len() == 1, "--introduced-by takes one case");
    let outputs = files.iter().map(|cases| args.claim(&name(cases), &job)).collect::<Result<Vec<_>>>()?;

    let foreseen = Vec::from_iter(entries.iter().map(|entry| Reproducer::foresee(&entry.case, &machine)));
    let mut verified = trial::verify(foreseen, args.kselftest, &job, sites)?.into_iter();
    let mut status = Status::Success;
    for (cases, output) in files.into_iter().zip(outputs) {
        let mut written = args.write(&name(cases), Vec::from_iter(verified.by_ref().take(cases.len())));
        if let (true, Ok((text, _))) = (args.kselftest, &written)
            && let Err(refusal) = trial::check_kselftest(text, cases[0].case.spec.target)?
        {
            written = Err((0, refusal));
        }
        match written {
            Ok((text, notes)) => {
                match output {
                    Some(output) => output.write(&text)?,
                    None => std::io::stdout().write_all(text.as_bytes())?,
                }
                notes.into_iter().for_each(terminal::tell);
            }
            Err((index, refusal)) => {
                let case = &cases[index].case;
                terminal::tell(format_args!("error: {}: {}", case.name, refusal.explain(&case.spec.source)));
                if cases.len() > 1 {
                    terminal::tell("  to write the other cases of the spec, leave this one out with --exclude");
                }
                status = Status::Trouble;
            }
        }
    }
    Ok(status)
}

impl Args {
    fn claim(&self, name: &str, job: &Job) -> Result<Option<Output>> {
        let extension = if self.report { ".txt" } else { ".c" };
        let file = files::safe_name(&name.replace("::", if self.kselftest { "_" } else { "." })) + extension;
        let path = self.out_dir.as_ref().map(|folder| folder.join(file)).or_else(|| self.output.clone());
        path.map(|path| Output::claim(path, EXPORTED, &job.inputs())).transpose()
    }

    /// Returns the text of one file, and what to tell the user about it. The error has the index of the refused case.
    fn write(
        &self,
        name: &str,
        cases: Vec<Result<Verified<'_>, Refusal>>,
    ) -> Result<(String, Vec<String>), (usize, Refusal)> {
        let cases = cases.into_iter().enumerate().map(|(index, case)| case.map_err(|refusal| (index, refusal)));
        let mut cases = cases.collect::<Result<Vec<_>, _>>()?;
        let notes = Vec::from_iter(cases.iter().map(Verified::summary));
        let text = if self.kselftest {
            kselftest::write(name, &Vec::from_iter(cases.into_iter().map(|case| case.reproducer)))?
        } else if self.report {
            self.draft_report(&cases[0]).map_err(|refusal| (0, refusal))?
        } else {
            cases.remove(0).program.text
        };
        Ok((text, notes))
    }

    fn draft_report(&self, verified: &Verified<'_>) -> Result<String, Refusal> {
        if verified.tried.iter().all(report::Tried::passes) {
            let why = verified.skipped.first().map_or("it passes here".to_owned(), Clone::clone);
            let help = "run `export --report` on a kernel that has the bug, best as `perfspec vm --kernel GOOD --kernel BAD -- export --report ...`";
            return Err(Refusal::of(format!("a report of a case that has not failed: {why}")).help(help));
        }
        Ok(report::write(verified.reproducer.case, &verified.program, &verified.tried, self.introduced_by.as_deref()))
    }
}
