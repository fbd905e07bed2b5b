//! `perfspec export`.

use super::Status;
use super::filter::FilterArgs;
use crate::export::{self, Refusal};
use crate::host::machine::Machine;
use crate::suite::{self, case::Case};
use crate::util::files::{self, Kind, Output, Seal};
use crate::util::terminal;
use anyhow::{Result, bail};
use std::io::Write;
use std::path::PathBuf;

const PROGRAM: Kind = Kind::Sealed(Seal { command: "export", comment: "//" });

#[derive(clap::Args)]
#[command(after_help = "Examples:
  perfspec export specs/faults.yaml -o faults.c && cc -o faults faults.c && ./faults
  perfspec export --builtin --exact --filter 'ring::wrap_sample[direction=forward]' -o wrap.c
  perfspec export specs --out-dir programs")]
pub struct Args {
    #[command(flatten)]
    specs: super::specs::Specs,
    #[command(flatten)]
    filter: FilterArgs,
    /// The C file to write, for one case [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a file for each case to this folder
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    out_dir: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Status> {
    let machine = Machine::new(false);
    let specs = args.specs.find()?;
    let entries = suite::load(&specs, &args.filter.to_filter(), &machine)?;
    if args.out_dir.is_none() && entries.len() > 1 {
        let names: Vec<&str> = entries.iter().take(30).map(|entry| entry.case.name.as_str()).collect();
        bail!(
            "this takes one case, unless you pass --out-dir; pick one with --exact --filter NAME, such as:\n  {}",
            names.join("\n  ")
        );
    }
    let inputs = suite::inputs(&specs, []);
    let output = |case: &Case| {
        let in_folder = |folder: &PathBuf| folder.join(files::safe_name(&case.name.replace("::", ".")) + ".c");
        let path = args.out_dir.as_ref().map(in_folder).or_else(|| args.output.clone());
        path.map(|path| Output::claim(path, PROGRAM, &inputs)).transpose()
    };
    let outputs = entries.iter().map(|entry| output(&entry.case)).collect::<Result<Vec<_>>>()?;
    let mut status = Status::Success;
    for (case, output) in entries.iter().map(|entry| &entry.case).zip(outputs) {
        let exported = match export::export(case, &machine) {
            Ok(exported) => exported,
            Err(Refusal { message, at }) => {
                let excerpt = at.map(|at| format!("\n{}", case.spec.source.excerpt(at, at, ""))).unwrap_or_default();
                terminal::tell(format_args!("error: {}: {message}{}", case.name, excerpt.trim_end()));
                status = Status::Trouble;
                continue;
            }
        };
        match output {
            Some(output) => output.write(&exported.text)?,
            None => std::io::stdout().write_all(exported.text.as_bytes())?,
        }
        terminal::tell(format_args!(
            "{}: exported; the program does not check {}",
            case.name,
            exported.left_out.join(", or ")
        ));
    }
    Ok(status)
}
