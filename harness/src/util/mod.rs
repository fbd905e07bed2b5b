//! What any stage may need of the process around it: files, signals and the terminal.

pub mod files;
pub mod interrupt;
pub mod terminal;
