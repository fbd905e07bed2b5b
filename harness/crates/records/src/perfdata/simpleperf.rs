//! Reads what Android's simpleperf adds to the format.

use super::Metadata;
use super::format::until_nul;
use crate::abi::record_type::HEADER_SIZE;
use crate::abi::{Attr, attr, event_names};
use crate::capture::Gap;
use crate::decode::{Cursor, Malformed};

/// simpleperf splits a record that is too long for its `size` field into pieces, and ends them with `END_OF_PIECES`.
pub const PIECE: u32 = 32772;
pub const END_OF_PIECES: u32 = 32773;
pub const EVENT_IDS: u32 = 32774;
pub const TRACING_DATA: u32 = 32777;

const MOST_JOINED: usize = 64 << 20;

impl Metadata {
    /// Reads pairs of strings. One of them has a line `NAME,TYPE,CONFIG` for each event.
    pub(super) fn read_meta_info(&mut self, from: &mut Cursor) -> Result<(), Malformed> {
        while !from.rest().is_empty() {
            let (key, value) = (from.c_string("key")?, until_nul(from.c_string("value")?));
            match key {
                b"event_type_info" => self.name_events(&value),
                b"record_stat" => self.note_drops(&value),
                _ => {}
            }
        }
        Ok(())
    }

    fn name_events(&mut self, lines: &str) {
        let parse = |line: &str| -> Option<(String, u64, u64)> {
            let mut parts = line.rsplitn(3, ',');
            let (config, kind, name) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?, parts.next()?);
            Some((name.to_owned(), kind, config))
        };
        let mut listed: Vec<_> = lines.lines().filter_map(parse).collect();
        let mut unnamed: Vec<_> = self.events.iter_mut().collect();
        // A PMU such as `cs-etm` is listed with a config of 0, and gets its options in the attr's.
        for allows_options in [false, true] {
            listed.retain(|(name, kind, config)| {
                let has_options = allows_options && *config == 0 && *kind > event_names::TYPE_BREAKPOINT;
                let is_its =
                    |attr: &Attr| attr.get(attr::TYPE) == *kind && (has_options || attr.get(attr::CONFIG) == *config);
                let found = unnamed.iter().position(|event| is_its(&event.attr));
                found.map(|index| unnamed.remove(index).name.clone_from(name)).is_none()
            });
        }
    }

    /// Reads `NAME=COUNT,...`. The kernel's losses have LOST records, but simpleperf's own losses are reported only
    /// here.
    fn note_drops(&mut self, counts: &str) {
        let dropped = |pair: &str| pair.strip_prefix("userspace_lost_")?.split_once('=')?.1.parse().ok();
        if let count @ 1.. = counts.split(',').filter_map(dropped).fold(0, u64::saturating_add) {
            self.add_gap(Gap::Dropped(count));
        }
    }

    pub(super) fn add_simpleperf_record(&mut self, kind: u32, offset: u64, from: &mut Cursor) -> Result<(), Malformed> {
        match kind {
            PIECE if self.pieces.len() > MOST_JOINED => return Err(Malformed::TooLarge("a split record")),
            PIECE => self.pieces.extend(from.rest()),
            END_OF_PIECES => {
                let whole = std::mem::take(&mut self.pieces);
                let kind = self.endian.u32_at(&whole, 0).ok_or(Malformed::Short("header"))?;
                let mut body = Cursor::new(whole.get(HEADER_SIZE..).unwrap_or_default(), self.endian);
                match kind {
                    EVENT_IDS | TRACING_DATA => self.add_simpleperf_record(kind, offset, &mut body)?,
                    _ => self.skip("simpleperf's long records, such as the kernel's symbols, are left out"),
                }
            }
            // The header lacks the ids of a CPU that came online during the recording.
            EVENT_IDS => {
                for _ in 0..from.u64("count")? {
                    let (index, id) = (from.u64("attr")?, from.u64("id")?);
                    self.events.get_mut(index as usize).ok_or(Malformed::TooLarge("attr"))?.ids.push(id);
                }
            }
            _ => {
                let size = from.u32("size")?;
                self.add_tracing_data(offset, from.take(size.into(), "data")?);
            }
        }
        Ok(())
    }
}
