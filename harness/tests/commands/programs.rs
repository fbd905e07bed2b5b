//! A user's own program as the workload: its symbols, its marks and how it ends.

use crate::project::{Project, running};
use crate::support::{perf_events, program, reference};
use std::collections::BTreeMap;

pub const FILL: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

char buffer[64 * 4096] __attribute__((aligned(4096)));

__attribute__((noinline)) void fill(long pages)
{
	for (long page = 0; page < pages; page++)
		((volatile char *)buffer)[page * 4096] = 1;
}

int main(void)
{
	madvise(buffer, sizeof(buffer), MADV_NOHUGEPAGE);
	fill(getenv("PAGES") ? atol(getenv("PAGES")) : 16);
	return 0;
}
"#;

pub const BY_SYMBOL: &str = "about: Samples are named by the program's symbols.
events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, tid, addr], track: [mmap, mmap2] }
workload:
  - command: [./fill]
expect:
  - samples: { event: faults, addr_symbol: buffer }
    count: 16
    all: { symbol: fill }
    last: { addr: buffer+60K, addr_symbol_offset: 60K }
snapshot: none
";

pub const MARKED: &str = r#"#include <perfspec.h>
#include <stdio.h>
#include <sys/mman.h>

char buffer[64 * 4096] __attribute__((aligned(4096)));
volatile int flag;

void step(long page)
{
	((volatile char *)buffer)[page * 4096] = 1;
	flag = 1;
}

int main(void)
{
	madvise(buffer, sizeof(buffer), MADV_NOHUGEPAGE);
	step(0);
	perfspec_mark("before");
	for (long page = 1; page <= PAGES; page++)
		step(page);
	perfspec_mark("after");
	perfspec_note("pages", PAGES);
	printf("it says %s\n", getenv("WORD"));
	return 3;
}
"#;

pub const WITH_MARKS: &str = "about: A program's marks bound what it does.
events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, addr] }
workload:
  - command: { run: marked.c, cflags: [-DPAGES=5], env: { WORD: hello }, ends: 3, marks: [before, after], notes: [pages] }
expect:
  - samples: faults
    between: [before, after]
    count: pages.value
    stride: { addr: 4K }
snapshot: none
";

pub fn with_compiler(files: &[(&str, &str)]) -> Option<Project> {
    perf_events()?;
    program("cc")?;
    Some(Project::with(files))
}

#[test]
fn symbols_are_found_however_the_program_is_linked() {
    let Some(project) = with_compiler(&[("fill.c", FILL), ("a.yaml", BY_SYMBOL)]) else { return };
    for flags in ["-pie -fPIE", "-no-pie", "-static", "-Wl,--build-id=none"] {
        project.sh(&format!("cc -O1 {flags} -o fill fill.c && perfspec run a.yaml")).exits(0).says("1 pass");
    }
    project.write("main.c", "int in_library(void); int main(void) { return in_library(); }");
    let as_library = "cc -O1 -shared -fPIC -Dmain=in_library -o libfill.so fill.c";
    let link = "cc -o fill main.c -L. -lfill '-Wl,-rpath,$ORIGIN'";
    project.sh(&format!("{as_library} && {link} && perfspec run a.yaml")).exits(0).says("1 pass");
}

#[test]
fn a_capture_keeps_its_symbols_and_a_name_that_no_file_has_is_an_error() {
    let Some(project) = with_compiler(&[("fill.c", FILL), ("a.yaml", BY_SYMBOL)]) else { return };
    project.sh("cc -O1 -o fill fill.c && perfspec record a.yaml -o a.data").exits(0);
    project.write(
        "b.yaml",
        &BY_SYMBOL.replace("addr_symbol: buffer }\n    count: 16", "addr_symbol: bufer }\n    count: 0"),
    );
    project.sh("perfspec run b.yaml").exits(2).says("has the symbol `bufer`").says("did you mean `buffer`?");
    project.sh("rm fill && perfspec run a.yaml --from a.data").exits(0).says("1 pass");
    project.sh("perfspec decode --symbols a.data").exits(0).says("symbol=fill");
}

#[test]
fn a_capture_of_any_size_can_be_judged_by_symbols_that_its_spec_did_not_name() {
    // Each sample carries 32 KiB of the user stack, so 600 faults make a capture of over 16 MiB. The kernel copies no
    // more than the stack holds, so `main` gets a large frame.
    let events = BY_SYMBOL.replace("tid, addr]", "tid, addr, stack_user], sample_stack_user: 32768, ring: 8192");
    let (head, _) = events.split_once("expect:").unwrap();
    let with_symbols = format!("{head}expect: [{{ samples: {{ symbol: fill }}, count: 600 }}]\nsnapshot: none\n");
    let source = FILL.replace("64 *", "600 *").replace(": 16", ": 600");
    let source =
        source.replace("\tmadvise(", "\tchar frame[32768];\n\t__asm__ volatile(\"\" : : \"r\"(frame));\n\tmadvise(");
    let Some(project) = with_compiler(&[("fill.c", &source), ("a.yaml", head)]) else { return };
    if !nix::unistd::geteuid().is_root() {
        return crate::support::skip("only root may lock a ring of 32 MiB").unwrap_or(());
    }
    project.sh("cc -O1 -o fill fill.c && perfspec record a.yaml -o a.data && rm fill").exits(0);
    assert!(project.path("a.data").metadata().unwrap().len() > 16 << 20);
    project.write("a.yaml", &with_symbols);
    project.sh("perfspec run a.yaml --from a.data").exits(0).says("1 pass");
}

#[test]
fn a_rebuilt_or_damaged_program_lends_no_symbols() {
    let Some((project, perf)) = with_compiler(&[("fill.c", FILL)]).zip(program("perf")) else { return };
    let record = format!("{} record -q -N -o perf.data -e minor-faults:u -c 1 ./fill", perf.display());
    project.sh(&format!("cc -O1 -o fill fill.c && {record} && cp fill good")).exits(0);
    project.sh("perfspec decode --symbols perf.data").exits(0).says("symbol=fill");
    let damages = [
        ("cc -O2 -Dfill=other -o fill fill.c", "build id"),
        ("head -c 2000 good > fill", "fill"),
        (
            "cp good fill && printf '\\377\\377\\377\\377\\377\\377\\377\\177' | dd of=fill bs=1 seek=40 conv=notrunc",
            "fill",
        ),
        ("head -c 64 good > fill && truncate -s 200G fill", "fill"),
        ("rm fill && mkfifo fill", "fill"),
    ];
    for (damage, word) in damages {
        let ran = project
            .sh(&format!("{{ {damage}; }} 2>/dev/null && HOME=$PWD perfspec decode --symbols perf.data"))
            .exits(0);
        assert!(ran.stderr.contains("warning") && ran.stderr.contains(word), "{damage}: {}", ran.stderr);
        assert!(!ran.stdout.contains("symbol=fill ") && !ran.stdout.contains("symbol=other "), "{damage}");
    }
}

#[test]
fn a_c_file_is_built_and_its_marks_notes_and_ending_count() {
    let Some(project) = with_compiler(&[("specs/marked.c", MARKED), ("specs/a.yaml", WITH_MARKS)]) else { return };
    project.sh("perfspec run").exits(0).says("1 pass");
    project.edit("specs/marked.c", "page <= PAGES", "page < PAGES");
    project.sh("perfspec run").exits(1).says("there were 4 samples").says("it says hello");
    project.edit("specs/a.yaml", "ends: 3", "ends: SIGSEGV");
    project.sh("perfspec run").exits(1).says("status 3").says("it says hello");
    project.edit("specs/marked.c", "return 3", "return three");
    project.sh("perfspec run").exits(2).says("cannot build").says("three");
}

#[test]
fn a_breakpoint_and_a_uprobe_name_symbols_of_the_program_also_in_a_guest() {
    let events = "events:\n  writes: mem:flag/4:w:u\n  runs: mem:step:x:u\n  calls: uprobe:step\n";
    let counts: String =
        ["writes", "runs", "calls"].map(|name| format!("  - {{ counter: {name}, is: {{ value: 6 }} }}\n")).concat();
    let spec = WITH_MARKS.replace("events:\n", events).replace("expect:\n", &format!("expect:\n{counts}"));
    let Some(project) = with_compiler(&[("specs/marked.c", MARKED), ("specs/pie.yaml", &spec)]) else { return };
    let Some(kernel) = crate::support::lab_kernel() else { return };
    project.write("specs/fixed.yaml", &spec.replace("-DPAGES=5", "-DPAGES=5, -static"));
    project.sh(&format!("perfspec vm --kernel '{}' -- run", kernel.display())).exits(0).says("2 pass");
}

const IN_CPP: &str = "#include <map>
#include <string>
namespace shop { template <class T> struct Shelf { std::map<T, std::string> items; void stock(T n); };
template <class T> void Shelf<T>::stock(T n) { for (T i = 0; i < n; i++) items[i * 7919 % n] += std::to_string(i); } }
int main() { shop::Shelf<long> shelf; shelf.stock(200000); }
";

const IN_RUST: &str = "mod shop {
    #[inline(never)]
    pub fn stock<T: From<u32> + Ord>(n: u32) -> usize {
        (0..n).map(|i| (T::from(i.wrapping_mul(7919)), i.to_string())).collect::<std::collections::BTreeMap<_, _>>().len()
    }
}
fn main() { std::hint::black_box(shop::stock::<u64>(200_000)); }
";

#[test]
fn symbols_agree_with_perf_in_c_cpp_and_rust() {
    let Some(project) = with_compiler(&[("a.c", FILL), ("a.cc", IN_CPP), ("a.rs", IN_RUST)]) else { return };
    let Some((perf, _)) = reference("perf").zip(program("c++").and(program("rustc"))) else { return };
    let perf = format!("HOME=$PWD '{}'", perf.display());
    for (build, own) in [("cc -O1 a.c", "fill"), ("c++ a.cc", "shop::Shelf<long>::stock"), ("rustc -O a.rs", "alloc::")]
    {
        let record = format!(
            "{build} -o a && {perf} record -q -N -o perf.data -e cpu-clock/period=100000/u -e minor-faults/period=1/u ./a"
        );
        let theirs = project.sh(&format!("{record} && {perf} script -F ip,sym,symoff")).exits(0).stdout;
        let theirs: BTreeMap<&str, &str> = theirs.lines().filter_map(|line| line.trim().split_once(' ')).collect();
        let ours = project.sh("perfspec decode --symbols --format jsonl perf.data").exits(0).stdout;
        let mut has_own = false;
        for sample in ours.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()) {
            let Some(ip) = sample["ip"].as_str() else { continue };
            let named = sample["symbol"].as_str().zip(sample["symbol_offset"].as_u64());
            let shown = named.map_or("[unknown]".to_owned(), |(name, offset)| format!("{name}+{offset:#x}"));
            let theirs = theirs[ip.trim_start_matches("0x")];
            // Demanglers differ on the library's templates, such as in `0ul` against `(unsigned long)0`.
            if build.starts_with("c++") && shown.contains("std::") && shown.contains('<') {
                assert_eq!(shown.rsplit('+').next(), theirs.rsplit('+').next(), "{sample}");
            } else {
                assert_eq!(shown, theirs, "{sample}");
            }
            has_own |= shown.contains(own);
        }
        assert!(has_own, "no sample is in {own}");
    }
}

#[test]
fn a_c_file_is_built_again_whatever_it_depends_on_has_changed() {
    let main = "int status(void);\nint main(void) { return status(); }\n";
    let Some(project) = with_compiler(&[("main.c", main)]).filter(|_| program("ar").is_some()) else { return };
    let library = "cc -c status.c && rm -f libstatus.a && ar rc libstatus.a status.o && echo status.o > list";
    for flags in ["libstatus.a", "status.o", "-L., -lstatus", "-lstatus", "'@list'"] {
        let step = format!("{{ run: main.c, cflags: [{flags}] }}");
        project.write("a.yaml", &running("STEP").replace("\"STEP\"", &step));
        for status in [0, 1] {
            project.write("status.c", &format!("int status(void) {{ return {status}; }}\n"));
            project.sh(&format!("{library} && LIBRARY_PATH=. perfspec run a.yaml")).exits(status);
        }
    }
}

/// A script that saves its arguments, and creates the file `differed` if a later run gets other ones.
const SAME_ARGUMENTS: &str =
    "#!/bin/sh\nprintf '%s\\n' \"$V\" \"$@\" > now\n[ -e first ] || cp now first\ncmp first now || : > differed\n";

#[test]
fn a_program_gets_the_same_words_from_a_shell_a_draft_and_a_shrunk_spec() {
    let Some((project, _)) = with_compiler(&[("same", SAME_ARGUMENTS)]).zip(program("perf")) else { return };
    let words = "--dry-run 0x10 1e3 010 8 no True null '~' '${x}' '$$' '>' '*' '' 'a: b' '#' '\u{85}\u{2028}' -- -f";
    project.write("line", &format!("V=0x20 perf record -e page-faults:u -c 1 ./same {words}"));
    project
        .sh(&format!("chmod +x same && V=0x20 ./same {words} && perfspec new a --from-perf \"$(cat line)\""))
        .exits(0);
    project.sh("perfspec run specs/a.yaml --no-snapshots").exits(0);
    project.edit("specs/a.yaml", "expect:\n", "expect:\n  - { counter: page_faults, is: { value: 0 } }\n");
    project.edit("specs/a.yaml", "env: {", "ends: 1, env: {");
    project.sh("perfspec shrink specs/a.yaml && rm now").exits(0);
    project.sh("perfspec run shrunk.yaml").exits(1);
    assert!(project.path("now").exists() && !project.path("differed").exists(), "{}", project.read("now"));
}

#[test]
fn words_that_look_like_numbers_reach_a_program_as_they_were_typed() {
    let step = "{ run: [./same, 0x10, 1e3, 010, +8, 1.50, True, $m, --mask=$m], env: { V: 0o7 }, ends: 1 }";
    let spec = running("STEP").replace("\"STEP\"", step) + "matrix: { m: [0x20] }\n";
    let Some(project) = with_compiler(&[("same", SAME_ARGUMENTS), ("a.yaml", &spec)]) else { return };
    project.sh("chmod +x same && V=0o7 ./same 0x10 1e3 010 +8 1.50 True 0x20 --mask=0x20").exits(0);
    project.sh("perfspec shrink a.yaml && rm now && perfspec run shrunk.yaml").exits(1);
    assert!(project.path("now").exists() && !project.path("differed").exists(), "{}", project.read("now"));
}

#[test]
fn a_spec_is_drafted_from_the_capture_of_a_failure_and_mentions_its_loss() {
    let Some(()) = crate::support::perf_events() else { return };
    let fails = crate::project::touching(5);
    let loses = fails.replace("period: 1", "period: 1, ring: { pages: 1, drain: manual }").replace("16K", "4M");
    let loses =
        loses.replace("expect:", "  - drain: faults\n  - map: { name: more, size: 4K }\n  - touch: more\nexpect:");
    let project = Project::with(&[("fails.yaml", &fails), ("loses.yaml", &loses)]);
    project.sh("perfspec run fails.yaml loses.yaml --out out").exits(1);
    project.sh("perfspec new whole --from-capture out/captures/fails.data").exits(0);
    project.sh("perfspec new lossy --from-capture out/captures/loses.data").exits(0).says("records lost");
    assert!(
        project.read("specs/whole.yaml").contains("count: 4") && !project.read("specs/whole.yaml").contains("lost")
    );
    assert!(project.read("specs/lossy.yaml").contains("sum: { lost: "));
    project.sh("perfspec run").exits(0).says("2 pass");
}
