//! What the commands' programs report through `perfspec.h`: marks, notes and the names of threads.

use super::events::Events;
use crate::host::proc;
use perfspec_core::journal::Task;
use perfspec_core::spec::names::Names;
use perfspec_workloads::log::{Kind, LogEntry};
use perfspec_workloads::{Report, Reported, Workload};

/// Each report stays in memory and goes into the capture, so a program cannot make more than this many.
const MOST: usize = 100_000;

#[derive(Default)]
pub struct Reports {
    /// Each mark and note as a step would have logged it, with the number of entries that the log had at that time.
    entries: Vec<(usize, LogEntry)>,
    pub threads: Vec<Task>,
}

impl Reports {
    /// An error says what is wrong with the report. `with_pages` makes a mark note the control pages.
    pub fn take(
        &mut self,
        Report { name, content, .. }: &Report,
        names: &Names,
        workload: &Workload,
        events: &mut Events<'_>,
        with_pages: bool,
    ) -> Result<(), String> {
        if self.entries.len() + self.threads.len() == MOST {
            return Err(format!("the programs passed the limit of {MOST} marks, notes and names of threads"));
        }
        let value = match *content {
            Reported::Value(value) => value,
            Reported::Thread { pid, tid } if names.commands.iter().any(|command| command.threads.contains(name)) => {
                self.threads.push(Task { name: name.clone(), pid, tid });
                return Ok(());
            }
            Reported::Thread { .. } => {
                return Err(format!("a program named a thread {name:?}, which no `threads` lists"));
            }
        };
        let mut listed =
            names.commands.iter().flat_map(|command| command.reports.iter().map(move |&step| (command.task, step)));
        let (task, step) = listed
            .find(|&(_, step)| names.sites[step as usize].name.as_ref() == Some(name))
            .ok_or_else(|| format!("a program reported {name:?}, which no `marks` or `notes` lists"))?;
        let mut data = Vec::new();
        if names.sites[step as usize].mark().is_some() {
            data = proc::clocks();
            events.flush_batches();
            events.mark(name, with_pages);
            events.read_all(name);
        }
        self.entries
            .push((workload.log().len(), LogEntry { kind: Kind::Called, step, task, part: 0, result: value, data }));
        Ok(())
    }

    /// Returns the workload's log, with the marks and the notes in their places.
    pub fn among(&self, log: Vec<LogEntry>) -> Vec<LogEntry> {
        let (mut all, mut own) = (Vec::new(), self.entries.iter().peekable());
        for (index, entry) in log.into_iter().enumerate() {
            while let Some((_, report)) = own.next_if(|(place, _)| *place <= index) {
                all.push(report.clone());
            }
            all.push(entry);
        }
        all.extend(own.map(|(_, report)| report.clone()));
        all
    }
}
