//! What every law works from: the spec, its steps and the evidence.

use crate::judge::evidence::{Evidence, Row};
use crate::judge::findings::Finding;
use crate::judge::transcript::Masks;
use crate::judge::{Compared, Failure, FailureKey};
use crate::spec::Spec;
use crate::spec::expect::Subject;
use perfspec_records::abi::fields::FieldInfo;
use perfspec_workloads::script::Action;

pub struct Laws<'s, 'a> {
    pub spec: &'s Spec,
    pub evidence: &'a Evidence<'a>,
    pub masks: Masks,
    /// The action of every step, including nested steps and those of other tasks.
    pub actions: Vec<&'s Action>,
}

impl<'a> Laws<'_, 'a> {
    /// Lists the event's observations of one subject.
    pub fn rows(&self, subject: Subject, event: usize) -> impl Iterator<Item = &'a Row> {
        self.evidence.results_of(subject).into_iter().filter(move |row| row.event == Some(event))
    }

    pub fn find<T>(&self, subject: Subject, event: usize, mut find: impl FnMut(&Row) -> Option<T>) -> Option<T> {
        self.evidence.find_map(subject, |row| if row.event == Some(event) { find(row) } else { None })
    }

    pub fn has_step(&self, test: impl Fn(&Action) -> bool) -> bool {
        self.actions.iter().copied().any(test)
    }

    pub fn has_ioctl(&self, requests: &[u64]) -> bool {
        self.has_step(|action| matches!(action, Action::Ioctl { request, .. } if requests.contains(request)))
    }

    /// Describes a broken law, and shows the field in the row that breaks it.
    pub fn broken(
        &self,
        law: &str,
        row: &Row,
        field: FieldInfo,
        wanted: impl Into<Compared>,
        seen: impl Into<Compared>,
    ) -> Option<Finding<'a>> {
        let (name, wanted, seen) = (&self.evidence.events[row.event?].name, wanted.into(), seen.into());
        let message = format!("{} was {seen}, not {wanted}, in a {} of event \"{name}\"", field.name, row.kind_name());
        // What a law wants is worked out from the run itself.
        let wanted = Compared { is_exact: false, ..wanted };
        let failure = Failure::new(FailureKey::law(law, name), message).comparing(wanted, seen);
        Finding::showing(failure, vec![row], field)
    }
}
