//! The results of the steps that read clocks and counters without a perf system call.

use super::{NAMED, Observation, Rest, ResultKind, STEP, TASK, word};
use crate::spec::expect::Subject;
use perfspec_records::abi::control_page;
use perfspec_records::abi::fields::{FieldInfo, Listing, Varies, number};
use perfspec_records::value::{Value, field};
use perfspec_workloads::log::PAGE_WORDS;

const fn varying(name: &'static str) -> FieldInfo {
    number(name).varying(Varies::Always)
}

/// The observation's data is two `timespec`s (wall time and CPU time) and the time-stamp counter.
pub const CLOCK: ResultKind = ResultKind {
    name: "clock",
    subject: Subject::Calls,
    own: &[
        NAMED,
        TASK,
        STEP,
        (varying("wall_time"), |seen| nanoseconds(seen, 0)),
        (varying("cpu_time"), |seen| nanoseconds(seen, 16)),
        (varying("tsc"), |seen| word(seen, 32, 8).map(Value::Unsigned)),
    ],
    rest: Rest::Nothing,
};

/// The observation's data is two `timespec`s from before the steps, and two from after them.
pub const TIMED: ResultKind = ResultKind {
    name: "timed",
    subject: Subject::Calls,
    own: &[
        NAMED,
        TASK,
        STEP,
        (varying("duration"), |seen| elapsed(seen, 0)),
        (varying("cpu_time"), |seen| elapsed(seen, 16)),
    ],
    rest: Rest::Nothing,
};

/// The observation's data is the start of the control page, the result of `rdpmc`, and the time-stamp counter.
pub const PAGE_READ: ResultKind = ResultKind {
    name: "page_read",
    subject: Subject::Reads,
    own: &[
        NAMED,
        TASK,
        (varying("value"), |seen| count(seen).map(Value::Unsigned)),
        (varying("time_enabled"), |seen| time(seen, "time_enabled", true).map(Value::Unsigned)),
        (varying("time_running"), |seen| time(seen, "time_running", member(seen, "index")? != 0).map(Value::Unsigned)),
        (number("index").listed(Listing::Never), |seen| member(seen, "index").map(Value::Unsigned)),
        (number("offset").listed(Listing::Never), |seen| Some(Value::Signed(member(seen, "offset")? as i64))),
        (number("lock").listed(Listing::Never), |seen| member(seen, "lock").map(Value::Unsigned)),
    ],
    rest: Rest::Nothing,
};

fn nanoseconds(seen: &Observation, at: usize) -> Option<Value> {
    Some(Value::Unsigned(word(seen, at, 8)?.checked_mul(1_000_000_000)?.checked_add(word(seen, at + 8, 8)?)?))
}

fn elapsed(seen: &Observation, at: usize) -> Option<Value> {
    let [start, end] = [at, at + 32].map(|at| nanoseconds(seen, at)?.number());
    Some(Value::Unsigned((end? - start?).try_into().ok()?))
}

fn member(seen: &Observation, name: &str) -> Option<u64> {
    Some(field(&control_page::fields(seen.parts[0].data.get(..8 * PAGE_WORDS)?), name)?.number()? as u64)
}

/// Adds the counter, which is a signed number of `pmc_width` bits, to the page's offset.
fn count(seen: &Observation) -> Option<u64> {
    let unused = 64u32.saturating_sub(member(seen, "pmc_width")? as u32) % 64;
    let counter = (word(seen, 8 * PAGE_WORDS, 8)? << unused) as i64 >> unused;
    Some(member(seen, "offset")?.wrapping_add_signed(counter))
}

/// Returns one of the page's times. If that time `advances` and the page can convert the time-stamp counter, the time
/// since the page's last update is added.
fn time(seen: &Observation, name: &str, advances: bool) -> Option<u64> {
    let at_update = member(seen, name)?;
    if !advances || member(seen, "cap_user_time")? == 0 {
        return Some(at_update);
    }
    let mut counter = word(seen, 8 * PAGE_WORDS + 8, 8)?;
    // A counter of fewer than 64 bits may have wrapped since the page's update.
    if member(seen, "cap_user_time_short") == Some(1) {
        let cycles = member(seen, "time_cycles")?;
        counter = cycles.wrapping_add(counter.wrapping_sub(cycles) & member(seen, "time_mask")?);
    }
    let ticks = u128::from(counter) * u128::from(member(seen, "time_mult")?);
    let now = ticks.checked_shr(member(seen, "time_shift")? as u32)? as u64;
    Some(at_update.wrapping_add(member(seen, "time_offset")?).wrapping_add(now))
}
