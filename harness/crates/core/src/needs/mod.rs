//! What a case needs of a machine, and which machines a clause applies to. These are plain data, and probe nothing.

mod capability;
mod hazard;
mod machine_filter;
mod missing;
mod privileges;

pub use capability::{Capability, PROBED_NAMES};
pub use hazard::{HAZARDOUS_TAG, Hazard};
pub use machine_filter::{Cover, KernelRange, KernelVersion, MachineFilter};
pub use missing::Missing;
pub use privileges::privileges;
