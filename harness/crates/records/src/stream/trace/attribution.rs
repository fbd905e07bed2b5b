//! Attribution finds the thread and the events that a PEBS record from a trace belongs to.

use crate::abi::{misc, record_type as kind};
use crate::decode::{Record, Scalars};
use crate::perfdata::Buffer;
use crate::pt::{Items, slot};
use rustc_hash::FxHashMap;

/// A counter is an event's index, and its id on this buffer.
pub type Counter = (u32, Option<u64>);

/// What the sideband has said so far about one buffer.
#[derive(Default)]
struct BufferState {
    task: Option<(u32, u32)>,
    /// Whether switch records keep `task` up to date.
    follows_switches: bool,
    /// The counters, each with its bit in a PEBS record's counter mask, sorted by that bit.
    counters: Vec<(u64, Counter)>,
}

#[derive(Default)]
pub struct Attribution {
    states: FxHashMap<Buffer, BufferState>,
}

impl Attribution {
    /// Notes a buffer's first task and each counter's first event as records arrive. These are used for a PEBS record
    /// that sorts before all the sideband.
    pub fn preview(&mut self, buffer: Buffer, record: &Record, fields: &Scalars, id: Option<u64>) {
        let state = self.states.entry(buffer).or_default();
        // The thread in ITRACE_START runs until the first switch. An AUX record names only the last of the threads that
        // it covers. A switch with no time cannot be ordered among the samples.
        let is_switch = matches!(record.header.kind, kind::SWITCH | kind::SWITCH_CPU_WIDE);
        state.follows_switches |= is_switch && record.time().is_some();
        let is_first = match record.header.kind {
            kind::AUX_OUTPUT_HW_ID => state.counters.iter().all(|&(bit, _)| bit != fields.get("hw_id")),
            kind::ITRACE_START => state.task.is_none(),
            _ => false,
        };
        if is_first {
            self.apply(buffer, record, fields, id);
        }
    }

    /// Applies a sideband record, in time order. `id` is the id of the record's event on this buffer.
    pub fn apply(&mut self, buffer: Buffer, record: &Record, fields: &Scalars, id: Option<u64>) {
        let state = self.states.entry(buffer).or_default();
        let leaves = record.header.misc & misc::SWITCH_OUT != 0;
        let task = match record.header.kind {
            kind::AUX_OUTPUT_HW_ID => {
                if let (bit @ 0..64, Some(event)) = (fields.get("hw_id"), record.event) {
                    state.counters.retain(|&(known, _)| known != bit);
                    let place = state.counters.partition_point(|&(known, _)| known < bit);
                    state.counters.insert(place, (bit, (event.name.index as u32, id)));
                }
                return;
            }
            kind::SWITCH_CPU_WIDE if leaves => {
                Some((fields.get("next_prev_pid") as u32, fields.get("next_prev_tid") as u32))
            }
            kind::SWITCH | kind::SWITCH_CPU_WIDE | kind::ITRACE_START if !leaves => fields.task(),
            _ => None,
        };
        state.task = task.or(state.task);
    }

    /// Returns a PEBS record's thread, and those counters in its mask whose events are known.
    pub fn of<'a>(
        &'a self,
        buffer: Buffer,
        items: &Items,
    ) -> (Option<(u32, u32)>, impl Iterator<Item = Counter> + use<'a>) {
        let state = self.states.get(&buffer);
        let announced = items.get(slot::TASK).map(|task| (task as u32, (task >> 32) as u32));
        let task = match state {
            Some(BufferState { task: task @ Some(_), follows_switches: true, .. }) => *task,
            // An event's ITRACE_START comes once, but an AUX record whenever its thread leaves the CPU.
            _ => announced.filter(|&(_, tid)| tid != u32::MAX).or(state.and_then(|state| state.task)),
        };
        let mask = items.get(slot::COUNTERS).unwrap_or(0);
        let counters = state.map_or(&[][..], |state| &state.counters).iter();
        (task, counters.filter(move |(bit, _)| mask >> bit & 1 == 1).map(|&(_, counter)| counter))
    }
}
