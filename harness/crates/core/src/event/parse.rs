//! Parses an event string into a [`Syntax`].

use super::syntax::{EventKind, NamedAddress, PmuTerm, Stated, Syntax, SyntaxError, UsdtName};
use super::{modifiers, terms};
use crate::number::parse_size;
use crate::suggest::closest;
use perfspec_arch::Target;
use perfspec_records::abi::attr::{self, Attr, Field};
use perfspec_records::abi::event_names::{self, Generic};

const MAX_LENGTH: usize = 1024;

/// The letter of each access, with its `HW_BREAKPOINT_*` bit.
const ACCESSES: [(char, u64); 3] = [('r', 1), ('w', 2), ('x', EXECUTE)];
const READ_WRITE: u64 = 3;
const EXECUTE: u64 = 4;

pub fn parse(text: &str, target: Target) -> Result<Syntax, SyntaxError> {
    let text = text.trim();
    if text.len() > MAX_LENGTH {
        return Err(SyntaxError::new(format!("an event string can be at most {MAX_LENGTH} bytes long")));
    }
    let (mut attr, mut stated) = (Attr::default(), Vec::new());
    let (kind, letters) = match text.split_once(':') {
        Some(("mem", rest)) => breakpoint(rest, target, &mut attr, &mut stated)?,
        Some((probe @ ("uprobe" | "uretprobe" | "kprobe" | "kretprobe"), rest)) => {
            self::probe(probe, rest, target, &mut attr)?
        }
        Some(("usdt", rest)) => usdt(rest)?,
        _ => named(text, &mut attr, &mut stated)?,
    };
    let of_name = stated_by_name(&kind, &attr, text);
    let is_clash = |own: &&Stated| of_name.iter().any(|other| other.field == own.field);
    // A sysfs event may have both `config` and the PMU's terms, since the terms change single bits of that value.
    if let Some(term) = stated.iter().find(is_clash).filter(|_| !matches!(kind, EventKind::Sysfs { .. })) {
        let error = SyntaxError::new(format!("{} contradicts the name of the event", term.by));
        return Err(error.suggest("to choose an event by number, name its PMU, as in `software/config=12/`"));
    }
    stated.extend(of_name);
    let mut syntax = Syntax {
        text: text.to_owned(),
        kind,
        attr,
        most_precise: false,
        has_modifiers: !letters.is_empty(),
        stated,
        configs: Vec::new(),
    };
    modifiers::apply(letters, &mut syntax)?;
    Ok(syntax)
}

/// Lists the attr fields that the event's name determines.
fn stated_by_name(kind: &EventKind, attr: &Attr, text: &str) -> Vec<Stated> {
    let (known, of_machine): (&[Field], &[Field]) = match kind {
        EventKind::Generic(_) | EventKind::Raw => (&[attr::TYPE, attr::CONFIG], &[]),
        EventKind::Sysfs { terms, .. } if terms.is_empty() => (&[], &[attr::TYPE]),
        EventKind::Sysfs { .. } => (&[], &[attr::TYPE, attr::CONFIG]),
        EventKind::Tracepoint { .. } => (&[attr::TYPE], &[attr::CONFIG]),
        EventKind::Breakpoint(None) => (&[attr::TYPE, attr::BP_ADDR], &[]),
        EventKind::Breakpoint(Some(_)) => (&[attr::TYPE], &[attr::BP_ADDR]),
        EventKind::Uprobe { .. } | EventKind::Usdt(_) | EventKind::Kprobe { .. } => {
            (&[], &[attr::TYPE, attr::CONFIG1, attr::CONFIG2])
        }
    };
    let by = format!("the event `{text}`");
    let of_machine = of_machine.iter().map(|&field| Stated { field, value: None, by: by.clone() });
    known.iter().map(|&field| Stated::new(field, attr, &by)).chain(of_machine).collect()
}

/// The kind of event that was parsed, and the modifiers that follow it.
type Parsed<'a> = Result<(EventKind, &'a str), SyntaxError>;

fn split_colon(text: &str) -> (&str, &str) {
    text.split_once(':').unwrap_or((text, ""))
}

/// Splits `text` at the colon after a symbol or an address. A symbol may itself contain `::`, as in `grid::fill`.
fn split_place(text: &str) -> (&str, &str) {
    let is_alone = |&at: &usize| !text[..at].ends_with(':') && !text[at + 1..].starts_with(':');
    let is_number = text.starts_with(|first: char| first.is_ascii_digit());
    let end = text.match_indices(':').map(|(at, _)| at).find(|at| is_number || is_alone(at));
    end.map_or((text, ""), |at| (&text[..at], &text[at + 1..]))
}

/// Whether a word is the path of a file or the name of a library. A slash before a digit starts a breakpoint's length.
fn looks_like_file(word: &str) -> bool {
    let is_path = word.split_once('/').is_some_and(|(folder, rest)| {
        ["", ".", ".."].contains(&folder) || rest.starts_with(|first: char| !first.is_ascii_digit())
    });
    is_path || word.ends_with(".so") || word.contains(".so.")
}

/// Splits `FILE:` off the start of `text`. Without a file, the second word has an access or modifiers. A short one is
/// taken for those even if it is wrong, so that the error is about the right thing.
fn split_file(text: &str) -> (Option<String>, &str) {
    let (first, rest) = split_place(text);
    let second = split_place(rest).0;
    let is_letters = second.len() < 3 || modifiers::look_like(&second.replace(['r', 'w', 'x'], "u"));
    let is_address = first.starts_with("0x");
    let has_file = !first.is_empty() && !second.is_empty() && !is_address && (looks_like_file(first) || !is_letters);
    if has_file { (Some(first.to_owned()), rest) } else { (None, text) }
}

/// Parses `[FILE:]PROVIDER:NAME`.
fn usdt(text: &str) -> Parsed<'_> {
    let (file, provider, name, letters) = match Vec::from_iter(text.splitn(4, ':'))[..] {
        [provider, name] if !looks_like_file(provider) => (None, provider, name, ""),
        [provider, name, letters] if !looks_like_file(provider) && modifiers::look_like(letters) => {
            (None, provider, name, letters)
        }
        [file, provider, name] => (Some(file), provider, name, ""),
        [file, provider, name, letters] => (Some(file), provider, name, letters),
        _ => (None, "", "", ""),
    };
    if [provider, name].into_iter().chain(file).any(str::is_empty) {
        let error = SyntaxError::new("a USDT probe needs a provider and a name");
        return Err(error.suggest("write `usdt:PROVIDER:NAME` or `usdt:FILE:PROVIDER:NAME`"));
    }
    let probe = UsdtName { file: file.map(str::to_owned), provider: provider.to_owned(), name: name.to_owned() };
    Ok((EventKind::Usdt(probe), letters))
}

/// Parses `[FILE:]ADDRESS[+OFFSET][/LENGTH][:rwx]`, with the same defaults as perf.
fn breakpoint<'a>(text: &'a str, target: Target, attr: &mut Attr, stated: &mut Vec<Stated>) -> Parsed<'a> {
    let (file, text) = split_file(text);
    let (address, rest) = split_place(text);
    let (access, letters) = if rest.starts_with(['r', 'w', 'x']) { split_colon(rest) } else { ("", rest) };
    let bits: Vec<u64> = ACCESSES.iter().filter(|(letter, _)| access.contains(*letter)).map(|&(_, bit)| bit).collect();
    if bits.len() != access.len() {
        let error = SyntaxError::new(format!("`{access}` is not an access type of a breakpoint"));
        return Err(error.suggest("use r, w, rw or x, and put modifiers after another colon: `mem:heap:w:u`"));
    }
    let given = [(attr::BP_TYPE, "access", !access.is_empty()), (attr::BP_LEN, "length", address.contains('/'))];
    let access = if bits.is_empty() { READ_WRITE } else { bits.iter().sum() };
    let (address, length) = match address.split_once('/') {
        Some((address, length)) => (address, terms::number(length)?),
        None => (address, if access == EXECUTE { target.facts().breakpoints.execution_length } else { 4 }),
    };
    attr.set(attr::TYPE, event_names::TYPE_BREAKPOINT);
    attr.set(attr::BP_TYPE, access);
    attr.set(attr::BP_LEN, length);
    for (field, part, _) in given.into_iter().filter(|&(.., is_given)| is_given) {
        stated.push(Stated::new(field, attr, format!("the breakpoint's {part}")));
    }
    let place = place(file, address, target)?;
    if place.file.is_some() || !place.name.starts_with(|first: char| first.is_ascii_digit()) {
        return Ok((EventKind::Breakpoint(Some(place)), letters));
    }
    let number = terms::number(&place.name)?.checked_add(place.offset);
    attr.set(
        attr::BP_ADDR,
        number.ok_or_else(|| SyntaxError::new(format!("the address `{address}` does not fit in 64 bits")))?,
    );
    Ok((EventKind::Breakpoint(None), letters))
}

fn probe<'a>(probe: &str, text: &'a str, target: Target, attr: &mut Attr) -> Parsed<'a> {
    let (file, text) = if probe.starts_with('u') { split_file(text) } else { (None, text) };
    let (address, letters) = split_place(text);
    let (place, on_return) = (place(file, address, target)?, probe.contains("ret"));
    if on_return && place.offset != 0 {
        return Err(SyntaxError::new(format!("a {probe} takes no offset")));
    }
    if probe.starts_with('u') {
        return Ok((EventKind::Uprobe { place, on_return }, letters));
    }
    attr.set(attr::CONFIG2, place.offset);
    // The kernel's function for a system call has a different prefix on each architecture.
    let call = place.name.strip_prefix("sys_").filter(|call| target.facts().syscall_number(call).is_some());
    let symbol = call.map(|call| format!("{}{call}", target.facts().syscall_prefix));
    Ok((EventKind::Kprobe { symbol: symbol.unwrap_or(place.name), on_return }, letters))
}

fn place(file: Option<String>, text: &str, target: Target) -> Result<NamedAddress, SyntaxError> {
    let (name, offset) =
        text.split_once('+').map_or((text, Ok(0)), |(name, offset)| (name, self::offset(offset.trim(), target)));
    match name.trim() {
        "" => Err(SyntaxError::new("the event names no address or function")
            .suggest("write `mem:heap+8/4:w` or `uprobe:FUNCTION`")),
        name => Ok(NamedAddress { file, name: name.to_owned(), offset: offset? }),
    }
}

fn offset(text: &str, target: Target) -> Result<u64, SyntaxError> {
    let offset = parse_size(text, target.pages()).and_then(|offset| offset.try_into().ok());
    offset.ok_or_else(|| SyntaxError::new(format!("`{text}` is not an offset")).suggest("write 8, 0x10, 4K or 1 page"))
}

/// Parses `NAME`, `SYSTEM:NAME` or `PMU`, optionally followed by `/TERMS/`.
fn named<'a>(text: &'a str, attr: &mut Attr, stated: &mut Vec<Stated>) -> Parsed<'a> {
    let (head, list, letters) = split_terms(text)?;
    let kind = match head.split_once(':') {
        Some((system, name)) => tracepoint(system, name, attr)?,
        None => match plain_name(head, attr) {
            Some(kind) => kind,
            None if list.is_some() && terms::is_pattern(head) => {
                EventKind::Sysfs { pmu: Some(head.to_owned()), terms: vec![] }
            }
            None => return Err(unknown_event(head)),
        },
    };
    let left = terms::parse(list.unwrap_or(""), attr, stated)?;
    match (kind, left.first()) {
        (EventKind::Sysfs { pmu: Some(_), .. }, _) if is_misspelt(head) => Err(unknown_event(head)),
        (EventKind::Sysfs { pmu, terms }, _) => Ok((EventKind::Sysfs { pmu, terms: [terms, left].concat() }, letters)),
        (kind, None) => Ok((kind, letters)),
        (_, Some(PmuTerm { name, .. })) => {
            let error = SyntaxError::new(format!("`{head}` takes no term `{name}`"));
            Err(error.suggest(match closest(name, terms::own_names()) {
                Some(known) => format!("did you mean `{known}`?"),
                None => "a PMU's terms must follow the PMU's name, as in `cpu/event=0x3c,cmask=1/`".to_owned(),
            }))
        }
    }
}

/// Whether a supposed PMU name is more likely a misspelt event.
fn is_misspelt(pmu: &str) -> bool {
    pmu.len() > 5 && closest(pmu, event_names::usual().iter().map(String::as_str)).is_some()
}

/// Returns the head, the terms and the modifiers.
fn split_terms(text: &str) -> Result<(&str, Option<&str>, &str), SyntaxError> {
    if let Some((head, rest)) = text.split_once('/') {
        let unclosed = || SyntaxError::new("the terms have no closing `/`").suggest(format!("write `{text}/`"));
        let (list, letters) = rest.split_once('/').ok_or_else(unclosed)?;
        return Ok((head, Some(list), letters.strip_prefix(':').unwrap_or(letters)));
    }
    let (first, rest) = split_colon(text);
    if rest.is_empty() || modifiers::look_like(rest) || plain_name(first, &mut Attr::default()).is_some() {
        return Ok((first, None, rest));
    }
    let (name, letters) = split_colon(rest);
    Ok((&text[..first.len() + 1 + name.len()], None, letters))
}

fn plain_name(name: &str, attr: &mut Attr) -> Option<EventKind> {
    let (kind, number, config) = match (Generic::named(name), event_names::raw_config(name)) {
        (Some(generic), _) => (EventKind::Generic(generic), generic.kind, generic.config),
        (None, Some(config)) => (EventKind::Raw, event_names::TYPE_RAW, config),
        (None, None) if event_names::is_bare_alias(name) && terms::is_name(name) => {
            return Some(EventKind::Sysfs { pmu: None, terms: vec![PmuTerm { name: name.to_owned(), value: None }] });
        }
        (None, None) => return None,
    };
    attr.set(attr::TYPE, number);
    attr.set(attr::CONFIG, config);
    Some(kind)
}

fn tracepoint(system: &str, name: &str, attr: &mut Attr) -> Result<EventKind, SyntaxError> {
    if !terms::is_name(system) || !terms::is_name(name) {
        let error = SyntaxError::new(format!("`{system}:{name}` is not the name of a single tracepoint"));
        return Err(error.suggest("write SYSTEM:NAME with no wildcard, such as `sched:sched_switch`"));
    }
    attr.set(attr::TYPE, event_names::TYPE_TRACEPOINT);
    Ok(EventKind::Tracepoint { system: system.to_owned(), name: name.to_owned() })
}

fn unknown_event(name: &str) -> SyntaxError {
    let suggestion = match closest(name, event_names::usual().iter().map(String::as_str)) {
        _ if name.contains([',', '{']) => "give each event its own entry, and join them with `group`".to_owned(),
        Some(known) => format!("did you mean `{known}`?"),
        None => "write an event from sysfs as PMU/NAME/, and a tracepoint as SYSTEM:NAME".to_owned(),
    };
    SyntaxError::new(format!("unknown event `{name}`")).suggest(suggestion)
}
