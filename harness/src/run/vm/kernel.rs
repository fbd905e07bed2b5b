//! Finds the image to boot, given an image, a built kernel tree or a distribution's package.

use super::image::{self, ELF_MAGIC, first_bytes};
use anyhow::{Context, Result, bail, ensure};
use perfspec_arch::{Arch, Target};
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{ChildStdout, Command, Stdio};

pub struct Kernel {
    /// The path that the user gave.
    pub given: PathBuf,
    pub image: PathBuf,
    pub target: Target,
    /// The file that the image was found in, unless that is a package.
    found: PathBuf,
    /// The unnamed temporary file that holds an image that was extracted or decompressed.
    _unpacked: Option<File>,
}

impl Kernel {
    pub fn find(given: &Path) -> Result<Kernel> {
        let unpacked = unpack(given).with_context(|| format!("cannot extract a kernel from {}", given.display()))?;
        let found = match &unpacked {
            Some(file) => super::qemu::path_of(file).into(),
            None if given.is_dir() => in_tree(given)?,
            None => given.to_owned(),
        };
        let name = if unpacked.is_some() { given } else { &found };
        let plain =
            image::decompressed(&found).with_context(|| format!("cannot decompress the kernel {}", name.display()))?;
        let image = plain.as_ref().map_or_else(|| found.clone(), |file| super::qemu::path_of(file).into());
        let target = image::check(&image, name)?;
        Ok(Kernel { given: given.to_owned(), image, target, found, _unpacked: plain.or(unpacked) })
    }

    /// Finds the kernel's `vmlinux`. That is in its tree, or beside the image where `ci/lab/build` writes it, or is the
    /// image itself.
    pub fn vmlinux(&self) -> Result<PathBuf> {
        let in_tree = self.found.ancestors().nth(4).filter(|_| self.found.ends_with(self.target.facts().image.in_tree));
        let places = [in_tree.map(|tree| tree.join("vmlinux")), Some(self.found.with_added_extension("vmlinux"))];
        let is_elf = |path: &PathBuf| first_bytes(path, 4).is_ok_and(|magic| magic == ELF_MAGIC);
        let found = places.into_iter().flatten().chain([self.image.clone()]).find(is_elf);
        found.with_context(|| format!("cannot find the vmlinux of {}; name it with --vmlinux", self.given.display()))
    }
}

fn in_tree(tree: &Path) -> Result<PathBuf> {
    let names = Vec::from_iter(Arch::RECORDED.into_iter().filter_map(Arch::facts).map(|facts| facts.image.in_tree));
    // A tree that was built for both architectures in turn has both images.
    let built = |image: &PathBuf| image.metadata().and_then(|file| file.modified()).ok();
    let newest = names.iter().map(|name| tree.join(name)).filter(|image| image.is_file()).max_by_key(built);
    newest.or(Some(tree.join("vmlinux")).filter(|image| image.is_file())).with_context(|| {
        format!(
            "{} is not a built kernel tree: it has no {}; run `make`, or give the build folder that you passed as `O=`",
            tree.display(),
            names.join(" or ")
        )
    })
}

/// Extracts the image from a package. Returns `None` if the file is not a package.
fn unpack(path: &Path) -> Result<Option<File>> {
    let magic = if path.is_file() { first_bytes(path, 8)? } else { Vec::new() };
    let mut images = if magic == b"!<arch>\n" {
        from_archive(Command::new("dpkg-deb").arg("--fsys-tarfile").arg(std::path::absolute(path)?), images_in_tar)?
    } else if magic.starts_with(&[0xed, 0xab, 0xee, 0xdb]) {
        from_archive(Command::new("rpm2cpio").arg(std::path::absolute(path)?), images_in_cpio)?
    } else {
        return Ok(None);
    };
    match images.len() {
        0 => bail!("it holds no vmlinuz; the image is in a package such as linux-image-RELEASE or kernel-core"),
        1 => Ok(images.pop()),
        several => bail!("it holds {several} images; unpack it, and name one"),
    }
}

type Archive = BufReader<ChildStdout>;

/// Runs a tool that prints a package's archive, and reads the images from that. Nothing else is written to disk.
fn from_archive(tool: &mut Command, images_in: fn(&mut Archive) -> io::Result<Vec<File>>) -> Result<Vec<File>> {
    let name = tool.get_program().display().to_string();
    let child = tool.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = child.with_context(|| format!("`{name}` is needed to unpack it; install `{name}`"))?;
    let mut archive = BufReader::new(child.stdout.take().context("the tool has no output")?);
    let images = images_in(&mut archive);
    io::copy(&mut archive, &mut io::sink())?;
    let ended = child.wait_with_output()?;
    ensure!(ended.status.success(), "`{name}` failed: {}", String::from_utf8_lossy(&ended.stderr).trim());
    images.context("its archive is damaged")
}

fn images_in_tar(archive: &mut Archive) -> io::Result<Vec<File>> {
    let mut images = Vec::new();
    for entry in tar::Archive::new(archive).entries()? {
        let mut entry = entry?;
        if is_image(&entry.path()?, entry.size()) {
            images.push(saved(&mut entry)?);
        }
    }
    Ok(images)
}

fn images_in_cpio(archive: &mut Archive) -> io::Result<Vec<File>> {
    let mut images = Vec::new();
    loop {
        let mut member = cpio::newc::Reader::new(&mut *archive)?;
        let entry = member.entry();
        if entry.is_trailer() {
            return Ok(images);
        }
        if is_image(Path::new(entry.name()), entry.file_size().into()) {
            images.push(saved(&mut member)?);
        }
        member.finish()?;
    }
}

/// Links, checksums and placeholders are also named `vmlinuz*`, but are tiny. QEMU cannot boot an `.efi` file directly.
fn is_image(path: &Path, size: u64) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("vmlinuz") && !name.ends_with(".efi") && size > 64 << 10
}

fn saved(image: &mut impl Read) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(image, &mut file)?;
    Ok(file)
}
