//! A made-up recording, and the spec that it belongs to. Only this file knows the judge's own types.

use crate::journal::{Cgroup, File, Image, Journal, Mark, Observation, Part, Region, Span, Stop, Task};
use crate::judge::{Mutated, Outcome, RecordedOn, Verdict, judge, mutate};
use crate::spec::Spec;
use crate::{spec, yaml};
use perfspec_records::abi::record_type;
use perfspec_records::capture::Event;
use perfspec_records::decode::FieldSet;
use perfspec_records::stream::{self, Decoded, EachRecord, Replay, Totals};
use perfspec_records::symbols::Symbolizer;
use perfspec_records::value::{Fields, Value};
use serde_json::Value as Json;
use std::path::Path;

/// All of the spec but its expectations.
const SPEC: &str = "
about: Made up.
events:
  faults:
    { event: 'minor-faults:u', period: 1, clockid: monotonic, read: [lost], sample_id_all: true,
      sample: [ip, tid, time, addr, id, cpu, period, callchain, raw, cgroup] }
  second: { event: 'page-faults:u', period: 1, sample: [addr], read: [lost] }
setup:
  - cgroup: { create: inner }
workload:
  - map: { name: heap, size: 16K }
  - map: { name: data, size: 4K, file: one }
  - mark: middle
  - thread: { name: child, steps: [touch: heap] }
  - read: { event: faults, name: early }
snapshot: none
";

/// Rows, and a ledger with these facts:
///
/// | Name | Value |
/// | --- | --- |
/// | `heap`, `data`, `stack` | 16K at 0x10000, 4K at 0x20000, 4K at 0x30000 |
/// | `workload`, `touch` | `/bin/made-up`, with 4K at 0x40000; 128 bytes at 0x40480 |
/// | `main`, `child` | Tasks 100 and 101 of process 100 |
/// | `faults`, `second` | Ids 7 and 8, and id 9 |
/// | `one`, `inner` | `/scratch/1`, with inode 77 on device 3:4; `/made-up/inner`, with id 55 |
/// | `usage` | 11, 12, 13 and 14 |
/// | CPUs | 2 and 5 |
#[derive(Clone)]
pub struct Recording {
    spec: String,
    records: Vec<Decoded>,
    trace_errors: Vec<String>,
    journal: Journal,
}

impl Recording {
    /// Each row is a record's fields as a YAML mapping without its braces. By default it is a sample of `faults`.
    /// A text that starts with `bytes ` gives bytes, and `unread` and `arrival` set what they name.
    pub fn of(rows: &[&str]) -> Recording {
        let mut journal = Journal::new();
        let ledger = &mut journal.ledger;
        let span = |start, len| Span { start, len };
        let region = |name: &str, span| Region { name: name.into(), span, code: false, pages: "base".into() };
        ledger.regions = vec![region("heap", span(0x10000, 0x4000)), region("data", span(0x20000, 0x1000))];
        ledger.stacks = span(0x30000, 0x1000);
        ledger.executable = "/bin/made-up".into();
        ledger.images = vec![Image { span: span(0x40000, 0x1000), functions: 0x40000 }];
        ledger.tasks =
            [("main", 100), ("child", 101)].map(|(name, tid)| Task { name: name.into(), pid: 100, tid }).into();
        ledger.files = vec![File { name: "one".into(), path: "/scratch/1".into(), identity: [3, 4, 77] }];
        ledger.cgroups = vec![Cgroup { name: "inner".into(), path: "/made-up/inner".into(), id: 55 }];
        ledger.usage = Some([11, 12, 13, 14]);
        ledger.cpus = vec![2, 5];
        ledger.elapsed = 1_000_000_000;
        Recording { spec: SPEC.to_owned(), records: Vec::new(), trace_errors: Vec::new(), journal }.then(rows)
    }

    /// Adds more rows.
    pub fn then(mut self, rows: &[&str]) -> Recording {
        for row in rows {
            self.records.push(record(row, self.records.len()));
        }
        self
    }

    /// Adds a mark after all that is there so far.
    pub fn mark(mut self, name: &str, time: u64) -> Recording {
        let (rings, observations) = (vec![self.records.len()], self.journal.observations.len());
        let clocks = vec![(libc::CLOCK_REALTIME, 1), (libc::CLOCK_MONOTONIC, time)];
        self.journal.ledger.marks.push(Mark {
            name: name.into(),
            clocks,
            rings,
            observations,
            harness_observations: None,
        });
        self
    }

    /// Adds the last read of `faults`, as a value and a lost count for each descriptor.
    pub fn counter(self, descriptors: &[[u64; 2]]) -> Recording {
        self.reading("counter", None, descriptors)
    }

    /// Adds the last read of `faults` as a group, with a value and a lost count for each member.
    pub fn group_counter(self, members: &[[u64; 2]]) -> Recording {
        let mut recording = self.counter(&[[0, 0]]);
        let words = std::iter::once(members.len() as u64).chain(members.iter().flatten().copied());
        let data: Vec<u8> = words.flat_map(u64::to_le_bytes).collect();
        let parts = &mut recording.journal.observations.last_mut().unwrap().parts;
        *parts = vec![Part { result: data.len() as i64, data, cpu: None }];
        recording
    }

    pub fn counter_of_second(self, value: u64) -> Recording {
        let mut recording = self.counter(&[[value, 0]]);
        recording.journal.observations.last_mut().unwrap().event = Some(1);
        recording
    }

    /// Adds the result of the step `early`.
    pub fn early_read(self, value: u64) -> Recording {
        self.reading("read", Some("early"), &[[value, 0]])
    }

    fn reading(mut self, kind: &str, name: Option<&str>, descriptors: &[[u64; 2]]) -> Recording {
        let part = |words: &[u64; 2]| Part { result: 16, data: words.map(u64::to_le_bytes).concat(), cpu: None };
        let (name, parts) = (name.map(str::to_owned), descriptors.iter().map(part).collect());
        self.journal.observations.push(Observation {
            step: None,
            kind: kind.to_owned().try_into().unwrap(),
            name,
            event: Some(0),
            task: None,
            parts,
        });
        self
    }

    pub fn with_full_ring(mut self) -> Recording {
        self.journal.full_rings.push(0);
        self
    }

    pub fn with_trace_error(mut self, message: &str) -> Recording {
        self.trace_errors.push(message.into());
        self
    }

    /// The workload stopped early, at a call that ended with this errno.
    pub fn stopped_by(mut self, errno: i32) -> Recording {
        self.journal.stop = Some(Stop { errno: Some(errno), ..Stop::failure("a call failed".into(), None) });
        self
    }

    /// The workload stopped at the step with this id.
    pub fn stopped_at(mut self, step: u32, errno: i32) -> Recording {
        self.journal.stop = Some(Stop { errno: Some(errno), ..Stop::failure("a call failed".into(), Some(step)) });
        self
    }

    pub fn stopped_by_the_harness(mut self) -> Recording {
        self.journal.stop = Some(Stop::error("no memory".into()));
        self
    }

    /// Changes the text of the spec.
    pub fn with_spec_edit(mut self, from: &str, to: &str) -> Recording {
        assert!(self.spec.contains(from), "the spec has no {from:?}");
        self.spec = self.spec.replace(from, to);
        self
    }

    /// The outcome on Linux 6.1.0 for x86-64, with `rest` as the last lines of the spec.
    #[track_caller]
    pub fn outcome(&self, rest: &str) -> Outcome {
        let spec = self.load(rest).unwrap_or_else(|report| panic!("{report}"));
        let origin = RecordedOn { kernel: "6.1.0", upstream: None, arch: "x86_64", runner: None, perf: None };
        let [held, streamed] =
            [0, u64::MAX].map(|size| judge(&spec, &self.replay(&spec, size), &self.journal, &origin).unwrap());
        assert_eq!(format!("{held:#?}"), format!("{streamed:#?}"));
        streamed
    }

    /// Gives the loader's report, if it refuses these expectations.
    pub fn refusal(&self, expectations: &str) -> Option<String> {
        self.load(&section(expectations)).err()
    }

    pub fn mutated(&self, expectations: &str) -> Mutated {
        let spec = self.load(&section(expectations)).unwrap();
        mutate(&spec, &self.replay(&spec, 0), &self.journal).unwrap()
    }

    fn load(&self, rest: &str) -> Result<Spec, String> {
        let (text, no_file) = (self.spec.clone() + rest, |_: &Path| Err(std::io::ErrorKind::NotFound.into()));
        let specs = spec::load(Path::new("made_up.yaml"), text.as_bytes(), &no_file, perfspec_arch::Target::default());
        specs.map(|mut specs| specs.remove(0)).map_err(|report| report.to_string())
    }

    fn replay(&self, spec: &Spec, size: u64) -> MadeUp<'_> {
        let events = spec.events.iter().zip([vec![7, 8], vec![9]]).map(|(event, ids)| Event {
            name: event.name.clone(),
            attr: event.attr.known.clone(),
            ids,
            leader: event.leader,
            ..Event::default()
        });
        MadeUp { events: events.collect(), recording: self, size }
    }

    #[track_caller]
    pub fn expecting(&self, expectations: &str) -> Outcome {
        self.outcome(&section(expectations))
    }

    #[track_caller]
    pub fn holds(&self, expectations: &str) {
        let outcome = self.expecting(expectations);
        assert_eq!(outcome.verdict, Verdict::Pass, "`{expectations}`: {:?}\n{}", outcome.reason, outcome.details);
    }

    /// Asserts a failure whose reason holds these words.
    #[track_caller]
    pub fn fails(&self, expectations: &str, words: &str) {
        let outcome = self.expecting(expectations);
        assert_eq!(outcome.verdict, Verdict::Fail, "`{expectations}`");
        let reason = outcome.reason.unwrap();
        assert!(reason.contains(words), "`{expectations}` gave {reason:?}, without {words:?}");
    }
}

/// A replay that claims any `size`, which makes the judge either keep the records or read them in each pass.
struct MadeUp<'a> {
    events: Vec<Event>,
    recording: &'a Recording,
    size: u64,
}

impl Replay for MadeUp<'_> {
    fn read(&self, needed: FieldSet, each: EachRecord<'_>, totals: &mut Totals) -> Result<(), stream::Error> {
        let mut is_whole = false;
        for mut record in self.recording.records.clone() {
            record.fields.retain(|(name, _)| record.kind != record_type::SAMPLE || is_whole || needed.has(name));
            if each(&mut record).is_break() {
                return Err(stream::Error::Stopped);
            }
            is_whole = record.wants_next_whole;
        }
        (totals.events, totals.trace_errors) = (self.events.clone(), self.recording.trace_errors.clone());
        Ok(())
    }

    fn events(&self) -> Result<Vec<Event>, stream::Error> {
        Ok(self.events.clone())
    }

    fn size(&self) -> u64 {
        self.size
    }

    fn symbolizer(&self) -> Option<&Symbolizer> {
        None
    }
}

/// Each line is one expectation, as a YAML mapping without its braces.
fn section(expectations: &str) -> String {
    let items: String = expectations.lines().map(|line| format!("  - {{ {line} }}\n")).collect();
    format!("expect:\n{items}")
}

fn record(row: &str, place: usize) -> Decoded {
    let mut row: serde_json::Map<String, Json> = yaml::from_str(&format!("{{ {row} }}")).unwrap();
    let mut take = |name| row.remove(name).and_then(|number| number.as_u64());
    let (unread, arrival) = (take("unread").unwrap_or(0) as usize, take("arrival").unwrap_or(place as u64));
    let event = usize::from(row.entry("event").or_insert("faults".into()) == "second");
    let label = row.entry("type").or_insert("SAMPLE".into()).clone();
    let known = record_type::ALL.iter().map(|&(_, kind)| kind).find(|&kind| record_type::name(kind) == label.as_str());
    let kind = known.unwrap_or_else(|| label.as_u64().unwrap() as u32);
    Decoded {
        wants_next_whole: false,
        symbols: Default::default(),
        kind,
        event: Some(event),
        ring: event,
        offset: place,
        arrival,
        fields: fields(&row),
        bytes: (0..16).collect(),
        unread,
    }
}

fn fields(members: &serde_json::Map<String, Json>) -> Fields {
    members.iter().map(|(name, member)| (name.clone().into(), value(member))).collect()
}

fn value(json: &Json) -> Value {
    match json {
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => {
            number.as_u64().map_or_else(|| Value::Signed(number.as_i64().unwrap()), Value::Unsigned)
        }
        Json::String(text) => match text.strip_prefix("bytes ") {
            Some(bytes) => Value::Bytes(bytes.split(' ').map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect()),
            None => Value::text(text),
        },
        Json::Array(items) => Value::List(items.iter().map(value).collect()),
        Json::Object(members) => Value::Map(fields(members)),
        Json::Null => panic!("a field needs a value"),
    }
}
