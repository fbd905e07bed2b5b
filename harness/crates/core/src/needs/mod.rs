//! What a case needs of a machine, and which machines a clause applies to. These are plain data, and probe nothing.

mod capability;
mod machine_filter;
mod missing;

pub use capability::{Capability, OTHER_LACKS, check_name};
pub use machine_filter::{KernelRange, KernelVersion, MachineFilter};
pub use missing::Missing;
