//! `perfspec review`.

use super::accept::{Chosen, Target};
use super::filter::NameArgs;
use super::{Status, print_verdict};
use crate::results::diff::{Cause, Comparison, text};
use anyhow::{Context, Result};
use perfspec_core::needs::{KernelRange, KernelVersion, MachineFilter};
use perfspec_records::text::{counted, one_line};
use std::collections::BTreeSet;
use std::io::stdin;
use std::path::PathBuf;

const CHOICES: &str = "  a  accept    save the new transcripts as the snapshots
  v  variant   save them as variants for the new kernel and later ones
  k  known     add the failures to the profile that --known-failures names, or else to the one that the run used
  s  skip      change nothing for this cause
  q  quit      skip this cause and all the remaining ones
";

#[derive(clap::Args)]
#[command(after_help = "Example:\n  perfspec review results/6.1 results/6.12")]
pub struct Args {
    /// The old kernel's result folder from `run --out`, or a folder that has one for each runner
    old: PathBuf,
    /// The new kernel's results
    new: PathBuf,
    #[command(flatten)]
    names: NameArgs,
    /// The runner profile to add known failures to [default: the profile that each failing runner used]
    #[arg(long, value_name = "PROFILE")]
    known_failures: Option<String>,
    /// Where to find the specs, if they have moved since the run
    #[arg(long, value_name = "PATH")]
    specs: Vec<PathBuf>,
}

enum Decision {
    Settled,
    Left,
    Quit,
}

pub fn run(args: Args) -> Result<Status> {
    crate::util::interrupt::watch()?;
    let comparison = Comparison::of_some(&args.old, &args.new, &args.names.to_filter())?;
    anyhow::ensure!(comparison.unusable.is_empty(), comparison.unusable.join("\nerror: "));
    let (causes, mut settled) = (Vec::from_iter(comparison.regression_causes()), 0);
    for (number, cause) in (1..).zip(&causes) {
        // An answer settles every case of the cause, so every case is shown.
        let cases: String = comparison.changes_of(cause).map(|change| text::entry(&comparison, change)).collect();
        print_verdict(&format!("\nCause {number} of {}\n{}{cases}", causes.len(), text::heading(&comparison, cause)))?;
        match decide(&args, &comparison, cause)? {
            Decision::Settled => settled += 1,
            Decision::Left => {}
            Decision::Quit => break,
        }
    }
    print_verdict(&format!(
        "\n{}: {settled} settled, {} left\n",
        counted(causes.len(), "cause"),
        causes.len() - settled
    ))?;
    if comparison.has_undecided() {
        print_verdict("Some results do not show whether anything got worse; `perfspec diff` lists them.\n")?;
    }
    Ok(Status::Success)
}

/// Asks until the cause is settled or skipped. If an answer cannot be carried out, the error is shown and the question
/// is asked again.
fn decide(args: &Args, comparison: &Comparison, cause: &Cause) -> Result<Decision> {
    loop {
        let Some(answer) = ask(&format!("\n{}\n{CHOICES}Which? ", one_line(&cause.summary)))? else {
            return Ok(Decision::Quit);
        };
        let targets = match answer.to_lowercase().as_str() {
            "a" | "accept" => Ok(vec![Target::default()]),
            "v" | "variant" => {
                from_new_kernel(comparison, cause).map(|scope| vec![Target { scope, ..Target::default() }])
            }
            "k" | "known" => profiles(args, comparison, cause),
            "s" | "skip" => return Ok(Decision::Left),
            "q" | "quit" => return Ok(Decision::Quit),
            _ => continue,
        };
        match targets.and_then(|targets| apply(args, comparison, cause, targets)) {
            Ok(Status::Success) => return Ok(Decision::Settled),
            Ok(_) => {}
            Err(error) => super::complain(&error),
        }
    }
}

/// Returns the line that is typed, or nothing at the end of the input.
fn ask(question: &str) -> Result<Option<String>> {
    print_verdict(question)?;
    Ok(stdin().lines().next().transpose()?.map(|line| line.trim().to_owned()))
}

fn apply(args: &Args, comparison: &Comparison, cause: &Cause, targets: Vec<Target>) -> Result<Status> {
    let (cases, mut status) = (Chosen::of_causes(comparison, &[cause], &args.new)?, Status::Success);
    for target in targets {
        let target = Target { specs: args.specs.clone(), ..target };
        status = status.max(target.apply(&cases)?);
    }
    Ok(status)
}

/// Returns a scope that starts at the oldest new kernel that shows the cause. The scope includes that kernel's whole
/// series, such as 6.12, unless it would then include an old kernel too.
fn from_new_kernel(comparison: &Comparison, cause: &Cause) -> Result<MachineFilter> {
    let new = comparison.headers_of(cause).map(|header| KernelVersion::of_release(header.release()));
    let new = new.min_by(KernelVersion::compare).context("no new kernel shows this cause")?;
    let has_old = |bound: &KernelVersion| {
        comparison.old_headers().any(|header| KernelVersion::of_release(header.release()).compare(bound).is_ge())
    };
    let oldest = [new.series(), new].into_iter().find(|bound| !has_old(bound));
    let oldest =
        oldest.context("the new kernel's release is no later than the old one's, so no range tells them apart")?;
    let kernel = KernelRange::try_from(format!(">={oldest}")).map_err(anyhow::Error::msg)?;
    Ok(MachineFilter { kernel: Some(kernel), ..MachineFilter::default() })
}

fn profiles(args: &Args, comparison: &Comparison, cause: &Cause) -> Result<Vec<Target>> {
    let classes: BTreeSet<_> = match &args.known_failures {
        Some(profile) => [Some(profile.clone())].into(),
        None => comparison.headers_of(cause).map(|header| header.runner.clone()).collect(),
    };
    let profiles: Option<Vec<String>> = classes.into_iter().collect();
    let profiles = profiles.context("these results have no runner class, so name a profile with --known-failures")?;
    let link = ask("Where is it tracked? ")?.filter(|link| !link.is_empty());
    let target = |profile| Target { known_failures: Some(profile), link: link.clone(), ..Target::default() };
    Ok(profiles.into_iter().map(target).collect())
}
