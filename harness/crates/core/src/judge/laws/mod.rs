//! What must hold whatever a workload does, for a spec that says `laws: true`. Each law first works out from the steps
//! where it applies.

mod counts;
mod records;
mod times;

use super::evidence::{Evidence, Row};
use super::findings::Finding;
use super::transcript::Masks;
use super::{Compared, Failure, FailureKey};
use crate::spec::Spec;
use crate::spec::expect::Subject;
use perfspec_records::abi::fields::{self, FieldInfo};
use perfspec_records::value::{Fields, Value};
use perfspec_workloads::script::Action;

struct Laws<'s, 'a> {
    spec: &'s Spec,
    evidence: &'a Evidence<'a>,
    masks: Masks,
    /// Every step's action, wherever it runs.
    actions: Vec<&'s Action>,
}

pub(super) fn check<'a>(spec: &Spec, evidence: &'a Evidence<'a>) -> Vec<Finding<'a>> {
    let mut actions = Vec::new();
    spec.script.walk(&mut |step, _| actions.push(&step.action));
    let laws = Laws { spec, evidence, masks: Masks::new(spec, evidence), actions };
    let all = [
        Laws::samples_add_up,
        Laws::group_agrees,
        Laws::twins_agree,
        Laws::running_is_within_enabled,
        Laws::enabled_is_within_the_run,
        Laws::enabled_covers_the_steps,
        Laws::records_are_the_ledgers,
        Laws::clock_is_the_chosen_one,
        Laws::timer_has_its_period,
        Laws::switches_are_of_their_kind,
    ];
    (0..spec.events.len()).flat_map(|event| all.map(|law| law(&laws, event))).flatten().collect()
}

impl<'a> Laws<'_, 'a> {
    /// Lists the event's rows of a subject that is not recorded.
    fn rows(&self, subject: Subject, event: usize) -> impl Iterator<Item = &'a Row> {
        self.evidence.results_of(subject).into_iter().filter(move |row| row.event == Some(event))
    }

    fn find<T>(&self, subject: Subject, event: usize, mut find: impl FnMut(&Row) -> Option<T>) -> Option<T> {
        self.evidence.find_map(subject, |row| if row.event == Some(event) { find(row) } else { None })
    }

    fn counter(&self, event: usize) -> Option<&'a Row> {
        self.rows(Subject::Counter, event).last()
    }

    fn has_step(&self, test: impl Fn(&Action) -> bool) -> bool {
        self.actions.iter().copied().any(test)
    }

    fn has_ioctl(&self, requests: &[u64]) -> bool {
        self.has_step(|action| matches!(action, Action::Ioctl { request, .. } if requests.contains(request)))
    }

    /// Describes a broken law, and shows the field in the row that breaks it.
    fn broken(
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

/// Gives the fields of a read, also where it is a part of a sample.
fn read_of(row: &Row) -> Option<&Fields> {
    match row.get(fields::READ) {
        Some(Value::Map(read)) => Some(read),
        _ => (row.subject() != Subject::Records).then_some(&row.fields),
    }
}
