//! Tells the build of the workload's interpreter which folder holds this architecture's part of it.

use std::env::{self, VarError};
use std::path::Path;

fn main() -> Result<(), VarError> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("src").join(env::var("CARGO_CFG_TARGET_ARCH")?);
    println!("cargo::metadata=folder={}", folder.display());
    Ok(())
}
