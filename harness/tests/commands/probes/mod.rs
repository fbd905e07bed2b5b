//! Breakpoints and probes on real programs: libraries, USDT probes, threads, and marks that are set many times.

use crate::programs::with_compiler;
use crate::project::Project;
use crate::support::{self, lab_kernel, skip};

const BUILD: &str = "mkdir lib base && printf 'OLD {};\nNEW {} OLD;' > versions && shared='cc -O0 -shared -fPIC' \
    && $shared -o base/libbase.so base.c && $shared -o lib/libplugin.so plugin.c \
    && $shared -o lib/libshop.so shop.c -Lbase -lbase -Wl,--version-script=versions \
    && perfspec header > perfspec.h \
    && cc -O1 -I. -o customer customer.c -Llib -lshop -ldl '-Wl,-rpath,$ORIGIN/lib,-rpath-link,base'";

/// Returns a project with the programs and specs of this folder, and with `customer` and its libraries built.
fn shop() -> Option<Project> {
    let project = with_compiler(&[])?;
    let folder = support::project().join("harness/tests/commands/probes");
    project.sh(&format!("cp '{}'/*.[chy]* . && {BUILD}", folder.display())).exits(0);
    Some(project)
}

/// Returns [`shop`] if this user may open the event on this machine.
fn shop_with(event: &str) -> Option<Project> {
    let project = shop()?;
    project.write("trial.yaml", &format!("about: x\nevents: {{ own: '{event}' }}\nworkload: [call: alpha]\n"));
    match project.sh("perfspec explain trial.yaml").exits(0).stdout.contains("would skip") {
        true => skip(&format!("`{event}` cannot be opened here")),
        false => Some(project),
    }
}

/// Returns a spec that expects one count of an event on a command.
fn counting(event: &str, command: &str, count: u32) -> String {
    let expect = format!("expect: [{{ counter: own, is: {{ value: {count} }} }}]");
    format!("about: x\nsnapshot: none\nevents: {{ own: {event} }}\nworkload: [command: {command}]\n{expect}\n")
}

const CUSTOMER: &str = "{ run: [./customer], env: { LD_LIBRARY_PATH: base }, marks: [before, after] }";

#[test]
fn uprobes_name_the_functions_of_libraries() {
    let Some(project) = shop_with("uprobe:alpha") else { return };
    project.sh("perfspec run libraries.yaml").exits(0).says("1 pass");
    project.sh("perfspec explain libraries.yaml").exits(0).says("lib/libplugin.so\"").says("base/libbase.so\"");
    project.sh("perfspec export libraries.yaml").exits(2).says("the step `command`");
    project.sh("perfspec record libraries.yaml -o a.data && rm -r lib base customer").exits(0);
    project.sh("perfspec run libraries.yaml --from a.data").exits(0).says("1 pass");
}

#[test]
fn breakpoints_name_the_functions_and_variables_of_libraries() {
    let Some(project) = shop_with("mem:alpha:x:u") else { return };
    project.sh("perfspec run breakpoints.yaml").exits(0).says("4 pass");
    project.write("a.yaml", &counting("'mem:libplugin.so:extra:x'", CUSTOMER, 2));
    project.sh("perfspec run a.yaml").exits(2).says("no command loads").says("LD_PRELOAD");
    project.edit("a.yaml", "env: {", "env: { LD_PRELOAD: libplugin.so,");
    project.sh("perfspec run a.yaml").exits(0).says("1 pass");
    project.write("a.yaml", &counting("'mem:basket:w'", CUSTOMER, 0));
    project.sh("perfspec run a.yaml").exits(2).says("is thread-local");
}

#[test]
fn a_target_that_cannot_be_probed_is_a_mistake_in_the_spec() {
    let Some(project) = shop_with("uprobe:alpha") else { return };
    for (event, message) in [
        ("uprobe:quick", "libshop.so is an IFUNC"),
        ("uprobe:twin", "`twin` is ambiguous"),
        ("uprobe:depe", "did you mean `deep`?"),
        ("uprobe:extra", "if `dlopen` or another program loads it"),
        ("uprobe:libshop.so:deep", "libshop.so has no symbol `deep`"),
        ("uprobe:libnone.so:part", "there is no program or library `libnone.so`"),
        ("uprobe:./shop.c:part", "it is not an ELF file"),
        ("uprobe:part+4K", "offset 4096 is outside `part`"),
        ("uprobe:shelves", "this symbol is a variable"),
        ("usdt:shop:prat", "did you mean `shop:part`?"),
        ("usdt:libbase.so:shop:part", "`libbase.so` has no USDT probe"),
        ("usdt:shop", "needs a provider and a name"),
    ] {
        project.write("a.yaml", &counting(&format!("'{event}'"), CUSTOMER, 0));
        project.sh("perfspec run a.yaml").exits(2).says(message).says(event);
    }
    project.write("a.yaml", &counting("'uprobe:part'", "[./customer]", 3));
    project.sh("perfspec run a.yaml").exits(2).says("needs libbase.so, which the dynamic loader cannot find");
    project.edit("a.yaml", "command: [./customer]", "call: alpha");
    project.edit("a.yaml", "uprobe:part", "uprobe:libshop.so:part");
    project.sh("perfspec check a.yaml").exits(2).says("this spec runs no program");
}

#[test]
fn a_usdt_probe_counts_at_every_site() {
    let Some(project) = shop_with("uprobe:alpha") else { return };
    project.sh("perfspec run usdt.yaml").exits(0).says("3 pass");
    project.sh("perfspec explain usdt.yaml").exits(0).says("(site 3)");
    project.edit("usdt.yaml", "opens: usdt:shop:open:u", "opens: { event: usdt:shop:open, group: of_main }");
    project.sh("perfspec run usdt.yaml").exits(2).says("this probe has 3 sites").says("under `probes`");
}

#[test]
fn an_inherited_probe_follows_named_threads() {
    let Some(project) = shop_with("uprobe:alpha").filter(|_| shop_with("mem:alpha:x:u").is_some()) else { return };
    project.sh("perfspec run threads.yaml").exits(0).says("6 pass");
    project.edit("threads.yaml", "snapshot: none\n", "");
    project.edit("threads.yaml", "between: [before, after], count: 40", "count: 45");
    project.sh("perfspec run threads.yaml --no-snapshots --show").exits(0).says("foreman");
    project.edit("threads.yaml", "[foreman, worker, child]", "[foreman, worker, child, main]");
    project.sh("perfspec check threads.yaml").exits(2).says("there is already a task named `main`");
    project.write("a.yaml", &counting("'uprobe:job'", "{ run: crew.c, marks: [before, after], threads: [worker] }", 2));
    project.sh("perfspec run a.yaml").exits(2).says("named a thread \"foreman\", which no `threads` lists");
}

#[test]
fn probes_in_several_files_are_inherited_together() {
    let Some(project) = shop_with("uprobe:alpha") else { return };
    project.sh("perfspec run files.yaml").exits(0).says("1 pass");
}

#[test]
fn an_inherited_uprobe_survives_a_further_exec_or_says_why_not() {
    let Some(project) = shop_with("uprobe:alpha") else { return };
    project.sh("cc -O1 -fno-inline -pthread -I. -o crew crew.c").exits(0);
    let event = "{ event: 'uprobe:./crew:job', inherit: true }";
    for command in ["[./crew, again]", "[env, MORE=1, ./crew]", "'./crew && true'"] {
        project.write("a.yaml", &counting(event, command, 45));
        project.sh("env -i PATH=\"$PATH\" perfspec run a.yaml").exits(0).says("1 pass");
    }
    for (command, cause) in [("[./crew, bare]", "own exec"), ("[./crew, nobody]", "given up its privilege")] {
        project.write("a.yaml", &counting(event, command, 45));
        let ran = project.sh("perfspec run a.yaml").exits(2).says("the inherited event \"own\"");
        assert!(!ran.says(cause).says("under `probes`").stdout.contains("exited with status"), "{command}");
    }
    // A program that fails by itself is still reported as such.
    project.write("a.yaml", &counting(event, "['false']", 0));
    project.sh("perfspec run a.yaml").exits(1).says("exited with status 1");
}

#[test]
fn an_inherited_uprobe_follows_grandchildren_or_notes_that_the_kernel_is_too_old() {
    let Some((project, kernel)) = shop().zip(lab_kernel()) else { return };
    let Some(old) = support::reference("vmlinuz-6.1") else { return };
    let spec = counting("{ event: 'uprobe:job', inherit: true }", "nested.c", 20);
    project.write("a.yaml", &format!("{spec}setup: [migrate: 0]\n"));
    let run =
        |kernel: std::path::PathBuf| project.sh(&format!("perfspec vm --kernel '{}' -- run a.yaml", kernel.display()));
    assert!(!run(kernel).exits(0).says("1 pass").stdout.contains("note:"));
    run(old).says("a uprobe misses hits; use Linux 6.12");
}

#[test]
fn an_argument_that_a_probe_lacks_is_a_mistake_in_the_spec() {
    let Some((project, kernel)) = shop().zip(lab_kernel()) else { return };
    project.edit("arguments.yaml", "%usdt1:u8", "%usdt3:u8");
    let in_guest = format!("perfspec vm --kernel '{}' -- run arguments.yaml", kernel.display());
    project.sh(&in_guest).exits(2).says("a site has no argument 3; it has 2");
    project.edit("arguments.yaml", "%arg0:s32", "%usdt1");
    project.sh("perfspec check arguments.yaml").exits(2).says("only a USDT probe has numbered arguments");
}

#[test]
fn a_mark_can_be_set_many_times() {
    let Some(project) = shop() else { return };
    project.sh("perfspec run marks.yaml").exits(0).says("1 pass");
    project.sh("perfspec record marks.yaml -o a.data && perfspec run marks.yaml --from a.data").exits(0).says("1 pass");
}

#[test]
fn libraries_reach_a_guest_where_probes_name_them_too() {
    let Some((project, kernel)) = shop().zip(lab_kernel()) else { return };
    let command = "{ run: crew.c, marks: [before, after], threads: [foreman, worker, child] }";
    project.write("kprobe.yaml", &counting("{ event: 'kprobe:sys_sched_yield', inherit: true }", command, 45));
    let inherited = counting("{ event: 'perfspec:jobs', inherit: true }", "[./crew, bare]", 45);
    project.write("tracefs.yaml", &format!("{inherited}probes: {{ jobs: 'uprobe:job' }}\nsetup: [migrate: 0]\n"));
    project.sh("cc -O1 -fno-inline -pthread -I. -o crew crew.c").exits(0);
    let specs = "libraries.yaml sites.yaml arguments.yaml kprobe.yaml tracefs.yaml";
    project.sh(&format!("perfspec vm --kernel '{}' -- run {specs}", kernel.display())).exits(0).says("6 pass");
}

#[test]
fn a_stripped_programs_function_is_found_in_its_debug_file() {
    let (Some(project), Some(_)) = (shop_with("uprobe:alpha"), support::program("objcopy")) else { return };
    project.write("a.c", "static void hidden(void) {} int main(void) { hidden(); hidden(); }");
    project.sh("cc a.c -o a && objcopy --only-keep-debug a a.dbg && objcopy -S --add-gnu-debuglink=a.dbg a").exits(0);
    project.write("a.yaml", &counting("uprobe:hidden", "[./a]", 2));
    project.sh("perfspec run a.yaml").exits(0).says("1 pass");
}

#[test]
fn a_name_that_no_thread_took_cannot_be_selected() {
    let Some(project) = shop_with("mem:alpha:x:u") else { return };
    let command = "{ run: crew.c, marks: [before, after], threads: [foreman, worker, child, ghost] }";
    project
        .write("a.yaml", &counting("{ event: 'mem:job:x:u', inherit: true, period: 1, sample: [tid] }", command, 45));
    project.edit("a.yaml", "expect: [", "expect: [{ samples: { task: ghost }, count: 0 }, ");
    project.sh("perfspec run a.yaml").exits(1).says("no thread called perfspec_thread(\"ghost\")");
}
