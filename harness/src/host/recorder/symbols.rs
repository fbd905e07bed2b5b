//! Puts the symbols that a recording needs into its capture, before the files can change.

use super::Recording;
use perfspec_core::needs::{Capability, Missing};
use perfspec_core::spec::Spec;
use perfspec_records::abi::attr;
use perfspec_records::capture::{FileLayout, MappedFile, Segment};
use perfspec_records::stream;
use perfspec_records::symbols::{ObjectFile, Reach, SymbolTable, Symbolizer};
use perfspec_workloads::code::{self, FUNCTION_SIZE};
use std::rc::Rc;

impl Recording {
    /// Fails if a name in the spec may be a kernel symbol and this user cannot see the kernel's addresses.
    pub fn keep_symbols(&mut self, spec: &Spec) -> Result<(), Missing> {
        let mut symbolizer = Symbolizer::new(Reach::Live, spec.functions.is_some());
        symbolizer.substitute(&self.journal.ledger.executable, built_in_functions());
        let files = spec.names.files.iter().zip(&self.journal.ledger.files);
        symbolizer.data_paths =
            files.filter(|(file, _)| !file.segments.is_empty()).map(|(_, file)| file.path.clone()).collect();
        let symbolizer = Rc::new(symbolizer);
        stream::look_up_symbols(&self.capture, symbolizer.clone());
        // If the kernel reports no mapping of a program, the case should fail for that, and not for an unknown symbol.
        for program in self.programs.iter().filter_map(|program| program.canonicalize().ok()) {
            symbolizer.add_if_unmapped(&MappedFile { path: program.display().to_string(), ..MappedFile::default() });
        }
        symbolizer
            .add_if_unmapped(&MappedFile { path: self.journal.ledger.executable.clone(), ..MappedFile::default() });
        let sought: Vec<String> = spec.symbols.iter().flatten().map(|(_, name)| name.clone()).collect();
        let functions = Vec::from_iter(spec.functions.iter().flatten().map(|(_, name)| name.clone()));
        self.capture.symbols = Some(symbolizer.to_keep(&sought, functions));

        let samples_kernel = self.capture.foreign.is_some()
            || self.capture.events.iter().any(|event| !event.attr.has(attr::EXCLUDE_KERNEL));
        match sought.iter().find(|name| samples_kernel && !symbolizer.has(name)) {
            Some(name) if symbolizer.kernel().is_some_and(|kernel| kernel.table().is_none()) => Err(Missing::new(
                Capability::Privilege,
                format!("no file has the symbol `{name}`, and the kernel's addresses are hidden"),
                "run as root, or set kernel.kptr_restrict to 0",
            )),
            _ => Ok(()),
        }
    }
}

/// Returns the interpreter's symbols that a spec may name. The others change from build to build.
fn built_in_functions() -> ObjectFile {
    let start = code::file_offset();
    let segment =
        Segment { address: start, offset: start, file_size: code::SIZE, memory_size: code::SIZE, is_code: true };
    let functions =
        move || (0..).zip(code::NAMES).map(move |(index, name)| (start + index * FUNCTION_SIZE, FUNCTION_SIZE, name));
    ObjectFile::new(FileLayout { segments: vec![segment] }, move || Ok(SymbolTable::of_list(functions())))
}
