//! Why a case, or a part of it, is not exported.

use crate::host::NotRun;
use perfspec_core::spec::syntax::{Location, Source};
use perfspec_records::text::indented;

#[derive(Clone, Debug)]
pub struct Refusal {
    /// What cannot be exported, as in "the step `chase`".
    pub what: String,
    at: Option<Location>,
    help: Option<String>,
}

impl Refusal {
    pub fn of(what: impl Into<String>) -> Refusal {
        Refusal { what: what.into(), at: None, help: None }
    }

    pub fn at(at: Location, what: impl Into<String>) -> Refusal {
        Refusal::of(what).or_at(at)
    }

    /// Gives the refusal a place in the spec, unless it has a more exact one.
    pub fn or_at(self, at: Location) -> Refusal {
        Refusal { at: self.at.or(Some(at)), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Refusal {
        Refusal { help: Some(help.into()), ..self }
    }

    /// Writes the whole message, with the part of the spec that it is about.
    pub fn explain(&self, source: &Source) -> String {
        let excerpt = self.at.map(|at| source.excerpt(at, at, "").trim_end().to_owned());
        let lines = [
            Some(format!("cannot export {}", self.what)),
            excerpt,
            self.help.as_ref().map(|help| indented(help, "  ")),
        ];
        Vec::from_iter(lines.into_iter().flatten().filter(|line| !line.is_empty())).join("\n")
    }
}

impl From<NotRun> for Refusal {
    fn from(not_run: NotRun) -> Refusal {
        match not_run {
            NotRun::Skip(missing) => Refusal::of("an event that this machine cannot look up").help(format!(
                "a PMU's terms and `:P` are looked up on the host, also under `vm`, and there the event {missing}\n\
                 write it as a generic or raw event, such as `cycles:pp` or `rc1:p`, which need no lookup"
            )),
            NotRun::Invalid(problem) => Refusal::at(problem.at, format!("a spec with a mistake: {}", problem.message)),
            NotRun::Fault(message) => Refusal::of(format!("the case: {message}")),
        }
    }
}
