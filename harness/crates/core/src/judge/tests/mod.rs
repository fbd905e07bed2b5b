//! The judge, tested with the text of a spec and made-up rows. No kernel takes part.

mod assertions;
mod incomparable;
mod invariants;
mod known_bugs;
mod laws;
mod loss;
mod matchers;
mod mutation;
mod recording;
mod reports;
mod selections;
mod verdicts;
