//! Writes the tests with which a program starts. A program changes no setting. It prints the command that would.

use super::attrs::pmu_type_file;
use super::c::{self, Block};
use super::helpers;
use super::variables::Key;
use super::writer::Writer;
use crate::host::machine::huge_pool;
use crate::host::plan::Planned;
use crate::host::program::Standalone;
use perfspec_core::needs::Capability;
use perfspec_core::spec::events::{EventSpec, Output, TYPES};
use perfspec_records::abi::attr;
use perfspec_records::abi::bits::sample;
use perfspec_workloads::script::{Action, MAIN_TASK};
use std::collections::BTreeSet;

const TRACEFS: &str = "tracefs";
const TRACEFS_FOLDER: &str = "/sys/kernel/tracing";
const CGROUPS: &str = "cgroups";
const CGROUP_FOLDER: &str = "/sys/fs/cgroup/repro";
const THP: &str = "/sys/kernel/mm/transparent_hugepage/enabled";

struct Setting {
    /// What holds if the machine has the setting.
    condition: String,
    what: String,
    command: String,
}

impl Writer<'_> {
    /// Writes the lookup of a tracepoint's id. `folder` is as in `sched/sched_switch`.
    pub fn tracepoint_id(&mut self, folder: &str) -> String {
        let tracefs = self.single(TRACEFS, "int");
        self.call(&helpers::NUMBER_IN, &[&tracefs, &c::string(format!("events/{folder}/id"))])
    }

    /// Writes the statements that take from tracefs what the steps and the checks may no longer be allowed to read.
    fn read_tracefs(&mut self) -> Block {
        let mut block = Block::default();
        for (index, event) in self.spec.events.iter().enumerate() {
            let Some(folder) = event.attr.syntax.as_ref().and_then(|(syntax, _)| syntax.tracepoint_folder()) else {
                continue;
            };
            if let Some(id) = self.wanted(Key::Tracepoint(index)) {
                block.line(format!("{id} = {};", self.tracepoint_id(&folder)));
            }
            if let Some(format) = self.wanted(Key::Format(index)) {
                let (tracefs, path) = (self.single(TRACEFS, "int"), c::string(format!("events/{folder}/format")));
                block.line(format!("{format} = {};", self.must(&format!("openat({tracefs}, {path}, O_RDONLY)"))));
            }
        }
        block
    }

    /// Returns the file descriptor of the folder that holds the spec's cgroups.
    pub fn cgroups(&mut self) -> String {
        self.single(CGROUPS, "int")
    }

    /// Writes the tests. Call it after the steps and the checks have been written. Returns the commands that the
    /// program may ask for.
    pub fn test_machine(&mut self, block: &mut Block) -> Vec<String> {
        self.memory = self.outline.first_memory();
        let plan = self.plan;
        let needs = |capability| plan.needs.contains(&capability);
        if self.depends_on_page_size() {
            let page = self.spec.target.page();
            self.need(&format!("getpagesize() == {page}"), &format!("pages of {}K", page >> 10), block);
        }
        if needs(Capability::Root) {
            self.need("!geteuid()", "root", block);
        }
        for need in &plan.needs {
            if let Capability::Linux(release) = need {
                let is_older = self.call(&helpers::IS_OLDER, &[&c::string(release.to_string())]);
                self.need(&format!("!{is_older}"), &format!("Linux {release}"), block);
            }
        }
        // A child's skip would look like a failure, and so would an event on a CPU that is not there.
        let of_children = self.outline.steps.iter().filter(|placed| placed.task != MAIN_TASK);
        let cpus = of_children.filter_map(|placed| {
            if let Action::Migrate { cpu: cpu @ 1.. } = placed.step.action { Some(cpu) } else { None }
        });
        let opened = (0..self.spec.events.len()).filter(|&event| self.outline.opens(self.spec, event));
        let watched = opened.flat_map(|event| self.cpus(event)).filter_map(|&cpu| usize::try_from(cpu).ok());
        if let Some(highest @ 1..) = cpus.chain(watched).max() {
            self.need(&format!("sysconf(_SC_NPROCESSORS_ONLN) > {highest}"), &format!("{} CPUs", highest + 1), block);
        }
        self.test_pmus(block);
        let lookups = self.read_tracefs();
        let settings = self.settings(block);
        for Setting { condition, what, command } in &settings {
            self.need(condition, &format!("{what}; as root, run: {command}"), block);
        }
        block.append(lookups);
        let mut commands = Vec::from_iter(settings.into_iter().map(|setting| setting.command));
        commands.dedup();
        commands
    }

    /// Lists the settings, and adds the statements that their conditions rely on.
    fn settings(&mut self, block: &mut Block) -> Vec<Setting> {
        let (spec, plan, mut all) = (self.spec, self.plan, Vec::new());
        let mut add = |condition: String, what: &str, command: String| {
            all.push(Setting { condition, what: what.to_owned(), command })
        };
        for (name, value) in &plan.claims.sysctls {
            let now = self.number_in(&format!("/proc/sys/{}", name.replace('.', "/")));
            add(format!("{now} == {value}"), "a setting", format!("sysctl -w {name}={value}"));
        }
        for &(size, pages) in &plan.claims.hugetlb_pages {
            let pool = huge_pool(size);
            add(
                format!("{} >= {pages}", self.number_in(&format!("/{pool}/free_hugepages"))),
                "huge pages",
                format!("echo {pages} > /{pool}/nr_hugepages"),
            );
        }
        if plan.needs.contains(&Capability::Thp) {
            let is_on = self.call(&helpers::FILE_LACKS, &[&c::string(THP), "\"[never]\""]);
            add(is_on, "huge pages", format!("echo madvise > {THP}"));
        }
        if let Some(tracefs) = self.wanted(Key::Single(TRACEFS)) {
            self.open_folder(&tracefs, Standalone::TRACEFS, TRACEFS_FOLDER, block);
            let syntaxes = spec.events.iter().filter_map(|event| event.attr.syntax.as_ref());
            for folder in BTreeSet::from_iter(syntaxes.filter_map(|(syntax, _)| syntax.tracepoint_folder())) {
                let is_there = format!("!faccessat({tracefs}, {}, R_OK, 0)", c::string(format!("events/{folder}/id")));
                add(is_there, "root and this tracepoint", format!("mount -t tracefs nodev {TRACEFS_FOLDER}"));
            }
        }
        if let Some(cgroups) = self.wanted(Key::Single(CGROUPS)) {
            self.open_folder(&cgroups, Standalone::CGROUP, CGROUP_FOLDER, block);
            let names = &spec.names.cgroups;
            let leaves = || names.iter().filter(|own| !names.iter().any(|other| other.starts_with(&format!("{own}/"))));
            let exist = leaves()
                .map(|own| format!("!faccessat({cgroups}, {}, F_OK, 0)", c::string(format!("{own}/cgroup.procs"))));
            let paths = leaves().map(|own| format!("{CGROUP_FOLDER}/{own}"));
            add(Vec::from_iter(exist).join(" && "), "cgroups", format!("mkdir -p {}", Vec::from_iter(paths).join(" ")));
        }
        all
    }

    /// A region of one page behaves alike with any page size, unless a record gives its size.
    fn depends_on_page_size(&self) -> bool {
        let shows_sizes = |event: usize| {
            let attr = self.attr(event);
            attr.has(attr::MMAP)
                || attr.has(attr::MMAP_DATA)
                || attr.get(attr::SAMPLE_TYPE) & (sample::DATA_PAGE_SIZE | sample::CODE_PAGE_SIZE) != 0
        };
        let fills_ring = |event: &EventSpec| matches!(event.output, Output::Ring(ring) if ring.manual);
        self.spec
            .names
            .regions
            .iter()
            .any(|region| region.span.len > self.spec.target.page() || (0..self.spec.events.len()).any(shows_sizes))
            || self.spec.events.iter().any(fills_ring)
            || self.outline.has(|action| matches!(action, Action::TryRing { .. }))
            || self.variables.keys().iter().any(|key| matches!(key, Key::Drained(..)))
    }

    fn open_folder(&mut self, variable: &str, environment: &str, usual: &str, block: &mut Block) {
        self.include(&["fcntl", "stdlib"]);
        block.line(format!("{variable} = open(getenv(\"{environment}\") ?: \"{usual}\", O_RDONLY);"));
    }

    /// Tests for the PMUs whose types the program looks up.
    fn test_pmus(&mut self, block: &mut Block) {
        let is_looked_up = |(event, planned): &(&EventSpec, &Planned)| {
            let is_probe = event
                .attr
                .syntax
                .as_ref()
                .is_some_and(|(syntax, _)| syntax.is_uprobe() || syntax.kernel_symbol().is_some());
            is_probe || planned.described.attr.get(attr::TYPE) >= TYPES.len() as u64
        };
        let events = self.spec.events.iter().zip(&self.plan.events).filter(is_looked_up);
        for pmu in BTreeSet::from_iter(events.filter_map(|(_, planned)| planned.described.pmu.as_ref())) {
            self.need(&format!("!access({}, F_OK)", c::string(pmu_type_file(pmu))), &format!("the PMU {pmu}"), block);
        }
    }
}
