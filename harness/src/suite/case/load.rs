//! Turns one spec file into the cases that it has on this machine, and names them.

use super::Case;
use crate::host::lookup::{self, pattern};
use crate::host::machine::Machine;
use perfspec_core::spec::{self, ReadFile, Spec};
use std::path::Path;

/// The label of a core type has no `=`, so that no matrix can give the same label.
const CORE_LABEL: &str = "core:";

/// Returns the name that the case would have on a CPU with one core type.
pub fn without_core_type(name: &str) -> String {
    let label = name.strip_suffix(']').and_then(|name| name.rsplit_once(CORE_LABEL));
    match label.filter(|(_, pmu)| !pmu.contains(['=', ',', '['])) {
        Some((rest, _)) if rest.ends_with(',') => format!("{}]", &rest[..rest.len() - 1]),
        Some((rest, _)) if rest.ends_with('[') => rest[..rest.len() - 1].to_owned(),
        _ => name.to_owned(),
    }
}

impl Case {
    /// Returns the cases of one spec file, or a report of all the file's errors.
    pub fn load(
        name: &str,
        path: &Path,
        bytes: &[u8],
        read: ReadFile<'_>,
        machine: &Machine,
    ) -> Result<Vec<Case>, String> {
        let mut cases = Vec::new();
        let specs = spec::load(path, bytes, read, machine.target).map_err(|error| error.to_string())?;
        for spec in specs.into_iter().flat_map(|spec| for_each_in_sysfs(spec, machine)) {
            let case = |spec: Spec, core_pmu: Option<String>| {
                let labels: Vec<String> = spec
                    .labels
                    .iter()
                    .cloned()
                    .chain(core_pmu.iter().map(|pmu| format!("{CORE_LABEL}{pmu}")))
                    .collect();
                let name = if labels.is_empty() { name.to_owned() } else { format!("{name}[{}]", labels.join(",")) };
                Case { name, spec, core_pmu }
            };
            let syntaxes = spec.events.iter().filter_map(|event| event.attr.syntax.as_ref());
            match syntaxes.map(|(syntax, _)| lookup::core_types(syntax, machine)).find(|types| !types.is_empty()) {
                Some(types) => cases.extend(types.into_iter().map(|pmu| case(spec.clone(), Some(pmu)))),
                None => cases.push(case(spec, None)),
            }
        }
        Ok(cases)
    }
}

/// Returns a copy of the spec for each PMU or event alias that its first pattern matches. If nothing matches, the spec
/// is returned unchanged, and its case will skip.
fn for_each_in_sysfs(spec: Spec, machine: &Machine) -> Vec<Spec> {
    let mut syntaxes = spec.events.iter().filter_map(|event| event.attr.syntax.as_ref());
    let first = syntaxes.find(|(syntax, _)| pattern::pattern_of(syntax).is_some());
    let matches = first.map(|(syntax, _)| pattern::matches(syntax, machine)).unwrap_or_default();
    let filled = |found: &pattern::Match| {
        let mut spec = spec.clone();
        spec.events
            .iter_mut()
            .filter_map(|event| event.attr.syntax.as_mut())
            .for_each(|(syntax, _)| found.fill(syntax));
        spec.labels.push(found.label());
        spec
    };
    if matches.is_empty() { vec![spec] } else { matches.iter().map(filled).collect() }
}
