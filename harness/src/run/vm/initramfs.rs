//! Builds the initramfs, which is the guest's whole file system. It holds perfspec, and host files at their host
//! paths.

use super::executable::Executable;
use super::image::{arch_of_elf, first_bytes};
use super::wire::GuestTask;
use super::{EXECUTABLE, INIT, PARKED, TASK};
use crate::host::program::{interpreter_of_script, loader};
use anyhow::{Context, Result, ensure};
use cpio::newc;
use libc::{S_IFDIR, S_IFLNK, S_IFREG};
use perfspec_arch::Arch;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use walkdir::WalkDir;

/// File modes in the guest. Every user may read and run a file, unless it is data that only its owner may read on the
/// host, such as a capture.
const OPEN: u32 = 0o755;
const PRIVATE: u32 = 0o600;

enum ArchiveNode {
    Folder,
    Link(PathBuf),
    /// The guest gets a copy of this host file.
    File(PathBuf),
}

pub struct Contents {
    /// The files, sorted by path so that a folder comes before its contents.
    nodes: BTreeMap<PathBuf, ArchiveNode>,
    /// The files of the guest's own root folder, which no host file replaces.
    of_root: BTreeSet<PathBuf>,
    arch: Arch,
}

impl Contents {
    pub fn new(executable: &Executable, arch: Arch) -> Result<Contents> {
        let mut contents = Contents { nodes: BTreeMap::new(), of_root: BTreeSet::new(), arch };
        if !executable.is_static {
            for library in contents.add_libraries(&executable.path, &[])? {
                contents.offer_to_init(&library);
            }
        }
        contents.insert(Path::new(EXECUTABLE), ArchiveNode::File(executable.path.clone()));
        contents.insert(Path::new(INIT), ArchiveNode::Link(EXECUTABLE.into()));
        Ok(contents)
    }

    /// Adds all that a folder holds at the top of the guest's file system, with its links as they are.
    pub fn add_root(&mut self, root: &Path) -> Result<()> {
        ensure!(root.is_dir(), "--root names {}, which is not a folder", root.display());
        let mut nodes = BTreeMap::new();
        for entry in WalkDir::new(root).min_depth(1) {
            let entry = entry.with_context(|| format!("cannot copy {} to the guest", root.display()))?;
            let node = match entry.file_type() {
                kind if kind.is_dir() => ArchiveNode::Folder,
                kind if kind.is_symlink() => ArchiveNode::Link(std::fs::read_link(entry.path())?),
                kind if kind.is_file() => ArchiveNode::File(entry.path().to_owned()),
                _ => continue,
            };
            nodes.insert(Path::new("/").join(entry.path().strip_prefix(root)?), node);
        }
        // Packages that were only unpacked lack the links that an installed system has.
        for name in ["bin", "sbin", "lib", "lib64"].into_iter().filter(|name| root.join("usr").join(name).is_dir()) {
            nodes.entry(Path::new("/").join(name)).or_insert_with(|| ArchiveNode::Link(Path::new("usr").join(name)));
        }
        for (path, node) in nodes.into_iter().filter(|(path, _)| !super::init::is_mounted_over(path)) {
            self.insert_as_named(path.clone(), node);
            self.of_root.insert(path);
        }
        Ok(())
    }

    /// Whether the guest cannot run this file because it is a program for another architecture. Without the file, a
    /// case that needs it skips.
    pub fn is_foreign(&self, path: &Path) -> bool {
        let arch = first_bytes(path, 64).ok().and_then(|head| arch_of_elf(&head));
        self.arch != Arch::native() && arch.is_some_and(|arch| arch != self.arch)
    }

    /// Adds a file, a program with what it needs to start, or a folder with all it holds.
    pub fn add(&mut self, path: &Path) -> Result<()> {
        for entry in WalkDir::new(path).follow_links(true) {
            let entry = entry.with_context(|| format!("cannot copy {} to the guest", path.display()))?;
            if entry.file_type().is_dir() {
                let folder = self.without_dots(entry.path())?;
                self.insert(&folder, ArchiveNode::Folder);
            } else if self.is_foreign(entry.path()) {
                continue;
            } else if self.add_file(entry.path())? && entry.path().metadata()?.permissions().mode() & 0o111 != 0 {
                self.add_libraries(entry.path(), &[])?;
            }
        }
        Ok(())
    }

    /// Adds a file that a program loads. Only one that can be executed needs more files in its turn.
    pub fn add_loaded(&mut self, path: &Path) -> Result<()> {
        let is_library = path.file_name().is_some_and(|name| name.to_string_lossy().contains(".so"));
        if is_library { self.add_file(path).map(drop) } else { self.add(path) }
    }

    /// Adds a program under another path.
    pub fn add_as(&mut self, program: &Path, in_guest: &Path) -> Result<()> {
        self.insert(in_guest, ArchiveNode::File(program.to_owned()));
        self.add_libraries(program, &[]).map(drop)
    }

    /// Adds one file, and returns false if it had already been added.
    pub fn add_file(&mut self, path: &Path) -> Result<bool> {
        let real = path.canonicalize().with_context(|| format!("cannot copy {} to the guest", path.display()))?;
        ensure!(real.is_file(), "cannot copy {} to the guest: it is not a regular file", path.display());
        let named = self.without_dots(path)?;
        if named != real {
            self.insert(&named, ArchiveNode::Link(real.clone()));
        }
        Ok(self.insert(&real, ArchiveNode::File(real.clone())))
    }

    /// Makes a shared library available to `init`, which starts before the parked files are in place and without
    /// `LD_LIBRARY_PATH`.
    fn offer_to_init(&mut self, library: &Path) {
        if super::init::is_mounted_over(library) {
            self.insert_as_named(library.to_owned(), ArchiveNode::File(library.to_owned()));
        }
        for folder in ["/usr/lib", "/usr/lib64"] {
            let place = Path::new(folder).join(library.file_name().unwrap_or_default());
            if !self.nodes.contains_key(&place) {
                self.insert_as_named(place, ArchiveNode::Link(library.to_owned()));
            }
        }
    }

    /// Adds a script's interpreter, or the shared libraries that a file gets in this environment. Returns the libraries.
    pub fn add_libraries(&mut self, program: &Path, environment: &[(String, String)]) -> Result<Vec<PathBuf>> {
        if let Some(interpreter) = interpreter_of_script(program) {
            if interpreter.is_file() {
                self.add(&interpreter)?;
            }
            return Ok(Vec::new());
        }
        // The libraries of another architecture's program can only come from the guest's own root folder.
        if self.arch != Arch::native() {
            return Ok(Vec::new());
        }
        // `ldd` is a script, so it gets only the loader's variables.
        let of_loader = environment.iter().filter(|(name, _)| name.starts_with("LD_")).cloned();
        // `$ORIGIN` is the folder of the file itself, and not that of a link to it. A running program may have no file.
        let real = program.canonicalize().or_else(|_| std::path::absolute(program))?;
        let listing = loader::listed_by(Command::new("ldd").envs(of_loader).arg(real));
        let listing = listing.context("cannot run `ldd` to find the libraries that the guest needs")?;
        let libraries: Vec<PathBuf> = listing.into_iter().filter_map(|library| library.path).collect();
        // The dynamic loader needs this cache to find libraries outside its default folders.
        let cache = Some(PathBuf::from("/etc/ld.so.cache")).filter(|path| path.is_file());
        for file in libraries.iter().chain(&cache) {
            self.add_file(file)?;
        }
        libraries.iter().map(|library| self.without_dots(library)).collect()
    }

    /// Returns the absolute path without `..`. The folders that it passes through are added, so that it still resolves.
    fn without_dots(&mut self, path: &Path) -> Result<PathBuf> {
        let mut plain = PathBuf::new();
        for part in std::path::absolute(path)?.components() {
            if part == Component::ParentDir {
                self.insert(&plain, ArchiveNode::Folder);
                plain.pop();
            } else {
                plain.push(part);
            }
        }
        Ok(plain)
    }

    fn insert(&mut self, path: &Path, node: ArchiveNode) -> bool {
        let path = match path.strip_prefix("/") {
            Ok(inner) if super::init::is_mounted_over(path) => Path::new(PARKED).join(inner),
            _ => path.to_owned(),
        };
        self.insert_as_named(path, node)
    }

    fn insert_as_named(&mut self, path: PathBuf, node: ArchiveNode) -> bool {
        if self.of_root.contains(&path) {
            return false;
        }
        for folder in path.ancestors().skip(1) {
            self.nodes.entry(folder.to_owned()).or_insert(ArchiveNode::Folder);
        }
        self.nodes.insert(path, node).is_none()
    }

    /// Writes the archive to an unnamed temporary file, so that nothing is left behind.
    pub fn archive(&self, task: &GuestTask) -> Result<File> {
        let write = || {
            let mut out = BufWriter::with_capacity(1 << 20, tempfile::tempfile()?);
            for (path, node) in self.nodes.iter().filter(|(path, _)| path.parent().is_some()) {
                match node {
                    ArchiveNode::Folder => append(&mut out, path, S_IFDIR | OPEN, 0, io::empty())?,
                    ArchiveNode::Link(target) => {
                        append_bytes(&mut out, path, S_IFLNK | OPEN, target.as_os_str().as_encoded_bytes())?
                    }
                    ArchiveNode::File(source) => {
                        let file = File::open(source).with_context(|| format!("cannot read {}", source.display()))?;
                        let metadata = file.metadata()?;
                        let is_private = metadata.permissions().mode() & 0o177 == 0;
                        append(
                            &mut out,
                            path,
                            S_IFREG | if is_private { PRIVATE } else { OPEN },
                            metadata.len(),
                            file,
                        )?;
                    }
                }
            }
            append_bytes(&mut out, Path::new(TASK), S_IFREG | PRIVATE, &serde_json::to_vec(task)?)?;
            anyhow::Ok(newc::trailer(out)?.into_inner()?)
        };
        write().context("cannot build the guest's initramfs")
    }
}

fn append_bytes(out: &mut impl Write, path: &Path, mode: u32, bytes: &[u8]) -> Result<()> {
    append(out, path, mode, bytes.len() as u64, bytes)
}

fn append(out: &mut impl Write, path: &Path, mode: u32, len: u64, content: impl Read) -> Result<()> {
    let name = path.strip_prefix("/")?.to_str().with_context(|| format!("{} is not UTF-8", path.display()))?;
    let size = u32::try_from(len).with_context(|| format!("{} is larger than 4 GiB", path.display()))?;
    let mut entry = newc::Builder::new(name).mode(mode).nlink(1).write(out, size);
    ensure!(io::copy(&mut content.take(len), &mut entry)? == len, "{} shrank while it was read", path.display());
    entry.finish()?;
    Ok(())
}
