//! Lists the files that a command reads because of its specs.

use super::{SpecFile, SpecStorage};
use crate::util::files::Inputs;
use perfspec_core::spec::{self, Spec};
use std::borrow::Cow;
use std::path::{Path, PathBuf};

/// Returns the spec files, every file that they name, and `others`.
pub fn inputs(specs: &[SpecFile], others: impl IntoIterator<Item = PathBuf>) -> Inputs {
    let on_disk = Vec::from_iter(specs.iter().filter(|spec| spec.storage == SpecStorage::Disk).cloned());
    let mut paths = Vec::from_iter(others);
    Inputs::of(move || {
        let read = |path: &Path| SpecStorage::Disk.read(path).map(Cow::into_owned);
        for SpecFile { path, .. } in on_disk {
            let cases = read(&path).ok().and_then(|bytes| spec::load(&path, &bytes, &read, Default::default()).ok());
            paths.extend(cases.iter().flatten().flat_map(named_by).chain([path]));
        }
        paths
    })
}

/// Lists the paths that a spec may read. Any word of a command may name a file, in the current folder or next to the
/// spec.
fn named_by(spec: &Spec) -> Vec<PathBuf> {
    let texts = spec.names.commands.iter().flat_map(|command| {
        command.arguments.iter().chain(&command.flags).chain(command.environment.iter().map(|(_, value)| value))
    });
    let words = texts.flat_map(|text| text.split([' ', '\t', '\n', '=', ';', '<', '\'', '"']).chain([text.as_str()]));
    let sources = spec.source.paths().map(Path::to_owned).chain(spec.capture.clone());
    words.chain(spec.probed_files()).flat_map(|word| [word.into(), spec.source.beside(word)]).chain(sources).collect()
}
