//! What any stage may need of the process around it: time, files, signals and the terminal.

pub mod countdown;
pub mod files;
pub mod interrupt;
pub mod terminal;
