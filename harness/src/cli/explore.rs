//! `perfspec explore`.

use super::Status;
use super::format::Format;
use super::live::Console;
use super::permissions::{Permissions, for_search};
use super::site::Site;
use crate::host::machine::Machine;
use crate::results::invocation::{Flag, Invocation};
use crate::results::{Folder, Run, formats};
use crate::run::{Collector, Job, Options, Snapshots};
use crate::suite::{self, Shard, SpecFile};
use crate::util;
use crate::util::files::{self, Inputs, Kind, Leftover, Output, Seal};
use anyhow::{Context, Result, anyhow, ensure};
use clap::value_parser;
use perfspec_core::explore::Explorer;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

const GENERATED: Kind = Kind::Sealed(Seal { command: "explore", comment: "#" });

#[derive(clap::Args)]
#[command(after_help = "Examples:
  perfspec vm --kernel old --kernel new -- explore --seed 1 --cases 3000 --out results
  perfspec diff results/old results/new
  perfspec explore --seed 7 --focus inherit --focus refresh --out results")]
pub struct Args {
    /// The random seed. One seed generates the same specs on every machine
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// How many specs to generate. A larger number keeps the specs of a smaller one, and adds more
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=100_000))]
    cases: u32,
    /// The result folder. The specs are written there too
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Generate only specs that contain this text, such as a key or a step; repeat it to require several
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    focus: Vec<String>,
    /// Generate specs that use the same features as this spec
    #[arg(long, value_name = "SPEC")]
    like: Option<PathBuf>,
    /// Run only every Nth case, starting with the Ith
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run each case N times; a case fails if its transcripts differ
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=1_000_000))]
    repeat: u32,
    /// How many cases to run at once [default: one per CPU; 1 under `vm`]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    #[command(flatten)]
    permissions: Permissions,
}

pub fn run(args: &Args, sites: &[Site]) -> Result<Status> {
    util::interrupt::watch()?;
    let specs = args.generate()?;
    let like = suite::discover(args.like.as_slice())?;
    let inputs = suite::inputs(&like, []);
    let folders = sites.iter().map(|site| SpecFolder::claim(&args.out.join(&site.label), &specs, &inputs));
    let spec_folders = folders.collect::<Result<Vec<_>>>()?;
    let folders = super::run::claim_folders(&args.out, sites, false, &inputs)?;
    let mut runs = Vec::new();
    for ((site, mut spec_folder), folder) in sites.iter().zip(spec_folders).zip(folders) {
        site.announce()?;
        let files = spec_folder.fill(&inputs)?;
        runs.push(args.run_at(site, files, folder)?);
        // The earlier specs go only now, because the earlier results refer to them and are kept if nothing ran.
        Leftover::remove_all(&spec_folder.earlier, &inputs)?;
    }
    super::print_verdict(&formats::pretty::summary(&runs))?;
    Ok(super::run::status(&runs, false))
}

impl Args {
    /// Returns each spec's path below the `specs` folder, and its text.
    fn generate(&self) -> Result<Vec<(PathBuf, String)>> {
        let like = self.like.as_deref().map(features_of).transpose()?.unwrap_or_default();
        // Other values of --focus or --like give other specs, so those get a folder of their own.
        let narrowing = [self.focus.join("\n"), like.join("\n")].join("\0");
        let mark = if narrowing.len() > 1 { format!("-{}", &util::digest(narrowing)[..6]) } else { String::new() };
        let explorer = Explorer { seed: self.seed, focus: self.focus.clone(), like };
        let Shard { index, count } = self.shard.unwrap_or(Shard { index: 1, count: 1 });
        ensure!(index <= self.cases as usize, "shard {index}/{count} is empty, as there are only {} cases", self.cases);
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
            is_stored: true,
            ..for_search(self.permissions.job(files)?, std::slice::from_ref(site))
        };
        let options = ["no-snapshots", "show"].map(Flag::switch).into_iter().chain(job.flags(None)).collect();
        let invocation = Invocation { guest: site.guest.clone(), options, ..Invocation::default() };
        let live = Some(Console::new(Format::Pretty).only_failures().live(&site.label));
        let options = Options {
            snapshots: Snapshots::Ignore,
            fail_fast: false,
            out: Some(folder.of_generated(self.shard)),
            live,
            invocation,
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

/// The folder of one seed's specs, with the files to remove from it and to write to it.
struct SpecFolder<'a> {
    earlier: Vec<Leftover>,
    specs: Vec<(PathBuf, &'a str)>,
}

impl<'a> SpecFolder<'a> {
    /// Finds the specs of an earlier exploration, and refuses if any other file is in the way of a new spec.
    fn claim(out: &Path, specs: &'a [(PathBuf, String)], inputs: &Inputs) -> Result<SpecFolder<'a>> {
        let specs = Vec::from_iter(specs.iter().map(|(path, text)| (out.join("specs").join(path), text.as_str())));
        let folder = specs.first().and_then(|(path, _)| path.parent()).context("there is no spec to write")?;
        let found = files::paths_in(folder).with_context(|| format!("cannot read {}", folder.display()))?;
        let earlier = Vec::from_iter(found.iter().filter_map(|path| Leftover::at(path, GENERATED)));
        earlier.iter().try_for_each(|leftover| leftover.check(inputs))?;
        let going = HashSet::<&PathBuf>::from_iter(earlier.iter().map(|leftover| &leftover.path));
        for (path, _) in specs.iter().filter(|(path, _)| !going.contains(path)) {
            Output::claim(path, GENERATED, inputs)?;
        }
        Ok(SpecFolder { earlier, specs })
    }

    /// Writes the new specs. `earlier` then holds only the old specs that were not replaced.
    fn fill(&mut self, inputs: &Inputs) -> Result<Vec<SpecFile>> {
        let paths = Vec::from_iter(self.specs.iter().map(|(path, _)| path.clone()));
        let needed = HashSet::<&PathBuf>::from_iter(&paths);
        let replaced = Vec::from_iter(self.earlier.extract_if(.., |old| needed.contains(&old.path)));
        Leftover::remove_all(&replaced, inputs)?;
        let mut removed = HashMap::<_, _>::from_iter(replaced.into_iter().map(|old| (old.path, old.metadata)));
        for (path, text) in &self.specs {
            Output::new(path, GENERATED).in_place_of(removed.remove(path)).unsynced().write(text)?;
        }
        suite::discover(&paths)
    }
}
