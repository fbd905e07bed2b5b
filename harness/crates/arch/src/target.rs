//! The target is the kind of machine that a spec is loaded for, or that a capture was recorded on.

use crate::{Arch, Facts};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ByteOrder {
    #[default]
    Little,
    Big,
}

/// The size of a base page, and that of a huge page, which one entry of the page table's next level maps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PageSizes {
    page: u32,
    huge: u32,
}

impl PageSizes {
    /// Pages of 4K and huge pages of 2M, which every architecture here can have.
    pub const SMALLEST: PageSizes = PageSizes::new(4 << 10, 2 << 20);

    pub const fn new(page: u32, huge: u32) -> PageSizes {
        PageSizes { page, huge }
    }

    pub fn page(self) -> u64 {
        self.page.into()
    }

    pub fn huge(self) -> u64 {
        self.huge.into()
    }
}

impl Default for PageSizes {
    fn default() -> PageSizes {
        PageSizes::SMALLEST
    }
}

/// Only an architecture that perfspec records on can be a target, with one of its own page sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    arch: Arch,
    pages: PageSizes,
}

impl Default for Target {
    fn default() -> Target {
        Target { arch: Arch::X86_64, pages: PageSizes::SMALLEST }
    }
}

impl Target {
    pub fn all() -> impl Iterator<Item = Target> {
        let of = |arch: Arch| arch.facts().into_iter().flat_map(|facts| facts.page_sizes).zip(std::iter::repeat(arch));
        Arch::RECORDED.into_iter().flat_map(of).map(|(&pages, arch)| Target { arch, pages })
    }

    pub fn new(arch: Arch, page: u64) -> Option<Target> {
        Target::all().find(|target| target.arch == arch && target.page() == page)
    }

    /// Returns this machine's target. Where perfspec cannot record, specs are loaded for the default target.
    pub fn native() -> Target {
        #[allow(unsafe_code)]
        // SAFETY: the call takes no pointer.
        let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) };
        Target::new(Arch::native(), page as u64).unwrap_or_default()
    }

    pub fn arch(self) -> Arch {
        self.arch
    }

    pub fn facts(self) -> &'static Facts {
        self.arch.facts().expect("a target's architecture has facts")
    }

    pub fn pages(self) -> PageSizes {
        self.pages
    }

    pub fn page(self) -> u64 {
        self.pages.page()
    }

    pub fn huge(self) -> u64 {
        self.pages.huge()
    }

    pub fn byte_order(self) -> ByteOrder {
        self.facts().byte_order
    }
}

/// Prints a target as `aarch64-64K`.
impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}-{}K", self.facts().name, self.page() >> 10)
    }
}

/// Parses what `Display` prints. An architecture alone has its smallest pages.
impl FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> Result<Target, String> {
        let lower = text.to_ascii_lowercase().replace("x86-64", "x86_64");
        let (arch, size) = lower.split_once('-').map_or((&*lower, None), |(arch, size)| (arch, Some(size)));
        let has_size = |target: &Target| size.is_none_or(|size| size == format!("{}k", target.page() >> 10));
        Target::all().find(|target| target.arch == Arch::named(arch) && has_size(target)).ok_or_else(|| {
            let all = Vec::from_iter(Target::all().map(|target| target.to_string()));
            format!("`{text}` is not a target; the targets are {}", all.join(", "))
        })
    }
}
