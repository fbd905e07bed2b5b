//! The PMUs that sysfs lists. What is particular to one vendor's PMUs is in that vendor's folder.

pub mod amd;
pub mod arm;
pub mod intel;

use super::format::TermFormat;
use super::{KernelFolder, Machine, number_list, sys};
use perfspec_records::abi::attr::{self, Attr, Field};

const MODES: [Field; 3] = [attr::EXCLUDE_USER, attr::EXCLUDE_KERNEL, attr::EXCLUDE_HV];
const DEVICES: &str = "sys/bus/event_source/devices";

/// Whether only some PMUs have this term. A missing one makes a case skip, and is not a mistake in the spec.
pub fn is_optional_term(name: &str) -> bool {
    [intel::TERMS, amd::TERMS, arm::TERMS].iter().any(|terms| terms.contains(&name))
}

pub struct Pmu {
    pub name: String,
    /// The value of `attr.type` that selects this PMU.
    pub number: u64,
    folder: KernelFolder,
    core: bool,
    /// Whether this is the PMU of one core type of a hybrid CPU.
    pub is_of_core_type: bool,
}

impl Pmu {
    /// Whether this is a core PMU. A hybrid CPU has one for each core type.
    pub fn is_core(&self) -> bool {
        self.core
    }

    pub fn read(&self, name: &str) -> Option<String> {
        self.folder.read(name)
    }

    pub fn list(&self, name: &str) -> Vec<String> {
        self.folder.list(name)
    }

    /// Returns the terms that a named event stands for.
    pub fn alias(&self, name: &str) -> Option<String> {
        self.read(&format!("events/{name}"))
    }

    pub fn cpus(&self) -> Option<Vec<u32>> {
        self.read("cpus").map(|list| number_list(&list))
    }

    /// Returns the CPUs on which to open the events of a shared PMU, such as one CPU in each package.
    pub fn home_cpus(&self) -> Option<Vec<u32>> {
        self.read("cpumask").map(|list| number_list(&list)).filter(|cpus| !cpus.is_empty())
    }

    /// Returns where a term's value goes in the attr.
    pub fn format(&self, term: &str) -> Option<TermFormat> {
        TermFormat::parse(&self.read(&format!("format/{term}"))?)
    }

    /// Returns the user-mode event that an alias stands for, if sysfs gives a number for each of its terms.
    pub fn alias_event(&self, name: &str) -> Option<Attr> {
        let mut event = sys::user_event(self.number, 0);
        for term in self.alias(name)?.split(',') {
            let (term, value) = term.split_once('=').unwrap_or((term, "1"));
            let value = value.strip_prefix("0x").map_or_else(|| value.parse(), |hex| u64::from_str_radix(hex, 16));
            self.format(term)?.write(value.ok()?, &mut event);
        }
        Some(event)
    }
}

impl Machine {
    /// Returns the PMUs, sorted by name.
    pub fn pmus(&self) -> &[Pmu] {
        self.pmus.get_or_init(|| {
            let devices = self.root.join(DEVICES);
            let describe = |name: String| {
                let folder = devices.join(&name);
                let core = name == "cpu" || folder.has("cpus");
                Some(Pmu { number: folder.number("type")?, name, folder, core, is_of_core_type: false })
            };
            let mut all = Vec::from_iter(devices.list("").into_iter().filter_map(describe));
            let has_several = all.iter().filter(|pmu| pmu.core).count() > 1;
            for pmu in all.iter_mut().filter(|pmu| pmu.core) {
                pmu.is_of_core_type = has_several || intel::is_of_core_type(pmu);
            }
            all
        })
    }

    pub fn pmu(&self, name: &str) -> Option<&Pmu> {
        self.pmus().iter().find(|pmu| pmu.name == name)
    }

    /// Whether the list of PMUs is visible at all. A sandbox may hide it.
    pub(super) fn lists_pmus(&self) -> bool {
        self.pmu("software").is_some()
    }

    pub fn core_pmus(&self) -> impl Iterator<Item = &Pmu> {
        self.pmus().iter().filter(|pmu| pmu.core)
    }

    /// Whether the CPU has a PMU for each core type.
    pub fn is_hybrid(&self) -> bool {
        self.core_pmus().any(|pmu| pmu.is_of_core_type)
    }
}
