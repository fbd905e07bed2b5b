//! Parses the option `symbols` of a `map` step, which gives names to a region's code.

use crate::spec::names::{Binding, SymbolSpec};
use crate::spec::syntax::{Key, Kind, Node, Parsed, Problem, Problems, Shape, Table, entries, key, scalar};
use perfspec_workloads::code::{self, FUNCTION_SIZE, Function};

const BINDINGS: &[(&str, Binding)] = &[("global", Binding::Global), ("weak", Binding::Weak), ("local", Binding::Local)];

pub const KEYS: &[Key] = &[
    key(
        "at",
        Shape::Text,
        "Where the symbol starts: at the region's copy of a built-in function, or at an offset in the region.",
    ),
    key("size", Shape::Number, "The symbol's size in bytes. Default: 128, the size of a built-in function."),
    key("binding", Shape::Words(|| scalar::names(BINDINGS)), "The symbol's ELF binding. Default: `global`."),
    key("dynamic", Shape::Flag, "Puts the symbol in .dynsym instead of .symtab."),
];

/// Parses the symbols of a region of `len` bytes. `true` gives each built-in function its own name.
pub(super) fn parse(node: &Node, len: u64, problems: &Problems) -> Parsed<Vec<SymbolSpec>> {
    let plain = |name: &str, offset| SymbolSpec {
        name: name.to_owned(),
        offset,
        size: FUNCTION_SIZE,
        binding: Binding::Global,
        is_dynamic: false,
    };
    if !matches!(node.kind, Kind::Map(_)) {
        let all = (0..).zip(code::NAMES).map(|(index, name)| plain(name, index * FUNCTION_SIZE));
        return Ok(if scalar::flag(node)? { all.collect() } else { Vec::new() });
    }
    let offset = |node: &Node| match node.as_str().filter(|text| text.starts_with(char::is_alphabetic)) {
        Some(name) => Function::named(name)
            .map(Function::offset)
            .ok_or_else(|| Problem::unknown(node, "function", name, code::NAMES)),
        None => scalar::within(0..=len - 1)(node),
    };
    let symbol = |(name, key, value): (String, &Node, &Node)| {
        if name.is_empty() || name.contains(char::is_control) {
            problems.add(Problem::wrong_value(key, "a symbol needs a name without control characters"));
        }
        let table = Table::short(value, KEYS, format!("the symbol `{name}`"), problems);
        Some(SymbolSpec {
            size: table.get("size", scalar::within(0..=len)).unwrap_or(FUNCTION_SIZE),
            binding: table
                .get("binding", |node| scalar::word(node, "binding", "", BINDINGS))
                .unwrap_or(Binding::Global),
            is_dynamic: table.flag("dynamic"),
            ..plain(&name, table.need("at", offset)?)
        })
    };
    Ok(entries(node)?.into_iter().filter_map(symbol).collect())
}
