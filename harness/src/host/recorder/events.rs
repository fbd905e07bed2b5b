//! The harness's side of the events that a workload has opened: their descriptors and rings.

use super::descriptors::{Descriptor, Descriptors};
use super::mapping::{disable, event_id};
use super::ring::MappedRing;
use crate::host::plan::Plan;
use perfspec_core::journal::{Observation, ObservationKind, Part, Stop};
use perfspec_core::spec::events::Output;
use perfspec_records::abi::fields::FieldInfo;
use perfspec_records::abi::{attr, control_page};
use perfspec_records::capture::{self, TimeConversion};
use perfspec_records::value::field;
use std::fs::File;
use std::io::{self, Read};

/// Drained bytes move to a temporary file once there are more than this many.
const MOST_HELD: usize = 4 << 20;

/// The rings' positions at a mark.
pub struct Moment {
    pub mark: String,
    pub written: Vec<u64>,
    /// The number of observations that the harness had made.
    pub observations: usize,
}

pub struct Events<'a> {
    plan: &'a Plan,
    pub described: Vec<capture::Event>,
    /// A mapping holds its event open, so the rings come ahead of the descriptors and are dropped first.
    pub rings: Vec<MappedRing>,
    pub descriptors: Descriptors,
    spool: capture::Spool,
    pub moments: Vec<Moment>,
    /// The control pages and the last reads.
    pub observations: Vec<Observation>,
    pub time_conversion: Option<TimeConversion>,
}

impl<'a> Events<'a> {
    pub fn new(plan: &'a Plan) -> Events<'a> {
        Events {
            plan,
            described: plan.events.iter().map(|planned| planned.described.clone()).collect(),
            descriptors: Descriptors::new(),
            rings: Vec::new(),
            spool: capture::Spool::default(),
            moments: Vec::new(),
            observations: Vec::new(),
            time_conversion: None,
        }
    }

    /// Takes over a descriptor, and maps its ring. The further sites of a probe write to the first one's rings.
    pub fn adopt(&mut self, event: usize, part: usize, file: File, task: Option<capture::Task>) -> io::Result<()> {
        let planned = &self.plan.events[event];
        self.described[event].ids.push(event_id(&file)?);
        let mut wakes = None;
        if let (Output::Ring(wanted), (0, _)) = (planned.output, self.plan.config.events[event].site_of(part)) {
            let events = [event].into_iter().chain(planned.redirected.iter().copied()).collect();
            let cpu = self.cpu(event, part);
            let ring =
                MappedRing::map(&file, planned, wanted, capture::Ring { events, cpu, task, ..Default::default() })?;
            wakes = (!ring.manual).then_some(self.rings.len());
            self.rings.push(ring);
        }
        let is_sibling = self.plan.config.events[event].leader.is_some();
        self.descriptors.push(Descriptor { event, file, is_sibling, wakes });
        Ok(())
    }

    /// Returns the CPU that one of the event's descriptors is bound to.
    pub fn cpu(&self, event: usize, part: usize) -> Option<u32> {
        u32::try_from(*self.plan.config.events[event].cpus.get(part)?).ok()
    }

    pub fn drain_ring(&mut self, index: usize, at_wakeup: bool) -> Result<(), Stop> {
        self.rings[index].drain(at_wakeup).map_err(|damage| self.damaged(index, damage))?;
        if self.rings.iter().map(MappedRing::held_bytes).sum::<usize>() > MOST_HELD {
            let moved = self.rings.iter_mut().try_for_each(|ring| ring.move_to(&mut self.spool));
            moved.map_err(|error| {
                Stop::error(format!("cannot keep the capture in a temporary file (TMPDIR says where they go): {error}"))
            })?;
        }
        Ok(())
    }

    fn damaged(&self, ring: usize, damage: String) -> Stop {
        Stop::failure(
            format!("the ring of event \"{}\" is damaged: {damage}", self.described[self.rings[ring].owner()].name),
            None,
        )
    }

    fn rings_of(&self, event: usize) -> Vec<usize> {
        (0..self.rings.len()).filter(|&ring| self.rings[ring].owner() == event).collect()
    }

    pub fn drain(&mut self, event: usize) -> Result<(), Stop> {
        self.rings_of(event).into_iter().try_for_each(|ring| self.drain_ring(ring, false))
    }

    /// Reads each precise event, which makes the driver deliver the samples that large PEBS holds back. The workload's
    /// context switch while it waits for the harness flushes them too, but may come after the harness has read the rings.
    pub fn flush_batches(&mut self) {
        let mut data = vec![0; self.read_room()];
        for descriptor in self.descriptors.iter_mut() {
            if self.described[descriptor.event].attr.has(attr::PRECISE_IP) {
                // A read that fails is reported when the event is read for the last time.
                _ = descriptor.file.read(&mut data);
            }
        }
    }

    pub fn disable_all(&self) {
        for descriptor in self.descriptors.iter() {
            // An event that cannot be disabled is in a state where it writes nothing.
            _ = disable(&descriptor.file);
        }
    }

    /// Returns enough bytes for a read of all the events as one group.
    fn read_room(&self) -> usize {
        (32 + 32 * self.plan.config.events.iter().map(|event| event.cpus.len()).sum::<usize>()).min(1 << 16)
    }

    /// Notes each ring's position, and the control pages if `with_pages`.
    pub fn mark(&mut self, name: &str, with_pages: bool) {
        let written = self.rings.iter().map(MappedRing::written).collect();
        self.moments.push(Moment { mark: name.to_owned(), written, observations: self.observations.len() });
        for ring in self.rings.iter().filter(|ring| with_pages || self.plan.events[ring.owner()].aux.is_some()) {
            let Some(data) = ring.control_page() else { continue };
            self.time_conversion = time_conversion(&data).or(self.time_conversion);
            self.observations.push(Observation {
                kind: ObservationKind::Page,
                name: Some(name.to_owned()),
                event: Some(ring.owner()),
                task: None,
                step: None,
                parts: vec![Part { result: 0, data, cpu: ring.cpu() }],
            });
        }
    }

    /// Reads the event for the last time, and empties and unmaps its rings. Its descriptors stay open.
    pub fn finish(&mut self, event: usize) -> Result<(), Stop> {
        self.read_last(event);
        for ring in self.rings_of(event) {
            self.rings[ring].close().map_err(|damage| self.damaged(ring, damage))?;
        }
        Ok(())
    }

    pub fn read_last(&mut self, event: usize) {
        self.observations.extend(self.read(ObservationKind::Counter, event));
    }

    /// Closes the event's descriptors. Any ring that is still mapped keeps the event alive.
    pub fn close(&mut self, event: usize) {
        self.descriptors.retain(|descriptor| descriptor.event != event);
    }

    /// Reads every event, under a mark's name.
    pub fn read_all(&mut self, name: &str) {
        for event in 0..self.described.len() {
            let read = self.read(ObservationKind::MarkRead, event);
            self.observations.extend(read.map(|read| Observation { name: Some(name.to_owned()), ..read }));
        }
    }

    fn read(&self, kind: ObservationKind, event: usize) -> Option<Observation> {
        let room = self.read_room();
        let read = |mut file: &File| {
            let mut data = vec![0; room];
            let result = file
                .read(&mut data)
                .map_or_else(|error| -i64::from(error.raw_os_error().unwrap_or(libc::EIO)), |len| len as i64);
            data.truncate(result.max(0) as usize);
            Part { result, data, cpu: None }
        };
        let own = self.descriptors.iter().filter(|descriptor| descriptor.event == event);
        let parts: Vec<Part> = own.map(|descriptor| read(&descriptor.file)).collect();
        (!parts.is_empty()).then_some(Observation {
            kind,
            event: Some(event),
            parts,
            name: None,
            task: None,
            step: None,
        })
    }
}

fn time_conversion(page: &[u8]) -> Option<TimeConversion> {
    let fields = control_page::fields(page);
    let number = |member: FieldInfo| field(&fields, member.name)?.number();
    let conversion = TimeConversion {
        shift: number(control_page::TIME_SHIFT)? as u16,
        mult: number(control_page::TIME_MULT)? as u32,
        zero: number(control_page::TIME_ZERO)? as u64,
    };
    (number(control_page::CAP_USER_TIME_ZERO)? == 1).then_some(conversion)
}
