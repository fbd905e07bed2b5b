//! These tests spell out files record by record, as `perf record` writes them.

use super::*;
use crate::abi::bits::read;
use crate::decode::Header;
use crate::perfdata::tool;
use proptest::prelude::*;

fn words(bytes: &[u8]) -> Vec<u64> {
    bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect()
}

pub fn pipe(event: &Event, records: &[Vec<u8>]) -> Vec<u8> {
    let attr = record(tool::ATTR, 0, &[words(event.attr.bytes()), event.ids.clone()].concat());
    [b"PERFILE2", &16u64.to_le_bytes()[..], &attr, &records.concat()].concat()
}

fn round() -> Vec<u8> {
    record(tool::FINISHED_ROUND, 0, &[])
}

fn with(mut event: Event, field: attr::Field, value: u64) -> Event {
    event.attr.set(field, value);
    event
}

/// Puts `stream` in compressed records of `size` bytes, of both types in turn.
fn compressed(stream: &[u8], size: usize) -> Vec<Vec<u8>> {
    let wrap = |(index, part): (usize, &[u8])| {
        let mut body = part.to_vec();
        if index % 2 == 1 {
            body.splice(..0, (part.len() as u64).to_le_bytes());
            body.resize(body.len().next_multiple_of(8), 0);
        }
        let header =
            Header { kind: [tool::COMPRESSED, tool::COMPRESSED2][index % 2], misc: 0, size: 8 + body.len() as u16 };
        [&header.to_le_bytes(), &body[..]].concat()
    };
    stream.chunks(size).enumerate().map(wrap).collect()
}

/// Returns the times of the samples in the order of delivery, without the cost of all their fields.
fn times(file: &[u8]) -> (Vec<u64>, Totals) {
    struct Times(Vec<u64>);
    impl crate::stream::Sink for Times {
        fn record(
            &mut self,
            record: &crate::decode::Record,
            _: &crate::stream::order::OrderEntry,
        ) -> Result<(), crate::stream::Refusal> {
            self.0.extend(record.time());
            Ok(())
        }
    }
    let (mut times, mut totals) = (Times(Vec::new()), Totals::default());
    crate::stream::read_file(Input::new(file_of(file)).unwrap(), &mut times, |_| {}, &mut totals).unwrap();
    (times.0, totals)
}

const LONG: u64 = 24_000;

/// Two CPUs take turns in time, with samples of 1 KB: more than the sorter keeps in memory.
fn two_cpus(per_round: u64, ends_round: bool) -> Vec<Vec<u8>> {
    let padded = |time| {
        [&Header { kind: kind::SAMPLE, misc: 0, size: 1024 }.to_le_bytes(), &sample(0, TASK, time)[8..], &[0; 992]]
            .concat()
    };
    let drain = |first: u64| (0..per_round).map(move |index| padded(first + 2 * index));
    let firsts = (10..10 + LONG).step_by(2 * per_round as usize);
    firsts.flat_map(|time| drain(time).chain(drain(time + 1)).chain(ends_round.then(round))).collect()
}

#[test]
fn a_long_file_is_ordered_with_rounds_and_without() {
    for (per_round, ends_round) in [(100, true), (LONG / 2, false)] {
        let (times, totals) = times(&pipe(&timed_event(), &two_cpus(per_round, ends_round)));
        assert!(times.into_iter().eq(10..10 + LONG));
        assert_eq!((totals.late, totals.warnings), (0, vec![]));
    }
}

#[test]
fn a_batch_of_precise_samples_is_put_in_its_place_however_late() {
    let records = [two_cpus(100, true), vec![sample(0, TASK, 9)]].concat();
    let (ordered, totals) = times(&pipe(&with(timed_event(), attr::PRECISE_IP, 2), &records));
    assert!(ordered.into_iter().eq(9..10 + LONG));
    assert_eq!((totals.late, totals.warnings), (1, vec![]));

    // No other event has that excuse. Its record is kept, and the disorder is reported.
    let (kept, totals) = times(&pipe(&timed_event(), &records));
    assert!(kept.contains(&9));
    assert_eq!((totals.late, totals.warnings), (1, vec!["1 record came too late to be put in time order".into()]));
}

#[test]
fn each_dump_of_a_backward_ring_comes_out_oldest_first_even_without_times() {
    let event = event("backward", 1, &[(attr::SAMPLE_TYPE, sample::IP), (attr::WRITE_BACKWARD, 1)]);
    let dump = |ips: [u64; 3]| [ips.map(|ip| record(kind::SAMPLE, 0, &[ip])).concat(), round()].concat();
    assert_eq!(numbers(&read(&pipe(&event, &[dump([3, 2, 1]), dump([6, 5, 4])])).0, "ip"), [1, 2, 3, 4, 5, 6]);
}

#[test]
fn the_losses_that_perf_appends_are_told_from_the_kernels() {
    let event = with(timed_event(), attr::READ_FORMAT, read::LOST);
    let losses = [(3, 50), (4, 0)].map(|(lost, time)| record(kind::LOST_SAMPLES, 0, &[lost, TASK, time]));
    let seen: Vec<_> =
        read(&pipe(&event, &losses)).0.iter().map(|r| (number(r, "lost"), number(r, "from_perf"))).collect();
    assert_eq!(seen, [(Some(3), None), (Some(4), Some(1))]);
}

#[test]
fn what_a_newer_kernel_adds_is_kept_and_shown() {
    let mut event = with(timed_event(), attr::SAMPLE_TYPE, sample::IP | sample::TID | sample::TIME | 1 << 40);
    event.attr.set(attr::Field { name: "future", position: 8 * 184, width: 64 }, 3);
    let records =
        [record(kind::SAMPLE, 0, &[1, TASK, 5, 0xff]), record(30, 0, &[0xff, TASK, 6]), record(999, 0, &[0xff])];
    let file = pipe(&with(event, attr::SIZE, 192), &records);
    let (records, totals, _) = read(&file);
    assert_eq!(
        records.iter().map(|record| (record.kind, record.unread)).collect::<Vec<_>>(),
        [(9, 8), (30, 8), (999, 8)]
    );

    let mut summary = Vec::new();
    crate::print::Printer::finish(crate::print::Summary::new(&mut summary), &totals).unwrap();
    assert!(String::from_utf8(summary).unwrap().contains(": 0x03 in attr byte 184, 0x10000000000 in sample_type\n"));
}

#[test]
fn a_malformed_record_costs_only_itself() {
    let records = [sample(1, TASK, 1), record(kind::SAMPLE, 0, &[2]), sample(3, TASK, 3)];
    let (records, _, outcome) = read(&pipe(&timed_event(), &records));
    assert_eq!(numbers(&records, "ip"), [1, 3]);
    assert_eq!(outcome.unwrap_err().to_string(), "offset 0xc0: SAMPLE record of 16 bytes: too short for `pid`");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..crate::testing::seeded() })]

    #[test]
    fn records_may_straddle_compressed_ones(count in 1..12_000u64, size in 1..3000usize) {
        let plain: Vec<u8> = (1..=count).rev().flat_map(|time| sample(time, TASK, time)).collect();
        let file = pipe(&timed_event(), &compressed(&zstd::encode_all(&plain[..], 1).unwrap(), size));
        prop_assert!(times(&file).0.into_iter().eq(1..=count));
    }
}

#[test]
fn decompression_is_bounded() {
    let largest = [&Header { kind: 40, misc: 0, size: 0xfff8 }.to_le_bytes(), &[0; 0xfff0][..]].concat();
    let frame = zstd::encode_all(&largest.repeat(64)[..], 1).unwrap();
    let file = pipe(&with(timed_event(), attr::SAMPLE_ID_ALL, 0), &compressed(&frame.repeat(80), 60_000));
    let mut summary = crate::print::Summary::new(std::io::sink());
    let outcome =
        crate::stream::read_file(Input::new(file_of(&file)).unwrap(), &mut summary, |_| {}, &mut Totals::default());
    assert_eq!(outcome.unwrap_err().to_string(), "offset 0xa0: a compressed record unpacks to over 256 MiB");
}

#[test]
fn a_big_endian_file_from_a_32_bit_machine_is_read() {
    let big = |words: &[u64]| words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<u8>>();
    let string = |text: &str| [&8u32.to_be_bytes()[..], &name(text).to_le_bytes()].concat();
    let header = |kind: u32, misc: u16, size: u64| u64::from(kind) << 32 | u64::from(misc) << 16 | size;
    // Bit fields start at the top: `disabled`, `precise_ip` = 2 in bits 15 and 16, and `sample_id_all`.
    let flags = 1 << 63 | 2 << (63 - 16) | 1 << (63 - 18);
    // The features are the host and the architecture, in the first of two 32-bit longs.
    let features = (1 << 3 | 1 << 6) << 32;
    let file = [
        big(&[name("PERFILE2"), 104, 80, 104, 80, 184, 72, 0, 0, features, 0, 0, 0]),
        big(&[1 << 32 | 64, 5, 1000, sample::IP | sample::TID | sample::TIME, 0, flags, 9 << 32, 0, 0, 0]),
        big(&[header(kind::SAMPLE, misc::USER, 32), 0x1234, 7 << 32 | 8, 20]),
        big(&[header(kind::COMM, 0, 40), 7 << 32 | 8, name("sh").swap_bytes(), 7 << 32 | 8, 10]),
        big(&[288, 12, 300, 12]),
        string("host"),
        string("ppc"),
    ];
    let (records, totals, outcome) = read(&file.concat());
    outcome.unwrap();
    let seen = ["ip", "pid", "tid", "time", "period"].map(|name| number(&records[1], name).unwrap());
    assert_eq!((seen, texts(&records, "comm")), ([0x1234, 7, 8, 20, 1000], vec!["sh"]));
    let Event { name, attr: seen, .. } = &totals.events[0];
    assert_eq!([attr::DISABLED, attr::PRECISE_IP, attr::WAKEUP_EVENTS].map(|field| seen.get(field)), [1, 2, 9]);
    assert_eq!((&**name, &*totals.origin.arch, totals.warnings.len()), ("minor-faults", "ppc", 0));
}
