//! Names the ids that the ioctls `ID` and `QUERY_BPF` return, since the kernel assigns different ids in each run.

use super::{OTHER_TASK, Row};
use crate::spec::{Spec, results};
use perfspec_records::abi::{fields, number_at};
use perfspec_records::capture::Event;
use perfspec_records::value::Value;
use perfspec_workloads::ioctl;
use perfspec_workloads::script::Action;
use std::collections::HashMap;

pub fn add_names(spec: &Spec, events: &[Event], rows: &mut [Row]) {
    let mut requests = HashMap::new();
    spec.script.walk(&mut |step, _| {
        if let (Action::Ioctl { request, .. }, None) = (&step.action, step.fails) {
            requests.extend(spec.names.sites[step.id as usize].name.as_deref().map(|name| (name, *request)));
        }
    });
    let name_of = |row: &Row| Some(row.get(results::NAME)?.as_str()?.to_owned());
    let loaded = rows.iter().filter(|row| row.get(fields::PROGRAM_TAG).is_some());
    let programs: HashMap<i128, String> =
        loaded.filter_map(|row| row.number(fields::PROGRAM_ID).zip(name_of(row))).collect();
    for row in rows {
        let half = |index: usize| number_at(&row.bytes, 4 * index, 4);
        let names: Vec<Option<&String>> = match name_of(row).and_then(|name| requests.get(name.as_str())) {
            Some(&ioctl::ID) => {
                let event = |id| events.iter().find(|event| event.ids.contains(&id)).map(|event| &event.name);
                number_at(&row.bytes, 0, 8).map(event).into_iter().collect()
            }
            // `struct perf_event_query_bpf` holds the capacity, the number of ids, and then the ids.
            Some(&ioctl::QUERY_BPF) => {
                let ids = (2..).map_while(half).take(half(1).unwrap_or(0) as usize);
                ids.map(|id| programs.get(&id.into())).collect()
            }
            _ => continue,
        };
        let names: Vec<&str> = names.into_iter().map(|name| name.map_or(OTHER_TASK, String::as_str)).collect();
        if !names.is_empty() {
            row.fields.push((results::IDS.name.into(), Value::text(names.join(", "))));
        }
    }
}
