//! Passes a guest's events to the consumer, and tracks progress so that a run can continue after a reboot.

use super::loss::GuestLoss;
use super::qemu::Qemu;
use super::wire::{self, EventCoder, GuestMessage, Reply};
use crate::run::{Consumer, Fetch, Finished, Flow, Job, RunEvent};
use anyhow::{Result, anyhow, bail};
use std::collections::HashMap;
use std::io::Write;
use std::time::{Duration, Instant};

/// The progress of a run, across boots.
#[derive(Default)]
pub struct RunProgress {
    plan: Option<Vec<String>>,
    running: Vec<(String, Instant)>,
    /// The number of runs that each case still needs.
    left: HashMap<String, u32>,
    stopped: bool,
}

impl RunProgress {
    /// Passes events to the consumer until the guest finishes or is lost.
    pub fn relay(
        &mut self,
        guest: &mut Qemu,
        job: &Job,
        timeout: Duration,
        to: &mut dyn Consumer,
    ) -> Result<Option<GuestLoss>> {
        let mut coder = EventCoder::default();
        loop {
            let (event, has_capture) = match guest.receive(timeout).map(|message| coder.decode(message)) {
                Ok(Ok(event)) => event,
                Ok(Err(GuestMessage::Done(result))) => return result.map(|()| None).map_err(|error| anyhow!(error)),
                Ok(Err(other)) => return Ok(Some(GuestLoss::new(guest, Ok(other)))),
                Err(silence) => return Ok(Some(GuestLoss::new(guest, Err(silence)))),
            };
            if self.note(&event, job) {
                let mut fetch = |out: &mut dyn Write| fetch_capture(guest, timeout, out);
                self.stopped |= to.consume(event, has_capture.then_some(&mut fetch as Fetch<'_>))? == Flow::Stop;
            }
            guest.reply(if self.stopped { Reply::Stop } else { Reply::Continue });
        }
    }

    pub fn is_over(&self) -> bool {
        self.stopped || self.left.values().all(|&left| left == 0)
    }

    pub fn done(&self) -> Vec<String> {
        self.left.iter().filter(|&(_, &left)| left == 0).map(|(name, _)| name.clone()).collect()
    }

    /// Records the event, and returns whether to pass it on. The plan that a rebooted guest sends again is not passed
    /// on.
    fn note(&mut self, event: &RunEvent, job: &Job) -> bool {
        match event {
            RunEvent::Planned(_) if self.plan.is_some() => return false,
            RunEvent::Planned(plan) => {
                let names = self.plan.insert(plan.cases.iter().map(|(name, _)| name.clone()).collect());
                let runs = |name| if job.done.contains(name) { 0 } else { job.repeat };
                self.left = names.iter().map(|name| (name.clone(), runs(name))).collect();
            }
            RunEvent::Started { name, .. } => self.running.push((name.clone(), Instant::now())),
            RunEvent::Finished(Finished { name, .. }) => {
                if let Some(index) = self.running.iter().position(|(running, _)| running == name) {
                    self.running.remove(index);
                }
                self.left.entry(name.clone()).and_modify(|left| *left = left.saturating_sub(1));
            }
            RunEvent::KernelWarning { .. } => {}
        }
        true
    }

    /// Gives the running cases the loss's verdict, so that every boot leaves fewer cases to run.
    pub fn blame(&mut self, loss: &GuestLoss, consumer: &mut dyn Consumer) -> Result<()> {
        if self.running.is_empty() {
            let next = self.plan.iter().flatten().find(|name| self.left[*name] > 0);
            let Some(next) = next.filter(|_| !self.stopped) else { bail!("while no case was running, {loss}") };
            let details =
                format!("  This case was about to start, so the one before it may be the cause.\n{}", loss.console);
            self.running.push((next.clone(), Instant::now()));
            return self
                .blame(&GuestLoss { console: details, what: loss.what.clone(), verdict: loss.verdict }, consumer);
        }
        for (name, started) in std::mem::take(&mut self.running) {
            self.left.insert(name.clone(), 0);
            let finished = Finished { name, outcome: loss.outcome(), took: started.elapsed(), fatal: true };
            self.stopped |= consumer.consume(RunEvent::Finished(finished), None)? == Flow::Stop;
        }
        Ok(())
    }
}

fn fetch_capture(guest: &mut Qemu, timeout: Duration, out: &mut dyn Write) -> Result<()> {
    guest.reply(Reply::SendCapture);
    let mut compressed = Vec::new();
    loop {
        match guest.receive(timeout) {
            Ok(GuestMessage::Chunk { bytes, .. }) => compressed.extend(bytes),
            Ok(GuestMessage::CaptureEnd(Ok(()))) => return wire::decompress_capture(&compressed, out),
            Ok(GuestMessage::CaptureEnd(Err(error))) => bail!(error),
            other => bail!(GuestLoss::new(guest, other).what),
        }
    }
}
