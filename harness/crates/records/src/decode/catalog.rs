//! The catalog holds the events of a capture, and the router finds which of them wrote a record.

use super::layout::IdPlace;
use super::tracepoint::PayloadFormat;
use super::{Endian, Layout, Name, Record, Source, off_cpu};
use crate::abi::attr::{self, Field};
use crate::abi::bits::branch;
use crate::abi::callchain::Cuts;
use crate::abi::{ibs, record_type as kind};
use crate::capture::{Event, Origin};
use rustc_hash::FxHashMap;

/// An event, with everything that decoding needs to know about it.
pub struct Described {
    pub event: Event,
    /// The name's `index` is the event's index in the catalog.
    pub name: Name,
    pub layout: Layout,
    pub format: Option<PayloadFormat>,
    pub ibs: Option<ibs::Format>,
    /// The call stacks that decoding has found to be cut short.
    pub cuts: Cuts,
}

#[derive(Default)]
pub struct Catalog {
    pub events: Vec<Described>,
    /// The layout of records that belong to no event.
    bare: Layout,
}

impl Catalog {
    pub fn new(events: &[Event], origin: &Origin, endian: Endian) -> Catalog {
        let describe = |(index, event): (usize, &Event)| {
            let ibs = ibs::Format::of(&event.attr, event.pmu.as_deref(), &origin.cpuid);
            Described {
                event: event.clone(),
                name: Name::new(&event.name, index),
                layout: Layout::new(&event.attr, &origin.arch, endian)
                    .with_branch_counters(logs_counters(events, index))
                    .with_changing_period(event.period_changes)
                    .with_period_rounded_to(if ibs.is_some() { ibs::GRANULE } else { 1 }),
                format: event.tracepoint.as_ref().map(|tracepoint| PayloadFormat::parse(&tracepoint.format)),
                ibs,
                cuts: Cuts::default(),
            }
        };
        let mut bare = Layout::default();
        bare.endian = endian;
        Catalog { events: events.iter().enumerate().map(describe).collect(), bare }
    }

    /// Makes the catalog accept the dialects of other tools and of old kernels.
    pub fn foreign(mut self) -> Catalog {
        self.events
            .iter_mut()
            .map(|event| &mut event.layout)
            .chain([&mut self.bare])
            .for_each(|layout| layout.is_foreign = true);
        self.events.iter_mut().for_each(|own| own.layout.is_off_cpu = off_cpu::is_its_event(&own.event));
        self
    }

    #[inline]
    pub fn layout(&self, event: u32) -> &Layout {
        self.events.get(event as usize).map_or(&self.bare, |event| &event.layout)
    }

    #[inline]
    pub fn record<'a>(&'a self, event: u32, bytes: &'a [u8], source: Source) -> Record<'a> {
        Record { event: self.events.get(event as usize), source, ..Record::new(bytes, self.layout(event)) }
    }
}

/// Says whether an event's branch stacks have counters. If one member of a group asks for them, all members get them.
fn logs_counters(events: &[Event], member: usize) -> bool {
    let head = |index: usize| events[index].leader.unwrap_or(index);
    let asks = |index: usize| events[index].attr.get(attr::BRANCH_SAMPLE_TYPE) & branch::COUNTERS != 0;
    events[member].attr.has(attr::BRANCH_SAMPLE_TYPE)
        && (0..events.len()).any(|other| head(other) == head(member) && asks(other))
}

/// A router tells apart the events that share a ring or a file.
#[derive(Default)]
pub struct Router {
    events: Vec<u32>,
    /// The places where the events' records hold their ids. There is seldom more than one.
    places: Vec<IdPlace>,
    by_id: FxHashMap<u64, (u32, IdPlace)>,
}

impl Router {
    /// The event index of a record that belongs to no event.
    pub const NOBODY: u32 = u32::MAX;

    pub fn new(catalog: &Catalog, events: impl IntoIterator<Item = usize>) -> Router {
        let mut router = Router::default();
        for described in events.into_iter().filter_map(|index| catalog.events.get(index)) {
            let (index, place) = (described.name.index as u32, described.layout.id_place());
            router.events.push(index);
            router.by_id.extend(described.event.ids.iter().map(|&id| (id, (index, place))));
            if !router.places.contains(&place) {
                router.places.push(place);
            }
        }
        router
    }

    pub fn knows(&self, id: u64) -> bool {
        self.by_id.contains_key(&id)
    }

    pub fn event_of(&self, id: u64) -> Option<u32> {
        self.by_id.get(&id).map(|&(event, _)| event)
    }

    /// Returns the place of an id that decides this sample's event: a known id there decides the event of any other
    /// sample too. Returns `None` if the sample's event has to be guessed.
    #[inline]
    pub fn deciding_place(&self, sample: &[u8], endian: Endian) -> Option<IdPlace> {
        match (&self.events[..], &self.places[..]) {
            ([_], _) => Some(IdPlace::default()),
            (_, &[place]) => place.read(kind::SAMPLE, sample, endian).filter(|&id| self.knows(id)).map(|_| place),
            _ => None,
        }
    }

    #[inline]
    pub fn route(&self, catalog: &Catalog, record_type: u32, record: &[u8]) -> u32 {
        if let [only] = self.events[..] {
            return only;
        }
        for &place in &self.places {
            if let Some(id) = place.read(record_type, record, catalog.bare.endian)
                && let Some(&(event, its_place)) = self.by_id.get(&id)
                && its_place == place
            {
                return event;
            }
        }
        self.guess(catalog, record_type, record)
    }

    /// Picks an event for a record without a known id: the first one whose layout fits and that asked for this type of
    /// record.
    #[cold]
    fn guess(&self, catalog: &Catalog, record_type: u32, record: &[u8]) -> u32 {
        let mut best = (0, self.events.first().copied().unwrap_or(Router::NOBODY));
        for &index in &self.events {
            let described = &catalog.events[index as usize];
            let fits = Record::new(record, &described.layout).check() == Ok(0);
            let asked = asking_fields(record_type)
                .is_none_or(|fields| fields.iter().any(|&field| described.event.attr.has(field)));
            match 2 * u8::from(fits) + u8::from(asked) {
                3 => return index,
                score if score > best.0 => best = (score, index),
                _ => {}
            }
        }
        best.1
    }
}

/// Returns the attr fields that enable this type of record. An event needs any one of them.
fn asking_fields(record_type: u32) -> Option<&'static [Field]> {
    Some(match record_type {
        kind::SAMPLE | kind::THROTTLE | kind::UNTHROTTLE => &[attr::SAMPLE_PERIOD],
        kind::MMAP => &[attr::MMAP, attr::MMAP_DATA],
        kind::MMAP2 => &[attr::MMAP2],
        kind::COMM => &[attr::COMM],
        kind::FORK | kind::EXIT => &[attr::TASK, attr::COMM, attr::MMAP, attr::MMAP2, attr::MMAP_DATA],
        kind::READ => &[attr::INHERIT_STAT],
        kind::LOST_SAMPLES => &[attr::PRECISE_IP],
        kind::SWITCH | kind::SWITCH_CPU_WIDE => &[attr::CONTEXT_SWITCH],
        kind::NAMESPACES => &[attr::NAMESPACES],
        kind::KSYMBOL => &[attr::KSYMBOL],
        kind::BPF_EVENT => &[attr::BPF_EVENT],
        kind::CGROUP => &[attr::CGROUP],
        kind::TEXT_POKE => &[attr::TEXT_POKE],
        kind::AUX_OUTPUT_HW_ID => &[attr::AUX_OUTPUT],
        kind::CALLCHAIN_DEFERRED => &[attr::DEFER_OUTPUT],
        _ => return None,
    })
}
