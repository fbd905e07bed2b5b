//! Finds the mounts of kernel file systems, or mounts them privately.

use super::access::HOST_CHANGE_REMEDY;
use super::capability::Obstacle;
use super::capability::State::NotPermitted;
use super::probes::not_built;
use super::{KernelFolder, Machine, sys};
use perfspec_core::needs::{Capability, Missing};
use std::ffi::CStr;
use std::io::ErrorKind;
use std::os::fd::{AsRawFd, OwnedFd};

pub(super) struct Mount {
    pub folder: KernelFolder,
    /// The path, within the file system, of the folder that is mounted at `folder`. The path has no final slash.
    pub subtree: String,
    /// The file descriptor that keeps a detached mount alive.
    _handle: Option<OwnedFd>,
}

impl Mount {
    fn at(folder: KernelFolder, subtree: &str) -> Mount {
        Mount { folder, subtree: subtree.trim_end_matches('/').to_owned(), _handle: None }
    }

    /// Mounts a file system without a mount point. The mount appears in no mount table, and disappears when this
    /// process ends for any reason.
    pub fn detached(file_system: &CStr, flag: Option<&CStr>) -> Result<Mount, Obstacle> {
        let handle = sys::detached_mount(file_system, flag).map_err(|errno| {
            let name = file_system.to_string_lossy();
            NotPermitted
                .because(format!("mounting {name} failed with {errno:?}"), "mount it yourself, or use `perfspec vm`")
        })?;
        let folder = KernelFolder::new(format!("/proc/{}/fd/{}", std::process::id(), handle.as_raw_fd()));
        Ok(Mount { folder, subtree: String::new(), _handle: Some(handle) })
    }
}

impl Machine {
    pub(super) fn has_file_system(&self, name: &str) -> bool {
        self.root.read("proc/filesystems").is_some_and(|list| list.split_whitespace().any(|known| known == name))
    }

    /// Returns the first mount of a file system that has this option.
    pub(super) fn mounted(&self, file_system: &str, option: &str) -> Option<Mount> {
        self.root.read("proc/self/mountinfo")?.lines().find_map(|line| {
            let (place, source) = line.split_once(" - ")?;
            let (place, source): (Vec<&str>, Vec<&str>) = (place.split(' ').collect(), source.split(' ').collect());
            let fits = source[0] == file_system && source.get(2)?.split(',').any(|known| known == option);
            let point = place.get(4).filter(|_| fits)?.replace("\\040", " ");
            Some(Mount::at(self.root.join(point.trim_start_matches('/')), place[3]))
        })
    }

    pub fn tracefs(&self) -> Result<&KernelFolder, Missing> {
        self.tracefs_mount().map(|mount| &mount.folder).map_err(|obstacle| obstacle.of(Capability::Tracefs))
    }

    pub(super) fn tracefs_mount(&self) -> Result<&Mount, Obstacle> {
        self.tracefs.get_or_init(|| self.find_tracefs()).as_ref().map_err(Obstacle::clone)
    }

    fn find_tracefs(&self) -> Result<Mount, Obstacle> {
        if let Some(obstacle) = self.lockdown() {
            return Err(obstacle);
        }
        let usual = Some(self.root.join("sys/kernel/tracing")).filter(|folder| folder.has("events"));
        let mount = match usual.map(|folder| Mount::at(folder, "")).or_else(|| self.mounted("tracefs", "rw")) {
            Some(mount) => mount,
            None if !self.has_file_system("tracefs") => return Err(not_built("tracefs", "CONFIG_FTRACE")),
            None if self.probe(Capability::HostChanges).is_ok() => Mount::detached(c"tracefs", None)?,
            None => {
                let remedy = format!("`sudo mount -t tracefs nodev /sys/kernel/tracing`, or {HOST_CHANGE_REMEDY}");
                return Err(NotPermitted.because("tracefs is not mounted", remedy));
            }
        };
        match std::fs::File::open(mount.folder.path().join("events/header_page")).map_err(|error| error.kind()) {
            Ok(_) => Ok(mount),
            Err(ErrorKind::NotFound) => Err(not_built("trace events", "CONFIG_EVENT_TRACING")),
            Err(_) => Err(NotPermitted
                .because("this user may not read tracefs", "run as root, or mount it with `-o gid=GROUP,mode=750`")),
        }
    }
}
