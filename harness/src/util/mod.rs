//! What any stage may need of the process around it: time, files, signals and the terminal.

pub mod countdown;
pub mod environment;
pub mod files;
pub mod interrupt;
pub mod secrets;
pub mod terminal;

/// Gives 16 hex digits that stand for these bytes in every release.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    use sha2::Digest;
    hex::encode(&sha2::Sha256::digest(bytes)[..8])
}
