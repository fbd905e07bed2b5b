//! Arranges a draft's steps: around the profiled program, or else around some plain work.

use super::controls::{Control, Controls, Effect};
use super::events::Event;
use super::naming::{Trigger, WATCHED_FUNCTION, WATCHED_REGION};
use super::opens::is_dummy;
use super::value::Value;
use crate::host::machine::Machine;
use perf_event_open_sys::bindings::PERF_COUNT_SW_CONTEXT_SWITCHES;
use perfspec_records::abi::attr;
use perfspec_records::abi::event_names::{TYPE_BREAKPOINT, TYPE_SOFTWARE, TYPE_TRACEPOINT, is_timer};
use perfspec_records::text::counted;
use std::collections::BTreeSet;

/// The limits that keep a draft short and quick: the steps in a loop, its turns, and the loops and other steps in all.
const LONGEST_LOOP: usize = 32;
const MOST_TURNS: usize = 20;
const MOST_ITEMS: usize = 60;

#[derive(Clone)]
pub enum Step {
    Plain(&'static str, Value),
    Repeat { times: usize, steps: Vec<Step> },
    Remark(String),
}

#[derive(Default)]
pub struct Workload {
    pub setup: Vec<Step>,
    pub steps: Vec<Step>,
    /// The events that perfspec enables before the first step, because the program enabled them for the whole run.
    pub started: BTreeSet<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Item<'a> {
    Control(&'a Control),
    Work,
}

/// Keeps what the profiler did before the exec at `moment`. No step can follow a `command`, and perfspec itself
/// disables, reads and closes the events at the end.
pub fn around_command(controls: &[(usize, Control)], events: &[Event], moment: usize, command: Value) -> Workload {
    let (mut workload, mut items, mut late) = (Workload::default(), Vec::new(), BTreeSet::new());
    let mut enabled = BTreeSet::new();
    for (own, control) in controls.iter().filter(|(_, control)| control.effect != Effect::Opens) {
        let is_late = *own >= moment;
        match control.event.filter(|_| control.step == "enable" && control.effect == Effect::Starts) {
            Some(index) if enabled.insert(index) => {
                let (event, attr) = (&events[index], events[index].attr());
                if !attr.has(attr::DISABLED) || is_late && attr.has(attr::ENABLE_ON_EXEC) {
                    continue;
                }
                late.extend(is_late.then_some(control.step));
                match event.leader {
                    None => _ = workload.started.insert(index),
                    Some(_) => items.push(Item::Control(control)),
                }
            }
            _ if !is_late => items.push(Item::Control(control)),
            _ if matches!(control.effect, Effect::Stops | Effect::Reads) => {}
            _ => _ = late.insert(control.step),
        }
    }
    workload.steps = folded(&items, &[]);
    if !late.is_empty() {
        workload.steps.push(Step::Remark(format!(
            "The profiler also used `{}` once the program had started. Here the events count throughout.",
            Vec::from_iter(late).join("` and `")
        )));
    }
    workload.steps.push(Step::Plain("command", command));
    workload
}

/// Puts some work wherever the program can have measured some of its own.
pub fn around_work(controls: &Controls, events: &[Event], machine: &Machine) -> Workload {
    let (work, controls) = (work(events, &controls.triggers), &controls.steps);
    let is_on = |index: usize| !events[index].attr().has(attr::DISABLED) && events[index].leader.is_none();
    let is_opened_by_step =
        |index| controls.iter().any(|(_, control)| control.effect == Effect::Opens && control.event == Some(index));
    let mut is_counting = (0..events.len()).any(|index| is_on(index) && !is_opened_by_step(index));
    let (mut items, mut is_due, mut read) = (Vec::new(), is_counting, BTreeSet::new());
    for (_, control) in controls {
        let is_read_again = control.effect == Effect::Reads && is_counting && read.contains(&control.event);
        if is_read_again || is_due && matches!(control.effect, Effect::Stops | Effect::Reads) {
            items.push(Item::Work);
            (is_due, read) = (false, BTreeSet::new());
        }
        match control.effect {
            Effect::Opens if !control.event.is_some_and(is_on) => {}
            Effect::Opens | Effect::Starts => (is_counting, is_due) = (true, true),
            Effect::Stops => is_counting = false,
            Effect::Reads => _ = read.insert(control.event),
            Effect::Other => {}
        }
        items.push(Item::Control(control));
    }
    items.extend((is_due || !items.contains(&Item::Work)).then_some(Item::Work));
    let mut steps =
        vec![Step::Remark("The steps that are not calls on events stand in for the program's work.".into())];
    steps.extend(folded(&items, &work));
    Workload { setup: setup(events, machine), steps, started: BTreeSet::new() }
}

fn setup(events: &[Event], machine: &Machine) -> Vec<Step> {
    let map =
        |name, size| Step::Plain("map", Value::map(vec![("name", Value::text(name)), ("size", Value::text(size))]));
    let mut steps = vec![map("heap", "16 pages")];
    if events.iter().any(|event| event.attr().get(attr::TYPE) == TYPE_BREAKPOINT) {
        steps.extend([map(WATCHED_REGION, "1 page"), Step::Plain("touch", Value::text(WATCHED_REGION))]);
    }
    let cpus = events.iter().filter(|event| event.first().errno.is_none()).find_map(|event| event.some_cpus(machine));
    steps.extend(cpus.map(|cpus| Step::Plain("migrate", Value::number(cpus[0]))));
    steps
}

/// Returns steps that give each kind of event something to count, however often they run.
fn work(events: &[Event], triggers: &BTreeSet<Trigger>) -> Vec<Step> {
    let with = |step, key, value| Step::Plain(step, Value::map(vec![(key, Value::text(value))]));
    let counted =
        events.iter().filter(|event| event.first().errno.is_none()).map(Event::attr).filter(|attr| !is_dummy(attr));
    let kinds: Vec<_> = counted.map(|attr| (attr.get(attr::TYPE), attr.get(attr::CONFIG))).collect();
    let needs_time = |&(kind, config): &(u64, u64)| match kind {
        TYPE_SOFTWARE => is_timer(config),
        _ => kind != TYPE_TRACEPOINT && kind != TYPE_BREAKPOINT,
    };
    let needs_switch = |&(kind, config): &(u64, u64)| {
        kind == TYPE_TRACEPOINT || (kind, config) == (TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES.into())
    };
    let forget = vec![("region", Value::text("heap")), ("advice", Value::text("dontneed"))];
    let mut steps = vec![Step::Plain("touch", Value::text("heap")), Step::Plain("advise", Value::map(forget))];
    steps.extend(kinds.iter().any(needs_time).then(|| with("spin", "for", "20ms")));
    steps.extend(kinds.iter().any(needs_switch).then(|| with("sleep", "for", "1ms")));
    steps.extend(triggers.iter().map(|trigger| match trigger {
        Trigger::Call => Step::Plain("call", Value::text(WATCHED_FUNCTION)),
        Trigger::Access { offset } => Step::Plain("store", Value::text(format!("{WATCHED_REGION}+{offset}"))),
    }));
    steps
}

/// Makes a `repeat` step of each run of items that repeats itself, and cuts off what would make the draft too long.
fn folded(mut items: &[Item], work: &[Step]) -> Vec<Step> {
    let steps_of = |items: &[Item]| -> Vec<Step> {
        let steps = items.iter().flat_map(|item| match item {
            Item::Control(control) => vec![Step::Plain(control.step, control.value.clone())],
            Item::Work => work.to_vec(),
        });
        steps.collect()
    };
    let mut steps = Vec::new();
    for _ in 0..MOST_ITEMS {
        let turns = |len: usize| items.chunks(len).take_while(|turn| *turn == &items[..len]).count();
        let loops = (1..=LONGEST_LOOP.min(items.len())).rev().map(|len| (len, turns(len)));
        let longest = loops.filter(|&(_, times)| times > 2).max_by_key(|(len, times)| len * times);
        let (len, times) = longest.unwrap_or((items.len().min(1), 1));
        if times > MOST_TURNS {
            steps.push(Step::Remark(format!("The program did this {times} times.")));
        }
        match times {
            1 => steps.extend(steps_of(&items[..len])),
            _ => steps.push(Step::Repeat { times: times.min(MOST_TURNS), steps: steps_of(&items[..len]) }),
        }
        items = &items[len * times..];
    }
    let left = items.iter().filter_map(|item| if let Item::Control(control) = item { Some(control) } else { None });
    let (opens, others): (Vec<&&Control>, Vec<_>) = left.partition(|control| control.effect == Effect::Opens);
    if !others.is_empty() {
        steps.push(Step::Remark(format!("The draft leaves out the program's last {}.", counted(others.len(), "call"))));
    }
    // An event that no step opens would be opened before the first step.
    steps.extend(opens.into_iter().map(|control| Step::Plain(control.step, control.value.clone())));
    steps
}
