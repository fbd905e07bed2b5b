//! Finds the file behind a mapping. A file that differs from the recorded one is never used.

use super::elf::{ElfError, ElfFile, Headers};
use super::{ObjectFile, VDSO, kernel};
use crate::capture::MappedFile;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

const DEBUG_FILES: &str = "/usr/lib/debug";

/// Returns `None` for a mapping that cannot have symbols, such as anonymous memory. An error says why the file cannot
/// be used.
pub fn find(recorded: &MappedFile, is_this_kernel: bool) -> Result<Option<ObjectFile>, String> {
    if recorded.path == VDSO {
        return Ok(vdso(recorded, is_this_kernel));
    } else if !recorded.path.starts_with('/') || recorded.path.starts_with("//") {
        return Ok(None);
    }
    let own = checked(Path::new(&recorded.path), recorded);
    // `perf record` keeps a copy of each file that it sampled.
    let cache = std::env::var_os("HOME").map(|home| Path::new(&home).join(".debug"));
    let copy = || checked(&by_build_id(&cache?, &recorded.build_id, "/elf")?, recorded).ok()?;
    let Some((path, Headers { layout, build_id, .. })) = own.or_else(|why| copy().map(Some).ok_or(why))? else {
        return Ok(None);
    };
    let mapped = PathBuf::from(&recorded.path);
    Ok(Some(ObjectFile::new(layout, move || {
        let file = ElfFile::open(&path).map_err(|error| error.to_string())?;
        let debug = debug_file_by_id(&build_id).or_else(|| linked_debug_file(&file, &mapped));
        file.symbols(debug.as_ref()).map_err(|error| error.to_string())
    })))
}

fn debug_file_by_id(build_id: &[u8]) -> Option<ElfFile> {
    let debug = ElfFile::open(&by_build_id(Path::new(DEBUG_FILES), build_id, ".debug")?).ok()?;
    debug.headers().is_ok_and(|headers| headers.build_id == build_id).then_some(debug)
}

/// Finds the file that `.gnu_debuglink` names, in the places where debuggers look. A file with another checksum belongs
/// to another build.
fn linked_debug_file(file: &ElfFile, path: &Path) -> Option<ElfFile> {
    let (name, sum) = file.debug_link()?;
    let (name, folder) = (Path::new(OsStr::from_bytes(name)).file_name()?, path.parent()?);
    let folders =
        [folder.to_owned(), folder.join(".debug"), Path::new(DEBUG_FILES).join(folder.strip_prefix("/").ok()?)];
    folders.into_iter().map(|folder| folder.join(name)).find_map(|path| {
        ElfFile::open(&path).ok().filter(|debug| debug.headers().is_ok() && checksum(&path).is_ok_and(|own| own == sum))
    })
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

fn checked(path: &Path, recorded: &MappedFile) -> Result<Option<(PathBuf, Headers)>, String> {
    let headers = match ElfFile::open(path).and_then(|file| file.headers()) {
        Ok(headers) => headers,
        Err(ElfError::NotElf) if recorded.build_id.is_empty() => return Ok(None),
        Err(ElfError::Io(error)) if error.kind() == ErrorKind::NotFound => return Err("it is not there".to_owned()),
        Err(error) => return Err(error.to_string()),
    };
    // overlayfs may put its layer's number in the upper half of the inode number.
    let has_other_inode = || path.metadata().is_ok_and(|found| found.ino() as u32 != recorded.inode as u32);
    if !recorded.build_id.is_empty() && !is_same_id(&recorded.build_id, &headers.build_id) {
        Err("its build id differs from the recorded one".to_owned())
    } else if recorded.build_id.is_empty() && recorded.inode != 0 && has_other_inode() {
        Err("it has been replaced since the recording".to_owned())
    } else {
        Ok(Some((path.to_owned(), headers)))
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

fn vdso(recorded: &MappedFile, is_this_kernel: bool) -> Option<ObjectFile> {
    let file = ElfFile::new(kernel::vdso()?);
    let headers = file.headers().ok()?;
    let fits =
        if recorded.build_id.is_empty() { is_this_kernel } else { is_same_id(&recorded.build_id, &headers.build_id) };
    fits.then(|| ObjectFile::new(headers.layout, move || file.symbols(None).map_err(|error| error.to_string())))
}
