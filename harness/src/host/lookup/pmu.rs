//! Encodes terms and aliases as one PMU's sysfs folder describes them.

use crate::host::NotRun;
use crate::host::machine::Pmu;
use crate::host::machine::pmu::{intel::pt, is_optional_term};
use perfspec_core::event::syntax::{PmuTerm, Syntax};
use perfspec_core::event::terms;
use perfspec_core::needs::{Capability, Missing};
use perfspec_core::suggest::closest;
use perfspec_records::abi::attr::{self, Attr, Field};
use perfspec_records::abi::event_names::{self, Generic};

/// Sets the type and writes the terms. Aliases go first, so that a term can override part of one.
pub fn encode(pmu: &Pmu, terms: &[PmuTerm], syntax: &Syntax, attr: &mut Attr) -> Result<(), NotRun> {
    attr.set(attr::TYPE, pmu.number);
    if pmu.name == pt::PMU {
        for (name, value) in pt::defaults(pmu) {
            pmu.format(name).inspect(|format| format.write(value, attr));
        }
    }
    let is_alias = |term: &&PmuTerm| term.value.is_none() && pmu.format(&term.name).is_none();
    let (aliases, fields): (Vec<&PmuTerm>, Vec<&PmuTerm>) = terms.iter().partition(is_alias);
    aliases.iter().try_for_each(|alias| write_alias(pmu, &alias.name, terms, attr))?;
    // Attr fields that the event string or the spec's keys set, such as `config1`, override defaults and aliases.
    let stated = syntax.stated.iter().filter_map(|stated| Some((stated.field, stated.value?)));
    for (field, value) in stated.chain(syntax.configs.iter().copied()) {
        attr.set(field, value);
    }
    fields.iter().try_for_each(|term| write_field(pmu, term, attr).and_then(|()| agree_with_keys(pmu, term, syntax)))
}

/// Rejects a `config` key whose value contradicts a term. There is no conflict if the key has 0 in all of the term's
/// bits.
fn agree_with_keys(pmu: &Pmu, term: &PmuTerm, syntax: &Syntax) -> Result<(), NotRun> {
    let Some(format) = pmu.format(&term.name) else { return Ok(()) };
    let [all, by_term] = [format.max(), term.value.unwrap_or(1)].map(|value| {
        let mut alone = Attr::default();
        format.write(value, &mut alone);
        alone
    });
    let differs = |&&(field, value): &&(Field, u64)| ![0, by_term.get(field)].contains(&(value & all.get(field)));
    match syntax.configs.iter().find(differs) {
        Some((field, _)) => Err(NotRun::invalid(format!("`{}` contradicts the term `{}`", field.name, term.name))),
        None => Ok(()),
    }
}

/// Sets the type and the config. A generic event on one core type carries that PMU's type in the top half of its
/// config.
pub fn encode_generic(generic: Generic, core_type: Option<&Pmu>, attr: &mut Attr) {
    attr.set(attr::TYPE, generic.kind);
    attr.set(attr::CONFIG, generic.config | core_type.map_or(0, |pmu| pmu.number << 32));
}

fn write_field(pmu: &Pmu, term: &PmuTerm, attr: &mut Attr) -> Result<(), NotRun> {
    let (name, value) = (&term.name, term.value.unwrap_or(1));
    match pmu.format(name) {
        Some(format) if value > format.max() => {
            Err(NotRun::invalid(format!("{value} is too big for `{name}`, whose maximum is {}", format.max())))
        }
        Some(format) => {
            format.write(value, attr);
            Ok(())
        }
        None if is_optional_term(name) => Err(absent(pmu, name)),
        None => Err(misspelt(pmu, name).unwrap_or_else(|| {
            let known = pmu.list("format").join(", ");
            NotRun::invalid(format!("PMU `{}` has no term `{name}`; it has: {known}", pmu.name))
        })),
    }
}

fn write_alias(pmu: &Pmu, name: &str, given: &[PmuTerm], attr: &mut Attr) -> Result<(), NotRun> {
    if let Some(definition) = pmu.alias(name) {
        return write_definition(pmu, name, &definition, given, attr);
    }
    match (Generic::named(name), event_names::raw_config(name)) {
        (Some(generic), _) if pmu.is_core() && generic.kind != event_names::TYPE_SOFTWARE => {
            encode_generic(generic, Some(pmu).filter(|pmu| pmu.is_of_core_type), attr);
        }
        (Some(generic), _) if pmu.name == "software" && generic.kind == event_names::TYPE_SOFTWARE => {
            encode_generic(generic, None, attr);
        }
        (_, Some(config)) => attr.set(attr::CONFIG, config),
        _ if event_names::is_bare_alias(name) || is_optional_term(name) => return Err(absent(pmu, name)),
        _ => return Err(misspelt(pmu, name).unwrap_or_else(|| absent(pmu, name))),
    }
    Ok(())
}

/// Writes an alias's terms into the attr. An alias is itself a list of terms, where `term=?` asks the user for a value.
fn write_definition(pmu: &Pmu, name: &str, text: &str, given: &[PmuTerm], attr: &mut Attr) -> Result<(), NotRun> {
    let (open, fixed): (Vec<&str>, Vec<&str>) = text.split(',').partition(|term| term.ends_with("=?"));
    let mut required = open.iter().map(|term| term.trim_end_matches("=?"));
    if let Some(term) = required.find(|&term| given.iter().all(|given| given.name != term)) {
        return Err(NotRun::invalid(format!("`{name}` needs a value for `{term}`")));
    }
    let unreadable = |error| NotRun::invalid(format!("sysfs defines `{name}` as `{text}`: {error}"));
    terms::parse(&fixed.join(","), attr, &mut Vec::new())
        .map_err(unreadable)?
        .iter()
        .try_for_each(|term| write_field(pmu, term, attr))
}

fn misspelt(pmu: &Pmu, name: &str) -> Option<NotRun> {
    let listed = [pmu.list("format"), pmu.list("events")].concat();
    let own: Vec<&str> = terms::own_names().collect();
    let known = closest(name, listed.iter().map(String::as_str).chain(own)).filter(|&known| known != name)?;
    Some(NotRun::invalid(format!("PMU `{}` has no `{name}`; did you mean `{known}`?", pmu.name)))
}

fn absent(pmu: &Pmu, name: &str) -> NotRun {
    no_such_event(name, format!("PMU `{}` does not list `{name}`", pmu.name))
}

pub fn no_such_event(name: &str, why: String) -> NotRun {
    NotRun::Skip(Missing::new(Capability::Event(name.to_owned()), why, "run it on a CPU that has this event"))
}

#[cfg(test)]
mod tests {
    use crate::host::NotRun;
    use crate::host::lookup::look_up;
    use crate::host::machine::models::{Model, SKYLAKE};
    use perfspec_records::abi::attr;
    use std::path::Path;

    /// Returns the `config1` and the period that the kernel would get for an event with these keys.
    fn encoded(keys: &str) -> Result<(u64, u64), String> {
        let alias = "[sys/bus/event_source/devices]\ncpu/events/slow = event=0xcd,ldlat=3,period=7";
        let text = format!("about: One event.\nevents: {{ own: {{ {keys} }} }}\nworkload: [rename: a]\n");
        let no_files = |_: &Path| Err(std::io::ErrorKind::NotFound.into());
        let specs =
            perfspec_core::spec::load(Path::new("one.yaml"), text.as_bytes(), &no_files, Default::default()).unwrap();
        let attr_spec = &specs[0].events[0].attr;
        assert!(attr_spec.settings.iter().all(|(field, _)| *field != attr::CONFIG1), "it would replace the terms");
        match look_up(&attr_spec.syntax.as_ref().unwrap().0, &Model::of(&[SKYLAKE, alias]), None) {
            Ok(found) => Ok((found.attr.get(attr::CONFIG1), found.attr.get(attr::SAMPLE_PERIOD))),
            Err(NotRun::Invalid(problem)) => Err(problem.message),
            Err(other) => panic!("{other:?}"),
        }
    }

    #[test]
    fn terms_replace_what_an_alias_says() {
        assert_eq!(encoded("event: cpu/slow/"), Ok((3, 7)));
        assert_eq!(encoded("event: 'cpu/slow,config1=8,period=9/'"), Ok((8, 9)));
        assert_eq!(encoded("event: 'cpu/period=9,ldlat=30,slow/'"), Ok((30, 9)));
    }

    #[test]
    fn a_config_key_and_a_term_add_up_or_are_refused() {
        assert_eq!(encoded("event: 'cpu/slow,ldlat=30/', config1: 0x10000"), Ok((0x1001e, 7)));
        assert_eq!(encoded("event: 'cpu/slow,ldlat=30/', config1: 30"), Ok((30, 7)));
        assert_eq!(encoded("event: cpu/slow/, config1: 8"), Ok((8, 7)));
        let refusal = encoded("event: 'cpu/slow,ldlat=30/', config1: 8").unwrap_err();
        assert!(refusal.contains("`config1` contradicts the term `ldlat`"), "{refusal}");
    }
}
