//! YAML as a tree whose nodes know their place in the text. Only this module depends on the YAML libraries.

mod brief;
mod node;
mod read;
#[cfg(test)]
mod tests;

pub use brief::{print_briefly, quoted};
pub use node::{Kind, Location, Node, Range};
pub use read::{YamlError, parse};

use serde_yaml::Value;

/// Deserializes a file whose errors need no source excerpt, such as a runner profile.
pub fn from_str<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_yaml::from_str(text).map_err(|error| error.to_string())
}

/// Prints a tree in block style, as text that parses to the same values. Of two equal keys, only the later is kept.
pub fn print(node: &Node) -> String {
    let print =
        |marker: Option<&str>| serde_yaml::to_string(&value(node, marker)).expect("a tree without tags can be written");
    // `serde_yaml` would print `0x10` as `16`, and would quote it if given the text. So each typed scalar is printed as
    // text with a marker in front, and the marker is then removed. The marker occurs nowhere else in the document.
    let (respelt, mut marker) = (print(None), "TYPED".to_owned());
    while respelt.contains(&marker) {
        marker.push('_');
    }
    print(Some(&marker)).replace(&marker, "")
}

fn value(node: &Node, marker: Option<&str>) -> Value {
    if let Some((marker, typed)) = marker.zip(node.typed.as_ref()) {
        return format!("{marker}{typed}").into();
    }
    let plain_value = |node| value(node, marker);
    match &node.kind {
        Kind::Null => Value::Null,
        Kind::Bool(flag) => Value::Bool(*flag),
        Kind::Integer(number) => match (u64::try_from(*number), i64::try_from(*number)) {
            (Ok(unsigned), _) => unsigned.into(),
            (_, Ok(signed)) => signed.into(),
            _ => number.to_string().into(),
        },
        Kind::Float(number) => (*number).into(),
        Kind::Text(text) => text.as_str().into(),
        Kind::List(items) => items.iter().map(plain_value).collect(),
        Kind::Map(entries) => {
            Value::Mapping(entries.iter().map(|(key, value)| (plain_value(key), plain_value(value))).collect())
        }
    }
}
