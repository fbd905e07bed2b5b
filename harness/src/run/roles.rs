//! The other jobs that this executable is started again to do.

/// Becomes the janitor or a guest's init and never returns, if this process was started as one of those. Every
/// entry point calls this first, before it starts a thread or reads its arguments. Any other process first undoes what a
/// killed run left behind, so that it probes the machine as its owner set it up.
pub fn take_over_if_asked() {
    crate::host::machine::sys::keep_ended_children();
    crate::host::machine::janitor::take_over_if_asked();
    #[cfg(feature = "cli")]
    crate::run::vm::take_over_if_asked();
    crate::host::machine::janitor::undo_leftovers();
}
