//! Help, completions and bad usage.

use crate::support::{perfspec, run};

#[test]
fn an_unknown_command_is_bad_usage() {
    run(&mut perfspec(["frobnicate"])).exits(2).says("frobnicate");
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        run(&mut perfspec(["completions", shell])).exits(0).says("completions");
    }
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let help = run(&mut perfspec(["--help"])).exits(0).stdout;
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(commands.contains(&"run"), "{help}");
    for command in commands.into_iter().filter(|command| !["", "help"].contains(command)) {
        run(&mut perfspec([command, "--help"])).exits(0).says("Example").says(&format!("  perfspec {command}"));
    }
}

#[test]
#[cfg(not(feature = "kernel-coverage"))]
fn kernel_coverage_names_the_feature_that_it_needs() {
    // Any ELF file passes for a kernel until it is booted.
    let arguments = ["vm", "--kernel", "/bin/sh", "--kernel-coverage", "out", "--", "run", "--builtin"];
    run(&mut perfspec(arguments)).exits(2).says("--features kernel-coverage");
}
