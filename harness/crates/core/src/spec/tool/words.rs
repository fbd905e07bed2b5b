//! The placeholders in a command's arguments, such as `<workload>` or `mem:<heap+2 pages>:w`.

use crate::number::parse_size;
use crate::spec::fit::Fit;
use crate::spec::names::Names;
use crate::spec::syntax::{Node, Parsed, Problem, scalar};
use perfspec_arch::ROLES;
use perfspec_workloads::code::Function;

/// One argument of a command.
#[derive(Clone, Debug)]
pub struct Word(pub Vec<Piece>);

#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    Placeholder(Placeholder),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Placeholder {
    /// The command line that starts the workload.
    Workload,
    /// The path of the tool under test.
    Perf,
    /// The path of the data to read, or `-` if they come through a pipe.
    Input,
    /// The path of a FIFO to which `mark` steps write.
    Control,
    Address(u64),
    /// The thread id of the task with this name.
    Task(String),
    /// The path of the scratch file with this index.
    File(usize),
    /// The machine's number for this index among the usable CPUs.
    Cpu(usize),
    /// The time of the mark with this name.
    Mark(String),
    /// The path of the cgroup with this name, below the top of its hierarchy.
    Cgroup(String),
}

impl Word {
    /// `node` is the command that the word is part of.
    pub(super) fn parse(text: &str, node: &Node, names: &Names, fit: &Fit, is_of_recorder: bool) -> Parsed<Word> {
        let (mut pieces, mut rest) = (Vec::new(), text);
        while let Some((before, after)) = rest.split_once('<') {
            let is_name = |(name, _): &(&str, &str)| {
                let is_part = |symbol| scalar::is_name_symbol(symbol) || symbol == '+';
                let has_offset = |(region, offset): (&str, &str)| {
                    region.chars().all(is_part)
                        && (parse_size(offset, node.pages).is_some()
                            || offset.chars().all(|symbol| is_part(symbol) || symbol == '.'))
                };
                name.starts_with(char::is_alphabetic) && has_offset(name.split_once('+').unwrap_or((name, "0")))
            };
            pieces.push(Piece::Text(before.to_owned()));
            rest = match after.split_once('>').filter(is_name) {
                // An argument can need the text itself, as in a C++ name.
                _ if after.starts_with('<') => {
                    pieces.push(Piece::Text("<".to_owned()));
                    &after[1..]
                }
                Some((name, after)) => {
                    pieces.push(match placeholder(name, node, names, fit, is_of_recorder) {
                        Err(_) if ROLES.contains(&name) => {
                            Piece::Text(fit.register(node, name)?.unwrap_or(name).to_owned())
                        }
                        found => Piece::Placeholder(found?),
                    });
                    after
                }
                None => {
                    pieces.push(Piece::Text("<".to_owned()));
                    after
                }
            };
        }
        pieces.push(Piece::Text(rest.to_owned()));
        pieces.retain(|piece| !matches!(piece, Piece::Text(text) if text.is_empty()));
        Ok(Word(pieces))
    }
}

fn placeholder(name: &str, node: &Node, names: &Names, fit: &Fit, is_of_recorder: bool) -> Parsed<Placeholder> {
    let mut known = vec![("perf", Placeholder::Perf), ("workload", Placeholder::Workload)];
    known.extend([("input", Placeholder::Input), ("control", Placeholder::Control)]);
    known.extend(names.tasks.iter().map(|task| (task.as_str(), Placeholder::Task(task.clone()))));
    known.extend(names.files.iter().enumerate().map(|(index, file)| (file.name.as_str(), Placeholder::File(index))));
    known.extend(names.marks().map(|mark| (mark, Placeholder::Mark(mark.to_owned()))));
    known.extend(
        names.cgroups.iter().map(|path| (path.rsplit('/').next().unwrap_or(path), Placeholder::Cgroup(path.clone()))),
    );
    let mut meanings: Vec<_> =
        known.iter().filter(|(own, _)| *own == name).map(|(_, meaning)| meaning.clone()).collect();
    let (region, offset) = name.split_once('+').unwrap_or((name, "0"));
    if names.region_names().any(|known| known == region) {
        let code = fit.label(node, offset)?.or(Function::named(offset).map(|function| (function, 0)));
        let place =
            code.map_or_else(|| name.to_owned(), |(function, at)| format!("{region}+{}", function.offset() + at));
        meanings.push(Placeholder::Address(names.place(&node.with_text(&place))?.address));
    }
    meanings.extend(
        name.strip_prefix("cpu")
            .and_then(|index| index.parse::<u16>().ok())
            .map(|index| Placeholder::Cpu(index.into())),
    );
    let too_early =
        |what: &str| Err(Problem::conflict(node, format!("the recorder cannot use `<{name}>`, because {what}")));
    match &meanings[..] {
        [] => {
            let all = known.iter().map(|(name, _)| *name).chain(names.region_names()).chain(["cpu0"]);
            Err(Problem::unknown(node, "placeholder", name, all)
                .help("write `<<` for a `<` that starts no placeholder"))
        }
        [Placeholder::Input] if is_of_recorder => too_early("nothing has been recorded yet"),
        [Placeholder::Mark(_)] if is_of_recorder => too_early("the mark is set only later"),
        [Placeholder::Workload | Placeholder::Control] if !is_of_recorder => {
            Err(Problem::conflict(node, format!("only the recorder can use `<{name}>`")))
        }
        [only] => Ok(only.clone()),
        _ => Err(Problem::ambiguous(node, name)),
    }
}
