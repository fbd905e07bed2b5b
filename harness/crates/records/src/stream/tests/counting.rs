//! A counting sink takes many samples at once, and must get the same totals as it would one by one.

use super::*;
use crate::decode::{Name, Record};
use crate::stream::order::OrderEntry;
use crate::stream::{Refusal, Sink};
use proptest::prelude::*;
use std::collections::BTreeMap;

/// This sink counts samples by mode, command and file.
#[derive(Default)]
struct Tally<const IN_BURSTS: bool>(BTreeMap<(u16, Option<String>, Option<String>), u64>);

impl<const IN_BURSTS: bool> Sink for Tally<IN_BURSTS> {
    const COUNTS: bool = IN_BURSTS;

    fn record(&mut self, record: &Record, _: &OrderEntry) -> Result<(), Refusal> {
        if record.header.kind == kind::SAMPLE {
            self.samples(record, 1);
        }
        Ok(())
    }

    fn samples(&mut self, first: &Record, count: u64) {
        let text = |name: Option<&Name>| name.map(|name| name.text.clone());
        *self.0.entry((first.header.misc, text(first.resolved.comm), text(first.resolved.dso))).or_default() += count;
    }
}

fn tally<const IN_BURSTS: bool>(file: &[u8]) -> Tally<IN_BURSTS> {
    let mut tally = Tally::default();
    read_records(Input::new(file_of(file)).unwrap(), 1 << 20, &mut tally, &|_| {}, &mut Totals::default()).unwrap();
    tally
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn bursts_add_up_to_the_same(steps in prop::collection::vec((0..12u8, 0..2u32, 0..6u64, 1..60u64), 1..80)) {
        let to_record = |(serial, &(what, process, place, time)): (usize, &(u8, u32, u64, u64))| {
            // The two processes share a slot in the resolver's cache.
            let (task, label, address) = (pair(7 + 64 * process, 7 + 64 * process), serial.to_string(), 0x800 * place);
            match what {
                0 => mmap(task, address, &label, time),
                1 => record(kind::COMM, 0, &[task, name(&label), task, time]),
                2 => record(kind::MMAP, misc::KERNEL, &[task, address, 0x1000, 0, name(&label), task, time]),
                3..6 => record(kind::SAMPLE, misc::KERNEL, &[address, task, time]),
                _ => sample(address, task, time),
            }
        };
        let records: Vec<_> = steps.iter().enumerate().map(to_record).collect();
        let file = files::pipe(&timed_event(), &records);
        let (in_bursts, one_by_one) = (tally::<true>(&file).0, tally::<false>(&file).0);
        prop_assert_eq!(one_by_one.values().sum::<u64>(), steps.iter().filter(|step| step.0 >= 3).count() as u64);
        prop_assert_eq!(in_bursts, one_by_one);
    }
}
