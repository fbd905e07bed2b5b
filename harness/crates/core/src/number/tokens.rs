//! Splits an expression into operands and operators.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A number or a name, trimmed. It may contain spaces, as in `16 KiB`.
    Operand(&'a str),
    Operator(Operator),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Divide,
    ShiftRight,
    Or,
}

/// Splits the text into tokens. An operand extends to the next operator, so two operands never follow each other.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let operand = |text| Some(str::trim(text)).filter(|text| !text.is_empty()).map(Token::Operand);
    let (mut tokens, mut start) = (Vec::new(), 0);
    for (at, symbol) in text.char_indices() {
        let operator = match symbol {
            '+' => Operator::Plus,
            '*' => Operator::Times,
            _ if at < start => continue,
            '/' => Operator::Divide,
            '>' if text[at..].starts_with(">>") => Operator::ShiftRight,
            '|' => Operator::Or,
            // A name may contain `-` and a number may start with it, so subtraction needs a space on both sides.
            '-' if text[..at].ends_with(' ') && text[at + 1..].starts_with(' ') => Operator::Minus,
            _ => continue,
        };
        tokens.extend(operand(&text[start..at]));
        tokens.push(Token::Operator(operator));
        start = at + if operator == Operator::ShiftRight { 2 } else { 1 };
    }
    tokens.extend(operand(&text[start..]));
    tokens
}

#[cfg(test)]
mod tests {
    use super::Operator::*;
    use super::Token::{Operand, Operator};
    use super::tokens;

    #[test]
    fn only_a_minus_between_spaces_subtracts() {
        assert_eq!(tokens("big-heap - -1"), [Operand("big-heap"), Operator(Minus), Operand("-1")]);
        assert_eq!(
            tokens(" 2*16 KiB+é|~1 "),
            [
                Operand("2"),
                Operator(Times),
                Operand("16 KiB"),
                Operator(Plus),
                Operand("é"),
                Operator(Or),
                Operand("~1")
            ]
        );
        assert_eq!(
            tokens("a>>2/b"),
            [Operand("a"), Operator(ShiftRight), Operand("2"), Operator(Divide), Operand("b")]
        );
        assert_eq!(tokens("+ +"), [Operator(Plus), Operator(Plus)]);
    }
}
