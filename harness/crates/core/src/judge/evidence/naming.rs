//! Shows values in the spec's own words: tasks, regions, functions, events and files by name.

use super::{Evidence, Row};
use crate::journal::Span;
use crate::number::size;
use crate::spec::expect::Path;
use perfspec_records::abi::callchain::FIRST_MARKER;
use perfspec_records::abi::fields::{self, FieldInfo, Form, Role};
use perfspec_records::symbols::short_name;
use perfspec_records::text::one_line;
use perfspec_records::value::{Fields, Value};
use perfspec_workloads::code::{self, FUNCTION_SIZE};
use std::fmt::Write;

pub fn hex_bytes(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut text, byte| {
        _ = write!(text, "{byte:02x}");
        text
    })
}

impl Evidence<'_> {
    /// Returns the region that holds a data address, and the offset in it. If regions overlap, the smallest wins.
    pub fn place(&self, address: u64) -> Option<(&str, u64)> {
        let holders = self.ledger().regions.iter().filter(|region| region.span.contains(address));
        holders.min_by_key(|region| region.span.len).map(|region| (region.name.as_str(), address - region.span.start))
    }

    /// Names the function at an address, such as `touch`, or `text:touch` for the copy in a region.
    pub fn function(&self, address: u64) -> Option<String> {
        let ledger = self.ledger();
        let own = ledger.images.iter().map(|image| (None, image.functions));
        let copies =
            ledger.regions.iter().filter(|region| region.code).map(|region| (Some(&region.name), region.span.start));
        own.chain(copies).find_map(|(region, base)| {
            let name = code::NAMES.get(usize::try_from(address.checked_sub(base)? / FUNCTION_SIZE).ok()?)?;
            Some(region.map_or_else(|| (*name).to_owned(), |region| format!("{region}:{name}")))
        })
    }

    /// Returns the kernel's addresses, which end where the markers of a callchain start.
    pub fn kernel(&self) -> Span {
        let start = self.notation.target.facts().kernel_start;
        Span { start, len: FIRST_MARKER - start }
    }

    /// Lists the members of a field, each with the word that shows it, its own name and its value.
    pub fn members<'r>(&self, field: FieldInfo, all: &'r Fields) -> Vec<(&'r str, &'r str, &'r Value)> {
        match field.form {
            Form::Registers(_) => self.notation.registers(all),
            _ => all.iter().map(|(name, value)| (name.as_ref(), name.as_ref(), value)).collect(),
        }
    }

    /// Returns the region that holds a row's `addr`.
    fn region_of(&self, row: Option<&Row>) -> Option<&str> {
        Some(self.place(row?.number(fields::ADDR)?.try_into().ok()?)?.0)
    }

    fn address(&self, address: u64) -> Option<String> {
        let ledger = self.ledger();
        let areas = [
            ("stack", ledger.stacks.contains(address)),
            ("workload", ledger.images.iter().any(|image| image.span.contains(address))),
            ("kernel", self.kernel().contains(address)),
        ];
        let area = || areas.into_iter().find(|&(_, holds)| holds).map(|(name, _)| name.to_owned());
        let place = || {
            self.place(address)
                .map(|(region, offset)| format!("{region}+{}", self.notation.offset(region, offset.into())))
        };
        self.function(address).or_else(place).or_else(area)
    }

    /// Returns the name that the ledger has for a number, if it has one.
    pub fn name(&self, role: Role, number: i128) -> Option<String> {
        let ledger = self.ledger();
        if let Some((name, _)) = role.constants().iter().find(|(_, constant)| *constant == number) {
            return Some((*name).to_owned());
        }
        let unsigned = u64::try_from(number).ok()?;
        let cgroup = || ledger.cgroups.iter().find(|cgroup| cgroup.id == unsigned).map(|cgroup| cgroup.name.clone());
        match role {
            Role::Address | Role::Traced | Role::Size | Role::Offset => self.address(unsigned),
            Role::Tid => self.task(number).map(|task| task.name.clone()),
            Role::Pid => self.task(number).filter(|task| task.pid == task.tid).map(|task| task.name.clone()),
            Role::Id => self.events.iter().find(|event| event.ids.contains(&unsigned)).map(|event| event.name.clone()),
            Role::Cgroup => cgroup(),
            Role::MapFlags => {
                let set: Vec<_> = role.constants().iter().filter(|(_, flag)| number & flag != 0).collect();
                let names = set.iter().map(|(name, _)| *name).collect::<Vec<_>>().join("|");
                (number != 0 && set.iter().map(|(_, flag)| flag).sum::<i128>() == number).then_some(names)
            }
            _ => None,
        }
    }

    pub fn text(&self, role: Role, text: &str) -> String {
        let (ledger, text) =
            (self.ledger(), if matches!(role, Role::Symbol | Role::Function) { short_name(text) } else { text });
        let named = match role {
            Role::File if text == ledger.executable => Some("workload"),
            Role::File => ledger.files.iter().find(|file| file.path == text).map(|file| file.name.as_str()),
            Role::CgroupPath => {
                ledger.cgroups.iter().find(|cgroup| cgroup.path == text).map(|cgroup| cgroup.name.as_str())
            }
            _ => None,
        };
        match named {
            Some(name) => name.to_owned(),
            None if text.is_empty() || text.contains([' ', '"']) => format!("{text:?}"),
            None => one_line(text).into_owned(),
        }
    }

    /// Shows what a path names in a row, if the row has it.
    pub fn show_in(&self, row: &Row, path: &Path) -> Option<String> {
        Some(self.show_value(row, path, &*row.value(path)?))
    }

    pub fn show_value(&self, row: &Row, path: &Path, value: &Value) -> String {
        self.show_of(Some(row), path.field_among(&row.table()), value)
    }

    /// Shows a whole value, with nothing masked.
    pub fn show(&self, field: FieldInfo, value: &Value) -> String {
        self.show_of(None, field, value)
    }

    /// Shows a value. If its row is given, addresses are shown as that row's symbols.
    pub fn show_of(&self, row: Option<&Row>, field: FieldInfo, value: &Value) -> String {
        const MOST_BYTES: usize = 32;
        let role = field.role;
        match value {
            Value::Bool(flag) => flag.to_string(),
            Value::Text(text) => self.text(role, text),
            Value::Bytes(bytes) if bytes.len() > MOST_BYTES => {
                format!("{}...({} bytes)", hex_bytes(&bytes[..MOST_BYTES]), bytes.len())
            }
            Value::Bytes(bytes) => hex_bytes(bytes),
            Value::List(items) => {
                format!("[{}]", items.iter().map(|item| self.show_of(row, field, item)).collect::<Vec<_>>().join(", "))
            }
            Value::Map(fields) => {
                let member = |(word, name, value)| format!("{word}={}", self.show_of(row, field.member(name), value));
                format!("{{{}}}", self.members(field, fields).into_iter().map(member).collect::<Vec<_>>().join(" "))
            }
            // The rest are numbers.
            _ => {
                let number = value.number().unwrap_or_default();
                let symbol = row.filter(|_| role == Role::Address).and_then(|row| row.symbol_at(number));
                let symbol = symbol.map(|symbol| match self.text(Role::Symbol, symbol.name.text()) {
                    name if field.is_code => name,
                    name => format!("{name}+{}", size(symbol.offset.into())),
                });
                symbol.or_else(|| self.name(role, number)).unwrap_or_else(|| match value {
                    _ if matches!(role, Role::Size | Role::Offset) => self.notation.length(self.region_of(row), number),
                    _ if role == Role::PageSize => self.notation.page_size(number),
                    Value::Hex(1..) => format!("{number:#x}"),
                    _ => number.to_string(),
                })
            }
        }
    }
}
