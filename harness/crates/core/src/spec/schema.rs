//! The JSON Schema of a spec, made from the same lists of keys that the loader goes by.

use super::syntax::{Key, Shape};
use super::{events, expect, keys, steps};
use serde_json::{Map, Value, json};

pub fn schema() -> Value {
    let mut kinds = Map::new();
    for kind in steps::kinds() {
        let options = described(short_table(&[kind.keys, &[steps::FAILS]].concat()), kind.about);
        kinds.insert(kind.name.to_owned(), options);
    }
    let alone: Vec<&str> = steps::kinds().map(|kind| kind.name).collect();
    kinds.insert(steps::FAILS.name.to_owned(), property(&steps::FAILS));
    let mut root = table(&[keys::SPEC, keys::SUPPORT_FILE].concat());
    root["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    root["title"] = "perfspec spec".into();
    root["description"] = "A workload, some perf events, and what must come out.".into();
    root["anyOf"] = json!([{ "required": ["about"] }, { "required": ["shared"] }, { "required": ["defaults"] }]);
    root["definitions"] = json!({
        "variable": { "type": "string", "pattern": "\\$", "description": "A value from the matrix, or a shared one." },
        "event": short_table(events::keys()),
        "step": { "anyOf": [object(kinds), { "enum": alone }, reference("variable"), shape(Shape::Steps)] },
        "expectation": { "anyOf": [table(&expect::keys()), reference("variable")] },
    });
    root
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn described(mut schema: Value, about: &str) -> Value {
    schema["description"] = about.into();
    schema
}

fn property(key: &Key) -> Value {
    described(json!({ "anyOf": [shape(key.shape), reference("variable")] }), key.about)
}

/// Describes a mapping, in which a key may also be a merge key, or come from the matrix.
fn object(properties: Map<String, Value>) -> Value {
    json!({ "type": "object", "properties": properties, "patternProperties": { "^<<$|\\$": {} }, "additionalProperties": false })
}

fn table(keys: &[Key]) -> Value {
    object(keys.iter().map(|key| (key.name.to_owned(), property(key))).collect())
}

/// Describes the table, or the value of its first key alone.
fn short_table(keys: &[Key]) -> Value {
    json!({ "anyOf": [table(keys), shape(keys[0].shape), { "type": "null" }, reference("variable")] })
}

fn shape(form: Shape) -> Value {
    let list = |item: Value| json!({ "type": ["array", "null"], "items": item });
    match form {
        Shape::Text => json!({ "type": ["string", "integer", "boolean"] }),
        Shape::Number => json!({ "type": ["integer", "string"] }),
        Shape::Flag => {
            json!({ "anyOf": [{ "type": "boolean" }, { "enum": [0, 1, "true", "false", "yes", "no", "on", "off"] }] })
        }
        // The list is for completion. The loader also takes other spellings and numbers, and checks them all.
        Shape::Words(words) => json!({ "anyOf": [{ "enum": words() }, shape(Shape::Number)] }),
        Shape::List(item) => {
            json!({ "anyOf": [list(json!({ "anyOf": [shape(*item), reference("variable")] })), shape(*item)] })
        }
        Shape::Table(keys) => short_table(keys),
        Shape::Named(value) => {
            json!({ "type": ["object", "null"], "additionalProperties": { "anyOf": [shape(*value), reference("variable")] }, "properties": { "<<": {} } })
        }
        Shape::Event => reference("event"),
        Shape::Steps => list(reference("step")),
        Shape::Expectation => reference("expectation"),
        Shape::Snapshot => short_table(&expect::snapshot_keys()),
        Shape::Any => json!({}),
    }
}
