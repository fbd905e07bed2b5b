//! A list of statements, which is printed in the kernel's style.

use super::Condition;

pub const LINE_LENGTH: usize = 110;
const TAB: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Block(Vec<Statement>);

#[derive(Clone, Debug)]
enum Statement {
    Line(String),
    /// A head such as `for (...)`, and what it governs.
    Nested(String, Block),
    Blank,
}

impl Block {
    pub fn of(line: impl Into<String>) -> Block {
        Block(vec![Statement::Line(line.into())])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn starts_with_comment(&self) -> bool {
        matches!(self.0.first(), Some(Statement::Line(line)) if line.starts_with("/*"))
    }

    pub fn line(&mut self, line: impl Into<String>) {
        self.0.push(Statement::Line(line.into()));
    }

    /// Starts a new paragraph.
    pub fn blank(&mut self) {
        if !matches!(self.0.last(), None | Some(Statement::Blank)) {
            self.0.push(Statement::Blank);
        }
    }

    pub fn append(&mut self, other: Block) {
        self.0.extend(other.0);
    }

    /// Adds `body` under a head such as `for (...)`. An empty body adds nothing.
    pub fn nest(&mut self, head: impl Into<String>, body: Block) {
        if !body.is_empty() {
            self.0.push(Statement::Nested(head.into(), body));
        }
    }

    /// Adds statements that run only if the condition holds. They join an `if` with the same condition just before.
    pub fn when(&mut self, condition: &Condition, body: Block) {
        match condition.constant() {
            Some(true) => self.append(body),
            Some(false) => {}
            None => match (format!("if ({condition})"), self.0.last_mut()) {
                (head, Some(Statement::Nested(same, earlier))) if head == *same => earlier.append(body),
                (head, _) => self.nest(head, body),
            },
        }
    }

    /// Makes the body of a loop that passes over the turns in which the condition does not hold.
    pub fn only_if(self, condition: &Condition) -> Block {
        let mut body = Block::default();
        if let [Statement::Line(line)] = &self.0[..]
            && let Some(counter) = line.strip_suffix("++;").filter(|_| condition.constant().is_none())
        {
            body.line(format!("{counter} += {condition};"));
        } else if self.0.len() == 1 {
            body.when(condition, self);
        } else {
            body.when(&condition.clone().negated(), Block::of("continue;"));
            body.append(self);
        }
        body
    }

    pub fn function(&self, signature: &str) -> String {
        let mut text = format!("{signature}\n{{\n");
        self.print(1, &mut text);
        text + "}\n"
    }

    fn print(&self, depth: usize, text: &mut String) {
        let margin = "\t".repeat(depth);
        for (index, statement) in self.0.iter().enumerate() {
            match statement {
                Statement::Blank if index + 1 == self.0.len() => {}
                Statement::Blank => text.push('\n'),
                Statement::Line(line) if line.starts_with("/*") => {
                    line.lines().for_each(|line| text.extend([&margin, line, "\n"]))
                }
                Statement::Line(line) => *text += &wrapped(line, depth),
                Statement::Nested(head, body) => {
                    let has_braces = !matches!(body.0[..], [Statement::Line(_)]);
                    *text += &wrapped(&format!("{head}{}", if has_braces { " {" } else { "" }), depth);
                    body.print(depth + 1, text);
                    text.extend(has_braces.then(|| format!("{margin}}}\n")));
                }
            }
        }
    }
}

/// Defines a struct or a union, on one line if it fits.
pub fn aggregate(head: &str, members: &[String]) -> String {
    let short = format!("{head} {{ {}; }};", members.join("; "));
    if short.len() <= LINE_LENGTH { short } else { format!("{head} {{\n\t{};\n}};", members.join(";\n\t")) }
}

/// Indents a line of code, and breaks it after commas and logical operators if it is too long.
pub fn wrapped(line: &str, depth: usize) -> String {
    let (mut text, mut rest, mut margin) = (String::new(), line, "\t".repeat(depth));
    loop {
        let room = LINE_LENGTH.saturating_sub(margin.len() + margin.matches('\t').count() * (TAB - 1));
        let places = break_places(rest);
        // A break outside of inner parentheses is best, unless it would leave the line mostly empty.
        let fitting = places.iter().rev().filter(|(at, _)| *at <= room);
        let best = fitting.min_by_key(|(at, nesting)| (*at < room / 3, *nesting)).or(places.first());
        let Some(&(at, _)) = best.filter(|_| rest.len() > room) else { return text + &margin + rest + "\n" };
        text.extend([&margin, &rest[..at], "\n"]);
        (rest, margin) = (&rest[at + 1..], "\t".repeat(depth) + "    ");
    }
}

/// Lists the spaces at which a line may be broken, each with its depth in parentheses.
fn break_places(line: &str) -> Vec<(usize, i32)> {
    let (mut places, mut nesting, mut is_in_string, mut is_escaped) = (Vec::new(), 0, false, false);
    for (at, symbol) in line.char_indices() {
        match symbol {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            '(' | '{' => nesting += 1,
            ')' | '}' => nesting -= 1,
            ' ' if [",", "&&", "||"].iter().any(|end| line[..at].ends_with(end)) => places.push((at, 2 * nesting)),
            ' ' if line[..at].ends_with('|') => places.push((at, 2 * nesting + 1)),
            _ => {}
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_body_of_several_lines_gets_braces() {
        let (mut block, mut inner) = (Block::default(), Block::default());
        inner.nest("if (a)", Block::of("b();"));
        block.nest("for (;;)", inner);
        block.nest("while (c)", Block::default());
        assert_eq!(block.function("void f(void)"), "void f(void)\n{\n\tfor (;;) {\n\t\tif (a)\n\t\t\tb();\n\t}\n}\n");
    }

    #[test]
    fn a_long_line_is_never_broken_inside_a_string() {
        let text = format!("\"{}\"", "a, \\\" && ".repeat(20));
        assert_eq!(wrapped(&format!("f(1, {text}, 2);"), 1), format!("\tf(1,\n\t    {text},\n\t    2);\n"));
    }
}
