//! Writes the step that loads a BPF program.

use super::{Steps, Written};
use crate::export::c::{self, Section};
use crate::export::variables::Key;
use crate::export::{Refusal, helpers};
use perfspec_workloads::OneOf;
use perfspec_workloads::bpf::{self, MapRole};
use perfspec_workloads::script::BpfProgram;

const INSTRUCTION_SIZE: usize = 8;
const PROGRAM_TYPES: [(u32, &str); 4] = [(1, "SOCKET_FILTER"), (2, "KPROBE"), (5, "TRACEPOINT"), (7, "PERF_EVENT")];

impl Steps<'_, '_> {
    pub(super) fn bpf_fd(&mut self, program: usize) -> String {
        self.out.declare(Key::Bpf(program), (&self.out.spec.names.programs[program], "program"), "int")
    }

    pub(super) fn load_bpf(&mut self, index: usize, program: &BpfProgram, fails: Option<OneOf>) -> Written {
        if program.within.is_some() {
            return Err(Refusal::of("`within` of a BPF program"));
        }
        self.out.include(&["sys/resource"]);
        self.line("setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ RLIM_INFINITY, RLIM_INFINITY });");
        if let Some((event, _)) = program.read.or(program.output).zip(fails) {
            self.event_map(event, fails);
            return Ok(());
        }
        let (assembly, code) =
            (bpf::assemble(program, self.out.spec.target), self.out.variables.identifiers.make(&program.name, "code"));
        let lines: String =
            assembly.bytes.as_chunks().0.iter().map(|bytes| format!("\t{{ {} }},\n", instruction(bytes))).collect();
        self.out.file.add(Section::Data, &code, format!("static struct bpf_insn {code}[] = {{\n{lines}}};"));
        for (role, offset) in assembly.maps {
            let map = match (role, program.output, program.read) {
                (MapRole::Output, Some(event), _) | (MapRole::Read, _, Some(event)) => self.event_map(event, None),
                _ => self.new_map("ARRAY", 8, 1),
            };
            self.line(format!("{code}[{}].imm = {map};", offset / INSTRUCTION_SIZE));
        }
        let kind = PROGRAM_TYPES.iter().find(|(own, _)| *own == program.kind);
        let kind = kind.map_or(program.kind.to_string(), |(_, name)| format!("BPF_PROG_TYPE_{name}"));
        let load = [
            "BPF_PROG_LOAD",
            &format!("attr.prog_type = {kind}"),
            &format!("attr.insns = (unsigned long){code}"),
            &format!("attr.insn_cnt = {}", assembly.bytes.len() / INSTRUCTION_SIZE),
            "attr.license = (unsigned long)\"GPL\"",
            &format!("strcpy(attr.prog_name, {})", c::string(&program.name)),
        ];
        let load = self.out.call(&helpers::BPF, &load);
        let (call, fd) = (self.out.checked_call(&load, fails), self.bpf_fd(index));
        self.line(if fails.is_some() { call } else { format!("{fd} = {call}") });
        Ok(())
    }

    fn new_map(&mut self, kind: &str, value_size: u32, entries: i32) -> String {
        let sizes = format!("attr.key_size = 4, attr.value_size = {value_size}, attr.max_entries = {entries}");
        let create =
            self.out.call(&helpers::BPF, &["BPF_MAP_CREATE", &format!("attr.map_type = BPF_MAP_TYPE_{kind}"), &sizes]);
        let (map, create) = (self.out.single("map", "int"), self.out.must(&create));
        self.line(format!("{map} = {create};"));
        map
    }

    /// Creates a map from each CPU that the program runs on to the event's file descriptor for that CPU.
    fn event_map(&mut self, event: usize, fails: Option<OneOf>) -> String {
        let cpus = &self.out.outline.cpus;
        let map = self.new_map("PERF_EVENT_ARRAY", 4, cpus.last().map_or(1, |last| last + 1));
        for &cpu in cpus {
            let key = format!("attr.map_fd = {map}, attr.key = (unsigned long)&(int){{ {cpu} }}");
            let value = format!("attr.value = (unsigned long)&{}", self.out.fd_on(event, cpu));
            let update = self.out.call(&helpers::BPF, &["BPF_MAP_UPDATE_ELEM", &key, &value]);
            let call = self.out.checked_call(&update, fails);
            self.line(call);
        }
        map
    }
}

/// Writes the members of a `struct bpf_insn`, with the names of `<linux/bpf.h>`.
fn instruction(bytes: &[u8; INSTRUCTION_SIZE]) -> String {
    const CLASSES: [&str; 8] = ["LD", "LDX", "ST", "STX", "ALU", "JMP", "JMP32", "ALU64"];
    const SIZES: [&str; 4] = ["W", "H", "B", "DW"];
    const OPERATIONS: &str = "ADD SUB MUL DIV OR AND LSH RSH NEG MOD XOR MOV";
    const JUMPS: &str = "JA JEQ JGT JGE JSET JNE JSGT JSGE CALL EXIT JLT";
    const FUNCTIONS: [(i32, &str); 4] = [
        (1, "map_lookup_elem"),
        (25, "perf_event_output"),
        (55, "perf_event_read_value"),
        (56, "perf_prog_read_value"),
    ];
    let [code, registers, low, high, rest @ ..] = *bytes;
    let (offset, number) = (i16::from_le_bytes([low, high]), i32::from_le_bytes(rest));
    let class = CLASSES[usize::from(code & 7)];
    let among = |names: &'static str| names.split(' ').nth(usize::from(code >> 4)).unwrap_or_default();
    let source = if code & 8 == 0 { "K" } else { "X" };
    let names = match class {
        _ if code == 0 => return format!("0, 0, 0, 0, {number}"),
        "ALU" | "ALU64" => [class, among(OPERATIONS), source],
        "JMP" | "JMP32" => [class, among(JUMPS), source],
        _ => [class, SIZES[usize::from(code >> 3 & 3)], if class == "LD" { "IMM" } else { "MEM" }],
    };
    let function = FUNCTIONS.iter().find(|&&(own, _)| names[1] == "CALL" && own == number);
    let number = function.map_or(number.to_string(), |(_, name)| format!("BPF_FUNC_{name}"));
    format!("BPF_{}, {}, {}, {offset}, {number}", names.join(" | BPF_"), registers & 15, registers >> 4)
}
