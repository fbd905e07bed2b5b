//! `perfspec explore`.

use super::Status;
use super::permissions::Permissions;
use super::report::{Format, Live};
use super::site::Site;
use crate::host::machine::Machine;
use crate::results::{Folder, Run, formats};
use crate::run::{Collector, Job, Options, Snapshots};
use crate::suite::{self, Shard, SpecFile};
use crate::util::{self, terminal};
use anyhow::{Context, Result, anyhow};
use clap::value_parser;
use perfspec_core::explore::Explorer;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  perfspec vm --kernel old --kernel new -- explore --seed 1 --cases 3000 --out results
  perfspec diff results/old results/new
  perfspec explore --seed 7 --focus inherit --focus refresh --out results")]
pub struct Args {
    /// A seed gives the same specs everywhere
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// How many specs to write. More cases add to those of a smaller number
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=100_000))]
    cases: u32,
    /// The result folder, which also gets the specs
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Only specs that hold this text, such as a key or a step; repeat it to want several
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    focus: Vec<String>,
    /// Specs that use what this one uses
    #[arg(long, value_name = "SPEC")]
    like: Option<PathBuf>,
    /// Only every Nth of the cases, from the Ith on
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run each case N times; it fails if their transcripts differ
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=1_000_000))]
    repeat: u32,
    /// Cases to run at a time [default: one per CPU; 1 under `vm`]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    #[command(flatten)]
    permissions: Permissions,
}

pub fn run(args: &Args, sites: &[Site]) -> Result<Status> {
    util::interrupt::watch()?;
    let specs = args.generate()?;
    let mut runs = Vec::new();
    for (site, folder) in sites.iter().zip(super::run::claim_folders(&args.out, sites)?) {
        site.announce()?;
        let files = write_specs(&args.out.join(&site.label).join("specs"), &specs)?;
        runs.push(args.run_at(site, files, folder)?);
    }
    super::print_verdict(&formats::pretty::summary(&runs))?;
    Ok(super::run::status(&runs, false))
}

impl Args {
    /// Gives each spec's path below the `specs` folder, and its text.
    fn generate(&self) -> Result<Vec<(PathBuf, String)>> {
        let like = self.like.as_deref().map(features_of).transpose()?.unwrap_or_default();
        // Cases that were narrowed in another way are other cases, so they get other names.
        let narrowing = [self.focus.join("\n"), like.join("\n")].join("\0");
        let mark = if narrowing.len() > 1 { format!("-{}", &util::digest(narrowing)[..6]) } else { String::new() };
        let explorer = Explorer { seed: self.seed, focus: self.focus.clone(), like };
        let Shard { index, count } = self.shard.unwrap_or(Shard { index: 1, count: 1 });
        anyhow::ensure!(
            index <= self.cases as usize,
            "shard {index}/{count} is empty, as there are only {} cases",
            self.cases
        );
        let spec = |number: u32| {
            let text = explorer.case(number.into()).with_context(|| {
                format!(
                    "no generated spec holds `{}`; give keys or steps as a spec spells them",
                    self.focus.join("` and `")
                )
            })?;
            Ok((PathBuf::from(format!("seed{}{mark}/{number:05}.yaml", self.seed)), text))
        };
        (index as u32..=self.cases).step_by(count).map(spec).collect()
    }

    fn run_at(&self, site: &Site, files: Vec<SpecFile>, folder: Folder) -> Result<Run> {
        let job = Job {
            repeat: self.repeat,
            jobs: self.jobs.map(usize::from),
            identifies: true,
            ..self.permissions.job(files)?
        };
        let (command, changes_host, unplugs) = (site.command.clone(), job.allow_host_changes, job.allow_hotplug);
        let rerun = Box::new(move |spec: &SpecFile, _: &str| {
            let path = spec.path.to_string_lossy();
            let words = ["run", &path, "--no-snapshots", "--show"]
                .into_iter()
                .chain(changes_host.then_some("--allow-host-changes"))
                .chain(unplugs.then_some("--allow-hotplug"));
            terminal::shell_line(command.iter().map(String::as_str).chain(words))
        });
        let live = Some(Box::new(Live::new(Format::Pretty, false).only_failures()) as _);
        let options = Options {
            snapshots: Snapshots::Ignore,
            fail_fast: false,
            out: Some(folder.of_generated(self.shard)),
            live,
            rerun,
        };
        let mut collector = Collector::new(&job, options);
        site.run(&job, &mut collector)?;
        Ok(Run { label: site.label.clone(), ..collector.finish()? })
    }
}

fn features_of(path: &Path) -> Result<Vec<String>> {
    let mut features = Vec::new();
    for file in suite::discover(&[path.to_owned()])? {
        let cases =
            file.load(&Machine::new(false)).map_err(|report| anyhow!("cannot use {}\n\n{report}", path.display()))?;
        features.extend(cases.iter().flat_map(|case| perfspec_core::spec::features(&case.spec)));
    }
    features.sort();
    features.dedup();
    Ok(features)
}

/// Replaces the specs of an earlier exploration, and touches no others.
fn write_specs(folder: &Path, specs: &[(PathBuf, String)]) -> Result<Vec<SpecFile>> {
    let paths: Vec<PathBuf> = specs.iter().map(|(path, _)| folder.join(path)).collect();
    let write = || {
        if let Some(own) = paths.first().and_then(|path| path.parent()) {
            _ = fs::remove_dir_all(own);
            fs::create_dir_all(own)?;
        }
        paths.iter().zip(specs).try_for_each(|(path, (_, text))| fs::write(path, text))
    };
    write().with_context(|| format!("cannot write the specs to {}", folder.display()))?;
    suite::discover(&paths)
}
