//! Reads perf.data files, from `perf record` or from `perfspec record`, as ordered and resolved records.
//!
//! The fields are those of `perfspec decode --format jsonl`.
//!
//! ```
//! use perfspec::reader::{self, Value};
//! use std::ops::ControlFlow;
//!
//! let mut in_workload = 0;
//! let report = reader::read("tests/captures/files/model-cycles-ppp.data", |record| {
//!     if record.get("dso").and_then(Value::as_str) == Some("/bin/workload") {
//!         in_workload += 1;
//!     }
//!     ControlFlow::Continue(())
//! })?;
//! assert!(in_workload > 0 && report.warnings.is_empty());
//! # Ok::<(), reader::Error>(())
//! ```

#[doc(inline)]
pub use perfspec_records::value::Value;

use perfspec_records::perfdata::Input;
use perfspec_records::stream::order::OrderEntry;
use perfspec_records::stream::{self, Refusal, Sink, Totals};
use perfspec_records::value::{self, Fields};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

/// One record. Its `type` field gives its type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record(Fields);

impl Record {
    /// Returns a field by name, or by a dotted path such as `regs_user.ip`. Returns `None` if the field was not
    /// recorded.
    pub fn get(&self, path: &str) -> Option<&Value> {
        let mut names = path.split('.');
        let mut found = value::field(&self.0, names.next()?)?;
        for name in names {
            let Value::Map(fields) = found else { return None };
            found = value::field(fields, name)?;
        }
        Some(found)
    }

    /// Returns all fields, in the order of the record.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_ref(), value))
    }
}

/// What the reader found besides the records.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// Each warning describes something that was not read, such as a damaged optional section, a truncated trace or the
    /// frames in DWARF stacks.
    pub warnings: Vec<String>,
}

/// The file is missing, is not perf.data, or is damaged. The message gives the offset.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct Error {
    path: PathBuf,
    cause: stream::Error,
}

/// Calls `each` with every record in time order, until `each` returns `Break`.
///
/// # Errors
///
/// If the file is damaged, every whole record before the damage is delivered, and then the error is returned.
pub fn read(path: impl AsRef<Path>, each: impl FnMut(Record) -> ControlFlow<()>) -> Result<Report, Error> {
    let path = path.as_ref();
    let mut totals = Totals::default();
    let input = Input::open(path).map_err(stream::Error::from);
    match input.and_then(|input| stream::read_file(input, &mut Callback(each), |_| {}, &mut totals)) {
        Ok(()) | Err(stream::Error::Stopped) => {
            Ok(Report { warnings: [totals.unread_fields(), totals.warnings, totals.trace_errors].concat() })
        }
        Err(cause) => Err(Error { path: path.to_owned(), cause }),
    }
}

struct Callback<F>(F);

impl<F: FnMut(Record) -> ControlFlow<()>> Sink for Callback<F> {
    fn record(&mut self, record: &perfspec_records::decode::Record, _entry: &OrderEntry) -> Result<(), Refusal> {
        match self.0(Record(record.fields()?.0)) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Refusal::Stop),
        }
    }
}
