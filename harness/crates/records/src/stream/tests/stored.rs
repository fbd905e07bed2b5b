//! These tests cover the files that perfspec writes: the stored capture, and the records that `perf` reads.

use super::*;
use crate::abi::bits::read;
use crate::capture::{AuxChunk, Task};
use crate::perfdata;
use proptest::prelude::*;

pub fn written(capture: &Capture) -> Vec<u8> {
    let mut file = Vec::new();
    perfdata::write(capture, &mut file).unwrap();
    file
}

fn stored(file: &[u8]) -> Result<Option<Capture>, perfdata::Error> {
    Input::new(file_of(file))?.capture()
}

/// Makes a capture with three layouts, none with ids, and a type of record that `perf` does not know.
fn mixed() -> Capture {
    let counted = [(attr::SAMPLE_TYPE, sample::IP | sample::READ | sample::WEIGHT), (attr::READ_FORMAT, read::LOST)];
    let events =
        [timed_event(), event("counted", 2, &counted), event("tracker", 3, &[(attr::SAMPLE_TYPE, sample::TIME)])];
    let rings = [
        ring(&[0], &[sample(1, TASK, 10), record(40, 0, &[1, TASK, 11])]),
        ring(&[1], &[record(kind::SAMPLE, 0, &[2, 100, 0, 55])]),
        ring(&[2], &[record(kind::COMM, 0, &[pair(8, 8), name("other")])]),
    ];
    Capture {
        tasks: vec![Task { pid: 7, tid: 7, comm: "main".into() }],
        journal: "{}".into(),
        ..capture(events, rings)
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn any_capture_comes_back_exactly(attrs: Vec<(u32, u64)>, bulk: [Vec<u8>; 3], well_formed: bool, journal: [char; 3]) {
        let event = |&(sample_type, flags): &(u32, u64)| {
            event("e", flags, &[(attr::SAMPLE_TYPE, sample_type.into()), (attr::CONFIG4, flags), (attr::SAMPLE_ID_ALL, flags)])
        };
        let [first, second, trace] = bulk;
        let mut capture = capture(
            [timed_event()].into_iter().chain(attrs.iter().take(2).map(event)).collect::<Vec<_>>(),
            [ring(&[0], &[if well_formed { sample(1, TASK, 1) } else { first }]), ring(&[1, 2], &[second])],
        );
        capture.events[0].pmu = well_formed.then(|| crate::pt::PMU_NAME.into());
        capture.rings[0].aux.push(AuxChunk { offset: 8, snapshot: true, bytes: trace.into() });
        capture.journal = journal.iter().collect();
        prop_assert_eq!(stored(&written(&capture)).unwrap(), Some(capture));
    }
}

#[test]
fn an_empty_capture_is_a_valid_file() {
    let file = written(&Capture::default());
    assert_eq!(stored(&file).unwrap(), Some(Capture::default()));
    read(&file).2.unwrap();
}

#[test]
fn records_that_need_no_change_are_stored_once() {
    let capture = capture([timed_event()], [ring(&[0], &vec![sample(1, TASK, 1); 10_000])]);
    assert!(written(&capture).len() < capture.rings[0].bytes.len() + 2000);
}

#[test]
fn perf_is_shown_ids_and_only_what_it_can_read() {
    let (records, _, outcome) = read(&written(&mixed()));
    outcome.unwrap();
    let seen: Vec<_> = records.iter().map(|record| (record.kind, number(record, "identifier").unwrap())).collect();
    assert_eq!(seen, [(kind::COMM, 0), (kind::SAMPLE, 1), (kind::SAMPLE, 2), (kind::COMM, 3)]);
    assert_eq!((texts(&records, "event"), texts(&records, "comm")), (vec!["timed", "counted"], vec!["main", "-"]));
    assert_eq!(numbers(&records, "weight"), [55]);
    assert!(records.iter().all(|record| record.unread == 0));
}

#[test]
fn no_damage_changes_a_capture_silently() {
    let (capture, file) = (mixed(), written(&mixed()));
    for at in (0..file.len()).step_by(3) {
        let mut damaged = file.clone();
        damaged[at] ^= 1;
        assert!(!matches!(stored(&damaged), Ok(Some(read)) if read != capture), "a flipped bit at {at}");
        assert!(stored(&file[..at]).is_err(), "cut at {at}");
    }
}

#[test]
fn a_newer_version_is_named_as_such() {
    let mut file = written(&mixed());
    let magic = u64::from_le_bytes(*file[file.len() - 16..].first_chunk().unwrap()) as usize;
    file[magic + 8] = 2;
    let message = stored(&file).unwrap_err().to_string();
    assert_eq!(message, "the capture has format version 2, but this perfspec reads only up to 1; use a newer perfspec");
}
