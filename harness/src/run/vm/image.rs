//! Checks a kernel image before QEMU gets it, because QEMU would boot almost any file and then hang.

use anyhow::{Context, Result, bail, ensure};
use flate2::read::GzDecoder;
use perfspec_arch::{Arch, Target};
use perfspec_records::abi::number_at;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

pub const ELF_MAGIC: &[u8] = b"\x7fELF";
const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
/// No kernel is larger than this once it is decompressed.
const LARGEST: u64 = 1 << 30;

pub fn first_bytes(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Returns the architecture of an ELF file, given its first bytes.
pub fn arch_of_elf(head: &[u8]) -> Option<Arch> {
    const MACHINE: usize = 18;
    head.starts_with(ELF_MAGIC).then(|| Arch::of_elf(number_at(head, MACHINE, 2).unwrap_or(0) as u16))
}

/// Decompresses an image that has no decompressor of its own, or whose decompressor needs UEFI. Returns `None` for any
/// other file.
pub fn decompressed(path: &Path) -> Result<Option<File>> {
    let head = if path.is_file() { first_bytes(path, 64)? } else { Vec::new() };
    let mut packed = match head.get(4..8) {
        Some(b"zimg") => {
            let [offset, len] = [8, 12].map(|at| number_at(&head, at, 4).unwrap_or(0));
            let mut file = File::open(path)?;
            file.seek(SeekFrom::Start(offset))?;
            match head.get(24..28) {
                Some(b"gzip") => Box::new(GzDecoder::new(file.take(len))) as Box<dyn Read>,
                Some(b"zstd") => Box::new(zstd::Decoder::new(file.take(len))?.single_frame()),
                _ => bail!("it is compressed with neither gzip nor zstd; give the file `Image` of its build"),
            }
        }
        _ if head.starts_with(GZIP_MAGIC) => Box::new(GzDecoder::new(File::open(path)?)),
        _ => return Ok(None),
    }
    .take(LARGEST);
    let mut image = tempfile::tempfile()?;
    io::copy(&mut packed, &mut image)?;
    Ok(Some(image))
}

/// Checks the image at `path`, and returns what it was built for. Error messages refer to it as `name`.
pub fn check(path: &Path, name: &Path) -> Result<Target> {
    let name = name.display();
    let unreadable = || format!("cannot read the kernel {name}");
    let metadata = path.metadata().with_context(unreadable)?;
    ensure!(metadata.is_file(), "{name} is not a kernel image: it is not a file");
    let head = first_bytes(path, 1024).with_context(unreadable)?;
    // QEMU reports its own error if an ELF file is not a vmlinux that it can start.
    if let Some(arch) = arch_of_elf(&head) {
        let target = Target::all().find(|target| target.arch() == arch);
        let target = target.with_context(|| format!("{name} is for an architecture that perfspec cannot boot"))?;
        let image = &target.facts().image;
        ensure!(
            image.boots_from_elf,
            "{name} is an ELF file for {arch}, which QEMU cannot boot; give {}",
            image.in_tree
        );
        return Ok(target);
    }
    let read =
        |target: Target| Some((target, (target.facts().image.header)(&head).filter(|own| own.page == target.page())?));
    let (target, header) = Target::all().find_map(read).with_context(|| {
        format!(
            "{name} is not a kernel image; give a bzImage or an arm64 Image (vmlinuz), a vmlinux built with CONFIG_PVH, a built tree, a .deb or an .rpm"
        )
    })?;
    ensure!(header.byte_order == target.byte_order(), "the kernel {name} is big-endian, and perfspec cannot run on it");
    let least = header.least_size;
    ensure!(metadata.len() >= least, "the kernel {name} is truncated: {} bytes of about {least}", metadata.len());
    Ok(target)
}
