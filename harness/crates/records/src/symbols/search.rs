//! Finds the file behind a mapping. A file that differs from the recorded one is never used.

use super::elf::{ElfError, ElfFile, Headers};
use super::source::DebugInfo;
use super::{SymbolTable, VDSO, VDSO_32, kernel};
use crate::capture::MappedFile;
use crate::unwind::{Sections, UnwindTable};
use std::cell::OnceCell;
use std::ffi::OsStr;
use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const DEBUG_FILES: &str = "/usr/lib/debug";

/// An ELF file that is known to be the recorded one. It is opened only while it is being read, since a recording can map
/// more files than a process may have open.
pub struct OnDisk {
    pub headers: Headers,
    /// The file's own path, or that of a copy. There is none for the running kernel's vDSO.
    path: Option<PathBuf>,
    mapped: PathBuf,
    debug_path: OnceCell<Option<PathBuf>>,
}

impl OnDisk {
    fn open(&self) -> Result<ElfFile, ElfError> {
        match &self.path {
            Some(path) => ElfFile::open(path),
            None => kernel::vdso().map(ElfFile::new).ok_or(ElfError::NotElf),
        }
    }

    fn open_debug(&self, file: &ElfFile) -> Option<ElfFile> {
        let find = || {
            debug_file_by_id(&self.headers.build_id)
                .or_else(|| named_debug_file(file, &self.mapped, &self.headers.build_id))
        };
        ElfFile::open(self.debug_path.get_or_init(find).as_ref()?).ok()
    }

    /// Returns a warning if the file names a debug file, and the only one of that name is from another build.
    pub fn stale_debug_file(&self) -> Option<String> {
        self.debug_path.get()?.is_none().then_some(())?;
        let file = self.open().ok()?;
        let stale = debug_folders(&self.mapped)?.map(|folder| folder.join(linked_name(&file).unwrap_or_default()));
        let stale = stale.into_iter().find(|other| other.is_file() && *other != self.mapped)?;
        Some(format!(
            "{} is not used, because it belongs to another build of {}",
            stale.display(),
            self.mapped.display()
        ))
    }

    pub fn symbols(&self) -> Result<SymbolTable, String> {
        self.open().and_then(|file| file.symbols(self.open_debug(&file).as_ref())).map_err(|error| error.to_string())
    }

    pub fn unwind_table(&self) -> Result<UnwindTable, String> {
        let sections = self.open().and_then(|file| {
            let mut debug_frame = file.section(".debug_frame")?;
            if let Some(debug) = self.open_debug(&file).filter(|_| debug_frame.bytes.is_empty()) {
                debug_frame = debug.section(".debug_frame")?;
            }
            let (eh_frame, eh_frame_hdr) = (file.section(".eh_frame")?, file.section(".eh_frame_hdr")?);
            Ok(Sections { eh_frame, eh_frame_hdr, debug_frame, entry: self.headers.entry })
        });
        sections.map(UnwindTable::new).map_err(|error| error.to_string())
    }

    pub fn debug_info(&self) -> Result<Option<DebugInfo>, String> {
        let read = |file: &ElfFile| DebugInfo::read(file, shared_debug_file(file).as_ref());
        let file = self.open().map_err(|error| error.to_string())?;
        match read(&file)? {
            None => self.open_debug(&file).map_or(Ok(None), |debug| read(&debug)),
            own => Ok(own),
        }
    }
}

/// Reads the symbols of the file at an absolute path, with those of its debug file.
pub fn symbols_of(path: &Path) -> Result<SymbolTable, ElfError> {
    let file = ElfFile::open(path)?;
    let found = OnDisk { headers: file.headers()?, path: None, mapped: path.to_owned(), debug_path: OnceCell::new() };
    file.symbols(found.open_debug(&file).as_ref())
}

/// Returns `None` for a mapping that cannot have symbols, such as anonymous memory. An error says why the file cannot
/// be used. `written` is when the capture was written.
pub fn find(
    recorded: &MappedFile,
    is_this_kernel: bool,
    written: Option<SystemTime>,
) -> Result<Option<OnDisk>, String> {
    let copy = |name| checked(&cached(&recorded.build_id, name)?, recorded, None).ok()?;
    let found = if recorded.path == VDSO || recorded.path == VDSO_32 {
        own_vdso(recorded, is_this_kernel).map(|headers| (None, headers)).or_else(|| copy("vdso"))
    } else if recorded.path.starts_with('/') && !recorded.path.starts_with("//") {
        checked(Path::new(&recorded.path), recorded, written).or_else(|why| copy("elf").map(Some).ok_or(why))?
    } else {
        None
    };
    let mapped = PathBuf::from(&recorded.path);
    Ok(found.map(|(path, headers)| OnDisk { headers, path, mapped, debug_path: OnceCell::new() }))
}

/// Returns the path of a copy that `perf record` has kept. It calls the copy `elf`, `debug`, `vdso` or `kallsyms`.
pub fn cached(build_id: &[u8], name: &str) -> Option<PathBuf> {
    let cache = Path::new(&std::env::var_os("HOME")?).join(".debug");
    Some(by_build_id(&cache, build_id, "")?.join(name)).filter(|path| path.is_file())
}

pub fn debug_file_by_id(build_id: &[u8]) -> Option<PathBuf> {
    let has_id = |path: &PathBuf| {
        ElfFile::open(path).and_then(|file| file.headers()).is_ok_and(|headers| headers.build_id == build_id)
    };
    by_build_id(Path::new(DEBUG_FILES), build_id, ".debug").into_iter().chain(cached(build_id, "debug")).find(has_id)
}

/// Finds the file that `.gnu_debugaltlink` names by its path and its build id.
fn shared_debug_file(file: &ElfFile) -> Option<ElfFile> {
    let link = file.section(".gnu_debugaltlink").ok()?.bytes;
    let (path, id) = link.split_at(memchr::memchr(0, &link)?);
    let has_id =
        |shared: &ElfFile| shared.section(".note.gnu.build-id").is_ok_and(|note| note.bytes.ends_with(&id[1..]));
    let paths = [Some(OsStr::from_bytes(path).into()), by_build_id(Path::new(DEBUG_FILES), &id[1..], ".debug")];
    paths.into_iter().flatten().find_map(|path| ElfFile::open(&path).ok().filter(has_id))
}

/// Finds a debug file by the name in `.gnu_debuglink` or by the file's own, in the places where debuggers look. It must
/// have the same build id or, if there is none, the checksum that the link gives.
fn named_debug_file(file: &ElfFile, path: &Path, build_id: &[u8]) -> Option<PathBuf> {
    let (link, folders, with_ending) = (file.debug_link(), debug_folders(path)?, path.with_added_extension("debug"));
    let names = [linked_name(file), with_ending.file_name(), path.file_name()];
    let is_its_own = |other: &PathBuf| {
        ElfFile::open(other).and_then(|debug| debug.headers()).is_ok_and(|headers| match build_id {
            [] => link.is_some_and(|(_, sum)| checksum(other).is_ok_and(|own| own == sum)),
            _ => headers.build_id == build_id,
        })
    };
    let candidates = names.into_iter().flatten().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    candidates.filter(|other| other != path).find(is_its_own)
}

fn linked_name(file: &ElfFile) -> Option<&OsStr> {
    Path::new(OsStr::from_bytes(file.debug_link()?.0)).file_name()
}

fn debug_folders(path: &Path) -> Option<[PathBuf; 3]> {
    let folder = path.parent()?;
    Some([folder.to_owned(), folder.join(".debug"), Path::new(DEBUG_FILES).join(folder.strip_prefix("/").ok()?)])
}

fn checksum(path: &Path) -> io::Result<u32> {
    let (mut file, mut hasher) = (BufReader::with_capacity(1 << 16, File::open(path)?), crc32fast::Hasher::new());
    while let chunk @ [_, ..] = file.fill_buf()? {
        hasher.update(chunk);
        let len = chunk.len();
        file.consume(len);
    }
    Ok(hasher.finalize())
}

fn checked(
    path: &Path,
    recorded: &MappedFile,
    written: Option<SystemTime>,
) -> Result<Option<(Option<PathBuf>, Headers)>, String> {
    let headers = match ElfFile::open(path).and_then(|file| file.headers()) {
        Ok(headers) => headers,
        Err(ElfError::NotElf) if recorded.build_id.is_empty() => return Ok(None),
        Err(ElfError::Io(error)) if error.kind() == ErrorKind::NotFound => return Err("it is not there".to_owned()),
        Err(error) => return Err(error.to_string()),
    };
    // overlayfs may put its layer's number in the upper half of the inode number. A linker often gets the same inode for
    // a new build, which only its time then gives away.
    let is_replaced = |found: Metadata| {
        let is_newer = found.modified().is_ok_and(|changed| written.is_some_and(|written| changed > written));
        recorded.inode != 0 && (found.ino() as u32 != recorded.inode as u32 || is_newer)
    };
    if !recorded.build_id.is_empty() && !is_same_id(&recorded.build_id, &headers.build_id) {
        Err("its build id differs from the recorded one".to_owned())
    } else if recorded.build_id.is_empty() && path.metadata().is_ok_and(is_replaced) {
        Err("it has been replaced since the recording".to_owned())
    } else {
        Ok(Some((Some(path.to_owned()), headers)))
    }
}

/// Compares build ids. A recording has at most 20 bytes of an id, and older recordings pad a shorter id with zeros.
pub fn is_same_id(recorded: &[u8], found: &[u8]) -> bool {
    let padded = |id: &[u8]| -> [u8; 20] { std::array::from_fn(|index| id.get(index).copied().unwrap_or(0)) };
    !found.is_empty() && padded(recorded) == padded(found)
}

fn by_build_id(top: &Path, id: &[u8], ending: &str) -> Option<PathBuf> {
    let (first, rest) = id.split_first()?;
    Some(top.join(format!(".build-id/{first:02x}/{}{ending}", hex::encode(rest))))
}

fn own_vdso(recorded: &MappedFile, is_this_kernel: bool) -> Option<Headers> {
    let headers = ElfFile::new(kernel::vdso()?).headers().ok()?;
    let fits = match &recorded.build_id[..] {
        [] => is_this_kernel && recorded.path == VDSO,
        id => is_same_id(id, &headers.build_id),
    };
    fits.then_some(headers)
}
