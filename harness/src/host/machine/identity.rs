//! Identifies the running kernel's build, and the host.

use super::Machine;
use crate::util::secrets::without_secrets;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::fs;
use std::io::Read;

/// A field is `None` if it could not be read, or if it comes from an early result folder that did not store it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// The version string, as `uname -v` prints it.
    pub version: Option<String>,
    pub build_id: Option<String>,
    /// The kernel's command line, without the values that may be secret.
    pub command_line: Option<String>,
    /// The mask in `kernel.tainted`.
    pub taint: Option<u64>,
    pub config_sha256: Option<String>,
    pub host: Option<String>,
}

impl Machine {
    pub fn identity(&self) -> Identity {
        let notes = fs::read(self.root.path().join("sys/kernel/notes")).unwrap_or_default();
        Identity {
            version: self.root.read("proc/sys/kernel/version"),
            build_id: build_id(&notes).map(hex::encode),
            command_line: self.root.read("proc/cmdline").as_deref().map(without_secrets),
            taint: self.root.number("proc/sys/kernel/tainted"),
            config_sha256: self.config().map(|config| hex::encode(Sha256::digest(config))),
            host: self.root.read("proc/sys/kernel/hostname"),
        }
    }

    fn config(&self) -> Option<Vec<u8>> {
        let read = |path: &str| fs::read(self.root.path().join(path)).ok();
        let built_in = || {
            let mut config = Vec::new();
            flate2::read::GzDecoder::new(&read("proc/config.gz")?[..]).read_to_end(&mut config).ok()?;
            Some(config)
        };
        let release = self.release();
        built_in()
            .or_else(|| read(&format!("boot/config-{release}")).or(read(&format!("lib/modules/{release}/config"))))
    }
}

/// Finds the GNU build id among ELF notes. A note has a header of three 32-bit words, then its name and its value, each
/// padded to four bytes.
fn build_id(mut notes: &[u8]) -> Option<&[u8]> {
    const NT_GNU_BUILD_ID: usize = 3;
    loop {
        let (head, rest) = notes.split_first_chunk::<12>()?;
        let [name_len, len, kind] = [0, 1, 2].map(|word| u32::from_ne_bytes(head.as_chunks().0[word]) as usize);
        let (name, rest) = rest.split_at_checked(name_len.next_multiple_of(4))?;
        if (kind, name) == (NT_GNU_BUILD_ID, b"GNU\0") {
            return rest.get(..len);
        }
        notes = rest.get(len.next_multiple_of(4)..)?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_build_id_is_found_behind_other_notes() {
        let note = |name: &[u8], value: &[u8], kind: u32| {
            let head = [name.len() as u32, value.len() as u32, kind].map(u32::to_ne_bytes).concat();
            let padded = |bytes: &[u8]| [bytes, &[0; 3][..bytes.len().next_multiple_of(4) - bytes.len()]].concat();
            [head, padded(name), padded(value)].concat()
        };
        let notes = [note(b"Xen\0", b"12345", 3), note(b"Linux\0", b"", 256), note(b"GNU\0", b"abcde", 3)].concat();
        assert_eq!(build_id(&notes), Some(&b"abcde"[..]));
        assert!((0..notes.len() - 3).all(|len| build_id(&notes[..len]).is_none()));
    }
}
