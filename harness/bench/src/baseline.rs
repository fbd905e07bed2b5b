//! The baseline is the `linux-perf-data` crate, which orders and parses the records but resolves no commands or files.

use anyhow::Result;
use linux_perf_data::linux_perf_event_reader::EventRecord;
use linux_perf_data::{PerfFileReader, PerfFileRecord};
use std::io::BufReader;
use std::path::Path;

pub fn count_samples(path: &Path) -> Result<()> {
    let PerfFileReader { mut perf_file, mut record_iter } =
        PerfFileReader::parse_file(BufReader::new(std::fs::File::open(path)?))?;
    let mut samples = 0u64;
    while let Some(record) = record_iter.next_record(&mut perf_file)? {
        if let PerfFileRecord::EventRecord { record, .. } = record {
            samples += u64::from(matches!(record.parse()?, EventRecord::Sample(_)));
        }
    }
    println!("{samples}");
    Ok(())
}
