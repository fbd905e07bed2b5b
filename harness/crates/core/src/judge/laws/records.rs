//! The laws of records.

use super::context::Laws;
use crate::judge::evidence::{OTHER_TASK, Row};
use crate::judge::findings::Finding;
use crate::spec::expect::Subject;
use perfspec_records::abi::bits::sample;
use perfspec_records::abi::fields::{self, FieldInfo, Role, flag};
use perfspec_records::abi::{attr, record_type};
use perfspec_records::value::Value;
use perfspec_workloads::ioctl;
use perfspec_workloads::script::Action;

const SWITCH_OUT: FieldInfo = flag("switch_out");
const PREEMPTED: FieldInfo = flag("switch_out_preempt");

impl<'a> Laws<'_, 'a> {
    /// A sample's id is one of its event's ids. If a step caused the sample, its task and addresses are in the ledger.
    pub(super) fn records_are_the_ledgers(&self, event: usize) -> Option<Finding<'a>> {
        let (declared, evidence) = (&self.spec.events[event], self.evidence);
        let has_own_ids = !self.has_step(|action| matches!(action, Action::Unshare { .. }));
        let is_wrong = |row: &Row, field: FieldInfo| {
            let is_sample = row.is_record(record_type::SAMPLE);
            let is_caused = is_sample && self.masks.is_exact(Some(event));
            let is_unknown = |role| row.number(field).is_some_and(|number| evidence.name(role, number).is_none());
            match field {
                fields::IDENTIFIER | fields::ID if is_sample => row
                    .number(field)
                    .is_some_and(|id| evidence.events[event].ids.iter().all(|&own| i128::from(own) != id)),
                fields::TASK => is_caused && has_own_ids && row.get(field).and_then(Value::as_str) == Some(OTHER_TASK),
                fields::IP => is_caused && is_unknown(Role::Address),
                fields::ADDR => {
                    is_caused && declared.attr.counts_faults() && !self.spec.has_uprobe() && is_unknown(Role::Address)
                }
                _ => false,
            }
        };
        self.find(Subject::Records, event, |row| {
            let checked = [fields::IDENTIFIER, fields::ID, fields::TASK, fields::IP, fields::ADDR];
            let field = checked.into_iter().find(|&field| is_wrong(row, field))?;
            self.broken("ledger", row, field, "one of the ledger's", evidence.show(field, row.get(field)?))
        })
    }

    /// With a `clockid`, a record's time lies between that clock's readings at the start and at the end of the run.
    pub(super) fn clock_is_the_chosen_one(&self, event: usize) -> Option<Finding<'a>> {
        /// The slack for the real-time clocks, which may be set during the run.
        const CLOCK_CHANGE: i128 = 3_600_000_000_000;
        let evidence = self.evidence;
        self.find(Subject::Records, event, |row| {
            let clock = evidence.clock(row)?;
            let [start, end] = ["start", "end"].map(|mark| Some(i128::from(evidence.mark(mark)?.reading(clock)?)));
            let slack = if matches!(clock, libc::CLOCK_REALTIME | libc::CLOCK_TAI) { CLOCK_CHANGE } else { 0 };
            // An event can write outside the marks if it is opened enabled, or if it outlives its file descriptor.
            let margin = |is_outside: bool| slack + if is_outside { evidence.ledger().elapsed.into() } else { 0 };
            let first = start? - margin(!evidence.events[event].attr.has(attr::DISABLED));
            let last = end? + margin(self.has_step(|action| matches!(action, Action::Close { .. })));
            let seen = row.number(fields::TIME).filter(|time| !(first..=last).contains(time))?;
            self.broken("clock", row, fields::TIME, format!("{first}..{last}"), seen)
        })
    }

    /// A timer's samples have the requested period, or the period that the requested frequency implies.
    pub(super) fn timer_has_its_period(&self, event: usize) -> Option<Finding<'a>> {
        let attr = &self.evidence.events[event].attr;
        if !self.evidence.is_timer(event)
            || attr.get(attr::SAMPLE_TYPE) & sample::PERIOD == 0
            || self.has_ioctl(&[ioctl::PERIOD])
        {
            return None;
        }
        let asked = i128::from(attr.get(attr::SAMPLE_PERIOD));
        let period = if attr.has(attr::FREQ) { 1_000_000_000i128.checked_div(asked)? } else { asked };
        self.find(Subject::Samples, event, |row| {
            self.broken(
                "period",
                row,
                fields::PERIOD,
                period,
                row.number(fields::PERIOD).filter(|&seen| seen != period)?,
            )
        })
    }

    /// The main task has no more voluntary context switches than `getrusage` reports, plus one. Some kernels record a
    /// switch as voluntary if the task is preempted on its way to sleep.
    pub(super) fn switches_are_of_their_kind(&self, event: usize) -> Option<Finding<'a>> {
        let [_, _, voluntary, _] = self.evidence.ledger().usage?;
        let is_voluntary = |row: &Row| {
            row.is_record(record_type::SWITCH)
                && row.get(fields::TASK).and_then(Value::as_str) == Some("main")
                && (row.number(SWITCH_OUT), row.number(PREEMPTED)) == (Some(1), Some(0))
        };
        let is_bounded = self.evidence.events[event].attr.has(attr::DISABLED)
            && !self.has_step(|action| matches!(action, Action::Close { .. }));
        let mut recorded = 0;
        self.find(Subject::Records, event, |row| {
            recorded += u64::from(is_bounded && is_voluntary(row));
            self.broken("switches", Some(row).filter(|_| recorded > voluntary + 1)?, PREEMPTED, "true", "false")
        })
    }
}
