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
