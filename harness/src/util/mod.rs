//! Helpers that all stages share, for time, files, signals, secrets and the terminal.

pub mod countdown;
pub mod environment;
pub mod files;
pub mod interrupt;
pub mod secrets;
pub mod terminal;

/// Returns a hash of 16 hex digits. Stored files contain these hashes, so the function must never change.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    use sha2::Digest;
    hex::encode(&sha2::Sha256::digest(bytes)[..8])
}
