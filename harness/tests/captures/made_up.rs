//! Builds perf.data files word by word, as other tools would write them.

use crate::support::{Ran, perfspec, run};
use serde_json::Value;
use tempfile::TempDir;

pub const TASK: u64 = 7 << 32 | 7;
pub const USER: u16 = 2;

pub fn words(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Returns text with a NUL, padded to whole words.
pub fn name(text: &str) -> Vec<u8> {
    [text.as_bytes(), &[0; 8][text.len() % 8..]].concat()
}

pub fn record(kind: u32, misc: u16, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [&kind.to_le_bytes()[..], &misc.to_le_bytes(), &(8 + body.len() as u16).to_le_bytes(), &body].concat()
}

/// A recording of one software event. Its samples start with `ip`, `tid` and `time`, and its other records end with
/// `tid` and `time`.
#[derive(Clone)]
pub struct MadeUp {
    attr: [u64; 22],
    records: Vec<u8>,
    time: u64,
}

impl MadeUp {
    pub fn sampling(more_fields: u64) -> MadeUp {
        let mut attr = [0; 22];
        attr[..6].copy_from_slice(&[176 << 32 | 1, 5, 1, 7 | more_fields, 0, 1 << 18]);
        MadeUp { attr, records: Vec::new(), time: 0 }
    }

    /// Flips bits in the word of the attr that lies at this offset.
    pub fn with_attr(mut self, offset: usize, bits: u64) -> MadeUp {
        self.attr[offset / 8] ^= bits;
        self
    }

    pub fn then(mut self, record: &[u8]) -> MadeUp {
        self.records.extend(record);
        self
    }

    pub fn sample(mut self, ip: u64, more: &[u8]) -> MadeUp {
        self.time += 1;
        let head = words(&[ip, TASK, self.time]);
        self.then(&record(9, USER, &[&head, more]))
    }

    pub fn sideband(mut self, kind: u32, misc: u16, parts: &[&[u8]]) -> MadeUp {
        self.time += 1;
        let trailer = words(&[TASK, self.time]);
        self.then(&record(kind, misc, &[&parts.concat(), &trailer]))
    }

    pub fn comm(self, task: u64, comm: &str) -> MadeUp {
        self.sideband(3, 0, &[&words(&[task]), &name(comm)])
    }

    /// Maps 1 MiB from the start of a file.
    pub fn mapping(self, start: u64, prot_and_flags: u64, path: &str) -> MadeUp {
        self.sideband(10, USER, &[&words(&[TASK, start, 1 << 20, 0, 0, 0, 0, prot_and_flags]), &name(path)])
    }

    pub fn pipe(&self) -> Stored {
        let attr = record(64, 0, &[&words(&self.attr), &words(&[1])]);
        Stored::new(&[b"PERFILE2", &words(&[16])[..], &attr, &self.records].concat())
    }

    /// Writes the recording as a pipe with a second event, which is like the first but has no period and counts context
    /// switches.
    pub fn pipe_with_member(&self) -> Stored {
        let mut member = self.attr;
        member[1..3].copy_from_slice(&[3, 0]);
        let attrs = [(self.attr, 1), (member, 2)].map(|(attr, id)| record(64, 0, &[&words(&attr), &words(&[id])]));
        Stored::new(&[b"PERFILE2", &words(&[16])[..], &attrs.concat(), &self.records].concat())
    }

    /// Writes the recording in file mode. `meta_info` has the pairs of strings for simpleperf's section.
    pub fn file(&self, is_finished: bool, meta_info: &str) -> Stored {
        let (start, size) = (104 + 192, self.records.len() as u64);
        let header = words(&[104, 192, 104, 192, start, if is_finished { size } else { 0 }, 0, 0, 0, 0, 2, 0]);
        let section = [&words(&[start + size + 16, meta_info.len() as u64]), meta_info.as_bytes()].concat();
        let end = if is_finished { &section[..] } else { &[] };
        Stored::new(&[b"PERFILE2", &header[..], &words(&self.attr), &[0; 16], &self.records, end].concat())
    }

    /// Writes the header of a folder, with an empty part for each of these numbers.
    pub fn folder(&self, parts: &[u32]) -> Stored {
        const DIR_FORMAT: u64 = 1 << 24;
        let (start, size) = (104 + 192, self.records.len() as u64);
        let header = words(&[104, 192, 104, 192, start, size, 0, 0, DIR_FORMAT, 0, 0, 0]);
        let section = words(&[start + size + 16, 8, 1]);
        let stored = Stored(TempDir::new().unwrap());
        std::fs::create_dir(stored.path()).unwrap();
        let head = [b"PERFILE2", &header[..], &words(&self.attr), &[0; 16], &self.records, &section].concat();
        std::fs::write(stored.path().join("data"), head).unwrap();
        parts.iter().for_each(|number| stored.add_file(&format!("in.data/data.{number}"), ""));
        stored
    }

    /// Judges one expectation twice: on a small capture, which is held in memory, and on a large one, which is
    /// streamed.
    #[track_caller]
    fn judged(&self, expectation: &str, code: i32) -> Ran {
        const FINISHED_INIT: u32 = 82;
        let large = self.clone().then(&record(FINISHED_INIT, 0, &[&[0; 65520]]).repeat(17));
        large.pipe().judge(expectation).exits(code);
        self.pipe().judge(expectation).exits(code)
    }

    #[track_caller]
    pub fn holds(&self, expectation: &str) {
        self.judged(expectation, 0);
    }

    #[track_caller]
    pub fn fails(&self, expectation: &str, words: &str) {
        self.judged(expectation, 1).says(words);
    }
}

pub struct Stored(TempDir);

impl Stored {
    fn new(bytes: &[u8]) -> Stored {
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("in.data"), bytes).unwrap();
        Stored(folder)
    }

    pub fn path(&self) -> std::path::PathBuf {
        self.0.path().join("in.data")
    }

    pub fn decode(&self, format: &str) -> Ran {
        run(perfspec(["decode", "--symbols", "--format", format]).arg(self.path()))
    }

    pub fn samples(&self) -> Vec<Value> {
        let all = crate::parsed(&self.decode("jsonl").exits(0).stdout);
        all.into_iter().filter(|record| record["type"] == "SAMPLE").collect()
    }

    /// Judges an expectation, which is written as a YAML mapping without its braces.
    pub fn judge(&self, expectation: &str) -> Ran {
        self.run(&format!("expect: [{{ {expectation} }}]"))
    }

    pub fn run(&self, rest_of_spec: &str) -> Ran {
        let spec = format!("about: Made up.\ncapture: in.data\nsnapshot: none\n{rest_of_spec}\n");
        std::fs::write(self.0.path().join("spec.yaml"), spec).unwrap();
        run(perfspec(["run", "spec.yaml"]).current_dir(&self.0))
    }

    pub fn add_file(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }
}
