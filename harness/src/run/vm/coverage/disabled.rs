//! Takes the place of kernel coverage in a build without the `kernel-coverage` feature.

use anyhow::{Result, bail};
use std::path::PathBuf;

/// This type has no values, so the code that uses coverage needs no `cfg` of its own.
pub enum KernelCoverage {}

impl KernelCoverage {
    pub fn new(_find_vmlinux: impl FnOnce() -> Result<PathBuf>, _folder: PathBuf) -> Result<KernelCoverage> {
        bail!(
            "--kernel-coverage needs the cargo feature `kernel-coverage`, which this perfspec was built without; \
             build or install it again with `--features kernel-coverage`"
        )
    }

    pub(super) fn qemu_arguments(&self) -> Result<[String; 6]> {
        match *self {}
    }

    pub fn write(&self, _adds: bool) -> Result<String> {
        match *self {}
    }
}
