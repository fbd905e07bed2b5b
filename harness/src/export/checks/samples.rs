//! The structs through which a program reads an event's samples. A field of variable size ends a struct, and a macro
//! finds the next one.

use super::value::{INDEX, Value};
use crate::export::c::{Condition, Section};
use crate::export::writer::Writer;
use crate::export::{Refusal, helpers};
use perfspec_arch::VALUE_REGISTERS;
use perfspec_core::spec::expect::Path;
use perfspec_records::abi::attr::{self, Field};
use perfspec_records::abi::bits::{branch, sample as bit};
use perfspec_records::abi::{fields, registers};
use perfspec_workloads::script::Action;

/// The bits of `sample_type`, in the order in which the kernel writes their fields.
const ORDER: [u64; 25] = [
    bit::IDENTIFIER,
    bit::IP,
    bit::TID,
    bit::TIME,
    bit::ADDR,
    bit::ID,
    bit::STREAM_ID,
    bit::CPU,
    bit::PERIOD,
    bit::READ,
    bit::CALLCHAIN,
    bit::RAW,
    bit::BRANCH_STACK,
    bit::REGS_USER,
    bit::STACK_USER,
    bit::WEIGHT,
    bit::WEIGHT_STRUCT,
    bit::DATA_SRC,
    bit::TRANSACTION,
    bit::REGS_INTR,
    bit::PHYS_ADDR,
    bit::CGROUP,
    bit::DATA_PAGE_SIZE,
    bit::CODE_PAGE_SIZE,
    bit::AUX,
];
const _: () = assert!(ORDER.len() == bit::SET.bits.len(), "each bit of sample_type needs a place in ORDER");

/// Stands for the struct in the expression for its end.
const OWNER: &str = "@";

/// The members that one bit adds.
struct Piece {
    members: Vec<String>,
    /// The address after the members, if their size varies.
    end: Option<String>,
}

impl Writer<'_> {
    fn piece(&mut self, event: usize, one: u64) -> Result<Piece, Refusal> {
        let attr = self.attr(event);
        let fixed = |members: &str| Piece { members: vec![members.to_owned()], end: None };
        let ending = |members: &[&str], end: &str| Piece {
            members: members.iter().map(|&own| own.to_owned()).collect(),
            end: Some(end.to_owned()),
        };
        let registers = |mask: Field| {
            ending(&["__u64 abi, regs[]"], &format!("&@regs[@abi ? {} : 0]", attr.get(mask).count_ones()))
        };
        let branch_type = attr.get(attr::BRANCH_SAMPLE_TYPE);
        Ok(match one {
            bit::TID => fixed("__u32 pid, tid"),
            bit::CPU => fixed("__u32 cpu, cpu_reserved"),
            bit::READ if self.is_group_read(event) => {
                ending(&[&format!("{} read", self.counts_type(event)?)], "&@read.values[@read.nr]")
            }
            bit::READ => fixed(&format!("{} read", self.counts_type(event)?)),
            bit::CALLCHAIN => ending(&["__u64 nr, ips[]"], "&@ips[@nr]"),
            bit::RAW => ending(&["__u32 size", "char data[]"], "&@data[@size]"),
            bit::BRANCH_STACK if branch_type & branch::COUNTERS != 0 || branch::SET.unknown(branch_type) != 0 => {
                return Err(Refusal::of("this `branch_sample_type`"));
            }
            bit::BRANCH_STACK => {
                let head = if branch_type & branch::HW_INDEX != 0 { "__u64 nr, hw_idx" } else { "__u64 nr" };
                ending(&[head, "struct perf_branch_entry branches[]"], "&@branches[@nr]")
            }
            bit::REGS_USER | bit::REGS_INTR if attr.has(attr::SAMPLE_SIMD_REGS_ENABLED) => {
                return Err(Refusal::of("SIMD registers"));
            }
            bit::REGS_USER => registers(attr::SAMPLE_REGS_USER),
            bit::REGS_INTR => registers(attr::SAMPLE_REGS_INTR),
            bit::STACK_USER => ending(&["__u64 size", "char data[]"], "&@data[@size ? @size + 8 : 0]"),
            bit::WEIGHT_STRUCT => fixed("union perf_sample_weight weight"),
            bit::AUX => ending(&["__u64 size", "char data[]"], "&@data[@size]"),
            _ => fixed(&format!("__u64 {}", bit::SET.name(one).unwrap_or_default())),
        })
    }

    /// Declares the structs up to the one with this bit's members. Returns the text that goes before such a member's
    /// name, for the record `at`.
    fn owner_of(&mut self, event: usize, wanted: u64, at: &str) -> Result<String, Refusal> {
        let (name, sampled) = (&self.spec.events[event].name, self.attr(event).get(attr::SAMPLE_TYPE));
        let mut rest = ORDER.into_iter().filter(|own| sampled & own != 0).peekable();
        let (mut members, mut start) = (vec![super::records::HEADER.to_owned()], None::<(u64, String)>);
        loop {
            let (mut has_wanted, mut end) = (false, None);
            while let Some(one) = rest.next_if(|_| end.is_none()) {
                let piece = self.piece(event, one)?;
                members.extend(piece.members);
                (has_wanted, end) = (has_wanted || one == wanted, piece.end.map(|end| (one, end)));
            }
            let members = super::records::joined(&std::mem::take(&mut members));
            // `owner` is written for the record `r`, as a macro needs it.
            let owner = match start {
                None => format!("(r)->{}.", self.record_struct(name, "sample", &members)),
                Some((after, address)) => {
                    let tag =
                        self.structure(name, &format!("after_{}", bit::SET.name(after).unwrap_or_default()), &members);
                    let define = |own: &str| format!("#define {own}(r) ((struct {tag} *){address})");
                    format!("{}(r)->", self.define(Section::Accessors, &tag, define))
                }
            };
            match end {
                Some((one, end)) if !has_wanted => start = Some((one, end.replace(OWNER, &owner))),
                _ => {
                    return Ok(if owner.starts_with("(r)") {
                        owner.replacen("(r)", at, 1)
                    } else {
                        owner.replacen("(r)", &format!("({at})"), 1)
                    });
                }
            }
        }
    }

    /// Finds a field of a sample. `path` is the whole path that starts with the field.
    pub(super) fn sample_field(&mut self, event: usize, name: &str, path: &Path, at: &str) -> Result<Value, Refusal> {
        let attr = self.attr(event);
        let rows = || fields::SAMPLE_BITS.iter().filter(|row| row.fields.iter().any(|field| field.name == name));
        let Some(row) = rows().find(|row| attr.get(attr::SAMPLE_TYPE) & row.bit != 0) else {
            return if name == fields::PERIOD.name {
                Err(Refusal::of("a `period` that is not sampled"))
            } else {
                Ok(Value::Absent)
            };
        };
        let own = self.owner_of(event, row.bit, at)?;
        let data = || Value::Bytes { at: format!("{own}data"), len: format!("{own}size") };
        Ok(match (row.bit, name) {
            (bit::READ, _) => self.counts(event, &[format!("{own}read")]),
            (bit::CALLCHAIN, "callchain") => self.callchain(event, &own),
            (bit::RAW | bit::AUX, "raw" | "aux") => data(),
            (bit::RAW, "trace") => Value::Payload { event, raw: format!("{own}data") },
            (bit::BRANCH_STACK, "branches") => {
                let entry = format!("{own}branches[{INDEX}].");
                let mut members = Value::members(&entry, &["from", "to"]);
                members.extend(Value::members(
                    &format!("(int){entry}"),
                    &["mispred", "predicted", "in_tx", "abort", "cycles", "type"],
                ));
                Value::list(format!("{own}nr"), Value::Members(members))
            }
            (bit::REGS_USER, _) => self.registers(attr.get(attr::SAMPLE_REGS_USER), path, &own)?,
            (bit::REGS_INTR, _) => self.registers(attr.get(attr::SAMPLE_REGS_INTR), path, &own)?,
            (bit::STACK_USER, _) => {
                let filled = Value::Number(format!("*(__u64 *)&{own}data[{own}size]")).only_if(Condition::compare(
                    format!("{own}size"),
                    ">",
                    0,
                ));
                Value::Members([Value::members(&own, &["size"]), vec![("dyn_size".to_owned(), filled)]].concat())
            }
            (bit::WEIGHT_STRUCT, _) => {
                Value::Number(format!("{own}weight.{}", if name == "weight" { "var1_dw" } else { name }))
            }
            (bit::TID, "pid" | "tid") | (bit::BRANCH_STACK, "hw_idx") => Value::Number(own + name),
            (one, _) if bit::SET.name(one) == Some(name) => Value::Number(own + name),
            _ => return Err(Refusal::of(format!("the field `{name}`"))),
        })
    }

    /// In a run, a callchain ends at `enter`. In a program it goes on into libc, so the rest is left out.
    fn callchain(&mut self, event: usize, own: &str) -> Value {
        let (ips, nr) = (format!("{own}ips"), format!("{own}nr"));
        let item = Value::Number(format!("{ips}[{INDEX}]"));
        let most = self.attr(event).get(attr::SAMPLE_MAX_STACK);
        // The function and `enter` are two more frames.
        if !self.outline.has(|action| matches!(action, Action::Run(run) if most == 0 || most > run.depth + 2)) {
            return Value::list(nr, item);
        }
        self.named_functions.insert("enter");
        Value::list(self.call(&helpers::CHAIN_LENGTH, &[&ips, &nr, "enter"]), item)
    }

    /// A program gives known values only to the registers that a step's `regs` can name.
    fn registers(&mut self, mask: u64, path: &Path, own: &str) -> Result<Value, Refusal> {
        let mut members = Value::members(own, &["abi"]);
        let name = path.last_name().unwrap_or_default();
        if name != "abi" {
            let target = self.spec.target;
            let pc = target.arch().register_in_role("pc");
            let known = target.facts().roles[..VALUE_REGISTERS].iter().copied().chain(pc).find(|&known| known == name);
            let index = registers::names(target.arch(), mask).position(|own| own == name);
            let (Some(known), Some(index)) = (known, index) else {
                let role = target.arch().role_of(name).filter(|_| self.spec.named_by_role.contains(name));
                let word = role.map_or(name, |role| perfspec_arch::ROLES[role]);
                return Err(Refusal::of(format!(
                    "the register `{word}`; a program can check only `val0` to `val9` and `pc`"
                )));
            };
            self.checked_registers.extend((Some(known) != pc).then_some(known));
            self.is_for_one_arch = true;
            let value =
                Value::Number(format!("{own}regs[{index}]")).only_if(Condition::compare(format!("{own}abi"), "!=", 0));
            members.push((name.to_owned(), value));
        }
        Ok(Value::Members(members))
    }
}
