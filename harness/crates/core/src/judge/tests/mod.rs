//! The judge, tested with the text of a spec and made-up rows. No kernel takes part.

mod assertions;
mod invariants;
mod matchers;
mod recording;
mod reports;
mod selections;
mod verdicts;
