//! Looks a tracepoint up in tracefs.

use crate::host::NotRun;
use crate::host::machine::Machine;
use perfspec_core::needs::{Capability, Missing};
use perfspec_core::suggest::closest;
use perfspec_records::capture::Tracepoint;

/// Returns the tracepoint's id, which is the attr's config, and its format.
pub fn find(system: &str, name: &str, machine: &Machine) -> Result<(u64, Tracepoint), NotRun> {
    let events = machine.tracefs()?.join("events");
    if let Some(found) = events.join(system).join(name).tracepoint(system) {
        return Ok(found);
    }
    let systems = events.list("");
    let meant = closest(system, systems.iter().map(String::as_str)).and_then(|system| {
        let names = events.list(system);
        Some(format!("{system}:{}", closest(name, names.iter().map(String::as_str))?))
    });
    let given = format!("{system}:{name}");
    Err(match meant.filter(|meant| *meant != given && !is_another_version(meant, &given)) {
        Some(meant) => NotRun::invalid(format!("no tracepoint `{given}`; did you mean `{meant}`?")),
        None => NotRun::Skip(Missing::new(
            Capability::Event(given.to_owned()),
            format!("this kernel has no tracepoint `{given}`"),
            "use a kernel that is built with it, or load its module (`perfspec vm` loads none)",
        )),
    })
}

/// Whether two names differ only in their trailing digits. On a kernel that has only `sys_enter_clone`,
/// `sys_enter_clone3` is missing and not misspelt.
fn is_another_version(one: &str, other: &str) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    one.trim_end_matches(is_digit) == other.trim_end_matches(is_digit)
}
