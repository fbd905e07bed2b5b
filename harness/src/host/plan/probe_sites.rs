//! Finds the sites of the spec's `probes`, and writes the fetch arguments of each.

use super::{Plan, targets};
use crate::host::NotRun;
use crate::host::machine::{ProbePlace, ProbeSite};
use crate::host::program::{CodeSite, Operand};
use perfspec_core::spec::Spec;
use perfspec_core::spec::probes::{Argument, Probe, ProbeSites};
use perfspec_core::spec::syntax::{Location, Problem};
use perfspec_workloads::{code, interpreter_path};

impl Plan {
    pub(super) fn add_probes(&mut self, spec: &Spec) -> Result<(), NotRun> {
        for probe in &spec.probes {
            let sites = match &probe.sites {
                ProbeSites::Kernel(symbols) => {
                    let arguments = Vec::from_iter(probe.arguments.iter().flatten().map(|own| field(own, &own.fetch)));
                    let site = |symbol: &String| ProbeSite {
                        place: ProbePlace::Kernel(symbol.clone()),
                        arguments: arguments.clone(),
                    };
                    symbols.iter().map(site).collect()
                }
                ProbeSites::User(_) => self.user_sites(probe, spec)?,
            };
            self.probe_sites.push(sites);
        }
        Ok(())
    }

    fn user_sites(&mut self, probe: &Probe, spec: &Spec) -> Result<Vec<ProbeSite>, NotRun> {
        let mut sites = Vec::new();
        for wanted in probe.sites.in_user_space() {
            match targets::code_sites(wanted, self.programs(spec))? {
                Some(found) => sites.extend(found),
                None => {
                    let offset = code::file_offset() + wanted.code_offset.unwrap_or_default();
                    sites.push(CodeSite { file: interpreter_path()?, offset, semaphore: None, operands: Vec::new() });
                }
            }
        }
        // Each field has one fetch argument for each site.
        let mut fields = Vec::new();
        for argument in probe.arguments.iter().flatten() {
            let problem = |message| NotRun::Invalid(Problem::at(argument.at, message));
            fields.push(at_each_site(argument, &sites).map_err(problem)?);
        }
        if probe.arguments.is_none() && probe.sites.are_usdt() {
            for number in 1..=sites.iter().map(|site| site.operands.len()).max().unwrap_or(0) {
                let argument =
                    Argument { at: Location::default(), name: format!("arg{number}"), fetch: format!("%usdt{number}") };
                match at_each_site(&argument, &sites) {
                    Ok(field) => fields.push(field),
                    Err(why) => {
                        self.notes.push(format!("probe \"{}\" leaves out arg{number}, because {why}", probe.name))
                    }
                }
            }
        }
        let site = |(index, CodeSite { file, offset, semaphore, .. })| ProbeSite {
            place: ProbePlace::User { file, offset, semaphore },
            arguments: fields.iter().map(|field: &Vec<String>| String::clone(&field[index])).collect(),
        };
        Ok(sites.into_iter().enumerate().map(site).collect())
    }
}

fn field(argument: &Argument, fetch: &str) -> String {
    format!("{}={fetch}", argument.name)
}

/// Writes a field for each site, with the site's operand in place of `%usdtN`.
fn at_each_site(argument: &Argument, sites: &[CodeSite]) -> Result<Vec<String>, String> {
    let Some((before, number, after)) = argument.of_usdt() else {
        return Ok(vec![field(argument, &argument.fetch); sites.len()]);
    };
    let mut operands = Vec::new();
    for site in sites {
        let operand = number.checked_sub(1).and_then(|index| site.operands.get(index));
        let count = site.operands.len();
        operands
            .push(operand.ok_or_else(|| format!("a site has no argument {number}; it has {count}, counted from 1"))?);
    }
    let kind = if before.is_empty() && after.is_empty() { common_type(&operands)? } else { String::new() };
    let at_site = |Operand { fetch, written, .. }: &Operand| match fetch {
        Some(fetch) => Ok(field(argument, &format!("{before}{fetch}{after}{kind}"))),
        None => Err(format!("a site has the argument in `{written}`, which the kernel cannot fetch")),
    };
    operands.into_iter().map(at_site).collect()
}

/// The kernel wants one type for a field at all sites. A constant can take the type of the other sites.
fn common_type(operands: &[&Operand]) -> Result<String, String> {
    let Some(chosen) = operands.iter().max_by_key(|own| (!own.is_constant(), own.bytes)) else {
        return Ok(String::new());
    };
    match operands.iter().find(|own| !own.is_constant() && own.bytes != chosen.bytes) {
        None => Ok(format!(":{}{}", chosen.letter, 8 * chosen.bytes)),
        Some(other) => Err(format!(
            "the argument is `{}` at one site and `{}` at another; give it a type in `args`, as in \"%usdt1:s32\"",
            chosen.written, other.written
        )),
    }
}
