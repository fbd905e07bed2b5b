//! These tests decode random attrs and records, written by an encoder that follows the kernel's output functions.

use crate::abi::bits::sample::*;
use crate::abi::bits::{branch, read};
use crate::abi::{Arch, Attr, attr, fields, misc, record_type as kind};
use crate::decode::{Endian, Layout, Record};
use crate::testing;
use crate::value::{Fields, Value};
use proptest::prelude::*;

/// The encoder writes random fields, and notes each one's path and value.
struct Encoder<'a> {
    attr: &'a Attr,
    endian: Endian,
    random: std::iter::Cycle<std::vec::IntoIter<u64>>,
    bytes: Vec<u8>,
    wanted: Vec<(String, Leaf)>,
}

#[derive(Clone, Debug, PartialEq)]
enum Leaf {
    Number(u64),
    Bytes(Vec<u8>),
}

impl Encoder<'_> {
    fn below(&mut self, limit: u64) -> u64 {
        self.random.next().unwrap() % limit
    }

    fn has(&self, field: attr::Field, bit: u64) -> bool {
        self.attr.get(field) & bit != 0
    }

    fn put(&mut self, value: u64, size: usize) -> u64 {
        match self.endian {
            Endian::Little => self.bytes.extend(&value.to_le_bytes()[..size]),
            Endian::Big => self.bytes.extend(&value.to_be_bytes()[8 - size..]),
        }
        value
    }

    fn want(&mut self, path: &str, value: u64) {
        self.wanted.push((path.into(), Leaf::Number(value)));
    }

    fn known(&mut self, path: &str, value: u64, size: usize) -> u64 {
        self.want(path, value);
        self.put(value, size)
    }

    /// Each name may end in `:SIZE`.
    fn numbers(&mut self, prefix: &str, names: &str) {
        for name in names.split_whitespace() {
            let (name, size) = name.split_once(':').map_or((name, 8), |(name, size)| (name, size.parse().unwrap()));
            // The top bit stays clear, so that signed and unsigned fields compare alike.
            let value = self.below(1 << (8 * size - 1));
            self.known(&format!("{prefix}{name}"), value, size);
        }
    }

    fn if_asked(&mut self, mask: attr::Field, prefix: &str, fields: &[(u64, &str)]) {
        for &(bit, names) in fields {
            if self.has(mask, bit) {
                self.numbers(prefix, names);
            }
        }
    }

    fn letters(&mut self, path: &str, len: u64) {
        let letters: Vec<u8> = (0..len).map(|_| b'a' + self.below(26) as u8).collect();
        self.bytes.extend(&letters);
        self.wanted.push((path.into(), Leaf::Bytes(letters)));
    }

    fn pad(&mut self) {
        self.bytes.resize(self.bytes.len().next_multiple_of(8), 0);
    }

    fn name(&mut self, path: &str) {
        let len = self.below(20);
        self.letters(path, len);
        self.bytes.push(0);
        self.pad();
    }

    fn list(&mut self, count: u64, prefix: &str, names: &str) {
        (0..count).for_each(|_| self.numbers(prefix, names));
    }

    fn count(&mut self, path: Option<&str>) -> u64 {
        let count = self.below(4);
        path.inspect(|path| self.want(path, count));
        self.put(count, 8)
    }

    fn cpu(&mut self, prefix: &str) {
        if self.has(attr::SAMPLE_TYPE, CPU) {
            self.numbers(prefix, "cpu:4");
            self.put(0, 4);
        }
    }

    fn read_values(&mut self) {
        let times = [(read::TOTAL_TIME_ENABLED, "time_enabled"), (read::TOTAL_TIME_RUNNING, "time_running")];
        let extras = [(read::ID, "id"), (read::LOST, "lost")];
        if !self.has(attr::READ_FORMAT, read::GROUP) {
            self.numbers("read.", "value");
            return self.if_asked(attr::READ_FORMAT, "read.", &[times, extras].concat());
        }
        let count = self.count(Some("read.nr"));
        self.if_asked(attr::READ_FORMAT, "read.", &times);
        for _ in 0..count {
            self.numbers("read.values.", "value");
            self.if_asked(attr::READ_FORMAT, "read.values.", &extras);
        }
    }

    fn branches(&mut self) {
        let count = self.count(None);
        self.if_asked(attr::BRANCH_SAMPLE_TYPE, "", &[(branch::HW_INDEX, "hw_idx")]);
        let members = ["mispred", "predicted", "in_tx", "abort", "cycles", "type", "spec", "new_type", "priv"];
        for _ in 0..count {
            self.numbers("branches.", "from to");
            let (mut flags, mut used) = (0, 0);
            for (member, width) in members.into_iter().zip([1, 1, 1, 1, 16, 4, 2, 4, 3]) {
                let value = self.below(1 << width);
                self.want(&format!("branches.{member}"), value);
                flags |= value << if self.endian == Endian::Big { 64 - used - width } else { used };
                used += width;
            }
            self.put(flags, 8);
        }
        if self.has(attr::BRANCH_SAMPLE_TYPE, branch::COUNTERS) {
            self.list(count, "branches.", "counters");
        }
    }

    fn registers(&mut self, bit: u64, prefix: &str, mask: attr::Field) {
        if !self.has(attr::SAMPLE_TYPE, bit) {
            return;
        }
        let abi = self.below(3);
        if self.known(&format!("{prefix}abi"), abi, 8) != 0 {
            let names = Arch::X86_64.registers().iter().zip(0..).map(|(&name, bit)| (1 << bit, name));
            self.if_asked(mask, prefix, &names.collect::<Vec<_>>());
        }
    }

    fn stack(&mut self) {
        let size = 8 * self.below(3);
        if self.known("stack_user.size", size, 8) != 0 {
            let filled = self.below(size + 1);
            self.letters("stack_user.data", filled);
            self.bytes.extend(vec![0xee; (size - filled) as usize]);
            self.known("stack_user.dyn_size", filled, 8);
        }
    }

    fn sample(&mut self) {
        let sampled = self.attr.get(attr::SAMPLE_TYPE);
        let words = |this: &mut Self, fields: &[(u64, &str)]| this.if_asked(attr::SAMPLE_TYPE, "", fields);
        words(self, &[(IDENTIFIER, "identifier"), (IP, "ip"), (TID, "pid:4 tid:4"), (TIME, "time"), (ADDR, "addr")]);
        words(self, &[(ID, "id"), (STREAM_ID, "stream_id")]);
        self.cpu("");
        words(self, &[(PERIOD, "period")]);
        if sampled & READ != 0 {
            self.read_values();
        }
        if sampled & CALLCHAIN != 0 {
            let count = self.count(None);
            self.list(count, "", "callchain");
        }
        if sampled & RAW != 0 {
            let size = 4 + 8 * self.below(3);
            self.put(size, 4);
            self.letters("raw", size);
        }
        if sampled & BRANCH_STACK != 0 {
            self.branches();
        }
        self.registers(REGS_USER, "regs_user.", attr::SAMPLE_REGS_USER);
        if sampled & STACK_USER != 0 {
            self.stack();
        }
        let parts =
            if self.endian == Endian::Big { "var3_w:2 var2_w:2 weight:4" } else { "weight:4 var2_w:2 var3_w:2" };
        words(
            self,
            &[(WEIGHT, "weight"), (WEIGHT_STRUCT, parts), (DATA_SRC, "data_src"), (TRANSACTION, "transaction")],
        );
        self.registers(REGS_INTR, "regs_intr.", attr::SAMPLE_REGS_INTR);
        words(self, &[(PHYS_ADDR, "phys_addr"), (CGROUP, "cgroup")]);
        words(self, &[(DATA_PAGE_SIZE, "data_page_size"), (CODE_PAGE_SIZE, "code_page_size")]);
        if sampled & AUX != 0 {
            let size = 8 * self.below(3);
            self.put(size, 8);
            self.letters("aux", size);
        }
    }

    fn sideband(&mut self, record_type: u32, has_build_id: bool) {
        let fixed_fields = match record_type {
            kind::MMAP | kind::MMAP2 => "pid:4 tid:4 addr len pgoff",
            kind::LOST => "id lost",
            kind::COMM | kind::READ | kind::ITRACE_START | kind::NAMESPACES => "pid:4 tid:4",
            kind::EXIT | kind::FORK => "pid:4 ppid:4 tid:4 ptid:4 time",
            kind::THROTTLE | kind::UNTHROTTLE => "time id stream_id",
            kind::AUX => "aux_offset aux_size flags",
            kind::LOST_SAMPLES => "lost",
            kind::SWITCH_CPU_WIDE => "next_prev_pid:4 next_prev_tid:4",
            kind::KSYMBOL => "addr len:4 ksym_type:2 flags:2",
            kind::BPF_EVENT => "bpf_type:2 flags:2 id:4",
            kind::CGROUP => "id",
            kind::TEXT_POKE => "addr",
            kind::AUX_OUTPUT_HW_ID => "hw_id",
            kind::CALLCHAIN_DEFERRED => "cookie",
            _ => "",
        };
        self.numbers("", fixed_fields);
        self.variable_fields(record_type, has_build_id);
        if self.attr.has(attr::SAMPLE_ID_ALL) {
            let start = self.wanted.len();
            let fields = [(TID, "pid:4 tid:4"), (TIME, "time"), (ID, "id"), (STREAM_ID, "stream_id")];
            self.if_asked(attr::SAMPLE_TYPE, "sample_id.", &fields);
            self.cpu("sample_id.");
            self.if_asked(attr::SAMPLE_TYPE, "sample_id.", &[(IDENTIFIER, "identifier")]);
            let copies =
                self.wanted[start..].iter().map(|(path, leaf)| (path["sample_id.".len()..].into(), leaf.clone()));
            let copies: Vec<(String, _)> =
                copies.filter(|(name, _)| self.wanted.iter().all(|own| own.0 != *name)).collect();
            self.wanted.extend(copies);
        }
    }

    fn variable_fields(&mut self, record_type: u32, has_build_id: bool) {
        match record_type {
            kind::MMAP => self.name("filename"),
            kind::MMAP2 => {
                if has_build_id {
                    let size = self.below(21);
                    self.bytes.extend([size as u8, 0, 0, 0]);
                    self.letters("build_id", size);
                    self.bytes.extend(vec![0; 20 - size as usize]);
                } else {
                    self.numbers("", "maj:4 min:4 ino ino_generation");
                }
                self.numbers("", "prot:4 flags:4");
                self.name("filename");
            }
            kind::COMM => self.name("comm"),
            kind::KSYMBOL => self.name("name"),
            kind::CGROUP => self.name("path"),
            kind::READ => self.read_values(),
            kind::BPF_EVENT => self.letters("tag", 8),
            kind::NAMESPACES => {
                let count = self.count(Some("nr_namespaces"));
                self.list(count, "namespaces.", "dev inode");
            }
            kind::CALLCHAIN_DEFERRED => {
                let count = self.count(None);
                self.list(count, "", "ips");
            }
            kind::TEXT_POKE => {
                let (old, new) = (self.below(9), self.below(9));
                self.known("old_len", old, 2);
                self.known("new_len", new, 2);
                self.letters("old_bytes", old);
                self.letters("new_bytes", new);
                self.pad();
            }
            _ => {}
        }
    }
}

fn leaves(prefix: &str, fields: &Fields, found: &mut Vec<(String, Leaf)>) {
    for (name, value) in fields {
        let path = format!("{prefix}{name}");
        for value in if let Value::List(items) = value { items } else { std::slice::from_ref(value) } {
            match value {
                Value::Map(members) => leaves(&format!("{path}."), members, found),
                Value::Bytes(bytes) => found.push((path.clone(), Leaf::Bytes(bytes.clone()))),
                Value::Text(text) => found.push((path.clone(), Leaf::Bytes(text.as_bytes().into()))),
                number => found.push((path.clone(), Leaf::Number(number.number().unwrap() as u64))),
            }
        }
    }
}

/// Says whether a field only repeats the header or another field.
fn is_derived(path: &str, record_type: u32) -> bool {
    ["type", "misc", "cpumode", "truncated", "overwrite", "partial", "collision"].contains(&path)
        || path.starts_with("mem.")
        || misc::flags(record_type).iter().any(|&(flag, _)| flag == path)
}

prop_compose! {
    fn attrs()(masks: [u64; 6], weight in 0..3usize, sample_id_all: bool) -> Attr {
        let registers = (1u128 << Arch::X86_64.registers().len()) - 1;
        // Half of the attrs have few fields, so that samples of a fixed size come up too.
        let thinned = if masks[0] >> 63 == 0 { masks[0] } else { masks[0] & masks[5] & masks[5] >> 32 };
        testing::event("", 0, &[
            (attr::SAMPLE_TYPE, thinned & (WEIGHT_STRUCT - 1) & !WEIGHT | [0, WEIGHT, WEIGHT_STRUCT][weight]),
            (attr::READ_FORMAT, masks[1] & 31),
            (attr::BRANCH_SAMPLE_TYPE, masks[2] & 0xf_ffff),
            (attr::SAMPLE_REGS_USER, masks[3] & registers as u64),
            (attr::SAMPLE_REGS_INTR, masks[4] & registers as u64),
            (attr::SAMPLE_ID_ALL, sample_id_all.into()),
        ]).attr
    }
}

proptest! {
    #![proptest_config(testing::seeded())]

    #[test]
    fn every_type_of_record_comes_back_as_written(
        attr in attrs(),
        endian in prop::sample::select(&[Endian::Little, Endian::Big][..]),
        misc in prop::sample::select(&[misc::USER, misc::KERNEL | misc::MMAP_BUILD_ID][..]),
        random in prop::collection::vec(any::<u64>(), 97),
    ) {
        let layout = Layout::new(&attr, "x86_64", endian);
        for &(_, record_type) in kind::ALL {
            let random = random.clone().into_iter().cycle();
            let mut encoder = Encoder { attr: &attr, endian, random, bytes: Vec::new(), wanted: Vec::new() };
            encoder.put(record_type.into(), 4);
            encoder.put(misc.into(), 2);
            encoder.put(0, 2);
            match record_type {
                kind::SAMPLE => encoder.sample(),
                _ => encoder.sideband(record_type, misc & misc::MMAP_BUILD_ID != 0),
            }
            let Encoder { bytes, mut wanted, .. } = encoder;
            let record = Record::new(&bytes, &layout);
            let (fields, unread) = record.fields().unwrap();
            prop_assert_eq!((unread, record.check()), (0, Ok(0)));
            prop_assert!(record_type != kind::SAMPLE || layout.sample_size.is_none_or(|size| bytes.len() == usize::from(size)));

            let mut found = Vec::new();
            leaves("", &fields, &mut found);
            let names = fields::paths(record_type, &attr, &[Arch::X86_64]);
            prop_assert_eq!(found.iter().find(|(path, _)| !names.contains(path)), None);
            found.retain(|(path, _)| !is_derived(path, record_type));
            found.sort_by(|a, b| a.0.cmp(&b.0));
            wanted.sort_by(|a, b| a.0.cmp(&b.0));
            prop_assert_eq!(&found, &wanted);

            let time = if record_type == kind::SAMPLE { "time" } else { "sample_id.time" };
            if let Some((_, time)) = wanted.iter().find(|(path, _)| path == time) {
                prop_assert_eq!(record.time().map(Leaf::Number), Some(time.clone()));
            }
        }
    }
}

#[test]
fn a_field_that_is_not_sampled_has_no_name() {
    let attr = testing::event("", 0, &[(attr::SAMPLE_TYPE, IP | READ), (attr::READ_FORMAT, read::LOST)]).attr;
    let mut names = fields::paths(kind::SAMPLE, &attr, &[]);
    names.sort();
    let wanted = "cpumode dso event exact_ip ip misc read read.lost read.value source_file source_frames \
        source_frames.file source_frames.function source_frames.inlined source_frames.line source_line symbol \
        symbol_offset synthesized type unknown";
    assert_eq!(names.join(" "), wanted);
}
