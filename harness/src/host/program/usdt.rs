//! Finds the sites of a USDT probe, before its program has started.

use super::files::{Object, Programs, problem};
use super::symbol::HOW_TO_NAME;
use super::{CodeSite, fetch};
use crate::host::NotRun;
use perfspec_core::event::syntax::UsdtName;
use perfspec_records::linking::UsdtSite;
use std::cell::LazyCell;

impl Programs<'_> {
    /// Lists a probe's sites in the file that it names, or else in the first command that has any, with its libraries.
    pub fn usdt_sites(self, UsdtName { file, provider, name }: &UsdtName) -> Result<Vec<CodeSite>, NotRun> {
        let named = file.iter().map(|file| Ok(vec![self.named(file)?]));
        let loaded = self.commands.iter().filter(|_| file.is_none()).map(Programs::loaded);
        let mut known = Vec::new();
        for objects in named.chain(loaded) {
            let mut sites = Vec::<CodeSite>::new();
            for object in &objects? {
                for noted in &object.linking.usdt_sites {
                    if noted.provider != *provider || noted.name != *name {
                        known.push(format!("{}:{}", noted.provider, noted.name));
                        continue;
                    }
                    // A linker that folds identical functions leaves several notes for one instruction.
                    let site = site(object, noted)?;
                    if sites.iter().all(|other| (&other.file, other.offset) != (&site.file, site.offset)) {
                        sites.push(site);
                    }
                }
            }
            if !sites.is_empty() {
                return Ok(sites);
            }
        }
        let probe = format!("{provider}:{name}");
        let unknown = problem(match file {
            Some(file) => format!("`{file}` has no USDT probe `{probe}`"),
            None => {
                format!("no command's program has the USDT probe `{probe}`, and neither has a library that it links")
            }
        });
        Err(NotRun::Invalid(match known.is_empty() && file.is_none() {
            true => unknown.help(HOW_TO_NAME),
            false => unknown.suggest(&probe, known.iter().map(String::as_str), "known here"),
        }))
    }
}

fn site(object: &Object<'_>, noted: &UsdtSite) -> Result<CodeSite, NotRun> {
    let misplaced = |what: &str| {
        NotRun::invalid(format!(
            "the USDT probe `{}:{}` of {} has {what}",
            noted.provider,
            noted.name,
            object.path.display()
        ))
    };
    let offset = object.layout.code_offset(noted.address).ok_or_else(|| misplaced("a site outside the file's code"))?;
    let in_file = |address: u64| {
        let offset = object.layout.segments.iter().find_map(|segment| {
            address
                .checked_sub(segment.address)
                .filter(|&inside| inside < segment.file_size)?
                .checked_add(segment.offset)
        });
        offset.ok_or_else(|| misplaced("a semaphore that is not stored in the file, so the kernel cannot raise it"))
    };
    let symbols = LazyCell::new(|| object.symbols().unwrap_or_default());
    let variable = |name: &str| match symbols.named(name)[..] {
        [(address, _)] => Some(address.wrapping_sub(noted.address).cast_signed()),
        _ => None,
    };
    let operands = fetch::operands(&noted.arguments, &variable);
    Ok(CodeSite { file: object.path.clone(), offset, semaphore: noted.semaphore.map(in_file).transpose()?, operands })
}
