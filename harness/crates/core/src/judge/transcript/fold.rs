//! Folds runs of lines that differ only in numbers that move in even steps.

use super::rows::{Line, RowRun};

/// A cycle of lines that repeat in turn is folded too, if it has at most this many lines.
const LONGEST_TURN: usize = 4;

/// Tracks how far the open lines repeat as a cycle of one given length.
#[derive(Default)]
struct Repeats {
    /// For each line of the first turn, how far its numbers move in the second turn.
    steps: Vec<Vec<i128>>,
    /// The number of lines that have followed those steps.
    even: usize,
    is_over: bool,
}

/// Folds lines as they arrive. Only the first few and the last few lines of a long run stay in memory.
#[derive(Default)]
pub struct RunFolder {
    runs: Vec<RowRun>,
    /// The lines since the last finished run, except for `dropped` lines from their middle.
    open: Vec<Line>,
    dropped: usize,
    turns: [Repeats; LONGEST_TURN],
}

impl RunFolder {
    pub fn push(&mut self, line: Line) {
        const KEPT: usize = 2 * LONGEST_TURN;
        for (turn, repeats) in (1..=self.open.len()).zip(&mut self.turns).filter(|(_, repeats)| !repeats.is_over) {
            let earlier = &self.open[self.open.len() - turn];
            let steps = earlier.steps_to(&line).filter(|_| repeats.even >= turn || earlier.can_start_run(&line));
            repeats.is_over = steps.is_none()
                || (repeats.even >= turn && steps.as_ref() != Some(&repeats.steps[repeats.even % turn]));
            repeats.steps.extend(steps.filter(|_| repeats.even < turn));
            repeats.even += usize::from(!repeats.is_over);
        }
        self.open.push(line);
        if self.turns.iter().all(|repeats| repeats.is_over) {
            self.close_run();
        } else if self.open.len() > 3 * KEPT {
            self.dropped += self.open.drain(KEPT..2 * KEPT).count();
        }
    }

    /// Finishes the run that covers the most open lines, and starts again with the remaining lines.
    fn close_run(&mut self) {
        let mut turns = std::mem::take(&mut self.turns);
        let runs = (1..=LONGEST_TURN).rev().map(|turn| (turn, 1 + turns[turn - 1].even / turn));
        let longest = runs.filter(|&(turn, times)| turn == 1 || times > 2).max_by_key(|&(turn, times)| turn * times);
        let (turn, times) = longest.unwrap_or((1, 1));
        let mut lines = std::mem::take(&mut self.open);
        let rest = lines.split_off(turn * times - std::mem::take(&mut self.dropped));
        let steps = std::mem::take(&mut turns[turn - 1].steps).into_iter().chain([Vec::new()]);
        let lines = lines.into_iter().zip(steps).take(turn).map(|(line, steps)| line.with_steps(&steps));
        self.runs.push(RowRun { lines: lines.collect(), times });
        rest.into_iter().for_each(|line| self.push(line));
    }

    pub fn finish(mut self) -> Vec<RowRun> {
        while !self.open.is_empty() {
            self.close_run();
        }
        self.runs
    }

    /// Adds all the lines of another folder after this one's.
    pub fn append(&mut self, other: RunFolder) {
        for run in other.finish() {
            for time in 0..run.times {
                run.lines.iter().for_each(|line| self.push(line.at(time)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::rows::{Written, print};
    use super::*;

    fn line(region: &str, offset: i128) -> Line {
        let value = Written::Number { first: offset, step: 0, offset_in: Some(region.to_owned()), scale: None };
        Line { kind: "S".to_owned(), fields: vec![("at".to_owned(), value)], ..Line::default() }
    }

    fn printed(folder: RunFolder) -> String {
        print(&folder.finish()).replace("S  at=", "")
    }

    fn folded(lines: &[(&str, i128)]) -> String {
        let mut folder = RunFolder::default();
        lines.iter().for_each(|&(region, offset)| folder.push(line(region, offset)));
        printed(folder)
    }

    #[test]
    fn a_gap_or_a_repeat_breaks_a_run() {
        assert_eq!(folded(&[("a", 0), ("a", 4096), ("a", 8192), ("a", 12288)]), "a+0..12K step 4K  x4\n");
        assert_eq!(folded(&[("a", 0), ("a", 4096), ("a", 12288)]), "a+0..4K step 4K  x2\na+12K\n");
        assert_eq!(folded(&[("a", 8), ("a", 8), ("b", 8)]), "a+8  x2\nb+8\n");
    }

    #[test]
    fn a_long_run_is_not_kept_and_can_be_unfolded() {
        let mut folder = RunFolder::default();
        for index in 0..3001 {
            folder.push(line(["a", "b", "c"][index % 3], index as i128 * 1024));
            assert!(folder.open.len() < 32);
        }
        let mut again = RunFolder::default();
        again.append(folder);
        assert_eq!(
            printed(again),
            "in turn, x1000:\n  a+0..2997K step 3K\n  b+1K..2998K step 3K\n  c+2K..2999K step 3K\na+3000K\n"
        );
    }

    #[test]
    fn lines_that_take_turns_fold_together() {
        let lines = [("a", 0), ("b", 5), ("a", 2), ("b", 5), ("a", 4), ("b", 5), ("a", 6)];
        assert_eq!(folded(&lines), "in turn, x3:\n  a+0..4 step 2\n  b+5\na+6\n");
    }
}
