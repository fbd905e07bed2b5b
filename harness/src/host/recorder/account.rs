//! Turns the entries of the workload's log into a journal, in the spec's own names.

use super::events::Events;
use perfspec_core::journal::{Image, Journal, Mark, Observation, ObservationKind, Part, Region, Span, Task};
use perfspec_core::spec::expect::Subject;
use perfspec_core::spec::names::{Names, StepSite};
use perfspec_records::abi::number_at;
use perfspec_records::capture;
use perfspec_workloads::log::{CLOCKS, Kind, LogEntry, USAGE, WINDOW_END, WINDOW_START};
use perfspec_workloads::script::{MAIN_TASK, Pages};
use std::collections::{HashMap, VecDeque};
use std::mem::offset_of;

/// Reads a word of an entry. The workload gives each entry room for all that its call can return.
fn word(data: &[u8], offset: usize) -> u64 {
    number_at(data, offset, 8).unwrap_or(0)
}

/// Lists every task that has started, with its index in the script.
pub fn tasks(entries: &[LogEntry], main: u32) -> Vec<(usize, capture::Task)> {
    let task = |pid, tid| capture::Task { pid, tid, comm: String::new() };
    let spawned = entries.iter().filter(|entry| entry.kind == Kind::Spawned);
    let spawned = spawned.map(|entry| (entry.part as usize, task(word(&entry.data, 0) as u32, entry.result as u32)));
    [(MAIN_TASK, task(main, main))].into_iter().chain(spawned).collect()
}

/// Builds the journal. `mappings` are the main task's when the measured steps began.
pub fn journal(
    entries: &[LogEntry],
    main: u32,
    names: &Names,
    events: &Events<'_>,
    mappings: &[capture::Mapping],
) -> Journal {
    let mut journal = Journal::new();
    let ledger = &mut journal.ledger;
    ledger.regions = names.regions.iter().map(region).collect();
    let named = |(index, task): (usize, capture::Task)| {
        Some(Task { name: names.tasks.get(index)?.clone(), pid: task.pid, tid: task.tid })
    };
    ledger.tasks = tasks(entries, main).into_iter().filter_map(named).collect();
    (ledger.executable, ledger.images) = images(entries, mappings);
    ledger.usage = usage(entries);
    (journal.observations, ledger.marks) = observations(entries, names, events);
    let of_steps = journal.observations.len();
    journal.observations.extend(events.observations.iter().cloned());

    // A program may set a mark many times, and the harness saw those moments in the order in which they are logged.
    let mut logged = HashMap::<String, VecDeque<usize>>::new();
    (0..).zip(&ledger.marks).for_each(|(index, mark)| logged.entry(mark.name.clone()).or_default().push_back(index));
    for moment in &events.moments {
        let index = logged.get_mut(&moment.mark).and_then(VecDeque::pop_front).unwrap_or_else(|| {
            // A `command` that replaced the main task leaves no reading at the end.
            let observations = journal.observations.len();
            ledger.marks.push(Mark { name: moment.mark.clone(), observations, ..Mark::default() });
            ledger.marks.len() - 1
        });
        let offset = |(index, ring): (usize, &super::ring::MappedRing)| {
            moment.written.get(index).map_or(0, |&written| ring.offset_of(written))
        };
        let mark = &mut ledger.marks[index];
        mark.rings = events.rings.iter().enumerate().map(offset).collect();
        mark.harness_observations = names.program_marks().next().map(|_| of_steps + moment.observations);
    }
    journal.full_rings = (0..events.rings.len()).filter(|&ring| events.rings[ring].ended_full).collect();
    journal.lapped = events.rings.iter().filter(|ring| ring.has_dropped()).map(|ring| ring.owner()).collect();
    journal
}

/// Explains why the log overflowed.
pub fn overflow(journal: &Journal, names: &Names) -> String {
    let signals = || journal.observations.iter().filter(|seen| matches!(seen.kind, ObservationKind::Signal));
    let most = (0..names.events.len()).max_by_key(|&event| signals().filter(|seen| seen.event == Some(event)).count());
    let sender = most.filter(|&event| signals().any(|seen| seen.event == Some(event)));
    let sender =
        sender.map(|event| format!(", most of them from event \"{}\"", names.events[event])).unwrap_or_default();
    match signals().count() {
        0 => "the workload's reads and calls passed the limit of 256 MiB for its ledger".to_owned(),
        count => format!("the ledger was full at its limit of {count} signals{sender}; use a longer period"),
    }
}

fn region(region: &perfspec_core::spec::names::RegionSpec) -> Region {
    let pages = match region.pages {
        Pages::Base => "base",
        Pages::Transparent => "thp",
        Pages::Hugetlb => "hugetlb",
        Pages::Any => "any",
    };
    let span = Span { start: region.span.start, len: region.span.len };
    Region { name: region.name.clone(), span, code: region.code, pages: pages.to_owned() }
}

/// Finds the interpreter's path, and where it was mapped after each exec. Every image is the same file, so the functions
/// have the same offset in each.
fn images(entries: &[LogEntry], mappings: &[capture::Mapping]) -> (String, Vec<Image>) {
    let functions: Vec<u64> =
        entries.iter().filter(|entry| entry.kind == Kind::Image).map(|entry| entry.result as u64).collect();
    let holder = |&address: &u64| {
        Some((
            address,
            mappings.iter().find(|mapping| Span { start: mapping.start, len: mapping.len }.contains(address))?,
        ))
    };
    let Some((known, holder)) = functions.iter().find_map(holder) else { return Default::default() };
    let parts = || mappings.iter().filter(|mapping| (mapping.pid, &mapping.path) == (holder.pid, &holder.path));
    let start = parts().map(|mapping| mapping.start).min().unwrap_or(known);
    let len = parts().map(|mapping| mapping.start + mapping.len - start).max().unwrap_or(0);
    let image = |functions: u64| Image { span: Span { start: functions.wrapping_sub(known - start), len }, functions };
    (holder.path.clone(), functions.into_iter().map(image).collect())
}

fn usage(entries: &[LogEntry]) -> Option<[u64; 4]> {
    use libc::rusage;
    let mut readings = entries.iter().filter(|entry| entry.step == USAGE && entry.kind == Kind::Called);
    let (before, after) = (readings.next()?, readings.next()?);
    let offsets = [
        offset_of!(rusage, ru_minflt),
        offset_of!(rusage, ru_majflt),
        offset_of!(rusage, ru_nvcsw),
        offset_of!(rusage, ru_nivcsw),
    ];
    Some(offsets.map(|offset| word(&after.data, offset).saturating_sub(word(&before.data, offset))))
}

fn observations(entries: &[LogEntry], names: &Names, events: &Events<'_>) -> (Vec<Observation>, Vec<Mark>) {
    let (mut observations, mut marks) = (Vec::<Observation>::new(), Vec::new());
    // `latest` has each step's last observation, to which further descriptors add parts. `owners` has each descriptor's event.
    let (mut latest, mut owners) = (HashMap::<u32, usize>::new(), HashMap::new());
    for entry in entries {
        let task = names.tasks.get(entry.task).cloned();
        let mut part = Part { result: entry.result, data: entry.data.clone(), cpu: None };
        let site = names.sites.get(entry.step as usize);
        let mark = match (entry.step, site) {
            (WINDOW_START, _) => Some("start"),
            (WINDOW_END, _) => Some("end"),
            (_, site) => site.and_then(StepSite::mark),
        };
        match (entry.kind, mark, site) {
            (Kind::Signal | Kind::Pending, ..) => {
                let is_wakeup = entry.result != i64::from(libc::SIGTRAP) && word(&entry.data, 8) as i32 > 0;
                let descriptor = is_wakeup.then(|| i64::from(word(&entry.data, 24) as i32));
                let event = descriptor.and_then(|descriptor| owners.get(&descriptor).copied());
                observations.push(Observation {
                    kind: if entry.kind == Kind::Signal { ObservationKind::Signal } else { ObservationKind::Pending },
                    name: None,
                    event,
                    task,
                    step: None,
                    parts: vec![part],
                });
            }
            // The same refusal on another of the event's descriptors adds nothing.
            (Kind::Refused, _, Some(_))
                if observations
                    .last()
                    .is_some_and(|last| last.step == Some(entry.step) && last.parts[0].result == entry.result) => {}
            (Kind::Refused, _, Some(site)) => {
                let (name, step) = (Some(site.step.name.to_owned()), Some(entry.step));
                let kind = ObservationKind::Refusal;
                observations.push(Observation { kind, name, event: site.event, task, step, parts: vec![part] });
            }
            (Kind::Called, Some(name), _) => {
                let reading =
                    |index: usize| word(&entry.data, 16 * index) * 1_000_000_000 + word(&entry.data, 16 * index + 8);
                let of_kernel = |(index, clock)| {
                    (clock, reading(index).wrapping_sub_signed(crate::host::machine::clock_offset(clock)))
                };
                let clocks = CLOCKS.into_iter().enumerate().map(of_kernel).collect();
                marks.push(Mark { name: name.to_owned(), clocks, observations: observations.len(), ..Mark::default() });
            }
            (Kind::Called, None, Some(site)) => {
                if site.step.opens_events() {
                    owners.extend(site.event.map(|event| (entry.result, event)));
                } else if site.step.result().subject == Subject::Reads {
                    part.data.truncate(entry.result.max(0) as usize);
                }
                part.cpu =
                    site.event.filter(|_| site.by_descriptor).and_then(|event| events.cpu(event, entry.part as usize));
                match latest.get(&entry.step).filter(|_| entry.part > 0 && !site.by_descriptor) {
                    Some(&index) => observations[index].parts.push(part),
                    None => {
                        latest.insert(entry.step, observations.len());
                        let (kind, name) = (ObservationKind::Step(site.step), site.name.clone());
                        let step = Some(entry.step);
                        observations.push(Observation { kind, name, event: site.event, task, step, parts: vec![part] });
                    }
                }
            }
            _ => {}
        }
    }
    (observations, marks)
}
