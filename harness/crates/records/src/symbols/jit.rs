//! Reads `/tmp/perf-PID.map`, in which a JIT compiler lists the functions that it has made.

use super::elf::MOST_READ;
use super::{ObjectFile, SymbolTable};
use crate::capture::FileLayout;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub fn path_of(pid: u32) -> String {
    format!("/tmp/perf-{pid}.map")
}

pub fn is_path(path: &str) -> bool {
    path.strip_prefix("/tmp/perf-")
        .and_then(|rest| rest.strip_suffix(".map"))
        .is_some_and(|pid| pid.parse::<u32>().is_ok())
}

/// Returns `None` if the process wrote no such file.
pub fn find(path: &Path) -> Result<Option<ObjectFile>, String> {
    match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error.to_string()),
        Ok(status) if !status.is_file() => Err("it is not a file".to_owned()),
        Ok(status) if status.len() > MOST_READ => {
            Err(format!("it is larger than the limit of {} MiB", MOST_READ >> 20))
        }
        Ok(_) => {
            let path = PathBuf::from(path);
            let read =
                move || std::fs::read(&path).map(|text| parse(&text)).map_err(|error: io::Error| error.to_string());
            Ok(Some(ObjectFile::new(FileLayout::default(), read)))
        }
    }
}

/// Parses lines of the form `START SIZE NAME`. If the compiler has reused an address, its last function counts.
fn parse(text: &[u8]) -> SymbolTable {
    fn number(line: &[u8]) -> Option<(u64, &[u8])> {
        let (word, rest) = line.split_at(line.iter().position(u8::is_ascii_whitespace)?);
        let digits = str::from_utf8(word).ok()?.trim_start_matches("0x");
        Some((u64::from_str_radix(digits, 16).ok()?, rest.trim_ascii_start()))
    }
    let symbol = |line| {
        let (start, rest) = number(<[u8]>::trim_ascii(line))?;
        number(rest).filter(|&(size, _)| size > 0).map(|(size, name)| (start, size, name))
    };
    let mut symbols: Vec<_> = text.rsplit(|&byte| byte == b'\n').filter_map(symbol).collect();
    symbols.sort_by_key(|&(start, ..)| start);
    symbols.dedup_by_key(|&mut (start, ..)| start);
    // A compiler need not list all of its code.
    SymbolTable::of_list(symbols).stripped(true)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_map_is_read_as_compilers_write_it() {
        let table =
            super::parse(b"1000 20 old\n0x2000  0x10 LazyCompile:*f a.js:1\r\nnonsense\n3000 0 empty\n1000 8 new\n40");
        let name = |address| table.at(address).map(|found| found.name.text());
        assert_eq!(
            [0x1007, 0x1008, 0x200f, 0x2010, 0x3000].map(name),
            [Some("new"), None, Some("LazyCompile:*f a.js:1"), None, None]
        );
    }
}
