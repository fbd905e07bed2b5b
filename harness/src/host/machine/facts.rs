//! The facts about a machine that are stored with its results.

use super::folder::keyed;
use super::identity::Identity;
use super::pmu::amd::ibs;
use super::pmu::intel::pt;
use super::{Machine, RELEASE_FILE, sysctl_path};
use perfspec_arch::PageSizes;
use perfspec_core::number::size;
use perfspec_records::abi::ibs::Format as IbsFormat;
use perfspec_records::capture::{Event, Origin};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};

/// The sysctls that are stored in [`Facts`]. `perf_event_max_sample_rate` is left out, because the kernel lowers it
/// automatically when interrupts take too long.
const SYSCTLS: &[&str] = &[
    "kernel.perf_event_paranoid",
    "kernel.perf_event_mlock_kb",
    "kernel.perf_event_max_stack",
    "kernel.perf_event_max_contexts_per_stack",
    "kernel.perf_cpu_time_max_percent",
    "kernel.kptr_restrict",
    "kernel.nmi_watchdog",
    "kernel.numa_balancing",
    "kernel.perf_user_access",
];

const PAGE_SIZE: &str = "page_size";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Facts {
    /// The release, as `uname -r` prints it.
    pub kernel: String,
    pub arch: String,
    pub cpu: String,
    pub cpus: u32,
    pub pmus: Vec<String>,
    /// The sysctls and sysfs settings that affect perf events.
    pub settings: BTreeMap<String, String>,
    /// The version of the `perf` tool, if a case of the run used it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub perf: Option<String>,
    /// Reading the identity takes longer than running a small case, so it is filled in only where the facts are shown
    /// or stored.
    #[serde(flatten)]
    pub identity: Identity,
}

impl Facts {
    /// Results without this setting are from machines with the smallest pages.
    pub fn page_setting(pages: PageSizes) -> Option<(String, String)> {
        (pages != PageSizes::SMALLEST).then(|| (PAGE_SIZE.to_owned(), size(pages.page().into())))
    }

    /// Returns the size of a base page, unless it is the smallest.
    pub fn larger_page(&self) -> Option<&str> {
        self.settings.get(PAGE_SIZE).map(String::as_str)
    }
}

/// The first CPU's paragraph of `/proc/cpuinfo`.
pub(super) struct Processor(String);

impl Processor {
    fn get(&self, key: &str) -> Option<&str> {
        keyed(&self.0, key)
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.get("flags").or(self.get("Features")).is_some_and(|flags| flags.split(' ').any(|known| known == flag))
    }

    pub fn is_intel(&self) -> bool {
        self.get("vendor_id") == Some("GenuineIntel")
    }

    pub fn is_amd(&self) -> bool {
        self.get("vendor_id") == Some("AuthenticAMD")
    }

    pub fn family_and_model(&self) -> Option<(u32, u32)> {
        self.get("cpu family")?.parse().ok().zip(self.get("model")?.parse().ok())
    }

    fn cpuid(&self) -> String {
        let keys = ["vendor_id", "cpu family", "model", "stepping", "CPU implementer", "CPU part"];
        keys.iter().filter_map(|key| self.get(key)).collect::<Vec<_>>().join(",")
    }
}

impl Machine {
    /// Returns the facts that stay the same across boots of one kernel. The identity is left empty.
    pub fn facts(&self) -> &Facts {
        self.facts.get_or_init(|| Facts {
            kernel: self.release(),
            arch: std::env::consts::ARCH.to_owned(),
            cpu: self.processor().get("model name").map_or_else(|| self.processor().cpuid(), str::to_owned),
            cpus: self.online_cpus().len() as u32,
            pmus: self.pmus().iter().map(|pmu| pmu.name.clone()).collect(),
            settings: self.settings(),
            perf: None,
            identity: Identity::default(),
        })
    }

    /// Only x86 has a flag for a guest. Elsewhere the firmware's description of the machine shows it.
    pub fn is_virtual(&self) -> bool {
        const FILES: [&str; 3] =
            ["sys/firmware/devicetree/base/compatible", "sys/class/dmi/id/product_name", "sys/hypervisor/type"];
        const SIGNS: [&str; 5] = ["virt", "kvm", "xen", "compute engine", "vmware"];
        let describes_guest = |text: String| SIGNS.iter().any(|sign| text.to_lowercase().contains(sign));
        match self.processor().get("flags") {
            Some(_) => self.processor().has_flag("hypervisor"),
            None => FILES.iter().filter_map(|file| self.root.read(file)).any(describes_guest),
        }
    }

    pub fn facts_with_identity(&self) -> Facts {
        Facts { identity: self.identity(), ..self.facts().clone() }
    }

    fn settings(&self) -> BTreeMap<String, String> {
        let sysctls = SYSCTLS.iter().map(|&name| (name.to_owned(), self.root.read(&sysctl_path(name))));
        let caps = self.core_pmus().flat_map(|pmu| {
            let values = [
                ("pmu_name", pmu.read("caps/pmu_name")),
                ("max_precise", self.max_precise(pmu).map(|level| level.to_string())),
                ("branches", pmu.read("caps/branches")),
            ];
            values.map(|(cap, value)| (format!("{}.{cap}", pmu.name), value))
        });
        let others = [
            ("transparent_hugepage", self.root.choice("sys/kernel/mm/transparent_hugepage/enabled")),
            ("microcode", self.processor().get("microcode").map(str::to_owned)),
        ];
        let all = sysctls.chain(caps).chain(others.map(|(name, value)| (name.to_owned(), value)));
        all.filter_map(|(name, value)| Some((name, value?))).chain(Facts::page_setting(self.target.pages())).collect()
    }

    /// Describes the machine for a capture of these events.
    pub fn origin(&self, events: &[Event]) -> Origin {
        let cpuid = self.processor().cpuid();
        let has_trace = events.iter().any(|event| event.pmu.as_deref() == Some(pt::PMU));
        let has_ibs = events.iter().any(|event| IbsFormat::of(&event.attr, event.pmu.as_deref(), &cpuid).is_some());
        Origin {
            kernel_release: self.release(),
            arch: std::env::consts::ARCH.to_owned(),
            pages: self.target.pages(),
            byte_order: self.target.byte_order(),
            cpuid,
            cpus: self.online_cpus().last().map_or(1, |last| last + 1),
            nodes: self.nodes.get_or_init(|| self.numa_nodes()).clone(),
            pt_files: self.pmu(pt::PMU).filter(|_| has_trace).map(pt::files).unwrap_or_default(),
            ibs_caps: if has_ibs { ibs::caps(self) } else { Vec::new() },
        }
    }

    fn numa_nodes(&self) -> Vec<(u32, String)> {
        let folder = self.root.join("sys/devices/system/node");
        let node =
            |name: String| Some((name.strip_prefix("node")?.parse().ok()?, folder.read(&format!("{name}/cpulist"))?));
        let mut nodes: Vec<_> = folder.list("").into_iter().filter_map(node).collect();
        nodes.sort();
        nodes
    }

    pub(super) fn release(&self) -> String {
        let uname = || Some(nix::sys::utsname::uname().ok()?.release().to_string_lossy().into_owned());
        self.release.get_or_init(|| self.root.read(RELEASE_FILE).or_else(uname).unwrap_or_default()).clone()
    }

    pub(super) fn processor(&self) -> &Processor {
        self.processor.get_or_init(|| {
            // Only the first paragraph is read, because the whole file takes milliseconds to read on a large machine.
            let file = File::open(self.root.path().join("proc/cpuinfo"));
            let lines = file.into_iter().flat_map(|file| BufReader::new(file).lines().map_while(Result::ok));
            Processor(lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"))
        })
    }
}
