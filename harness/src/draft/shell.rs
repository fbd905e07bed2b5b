//! Splits a command line as a shell would, and refuses whatever a shell would act on. A program must never get a
//! redirection or a pattern as its argument.

use anyhow::{Context, Result, bail, ensure};

/// One word of the line.
#[derive(Default)]
pub struct Word {
    pub text: String,
    /// The same text with a NUL in place of each quoted character, so that only unquoted shell syntax is left.
    bare: String,
}

const REMEDY: &str = "Quote it to pass it on as it is, or give the program as sh -c '...' to have a shell read it";

pub fn split(line: &str) -> Result<Vec<Word>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<Word>, None);
    let mut symbols = line.trim().trim_start_matches("$ ").chars().peekable();
    while let Some(symbol) = symbols.next() {
        let mut add = |symbol: char, is_quoted: bool| {
            let word = word.get_or_insert_default();
            word.text.push(symbol);
            word.bare.push(if is_quoted { '\0' } else { symbol });
        };
        match (quote, symbol) {
            (Some(open), _) if symbol == open => quote = None,
            (Some('\''), _) => add(symbol, true),
            (_, '\\') => match symbols.next().context("the command ends with a backslash")? {
                '\n' => {}
                '\r' if symbols.next_if_eq(&'\n').is_some() => {}
                next if quote.is_none() || "$`\"\\".contains(next) => add(next, true),
                next => [symbol, next].into_iter().for_each(|symbol| add(symbol, true)),
            },
            (_, '$' | '`') | (None, '<' | '>' | '|' | '&' | ';' | '(' | ')') => {
                bail!("`{symbol}` in the command is a shell's syntax, and no shell reads the command. {REMEDY}")
            }
            (Some(_), _) => add(symbol, true),
            (None, '\'' | '"') => {
                quote = Some(symbol);
                word.get_or_insert_default().bare.push('\0');
            }
            (None, '\n' | '\r') => bail!("the command has a second line; give one command"),
            (None, ' ' | '\t') => words.extend(word.take()),
            (None, '#') if word.is_none() => while symbols.next_if(|&next| next != '\n').is_some() {},
            (None, _) => {
                let word = word.get_or_insert_default();
                word.text.push(symbol);
                word.bare.push(symbol);
            }
        }
    }
    ensure!(quote.is_none(), "the command has a quote that is not closed");
    Ok(words.into_iter().chain(word).collect())
}

impl Word {
    /// Returns the name and the value, if a shell would take this word for `NAME=VALUE`.
    pub fn assignment(&self) -> Option<(&str, &str)> {
        let (name, value) = self.text.split_once('=')?;
        let is_name = name.chars().all(|symbol| symbol.is_ascii_alphanumeric() || symbol == '_');
        (is_name && name.starts_with(|first: char| !first.is_ascii_digit())).then_some((name, value))
    }

    /// Refuses a word that a shell would expand: a pattern of file names, a list in braces, or a home folder.
    pub fn refuse_expansion(&self) -> Result<()> {
        let bare = &self.bare;
        let within = |open, close| bare.split_once(open).and_then(|(_, rest)| Some(rest.rsplit_once(close)?.0));
        let is_pattern = bare.contains(['*', '?']) || within('[', ']').is_some();
        let is_list = within('{', '}').is_some_and(|inside| inside.contains(',') || inside.contains(".."));
        let has_home =
            bare.starts_with('~') || (self.assignment().is_some() && (bare.contains("=~") || bare.contains(":~")));
        ensure!(
            !(is_pattern || is_list || has_home),
            "a shell would expand `{}`, and no shell reads the command. {REMEDY}",
            self.text
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments(line: &str) -> Result<Vec<String>> {
        split(line)?.into_iter().map(|word| word.refuse_expansion().map(|()| word.text)).collect()
    }

    #[test]
    fn what_a_shell_would_act_on_is_refused() {
        let lines = [
            "a < b",
            "a >b",
            "a 2>&1",
            "a | b",
            "a; b",
            "a && b",
            "a &",
            "(a)",
            "a $B",
            "a \"$B\"",
            "a ${B}",
            "a $(b)",
            "a `b`",
            "a \"`b`\"",
            "a $'b'",
            "a *.c",
            "a b?",
            "a [bc]",
            "a {b,c}",
            "a {1..3}",
            "a ~",
            "a ~/b",
            "A=~/b a",
            "A=b:~/c a",
            "a\nb",
            "a # b\nc",
            "a 'b",
            "a \\",
        ];
        for line in lines {
            assert!(arguments(line).is_err(), "{line}");
        }
    }

    #[test]
    fn quoted_syntax_is_text() {
        let line = "a '<' \"| *\" \\; '$B' \"\\$B\\n\" '' {} [ b~ ''~ b#c \\\n  'x\ny' # > comment\n";
        let wanted = ["a", "<", "| *", ";", "$B", "$B\\n", "", "{}", "[", "b~", "~", "b#c", "x\ny"];
        assert_eq!(arguments(line).unwrap(), wanted);
    }
}
