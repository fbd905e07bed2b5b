//! What the targets in `fuzz/` call. Each takes any bytes, and panics on a finding.

use crate::host::machine::Machine;
use crate::suite::case::Case;
use nix::sys::memfd::{MFdFlags, memfd_create};
use perfspec_arch::Target;
use perfspec_core::journal::Journal;
use perfspec_core::judge::{RecordedOn, judge};
use perfspec_core::spec::Spec;
use perfspec_records::abi::bits::sample;
use perfspec_records::abi::{Attr, attr};
use perfspec_records::capture::{AuxChunk, Capture, Event, Origin, Ring, Task, TimeConversion, Tracepoint};
use perfspec_records::decode::FieldSet;
use perfspec_records::perfdata::{self, Input};
use perfspec_records::print::{Jsonl, Lines, Packets, Printer, Summary, Text};
use perfspec_records::stream::{self, EachRecord, Replay, Stored, StoredReplay, Totals};
use perfspec_records::symbols::Symbolizer;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::sync::LazyLock;

/// Fuzzes with a whole perf.data file or pipe.
pub fn perf_data(bytes: &[u8]) {
    let mut json = Vec::new();
    print(bytes, Lines::<Jsonl, _>::new(&mut json));
    for line in json.split_inclusive(|&byte| byte == b'\n').take(200) {
        serde_json::from_slice::<serde::de::IgnoredAny>(line).expect("each line is JSON");
    }
    print(bytes, Summary::new(io::sink()));
    print(bytes, Packets::new(io::sink()));
}

/// Fuzzes with a folder from `perf record --threads`. Each file but the last ends in `PART`.
pub fn folder(mut bytes: &[u8]) {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    for name in ["data", "data.0", "data.1"] {
        let end = bytes.windows(4).position(|window| window == b"PART").unwrap_or(bytes.len());
        std::fs::write(folder.path().join(name), &bytes[..end]).expect("it can be written to");
        bytes = bytes.get(end + 4..).unwrap_or_default();
    }
    if let Ok(input) = Input::open(folder.path()) {
        let _ = stream::read_file(input, &mut Lines::<Text, _>::new(io::sink()), |_| {}, &mut Totals::default());
    }
}

/// Fuzzes the judge with a perf.data file. Whether its records are held or streamed must make no difference.
pub fn judged(bytes: &[u8]) {
    const SPEC: &str = "about: Every kind of accumulator.
capture: perf.data
expect:
  - { samples: {}, count: 5, increasing: [time], distinct: [ip], all: { cpumode: user } }
  - { samples: { cpumode: user }, each: tid, share: { of: { period: 1 }, is: '> 50%' }, last: { period: 1 } }
  - { records: { type: [COMM, MMAP2, EXIT] }, sequence: [type: COMM, type: EXIT], any: { pid: 1 } }
  - { records: STAT, sum: { delta: 7 }, first: { value: 0 } }
";
    static SPECS: LazyLock<Vec<Spec>> = LazyLock::new(|| {
        let read = |_: &Path| Err(io::ErrorKind::NotFound.into());
        perfspec_core::spec::load(Path::new("fuzz.yaml"), SPEC.as_bytes(), &read, Target::default())
            .unwrap_or_else(|why| panic!("{why}"))
    });
    let file = tempfile::NamedTempFile::new().expect("there is a temporary folder");
    std::fs::write(&file, bytes).expect("it can be written to");
    let held = StoredReplay { stored: Stored::File(file.path()), symbolizer: None };
    let origin = RecordedOn { kernel: "", upstream: None, arch: "", runner: None, perf: None };
    let outcome = |replay: &dyn Replay| format!("{:?}", judge(&SPECS[0], replay, &Journal::new(), &origin).ok());
    assert_eq!(outcome(&held), outcome(&Unheld(&held)));
}

/// It claims to be too large to hold.
struct Unheld<'a>(&'a dyn Replay);

impl Replay for Unheld<'_> {
    fn read(&self, wanted: FieldSet, each: EachRecord<'_>, totals: &mut Totals) -> Result<(), stream::Error> {
        self.0.read(wanted, each, totals)
    }

    fn events(&self) -> Result<Vec<Event>, stream::Error> {
        self.0.events()
    }

    fn size(&self) -> u64 {
        u64::MAX
    }

    fn symbolizer(&self) -> Option<&Symbolizer> {
        None
    }
}

/// Fuzzes with two attrs, a tracepoint's format up to a NUL, and the ring that the events share.
pub fn records(bytes: &[u8]) {
    let Some((attrs, rest)) = bytes.split_at_checked(2 * 104) else { return };
    let (format, ring) = rest.split_at(rest.iter().position(|&byte| byte == 0).unwrap_or(0));
    let tracepoint = Tracepoint { system: "fuzz".into(), format: String::from_utf8_lossy(format).into() };
    let event = |(attr, id): (&[u8], u64)| Event {
        attr: Attr::from_bytes(attr),
        ids: vec![id],
        tracepoint: Some(tracepoint.clone()),
        ..Event::default()
    };
    let ring = Ring { events: vec![0, 1], bytes: ring.get(1..).unwrap_or_default().to_vec().into(), ..Ring::default() };
    let capture =
        Capture { events: attrs.chunks(104).zip(1..).map(event).collect(), rings: vec![ring], ..Capture::default() };
    let _ = stream::replay(&capture);

    let mut file = Vec::new();
    perfdata::write(&capture, &mut file).expect("a Vec takes any bytes");
    let stored = open(&file).and_then(|mut input| input.capture()).expect("our own file is readable");
    assert_eq!(stored, Some(capture));
    print(&file, Lines::<Text, _>::new(io::sink()));
    // Spilling at once takes the sorter's rarest path.
    let input = open(&file).expect("it opened before");
    let _ = stream::read_records(input, 0, &mut Vec::new(), &|_| {}, &mut Totals::default());
}

/// Fuzzes with a size for the pieces, then an Intel PT trace. How it is cut into pieces must make no difference.
pub fn trace(bytes: &[u8]) {
    let Some((&size, trace)) = bytes.split_first() else { return };
    let decode = |size: usize| {
        let replay = stream::replay(&traced(trace, size)).expect("a bad trace is not a fatal error");
        let mut samples: Vec<_> = replay.records.into_iter().map(|record| (record.arrival, record.fields)).collect();
        samples.sort_by_key(|&(arrival, _)| arrival);
        (samples, replay.trace_errors)
    };
    assert_eq!(decode(usize::from(size) + 1), decode(usize::MAX));
}

/// Fuzzes with the registers and the stack of a sample, and the unwind table of its code.
pub fn unwind(bytes: &[u8]) {
    perfspec_records::unwind::made_up::unwind_any(bytes);
}

/// Fuzzes with the text of a spec.
pub fn spec(bytes: &[u8]) {
    static MACHINE: LazyLock<Machine> = LazyLock::new(|| Machine::new(false));
    // What follows a NUL is every other file that the spec reads.
    let mut files = bytes.splitn(2, |&byte| byte == 0);
    let (own, other) = (files.next().unwrap_or_default(), files.next());
    let read = |_: &Path| other.map(<[u8]>::to_vec).ok_or(io::ErrorKind::NotFound.into());
    let _ = Case::load("fuzz", Path::new("fuzz.yaml"), own, &read, &MACHINE);
}

/// Fuzzes with an event in perf's syntax.
pub fn event(bytes: &[u8]) {
    let parse = |text: &str| perfspec_core::event::parse(text, Target::default());
    if let Ok(Ok(syntax)) = str::from_utf8(bytes).map(parse) {
        assert!(parse(&syntax.to_string()).is_ok());
        syntax.base_attr();
    }
}

fn open(bytes: &[u8]) -> Result<Input, perfdata::Error> {
    let mut file = File::from(memfd_create("fuzz", MFdFlags::MFD_CLOEXEC).map_err(io::Error::from)?);
    file.write_all(bytes)?;
    file.rewind()?;
    Input::new(file)
}

fn print(bytes: &[u8], mut printer: impl Printer) {
    let Ok(input) = open(bytes) else { return };
    let mut totals = Totals::default();
    let _ = stream::read_file(input, &mut printer, |_| {}, &mut totals);
    printer.finish(&totals).expect("the output is in memory");
}

/// Returns a capture of a PEBS event that asks for everything, with `trace` in pieces of `size`.
fn traced(trace: &[u8], size: usize) -> Capture {
    let (mut leader, mut precise) = (Attr::default(), Attr::default());
    leader.set(attr::TYPE, 8);
    leader.set(attr::CONFIG, 3 << 14);
    precise.set(attr::CONFIG, 0x5d0);
    precise.set(attr::AUX_OUTPUT, 1);
    precise.set(attr::SAMPLE_TYPE, !sample::WEIGHT);
    precise.set(attr::SAMPLE_REGS_INTR, u64::MAX);
    let leader = Event { attr: leader, pmu: Some(perfspec_records::pt::PMU_NAME.into()), ..Event::default() };
    let piece = |(index, bytes): (usize, &[u8])| AuxChunk {
        offset: (index * size) as u64,
        snapshot: false,
        bytes: bytes.to_vec().into(),
    };
    let aux = trace.chunks(size).enumerate().map(piece).collect();
    let files = [("format/mtc_period", "config:14-17"), ("tsc_art_ratio", "100:2"), ("max_nonturbo_ratio", "20")];
    Capture {
        events: vec![leader, Event { attr: precise, ids: vec![1], ..Event::default() }],
        rings: vec![Ring { events: vec![0, 1], task: Some(Task::default()), aux, ..Ring::default() }],
        time_conversion: Some(TimeConversion { shift: 31, mult: 1 << 30, zero: 5 }),
        origin: Origin {
            arch: "x86_64".into(),
            cpuid: "GenuineIntel,6,190,0".into(),
            pt_files: files.map(|(path, text)| (path.into(), text.into())).into(),
            ..Origin::default()
        },
        ..Capture::default()
    }
}
