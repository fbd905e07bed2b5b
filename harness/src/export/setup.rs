//! Writes what the program does before its steps: it changes the host, makes files, and looks up what differs from
//! machine to machine.

use super::names::{Names, code_offset};
use super::{Refusal, c};
use crate::host::plan::Planned;
use crate::host::program::{self, build};
use crate::host::recorder::Elf;
use crate::util::environment::{ALLOW_HOST_CHANGES, ALLOW_HOTPLUG, HAZARDOUS};
use perfspec_core::event::syntax::{EventKind, Syntax};
use perfspec_core::needs::Capability;
use perfspec_core::spec::Spec;
use perfspec_core::spec::events::{Amount, AttrSpec, Cpus, TYPES};
use perfspec_core::spec::names::{CommandSpec, Storage};
use perfspec_core::spec::probes::{self, ProbeSites};
use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::abi::event_names::{TYPE_CACHE, TYPE_HARDWARE, TYPE_RAW};
use perfspec_workloads::config::online_file;
use perfspec_workloads::script::Action;
use perfspec_workloads::{Holds, WorkloadConfig};

/// A path that starts with this is known only when the program runs. No spec can hold it, since it has a NUL.
const LATER: &str = "\0later:";

/// Puts placeholders in the config for the paths that the program will make.
pub fn leave_paths_open(spec: &Spec, config: &mut WorkloadConfig) {
    let names = &spec.names;
    config.files = names.files.iter().map(|file| format!("{LATER}scratch/{}", file.name).into()).collect();
    config.images = names.images.iter().map(|image| format!("{LATER}scratch/.bin/{image}").into()).collect();
    let command = |(index, command)| program::with_path(command, format!("{LATER}program/{index}").into());
    config.commands = names.commands.iter().enumerate().map(command).collect();
    if !names.cgroups.is_empty() {
        config.cgroup_root = format!("{LATER}cgroup").into();
    }
}

/// Gives the expression that a placeholder stands for.
pub fn later_path(text: &[u8]) -> Option<String> {
    let path = str::from_utf8(text).ok()?.strip_prefix(LATER)?.trim_end_matches('\0');
    Some(match path.split_once('/')? {
        ("scratch", name) => format!("scratch_path({})", c::string(name)),
        ("program", index) => format!("program_{index}"),
        (_, name) => format!("text_of(\"%s/%s\", cgroup_root, {})", c::string(name)),
    })
}

#[derive(Default)]
pub struct Setup {
    /// The texts of the programs that it builds.
    pub sources: String,
    pub statements: Vec<String>,
    /// What it changes about the host while it runs, in words.
    pub changes: Vec<String>,
    /// The variables without which it skips.
    pub consents: Vec<String>,
}

impl Setup {
    pub fn new(names: &Names) -> Result<Setup, Refusal> {
        let mut setup = Setup::default();
        setup.ask_consent(names);
        setup.check_machine(names);
        setup.change_host(names);
        setup.make_files(names.spec)?;
        for (index, command) in names.spec.names.commands.iter().enumerate() {
            setup.find_program(names.spec, index, command)?;
        }
        setup.define_probes(names.spec);
        for (buffer, name) in names.program.buffers().iter().zip(&names.variables) {
            let bytes = names.program.first_contents(buffer);
            match &buffer.holds {
                Holds::Text => {
                    setup.statements.extend(later_path(bytes).map(|path| format!("set_path({name}, {path});")))
                }
                Holds::Environment(own) => {
                    setup.add(format!("set_environment({name}, {});", c::wrapped(own.iter().map(c::string), "\t")))
                }
                Holds::Attr(index) => setup.complete_attr(names, *index, name, &Attr::from_bytes(bytes))?,
                Holds::Words | Holds::Shared(_) => {}
            }
        }
        Ok(setup)
    }

    fn add(&mut self, statement: impl Into<String>) {
        self.statements.push(statement.into());
    }

    /// The program takes the variables that stand in for the flags of `run`.
    fn ask_consent(&mut self, names: &Names) {
        let (spec, claims) = (names.spec, &names.plan.claims);
        let changes_host = !claims.sysctls.is_empty()
            || claims.hugetlb_pages > 0
            || !spec.names.cgroups.is_empty()
            || !spec.probes.is_empty();
        let all = [
            (spec.tags.iter().any(|tag| tag == "hazardous"), HAZARDOUS, "can crash or hang some kernels"),
            (changes_host, ALLOW_HOST_CHANGES, "changes the host until it ends"),
            (
                !claims.offline_cpus.is_empty(),
                ALLOW_HOTPLUG,
                "takes a CPU offline, which unpins other programs for good",
            ),
        ];
        for (_, variable, reason) in all.into_iter().filter(|&(applies, ..)| applies) {
            self.add(format!("need_consent(\"{variable}\", \"{reason}\");"));
            self.consents.push(format!("{variable}=1"));
        }
    }

    fn check_machine(&mut self, names: &Names) {
        let is_of_cpu =
            |event: &Planned| [TYPE_HARDWARE, TYPE_CACHE, TYPE_RAW].contains(&event.described.attr.get(attr::TYPE));
        let is_named = |index: &usize| names.spec.events.get(*index).and_then(|event| event.attr.syntax.as_ref());
        let is_generic = |(syntax, _): &(Syntax, _)| matches!(syntax.kind, EventKind::Generic(_) | EventKind::Raw);
        let uses_cpu = (0..)
            .zip(&names.plan.events)
            .any(|(index, event)| is_of_cpu(event) && is_named(&index).is_some_and(is_generic));
        let needs =
            |capability| names.plan.needs.contains(&capability) || (uses_cpu && capability == Capability::Hardware);
        let for_root =
            [Capability::Root, Capability::SysAdmin, Capability::HostChanges, Capability::Cgroups, Capability::Hotplug];
        if for_root.into_iter().any(needs) {
            self.add("need_root();");
        }
        let in_sysfs = [
            (Capability::Hardware, "cpu*"),
            (Capability::Pebs, "cpu*/caps/max_precise"),
            (Capability::BranchStack, "cpu*/caps/branches"),
            (Capability::IntelPt, "intel_pt"),
        ];
        for (capability, pattern) in in_sysfs.into_iter().filter(|(capability, _)| needs(capability.clone())) {
            self.add(format!("need_of_pmu(\"{pattern}\", \"{capability}\");"));
        }
        if needs(Capability::Thp) {
            self.add("need_transparent_huge_pages();");
        }
        let mut pins = false;
        names
            .spec
            .script
            .walk(&mut |step, _| pins |= matches!(step.action, Action::Migrate { cpu: 1.. } | Action::Hotplug { .. }));
        let is_on_cpus = names.spec.events.iter().any(|event| matches!(event.cpus, Cpus::Each | Cpus::These(_)));
        let needed = if pins || is_on_cpus || needs(Capability::TwoCpus) { usize::MAX } else { 1 };
        self.statements.extend(names.plan.config.cpus.iter().take(needed).map(|cpu| format!("need_cpu({cpu});")));
    }

    fn change_host(&mut self, names: &Names) {
        let claims = &names.plan.claims;
        for (name, value) in &claims.sysctls {
            self.add(format!("set_for_now({}, {value});", c::string(sysctl_path(name))));
            self.changes.push(format!("sets {name} to {value}"));
        }
        if claims.hugetlb_pages > 0 {
            self.add(format!("reserve_huge_pages({});", claims.hugetlb_pages));
            self.changes.push("adds to the pool of huge pages".to_owned());
        }
        for &cpu in &claims.offline_cpus {
            self.add(format!("undo_later(UNDO_WRITE, \"/{}\", \"1\");", online_file(cpu)));
            self.changes.push(format!("takes CPU {cpu} offline"));
        }
        if !names.spec.names.cgroups.is_empty() {
            self.add("make_cgroup_root();");
            self.changes.push("makes cgroups".to_owned());
        }
    }

    fn make_files(&mut self, spec: &Spec) -> Result<(), Refusal> {
        let names = &spec.names;
        if names.files.is_empty() && names.images.is_empty() && !names.commands.iter().any(CommandSpec::is_source) {
            return Ok(());
        }
        let is_on_disk = names.files.iter().any(|file| file.storage == Storage::Disk);
        self.add(format!("scratch = new_folder(\"{}\");", if is_on_disk { "/var/tmp" } else { "/dev/shm" }));
        if !names.images.is_empty() {
            self.add("need(mkdir(scratch_path(\".bin\"), 0755) == 0);");
        }
        for image in &names.images {
            self.add(format!(
                "need(symlink(\"/proc/self/exe\", scratch_path({})) == 0);",
                c::string(format!(".bin/{image}"))
            ));
        }
        for file in &names.files {
            let (name, size) = (c::string(&file.name), file.size);
            self.add(format!("write_at({name}, 0, allocate({size}), {size});"));
            self.statements.extend(
                file.code_at.iter().map(|at| format!("write_at({name}, {at}, perfspec_enter, FUNCTIONS_SIZE);")),
            );
            if let Some(Elf { head: header, .. }) = Elf::of(file) {
                self.add(format!(
                    "/* This is an ELF file with nothing in it but a build id. */\nwrite_at({name}, 0, {}, {});",
                    c::string(&header),
                    header.len()
                ));
            }
            match file.storage {
                Storage::Cached => {}
                Storage::Disk => self.add(format!("drop_from_page_cache({name});")),
                Storage::Overlay => return Err(Refusal::of("a file on overlayfs")),
            }
        }
        Ok(())
    }

    fn find_program(&mut self, spec: &Spec, index: usize, command: &CommandSpec) -> Result<(), Refusal> {
        let named = &command.arguments[0];
        if !command.is_source() {
            let found = program::find(spec, command).ok().filter(|_| named.contains('/'));
            let path = found.map_or(named.clone(), |path| path.display().to_string());
            self.add(format!("const char *program_{index} = find_program({});", c::string(path)));
            return Ok(());
        }
        let source = build::source(spec, command);
        let text = std::fs::read(&source)
            .map_err(|error| Refusal::at(command.at, format!("{} ({error})", source.display())))?;
        let mut whole = String::new();
        for line in String::from_utf8_lossy(&text).trim_start_matches('\u{feff}').lines() {
            let included =
                line.trim().strip_prefix('#').and_then(|line| line.trim().strip_prefix("include")).map(str::trim);
            match included.and_then(|rest| rest.get(1..)?.split(['"', '>']).next()) {
                Some("perfspec.h") => whole += program::HEADER,
                Some(header) if source.with_file_name(header).is_file() => {
                    return Err(Refusal::at(command.at, format!("a program with a header of its own, {header}")));
                }
                _ => whole.extend([line, "\n"]),
            }
        }
        self.sources +=
            &format!("static const char source_{index}[] = {};\n\n", c::lines_of_string(&whole)).replace("= \n", "=\n");
        let flags = ["cc", "", ""].into_iter().chain(build::FLAGS).chain(command.flags.iter().map(String::as_str));
        let flags = c::wrapped(flags.map(c::string), "\t");
        let name = c::string(source.file_stem().unwrap_or_default().as_encoded_bytes());
        self.add(format!("const char *program_{index} = build_program({name}, source_{index}, (const char *[]){{\n\t{flags}, NULL }});"));
        Ok(())
    }

    fn define_probes(&mut self, spec: &Spec) {
        for probe in &spec.probes {
            let (list, sites): (_, Vec<String>) = match &probe.sites {
                ProbeSites::Kernel(symbols) => ("kprobe_events", symbols.iter().map(c::string).collect()),
                ProbeSites::User(offsets) => {
                    let site =
                        |&offset| format!("text_of(\"/proc/self/exe:%#lx\", in_own_file({}))", code_offset(offset));
                    ("uprobe_events", offsets.iter().map(site).collect())
                }
            };
            let (kind, name, arguments) =
                (if probe.on_return { 'r' } else { 'p' }, c::string(&probe.name), c::string(probe.arguments.join(" ")));
            self.statements.extend(
                sites.iter().map(|site| format!("define_probe(\"{list}\", '{kind}', {name}, {site}, {arguments});")),
            );
            self.changes.push(format!("defines the probe {}", probe.name));
        }
    }

    /// Fills in the fields that only the running machine knows, and the bits that have no name.
    fn complete_attr(&mut self, names: &Names, index: usize, name: &str, given: &Attr) -> Result<(), Refusal> {
        let mut unnamed = given.clone();
        attr::FIELDS.iter().for_each(|&field| unnamed.set(field, 0));
        for (offset, byte) in unnamed.bytes().iter().enumerate().filter(|&(_, &byte)| byte != 0) {
            self.add(format!("((volatile u8 *)AT({name}))[{offset}] |= {byte:#04x};"));
        }
        let spec = names.spec;
        let Some(wanted) = spec.events.iter().map(|event| &event.attr).chain(&spec.modified).nth(index) else {
            return Ok(());
        };
        let mut fields = looked_up(names, index, wanted, given)?;
        for (field, amount) in &wanted.settings {
            fields.retain(|(name, _)| *name != field.name);
            if let Amount::Sysctl { name, plus } = amount {
                fields.push((
                    field.name,
                    format!("number_in({}) + {plus}", c::string(sysctl_path(&format!("kernel.{name}")))),
                ));
            }
        }
        self.statements.extend(fields.iter().map(|(field, value)| format!("vars->{name}.{field} = {value};")));
        Ok(())
    }
}

fn looked_up(
    names: &Names,
    index: usize,
    wanted: &AttrSpec,
    given: &Attr,
) -> Result<Vec<(&'static str, String)>, Refusal> {
    let Some((syntax, at)) = &wanted.syntax else { return Ok(Vec::new()) };
    let event = if index < names.spec.events.len() { &names.events[index] } else { "NONE" };
    let pmu_type = |pmu: &str| ("type", format!("pmu_type({})", c::string(pmu)));
    let mut fields = match (&syntax.kind, probes::named_by(syntax)) {
        (_, Some(probe)) => vec![("config", format!("tracepoint_id({event}, probe_name({}))", c::string(probe)))],
        (EventKind::Tracepoint { system, name }, _) => {
            vec![("config", format!("tracepoint_id({event}, {})", c::string(format!("{system}/{name}"))))]
        }
        (EventKind::Uprobe { .. }, _) => vec![pmu_type("uprobe")],
        (EventKind::Kprobe { .. }, _) => vec![pmu_type("kprobe")],
        _ if given.get(attr::TYPE) < TYPES.len() as u64 => Vec::new(),
        _ => {
            Vec::from_iter(names.plan.events.get(index).and_then(|event| event.described.pmu.as_deref()).map(pmu_type))
        }
    };
    // A spec may set further bits beside a tracepoint's id.
    for (_, id) in fields.iter_mut().filter(|(field, _)| *field == "config" && given.has(attr::CONFIG)) {
        *id += &format!(" | {:#x}", given.get(attr::CONFIG));
    }
    match (names.plan.symbol_sites.iter().find(|site| site.0 == index).zip(syntax.place()), wanted.code_offset) {
        (Some(((_, command), place)), _) => {
            if super::is_mangled(&place.name) {
                return Err(Refusal::at(*at, format!("the C++ or Rust name `{}`", place.name)));
            }
            let (field, function) =
                if syntax.is_uprobe() { ("config2", "offset_in_program") } else { ("bp_addr", "address_in_program") };
            fields
                .push((field, format!("{function}(program_{command}, {}) + {}", c::string(&place.name), place.offset)));
        }
        (None, Some(offset)) if syntax.is_uprobe() => {
            fields.push(("config2", format!("in_own_file({})", code_offset(offset))))
        }
        _ => {}
    }
    Ok(fields)
}

fn sysctl_path(name: &str) -> String {
    format!("/proc/sys/{}", name.replace('.', "/"))
}

/// Gives the path that a uprobe on a command's program names.
pub fn program_path(command: usize) -> String {
    format!("{LATER}program/{command}")
}
