//! Writes any step of the table from its keys. A key's value comes from its name or its shape, so a new step is explored
//! as it is.

use super::dice::Dice;
use super::events::Event;
use crate::spec::steps::{StepKind, kinds};
use crate::spec::syntax::{Key, Shape};

/// These could block, end the task, reach beyond the workload, or need what only another step gives. Scenes use those
/// that they can make safe.
const ONLY_IN_SCENES: [&str; 15] = [
    "attach",
    "modify",
    "read_page",
    "map",
    "protect",
    "remap",
    "unmap",
    "send",
    "receive",
    "unshare",
    "cgroup",
    "hotplug",
    "drop_privilege",
    "bpf",
    "chase",
];
/// Only these may name an event whose records the steps do not decide.
const FOR_ANY_EVENT: [&str; 5] = ["read", "enable", "disable", "reset", "dup"];

/// Values for a key of one step, or of any. An empty choice leaves the key out.
const VALUES: &[(&str, &str, &str)] = &[
    ("advise", "advice", "dontneed|dontneed|populate_read|populate_write"),
    ("advise", "size", "4K|8K"),
    ("touch", "size", "4K|8K|12K|20K"),
    ("spin", "for", "1ms|2ms"),
    ("spin", "loops", ""),
    ("zigzag", "loops", "10|100"),
    ("sleep", "for", "100us|1ms"),
    ("call", "function", "alpha|beta|gamma|delta"),
    ("rename", "to", "x|renamed|fifteen_letters"),
    ("migrate", "cpu", "0|1"),
    ("refresh", "count", "|1|2|3|0"),
    ("period", "value", "1|2|3|5|0|0x7fff_ffff_ffff_ffff|0x8000_0000_0000_0000"),
    ("filter", "text", "mask > 2|mask != 1|mask &&"),
    ("ioctl", "request", "ENABLE|DISABLE|RESET|ID|PERIOD|SET_OUTPUT|QUERY_BPF|PAUSE_OUTPUT|0x24ff"),
    ("ioctl", "arg", "|1|2|-1"),
    ("read", "size", "||||||||||0|8|16"),
    ("poll", "mask", "|||64|65|4"),
    ("watch", "mask", "||64"),
    ("map_ring", "pages", "1|2|3|4|9"),
    ("map_ring", "offset", "|||4096"),
    ("block", "signal", "SIGRT|SIGTRAP"),
    ("unblock", "signal", "SIGRT|SIGTRAP"),
    ("", "depth", "||1|4"),
    ("", "times", "|2|3|7"),
    ("", "width", "|1|8"),
    ("", "stride", ""),
    ("", "unmap", ""),
    ("", "via", ""),
    ("", "each_descriptor", ""),
];

/// What the steps of one task can name.
pub struct StepTargets<'a> {
    /// The events that it may steer.
    pub events: &'a [&'a Event],
    /// A place in its memory.
    pub place: String,
    /// A name that nothing has yet.
    pub name: String,
}

/// Lists the steps that can be written from their keys alone.
pub fn plain_steps() -> impl Iterator<Item = &'static StepKind> {
    let has_steps = |kind: &StepKind| kind.keys.iter().any(|key| matches!(key.shape, Shape::Steps));
    let is_fillable = |kind: &StepKind| {
        kind.keys.first().is_none_or(|key| {
            !matches!(key.shape, Shape::Text | Shape::Any | Shape::List(_))
                || ["event", "region", "name"].contains(&key.name)
                || listed(kind, key).is_some()
        })
    };
    kinds().filter(move |kind| !ONLY_IN_SCENES.contains(&kind.name) && !has_steps(kind) && is_fillable(kind))
}

fn listed(kind: &StepKind, key: &Key) -> Option<&'static str> {
    let found = VALUES.iter().find(|&&(step, name, _)| (step.is_empty() || step == kind.name) && name == key.name);
    found.map(|&(.., choices)| choices)
}

/// Writes the step, unless there is nothing for its first key to name.
pub fn write(kind: &StepKind, targets: &StepTargets<'_>, dice: &mut Dice) -> Option<String> {
    let is_fit = |event: &&&Event| !event.is_noisy() || FOR_ANY_EVENT.contains(&kind.name);
    let events: Vec<&str> = targets.events.iter().filter(is_fit).map(|event| event.name).collect();
    let mut options = Vec::new();
    for (index, key) in kind.keys.iter().enumerate() {
        let is_wanted = index == 0 || dice.chance(35);
        let value = match (listed(kind, key), key.name, &key.shape) {
            (Some(choices), ..) => Some(dice.one_of(choices).to_owned()),
            (_, "event" | "to", Shape::Text) => dice.pick(&events).map(|name| (*name).to_owned()),
            (_, "region", _) => Some(targets.place.clone()),
            (_, "name", _) if index == 0 => Some(targets.name.clone()),
            (_, _, Shape::Flag) if is_wanted => Some("true".to_owned()),
            (_, _, Shape::Words(words)) if is_wanted => dice.pick(&words()).map(|word| (*word).to_owned()),
            (_, _, Shape::Number) if is_wanted => Some(dice.between(0, 3).to_string()),
            _ => None,
        };
        match value.filter(|value| !value.is_empty()) {
            Some(value) if value.contains(' ') => options.push((key.name, format!("\"{value}\""))),
            Some(value) => options.push((key.name, value)),
            None if index == 0 => return None,
            None => {}
        }
    }
    Some(match &options[..] {
        [] => kind.name.to_owned(),
        [(_, only)] => format!("{}: {only}", kind.name),
        _ => format!(
            "{}: {{ {} }}",
            kind.name,
            Vec::from_iter(options.iter().map(|(key, value)| format!("{key}: {value}"))).join(", ")
        ),
    })
}
