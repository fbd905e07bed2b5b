//! The arguments of system calls and ioctls.

use super::StepParser;
use crate::spec::names::find;
use crate::spec::results;
use crate::spec::syntax::{Kind, Node, Parsed, Problem, entries, items, scalar};
use perfspec_workloads::code::Function;
use perfspec_workloads::script::Argument;

const KINDS: [&str; 7] = ["event", "attr", "bpf", "task", "result", "text", "words"];

impl StepParser<'_> {
    pub(super) fn argument(&self, node: &Node) -> Parsed<Argument> {
        let Kind::Map(_) = node.kind else { return self.number_or_address(node) };
        let [(kind, key, value)] = &entries(node)?[..] else {
            return Err(scalar::expected(node, "a mapping with one key, such as { event: NAME }"));
        };
        match kind.as_str() {
            "event" => self.names.event(value).map(Argument::Event),
            "attr" => self.names.event(value).map(Argument::Attr),
            "bpf" => find(&self.names.programs, "BPF program", value).map(Argument::Bpf),
            "task" => find(&self.names.tasks, "task", value).map(Argument::Task),
            "result" => self.earlier_call(value).map(Argument::Result),
            "text" => Ok(Argument::Text([scalar::text(value)?.as_bytes(), &[0]].concat())),
            "words" => self.words(items(value)),
            _ => Err(Problem::unknown(key, "kind of argument", kind, KINDS)),
        }
    }

    fn number_or_address(&self, node: &Node) -> Parsed<Argument> {
        let number = scalar::bits(node).or_else(|_| self.names.place(node).map(|place| place.address));
        let Some(text) = node.as_str().filter(|_| number.is_err()) else { return number.map(Argument::Number) };
        match self.fit.label(node, text)?.or(Function::named(text).map(|function| (function, 0))) {
            Some((function, offset)) => Ok(Argument::Code(function.offset() + offset)),
            None => number.map(Argument::Number),
        }
    }

    /// Finds the earlier `syscall` step that `node` names. The last site is the current step, so it is left out.
    fn earlier_call(&self, node: &Node) -> Parsed<u32> {
        let earlier = (0..).zip(&self.names.sites[..self.names.sites.len() - 1]);
        let calls = earlier.filter(|(_, site)| site.step.has_result(&results::SYSCALL));
        let named: Vec<(u32, &str)> = calls.filter_map(|(id, site)| Some((id, site.name.as_deref()?))).collect();
        let name = scalar::text(node)?;
        let found = named.iter().find(|(_, known)| *known == name).map(|&(id, _)| id);
        found.ok_or_else(|| Problem::unknown(node, "earlier `syscall`", &name, named.iter().map(|&(_, name)| name)))
    }

    fn words(&self, words: &[Node]) -> Parsed<Argument> {
        let (mut bytes, mut gaps) = (Vec::new(), Vec::new());
        for (index, word) in words.iter().enumerate() {
            match self.argument(word)? {
                Argument::Number(number) => bytes.extend(number.to_ne_bytes()),
                other => {
                    bytes.extend([0; 8]);
                    gaps.push((index, other));
                }
            }
        }
        Ok(Argument::Data(bytes, gaps))
    }
}
