//! Points the attr of a breakpoint or a probe at its target.

use super::Plan;
use crate::host::NotRun;
use crate::host::machine::Machine;
use crate::host::program::{CodeSite, Programs};
use perfspec_core::event::syntax::EventKind;
use perfspec_core::needs::{Capability, Missing};
use perfspec_core::spec::Spec;
use perfspec_core::spec::events::{AttrSpec, EventSpec, SIDEBAND};
use perfspec_core::spec::syntax::{Problem, ProblemKind};
use perfspec_records::abi::attr::{self, Attr};
use perfspec_workloads::code;
use perfspec_workloads::config::{AttrBuffer, Pointer};

/// The path by which the workload names the file with the built-in functions.
pub(super) const OWN_FILE: &str = "/proc/self/exe";
const CONFIG1: usize = attr::CONFIG1.position / 8;
/// A uprobe's `config` has the offset of its semaphore from this bit on.
const SEMAPHORE_SHIFT: u32 = 32;

/// An attr, and the pointers that the workload must fill in.
type Aimed = (Attr, Vec<(usize, Pointer)>);

/// Returns the attr for each site of an event. Only a USDT probe can have more than one.
pub(super) fn aim(
    wanted: &AttrSpec,
    base: &Attr,
    programs: Programs<'_>,
    machine: &Machine,
) -> Result<Vec<Aimed>, NotRun> {
    let mut attr = base.clone();
    let Some((syntax, _)) = &wanted.syntax else { return Ok(vec![(attr, Vec::new())]) };
    if let Some(sites) = code_sites(wanted, programs)? {
        return sites.iter().map(|site| at_site(base.clone(), site, machine)).collect();
    } else if let EventKind::Breakpoint(Some(place)) = &syntax.kind
        && let Some(address) = in_programs(wanted, || programs.loaded_address(place))?
    {
        attr.set(attr::BP_ADDR, address);
        return Ok(vec![(attr, Vec::new())]);
    }
    let pointer = match (wanted.code_offset, syntax.kernel_symbol()) {
        (Some(offset), _) if syntax.is_uprobe() => {
            attr.set(attr::CONFIG2, code::file_offset() + offset);
            Some(Pointer::Text(OWN_FILE.to_owned()))
        }
        (Some(offset), _) => Some(Pointer::Code(offset)),
        (None, symbol) => symbol.map(|symbol| Pointer::Text(symbol.to_owned())),
    };
    Ok(vec![(attr, Vec::from_iter(pointer.map(|pointer| (CONFIG1, pointer))))])
}

/// Finds the sites of a uprobe or a USDT probe. Returns `None` for a built-in function, and for any other event.
pub(super) fn code_sites(wanted: &AttrSpec, programs: Programs<'_>) -> Result<Option<Vec<CodeSite>>, NotRun> {
    match wanted.syntax.as_ref().map(|(syntax, _)| &syntax.kind) {
        Some(EventKind::Uprobe { place, .. }) => in_programs(wanted, || Ok(vec![programs.function(place)?])),
        Some(EventKind::Usdt(name)) => in_programs(wanted, || programs.usdt_sites(name)),
        _ => Ok(None),
    }
}

/// Looks a target up in the programs, if it may be there. Returns `None` if they lack it and a built-in function has
/// its name.
fn in_programs<T>(wanted: &AttrSpec, find: impl FnOnce() -> Result<T, NotRun>) -> Result<Option<T>, NotRun> {
    let Some((_, at)) = wanted.syntax.as_ref().filter(|_| wanted.names_symbol) else { return Ok(None) };
    match find() {
        Err(NotRun::Invalid(problem)) if problem.kind == ProblemKind::Unknown && wanted.code_offset.is_some() => {
            Ok(None)
        }
        found => found.map(Some).map_err(|not_run| not_run.at(*at)),
    }
}

fn at_site(mut attr: Attr, site: &CodeSite, machine: &Machine) -> Result<Aimed, NotRun> {
    attr.set(attr::CONFIG2, site.offset);
    if let Some(semaphore) = site.semaphore {
        if machine.pmu("uprobe").is_some_and(|pmu| pmu.format("ref_ctr_offset").is_none()) {
            let why = "the USDT probe has a semaphore, which this kernel cannot raise";
            return Err(Missing::new(Capability::NewerKernel, why, "use Linux 4.20 or later").into());
        }
        attr.set(attr::CONFIG, attr.get(attr::CONFIG) | semaphore << SEMAPHORE_SHIFT);
    }
    Ok((attr, vec![(CONFIG1, Pointer::Text(site.file.display().to_string()))]))
}

impl Plan {
    /// Gives an event more descriptors, since one of the kernel's uprobe events has a single site.
    pub(super) fn add_further_sites(
        &mut self,
        index: usize,
        sites: Vec<AttrBuffer>,
        spec: &Spec,
    ) -> Result<(), NotRun> {
        let is_grouped = |own: &EventSpec| own.leader.is_some() || own.until.is_some();
        let is_leader = spec.events.iter().any(|other| other.leader == Some(index));
        let count = 1 + sites.len();
        if is_leader || spec.events.get(index).is_none_or(is_grouped) {
            let wanted = spec.events.iter().map(|event| &event.attr).chain(&spec.modified).nth(index);
            let at = wanted.and_then(|wanted| wanted.syntax.as_ref()).map(|(_, at)| *at).unwrap_or_default();
            let message = format!("this probe has {count} sites, and a group, `until` and `modify` need a single one");
            let help = "define it under `probes`, which makes one event of all its sites";
            return Err(NotRun::Invalid(Problem::at(at, message).help(help)));
        }
        let event = &mut self.config.events[index];
        event.cpus = event.cpus.repeat(count);
        for mut site in sites {
            // The first site already writes each sideband record.
            let mut attr = Attr::from_bytes(&site.bytes);
            SIDEBAND.into_iter().for_each(|field| attr.set(field, 0));
            site.bytes = attr.bytes().to_vec();
            event.further_sites.push(self.config.attrs.len());
            self.config.attrs.push(site);
        }
        Ok(())
    }
}
