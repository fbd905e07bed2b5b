//! Code that has a name although no symbol table gives that address this name: aliases, stubs, what KSYMBOL records
//! announce, JIT code, and the kernel and its modules in another boot.

use super::*;
use crate::made_up::{MadeUp, Stored, TASK, name, record, words};
use serde_json::json;
use tempfile::TempDir;

const KERNEL: u16 = 1;
const CODE: u64 = 2 << 32 | 5;
const APP: u64 = 1 << 30;
const TEXT: u64 = 0xffff_ffff_9000_0000;
const BEYOND: u64 = 0xffff_ffff_c000_0000;

fn symbols(stored: &Stored) -> Value {
    stored.samples().iter().map(|sample| sample["symbol"].clone()).collect()
}

/// Samples a kernel address after all the records so far, which are at most `time`.
fn in_kernel(recording: MadeUp, ip: u64, time: u64) -> MadeUp {
    recording.then(&record(9, KERNEL, &[&words(&[ip, TASK, time])]))
}

fn shell(folder: &TempDir, script: &str) -> String {
    run(Command::new("sh").args(["-ec", script]).current_dir(folder)).exits(0).stdout
}

#[test]
fn a_ksymbol_names_code_until_it_is_withdrawn() {
    let announce = |recording: MadeUp, flags: u64, text| {
        recording.sideband(17, 0, &[&words(&[BEYOND, flags << 48 | 1 << 32 | 0x100]), &name(text)])
    };
    let first = in_kernel(announce(MadeUp::sampling(0), 0, "bpf_prog_1_tick"), BEYOND + 8, 1);
    let withdrawn = in_kernel(announce(first, 1, "bpf_prog_1_tick"), BEYOND + 8, 2);
    let recording = in_kernel(announce(withdrawn, 0, "bpf_trampoline_7"), BEYOND + 8, 3);
    assert_eq!(symbols(&recording.pipe()), json!(["bpf_prog_1_tick", null, "bpf_trampoline_7"]));
    recording.holds("samples: { dso: bpf_trampoline_7 }, is: { symbol: bpf_trampoline_7, symbol_offset: 8 }");
}

#[test]
fn the_kernel_and_its_modules_are_found_where_the_recording_had_them() {
    let mapping =
        |start, offset, path| record(1, KERNEL, &[&words(&[!0, start, 1 << 20, offset]), &name(path), &[0; 16]]);
    let in_folder = |recording: MadeUp| {
        let module = mapping(BEYOND, 0, "/lib/modules/6.12/kernel/snd-pcm.ko.xz");
        let stored = in_kernel(in_kernel(recording.then(&module), TEXT + 0x1004, 1), BEYOND + 0x104, 2).folder(&[0]);
        std::fs::create_dir(stored.path().join("kcore_dir")).unwrap();
        stored.add_file(
            "in.data/kcore_dir/kallsyms",
            "ffffffff81000000 T _text\nffffffff81001000 T schedule\nffffffff81002000 T _etext\n\
             ffffffffc0000100 t other\t[loop]\nffffffffc0500100 t snd_pcm_open\t[snd_pcm]\n",
        );
        stored.add_file(
            "in.data/kcore_dir/modules",
            "snd_pcm 4096 0 - Live 0xffffffffc0500000\nloop 1 0 - Live 0xffffffffc0000000\n",
        );
        stored
    };
    for (offset, path) in [(TEXT, "[kernel.kallsyms]_text"), (0, "[kernel.kallsyms]"), (0, "/boot/vmlinux-6.12")] {
        let stored = in_folder(MadeUp::sampling(0).then(&mapping(TEXT, offset, path)));
        assert_eq!(symbols(&stored), json!(["schedule", "snd_pcm_open"]), "{path}");
    }
    let unplaced = in_folder(MadeUp::sampling(0));
    assert_eq!(symbols(&unplaced), json!([null, "snd_pcm_open"]));
    unplaced.decode("text").says("does not say where the kernel was loaded");
}

#[test]
fn jit_code_is_named_by_its_map_and_the_capture_keeps_the_names() {
    let (Some(()), Some(_)) = (support::perf_events(), support::program("cc")) else { return };
    let folder = TempDir::new().unwrap();
    let spec = format!(
        "about: JIT code.
snapshot: none
events: {{ faults: {{ event: minor-faults:u, period: 1, sample: [ip, tid], track: [mmap] }} }}
workload: [command: [{:?}]]
expect: [{{ samples: {{ dso: //anon }}, is: {{ symbol: 'JS: store a.js:1' }} }}]",
        here("programs/jit.c")
    );
    std::fs::write(folder.path().join("spec.yaml"), spec).unwrap();
    run(perfspec(["record", "spec.yaml", "-o", "jit.data"]).current_dir(&folder)).exits(0);
    std::fs::remove_file(format!("/tmp/perf-{}.map", samples(&folder.path().join("jit.data"))[0]["pid"])).unwrap();
    run(perfspec(["run", "spec.yaml", "--from", "jit.data"]).current_dir(&folder)).exits(0);
}

#[test]
fn any_name_of_a_function_selects_it_and_no_namesake() {
    let Some(_) = support::program("cc").and(support::program("nm")) else { return };
    let folder = TempDir::new().unwrap();
    let script = r#"echo 'void store_page(void) {} __asm__(".symver store_page, old@V1");' > plain.c
        echo 'V1 { global: *; };' > versions
        (cat plain.c; echo 'void put(void) __attribute__((weak, alias("store_page")));') > alias.c
        for name in alias plain; do
            cc -shared -fPIC -Wl,--version-script=versions $name.c -o $name; nm $name | grep ' store_page$'
        done"#;
    let mut recording = MadeUp::sampling(1 << 5);
    for ((line, file), start) in shell(&folder, script).lines().zip(["alias", "plain"]).zip([APP, 2 * APP]) {
        let ip = start + u64::from_str_radix(line.split(' ').next().unwrap(), 16).unwrap();
        recording = recording
            .mapping(start, CODE, &folder.path().join(file).display().to_string())
            .sample(ip, &words(&[1, ip]));
    }
    for (selection, count) in [
        ("symbol: store_page", 2),
        ("symbol: old", 2),
        ("symbol: put", 1),
        ("ip: put", 1),
        ("symbol: { not: put }", 1),
        ("callchain_symbols: { contains: put }", 1),
        ("callchain_symbols: [put]", 1),
    ] {
        recording.holds(&format!("samples: {{ {selection} }}, count: {count}"));
    }
}

#[test]
fn stubs_have_the_names_that_objdump_gives_them() {
    const SOURCE: &str = "#include <stdio.h>\n#include <stdlib.h>\nvoid (*release)(void *);
        int main(void) { release = free; free(getenv(\"A\")); return puts(\"\"); }";
    for (prefix, flags) in [
        ("x86_64", "-fcf-protection=none"),
        ("x86_64", "-fcf-protection -Wl,-z,ibtplt -Wl,-z,now"),
        ("aarch64", ""),
        ("aarch64", "-Wl,-z,pac-plt"),
    ] {
        let Some(_) = support::program(&format!("{prefix}-linux-gnu-gcc")) else { continue };
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("a.c"), SOURCE).unwrap();
        let script = format!("{prefix}-linux-gnu-gcc -fPIE -pie {flags} a.c; {prefix}-linux-gnu-objdump -d a.out");
        let listing = shell(&folder, &script);
        let stubs = Vec::from_iter(listing.lines().filter_map(|line| line.strip_suffix("@plt>:")?.split_once(" <")));
        assert!(["free", "puts"].iter().all(|wanted| stubs.iter().any(|(_, name)| name == wanted)), "{listing}");
        let mapped = MadeUp::sampling(0).mapping(APP, CODE, &folder.path().join("a.out").display().to_string());
        let sample = |recording: MadeUp, (at, _): &(&str, &str)| {
            recording.sample(APP + 4 + u64::from_str_radix(at, 16).unwrap(), &[])
        };
        let wanted: Value = stubs.iter().map(|(_, name)| format!("{name}@plt")).collect();
        assert_eq!(symbols(&stubs.iter().fold(mapped, sample).pipe()), wanted, "{prefix} {flags}");
    }
}

#[test]
fn a_variable_is_no_frame() {
    let Some(_) = support::program("cc").and(support::program("nm")) else { return };
    let folder = TempDir::new().unwrap();
    let listed =
        shell(&folder, "echo 'int arena = 1; int main() {}' > a.c; cc -fPIE -pie a.c; nm a.out | grep ' arena$'");
    let arena = APP + u64::from_str_radix(listed.split(' ').next().unwrap(), 16).unwrap();
    let mapped =
        MadeUp::sampling(1 << 3 | 1 << 5).mapping(APP, CODE, &folder.path().join("a.out").display().to_string());
    let sample = &mapped.sample(APP, &words(&[arena, 1, arena])).pipe().samples()[0];
    assert_eq!((&sample["addr_symbol"], &sample["callchain_symbols"]), (&json!("arena"), &json!(["[unknown]"])));
}
