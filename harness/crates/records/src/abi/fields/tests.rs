//! Checks that the decoder agrees with the table.

use super::*;
use crate::abi::bits::{BitSet, branch, read, regs_abi};
use crate::abi::callchain::Cut;
use crate::capture::SourceFrame;
use crate::decode::{Endian, Header, Layout, Locate, Located, Place, Record, Resolved, StackCopy, SymbolName};
use crate::value::{Fields, Value};
use std::collections::BTreeSet;
use std::rc::Rc;

/// These fields come from other records, a tracepoint's format, the ledger, or bits that the specimen leaves clear.
const NOT_IN_A_SPECIMEN: &[&str] = &[
    "event",
    "comm",
    "dso",
    "addr_file",
    "synthesized",
    "from_perf",
    "raw",
    "cpu_reserved",
    "sample_id.cpu_reserved",
    "branches.reserved",
    "stack_user.words",
];

/// Decodes a record in which every word is 8, which is a valid count, size and string alike.
fn specimen(kind: u32, misc: u16, event: &Attr) -> Fields {
    let layout = Layout::new(event, "x86_64", Endian::Little);
    // The `size` of raw data has 32 bits, so it would misalign the fields that follow.
    let layout = layout.with_sample_type(layout.sample_type & !bit::RAW);
    let mut bytes = Header { kind, misc, size: 0 }.to_le_bytes().to_vec();
    bytes.extend(8u64.to_le_bytes().repeat(1024));
    let symbols = Everywhere;
    let resolved = Resolved { symbols: Some(&symbols), ..Resolved::default() };
    loop {
        let (fields, unread) = Record { resolved, ..Record::new(&bytes, &layout) }.fields().unwrap();
        // 8 is not a valid `abi`, so decoding stops after such registers. Their `abi` is then replaced by one that
        // announces a SIMD block.
        let stopped = fields.iter().find_map(|(_, value)| match value {
            Value::Map(registers) if crate::value::field(registers, "abi") == Some(&Value::Unsigned(8)) => {
                Some(registers.len())
            }
            _ => None,
        });
        let Some(words) = stopped else { return fields };
        let abi = bytes.len() - unread - 8 * words;
        bytes[abi] = (regs_abi::BITS_64 | regs_abi::SIMD) as u8;
    }
}

/// One symbol and one source line are at every address, and every stack is cut short.
struct Everywhere;

impl Locate for Everywhere {
    fn at(&self, offset: u64) -> Place {
        Place::Symbol(Located {
            name: SymbolName::intern("symbol", Vec::new()),
            offset,
            size: u64::MAX,
            is_data: false,
        })
    }

    fn unwind(&self, _: &StackCopy, frames: &mut Vec<u64>) -> Result<(), Cut> {
        frames.push(8);
        Err(Cut::NoTable)
    }

    fn wants_source(&self) -> bool {
        true
    }

    fn source_at(&self, _: u64) -> Result<Rc<[SourceFrame]>, &'static str> {
        Ok([SourceFrame { function: None, position: Some(("file".to_owned(), 1)) }].into())
    }
}

fn collect(parent: &str, fields: &Fields, info_of: &dyn Fn(&str) -> FieldInfo, paths: &mut BTreeSet<String>) {
    for (name, value) in fields {
        let (path, info) = (format!("{parent}{name}"), info_of(name));
        let members = match (info.form, value) {
            (Form::Number, Value::Unsigned(_) | Value::Signed(_) | Value::Hex(_)) => None,
            (Form::Flag, Value::Bool(_)) | (Form::Text, Value::Text(_)) | (Form::Bytes, Value::Bytes(_)) => None,
            (Form::Numbers | Form::Texts, Value::List(_)) => None,
            (Form::Maps(_), Value::List(items)) => items.first(),
            (Form::Map(_) | Form::Registers(_) | Form::MemoryAccess, Value::Map(_)) => Some(value),
            (form, _) => panic!("{path} is {value:?}, and the table says {form:?}"),
        };
        if let Some(Value::Map(members)) = members {
            collect(&format!("{path}."), members, &|name| info.member(name), paths);
        }
        paths.insert(path);
    }
}

#[test]
fn the_decoder_gives_the_tables_names_and_forms() {
    let all = |set: &BitSet| set.bits.iter().fold(0, |all, (_, bit)| all | bit);
    let each_alone = SAMPLE_BITS.iter().map(|row| (row.bit, 0));
    let together = [(all(&bit::SET), all(&read::SET)), (all(&bit::SET), all(&read::SET) & !read::GROUP)];
    for (sample_type, read_format) in each_alone.chain(together) {
        let mut event = Attr::default();
        event.set(attr::SAMPLE_TYPE, sample_type);
        event.set(attr::READ_FORMAT, read_format);
        event.set(attr::BRANCH_SAMPLE_TYPE, all(&branch::SET));
        event.set(attr::SAMPLE_REGS_USER, u64::MAX);
        event.set(attr::SAMPLE_SIMD_REGS_ENABLED, 1);
        event.set(attr::SAMPLE_ID_ALL, 1);
        event.set(attr::EXCLUDE_CALLCHAIN_USER, 1);
        for &(name, kind) in record_type::ALL {
            let mut decoded = BTreeSet::new();
            for misc in [0, u16::MAX] {
                collect("", &specimen(kind, misc, &event), &|name| find(of_record(kind), name), &mut decoded);
            }
            let listed: BTreeSet<String> = paths(kind, &event, &[Arch::X86_64]).into_iter().collect();
            assert_eq!(
                decoded.difference(&listed).next(),
                None,
                "{name} with {sample_type:#x} is not all in the table"
            );
            let is_excused = |path: &&String| {
                // A callchain alone is cut short only if it ends in a real address.
                let is_whole = *path == CALLCHAIN_CUT.name && sample_type == bit::CALLCHAIN;
                is_whole
                    || NOT_IN_A_SPECIMEN.contains(&path.as_str())
                    || path.starts_with("mem.")
                    || path.starts_with("ibs_")
            };
            let missing: Vec<_> = listed.difference(&decoded).filter(|path| !is_excused(path)).collect();
            assert!(missing.is_empty(), "{name} with {sample_type:#x} is decoded without {missing:?}");
        }
    }
}
