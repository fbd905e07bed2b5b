//! Whether Intel's driver may batch an event's PEBS records. See `intel_pmu_hw_config` in the kernel.

use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::abi::bits::sample::{self, *};
use perfspec_records::abi::fields::SAMPLE_BITS;

/// A PEBS record holds the general registers, ip and flags, but no segment registers.
const PEBS_REGISTERS: u64 = 0xff_03ff;

/// Returns a note for the report, if the event writes precise samples to its ring buffer.
pub fn large_pebs(attr: &Attr) -> Option<String> {
    if !attr.has(attr::PRECISE_IP) || !attr.has(attr::SAMPLE_PERIOD) || attr.has(attr::AUX_OUTPUT) {
        return None;
    }
    let samples = |field: u64| attr.get(attr::SAMPLE_TYPE) & field != 0;
    let beyond_pebs = |mask| attr.get(mask) & !PEBS_REGISTERS != 0;
    let settings = [
        (attr.has(attr::FREQ), "`freq`"),
        (attr.has(attr::WAKEUP_EVENTS) && !attr.has(attr::WATERMARK), "`wakeup_events`"),
        (samples(TIME) && attr.has(attr::USE_CLOCKID), "`time` with a `clockid`"),
        (samples(REGS_USER) && !attr.has(attr::EXCLUDE_KERNEL), "`regs_user` without `exclude_kernel`"),
        (samples(REGS_USER) && beyond_pebs(attr::SAMPLE_REGS_USER), "`regs_user` beyond the general registers"),
        (samples(REGS_INTR) && beyond_pebs(attr::SAMPLE_REGS_INTR), "`regs_intr` beyond the general registers"),
    ];
    let batchable = SAMPLE_BITS.iter().filter(|row| row.is_batchable).fold(0, |all, row| all | row.bit);
    let fields =
        sample::SET.names(attr.get(attr::SAMPLE_TYPE) & !batchable).into_iter().map(|name| format!("`{name}`"));
    let settings = settings.iter().filter(|(applies, _)| *applies).map(|&(_, name)| name.to_owned());
    let obstacles: Vec<String> = fields.chain(settings).collect();
    Some(match obstacles.as_slice() {
        [] if samples(BRANCH_STACK) => "qualifies for large PEBS where PEBS is adaptive (Ice Lake on)".to_owned(),
        [] => "qualifies for large PEBS, so its samples may arrive late and in batches".to_owned(),
        _ => format!("large PEBS is ruled out by {}", obstacles.join(" and ")),
    })
}
