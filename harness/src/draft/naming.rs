//! Finds the event string that stands for an attr's `type` and `config` on this machine.

use crate::host::machine::{Machine, Pmu};
use crate::host::{NotRun, lookup};
use perfspec_arch::PageSizes;
use perfspec_core::event;
use perfspec_records::abi::attr::{self, Attr, Field};
use perfspec_records::abi::event_names::{Generic, TYPE_BREAKPOINT, TYPE_RAW, TYPE_TRACEPOINT};
use perfspec_records::text::one_line;
use std::collections::HashMap;
use std::path::Path;

/// The region and the built-in function that take the place of a program's own addresses.
pub const WATCHED_REGION: &str = "watched";
pub const WATCHED_FUNCTION: &str = "alpha";

const ACCESSES: [&str; 5] = ["", "r", "w", "rw", "x"];
const EXECUTE: u64 = 4;
const BREAKPOINT: &[Field] = &[attr::TYPE, attr::BP_TYPE, attr::BP_ADDR, attr::BP_LEN];

/// What a plain workload must do for an event that was aimed at something of the workload's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trigger {
    Call,
    Access { offset: u64 },
}

pub struct EventString {
    pub text: String,
    /// The word from which the event's name in the spec is made.
    pub stem: String,
    /// The fields that the string sets.
    pub fields: Vec<Field>,
    pub trigger: Option<Trigger>,
    /// What the string does not carry over.
    pub remark: Option<String>,
}

pub struct Naming<'a> {
    pub machine: &'a Machine,
    /// The tracepoints that the program looked up, by id.
    pub tracepoints: &'a HashMap<u64, String>,
    /// Whether the workload is the program that the events were opened for, so that its addresses may still be right.
    pub keeps_addresses: bool,
}

impl EventString {
    fn new(text: impl Into<String>, stem: &str, fields: &[Field]) -> EventString {
        EventString { text: text.into(), stem: stem.to_owned(), fields: fields.to_vec(), trigger: None, remark: None }
    }

    /// Adds `u` or `k` if the event counts in just that mode, and the precise level.
    fn with_modifiers(mut self, attr: &Attr) -> EventString {
        let modes = [attr::EXCLUDE_USER, attr::EXCLUDE_KERNEL, attr::EXCLUDE_HV];
        let mode = match modes.map(|field| attr.has(field)) {
            [false, true, true] => "u",
            [true, false, true] => "k",
            _ => "",
        };
        let letters = mode.to_owned() + &"p".repeat(attr.get(attr::PRECISE_IP) as usize);
        self.fields.extend(modes.into_iter().filter(|_| !mode.is_empty()).chain([attr::PRECISE_IP]));
        self.text += if letters.is_empty() || self.text.ends_with('/') { "" } else { ":" };
        self.text += &letters;
        self
    }
}

impl Naming<'_> {
    /// `probed` is what `config1` pointed to. Returns `None` if only numbers can describe the event.
    pub fn event_string(&self, attr: &Attr, probed: Option<&Path>) -> Option<EventString> {
        let pmu = self.machine.pmus().iter().find(|pmu| pmu.number == attr.get(attr::TYPE));
        let aimed = match pmu.map(|pmu| pmu.name.as_str()).zip(probed) {
            Some((kind @ ("kprobe" | "uprobe"), probed)) => Some(probe(kind, attr, probed)),
            _ if attr.get(attr::TYPE) == TYPE_BREAKPOINT => self.breakpoint(attr),
            _ => None,
        };
        let plain = || self.candidates(attr, pmu).into_iter().map(|found| found.with_modifiers(attr));
        aimed.map(|found| found.with_modifiers(attr)).or_else(|| plain().find(|found| self.means(found, attr)))
    }

    /// Lists the strings that may stand for the event, the most readable first.
    fn candidates(&self, attr: &Attr, pmu: Option<&Pmu>) -> Vec<EventString> {
        let (kind, config) = (attr.get(attr::TYPE), attr.get(attr::CONFIG));
        let named = |text: String, stem: &str| EventString::new(text, stem, &[attr::TYPE, attr::CONFIG]);
        let mut all = Vec::new();
        if let Some(name) = generic_name(attr) {
            let core = self.machine.core_pmus().find(|pmu| pmu.number == config >> 32);
            all.push(named(core.map_or_else(|| name.clone(), |core| format!("{}/{name}/", core.name)), &name));
        }
        if let Some(name) = (kind == TYPE_TRACEPOINT).then(|| self.tracepoint(config)).flatten() {
            all.push(named(name.clone(), name.rsplit(':').next().unwrap_or_default()));
        }
        let Some(pmu) = pmu.filter(|_| kind == TYPE_RAW || kind > TYPE_BREAKPOINT) else { return all };
        let is_it = |alias: &String| pmu.alias_event(alias).is_some_and(|event| event.get(attr::CONFIG) == config);
        let aliases = pmu.list("events").into_iter().filter(is_it);
        all.extend(aliases.map(|alias| named(format!("{}/{alias}/", pmu.name), &alias)));
        all.extend((kind == TYPE_RAW && !self.machine.is_hybrid()).then(|| named(format!("r{config:x}"), "raw")));
        all.push(named(format!("{}/config={config:#x}/", pmu.name), &pmu.name));
        all
    }

    /// Whether a string gives the attr's values to its own fields, and sets no others. One that this machine cannot
    /// look up is taken on trust, as far as it depends on the machine.
    fn means(&self, string: &EventString, attr: &Attr) -> bool {
        let Ok(syntax) = event::parse(&string.text, self.machine.target) else { return false };
        let expected = |field: Field| if string.fields.contains(&field) { attr.get(field) } else { 0 };
        match lookup::look_up(&syntax, self.machine, None) {
            Ok(found) => attr::FIELDS.iter().all(|&field| found.attr.get(field) == expected(field)),
            Err(NotRun::Skip(_)) => {
                syntax.stated.iter().all(|stated| stated.value.is_none_or(|value| value == attr.get(stated.field)))
            }
            Err(_) => false,
        }
    }

    fn tracepoint(&self, id: u64) -> Option<String> {
        self.tracepoints.get(&id).cloned().or_else(|| {
            let events = self.machine.tracefs().ok()?.join("events");
            events.list("").into_iter().find_map(|system| {
                let is_it = |name: &String| events.number(&format!("{system}/{name}/id")) == Some(id);
                events.list(&system).into_iter().find(is_it).map(|name| format!("{system}:{name}"))
            })
        })
    }

    fn breakpoint(&self, attr: &Attr) -> Option<EventString> {
        let [kind, address, len] = [attr::BP_TYPE, attr::BP_ADDR, attr::BP_LEN].map(|field| attr.get(field));
        let access = ACCESSES.get(kind as usize).filter(|access| !access.is_empty())?;
        let at = |place: &str| EventString::new(format!("mem:{place}/{len}:{access}"), "breakpoint", BREAKPOINT);
        let is_in_kernel = address.cast_signed() < 0;
        if self.keeps_addresses || is_in_kernel {
            let remark =
                format!("The address {address:#x} may differ in another build or run. A symbol can replace it.");
            return Some(EventString { remark: Some(remark), ..at(&format!("{address:#x}")) });
        }
        let offset = address % PageSizes::SMALLEST.page();
        let (place, trigger) = match kind {
            EXECUTE => (WATCHED_FUNCTION.to_owned(), Trigger::Call),
            _ => (format!("{WATCHED_REGION}+{offset}"), Trigger::Access { offset }),
        };
        let remark = format!("The program watched its own address {address:#x}, and `{place}` stands in for that.");
        Some(EventString { trigger: Some(trigger), remark: Some(remark), ..at(&place) })
    }
}

/// On a hybrid CPU, the top half of a generic event's config is the type of a core PMU, which this name leaves out.
pub fn generic_name(attr: &Attr) -> Option<String> {
    let generic = Generic { kind: attr.get(attr::TYPE), config: attr.get(attr::CONFIG) & 0xffff_ffff };
    generic.name().map(str::to_owned).or_else(|| generic.cache_name())
}

/// `kind` is `kprobe` or `uprobe`.
fn probe(kind: &str, attr: &Attr, probed: &Path) -> EventString {
    let fields = [attr::TYPE, attr::CONFIG, attr::CONFIG1, attr::CONFIG2];
    let prefix = if attr.get(attr::CONFIG) & 1 == 1 { kind.replace("probe", "retprobe") } else { kind.to_owned() };
    let (probed, offset) = (probed.to_string_lossy(), attr.get(attr::CONFIG2));
    if kind == "kprobe" {
        let offset = if offset == 0 { String::new() } else { format!("+{offset}") };
        return EventString::new(format!("{prefix}:{probed}{offset}"), &probed, &fields);
    }
    let remark = format!(
        "The program probed offset {offset:#x} of {}, and the built-in function `{WATCHED_FUNCTION}` stands in for that.",
        one_line(&probed)
    );
    let string = EventString::new(format!("{prefix}:{WATCHED_FUNCTION}"), kind, &fields);
    EventString { trigger: Some(Trigger::Call), remark: Some(remark), ..string }
}
