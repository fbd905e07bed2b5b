//! The configuration is what a decoder has to know about the machine and about how the trace was set up.

use crate::abi::attr;
use crate::capture::{Capture, Event, TimeConversion};

pub const PMU_NAME: &str = "intel_pt";

/// The masks are bits of the PT event's `config`, as the PMU's `format` files give them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Config {
    pub pmu_type: u32,
    pub conversion: Option<TimeConversion>,
    pub tsc_mask: u64,
    pub noretcomp_mask: u64,
    pub mtc_mask: u64,
    pub mtc_period_mask: u64,
    pub cyc_mask: u64,
    /// The number of TSC ticks in one tick of the crystal clock, as a fraction.
    pub tsc_per_crystal: (u32, u32),
    /// At this core-to-bus ratio the core runs as fast as the TSC.
    pub max_nonturbo_ratio: u32,
}

impl Config {
    /// Returns `None` unless the capture has an Intel PT event.
    pub fn of(capture: &Capture) -> Option<Config> {
        let event = capture.events.iter().find(|event| event.pmu.as_deref() == Some(PMU_NAME))?;
        let file =
            |path: &str| capture.origin.pt_files.iter().find(|(name, _)| name == path).map(|(_, text)| text.trim());
        let mask = |term: &str| file(&format!("format/{term}")).and_then(config_mask).unwrap_or(0);
        let ratio = |text: &str| text.split_once(':').and_then(|(n, d)| n.parse().ok().zip(d.parse().ok()));
        Some(Config {
            pmu_type: event.attr.get(attr::TYPE) as u32,
            conversion: capture.time_conversion,
            tsc_mask: mask("tsc"),
            noretcomp_mask: mask("noretcomp"),
            mtc_mask: mask("mtc"),
            mtc_period_mask: mask("mtc_period"),
            cyc_mask: mask("cyc"),
            tsc_per_crystal: file("tsc_art_ratio").and_then(ratio).unwrap_or_default(),
            max_nonturbo_ratio: file("max_nonturbo_ratio").and_then(|text| text.parse().ok()).unwrap_or(0),
        })
    }

    pub fn traces(&self, event: &Event) -> bool {
        event.attr.get(attr::TYPE) == u64::from(self.pmu_type)
    }

    /// Returns the lowest bit of the crystal clock that this event's MTC packets show.
    pub fn mtc_shift(&self, event: &Event) -> u32 {
        let period = event.attr.get(attr::CONFIG) & self.mtc_period_mask;
        period.unbounded_shr(self.mtc_period_mask.trailing_zeros()) as u32 & 15
    }
}

/// Parses a format such as `config:10` or `config:14-17`.
fn config_mask(format: &str) -> Option<u64> {
    let bits = format.strip_prefix("config:")?;
    let (low, high) = bits.split_once('-').unwrap_or((bits, bits));
    let (low, high): (u32, u32) = (low.parse().ok()?, high.parse().ok()?);
    Some(u64::MAX.checked_shl(low)? & u64::MAX >> 63u32.checked_sub(high)?)
}

impl TimeConversion {
    /// Converts a TSC value by the formula that the control page documents.
    pub fn perf_time(self, tsc: u64) -> u64 {
        let product = u128::from(tsc) * u128::from(self.mult);
        self.zero.wrapping_add(product.unbounded_shr(self.shift.into()) as u64)
    }

    pub fn tsc(self, perf_time: u64) -> u64 {
        let scaled = u128::from(perf_time.wrapping_sub(self.zero)).unbounded_shl(self.shift.into());
        scaled.checked_div(self.mult.into()).unwrap_or(0) as u64
    }
}
