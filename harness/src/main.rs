fn main() -> std::process::ExitCode {
    perfspec::command_line()
}
