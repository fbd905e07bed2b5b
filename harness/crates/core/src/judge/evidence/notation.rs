//! Chooses the units for sizes and the names for registers, so that evidence is shown in the words that the spec uses.

use crate::number::{Scale, Unit, size};
use crate::spec::Spec;
use perfspec_arch::{ROLES, Target};
use perfspec_records::value::{Fields, Value};
use std::collections::BTreeSet;

pub struct Notation {
    pub target: Target,
    /// Whether sizes outside any region are written in pages.
    is_in_pages: bool,
    regions: Vec<(String, Option<Unit>)>,
    named_by_role: BTreeSet<&'static str>,
}

impl Notation {
    pub fn of(spec: &Spec) -> Notation {
        Notation {
            target: spec.target,
            is_in_pages: spec.capture.is_none() && !spec.names.is_in_bytes(),
            regions: spec.names.regions.iter().map(|region| (region.name.clone(), region.unit)).collect(),
            named_by_role: spec.named_by_role.clone(),
        }
    }

    fn scale(&self, unit: Unit) -> Scale {
        Scale { unit, pages: self.target.pages() }
    }

    /// Returns the scale for offsets in a region, unless the spec gives its size in bytes.
    pub fn scale_of(&self, region: &str) -> Option<Scale> {
        self.regions.iter().rfind(|(name, _)| name == region)?.1.map(|unit| self.scale(unit))
    }

    pub fn offset(&self, region: &str, bytes: i128) -> String {
        self.scale_of(region).map_or_else(|| size(bytes), |scale| scale.write(bytes))
    }

    pub fn offset_in_page(&self, address: i128) -> String {
        let offset = address % i128::from(self.target.page());
        if self.is_in_pages { self.scale(Unit::Page).write(offset) } else { size(offset) }
    }

    /// Writes a length or a file offset. `region` is the one that the row is about, if there is one.
    pub fn length(&self, region: Option<&str>, bytes: i128) -> String {
        let scale = region.map_or(self.is_in_pages.then(|| self.scale(Unit::Page)), |region| self.scale_of(region));
        let is_whole = bytes % i128::from(self.target.page()) == 0;
        scale.filter(|_| is_whole).map_or_else(|| size(bytes), |scale| scale.write(bytes))
    }

    /// Writes the size of a page. Any other than a base page or a huge page is given in bytes.
    pub fn page_size(&self, bytes: i128) -> String {
        let is_usual = [self.target.page(), self.target.huge()].map(i128::from).contains(&bytes);
        if self.is_in_pages && is_usual { self.scale(Unit::Huge).write(bytes) } else { size(bytes) }
    }

    /// Lists a sample's registers with the names that the spec uses. If it uses roles, they come in the order of the
    /// roles, because each architecture has its own order.
    pub fn registers<'r>(&self, all: &'r Fields) -> Vec<(&'r str, &'r str, &'r Value)> {
        let role_of = |name: &str| self.target.arch().role_of(name);
        let word = |name: &'r str| {
            role_of(name).filter(|_| self.named_by_role.contains(name)).map_or(name, |role| ROLES[role])
        };
        let mut listed = Vec::from_iter(all.iter().map(|(name, value)| (word(name), name.as_ref(), value)));
        if listed.iter().any(|(_, name, _)| self.named_by_role.contains(name)) {
            listed.sort_by_key(|(_, name, _)| role_of(name));
        }
        listed
    }
}
