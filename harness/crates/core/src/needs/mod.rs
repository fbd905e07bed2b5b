//! Describes what a case needs from a machine, and which machines an `on` clause applies to. Nothing here probes the
//! machine.

mod capability;
mod hazard;
mod machine_filter;
mod missing;
mod privileges;

pub use capability::{Capability, PROBED_NAMES};
pub use hazard::{HAZARDOUS_TAG, Hazard};
pub use machine_filter::{Cover, KernelRange, KernelVersion, MachineFilter, MachineTraits};
pub use missing::Missing;
pub use privileges::privileges;
