//! `perf record --threads` and `--kcore` write a folder. Its `data` has the header, and each thread's records are in a
//! `data.N` beside it.

use crate::capture::Gap;
use std::io;
use std::path::{Path, PathBuf};

pub const HEAD: &str = "data";
pub const KALLSYMS: &str = "kcore_dir/kallsyms";

/// Lists the `data.N` files in order, and adds a gap if one is missing.
pub fn parts(folder: &Path, gaps: &mut Vec<Gap>) -> io::Result<Vec<PathBuf>> {
    let number = |path: &Path| path.file_name()?.to_str()?.strip_prefix("data.")?.parse::<u32>().ok();
    let mut parts = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        parts.extend(number(&path).filter(|_| path.is_file()).map(|number| (number, path)));
    }
    parts.sort();
    if let Some(missing) = (0..).zip(&parts).find(|(index, part)| *index != part.0).map(|(index, _)| index) {
        gaps.push(Gap::MissingPart(missing));
    }
    Ok(parts.into_iter().map(|(_, path)| path).collect())
}
