//! Looks a tracepoint up in tracefs.

use crate::host::NotRun;
use crate::host::machine::Machine;
use perfspec_core::needs::{Capability, Missing};
use perfspec_core::suggest::closest;
use perfspec_records::capture::Tracepoint;

/// Returns its id, which is the attr's config, and its format.
pub fn find(system: &str, name: &str, machine: &Machine) -> Result<(u64, Tracepoint), NotRun> {
    let events = machine.tracefs()?.join("events");
    let folder = events.join(system).join(name);
    if let (Some(id), Some(format)) = (folder.number("id"), folder.read("format")) {
        return Ok((id, Tracepoint { system: system.to_owned(), format: format + "\n" }));
    }
    let systems = events.list("");
    let meant = closest(system, systems.iter().map(String::as_str)).and_then(|system| {
        let names = events.list(system);
        Some(format!("{system}:{}", closest(name, names.iter().map(String::as_str))?))
    });
    let wanted = format!("{system}:{name}");
    Err(match meant.filter(|meant| *meant != wanted && !is_another_version(meant, &wanted)) {
        Some(meant) => NotRun::invalid(format!("no tracepoint `{wanted}`; did you mean `{meant}`?")),
        None => NotRun::Skip(Missing::new(
            Capability::Event(wanted.to_owned()),
            format!("this kernel has no tracepoint `{wanted}`"),
            "use a kernel that is built with it, or load its module",
        )),
    })
}

/// Whether two names differ only in their version. `sys_enter_clone3` on a kernel that has only `sys_enter_clone` is
/// absent, not misspelt.
fn is_another_version(one: &str, other: &str) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    one.trim_end_matches(is_digit) == other.trim_end_matches(is_digit)
}
