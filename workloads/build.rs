//! Compiles the interpreter, `src/interpreter/main.rs`, into a small executable that the library embeds.
//!
//! The interpreter uses no crate and no libc, so one call of the compiler builds it. It is optimised in every profile, and
//! takes none of the user's flags or wrappers, because instrumentation would cause faults that no step asks for.

use std::error::Error;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

const CODEGEN: [&str; 10] = [
    "opt-level=2",
    "lto=fat",
    "panic=abort",
    "strip=debuginfo",
    // The executable is position-independent and needs no loader. `crt-static` gives that only on some architectures.
    "target-feature=-crt-static",
    "link-arg=-Wl,--no-dynamic-linker",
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
    let folder = PathBuf::from(env::var("DEP_PERFSPEC_ARCH_FOLDER")?);
    if !folder.is_dir() {
        return Ok(fs::write(executable, [])?);
    }
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.env("PERFSPEC_ARCH_FOLDER", folder);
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
