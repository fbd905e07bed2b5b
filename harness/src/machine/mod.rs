//! What this machine is and offers, found by probing and only when asked.

mod facts;
mod missing;
mod scope;

pub use facts::Facts;
pub use missing::Missing;
pub use scope::{KernelRange, KernelVersion, Scope};

pub struct Machine {
    pub allow_host_changes: bool,
}

impl Machine {
    pub fn new(allow_host_changes: bool) -> Machine {
        Machine { allow_host_changes }
    }

    pub fn facts(&self) -> &Facts {
        unimplemented!()
    }
}
