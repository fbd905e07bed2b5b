//! The laws of enabled and running times.

use super::context::Laws;
use crate::judge::Compared;
use crate::judge::evidence::Row;
use crate::judge::findings::Finding;
use crate::spec::expect::Subject;
use perfspec_records::abi::fields::{self, FieldInfo, number};
use perfspec_records::value::{Fields, Value, field};
use perfspec_workloads::config::Followed;
use perfspec_workloads::ioctl;
use perfspec_workloads::script::{Action, FunctionRun, Until};

const ENABLED: FieldInfo = number("time_enabled");
const RUNNING: FieldInfo = number("time_running");

/// Returns the fields of a read, whether the row is that read or a sample that contains it.
fn read_of(row: &Row) -> Option<&Fields> {
    match row.get(fields::READ) {
        Some(Value::Map(read)) => Some(read),
        _ => (row.subject() != Subject::Records).then_some(&row.fields),
    }
}

fn time(row: &Row, info: FieldInfo) -> Option<i128> {
    field(read_of(row)?, info.name)?.number()
}

impl<'a> Laws<'_, 'a> {
    fn find_in_reads(&self, event: usize, find: impl Fn(&Row) -> Option<Finding<'a>>) -> Option<Finding<'a>> {
        [Subject::Samples, Subject::Reads, Subject::Counter]
            .into_iter()
            .find_map(|subject| self.find(subject, event, &find))
    }

    pub(super) fn running_is_within_enabled(&self, event: usize) -> Option<Finding<'a>> {
        self.find_in_reads(event, |row| {
            let (enabled, running) =
                time(row, ENABLED).zip(time(row, RUNNING)).filter(|(enabled, running)| running > enabled)?;
            self.broken("running", row, RUNNING, Compared::bound("<=", enabled), running)
        })
    }

    /// No file descriptor is enabled in any task for longer than the run took, with 1% of slack for perf's clock.
    /// Cgroup events are left out, since many kernels count some of their time twice.
    pub(super) fn enabled_is_within_the_run(&self, event: usize) -> Option<Finding<'a>> {
        let ledger = self.evidence.ledger();
        let copies = (self.evidence.events[event].ids.len() * ledger.tasks.len()) as i128;
        let most = i128::from(ledger.elapsed) * copies * 101 / 100;
        if matches!(self.spec.events[event].subject, Followed::Cgroup(_)) {
            return None;
        }
        self.find_in_reads(event, |row| {
            self.broken(
                "elapsed",
                row,
                ENABLED,
                Compared::bound("<=", most),
                time(row, ENABLED).filter(|&seen| seen > most)?,
            )
        })
    }

    /// Between two reads with no change of state, `time_enabled` either stands still or covers the steps between them.
    pub(super) fn enabled_covers_the_steps(&self, event: usize) -> Option<Finding<'a>> {
        let reads: Vec<&Row> = self.rows(Subject::Reads, event).collect();
        let step = |row: &Row| self.evidence.journal.observations[row.sequence].step;
        reads.windows(2).find_map(|pair| {
            let least = self.least_between(event, step(pair[0])?, step(pair[1])?)?;
            let (first, second) = (time(pair[0], ENABLED)?, time(pair[1], ENABLED)?);
            let is_short = second != first && second - first < least;
            self.broken(
                "covers",
                Some(pair[1]).filter(|_| is_short)?,
                ENABLED,
                Compared::bound(">=", first + least),
                second,
            )
        })
    }

    /// Returns the least time that an enabled event accrues between two steps of the main task, or `None` if its state
    /// can change there. Only half of the CPU time is required, because a task's event misses the time that an emulator
    /// or a hypervisor takes.
    fn least_between(&self, event: usize, from: u32, to: u32) -> Option<i128> {
        let (declared, steps) = (&self.spec.events[event], &self.spec.script.workload);
        let place = |id: u32| steps.iter().position(|step| step.id == id);
        let changes_state = |action: &Action| {
            use Action::*;
            matches!(
                action,
                Ioctl { .. }
                    | Prctl { .. }
                    | Close { .. }
                    | Open(_)
                    | Exec { .. }
                    | Hotplug { .. }
                    | Repeat { .. }
                    | Timed(_)
            )
        };
        let is_ioctl = |action: &&Action| matches!(action, Action::Ioctl { .. } | Action::Prctl { .. });
        let is_controlled_elsewhere = self.actions.iter().copied().filter(is_ioctl).count()
            > steps.iter().map(|step| &step.action).filter(is_ioctl).count();
        let between = steps.get(place(from)?..place(to)?)?;
        let is_own = declared.subject == Followed::Opener
            && !self.has_step(|action| matches!(action, Action::Open(events) if events.contains(&event)));
        if is_controlled_elsewhere
            || self.has_ioctl(&[ioctl::REFRESH])
            || between.iter().any(|step| changes_state(&step.action))
        {
            return None;
        }
        let length = |action: &Action| match *action {
            Action::Sleep(time) if declared.is_on_every_task() => time.as_nanos() as i128 * 9 / 10,
            Action::Run(FunctionRun { until: Until::CpuTime(time), .. })
                if declared.is_on_every_task()
                    || (is_own && !self.has_step(|action| matches!(action, Action::Exec { .. }))) =>
            {
                time.as_nanos() as i128 / 2
            }
            _ => 0,
        };
        Some(between.iter().map(|step| length(&step.action)).sum())
    }
}
