//! The decoder turns a trace's bytes, fed in pieces of any size, into PEBS records.

use super::clock::Clock;
use super::packet::{LONGEST, NoPacket, PSB};
use super::{Config, Items, Packet, Splitter, slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TraceProblem {
    #[error("bad packet")]
    BadPacket,
    #[error("the processor's buffer overflowed")]
    Overflow,
    #[error("a PEBS record breaks off")]
    BrokenRecord,
    #[error("the AUX area was full, and the trace is truncated")]
    Truncated,
    #[error("a part of the trace is missing")]
    Gap,
}

/// A receiver gets what the decoder finds, with its offset in the trace.
pub trait TraceReceiver {
    /// Takes a PEBS record. `offset` is the offset of its BEP packet.
    fn record(&mut self, offset: u64, items: &mut Items);
    fn problem(&mut self, offset: u64, problem: TraceProblem);
    fn packet(&mut self, _offset: u64, _bytes: &[u8], _packet: Packet) {}
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum DecoderState {
    SeekingPsb,
    BetweenRecords,
    /// A block is open. The number is its first slot, unless its type is unknown.
    InBlock(Option<u8>),
    /// The record that ended at this offset has no IP, and will take it from the next FUP packet.
    AwaitingIp(u64),
}

pub struct Decoder {
    state: DecoderState,
    splitter: Splitter,
    clock: Clock,
    /// Compressed addresses are relative to this address. A PSB resets it to 0.
    ip_base: u64,
    last_ip: Option<u64>,
    items: Items,
    /// The start of a packet whose end has not arrived yet.
    partial: Vec<u8>,
}

impl Decoder {
    /// `reference` is a TSC value from about the time of the trace.
    pub fn new(config: Config, mtc_shift: u32, reference: u64) -> Decoder {
        Decoder {
            state: DecoderState::SeekingPsb,
            splitter: Splitter::default(),
            clock: Clock::new(config, mtc_shift, reference),
            ip_base: 0,
            last_ip: None,
            items: Items::default(),
            partial: Vec::new(),
        }
    }

    /// Decodes the piece of trace at `offset`. It continues the last piece unless the decoder was
    /// [reset](Decoder::reset).
    pub fn feed(&mut self, offset: u64, mut bytes: &[u8], receiver: &mut impl TraceReceiver) {
        let end = offset.wrapping_add(bytes.len() as u64);
        if !self.partial.is_empty() {
            let mut joined = std::mem::take(&mut self.partial);
            let (old, borrowed) = (joined.len(), bytes.len().min(LONGEST));
            joined.extend_from_slice(&bytes[..borrowed]);
            let used = self.consume(offset.wrapping_sub(old as u64), &joined, receiver);
            if borrowed == bytes.len() {
                self.partial = joined.split_off(used);
                return;
            }
            bytes = &bytes[used - old..];
        }
        let used = self.consume(end.wrapping_sub(bytes.len() as u64), bytes, receiver);
        self.partial.extend_from_slice(&bytes[used..]);
    }

    /// Drops any partial packet or record, and waits for a PSB. Says whether a record was lost.
    pub fn reset(&mut self) -> bool {
        self.partial.clear();
        self.clock.lose_track();
        self.last_ip = None;
        matches!(
            std::mem::replace(&mut self.state, DecoderState::SeekingPsb),
            DecoderState::InBlock(_) | DecoderState::AwaitingIp(_)
        )
    }

    /// Decodes packets, and returns how many bytes it used. Fewer than [`LONGEST`] bytes are left over.
    fn consume(&mut self, offset: u64, bytes: &[u8], receiver: &mut impl TraceReceiver) -> usize {
        let mut used = 0;
        loop {
            if self.state == DecoderState::SeekingPsb {
                match bytes[used..].windows(PSB.len()).position(|window| window == PSB) {
                    Some(skipped) => used += skipped,
                    None => return used.max(bytes.len().saturating_sub(PSB.len() - 1)),
                }
                self.state = DecoderState::BetweenRecords;
            }
            let at = offset.wrapping_add(used as u64);
            match self.splitter.next(&bytes[used..]) {
                Ok((packet, len)) => {
                    receiver.packet(at, &bytes[used..used + len], packet);
                    self.take(at, packet, receiver);
                    used += len;
                }
                Err(NoPacket::Incomplete) => return used,
                Err(NoPacket::Bad) => self.give_up(at, TraceProblem::BadPacket, receiver),
            }
        }
    }

    fn take(&mut self, offset: u64, packet: Packet, receiver: &mut impl TraceReceiver) {
        match (packet, self.state) {
            (Packet::BlockItem { id, value }, DecoderState::InBlock(Some(first))) => self.items.set(first | id, value),
            // The items of an unknown type of block are ignored.
            (Packet::BlockItem { .. } | Packet::Pad | Packet::Aside(_), _) => {}
            (Packet::Tsc(_) | Packet::Tma { .. } | Packet::Mtc(_) | Packet::Cyc(_) | Packet::Cbr(_), _) => {
                self.clock.observe(packet);
            }
            (Packet::Overflow, _) => self.give_up(offset, TraceProblem::Overflow, receiver),
            (Packet::Fup(ip), state) => {
                self.follow(ip.expand(self.ip_base));
                if let DecoderState::AwaitingIp(end) = state {
                    self.deliver(end, receiver);
                }
            }
            (Packet::Psb, state) => {
                if state != DecoderState::BetweenRecords {
                    receiver.problem(offset, TraceProblem::BrokenRecord);
                }
                (self.state, self.ip_base) = (DecoderState::BetweenRecords, 0);
            }
            (Packet::BlockBegin { kind, narrow }, DecoderState::BetweenRecords | DecoderState::InBlock(_)) => {
                if self.state == DecoderState::BetweenRecords {
                    self.items.clear();
                }
                let first = slot::of_block(kind);
                if narrow && first == Some(slot::REGISTERS) {
                    self.items.set(slot::NARROW_REGISTERS, 1);
                }
                self.state = DecoderState::InBlock(first);
            }
            (Packet::BlockEnd { ip_follows }, DecoderState::InBlock(_)) => {
                if ip_follows && self.items.ip().is_none() {
                    self.state = DecoderState::AwaitingIp(offset);
                } else {
                    self.deliver(offset, receiver);
                }
            }
            (Packet::Tip(_, ip), DecoderState::BetweenRecords) => self.follow(ip.expand(self.ip_base)),
            // A BEP with no block before it ends a record whose blocks were lost in an overflow.
            (Packet::Other(_) | Packet::BlockEnd { .. }, DecoderState::BetweenRecords) => {}
            _ => self.give_up(offset, TraceProblem::BrokenRecord, receiver),
        }
    }

    fn follow(&mut self, ip: Option<u64>) {
        if let Some(ip) = ip {
            (self.ip_base, self.last_ip) = (ip, Some(ip));
        }
    }

    fn deliver(&mut self, offset: u64, receiver: &mut impl TraceReceiver) {
        if let Some(ip) = self.last_ip.filter(|_| self.items.ip().is_none()) {
            self.items.set(slot::TRACE_IP, ip);
        }
        if let Some(tsc) = self.clock.now().filter(|_| self.items.get(slot::TIMESTAMP).is_none()) {
            self.items.set(slot::TRACE_TSC, tsc);
        }
        receiver.record(offset, &mut self.items);
        self.state = DecoderState::BetweenRecords;
    }

    #[cold]
    fn give_up(&mut self, offset: u64, problem: TraceProblem, receiver: &mut impl TraceReceiver) {
        receiver.problem(offset, problem);
        self.reset();
    }
}
