//! `perfspec probe`.

use super::Status;
use super::permissions::Changes;
use crate::host::NotRun;
use crate::host::lookup::{self, LookedUp};
use crate::host::machine::capability::State;
use crate::host::machine::pmu::amd::ibs;
use crate::host::machine::{Facts, Machine};
use crate::suite::Profile;
use anyhow::{Result, anyhow, bail};
use perfspec_core::event;
use perfspec_core::needs::Capability;
use perfspec_core::spec::syntax::Problem;
use perfspec_records::abi::attr::{self, Attr, FIELDS};
use perfspec_records::text::printable;
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::Write as _;

const JSON_VERSION: u32 = 1;

const EXAMPLES: &str = "Examples:
  perfspec probe
  perfspec probe --event cpu/mem-loads,ldlat=30/upp
  perfspec probe --emit-profile spr > ci/runners/spr.yaml";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(long, value_enum, default_value_t = Format::Pretty)]
    format: Format,
    /// Show the attr that this event string resolves to on this machine, and not the capabilities
    #[arg(long, short, value_name = "EVENT")]
    event: Vec<String>,
    /// Print a draft of a runner profile for machines like this one
    #[arg(long, value_name = "CLASS", num_args = 0..=1, default_missing_value = "my-runner")]
    #[arg(conflicts_with_all = ["format", "event"])]
    emit_profile: Option<String>,
    #[command(flatten)]
    changes: Changes,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Pretty,
    Json,
}

#[derive(Serialize)]
struct Report {
    version: u32,
    facts: Facts,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    capabilities: Vec<CapabilityReport>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    events: Vec<Event>,
}

#[derive(Serialize)]
struct CapabilityReport {
    name: String,
    description: &'static str,
    state: &'static str,
    #[serde(flatten)]
    advice: Option<Advice>,
}

#[derive(Serialize)]
struct Advice {
    why: String,
    remedy: String,
}

#[derive(Default, Serialize)]
struct Event {
    event: String,
    pmu: Option<String>,
    /// `type`, `config`, and the other fields that are not zero.
    attr: BTreeMap<&'static str, String>,
    notes: Vec<String>,
    #[serde(flatten)]
    advice: Option<Advice>,
}

pub fn run(args: Args) -> Result<Status> {
    let machine = args.changes.machine()?;
    let text = match (args.emit_profile, args.format) {
        (Some(class), _) => Profile::draft(class, &machine)?,
        (None, Format::Pretty) => printable(&pretty(&report(&machine, &args.event)?)?).into_owned(),
        (None, Format::Json) => serde_json::to_string_pretty(&report(&machine, &args.event)?)? + "\n",
    };
    std::io::stdout().write_all(text.as_bytes())?;
    Ok(Status::Success)
}

fn report(machine: &Machine, events: &[String]) -> Result<Report> {
    let mut report =
        Report { version: JSON_VERSION, facts: machine.facts_with_identity(), capabilities: vec![], events: vec![] };
    for text in events {
        report.events.extend(resolve(text, machine)?);
    }
    if events.is_empty() {
        report
            .capabilities
            .extend(Capability::PROBED.iter().map(|(known, description)| probe(known, description, machine)));
    }
    Ok(report)
}

fn probe(known: &Capability, description: &'static str, machine: &Machine) -> CapabilityReport {
    let missing = machine.probe(known.clone()).err();
    let state = match missing.as_ref().map(|missing| missing.state) {
        None => "available",
        Some(State::Absent) => "absent",
        Some(State::NotPermitted) => "not permitted",
        Some(State::Refused | State::Broken) => "refused",
    };
    let advice = missing.map(|missing| Advice { why: missing.why, remedy: missing.remedy });
    CapabilityReport { name: known.to_string(), description, state, advice }
}

/// Returns one entry, or one for each core type.
fn resolve(text: &str, machine: &Machine) -> Result<Vec<Event>> {
    let syntax = event::parse(text, machine.target).map_err(|error| match &error.suggestion {
        Some(suggestion) => anyhow!("{error}; {suggestion}"),
        None => anyhow!(error),
    })?;
    let types = lookup::core_types(&syntax, machine);
    let cores = if types.is_empty() { vec![None] } else { types.into_iter().map(Some).collect() };
    let describe = |core: Option<String>| {
        let event = text.to_owned();
        Ok(match lookup::look_up(&syntax, machine, core.as_deref()) {
            Ok(LookedUp { attr, pmu, mut notes, .. }) => {
                notes.extend(ibs::remarks(&attr, pmu.as_deref(), machine));
                Event { event, pmu, attr: fields(&attr), notes, advice: None }
            }
            Err(NotRun::Skip(missing)) => {
                let advice = Some(Advice { why: missing.why, remedy: missing.remedy });
                Event { event, pmu: core, advice, ..Event::default() }
            }
            Err(NotRun::Invalid(Problem { message, .. }) | NotRun::Fault(message)) => bail!(message),
        })
    };
    cores.into_iter().map(describe).collect()
}

fn fields(event: &Attr) -> BTreeMap<&'static str, String> {
    let shown = FIELDS.iter().filter(|&&field| event.has(field) || [attr::TYPE, attr::CONFIG].contains(&field));
    let text = |field| match event.get(field) {
        value if field.width == 64 && field.position != attr::SAMPLE_PERIOD.position => format!("{value:#x}"),
        value => value.to_string(),
    };
    shown.map(|&field| (event.member_in_use(field).name, text(field))).collect()
}

fn pretty(report: &Report) -> Result<String> {
    let (mut out, facts) = (String::new(), &report.facts);
    if report.events.is_empty() {
        writeln!(out, "Linux {} on {}, {} x {}", facts.kernel, facts.arch, facts.cpus, facts.cpu)?;
        writeln!(out, "PMUs: {}\n", if facts.pmus.is_empty() { "none".to_owned() } else { facts.pmus.join(", ") })?;
    }
    for CapabilityReport { name, description, state, advice } in &report.capabilities {
        match advice {
            None => writeln!(out, "{name:<20} {state:<14} {description}")?,
            Some(Advice { why, remedy }) => writeln!(out, "{name:<20} {state:<14} {why}\n{:35} remedy: {remedy}", "")?,
        }
    }
    for Event { event, pmu, attr, notes, advice } in &report.events {
        writeln!(out, "{event}{}", pmu.as_ref().map(|pmu| format!(" on {pmu}")).unwrap_or_default())?;
        for (name, value) in FIELDS.iter().filter_map(|field| attr.get_key_value(field.name)) {
            writeln!(out, "  {name:<20} {value}")?;
        }
        notes.iter().try_for_each(|note| writeln!(out, "  note: {note}"))?;
        if let Some(Advice { why, remedy }) = advice {
            writeln!(out, "  missing: {why}\n  remedy: {remedy}")?;
        }
    }
    Ok(out)
}
