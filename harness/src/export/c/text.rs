//! Text as C takes it: in a string, a comment, a number or a name.

use std::collections::HashSet;
use std::fmt::Write;

/// Makes a string literal. All but plain ASCII is escaped, and so is what could start a trigraph.
pub fn string(text: impl AsRef<[u8]>) -> String {
    let mut literal = String::from('"');
    for &byte in text.as_ref() {
        match byte {
            b'"' | b'\\' | b'?' => literal.extend(['\\', byte as char]),
            b'\n' => literal += "\\n",
            b'\t' => literal += "\\t",
            b' '..=b'~' => literal.push(byte as char),
            _ => _ = write!(literal, "\\{byte:03o}"),
        }
    }
    literal + "\""
}

/// Makes a comment that no text can end, extend or turn around.
pub fn comment(text: &str) -> String {
    let is_safe = |symbol: char| symbol.is_alphanumeric() || (' '..='~').contains(&symbol);
    let line = |line: &str| {
        let plain: String = line
            .chars()
            .map(|symbol| if is_safe(symbol) { symbol.into() } else { symbol.escape_unicode().to_string() })
            .collect();
        let plain = plain.replace("*/", "* /").replace("/*", "/ *").replace("??/", "?? /");
        if plain.trim_end().ends_with('\\') { plain + " ." } else { plain }
    };
    match text.trim_end().split('\n').map(line).collect::<Vec<_>>().as_slice() {
        [only] => format!("/* {only} */"),
        lines => format!(
            "/*\n{} */",
            lines.iter().map(|line| format!("{}\n", format!(" * {line}").trim_end())).collect::<String>()
        ),
    }
}

/// Joins the words with spaces, in lines of at most `width` characters. A longer word gets a line of its own.
pub fn filled<'a>(words: impl IntoIterator<Item = &'a str>, width: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}

/// Writes a number in the form that shows most about it. The number must fit in 64 bits.
pub fn number(number: impl Into<i128>) -> String {
    const PAGE: i128 = 4096;
    const ROUND: i128 = 1000;
    match number.into() {
        number if number == i64::MIN.into() => format!("{:#x}", number as u64),
        number if number <= PAGE || (number % ROUND == 0 && number % PAGE != 0 && number < 1 << 48) => {
            number.to_string()
        }
        number if number % PAGE == 0 && number <= i32::MAX.into() => format!("{} * {PAGE}", number / PAGE),
        number if number < 1 << 28 => number.to_string(),
        number => format!("{number:#x}"),
    }
}

/// Puts an expression in parentheses, unless it can be the operand of any operator as it is.
pub fn operand(expression: &str) -> String {
    let mut depth = 0;
    let is_compound = expression.chars().any(|symbol| {
        depth += i32::from("([".contains(symbol)) - i32::from(")]".contains(symbol));
        depth == 0 && symbol == ' '
    });
    if is_compound { format!("({expression})") } else { expression.to_owned() }
}

/// Adds an offset to an expression.
pub fn sum(base: &str, offset: u64) -> String {
    if offset == 0 { base.to_owned() } else { format!("{base} + {}", number(offset)) }
}

/// Hands out identifiers, each only once.
#[derive(Default)]
pub struct Identifiers(HashSet<String>);

impl Identifiers {
    /// Makes `NAME_SUFFIX`. The suffix keeps a user's name apart from C's keywords and from libc's names.
    pub fn make(&mut self, name: &str, suffix: &str) -> String {
        /// `<signal.h>` defines macros that start with these.
        const TAKEN: [&str; 3] = ["si_", "sa_", "sigev_"];
        let plain: String = format!("{name}_{suffix}")
            .chars()
            .map(|symbol| if symbol.is_ascii_alphanumeric() { symbol.to_ascii_lowercase() } else { '_' })
            .collect();
        let is_usable = plain.starts_with(|first: char| first.is_ascii_alphabetic())
            && !TAKEN.iter().any(|taken| plain.starts_with(taken));
        self.unique(&format!("{}{plain}", if is_usable { "" } else { "the_" }))
    }

    /// Returns the identifier itself if it is free, and otherwise adds a number to it.
    pub fn unique(&mut self, identifier: &str) -> String {
        let mut candidates = [identifier.to_owned()].into_iter().chain((2..).map(|turn| format!("{identifier}{turn}")));
        candidates.find(|candidate| self.0.insert(candidate.clone())).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_string_or_comment() {
        assert_eq!(string("a\"b\\??/é\n1"), r#""a\"b\\\?\?/\303\251\n1""#);
        assert_eq!(comment("*/*/ ??/\r\u{202e}\\"), r"/* * / * / ?? /\u{d}\u{202e}\ . */");
    }

    #[test]
    fn names_that_look_alike_in_c_stay_apart() {
        let mut identifiers = Identifiers::default();
        let made = ["a-b", "a_b", "A_b", "si", "é"].map(|name| identifiers.make(name, "fd"));
        assert_eq!(made, ["a_b_fd", "a_b_fd2", "a_b_fd3", "the_si_fd", "the___fd"]);
    }

    #[test]
    fn numbers_show_pages_and_round_times() {
        let numbers =
            [-22, 4096, 4242, 16384, 10_000_000_000, 1 << 32, u64::MAX.into()].map(|value: i128| number(value));
        assert_eq!(numbers, ["-22", "4096", "4242", "4 * 4096", "10000000000", "0x100000000", "0xffffffffffffffff"]);
        assert_eq!(["4 * 4096", "f(a, b)", "(a) + (b)"].map(operand), ["(4 * 4096)", "f(a, b)", "((a) + (b))"]);
    }
}
