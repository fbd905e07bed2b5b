//! Writes an attr as an initializer. What differs between machines is filled in by statements before its use.

use super::c::{self, Block, Section};
use super::variables::Key;
use super::writer::Writer;
use super::{Refusal, constants, helpers};
use crate::host::plan::USUAL_ATTR_SIZE;
use perfspec_core::event::syntax::EventKind;
use perfspec_core::spec::events::{Amount, AttrSpec, TYPES};
use perfspec_records::abi::attr::{self, Attr, Field};

/// The fields that the header of Linux 5.15 lacks, besides all that follow `sig_data`.
const NEWER: [Field; 5] =
    [attr::DEFER_CALLCHAIN, attr::DEFER_OUTPUT, attr::AUX_START_PAUSED, attr::AUX_PAUSE, attr::AUX_RESUME];

fn is_in_header(field: Field) -> bool {
    field.position <= attr::SIG_DATA.position && !NEWER.contains(&field)
}

type Values = Vec<(Field, String)>;

impl<'a> Writer<'a> {
    /// Declares the attr with this index in the plan, adds the statements that complete it, and returns its lvalue.
    pub fn prepare_attr(&mut self, index: usize, block: &mut Block) -> Result<String, Refusal> {
        let given = Attr::from_bytes(&self.plan.config.attrs[index].bytes);
        let late = self.late_values(index, &given)?;
        let name = self.attr_name(index);
        // What `config` means is not known if the type is filled in later.
        let named = |field| {
            constants::in_attr(&given, field)
                .filter(|_| field != attr::CONFIG || late.iter().all(|(own, _)| *own != attr::TYPE))
        };
        let lvalue = self.attr_lvalue(index);
        self.include(if given.has(attr::BP_TYPE) { &["linux/hw_breakpoint"] } else { &[] });
        self.include(if given.has(attr::USE_CLOCKID) { &["time"] } else { &[] });
        let mut members = Vec::new();
        for &field in attr::FIELDS.iter().filter(|&&field| is_in_header(field) && given.member_in_use(field) == field) {
            let is_set = given.has(field) || named(field).is_some();
            if is_set && late.iter().all(|(own, _)| own.position != field.position) {
                let value = match named(field) {
                    Some(named) => self.with_constants(named),
                    None if field == attr::SIZE && !self.gives_size(index) => format!("sizeof({name})"),
                    None if field == attr::BP_LEN && given.get(attr::BP_TYPE) == 4 && given.get(field) == 8 => {
                        "sizeof(long)".to_owned()
                    }
                    None => c::number(given.get(field)),
                };
                members.push(format!(".{} = {value},", field.name));
            }
        }
        let lines: String = c::filled(members.iter().map(String::as_str), c::LINE_LENGTH - 8)
            .lines()
            .map(|line| c::wrapped(line, 1))
            .collect();
        let text = match self.words_of(index) {
            None => format!("static struct perf_event_attr {name} = {{\n{lines}}};"),
            Some(words) => {
                format!(
                    "static union {{ struct perf_event_attr attr; __u64 words[{words}]; }} {name} = {{ {{\n{lines}}} }};"
                )
            }
        };
        self.file.add(Section::Data, &name, text);
        late.iter().for_each(|(field, value)| block.line(format!("{lvalue}.{} = {value};", field.name)));
        for (place, word) in (0..).zip(beyond_header(&given)).filter(|&(_, word)| word != 0) {
            let is_in_word =
                |field: &&Field| !is_in_header(**field) && field.position / 64 == place && given.has(**field);
            let names: Vec<&str> = attr::FIELDS.iter().filter(is_in_word).map(|field| field.name).collect();
            let about = if names.is_empty() { String::new() } else { format!(" /* {} */", names.join(" ")) };
            block.line(format!("{name}.words[{place}] |= {word:#x};{about}"));
        }
        Ok(lvalue)
    }

    /// Returns the attr as the kernel's struct.
    pub fn attr_lvalue(&mut self, index: usize) -> String {
        self.attr_name(index) + if self.words_of(index).is_some() { ".attr" } else { "" }
    }

    fn attr_name(&mut self, index: usize) -> String {
        let owner = self.spec.events.get(index).map_or("modified", |event| &event.name);
        self.attrs.entry(index).or_insert_with(|| self.variables.identifiers.make(owner, "attr")).clone()
    }

    fn attr_spec(&self, index: usize) -> &'a AttrSpec {
        let spec = self.spec;
        spec.events.get(index).map_or_else(|| &spec.modified[index - spec.events.len()], |event| &event.attr)
    }

    fn gives_size(&self, index: usize) -> bool {
        self.attr_spec(index).settings.iter().any(|(field, _)| *field == attr::SIZE)
    }

    /// Returns the attr's number of 64-bit words, if the header's struct may not be able to hold it.
    fn words_of(&self, index: usize) -> Option<usize> {
        let bytes = &self.plan.config.attrs[index].bytes;
        let is_beyond =
            bytes.len() > USUAL_ATTR_SIZE || beyond_header(&Attr::from_bytes(bytes)).iter().any(|&word| word != 0);
        is_beyond.then(|| bytes.len().div_ceil(8))
    }

    /// Lists the fields that only the running program knows.
    fn late_values(&mut self, index: usize, given: &Attr) -> Result<Values, Refusal> {
        let wanted = self.attr_spec(index);
        let mut values = Values::new();
        let pmu = self.plan.events.get(index).and_then(|event| event.described.pmu.as_deref());
        match wanted.syntax.as_ref().map(|(syntax, _)| &syntax.kind) {
            Some(EventKind::Tracepoint { system, name }) => {
                let id = match self.spec.script.effects().drops_privilege && index < self.spec.events.len() {
                    true => self.declare(Key::Tracepoint(index), (&self.spec.events[index].name, "config"), "long"),
                    false => self.tracepoint_id(&format!("{system}/{name}")),
                };
                let more = Some(given.get(attr::CONFIG)).filter(|&more| more != 0);
                values.push((attr::CONFIG, more.map_or(id.clone(), |more| format!("{id} | {more:#x}"))));
            }
            Some(EventKind::Uprobe { .. }) => {
                let function = self.function(wanted.code_offset.unwrap_or_default())?;
                self.file.add(Section::Constants, "__executable_start", "extern char __executable_start[];");
                values.push((attr::TYPE, self.pmu_type("uprobe")));
                values.push((attr::CONFIG1, "(unsigned long)\"/proc/self/exe\"".to_owned()));
                values.push((attr::CONFIG2, format!("(char *){function} - __executable_start")));
            }
            Some(EventKind::Kprobe { symbol, .. }) => {
                values.push((attr::TYPE, self.pmu_type("kprobe")));
                values.push((attr::CONFIG1, format!("(unsigned long){}", c::string(symbol))));
            }
            _ => {
                if let Some(offset) = wanted.code_offset {
                    values.push((attr::BP_ADDR, format!("(unsigned long){}", self.function(offset)?)));
                }
                if let Some(pmu) = pmu.filter(|_| given.get(attr::TYPE) >= TYPES.len() as u64) {
                    values.push((attr::TYPE, self.pmu_type(pmu)));
                }
            }
        }
        for (field, amount) in &wanted.settings {
            let value = match amount {
                Amount::Sysctl { name, plus } if self.spec.sysctls.iter().all(|(set, _)| set != name) => {
                    let value = self.number_in(&format!("/proc/sys/kernel/{name}"));
                    Some(if *plus == 0 {
                        value
                    } else {
                        format!("{value} {} {}", if *plus < 0 { '-' } else { '+' }, plus.unsigned_abs())
                    })
                }
                Amount::Number(number) if self.spec.target.facts().arena.contains(number) => Some(self.word(*number)?),
                _ => None,
            };
            // The type that a spec gives beside a probe is what the kernel must get.
            values.retain(|(own, _)| own.position != field.position || (value.is_none() && *own != attr::TYPE));
            values.extend(value.map(|value| (*field, value)));
        }
        match values.iter().find(|(field, _)| !is_in_header(*field)) {
            Some((field, _)) => Err(Refusal::of(format!("an address or a sysctl in `{}`", field.name))),
            None => Ok(values),
        }
    }

    fn pmu_type(&mut self, pmu: &str) -> String {
        self.number_in(&pmu_type_file(pmu))
    }

    pub fn number_in(&mut self, path: &str) -> String {
        self.call(&helpers::NUMBER_IN, &["AT_FDCWD", &c::string(path)])
    }
}

pub fn pmu_type_file(pmu: &str) -> String {
    format!("/sys/bus/event_source/devices/{pmu}/type")
}

/// Returns the attr's words, with only the bits that the header has no name for.
fn beyond_header(given: &Attr) -> Vec<u64> {
    let mut rest = given.clone();
    attr::FIELDS.iter().filter(|&&field| is_in_header(field)).for_each(|&field| rest.set(field, 0));
    rest.bytes().as_chunks().0.iter().map(|word| u64::from_le_bytes(*word)).collect()
}
