mod parsing;
mod resolving;

use crate::abi::Attr;
use crate::abi::attr::{self, FIELDS};

/// The fields that are set, as `name=hex`, and always the type.
fn show(event: &Attr) -> String {
    let set = FIELDS.iter().filter(|&&field| field == attr::TYPE || event.has(field));
    let set = set.filter(|&&field| event.member_in_use(field) == field);
    set.map(|&field| format!("{}={:x}", field.name, event.get(field))).collect::<Vec<_>>().join(" ")
}
