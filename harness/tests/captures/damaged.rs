//! Files that are cut short, damaged, or not perf.data at all.

use super::*;
use std::io::Write;

const ATTRS_SIZE: usize = 32;
const DATA_OFFSET: usize = 40;
const DATA_SIZE: usize = 48;

struct Capture(Vec<u8>);

impl Capture {
    fn of(name: &str) -> Capture {
        Capture(std::fs::read(fixture(name)).unwrap())
    }

    fn word(&self, offset: usize) -> usize {
        u64::from_le_bytes(*self.0[offset..].first_chunk().unwrap()) as usize
    }

    fn with_word(&self, offset: usize, value: u64) -> Capture {
        let mut bytes = self.0.clone();
        bytes[offset..][..8].copy_from_slice(&value.to_le_bytes());
        Capture(bytes)
    }

    fn cut(&self, len: usize) -> Capture {
        Capture(self.0[..len].into())
    }

    fn data_end(&self) -> usize {
        self.word(DATA_OFFSET) + self.word(DATA_SIZE)
    }

    fn sample_offsets(&self) -> Vec<usize> {
        let offsets = std::iter::successors(Some(self.word(DATA_OFFSET)), |&at| {
            Some(at + (self.word(at) >> 48)).filter(|&next| next < self.data_end())
        });
        offsets.filter(|&at| self.word(at) as u32 == 9).collect()
    }

    fn decode(&self) -> Ran {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&self.0).unwrap();
        decode(file.path(), "jsonl")
    }
}

fn sample_count(ran: Ran) -> usize {
    parsed(&ran.stdout).iter().filter(|record| record["type"] == "SAMPLE").count()
}

#[test]
fn a_truncated_file_gives_every_whole_record_and_then_the_offset() {
    let capture = Capture::of("lab-remap");
    let hundredth = capture.sample_offsets()[100];
    for extra in [0, 3, 8, 20] {
        let ran = capture.cut(hundredth + extra).decode().exits(2).says(&format!("offset {hundredth:#x}: truncated"));
        assert_eq!(sample_count(ran), 100);
    }
    capture.cut(12).decode().exits(2).says("offset 0x8: the file ends within its header");
    capture.cut(60).decode().exits(2).says("do not fit in a file of 60 bytes");
}

#[test]
fn a_damaged_header_ends_the_records() {
    let capture = Capture::of("lab-remap");
    let hundredth = capture.sample_offsets()[100];
    for header in [0, 9, u64::MAX] {
        let ran = capture.with_word(hundredth, header).decode().exits(2);
        assert_eq!(sample_count(ran.says(&format!("offset {hundredth:#x}: damaged record header"))), 100);
    }
}

#[test]
fn a_killed_writers_file_is_read_to_its_end() {
    let capture = Capture::of("lab-remap");
    let (killed, offsets) = (capture.with_word(DATA_SIZE, 0), capture.sample_offsets());
    for (len, wanted) in
        [(capture.data_end(), offsets.len()), (capture.0.len(), offsets.len()), (offsets[100] + 20, 100)]
    {
        let ran =
            killed.cut(len).decode().exits(0).says("the writer was probably killed").says(r#""event":"cpu-clock""#);
        assert_eq!(sample_count(ran), wanted);
    }
}

#[test]
fn damaged_optional_sections_cost_no_samples() {
    let capture = Capture::of("lab-tracepoints");
    let (table, all) = (capture.data_end(), sample_count(capture.decode()));
    let (first_section, mut scrambled) = (capture.word(table), capture.0.clone());
    scrambled[first_section..].fill(0xff);
    let damaged = [
        capture.with_word(table, 1 << 60),
        capture.with_word(table + 8, 1 << 40),
        capture.cut(table + 4),
        Capture(scrambled),
    ];
    for capture in damaged {
        assert_eq!(sample_count(capture.decode().exits(0).says("warning: ")), all);
    }
}

#[test]
fn a_damaged_capture_of_ours_falls_back_on_the_records_for_perf() {
    let capture = Capture::of("perfspec-v1");
    let ran = capture.cut(capture.0.len() - 1).decode().exits(0).says("reading the file's ordinary perf records");
    assert_eq!(sample_count(ran), sample_count(capture.decode()));
}

#[test]
fn no_size_is_trusted() {
    let capture = Capture::of("lab-remap");
    capture.with_word(ATTRS_SIZE, 1 << 50).decode().exits(2).says("bytes of attrs, which is over the limit");
    capture.with_word(DATA_OFFSET, 1 << 50).decode().exits(2).says("the file ends before its records");
    let endless = capture.with_word(DATA_SIZE, u64::MAX).decode().exits(2);
    assert_eq!(sample_count(endless), capture.sample_offsets().len());
}

#[test]
fn what_is_not_perf_data_is_named_as_such() {
    Capture(Vec::new()).decode().exits(2).says("not a perf.data file: it is empty");
    decode(&here("main.rs"), "text").exits(2).says("main.rs: not a perf.data file");
    decode(&here("files"), "text").exits(2).says("not a perf.data file: it is a directory");
    decode(&here("missing.data"), "text").exits(2).says("missing.data: No such file");
}
