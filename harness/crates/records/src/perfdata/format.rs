//! The constants of the perf.data format, and helpers that read and write its smallest parts.

use crate::decode::{Cursor, Malformed, lossless_text};

/// The magic is `PERFILE2`, read in the writer's byte order.
pub const MAGIC: u64 = u64::from_le_bytes(*b"PERFILE2");
pub const PIPE_HEADER_SIZE: u64 = 16;
pub const FILE_HEADER_SIZE: u64 = 104;
pub const SECTION_SIZE: u64 = 16;

/// The types of `perf`'s own records.
pub mod tool {
    pub const ATTR: u32 = 64;
    pub const EVENT_TYPE: u32 = 65;
    pub const TRACING_DATA: u32 = 66;
    pub const BUILD_ID: u32 = 67;
    pub const FINISHED_ROUND: u32 = 68;
    pub const ID_INDEX: u32 = 69;
    pub const AUXTRACE_INFO: u32 = 70;
    pub const AUXTRACE: u32 = 71;
    pub const AUXTRACE_ERROR: u32 = 72;
    pub const STAT_ROUND: u32 = 77;
    pub const EVENT_UPDATE: u32 = 78;
    pub const FEATURE: u32 = 80;
    pub const COMPRESSED: u32 = 81;
    pub const COMPRESSED2: u32 = 83;
    pub const SCHEDSTAT_CPU: u32 = 85;
    pub const SCHEDSTAT_DOMAIN: u32 = 86;

    /// Whether the file reader handles this type itself. Any other type goes to the decoder.
    #[inline]
    pub fn is_known(kind: u32) -> bool {
        use crate::perfdata::simpleperf::{EVENT_IDS, PIECE, TRACING_DATA};
        matches!(kind, ATTR..=SCHEDSTAT_DOMAIN | PIECE..=EVENT_IDS | TRACING_DATA)
    }
}

/// The numbers of the optional sections.
pub mod feature {
    pub const TRACING_DATA: u8 = 1;
    pub const BUILD_ID: u8 = 2;
    pub const HOSTNAME: u8 = 3;
    pub const OSRELEASE: u8 = 4;
    pub const VERSION: u8 = 5;
    pub const ARCH: u8 = 6;
    pub const NRCPUS: u8 = 7;
    pub const CPUDESC: u8 = 8;
    pub const CPUID: u8 = 9;
    pub const CMDLINE: u8 = 11;
    pub const EVENT_DESC: u8 = 12;
    pub const NUMA_TOPOLOGY: u8 = 14;
    pub const PMU_MAPPINGS: u8 = 16;
    pub const GROUP_DESC: u8 = 17;
    pub const AUXTRACE: u8 = 18;
    pub const DIR_FORMAT: u8 = 24;
    pub const PMU_CAPS: u8 = 31;
    /// simpleperf writes this section.
    pub const META_INFO: u8 = 129;
    /// hiperf writes this section.
    pub const STACK_TABLE: u8 = 197;
    /// Early releases of perfspec stored their capture in this section, at which `perf inject` crashes.
    pub const CAPTURE: u8 = 255;
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Section {
    pub offset: u64,
    pub size: u64,
}

impl Section {
    pub fn read(from: &mut Cursor, name: &'static str) -> Result<Section, Malformed> {
        Ok(Section { offset: from.u64(name)?, size: from.u64(name)? })
    }

    pub fn end(self) -> u64 {
        self.offset.saturating_add(self.size)
    }
}

/// Reads a string, which is a length and then that many bytes, padded with NULs.
pub fn string(from: &mut Cursor, name: &'static str) -> Result<String, Malformed> {
    let len = from.u32(name)?;
    Ok(until_nul(from.take(len.into(), name)?))
}

pub fn until_nul(bytes: &[u8]) -> String {
    lossless_text(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

/// A builder for little-endian output.
#[derive(Default)]
pub struct Bytes(pub Vec<u8>);

impl Bytes {
    pub fn raw(&mut self, bytes: &[u8]) -> &mut Bytes {
        self.0.extend_from_slice(bytes);
        self
    }

    pub fn u32(&mut self, value: u32) -> &mut Bytes {
        self.raw(&value.to_le_bytes())
    }

    pub fn u64(&mut self, value: u64) -> &mut Bytes {
        self.raw(&value.to_le_bytes())
    }

    pub fn words(&mut self, values: &[u64]) -> &mut Bytes {
        values.iter().fold(self, |bytes, &value| bytes.u64(value))
    }

    pub fn section(&mut self, section: Section) -> &mut Bytes {
        self.u64(section.offset).u64(section.size)
    }

    /// Appends the text with NULs up to a multiple of 8, and at least one.
    pub fn name(&mut self, text: &str) -> &mut Bytes {
        self.raw(text.as_bytes()).raw(&[0; 8][text.len() % 8..])
    }

    pub fn string(&mut self, text: &str) -> &mut Bytes {
        self.u32((text.len() + 1).next_multiple_of(8) as u32).name(text)
    }

    pub fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.0)
    }
}
