//! Writes a macro that gives the built-in specs with their C programs, the snapshots and the usage profiles. Only a
//! program that expands it embeds them. The first two are reached through links inside the crate, which `cargo package`
//! follows.

use std::collections::BTreeMap;
use std::error::Error;
use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let crate_folder = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let mut files = Vec::new();
    for folder in ["specs", "snapshots", "usage"] {
        println!("cargo::rerun-if-changed={folder}");
        for entry in walkdir::WalkDir::new(crate_folder.join(folder)).follow_links(true) {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy();
            if !name.starts_with('.') && [".yaml", ".yml", ".snap", ".c"].iter().any(|ending| name.ends_with(ending)) {
                files.push(entry.path().strip_prefix(&crate_folder)?.display().to_string());
            }
        }
    }
    files.sort();
    let row = |file: &String| (file.clone(), format!("::std::include_bytes!({:?})", crate_folder.join(file)));
    let mut rows = BTreeMap::from_iter(files.iter().map(row));
    rows.insert("stamp".to_owned(), format!("b{:?}", stamp(&crate_folder, &files)?));
    let rows: String = rows.iter().map(|(file, bytes)| format!("({file:?}, {bytes}),\n")).collect();
    let source = format!("#[doc(hidden)]\n#[macro_export]\nmacro_rules! builtin_files {{ () => {{ &[\n{rows}] }} }}\n");
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("builtin.rs"), source)?)
}

/// Describes this build, so that `perfspec vm` can tell whether a guest's executable goes with its own.
fn stamp(folder: &Path, files: &[String]) -> Result<String, Box<dyn Error>> {
    let mut specs = fnv::FnvHasher::default();
    for file in files.iter().filter(|file| file.starts_with("specs")) {
        specs.write(file.as_bytes());
        specs.write(&fs::read(folder.join(file))?);
    }
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    let linking = if is_static { "static" } else { "dynamic" };
    Ok(format!("perfspec-build {} {:016x} {linking} ", env::var("CARGO_PKG_VERSION")?, specs.finish()))
}
