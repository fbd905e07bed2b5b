//! Identifies the running kernel's build, and the host.

use super::Machine;
use crate::util::secrets::without_secrets;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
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
    /// The options of the kernel's configuration that are set and may affect perf events.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub options: BTreeMap<String, String>,
    pub host: Option<String>,
}

/// The starts of the names of such options, after `CONFIG_`.
const OPTIONS: &str = "PERF_ PREEMPT HZ NO_HZ HIGH_RES_ SMP NUMA SCHED_ RCU_ VIRT_CPU_ IRQ_TIME_ PARAVIRT UPROBE KPROBE \
    BPF CGROUP FTRACE FUNCTION_ TRACING TRANSPARENT_HUGEPAGE HUGETLB UNWINDER_ FRAME_POINTER RANDOMIZE_ MITIGATION_ \
    X86_FRED X86_KERNEL_IBT X86_USER_SHADOW ARM64_ SECURITY_ LOCKDEP PROVE_ KASAN KCSAN UBSAN DEBUG_ LTO_ CC_IS_";

/// Picks those options from a configuration. A quoted value is left out, because it could be a secret.
fn options_in(config: &str) -> BTreeMap<String, String> {
    let is_wanted = |(name, value): &(&str, &str)| {
        let is_listed = |name: &str| OPTIONS.split(' ').any(|start| name.starts_with(start));
        name.strip_prefix("CONFIG_").is_some_and(is_listed) && !value.starts_with('"')
    };
    let set = config.lines().filter_map(|line| line.split_once('=')).filter(is_wanted);
    set.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

impl Machine {
    pub fn identity(&self) -> Identity {
        let notes = fs::read(self.root.path().join("sys/kernel/notes")).unwrap_or_default();
        let config = self.config();
        Identity {
            version: self.root.read("proc/sys/kernel/version"),
            build_id: build_id(&notes).map(hex::encode),
            command_line: self.root.read("proc/cmdline").as_deref().map(without_secrets),
            taint: self.root.number("proc/sys/kernel/tainted"),
            config_sha256: config.as_ref().map(|config| hex::encode(Sha256::digest(config))),
            options: options_in(&String::from_utf8_lossy(&config.unwrap_or_default())),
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

/// Returns the kernel's random id for this boot, as the line that the kernel prints.
pub fn boot_id() -> Option<String> {
    fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_options_that_matter_and_hold_no_text_are_kept() {
        let config =
            "CONFIG_HZ=250\n# CONFIG_SMP is not set\nCONFIG_USB=y\nCONFIG_SECURITY_KEY=\"secret\"\nCONFIG_BPF=y\n";
        let kept = [("CONFIG_BPF", "y"), ("CONFIG_HZ", "250")].map(|(name, value)| (name.to_owned(), value.to_owned()));
        assert_eq!(options_in(config), kept.into());
    }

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
