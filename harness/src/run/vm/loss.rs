//! A guest is lost if it ends with work left. This module says how it ended, and what the console shows.

use super::qemu::{Qemu, Silence};
use super::wire::GuestMessage;
use crate::host::recorder::MAY_BE_EMULATION;
use perfspec_core::judge::{Failure, FailureKey, Outcome, Verdict};
use perfspec_records::text::indented;

pub struct GuestLoss {
    /// The cases that were running get this verdict.
    pub verdict: Verdict,
    pub what: String,
    pub console: String,
}

impl GuestLoss {
    /// Gives the outcome of a case that was running.
    pub fn outcome(&self) -> Outcome {
        let reason = format!("{} during this case", self.what);
        let outcome = match self.verdict {
            Verdict::Fail => Outcome::failed(Failure::new(FailureKey::KernelLost, reason)),
            _ => Outcome::error(reason),
        };
        Outcome { details: self.console.clone(), ..outcome }
    }

    /// Explains the loss by what came in place of the expected message.
    pub fn new(guest: &Qemu, instead: Result<GuestMessage, Silence>) -> GuestLoss {
        let words = guest.last_words();
        let panic = words.lines().find_map(|line| line.split_once("Kernel panic - not syncing: "));
        let fate = instead.as_ref().err().and_then(|&silence| guest.own_fate(silence));
        let (verdict, what) = match (panic, fate, instead) {
            (Some((_, cause)), ..) => (Verdict::Fail, format!("the kernel panicked ({cause})")),
            (_, Some(fate), _) => (Verdict::Error, fate),
            (.., Err(Silence::Hung(time))) => {
                let doubt = if guest.is_emulated { MAY_BE_EMULATION } else { "" };
                (Verdict::Fail, format!("the guest hung for {} s{doubt}", time.as_secs()))
            }
            (.., Err(Silence::Ended)) => (Verdict::Fail, "the guest stopped".into()),
            (.., Ok(GuestMessage::AgentDied(how))) => (Verdict::Error, format!("perfspec died in the guest ({how})")),
            (.., Ok(_)) => (Verdict::Error, "the guest answered out of turn".into()),
        };
        let console = match words.as_str() {
            "" => "  The console shows nothing; `--append loglevel=7` makes the kernel say more.\n".into(),
            words => format!("  The last lines from the console and QEMU:\n{}", indented(words, "  | ")),
        };
        GuestLoss { verdict, what, console }
    }
}

impl std::fmt::Display for GuestLoss {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}\n{}", self.what, self.console.trim_end())
    }
}
