//! Takes whole records out of a ring, oldest first, given only the ring's memory and head.

use perfspec_records::capture::SpooledBytes;

/// A ring's data pages.
pub trait Memory {
    /// Returns the size, which is a power of two.
    fn size(&self) -> u64;

    /// Appends bytes that do not cross the end.
    fn append(&self, offset: u64, len: u64, out: &mut Vec<u8>);

    /// Appends at most a whole ring from any position, wrapping around its end if necessary.
    fn append_wrapping(&self, position: u64, len: u64, out: &mut Vec<u8>) {
        if len > 0 {
            let offset = position % self.size();
            let before_end = len.min(self.size() - offset);
            self.append(offset, before_end, out);
            self.append(0, len - before_end, out);
        }
    }
}

#[derive(Debug, Default)]
pub struct Drain {
    backward: bool,
    overwrites: bool,
    /// How many of the bytes that the kernel wrote have been dealt with.
    consumed: u64,
    /// For each drain, how many bytes the kernel had written before its first record, and that record's offset in `bytes`.
    starts: Vec<(u64, usize)>,
    pub bytes: SpooledBytes,
    /// The length of `bytes` after each drain.
    pub ends: Vec<usize>,
    /// Whether the kernel overwrote unread records of a forward ring, which loses all that the ring held.
    pub has_dropped: bool,
}

impl Drain {
    pub fn new(backward: bool, overwrites: bool) -> Drain {
        Drain { backward, overwrites, ..Drain::default() }
    }

    /// Returns how many bytes the kernel has written in all. A backward ring's head counts down from 0.
    pub fn written(&self, head: u64) -> u64 {
        if self.backward { head.wrapping_neg() } else { head }
    }

    pub fn pending(&self, head: u64) -> u64 {
        self.written(head).wrapping_sub(self.consumed)
    }

    /// Adds the records written since the last call. An error means that the kernel broke the protocol.
    pub fn take(&mut self, head: u64, memory: &impl Memory) -> Result<(), String> {
        let (written, pending) = (self.written(head), self.pending(head));
        let lapped = pending > memory.size();
        if pending == 0 {
            return Ok(());
        } else if written < self.consumed || written > u64::MAX / 2 {
            return Err(format!("its head moved the wrong way, to {head:#x}"));
        } else if lapped && !self.overwrites {
            return Err(format!("its head is {pending} bytes past the tail, in a ring of {}", memory.size()));
        }
        let before = self.bytes.len();
        if self.backward {
            let mut newest_first = Vec::new();
            memory.append_wrapping(head, pending.min(memory.size()), &mut newest_first);
            whole_records(&newest_first, lapped)?.into_iter().rev().for_each(|record| self.bytes.held.extend(record));
        } else if lapped {
            // Once a forward ring has been lapped, nothing says where any of its records starts.
            self.has_dropped = true;
        } else {
            memory.append_wrapping(self.consumed, pending, &mut self.bytes.held);
        }
        self.starts.push((written - (self.bytes.len() - before) as u64, before));
        self.ends.push(self.bytes.len());
        self.consumed = written;
        Ok(())
    }

    /// Returns how many of `bytes` were written before the kernel had written `written` in all.
    pub fn offset_of(&self, written: u64) -> usize {
        let Some(dump) = self.starts.partition_point(|&(start, _)| start <= written).checked_sub(1) else { return 0 };
        let (start, offset) = self.starts[dump];
        (offset + (written - start) as usize).min(self.ends[dump])
    }
}

/// Splits bytes into records. The oldest record of a lapped ring is half overwritten, and is left out.
pub fn whole_records(mut bytes: &[u8], lapped: bool) -> Result<Vec<&[u8]>, String> {
    let mut records = Vec::new();
    while !bytes.is_empty() {
        let size = bytes.get(6..8).map_or(usize::MAX, |size| u16::from_ne_bytes([size[0], size[1]]).into());
        match bytes.split_at_checked(size) {
            Some((record, rest)) if size >= 8 => {
                records.push(record);
                bytes = rest;
            }
            None if lapped => break,
            _ => {
                return Err(format!(
                    "record {} from the head has size {size}, with {} bytes left",
                    records.len() + 1,
                    bytes.len()
                ));
            }
        }
    }
    Ok(records)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    impl Memory for Vec<u8> {
        fn size(&self) -> u64 {
            self.len() as u64
        }

        fn append(&self, offset: u64, len: u64, out: &mut Vec<u8>) {
            out.extend(&self[offset as usize..][..len as usize]);
        }
    }

    /// A writer that follows the documented protocol, byte by byte.
    struct Writer {
        memory: Vec<u8>,
        head: u64,
        backward: bool,
    }

    impl Writer {
        fn write(&mut self, record: &[u8]) {
            let len = record.len() as u64;
            let start = if self.backward { self.head.wrapping_sub(len) } else { self.head };
            self.head = if self.backward { start } else { start + len };
            for (index, &byte) in record.iter().enumerate() {
                let at = start.wrapping_add(index as u64) % self.memory.size();
                self.memory[at as usize] = byte;
            }
        }
    }

    fn record(serial: u32, words: usize) -> Vec<u8> {
        let header = [&serial.to_ne_bytes()[..], &[0, 0], &(8 * words as u16).to_ne_bytes()].concat();
        header.into_iter().chain(std::iter::repeat(serial as u8)).take(8 * words).collect()
    }

    /// Returns settings that give the same cases in every run, and write no files.
    fn seeded() -> proptest::test_runner::Config {
        proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(0x7065_7266),
            failure_persistence: None,
            ..Default::default()
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn each_dump_holds_the_records_that_a_plain_model_keeps(
            backward: bool,
            overwrites: bool,
            bursts in prop::collection::vec(prop::collection::vec(1..12usize, 0..30), 1..8),
        ) {
            const SIZE: usize = 256;
            let mut writer = Writer { memory: vec![0; SIZE], head: 0, backward };
            let mut drain = Drain::new(backward, overwrites);
            let (mut expected, mut serial, mut moments) = (Vec::<u8>::new(), 0, Vec::new());
            for burst in bursts {
                let mut unread = std::collections::VecDeque::<(u64, Vec<u8>)>::new();
                let held = |unread: &std::collections::VecDeque<(u64, Vec<u8>)>| unread.iter().map(|(_, record)| record.len()).sum::<usize>();
                for words in burst {
                    serial += 1;
                    if overwrites || held(&unread) + 8 * words < SIZE {
                        unread.push_back((drain.written(writer.head), record(serial, words)));
                        writer.write(&record(serial, words));
                    }
                }
                let keeps_nothing = !backward && held(&unread) > SIZE;
                while held(&unread) > SIZE || (keeps_nothing && !unread.is_empty()) {
                    moments.extend(unread.pop_front().map(|(written, _)| (written, expected.len())));
                }
                for (written, record) in unread {
                    moments.push((written, expected.len()));
                    expected.extend(record);
                }
                drain.take(writer.head, &writer.memory).unwrap();
                drain.take(writer.head, &writer.memory).unwrap();
                prop_assert_eq!(&drain.bytes.held, &expected);
            }
            for (written, offset) in moments {
                prop_assert_eq!(drain.offset_of(written), offset);
            }
        }
    }

    #[test]
    fn a_ring_that_breaks_the_protocol_is_refused() {
        let memory = vec![0; 64];
        assert!(Drain::new(false, false).take(72, &memory).unwrap_err().contains("72 bytes past the tail"));
        assert!(Drain::new(true, true).take(16, &memory).unwrap_err().contains("the wrong way"));
        assert!(Drain::new(true, true).take(16u64.wrapping_neg(), &memory).unwrap_err().contains("has size 0"));
    }
}
