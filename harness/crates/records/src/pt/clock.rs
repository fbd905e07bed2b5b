//! The clock tracks the time within a trace, in TSC ticks.
//!
//! A TSC packet sets the clock. MTC packets then count periods of the crystal clock, from the point where a TMA packet
//! related the two clocks. CYC packets count core cycles in between. Only a TSC packet may move the clock backward.

use super::{Config, Packet};

/// A TSC packet has 56 bits.
const TSC_WRAP: u64 = 1 << 56;

pub struct Clock {
    config: Config,
    mtc_shift: u32,
    /// The reference is a TSC value near the start of the trace, and supplies the bits that packets lack.
    reference: u64,
    now: Option<u64>,
    last_tsc: u64,
    crystal: Option<Crystal>,
    core_ratio: u8,
    /// The number of core cycles since `anchor`, which the last TSC, MTC or CBR packet set.
    cycles: u64,
    anchor: u64,
}

struct Crystal {
    /// The base is the TSC and the crystal count at one instant.
    base: (u64, u64),
    /// The latest crystal count, in MTC periods.
    periods: u64,
    /// The number of low bits of `periods` that are known to match the hardware. TMA gives only 16 bits of the count.
    known_bits: u32,
}

impl Clock {
    pub fn new(config: Config, mtc_shift: u32, reference: u64) -> Clock {
        Clock {
            config,
            mtc_shift,
            reference,
            now: None,
            last_tsc: 0,
            crystal: None,
            core_ratio: 0,
            cycles: 0,
            anchor: 0,
        }
    }

    pub fn now(&self) -> Option<u64> {
        self.now
    }

    /// Forgets the time, since any number of MTC periods may pass during a gap in the trace.
    pub fn lose_track(&mut self) {
        self.reference = self.now.take().unwrap_or(self.reference);
        self.crystal = None;
    }

    pub fn observe(&mut self, packet: Packet) {
        match packet {
            Packet::Tsc(low_bits) => {
                let near = self.now.unwrap_or(self.reference).saturating_sub(TSC_WRAP / 2);
                self.last_tsc = near.wrapping_add(low_bits.wrapping_sub(near) % TSC_WRAP);
                self.crystal = None;
                (self.now, self.anchor, self.cycles) = (Some(self.last_tsc), self.last_tsc, 0);
            }
            Packet::Tma { ctc, fast_counter } if self.now.is_some() => {
                self.crystal = Some(Crystal {
                    base: (self.last_tsc.wrapping_sub(fast_counter.into()), ctc.into()),
                    periods: u64::from(ctc) >> self.mtc_shift,
                    known_bits: (16 - self.mtc_shift).min(8),
                });
            }
            Packet::Mtc(period) => self.count_periods(period),
            Packet::Cbr(ratio) => (self.core_ratio, self.anchor, self.cycles) = (ratio, self.now.unwrap_or(0), 0),
            Packet::Cyc(cycles) if self.core_ratio != 0 => {
                self.cycles = self.cycles.wrapping_add(cycles);
                let ticks =
                    self.cycles.wrapping_mul(self.config.max_nonturbo_ratio.into()) / u64::from(self.core_ratio);
                self.advance_to(self.anchor.wrapping_add(ticks));
            }
            _ => {}
        }
    }

    fn count_periods(&mut self, period: u8) {
        let (Some(crystal), (numerator, denominator @ 1..)) = (&mut self.crystal, self.config.tsc_per_crystal) else {
            return;
        };
        let modulus = 1 << crystal.known_bits;
        // At least one period has passed, so an equal value means a full turn.
        let passed = u64::from(period).wrapping_sub(crystal.periods).wrapping_sub(1) % modulus + 1;
        crystal.periods += passed;
        // This packet shows the bits that TMA left out. Moving the base by as much keeps the difference.
        let missing = u64::from(period).wrapping_sub(crystal.periods) % 256;
        crystal.periods += missing;
        crystal.base.1 += missing << self.mtc_shift;
        crystal.known_bits = 8;

        let elapsed = (crystal.periods << self.mtc_shift).wrapping_sub(crystal.base.1);
        let time = crystal.base.0.wrapping_add(elapsed.wrapping_mul(numerator.into()) / u64::from(denominator));
        (self.anchor, self.cycles) = (time, 0);
        self.advance_to(time);
    }

    fn advance_to(&mut self, time: u64) {
        self.now = self.now.map(|now| now.max(time));
    }
}
