//! Makes the rows that describe another recorder, in the names of the spec and of the recorder's file.

use super::{Evidence, OTHER_TASK, Row};
use crate::journal::{Call, CallKind, IoctlArgument, Open, ToolRun};
use crate::printed::{Format, Printed, fields as printed};
use crate::spec::results::{self, ResultKind, tool};
use crate::spec::syntax::scalar::errno_name;
use crate::spec::tool::ToolSpec;
use perfspec_records::abi::attr;
use perfspec_records::abi::event_names::Generic;
use perfspec_records::abi::fields::{self, FieldInfo, Role};
use perfspec_records::value::{Fields, Value};
use perfspec_workloads::ioctl;
use rustc_hash::FxHashMap;

type Members = Vec<(FieldInfo, Option<Value>)>;

fn present(members: Members) -> Fields {
    members.into_iter().filter_map(|(field, value)| Some((field.name.into(), value?))).collect()
}

impl Evidence<'_> {
    /// Whether a file that was mapped is known to have a symbol that fits this pattern.
    pub fn has_symbol(&self, pattern: &str) -> bool {
        self.replay.symbolizer().is_some_and(|symbolizer| symbolizer.has(pattern))
    }

    /// Returns the attrs of the recorder's file, then its calls, and then what each command printed.
    pub(super) fn tool_rows(&self, spec: &ToolSpec, run: &ToolRun) -> Vec<Row> {
        let mut all: Vec<(&'static ResultKind, Fields)> = Vec::new();
        for event in &self.events {
            let leader =
                event.leader.and_then(|leader| self.events.get(leader)).map(|leader| Value::text(&leader.name));
            let names = present(vec![(fields::EVENT, Some(Value::text(&event.name))), (tool::LEADER, leader)]);
            all.push((&tool::FILE_ATTR, [names, results::attr_fields(&event.attr)].concat()));
        }
        let calls = run.calls.as_deref().unwrap_or_default();
        let names = self.names_of_opens(calls);
        all.extend((0..calls.len()).filter_map(|index| self.call_row(calls, index, &names)));
        for (command, ran) in spec.commands().zip(&run.commands) {
            let by = || vec![(printed::BY.name.into(), Value::text(&command.name))];
            let Printed { rows, messages } = command.format.parse(&ran.stdout, &ran.stderr);
            all.extend(
                rows.into_iter().map(|row| (&tool::PRINTED, [by(), self.in_spec_terms(row, &command.format)].concat())),
            );
            let line = |line: String| vec![(printed::LINE.name.into(), Value::text(line.trim()))];
            all.extend(messages.into_iter().map(|message| (&tool::MESSAGE, [by(), line(message)].concat())));
        }
        let row = |(sequence, (kind, fields))| {
            let mut row = Row::of_fields(kind, sequence, fields);
            let name = row.get(fields::EVENT).and_then(Value::as_str);
            row.event = self.events.iter().position(|event| Some(event.name.as_str()) == name);
            row
        };
        (self.journal.observations.len()..).zip(all).map(row).collect()
    }

    /// Names the event of each open that was used: as the recorder's file does, or else by its standard name.
    fn names_of_opens(&self, calls: &[Call]) -> FxHashMap<usize, String> {
        let mut ids = FxHashMap::default();
        for call in calls.iter().filter(|call| call.result == 0) {
            if let CallKind::Ioctl { open, request: ioctl::ID, argument: IoctlArgument::Number(id) } = call.kind {
                ids.insert(open, id);
            }
        }
        let name = |(index, call): (usize, &Call)| {
            let Open { attr, .. } = call.open().filter(|open| open.is_used)?;
            let by_id = self.events.iter().find(|event| ids.get(&index).is_some_and(|id| event.ids.contains(id)));
            let is_alike = |other: &attr::Attr| {
                [attr::TYPE, attr::CONFIG, attr::CONFIG1].iter().all(|&field| other.get(field) == attr.get(field))
            };
            let in_file =
                by_id.or_else(|| self.events.iter().find(|event| !ids.contains_key(&index) && is_alike(&event.attr)));
            let standard = Generic { kind: attr.get(attr::TYPE), config: attr.get(attr::CONFIG) }.name();
            // An event that a recorder keeps for itself must not pass for one of its file.
            let standard = standard.filter(|_| self.events.is_empty());
            Some((index, in_file.map(|event| event.name.as_str()).or(standard)?.to_owned()))
        };
        calls.iter().enumerate().filter_map(name).collect()
    }

    fn call_row(
        &self,
        calls: &[Call],
        index: usize,
        names: &FxHashMap<usize, String>,
    ) -> Option<(&'static ResultKind, Fields)> {
        let (Call { time, result, kind }, name) = (&calls[index], |open: usize| names.get(&open).map(Value::text));
        let number = |number: u64| Some(Value::Unsigned(number));
        let (kind, open, own) = match kind {
            CallKind::Open(Open { attr, leader, flags, is_used, .. }) => {
                let leader = leader.map(|leader| name(leader).unwrap_or_else(|| Value::text(OTHER_TASK)));
                let own = vec![
                    (tool::LEADER, leader),
                    (tool::FLAGS, number(*flags)),
                    (tool::USED, Some(Value::Bool(*is_used))),
                    (tool::TRACK_TASK, Some(Value::Bool(attr.has(attr::TASK)))),
                ];
                let of_attr = results::attr_fields(attr).into_iter().filter(|(name, _)| name != attr::TASK.name);
                (&tool::OPEN, index, present(own).into_iter().chain(of_attr).collect())
            }
            &CallKind::Mmap { open, len, offset, prot } => (
                &tool::MMAP,
                open,
                present(vec![
                    (tool::LEN, number(len)),
                    (tool::OFFSET, number(offset)),
                    (tool::PROT, number(prot.into())),
                ]),
            ),
            CallKind::Ioctl { open, request, argument } => {
                let known = ioctl::ALL.iter().find(|(_, known)| known == request);
                let request =
                    Value::text(known.map_or_else(|| format!("{request:#x}"), |(name, _)| (*name).to_owned()));
                let argument = match argument {
                    &IoctlArgument::Number(value) => (tool::ARG, number(value)),
                    &IoctlArgument::Event(other) => (tool::TO, name(other)),
                    IoctlArgument::Text(text) => (tool::TEXT, Some(Value::text(text))),
                };
                (&tool::IOCTL, *open, present(vec![(tool::REQUEST, Some(request)), argument]))
            }
            CallKind::Read { .. } | CallKind::Close { .. } => return None,
        };
        let &Open { pid, cpu, .. } = calls.get(open)?.open()?;
        let task = (pid != -1).then(|| Value::text(self.task(pid.into()).map_or(OTHER_TASK, |task| &task.name)));
        let errno = (-4095..0).contains(result).then(|| Value::text(errno_name(-*result as i32)));
        let mut all = present(vec![
            (fields::EVENT, name(open)),
            (fields::TASK, task),
            (tool::TARGET, Some(Value::Signed(pid.into()))),
            (fields::CPU, Some(u64::try_from(cpu).map_or(Value::Signed(cpu.into()), Value::Unsigned))),
            (fields::TIME, number(*time)),
            (tool::ERRNO, errno),
        ]);
        self.renumber_cpus(&mut all);
        Some((kind, [all, own].concat()))
    }

    /// Adds the task's name and renumbers the CPU. A report names a file without its folder, so the folder is put back.
    fn in_spec_terms(&self, mut row: Fields, format: &Format) -> Fields {
        let (ledger, number) =
            (self.ledger(), |field: FieldInfo| perfspec_records::value::field(&row, field.name)?.number());
        if let Some(tid) = number(fields::TID).filter(|_| self.has_ledger()) {
            let task = self.task(tid).filter(|task| number(fields::PID).is_none_or(|pid| pid == task.pid.into()));
            row.push((fields::TASK.name.into(), Value::text(task.map_or(OTHER_TASK, |task| &task.name))));
        }
        self.renumber_cpus(&mut row);
        for (name, value) in &mut row {
            let whole = match fields::find(printed::OF_REPORT.iter().copied(), name).role {
                Role::File if *format == Format::Report => {
                    let mut paths = ledger.files.iter().map(|file| &file.path).chain([&ledger.executable]);
                    paths.find(|path| path.rsplit('/').next() == value.as_str())
                }
                // `perf stat` names a cgroup as it was given, which may be without the leading slash.
                Role::CgroupPath => ledger
                    .cgroups
                    .iter()
                    .map(|cgroup| &cgroup.path)
                    .find(|path| path.strip_prefix('/') == value.as_str()),
                _ => None,
            };
            whole.into_iter().for_each(|path| *value = Value::text(path));
        }
        row
    }
}
