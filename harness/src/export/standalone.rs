//! Finishes a draft as a program with a `main` of its own.

use super::c::{self, Block, File, Section};
use super::checks::Origin;
use super::variables::SHARED;
use super::writer::Writer;
use super::{Draft, helpers};
use crate::suite::case::Case;
use perfspec_core::needs::{Capability, HAZARDOUS_TAG};

pub const LICENCE: &str = "// SPDX-License-Identifier: GPL-2.0\n";
/// The width of the text in a comment.
const WIDTH: usize = 100;
/// The file descriptor of the shared variables, in a program that executes itself. No step uses so high a number.
const SHARED_FD: u32 = 500;

pub struct Program {
    pub text: String,
    /// The commands that the program asks for if the machine is not set up for it.
    pub commands: Vec<String>,
    /// The checks, each with the start of what it prints.
    pub(super) checks: Vec<(String, Origin)>,
}

pub fn program(case: &Case, draft: Draft<'_>) -> Program {
    let Draft { mut out, code, tests, commands } = draft;
    let (mut main, execs) = (code.start_of_try, !code.after_exec.is_empty());
    if execs && !out.named_functions.is_empty() {
        out.include(&["sys/personality"]);
        let mut again = Block::of(out.must("personality(ADDR_NO_RANDOMIZE)") + ";");
        again.line(out.must("execv(\"/proc/self/exe\", argv)") + ";");
        main.line("/* The functions must keep their addresses across an exec. */");
        main.nest("if (!(personality(0xffffffff) & ADDR_NO_RANDOMIZE))", again);
    }
    map_shared(&mut out, execs, &mut main);
    main.append(code.prologue);
    for function in &code.after_exec {
        out.include(&["string"]);
        main.nest(format!("if (!strcmp(argv[0], \"{function}\"))"), Block::of(format!("return {function}();")));
    }
    main.append(tests);
    main.append(code.body);
    out.variables.add_to(&mut out.file);
    let signature = if execs { "int main(int argc, char **argv)" } else { "int main(void)" };
    let usage = "This program exits with 0 if that holds, with 1 if it does not, and with 4 if it cannot tell.";
    let about = [promise(case), usage.to_owned()].into_iter().chain(warnings(&out, &commands));
    let text = source(&Vec::from_iter(about).join("\n"), out.file, "") + "\n" + &main.function(signature);
    Program { text, commands, checks: out.checks }
}

pub fn map_shared(out: &mut Writer<'_>, execs: bool, block: &mut Block) {
    if !out.variables.has_shared() {
        return;
    }
    let (flags, fd) =
        if execs { ("MAP_SHARED", SHARED_FD.to_string()) } else { ("MAP_SHARED | MAP_ANON", "-1".to_owned()) };
    if execs {
        out.include(&["fcntl"]);
        let file = out.call(&helpers::NEW_FILE, &["\"shared\"", &format!("sizeof(*{SHARED})")]);
        block.nest(format!("if (fcntl({fd}, F_GETFD) < 0)"), Block::of(out.must(&format!("dup2({file}, {fd})")) + ";"));
    }
    out.include(&["sys/mman"]);
    let map = out.must(&format!("mmap(NULL, sizeof(*{SHARED}), PROT_READ | PROT_WRITE, {flags}, {fd}, 0)"));
    block.line(format!("{SHARED} = (void *){map};"));
}

pub fn promise(case: &Case) -> String {
    paragraph(&case.spec.about)
}

fn paragraph(text: &str) -> String {
    c::filled(text.split_whitespace(), WIDTH)
}

/// Lists what a reader must know before running the program.
pub fn warnings(out: &Writer<'_>, commands: &[String]) -> Vec<String> {
    let spec = out.spec;
    let hardware = out.plan.needs.iter().filter(|need| need.is_of_pmu());
    let hardware = hardware.filter_map(|need| Capability::PROBED.iter().find(|(own, _)| own == need));
    let mut all = Vec::from_iter(hardware.map(|(_, description)| format!("It assumes that {description}.")));
    all.extend(out.is_for_one_arch.then(|| format!("It is for {}.", out.spec.target.arch())));
    all.extend(match &spec.hazard {
        Some(hazard) => Some(format!("It can CRASH a kernel that lacks the fix from Linux {hazard}.")),
        None => spec.tags.iter().any(|tag| tag == HAZARDOUS_TAG).then(|| "It can HANG some kernels.".to_owned()),
    });
    let mut all = Vec::from_iter(all.iter().map(|text| paragraph(text)));
    all.extend(commands.iter().map(|command| format!("It needs: {command}")));
    all
}

/// Prints a file up to its last declaration. `more_includes` follows the system's headers.
pub fn source(about: &str, mut file: File, more_includes: &str) -> String {
    file.put_first(Section::Helpers, &helpers::FIRST);
    format!(
        "{LICENCE}{}\n#define _GNU_SOURCE\n{}{more_includes}{}",
        c::comment(about),
        file.include_lines(),
        file.declarations()
    )
}
