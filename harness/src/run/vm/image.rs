//! Checks a kernel image before QEMU gets it, because QEMU would boot almost any file and then hang.

use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

// These offsets come from the x86 boot protocol, Documentation/arch/x86/boot.rst.
const SETUP_SECTORS: usize = 0x1f1;
const SYSTEM_PARAGRAPHS: usize = 0x1f4;
const MAGIC: usize = 0x202;

pub const ELF_MAGIC: &[u8] = b"\x7fELF";

pub fn first_bytes(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Checks the image at `path`. Error messages refer to it as `name`.
pub fn check(path: &Path, name: &Path) -> Result<()> {
    let name = name.display();
    let unreadable = || format!("cannot read the kernel {name}");
    let metadata = path.metadata().with_context(unreadable)?;
    ensure!(metadata.is_file(), "{name} is not a kernel image: it is not a file");
    let head = first_bytes(path, 1024).with_context(unreadable)?;
    // QEMU reports its own error if an ELF file is not a vmlinux that it can start.
    if head.starts_with(ELF_MAGIC) {
        return Ok(());
    }
    ensure!(
        head.get(MAGIC..MAGIC + 4) == Some(b"HdrS"),
        "{name} is not a kernel image; give a bzImage (vmlinuz), a vmlinux built with CONFIG_PVH, a built tree, a .deb or an .rpm"
    );
    let paragraphs = u32::from_le_bytes(head[SYSTEM_PARAGRAPHS..SYSTEM_PARAGRAPHS + 4].try_into()?);
    let least = (u64::from(head[SETUP_SECTORS]) + 1) * 512 + u64::from(paragraphs.saturating_sub(1)) * 16;
    ensure!(metadata.len() >= least, "the kernel {name} is truncated: {} bytes of about {least}", metadata.len());
    Ok(())
}
