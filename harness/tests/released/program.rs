//! A user's program, which names every documented item of the release's Rust API. It must compile as it is.

use perfspec::reader::{self, Error, Record, Report, Value};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::ControlFlow;
use std::panic::UnwindSafe;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// `read FILE` sums up a file, and `first FILE` prints the first record of `faults`. Any other arguments are for the specs.
pub fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let read = match &arguments[..] {
        [command, file] if command == "read" => sum_up(Path::new(file)),
        [command, file] if command == "first" => first_sample(file.into()),
        _ => return perfspec::test_specs!("tests/released/files/program/specs"),
    };
    match read {
        Ok(Report { warnings, .. }) => {
            let warnings: Vec<String> = warnings;
            println!("warnings: {warnings:?}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            println!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Counts the records of each type.
fn sum_up(file: &Path) -> Result<Report, Error> {
    let mut counts = BTreeMap::new();
    let report = reader::read(file, |record: Record| {
        let kind: Option<&str> = record.get("type").and_then(Value::as_str);
        *counts.entry(kind.unwrap_or("none").to_owned()).or_insert(0) += 1;
        ControlFlow::Continue(())
    });
    println!("{counts:?}");
    report
}

fn first_sample(file: PathBuf) -> Result<Report, Error> {
    reader::read(file, |record| {
        if record.get("event") != Some(&Value::Text(Cow::Borrowed("faults"))) {
            return ControlFlow::Continue(());
        }
        for (name, value) in record.fields() {
            let (name, number): (&str, Option<i128>) = (name, value.number());
            println!("{name}: {}, as a number {number:?}", describe(value));
        }
        println!("read.value: {:?}", record.get("read.value").map(describe));
        ControlFlow::Break(())
    })
}

fn describe(value: &Value) -> String {
    match value {
        Value::Unsigned(number) => format!("unsigned {number}"),
        Value::Signed(number) => format!("signed {number}"),
        Value::Hex(number) => format!("hex {number:x}"),
        Value::Bool(flag) => format!("flag {flag}"),
        Value::Text(text) => format!("text {text}"),
        Value::Bytes(bytes) => format!("bytes {bytes:?}"),
        Value::List(items) => format!("list {:?}", items.iter().map(describe).collect::<Vec<_>>()),
        Value::Map(fields) => {
            format!("map {:?}", fields.iter().map(|(name, value)| (name, describe(value))).collect::<Vec<_>>())
        }
        _ => "of a newer kind".to_owned(),
    }
}

// Each variant holds the same type as before.
const _: [fn(u64) -> Value; 2] = [Value::Unsigned, Value::Hex];
const _: fn(i64) -> Value = Value::Signed;
const _: fn(bool) -> Value = Value::Bool;
const _: fn(Cow<'static, str>) -> Value = Value::Text;
const _: fn(Vec<u8>) -> Value = Value::Bytes;
const _: fn(Vec<Value>) -> Value = Value::List;
const _: fn(Fields) -> Value = Value::Map;
type Fields = Vec<(Cow<'static, str>, Value)>;

// Each type keeps its traits.
const _: () = {
    const fn shared<T: Debug + Send + Sync + Unpin + 'static>() {}
    const fn data<T: Clone + Eq + UnwindSafe>() {}
    const fn key<T: Hash>() {}
    const fn error<T: std::error::Error>() {}
    shared::<(Value, Record, Report, Error)>();
    data::<(Value, Record)>();
    key::<Value>();
    error::<Error>();
};
