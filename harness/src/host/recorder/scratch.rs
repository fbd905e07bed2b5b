//! The files, links and cgroup folder that one case uses, all removed when it ends.

use super::elf::Elf;
use super::scheduling;
use crate::host::NotRun;
use crate::host::machine::janitor::{self, Undo};
use crate::host::machine::{CgroupRoot, Machine};
use crate::host::plan::Plan;
use crate::host::proc;
use memmap2::MmapOptions;
use nix::fcntl::{PosixFadviseAdvice, posix_fadvise};
use nix::mount::{MsFlags, mount};
use nix::sched::{CloneFlags, unshare};
use nix::sys::statfs::{TMPFS_MAGIC, statfs};
use nix::sys::statvfs::FsFlags;
use perfspec_core::journal;
use perfspec_core::needs::{Capability, Missing};
use perfspec_core::spec::Spec;
use perfspec_core::spec::names::{self, Names, Storage};
use perfspec_workloads::{INTERPRETER, Workload, WorkloadConfig, code};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Scratch {
    pub files: Vec<journal::File>,
    /// A file on an overlay is reachable only through its descriptor.
    open_files: Vec<File>,
    cgroup_root: Option<CgroupRoot>,
    folder: Option<(PathBuf, janitor::Guard)>,
}

impl Scratch {
    /// Makes what the steps need, and returns the plan's config with the paths and the scheduling filled in.
    pub fn for_steps(spec: &Spec, plan: &Plan, machine: &Machine) -> Result<(Scratch, WorkloadConfig), NotRun> {
        let (names, mut scratch, mut config) = (&spec.names, Scratch::default(), plan.config.clone());
        scheduling::arrange(spec, machine.allow_host_changes, &mut config);
        config.has_lent_capabilities = perfspec_workloads::has_file_capabilities();
        if !names.cgroups.is_empty() {
            config.cgroup_root = scratch.cgroup_root.insert(machine.cgroup_root()?).path().to_owned();
        }
        if names.files.is_empty() && names.images.is_empty() && spec.tool.is_none() {
            return Ok((scratch, config));
        }
        let folder = new_folder(names.files.iter().any(|file| file.storage == Storage::Disk))?;
        scratch.folder = Some((folder.clone(), janitor::watch(Undo::RemoveFolder(folder.clone()))));
        let filled = scratch
            .fill(&folder, names, &mut config)
            .and_then(|()| spec.tool.iter().try_for_each(|_| scratch.write_executable()));
        filled.map_err(|error| {
            NotRun::Fault(format!("cannot prepare the scratch files in {}: {error}", folder.display()))
        })?;
        Ok((scratch, config))
    }

    /// Returns the folder, which exists if the spec has scratch files, an `exec` step or a recorder.
    pub fn folder(&self) -> &Path {
        self.folder.as_ref().map_or(Path::new(""), |(folder, _)| folder)
    }

    /// Returns the path of the copy of the interpreter that runs under another recorder, which must be able to read
    /// its symbols.
    pub fn executable(&self) -> PathBuf {
        self.folder().join(".exe/workload")
    }

    /// Returns the link by which that copy is started, so that its task has the name `main` from the exec on.
    pub fn launcher(&self) -> PathBuf {
        self.executable().with_file_name("main")
    }

    fn write_executable(&self) -> io::Result<()> {
        fs::create_dir(self.folder().join(".exe"))?;
        File::options().write(true).create_new(true).mode(0o555).open(self.executable())?.write_all(INTERPRETER)?;
        // A file cannot be executed while a process that another thread is starting can still write to it.
        Workload::wait_for_starts();
        symlink(self.executable(), self.launcher())
    }

    fn fill(&mut self, folder: &Path, names: &Names, config: &mut WorkloadConfig) -> io::Result<()> {
        // No name in a spec has a dot, so these cannot clash with its files.
        let images = folder.join(".bin");
        fs::create_dir(&images)?;
        for name in &names.images {
            symlink("/proc/self/exe", images.join(name))?;
            config.images.push(images.join(name));
        }
        for wanted in &names.files {
            let (file, path) = match wanted.storage {
                Storage::Overlay => {
                    let file = create_on_overlay(&folder.join(format!(".overlay{}", self.files.len())), &wanted.name)?;
                    let path = format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd());
                    (file, path.into())
                }
                _ => (File::create_new(folder.join(&wanted.name))?, folder.join(&wanted.name)),
            };
            write_contents(&file, wanted)?;
            self.files.push(identify(&file, &wanted.name)?);
            self.open_files.push(file);
            config.files.push(path);
        }
        Ok(())
    }

    /// Lists the cgroups that the workload has created.
    pub fn cgroups(&self, names: &Names) -> Vec<journal::Cgroup> {
        let describe = |name: &String| {
            let root = self.cgroup_root.as_ref()?;
            let id = fs::metadata(root.path().join(name)).ok()?.ino();
            Some(journal::Cgroup { name: name.clone(), path: format!("{}/{name}", root.hierarchy_path()), id })
        };
        names.cgroups.iter().filter_map(describe).collect()
    }
}

/// Makes a scratch folder. Memory is preferred, because faults on a disk's files depend on the file system.
fn new_folder(on_disk: bool) -> Result<PathBuf, Missing> {
    let usual: &[&str] = if on_disk { &["/var/tmp", "/tmp"] } else { &["/dev/shm", "/tmp", "/var/tmp"] };
    let suits = |parent: &PathBuf| {
        let in_memory =
            |system: &nix::sys::statfs::Statfs| system.filesystem_type() == TMPFS_MAGIC || system.blocks() == 0;
        statfs(parent)
            .is_ok_and(|system| !(system.flags().contains(FsFlags::ST_NOEXEC) || (on_disk && in_memory(&system))))
    };
    let parents = std::env::var_os("TMPDIR").map(PathBuf::from).into_iter().chain(usual.iter().map(PathBuf::from));
    let made = parents
        .filter(suits)
        .filter_map(|parent| parent.canonicalize().ok())
        .find_map(|parent| tempfile::Builder::new().prefix("perfspec-").tempdir_in(parent).ok());
    made.map(tempfile::TempDir::keep).ok_or_else(|| {
        let kind = if on_disk { "writable, on a disk" } else { "writable" };
        Missing::new(
            Capability::ScratchFolder,
            format!("no temporary folder is {kind} and mounted without noexec"),
            "set TMPDIR to one that is",
        )
    })
}

fn write_contents(mut file: &File, wanted: &names::FileSpec) -> io::Result<()> {
    // The zeroes are really written, because a fault on a hole would also have to allocate a page.
    io::copy(&mut io::repeat(0).take(wanted.size), &mut file)?;
    for &offset in &wanted.code_at {
        file.write_all_at(code::bytes(), offset)?;
    }
    if let Some(Elf { head, tail }) = Elf::of(wanted) {
        file.write_all_at(&head, 0)?;
        file.write_all_at(&tail, wanted.size)?;
    }
    if wanted.storage == Storage::Disk {
        file.sync_all()?;
        posix_fadvise(file, 0, 0, PosixFadviseAdvice::POSIX_FADV_DONTNEED)?;
    }
    Ok(())
}

/// Creates a file on an overlay. The mount is in a namespace of its own thread, and lasts only as long as the file is
/// open.
fn create_on_overlay(folder: &Path, name: &str) -> io::Result<File> {
    fs::create_dir(folder)?;
    let in_namespace = || {
        unshare(CloneFlags::CLONE_NEWNS)?;
        mount(None::<&str>, "/", None::<&str>, MsFlags::MS_REC | MsFlags::MS_PRIVATE, None::<&str>)?;
        // The folder's own file system may be one that cannot hold a layer, such as NFS or another overlay.
        mount(Some("tmpfs"), folder, Some("tmpfs"), MsFlags::empty(), Some("mode=700"))?;
        std::env::set_current_dir(folder)?;
        ["lower", "upper", "work", "merged"].into_iter().try_for_each(fs::create_dir)?;
        mount(
            Some("overlay"),
            "merged",
            Some("overlay"),
            MsFlags::empty(),
            Some("lowerdir=lower,upperdir=upper,workdir=work"),
        )?;
        let file = File::create_new(Path::new("merged").join(name));
        // Detaching the tmpfs detaches the overlay on it too.
        nix::mount::umount2(folder, nix::mount::MntFlags::MNT_DETACH)?;
        file
    };
    std::thread::scope(|scope| scope.spawn(in_namespace).join())
        .unwrap_or_else(|_| Err(io::Error::other("the mounting thread panicked")))
}

/// Asks the kernel how a mapping of the file looks, since `stat` gives another device on some file systems.
fn identify(file: &File, name: &str) -> io::Result<journal::File> {
    let probe = MmapOptions::new().len(1).map_raw_read_only(file)?;
    let mapping = proc::mappings(std::process::id()).into_iter().find(|mapping| mapping.start == probe.as_ptr() as u64);
    let mapping = mapping.ok_or_else(|| io::Error::other("/proc/self/maps does not list a mapping of it"))?;
    Ok(journal::File {
        name: name.to_owned(),
        path: mapping.path,
        identity: [mapping.major.into(), mapping.minor.into(), mapping.inode],
    })
}
