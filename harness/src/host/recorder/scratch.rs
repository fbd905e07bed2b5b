//! The files, links and cgroup folder that one case uses, all removed when it ends.

use super::proc;
use crate::host::NotRun;
use crate::host::machine::janitor::{self, Undo};
use crate::host::machine::{CgroupRoot, Machine};
use memmap2::MmapOptions;
use nix::fcntl::{PosixFadviseAdvice, posix_fadvise};
use nix::mount::{MsFlags, mount};
use nix::sched::{CloneFlags, unshare};
use nix::sys::statfs::{TMPFS_MAGIC, statfs};
use nix::sys::statvfs::FsFlags;
use perfspec_core::journal;
use perfspec_core::needs::{Capability, Missing};
use perfspec_core::spec::names::{self, Names, Storage};
use perfspec_workloads::{WorkloadConfig, code};
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{FileExt, MetadataExt, symlink};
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
    /// Makes the files, and fills in the config's paths.
    pub fn new(names: &Names, machine: &Machine, config: &mut WorkloadConfig) -> Result<Scratch, NotRun> {
        let mut scratch = Scratch::default();
        if !names.cgroups.is_empty() {
            config.cgroup_root = scratch.cgroup_root.insert(machine.cgroup_root()?).path().to_owned();
        }
        if names.files.is_empty() && names.images.is_empty() {
            return Ok(scratch);
        }
        let folder = new_folder(names.files.iter().any(|file| file.storage == Storage::Disk))?;
        scratch.folder = Some((folder.clone(), janitor::watch(Undo::RemoveFolder(folder.clone()))));
        let filled = scratch.fill(&folder, names, config);
        filled.map_err(|error| {
            NotRun::Fault(format!("cannot prepare the scratch files in {}: {error}", folder.display()))
        })?;
        Ok(scratch)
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
    let made =
        parents.filter(suits).find_map(|parent| tempfile::Builder::new().prefix("perfspec-").tempdir_in(parent).ok());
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
    if let Some(id) = &wanted.build_id {
        file.write_all_at(&elf_with_build_id(id), 0)?;
    }
    if wanted.storage == Storage::Disk {
        file.sync_all()?;
        posix_fadvise(file, 0, 0, PosixFadviseAdvice::POSIX_FADV_DONTNEED)?;
    }
    Ok(())
}

/// Returns a 64-bit shared object with nothing in it but one note.
pub fn elf_with_build_id(id: &[u8]) -> Vec<u8> {
    const HEADERS: u64 = 64 + 56;
    let note_size = 16 + (id.len() as u64).next_multiple_of(4);
    let numbers = |fields: &[(u64, usize)]| -> Vec<u8> {
        fields.iter().flat_map(|&(value, width)| value.to_le_bytes().into_iter().take(width)).collect()
    };
    let (shared_object, x86_64, note, gnu_build_id) = (3, 62, 4, 3);
    let file_header =
        numbers(&[(shared_object, 2), (x86_64, 2), (1, 4), (0, 8), (64, 8), (0, 8), (0, 4), (64, 2), (56, 2), (1, 8)]);
    let segment =
        numbers(&[(note, 4), (4, 4), (HEADERS, 8), (HEADERS, 8), (HEADERS, 8), (note_size, 8), (note_size, 8), (4, 8)]);
    let note_header = numbers(&[(4, 4), (id.len() as u64, 4), (gnu_build_id, 4)]);
    [&b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0"[..], &file_header, &segment, &note_header, b"GNU\0", id].concat()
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
