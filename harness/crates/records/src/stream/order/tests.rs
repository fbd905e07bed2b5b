use super::*;
use proptest::prelude::*;

/// Makes bytes that depend on the entry, so that the test notices a record that is delivered with the wrong entry.
fn payload(entry: &OrderEntry) -> Vec<u8> {
    entry.arrival.to_le_bytes().repeat(1 + 400 * (entry.time as usize % 3))
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn records_come_out_as_from_a_stable_sort_but_for_what_a_loose_order_allows(
        blocks in prop::collection::vec(prop::collection::vec(0..40u64, 0..20), 0..12),
        budget in prop::sample::select(&[0, 100_000, usize::MAX][..]),
        slack in prop::sample::select(&[0, 50_000][..]),
        loosely: bool,
    ) {
        // Time drifts upward from block to block, and is in any order within one.
        let times: Vec<Vec<u64>> = blocks.iter().zip(0..).map(|(block, n)| block.iter().map(|t| t + 9 * n).collect()).collect();
        let mut sorter = Sorter::new(budget);
        let (mut expected, mut seen) = (Vec::new(), Vec::new());
        let mut deliver = |entry: &OrderEntry, bytes: &[u8]| {
            assert_eq!(bytes, payload(entry));
            seen.push(OrderEntry { start: 0, len: 0, ..*entry });
            io::Result::Ok(())
        };
        let mut release = |sorter: &mut Sorter, time, slack| match loosely {
            false => sorter.release(time, slack, &mut deliver),
            true => sorter.release_loosely(time, slack, |series, block| {
                series.iter().try_for_each(|entry| deliver(entry, block.record(entry)))
            }),
        };
        for (index, block_times) in times.iter().enumerate() {
            let mut block = Block::default();
            for &time in block_times {
                let arrival = expected.len() as u64;
                let entry = OrderEntry { time, arrival, offset: 3 * arrival, ring: 5, event: 7, is_inert: !arrival.is_multiple_of(7), ..OrderEntry::default() };
                block.append(entry, &payload(&entry));
                expected.push(entry);
            }
            sorter.push(block).unwrap();
            prop_assert!(sorter.resident <= budget);
            let settled = times[index + 1..].iter().flatten().min().copied().unwrap_or(0);
            release(&mut sorter, settled, slack).unwrap();
        }
        release(&mut sorter, u64::MAX, 0).unwrap();
        if loosely {
            seen.split_mut(|entry| !entry.is_inert).for_each(|inert| inert.sort_by_key(OrderEntry::key));
        }
        expected.sort_by_key(|entry| entry.time);
        prop_assert_eq!(seen, expected);
        prop_assert_eq!((sorter.resident, sorter.misplaced), (0, 0));
    }
}

#[test]
fn only_settled_records_are_released() {
    let (mut sorter, mut block, mut seen) = (Sorter::new(usize::MAX), Block::default(), Vec::new());
    (1..=3).for_each(|time| block.append(OrderEntry { time, ..OrderEntry::default() }, b""));
    sorter.push(block).unwrap();
    let deliver = |entry: &OrderEntry, _: &[u8]| {
        seen.push(entry.time);
        io::Result::Ok(())
    };
    sorter.release(2, 0, deliver).unwrap();
    assert_eq!(seen, [1, 2]);
}
