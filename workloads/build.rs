//! Compiles the interpreter, `src/interpreter/main.rs`, into a small executable that the library embeds.
//!
//! The interpreter uses no crate and no libc, so one call of the compiler builds it. It is optimised in every profile, and
//! takes none of the user's flags or wrappers, because instrumentation would cause faults that no step asks for.

use std::error::Error;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

/// The architectures that have a file in `src/interpreter/arch`.
const SUPPORTED: [&str; 1] = ["x86_64"];

const CODEGEN: [&str; 9] = [
    "opt-level=2",
    "lto=fat",
    "panic=abort",
    "strip=debuginfo",
    "target-feature=+crt-static",
    "link-arg=-nostdlib",
    "link-arg=-Wl,--build-id",
    "link-arg=-Wl,-z,norelro",
    // The interpreter relocates itself, and knows only the plain form of relocations.
    "link-arg=-Wl,-z,nopack-relative-relocs",
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/interpreter");
    println!("cargo::rerun-if-changed=src/protocol");
    let executable = PathBuf::from(env::var("OUT_DIR")?).join("interpreter");
    if !SUPPORTED.contains(&env::var("CARGO_CFG_TARGET_ARCH")?.as_str()) {
        return Ok(fs::write(executable, [])?);
    }
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.args(["src/interpreter/main.rs", "--crate-name=interpreter", "--edition=2024"]);
    rustc.args(["--target", &env::var("TARGET")?]).arg("-o").arg(executable);
    rustc.args(CODEGEN.map(|option| format!("-C{option}")));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    if env::var("CARGO_CFG_TARGET_ENV")? == "musl" {
        // Otherwise the compiler adds musl's start-up code.
        rustc.arg("-Clink-self-contained=no");
    }
    if !rustc.status()?.success() {
        return Err("the workload's interpreter did not compile".into());
    }
    Ok(())
}
