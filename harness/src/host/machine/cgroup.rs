//! A cgroup of its own for a case.

use super::Machine;
use super::capability::Lack;
use super::janitor::{self, Undo};
use super::mounts::Mount;
use perfspec_core::needs::{Capability, Missing};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};
use std::{fs, io, thread};

/// An empty cgroup that has the perf_event controller. Dropping it removes it and all below it.
pub struct CgroupRoot {
    path: PathBuf,
    hierarchy_path: String,
    _guard: janitor::Guard,
}

impl CgroupRoot {
    /// Returns its folder, which the harness's children can reach too.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns its path as CGROUP records give it.
    pub fn hierarchy_path(&self) -> &str {
        &self.hierarchy_path
    }
}

impl Machine {
    pub fn cgroup_root(&self) -> Result<CgroupRoot, Missing> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        self.require(Capability::Cgroups)?;
        let mount = self
            .cgroups
            .get_or_init(|| self.hierarchy())
            .as_ref()
            .map_err(|lack| lack.clone().of(Capability::Cgroups))?;
        // The time tells apart runs that have one pid in two namespaces. The length never varies.
        let nanos = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos();
        let serial = MADE.fetch_add(1, Ordering::Relaxed) % (1 << 24);
        let name = format!("perfspec-{:06x}{nanos:08x}{serial:06x}", std::process::id());
        let path = mount.folder.path().join(&name);
        let hierarchy_path = format!("{}/{name}", mount.subtree);
        let guard = janitor::watch(Undo::RemoveCgroup { name, folder: path.clone() });
        fs::create_dir(&path).map_err(|error| {
            Missing::new(Capability::Cgroups, format!("cannot make {}: {error}", path.display()), "use `perfspec vm`")
        })?;
        Ok(CgroupRoot { path, hierarchy_path, _guard: guard })
    }

    fn hierarchy(&self) -> Result<Mount, Lack> {
        // In cgroup v2 the controller is implicit, and takes effect only once some other one is in use.
        let in_use = |mount: &Mount| mount.folder.read("cgroup.subtree_control").is_some_and(|list| !list.is_empty());
        if let Some(mount) = self.mounted("cgroup", "perf_event").or(self.mounted("cgroup2", "rw").filter(in_use)) {
            return Ok(mount);
        }
        Mount::detached(c"cgroup", Some(c"perf_event")).or_else(|_| Mount::detached(c"cgroup2", None))
    }
}

/// Removes a cgroup. If `folder` went with a dead harness's private mount, the cgroup is found again by `name`.
pub(super) fn remove(name: &str, folder: &Path) -> io::Result<()> {
    if folder.parent().is_some_and(|parent| parent.join("cgroup.procs").exists()) {
        return remove_tree(folder);
    }
    let mount = Machine::new(true).hierarchy().map_err(|lack| io::Error::other(lack.why))?;
    remove_tree(&mount.folder.path().join(name))
}

fn remove_tree(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)?.flatten().filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())) {
        remove_tree(&entry.path())?;
    }
    // Tasks that were just killed take a moment to leave.
    for _ in 0..1000 {
        match fs::remove_dir(folder) {
            Err(error) if error.kind() == io::ErrorKind::ResourceBusy => thread::sleep(Duration::from_millis(5)),
            result => return result,
        }
    }
    fs::remove_dir(folder)
}
