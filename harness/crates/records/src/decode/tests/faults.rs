//! These tests decode records that a faulty or a newer kernel might write.

use crate::abi::bits::{branch, read, sample::*};
use crate::abi::{attr, record_type as kind};
use crate::decode::{Catalog, Endian, Layout, Malformed, Record, read_values};
use crate::testing::{event, name, pair, record};
use crate::value::{Fields, Value, field};

const TASK: u64 = pair(7, 8);

fn decode(sample_type: u64, record_type: u32, words: &[u64]) -> Result<(Fields, usize), Malformed> {
    let attr = event("", 0, &[(attr::SAMPLE_TYPE, sample_type), (attr::SAMPLE_ID_ALL, 1)]).attr;
    let (layout, bytes) = (Layout::new(&attr, "x86_64", Endian::Little), record(record_type, 0, words));
    let record = Record::new(&bytes, &layout);
    assert_eq!(record.check(), record.fields().map(|(_, unread)| unread));
    record.fields()
}

#[test]
fn a_short_record_names_the_missing_field() {
    assert_eq!(decode(IP | TIME, kind::SAMPLE, &[1]), Err(Malformed::Short("time")));
    assert_eq!(decode(CALLCHAIN, kind::SAMPLE, &[u64::MAX, 1]), Err(Malformed::Short("callchain")));
    assert_eq!(decode(STACK_USER, kind::SAMPLE, &[8, 0, 9]), Err(Malformed::TooLarge("dyn_size")));
    assert_eq!(decode(TID | TIME, kind::SWITCH, &[TASK]), Err(Malformed::Short("sample_id")));
    assert_eq!(decode(TID | TIME, kind::LOST, &[1, 2, TASK]), Err(Malformed::Short("lost")));
}

#[test]
fn branch_counters_come_with_every_member_of_the_group_that_asks_for_them() {
    let member = |kinds, leader| crate::capture::Event {
        leader,
        ..event("", 0, &[(attr::SAMPLE_TYPE, BRANCH_STACK | WEIGHT), (attr::BRANCH_SAMPLE_TYPE, kinds)])
    };
    let events = [member(branch::ANY, None), member(branch::COUNTERS, Some(0)), member(branch::ANY, None)];
    let catalog = Catalog::new(&events, &Default::default(), Endian::Little);
    let bytes = record(kind::SAMPLE, 0, &[1, 0x10, 0x20, 0, 3, 777]);
    let weight = |event| {
        let (fields, unread) = Record::new(&bytes, catalog.layout(event)).fields().unwrap();
        (field(&fields, "weight").and_then(Value::number), unread)
    };
    assert_eq!(weight(0), (Some(777), 0));
    assert_eq!(weight(2), (Some(3), 8), "it is in another group");
}

#[test]
fn a_name_must_end_before_the_trailer() {
    assert_eq!(decode(TIME, kind::COMM, &[TASK, name("12345678"), 0]), Err(Malformed::Unterminated("comm")));
}

#[test]
fn bytes_that_no_field_explains_are_counted_and_shown() {
    let unread = |sample_type, record_type, words: &[u64]| decode(sample_type, record_type, words).unwrap().1;
    assert_eq!(unread(TIME, kind::COMM, &[TASK, name("sh"), 5]), 0);
    assert_eq!(unread(TIME, kind::COMM, &[TASK, name("sh"), 0, 5]), 8, "too much padding");
    assert_eq!(unread(TIME, kind::COMM, &[TASK, name("sh\0leak"), 5]), 5, "padding that is not zero");
    assert_eq!(unread(TIME, kind::LOST_SAMPLES, &[1, TASK, 5]), 8, "too long a trailer");

    let (fields, unread) = decode(IP | 1 << 40, kind::SAMPLE, &[1, 0xab]).unwrap();
    assert_eq!((field(&fields, "unknown"), unread), (Some(&Value::Bytes(vec![0xab, 0, 0, 0, 0, 0, 0, 0])), 8));
}

#[test]
fn an_unknown_type_keeps_its_number_body_and_trailer() {
    let (fields, unread) = decode(TIME, 40, &[1, 2, 99]).unwrap();
    assert_eq!(field(&fields, "type"), Some(&Value::Unsigned(40)));
    assert_eq!((field(&fields, "time"), unread), (Some(&Value::Unsigned(99)), 16));
}

#[test]
fn odd_values_are_not_masked() {
    let (fields, _) = decode(TID | CPU, kind::SAMPLE, &[u64::MAX, pair(1, 2)]).unwrap();
    assert_eq!(field(&fields, "tid"), Some(&Value::Signed(-1)));
    assert_eq!(field(&fields, "cpu_reserved"), Some(&Value::Hex(2)));
    let (fields, _) = decode(0, kind::COMM, &[TASK, u64::from_le_bytes(*b"a\xffb\0\0\0\0\0")]).unwrap();
    assert_eq!(field(&fields, "comm"), Some(&Value::text("a\\xffb")));
}

#[test]
fn a_data_source_is_put_in_words() {
    let words = |source| field(&decode(DATA_SRC, kind::SAMPLE, &[source]).unwrap().0, "mem").cloned();
    let map =
        |pairs: &[(&'static str, &str)]| Value::Map(pairs.iter().map(|&(k, v)| (k.into(), Value::text(v))).collect());
    let wanted = [("op", "load"), ("level", "l3"), ("result", "hit"), ("snoop", "none"), ("tlb", "l1|l2|hit")];
    assert_eq!(words(0x106_6810_0842), Some(map(&wanted)));
    assert_eq!(words(0x6810_0842), Some(map(&wanted)), "from the older level bits");
    assert_eq!(words(0x1e_0508_0021), None);
}

#[test]
fn the_result_of_a_read_is_used_to_its_last_byte() {
    let bytes = &record(0, 0, &[5, 6])[8..];
    let wanted = vec![("value".into(), Value::Unsigned(5)), ("lost".into(), Value::Unsigned(6))];
    assert_eq!(read_values(read::LOST, bytes), Ok(wanted));
    assert_eq!(read_values(0, bytes), Err(Malformed::LeftOver(8)));
    assert_eq!(read_values(read::LOST | read::ID, bytes), Err(Malformed::Short("lost")));
}
