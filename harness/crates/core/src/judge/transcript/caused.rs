//! Picks the rows for the transcript of a case with another recorder. Such a recorder also sees the workload start and
//! end, and describes the machine, and those rows differ from one build or machine to the next.

use crate::judge::evidence::{Evidence, OTHER_TASK, Row};
use crate::printed::fields as printed;
use crate::spec::Spec;
use crate::spec::expect::Subject;
use perfspec_records::abi::fields::{self, FieldInfo};
use perfspec_records::value::Value;
use perfspec_workloads::code::Function;

/// Whether one of the spec's steps caused the row.
pub fn by_steps(row: &Row, spec: &Spec, evidence: &Evidence<'_>) -> bool {
    let text = |field: FieldInfo| row.get(field).and_then(Value::as_str);
    let address = |field: FieldInfo| row.number(field).and_then(|number| u64::try_from(number).ok());
    let is_in_region = || address(fields::ADDR).is_some_and(|addr| evidence.place(addr).is_some());
    let is_of_child = || text(fields::TASK).is_some_and(|task| task != OTHER_TASK && task != spec.names.tasks[0]);
    match (row.subject(), text(fields::TYPE)) {
        (Subject::Records | Subject::Printed, Some("FORK" | "EXIT" | "COMM")) => {
            is_of_child() && row.get(fields::FROM_PERF).is_none()
        }
        (Subject::Records | Subject::Printed, Some("MMAP" | "MMAP2")) => is_in_region(),
        (Subject::Records | Subject::Printed, Some(kind)) if kind != "SAMPLE" => false,
        (Subject::Records | Subject::Printed, _) => {
            match (address(fields::IP), text(printed::SYMBOL), text(printed::DSO)) {
                (Some(ip), ..) if evidence.function(ip).is_some() => true,
                (_, Some(name), _) if Function::named(name).is_some() || spec.names.has_symbol(name) => true,
                (.., Some(path)) if evidence.ledger().files.iter().any(|file| file.path == path) => true,
                (None, None, None) if address(fields::ADDR).is_none() => row.subject() == Subject::Printed,
                _ => is_in_region(),
            }
        }
        (subject, _) => !subject.is_of_tool(),
    }
}
