//! A symbol that could not be read is unknown, which is not the same as absent.

use crate::made_up::{MadeUp, words};
use crate::support::{perfspec, program, run};
use std::process::Command;
use tempfile::TempDir;

const CALLCHAIN: u64 = 1 << 5;
const ADDR: u64 = 1 << 3;
const CODE: u64 = 2 << 32 | 5;
const APP: u64 = 1 << 30;
const OTHER: u64 = 1 << 40;
const IN_KERNEL: u64 = 0xffff_ffff_8100_0010;
const USER: u64 = 512u64.wrapping_neg();

/// A program with the function `step`, and with a stripped copy beside it.
struct App {
    folder: TempDir,
    step: u64,
}

impl App {
    fn build() -> Option<App> {
        let (_, _, folder) = (program("cc")?, program("nm")?, TempDir::new().unwrap());
        let script = "echo 'int step(void) { return 0; } int main(void) { return step(); }' > a.c
            cc -fPIE -pie a.c -o app; cc -fPIE -pie -s a.c -o stripped; cp app libc.so.6; nm app | grep ' step$'";
        let listed = run(Command::new("sh").args(["-ec", script]).current_dir(&folder)).exits(0).stdout;
        Some(App { folder, step: APP + u64::from_str_radix(listed.split(' ').next().unwrap(), 16).unwrap() })
    }

    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    /// Makes two samples. One is in `step`, and the other has `address` as its `ip`, its `addr` and its first frame.
    fn beside(&self, own: &str, other: &str, address: u64) -> MadeUp {
        MadeUp::sampling(ADDR | CALLCHAIN)
            .mapping(APP, CODE, &self.path(own))
            .mapping(OTHER, CODE, other)
            .sample(self.step, &words(&[0, 2, USER, self.step]))
            .sample(address, &words(&[address, 3, USER, address, self.step]))
    }
}

#[test]
fn what_depends_on_the_symbols_of_a_missing_file_cannot_be_decided() {
    let Some(app) = App::build() else { return };
    let recording = app.beside("app", "/gone/app", OTHER + 0x1000);
    for expectation in [
        "samples: {}, none: { symbol: main }",
        "samples: {}, none: { addr_symbol: main }",
        "samples: {}, none: { ip: main }",
        "samples: {}, none: { symbol_offset: 1 }",
        "samples: {}, none: { symbol: { not: step } }",
        "samples: { symbol: main }, count: 0",
        "samples: { symbol: absent }, count: 1",
        "samples: {}, share: { of: { symbol: main }, is: '< 1%' }",
        "samples: {}, none: { callchain_symbols: { contains: main } }",
        "samples: {}, all: { callchain_symbols.0: { not: main } }",
        "samples: {}, each: symbol, groups: 2",
    ] {
        recording.fails(expectation, "/gone/app, whose symbols were not read");
    }
    recording.holds("samples: { dso: '*/.tmp*/app', symbol: step }, count: 1");
    recording.holds("samples: {}, all: { callchain_symbols: { contains: step }, callchain_symbols.-1: step }");
}

#[test]
fn a_programs_own_function_is_not_looked_for_in_the_system() {
    let Some(app) = App::build() else { return };
    for (other, address) in [("/usr/lib/gone/libc.so.6", OTHER), ("[vdso]", OTHER), ("//anon", IN_KERNEL)] {
        let recording = app.beside("app", other, address);
        recording.holds("samples: { symbol: step }, count: 1, all: { symbol_offset: 0 }");
        recording.holds("samples: {}, none: { callchain_symbols: { contains: main } }");
        recording.fails("samples: {}, none: { symbol: 'ma*' }", "whose symbols were not read");
    }
    let another_build = app.beside("libc.so.6", "/usr/lib/gone/libc.so.6", OTHER);
    another_build.fails("samples: {}, none: { symbol: main }", "whose symbols were not read");
}

#[test]
fn a_pattern_is_not_ruled_out_in_a_stripped_program_or_in_anonymous_code() {
    let Some(app) = App::build() else { return };
    for other in [&app.path("stripped"), "//anon", "/memfd:jit (deleted)"] {
        let recording = app.beside("app", other, OTHER + 8);
        recording.holds("samples: { symbol: absent }, count: 1 }, { samples: { symbol: step }, count: 1");
        recording.holds("samples: {}, all: { callchain_symbols: { contains: 'st*' } }");
        recording.fails("samples: {}, none: { symbol: 'ma*' }", "which has no symbol for it");
        recording.fails("samples: {}, none: { callchain_symbols: { contains: 'ma*' } }", "which has no symbol for it");
    }
}

#[test]
fn a_pattern_is_ruled_out_in_the_systems_files_and_between_the_symbols_of_a_whole_file() {
    let Some(app) = App::build() else { return };
    for other in [&app.path("libc.so.6"), "/bin/sh"] {
        app.beside("app", other, OTHER + 8).holds("samples: { symbol: 'st*' }, count: 1");
    }
}

#[test]
fn a_draft_leaves_out_the_samples_whose_mapping_was_overwritten() {
    let Some(app) = App::build() else { return };
    let (write_backward, mmap) = (1 << 27, 1 << 8);
    let stored = app.beside("app", "//anon", OTHER << 1).with_attr(40, write_backward | mmap).pipe();
    stored.judge("samples: { symbol: step }, count: 1").exits(1).says("lost or overwritten");
    run(perfspec(["new", "drafted", "--from-capture"]).arg(stored.path()).current_dir(&app.folder)).exits(0);
    assert!(std::fs::read_to_string(app.path("specs/drafted.yaml")).unwrap().contains("dso: present, symbol:"));
    run(perfspec(["run", "specs/drafted.yaml"]).current_dir(&app.folder)).exits(0);
}
