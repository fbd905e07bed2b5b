//! Folds runs of lines that differ only in numbers that move in even steps.

use crate::judge::evidence::naming::size;

/// Lines that take turns fold too, up to this many.
const LONGEST_TURN: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    /// A number that may move from line to line. An offset is shown as a size.
    Number {
        value: i128,
        is_offset: bool,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line(Vec<Piece>);

impl Line {
    pub fn text(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Piece::Text(last)) => last.push_str(text),
            _ => self.0.push(Piece::Text(text.to_owned())),
        }
    }

    pub fn number(&mut self, value: i128, is_offset: bool) {
        self.0.push(Piece::Number { value, is_offset });
    }

    /// Returns how far each number moves from here to `next`, if nothing else differs.
    fn steps_to(&self, next: &Line) -> Option<Vec<i128>> {
        let step = |pair| match pair {
            (&Piece::Number { value: from, .. }, &Piece::Number { value: to, .. }) => Some(to - from),
            (one, other) => (one == other).then_some(0),
        };
        (self.0.len() == next.0.len()).then(|| self.0.iter().zip(&next.0).map(step).collect())?
    }

    fn render(&self, steps: &[i128], times: usize) -> String {
        let token = |(index, token): (usize, &Piece)| match (token, steps.get(index)) {
            (Piece::Text(text), _) => text.clone(),
            (&Piece::Number { value, is_offset }, step) => {
                let show = |number: i128| if is_offset { size(number) } else { number.to_string() };
                match step {
                    Some(&step) if step != 0 => {
                        format!("{}..{} step {}", show(value), show(value + step * (times as i128 - 1)), show(step))
                    }
                    _ => show(value),
                }
            }
        };
        self.0.iter().enumerate().map(token).collect::<String>().trim_end().to_owned()
    }
}

/// Takes time in proportion to the lines: each run is scanned once for each length of turn.
pub fn fold(mut lines: &[Line]) -> String {
    let mut text = String::new();
    while !lines.is_empty() {
        let runs = (1..=LONGEST_TURN)
            .rev()
            .map(|turn| (turn, repeats(lines, turn)))
            .filter(|&(turn, times)| turn == 1 || times > 2);
        let (turn, times) = runs.max_by_key(|&(turn, times)| turn * times).unwrap_or((1, 1));
        let line = |index: usize| {
            let steps = lines.get(index + turn).filter(|_| times > 1).and_then(|next| lines[index].steps_to(next));
            lines[index].render(&steps.unwrap_or_default(), times)
        };
        text += &match (turn, times) {
            (1, 1) => format!("{}\n", line(0)),
            (1, _) => format!("{}  x{times}\n", line(0)),
            _ => format!(
                "in turn, x{times}:\n{}",
                (0..turn).map(|index| format!("  {}\n", line(index))).collect::<String>()
            ),
        };
        lines = &lines[turn * times..];
    }
    text
}

/// Returns how many times the first `turn` lines come, counting themselves.
fn repeats(lines: &[Line], turn: usize) -> usize {
    let steps = |index: usize| lines[index].steps_to(lines.get(index + turn)?);
    let Some(first) = (0..turn.min(lines.len())).map(steps).collect::<Option<Vec<_>>>() else { return 1 };
    let even = (0..lines.len()).take_while(|&index| steps(index).as_ref() == Some(&first[index % turn])).count();
    1 + even / turn
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folded(lines: &[(&str, i128)]) -> String {
        let line = |&(name, offset): &(&str, i128)| {
            Line(vec![Piece::Text(format!("{name}+")), Piece::Number { value: offset, is_offset: true }])
        };
        fold(&lines.iter().map(line).collect::<Vec<_>>())
    }

    #[test]
    fn a_gap_or_a_repeat_breaks_a_run() {
        assert_eq!(folded(&[("a", 0), ("a", 4096), ("a", 8192), ("a", 12288)]), "a+0..12K step 4K  x4\n");
        assert_eq!(folded(&[("a", 0), ("a", 4096), ("a", 12288)]), "a+0..4K step 4K  x2\na+12K\n");
        assert_eq!(folded(&[("a", 8), ("a", 8), ("b", 8)]), "a+8  x2\nb+8\n");
    }

    #[test]
    fn lines_that_take_turns_fold_together() {
        let lines = [("a", 0), ("b", 5), ("a", 2), ("b", 5), ("a", 4), ("b", 5), ("a", 6)];
        assert_eq!(folded(&lines), "in turn, x3:\n  a+0..4 step 2\n  b+5\na+6\n");
    }
}
