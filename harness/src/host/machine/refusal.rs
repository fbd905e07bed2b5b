//! Finds the attr field that made an open fail, by retrying the open without each field.

use super::sys;
use nix::errno::Errno;
use perfspec_records::abi::attr::{self, Attr, FIELDS, Field};
use perfspec_records::abi::bits::{BitSet, branch, read, sample};

/// The fields that identify the event, which no trial clears.
const IDENTITY: [Field; 9] = [
    attr::TYPE,
    attr::SIZE,
    attr::CONFIG,
    attr::DISABLED,
    attr::BP_TYPE,
    attr::BP_ADDR,
    attr::BP_LEN,
    attr::CONFIG1,
    attr::CONFIG2,
];

const MASKS: [(Field, &BitSet); 3] =
    [(attr::SAMPLE_TYPE, &sample::SET), (attr::READ_FORMAT, &read::SET), (attr::BRANCH_SAMPLE_TYPE, &branch::SET)];

const NOT_THE_ATTR: &str =
    "the same attr opens in a separate trial, so check the event's target, its flags and the other events";

/// Returns a phrase such as "it opens without `write_backward`". Trial events are opened disabled, on the calling
/// thread or, if `cpu_wide` is set, on its CPU.
pub fn likely_field(event: &Attr, cpu_wide: bool, leader: Option<&Attr>, errno: Errno) -> Option<String> {
    explain(event, leader, errno, |group| sys::try_open(group, cpu_wide))
}

fn explain(
    event: &Attr,
    leader: Option<&Attr>,
    errno: Errno,
    open_group: impl Fn(&[Attr]) -> Result<(), Errno>,
) -> Option<String> {
    let mut event = event.clone();
    event.set(attr::SIZE, 0);
    let open = |trial: &Attr| open_group(&leader.into_iter().chain([trial]).cloned().collect::<Vec<_>>());
    match open(&event) {
        Err(again) if again == errno => {}
        Err(_) => return None,
        Ok(()) => return Some(NOT_THE_ATTR.to_owned()),
    }
    let suspects = suspects(&event);
    let opens_without = |dropped: &[&Suspect]| {
        let mut trial = event.clone();
        dropped.iter().for_each(|suspect| trial.set(suspect.field, 0));
        open(&trial).is_ok()
    };
    let phrase = |culprits: &[&Suspect], joint| {
        let names: Vec<&str> = culprits.iter().map(|suspect| suspect.name.as_str()).collect();
        let opens = format!("it opens without {}", names.join(joint));
        // The perf tool falls back to a forward ring buffer here, so a user may expect perfspec to do the same.
        if culprits.iter().any(|suspect| suspect.field == attr::WRITE_BACKWARD) {
            return Some(format!("this kernel refuses write_backward, and there is no fallback: {opens}"));
        }
        Some(opens)
    };
    let alone: Vec<&Suspect> = suspects.iter().filter(|&suspect| opens_without(&[suspect])).collect();
    if !alone.is_empty() {
        return phrase(&alone, " or without ");
    }
    if leader.is_some() && open_group(std::slice::from_ref(&event)).is_ok() {
        return Some("it opens outside its group".to_owned());
    }
    // No single field is the cause. Clear them all, then restore each one that the kernel accepts.
    let mut dropped: Vec<&Suspect> = suspects.iter().collect();
    if !opens_without(&dropped) {
        return None;
    }
    for index in (0..dropped.len()).rev() {
        let suspect = dropped.remove(index);
        if !opens_without(&dropped) {
            dropped.insert(index, suspect);
        }
    }
    phrase(&dropped, " and ")
}

struct Suspect {
    name: String,
    field: Field,
}

/// Lists the candidates: each field that is set, each set bit of a mask, and each set bit outside the known fields.
fn suspects(event: &Attr) -> Vec<Suspect> {
    let bit = |position| Field { name: "", position, width: 1 };
    let mut found: Vec<Suspect> = Vec::new();
    for position in (0..event.bytes().len() * 8).filter(|&position| event.has(bit(position))) {
        let holds = |field: &&Field| (field.position..field.position + field.width).contains(&position);
        let suspect = match FIELDS.iter().find(holds).map(|&field| event.member_in_use(field)) {
            Some(field) if IDENTITY.contains(&field) => continue,
            Some(field) => match MASKS.iter().find(|(mask, _)| *mask == field) {
                Some((_, set)) => {
                    let name = set.names(1 << (position - field.position)).concat();
                    Suspect { name: format!("`{name}` in `{}`", field.name), field: bit(position) }
                }
                None => Suspect { name: format!("`{}`", field.name), field },
            },
            None => Suspect { name: format!("bit {} of byte {}", position % 8, position / 8), field: bit(position) },
        };
        if found.last().is_none_or(|last| last.field != suspect.field) {
            found.push(suspect);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNKNOWN: Field = Field { name: "", position: 47 * 8 + 2, width: 1 };

    fn blame(leader: Option<&Attr>, refused: impl Fn(&[Attr], &Attr) -> bool) -> Option<String> {
        let mut event = sys::dummy();
        event.set(attr::SAMPLE_TYPE, sample::IP | sample::DATA_PAGE_SIZE);
        [attr::WRITE_BACKWARD, attr::INHERIT, UNKNOWN].into_iter().for_each(|field| event.set(field, 1));
        let open = |group: &[Attr]| if refused(group, group.last().unwrap()) { Err(Errno::EINVAL) } else { Ok(()) };
        explain(&event, leader, Errno::EINVAL, open).map(|phrase| phrase.rsplit("it opens ").next().unwrap().to_owned())
    }

    #[test]
    fn the_field_or_bit_at_fault_is_found() {
        let page_size = |event: &Attr| event.get(attr::SAMPLE_TYPE) & sample::DATA_PAGE_SIZE != 0;
        assert_eq!(blame(None, |_, event| page_size(event)).unwrap(), "without `data_page_size` in `sample_type`");
        assert_eq!(blame(None, |_, event| event.has(UNKNOWN)).unwrap(), "without bit 2 of byte 47");
        let clash = blame(None, |_, event| event.has(attr::INHERIT) && event.has(attr::WRITE_BACKWARD));
        assert_eq!(clash.unwrap(), "without `inherit` or without `write_backward`");
        let both = blame(None, |_, event| event.has(attr::INHERIT) || event.has(attr::WRITE_BACKWARD));
        assert_eq!(both.unwrap(), "without `inherit` and `write_backward`");
        assert_eq!(blame(Some(&sys::dummy()), |group, _| group.len() > 1).unwrap(), "outside its group");
    }

    #[test]
    fn no_field_is_blamed_without_evidence() {
        assert_eq!(blame(None, |_, _| true), None);
        assert_eq!(blame(None, |_, _| false).unwrap(), NOT_THE_ATTR);
    }
}
