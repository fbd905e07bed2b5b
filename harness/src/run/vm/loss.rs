//! Describes a lost guest, which is one that ended or hung before finishing its work.

use super::qemu::{Qemu, Silence};
use super::wire::GuestMessage;
use crate::host::machine::kernel_log::panic_in;
use crate::host::recorder::MAY_BE_EMULATION;
use perfspec_core::judge::{Failure, FailureKey, Outcome, Verdict};
use perfspec_records::text::indented;

pub struct GuestLoss {
    /// The verdict for the cases that were running.
    pub verdict: Verdict,
    pub what: String,
    pub console: String,
}

impl GuestLoss {
    /// Returns the outcome of a case that was running.
    pub fn outcome(&self) -> Outcome {
        let reason = format!("{} during this case", self.what);
        let outcome = match self.verdict {
            Verdict::Fail => Outcome::failed(Failure::new(FailureKey::KernelLost, reason)),
            _ => Outcome::error(reason),
        };
        Outcome { details: self.console.clone(), ..outcome }
    }

    /// Works out what happened. `instead` is what the host received in place of the message that it expected.
    pub fn new(guest: &Qemu, instead: Result<GuestMessage, Silence>) -> GuestLoss {
        let tail = guest.output_tail();
        let panic = panic_in(&tail);
        let qemu_failure = instead.as_ref().err().and_then(|&silence| guest.own_failure(silence));
        let (verdict, what) = match (panic, qemu_failure, instead) {
            (Some(cause), ..) => (Verdict::Fail, format!("the kernel panicked ({cause})")),
            (_, Some(qemu_failure), _) => (Verdict::Error, qemu_failure),
            (.., Err(Silence::Hung(time))) => {
                let caveat = if guest.is_emulated { MAY_BE_EMULATION } else { "" };
                (Verdict::Fail, format!("the guest hung for {} s{caveat}", time.as_secs()))
            }
            (.., Err(Silence::Ended)) => (Verdict::Fail, "the guest stopped".into()),
            (.., Ok(GuestMessage::AgentDied(how))) => (Verdict::Error, format!("perfspec died in the guest ({how})")),
            (.., Ok(_)) => (Verdict::Error, "the guest sent an unexpected message".into()),
        };
        let console = match tail.as_str() {
            "" => "  The console shows nothing; `--append loglevel=7` makes the kernel say more.\n".into(),
            tail => format!("  The last lines from the console and QEMU:\n{}", indented(tail, "  | ")),
        };
        GuestLoss { verdict, what, console }
    }
}

impl std::fmt::Display for GuestLoss {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}\n{}", self.what, self.console.trim_end())
    }
}
