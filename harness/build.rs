//! Lists the shipped specs and snapshots for `src/main.rs` to embed.
//! They are reached through links inside the crate, which `cargo package` follows.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    if env::var_os("CARGO_FEATURE_CLI").is_none() {
        // There is no binary to embed them in.
        println!("cargo::rerun-if-changed=build.rs");
        return Ok(());
    }
    let crate_folder = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let mut files = Vec::new();
    for folder in ["specs", "snapshots"] {
        println!("cargo::rerun-if-changed={folder}");
        for entry in walkdir::WalkDir::new(crate_folder.join(folder)).follow_links(true) {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy();
            if !name.starts_with('.') && [".yaml", ".yml", ".snap"].iter().any(|ending| name.ends_with(ending)) {
                files.push(entry.path().strip_prefix(&crate_folder)?.display().to_string());
            }
        }
    }
    files.sort();
    let row = |file| format!("({file:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {file:?}))),\n");
    let table = format!("&[\n{}]", files.iter().map(row).collect::<String>());
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("builtin.rs"), table)?)
}
