//! The counts that `perf stat record` writes. Each STAT record waits for the next STAT_ROUND, which says when the count
//! was read.

use crate::abi::record_type::{self as kind, HEADER_SIZE};
use crate::decode::{Cursor, Endian, Malformed};
use crate::perfdata::Metadata;
use crate::stream::order::{Block, OrderEntry};
use rustc_hash::FxHashMap;

/// A round that never ends is passed on when it has this many counts.
const MOST_WAITING: usize = 1 << 20;
const BODY_SIZE: usize = 40;

#[derive(Default)]
pub struct Counts {
    /// The offset in the file and the body of each STAT record that is waiting.
    waiting: Vec<(u64, [u8; BODY_SIZE])>,
    /// The previous value of each count, by its id, CPU and thread. A STAT record holds the total so far.
    totals: FxHashMap<[u8; 16], u64>,
    rounds: u64,
}

impl Counts {
    /// Adds a STAT record, and says whether the round must end now.
    pub fn add(&mut self, offset: u64, record: &[u8]) -> Result<bool, Malformed> {
        self.waiting.push((offset, *record[HEADER_SIZE..].first_chunk().ok_or(Malformed::Short("time_running"))?));
        Ok(self.waiting.len() >= MOST_WAITING)
    }

    /// Returns the time since the start of counting, from a STAT_ROUND record.
    pub fn elapsed(record: &[u8], endian: Endian) -> Result<u64, Malformed> {
        let mut from = Cursor::new(&record[HEADER_SIZE..], endian);
        from.u64("type").and_then(|_| from.u64("time"))
    }

    /// Returns the waiting records with words appended: the increase since the previous count and, if a round has
    /// ended, the round's number and time.
    pub fn end_round(
        &mut self,
        elapsed: Option<u64>,
        metadata: &Metadata,
        mut entry: impl FnMut() -> OrderEntry,
    ) -> Block {
        let (mut block, endian) = (Block::default(), metadata.endian);
        let owners: FxHashMap<u64, u32> = metadata
            .events
            .iter()
            .zip(0..)
            .flat_map(|(event, index)| event.ids.iter().map(move |&id| (id, index)))
            .collect();
        self.rounds += u64::from(elapsed.is_some());
        for (offset, body) in self.waiting.drain(..) {
            let [id, value] = [0, 16].map(|at| endian.u64_at(&body, at).unwrap_or_default());
            let before = self.totals.insert(std::array::from_fn(|at| body[at]), value).unwrap_or(0);
            let mut more = vec![value.wrapping_sub(before)];
            more.extend(elapsed.into_iter().flat_map(|elapsed| [self.rounds, elapsed]));
            // A byte swap is its own inverse, so reading these values puts them in the file's byte order.
            let size = (HEADER_SIZE + BODY_SIZE + 8 * more.len()) as u16;
            let mut record = [
                &endian.u32(kind::STAT.to_le_bytes()).to_le_bytes()[..],
                &[0; 2],
                &endian.u16(size.to_le_bytes()).to_le_bytes(),
                &body,
            ]
            .concat();
            record.extend(more.iter().flat_map(|word| endian.u64(word.to_le_bytes()).to_le_bytes()));
            let event = owners.get(&id).copied().unwrap_or(if metadata.events.len() == 1 { 0 } else { u32::MAX });
            block.append(OrderEntry { offset, event, ..entry() }, &record);
        }
        block
    }
}
