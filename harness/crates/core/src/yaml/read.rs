//! Builds the tree from the parser's events.
//!
//! `libyaml-safer` is a port of the same parser that `serde_yaml` uses. It accepts the same texts, and also gives
//! positions.

use super::{Kind, Location, Node, Range};
use libyaml_safer::{Event, EventData, Parser, ScalarStyle};
use perfspec_arch::PageSizes;
use std::collections::HashMap;
use std::rc::Rc;

/// The most values that a file may have once its aliases are expanded.
const NODE_LIMIT: usize = 100_000;
const DEPTH_LIMIT: usize = 64;
const NO_TAGS: &str = "YAML takes a value that starts with `!` for a tag; put it in quotes";

#[derive(Debug)]
pub struct YamlError {
    pub message: String,
    /// The byte offset at which the error was noticed.
    pub offset: u32,
}

/// Parses a text that holds one document. `file` is stored in the location of every node.
pub fn parse(text: &str, file: usize) -> Result<Node, YamlError> {
    // The parser's own check gives no position.
    if let Some(offset) = text.find(is_forbidden) {
        return Err(YamlError { message: "control characters are not allowed".to_owned(), offset: offset as u32 });
    }
    // The parser panics on a tag that is directly followed by a comma. With `@` in place of the `!`, it reports an
    // ordinary error at the same offset, so that version is parsed first.
    if text.contains('!')
        && let without_tags = text.split_inclusive([' ', '\t', '\n']).map(untagged).collect::<String>()
        && without_tags != text
    {
        let is_tag = |offset: u32| text[offset as usize..].starts_with('!');
        let explain = |error: YamlError| {
            if is_tag(error.offset) { YamlError { message: NO_TAGS.to_owned(), ..error } } else { error }
        };
        document(&without_tags, file).map_err(explain)?;
    }
    document(text, file)
}

/// Replaces each `!` with `@` if a comma comes later in the word.
fn untagged(word: &str) -> String {
    let (before, rest) = word.split_at(word.rfind(',').unwrap_or(0));
    before.replace('!', "@") + rest
}

fn document(text: &str, file: usize) -> Result<Node, YamlError> {
    // The parser cannot end a block scalar at the end of its input, so the text always gets a final newline.
    let ended = format!("{}\n", text.strip_suffix('\n').unwrap_or(text));
    let mut parser = Parser::new();
    parser.set_input(ended.as_bytes());
    let mut reader = Reader { parser, file, length: text.len() as u32, anchors: HashMap::new(), weight: 0 };
    let mut document = Node {
        at: Location { file, ..Location::default() },
        kind: Kind::Null,
        typed: None,
        pages: PageSizes::SMALLEST,
    };
    loop {
        let event = reader.next()?;
        match event.data {
            EventData::StreamEnd => return Ok(document),
            EventData::StreamStart { .. } | EventData::DocumentStart { .. } | EventData::DocumentEnd { .. } => {}
            _ => match reader.node(event, 0)? {
                Node { kind: Kind::Null, .. } => {}
                node if document.kind == Kind::Null => document = node,
                node => return Err(refusal(node.at, "a second YAML document starts here; a file holds one spec")),
            },
        }
    }
}

fn is_forbidden(symbol: char) -> bool {
    (symbol.is_control() && !matches!(symbol, '\t' | '\n' | '\r' | '\u{85}'))
        || matches!(symbol, '\u{fffe}' | '\u{ffff}')
}

fn refusal(at: Location, message: impl Into<String>) -> YamlError {
    YamlError { message: message.into(), offset: at.range.start }
}

fn too_deep(at: Location) -> YamlError {
    refusal(at, format!("this is nested more than {DEPTH_LIMIT} levels deep"))
}

struct Reader<'a> {
    parser: Parser<&'a [u8]>,
    file: usize,
    length: u32,
    /// The value of each anchor, or `None` while that value is still being read.
    anchors: HashMap<String, Option<Rc<Node>>>,
    /// The total [`Node::weight`] of what has been read so far.
    weight: usize,
}

impl Reader<'_> {
    fn next(&mut self) -> Result<Event, YamlError> {
        self.parser.parse().map_err(|error| YamlError {
            message: error.problem().to_owned(),
            offset: error.problem_mark().map_or(0, |mark| mark.index as u32).min(self.length),
        })
    }

    fn location(&self, event: &Event) -> Location {
        let [start, end] = [event.start_mark, event.end_mark].map(|mark| (mark.index as u32).min(self.length));
        Location { file: self.file, range: Range { start, end }, used_at: None }
    }

    fn node(&mut self, event: Event, depth: usize) -> Result<Node, YamlError> {
        let mut at = self.location(&event);
        if depth > DEPTH_LIMIT {
            return Err(too_deep(at));
        }
        let (anchor, tag) = match &event.data {
            EventData::Alias { anchor } => return self.alias(anchor, at, depth),
            EventData::Scalar { anchor, tag, .. }
            | EventData::SequenceStart { anchor, tag, .. }
            | EventData::MappingStart { anchor, tag, .. } => (anchor.clone(), tag.clone()),
            _ => return Err(refusal(at, "a value is missing here")),
        };
        if tag.as_ref().is_some_and(|tag| tag.starts_with('!')) {
            return Err(refusal(at, NO_TAGS));
        }
        self.anchors.extend(anchor.clone().map(|anchor| (anchor, None)));
        self.spend(1, at)?;
        let mut typed = None;
        let kind = match event.data {
            EventData::Scalar { value, style, .. } => {
                self.spend(value.len() / 256, at)?;
                let kind = scalar(&value, style, tag.as_deref());
                typed = (!value.is_empty() && !matches!(kind, Kind::Text(_))).then(|| value.into());
                kind
            }
            EventData::SequenceStart { .. } => Kind::List(self.children(&mut at, depth)?),
            _ => {
                let mut children = self.children(&mut at, depth)?.into_iter();
                Kind::Map(std::iter::from_fn(|| children.next().zip(children.next())).collect())
            }
        };
        let node = Node { at, kind, typed, pages: PageSizes::SMALLEST };
        self.anchors.extend(anchor.map(|anchor| (anchor, Some(Rc::new(node.clone())))));
        Ok(node)
    }

    /// Reads the children of a list or a mapping, and extends `at` to its end.
    fn children(&mut self, at: &mut Location, depth: usize) -> Result<Vec<Node>, YamlError> {
        let mut children = Vec::new();
        loop {
            let event = self.next()?;
            if matches!(event.data, EventData::SequenceEnd | EventData::MappingEnd) {
                at.range.end = self.location(&event).range.end;
                return Ok(children);
            }
            children.push(self.node(event, depth + 1)?);
        }
    }

    fn alias(&mut self, anchor: &str, at: Location, depth: usize) -> Result<Node, YamlError> {
        let node = match self.anchors.get(anchor) {
            Some(Some(node)) => node.clone(),
            // An alias inside its own anchor would be nested without end.
            Some(None) => return Err(too_deep(at)),
            None => {
                return Err(refusal(
                    at,
                    format!("unknown anchor `{anchor}`; if this is text that starts with `*`, put it in quotes"),
                ));
            }
        };
        if depth + node.depth() > DEPTH_LIMIT + 1 {
            return Err(too_deep(at));
        }
        self.spend(node.weight(), at)?;
        Ok(Node::clone(&node))
    }

    fn spend(&mut self, weight: usize, at: Location) -> Result<(), YamlError> {
        self.weight += weight;
        if self.weight > NODE_LIMIT {
            return Err(refusal(at, format!("there are more than {NODE_LIMIT} values, once aliases are expanded")));
        }
        Ok(())
    }
}

/// Decides a scalar's type. A scalar is text if it has quotes, or a tag that names no other type.
fn scalar(text: &str, style: ScalarStyle, tag: Option<&str>) -> Kind {
    let may_be_other = match tag {
        Some(tag) => matches!(tag.strip_prefix("tag:yaml.org,2002:"), Some("null" | "bool" | "int" | "float")),
        None => style == ScalarStyle::Plain,
    };
    match text {
        _ if !may_be_other => Kind::Text(text.to_owned()),
        "" | "~" | "null" | "Null" | "NULL" => Kind::Null,
        "true" | "True" | "TRUE" => Kind::Bool(true),
        "false" | "False" | "FALSE" => Kind::Bool(false),
        _ => number(text).unwrap_or_else(|| Kind::Text(text.to_owned())),
    }
}

/// Digits after a leading zero are text, since YAML's versions disagree on their base.
fn number(text: &str) -> Option<Kind> {
    let magnitude = text.strip_prefix(['+', '-']).unwrap_or(text);
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let is_all = |digits: &str, radix| !digits.is_empty() && digits.chars().all(|symbol| symbol.is_digit(radix));
    if magnitude.len() > 1 && magnitude.starts_with('0') && is_all(magnitude, 10) {
        return None;
    }
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2), ("", 10)] {
        if let Some(digits) = magnitude.strip_prefix(prefix).filter(|digits| is_all(digits, radix)) {
            // A number that does not fit 64 bits stays text, since it may be a build id.
            let number = i128::from_str_radix(digits, radix).ok()?;
            return u64::try_from(number).is_ok().then_some(Kind::Integer(sign * number));
        }
    }
    text.parse().ok().filter(|number: &f64| number.is_finite()).map(Kind::Float)
}
