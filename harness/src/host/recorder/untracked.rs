//! A capture lists the task names and mappings from before the start, and relies on records for each later change. This
//! module removes those that a step changes without a record, so that no sample gets an outdated command or file.

use perfspec_core::spec::Spec;
use perfspec_records::abi::attr;
use perfspec_records::capture::{Capture, Mapping};
use perfspec_workloads::script::{Action, Span};

pub fn forget_what_changes(spec: &Spec, capture: &mut Capture) {
    let tracks = |bit| capture.events.iter().any(|event| event.attr.has(bit));
    let (names, code, data) = (tracks(attr::COMM), tracks(attr::MMAP) || tracks(attr::MMAP2), tracks(attr::MMAP_DATA));
    let is_tracked = |prot: i32| if prot & libc::PROT_EXEC != 0 { code } else { data };
    let lies_outside = |mapping: &Mapping, span: Span| {
        mapping.start + mapping.len <= span.start || span.start + span.len <= mapping.start
    };
    spec.script.walk(&mut |step, _| match &step.action {
        // The main task has finished these steps when the names and mappings are noted.
        _ if step.fails.is_some() || spec.script.setup.iter().any(|early| early.id == step.id) => {}
        Action::Rename(_) => capture.tasks.retain(|_| names),
        Action::Exec { .. } | Action::Command { .. } => {
            capture.tasks.retain(|_| names);
            // The COMM record of an exec ends all of the old mappings.
            capture.mappings.retain(|mapping| names || is_tracked(mapping.prot as i32));
        }
        Action::Map(map) if !is_tracked(map.prot) => capture.mappings.retain(|old| lies_outside(old, map.span)),
        // The kernel has no record for a mapping that moves.
        Action::Remap { from, to } if from.start != to.start => capture.mappings.retain(|old| lies_outside(old, *to)),
        _ => {}
    });
}
