//! One test for each case of the shipped suite.

fn main() -> std::process::ExitCode {
    perfspec::test_specs!("../specs")
}
