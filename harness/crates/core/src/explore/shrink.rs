//! Shrinks a spec for as long as it still shows the same symptom.

use super::answer::{self, Doubt};
use super::{load, reach};
use crate::judge::FailureKey;
use crate::needs::HAZARDOUS_TAG;
use crate::spec::steps::StepKind;
use crate::spec::steps::tasks::{AWAIT, MIGRATE, POST, SETTLE, SLEEP, WAIT};
use crate::spec::syntax::{Location, items, scalar};
use crate::yaml::{self, Kind, Node};
use perfspec_arch::Target;

/// A position in a document, as the index of an item or an entry at each level.
type Path = Vec<usize>;

/// Tries smaller and smaller specs, and returns the last one for which `shows` was true. `shows` is called only with
/// specs that load.
pub fn shrink<E>(document: &Node, target: Target, shows: impl FnMut(&str) -> Result<bool, E>) -> Result<String, E> {
    search(document, target, |_, _| true, shows)
}

/// Shrinks a spec that has these failures on the only kernel at hand. `shows` is called only with specs that a kernel
/// must pass if it passes the original.
pub fn shrink_keeping_answer<E>(
    document: &Node,
    target: Target,
    failures: &[FailureKey],
    shows: impl FnMut(&str) -> Result<bool, E>,
) -> Result<String, E> {
    search(document, target, |best, candidate| doubt(best, candidate, target, failures).is_none(), shows)
}

/// A step that stays in a shrunk spec only because the right answer might change without it.
#[derive(Debug, PartialEq, Eq)]
pub struct LeftStep {
    /// The step in one line, without its nested steps.
    pub step: String,
    pub doubt: Doubt,
}

/// Lists the steps that [`shrink_keeping_answer`] left in a spec although the spec `fails` without them too.
pub fn left_steps<E>(
    shrunk: &Node,
    target: Target,
    failures: &[FailureKey],
    mut fails: impl FnMut(&str) -> Result<bool, E>,
) -> Result<Vec<LeftStep>, E> {
    let (text, mut left) = (yaml::print_briefly(shrunk), Vec::new());
    for path in paths(shrunk) {
        let Some(step) = step_at(shrunk, &path) else { continue };
        for candidate in candidates(shrunk, shrunk, &path, target).iter().map(yaml::print_briefly) {
            if let Some(doubt) = doubt(&text, &candidate, target, failures)
                && fails(&candidate)?
            {
                left.push(LeftStep { step: in_one_line(step), doubt });
            }
        }
    }
    Ok(left)
}

/// `may_follow` says whether the second spec may be tried in place of the first.
fn search<E>(
    document: &Node,
    target: Target,
    may_follow: impl Fn(&str, &str) -> bool,
    mut shows: impl FnMut(&str) -> Result<bool, E>,
) -> Result<String, E> {
    let (mut best, mut best_text) = (document.clone(), yaml::print_briefly(document));
    let mut tried = std::collections::HashSet::new();
    loop {
        let before = best_text.clone();
        // Outer parts are removed before inner ones, and later parts before earlier ones, so that the remaining paths
        // stay valid.
        for depth in 1..=best.depth() {
            for path in paths(&best).into_iter().rev().filter(|path| path.len() == depth) {
                for candidate in candidates(document, &best, &path, target) {
                    let text = yaml::print_briefly(&candidate);
                    if !tried.contains(&text)
                        && may_follow(&best_text, &text)
                        && tried.insert(text.clone())
                        && shows(&text)?
                    {
                        (best, best_text) = (candidate, text);
                        break;
                    }
                }
            }
        }
        if best_text == before {
            return Ok(best_text);
        }
    }
}

/// Lists the specs that are smaller than `best` at this path, that load, and that are as safe to run as the original.
fn candidates(original: &Node, best: &Node, path: &[usize], target: Target) -> Vec<Node> {
    let smaller = smaller_at(best, path).into_iter().filter_map(|candidate| repaired(candidate, target));
    let smaller = smaller.filter(|candidate| reach::acts_as_given(original, candidate));
    let smaller = smaller.filter(|candidate| hazard(candidate) == hazard(original));
    smaller.filter(|candidate| candidate.weight() <= best.weight()).collect()
}

fn doubt(before: &str, after: &str, target: Target, failures: &[FailureKey]) -> Option<Doubt> {
    match (load(before, target).as_deref(), load(after, target).as_deref()) {
        (Ok([before]), Ok([after])) => answer::is_kept(before, after, failures).err(),
        _ => Some(Doubt::Setting),
    }
}

/// Returns the value at `path`, if it is a step.
fn step_at<'a>(document: &'a Node, path: &[usize]) -> Option<&'a Node> {
    let key = |depth: usize| key_at(document, &path[..depth]).and_then(Node::as_str);
    let list = (1..=path.len()).rev().find_map(key);
    let is_in_steps =
        matches!(key(1), Some("setup" | "workload")) && matches!(list, Some("setup" | "workload" | "steps"));
    at(document, path).filter(|node| is_in_steps && key(path.len()).is_none() && StepKind::of(node).is_some())
}

fn in_one_line(step: &Node) -> String {
    let nested = paths_outside(step, |_, _| false).into_iter();
    let mut nested = nested.filter(|path| key_at(step, path).and_then(Node::as_str) == Some("steps"));
    let step = nested.next().map_or_else(|| step.clone(), |path| changed(step, &path, None));
    // A list is printed on one line, and the step needs no braces in it.
    let line = yaml::print_briefly(&step.with(Kind::List(vec![step.clone()])));
    line[1..line.len() - "]\n".len()].to_owned()
}

/// Returns the keys that mark a spec as hazardous. A shrunk spec may still crash a kernel, so it must keep them.
fn hazard(document: &Node) -> (Option<&Node>, bool) {
    let value = |key| document.entry(key).map(|(_, value)| value);
    (
        value("hazardous_before"),
        value("tags").into_iter().flat_map(items).any(|tag| tag.as_str() == Some(HAZARDOUS_TAG)),
    )
}

fn children(node: &Node) -> Vec<&Node> {
    match &node.kind {
        Kind::List(items) => items.iter().collect(),
        Kind::Map(entries) => entries.iter().map(|(_, value)| value).collect(),
        _ => Vec::new(),
    }
}

/// Lists the paths of the values that may change. Nothing inside an indivisible value may.
fn paths(document: &Node) -> Vec<Path> {
    paths_outside(document, reach::is_indivisible)
}

/// Lists the paths inside `node`, without descending into a value for which `is_closed(key, value)` is true.
fn paths_outside(node: &Node, is_closed: fn(Option<&str>, &Node) -> bool) -> Vec<Path> {
    let below = |(index, child)| {
        let key = key_at(node, &[index]).and_then(Node::as_str);
        let inner = if is_closed(key, child) { Vec::new() } else { paths_outside(child, is_closed) };
        [Vec::new()].into_iter().chain(inner).map(move |rest| [vec![index], rest].concat())
    };
    children(node).into_iter().enumerate().flat_map(below).collect()
}

fn at<'a>(node: &'a Node, path: &[usize]) -> Option<&'a Node> {
    path.iter().try_fold(node, |node, &index| children(node).get(index).copied())
}

fn key_at<'a>(document: &'a Node, path: &[usize]) -> Option<&'a Node> {
    let (&index, parent) = path.split_last()?;
    if let Kind::Map(entries) = &at(document, parent)?.kind { Some(&entries.get(index)?.0) } else { None }
}

/// Returns a copy of `node` in which the value at `path` is replaced, or removed if `value` is `None`.
fn changed(node: &Node, path: &[usize], value: Option<&Node>) -> Node {
    let (mut copy, Some((&index, rest))) = (node.clone(), path.split_first()) else {
        return value.unwrap_or(node).clone();
    };
    match (&mut copy.kind, rest.is_empty() && value.is_none()) {
        (Kind::List(items), true) => _ = items.remove(index),
        (Kind::Map(entries), true) => _ = entries.remove(index),
        (Kind::List(items), false) => items[index] = changed(&items[index], rest, value),
        (Kind::Map(entries), false) => entries[index].1 = changed(&entries[index].1, rest, value),
        _ => {}
    }
    copy
}

fn is_step(node: &Node, kinds: &[StepKind]) -> bool {
    kinds.iter().any(|kind| options_of(node, kind).is_some())
}

/// Returns the options of `node`, if it is a step of this kind.
fn options_of<'a>(node: &'a Node, kind: &StepKind) -> Option<&'a Node> {
    StepKind::of(node).filter(|(own, _)| *own == kind)?.1
}

/// Lists the documents in which the value at `path` is removed or smaller, starting with the biggest change.
fn smaller_at(document: &Node, path: &[usize]) -> Vec<Node> {
    let (Some(node), Some(parent)) = (at(document, path), at(document, &path[..path.len() - 1])) else {
        return Vec::new();
    };
    let key = key_at(document, path).and_then(Node::as_str).unwrap_or_default();
    let mut all =
        if is_needed(document, path, node, parent) { Vec::new() } else { vec![changed(document, path, None)] };
    if let Kind::Integer(number @ 2..) = node.kind {
        all.extend([1, number / 2].map(|less| changed(document, path, Some(&node.with(Kind::Integer(less))))));
    }
    let least = if scalar::unit(node).is_some() { "1 page" } else { "4K" };
    if key == "size" && node.as_str().is_some_and(|size| size != least) {
        all.push(changed(document, path, Some(&node.with_text(least))));
    }
    all
}

/// Whether removing this part would change the spec's meaning, or make its result depend on chance.
fn is_needed(document: &Node, path: &[usize], node: &Node, parent: &Node) -> bool {
    let key = |depth: usize| key_at(document, &path[..depth]).and_then(Node::as_str);
    let has_step = |kinds: &[StepKind]| children(node).into_iter().any(|step| is_step(step, kinds));
    let is_in_step = |kinds: &[StepKind]| is_step(node, kinds) || is_step(parent, kinds);
    let is_list_item = key(path.len()).is_none();
    match key(1).unwrap_or_default() {
        "keep_contexts" => yaml::print_briefly(document).contains("inherit"),
        "about" | "recorder" | "snapshot" | "requires" | "alone" | "unpreempted" => true,
        "setup" if is_in_step(&[MIGRATE]) || has_step(&[MIGRATE]) => true,
        // These steps make tasks take turns, so they are removed only together with their task or gate.
        _ if is_in_step(&[POST, AWAIT, WAIT, SETTLE]) || (is_list_item && has_step(&[WAIT])) => true,
        // A sleep in a nested list forces the context switch that the step beside it needs.
        _ if is_step(node, &[SLEEP]) && key(path.len() - 1).is_none() => true,
        _ if is_step(parent, &[SLEEP]) => true,
        _ => is_list_item && ends_turn(&children(node)),
    }
}

/// Whether these steps end a child's turn. They are removed only when the main task's matching steps are.
fn ends_turn(steps: &[&Node]) -> bool {
    matches!(steps, [first, second] if is_step(first, &[POST]) && is_step(second, &[AWAIT]))
}

/// Removes whatever still refers to a removed part, until the spec loads.
fn repaired(mut document: Node, target: Target) -> Option<Node> {
    loop {
        let text = yaml::print_briefly(&tidied(document));
        document = yaml::parse(&text, 0).ok()?;
        let Err(error) = load(&text, target) else { return Some(document) };
        document = changed(&document, &removable_around(&document, error.problems.first()?.at)?, None);
    }
}

/// Finds the step, event, measure or expectation that contains a location in the text.
fn removable_around(document: &Node, place: Location) -> Option<Path> {
    let is_there = |path: &Path| {
        at(document, path)
            .into_iter()
            .chain(key_at(document, path))
            .any(|node| node.at.range.start == place.range.start)
    };
    let mut path = paths_outside(document, |_, _| false).into_iter().rfind(is_there)?;
    let is_whole = |path: &[usize]| {
        let parent = &path[..path.len() - 1];
        let list = key_at(document, parent).and_then(Node::as_str);
        let is_in_list = matches!(at(document, parent).map(|node| &node.kind), Some(Kind::List(_)));
        matches!(list, Some("events" | "measure")) && path.len() == 2
            || is_in_list && matches!(list, None | Some("steps" | "setup" | "workload" | "expect"))
    };
    while path.len() > 1 && !is_whole(&path) {
        path.pop();
    }
    Some(path).filter(|path| path.len() > 1)
}

/// Removes empty lists, and each `post` that no step awaits any more.
fn tidied(mut document: Node) -> Node {
    loop {
        let all = paths(&document);
        let awaits = |gate: &Node| {
            let awaited = all.iter().filter_map(|path| options_of(at(&document, path)?, &AWAIT));
            awaited
                .into_iter()
                .any(|awaited| awaited == gate || awaited.entry("gate").is_some_and(|(_, own)| own == gate))
        };
        let is_idle = |path: &&Path| {
            let node = at(&document, path);
            let is_empty = node.is_some_and(|node| matches!(&node.kind, Kind::List(items) if items.is_empty()));
            let is_in_expect = key_at(&document, &path[..1]).and_then(Node::as_str) == Some("expect") && path.len() > 1;
            (is_empty && !is_in_expect)
                || node.and_then(|node| options_of(node, &POST)).is_some_and(|gate| !awaits(gate))
        };
        let Some(path) = all.iter().find(is_idle) else { return document };
        document = changed(&document, path, None);
    }
}
