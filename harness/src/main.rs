//! The `perfspec` command, with the shipped suite that `build.rs` lists built in.

fn main() -> std::process::ExitCode {
    perfspec::command_line(include!(concat!(env!("OUT_DIR"), "/builtin.rs")))
}
