//! Finds the build of perfspec that runs in the guest.

use super::image::{arch_of_elf, first_bytes};
use crate::suite::SpecStorage;
use crate::util::files::find_program;
use anyhow::{Context, Result, ensure};
use perfspec_arch::{Arch, Target};
use std::path::{Path, PathBuf};

/// The built-in file in which `build.rs` describes a build: [`MARK`], the version, a digest of the built-in specs, and
/// `static` or `dynamic`, each followed by a space.
const STAMP: &str = "stamp";
const MARK: &[u8] = b"perfspec-build ";

pub struct Executable {
    pub path: PathBuf,
    pub is_static: bool,
    /// Whether its built-in specs are those of this program, which has the snapshots for them.
    has_same_specs: bool,
}

impl Executable {
    /// Returns the file that `--guest` names. The default is this program, or for another architecture `perfspec-ARCH`
    /// beside this program, in the current folder or on `PATH`.
    pub fn find(given: Option<&Path>, target: Target) -> Result<Executable> {
        let (arch, name) = (target.facts().name, format!("perfspec-{}", target.facts().name));
        let remedy = format!("run `ci/pipelines/build-static {arch}`, which writes ./{name}");
        let path = match given {
            Some(path) if path.exists() => path.to_owned(),
            Some(path) => find_program(path).unwrap_or_else(|| path.to_owned()),
            None if target.arch() == Arch::native() => {
                // This link still leads to the running program after a rebuild has replaced its file.
                let path = format!("/proc/{}/exe", std::process::id()).into();
                return Ok(Executable { path, is_static: cfg!(target_feature = "crt-static"), has_same_specs: true });
            }
            None => {
                let places = [std::env::current_exe()?.with_file_name(&name), name.clone().into()];
                places.into_iter().find(|path| path.is_file()).or_else(|| find_program(&name)).with_context(|| {
                    format!("the kernel is for {}, so its guest needs a perfspec built for that; {remedy}, or name one with --guest", target.arch())
                })?
            }
        };
        let shown = path.display();
        ensure!(path.is_file(), "--guest names {shown}, which is not a file; {remedy}");
        let own_arch =
            arch_of_elf(&first_bytes(&path, 64)?).with_context(|| format!("{shown} is not a program; {remedy}"))?;
        ensure!(
            own_arch == target.arch(),
            "{shown} is built for {own_arch}, and the kernel for {}; {remedy}",
            target.arch()
        );
        let ours = stamp_in(&SpecStorage::Builtin.read(Path::new(STAMP))?).context("this program has no stamp")?;
        let theirs = stamp_in(&std::fs::read(&path)?).filter(|theirs| theirs[0] == ours[0]);
        let [_, specs, linking] = theirs.with_context(|| format!("{shown} is not perfspec {}; {remedy}", ours[0]))?;
        let is_static = linking == "static";
        ensure!(is_static || own_arch == Arch::native(), "{shown} is not a static executable; {remedy}");
        Ok(Executable { has_same_specs: specs == ours[1], is_static, path })
    }

    pub fn check_builtin_specs(&self) -> Result<()> {
        let remedy = "build both from the same source with `ci/pipelines/build-static`";
        ensure!(self.has_same_specs, "{} has other built-in specs than this perfspec; {remedy}", self.path.display());
        Ok(())
    }
}

/// Finds a stamp's three words. The mark also occurs on its own, as a constant of this file.
fn stamp_in(bytes: &[u8]) -> Option<[String; 3]> {
    let starts = bytes.windows(MARK.len()).enumerate().filter(|(_, own)| *own == MARK);
    starts.map(|(at, _)| &bytes[at + MARK.len()..]).find_map(|rest| {
        let words = rest.split(|&byte| byte == b' ').take(3).map(|word| String::from_utf8_lossy(word).into_owned());
        <[String; 3]>::try_from(Vec::from_iter(words))
            .ok()
            .filter(|[.., linking]| ["static", "dynamic"].contains(&&**linking))
    })
}
