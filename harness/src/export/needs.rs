//! Writes the tests with which a program starts. A program changes no setting. It prints the command that would.

use super::attrs::pmu_type_file;
use super::c::{self, Block};
use super::helpers;
use super::variables::Key;
use super::writer::Writer;
use crate::host::program::Standalone;
use perfspec_core::event::syntax::EventKind;
use perfspec_core::needs::Capability;
use perfspec_core::spec::events::{EventSpec, Output, TYPES};
use perfspec_records::abi::attr;
use perfspec_records::abi::bits::sample;
use perfspec_workloads::script::{Action, BASE_PAGE};
use std::collections::BTreeSet;

const TRACEFS: &str = "tracefs";
const TRACEFS_FOLDER: &str = "/sys/kernel/tracing";
const CGROUPS: &str = "cgroups";
const CGROUP_FOLDER: &str = "/sys/fs/cgroup/repro";
const FREE_HUGE_PAGES: &str = "/sys/kernel/mm/hugepages/hugepages-2048kB/free_hugepages";

impl Writer<'_> {
    /// Returns the file descriptor of tracefs.
    pub fn tracefs(&mut self) -> String {
        self.single(TRACEFS, "int")
    }

    /// Returns the file descriptor of the folder that holds the spec's cgroups.
    pub fn cgroups(&mut self) -> String {
        self.single(CGROUPS, "int")
    }

    /// Writes the tests. Call it after the steps and the checks have been written. Returns the commands that the
    /// program may ask for.
    pub fn test_machine(&mut self, block: &mut Block) -> Vec<String> {
        let (spec, plan) = (self.spec, self.plan);
        let needs = |capability| plan.needs.contains(&capability);
        if self.depends_on_page_size() {
            self.skip_if("getpagesize() != 4096", "this needs pages of 4K", block);
        }
        if needs(Capability::Root) {
            self.skip_if("geteuid()", "this needs root", block);
        }
        for release in
            plan.needs.iter().filter_map(|need| if let Capability::Linux(own) = need { Some(own) } else { None })
        {
            let is_older = self.call(&helpers::IS_OLDER, &[&c::string(release.to_string())]);
            self.skip_if(&is_older, &format!("this needs Linux {release}"), block);
        }
        let mut settings = Vec::new();
        for (name, value) in &plan.claims.sysctls {
            let now = self.number_in(&format!("/proc/sys/{}", name.replace('.', "/")));
            settings.push((format!("{now} != {value}"), format!("sysctl -w {name}={value}")));
        }
        if let pages @ 1.. = plan.claims.hugetlb_pages {
            let free = self.number_in(FREE_HUGE_PAGES);
            settings.push((format!("{free} < {pages}"), format!("sysctl -w vm.nr_hugepages={pages}")));
        }
        if needs(Capability::Thp) {
            let command = "echo madvise > /sys/kernel/mm/transparent_hugepage/enabled".to_owned();
            settings.push((format!("!{}", self.call(&helpers::HAS_HUGE_PAGES, &[])), command));
        }
        if let Some(tracefs) = self.wanted(Key::Single(TRACEFS)) {
            self.open_folder(&tracefs, Standalone::TRACEFS, TRACEFS_FOLDER, block);
            self.skip_if(&format!("{tracefs} < 0 && geteuid()"), "this needs root", block);
            settings.push((
                format!("faccessat({tracefs}, \"events\", F_OK, 0)"),
                format!("mount -t tracefs nodev {TRACEFS_FOLDER}"),
            ));
        }
        if let Some(cgroups) = self.wanted(Key::Single(CGROUPS)) {
            self.open_folder(&cgroups, Standalone::CGROUP, CGROUP_FOLDER, block);
            let all = &spec.names.cgroups;
            let leaves = || all.iter().filter(|own| !all.iter().any(|other| other.starts_with(&format!("{own}/"))));
            let lacks = leaves()
                .map(|own| format!("faccessat({cgroups}, {}, F_OK, 0)", c::string(format!("{own}/cgroup.procs"))));
            let paths = leaves().map(|own| format!("{CGROUP_FOLDER}/{own}"));
            settings
                .push((Vec::from_iter(lacks).join(" || "), format!("mkdir -p {}", Vec::from_iter(paths).join(" "))));
        }
        for (condition, command) in &settings {
            self.skip_if(condition, &format!("as root, first run: {}", command.replace('%', "%%")), block);
        }
        self.test_events(block);
        settings.into_iter().map(|(_, command)| command).collect()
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
            .any(|region| region.span.len > BASE_PAGE || (0..self.spec.events.len()).any(shows_sizes))
            || self.spec.events.iter().any(fills_ring)
            || self.outline.has(|action| matches!(action, Action::TryRing { .. }))
            || self.variables.keys().iter().any(|key| matches!(key, Key::Drained(..)))
    }

    fn open_folder(&mut self, variable: &str, environment: &str, usual: &str, block: &mut Block) {
        self.include(&["fcntl", "stdlib"]);
        block.line(format!("{variable} = open(getenv(\"{environment}\") ?: \"{usual}\", O_RDONLY);"));
    }

    /// Tests for the PMUs and the tracepoints that the events name.
    fn test_events(&mut self, block: &mut Block) {
        let (mut pmus, mut tracepoints) = (BTreeSet::new(), BTreeSet::new());
        for (event, planned) in self.spec.events.iter().zip(&self.plan.events) {
            let is_numbered_late = planned.described.attr.get(attr::TYPE) >= TYPES.len() as u64;
            match event.attr.syntax.as_ref().map(|(syntax, _)| &syntax.kind) {
                Some(EventKind::Tracepoint { system, name }) => _ = tracepoints.insert(format!("{system}/{name}")),
                Some(EventKind::Uprobe { .. } | EventKind::Kprobe { .. }) => pmus.extend(&planned.described.pmu),
                _ => pmus.extend(planned.described.pmu.as_ref().filter(|_| is_numbered_late)),
            }
        }
        for pmu in pmus {
            let lacks = format!("access({}, F_OK)", c::string(pmu_type_file(pmu)));
            self.skip_if(&lacks, &format!("this needs the PMU {}", pmu.replace('%', "%%")), block);
        }
        for tracepoint in tracepoints {
            let lacks =
                format!("faccessat({}, {}, R_OK, 0)", self.tracefs(), c::string(format!("events/{tracepoint}/id")));
            self.skip_if(
                &lacks,
                &format!("this needs to read the tracepoint {}", tracepoint.replace('%', "%%")),
                block,
            );
        }
    }
}
