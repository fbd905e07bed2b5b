//! The `perfspec` command, with the built-in suite built in.

fn main() -> std::process::ExitCode {
    perfspec::command_line(perfspec::builtin_files!())
}
