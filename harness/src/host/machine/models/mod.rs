//! Simulated machines for tests. Each has sysfs and procfs trees modelled on the kernel's drivers, and a closure in
//! place of `perf_event_open`.

use super::{KernelFolder, Machine};
use nix::errno::Errno;
use perfspec_arch::Target;
use perfspec_records::abi::Attr;
use std::fs;
use std::ops::{Deref, DerefMut};
use tempfile::TempDir;

pub const SKYLAKE: &str = include_str!("skylake.txt");
pub const SAPPHIRE_RAPIDS: &str = include_str!("sapphire-rapids.txt");
pub const ALDER_LAKE: &str = include_str!("alder-lake.txt");
pub const ZEN4: &str = include_str!("zen4.txt");
pub const ORDINARY_USER: &str = "proc/self/status = Uid: 1000 1000 1000 1000\\nCapEff: 0\\nSeccomp: 0";

pub struct Model {
    machine: Machine,
    _root: TempDir,
}

impl Model {
    /// Builds a machine from layers of files. Later layers overwrite the files of earlier ones. Every open succeeds.
    pub fn of(layers: &[&str]) -> Model {
        let root = TempDir::new().unwrap();
        for layer in [include_str!("linux.txt")].iter().chain(layers) {
            let mut folder = root.path().to_owned();
            for line in layer.lines().filter(|line| !line.starts_with('#')) {
                let Some((name, text)) = line.split_once(" = ") else {
                    folder = root.path().join(line.trim_matches(['[', ']']));
                    continue;
                };
                fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
                fs::write(folder.join(name), text.replace("\\n", "\n") + "\n").unwrap();
            }
        }
        let mut machine = Machine::under(KernelFolder::new(root.path()), Box::new(|_, _| Ok(())), false);
        (machine.arch, machine.target) = (Target::default().arch(), Target::default());
        machine.page_reader = |_| Some(u64::MAX);
        machine.program_lister = |_| Vec::new();
        machine.cpus.set(machine.online_cpus().to_vec()).unwrap();
        Model { machine, _root: root }
    }

    /// Makes some opens fail. `refuse` sees the last event of each group, and whether it is CPU-wide.
    pub fn refusing(mut self, refuse: impl Fn(&Attr, bool) -> Option<Errno> + Send + Sync + 'static) -> Model {
        self.machine.opener = Box::new(move |group, wide| refuse(group.last().unwrap(), wide).map_or(Ok(()), Err));
        self
    }

    pub fn with_host_changes(mut self) -> Model {
        self.machine.allow_host_changes = true;
        self
    }
}

impl DerefMut for Model {
    fn deref_mut(&mut self) -> &mut Machine {
        &mut self.machine
    }
}

impl Deref for Model {
    type Target = Machine;

    fn deref(&self) -> &Machine {
        &self.machine
    }
}
