//! Creates and removes the cgroup that a case runs in.

use super::capability::Obstacle;
use super::janitor::{self, Undo};
use super::mounts::Mount;
use super::{Machine, unique_suffix};
use perfspec_core::needs::{Capability, Missing};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io, thread};

/// An empty cgroup that has the perf_event controller. Dropping the value removes the cgroup and its descendants.
pub struct CgroupRoot {
    path: PathBuf,
    hierarchy_path: String,
    _guard: janitor::Guard,
}

impl CgroupRoot {
    /// Returns the cgroup's folder. The path is also valid in the harness's child processes.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the cgroup's path as it appears in CGROUP records.
    pub fn hierarchy_path(&self) -> &str {
        &self.hierarchy_path
    }
}

impl Machine {
    pub fn cgroup_root(&self) -> Result<CgroupRoot, Missing> {
        self.require(Capability::Cgroups)?;
        let mount = self
            .cgroups
            .get_or_init(|| self.hierarchy())
            .as_ref()
            .map_err(|obstacle| obstacle.clone().of(Capability::Cgroups))?;
        let name = format!("perfspec-{}", unique_suffix());
        let path = mount.folder.path().join(&name);
        let hierarchy_path = format!("{}/{name}", mount.subtree);
        let guard = janitor::watch(Undo::RemoveCgroup { name, folder: path.clone() });
        fs::create_dir(&path).map_err(|error| {
            Missing::new(Capability::Cgroups, format!("cannot create {}: {error}", path.display()), "use `perfspec vm`")
        })?;
        Ok(CgroupRoot { path, hierarchy_path, _guard: guard })
    }

    fn hierarchy(&self) -> Result<Mount, Obstacle> {
        // In cgroup v2 the perf_event controller is implicit, and takes effect only when another controller is enabled.
        let in_use = |mount: &Mount| mount.folder.read("cgroup.subtree_control").is_some_and(|list| !list.is_empty());
        if let Some(mount) = self.mounted("cgroup", "perf_event").or(self.mounted("cgroup2", "rw").filter(in_use)) {
            return Ok(mount);
        }
        Mount::detached(c"cgroup", Some(c"perf_event")).or_else(|_| Mount::detached(c"cgroup2", None))
    }
}

/// Removes a cgroup. If `folder` was in the private mount of a harness that has died, the hierarchy is mounted again
/// and the cgroup is found by `name`.
pub(super) fn remove(name: &str, folder: &Path) -> io::Result<()> {
    if folder.parent().is_some_and(|parent| parent.join("cgroup.procs").exists()) {
        return remove_tree(folder);
    }
    let mount = Machine::new(true).hierarchy().map_err(|obstacle| io::Error::other(obstacle.why))?;
    remove_tree(&mount.folder.path().join(name))
}

fn remove_tree(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)?.flatten().filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())) {
        remove_tree(&entry.path())?;
    }
    // Tasks that were just killed take a moment to leave the cgroup.
    for _ in 0..1000 {
        match fs::remove_dir(folder) {
            Err(error) if error.kind() == io::ErrorKind::ResourceBusy => thread::sleep(Duration::from_millis(5)),
            result => return result,
        }
    }
    fs::remove_dir(folder)
}
