//! Stacks and source lines of a real program, from its files and from what a capture keeps of them.

use super::*;
use serde_json::json;
use tempfile::TempDir;

const EVENTS: &str = "about: Three faults.
snapshot: none
per_arch: { x86_64: { registers: [fp, sp, pc] }, aarch64: { registers: [fp, lr, sp, pc] } }
events:
  faults:
    { event: minor-faults:u, period: 1, sample: [ip, addr, regs_user, stack_user], track: [mmap],
      sample_regs_user: $arch.registers, sample_stack_user: 2K }
workload: [command: [./program]]
";
const OF_FILE: &str = "about: Three faults.\nsnapshot: none\ncapture: perf.data\n";

struct Program(TempDir);

impl Program {
    /// Builds `inlined.c` with these flags, and then runs more shell commands.
    fn build(flags: &str, then: &str) -> Option<Program> {
        support::perf_events().and(support::program("cc")).and(support::program("objcopy"))?;
        let program = Program(TempDir::new().unwrap());
        std::fs::copy(here("programs/inlined.c"), program.0.path().join("inlined.c")).unwrap();
        program.shell(&format!("cc -O1 -fomit-frame-pointer {flags} inlined.c -o program\n{then}"));
        Some(program)
    }

    fn shell(&self, script: &str) {
        run(Command::new("sh").args(["-ec", script]).current_dir(&self.0)).exits(0);
    }

    fn perfspec(&self, words: &str) -> Ran {
        run(perfspec(words.split(' ')).current_dir(&self.0))
    }

    /// Writes `spec.yaml`, whose expectation is about the three faults.
    fn expect(&self, start: &str, assertions: &str) -> &Program {
        let spec = format!("{start}expect: [{{ samples: {{ addr_symbol: pages }}, count: 3, {assertions} }}]\n");
        std::fs::write(self.0.path().join("spec.yaml"), spec).unwrap();
        self
    }

    fn record_with_perf(&self, call_graph: &str) -> Option<()> {
        let perf = support::reference("perf")?;
        self.shell(&format!(
            "{perf:?} record -N -o perf.data -e minor-faults:u -c1 -d --call-graph {call_graph} ./program"
        ));
        Some(())
    }

    /// Returns the first of the three samples, and the warnings.
    fn decode(&self, flag_and_file: &str) -> (Value, String) {
        let ran = self.perfspec(&format!("decode --format jsonl {flag_and_file}")).exits(0);
        (parsed(&ran.stdout).into_iter().find(|record| record["addr_symbol"] == "pages").unwrap(), ran.stderr)
    }
}

const WHOLE: &str =
    "all: { callchain_cut: absent, callchain_symbols: { starts_with: [fill, main], ends_with: [_start] } }";
const LINES: &str = "all: { source_file: '*/inlined.c', source_line: 6, \
    source_frames.function: { starts_with: [store, store_next, fill, main] }, \
    source_frames.line: { starts_with: [6, 11, 16, 22] }, source_frames.inlined: { starts_with: [true, true, false, false] } }";

#[test]
fn a_capture_is_unwound_without_its_program() {
    let Some(program) = Program::build("-g", "") else { return };
    program.expect(EVENTS, WHOLE).perfspec("record spec.yaml -o stacks.data").exits(0);
    program.expect(EVENTS, LINES).perfspec("record spec.yaml -o lines.data").exits(0);
    assert_eq!(program.decode("--source stacks.data").0["source_line"], 6);
    program.shell("rm program");
    program.expect(EVENTS, WHOLE).perfspec("run spec.yaml --from stacks.data").exits(0);
    program.expect(EVENTS, LINES).perfspec("run spec.yaml --from lines.data").exits(0);
    program.perfspec("run spec.yaml --from stacks.data").says("this capture keeps none; record it again");
}

#[test]
fn tables_and_lines_are_found_wherever_the_toolchain_puts_them() {
    let split = "objcopy --only-keep-debug --compress-debug-sections program program.debug
        objcopy --strip-all --add-gnu-debuglink=program.debug program";
    for (flags, then) in [
        ("-g -gz -no-pie", ""),
        ("-g -Wl,--build-id=none", split),
        // The link's checksum is stale, and the program keeps one symbol.
        (
            "-g -Wl,--build-id",
            &format!(
                "{}; objcopy --decompress-debug-sections program.debug",
                split.replace("--strip-all", "-S -K main")
            ),
        ),
        ("-O0 -gdwarf-4 -Wl,--no-eh-frame-hdr", ""),
        ("-g -fno-asynchronous-unwind-tables -fno-unwind-tables", split),
    ] {
        let Some(program) = Program::build(flags, then) else { return };
        program.expect(EVENTS, WHOLE).perfspec("run spec.yaml").exits(0);
        program.expect(EVENTS, LINES).perfspec("run spec.yaml").exits(0);
    }
}

#[test]
fn a_caller_has_the_line_of_its_call_also_with_frame_pointers() {
    let Some(program) = Program::build("-g -O0 -fno-omit-frame-pointer", "") else { return };
    let Some(()) = program.record_with_perf("fp") else { return };
    program.expect(OF_FILE, LINES).perfspec("run spec.yaml").exits(0);
    assert_eq!(program.decode("--symbols perf.data").0.get("source_line"), None);
}

#[test]
fn a_program_without_tables_or_lines_proves_nothing_by_lacking_them() {
    let Some(program) = Program::build("-fno-asynchronous-unwind-tables -fno-unwind-tables", "") else { return };
    program
        .expect(EVENTS, "all: { callchain_cut: no_table, callchain_symbols.0: fill }")
        .perfspec("run spec.yaml")
        .exits(0);
    for (absent, why) in [
        ("callchain_symbols: { contains: main }", "has no unwind table"),
        ("source_line: 6", "build it with `-g`"),
        ("source_frames.function: { contains: main }", "build it with `-g`"),
    ] {
        program.expect(EVENTS, &format!("none: {{ {absent} }}")).perfspec("run spec.yaml").exits(1).says(why);
    }
}

#[test]
fn damaged_tables_give_a_short_stack_and_a_warning() {
    let Some(program) = Program::build("-g", "") else { return };
    let Some(()) = program.record_with_perf("dwarf,2048") else { return };
    let (whole, _) = program.decode("--source perf.data");
    assert_eq!((list(&whole["callchain_symbols"]).last(), &whole["source_line"]), (Some(&json!("_start")), &json!(6)));
    program.shell(
        "objcopy -O binary -j .eh_frame program table; head -c $(wc -c < table) /dev/zero | tr '\\0' '\\77' > noise
        objcopy --update-section .eh_frame=noise --update-section .debug_abbrev=noise program",
    );
    let (short, warnings) = program.decode("--source perf.data");
    assert_eq!((&short["callchain_symbols"], &short["callchain_cut"]), (&json!(["fill"]), &json!("damaged")));
    for words in ["/program is damaged", "callchain_cut=damaged", "no source lines from"] {
        assert!(warnings.contains(words), "{warnings}");
    }
}

#[test]
fn no_function_is_absent_merely_because_it_could_not_be_seen() {
    let lacks = |function: &str| format!("none: {{ source_frames.function: {{ contains: {function} }} }}");
    let Some(program) = Program::build("-g", "") else { return };
    program.expect(EVENTS, &lacks("stoer")).perfspec("run spec.yaml").says("has the function `stoer`");
    let without_stack = "about: No stacks.\nsnapshot: none\nworkload: [command: [./program]]
events: { faults: { event: minor-faults:u, period: 1, sample: [ip, addr], track: [mmap] } }\n";
    program
        .expect(without_stack, "all: { source_frames.function: { contains: store } }")
        .perfspec("run spec.yaml")
        .exits(0);
    program.expect(without_stack, &lacks("main")).perfspec("run spec.yaml").exits(1).says("samples no call stack");

    let partly =
        "echo 'int other(void) { return 1; }' > other.c; cc -g -c other.c; cc -O1 inlined.c other.o -o program";
    for (flags, then, why) in [("-g -gsplit-dwarf", "", ".dwo files are not read"), ("", partly, "build it with `-g`")]
    {
        let Some(program) = Program::build(flags, then) else { return };
        program
            .expect(EVENTS, "none: { source_frames.inlined: { contains: true } }")
            .perfspec("run spec.yaml")
            .exits(1)
            .says(why);
    }
}

#[test]
fn a_program_without_a_build_id_is_not_used_once_it_has_been_rebuilt() {
    let Some(program) = Program::build("-Wl,--build-id=none", "") else { return };
    let Some(()) = program.record_with_perf("fp") else { return };
    assert_eq!(program.decode("--symbols perf.data").0["symbol"], "fill");
    program.shell("cc -O0 -Wl,--build-id=none inlined.c -o rebuilt; cat rebuilt > program");
    program.perfspec("decode --symbols perf.data").says("it has been replaced since the recording");
}
