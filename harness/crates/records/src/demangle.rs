//! Demangles names as `perf` shows them: C++ in full, and Rust without its hash. A spec may leave out a C++ function's
//! types.

use crate::text::matches_pattern;
use cpp_demangle::DemangleOptions;
use std::borrow::Cow;
use std::fmt::{self, Write};

/// The name of a stub in the procedure linkage table ends with this.
pub const STUB_SUFFIX: &str = "@plt";
/// A short mangled name can expand to gigabytes, so a name that would exceed this length stays mangled.
const LONGEST: usize = 16 << 10;

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > LONGEST { Err(fmt::Error) } else { Ok(()) }
    }
}

pub fn demangled(name: &str) -> Cow<'_, str> {
    if !name.starts_with("_Z") && !name.starts_with("_R") {
        return name.into();
    }
    let (mangled, version) = name.split_at(name.find('@').unwrap_or(name.len()));
    rust(mangled).or_else(|| cpp(mangled)).map_or(name.into(), |plain| (plain + version).into())
}

fn rust(name: &str) -> Option<String> {
    // A name in Rust's legacy scheme looks like a C++ variable's, except for the hash at its end.
    let parsed = rustc_demangle::try_demangle(name).ok().filter(|_| name.starts_with("_R") || name.contains("17h"))?;
    let mut out = Bounded(String::new());
    write!(out, "{parsed:#}").ok().map(|()| out.0)
}

fn cpp(name: &str) -> Option<String> {
    let symbol = cpp_demangle::Symbol::new(name).ok()?;
    let mut out = Bounded(String::new());
    symbol.structured_demangle(&mut out, &DemangleOptions::new()).ok().map(|()| with_gnu_spelling(out.0))
}

/// Respells what `cpp_demangle` writes differently from GNU's demangler, which `perf` and `nm -C` use.
fn with_gnu_spelling(mut name: String) -> String {
    const SUFFIXES: [(&str, &str); 5] = [
        ("(unsigned int)", "u"),
        ("(long)", "l"),
        ("(unsigned long)", "ul"),
        ("(long long)", "ll"),
        ("(unsigned long long)", "ull"),
    ];
    // A number as a template's argument has a suffix in place of a cast.
    let mut from = name.find('<').unwrap_or(name.len());
    while let Some(start) = name[from..].find('(').map(|at| from + at) {
        from = start + 1;
        let Some((cast, suffix)) = SUFFIXES.into_iter().find(|(cast, _)| name[start..].starts_with(cast)) else {
            continue;
        };
        let rest = &name[start + cast.len()..];
        let number = &rest[..rest.find(|symbol: char| !symbol.is_ascii_digit() && symbol != '-').unwrap_or(rest.len())];
        if !number.is_empty() {
            name.replace_range(start..start + cast.len() + number.len(), &format!("{number}{suffix}"));
        }
    }
    let within = |start: &str| name.strip_prefix(start)?.strip_suffix(")}");
    let thunk = |kind: &str| Some(within("{virtual override thunk({")?.strip_prefix(kind)?.split_once(")}, ")?.1);
    let forms = [
        ("non-virtual thunk to", thunk("offset(")),
        ("virtual thunk to", thunk("virtual offset(")),
        ("vtable for", within("{vtable(")),
        ("VTT for", within("{vtt(")),
    ];
    let special = forms.into_iter().find_map(|(words, owner)| Some(format!("{words} {}", owner?)));
    special.unwrap_or(name)
}

/// Whether a pattern matches a symbol's name in any of its forms.
pub fn is_named(pattern: &str, name: &str) -> bool {
    // Every form is a part of the name, and finding a C++ name's short form takes long.
    pattern.split('*').all(|part| name.contains(part)) && forms(name).any(|form| matches_pattern(pattern, form))
}

/// Like [`is_named`], but `*` stands only for itself.
pub fn is_exactly(wanted: &str, name: &str) -> bool {
    name.contains(wanted) && forms(name).any(|form| form == wanted)
}

/// Lists a name in full, without the version that a library gives it, and in its short form.
fn forms(name: &str) -> impl Iterator<Item = &str> {
    let is_version = |version: &str| !name.ends_with(STUB_SUFFIX) && !version.contains([' ', '/', ':', '(']);
    let bare =
        memchr::memchr(b'@', name.as_bytes()).filter(|&at| is_version(&name[at..])).map_or(name, |at| &name[..at]);
    [name, bare].into_iter().chain(std::iter::once_with(|| short_name(bare)))
}

/// Returns the last identifier in a pattern, not counting a C++ function's parameters.
pub fn last_identifier(pattern: &str) -> &str {
    let mut words = short_name(pattern).rsplit(|symbol: char| !symbol.is_ascii_alphanumeric() && symbol != '_');
    words.find(|word| !word.is_empty()).unwrap_or_default()
}

/// Leaves out a C++ function's return type and parameters, and what follows them. Other names stay as they are.
pub fn short_name(name: &str) -> &str {
    let Some((head, tail)) = name.rsplit_once(')') else { return name };
    if !tail.is_empty() && !tail.starts_with(' ') || tail.contains(['>', ':']) {
        return name;
    }
    let Some(parameters) = last_outside_brackets(head, '(') else { return name };
    let name = &head[..parameters];
    // An operator's own name may have a space or an unpaired bracket.
    let scope = name.rfind("operator").map_or(name, |operator| &name[..operator]);
    last_outside_brackets(scope, ' ').map_or(name, |space| &name[space + 1..])
}

fn last_outside_brackets(text: &str, target: char) -> Option<usize> {
    let mut depth = 0;
    text.rfind(|symbol| {
        let is_found = symbol == target && depth == 0;
        depth += i32::from(")>}".contains(symbol)) - i32::from("(<{".contains(symbol));
        is_found
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_a_full_and_a_short_form() {
        for (mangled, full, short) in [
            ("_ZNK5space4Grid4fillEl", "space::Grid::fill(long) const", "space::Grid::fill"),
            ("_Z4walkIiEvPT_.cold", "void walk<int>(int*) [clone .cold]", "walk<int>"),
            ("_ZN12_GLOBAL__N_14fillEv", "(anonymous namespace)::fill()", "(anonymous namespace)::fill"),
            ("_ZN1AltERKS_", "A::operator<(A const&)", "A::operator<"),
            ("_Z3getI4polyILj1ELln2EEEvm", "void get<poly<1u, -2l> >(unsigned long)", "get<poly<1u, -2l> >"),
            ("_ZTV4Grid", "vtable for Grid", "vtable for Grid"),
            ("_ZThn8_N4Grid4fillEv", "non-virtual thunk to Grid::fill()", "Grid::fill"),
            ("_ZTv0_n24_N4Grid4fillEv", "virtual thunk to Grid::fill()", "Grid::fill"),
            ("_Znwm", "operator new(unsigned long)", "operator new"),
            ("_Znwm@plt", "operator new(unsigned long)@plt", "operator new(unsigned long)@plt"),
            ("_ZN4demo4fill17h0123456789abcdefE", "demo::fill", "demo::fill"),
            ("_RNvCs1234_4demo4fill", "demo::fill", "demo::fill"),
            ("_Zbroken", "_Zbroken", "_Zbroken"),
            ("fill.constprop.0", "fill.constprop.0", "fill.constprop.0"),
        ] {
            assert_eq!((&*demangled(mangled), short_name(full)), (full, short));
        }
    }
}
